// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What two hosts say to each other. One function for each struct both writes
 * and reads it, and states the limits of its fields.
 */
#include <endian.h>
#include <sys/param.h>

#include "selftest/message.h"

#define GREETING_MAGIC "ibvhlth\n"
#define FRAME_MAGIC "ibvh"
#define FRAME_HEADER 8

enum {
	MIN_MTU = 256,
	MAX_MTU = 4096,
	MAX_QP_NUM = 0xffffff,
};

struct codec {
	struct wire *wire;
	bool bad;
};

static void carry_bytes(struct codec *codec, void *bytes, size_t len)
{
	struct wire *wire = codec->wire;

	if (wire->reading && len > wire->len - wire->pos)
		codec->bad = true;
	else
		wire_bytes(wire, bytes, len);
}

/* In as many bytes as max needs. One that is out of range reads as 0. */
static uint64_t carry_value(struct codec *codec, uint64_t value, uint64_t max)
{
	uint64_t big = htobe64(value);
	size_t size = 1;

	while (size < sizeof(big) && max >> 8 * size)
		size *= 2;
	carry_bytes(codec, (char *)&big + sizeof(big) - size, size);
	if (be64toh(big) <= max)
		return be64toh(big);
	codec->bad = true;
	return 0;
}

/* Any integer, enum or bool, from 0 to max. */
#define carry(codec, field, max) (*(field) = carry_value(codec, *(field), max))

static void carry_number(struct codec *codec, struct number *number,
			 uint64_t max)
{
	if (carry(codec, &number->known, 1))
		carry(codec, &number->value, max);
}

static void carry_chars(struct codec *codec, char *text, size_t size)
{
	size_t len = carry_value(codec, strlen(text), size - 1);

	carry_bytes(codec, text, len);
	codec->bad |= strlen(text) != len;
}

#define carry_text(codec, array) carry_chars(codec, array, sizeof(array))

/* By name, since each release adds some. */
static void carry_code(struct codec *codec, enum finding_code *code)
{
	char name[48] = "";

	if (!codec->wire->reading && *code < FINDING_CODES)
		snprintf(name, sizeof(name), "%s", finding_code_name(*code));
	carry_text(codec, name);
	for (*code = 0; *code < FINDING_CODES; ++*code)
		if (!strcmp(name, finding_code_name(*code)))
			break;
}

static void carry_severity(struct codec *codec, enum severity *severity)
{
	codec->bad |= carry(codec, severity, SEVERITY_CRITICAL) == SEVERITY_OK;
}

static void carry_terms(struct codec *codec, struct rails_terms *terms)
{
	carry_text(codec, terms->host);
	carry(codec, &terms->wanted.transport, SELFTEST_TRANSPORTS - 1);
	carry_number(codec, &terms->wanted.gid_index, UINT8_MAX);
	carry_number(codec, &terms->wanted.pkey, UINT16_MAX);
	carry_number(codec, &terms->wanted.sl, SELFTEST_MAX_SL);
	carry_number(codec, &terms->wanted.tclass, UINT8_MAX);
	carry(codec, &terms->gates.min_mbps, UINT64_MAX);
	carry(codec, &terms->gates.max_latency_ns, UINT64_MAX);
	carry(codec, &terms->duration_ms, UINT64_MAX);
	carry(codec, &terms->left_ms, INT_MAX);
	carry(codec, &terms->ports_are_named, 1);
	carry(codec, &terms->port_count, RAILS_MAX);
	for (size_t i = 0; i < terms->port_count; i++) {
		carry_text(codec, terms->ports[i].device);
		carry_number(codec, &terms->ports[i].num, UINT32_MAX);
	}
	carry(codec, &terms->severity_count, RAILS_MAX_SEVERITIES);
	for (size_t i = 0; i < terms->severity_count; i++) {
		carry_code(codec, &terms->severities[i].code);
		carry_severity(codec, &terms->severities[i].severity);
	}
}

static void carry_offer(struct codec *codec, struct offer *offer)
{
	carry(codec, &offer->link_layer, UINT8_MAX);
	codec->bad |= carry(codec, &offer->mtu_bytes, MAX_MTU) < MIN_MTU;
	carry(codec, &offer->lid, UINT16_MAX);
	codec->bad |= carry(codec, &offer->window, SELFTEST_MAX_WINDOW) <
		      SELFTEST_MIN_WINDOW;
	carry(codec, &offer->reads_out, UINT8_MAX);
	carry(codec, &offer->reads_in, UINT8_MAX);
	carry(codec, &offer->has_rc, 1);
	carry(codec, &offer->needs_gid, 1);
	carry(codec, &offer->gid_count, OFFER_MAX_GIDS);
	for (size_t i = 0; i < offer->gid_count; i++) {
		struct ibv_gid_entry *entry = &offer->gids[i];

		carry_bytes(codec, &entry->gid, sizeof(entry->gid));
		carry(codec, &entry->gid_type, UINT8_MAX);
	}
	carry(codec, &offer->pkey_count, OFFER_MAX_PKEYS);
	for (size_t i = 0; i < offer->pkey_count; i++)
		carry(codec, &offer->pkeys[i].value, UINT16_MAX);
}

static void carry_end(struct codec *codec, struct selftest_end *end)
{
	carry_text(codec, end->board_id);
	carry_number(codec, &end->port, UINT32_MAX);
	carry_number(codec, &end->rate_mbps, UINT64_MAX);
	carry_number(codec, &end->mtu_bytes, MAX_MTU);
	carry_text(codec, end->link_layer);
	carry_number(codec, &end->lid, UINT16_MAX);
	carry_number(codec, &end->gid_index, UINT32_MAX);
	carry_number(codec, &end->pkey, UINT16_MAX);
	carry_number(codec, &end->first_pkey, UINT16_MAX);
	carry_text(codec, end->gid);
	carry_text(codec, end->gid_type);
	carry_text(codec, end->subnet);
	carry_text(codec, end->netdev);
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++) {
		struct selftest_figures *figures = &end->figures[op];

		carry_number(codec, &figures->samples, UINT32_MAX);
		carry_number(codec, &figures->median_ns, UINT64_MAX);
		carry_number(codec, &figures->p99_ns, UINT64_MAX);
		carry_number(codec, &figures->bits_per_second, UINT64_MAX);
	}
}

static void carry_result(struct codec *codec, struct selftest *test)
{
	carry_end(codec, &test->ends[0]);
	carry_end(codec, &test->ends[1]);
	carry(codec, &test->transport, SELFTEST_TRANSPORTS - 1);
	codec->bad |= carry(codec, &test->outcome, SELFTEST_OUTCOMES - 1) ==
		      SELFTEST_RUNNING;
	carry(codec, &test->step, SELFTEST_STEPS - 1);
	carry(codec, &test->end, 1);
	carry(codec, &test->error, INT_MAX);
	carry_text(codec, test->detail);
	carry(codec, &test->addressed, 1);
	carry_number(codec, &test->window, SELFTEST_MAX_WINDOW);
	carry_number(codec, &test->memlock_bytes, UINT64_MAX);
	carry(codec, &test->verified_bytes, INT64_MAX);
	carry(codec, &test->datagrams, INT64_MAX);
	carry(codec, &test->lost_datagrams, INT64_MAX);
}

static void carry_errors(struct codec *codec, struct rail_errors *errors)
{
	carry_number(codec, &errors->total, UINT64_MAX);
	carry(codec, &errors->counter_count, RAIL_MAX_COUNTERS);
	for (size_t i = 0; i < errors->counter_count; i++) {
		carry_text(codec, errors->counters[i].name);
		carry(codec, &errors->counters[i].rise, UINT64_MAX);
	}
	carry(codec, &errors->finding_count, RAIL_MAX_FINDINGS);
	for (size_t i = 0; i < errors->finding_count; i++) {
		struct rail_finding *finding = &errors->findings[i];

		carry_code(codec, &finding->code);
		carry_severity(codec, &finding->severity);
		carry_text(codec, finding->counter);
		carry_text(codec, finding->message);
		carry_text(codec, finding->advice);
	}
}

static void carry_body(struct codec *codec, struct message *message)
{
	switch (message->type) {
	case MESSAGE_TERMS:
		carry_terms(codec, &message->terms);
		break;
	case MESSAGE_OFFER:
		carry_offer(codec, &message->offer);
		break;
	case MESSAGE_QUEUE:
		carry(codec, &message->queue.qp_num, MAX_QP_NUM);
		carry(codec, &message->queue.rkey, UINT32_MAX);
		carry(codec, &message->queue.address, UINT64_MAX);
		break;
	case MESSAGE_SYNC:
		carry(codec, &message->count, SELFTEST_MAX_BURST);
		break;
	case MESSAGE_RESULT:
		carry_result(codec, &message->result);
		break;
	default:
		carry_errors(codec, &message->errors);
	}
}

/* Returns the length of the body. */
static size_t carry_header(struct codec *codec, enum message_type *type,
			   size_t len)
{
	char magic[] = FRAME_MAGIC;

	carry_bytes(codec, magic, strlen(FRAME_MAGIC));
	carry(codec, type, MESSAGE_TYPES - 1);
	carry_value(codec, 0, 0);
	return carry_value(codec, len, FRAME_MAX - FRAME_HEADER);
}

static void carry_greeting(struct codec *codec, struct greeting *greeting)
{
	char magic[] = GREETING_MAGIC;

	carry_bytes(codec, magic, strlen(GREETING_MAGIC));
	carry(codec, &greeting->version, UINT32_MAX);
	carry_bytes(codec, greeting->release, sizeof(greeting->release) - 1);
	carry_bytes(codec, greeting->token, sizeof(greeting->token) - 1);
}

void greeting_encode(const struct greeting *greeting, struct wire *wire)
{
	struct greeting copy = *greeting;

	carry_greeting(&(struct codec){ .wire = wire }, &copy);
}

void message_encode(const struct message *message, struct wire *wire)
{
	struct message copy = *message;
	struct wire body = {};

	carry_body(&(struct codec){ .wire = &body }, &copy);
	carry_header(&(struct codec){ .wire = wire }, &copy.type, body.len);
	wire_bytes(wire, body.data, body.len);
	wire_free(&body);
}

static bool may_begin_with(const char *bytes, size_t len, const char *magic)
{
	return !memcmp(bytes, magic, MIN(len, strlen(magic)));
}

static struct wire reading(const char *bytes, size_t len)
{
	return (struct wire){ .reading = true,
			      .data = (char *)bytes,
			      .len = len };
}

enum decoded greeting_decode(const char *bytes, size_t len,
			     struct greeting *greeting)
{
	struct wire wire = reading(bytes, len);

	if (!may_begin_with(bytes, len, GREETING_MAGIC))
		return DECODED_RUBBISH;
	if (len < GREETING_SIZE)
		return DECODED_PART;
	*greeting = (struct greeting){};
	carry_greeting(&(struct codec){ .wire = &wire }, greeting);
	return DECODED_WHOLE;
}

enum decoded message_decode(const char *bytes, size_t len,
			    struct message *message, size_t *size)
{
	struct wire wire = reading(bytes, len);
	struct codec codec = { .wire = &wire };

	*size = FRAME_HEADER;
	if (!may_begin_with(bytes, len, FRAME_MAGIC))
		return DECODED_RUBBISH;
	if (len < FRAME_HEADER)
		return DECODED_PART;
	memset(message, 0, sizeof(*message));
	*size += carry_header(&codec, &message->type, 0);
	if (codec.bad)
		return DECODED_RUBBISH;
	if (len < *size)
		return DECODED_PART;
	wire.len = *size;
	carry_body(&codec, message);
	return codec.bad || wire.pos != wire.len ? DECODED_RUBBISH :
						   DECODED_WHOLE;
}
