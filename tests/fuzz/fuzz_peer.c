// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What a peer of selftest sends: a greeting, if it has one, and frames. Each that
 * is accepted goes on to what uses it, and must survive being written again.
 */
#include "fuzz.h"
#include "selftest/judge_rails.h"
#include "selftest/message.h"
#include "selftest/pairing.h"
#include "selftest/print_rails.h"

static void rewrite(const struct message *message)
{
	struct wire first = {}, second = {};
	struct message again;
	size_t size;

	message_encode(message, &first);
	assert(message_decode(first.data, first.len, &again, &size) ==
	       DECODED_WHOLE);
	assert(size == first.len && size <= FRAME_MAX);
	message_encode(&again, &second);
	assert(first.len == second.len &&
	       !memcmp(first.data, second.data, first.len));
	wire_free(&first);
	wire_free(&second);
}

static void take_offer(struct offer *theirs)
{
	struct offer ours = { .link_layer = IBV_LINK_LAYER_ETHERNET,
			      .window = SELFTEST_MIN_WINDOW,
			      .needs_gid = true,
			      .gid_count = 1,
			      .gids = { { .gid_type = IBV_GID_TYPE_ROCE_V2 } },
			      .pkey_count = 1,
			      .pkeys = { { 0, 0xffff } } };
	struct selftest test = { .between_hosts = true };
	struct path path;

	if (!path_choose(&test, (struct offer *[]){ &ours, theirs }, &path))
		return;
	assert(path.pairs->ends[0] && path.pairs->ends[1]);
	assert(path.pkeys[0] && path.pkeys[1]);
	assert(test.window.value == SELFTEST_MIN_WINDOW);
}

static void take(struct rails *rails, struct message *message, size_t *done)
{
	const struct selftest ours = { .outcome = SELFTEST_PASSED,
				       .step = SELFTEST_CLEAN_UP,
				       .addressed = true };
	struct rail *rail =
		*done < rails->list.len ? &rails->list.at[*done] : NULL;

	if (message->type == MESSAGE_TERMS && !rails->met) {
		rails->terms[1] = message->terms;
		rails->met = true;
		pairing_plan(rails);
	} else if (message->type == MESSAGE_OFFER) {
		take_offer(&message->offer);
	} else if (message->type == MESSAGE_RESULT && rail) {
		pairing_merge(rail, (const struct selftest *[]){
					    &ours, &message->result });
	} else if (message->type == MESSAGE_ERRORS && rail) {
		rail->errors[1] = message->errors;
		++*done;
	}
}

static void render(struct rails *rails)
{
	struct report report = {};
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	judge_rails(rails, &report);
	rails_print_text(out, rails, &report, false);
	rails_print_csv(out, rails, &report);
	fuzz_expect_printable(&buf);
	json_print(strbuf_open(&buf), json_rails(rails, &report));
	fuzz_expect_json(&buf);
	report_free(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct rails rails = { .terms = { { .host = "n1",
					    .port_count = 2,
					    .ports = { { "a" }, { "b" } } } } };
	const char *bytes = (const char *)data;
	size_t at = 0, used, done = 0;
	struct greeting greeting;
	struct message message;

	if (greeting_decode(bytes, size, &greeting) == DECODED_WHOLE) {
		memcpy(rails.releases[1], greeting.release,
		       sizeof(greeting.release));
		at = GREETING_SIZE;
	}
	for (; message_decode(bytes + at, size - at, &message, &used) ==
	       DECODED_WHOLE;
	     at += used) {
		rewrite(&message);
		take(&rails, &message, &done);
	}
	render(&rails);
	rails_free(&rails);
	return 0;
}
