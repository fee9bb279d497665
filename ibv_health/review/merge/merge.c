// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From the nodes' answers, and a topology, to a review. */
#include <sys/param.h>

#include "base/text.h"
#include "review/merge/cabling.h"
#include "review/merge/differences.h"
#include "review/merge/far_ends.h"
#include "review/merge/kinds.h"
#include "review/merge/links.h"
#include "review/merge/merge.h"
#include "saved/roll_call.h"

static const char *take_node_answer(void *nodes, struct json_object *document,
				    const char *label)
{
	struct reviewed_node node = {};
	const char *fault = reviewed_node_from_json(document, &node);

	if (fault) {
		reviewed_node_free(&node);
		return fault;
	}
	if (label)
		xreplace(&node.host, label);
	*vec_push((struct reviewed_nodes *)nodes) = node;
	return NULL;
}

static void miss_node(void *nodes, const char *host, const char *why,
		      bool is_silent)
{
	*vec_push((struct reviewed_nodes *)nodes) =
		(struct reviewed_node){ .host = xstrdup(host),
					.no_data = xstrdup(why) };
}

struct answer_sink review_sink(struct reviewed_nodes *nodes)
{
	return (struct answer_sink){ "review", take_node_answer, miss_node,
				     nodes };
}

static bool have_other_guids(const void *one, const void *other)
{
	const struct reviewed_node *a = one, *b = other;
	bool differ = false;

	vec_for_each(x, &a->ports) {
		vec_for_each(y, &b->ports) {
			if (x->guid && x->guid == y->guid)
				return false;
			differ |= x->guid && y->guid;
		}
	}
	return differ;
}

static int compare_nodes(const void *a, const void *b)
{
	const struct reviewed_node *x = a, *y = b;

	return strverscmp(x->host, y->host) ?: ORDER(x->time_ms, y->time_ms);
}

static void settle_nodes(struct reviewed_nodes *nodes)
{
	struct roll roll = {};

	vec_for_each(node, nodes)
		*vec_push(&roll) =
			(struct roll_entry){ .host = node->host,
					     .has_data = !node->no_data,
					     .time_ms = node->time_ms,
					     .item = node };
	roll_call(&roll, have_other_guids);
	vec_remove_if(node, nodes, roll.at[node - nodes->at].is_dropped,
		      reviewed_node_free(node));
	vec_free(&roll);
	vec_sort(nodes, compare_nodes);
}

static void list_ports(struct review *review)
{
	vec_for_each(node, review->nodes) {
		if (node->no_data)
			continue;
		review->first_day = review->with_data++ ? MIN(review->first_day,
							      node->first_day) :
							  node->first_day;
		review->last_day = MAX(review->last_day, node->last_day);
		vec_for_each(port, &node->ports) {
			port->node = node;
			port->rail = port->device;
			*vec_push(&review->ports) = port;
			review->on_record += !!port->record.recorded_ms;
		}
	}
}

/* A login node needs no adapter, but one of a product that has them does. */
static bool needs_no_adapter(const struct reviewed_node *node,
			     const struct reviewed_ports *one_of_each_kind)
{
	if (!node->lacks_adapter || node->status != SEVERITY_UNKNOWN ||
	    node->more)
		return false;
	vec_for_each(port, one_of_each_kind) {
		const struct reviewed_node *other = (*port)->node;

		if ((node->product || node->gpu) &&
		    !strcmp(node->product ?: "", other->product ?: "") &&
		    !strcmp(node->gpu ?: "", other->gpu ?: ""))
			return false;
	}
	return one_of_each_kind->len;
}

static int compare_verdicts(const void *a, const void *b)
{
	const struct reviewed_node *x = *(const struct reviewed_node *const *)a,
				   *y = *(const struct reviewed_node *const *)b;
	int order =
		ORDER(y->status, x->status) ?: strcmp(x->finding, y->finding);

	return order ?: ORDER(x, y);
}

static void find_unfit(struct review *review,
		       const struct reviewed_ports *one_of_each_kind)
{
	VEC(const struct reviewed_node *) unfit = {};

	vec_for_each(node, review->nodes) {
		if (needs_no_adapter(node, one_of_each_kind))
			hostlist_add(&review->without_adapter, node->host);
		else if (node->status != SEVERITY_OK)
			*vec_push(&unfit) = node;
	}
	vec_sort(&unfit, compare_verdicts);
	vec_for_each_run(first, end, &unfit,
			 (*end)->status == (*first)->status &&
				 !strcmp((*end)->finding, (*first)->finding)) {
		struct unfit_group *group = vec_push(&review->unfit);

		*group = (struct unfit_group){ .first = *first,
					       .are_alike = true };
		for (const struct reviewed_node **it = first; it < end; it++) {
			hostlist_add(&group->hosts, (*it)->host);
			group->are_alike &=
				!strcmp((*it)->message, (*first)->message) &&
				(*it)->more == (*first)->more;
		}
	}
	vec_free(&unfit);
}

static enum severity status_of(const struct review *review)
{
	enum severity status = review->unfit.len ?
				       review->unfit.at->first->status :
				       SEVERITY_OK;

	if (!review->with_data || review->with_data < review->nodes->len)
		status = MAX(status, SEVERITY_UNKNOWN);
	if (review->differences.len || review->links.len ||
	    review->miscabled.len || review->topology_flaws.len)
		status = MAX(status, SEVERITY_WARNING);
	return status;
}

void review_merge(struct reviewed_nodes *nodes, const struct topology *topology,
		  struct review *review)
{
	struct reviewed_ports one_of_each_kind = {};

	settle_nodes(nodes);
	*review = (struct review){ .nodes = nodes, .topology = topology };
	list_ports(review);
	find_kinds(review, &one_of_each_kind);
	find_unfit(review, &one_of_each_kind);
	vec_free(&one_of_each_kind);
	if (topology)
		match_topology(review);
	find_differences(review);
	find_crossed_cables(review);
	find_bad_links(review);
	review->status = status_of(review);
}
