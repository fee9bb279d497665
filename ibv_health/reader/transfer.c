// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Carries what a source read from the reading process to its parent. */
#include <sys/param.h>

#include "reader/transfer.h"

#define FORGET SOURCES

struct part {
	enum source_id source; /* or FORGET */
	enum source_result result;
	uint32_t port; /* its index */
	uint32_t counters, problems; /* so many follow the fields */
};

void wire_grow(struct wire *wire, size_t len)
{
	if (len <= wire->cap - wire->len)
		return;
	wire->cap = MAX(2 * wire->cap, wire->len + len + 512);
	wire->data = xreallocarray(wire->data, wire->cap, 1);
}

void wire_string(struct wire *wire, char **text)
{
	uint32_t old = *text ? strlen(*text) + 1 : 0, size = old;

	wire_value(wire, &size);
	/* Most come again in each round, and fit where they were. */
	if (wire->reading && size != old) {
		free(*text);
		*text = size ? xreallocarray(NULL, size, 1) : NULL;
	}
	if (*text)
		wire_bytes(wire, *text, size);
}

void wire_move(struct wire *to, struct wire *from)
{
	if (to->len) {
		wire_bytes(to, from->data, from->len);
	} else {
		struct wire spare = *to;

		*to = *from;
		*from = spare;
	}
	from->len = 0;
}

void wire_free(struct wire *wire)
{
	free(wire->data);
	*wire = (struct wire){};
}

static void carry_fields(struct wire *wire, const struct field *fields,
			 void *owner);

static void carry_list(struct wire *wire, struct field_list *list, size_t size,
		       const struct field *owned)
{
	wire_value(wire, &list->len);
	if (wire->reading) {
		list->cap = list->len;
		list->at = list->len ? xcalloc(list->len, size) : NULL;
	}
	for (size_t i = 0; i < list->len; i++)
		carry_fields(wire, owned, list->at + i * size);
}

static void carry_fields(struct wire *wire, const struct field *fields,
			 void *owner)
{
	static const struct field string[] = {
		{ .type = FIELD_TEXT, .size = sizeof(char *) }, {}
	};

	for_each_field(field, fields) {
		void *member = field_in(field, owner);

		if (wire->reading &&
		    (field->type == FIELD_STRINGS || field->type == FIELD_LIST))
			field_clear(field, owner);
		if (field->type == FIELD_TEXT)
			wire_string(wire, member);
		else if (field->type == FIELD_STRINGS)
			carry_list(wire, member, sizeof(char *), string);
		else if (field->type == FIELD_LIST)
			carry_list(wire, member, field->size, field->owned);
		else
			wire_bytes(wire, member, field->size);
	}
}

static void *owner_of(const struct read_context *ctx)
{
	switch (source_infos[ctx->source].scope) {
	case SCOPE_HOST:
		return ctx->host;
	case SCOPE_DEVICE:
		return ctx->device;
	case SCOPE_PORT:
		return ctx->port;
	case SCOPE_SETUP:
		return ctx->device ? ctx->device->setup : NULL;
	default:
		return ctx->process;
	}
}

/* Counters are only ever added at the end, so a name is sent once. */
struct counter_update {
	uint64_t value;
	uint32_t index;
	bool known, saturated, named;
};

void transfer_forget(struct wire *wire)
{
	wire_value(wire, &(struct part){ .source = FORGET });
}

void transfer_send(struct wire *wire, struct read_context *ctx, size_t counters)
{
	struct counters none = {};
	struct counters *all = ctx->device ? ctx_counters(ctx) : &none;
	struct part part = {
		.source = ctx->source,
		.result = ctx->result,
		.port = ctx->device && ctx->port ?
				ctx->port - ctx->device->ports.at :
				0,
		.problems = ctx->problems.len,
	};

	vec_for_each(counter, all)
		part.counters +=
			counter->source == part.source && !counter->rests;
	wire_value(wire, &part);
	carry_fields(wire, sources[part.source]->fields, owner_of(ctx));
	for (size_t i = 0; part.counters && i < all->len; i++) {
		struct counter *counter = &all->at[i];
		struct counter_update update = { counter->reading.value, i,
						 counter->reading.known,
						 counter->saturated,
						 i >= counters };

		if (counter->source != part.source || counter->rests)
			continue;
		wire_value(wire, &update);
		if (update.named)
			wire_string(wire, &counter->name);
	}
	vec_for_each(problem, &ctx->problems) {
		wire_string(wire, &problem->text);
		free(problem->text);
	}
	vec_free(&ctx->problems);
}

static void receive_counter(struct wire *wire, const struct read_context *ctx)
{
	struct counters *counters = ctx_counters(ctx);
	struct counter_update update = {};
	struct counter *counter;
	char *name = NULL;

	wire_value(wire, &update);
	if (update.named) {
		wire_string(wire, &name);
		if (update.index == counters->len)
			ctx_add_counter(ctx, name);
		free(name);
	}
	if (ctx->result == RESULT_BUSY)
		return;
	counter = &counters->at[update.index];
	counter->reading = (struct number){ update.known, update.value };
	counter->saturated = update.saturated;
	counter->read_ms = ctx->host->start_ms;
}

/* They take the place of those from the source's last reading. A process is read once. */
static void receive_problems(struct wire *wire, const struct read_context *ctx,
			     size_t count)
{
	struct problems *problems = ctx->device ? &ctx->device->problems :
						  &ctx->host->source_problems;
	struct number port =
		ctx->port ? number_of(ctx->port->num) : NUMBER_UNKNOWN;

	vec_remove_if(problem, problems,
		      !ctx->process && problem->source == ctx->source &&
			      number_same(problem->port, port),
		      free(problem->text));
	while (count--) {
		struct problem *problem = vec_push(problems);

		problem->source = ctx->source;
		problem->port = port;
		wire_string(wire, &problem->text);
	}
}

void transfer_receive(struct wire *wire, struct read_context *ctx)
{
	while (wire->pos < wire->len) {
		struct part part = {};

		wire_value(wire, &part);
		if (part.source == FORGET) {
			device_forget(ctx->device);
			continue;
		}
		ctx->source = part.source;
		ctx->result = part.result;
		ctx->port = source_infos[part.source].scope == SCOPE_PORT ?
				    &ctx->device->ports.at[part.port] :
				    NULL;
		carry_fields(wire, sources[part.source]->fields, owner_of(ctx));
		while (part.counters--)
			receive_counter(wire, ctx);
		receive_problems(wire, ctx, part.problems);
		ctx_note_result(ctx);
	}
}
