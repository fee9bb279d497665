/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The [match] section, which says to which nodes a file of the configuration applies. */
#ifndef IBV_HEALTH_CONFIG_MATCH_H
#define IBV_HEALTH_CONFIG_MATCH_H

#include "model/host.h"

struct host_set {
	struct strings names; /* sorted */
	struct strings globs;
};

/* What is NULL or empty asks for nothing. */
struct match {
	char *product, *gpu;
	struct host_set hostname;
};

/* Replaces the set. Returns false if the text is none. */
bool host_set_parse(const char *text, struct host_set *set);

/* The sources that it takes to tell whether it matches. */
source_set match_sources(const struct match *match);
/* Saved text shows only a host's name, so there the other keys are passed over. */
bool match_applies(const struct match *match, const struct host *host);
void match_free(struct match *match);

#endif
