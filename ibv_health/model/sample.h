/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What happened on a host in one interval, as watched live or read back. */
#ifndef IBV_HEALTH_MODEL_SAMPLE_H
#define IBV_HEALTH_MODEL_SAMPLE_H

#include "model/counter.h"
#include "model/drop_tally.h"
#include "model/fault.h"
#include "model/kernel_log.h"
#include "model/lasting_fact.h"

#define EVENT_STATE_CHANGE "state_change"
#define EVENT_RATE_CHANGE "rate_change"
#define EVENT_LINK_FLAP "link_flap"
#define EVENT_BOND_CHANGE "bond_change"
#define EVENT_COUNTER_RESET "counter_reset"
#define EVENT_COUNTER_SATURATED "counter_saturated"
#define EVENT_COUNTER_ERRORS "counter_errors"
#define EVENT_DEVICE_ADDED "device_added"
#define EVENT_DEVICE_REMOVED "device_removed"
#define EVENT_DEVICE_RENAMED "device_renamed"
#define EVENT_DEVICE_TIMEOUT "device_timeout"
#define EVENT_DEVICE_RECOVERED "device_recovered"
#define EVENT_KERNEL_LOG "kernel_log"
#define EVENT_CLOCK_STEP "clock_step"
#define EVENT_GAP "gap"
#define EVENT_ADDRESS_CHANGE "address_change"
#define EVENT_PCIE_CHANGE "pcie_change"
#define EVENT_VERDICT_CHANGE "verdict_change"
#define EVENT_DEVICE_OPENED "device_opened"
#define EVENT_DEVICE_CLOSED "device_closed"
#define EVENT_EFA_VERSION "efa_version"
#define EVENT_REPAIRED "repaired"
#define EVENT_REBOOT "reboot"
#define EVENT_LEFT_OUT "left_out"
#define EVENT_HOLDERS_LEFT_OUT "holders_left_out"

struct event {
	char *code; /* text, so that a later release's codes pass through */
	uint64_t time_ms;
	uint64_t lasted_ms; /* a gap begins at time_ms and is this long */
	char *device; /* NULL for the whole host */
	struct number port;
	char *counter; /* or NULL */
	char *member; /* of a link_flap that is a bond member's; or NULL */
	char *message;
	bool is_stray; /* errors too few to stand out; a history does not keep it */
};

struct events {
	struct event *at;
	size_t len, cap;
};

/* One counter, in the device's unit. */
struct series {
	char *name;
	const struct counter_info *info;
	struct number reading; /* the last that could be read */
	struct number delta; /* known only where it is exact, but see at_least */
	uint64_t span_ms; /* since the reading before; 0 for the port sample's span */
	bool saturated;
	bool at_least; /* the delta is a sum, of which a part is not known */
	bool is_listed; /* as risen */
	/* What the rules judge. From a history, only where there is no delta. */
	struct rise rise;

	/* From a tracker only. Its times are on CLOCK_BOOTTIME. */
	bool returned; /* not read since its device came back */
	uint64_t read_ms;
	uint64_t total; /* the first reading and every rise since */
	/* The rises of up to a minute: a trickle reaches no limit in one interval. */
	struct rise minute;
	uint64_t minute_ms;
};

struct link {
	struct number state, phys_state, rate_mbps, lanes;
};

struct drop {
	uint64_t time_ms, count;
	char member[MEMBER_SIZE]; /* of its bond; empty for the port itself */
};

struct series_indices {
	uint32_t *at;
	size_t len, cap;
};

/* A port, or with no port number the device's own counters. */
struct port_sample {
	char *device;
	struct number port;
	const struct driver *driver; /* or NULL */
	struct link link;
	/* The longest time that a rise covers; more than usual after a gap. */
	uint64_t span_ms;
	VEC(struct series) series; /* it only ever grows at the end */
	/* Indices, which spare a long history a search of all series for each sample. */
	struct series_indices of_traffic, of_congestion;
	/* Those with a delta above 0 or a rise; only a history's reader lists them. */
	struct series_indices risen;
	bool lists_risen;

	/* From a tracker only. */
	char *key; /* names its adapter through a rename or a reload */
	uint64_t serial; /* differs between port samples that share a name */
	uint64_t read_ms,
		end_ms; /* the two ends of the last round that read it */
	uint64_t gone_ms; /* when its adapter was first missed, or 0 */
	bool permanent; /* unlike a VF, it has no good reason to go */
	uint64_t guid; /* the last that was known, or 0 */
	int64_t new_drops; /* in this sample, less those that it has taken back */
	bool is_on_pci; /* the host's list of RDMA functions has had its adapter */
	bool up; /* it has been, and the link has not dropped since */
	bool ever_up;
	struct link last_link; /* the last known of each value */
	struct drop_tally tally;
	VEC(struct drop) drops; /* oldest first */
	uint64_t minute_from_ms; /* when its series began to add up their rises */
	uint64_t flap_ms; /* when a link_flap event was last added */
	source_set ever_read;
	uint64_t busy_ms; /* since when a lock has kept some source unread, or 0 */
	uint64_t instance; /* of its device */
	/* Up to this record, the kernel's log is about an earlier instance. */
	struct number log_before;
};

struct port_samples {
	struct port_sample *at;
	size_t len, cap;
};

struct sample {
	uint64_t time_ms; /* the end of the interval, since the epoch */
	uint64_t elapsed_ms; /* on a clock that is never stepped */
	struct port_samples ports; /* in the order of port_sample_compare() */
	struct events events;
	const char *host; /* or NULL; borrowed */
	struct lasting_facts facts; /* of the recorder only */
	bool facts_changed; /* they may differ from the last sample's */

	/* From a tracker only. */
	uint64_t boot_ms; /* time_ms, on CLOCK_BOOTTIME */
	bool knows_userspace; /* so a new holder has only just opened its device */
	struct port_samples
		absent; /* of devices that were there once; oldest first */
	source_set ever_read; /* of the host's own sources */
	struct kernel_log log; /* the lines that still matter */
	struct number log_judged; /* the last record that a verdict has seen */
	struct faults faults;
	struct repairs repairs;
	bool has_past; /* there is a memory, so it is known when a fault began */
};

/* The result lasts until the next event is added. */
struct event *events_add(struct events *events, const char *code,
			 uint64_t time_ms, const char *device,
			 struct number port, const char *fmt, ...) PRINTF(6, 7);
/* Adds one for each way in which a port sample's link differs from what it was. */
void events_add_link_change(struct events *events, uint64_t time_ms,
			    const struct port_sample *ps,
			    const struct link *old, const struct link *now);
void events_add_gap(struct events *events, uint64_t from_ms, uint64_t to_ms);
void events_add_copy(struct events *to, const struct event *event);
void events_copy(struct events *to, const struct events *from);
const struct event *events_find(const struct events *events, const char *code);
void event_free(struct event *event);
void events_free(struct events *events);

bool link_same(const struct link *a, const struct link *b);
/* "Active", or with the physical state where that says more: "Down/Polling". */
#define LINK_NAME_SIZE 48
const char *link_name(char buf[LINK_NAME_SIZE], const struct link *link);

/* By device, then by port, with the device's own port sample first. */
int port_sample_compare(const void *a, const void *b);
struct port_sample *port_samples_find(const struct port_samples *ports,
				      const char *device, struct number port);
/* The port sample with the key and the port of that one, in port samples of any order; or NULL. */
struct port_sample *port_samples_find_key(const struct port_samples *ports,
					  const struct port_sample *ps);
/* Adds an empty port sample in its place, which may move the others. */
struct port_sample *port_samples_insert(struct port_samples *ports,
					const char *device, struct number port);
/* Takes a port sample out without freeing it. */
void port_samples_remove(struct port_samples *ports, struct port_sample *ps);
/* The port sample of that name in another sample's port samples, added if need be. */
struct port_sample *port_samples_get_same(struct port_samples *ports,
					  const struct port_sample *ps);
void port_samples_free(struct port_samples *ports);

/* It decides what the counters mean. */
void port_sample_set_driver(struct port_sample *ps,
			    const struct driver *driver);
struct series *port_sample_add_series(struct port_sample *ps, const char *name);
/* Looks at index hint first. */
struct series *port_sample_find_series(const struct port_sample *ps,
				       const char *name, size_t hint);
/* The same for a series of port sample, in another sample's port sample. */
struct series *port_sample_get_same(struct port_sample *in,
				    const struct port_sample *ps,
				    const struct series *series);
/* The best counter for a role, or NULL, and its delta in bytes or packets. */
const struct series *port_sample_role(const struct port_sample *ps,
				      enum counter_role role);
struct number port_sample_traffic(const struct port_sample *ps,
				  enum counter_role role);
/* The delta of a series, or of none, a second; NAN if it is unknown. */
double series_per_second(const struct port_sample *ps,
			 const struct series *series);
/* The sum of the error counters' deltas; unknown if none is known. */
struct number port_sample_errors(const struct port_sample *ps);
/* Whether there may have been more: one of them was saturated or reset. */
bool port_sample_errors_at_least(const struct port_sample *ps);
/* Each is NAN if it is not counted, or was not read in this interval. */
struct congestion {
	double paused; /* the largest share of the time, either way, at any priority */
	double marked; /* the share of the received packets */
	double cnps, waits; /* a second */
};

struct congestion port_sample_congestion(const struct port_sample *ps);
void port_sample_forget_minute(struct port_sample *ps);
/* Whether a traffic counter has moved since boot. */
bool port_sample_has_carried(const struct port_sample *ps);
/* The bus address of its adapter, or "-". It lasts to the end of the block. */
#define port_sample_address(ps) \
	format_path("%.*s", (int)strcspn((ps)->key, " "), (ps)->key)
void port_sample_free(struct port_sample *ps);

/* At least those that rose, and perhaps the others. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define for_each_risen(it, ps)                                               \
	for (const struct series *it = NULL, *it##_count = (ps)->series.at;  \
	     (it = port_sample_nth_risen(ps, it##_count - (ps)->series.at)); \
	     it##_count++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const struct series *
port_sample_nth_risen(const struct port_sample *ps, size_t n)
{
	if (n >= (ps->lists_risen ? ps->risen.len : ps->series.len))
		return NULL;
	return &ps->series.at[ps->lists_risen ? ps->risen.at[n] : n];
}

/* A port, or a device that counts its traffic as a whole. */
static inline bool port_sample_has_traffic(const struct port_sample *ps)
{
	return ps->port.known || port_sample_role(ps, ROLE_RX_PACKETS);
}

static inline uint64_t series_span(const struct port_sample *ps,
				   const struct series *series)
{
	return series->span_ms ?: ps->span_ms;
}

static inline bool series_has_own_span(const struct port_sample *ps,
				       const struct series *series)
{
	return series->delta.known && series_span(ps, series) != ps->span_ms;
}

/* How far it rose at least. */
static inline uint64_t series_least_rise(const struct series *series)
{
	return series->delta.known ? series->delta.value : series->rise.amount;
}

static inline bool series_missed_some(const struct series *series)
{
	return series->at_least || series->saturated ||
	       series->rise.kind == RISE_AFTER_RESET;
}

static inline bool series_is_error(const struct series *series)
{
	return counter_is_error(series->info);
}

static inline uint64_t sample_start(const struct sample *sample)
{
	return minus_capped(sample->time_ms, sample->elapsed_ms);
}

/* NULL if it is unknown. */
static inline const char *sample_boot_id(const struct sample *sample)
{
	const struct lasting_fact *boot =
		lasting_facts_of_host(&sample->facts, FACT_BOOT);

	return boot ? lasting_fact_detail(boot, "id") : NULL;
}

/* Whether an earlier verdict has read the log, and came before that line. */
static inline bool sample_line_is_new(const struct sample *sample,
				      const struct log_line *line)
{
	return sample->log_judged.known &&
	       line->sequence > sample->log_judged.value;
}

/* Adds the drops that a stored sample's counters or events tell of. Returns whether any do. */
bool sample_count_drops(struct drop_tally *tally, const struct sample *sample,
			const struct port_sample *ps);
void sample_free(struct sample *sample);

#endif
