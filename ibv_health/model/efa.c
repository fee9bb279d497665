// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Names the step at which EFA version reporting stops. */
#include <errno.h>
#include <inttypes.h>

#include "base/text.h"
#include "model/efa.h"
#include "model/number.h"

static const struct {
	const char *name;
	const char *state; /* the driver's word for it */
	const char *message, *advice;
} steps[] = {
	[EFA_STEP_NONE] = { NULL, "enabled", "version reporting works", NULL },
	[EFA_STEP_UNKNOWN] = { "unknown", NULL,
			       "the state of version reporting is unknown",
			       NULL },
	[EFA_STEP_STOCK_DRIVER] = { "stock_driver", NULL,
				    "the stock efa driver does not take library versions",
				    "Build the patched efa.ko with ./build.sh driver, and load it while no job uses the device." },
	[EFA_STEP_PARAMETER_OFF] = { "parameter_off", "disabled",
				     "the driver records versions, but send_userspace_version is off",
				     "Try one node first: echo 1 > /sys/module/efa/parameters/send_userspace_version" },
	[EFA_STEP_FEATURE_ABSENT] = { "feature_absent", "unsupported",
				      "the driver records versions, but the device lacks the HOST_INFO feature",
				      NULL },
	[EFA_STEP_DEVICE_ERROR] = { "device_error", "failed",
				    "sending host info to the device failed",
				    "Nothing more is sent until the driver is reloaded. Leave send_userspace_version off on this kind of device." },
	[EFA_STEP_CAPPED] = { "capped", "capped",
			      "the driver has sent as many versions as it may",
			      "New versions are only recorded until the driver is reloaded." },
	[EFA_STEP_NO_REPORT] = { "no_report", NULL,
				 "the driver is ready to send, but no library has reported a version",
				 "Open the device with the patched libefa and EFA_REPORT_VERSION unset, as ibv_devinfo does." },
};

static bool has_report(const struct efa_table *table)
{
	vec_for_each(row, &table->rows)
		if (row->status)
			return true;
	return table->sent.len;
}

enum efa_step efa_missing_step(const struct efa_table *table)
{
	if (table->read == EFA_NO_TABLE)
		return EFA_STEP_STOCK_DRIVER;
	if (table->read != EFA_READ)
		return EFA_STEP_UNKNOWN;
	for (enum efa_step step = 0; step < ARRAY_SIZE(steps); step++)
		if (text_equal(table->state, steps[step].state))
			return step == EFA_STEP_NONE && !has_report(table) ?
				       EFA_STEP_NO_REPORT :
				       step;
	return EFA_STEP_UNKNOWN;
}

const char *efa_step_name(enum efa_step step)
{
	return steps[step].name;
}

const char *efa_step_message(const char *name)
{
	for (enum efa_step step = 0; name && step < ARRAY_SIZE(steps); step++)
		if (text_equal(name, steps[step].name))
			return steps[step].message;
	return steps[name ? EFA_STEP_UNKNOWN : EFA_STEP_NONE].message;
}

struct efa_opens efa_count_opens(const struct efa_table *table)
{
	struct efa_opens opens = {};

	vec_for_each(row, &table->rows) {
		opens.all = add_capped(opens.all, row->opens);
		if (!strcmp(row->version, "(unreported)"))
			opens.unreported = row->opens;
		else if (!strcmp(row->version, "(invalid)"))
			opens.invalid = row->opens;
	}
	return opens;
}

void efa_opens_add(struct efa_opens *sum, struct efa_opens more)
{
	sum->all = add_capped(sum->all, more.all);
	sum->unreported = add_capped(sum->unreported, more.unreported);
	sum->invalid = add_capped(sum->invalid, more.invalid);
}

char *efa_describe_opens(struct efa_opens opens)
{
	uint64_t count = add_capped(opens.unreported, opens.invalid);

	if (!count)
		return NULL;
	return xasprintf("%" PRIu64 " of %" PRIu64 " open%s %s not reported",
			 count, opens.all, plural(opens.all),
			 count == 1 ? "was" : "were");
}

/* The driver fails every other device with this once one has timed out. */
static bool another_timed_out(const struct efa_table *table)
{
	return efa_missing_step(table) == EFA_STEP_DEVICE_ERROR &&
	       table->error == ECANCELED;
}

char *efa_advise(const struct efa_table *table)
{
	if (table->out_of_tree)
		return xasprintf(
			"Run efa-hostinfo-attach %s, rebuild the module (dkms build --force, then dkms install --force), and reload it while no job uses the device. Each upgrade of the driver's package drops the attachment.",
			table->source_dir ?:
					    "on the driver's source directory");
	if (another_timed_out(table))
		return xstrdup(
			"Nothing more is sent until the driver is reloaded. See the device that timed out, and leave send_userspace_version off on this kind of device.");
	return xstrdup(steps[efa_missing_step(table)].advice);
}

char *efa_describe(const struct efa_table *table)
{
	enum efa_step step = efa_missing_step(table);
	char *opens = efa_describe_opens(efa_count_opens(table));
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	if (step == EFA_STEP_NONE && opens)
		fputs("only some libraries report their versions", out);
	else if (table->out_of_tree)
		fputs("the out-of-tree efa driver was built without efa-hostinfo-attach, so it does not take library versions",
		      out);
	else if (another_timed_out(table))
		fputs("sending versions has stopped, because another device timed out",
		      out);
	else
		fputs(steps[step].message, out);
	if (table->problem)
		fprintf(out, ": %s", table->problem);
	else if (step == EFA_STEP_UNKNOWN && table->state)
		fprintf(out, ": the driver calls it '%.40s'", table->state);
	else if (step == EFA_STEP_DEVICE_ERROR && !another_timed_out(table))
		fprintf(out, ": %s", strerror(table->error));
	vec_for_each(version, &table->sent)
		fprintf(out, "%s%s",
			version == table->sent.at ? "; the device was sent " :
						    ", ",
			*version);
	if (opens)
		fprintf(out, "; %s", opens);
	free(opens);
	return strbuf_close(&buf);
}
