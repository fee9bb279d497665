// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The text of "versions" about the past. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "model/software.h"
#include "render/hostlist.h"
#include "render/view.h"
#include "versions/print.h"
#include "versions/unreported.h"

#define WHEN(ms) view_local(ms, VIEW_DATE_TIME, false)

/* Something to say of a device. The same words of several are said once. */
struct device_note {
	char *words;
	const char *device;
	uint64_t from_ms, to_ms; /* 0 for none; UINT64_MAX if it did not end */
	size_t order;
};

struct device_notes {
	struct device_note *at;
	size_t len, cap;
};

static void add_note(struct device_notes *notes, struct device_note note)
{
	note.order = notes->len;
	*vec_push(notes) = note;
}

static int compare_notes(const void *a, const void *b)
{
	const struct device_note *x = a, *y = b;

	return ORDER(x->from_ms, y->from_ms) ?: ORDER(x->order, y->order);
}

/* Takes the later ones that are like the first, and overlap with it, into that. */
static void gather(struct device_note *first, const struct device_notes *notes,
		   struct hostlist *devices)
{
	struct hostlist all = {};

	hostlist_add(&all, first->device);
	for (struct device_note *it = first + 1; it < notes->at + notes->len;
	     it++) {
		if (first->to_ms && it->from_ms > first->to_ms)
			break;
		if (!text_equal(it->words, first->words))
			continue;
		hostlist_add(&all, it->device);
		first->to_ms = MAX(first->to_ms, it->to_ms);
		xreplace(&it->words, NULL);
	}
	vec_sort(&all, strings_natural_order);
	vec_for_each(device, &all)
		hostlist_add(devices, *device);
	vec_free(&all);
}

/* Also frees them. The words are safe to print, and may have several lines. */
static void print_notes(FILE *out, const char *before,
			struct device_notes *notes)
{
	vec_sort(notes, compare_notes);
	vec_for_each(note, notes) {
		struct hostlist devices = {};
		int len;

		if (!note->words)
			continue;
		gather(note, notes, &devices);
		len = (int)strcspn(note->words, "\n");
		fputs(before, out);
		hostlist_print(out, &devices, SIZE_MAX);
		fprintf(out, ": %.*s", len, note->words);
		if (note->from_ms)
			fprintf(out, "; from %s", WHEN(note->from_ms));
		if (note->to_ms && note->to_ms != UINT64_MAX)
			fprintf(out, note->from_ms ? " to %s" : "; until %s",
				WHEN(note->to_ms));
		fputs(note->words[len] ? note->words + len : "\n", out);
		vec_free(&devices);
		free(note->words);
	}
	vec_free(notes);
}

static void print_host_fact(FILE *out, const struct past_fact *it)
{
	const struct lasting_fact *one = &it->fact;

	if (lasting_fact_is(one, FACT_RDMA_CORE)) {
		fputs("Installed: ", out);
		software_print(out, "rdma-core",
			       lasting_fact_detail(one, "release"),
			       lasting_fact_number(one, "patched"));
	} else if (lasting_fact_detail(one, "kernel")) {
		fputs("Kernel ", out);
		text_print(out, lasting_fact_detail(one, "kernel"));
	} else {
		return;
	}
	fprintf(out, "%s%s\n", it->from_ms ? "; from " : "",
		it->from_ms ? WHEN(it->from_ms) : "");
}

static void print_facts(FILE *out, const struct past *past)
{
	struct device_notes modules = {};

	vec_for_each(it, &past->facts) {
		struct strbuf buf;

		if (!lasting_fact_is(&it->fact, FACT_DRIVER)) {
			print_host_fact(out, it);
			continue;
		}
		software_print(strbuf_open(&buf), it->fact.name,
			       lasting_fact_detail(&it->fact, "version"),
			       NUMBER_UNKNOWN);
		add_note(&modules,
			 (struct device_note){ .words = strbuf_close(&buf),
					       .device = it->fact.device,
					       .from_ms = it->from_ms });
	}
	print_notes(out, "Driver of ", &modules);
}

static void print_library(FILE *out, const char *library, struct number patched)
{
	const char *version = strchr(library, '=');

	software_print(out,
		       format_path("%.*s", (int)(version - library), library),
		       version + 1, patched);
}

static char *describe_use(const struct device_user *user)
{
	char *who = device_user_describe(user);
	const char *verbs = NULL;
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	text_print(out, who);
	free(who);
	if (user->processes > 1)
		fprintf(out, ", %" PRIu64 " processes", user->processes);
	fputs("\n    ", out);
	vec_for_each(library, &user->libraries)
		verbs = text_after(*library, "libibverbs=") ? *library : verbs;
	if (verbs)
		print_library(out, verbs, user->patched);
	else
		fputs(user->libraries_seen ? "static link or no libibverbs" :
					     "libraries not seen",
		      out);
	if (user->provider) {
		fputs(", provider ", out);
		software_print(out, user->provider, user->provider_release,
			       user->provider_patched);
	}
	vec_for_each(library, &user->libraries) {
		if (*library == verbs)
			continue;
		fputs(", ", out);
		print_library(out, *library, NUMBER_UNKNOWN);
	}
	fputc('\n', out);
	return strbuf_close(&buf);
}

static char *describe_efa(const struct past_efa *efa)
{
	char *opens = efa_describe_opens(efa->opens);
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	if (!efa->has_sent)
		fputs("what the device was sent is not on record", out);
	else if (!efa->sent.len)
		fputs("the device was sent no version", out);
	vec_for_each(send, &efa->sent) {
		fputs(send == efa->sent.at ? "the device was sent " : ", ",
		      out);
		text_print(out, send->version);
		fprintf(out, " %s%s", send->time_ms ? "at " : "earlier",
			send->time_ms ? WHEN(send->time_ms) : "");
	}
	fputc('\n', out);
	if (efa->missing_step)
		fprintf(out, "    Then, %s.\n",
			efa_step_message(efa->missing_step));
	vec_for_each(version, &efa->reported) {
		fputs(version == efa->reported.at ?
			      "    New in the driver's table: " :
			      ", ",
		      out);
		text_print(out, *version);
	}
	fputs(efa->reported.len ? "\n" : "", out);
	if (opens)
		fprintf(out, "    In that time, %s.\n", opens);
	unreported_print(out, &efa->reasons);
	free(opens);
	return strbuf_close(&buf);
}

void past_print_text(FILE *out, const struct past *past)
{
	struct device_notes notes = {};

	fputs("From the record of ", out);
	text_print(out, past->host);
	fprintf(out, ", %s to %s.\n", WHEN(past->first_ms),
		view_local(past->last_ms, VIEW_DATE_TIME " %Z", false));
	print_facts(out, past);

	fputs(past->users.len  ? "\n" :
	      past->limits.len ? "" :
				 "\nNo process was seen to hold a device.\n",
	      out);
	vec_for_each(user, &past->users)
		add_note(&notes,
			 (struct device_note){
				 .words = describe_use(user),
				 .device = user->device,
				 .from_ms = user->opened_earlier ?
						    0 :
						    user->opened_ms,
				 .to_ms = user->closed_ms ?: UINT64_MAX });
	print_notes(out, "", &notes);

	fputs(past->efa.len ? "\n" : "", out);
	vec_for_each(efa, &past->efa)
		add_note(&notes,
			 (struct device_note){ .words = describe_efa(efa),
					       .device = efa->device });
	print_notes(out, "EFA ", &notes);

	fputs(past->limits.len ? "\nLimits of the record:\n" : "", out);
	vec_for_each(limit, &past->limits) {
		fputs("  ", out);
		text_print(out, *limit);
		fputc('\n', out);
	}
}
