// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Sorts a job's ports into rails: by their names, or where those differ by their order. */
#include "explain/merge/job_rails.h"

static int compare_names(const struct job_port *x, const struct job_port *y)
{
	return strverscmp(x->place.device, y->place.device) ?:
		       ORDER(x->place.port.value, y->place.port.value);
}

static int compare_rails(const struct job_port *x, const struct job_port *y)
{
	return ORDER(x->index, y->index)    ?:
		       x->index == SIZE_MAX ? compare_names(x, y) :
					      0;
}

static int by_rail(const void *a, const void *b)
{
	const struct job_port *x = a, *y = b;

	return compare_rails(x, y) ?: ORDER(x->place.summary, y->place.summary);
}

static int by_host(const void *a, const void *b)
{
	const struct job_port *x = a, *y = b;

	return ORDER(x->place.summary, y->place.summary) ?: compare_names(x, y);
}

static void group(struct job_rails *rails)
{
	rails->len = 0;
	vec_sort(&rails->ports, by_rail);
	vec_for_each(port, &rails->ports) {
		if (port == rails->ports.at || compare_rails(port - 1, port))
			*vec_push(rails) = (struct job_rail){ port, 0 };
		rails->at[rails->len - 1].len++;
	}
}

void job_rails_find(const struct explanation *explanation,
		    const struct job_timeline *job, struct job_rails *rails)
{
	size_t hosts = 0, index = 0;

	vec_for_each(summary, explanation->summaries) {
		size_t before = rails->ports.len;

		vec_for_each(port, &summary->ports)
			if (!job->least_level ||
			    job_timeline_has_port(job, port))
				*vec_push(&rails->ports) = (struct job_port){
					{ summary, port->device, port->port },
					port,
					SIZE_MAX
				};
		hosts += rails->ports.len > before;
	}
	group(rails);
	vec_for_each(rail, rails)
		for (size_t i = 0; 2 * rail->len <= hosts && i < rail->len; i++)
			rails->ports.at[rail->at + i - rails->ports.at].index =
				0;
	vec_sort(&rails->ports, by_host);
	vec_for_each(port, &rails->ports) {
		if (port > rails->ports.at &&
		    port->place.summary != port[-1].place.summary)
			index = 0;
		if (port->index != SIZE_MAX)
			port->index = index++;
	}
	group(rails);
}

void job_rails_free(struct job_rails *rails)
{
	vec_free(&rails->ports);
	free(rails->at);
}
