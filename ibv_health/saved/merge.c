// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Makes one card and one port of each that the text mentions several times. */
#include "base/text.h"
#include "saved/merge.h"
#include "saved/roles.h"
#include "source/table.h"

static bool differ(struct number a, struct number b)
{
	return a.known && b.known && a.value != b.value;
}

static bool ports_differ(const struct port *a, const struct port *b)
{
	return differ(a->state, b->state) ||
	       differ(a->phys_state, b->phys_state) ||
	       differ(a->rate_mbps, b->rate_mbps) || differ(a->guid, b->guid);
}

/* Equal elements stay in the order of the text. */
static int compare_cards(const void *a, const void *b)
{
	const struct device *x = *(struct device *const *)a,
			    *y = *(struct device *const *)b;

	return strcmp(x->name, y->name) ?: ORDER(x, y);
}

static int compare_ports(const void *a, const void *b)
{
	const struct port *x = *(struct port *const *)a,
			  *y = *(struct port *const *)b;

	return ORDER(x->num, y->num) ?: ORDER(x, y);
}

/* One program shows what another does not, so the unknown is filled in. */
static void complete(enum source_scope scope, void *owner, void *from)
{
	for_each_source(id, sources_of_scope(scope)) {
		for_each_field(field, sources[id]->fields) {
			struct number *number = field_in(field, owner);
			char **text = field_in(field, owner),
			     **other = field_in(field, from);

			if (field->type == FIELD_NUMBER && !number->known)
				*number =
					*(struct number *)field_in(field, from);
			else if (field->type == FIELD_TEXT && !*text)
				*text = xstrdup(*other);
		}
	}
}

/* Moves a later mention of a card into the first. */
static void merge_card(struct device *into, struct device *from)
{
	vec_for_each(port, &from->ports)
		*vec_push(&into->ports) = *port;
	from->ports.len = 0;
	vec_for_each(problem, &from->problems)
		*vec_push(&into->problems) = *problem;
	from->problems.len = 0;
	complete(SCOPE_DEVICE, into, from);
	into->unshown &= from->unshown;
	device_free(from);
}

/* Keeps the last mention of each port. */
static void finish_card(struct device *card, struct host *host, bool selected)
{
	__typeof__(card->ports) kept = {};
	VEC(struct port *) order = {};
	uint32_t highest = 0, distinct = 0;
	bool conflict = false;

	vec_for_each(port, &card->ports)
		*vec_push(&order) = port;
	vec_sort(&order, compare_ports);
	for (size_t i = 0; i < order.len; i++) {
		struct port *port = order.at[i];
		bool repeated =
			i + 1 < order.len && order.at[i + 1]->num == port->num;

		if (repeated) {
			conflict |= ports_differ(port, order.at[i + 1]);
			complete(SCOPE_PORT, order.at[i + 1], port);
		}
		/* A port leaves Down only once its link is up. */
		if (!port->phys_state.known &&
		    (card->unshown & FACT_PHYS_STATE) &&
		    port->state.value > IBV_PORT_DOWN)
			port->phys_state = number_of(PORT_PHYS_LINK_UP);
		/* An old ibv_devinfo calls any link layer that it does not know InfiniBand. */
		if (port->link_layer &&
		    number_is(card->node_type, IBV_NODE_UNSPECIFIED))
			xreplace(&port->link_layer, LINK_LAYER_UNKNOWN);
		distinct += !repeated && port->num;
		highest = port->num;
		if (!repeated)
			*vec_push(&kept) = *port;
		else
			port_free(port);
	}
	if (conflict && selected)
		strings_add(
			&host->text_errors,
			xasprintf(
				"%s appears more than once, with different values; the last is used",
				card->name));
	if (card->port_count.value > distinct &&
	    !number_is(card->node_type, IBV_NODE_SWITCH))
		card->ports_incomplete = true;
	if (!card->port_count.known && order.len)
		card->port_count = number_of(highest);
	vec_free(&order);
	vec_free(&card->ports);
	card->ports = kept;
}

void saved_merge(struct host *host, const struct selection *selection)
{
	__typeof__(host->devices) kept = {};
	VEC(struct device *) order = {};

	vec_for_each(card, &host->devices)
		*vec_push(&order) = card;
	vec_sort(&order, compare_cards);
	vec_for_each(card, &order) {
		if (kept.len &&
		    !strcmp(kept.at[kept.len - 1].name, (*card)->name))
			merge_card(&kept.at[kept.len - 1], *card);
		else
			*vec_push(&kept) = **card;
	}
	vec_free(&order);
	vec_free(&host->devices);
	host->devices = kept;
	vec_for_each(card, &host->devices)
		finish_card(card, host,
			    selection_has_device(selection, card->name));
	saved_assign_roles(host, selection);
	vec_remove_if(card, &host->devices,
		      !selection_has_device(selection, card->name),
		      device_free(card));
	vec_for_each(card, &host->devices)
		vec_remove_if(port, &card->ports,
			      !selection_has_port(selection, card->name,
						  port->num),
			      port_free(port));
}
