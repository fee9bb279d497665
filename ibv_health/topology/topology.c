// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Puts the cables of all listings in order, and looks them up. */
#include <ctype.h>

#include "base/text.h"
#include "model/address.h"
#include "topology/topology.h"

/* One fan-out may label a host "n1", and another "n1.example". */
static int compare_hosts(const char *a, const char *b)
{
	size_t a_len = strcspn(a, isdigit((unsigned char)*a) ? "" : ".");
	size_t b_len = strcspn(b, isdigit((unsigned char)*b) ? "" : ".");

	return ORDER(a_len, b_len) ?: strncmp(a, b, a_len);
}

static int compare_near_ends(const void *a, const void *b)
{
	const struct cable *x = a, *y = b;

	if (x->guid || y->guid)
		return ORDER(x->guid, y->guid);
	return compare_hosts(x->host, y->host) ?: strcmp(x->name, y->name);
}

static int compare_credit(const struct cable *x, const struct cable *y)
{
	return ORDER(y->saved_ms, x->saved_ms) ?: x->is_station - y->is_station;
}

static int compare_cables(const void *a, const void *b)
{
	const struct cable *x = a, *y = b;
	int order = compare_near_ends(x, y) ?: compare_credit(x, y);

	return order ?: ORDER(y->lmc, x->lmc);
}

static int compare_far_ends(const struct cable *x, const struct cable *y)
{
	return strcmp(x->switch_id, y->switch_id) ?:
		       strcmp(x->switch_port, y->switch_port);
}

/* The latest listing decides. If that has two far ends for a port, it has none. */
static void keep_one_cable_each(struct topology *topology)
{
	size_t kept = 0;

	vec_sort(&topology->cables, compare_cables);
	vec_for_each_run(first, end, &topology->cables,
			 !compare_near_ends(first, end)) {
		bool is_ambiguous = false;

		for (struct cable *other = first + 1; other < end; other++) {
			is_ambiguous |= !compare_credit(first, other) &&
					compare_far_ends(first, other);
			topology->files.at[other->file].is_superseded |=
				other->file != first->file;
			cable_free(other);
		}
		if (is_ambiguous)
			cable_free(first);
		else
			topology->cables.at[kept++] = *first;
	}
	topology->cables.len = kept;
}

struct cable_list {
	struct cable **at;
	size_t len, cap;
};

static int compare_by_far_end(const void *a, const void *b)
{
	const struct cable *x = *(struct cable *const *)a,
			   *y = *(struct cable *const *)b;

	return compare_far_ends(x, y) ?: ORDER(y->saved_ms, x->saved_ms);
}

static int compare_by_switch_name(const void *a, const void *b)
{
	return strcmp((*(struct cable *const *)a)->switch_name,
		      (*(struct cable *const *)b)->switch_name);
}

static void mark_contested(struct cable_list *all)
{
	vec_sort(all, compare_by_far_end);
	vec_for_each_run(first, end, all, !compare_far_ends(*first, *end))
		for (struct cable **other = first + 1; other < end; other++) {
			(*other)->is_contested = true;
			(*first)->is_contested |=
				(*other)->saved_ms == (*first)->saved_ms;
		}
}

/* Switches that nobody has named all have their maker's description. */
static void tell_namesakes_apart(struct cable_list *all)
{
	vec_sort(all, compare_by_switch_name);
	vec_for_each_run(first, end, all, !compare_by_switch_name(first, end)) {
		bool is_shared = false;

		for (struct cable **it = first; it < end; it++)
			is_shared |= strcmp((*it)->switch_id,
					    (*first)->switch_id) != 0;
		for (struct cable **it = first; is_shared && it < end; it++)
			xreplace(&(*it)->switch_name,
				 format_path("%s (%s)", (*it)->switch_name,
					     (*it)->switch_id));
	}
}

void topology_finish(struct topology *topology)
{
	struct cable_list all = {};

	keep_one_cable_each(topology);
	vec_for_each(cable, &topology->cables)
		*vec_push(&all) = cable;
	mark_contested(&all);
	tell_namesakes_apart(&all);
	vec_free(&all);
}

static const struct cable *find_cable(const struct topology *topology,
				      const struct cable *key)
{
	return topology->cables.len ?
		       bsearch(key, topology->cables.at, topology->cables.len,
			       sizeof(*key), compare_near_ends) :
		       NULL;
}

const struct cable *topology_find_guid(const struct topology *topology,
				       uint64_t guid)
{
	return guid ? find_cable(topology, &(struct cable){ .guid = guid }) :
		      NULL;
}

const struct cable *topology_find_netdev(const struct topology *topology,
					 const char *host, const char *netdev)
{
	const struct cable *cable =
		find_cable(topology, &(struct cable){ .host = (char *)host,
						      .name = (char *)netdev });

	return cable && host_names_match(cable->host, host) ? cable : NULL;
}

const struct cable *topology_find_lid(const struct topology *topology,
				      uint64_t lid, const struct cable *peer)
{
	const struct cable *found = NULL;
	size_t count = 0;

	vec_for_each(cable, &topology->cables) {
		if (!cable->lid || lid < cable->lid ||
		    lid - cable->lid >= 1U << cable->lmc ||
		    (peer && peer->file != cable->file))
			continue;
		found = cable;
		count++;
	}
	return count == 1 ? found : NULL;
}

const struct cable *topology_find_described(const struct topology *topology,
					    const char *host,
					    const char *device)
{
	const struct cable *found = NULL;
	size_t count = 0;

	vec_for_each(cable, &topology->cables) {
		if (!cable->guid || !text_equal(cable->name, device) ||
		    !host_names_match(cable->host, host))
			continue;
		found = cable;
		count++;
	}
	return count == 1 ? found : NULL;
}

void cable_free(struct cable *cable)
{
	free(cable->host);
	free(cable->name);
	free(cable->switch_id);
	free(cable->switch_name);
	free(cable->switch_port);
}

void topology_free(struct topology *topology)
{
	vec_for_each(cable, &topology->cables)
		cable_free(cable);
	vec_free(&topology->cables);
	vec_for_each(file, &topology->files)
		free(file->path);
	vec_free(&topology->files);
}
