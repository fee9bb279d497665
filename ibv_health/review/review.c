// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Ordering a review's ports, and freeing it. */
#include "review/review.h"

int reviewed_port_compare_rails(const struct reviewed_port *a,
				const struct reviewed_port *b)
{
	int order =
		ORDER(a->node->kind, b->node->kind) ?: strcmp(a->rail, b->rail);

	return order ?: ORDER(a->num, b->num);
}

int reviewed_port_compare_places(const struct reviewed_port *a,
				 const struct reviewed_port *b)
{
	return ORDER(a->node, b->node) ?: ORDER(a, b);
}

void review_free(struct review *review)
{
	vec_for_each(group, &review->unfit)
		vec_free(&group->hosts);
	vec_for_each(difference, &review->differences) {
		vec_free(&difference->hosts);
		vec_free(&difference->devices);
	}
	vec_for_each(link, &review->links)
		strings_free(&link->evidence);
	vec_free(&review->ports);
	vec_free(&review->alone);
	vec_free(&review->without_adapter);
	vec_free(&review->unfit);
	vec_free(&review->differences);
	vec_free(&review->links);
	vec_free(&review->miscabled);
	strings_free(&review->topology_flaws);
}
