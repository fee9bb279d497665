/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The lines of ibstat, ibstatus, ibv_devinfo and rdma link, for one host. */
#ifndef IBV_HEALTH_SAVED_CARDS_H
#define IBV_HEALTH_SAVED_CARDS_H

#include "model/host.h"

/* An error line is cut to this length. */
#define SAVED_MESSAGE_MAX 300

/* Cards and ports pile up as the text has them, for saved_merge(). */
struct saved_cards {
	struct host host;
	uint64_t seen; /* the fields of the current card and port */
	bool devinfo, in_port;
	bool astray; /* a heading was lost, so fields belong to nothing */
};

enum saved_line {
	SAVED_UNKNOWN,
	SAVED_HEADING, /* it begins a card */
	SAVED_DETAIL, /* a port, a field or an error */
};

/* Whether one of those programs prints this trimmed line. */
enum saved_line saved_cards_knows(const char *line);
/* Takes such a line. Returns how many cards, ports and errors it added. */
unsigned int saved_cards_take(struct saved_cards *cards, const char *line);

#endif
