// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The lines of ibstat and ibstatus themselves, for one host. */
#include <ctype.h>
#include <stddef.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/names.h"
#include "saved/cards.h"
#include "source/table.h"
#include "source/values.h"

#define UNKNOWN "???"

enum kind {
	TEXT,
	NUMBER,
	STATE,
	PHYS_STATE,
	RATE,
	SPEED,
	GID,
	LINK_LAYER
};

#define CARD(label, kind, member)                                   \
	{                                                           \
		label, kind, false, offsetof(struct device, member) \
	}
#define PORT(label, kind, member)                                \
	{                                                        \
		label, kind, true, offsetof(struct port, member) \
	}

/* Labels match whatever their case, spaces and underscores. */
static const struct card_field {
	const char *label;
	enum kind kind;
	bool of_port;
	size_t offset;
} fields[] = {
	PORT("State", STATE, state),
	PORT("Physical state", PHYS_STATE, phys_state),
	PORT("Rate", RATE, rate_mbps),
	PORT("Base lid", NUMBER, lid),
	PORT("LMC", NUMBER, lmc),
	PORT("SM lid", NUMBER, sm_lid),
	PORT("Capability mask", NUMBER, cap_mask),
	PORT("Port GUID", NUMBER, guid),
	PORT("Link layer", LINK_LAYER, link_layer),
	CARD("CA type", TEXT, type),
	CARD("Number of ports", NUMBER, port_count),
	CARD("Firmware version", TEXT, firmware),
	CARD("Hardware version", TEXT, hardware),
	CARD("Node GUID", NUMBER, node_guid),
	CARD("System image GUID", NUMBER, system_guid),
	PORT("Effective speed", SPEED, effective_mbps),
	PORT("phys state", PHYS_STATE, phys_state),
	PORT("default gid", GID, guid),
	CARD("Switch type", TEXT, type),
	CARD("Router type", TEXT, type),
	CARD(UNKNOWN " type", TEXT, type),
};

static const struct heading {
	const char *word;
	enum ibv_node_type type; /* 0 if it does not say */
} headings[] = {
	{ "CA", IBV_NODE_CA },	       { "Switch", IBV_NODE_SWITCH },
	{ "Router", IBV_NODE_ROUTER }, { UNKNOWN, 0 },
	{ "Infiniband device", 0 },
};

static const char *const error_starts[] = { "ibpanic:", "ibwarn:",
					    "Fatal error:" };

static const char *skip_space(const char *text)
{
	return text + strspn(text, " \t");
}

/* "Port 1:", or ibstatus's "port 1 status:" */
static struct number match_port(const char *line)
{
	const char *digits = text_after(line, "port"), *rest;
	size_t len;

	if (!digits)
		return NUMBER_UNKNOWN;
	digits = skip_space(digits);
	len = strspn(digits, "0123456789");
	rest = skip_space(digits + len);
	rest = text_after(rest, "status") ?: rest;
	if (!len || len > 9 || strcmp(rest, ":"))
		return NUMBER_UNKNOWN;
	return number_of(strtoul(digits, NULL, 10));
}

struct card_name {
	const char *text;
	size_t len;
	struct number port; /* if the heading goes on to name one */
};

/* Typographic quotes have become spaces, so a name may stand among those. */
static bool match_name(const char *text, struct card_name *name)
{
	const char *start = skip_space(text), *end, *rest;
	bool quoted = *start == '\'' || *start == '"';

	end = quoted ? strrchr(start, *start) : start + strcspn(start, " ");
	rest = skip_space(end + quoted);
	name->text = start + quoted;
	name->len = end - name->text;
	name->port = match_port(rest);
	return end > name->text && (quoted || (text_after(text, "  ") &&
					       (!*rest || name->port.known)));
}

/* "CA 'mlx5_0'" or "CA: 'mlx5_0'" */
static const struct heading *match_heading(const char *line,
					   struct card_name *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(headings); i++) {
		const char *rest = text_after(line, headings[i].word);

		if (rest && match_name(rest + (*rest == ':'), name))
			return &headings[i];
	}
	return NULL;
}

static const struct card_field *match_field(const char *line)
{
	size_t len = strcspn(line, ":");
	char label[FORMAT_SIZE];

	if (!line[len] || len >= sizeof(label))
		return NULL;
	*(char *)mempcpy(label, line, len) = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (tolower((unsigned char)*label) ==
			    tolower(*fields[i].label) &&
		    text_same_word(label, fields[i].label))
			return &fields[i];
	return NULL;
}

static bool match_error(const char *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(error_starts); i++)
		if (text_after(line, error_starts[i]))
			return true;
	return false;
}

bool saved_cards_knows(const char *line)
{
	struct card_name name;

	return match_field(line) || match_port(line).known ||
	       match_heading(line, &name) || match_error(line);
}

static struct number parse_state(const char *value,
				 struct number (*from_name)(const char *))
{
	return isdigit((unsigned char)*value) ? value_code(value) :
						from_name(value);
}

/* Returns whether the value made sense. */
static bool set_field(const struct card_field *field, void *owner,
		      const char *value)
{
	void *target = (char *)owner + field->offset;
	struct number *number = target;

	switch (field->kind) {
	case TEXT:
		xreplace(target, value);
		return true;
	case LINK_LAYER:
		xreplace(target, link_layer_from_name(value));
		return *(char **)target;
	case RATE:
		return value_rate(value, owner);
	case NUMBER:
		*number = value_number(value);
		break;
	case STATE:
		*number = parse_state(value, state_from_name);
		break;
	case PHYS_STATE:
		*number = parse_state(value, phys_state_from_name);
		break;
	case SPEED:
		number->known = parse_rate_mbps(value, &number->value);
		break;
	case GID:
		*number = value_gid_guid(value);
		break;
	}
	return number->known;
}

static struct device *current_card(struct saved_cards *cards)
{
	return cards->host.devices.len ?
		       &cards->host.devices.at[cards->host.devices.len - 1] :
		       NULL;
}

/* Better to lose a card's lines than to give them to the card above. */
static unsigned int go_astray(struct saved_cards *cards, const char *line)
{
	if (cards->astray)
		return 0;
	cards->astray = true;
	strings_add(&cards->host.text_errors,
		    xasprintf("the heading above '%.60s' is missing or damaged",
			      line));
	return 1;
}

static unsigned int take_field(struct saved_cards *cards,
			       const struct card_field *field, char *line)
{
	unsigned int bit = 1U << (field - fields);
	struct device *card = current_card(cards);
	const char *value = text_trim(strchr(line, ':') + 1);
	void *owner = card;

	/* Before the first card it may be a ticket's own "State:" or "Rate:". */
	if (!card)
		return 0;
	if (cards->astray || (cards->seen & bit) ||
	    field->of_port != cards->in_port)
		return go_astray(cards, line);
	cards->seen |= bit;
	if (field->of_port)
		owner = &card->ports.at[card->ports.len - 1];
	if (!strcmp(value, UNKNOWN) || set_field(field, owner, value))
		return 0;
	vec_push(&card->problems)->text =
		xasprintf("cannot make sense of '%.60s'", line);
	return 1;
}

static unsigned int take_port(struct saved_cards *cards, uint32_t num,
			      const char *line)
{
	struct device *card = current_card(cards);

	/* A card's ports come in rising order. */
	if (!card || cards->astray ||
	    (cards->in_port && card->ports.at[card->ports.len - 1].num >= num))
		return go_astray(cards, line);
	vec_push(&card->ports)->num = num;
	cards->in_port = true;
	cards->seen = 0;
	return 1;
}

static unsigned int take_heading(struct saved_cards *cards,
				 const struct heading *heading,
				 const struct card_name *name, const char *line)
{
	struct device *card = vec_push(&cards->host.devices);
	struct number port = name->port;

	card->name = xstrndup(name->text, name->len);
	card->read = READ_DONE;
	card->node_type = number_if_nonzero(heading->type);
	cards->seen = 0;
	cards->in_port = false;
	cards->astray = false;
	return 1 + (port.known ? take_port(cards, port.value, line) : 0);
}

unsigned int saved_cards_take(struct saved_cards *cards, char *line)
{
	const struct card_field *field = match_field(line);
	const struct heading *heading;
	struct card_name name;
	struct number port;

	if (field)
		return take_field(cards, field, line);
	port = match_port(line);
	if (port.known)
		return take_port(cards, port.value, line);
	heading = match_heading(line, &name);
	if (heading)
		return take_heading(cards, heading, &name, line);
	strings_add(&cards->host.text_errors, xstrndup(line, 300));
	return 1;
}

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

/* Moves a later mention of a card into the first; the fuller heading stays. */
static void merge_card(struct device *into, struct device *from)
{
	vec_for_each(port, &from->ports)
		*vec_push(&into->ports) = *port;
	from->ports.len = 0;
	if (!into->port_count.known && from->port_count.known) {
		struct device first = *into;

		*into = *from;
		into->ports = first.ports;
		first.ports = from->ports;
		*from = first;
	}
	device_free(from);
}

/* Keeps the last mention of each port. */
static void finish_card(struct device *card, const struct selection *selection,
			struct host *host)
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

		conflict |= repeated && ports_differ(port, order.at[i + 1]);
		distinct += !repeated && port->num;
		highest = port->num;
		if (!repeated &&
		    selection_has_port(selection, card->name, port->num))
			*vec_push(&kept) = *port;
		else
			port_free(port);
	}
	if (conflict)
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
	card->is_smi = text_after(card->name, "smi");
	vec_free(&order);
	vec_free(&card->ports);
	card->ports = kept;
}

void saved_cards_finish(struct saved_cards *cards,
			const struct selection *selection)
{
	struct host *host = &cards->host;
	__typeof__(host->devices) kept = {};
	VEC(struct device *) order = {};

	vec_for_each(card, &host->devices)
		*vec_push(&order) = card;
	vec_sort(&order, compare_cards);
	vec_for_each(card, &order) {
		if (!selection_has_device(selection, (*card)->name))
			device_free(*card);
		else if (kept.len &&
			 !strcmp(kept.at[kept.len - 1].name, (*card)->name))
			merge_card(&kept.at[kept.len - 1], *card);
		else
			*vec_push(&kept) = **card;
	}
	vec_free(&order);
	vec_free(&host->devices);
	host->devices = kept;
	vec_for_each(card, &host->devices)
		finish_card(card, selection, host);
}
