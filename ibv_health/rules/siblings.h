/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Holds a port against its likes on the same host, which needs no configuration. */
#ifndef IBV_HEALTH_RULES_SIBLINGS_H
#define IBV_HEALTH_RULES_SIBLINGS_H

#include "rules/rule_input.h"

/*
 * Adds port_differs and returns it, if the port is up and most of its likes are
 * faster or wider.
 */
struct finding *judge_against_likes(const struct host *host,
				    const struct device *device,
				    const struct port *port,
				    struct report *report);

struct like_cards {
	size_t all, down; /* those that have no port up */
	bool own_is_down;
};

/* The cards that have a port like this one; none if cards cannot be told apart. */
struct like_cards count_like_cards(const struct host *host,
				   const struct device *device,
				   const struct port *port);

#endif
