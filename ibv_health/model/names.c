// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The words for states, node types, roles and link layers, in both directions. */
#include "base/text.h"
#include "model/host.h"
#include "model/names.h"

/* Indexed by value: ibstat's word, then the kernel's or rdma's where that differs. */
struct name {
	const char *word, *alias;
};

static const struct name states[] = {
	[IBV_PORT_DOWN] = { "Down" },
	[IBV_PORT_INIT] = { "Initializing", "INIT" },
	[IBV_PORT_ARMED] = { "Armed" },
	[IBV_PORT_ACTIVE] = { "Active" },
	[IBV_PORT_ACTIVE_DEFER] = { "ActiveDefer" },
};

static const struct name phys_states[] = {
	[0] = { "No state change" },
	[PORT_PHYS_SLEEP] = { "Sleep" },
	[PORT_PHYS_POLLING] = { "Polling" },
	[PORT_PHYS_DISABLED] = { "Disabled" },
	[PORT_PHYS_TRAINING] = { "PortConfigurationTraining", "ARMED" },
	[PORT_PHYS_LINK_UP] = { "LinkUp" },
	[PORT_PHYS_ERROR_RECOVERY] = { "LinkErrorRecovery",
				       "LINK_ERROR_RECOVER" },
	[PORT_PHYS_TEST] = { "PhyTest" },
};

static const struct name node_types[] = {
	[IBV_NODE_CA] = { "CA" },
	[IBV_NODE_SWITCH] = { "Switch" },
	[IBV_NODE_ROUTER] = { "Router" },
	[IBV_NODE_RNIC] = { "RNIC" },
	[IBV_NODE_USNIC] = { "usNIC" },
	[IBV_NODE_USNIC_UDP] = { "usNIC UDP" },
	[IBV_NODE_UNSPECIFIED] = { "Unspecified" },
};

static const struct name link_layers[] = {
	{ LINK_LAYER_INFINIBAND, "IB" },
	{ LINK_LAYER_ETHERNET, "RoCE" },
	{ LINK_LAYER_UNKNOWN, "EFA" },
};

static const struct name roles[] = {
	[PORT_NETWORK] = { "network" },
	[PORT_VIRTUAL] = { "virtual" },
	[PORT_REPRESENTOR] = { "representor" },
	[PORT_MANAGEMENT] = { "management" },
	[PORT_FOREIGN] = { "foreign" },
};

static const struct name member_states[] = {
	[MEMBER_ACTIVE] = { "active" },
	[MEMBER_BACKUP] = { "backup" },
	[MEMBER_DOWN] = { "down" },
	[MEMBER_OUTSIDE] = { "outside_aggregator" },
	[MEMBER_OUT_OF_SYNC] = { "out_of_sync" },
};

/* In the order of enum ethtool_link_ext_state */
static const struct name down_reasons[] = {
	{ .word = "autonegotiation failed" },
	{ .word = "link training failed" },
	{ .word = "the two ends do not match" },
	{ .word = "bad signal integrity" },
	{ .word = "no cable" },
	{ .word = "a faulty or unsupported cable" },
	{ .word = "the module's EEPROM is unreadable" },
	{ .word = "calibration failed" },
	{ .word = "the power budget is exceeded" },
	{ .word = "overheating" },
	{ .word = "the module is not ready" },
};

static const char *word_of(const struct name *names, size_t count,
			   struct number number)
{
	return number.known && number.value < count ? names[number.value].word :
						      NULL;
}

static struct number value_of(const struct name *names, size_t count,
			      const char *word)
{
	for (size_t i = 0; i < count; i++)
		if ((names[i].word && text_same_word(word, names[i].word)) ||
		    (names[i].alias && text_same_word(word, names[i].alias)))
			return number_of(i);
	return NUMBER_UNKNOWN;
}

const char *state_name(struct number state)
{
	return word_of(states, ARRAY_SIZE(states), state);
}

const char *phys_state_name(struct number phys_state)
{
	return word_of(phys_states, ARRAY_SIZE(phys_states), phys_state);
}

const char *node_type_name(struct number node_type)
{
	return word_of(node_types, ARRAY_SIZE(node_types), node_type);
}

const char *down_reason_name(struct number reason)
{
	return word_of(down_reasons, ARRAY_SIZE(down_reasons), reason);
}

const char *role_name(struct number role)
{
	return word_of(roles, ARRAY_SIZE(roles), role);
}

const char *member_state_name(struct number state)
{
	return word_of(member_states, ARRAY_SIZE(member_states), state);
}

struct number role_from_name(const char *name)
{
	return value_of(roles, ARRAY_SIZE(roles), name);
}

struct number state_from_name(const char *name)
{
	return value_of(states, ARRAY_SIZE(states), name);
}

struct number phys_state_from_name(const char *name)
{
	return value_of(phys_states, ARRAY_SIZE(phys_states), name);
}

const char *link_layer_from_name(const char *name)
{
	return word_of(link_layers, ARRAY_SIZE(link_layers),
		       value_of(link_layers, ARRAY_SIZE(link_layers), name));
}
