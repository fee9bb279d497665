// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The lines of ibstat, ibstatus, ibv_devinfo and rdma link, for one host. */
#include <ctype.h>
#include <fnmatch.h>
#include <stddef.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/names.h"
#include "saved/cards.h"
#include "source/values.h"

#define UNKNOWN "???"

#define MELLANOX_OUI 0x02c9
#define AMAZON_VENDOR 0x1d0f

enum label_kind {
	TEXT,
	NUMBER,
	GUID,
	STATE,
	PHYS_STATE,
	RATE,
	SPEED,
	GID,
	LINK_LAYER,
	/* Only ibv_devinfo has these. */
	TRANSPORT,
	VENDOR,
	PART,
	VERBOSE,
	PORT_NUMBER,
	MTU,
	WIDTH,
	LANE_SPEED,
};

#define FIELD_OF(owner, of_port, label, kind, member, devinfo)    \
	{                                                         \
		label, sizeof(label) - 1, kind, of_port, devinfo, \
			offsetof(struct owner, member)            \
	}
#define CARD(...) FIELD_OF(device, false, __VA_ARGS__, false)
#define PORT(...) FIELD_OF(port, true, __VA_ARGS__, false)
#define DEVINFO_CARD(...) FIELD_OF(device, false, __VA_ARGS__, true)
#define DEVINFO_PORT(...) FIELD_OF(port, true, __VA_ARGS__, true)

/* Labels match whatever their case, spaces and underscores. */
static const struct card_field {
	const char *label;
	size_t len;
	enum label_kind kind;
	bool of_port;
	bool devinfo; /* under another heading, it is a ticket's own word */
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
	CARD("Node GUID", GUID, node_guid),
	CARD("System image GUID", NUMBER, system_guid),
	PORT("Effective speed", SPEED, effective_mbps),
	PORT("phys state", PHYS_STATE, phys_state),
	PORT("default gid", GID, guid),
	CARD("Switch type", TEXT, type),
	CARD("Router type", TEXT, type),
	CARD(UNKNOWN " type", TEXT, type),
	DEVINFO_CARD("transport", TRANSPORT, node_type),
	DEVINFO_CARD("fw_ver", TEXT, firmware),
	DEVINFO_CARD("sys_image_guid", GUID, system_guid),
	DEVINFO_CARD("vendor_id", VENDOR, type),
	DEVINFO_CARD("vendor_part_id", PART, type),
	DEVINFO_CARD("hw_ver", TEXT, hardware),
	DEVINFO_CARD("board_id", TEXT, board_id),
	DEVINFO_CARD("phys_port_cnt", NUMBER, port_count),
	DEVINFO_CARD("max_mr_size", VERBOSE, unshown),
	DEVINFO_CARD("port", PORT_NUMBER, ports),
	DEVINFO_PORT("active_mtu", MTU, mtu_bytes),
	DEVINFO_PORT("port_lid", NUMBER, lid),
	DEVINFO_PORT("port_lmc", NUMBER, lmc),
	DEVINFO_PORT("port_cap_flags", NUMBER, cap_mask),
	DEVINFO_PORT("active_width", WIDTH, lanes),
	DEVINFO_PORT("active_speed", LANE_SPEED, rate_mbps),
};

#define IBSTAT (FACT_WIDTH | FACT_MTU)

static const struct heading {
	const char *word;
	enum ibv_node_type type; /* 0 if it does not say */
	unsigned int unshown;
	bool devinfo;
} headings[] = {
	{ "CA", IBV_NODE_CA, IBSTAT, false },
	{ "Switch", IBV_NODE_SWITCH, IBSTAT, false },
	{ "Router", IBV_NODE_ROUTER, IBSTAT, false },
	{ UNKNOWN, 0, IBSTAT, false },
	{ "Infiniband device", 0, FACT_MTU, false },
	{ "hca_id", 0, FACT_PHYS_STATE | FACT_RATE | FACT_WIDTH, true },
};

static const struct heading rdma_link = { .unshown = FACT_RATE | FACT_WIDTH |
						     FACT_MTU };

/* In the order of enum ibv_transport_type */
static const enum ibv_node_type node_types[] = {
	IBV_NODE_CA,	    IBV_NODE_RNIC,	  IBV_NODE_USNIC,
	IBV_NODE_USNIC_UDP, IBV_NODE_UNSPECIFIED,
};

static const char *const error_starts[] = {
	"ibpanic:",
	"ibwarn:",
	"Fatal error:",
	"Failed to open device",
	"Failed to query device",
	"Failed to query port",
};

/* What libibumad traces under ibstat -d, after "ibwarn: [PID] ". */
static const char *const traces[] = {
	"umad_init: umad_init",
	"umad_done: umad_done",
	"umad_get_ca: ca_name *",
	"umad_get_ca: opened *",
	"umad_release_ca: ca_name *",
	"umad_release_ca: releasing *",
	"umad_get_cas_names: max *",
	"umad_get_cas_names: return *",
	"umad_get_ca_portguids: ca name *",
	"umad_get_ca_portguids: *: * ports",
	"resolve_ca_*: checking *",
	"resolve_ca_*: *found *",
	"ca_stat: The device * is not RDMA endpoint device",
};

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
static bool match_name(const char *text, bool bare, struct card_name *name)
{
	const char *start = skip_space(text), *end, *rest;
	bool quoted = *start == '\'' || *start == '"';

	end = quoted ? strrchr(start, *start) : start + strcspn(start, " ");
	rest = skip_space(end + quoted);
	name->text = start + quoted;
	name->len = end - name->text;
	name->port = match_port(rest);
	bare |= !!text_after(text, "  ");
	return end > name->text &&
	       (quoted || (bare && (!*rest || name->port.known)));
}

/* "CA 'mlx5_0'", "CA: 'mlx5_0'" or "hca_id: mlx5_0" */
static const struct heading *match_heading(const char *line,
					   struct card_name *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(headings); i++) {
		const char *rest = text_after(line, headings[i].word);

		if (rest && match_name(rest + (*rest == ':'),
				       headings[i].devinfo, name))
			return &headings[i];
	}
	return NULL;
}

static const struct card_field *match_field(const char *line)
{
	const char *colon = strchrnul(line, ':');
	size_t len = colon - line;
	char label[FORMAT_SIZE];

	/* No label has a digit, and nearly every host's name does. */
	if (!*colon || !len || len >= sizeof(label) ||
	    isdigit((unsigned char)colon[-1]))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (fields[i].len == len && !memcmp(line, fields[i].label, len))
			return &fields[i];
	*(char *)mempcpy(label, line, len) = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (tolower((unsigned char)*label) ==
			    tolower(*fields[i].label) &&
		    text_same_word(label, fields[i].label))
			return &fields[i];
	return NULL;
}

/* "link mlx5_0/1 ... state ACTIVE ...", or "1/1: mlx5_0/1: ..." from an old rdma */
static bool match_link(const char *line, struct card_name *name)
{
	const char *start = text_after(line, "link ");
	int skipped = 0, len = 0;

	if (!start && isdigit((unsigned char)*line) &&
	    sscanf(line, "%*[0-9]/%*[0-9]: %n", &skipped) != EOF && skipped)
		start = line + skipped;
	if (!start)
		return false;
	name->text = skip_space(start);
	name->len = strcspn(name->text, "/ ");
	start = name->text + name->len;
	sscanf(start, "/%*3[0-9]%*[: ]%n", &len);
	if (!name->len || !len)
		return false;
	name->port = number_of(strtoul(start + 1, NULL, 10));
	return text_after(start + len, "state ") ||
	       text_after(start + len, "subnet_prefix ");
}

static bool match_error(const char *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(error_starts); i++)
		if (text_after(line, error_starts[i]))
			return true;
	return false;
}

static bool is_trace(const char *line)
{
	const char *rest =
		text_after(line, "ibwarn:") ? strstr(line, "] ") : NULL;

	for (size_t i = 0; rest && i < ARRAY_SIZE(traces); i++)
		if (!fnmatch(traces[i], skip_space(rest + 1), 0))
			return true;
	return false;
}

enum saved_line saved_cards_knows(const char *line)
{
	struct card_name name;

	if (match_field(line) || match_port(line).known)
		return SAVED_DETAIL;
	if (match_heading(line, &name) || match_link(line, &name))
		return SAVED_HEADING;
	return match_error(line) ? SAVED_DETAIL : SAVED_UNKNOWN;
}

/* ibv_devinfo follows a word with its code: "PORT_ACTIVE (4)". */
static struct number code_of(const char *value)
{
	const char *open = strrchr(value, '(');
	char digits[4], close;

	return open && sscanf(open, "(%3[0-9]%c", digits, &close) == 2 &&
			       close == ')' ?
		       value_number(digits) :
		       NUMBER_UNKNOWN;
}

static struct number parse_state(const char *value,
				 struct number (*from_name)(const char *))
{
	if (isdigit((unsigned char)*value))
		return value_code(value);
	return strchr(value, '(') ? code_of(value) : from_name(value);
}

/* The number in "4096 (5)", "4X (2)" or "25.0 Gbps (32)", times a unit */
static struct number quantity(const char *value, uint64_t unit)
{
	double amount = strtod(value, NULL);

	return code_of(value).known && amount >= 1 && amount <= UINT16_MAX ?
		       number_of((uint64_t)(amount * (double)unit)) :
		       NUMBER_UNKNOWN;
}

/* Returns whether the value made sense. */
static bool set_field(const struct card_field *field, void *owner,
		      const char *value)
{
	void *target = (char *)owner + field->offset;
	struct number *number = target, code;
	char **text = target;

	switch (field->kind) {
	case TEXT:
		xreplace(text, value);
		return true;
	case LINK_LAYER:
		xreplace(text, text_same_word(value, "Unspecified") ?
				       LINK_LAYER_UNKNOWN :
				       link_layer_from_name(value));
		return *text;
	case VENDOR:
		/* Its adapters' CA type is "MT" and the part's number. */
		code = value_number(value);
		xreplace(text, number_is(code, MELLANOX_OUI) ? "MT" : "");
		if (number_is(code, AMAZON_VENDOR))
			((struct device *)owner)->node_type =
				number_of(IBV_NODE_UNSPECIFIED);
		return code.known;
	case PART:
		if (text_equal(*text, "MT")) {
			free(*text);
			*text = xasprintf("MT%s", value);
		}
		return true;
	case VERBOSE:
		*(unsigned int *)target = FACT_PHYS_STATE;
		return true;
	case PORT_NUMBER:
		return false;
	case RATE:
		return value_rate(value, owner);
	case NUMBER:
		*number = value_number(value);
		break;
	case GUID:
		*number = strchr(value, ':') ? value_guid(value) :
					       value_number(value);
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
	case TRANSPORT:
		code = code_of(value);
		if (code.known && code.value < ARRAY_SIZE(node_types))
			*number = number_of(node_types[code.value]);
		break;
	/* A port that is down can have an "invalid" one of these. */
	case MTU:
	case WIDTH:
		*number = quantity(value, 1);
		return code_of(value).known;
	case LANE_SPEED:
		*number = number_if_nonzero(
			quantity(value,
				 1000 * ((struct port *)owner)->lanes.value)
				.value);
		return code_of(value).known;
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

static unsigned int take_value(struct device *card,
			       const struct card_field *field,
			       const char *value, const char *line)
{
	void *owner = field->of_port ?
			      (void *)&card->ports.at[card->ports.len - 1] :
			      card;

	if (!strcmp(value, UNKNOWN) || set_field(field, owner, value))
		return 0;
	vec_push(&card->problems)->text =
		xasprintf("cannot make sense of '%.60s'", line);
	return 1;
}

static unsigned int take_field(struct saved_cards *cards,
			       const struct card_field *field, const char *line)
{
	const char *value = skip_space(strchr(line, ':') + 1);
	uint64_t bit = 1ULL << (field - fields);
	struct device *card = current_card(cards);

	/* Before the first card it may be a ticket's own "State:" or "Rate:". */
	if (!card || (field->devinfo && !cards->devinfo))
		return 0;
	if (field->kind == PORT_NUMBER && value_u32(value).known)
		return take_port(cards, value_u32(value).value, line);
	if (cards->astray || (cards->seen & bit) ||
	    field->of_port != cards->in_port)
		return go_astray(cards, line);
	cards->seen |= bit;
	return take_value(card, field, value, line);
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
	card->unshown = heading->unshown;
	cards->devinfo = heading->devinfo;
	cards->seen = 0;
	cards->in_port = false;
	cards->astray = false;
	return 1 + (port.known ? take_port(cards, port.value, line) : 0);
}

/* The rest of the line is pairs of words. Only InfiniBand has a LID. */
static unsigned int take_link(struct saved_cards *cards,
			      const struct card_name *name, const char *line)
{
	static const struct card_field words[] = {
		PORT("state", STATE, state),
		PORT("physical_state", PHYS_STATE, phys_state),
		PORT("lid", NUMBER, lid),
		PORT("sm_lid", NUMBER, sm_lid),
		PORT("lmc", NUMBER, lmc),
		PORT("netdev", TEXT, netdev),
	};
	unsigned int added = take_heading(cards, &rdma_link, name, line);
	const char *rest = strchr(name->text, ' ') ?: "";
	struct device *card = current_card(cards);
	struct port *port = card->ports.at;
	char word[FORMAT_SIZE], value[FORMAT_SIZE];

	for (int len; sscanf(rest, "%31s %31s%n", word, value, &len) == 2;
	     rest += len)
		for (size_t i = 0; i < ARRAY_SIZE(words); i++)
			if (!strcmp(word, words[i].label))
				added += take_value(card, &words[i], value,
						    line);
	if (port->lid.known || port->netdev)
		port->link_layer =
			xstrdup(port->lid.known ? LINK_LAYER_INFINIBAND :
						  LINK_LAYER_ETHERNET);
	/* No line belongs to this card but its own. */
	cards->astray = true;
	return added;
}

unsigned int saved_cards_take(struct saved_cards *cards, const char *line)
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
	if (match_link(line, &name))
		return take_link(cards, &name, line);
	if (is_trace(line))
		return 0;
	strings_add(&cards->host.text_errors,
		    xstrndup(line, SAVED_MESSAGE_MAX));
	return 1;
}
