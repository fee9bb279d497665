// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds each port in the topology, and what is wrong with its files. */
#include <sys/param.h>

#include "base/text.h"
#include "model/address.h"
#include "review/merge/far_ends.h"

struct file_match {
	size_t cables, outdated;
};

static int compare_with_node(const void *host, const void *node)
{
	return strverscmp(host, ((const struct reviewed_node *)node)->host);
}

/* A card that has moved takes its GUID along, and leaves its cable. */
static bool is_of_other_node(const struct review *review,
			     const struct reviewed_port *port,
			     const struct cable *cable)
{
	return cable->host &&
	       !host_names_match(cable->host, port->node->host) &&
	       bsearch(cable->host, review->nodes->at, review->nodes->len,
		       sizeof(*review->nodes->at), compare_with_node);
}

/* The time of a drop is known only to its day. */
static uint64_t last_drop_ms(const struct link_record *record)
{
	uint64_t time_ms = record->repaired_ms;

	vec_for_each(day, &record->days)
		if (day->drops)
			time_ms = MAX(time_ms, day->day * DAY_MS);
	return time_ms;
}

static void match_port(struct review *review, struct reviewed_port *port,
		       struct file_match *files)
{
	if (text_equal(port->link_layer, LINK_LAYER_UNKNOWN))
		return;
	far_ends_find(review->topology,
		      &(struct near_end){ .host = port->node->host,
					  .device = port->device,
					  .guid = port->guid,
					  .lid = port->lid,
					  .netdevs = &port->netdevs,
					  .dropped_ms =
						  last_drop_ms(&port->record) },
		      &port->ends);
	vec_for_each(end, &port->ends) {
		review->cables += port->is_up;
		if (!end->cable)
			continue;
		if (is_of_other_node(review, port, end->cable)) {
			end->doubt =
				"that is stale: it has this card in another host";
			end->is_outdated = true;
		}
		review->known_cables += port->is_up;
		files[end->cable->file].cables++;
		files[end->cable->file].outdated += end->is_outdated;
	}
}

static void PRINTF(2, 3) add_flaw(struct review *review, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	strings_add(&review->topology_flaws, xvasprintf(fmt, ap));
	va_end(ap);
}

static void judge_file(struct review *review, const struct topology_file *file,
		       struct file_match match)
{
	uint64_t age_ms =
		minus_capped(clock_ms(CLOCK_REALTIME), file->saved_ms);

	if (!match.cables) {
		if (!file->is_superseded)
			add_flaw(
				review,
				"%s is of another fabric: it has no port of these nodes",
				file->path);
		return;
	}
	if (file->is_partial)
		add_flaw(
			review,
			"%s is partial: it is cut short, or a switch did not answer",
			file->path);
	if (match.outdated)
		add_flaw(review,
			 "%s is stale: %zu of its ports %s not as it has them",
			 file->path, match.outdated,
			 match.outdated == 1 ? "is" : "are");
	else if (age_ms > TOPOLOGY_STALE_MS)
		add_flaw(review, "%s may be stale: it is %u days old",
			 file->path, (unsigned int)(age_ms / DAY_MS));
}

static int compare_likes_of_kind(const void *a, const void *b)
{
	const struct reviewed_port *x = *(struct reviewed_port *const *)a,
				   *y = *(struct reviewed_port *const *)b;

	return ORDER(x->node->kind, y->node->kind) ?:
		       likeness_compare(reviewed_port_likeness(x),
					reviewed_port_likeness(y));
}

/* Ports of which it has no like one are on a network that it is not about. */
static void find_lacking(struct review *review)
{
	struct hostlist hosts = {}, devices = {};
	size_t lacking = 0;
	struct strbuf buf;
	FILE *out;

	vec_sort(&review->ports, compare_likes_of_kind);
	vec_for_each_run(first, end, &review->ports,
			 !compare_likes_of_kind(first, end)) {
		bool has_some = false;

		for (struct reviewed_port **it = first; it < end; it++)
			vec_for_each(far, &(*it)->ends)
				has_some |= !!far->cable;
		for (struct reviewed_port **it = first; has_some && it < end;
		     it++) {
			vec_for_each(far, &(*it)->ends) {
				if (far->cable || !(*it)->is_up)
					continue;
				lacking++;
				*vec_push(&hosts) = (*it)->node->host;
				*vec_push(&devices) = (*it)->device;
			}
		}
	}
	if (!lacking)
		return;
	out = strbuf_open(&buf);
	hostlist_sort(&hosts);
	hostlist_sort(&devices);
	hostlist_print(out, &hosts, FEW_RANGES);
	fputc(' ', out);
	hostlist_print(out, &devices, FEW_RANGES);
	add_flaw(review, "it is partial or stale: it lacks %zu cable%s of %s",
		 lacking, plural(lacking), strbuf_close(&buf));
	free(buf.text);
	vec_free(&hosts);
	vec_free(&devices);
}

void match_topology(struct review *review)
{
	const struct topology *topology = review->topology;
	struct file_match *files =
		xcalloc(topology->files.len + 1, sizeof(*files));

	vec_for_each(port, &review->ports)
		match_port(review, *port, files);
	for (size_t i = 0; review->ports.len && i < topology->files.len; i++)
		judge_file(review, &topology->files.at[i], files[i]);
	if (review->known_cables < review->cables)
		find_lacking(review);
	free(files);
}
