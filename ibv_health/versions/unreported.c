// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Why opens of an EFA device brought no version. The driver cannot tell. */
#include <inttypes.h>

#include "base/text.h"
#include "model/scheduler.h"
#include "versions/unreported.h"

#define MAX_REASONS 16

void unreported_add_holder(struct strings *reasons, struct efa_library library)
{
	const char *who =
		library.job ?
			format_path("%s %s", scheduler_noun(library.scheduler),
				    library.job) :
			"a process";
	const char *reason;

	if (library.seen && !library.mapped)
		reason = format_path(
			"%s maps no libefa, and one that is linked in may be stock",
			who);
	else if (number_is(library.patched, false))
		reason = format_path(
			"%s has a stock libefa%s%s, which reports nothing", who,
			library.release ? " " : "", library.release ?: "");
	else
		return;
	if (reasons->len < MAX_REASONS && !strings_have(reasons, reason))
		strings_add(reasons, xstrdup(reason));
}

void unreported_finish(struct strings *reasons, struct efa_opens opens)
{
	if (!opens.unreported)
		strings_free(reasons);
	else if (!reasons->len)
		strings_add(
			reasons,
			xstrdup("no holder that was seen explains it; a stock libefa, as containers bring, reports nothing, and nor does one under EFA_REPORT_VERSION=0"));
	if (opens.invalid)
		strings_add(
			reasons,
			xasprintf(
				"%" PRIu64
				" brought a report that the driver found malformed",
				opens.invalid));
}

void unreported_explain(struct strings *reasons,
			const struct device_setup *setup)
{
	vec_for_each(holder, &setup->holders) {
		const struct process *process = holder->process;
		const struct mapped_library *efa =
			process_provider(process, "efa");

		unreported_add_holder(
			reasons,
			(struct efa_library){
				.seen = process->read == PROCESS_READ,
				.mapped = efa,
				.patched = efa ? efa->patched : NUMBER_UNKNOWN,
				.release = efa ? efa->release : NULL,
				.job = process->job,
				.scheduler = process->scheduler,
			});
	}
	unreported_finish(reasons, efa_count_opens(&setup->efa));
}

void unreported_print(FILE *out, const struct strings *reasons)
{
	vec_for_each(reason, reasons) {
		fputs(reason == reasons->at ? "    Why: " : "         ", out);
		text_print(out, *reason);
		fputc('\n', out);
	}
}

void unreported_put_json(struct json_object *object, struct efa_opens opens,
			 const struct strings *reasons)
{
	json_put_number(object, "opens", number_of(opens.all));
	json_put_number(object, "unreported_opens",
			number_of(add_capped(opens.unreported, opens.invalid)));
	json_put_strings(object, "unreported_reasons", reasons);
}
