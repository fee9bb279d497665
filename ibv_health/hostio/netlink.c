// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks the kernel over RDMA netlink. */
#include <errno.h>
#include <search.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "hostio/exchange.h"
#include "hostio/hostfs.h"
#include "hostio/netlink.h"
#include "hostio/netlink_abi.h"

static const struct nla_policy policy[] = {
	[RDMA_NLDEV_ATTR_DEV_INDEX] = { .type = NLA_U32 },
	[RDMA_NLDEV_ATTR_DEV_NAME] = { .type = NLA_STRING },
	[RDMA_NLDEV_ATTR_RES_PID] = { .type = NLA_U32 },
	[RDMA_NLDEV_ATTR_CHARDEV_NAME] = { .type = NLA_STRING },
	[RDMA_NLDEV_ATTR_UVERBS_DRIVER_ID] = { .type = NLA_U32 },
	[RDMA_NLDEV_ATTR_STAT_HWCOUNTERS] = { .type = NLA_NESTED },
	[RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME] = { .type = NLA_STRING },
	[RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE] = { .type = NLA_U64 },
	[RDMA_NLDEV_ATTR_RES_CTX] = { .type = NLA_NESTED },
};

struct nldev_query {
	const char *device; /* NULL for the first that there is */
	struct number index, port;
	unsigned int command; /* RDMA_NLDEV_CMD_* */
	int flags;
	/* Gets each message's attributes, by RDMA_NLDEV_ATTR_*. NL_STOP ends it. */
	int (*take)(struct nldev_query *query, struct nlattr **attrs);
	struct reply *reply;
	struct thread_owners *owners; /* for the creators of contexts */
};

static int take_message(void *query, struct nlattr **attrs)
{
	return ((struct nldev_query *)query)->take(query, attrs);
}

static int exchange(struct nldev_query *query)
{
	struct nl_msg *msg = exchange_begin(NLDEV_MESSAGE_TYPE(query->command),
					    query->flags, NULL, 0);

	if (query->index.known)
		nla_put_u32(msg, RDMA_NLDEV_ATTR_DEV_INDEX, query->index.value);
	if (query->port.known)
		nla_put_u32(msg, RDMA_NLDEV_ATTR_PORT_INDEX, query->port.value);
	if (query->command == RDMA_NLDEV_CMD_GET_CHARDEV)
		nla_put_string(msg, RDMA_NLDEV_ATTR_CHARDEV_TYPE, "uverbs");
	return exchange_run(NETLINK_RDMA, msg, 0,
			    RECEIVER(policy, take_message, query));
}

static int take_index(struct nldev_query *query, struct nlattr **attrs)
{
	struct nlattr *name = attrs[RDMA_NLDEV_ATTR_DEV_NAME];
	struct nlattr *index = attrs[RDMA_NLDEV_ATTR_DEV_INDEX];

	if (!name || !index ||
	    (query->device && nla_strcmp(name, query->device)))
		return NL_OK;
	query->index = number_of(nla_get_u32(index));
	return NL_STOP;
}

static int ask(void *arg, struct reply *reply)
{
	struct nldev_query *query = arg;
	struct nldev_query search = { .device = query->device,
				      .command = RDMA_NLDEV_CMD_GET,
				      .flags = NLM_F_DUMP,
				      .take = take_index };

	if (!query->index.known) {
		int err = exchange(&search);

		if (!search.index.known)
			return err ?: ENODEV;
		query->index = search.index;
	}
	query->reply = reply;
	return exchange(query);
}

static int take_counters(struct nldev_query *query, struct nlattr **attrs)
{
	struct nlattr *all = attrs[RDMA_NLDEV_ATTR_STAT_HWCOUNTERS], *entry;
	int left;

	if (!all)
		return NL_OK;
	nla_for_each_nested(entry, all, left) {
		struct nlattr *counter[ARRAY_SIZE(policy)], *name, *value;

		if (!parse_nest(counter, entry, policy))
			continue;
		name = counter[RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME];
		value = counter[RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE];
		if (name && value)
			reply_add(query->reply, nla_get_u64(value), "%s",
				  nla_get_string(name));
	}
	return NL_OK;
}

int netlink_port_counters(const char *device, struct number *index,
			  uint32_t port, struct reply *reply)
{
	struct nldev_query query = { .device = device,
				     .index = *index,
				     .port = number_of(port),
				     .command = RDMA_NLDEV_CMD_STAT_GET,
				     .take = take_counters };
	char topic[FORMAT_SIZE];
	int err;

	snprintf(topic, sizeof(topic), "hw_counters.%u", port);
	err = reply_get(device, topic, ask, &query, reply);
	*index = query.index;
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
	struct trace_entry trace;
	const char *line = NULL;
	size_t len = 0;
	uint32_t pid;
	int err;

	trace_begin(&trace, "read", NULL, path);
	err = file_slurp(path, HOSTFS_TEXT_SIZE, FILE_NO_TIMEOUT, &status,
			 &len);
	if (!trace_end(&trace, err, "%zu bytes", len))
		line = strstr(status, "\nTgid:");
	pid = line ? strtoul(line + strlen("\nTgid:"), NULL, 10) : 0;
	free(status);
	return pid;
}

struct thread_owner {
	uint32_t tid, pid;
};

static int compare_threads(const void *a, const void *b)
{
	return ORDER(((const struct thread_owner *)a)->tid,
		     ((const struct thread_owner *)b)->tid);
}

/* A thread that opened one device has as a rule opened them all. */
static uint32_t owner_of_thread(struct thread_owners *owners, uint32_t tid)
{
	struct thread_owner *key = xcalloc(1, sizeof(*key)), **slot;

	key->tid = tid;
	slot = tsearch(key, &owners->tree, compare_threads);
	if (!slot)
		die("out of memory");
	if (*slot == key)
		key->pid = process_of_thread(tid);
	else
		free(key);
	return (*slot)->pid;
}

void thread_owners_free(struct thread_owners *owners)
{
	tdestroy(owners->tree, free);
	owners->tree = NULL;
}

static int take_contexts(struct nldev_query *query, struct nlattr **attrs)
{
	struct nlattr *all = attrs[RDMA_NLDEV_ATTR_RES_CTX], *entry;
	bool named = proc_is_ours();
	int left;

	if (!all)
		return NL_OK;
	nla_for_each_nested(entry, all, left) {
		struct nlattr *context[ARRAY_SIZE(policy)];
		struct nlattr *tid = parse_nest(context, entry, policy) ?
					     context[RDMA_NLDEV_ATTR_RES_PID] :
					     NULL;

		reply_add(query->reply,
			  tid && named ? owner_of_thread(query->owners,
							 nla_get_u32(tid)) :
					 0,
			  "creator");
	}
	return NL_OK;
}

int netlink_contexts(const char *device, struct thread_owners *owners,
		     struct reply *reply)
{
	struct nldev_query query = { .device = device,
				     .command = RDMA_NLDEV_CMD_RES_CTX_GET,
				     .flags = NLM_F_DUMP,
				     .take = take_contexts,
				     .owners = owners };

	return reply_get(device, "contexts", ask, &query, reply);
}

static int take_node(struct nldev_query *query, struct nlattr **attrs)
{
	struct nlattr *name = attrs[RDMA_NLDEV_ATTR_CHARDEV_NAME];
	struct nlattr *driver = attrs[RDMA_NLDEV_ATTR_UVERBS_DRIVER_ID];

	if (name && driver)
		reply_add(query->reply, nla_get_u32(driver), "%s",
			  nla_get_string(name));
	return NL_OK;
}

int netlink_any_node(struct reply *reply)
{
	struct nldev_query query = { .command = RDMA_NLDEV_CMD_GET_CHARDEV,
				     .take = take_node };
	struct trace_entry trace;

	trace_begin(&trace, "ask", NULL, "any uverbs node");
	return reply_trace(&trace,
			   ask(&query, reply) ?:
				   reply->len ? 0 :
						ENOENT,
			   reply);
}
