// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Opens a device briefly, for what only verbs can tell. */
#include <errno.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <rdma/rdma_user_ioctl_cmds.h>

#include "hostio/hostfs.h"
#include "hostio/libibverbs.h"
#include "hostio/netlink.h"
#include "hostio/verbs.h"

/* UVERBS_METHOD_QUERY_PORT_SPEED of object 0, which older headers lack. */
#define METHOD_PORT_SPEED 7

struct verbs_query {
	const struct hostdir *dir;
	const struct device *device;
	source_set wanted;
	enum device_verbs outcome;
	int err;
};

/* All of this lives in the reading process and ends with it. */
static pthread_once_t listed = PTHREAD_ONCE_INIT;
static struct ibv_device **verbs_devices;
static pthread_once_t looked_up = PTHREAD_ONCE_INIT;
static int (*query_port_speed)(struct ibv_context *context, uint32_t port_num,
			       uint64_t *speed);
static pthread_mutex_t refusals_lock = PTHREAD_MUTEX_INITIALIZER;
static struct strings refusals; /* drivers that have no effective speed */

static void list_devices(void)
{
	if (!libibverbs_load())
		verbs_devices = ibv_get_device_list(NULL);
}

/* Opens a node without making a context, which reaches no driver. */
static int open_node(const char *name, int *fd)
{
	return hostfs_open(NULL, format_path(DEV_INFINIBAND "/%s", name), fd);
}

/*
 * A kernel has the method for all devices or for none, and says so before it
 * misses the arguments. Asking spares the listing from opening any device.
 */
static bool kernel_may_have_speed(void)
{
	struct ib_uverbs_ioctl_hdr request = { .length = sizeof(request),
					       .method_id = METHOD_PORT_SPEED };
	struct reply node = {};
	int fd, err = netlink_any_node(&node);
	bool may = err != EPROTONOSUPPORT && err != ENODEV;

	if (!err && !open_node(node.at->name, &fd)) {
		request.driver_id = node.at->value;
		may = !ioctl(fd, RDMA_VERBS_IOCTL, &request) ||
		      errno != EPROTONOSUPPORT;
		close(fd);
	}
	reply_free(&node);
	return may;
}

static void look_up_speed_verb(void)
{
	if (hostfs_exists(NULL, DEV_INFINIBAND) && kernel_may_have_speed())
		query_port_speed = libibverbs_symbol("ibv_query_port_speed",
						     "IBVERBS_1.16");
}

/* One refusal answers for every device of a driver. */
static bool driver_refuses_speed(const struct hostdir *dir, bool refused)
{
	char *driver = hostfs_link_name(dir, "device/driver") ?: xstrdup("");
	bool known;

	pthread_mutex_lock(&refusals_lock);
	known = strings_have(&refusals, driver);
	if (refused && !known)
		strings_add(&refusals, xstrdup(driver));
	pthread_mutex_unlock(&refusals_lock);
	free(driver);
	return known;
}

static bool is_worth_opening(const struct verbs_query *query)
{
	return (query->wanted & FROM(HEALTH)) ||
	       (query_port_speed && !driver_refuses_speed(query->dir, false));
}

static struct ibv_context *open_device(struct verbs_query *query,
				       struct reply *reply)
{
	struct ibv_context *context;
	struct ibv_device **found;
	int fd;

	for (found = verbs_devices; found && *found; found++)
		if (!strcmp(ibv_get_device_name(*found), query->device->name))
			break;
	/* Or the node is missing, which SOURCE_UVERBS can tell. */
	query->outcome =
		libibverbs_load() ? VERBS_NO_LIBRARY : VERBS_NO_PROVIDER;
	if (!found || !*found)
		return NULL;

	/* libibverbs answers a refusal by waiting for udev, and loses errno. */
	query->err = hostfs_access(NULL, format_path(DEV_INFINIBAND "/%s",
						     (*found)->dev_name));
	query->outcome = query->err == ENOENT ? VERBS_NO_NODE : VERBS_DENIED;
	if (query->err)
		return NULL;

	errno = 0;
	context = ibv_open_device(*found);
	query->err = context ? 0 : errno ?: EIO;
	if (query->err == EACCES || query->err == EPERM)
		return NULL;
	query->outcome = context ? VERBS_OPENED : VERBS_FAILED;
	/* The errno does not tell whether libibverbs got past the node. */
	if (!context && !open_node((*found)->dev_name, &fd)) {
		reply_add(reply, true, "context_refused");
		close(fd);
	}
	return context;
}

static void query_health(struct ibv_context *context, uint32_t port,
			 struct verbs_query *query, struct reply *reply)
{
	struct ibv_port_health health;
	int err = ibv_query_port_health(context, port, NULL, &health);

	if (err) {
		query->outcome = VERBS_FAILED;
		query->err = err;
		return;
	}
	reply_add(reply, health.state, "%u.state", port);
	reply_add(reply, health.phys_state, "%u.phys_state", port);
	reply_add(reply, health.rate_mbps, "%u.rate_mbps", port);
	reply_add(reply, health.lanes, "%u.lanes", port);
	reply_add(reply, health.mtu_bytes, "%u.mtu_bytes", port);
	if (health.checked & IBV_PORT_HEALTH_CHECK_LID)
		reply_add(reply, !(health.failed & IBV_PORT_HEALTH_CHECK_LID),
			  "%u.has_lid", port);
}

static void query_speed(struct ibv_context *context, uint32_t port,
			const struct verbs_query *query, struct reply *reply)
{
	uint64_t speed; /* in 100 Mb/s */
	int err = query_port_speed(context, port, &speed);

	if (!err)
		reply_add(reply, speed * 100, "%u.effective_mbps", port);
	else if (err == EOPNOTSUPP || err == EPROTONOSUPPORT || err == ENOSYS)
		driver_refuses_speed(query->dir, true);
}

static int ask(void *arg, struct reply *reply)
{
	struct verbs_query *query = arg;
	bool speed = query->wanted & FROM(SPEED);
	struct ibv_context *context;

	if (speed)
		pthread_once(&looked_up, look_up_speed_verb);
	if (!is_worth_opening(query))
		return ENOENT;
	/* The list takes long, and a refusal may come in while we wait for it. */
	pthread_once(&listed, list_devices);
	if (!is_worth_opening(query))
		return ENOENT;
	context = open_device(query, reply);
	if (context) {
		vec_for_each(port, &query->device->ports) {
			/* The verb takes a port number of eight bits. */
			if (port->num > UINT8_MAX ||
			    port_role(port) == PORT_REPRESENTOR)
				continue;
			if (query->wanted & FROM(HEALTH))
				query_health(context, port->num, query, reply);
			if (speed && query_port_speed)
				query_speed(context, port->num, query, reply);
		}
		ibv_close_device(context);
	}
	reply_add(reply, query->outcome, "outcome");
	reply_add(reply, query->err, "errno");
	return 0;
}

int verbs_query(const struct hostdir *dir, const struct device *device,
		source_set wanted, struct reply *reply)
{
	struct verbs_query query = { dir, device, wanted, VERBS_NOT_TRIED, 0 };

	return reply_get(device->name, "verbs", ask, &query, reply);
}
