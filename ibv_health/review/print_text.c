// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A review for a person: three lines, and then what stands out. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "render/grid.h"
#include "render/remarks.h"
#include "render/report.h"
#include "review/print.h"

enum {
	MAX_LINES = 6,
	MAX_TICKETS = 3,
};

struct page {
	FILE *out;
	const struct review *review;
	bool shows_all;
};

/* For text that has a host's or a switch's words in it. */
static void PRINTF(2, 3) put(const struct page *page, const char *fmt, ...)
{
	va_list ap;
	char *text;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	text_print(page->out, text);
	free(text);
}

static void put_hosts(const struct page *page, const char *before,
		      const struct hostlist *hosts, const char *after)
{
	if (!hosts->len)
		return;
	fputs(before, page->out);
	hostlist_print(page->out, hosts,
		       page->shows_all ? SIZE_MAX : FEW_RANGES);
	fputs(after, page->out);
}

/* Prints the heading of so many entries. Returns how many of them are to be shown. */
static size_t begin_section(const struct page *page, const char *heading,
			    size_t count, size_t most)
{
	size_t shown = page->shows_all ? count : MIN(count, most);

	if (shown < count)
		fprintf(page->out, "\n%s (%zu of %zu; --all has the rest):\n",
			heading, shown, count);
	else if (count)
		fprintf(page->out, "\n%s:\n", heading);
	return shown;
}

static void print_verdict_line(const struct page *page, bool colour)
{
	const struct review *review = page->review;
	struct {
		size_t count;
		const char *one, *many;
	} parts[] = {
		{ 0, "unfit", "unfit" },
		{ review->differences.len, "difference", "differences" },
		{ review->links.len, "bad link", "bad links" },
		{ review->miscabled.len, "crossed cable", "crossed cables" },
		{ review->topology_flaws.len, "flaw of the topology",
		  "flaws of the topology" },
		{ review->nodes->len - review->with_data, "without an answer",
		  "without an answer" },
	};
	const char *separator = ": ";

	vec_for_each(group, &review->unfit)
		parts->count += group->hosts.len;
	report_print_severity(page->out, review->status, colour);
	fprintf(page->out, ": %zu node%s", review->nodes->len,
		plural(review->nodes->len));
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		if (!parts[i].count)
			continue;
		fprintf(page->out, "%s%zu %s", separator, parts[i].count,
			parts[i].count == 1 ? parts[i].one : parts[i].many);
		separator = ", ";
	}
	if (review->status == SEVERITY_OK)
		fputs(", and nothing stands out", page->out);
	if (review->lacks_a_file)
		fprintf(page->out, "%sa file could not be used", separator);
	fputc('\n', page->out);
}

static void print_one_node_line(const struct page *page,
				const struct reviewed_node *node)
{
	put(page, "%s", node->host);
	if (node->product)
		put(page, ", %s", node->product);
	if (node->gpu)
		put(page, ", %s", node->gpu);
	put(page, ": kernel %s, rdma-core %s.",
	    node->values[PROPERTY_KERNEL] ?: "unknown",
	    node->values[PROPERTY_RDMA_CORE] ?: "unknown");
	fputc('\n', page->out);
}

static void print_nodes_line(const struct page *page)
{
	const struct review *review = page->review;
	size_t kinds = review->kinds - review->alone.len;

	if (review->nodes->len == 1) {
		print_one_node_line(page, review->nodes->at);
		return;
	}
	fprintf(page->out, "Compared %zu nodes of %zu kind%s", review->compared,
		kinds, plural(kinds));
	put_hosts(page, "; like no other: ", &review->alone, "");
	put_hosts(page, "; without an adapter: ", &review->without_adapter, "");
	fputs(".\n", page->out);
}

static bool has_record(const struct reviewed_node *node)
{
	vec_for_each(port, &node->ports)
		if (port->record.recorded_ms || port->record.repaired_ms)
			return true;
	return false;
}

static void print_links_line(const struct page *page)
{
	const struct review *review = page->review;
	struct hostlist unrecorded = {};

	vec_for_each(node, review->nodes)
		if (review->on_record && node->ports.len && !has_record(node))
			hostlist_add(&unrecorded, node->host);
	if (review->on_record)
		fprintf(page->out, "%zu of %zu link%s on record",
			review->on_record, review->ports.len,
			plural(review->ports.len));
	else
		fputs("No link is judged: ibv_health record has kept none",
		      page->out);
	fprintf(page->out, " from %s to %s", review_day(review->first_day),
		review_day(review->last_day));
	put_hosts(page, "; none of ", &unrecorded, "");
	vec_free(&unrecorded);
	if (review->topology)
		fprintf(page->out, ". The topology has %zu of %zu cable%s%s",
			review->known_cables, review->cables,
			plural(review->cables),
			review->is_by_rail ?
				", by rail" :
			review->nodes->len > 1 && review->known_cables ?
				", not by rail, so their places are not judged" :
				"");
	fputs(".\n", page->out);
}

static void print_ports(const struct page *page,
			const struct reviewed_node *node)
{
	static const char *const headings[] = {
		"PORT",	   "SLOT",   "FIRMWARE",      "RATE",	 "PCIE",
		">RECORD", ">DROPS", "WORST COUNTER", "FAR END", NULL
	};
	struct grid grid;

	grid_start(&grid, headings);
	vec_for_each(port, &node->ports) {
		const struct link_record *record = &port->record;
		const struct far_end *end = far_ends_pick(&port->ends, NULL);
		const char *none = record->recorded_ms ? "0" : "-";

		grid_cell(&grid, "%s/%" PRIu64, port->device, port->num);
		grid_cell(&grid, "%s",
			  port->values[PROPERTY_PCI_ADDRESS] ?: "-");
		grid_cell(&grid, "%s", port->values[PROPERTY_FIRMWARE] ?: "-");
		grid_cell(&grid, "%s",
			  port->is_gone		      ? "gone" :
			  !port->is_up		      ? "down" :
			  port->values[PROPERTY_RATE] ?:
							"up");
		grid_cell(&grid, "%s", port->values[PROPERTY_PCIE_LINK] ?: "-");
		grid_cell(&grid, "%s",
			  record->recorded_ms ?
				  format_duration(record->recorded_ms) :
				  "-");
		grid_cell(&grid, "%s",
			  record->drops ? format_u64(record->drops) : none);
		if (record->counters.len)
			grid_cell(&grid, "%s %" PRIu64 "%s",
				  record->counters.at->name,
				  record->counters.at->total,
				  record->counters.at->at_least ? "+" : "");
		else
			grid_cell(&grid, "%s", none);
		if (end)
			grid_cell(&grid, "%s port %s%s",
				  end->cable->switch_name,
				  end->cable->switch_port,
				  end->doubt ? " (in doubt)" : "");
		else
			grid_cell(&grid, "-");
	}
	grid_finish(&grid, page->out);
}

static void print_unfit(const struct page *page)
{
	const struct review *review = page->review;
	size_t shown = begin_section(page, "Unfit, by check", review->unfit.len,
				     MAX_LINES);

	for (const struct unfit_group *group = review->unfit.at; shown--;
	     group++) {
		const struct reviewed_node *node = group->first;

		put_hosts(page, "  ", &group->hosts, ": ");
		put(page, "%s [%s] ", severity_name(node->status),
		    node->finding);
		if (!group->are_alike)
			put(page, "as on %s, ", node->host);
		put(page, "%s", node->message);
		if (node->more)
			fprintf(page->out, " (+%" PRIu64 " more)", node->more);
		fputc('\n', page->out);
	}
}

static void print_differences_section(const struct page *page)
{
	const struct review *review = page->review;
	size_t shown = begin_section(page, "Differences",
				     review->differences.len, MAX_LINES);

	for (const struct difference *it = review->differences.at; shown--;
	     it++) {
		put_hosts(page, "  ", &it->hosts, "");
		put_hosts(page, " ", &it->devices, "");
		put(page, ": %s is %s, and usually %s",
		    property_name(it->property), it->value, it->usual);
		fputc('\n', page->out);
	}
}

static void put_line(const struct page *page, const char *words)
{
	put(page, "     %s", words);
	fputc('\n', page->out);
}

static void print_days(const struct page *page,
		       const struct link_record *record)
{
	put(page, "     Days (UTC)%s%s:",
	    record->counters.len && record->counters.at->recent ? ", with " :
								  "",
	    record->counters.len && record->counters.at->recent ?
		    record->counters.at->name :
		    "");
	vec_for_each(day, &record->days) {
		fprintf(page->out, "%s %s", day == record->days.at ? "" : ";",
			review_day(day->day) +
				(day == record->days.at ? 0 : strlen("2026-")));
		if (day->errors)
			fprintf(page->out, " +%" PRIu64, day->errors);
		if (day->drops)
			fprintf(page->out, "%s %" PRIu64 " drop%s",
				day->errors ? "," : "", day->drops,
				plural(day->drops));
	}
	fputc('\n', page->out);
}

static void print_ticket(const struct page *page, const struct bad_link *link,
			 size_t rank)
{
	const struct reviewed_port *port = link->port;
	char *far_ends = port->ends.len ? far_ends_describe(&port->ends) : NULL;

	put(page, "%3zu. %s %s/%" PRIu64 ": slot %s, serial %s, GUID %s", rank,
	    port->node->host, port->device, port->num,
	    port->values[PROPERTY_PCI_ADDRESS] ?: "unknown",
	    port->serial ?: "unknown",
	    port->guid ? format_path("0x%016" PRIx64, port->guid) : "unknown");
	fputc('\n', page->out);
	put_line(page, format_path("Far end: %s.",
				   far_ends ?: "unknown without --topology"));
	free(far_ends);
	vec_for_each(line, &link->evidence)
		put_line(page, format_path("- %s", *line));
	if (port->record.days.len)
		print_days(page, &port->record);
	put_line(
		page,
		format_path(
			"Check the cable, its transceivers and the switch port. Then, on %s: ibv_health repaired %s/%" PRIu64,
			port->node->host, port->device, port->num));
}

static void print_links(const struct page *page)
{
	const struct review *review = page->review;
	size_t shown = begin_section(
		page,
		"Links, the worst first, by limits that have not met real cables",
		review->links.len, MAX_TICKETS);

	for (size_t i = 0; i < shown; i++)
		print_ticket(page, &review->links.at[i], i + 1);
}

static void print_miscabled(const struct page *page)
{
	const struct review *review = page->review;
	size_t shown = begin_section(page, "Crossed cables",
				     review->miscabled.len, MAX_LINES);

	for (const struct crossed_cable *it = review->miscabled.at; shown--;
	     it++) {
		const struct reviewed_port *port = it->port;
		const struct far_end *end = it->end;

		put(page, "  %s %s/%" PRIu64, port->node->host, port->device,
		    port->num);
		if (end && end->member)
			put(page, ", its member %s", end->member);
		if (end)
			put(page,
			    ": on %s port %s, with the others' %s; expected on %s. By a topology of %s%s%s",
			    end->cable->switch_name, end->cable->switch_port,
			    it->rail, it->expected->switch_name,
			    far_end_date(end), end->doubt ? "; but " : "",
			    end->doubt ?: "");
		else
			put(page,
			    ": in the subnet of the others' %s, %s; expected in %s%s",
			    it->rail, port->values[PROPERTY_SUBNET],
			    it->expected_subnet,
			    port->netdevs.len ?
				    ". Or its address is that rail's" :
				    "");
		fputc('\n', page->out);
	}
}

static void print_what_is_missing(const struct page *page)
{
	const struct review *review = page->review;
	size_t shown =
		begin_section(page, "The topology, which should be saved again",
			      review->topology_flaws.len, MAX_LINES);
	size_t most = page->shows_all ? SIZE_MAX : MAX_LINES;
	struct remarks missing = {}, limits = {};

	for (size_t i = 0; i < shown; i++) {
		put(page, "  %s", review->topology_flaws.at[i]);
		fputc('\n', page->out);
	}
	vec_for_each(node, review->nodes) {
		if (node->no_data)
			*vec_push(&missing) =
				(struct remark){ .words =
							 xstrdup(node->no_data),
						 .host = node->host };
		vec_for_each(limit, &node->limits)
			*vec_push(&limits) =
				(struct remark){ .words = xstrdup(*limit),
						 .host = node->host };
	}
	remarks_print(page->out, "\nNo answer, so not known to be healthy:\n",
		      &missing, most, NULL);
	remarks_print(page->out, "\nLimits of the record:\n", &limits, most,
		      NULL);
}

void review_print_text(FILE *out, const struct review *review, bool all,
		       bool colour)
{
	const struct page page = { out, review, all };

	print_verdict_line(&page, colour);
	if (review->with_data) {
		print_nodes_line(&page);
		print_links_line(&page);
	}
	if (review->nodes->len == 1)
		print_ports(&page, review->nodes->at);
	print_unfit(&page);
	print_differences_section(&page);
	print_links(&page);
	print_miscabled(&page);
	print_what_is_missing(&page);
}
