// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads what lldpcli -f keyvalue show neighbors printed on many hosts. */
#include <search.h>

#include "base/text.h"
#include "topology/lldp.h"

enum neighbour_value {
	NEIGHBOUR_BEGINS,
	NEIGHBOUR_ID,
	NEIGHBOUR_NAME,
	NEIGHBOUR_PORT,
	NEIGHBOUR_PORT_TEXT,
	NEIGHBOUR_PORT_ADDRESS,
	NEIGHBOUR_FORWARDS,
	NEIGHBOUR_VALUES
};

/* A netdev's name may have dots, so a key is known by its end. */
static const struct lldp_key {
	const char *ending;
	enum neighbour_value value;
} lldp_keys[] = {
	{ ".via", NEIGHBOUR_BEGINS },
	{ ".chassis.mac", NEIGHBOUR_ID },
	{ ".chassis.local", NEIGHBOUR_ID },
	{ ".chassis.ip", NEIGHBOUR_ID },
	{ ".chassis.ifname", NEIGHBOUR_ID },
	{ ".chassis.name", NEIGHBOUR_NAME },
	{ ".chassis.Bridge.enabled", NEIGHBOUR_FORWARDS },
	{ ".chassis.Router.enabled", NEIGHBOUR_FORWARDS },
	{ ".port.ifname", NEIGHBOUR_PORT },
	{ ".port.ifalias", NEIGHBOUR_PORT },
	{ ".port.local", NEIGHBOUR_PORT },
	{ ".port.mac", NEIGHBOUR_PORT_ADDRESS },
	{ ".port.ip", NEIGHBOUR_PORT_ADDRESS },
	{ ".port.descr", NEIGHBOUR_PORT_TEXT },
};

struct neighbour {
	char *host, *netdev;
	char *values[NEIGHBOUR_VALUES];
};

static int compare_neighbours(const void *a, const void *b)
{
	return strcmp(((const struct neighbour *)a)->host,
		      ((const struct neighbour *)b)->host);
}

static void end_neighbour(struct lldp *parser, struct neighbour *neighbour)
{
	char **values = neighbour->values;
	/* A description is free text, and so is taken only in place of an address. */
	const char *port = values[NEIGHBOUR_PORT]	       ?:
				   values[NEIGHBOUR_PORT_TEXT] ?:
				   values[NEIGHBOUR_PORT_ADDRESS];
	const char *id = values[NEIGHBOUR_ID] ?: values[NEIGHBOUR_NAME];
	struct cable *cable;

	if (port && id) {
		cable = listing_add_cable(&parser->listing);
		cable->host = xstrdup(neighbour->host);
		cable->name = xstrdup(neighbour->netdev);
		cable->switch_id = xstrdup(id);
		cable->switch_name = xstrdup(values[NEIGHBOUR_NAME] ?: id);
		cable->switch_port = xstrdup(port);
		cable->is_station = !values[NEIGHBOUR_FORWARDS];
	} else if (neighbour->netdev) {
		parser->listing.is_partial = true;
	}
	xreplace(&neighbour->netdev, NULL);
	for (size_t i = 0; i < NEIGHBOUR_VALUES; i++)
		xreplace(&values[i], NULL);
}

static struct neighbour *get_neighbour(struct lldp *parser, const char *host)
{
	struct neighbour **found =
		tfind(&(struct neighbour){ .host = (char *)host },
		      &parser->open, compare_neighbours);
	struct neighbour *neighbour =
		found ? *found : xcalloc(1, sizeof(*neighbour));

	if (found)
		return neighbour;
	neighbour->host = xstrdup(host);
	if (!tsearch(neighbour, &parser->open, compare_neighbours))
		die("out of memory");
	return neighbour;
}

static void take_key(struct lldp *parser, struct neighbour *neighbour,
		     const char *netdev, enum neighbour_value which,
		     const char *value)
{
	if (which == NEIGHBOUR_BEGINS ||
	    !text_equal(neighbour->netdev, netdev)) {
		end_neighbour(parser, neighbour);
		neighbour->netdev = xstrdup(netdev);
	}
	if (!neighbour->values[which] && *value &&
	    (which != NEIGHBOUR_FORWARDS || !strcasecmp(value, "on")))
		neighbour->values[which] = xstrndup(value, LISTING_NAME_MAX);
}

bool lldp_take(struct lldp *parser, const char *host, char *line)
{
	char *key = text_after(line, "lldp."), *value = strchr(line, '=');

	if (!key || !value)
		return false;
	parser->listing.has_lines = true;
	parser->lacks_labels |= !host;
	*value++ = '\0';
	key = text_trim(key);
	for (size_t i = 0, len = strlen(key); host && i < ARRAY_SIZE(lldp_keys);
	     i++) {
		size_t ending = strlen(lldp_keys[i].ending);

		if (len <= ending || len > LISTING_NAME_MAX ||
		    strcasecmp(key + len - ending, lldp_keys[i].ending))
			continue;
		key[len - ending] = '\0';
		take_key(parser, get_neighbour(parser, host), key,
			 lldp_keys[i].value, text_trim(value));
		break;
	}
	return true;
}

void lldp_finish(struct lldp *parser)
{
	while (parser->open) {
		struct neighbour *neighbour =
			*(struct neighbour **)parser->open;

		tdelete(neighbour, &parser->open, compare_neighbours);
		end_neighbour(parser, neighbour);
		free(neighbour->host);
		free(neighbour);
	}
}
