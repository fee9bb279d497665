// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks the kernel over RDMA netlink. */
#include <errno.h>
#include <netlink/attr.h>
#include <netlink/msg.h>
#include <netlink/netlink.h>
#include <rdma/rdma_netlink.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "hostio/hostfs.h"
#include "hostio/netlink.h"

struct question {
	const char *device; /* NULL for the first that there is */
	struct number index, port;
	unsigned int command; /* RDMA_NLDEV_CMD_* */
	int flags;
	/* Gets each message's attributes, by RDMA_NLDEV_ATTR_*. NL_STOP ends it. */
	int (*take)(struct question *question, struct nlattr **attrs);
	struct reply *reply;
};

static int on_message(struct nl_msg *msg, void *arg)
{
	struct nlattr *attrs[RDMA_NLDEV_ATTR_MAX];
	struct question *question = arg;

	if (nlmsg_parse(nlmsg_hdr(msg), 0, attrs, ARRAY_SIZE(attrs) - 1, NULL))
		return NL_OK;
	return question->take(question, attrs);
}

static int on_error(struct sockaddr_nl *peer, struct nlmsgerr *error, void *arg)
{
	*(int *)arg = -error->error;
	return NL_STOP;
}

static int exchange(struct question *question)
{
	struct nl_sock *sock = nl_socket_alloc();
	struct nl_msg *msg = nlmsg_alloc_simple(
		RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, question->command),
		question->flags);
	int err = EIO, ret = 0;

	if (!sock || !msg)
		die("out of memory");
	nl_socket_disable_auto_ack(sock);
	nl_socket_disable_seq_check(sock);
	/* Peeking would run each reply past the kernel twice. */
	nl_socket_disable_msg_peek(sock);
	nl_socket_set_msg_buf_size(sock, 64 * 1024);
	nl_socket_modify_cb(sock, NL_CB_VALID, NL_CB_CUSTOM, on_message,
			    question);
	nl_socket_modify_err_cb(sock, NL_CB_CUSTOM, on_error, &err);
	if (question->index.known)
		ret |= nla_put_u32(msg, RDMA_NLDEV_ATTR_DEV_INDEX,
				   question->index.value);
	if (question->port.known)
		ret |= nla_put_u32(msg, RDMA_NLDEV_ATTR_PORT_INDEX,
				   question->port.value);
	if (question->command == RDMA_NLDEV_CMD_GET_CHARDEV)
		ret |= nla_put_string(msg, RDMA_NLDEV_ATTR_CHARDEV_TYPE,
				      "uverbs");
	if (nl_connect(sock, NETLINK_RDMA))
		err = EPROTONOSUPPORT;
	else if (!ret && nl_send_auto(sock, msg) >= 0 &&
		 nl_recvmsgs_default(sock) >= 0)
		err = 0;
	nlmsg_free(msg);
	nl_socket_free(sock);
	return err;
}

static int take_index(struct question *question, struct nlattr **attrs)
{
	struct nlattr *name = attrs[RDMA_NLDEV_ATTR_DEV_NAME];
	struct nlattr *index = attrs[RDMA_NLDEV_ATTR_DEV_INDEX];

	if (!name || !index ||
	    (question->device && nla_strcmp(name, question->device)))
		return NL_OK;
	question->index = number_of(nla_get_u32(index));
	return NL_STOP;
}

static int ask(void *arg, struct reply *reply)
{
	struct question *question = arg;
	struct question search = { .device = question->device,
				   .command = RDMA_NLDEV_CMD_GET,
				   .flags = NLM_F_DUMP,
				   .take = take_index };

	if (!question->index.known) {
		int err = exchange(&search);

		if (!search.index.known)
			return err ?: ENODEV;
		question->index = search.index;
	}
	question->reply = reply;
	return exchange(question);
}

static struct nlattr *member(struct nlattr *entry, int type)
{
	return nla_find(nla_data(entry), nla_len(entry), type);
}

static int take_counters(struct question *question, struct nlattr **attrs)
{
	struct nlattr *all = attrs[RDMA_NLDEV_ATTR_STAT_HWCOUNTERS], *entry;
	int left;

	if (!all)
		return NL_OK;
	nla_for_each_nested(entry, all, left) {
		struct nlattr *name = member(
			entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME);
		struct nlattr *value = member(
			entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE);

		if (name && value)
			reply_add(question->reply, nla_get_u64(value), "%s",
				  nla_get_string(name));
	}
	return NL_OK;
}

int netlink_port_counters(const char *device, struct number *index,
			  uint32_t port, struct reply *reply)
{
	struct question question = { .device = device,
				     .index = *index,
				     .port = number_of(port),
				     .command = RDMA_NLDEV_CMD_STAT_GET,
				     .take = take_counters };
	char topic[FORMAT_SIZE];
	int err;

	snprintf(topic, sizeof(topic), "hw_counters.%u", port);
	err = reply_get(device, topic, ask, &question, reply);
	*index = question.index;
	return err;
}

/* Netlink's ids are those of our PID namespace, and /proc may be another's. */
static bool proc_is_ours(void)
{
	char self[FORMAT_SIZE] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

static uint32_t process_of_thread(uint32_t tid)
{
	char *path = format_path("/proc/%u/status", tid), *status = NULL;
	const char *line = NULL;
	uint32_t pid;
	size_t len;

	if (!file_slurp(path, HOSTFS_TEXT_SIZE, FILE_NO_TIMEOUT, &status, &len))
		line = strstr(status, "\nTgid:");
	pid = line ? strtoul(line + strlen("\nTgid:"), NULL, 10) : 0;
	free(status);
	return pid;
}

static int take_contexts(struct question *question, struct nlattr **attrs)
{
	struct nlattr *all = attrs[RDMA_NLDEV_ATTR_RES_CTX], *entry;
	bool named = proc_is_ours();
	int left;

	if (!all)
		return NL_OK;
	nla_for_each_nested(entry, all, left) {
		struct nlattr *tid = member(entry, RDMA_NLDEV_ATTR_RES_PID);

		reply_add(question->reply,
			  tid && named ? process_of_thread(nla_get_u32(tid)) :
					 0,
			  "creator");
	}
	return NL_OK;
}

int netlink_contexts(const char *device, struct reply *reply)
{
	struct question question = { .device = device,
				     .command = RDMA_NLDEV_CMD_RES_CTX_GET,
				     .flags = NLM_F_DUMP,
				     .take = take_contexts };

	return reply_get(device, "contexts", ask, &question, reply);
}

static int take_node(struct question *question, struct nlattr **attrs)
{
	struct nlattr *name = attrs[RDMA_NLDEV_ATTR_CHARDEV_NAME];
	struct nlattr *driver = attrs[RDMA_NLDEV_ATTR_UVERBS_DRIVER_ID];

	if (name && driver)
		reply_add(question->reply, nla_get_u32(driver), "%s",
			  nla_get_string(name));
	return NL_OK;
}

int netlink_any_node(struct reply *reply)
{
	struct question question = { .command = RDMA_NLDEV_CMD_GET_CHARDEV,
				     .take = take_node };

	return ask(&question, reply) ?: reply->len ? 0 : ENOENT;
}
