// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The one memory of faults, which decides when each of them ends. */
#include "base/text.h"
#include "track/faults.h"

static const char *key_of(const struct tracker *tracker, const char *device)
{
	vec_for_each(tracked, &tracker->devices)
		if (text_equal(tracked->name, device))
			return tracked->key;
	return NULL;
}

/* Gives it its device's name of now. False if that device is forgotten. */
static bool follow_device(const struct tracker *tracker, struct fault *fault)
{
	if (!fault->key)
		return true;
	vec_for_each(tracked, &tracker->devices) {
		if (!text_equal(tracked->key, fault->key))
			continue;
		if (!text_equal(tracked->name, fault->finding.device))
			xreplace(&fault->finding.device, tracked->name);
		return true;
	}
	vec_for_each(ps, &tracker->sample.absent)
		if (!strcmp(ps->key, fault->key))
			return true;
	return false;
}

static bool has_expired(const struct tracker *tracker, struct fault *fault)
{
	struct finding *finding = &fault->finding;

	if (finding_is_rise(finding))
		finding->until_ms =
			fault->seen_ms + tracker->lifetimes.quiet_ms;
	return finding->lifetime == LIFETIME_EVENT &&
	       finding->until_ms <= tracker->sample.boot_ms;
}

/* Takes over the finding. was is the fault that it continues, or NULL. */
static struct fault make_fault(struct tracker *tracker, const struct host *host,
			       struct finding finding, const struct fault *was)
{
	tracker->faults_changed |=
		!was || was->finding.severity != finding.severity;
	if (was && was->finding.since_ms)
		finding.since_ms = was->finding.since_ms;
	else if (!tracker->sample.has_past)
		finding.since_ms = 0;
	else if (!finding.since_ms)
		finding.since_ms = host->wall_ms;
	finding.has_lasted = was && was->begun_ms <= host->start_ms;
	return (struct fault){
		.finding = finding,
		.key = xstrdup(key_of(tracker, finding.device)),
		.begun_ms = was ? was->begun_ms : host->end_ms,
		.seen_ms = host->start_ms,
	};
}

void faults_add_rises(struct tracker *tracker, const struct host *host,
		      struct report *rises)
{
	struct faults *faults = &tracker->sample.faults;
	size_t before = faults->len;

	vec_remove_if(fault, faults,
		      !follow_device(tracker, fault) ||
			      has_expired(tracker, fault),
		      fault_free(fault));
	tracker->faults_changed |= faults->len != before;
	vec_for_each(rise, &rises->findings) {
		struct fault *was = faults_find(faults, rise), now;

		/* A milder rise neither ends a graver one nor prolongs it. */
		if (was && was->finding.severity > rise->severity) {
			finding_free(rise);
			continue;
		}
		rise->until_ms = host->start_ms + tracker->lifetimes.quiet_ms;
		now = make_fault(tracker, host, *rise, was);
		if (was)
			fault_free(was);
		*(was ?: vec_push(faults)) = now;
	}
	vec_free(&rises->findings);
}

static source_set answered(const struct source_status *status)
{
	return (status->read | status->absent) & ~status->late;
}

static bool is_unreadable(const struct report *report,
			  const struct finding *finding)
{
	vec_for_each(other, &report->findings)
		if (other->code == FINDING_PORT_UNREADABLE &&
		    text_equal(other->device, finding->device) &&
		    number_same(other->port, finding->port))
			return true;
	return false;
}

/* What this round says of a fault that it has not found. */
enum outcome {
	GONE,
	UNREAD,
	UNSHOWN, /* it stands, but is no part of this verdict */
};

static enum outcome without_device(const struct tracker *tracker,
				   const struct host *host,
				   const struct finding *finding)
{
	if (host->problems.len)
		return UNREAD;
	if (finding->lifetime == LIFETIME_STATE ||
	    finding->code == FINDING_PORT_MISSING)
		return GONE;
	/* A VF comes and goes with its job, and takes its faults along. */
	vec_for_each(ps, &tracker->sample.absent)
		if (ps->permanent && !strcmp(ps->device, finding->device))
			return UNREAD;
	return GONE;
}

static enum outcome look_for(const struct tracker *tracker,
			     const struct host *host,
			     const struct report *report,
			     const struct finding *finding)
{
	source_set read = answered(&host->sources);
	const struct counter *counter;
	const struct device *device;
	const struct port *port;

	if (finding->lifetime == LIFETIME_STATE && !finding->rests_on)
		return GONE;
	if (!finding->device && tracker->selection.only.len)
		return UNSHOWN;
	if (!finding->device)
		return finding->rests_on & ~read ? UNREAD : GONE;
	if (!selection_has(&tracker->selection, finding->device, finding->port))
		return UNSHOWN;
	device = host_find_device(host, finding->device);
	if (!device)
		return without_device(tracker, host, finding);
	if (device->read != READ_DONE)
		return UNREAD;
	/* The rules have left it out, as they do for an idle VF. */
	if (finding_is_rise(finding))
		return UNSHOWN;

	port = finding->port.known ?
		       device_find_port(device, finding->port.value) :
		       NULL;
	if (finding->port.known && !port)
		return device->port_count.known ? GONE : UNREAD;
	read |= answered(&device->sources) |
		(port ? answered(&port->sources) : 0);
	counter = finding->counter ?
			  counters_find(&device->counters, finding->counter) :
			  NULL;
	return (finding->rests_on & ~read) ||
			       (counter && !counter->reading.known) ||
			       (port && finding->lifetime == LIFETIME_STATE &&
				is_unreadable(report, finding)) ?
		       UNREAD :
		       GONE;
}

void faults_settle(struct tracker *tracker, const struct host *host,
		   struct report *report)
{
	struct sample *sample = &tracker->sample;
	struct faults now = {};
	struct report unread = {};

	vec_for_each(finding, &report->findings) {
		struct fault *fault;

		if (finding_is_rise(finding))
			continue;
		fault = vec_push(&now);
		*fault = make_fault(tracker, host, finding_copy(finding),
				    faults_find(&sample->faults, finding));
		finding->since_ms = fault->finding.since_ms;
		finding->has_lasted = fault->finding.has_lasted;
	}
	vec_for_each(fault, &sample->faults) {
		struct finding *finding = &fault->finding;
		bool is_rise = finding_is_rise(finding);
		bool found = report_find(report, finding);
		enum outcome outcome =
			found ? UNSHOWN :
				look_for(tracker, host, report, finding);

		finding->is_unread = outcome == UNREAD && !is_rise;
		if (outcome == UNREAD)
			*vec_push(&unread.findings) = finding_copy(finding);
		if (outcome == GONE || (found && !is_rise))
			fault_free(fault);
		else
			*vec_push(&now) = *fault;
		tracker->faults_changed |= outcome == GONE;
	}
	vec_for_each(finding, &unread.findings)
		*vec_push(&report->findings) = *finding;
	vec_free(&unread.findings);
	vec_free(&sample->faults);
	sample->faults = now;
	sample->log_judged = sample->log.last;
}
