// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* One request over netlink, and its answers. */
#include <errno.h>
#include <linux/genetlink.h>

#include "base/clock.h"
#include "base/vec.h"
#include "hostio/exchange.h"

/* Long enough for the ports of one round. */
#define FAMILY_KEPT_MS 1000

struct answers {
	size_t header_size;
	const struct receiver *receiver;
	struct nlattr **attrs;
};

static int on_message(struct nl_msg *msg, void *arg)
{
	const struct answers *answers = arg;
	const struct receiver *receiver = answers->receiver;

	if (nlmsg_parse(nlmsg_hdr(msg), answers->header_size, answers->attrs,
			receiver->max_type, receiver->policy))
		return NL_OK;
	return receiver->take(receiver->context, answers->attrs);
}

static int on_error(struct sockaddr_nl *peer, struct nlmsgerr *error, void *arg)
{
	*(int *)arg = -error->error;
	return NL_STOP;
}

struct nl_msg *exchange_begin(int type, int flags, const void *header,
			      size_t size)
{
	struct nl_msg *msg = nlmsg_alloc_simple(type, flags);

	if (!msg ||
	    (size && nlmsg_append(msg, (void *)header, size, NLMSG_ALIGNTO)))
		die("out of memory");
	return msg;
}

int exchange_run(int protocol, struct nl_msg *request, size_t header_size,
		 const struct receiver *receiver)
{
	struct answers answers = { header_size, receiver,
				   xcalloc(receiver->max_type + 1,
					   sizeof(struct nlattr *)) };
	struct nl_sock *sock = nl_socket_alloc();
	int err = EIO;

	if (!sock)
		die("out of memory");
	nl_socket_disable_auto_ack(sock);
	nl_socket_disable_seq_check(sock);
	/* Peeking would run each reply past the kernel twice. */
	nl_socket_disable_msg_peek(sock);
	nl_socket_set_msg_buf_size(sock, 64 * 1024);
	nl_socket_modify_cb(sock, NL_CB_VALID, NL_CB_CUSTOM, on_message,
			    &answers);
	nl_socket_modify_err_cb(sock, NL_CB_CUSTOM, on_error, &err);
	if (nl_connect(sock, protocol))
		err = EPROTONOSUPPORT;
	else if (nl_send_auto(sock, request) >= 0 &&
		 nl_recvmsgs_default(sock) >= 0)
		err = 0;
	free(answers.attrs);
	nlmsg_free(request);
	nl_socket_free(sock);
	return err;
}

struct generic_family {
	const char *name;
	int id;
	uint64_t expires_ms;
};

static const struct nla_policy family_policy[] = {
	[CTRL_ATTR_FAMILY_ID] = { .type = NLA_U16 },
	[CTRL_ATTR_FAMILY_NAME] = { .type = NLA_STRING },
};

static int take_family(void *context, struct nlattr **attrs)
{
	struct nlattr *name = attrs[CTRL_ATTR_FAMILY_NAME];
	struct generic_family *family = context;

	if (!name || !attrs[CTRL_ATTR_FAMILY_ID] ||
	    nla_strcmp(name, family->name))
		return NL_OK;
	family->id = nla_get_u16(attrs[CTRL_ATTR_FAMILY_ID]);
	return NL_STOP;
}

/* Returns 0 if there is none. A module's id ends with it, so none is kept for long. */
static int family_id(const char *name)
{
	static VEC(struct generic_family) families;
	struct genlmsghdr header = { .cmd = CTRL_CMD_GETFAMILY, .version = 1 };
	struct generic_family *family = NULL;

	vec_for_each(known, &families)
		if (!strcmp(known->name, name))
			family = known;
	family = family ?: vec_push(&families);
	if (deadline_left(family->expires_ms))
		return family->id;
	*family = (struct generic_family){ name, 0,
					   deadline_after(FAMILY_KEPT_MS) };
	/* Asking for it by name would have the kernel load its module. */
	if (generic_run(exchange_begin(GENL_ID_CTRL, NLM_F_DUMP, &header,
				       sizeof(header)),
			RECEIVER(family_policy, take_family, family)))
		family->expires_ms = 0;
	return family->id;
}

struct nl_msg *generic_begin(const char *name, int command, int flags)
{
	struct genlmsghdr header = { .cmd = command, .version = 1 };
	int id = family_id(name);

	return id ? exchange_begin(id, flags, &header, sizeof(header)) : NULL;
}

int generic_run(struct nl_msg *request, const struct receiver *receiver)
{
	return exchange_run(NETLINK_GENERIC, request, GENL_HDRLEN, receiver);
}
