// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's steps for a job's way to a device: modules, nodes and limits. */
#include <errno.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "doctor/steps.h"

/* The usual defaults, 64 KiB and 8 MiB, are far below what any job registers. */
#define ENOUGH_MEMLOCK (1ULL << 30)

static void advise_no_devices(const struct rule_input *input,
			      struct finding *finding)
{
	const char *hidden = next_hidden_device(input, &(size_t){ 0 });

	if (hidden)
		finding_advise(
			finding,
			"They are in another network namespace. On the host, run: rdma dev set %s netns NAME",
			hidden);
	else
		finding_advise(
			finding,
			"If the host has an adapter, load the module that this names: lspci -k. For Soft-RoCE, run: rdma link add rxe0 type rxe netdev NETDEV");
}

enum step_reach step_modules(const struct rule_input *input, FILE *detail)
{
	const struct host *host = input->host;
	size_t count = input->host->devices.len;

	vec_for_each(finding, &input->report->findings)
		if (finding->code == FINDING_NO_DEVICES)
			advise_no_devices(input, finding);
	if (host->ib_core == PRESENCE_UNKNOWN)
		return step_says(detail, REACH_NOT_CHECKED,
				 "the sysroot has no /sys/class/infiniband");
	if (host->ib_core == ABSENT)
		return step_says(
			detail, REACH_CHECKED,
			"ib_core is not loaded: there is no /sys/class/infiniband");

	fprintf(detail, "%zu device%s in /sys/class/infiniband", count,
		plural(count));
	if (host->ib_uverbs != PRESENCE_UNKNOWN)
		fprintf(detail, "; ib_uverbs is %sloaded",
			host->ib_uverbs == ABSENT ? "not " : "");
	if (host->rdma_ucm == ABSENT && count)
		fputs("; rdma_ucm, which only librdmacm needs, is not", detail);
	if (host->ib_uverbs == ABSENT && count)
		ADD_FOR_HOST(
			input, MODULE_MISSING,
			"ib_uverbs is not loaded, so no program can find a device");
	return REACH_CHECKED;
}

enum step_reach step_ibstat(const struct rule_input *input, FILE *detail)
{
	const struct host *host = input->host;

	if (!host->ibstat)
		return step_says(detail, REACH_NOT_CHECKED,
				 "a sysroot has no PATH");
	if (!*host->ibstat)
		return step_says(
			detail, REACH_NOT_APPLICABLE,
			"none on PATH; 'ibv_health ibstat' prints the same");
	return step_says(detail, REACH_CHECKED, "%s is %s", host->ibstat,
			 host->ibstat_kind ?: "an unknown program");
}

static void report_missing_node(const struct rule_input *input,
				const struct device *device)
{
	bool stale = node_of(input, device)->is_stale;
	struct finding *finding = ADD_FOR_DEVICE(
		input, DEVICE_NODE_MISSING, device, "/dev/infiniband/%s %s",
		device->uverbs,
		stale ? "is not this device's node" : "is missing");

	finding_advise(
		finding,
		"%s: udevadm trigger --action=add /sys/class/infiniband_verbs/%s",
		stale ? "Remove it, and run" : "Run", device->uverbs);
	if (input->host->in_container)
		finding_advise(
			finding,
			"Pass it into the container: docker run --device /dev/infiniband/%s. If it is kept out on purpose, add: --exclude %s",
			device->uverbs, device->name);
}

static void report_denied_node(const struct rule_input *input,
			       const struct device *device, int err)
{
	const struct uverbs_node *node = node_of(input, device);
	struct finding *finding =
		ADD_FOR_DEVICE(input, DEVICE_NODE_DENIED, device,
			       "this user may not open /dev/infiniband/%s: %s",
			       device->uverbs, strerror(err));

	if (err != EACCES)
		return;
	if (!node->mode.known)
		finding_advise(finding, "Run: chmod 755 /dev/infiniband");
	else if ((node->mode.value & 0666) != 0666)
		finding_advise(
			finding,
			"Its mode is %03" PRIo64 " and its group %" PRIu64
			". Join that group, or run: chmod 666 /dev/infiniband/%s",
			node->mode.value, node->group.value, device->uverbs);
}

static enum presence judge_node(const struct rule_input *input,
				const struct device *device)
{
	const struct uverbs_node *node = node_of(input, device);
	int err = node->err;

	if (!device->uverbs) {
		if (!input->host->whole)
			return PRESENCE_UNKNOWN;
		finding_advise(
			ADD_FOR_DEVICE(
				input, DEVICE_NODE_MISSING, device,
				"the kernel offers no uverbs node for it"),
			input->host->ib_uverbs == ABSENT ?
				"Run: modprobe ib_uverbs" :
				"Its driver serves only the kernel, or failed: see dmesg. If jobs do not use it, leave it out with --exclude.");
		return ABSENT;
	}
	if (node->presence == PRESENCE_UNKNOWN)
		return PRESENCE_UNKNOWN;
	/* libibverbs gets round a wrong node where there is /dev/char. */
	if (node->presence == ABSENT ||
	    (node->is_stale && device->verbs != VERBS_OPENED)) {
		report_missing_node(input, device);
		return ABSENT;
	}
	if (!err && device->verbs == VERBS_DENIED)
		err = device->verbs_errno;
	if (err)
		report_denied_node(input, device, err);
	return err ? ABSENT : PRESENT;
}

enum step_reach step_nodes(const struct rule_input *input, FILE *detail)
{
	size_t counts[PRESENT + 1] = {}, known;

	for_each_examined(device, input)
		counts[judge_node(input, device)]++;
	known = counts[PRESENT] + counts[ABSENT];
	if (!known && !counts[PRESENCE_UNKNOWN])
		return step_has_none(input, detail, "device");
	if (!known)
		return step_says(detail, REACH_NOT_CHECKED,
				 "the sysroot has no device nodes");
	return step_says(
		detail, REACH_CHECKED,
		"%zu of %zu node%s in /dev/infiniband open to this user",
		counts[PRESENT], known, plural(known));
}

enum step_reach step_open(const struct rule_input *input, FILE *detail)
{
	size_t count = 0, asked = 0, tried = 0, opened = 0;

	vec_for_each(finding, &input->report->findings)
		if (finding->code == FINDING_DEVICE_OPEN_FAILED &&
		    !finding->is_unread &&
		    node_of(input,
			    host_find_device(input->host, finding->device))
			    ->is_stale)
			finding_advise(finding, "Mend its device node first.");
	vec_for_each(device, &input->host->devices) {
		if (!device_is_for_jobs(device))
			continue;
		count++;
		opened += device->verbs == VERBS_OPENED;
		tried += device->verbs == VERBS_OPENED ||
			 device->verbs == VERBS_FAILED;
		asked += device->verbs != VERBS_NOT_TRIED;
	}
	if (!count)
		return step_has_none(input, detail, "device");
	if (!asked && (!input->host->live || input->policy->no_open))
		return step_says(
			detail, REACH_NOT_CHECKED, "%s",
			input->host->live ?
				"told not to open devices" :
				"a sysroot's devices cannot be opened");
	return step_says(detail, tried ? REACH_CHECKED : REACH_NOT_CHECKED,
			 "%zu of %zu device%s opened", opened, count,
			 plural(count));
}

static const char *format_limit(char text[FORMAT_SIZE], uint64_t bytes)
{
	static const char *const units[] = { "bytes", "KiB", "MiB", "GiB" };
	size_t unit = 0;

	if (bytes == MEMLOCK_UNLIMITED)
		return "unlimited";
	while (unit + 1 < ARRAY_SIZE(units) && bytes &&
	       (!(bytes % 1024) || bytes >= 100 << 10)) {
		bytes >>= 10;
		unit++;
	}
	snprintf(text, FORMAT_SIZE, "%" PRIu64 " %s", bytes, units[unit]);
	return text;
}

static void advise_memlock(const struct host *host, struct finding *finding)
{
	if (host->memlock_hard_bytes.value >= ENOUGH_MEMLOCK)
		finding_advise(finding, "Run: ulimit -l hard");
	else if (host->in_container)
		finding_advise(
			finding,
			"Raise it for the container: docker run --ulimit memlock=-1");
	else
		finding_advise(
			finding,
			"Run: echo '* - memlock unlimited' > /etc/security/limits.d/rdma.conf, and log in again. A service needs LimitMEMLOCK=infinity in its unit.");
}

enum step_reach step_memlock(const struct rule_input *input, FILE *detail)
{
	const struct host *host = input->host;
	char text[FORMAT_SIZE];
	const char *limit = format_limit(text, host->memlock_bytes.value);

	if (!input->host->devices.len)
		return step_has_none(input, detail, "device");
	if (!host->memlock_bytes.known)
		return step_says(detail, REACH_NOT_CHECKED,
				 "there is no /proc/self/limits");
	fputs(limit, detail);
	if (host->memlock_bytes.value >= ENOUGH_MEMLOCK)
		return REACH_CHECKED;
	if (host->has_ipc_lock && !host->in_user_namespace)
		return step_says(
			detail, REACH_CHECKED,
			", which CAP_IPC_LOCK lifts for this process; run doctor as the job's user too");
	if (host->has_ipc_lock)
		fputs("; CAP_IPC_LOCK does not count in a user namespace",
		      detail);
	advise_memlock(
		host,
		ADD_FOR_HOST(
			input, MEMLOCK_LOW,
			"RLIMIT_MEMLOCK is %s, expected at least 1 GiB: registering more memory fails",
			limit));
	return REACH_CHECKED;
}
