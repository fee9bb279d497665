// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks the kernel over RDMA netlink. */
#include <errno.h>
#include <netlink/attr.h>
#include <netlink/msg.h>
#include <netlink/netlink.h>
#include <rdma/rdma_netlink.h>

#include "collect/netlink.h"

struct nl_sock *netlink_open(void)
{
	struct nl_sock *sock = nl_socket_alloc();

	if (!sock)
		return NULL;
	nl_socket_disable_auto_ack(sock);
	/* Peeking would run each reply past the kernel twice. */
	nl_socket_set_msg_buf_size(sock, 64 * 1024);
	nl_socket_disable_msg_peek(sock);
	nl_socket_disable_seq_check(sock);
	if (nl_connect(sock, NETLINK_RDMA)) {
		nl_socket_free(sock);
		return NULL;
	}
	return sock;
}

void netlink_close(struct nl_sock *sock)
{
	nl_socket_free(sock);
}

static int on_reply(struct nl_msg *msg, void *arg)
{
	const struct netlink_request *request = arg;
	struct nlattr *attrs[RDMA_NLDEV_ATTR_MAX];

	if (!nlmsg_parse(nlmsg_hdr(msg), 0, attrs, RDMA_NLDEV_ATTR_MAX - 1,
			 NULL))
		request->reply(request->context, attrs);
	return NL_OK;
}

static int on_error(struct sockaddr_nl *peer, struct nlmsgerr *error, void *arg)
{
	*(int *)arg = -error->error;
	return NL_STOP;
}

int netlink_ask(struct nl_sock *sock, const struct netlink_request *request)
{
	struct nl_msg *msg = nlmsg_alloc_simple(
		RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, request->command),
		request->dump ? NLM_F_DUMP : 0);
	int err = EIO, ret = 0;

	if (!msg)
		return ENOMEM;
	if (request->device_index.known)
		ret |= nla_put_u32(msg, RDMA_NLDEV_ATTR_DEV_INDEX,
				   request->device_index.value);
	if (request->port.known)
		ret |= nla_put_u32(msg, RDMA_NLDEV_ATTR_PORT_INDEX,
				   request->port.value);
	nl_socket_modify_cb(sock, NL_CB_VALID, NL_CB_CUSTOM, on_reply,
			    (void *)request);
	nl_socket_modify_err_cb(sock, NL_CB_CUSTOM, on_error, &err);
	if (!ret && nl_send_auto(sock, msg) >= 0 &&
	    nl_recvmsgs_default(sock) >= 0)
		err = 0;
	nlmsg_free(msg);
	return err;
}

struct search {
	const char *name;
	struct number index;
};

static void match_device(void *context, struct nlattr **attrs)
{
	struct nlattr *name = attrs[RDMA_NLDEV_ATTR_DEV_NAME];
	struct nlattr *index = attrs[RDMA_NLDEV_ATTR_DEV_INDEX];
	struct search *search = context;

	if (name && index && !nla_strcmp(name, search->name))
		search->index = number_of(nla_get_u32(index));
}

struct number netlink_device_index(struct nl_sock *sock, const char *device)
{
	struct search search = { .name = device };
	const struct netlink_request request = {
		.command = RDMA_NLDEV_CMD_GET,
		.dump = true,
		.reply = match_device,
		.context = &search,
	};

	netlink_ask(sock, &request);
	return search.index;
}

static void store_counters(void *context, struct nlattr **attrs)
{
	struct counters *counters = context;
	struct nlattr *entry;
	int left;

	if (!attrs[RDMA_NLDEV_ATTR_STAT_HWCOUNTERS])
		return;
	nla_for_each_nested(entry, attrs[RDMA_NLDEV_ATTR_STAT_HWCOUNTERS],
			    left) {
		struct nlattr *name =
			nla_find(nla_data(entry), nla_len(entry),
				 RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME);
		struct nlattr *value =
			nla_find(nla_data(entry), nla_len(entry),
				 RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE);
		struct counter *counter;

		if (!name || !value)
			continue;
		counter = (struct counter *)counters_find(counters,
							  nla_get_string(name));
		if (!counter)
			counter = counters_add(counters, nla_get_string(name),
					       COUNTER_HW);
		if (counter->source == COUNTER_HW)
			counter->reading = number_of(nla_get_u64(value));
	}
}

int netlink_port_counters(struct nl_sock *sock, uint32_t device_index,
			  uint32_t port, struct counters *counters)
{
	const struct netlink_request request = {
		.command = RDMA_NLDEV_CMD_STAT_GET,
		.device_index = number_of(device_index),
		.port = number_of(port),
		.reply = store_counters,
		.context = counters,
	};

	return netlink_ask(sock, &request);
}

int netlink_read_counters(const char *device, uint32_t port,
			  struct counters *counters)
{
	struct nl_sock *sock = netlink_open();
	struct number index;
	int err = ENODEV;

	if (!sock)
		return EPROTONOSUPPORT;
	index = netlink_device_index(sock, device);
	if (index.known)
		err = netlink_port_counters(sock, index.value, port, counters);
	netlink_close(sock);
	return err;
}
