// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The configuration file. */
#include <ctype.h>
#include <stddef.h>

#include "base/text.h"
#include "config/config.h"
#include "config/setting.h"
#include "model/selection.h"

/* Without its comment. */
#define MAX_LINE 198

struct key {
	const char *name;
	enum setting_type type;
	size_t offset;
};

#define KEY(name, type, owner, member)                               \
	{                                                            \
		name, SETTING_##type, offsetof(struct owner, member) \
	}

static const struct key check_keys[] = {
	KEY("expect_ports", PORTS, policy, expect_ports),
	KEY("min_rate", RATE, policy, minimums.rate_mbps),
	KEY("min_lanes", NUMBER, policy, minimums.lanes),
	KEY("min_mtu", NUMBER, policy, minimums.mtu_bytes),
	KEY("link_layer", LINK_LAYER, policy, minimums.link_layer),
	KEY("gpu", STRING, policy, gpu),
	KEY("no_open", FLAG, policy, no_open),
	KEY("kernel_log_window", DURATION, policy, lifetimes.log_ms),
	KEY("quiet_time", DURATION, policy, lifetimes.quiet_ms),
	{},
};

static const struct key counter_keys[] = {
	KEY("symbol_ber", REAL, counter_limits, symbol_ber),
	KEY("symbol_errors", COUNT, counter_limits, symbol_errors),
	KEY("recoveries_per_minute", REAL, counter_limits,
	    recoveries_per_minute),
	KEY("rcv_errors_per_second", REAL, counter_limits,
	    rcv_errors_per_second),
	KEY("discards_per_second", REAL, counter_limits, discards_per_second),
	KEY("loss_percent", REAL, counter_limits, loss_percent),
	KEY("loss_per_second", REAL, counter_limits, loss_per_second),
	KEY("loss_events", COUNT, counter_limits, loss_events),
	KEY("pcie_corrected_per_minute", REAL, counter_limits,
	    pcie_corrected_per_minute),
	KEY("fec_ber", REAL, counter_limits, fec_ber),
	KEY("fec_block_ratio", REAL, counter_limits, fec_block_ratio),
	KEY("pause_percent", REAL, counter_limits, pause_percent),
	KEY("ecn_percent", REAL, counter_limits, ecn_percent),
	KEY("temperature", NUMBER, counter_limits, temperature),
	{},
};

static const struct key flap_keys[] = {
	KEY("warning_for", DURATION, policy, lifetimes.drop_ms),
	KEY("window", DURATION, policy, lifetimes.flaps_ms),
	KEY("critical_drops", COUNT, policy, critical_drops),
	{},
};

static const struct key gpu_keys[] = {
	KEY("expect_ports", COUNT, gpu_row, ports),
	KEY("min_rate", RATE, gpu_row, rate_mbps),
	{},
};

static const struct key device_keys[] = {
	KEY("firmware", STRING, expected_device, firmware),
	KEY("pci_address", STRING, expected_device, pci_address),
	KEY("pcie_speed", REAL, expected_device, pcie_gts),
	KEY("pcie_lanes", COUNT, expected_device, pcie_lanes),
	{},
};

static const struct key port_keys[] = {
	KEY("min_rate", RATE, expected_port, minimums.rate_mbps),
	KEY("min_lanes", NUMBER, expected_port, minimums.lanes),
	KEY("min_mtu", NUMBER, expected_port, minimums.mtu_bytes),
	KEY("link_layer", LINK_LAYER, expected_port, minimums.link_layer),
	KEY("mtu", COUNT, expected_port, mtu_bytes),
	KEY("netdev_mtu", COUNT, expected_port, netdev_mtu),
	KEY("bond_members", STRING, expected_port, bond_members),
	KEY("pkey", COUNT, expected_port, pkey),
	KEY("ipoib", UP_DOWN, expected_port, ipoib),
	{},
};

static const struct key limit_keys[] = {
	KEY("limit", REAL, named_limit, count),
	KEY("per", DURATION, named_limit, per_ms),
	KEY("severity", SEVERITY, named_limit, severity),
	{},
};

struct general {
	uint64_t version, timeout_ms;
	struct strings exclude, topology;
};

static const struct key general_keys[] = {
	KEY("version", COUNT, general, version),
	KEY("timeout", DURATION, general, timeout_ms),
	KEY("exclude", LIST, general, exclude),
	KEY("topology", LIST, general, topology),
	{},
};

static const struct key match_keys[] = {
	KEY("product", STRING, match, product),
	KEY("hostname", HOSTS, match, hostname),
	KEY("gpu", STRING, match, gpu),
	{},
};

struct config_parser {
	struct policy *policy;
	struct match *match;
	struct general general;
	struct key severity_keys[FINDING_CODES + 1];
	size_t line; /* its number */
	char *error;
	/* The current section: its keys, and the struct that they go into. */
	const struct key *keys;
	void *owner;
	VEC(size_t) ports; /* of a [port], which may name several */
};

static void PRINTF(2, 3)
	refuse(struct config_parser *parser, const char *fmt, ...)
{
	char *message;
	va_list ap;

	va_start(ap, fmt);
	message = xvasprintf(fmt, ap);
	va_end(ap);
	parser->error = xasprintf("%zu: %s", parser->line, message);
	free(message);
}

static void enter(struct config_parser *parser, const struct key *keys,
		  void *owner)
{
	parser->keys = keys;
	parser->owner = owner;
	parser->ports.len = 0;
}

static struct expected_device *get_device(struct policy *policy,
					  const char *name)
{
	struct expected_device *device;

	vec_for_each(old, &policy->devices)
		if (!strcmp(old->name, name))
			return old;
	device = vec_push(&policy->devices);
	device->name = xstrdup(name);
	return device;
}

/* Takes over the selector's name. */
static size_t get_port(struct policy *policy, struct selector *selector)
{
	vec_for_each(old, &policy->ports) {
		if (old->num != selector->port.value ||
		    strcmp(old->device, selector->device))
			continue;
		free(selector->device);
		return old - policy->ports.at;
	}
	*vec_push(&policy->ports) =
		(struct expected_port){ .device = selector->device,
					.num = selector->port.value };
	return policy->ports.len - 1;
}

/* A comma parts two ports only after a number, so a device's name may have one. */
static void enter_ports(struct config_parser *parser, char *list)
{
	enter(parser, port_keys, NULL);
	for (char *name = list, *end; name; name = end) {
		struct selector selector = {};

		end = strchr(name + strcspn(name, "/:"), ',');
		if (end)
			*end++ = '\0';
		if (!selector_parse(text_trim(name), &selector) ||
		    !selector.port.known) {
			refuse(parser,
			       "expected [port DEVICE/NUMBER], not '%s'",
			       text_trim(name));
			free(selector.device);
			return;
		}
		*vec_push(&parser->ports) = get_port(parser->policy, &selector);
	}
}

static void enter_section(struct config_parser *parser, char *title)
{
	struct policy *policy = parser->policy;
	char *name = title + strcspn(title, " \t");

	if (*name)
		*name++ = '\0';
	name = text_trim(name);

	if (!*name && !strcasecmp(title, "general")) {
		enter(parser, general_keys, &parser->general);
	} else if (!*name && !strcasecmp(title, "match")) {
		enter(parser, match_keys, parser->match);
	} else if (!*name && !strcasecmp(title, "check")) {
		enter(parser, check_keys, policy);
	} else if (!*name && !strcasecmp(title, "counters")) {
		enter(parser, counter_keys, &policy->counters);
	} else if (!*name && !strcasecmp(title, "flaps")) {
		enter(parser, flap_keys, policy);
	} else if (!*name && !strcasecmp(title, "severity")) {
		enter(parser, parser->severity_keys, policy->severities);
	} else if (*name && !strcasecmp(title, "gpu")) {
		struct gpu_row *row = vec_push(&policy->gpus);

		row->name = xstrdup(name);
		enter(parser, gpu_keys, row);
	} else if (*name && !strcasecmp(title, "device")) {
		enter(parser, device_keys, get_device(policy, name));
	} else if (*name && !strcasecmp(title, "counter")) {
		struct named_limit *limit = vec_push(&policy->counters.named);

		limit->glob = xstrdup(name);
		enter(parser, limit_keys, limit);
	} else if (!*name && !strcasecmp(title, "baseline-failed")) {
		refuse(parser,
		       "ibv_health baseline failed when it wrote this file; run it again");
	} else if (*name && !strcasecmp(title, "port")) {
		enter_ports(parser, name);
	} else {
		refuse(parser,
		       "unknown section [%s%s%s]; there are general, match, check, counters, flaps, severity, counter NAME, gpu NAME, device NAME and port NAME/N",
		       title, *name ? " " : "", name);
	}
}

/* The length up to a comment, which starts the text or follows white space. */
static size_t before_comment(const char *text)
{
	size_t len = 0;

	while (text[len] && !(strchr("#;", text[len]) &&
			      (!len || isblank((unsigned char)text[len - 1]))))
		len++;
	while (len && isblank((unsigned char)text[len - 1]))
		len--;
	return len;
}

static void refuse_key(struct config_parser *parser, const char *name)
{
	struct strbuf known;
	FILE *out = strbuf_open(&known);

	for (const struct key *key = parser->keys; key->name; key++)
		fprintf(out, "%s%s", key == parser->keys ? "" : ", ",
			key->name);
	refuse(parser, "unknown key '%s'; this section has %s", name,
	       strbuf_close(&known));
	free(known.text);
}

static void set_key(struct config_parser *parser, const char *name,
		    const char *value)
{
	const struct key *key = parser->keys;
	const char *expected = NULL;

	while (key->name && !text_same_word(name, key->name))
		key++;
	if (!key->name) {
		refuse_key(parser, name);
		return;
	}
	if (parser->owner)
		expected = setting_parse(key->type, value,
					 (char *)parser->owner + key->offset);
	vec_for_each(index, &parser->ports)
		expected = setting_parse(
			key->type, value,
			(char *)&parser->policy->ports.at[*index] +
				key->offset);
	if (expected)
		refuse(parser, "bad value '%s' for %s: expected %s", value,
		       key->name, expected);
	else if (parser->general.version > CONFIG_VERSION)
		refuse(parser,
		       "format version %s is newer than this ibv_health, which reads %d",
		       value, CONFIG_VERSION);
}

/* Cuts off its quotes, or else its comment. */
static char *unquote(char *text)
{
	char *end = *text == '"' || *text == '\'' ? text : NULL;

	while (end && (end = strchr(end + 1, *text))) {
		if (before_comment(end + 1))
			continue;
		*end = '\0';
		return text + 1;
	}
	text[before_comment(text)] = '\0';
	return text;
}

static void parse_line(struct config_parser *parser, char *line)
{
	size_t len = before_comment(line), name_len = strcspn(line, "=:");

	if (len > MAX_LINE) {
		refuse(parser, "the line is longer than %d characters",
		       MAX_LINE);
	} else if (*line == '[' && line[len - 1] == ']') {
		line[len - 1] = '\0';
		enter_section(parser, text_trim(line + 1));
	} else if (*line != '[' && name_len < len) {
		line[name_len] = '\0';
		set_key(parser, text_trim(line),
			unquote(text_trim(line + name_len + 1)));
	} else if (len) {
		refuse(parser, "expected [section] or key = value, not '%.60s'",
		       line);
	}
}

char *config_parse(char *bytes, size_t len, struct config_values *config)
{
	struct config_parser parser = { .policy = config->policy,
					.match = &config->match };
	char *rest = bytes;

	for (int code = 0; code < FINDING_CODES; code++)
		parser.severity_keys[code] =
			(struct key){ finding_code_name(code), SETTING_SEVERITY,
				      code * sizeof(enum severity) };
	parser.general.exclude = *config->exclude;
	enter(&parser, general_keys, &parser.general);

	text_normalize(bytes, len);
	for (parser.line = 1; rest && !parser.error; parser.line++)
		parse_line(&parser, text_trim(strsep(&rest, "\n")));
	*config->exclude = parser.general.exclude;
	strings_move(&config->topology, &parser.general.topology);
	config->timeout_ms = parser.general.timeout_ms ?: config->timeout_ms;
	vec_free(&parser.ports);
	free(bytes);
	return parser.error;
}
