// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the kernel's release, and each device's driver and open contexts. */
#include <netlink/attr.h>
#include <rdma/rdma_netlink.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/text.h"
#include "collect/netlink.h"
#include "collect/process.h"
#include "collect/software.h"
#include "hostio/hostfs.h"
#include "source/values.h"

static char *read_under(const char *folder, const char *entry, const char *name)
{
	char *path = xasprintf("%s/%s/%s", folder, entry, name);
	char *value = hostfs_read_string(NULL, path);

	free(path);
	return value;
}

/* The software drivers have no bus device to lead to their module. */
static char *find_module(const struct device *device)
{
	char *path = xasprintf(SYS_CLASS_INFINIBAND "/%s/device/driver/module",
			       device->name);
	char *rxe = read_under(SYS_CLASS_INFINIBAND, device->name, "parent");
	char *about =
		read_under(SYS_CLASS_INFINIBAND, device->name, "node_desc");
	char *module;

	if (rxe)
		module = xstrdup("rdma_rxe");
	else if (about && text_after(about, "Software iWARP"))
		module = xstrdup("siw");
	else
		module =
			hostfs_link_name(NULL, path) ?: xstrdup(device->driver);
	free(about);
	free(rxe);
	free(path);
	return module;
}

static void read_module(const struct device *device,
			struct device_software *software)
{
	char *module = find_module(device), *taint;

	software->module = module;
	if (!module)
		return;
	software->version = read_under("/sys/module", module, "version");
	software->source_version =
		read_under("/sys/module", module, "srcversion");
	taint = read_under("/sys/module", module, "taint");
	if (taint)
		software->out_of_tree = number_of(!!strchr(taint, 'O'));
	free(taint);
}

static struct number read_node(const char *uverbs)
{
	char *text = read_under("/sys/class/infiniband_verbs", uverbs, "dev");
	struct number high = NUMBER_UNKNOWN, low = NUMBER_UNKNOWN;
	char *colon = text ? strchr(text, ':') : NULL;

	if (colon) {
		*colon = '\0';
		high = value_number(text);
		low = value_number(colon + 1);
	}
	free(text);
	return high.known && low.known ?
		       number_of(makedev(high.value, low.value)) :
		       NUMBER_UNKNOWN;
}

/* Netlink's ids are those of our PID namespace, and /proc may be another's. */
static bool proc_is_ours(void)
{
	char *self = hostfs_link_name(NULL, "/proc/self");
	bool ours = self && number_is(value_number(self), getpid());

	free(self);
	return ours;
}

static void count_contexts(void *context, struct nlattr **attrs)
{
	struct device_software *software = context;
	bool named = proc_is_ours();
	struct nlattr *entry;
	int left;

	if (!attrs[RDMA_NLDEV_ATTR_RES_CTX])
		return;
	nla_for_each_nested(entry, attrs[RDMA_NLDEV_ATTR_RES_CTX], left) {
		struct nlattr *thread =
			nla_find(nla_data(entry), nla_len(entry),
				 RDMA_NLDEV_ATTR_RES_PID);
		struct number pid =
			thread && named ?
				process_of_thread(nla_get_u32(thread)) :
				NUMBER_UNKNOWN;

		software->contexts.value++;
		if (pid.known)
			*vec_push(&software->creators) = pid.value;
	}
}

static void read_contexts(const char *device, struct device_software *software)
{
	struct nl_sock *sock = netlink_open();
	struct netlink_request request = {
		.command = RDMA_NLDEV_CMD_RES_CTX_GET,
		.dump = true,
		.reply = count_contexts,
		.context = software,
	};

	if (!sock)
		return;
	request.device_index = netlink_device_index(sock, device);
	software->contexts.known =
		request.device_index.known && !netlink_ask(sock, &request);
	netlink_close(sock);
}

static void wire_software(struct wire *wire, struct device_software *software)
{
	wire_string(wire, &software->module);
	wire_string(wire, &software->version);
	wire_string(wire, &software->source_version);
	wire_value(wire, &software->out_of_tree);
	wire_value(wire, &software->node);
	wire_value(wire, &software->contexts);
	wire_vec(wire, &software->creators);
	vec_for_each(creator, &software->creators)
		wire_value(wire, creator);
}

/* A job for each device, and a last one for the kernel. */
static void carry(void *context, size_t index, struct wire *wire)
{
	struct versions *versions = context;

	if (index < versions->host.devices.len)
		wire_software(wire, &versions->software[index]);
	else
		wire_string(wire, &versions->kernel);
}

static void run_job(void *context, size_t index, struct job *job)
{
	struct versions *versions = context;

	if (index < versions->host.devices.len) {
		const struct device *device = &versions->host.devices.at[index];
		struct device_software *software = &versions->software[index];

		if (device->uverbs)
			software->node = read_node(device->uverbs);
		read_module(device, software);
		carry(context, index, job_wire(job));
		job_send(job);
		if (hostfs_is_live())
			read_contexts(device->name, software);
	} else {
		versions->kernel =
			hostfs_read_string(NULL, "/proc/sys/kernel/osrelease");
	}
	carry(context, index, job_wire(job));
}

void software_collect(struct versions *versions, uint64_t timeout_ms)
{
	size_t devices = versions->host.devices.len;
	const struct jobs jobs = { devices + 1, versions, run_job, carry };
	enum job_status *statuses = xcalloc(jobs.count, sizeof(*statuses));

	versions->software = xcalloc(devices, sizeof(*versions->software));
	isolate_run(&jobs, timeout_ms, statuses);
	for (size_t i = 0; i < jobs.count; i++)
		if (statuses[i] != JOB_DONE)
			strings_add(
				&versions->problems,
				xasprintf(
					"could not read the versions of %s in time",
					i < devices ?
						versions->host.devices.at[i]
							.name :
						"the kernel"));
	free(statuses);
}
