// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads what ibnetdiscover prints, in its own format or with --ports. */
#include <ctype.h>
#include <inttypes.h>
#include <sys/param.h>
#include <time.h>

#include "base/text.h"
#include "topology/ibnetdiscover.h"

#define HOST_CHARACTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
#define MAX_LMC 7

/* One end of a link. */
struct fabric_port {
	bool is_switch;
	uint64_t node, guid;
	uint32_t num, lid, lmc;
	const char *description;
};

/* Each of these takes what it names from the start of *text, after any blanks. */
static bool take_word(char **text, const char *word)
{
	char *rest = text_after(*text + strspn(*text, " \t"), word);

	*text = rest ?: *text;
	return rest;
}

static bool take_value(char **text, int base, uint64_t *value)
{
	char *start = *text + strspn(*text, " \t");

	if (!isxdigit((unsigned char)*start))
		return false;
	*value = strtoull(start, text, base);
	/* At the end of a line it may have been cut. */
	return *text > start && **text;
}

static bool take_small(char **text, uint32_t *small)
{
	uint64_t value = 0;
	bool ok = take_value(text, 10, &value) && value <= UINT16_MAX;

	*small = ok ? value : 0;
	return ok;
}

/* "S-0002c9030001", in its quotes */
static bool take_node(char **text, struct fabric_port *port)
{
	take_word(text, "\"");
	port->is_switch = take_word(text, "S-");
	if (!port->is_switch && !take_word(text, "H-") &&
	    !take_word(text, "R-"))
		return false;
	if (!take_value(text, 16, &port->node))
		return false;
	take_word(text, "\"");
	return true;
}

/* "[1]", and then any "[ext 5]" and "(GUID)" */
static bool take_port(char **text, struct fabric_port *port)
{
	if (!take_word(text, "[") || !take_small(text, &port->num) ||
	    !take_word(text, "]"))
		return false;
	if (take_word(text, "[ext") &&
	    !(take_small(text, &(uint32_t){ 0 }) && take_word(text, "]")))
		return false;
	return !take_word(text, "(") ||
	       (take_value(text, 16, &port->guid) && take_word(text, ")"));
}

/* Its node can put any character into it, so it ends at the line's last quote. */
static const char *take_description(char **text)
{
	char *start = strchr(*text, '"'), *end = strrchr(*text, '"');

	if (start == end)
		return NULL;
	*end = '\0';
	*text = end + 1;
	return text_trim(start + 1);
}

/* rdma-ndd describes a card as "HOST DEVICE", and MLNX_OFED as "HOST HCA-1". */
static void name_near_end(struct cable *cable, const char *description)
{
	size_t len = strspn(description, HOST_CHARACTERS);
	const char *device = description + len + 1;

	if (!len || len > LISTING_NAME_MAX || description[len] != ' ' ||
	    strchr(device, ' ') || text_after(description, "localhost"))
		return;
	cable->host = xstrndup(description, len);
	if (!text_after(device, "HCA-"))
		cable->name = xstrndup(device, LISTING_NAME_MAX);
}

static void add_ib_cable(struct ibnetdiscover *parser,
			 const struct fabric_port *near,
			 const struct fabric_port *far)
{
	struct cable *cable;

	if (near->is_switch || !near->guid)
		return;
	cable = listing_add_cable(&parser->listing);
	cable->guid = near->guid;
	cable->lid = near->lid;
	cable->lmc = MIN(near->lmc, MAX_LMC);
	name_near_end(cable, near->description);
	cable->switch_id = xasprintf("0x%016" PRIx64, far->node);
	cable->switch_name = xstrndup(*far->description ? far->description :
							  cable->switch_id,
				      LISTING_NAME_MAX);
	cable->switch_port = xasprintf("%" PRIu32, far->num);
}

static uint64_t scatter(const struct fabric_port *port)
{
	uint64_t value =
		(port->node ^ (uint64_t)port->num << 48) * 0x9e3779b97f4a7c15;

	return (value ^ value >> 29) * 0xbf58476d1ce4e5b9;
}

/* A file that is cut still has the cards' cables in their switches' lines. */
static void add_link(struct ibnetdiscover *parser,
		     const struct fabric_port *own,
		     const struct fabric_port *other)
{
	parser->balance += scatter(own) - scatter(other);
	add_ib_cable(parser, own, other);
	add_ib_cable(parser, other, own);
}

/*
 * [1] "H-NODE"[1](GUID) # "n1 mlx5_0" lid 2 4xNDR
 * [1](GUID) "S-NODE"[6] # lid 2 lmc 0 "leaf0" lid 1 4xNDR
 */
static bool take_link(struct ibnetdiscover *parser, char *line)
{
	struct fabric_port own = { .is_switch = parser->is_switch,
				   .node = parser->node,
				   .description = parser->description };
	struct fabric_port other = {};

	if (!take_port(&line, &own) || !take_node(&line, &other) ||
	    !take_port(&line, &other) || !take_word(&line, "#"))
		return false;
	if (take_word(&line, "lid") && take_small(&line, &own.lid) &&
	    take_word(&line, "lmc"))
		take_small(&line, &own.lmc);
	other.description = take_description(&line);
	/* A card's own lines, and no others, give its port's GUID. */
	if (!other.description || !own.node || own.is_switch == !!own.guid)
		return false;
	if (take_word(&line, "lid"))
		take_small(&line, &other.lid);
	add_link(parser, &own, &other);
	return true;
}

/* Switch 64 "S-NODE" # "leaf0" base port 0 lid 1 lmc 0 */
static bool take_heading(struct ibnetdiscover *parser, char *line)
{
	struct fabric_port port = {};

	if ((!take_word(&line, "Switch") && !take_word(&line, "Ca") &&
	     !take_word(&line, "Rt")) ||
	    !take_small(&line, &(uint32_t){ 0 }) || !take_node(&line, &port))
		return false;
	parser->node = port.node;
	parser->is_switch = port.is_switch;
	snprintf(parser->description, sizeof(parser->description), "%s",
		 take_description(&line) ?: "");
	return true;
}

/* "CA 2 1 0xGUID" */
static bool take_listed_port(char **text, struct fabric_port *port)
{
	port->is_switch = take_word(text, "SW");
	if ((!port->is_switch && !take_word(text, "CA") &&
	     !take_word(text, "RT")) ||
	    !take_small(text, &port->lid) || !take_small(text, &port->num) ||
	    !take_value(text, 16, &port->guid))
		return false;
	port->node = port->guid;
	return true;
}

/* CA 2 1 0xGUID 4x NDR - SW 1 6 0xGUID ( 'n1 mlx5_0' - 'leaf0' ) */
static bool take_listed_link(struct ibnetdiscover *parser, char *line)
{
	struct fabric_port own = {}, other = {};
	char *dash, *middle, *end;

	if (!take_listed_port(&line, &own))
		return false;
	dash = line + strcspn(line, "-'");
	if (!take_word(&dash, "-") || !take_listed_port(&dash, &other) ||
	    !take_word(&dash, "( '"))
		return true;
	/* A host may put the separator into its own description, so that gets the doubt. */
	middle = strstr(dash, "' - '");
	for (char *later = middle; !own.is_switch && later;
	     later = strstr(later + 1, "' - '"))
		middle = later;
	end = strrchr(dash, '\'');
	if (!middle || end < middle + strlen("' - '"))
		return true;
	*middle = *end = '\0';
	own.description = dash;
	other.description = middle + strlen("' - '");
	add_link(parser, &own, &other);
	return true;
}

/* It is in the zone of the machine that ran the program, for which ours stands in. */
static bool take_date(struct ibnetdiscover *parser, char *line)
{
	struct tm tm = { .tm_isdst = -1 };
	time_t seconds;

	if (!take_word(&line, "# Topology file: generated on "))
		return false;
	seconds = strptime(line, "%a %b %d %T %Y", &tm) ? mktime(&tm) : 0;
	if (seconds > 0) {
		parser->listing.saved_ms = seconds * 1000ULL;
		parser->latest_ms =
			MAX(parser->latest_ms, parser->listing.saved_ms);
	}
	parser->node = 0;
	return true;
}

bool ibnetdiscover_take(struct ibnetdiscover *parser, char *line)
{
	bool is_own;

	/* The next node begins, so no line of it may go to the last one. */
	if (text_after(line, "sysimgguid=") || text_after(line, "vendid="))
		parser->node = 0;
	is_own = take_link(parser, line) || take_heading(parser, line) ||
		 take_listed_link(parser, line) || take_date(parser, line);
	parser->listing.has_lines |= is_own;
	return is_own;
}

void ibnetdiscover_finish(struct ibnetdiscover *parser)
{
	parser->listing.is_partial |= parser->balance != 0;
}
