// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Judges what concerns a whole device, or a device that should be there. */
#include <errno.h>
#include <inttypes.h>

#include "base/text.h"
#include "rules/device.h"

#define LOST "could be read before, and no longer can"

#define ADD(code, ...)                                                   \
	report_add(report, FINDING_##code, device->name, NUMBER_UNKNOWN, \
		   __VA_ARGS__)

static struct number unanswered_commands(const struct counters *counters)
{
	vec_for_each(counter, counters)
		if (counter->info->grade == GRADE_ADMIN_QUEUE)
			return counter->reading;
	return NUMBER_UNKNOWN;
}

/*
 * A new context takes an admin command. The driver answers ETIME for the one
 * that the device ignores, and ENODEV for all after it.
 */
static bool open_shows_dead_queue(const struct device *device)
{
	return device->family && device->family->has_admin_queue &&
	       device->context_refused &&
	       (device->verbs_errno == ENODEV || device->verbs_errno == ETIME);
}

/* The one lifetime total that alarms: the queue never opens again. */
static bool judge_admin_queue(const struct device *device,
			      struct report *report)
{
	struct number count = unanswered_commands(&device->counters);

	vec_for_each(port, &device->ports)
		if (!count.known)
			count = unanswered_commands(&port->counters);
	if (count.value)
		ADD(EFA_ADMIN_QUEUE_DEAD,
		    "the admin queue is dead: no_completion_cmds is %" PRIu64
		    ", expected 0",
		    count.value);
	else if (open_shows_dead_queue(device))
		ADD(EFA_ADMIN_QUEUE_DEAD,
		    "the admin queue is dead: the driver refuses to open the device: %s",
		    strerror(device->verbs_errno))
			->rests_on = FROM(OPEN);
	else
		return true;
	return false;
}

static bool judge_verbs(const struct host *host, bool expected,
			const struct device *device, struct report *report)
{
	struct finding *finding;
	const char *why = NULL;

	switch (device->verbs) {
	case VERBS_FAILED:
		finding = ADD(DEVICE_OPEN_FAILED,
			      "cannot be opened and queried: %s",
			      strerror(device->verbs_errno));
		if (!device->context_refused || device->verbs_errno != ENOMEM)
			return false;
		/*
		 * The adapter works: it is out of contexts, which any job can bring
		 * about.
		 */
		finding->severity = SEVERITY_WARNING;
		finding_advise(
			finding,
			"It has no room for another context. See who holds them: ibv_health versions");
		return true;
	case VERBS_NOT_TRIED:
		if (!host->has_dev_dir || !device->uverbs || device->has_node)
			break;
		/* fallthrough */
	case VERBS_NO_NODE:
		why = "it has no node in /dev/infiniband";
		break;
	case VERBS_NO_LIBRARY:
		why = "libibverbs cannot be loaded";
		break;
	case VERBS_NO_PROVIDER:
		why = "libibverbs has no provider for it";
		break;
	case VERBS_DENIED:
		why = "this user may not open its device node";
		break;
	case VERBS_OPENED:
		break;
	}
	if (!why)
		return true;
	finding = ADD(VERBS_UNAVAILABLE, "judged from sysfs, because %s", why);
	/*
	 * A missing provider fails every job, where a missing node or permission
	 * may affect only this one.
	 */
	if (expected && device->verbs == VERBS_NO_PROVIDER)
		finding->severity = SEVERITY_WARNING;
	return true;
}

enum port_fault judge_device(const struct host *host, bool expected,
			     const struct device *device, struct report *report)
{
	bool usable = judge_admin_queue(device, report);

	if (device->read == READ_FAILED)
		ADD(PORT_UNREADABLE, "%s", device_read_problem(device));
	else if (device->read != READ_DONE)
		ADD(DEVICE_TIMEOUT, "%s", device_read_problem(device));
	if (device->read != READ_DONE)
		return FAULT_UNREAD;
	for_each_source(id, device->sources.late & ~sources_for(USE_RECORD))
		ADD(DEVICE_TIMEOUT, "no answer about %s within the timeout",
		    source_infos[id].subject)
			->step = source_infos[id].step;
	usable &= judge_verbs(host, expected, device, report);
	return usable ? FAULT_NONE : FAULT_UNUSABLE;
}

void judge_pci(const struct host *host, struct report *report)
{
	vec_for_each(function, &host->pci) {
		struct finding *finding;

		if (function->has_device || function->excused)
			continue;
		finding = report_add(
			report, FINDING_PCI_WITHOUT_DEVICE, NULL,
			NUMBER_UNKNOWN,
			"PCI function %s (%04x:%04x, driver %s) has no RDMA device",
			function->address, function->vendor, function->device,
			function->driver ?: "none");
		finding->subject = xstrdup(function->address);
		if (!function->driver)
			finding_advise(
				finding,
				"No driver is bound to it: load the adapter's kernel module, and see the kernel log.");
	}
}

static void report_sources(source_set set, const char *device,
			   struct number port, const char *fault,
			   struct report *report)
{
	for_each_source(id, set) {
		struct finding *finding =
			report_add(report, FINDING_SOURCE_UNREADABLE, device,
				   port, "%s %s", source_infos[id].subject,
				   fault);

		finding->sources = SOURCE_BIT(id);
		finding->subject = xstrdup(source_infos[id].name);
		finding->step = source_infos[id].step;
	}
}

void judge_host_sources(const struct host *host, const struct sample *sample,
			struct report *report)
{
	report_sources(host->sources.late & ~sources_for(USE_RECORD), NULL,
		       NUMBER_UNKNOWN, "could not be read within the timeout",
		       report);
	report_sources(host->sources.failed & sample->ever_read &
			       ~host->sources.late,
		       NULL, NUMBER_UNKNOWN, LOST, report);
	vec_for_each(event, &sample->events)
		if (!strcmp(event->code, EVENT_DEVICE_RECOVERED))
			report_add(report, FINDING_DEVICE_TIMEOUT,
				   event->device, NUMBER_UNKNOWN,
				   "no answer at the reading before this one");
}

/* A lock that is busy now and then costs nothing, since counters keep counting. */
static void judge_busy_sources(const struct rule_input *input, source_set busy,
			       const struct port_sample *ps)
{
	struct report *report = input->report;
	size_t first = report->findings.len;

	report_sources(
		busy & ps->ever_read, ps->device, ps->port,
		"had to wait for a lock that another device's call holds",
		report);
	if (ps->read_ms < ps->busy_ms + input->policy->lifetimes.quiet_ms)
		for (size_t i = first; i < report->findings.len; i++)
			report->findings.at[i].severity = SEVERITY_NOTICE;
}

void judge_lost_sources(const struct rule_input *input,
			const struct device *device, const struct port *port,
			const struct port_sample *ps)
{
	const struct source_status *sources =
		port ? &port->sources : &device->sources;
	source_set lost = ps->ever_read & sources->failed;
	struct report *report = input->report;

	judge_busy_sources(input, sources->busy & ~lost, ps);
	report_sources(lost, ps->device, ps->port, LOST, report);
	/*
	 * A single counter that becomes unreadable is no finding, except the one
	 * that shows a dead admin queue.
	 */
	vec_for_each(series, &ps->series)
		if (!lost && series->info->grade == GRADE_ADMIN_QUEUE &&
		    series->reading.known &&
		    !unanswered_commands(port ? &port->counters :
						&device->counters)
			     .known)
			report_add(report, FINDING_SOURCE_UNREADABLE,
				   ps->device, ps->port, "%s " LOST,
				   series->name)
				->counter = xstrdup(series->name);
}
