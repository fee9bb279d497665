/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The lines of ibstat and ibstatus themselves, for one host. */
#ifndef IBV_HEALTH_SAVED_CARDS_H
#define IBV_HEALTH_SAVED_CARDS_H

#include "model/host.h"
#include "model/selection.h"

/* Cards and ports pile up as the text has them; saved_cards_finish() merges. */
struct saved_cards {
	struct host host;
	unsigned int seen; /* the fields of the current card and port */
	bool in_port;
	bool astray; /* a heading was lost, so fields belong to nothing */
};

/* Whether either program prints this trimmed line. */
bool saved_cards_knows(const char *line);
/* Takes such a line. Returns how many cards, ports and errors it added. */
unsigned int saved_cards_take(struct saved_cards *cards, char *line);
/* Leaves one sorted, selected entry for each card and port. */
void saved_cards_finish(struct saved_cards *cards,
			const struct selection *selection);

#endif
