/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What mail, shells, ssh, pdsh and clush put around and between the lines. */
#ifndef IBV_HEALTH_SAVED_LINE_H
#define IBV_HEALTH_SAVED_LINE_H

#include <stdbool.h>

/* Skips "[12:00:01] " or "2026-01-05T10:00:01Z ", as logs and terminals add them. */
char *line_skip_timestamp(char *line);

/* Each of these three cuts the line in place. */

/* Cuts what mail, tickets and logs put around a line. */
char *line_unwrap(char *line);
/* Makes the line "host" of "host: rest" or "n[1-2] (2): rest". Returns the rest, or NULL. */
char *line_split_prefix(char *line);
/*
 * Returns the host on which a shell's prompt runs its command, or NULL if the
 * line is no prompt. Sets whether that command lists RDMA devices.
 */
char *line_prompt_host(char *line, bool *lists_devices);

/* Whether it starts as "node1: " does, which no prompt or card's line does. */
bool line_starts_with_host(const char *line);
/* For a word before a colon: whether it is pdsh's or clush's own, or no host's. */
bool line_is_launcher(const char *word);
bool line_is_no_host(const char *word);

enum line_trouble {
	LINE_HARMLESS,
	LINE_FAILURE, /* of a command, which may be one in a login script */
	LINE_DISCONNECTED, /* so more may have been to come */
};

enum line_trouble line_trouble(const char *message);
/* Whether a launcher's message is that nothing of the host replied. */
bool line_says_unreachable(const char *message);

#endif
