// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The kinds of value that options and configuration keys take. */
#include "base/parse.h"
#include "base/text.h"
#include "config/match.h"
#include "config/setting.h"
#include "model/names.h"
#include "model/policy.h"

static const char *const expectations[] = {
	[SETTING_FLAG] = "yes or no",
	[SETTING_STRING] = "a value",
	[SETTING_HOSTS] =
		"names, globs or sets of at most 100000 hosts, such as n[1-64],login*",
	[SETTING_LIST] = "a value",
	[SETTING_REAL] = "a number, such as 0.5",
	[SETTING_COUNT] = "a whole number from 1",
	[SETTING_NUMBER] = "a whole number",
	[SETTING_DURATION] =
		"a duration of 1ms or more, such as 5, 200ms or 10m",
	[SETTING_SIZE] = "a size, such as 256M",
	[SETTING_RATE] = "a rate in Gb/s, such as 400",
	[SETTING_MIN_RATE] = "a rate in Gb/s, such as 400",
	[SETTING_PORTS] = "a number of ports from 1, or all",
	[SETTING_STATE] = "Down, Initializing, Armed or Active",
	[SETTING_PHYS_STATE] =
		"LinkUp, Polling, Disabled, Sleep, PortConfigurationTraining, LinkErrorRecovery or PhyTest",
	[SETTING_LINK_LAYER] = "InfiniBand, Ethernet or EFA",
	[SETTING_ROLE] =
		"network, virtual, representor, management, foreign or all",
	[SETTING_UP_DOWN] = "up or down",
	[SETTING_SEVERITY] = "notice, warning, critical or unknown",
};

static bool parse_whole(const char *text, uint64_t least, uint64_t *value)
{
	return parse_u64(text, value) && *value >= least &&
	       *value <= UINT32_MAX;
}

static bool parse(enum setting_type type, const char *text, void *target)
{
	struct number *number = target;
	uint64_t *whole = target;

	switch (type) {
	case SETTING_FLAG:
		return parse_bool(text, target);
	case SETTING_STRING:
		xreplace(target, text);
		return true;
	case SETTING_HOSTS:
		return host_set_parse(text, target);
	case SETTING_LIST:
		strings_add(target, xstrdup(text));
		return true;
	case SETTING_REAL:
		return parse_real(text, target);
	case SETTING_COUNT:
		return parse_whole(text, 1, whole);
	case SETTING_NUMBER:
		return parse_whole(text, 0, whole);
	case SETTING_DURATION:
		return parse_duration_ms(text, whole) && *whole;
	case SETTING_SIZE:
		return parse_size(text, whole);
	case SETTING_RATE:
		return parse_rate_mbps(text, whole);
	case SETTING_MIN_RATE:
		if (!parse_rate_mbps(text, whole))
			return false;
		*whole = *whole ?: 1;
		return true;
	case SETTING_PORTS:
		*whole = EXPECT_ALL_PORTS;
		return !strcasecmp(text, "all") || parse_whole(text, 1, whole);
	case SETTING_STATE:
		*number = state_from_name(text);
		return number->known;
	case SETTING_PHYS_STATE:
		*number = phys_state_from_name(text);
		return number->known;
	case SETTING_LINK_LAYER:
		*(const char **)target = link_layer_from_name(text);
		return *(const char **)target;
	case SETTING_ROLE:
		*number = role_from_name(text);
		return number->known || !strcasecmp(text, "all");
	case SETTING_UP_DOWN:
		*(const char **)target = strcasecmp(text, "up") ? "down" : "up";
		return !strcasecmp(text, *(const char **)target);
	case SETTING_SEVERITY:
		return severity_from_name(text, target);
	}
	return false;
}

const char *setting_parse(enum setting_type type, const char *text,
			  void *target)
{
	return *text && parse(type, text, target) ? NULL : expectations[type];
}
