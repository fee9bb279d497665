// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * For LD_PRELOAD: the faults that rdma_rxe cannot be made to have. FAULT is
 *
 *   block      ibv_create_qp() never returns
 *   crash      it kills the process
 *   no-rc      it fails with EOPNOTSUPP
 *   no-reset   a queue pair that has left RESET cannot go back, as on irdma
 *   ports      the device has 16 ports, whose GID tables do not fit one ioctl
 *   corrupt-N  the last bit flips in the second message of a burst of opcode N
 *   datagram   it flips in each datagram of 64 bytes
 */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <infiniband/verbs.h>

#define DAMAGED_OFFSET 65535
#define DAMAGED_DATAGRAM 64

static int (*real_post_send)(struct ibv_qp *qp, struct ibv_send_wr *wr,
			     struct ibv_send_wr **bad);
static unsigned long opcode;

static int corrupting_post_send(struct ibv_qp *qp, struct ibv_send_wr *wr,
				struct ibv_send_wr **bad)
{
	const struct ibv_send_wr *second = wr->next;

	if (second && wr->opcode == opcode) {
		/* Both ends are in this process. */
		uintptr_t source = opcode == IBV_WR_RDMA_READ ?
					   second->wr.rdma.remote_addr :
					   second->sg_list->addr;

		((uint8_t *)source)[DAMAGED_OFFSET] ^= 1;
	}
	return real_post_send(qp, wr, bad);
}

static int corrupting_post_datagram(struct ibv_qp *qp, struct ibv_send_wr *wr,
				    struct ibv_send_wr **bad)
{
	if (wr->sg_list->length == DAMAGED_DATAGRAM)
		((uint8_t *)wr->sg_list->addr)[DAMAGED_DATAGRAM - 1] ^= 1;
	return real_post_send(qp, wr, bad);
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
	int (*real)(struct ibv_qp *, struct ibv_qp_attr *, int) =
		dlvsym(RTLD_NEXT, "ibv_modify_qp", "IBVERBS_1.1");

	if (!strcmp(getenv("FAULT") ?: "", "no-reset") &&
	    qp->state != IBV_QPS_RESET && attr->qp_state <= IBV_QPS_INIT)
		return EINVAL;
	return real(qp, attr, attr_mask);
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *attr)
{
	int (*real)(struct ibv_context *, struct ibv_device_attr *) =
		dlvsym(RTLD_NEXT, "ibv_query_device", "IBVERBS_1.1");
	int err = real(context, attr);

	if (!strcmp(getenv("FAULT") ?: "", "ports"))
		attr->phys_port_cnt = 16;
	return err;
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr)
{
	struct ibv_qp *(*real)(struct ibv_pd *, struct ibv_qp_init_attr *) =
		dlvsym(RTLD_NEXT, "ibv_create_qp", "IBVERBS_1.1");
	const char *fault = getenv("FAULT") ?: "";

	while (!strcmp(fault, "block"))
		pause();
	if (!strcmp(fault, "crash"))
		raise(SIGKILL);
	if (!strcmp(fault, "no-rc")) {
		errno = EOPNOTSUPP;
		return NULL;
	}
	if (!strncmp(fault, "corrupt-", strlen("corrupt-"))) {
		opcode = strtoul(fault + strlen("corrupt-"), NULL, 10);
		real_post_send = pd->context->ops.post_send;
		pd->context->ops.post_send = corrupting_post_send;
	}
	if (!strcmp(fault, "datagram")) {
		real_post_send = pd->context->ops.post_send;
		pd->context->ops.post_send = corrupting_post_datagram;
	}
	return real(pd, attr);
}
