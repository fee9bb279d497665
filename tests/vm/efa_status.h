/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The words that guest tests use for the driver's answers. */
#ifndef EFA_STATUS_H
#define EFA_STATUS_H

static inline const char *status_word(unsigned int status)
{
	static const char *const words[] = {
		"none",	       "invalid",      "recorded",
		"unsupported", "sent",	       "already-sent",
		"held",	       "device-error", "ignored",
	};

	return status < sizeof(words) / sizeof(*words) ? words[status] : "?";
}

#endif
