// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Reports the provider's version on the ioctl that creates a context. */

#include <config.h>

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <infiniband/cmd_ioctl.h>
#include <rdma/efa_host_info.h>
#include <rdma/ib_user_ioctl_cmds.h>

#include "efa.h"

static_assert(sizeof(EFA_USERSPACE_VERSION) <= EFA_HOST_INFO_VER_LEN,
	      "The version does not fit the wire format");

/* The driver's status reaches the application as it is. */
#define SAME_STATUS(name)                                \
	static_assert((int)EFADV_HOST_INFO_##name ==     \
			      (int)EFA_HOST_INFO_##name, \
		      #name)
SAME_STATUS(NOT_ACKNOWLEDGED);
SAME_STATUS(INVALID);
SAME_STATUS(RECORDED);
SAME_STATUS(UNSUPPORTED);
SAME_STATUS(SENT);
SAME_STATUS(ALREADY_SENT);
SAME_STATUS(HELD);
SAME_STATUS(DEVICE_ERROR);
SAME_STATUS(IGNORED);

/* The first release's struct; no caller has a smaller one. */
#define ATTR_MIN_SIZE                                           \
	(offsetof(struct efadv_host_info_attr, userspace_ver) + \
	 EFA_HOST_INFO_VER_LEN)

/* ibv_cmd_get_context() takes no driver attributes, hence this twin of it. */
static int get_context(struct ibv_context *context,
		       const struct efa_alloc_ucontext *cmd,
		       struct efa_alloc_ucontext_resp *resp,
		       const struct efa_ibv_host_info_cmd *report,
		       struct efa_ibv_host_info_resp *ack)
{
	DECLARE_COMMAND_BUFFER(cmdb, UVERBS_OBJECT_DEVICE,
			       UVERBS_METHOD_GET_CONTEXT, 6);
	uint32_t num_comp_vectors = UINT32_MAX;
	uint64_t core_support = 0;
	int err;

	fill_attr_out_ptr(cmdb, UVERBS_ATTR_GET_CONTEXT_NUM_COMP_VECTORS,
			  &num_comp_vectors);
	fill_attr_out_ptr(cmdb, UVERBS_ATTR_GET_CONTEXT_CORE_SUPPORT,
			  &core_support);
	fill_attr_in_ptr(cmdb, UVERBS_ATTR_UHW_IN, &cmd->drv_payload);
	fill_attr_out_ptr(cmdb, UVERBS_ATTR_UHW_OUT, &resp->drv_payload);
	attr_optional(fill_attr_in_ptr(
		cmdb, EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_CMD, report));
	attr_optional(fill_attr_out_ptr(
		cmdb, EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_RESP, ack));

	err = execute_ioctl(context, cmdb);
	/*
	 * The kernel writes this answer once it has accepted all attributes,
	 * and before it calls the driver. A later error is the device's, and
	 * a second attempt would only count it twice.
	 */
	if (err && num_comp_vectors == UINT32_MAX) {
		verbs_debug(verbs_get_ctx(context),
			    "Opening without a version after error %d\n", err);
		return EFA_VERSION_NOT_OFFERED;
	}
	if (err)
		return err;

	context->num_comp_vectors = num_comp_vectors;
	verbs_get_device(context->device)->core_support = core_support;
	return 0;
}

int efa_get_context_with_version(struct efa_context *ctx,
				 const struct efa_alloc_ucontext *cmd,
				 struct efa_alloc_ucontext_resp *resp)
{
	const char *setting = getenv("EFA_REPORT_VERSION") ?: "";
	struct efa_ibv_host_info_cmd report = {
		.magic = EFA_HOST_INFO_MAGIC,
		.format = EFA_HOST_INFO_FORMAT,
		.userspace_ver = EFA_USERSPACE_VERSION,
	};
	struct efa_ibv_host_info_resp ack = {};
	int err;

	if (VERBS_WRITE_ONLY || !strcmp(setting, "0"))
		return EFA_VERSION_NOT_OFFERED;
	if (!strcmp(setting, "monitor"))
		report.flags = EFA_HOST_INFO_FLAG_MONITOR;

	err = get_context(&ctx->ibvctx.context, cmd, resp, &report, &ack);
	if (err)
		return err;

	memcpy(ctx->host_info.userspace_ver, report.userspace_ver,
	       sizeof(ctx->host_info.userspace_ver));
	if (ack.magic == EFA_HOST_INFO_MAGIC &&
	    ack.format == EFA_HOST_INFO_FORMAT) {
		ctx->host_info.status = ack.status;
		ctx->host_info.device_errno = ack.device_errno;
	}
	return 0;
}

int efadv_query_host_info(struct ibv_context *ibvctx,
			  struct efadv_host_info_attr *attr, uint32_t inlen)
{
	if (!is_efa_dev(ibvctx->device)) {
		verbs_err(verbs_get_ctx(ibvctx), "Not an EFA device\n");
		return EOPNOTSUPP;
	}

	if (inlen < ATTR_MIN_SIZE) {
		verbs_err(verbs_get_ctx(ibvctx),
			  "inlen %u is below the size of the attributes\n",
			  inlen);
		return EINVAL;
	}

	memset(attr, 0, inlen);
	memcpy(attr, &to_efa_context(ibvctx)->host_info,
	       inlen < sizeof(*attr) ? inlen : sizeof(*attr));
	return 0;
}
