// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Lists the faults that a node's recorder held in a window of time. */
#include "base/text.h"
#include "explain/node/stood_faults.h"

/* An answer stays short on a node where everything fails. */
#define MAX_FAULTS 64

static enum severity rank(const char *name)
{
	enum severity severity;

	return severity_from_name(name ?: "", &severity) ? severity :
							   SEVERITY_OK;
}

/* One of each code and place, however often it came and went. */
static void add_fault(struct node_summary *summary,
		      const struct lasting_fact *one)
{
	const char *code = lasting_fact_detail(one, "code");
	const char *severity = lasting_fact_detail(one, "severity");

	if (!code || !severity)
		return;
	vec_for_each(fault, &summary->faults) {
		if (strcmp(fault->code, code) ||
		    strcmp(fault->device ?: "", one->device) ||
		    !number_same(fault->port, one->port))
			continue;
		if (rank(severity) > rank(fault->severity))
			xreplace(&fault->severity, severity);
		fault->end_ms = 0;
		return;
	}
	if (summary->faults.len < MAX_FAULTS)
		*vec_push(&summary->faults) = (struct stood_fault){
			.code = xstrdup(code),
			.severity = xstrdup(severity),
			.device = *one->device ? xstrdup(one->device) : NULL,
			.port = one->port,
			.since_ms = lasting_fact_began(one),
		};
}

void stood_faults_add(struct node_summary *summary, const struct sample *sample,
		      const struct selection *selection)
{
	vec_for_each(fault, &summary->faults)
		fault->end_ms = fault->end_ms ?: sample->time_ms;
	vec_for_each(one, &sample->facts)
		if (lasting_fact_is(one, FACT_FAULT) &&
		    (!*one->device ||
		     selection_has(selection, one->device, one->port)))
			add_fault(summary, one);
}
