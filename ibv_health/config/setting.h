/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The kinds of value that options and configuration keys take. */
#ifndef IBV_HEALTH_CONFIG_SETTING_H
#define IBV_HEALTH_CONFIG_SETTING_H

enum setting_type {
	SETTING_FLAG, /* bool; an option takes no value, a key yes or no */
	SETTING_STRING, /* char *, a copy for the caller to free */
	SETTING_HOSTS, /* struct host_set */
	SETTING_LIST, /* struct strings; may be repeated */
	SETTING_REAL, /* double, 0 or more */
	/* uint64_t: */
	SETTING_COUNT, /* 1 or more */
	SETTING_NUMBER, /* 0 or more */
	SETTING_DURATION, /* milliseconds, 1 or more */
	SETTING_SIZE, /* bytes */
	SETTING_RATE, /* Gb/s, stored as Mb/s */
	SETTING_MIN_RATE, /* the same, but 0 is stored as 1: any rate will do */
	SETTING_PORTS, /* a count, or EXPECT_ALL_PORTS */
	/* struct number: */
	SETTING_STATE,
	SETTING_PHYS_STATE,
	SETTING_ROLE, /* unknown for all */
	/* const char *: */
	SETTING_LINK_LAYER,
	SETTING_UP_DOWN,
	SETTING_SEVERITY, /* enum severity */
};

/* Stores the value in target. Returns NULL, or what it should have been. */
const char *setting_parse(enum setting_type type, const char *text,
			  void *target);

#endif
