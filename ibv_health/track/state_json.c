// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A tracker as JSON; ibv_health-check(8) has the format. */
#include "base/clock.h"
#include "base/text.h"
#include "model/json.h"
#include "track/state_json.h"

#define MAGIC "ibv_health_state"
#define KEEP_ABSENT_MS DAY_MS

static const char *const lifetime_names[] = {
	[LIFETIME_STATE] = "state",
	[LIFETIME_EVENT] = "event",
	[LIFETIME_GIVEN_UP] = "given_up",
};

static struct json_object *member(struct json_object *object, const char *key,
				  enum json_type type)
{
	struct json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return json_object_is_type(value, type) ? value : NULL;
}

static struct number whole(struct json_object *value)
{
	if (!json_object_is_type(value, json_type_int) ||
	    json_object_get_int64(value) < 0)
		return NUMBER_UNKNOWN;
	return number_of(json_object_get_uint64(value));
}

/* 0 if it is missing, as the members that are newer than the format may be. */
static uint64_t optional(struct json_object *object, const char *key)
{
	return whole(member(object, key, json_type_int)).value;
}

static const char *text_of(struct json_object *object, const char *key)
{
	return json_object_get_string(member(object, key, json_type_string));
}

static bool flag(struct json_object *object, const char *key)
{
	return json_object_get_boolean(member(object, key, json_type_boolean));
}

static size_t length_of(struct json_object *array)
{
	return array ? json_object_array_length(array) : 0;
}

static source_set parse_sources(struct json_object *object)
{
	char *names = xstrdup(text_of(object, "sources"));
	source_set set = 0;

	for (char *rest = names, *name; (name = strsep(&rest, " "));)
		for (enum source_id id = 0; id < SOURCES; id++)
			set |= strcmp(name, source_infos[id].name) ?
				       0 :
				       SOURCE_BIT(id);
	free(names);
	return set;
}

static bool parse_drops(struct json_object *drops, struct port_sample *ps)
{
	for (size_t i = 0; i < json_object_array_length(drops); i++) {
		struct json_object *drop = json_object_array_get_idx(drops, i);
		struct number time =
			whole(member(drop, "time_ms", json_type_int));
		struct number count =
			whole(member(drop, "count", json_type_int));

		if (!time.known || !count.known || time.value > ps->end_ms)
			return false;
		*vec_push(&ps->drops) =
			(struct drop){ time.value, count.value, "" };
		snprintf(ps->drops.at[i].member, MEMBER_SIZE, "%s",
			 text_of(drop, "member") ?: "");
	}
	return true;
}

static bool parse_row(struct json_object *object, struct port_sample *ps)
{
	struct json_object *key = member(object, "device", json_type_string);
	struct json_object *name = member(object, "name", json_type_string);
	struct json_object *counters =
		member(object, "counters", json_type_object);
	struct json_object *times = member(object, "read_ms", json_type_object);
	struct json_object *minute = member(object, "minute", json_type_object);
	struct json_object *tally = member(object, "burst", json_type_object);
	struct json_object *drops = member(object, "drops", json_type_array);
	struct number time = whole(member(object, "time_ms", json_type_int));

	if (!key || !counters || !drops || !time.known)
		return false;
	*ps = (struct port_sample){
		.key = text_for_json(json_object_get_string(key)),
		.device = xstrdup(json_object_get_string(name ?: key)),
		.port = whole(member(object, "port", json_type_int)),
		.read_ms = optional(object, "start_ms") ?: time.value,
		.end_ms = time.value,
		.gone_ms = optional(object, "gone_ms"),
		.permanent = flag(object, "permanent"),
		.is_on_pci = flag(object, "on_pci"),
		.up = flag(object, "up"),
		.tally = { optional(tally, "state"), optional(tally, "device"),
			   optional(tally, "netdev"),
			   optional(tally, "time_ms") },
		.ever_read = parse_sources(object),
		.minute_from_ms = optional(object, "minute_ms"),
		.busy_ms = optional(object, "busy_ms"),
		.instance = optional(object, "instance"),
		.log_before =
			whole(member(object, "log_before", json_type_int)),
	};
	ps->ever_up = member(object, "ever_up", json_type_boolean) ?
			      flag(object, "ever_up") :
			      ps->up || json_object_array_length(drops);
	json_object_object_foreach(counters, counter, value) {
		struct series *series = port_sample_add_series(ps, counter);

		series->reading = whole(value);
		series->total = series->reading.value;
		series->minute =
			(struct rise){ RISE_EXACT, optional(minute, counter) };
		series->read_ms = optional(times, counter) ?: ps->read_ms;
		series->minute_ms =
			minus_capped(series->read_ms, ps->minute_from_ms);
		if (!series->reading.known || series->read_ms > ps->end_ms)
			return false;
	}
	return parse_drops(drops, ps);
}

/* One of a later release, whose code is not known here, is left out. */
static void parse_fault(struct json_object *object, struct faults *faults)
{
	const char *lifetime = text_of(object, "lifetime");
	struct finding finding = {
		.device = (char *)text_of(object, "name"),
		.port = whole(member(object, "port", json_type_int)),
		.counter = (char *)text_of(object, "counter"),
		.subject = (char *)text_of(object, "subject"),
		.message = (char *)text_of(object, "message"),
		.advice = (char *)text_of(object, "advice"),
		.rests_on = parse_sources(object),
		.since_ms = optional(object, "since_ms"),
		.until_ms = optional(object, "until_ms"),
	};

	if (!finding_code_from_name(text_of(object, "code") ?: "",
				    &finding.code) ||
	    !severity_from_name(text_of(object, "severity") ?: "",
				&finding.severity) ||
	    !finding.message)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(lifetime_names); i++)
		if (text_equal(lifetime, lifetime_names[i]))
			finding.lifetime = i;
	finding.step = finding_code_step(finding.code);
	*vec_push(faults) = (struct fault){
		.finding = finding_copy(&finding),
		.key = finding.device ? xstrdup(text_of(object, "device")) :
					NULL,
		.begun_ms = optional(object, "begun_ms"),
		.seen_ms = optional(object, "time_ms"),
	};
}

static void parse_line(struct json_object *object, struct kernel_log *log)
{
	struct log_line line = {
		.sequence = optional(object, "record"),
		.time_ms = optional(object, "time_ms"),
		.subject = (char *)text_of(object, "subject"),
		.text = (char *)text_of(object, "text"),
	};

	line.kind = line.text ? log_kind_of(line.text) : NULL;
	if (!severity_from_name(text_of(object, "severity") ?: "",
				&line.severity))
		line.severity = SEVERITY_OK;
	if (line.kind && line.subject)
		kernel_log_add(log, &line);
}

static void parse_repair(struct json_object *object, struct repairs *repairs)
{
	if (text_of(object, "name"))
		*vec_push(repairs) = (struct repair){
			.device = xstrdup(text_of(object, "name")),
			.port = whole(member(object, "port", json_type_int)),
			.time_ms = optional(object, "time_ms"),
			.log_last = whole(
				member(object, "log_record", json_type_int)),
		};
}

static void parse_memory(struct json_object *document, struct sample *sample)
{
	struct json_object *faults =
		member(document, "faults", json_type_array);
	struct json_object *lines = member(document, "log", json_type_array);
	struct json_object *repairs =
		member(document, "repairs", json_type_array);

	for (size_t i = 0; i < length_of(faults); i++)
		parse_fault(json_object_array_get_idx(faults, i),
			    &sample->faults);
	for (size_t i = 0; i < length_of(lines); i++)
		parse_line(json_object_array_get_idx(lines, i), &sample->log);
	for (size_t i = 0; i < length_of(repairs); i++)
		parse_repair(json_object_array_get_idx(repairs, i),
			     &sample->repairs);
}

static enum state_content parse_document(struct json_object *document,
					 struct tracker *tracker)
{
	struct json_object *ports = member(document, "ports", json_type_array);
	uint64_t version = optional(document, MAGIC);

	if (version > STATE_FORMAT)
		return STATE_NEWER;
	if (!version || !ports)
		return STATE_DAMAGED;
	for (size_t i = 0; i < json_object_array_length(ports); i++)
		if (!parse_row(json_object_array_get_idx(ports, i),
			       vec_push(&tracker->sample.absent)))
			return STATE_DAMAGED;
	tracker->boot_id = xstrdup(text_of(document, "boot_id"));
	tracker->sample.ever_read = parse_sources(document);
	tracker->sample.log.last = tracker->sample.log_judged =
		whole(member(document, "log_record", json_type_int));
	parse_memory(document, &tracker->sample);
	return STATE_GOOD;
}

enum state_content state_parse(const char *data, size_t len,
			       struct tracker *tracker)
{
	struct json_object *document =
		strlen(data) == len ? json_tokener_parse(data) : NULL;
	enum state_content content = parse_document(document, tracker);

	json_object_put(document);
	if (content != STATE_GOOD)
		port_samples_free(&tracker->sample.absent);
	return content;
}

static void put_sources(struct json_object *object, source_set set)
{
	struct strbuf names;
	FILE *out = strbuf_open(&names);

	for_each_source(id, set)
		fprintf(out, "%s%s", ftell(out) ? " " : "",
			source_infos[id].name);
	json_put_text(object, "sources", strbuf_close(&names));
	free(names.text);
}

static void put_counters(struct json_object *object,
			 const struct port_sample *ps)
{
	struct json_object *counters = json_put_object(object, "counters");
	struct json_object *times = json_put_object(object, "read_ms");
	struct json_object *minute = json_put_object(object, "minute");

	vec_for_each(series, &ps->series) {
		if (!series->reading.known ||
		    (series->info->unit == UNIT_GAUGE &&
		     !counter_is_setting(series->info)))
			continue;
		json_put_number(counters, series->name, series->reading);
		if (series->read_ms != ps->read_ms)
			json_put_number(times, series->name,
					number_of(series->read_ms));
		if (series->minute.amount)
			json_put_number(minute, series->name,
					number_of(series->minute.amount));
	}
}

static void put_drops(struct json_object *object, const struct port_sample *ps)
{
	struct json_object *drops = json_put_array(object, "drops"), *one;

	vec_for_each(drop, &ps->drops) {
		one = json_append(drops, json_object_new_object());
		json_put_number(one, "time_ms", number_of(drop->time_ms));
		json_put_number(one, "count", number_of(drop->count));
		if (*drop->member)
			json_put_text(one, "member", drop->member);
	}
	if (!ps->tally.last_ms)
		return;
	one = json_put_object(object, "burst");
	json_put_number(one, "time_ms", number_of(ps->tally.last_ms));
	json_put_number(one, "state", number_of(ps->tally.by_state));
	json_put_number(one, "device", number_of(ps->tally.by_device));
	json_put_number(one, "netdev", number_of(ps->tally.by_netdev));
}

static void put_port(struct json_object *ports, const struct port_sample *ps)
{
	struct json_object *object =
		json_append(ports, json_object_new_object());

	json_put_text(object, "device", ps->key);
	json_put_text(object, "name", ps->device);
	json_put_number(object, "port", ps->port);
	json_put_number(object, "start_ms", number_of(ps->read_ms));
	json_put_number(object, "time_ms", number_of(ps->end_ms));
	if (ps->gone_ms)
		json_put_number(object, "gone_ms", number_of(ps->gone_ms));
	json_put_bool(object, "permanent", ps->permanent);
	json_put_bool(object, "on_pci", ps->is_on_pci);
	json_put_bool(object, "up", ps->up);
	json_put_bool(object, "ever_up", ps->ever_up);
	json_put_number(object, "minute_ms", number_of(ps->minute_from_ms));
	if (ps->busy_ms)
		json_put_number(object, "busy_ms", number_of(ps->busy_ms));
	json_put_number(object, "instance", number_of(ps->instance));
	json_put_number(object, "log_before", ps->log_before);
	put_sources(object, ps->ever_read);
	put_counters(object, ps);
	put_drops(object, ps);
}

static void put_fault(struct json_object *faults, const struct fault *fault)
{
	struct json_object *one = json_append(faults, json_object_new_object());
	const struct finding *finding = &fault->finding;

	json_put_text(one, "code", finding_code_name(finding->code));
	json_put_text(one, "severity", severity_name(finding->severity));
	json_put_text(one, "device", fault->key);
	json_put_text(one, "name", finding->device);
	json_put_number(one, "port", finding->port);
	json_put_text(one, "counter", finding->counter);
	json_put_text(one, "subject", finding->subject);
	json_put_text(one, "message", finding->message);
	json_put_text(one, "advice", finding->advice);
	json_put_text(one, "lifetime", lifetime_names[finding->lifetime]);
	put_sources(one, finding->rests_on);
	json_put_number(one, "since_ms", number_of(finding->since_ms));
	json_put_number(one, "until_ms", number_of(finding->until_ms));
	json_put_number(one, "begun_ms", number_of(fault->begun_ms));
	json_put_number(one, "time_ms", number_of(fault->seen_ms));
}

static void put_memory(struct json_object *document,
		       const struct sample *sample)
{
	struct json_object *all = json_put_array(document, "faults"), *one;

	vec_for_each(fault, &sample->faults)
		put_fault(all, fault);
	all = json_put_array(document, "log");
	vec_for_each(line, &sample->log.lines) {
		one = json_append(all, json_object_new_object());
		json_put_number(one, "record", number_of(line->sequence));
		json_put_number(one, "time_ms", number_of(line->time_ms));
		json_put_text(one, "severity", severity_name(line->severity));
		json_put_text(one, "subject", line->subject);
		json_put_text(one, "text", line->text);
	}
	all = json_put_array(document, "repairs");
	vec_for_each(repair, &sample->repairs) {
		one = json_append(all, json_object_new_object());
		json_put_text(one, "name", repair->device);
		json_put_number(one, "port", repair->port);
		json_put_number(one, "time_ms", number_of(repair->time_ms));
		json_put_number(one, "log_record", repair->log_last);
	}
}

static bool has_fault(const struct sample *sample, const struct port_sample *ps)
{
	vec_for_each(fault, &sample->faults)
		if (text_equal(fault->finding.device, ps->device))
			return true;
	return false;
}

char *state_format(const struct tracker *tracker)
{
	const struct sample *sample = &tracker->sample;
	uint64_t keep_ms = MAX(tracker_keeps_ms(tracker), KEEP_ABSENT_MS);
	struct json_object *document = json_object_new_object(), *ports;
	struct strbuf text;

	json_put_number(document, MAGIC, number_of(STATE_FORMAT));
	json_put_text(document, "boot_id", tracker->boot_id);
	put_sources(document, sample->ever_read);
	json_put_number(document, "log_record", sample->log.last);
	ports = json_put_array(document, "ports");
	vec_for_each(ps, &sample->absent)
		if (MAX(ps->end_ms, ps->gone_ms) + keep_ms > sample->boot_ms ||
		    has_fault(sample, ps))
			put_port(ports, ps);
	vec_for_each(ps, &sample->ports)
		put_port(ports, ps);
	put_memory(document, sample);
	json_print_line(strbuf_open(&text), document);
	return strbuf_close(&text);
}
