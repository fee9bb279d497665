// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A review's links as CSV. */
#include <inttypes.h>

#include "render/csv.h"
#include "review/print.h"

static void print_link_row(FILE *out, struct number rank,
			   const struct bad_link *link)
{
	const struct reviewed_port *port = link->port;
	const struct link_record *record = &port->record;
	const struct cable_counter *worst =
		record->counters.len ? record->counters.at : NULL;
	const struct far_end *end = bad_link_far_end(link);
	bool known = record->recorded_ms;
	struct strbuf evidence;

	csv_number(out, rank, ',');
	csv_text(out, port->node->host, ',');
	csv_text(out, port->device, ',');
	csv_number(out, number_of(port->num), ',');
	csv_text(out, link->member, ',');
	csv_text(out, port->values[PROPERTY_PCI_ADDRESS], ',');
	csv_text(out, port->serial, ',');
	csv_text(out,
		 port->guid ? format_path("0x%016" PRIx64, port->guid) : NULL,
		 ',');
	csv_text(out, end ? end->cable->switch_name : NULL, ',');
	csv_text(out, end ? end->cable->switch_port : NULL, ',');
	csv_text(out, end ? end->doubt : NULL, ',');
	csv_text(out, known ? review_day(record->first_day) : NULL, ',');
	csv_text(out, known ? review_day(record->last_day) : NULL, ',');
	csv_number(out, number_of(record->recorded_ms), ',');
	csv_number(out, (struct number){ known, record->down_ms }, ',');
	csv_number(out, (struct number){ known, record->drops }, ',');
	csv_text(out, worst ? worst->name : NULL, ',');
	csv_number(out, (struct number){ known, worst ? worst->total : 0 },
		   ',');
	strbuf_open(&evidence);
	vec_for_each(line, &link->evidence)
		fprintf(evidence.file, "%s%s",
			line == link->evidence.at ? "" : "; ", *line);
	csv_text(out, strbuf_close(&evidence), '\n');
	free(evidence.text);
}

static int compare_listed(const void *a, const void *b)
{
	return reviewed_port_compare_places(
		*(const struct reviewed_port *const *)a,
		*(const struct reviewed_port *const *)b);
}

void review_print_csv(FILE *out, const struct review *review, bool all)
{
	VEC(const struct reviewed_port *) listed = {};
	size_t next = 0;

	fputs("rank,host,device,port,member,slot,serial,guid,switch,switch_port,switch_doubt,first_day,last_day,recorded_ms,down_ms,drops,counter,errors,evidence\n",
	      out);
	vec_for_each(link, &review->links) {
		*vec_push(&listed) = link->port;
		print_link_row(out, number_of(listed.len), link);
	}
	vec_sort(&listed, compare_listed);
	for (size_t i = 0; all && i < review->nodes->len; i++) {
		vec_for_each(port, &review->nodes->at[i].ports) {
			if (next < listed.len && listed.at[next] == port)
				next++;
			else
				print_link_row(
					out, NUMBER_UNKNOWN,
					&(struct bad_link){ .port = port });
		}
	}
	vec_free(&listed);
}
