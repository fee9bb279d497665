// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The adapter's sensors and their own limits, in degrees Celsius. */
#include "source/bus.h"

/* Of a warning and a critical limit, the first that is set. */
static struct number read_limit(const struct hostdir *dir, const char *sensor)
{
	uint64_t limit =
		read_number(dir, format_path("%s_max", sensor)).value ?:
			read_number(dir, format_path("%s_crit", sensor)).value;

	return number_if_nonzero(limit / 1000);
}

static void read_sensor(struct read_context *ctx, const struct hostdir *dir,
			const char *sensor)
{
	struct number reading =
		read_number(dir, format_path("%s_input", sensor));
	char *label = hostfs_read_string(dir, format_path("%s_label", sensor));
	const char *name = format_path(TEMPERATURE_COUNTER "%.32s",
				       label && *label ? label : sensor);

	reading.value /= 1000;
	ctx_put_counter(ctx, name, reading);
	if (reading.known)
		ctx_put_counter(ctx, format_path("%s:limit", name),
				read_limit(dir, sensor));
	free(label);
}

static void read_temperature(struct read_context *ctx)
{
	const char *function = own_function(ctx->device);
	struct strings monitors = {}, inputs = {};

	ctx_begin_counters(ctx);
	if (function)
		hostfs_list(NULL, format_path("%s/hwmon", function), &monitors);
	vec_for_each(monitor, &monitors) {
		struct hostdir dir = { -1, format_path("%s/hwmon/%s", function,
						       *monitor) };

		hostfs_list_matching(NULL, dir.path, "temp*_input", &inputs);
		vec_for_each(input, &inputs) {
			*strrchr(*input, '_') = '\0';
			read_sensor(ctx, &dir, *input);
		}
		if (inputs.len && ctx->result != RESULT_READ)
			ctx->result = RESULT_FAILED;
		strings_free(&inputs);
	}
	strings_free(&monitors);
}

const struct source source_temperature = { .read = read_temperature };
