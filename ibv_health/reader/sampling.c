// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What watch and record share: samples on a steady schedule, and signals. */
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/signals.h"
#include "reader/sampling.h"

#define DEFAULT_INTERVAL_MS 1000

void sampling_start(struct sampling *sampling, struct reader_options options,
		    const struct lifetimes *lifetimes)
{
	sampling->interval_ms = sampling->interval_ms ?: DEFAULT_INTERVAL_MS;
	sampling->wake_fds[0] = sampling->wake_fds[1] = -1;
	sampling->signal_fd = catch_ending_signals(NULL);
	sampling->tracker =
		(struct tracker){ .interval_ms = sampling->interval_ms,
				  .selection = *options.selection,
				  .lifetimes = *lifetimes };
	sampling->wanted = sources_for(USE_CHECK) &
			   ~sources_of_scope(SCOPE_HOST) &
			   ~sources_of_scope(SCOPE_SETUP);
	sampling->wanted = (sampling->wanted & ~FROM(ADDRESSES)) |
			   FROM(HOST_NAME) | FROM(KERNEL_LOG);
	sampling->reader = (struct reader){
		.options = options,
		.interval_ms = sampling->interval_ms,
		.cancel_fd = sampling->signal_fd,
	};
	sampling->reader.options.repeats = true;
	sampling->reader.options.spares &=
		sampling->interval_ms >= DEFAULT_INTERVAL_MS;
}

void sampling_reconfigure(struct sampling *sampling,
			  struct reader_options options,
			  const struct lifetimes *lifetimes)
{
	sampling->tracker.selection = *options.selection;
	sampling->tracker.lifetimes = *lifetimes;
	sampling->reader.options.timeout_ms = options.timeout_ms;
	reader_restart(&sampling->reader);
}

static enum sampling_step await_turn(const struct sampling *sampling)
{
	for (;;) {
		struct pollfd fds[] = { { sampling->signal_fd, POLLIN, 0 },
					{ sampling->wake_fds[0], POLLIN, 0 },
					{ sampling->wake_fds[1], POLLIN, 0 } };
		int ready = poll(fds, ARRAY_SIZE(fds),
				 deadline_left(sampling->next_ms));

		if (fds[0].revents)
			return SAMPLING_END;
		if (!deadline_left(sampling->next_ms))
			return SAMPLING_SAMPLE;
		if (ready > 0)
			return SAMPLING_WOKEN;
	}
}

/* Turns that were missed are left out, and the rest keep their times. */
static void schedule(struct sampling *sampling, uint64_t started)
{
	uint64_t interval = sampling->interval_ms;
	uint64_t earliest = started + (interval + 1) / 2;

	if (!sampling->next_ms)
		sampling->next_ms = started;
	sampling->next_ms += interval;
	if (sampling->next_ms < earliest)
		sampling->next_ms +=
			(earliest - sampling->next_ms + interval - 1) /
			interval * interval;
}

static void report_problems(struct sampling *sampling)
{
	const struct strings *problems = &sampling->reader.host.problems;

	if (problems->len && !sampling->had_problem)
		diag("%s", problems->at[0]);
	sampling->had_problem = problems->len;
}

/* What was passed over is read once more, or its last rises would be in no sample. */
static bool take_last_reading(struct sampling *sampling)
{
	struct reader *reader = &sampling->reader;

	if (!reader->options.spares || !sampling->tracker.readings)
		return false;
	/* A round that was given up may still send its answer. */
	if (reader->host.start_ms != sampling->tracker.sample.boot_ms)
		reader_restart(reader);
	sleep_ms(1);
	reader->is_last = true;
	reader->cancel_fd = -1;
	return reader_read(reader, sampling->wanted);
}

enum sampling_step sampling_next(struct sampling *sampling)
{
	struct reader *reader = &sampling->reader;
	enum sampling_step step;

	if (reader->is_last)
		return SAMPLING_END;
	step = await_turn(sampling);
	if (step == SAMPLING_WOKEN)
		return step;
	schedule(sampling, clock_ms(CLOCK_MONOTONIC));
	reader->is_last = sampling->tracker.readings &&
			  sampling->intervals + 1 == sampling->count;
	if ((step == SAMPLING_END || !reader_read(reader, sampling->wanted)) &&
	    !take_last_reading(sampling))
		return SAMPLING_END;
	if (sampling->prepare && !sampling->tracker.readings)
		sampling->prepare(&sampling->tracker, &reader->host);
	report_problems(sampling);
	if (!tracker_update(&sampling->tracker, &sampling->reader.host))
		return SAMPLING_FIRST;
	sampling->intervals++;
	return SAMPLING_SAMPLE;
}

void sampling_free(struct sampling *sampling)
{
	struct host host;

	reader_finish(&sampling->reader, &host);
	host_free(&host);
	tracker_free(&sampling->tracker);
	close(sampling->signal_fd);
}
