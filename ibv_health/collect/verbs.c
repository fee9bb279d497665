// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Opens a device briefly, for what only verbs can tell. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <rdma/rdma_user_ioctl_cmds.h>

#include "collect/collect.h"
#include "collect/verbs.h"

enum {
	/* UVERBS_METHOD_QUERY_PORT_SPEED of object 0, which older headers lack. */
	METHOD_PORT_SPEED = 7,
	MAX_DRIVER_ID = 63,
};

/* All of this lives in the reading process and ends with it. */
static pthread_once_t listed = PTHREAD_ONCE_INIT;
static struct ibv_device **verbs_devices;

static pthread_once_t probed = PTHREAD_ONCE_INIT;
static int (*query_port_speed)(struct ibv_context *context, uint32_t port_num,
			       uint64_t *speed);

static pthread_mutex_t refusals_lock = PTHREAD_MUTEX_INITIALIZER;
static struct strings refusals; /* drivers that have no effective speed */

static void list_devices(void)
{
	verbs_devices = ibv_get_device_list(NULL);
}

/*
 * The method is there for all devices or for none. Asking without a context or
 * arguments loads no provider and reaches no driver. The kernel says EINVAL
 * if it has the method, and to every driver id but the node's own.
 */
static bool kernel_lacks_speed(const char *node)
{
	struct ib_uverbs_ioctl_hdr request = { .length = sizeof(request),
					       .method_id = METHOD_PORT_SPEED };
	char *path = xasprintf(DEV_INFINIBAND "/%s", node);
	int fd, err = hostfs_open(NULL, path, &fd);

	free(path);
	if (err)
		return false;
	do
		err = ioctl(fd, RDMA_VERBS_IOCTL, &request) ? errno : 0;
	while (err == EINVAL && ++request.driver_id <= MAX_DRIVER_ID);
	close(fd);
	return err == EPROTONOSUPPORT;
}

static void probe_speed_verb(void)
{
	void *verb =
		dlvsym(RTLD_DEFAULT, "ibv_query_port_speed", "IBVERBS_1.16");
	struct strings nodes = {};

	if (verb)
		hostfs_list_matching(NULL, DEV_INFINIBAND, "uverbs*", &nodes);
	if (nodes.len && !kernel_lacks_speed(nodes.at[0]))
		query_port_speed = verb;
	strings_free(&nodes);
}

/* One refusal answers for every device of a driver. */
static bool driver_refuses_speed(const struct hostdir *dir, bool refused)
{
	char *driver = hostfs_link_name(dir, "device/driver") ?: xstrdup("");
	bool known = false;

	pthread_mutex_lock(&refusals_lock);
	vec_for_each(name, &refusals)
		known |= !strcmp(*name, driver);
	if (refused && !known)
		strings_add(&refusals, xstrdup(driver));
	pthread_mutex_unlock(&refusals_lock);
	free(driver);
	return known;
}

bool verbs_wanted(const struct hostdir *dir, unsigned int what)
{
	if (!hostfs_is_live())
		return false;
	if (what & COLLECT_SPEED)
		pthread_once(&probed, probe_speed_verb);
	return (what & COLLECT_VERBS) ||
	       (query_port_speed && !driver_refuses_speed(dir, false));
}

/* The errno of ibv_open_device() does not tell whether it got past the node. */
static bool node_opens(const struct ibv_device *device)
{
	char *node = xasprintf(DEV_INFINIBAND "/%s", device->dev_name);
	int fd, err = hostfs_open(NULL, node, &fd);

	if (!err)
		close(fd);
	free(node);
	return !err;
}

static struct ibv_context *open_device(struct device *device)
{
	struct ibv_device **found;
	struct ibv_context *context;
	char *node;
	int err;

	for (found = verbs_devices; found && *found; found++)
		if (!strcmp(ibv_get_device_name(*found), device->name))
			break;
	if (!found || !*found) {
		/* Or the node is missing, which collect_host() can tell. */
		device->verbs = VERBS_NO_PROVIDER;
		return NULL;
	}

	/* libibverbs answers a refusal by waiting for udev, and loses errno. */
	node = xasprintf(DEV_INFINIBAND "/%s", (*found)->dev_name);
	err = hostfs_access(NULL, node);
	free(node);
	if (err) {
		device->verbs = err == ENOENT ? VERBS_NO_NODE : VERBS_DENIED;
		device->verbs_errno = err;
		return NULL;
	}

	errno = 0;
	context = ibv_open_device(*found);
	if (context) {
		device->verbs = VERBS_OPENED;
		return context;
	}
	device->verbs_errno = errno ?: EIO;
	device->verbs =
		errno == EACCES || errno == EPERM ? VERBS_DENIED : VERBS_FAILED;
	device->context_refused =
		device->verbs == VERBS_FAILED && node_opens(*found);
	return NULL;
}

static void query_health(struct ibv_context *context, struct device *device,
			 struct port *port)
{
	struct ibv_port_health health;
	int err = ibv_query_port_health(context, port->num, NULL, &health);

	if (err) {
		device->verbs = VERBS_FAILED;
		device->verbs_errno = err;
		return;
	}
	port->state = number_of(health.state);
	port->phys_state = number_of(health.phys_state);
	port->mtu_bytes = number_if_nonzero(health.mtu_bytes);
	/* The LID from sysfs is older, and may predate the port's activation. */
	if (health.failed & IBV_PORT_HEALTH_CHECK_LID)
		port->lid = number_of(0);
	else if ((health.checked & IBV_PORT_HEALTH_CHECK_LID) &&
		 number_is(port->lid, 0))
		port->lid = NUMBER_UNKNOWN;

	/* Without active_speed_ex, verbs caps the speed that sysfs shows. */
	if (!health.rate_mbps || (number_is(port->lanes, health.lanes) &&
				  port->rate_mbps.value >= health.rate_mbps))
		return;
	port->rate_mbps = number_of(health.rate_mbps);
	port->lanes = number_of(health.lanes);
	xreplace(&port->speed, NULL);
}

static void query_speed(struct ibv_context *context, const struct hostdir *dir,
			struct port *port)
{
	uint64_t speed; /* in 100 Mb/s */
	int err = query_port_speed(context, port->num, &speed);

	if (!err)
		port->effective_mbps = number_of(speed * 100);
	else if (err == EOPNOTSUPP || err == EPROTONOSUPPORT || err == ENOSYS)
		driver_refuses_speed(dir, true);
}

void verbs_read(const struct hostdir *dir, unsigned int what,
		struct device *device)
{
	struct ibv_context *context;

	/* The list takes long, and a refusal may come in while we wait for it. */
	pthread_once(&listed, list_devices);
	context = verbs_wanted(dir, what) ? open_device(device) : NULL;
	if (!context)
		return;
	vec_for_each(port, &device->ports) {
		if (what & COLLECT_VERBS)
			query_health(context, device, port);
		if ((what & COLLECT_SPEED) && query_port_speed)
			query_speed(context, dir, port);
	}
	ibv_close_device(context);
}
