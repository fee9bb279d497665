// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The files through which a test sets up a device and reads what it received. */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "sim.h"

FILE *state_open(struct dev *d, const char *name, const char *mode)
{
	char path[PATH_MAX];
	FILE *f;

	snprintf(path, sizeof(path), "%s/%s", d->state_dir, name);
	f = fopen(path, mode);
	if (!f && (*mode != 'r' || errno != ENOENT))
		err(1, "%s", path);
	return f;
}

/* The first word of a settings file, read afresh so that a test can change it. */
const char *setting(struct dev *d, const char *name, const char *dflt)
{
	static char word[32];
	FILE *f = state_open(d, name, "r");
	bool found = f && fscanf(f, "%31s", word) == 1;

	if (f)
		fclose(f);
	return found ? word : dflt;
}

/* Prints a fixed-size field without its trailing zeros, escaping the rest. */
static void log_bytes(FILE *f, const char *name, const u8 *s, size_t len)
{
	while (len && !s[len - 1])
		len--;
	fprintf(f, " %s=\"", name);
	for (size_t i = 0; i < len; i++) {
		bool plain =
			s[i] >= ' ' && s[i] <= '~' && !strchr("\"\\", s[i]);

		fprintf(f, plain ? "%c" : "\\x%02x", s[i]);
	}
	fputc('"', f);
}

void record_host_info(struct dev *d, const char *result,
		      const struct efa_admin_host_info *hi, size_t len)
{
	FILE *f = state_open(d, "host_info.bin", "w");

	if (fwrite(hi, 1, len, f) != len || fclose(f))
		err(1, "host_info.bin");

	f = state_open(d, "host_info.log", "a");
	fprintf(f, "%s len=%zu os_type=%u", result, len, hi->os_type);
	log_bytes(f, "os_dist", hi->os_dist_str, sizeof(hi->os_dist_str));
	log_bytes(f, "kernel", hi->kernel_ver_str, sizeof(hi->kernel_ver_str));
	fprintf(f,
		" kernel_ver=0x%x driver_ver=0x%x bdf=0x%x spec_ver=0x%x flags=0x%x",
		hi->kernel_ver, hi->driver_ver, hi->bdf, hi->spec_ver,
		hi->flags);
	if (len > sizeof(*hi))
		log_bytes(f, "extra", (const u8 *)(hi + 1), len - sizeof(*hi));
	fputc('\n', f);
	if (fclose(f))
		err(1, "host_info.log");
}

void record_event(struct dev *d, const char *event)
{
	FILE *f = state_open(d, "host_info.log", "a");

	fprintf(f, "%s\n", event);
	if (fclose(f))
		err(1, "host_info.log");
}

void record_command(struct dev *d, unsigned int opcode)
{
	FILE *f = state_open(d, "admin.log", "a");

	fprintf(f, "opcode=%u\n", opcode);
	if (fclose(f))
		err(1, "admin.log");
}
