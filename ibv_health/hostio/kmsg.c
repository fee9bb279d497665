// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the records of the kernel's log, without consuming any. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/text.h"
#include "base/trace.h"
#include "hostio/hostfs.h"
#include "hostio/kmsg.h"
#include "hostio/recording.h"

#define KMSG "/dev/kmsg"
#define UPTIME "/proc/uptime"
/* The kernel refuses a read that a record does not fit. */
#define RECORD_SIZE 8192
/* Of a log that was saved as a file. The device has no size. */
#define MAX_SAVED_SIZE (64 << 20)

struct kmsg_reader {
	kmsg_take_fn *take;
	void *context;
	FILE *kept;
	size_t records;
	char head[RECORD_SIZE], device[RECORD_SIZE];
};

/*
 * "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;TEXT". Userspace cannot claim
 * facility 0. A device on a bus is "+BUS:NAME"; others go by their numbers.
 */
static void end_record(struct kmsg_reader *reader)
{
	char *rest = reader->head, *fields = strsep(&rest, ";"),
	     *device = text_after(reader->device, "+") ?
			       strchr(reader->device, ':') :
			       NULL;
	struct kmsg_record record = { .text = rest,
				      .device = device ? device + 1 : NULL };
	uint64_t numbers[3];
	size_t count = 0;

	while (rest && fields && count < ARRAY_SIZE(numbers) &&
	       parse_u64(strsep(&fields, ","), &numbers[count]))
		count++;
	if (count == ARRAY_SIZE(numbers) && numbers[0] <= LOG_DEBUG) {
		reader->records++;
		record.level = numbers[0];
		record.sequence = numbers[1];
		record.time_ms = numbers[2] / 1000;
		if (reader->take(reader->context, &record))
			fprintf(reader->kept,
				"%u,%" PRIu64 ",%" PRIu64 ",-;%s\n DEVICE=%s\n",
				record.level, record.sequence, numbers[2],
				record.text, reader->device);
	}
	*reader->head = *reader->device = '\0';
}

static int read_records(FILE *log, struct kmsg_reader *reader)
{
	char line[RECORD_SIZE];

	/* EPIPE says that records were overwritten, and the next read goes on. */
	do {
		clearerr(log);
		while (errno = 0, fgets(line, sizeof(line), log)) {
			line[strcspn(line, "\r\n")] = '\0';
			if (text_after(line, " DEVICE=")) {
				stpcpy(reader->device,
				       line + strlen(" DEVICE="));
			} else if (*line != ' ') {
				end_record(reader);
				stpcpy(reader->head, line);
			}
		}
	} while (errno == EPIPE);
	return errno == EAGAIN ? 0 : errno;
}

static int open_log(FILE **log)
{
	static char buffer[RECORD_SIZE];
	int fd, err = hostfs_open(NULL, KMSG, &fd);
	struct stat st;

	if (err)
		return err;
	if (!fstat(fd, &st) && st.st_size > MAX_SAVED_SIZE) {
		close(fd);
		return EFBIG;
	}
	fcntl(fd, F_SETFL, O_NONBLOCK);
	*log = fdopen(fd, "r");
	if (!*log)
		die("out of memory");
	setvbuf(*log, buffer, _IOFBF, sizeof(buffer));
	return 0;
}

int kmsg_read(FILE **log, kmsg_take_fn *take, void *context)
{
	struct journal_record *pending = note_stuck(NULL, KMSG);
	struct strbuf kept;
	struct kmsg_reader reader = { .take = take,
				      .context = context,
				      .kept = strbuf_open(&kept) };
	int err = *log ? 0 : open_log(log);
	struct trace_entry trace;

	if (!err) {
		trace_begin(&trace, "read", NULL, KMSG);
		err = read_records(*log, &reader);
		end_record(&reader);
		trace_end(&trace, err, "%zu new record%s", reader.records,
			  plural(reader.records));
	}
	if (*log && err) {
		fclose(*log);
		*log = NULL;
	}
	journal_cancel(pending);
	strbuf_close(&kept);
	note_result(JOURNAL_FILE, NULL, KMSG, err, kept.text, kept.len);
	free(kept.text);
	return err;
}

/* Like the log's clock, the raw one is neither slewed nor runs during a suspend. */
struct number kmsg_now_ms(void)
{
	uint64_t ms = clock_ms(CLOCK_MONOTONIC_RAW);
	char value[HOSTFS_VALUE_SIZE];

	if (hostfs_is_live()) {
		note_value(NULL, UPTIME, 0, format_path("%.3f 0", ms / 1e3));
		return number_of(ms);
	}
	hostfs_read(NULL, UPTIME, value);
	value[strcspn(value, " ")] = '\0';
	return parse_duration_ms(value, &ms) ? number_of(ms) : NUMBER_UNKNOWN;
}
