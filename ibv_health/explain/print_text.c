// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* An explanation for a person: the first suspect, the rest, then what is missing. */
#include <ctype.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "explain/print.h"
#include "render/hostlist.h"
#include "render/remarks.h"
#include "render/view.h"

enum {
	MAX_SUSPECTS = 10,
	MAX_GROUPS = 12,
};

struct printer {
	FILE *out;
	const char *time_format;
};

#define TIME(printer, ms) view_local(ms, (printer)->time_format, false)

static void print_place(FILE *out, const struct place *place)
{
	char *port = view_place(place->device, place->port);

	text_print(out, place->summary->host);
	fprintf(out, "%s%s", *port ? " " : "", port);
	free(port);
}

char *suspect_name(const struct suspect *suspect)
{
	struct hostlist hosts = {};
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	vec_for_each(place, &suspect->places)
		hostlist_add(&hosts, place->summary->host);
	hostlist_sort(&hosts);
	if (suspect->places.len == 1) {
		print_place(out, suspect->places.at);
	} else {
		fprintf(out, "%zu ports of ", suspect->places.len);
		hostlist_print(out, &hosts, FEW_RANGES);
	}
	vec_free(&hosts);
	return strbuf_close(&buf);
}

static void print_remarks(const struct printer *printer, const char *heading,
			  struct remarks *remarks, size_t most)
{
	remarks_print(printer->out, heading, remarks, most,
		      printer->time_format);
}

static bool has_faults(const struct node_summaries *summaries)
{
	vec_for_each(summary, summaries)
		if (summary->faults.len)
			return true;
	return false;
}

static void print_no_suspect(FILE *out, const struct explanation *explanation)
{
	size_t missing = explanation->summaries->len - explanation->with_data;

	fputs(explanation->with_data || explanation->log ? "No suspect" :
							   "No answer",
	      out);
	if (missing && explanation->with_data)
		fprintf(out, " among the nodes with data, but %zu %s none",
			missing, missing == 1 ? "has" : "have");
	if (has_faults(explanation->summaries))
		fputs(", but faults stood in that time (see below)", out);
	fputs(": ", out);
	text_print(out, explanation->fate.text);
	fputs(".\n", out);
}

static void print_first_line(const struct printer *printer,
			     const struct suspect *suspect)
{
	char *name = suspect_name(suspect);

	fprintf(printer->out, "Suspect%s%s: %s, %s%s%s: ",
		suspect_is_weak(suspect) ? ", on weak evidence" : "",
		suspect->log_alone ? ", by the log alone" : "", name,
		cause_name(suspect->cause), suspect->time_ms ? " at " : "",
		suspect->time_ms ? TIME(printer, suspect->time_ms) : "");
	text_print(printer->out, suspect->evidence.at->text);
	fputc('\n', printer->out);
	free(name);
}

static void print_suspect(const struct printer *printer,
			  const struct suspect *suspect, size_t rank)
{
	char *name = suspect_name(suspect);
	struct remarks ports = {};
	FILE *out = printer->out;

	fprintf(out, "\n%zu. %s: %s%s\n", rank, name,
		cause_name(suspect->cause),
		suspect_is_weak(suspect) ? " (weak evidence)" : "");
	vec_for_each(it, &suspect->evidence) {
		fprintf(out, "  %-*s  ",
			suspect->time_ms ?
				(int)strlen(TIME(printer, suspect->time_ms)) :
				0,
			it->time_ms ? TIME(printer, it->time_ms) : "");
		text_print(out, it->text);
		fputc('\n', out);
	}
	for (size_t i = 0; suspect->places.len > 1 && i < suspect->places.len;
	     i++) {
		const struct place *place = &suspect->places.at[i];

		*vec_push(&ports) =
			(struct remark){ .words = view_place(place->device,
							     place->port),
					 .host = place->summary->host };
	}
	print_remarks(printer, "", &ports, SIZE_MAX);
	fprintf(out, "  What to do: %s\n", cause_advice(suspect->cause));
	free(name);
}

static void print_peer(FILE *out, const struct named_peer *peer)
{
	const struct places *places = &peer->places;

	fputs("The peer ", out);
	text_print(out, peer->name);
	fputs(places->len ? " is " : " is in none of these records", out);
	for (size_t i = 0; i < MIN(places->len, FEW_RANGES); i++) {
		fputs(i ? " or " : "", out);
		print_place(out, &places->at[i]);
	}
	fputs(places->len > FEW_RANGES ? " or others.\n" : ".\n", out);
}

static void print_end(FILE *out, const char *before, const struct log_end *end)
{
	if (*log_end_name(end) || *end->device)
		text_print(out,
			   format_path(" %s %s%s%s", before, log_end_name(end),
				       *log_end_name(end) && *end->device ?
					       " " :
					       "",
				       end->device));
}

/* Each meaning once, with its first line's ends. */
static void print_log(FILE *out, const struct job_log *log)
{
	uint64_t lines[MEANINGS] = {};

	vec_for_each(it, &log->errors)
		lines[(*it)->meaning] += (*it)->lines;
	fputs(log->errors.len ? "\nWhat the log says:\n" :
				"\nThe log has no error that is known here.\n",
	      out);
	vec_for_each(it, &log->errors) {
		const struct log_error *error = *it;
		const struct meaning_info *info = &log_meanings[error->meaning];
		uint64_t *count = &lines[error->meaning];

		if (!*count)
			continue;
		fprintf(out, "  %c%s.%s\n",
			toupper((unsigned char)*info->words), info->words + 1,
			info->blame == BLAMES_SOFTWARE ?
				" That is not the network's fault." :
				"");
		fprintf(out, "    %" PRIu64 " line%s", *count, plural(*count));
		if (*count > 1 && (*log_end_name(&error->local) ||
				   *log_end_name(&error->remote)))
			fputs(", the first", out);
		print_end(out, "of", &error->local);
		print_end(out, "about", &error->remote);
		fputc('\n', out);
		*count = 0;
	}
	if (log->is_cut)
		fputs("  It has more errors than are read; the earliest count.\n",
		      out);
}

/* Without its figures, so that the victims of one effect share a line. */
static char *describe_effect(const struct symptom *symptom)
{
	if (symptom->counter)
		return xasprintf("%s rose", symptom->counter);
	return xstrdup(symptom->kind == SYMPTOM_ECHO ?
			       "held back by the network" :
			       symptom->text);
}

static void print_victims(const struct printer *printer,
			  const struct explanation *explanation)
{
	struct remarks remarks = {};

	vec_for_each(victim, &explanation->victims) {
		const struct symptom *symptom = victim->symptom;

		*vec_push(&remarks) = (struct remark){
			describe_effect(symptom), victim->place.summary->host,
			victim->place.device, symptom->time_ms, 0
		};
	}
	print_remarks(printer, "\nVictims, which show only effects:\n",
		      &remarks, MAX_GROUPS);
}

static char *describe_user(const struct device_user *user)
{
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);
	char *who = device_user_describe(user);

	fputs(who, out);
	free(who);
	vec_for_each(library, &user->libraries) {
		const char *version = strchr(*library, '=') + 1;

		fprintf(out, ", %.*s%s%s", (int)(version - 1 - *library),
			*library, *version ? " " : "", version);
	}
	fputs(user->libraries_seen ? "" : ", libraries not seen", out);
	return strbuf_close(&buf);
}

static char *describe_fault(const struct stood_fault *fault)
{
	if (!fault->port.known)
		return xasprintf("%s, %s", fault->code, fault->severity);
	return xasprintf("%s on port %u, %s", fault->code,
			 (unsigned int)fault->port.value, fault->severity);
}

static void print_summaries(const struct printer *printer,
			    const struct node_summaries *summaries)
{
	struct remarks missing = {}, limits = {}, users = {}, faults = {};

	vec_for_each(summary, summaries) {
		if (summary->no_data)
			*vec_push(&missing) = (struct remark){
				.words = xstrdup(summary->no_data),
				.host = summary->host
			};
		vec_for_each(fault, &summary->faults)
			*vec_push(&faults) = (struct remark){
				describe_fault(fault), summary->host,
				fault->device,
				fault->since_ms >= summary->first_ms ?
					fault->since_ms :
					0,
				fault->end_ms ?: UINT64_MAX
			};
		vec_for_each(text, &summary->limits)
			*vec_push(&limits) =
				(struct remark){ .words = xstrdup(*text),
						 .host = summary->host };
		vec_for_each(user, &summary->users)
			*vec_push(&users) = (struct remark){
				describe_user(user), summary->host,
				user->device,
				user->opened_earlier ? 0 : user->opened_ms,
				user->closed_ms ?: UINT64_MAX
			};
		vec_for_each(version, &summary->reported)
			*vec_push(&users) = (struct remark){
				xasprintf("a library reported %s to EFA",
					  version->version),
				summary->host, version->device,
				version->time_ms, 0
			};
	}
	print_remarks(printer, "\nFaults that stood:\n", &faults, MAX_GROUPS);
	print_remarks(printer, "\nNo data, so not known to be healthy:\n",
		      &missing, SIZE_MAX);
	print_remarks(printer, "\nUserspace:\n", &users, MAX_GROUPS);
	print_remarks(printer, "\nLimits of the record:\n", &limits,
		      MAX_GROUPS);
}

void explain_print_text(FILE *out, const struct explanation *explanation)
{
	const struct printer printer = {
		out, explanation->until_ms < explanation->since_ms + DAY_MS ?
			     VIEW_TIME :
			     VIEW_DATE_TIME
	};
	size_t count = explanation->suspects.len;

	if (count)
		print_first_line(&printer, explanation->suspects.at);
	else
		print_no_suspect(out, explanation);
	if (explanation->with_data)
		fprintf(out, "From the record%s of %zu node%s, %s to %s.\n",
			plural(explanation->with_data), explanation->with_data,
			plural(explanation->with_data),
			view_local(explanation->since_ms, VIEW_DATE_TIME,
				   false),
			view_local(explanation->until_ms, VIEW_DATE_TIME " %Z",
				   false));
	else if (explanation->log)
		fputs("From the log alone, with no record of the nodes.\n",
		      out);
	if (explanation->stopped_ms)
		fprintf(out, "Most of the traffic stopped at %s.\n",
			TIME(&printer, explanation->stopped_ms));
	vec_for_each(peer, &explanation->peers)
		print_peer(out, peer);
	if (explanation->has_stale_lids)
		fputs("The topology is stale: its LIDs are not those of the records, and were not used.\n",
		      out);
	if (count && explanation->fate.next_step) {
		fputs("No suspect is firm: ", out);
		text_print(out, explanation->fate.text);
		fputs(".\n", out);
	}
	if (explanation->fate.next_step)
		fprintf(out, "What to do: %s\n", explanation->fate.next_step);
	for (size_t i = 0; i < MIN(count, MAX_SUSPECTS); i++)
		print_suspect(&printer, &explanation->suspects.at[i], i + 1);
	if (count > MAX_SUSPECTS)
		fprintf(out, "\nAnd %zu more; --json has all.\n",
			count - MAX_SUSPECTS);
	if (explanation->log)
		print_log(out, explanation->log);
	print_victims(&printer, explanation);
	print_summaries(&printer, explanation->summaries);
}

void explain_print_hostlist(FILE *out, const struct explanation *explanation)
{
	struct hostlist hosts = {};

	vec_for_each(suspect, &explanation->suspects)
		vec_for_each(place, &suspect->places)
			if (!suspect_is_weak(suspect) &&
			    !place->summary->is_address)
				hostlist_add(&hosts, place->summary->host);
	hostlist_sort(&hosts);
	hostlist_print(out, &hosts, SIZE_MAX);
	fputs(hosts.len ? "\n" : "", out);
	vec_free(&hosts);
}
