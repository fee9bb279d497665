// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Makes one plan of two hosts' terms, and one result of their two results. */
#include "base/text.h"
#include "selftest/pairing.h"

static bool disagree(struct rails *rails, const char *option)
{
	return rails_stop(rails, FINDING_PEER_DISAGREES,
			  "%s and %s were given different values for --%s",
			  rails_host_text(rails, 0), rails_host_text(rails, 1),
			  option);
}

static bool agree(struct number a, struct number b, uint64_t mask,
		  struct number *both)
{
	*both = a.known ? a : b;
	return !a.known || !b.known || !((a.value ^ b.value) & mask);
}

/* What one host was given holds for both. */
static bool agree_on_class(struct rails *rails, struct selftest_class *both)
{
	const struct selftest_class *a = &rails->terms[0].wanted;
	const struct selftest_class *b = &rails->terms[1].wanted;

	/* An address need not have the same index on two hosts. */
	both->gid_index = rails->terms[rails->side].wanted.gid_index;
	if (!both->gid_index.known)
		both->gid_index = rails->terms[!rails->side].wanted.gid_index;
	both->transport = a->transport ?: b->transport;
	if (b->transport && b->transport != both->transport)
		return disagree(rails, "transport");
	if (!agree(a->pkey, b->pkey, PKEY_PARTITION, &both->pkey))
		return disagree(rails, "pkey");
	if (!agree(a->sl, b->sl, UINT64_MAX, &both->sl))
		return disagree(rails, "sl");
	return agree(a->tclass, b->tclass, UINT64_MAX, &both->tclass) ||
	       disagree(rails, "tclass");
}

/* The end that lacks a port is NULL, and takes the other's name. */
static void add_rail(struct rails *rails, const struct rail_port *a,
		     const struct rail_port *b)
{
	const struct rail_port *ports[] = { a ?: b, b ?: a };
	struct selftest *test = &vec_push(&rails->list)->test;

	test->between_hosts = true;
	for (unsigned int side = 0; side < 2; side++) {
		struct selftest_end *end = &test->ends[side];

		memcpy(end->host, rails->terms[side].host, sizeof(end->host));
		memcpy(end->device, ports[side]->device, sizeof(end->device));
		end->port = ports[side]->num;
	}
	if (a && b)
		return;
	test->end = !b;
	selftest_stop(
		test, SELFTEST_UNPAIRED,
		"it has %u port%s to test, and none to pair with this one of %s",
		rails->terms[test->end].port_count,
		plural(rails->terms[test->end].port_count),
		rails_host_text(rails, !test->end));
}

static bool same_name(const struct rail_port *a, const struct rail_port *b)
{
	return !strcmp(a->device, b->device) &&
	       (!a->num.known || !b->num.known || a->num.value == b->num.value);
}

/*
 * In order, one missing adapter would shift every rail after it. Ports that only
 * one host names stand for both, so the other's further ports are left out.
 */
static void pair_by_name(struct rails *rails)
{
	const struct rails_terms *a = &rails->terms[0], *b = &rails->terms[1];
	bool taken[RAILS_MAX] = {};

	for (size_t i = 0; i < a->port_count; i++) {
		size_t j = 0;

		while (j < b->port_count &&
		       (taken[j] || !same_name(&a->ports[i], &b->ports[j])))
			j++;
		if (j < b->port_count) {
			taken[j] = true;
			add_rail(rails, &a->ports[i], &b->ports[j]);
		} else if (a->ports_are_named || !b->ports_are_named) {
			add_rail(rails, &a->ports[i], NULL);
		}
	}
	for (size_t j = 0; j < b->port_count; j++)
		if (!taken[j] && (b->ports_are_named || !a->ports_are_named))
			add_rail(rails, NULL, &b->ports[j]);
}

bool pairing_plan(struct rails *rails)
{
	const struct rails_terms *terms = rails->terms;
	struct selftest_class wanted = {};

	if (!agree_on_class(rails, &wanted))
		return false;
	for (unsigned int side = 0; side < 2; side++)
		if (!terms[side].port_count)
			return rails_stop(rails, FINDING_NO_DEVICES,
					  "%s has no RDMA port to test",
					  rails_host_text(rails, side));
	if (terms[0].port_count != terms[1].port_count)
		pair_by_name(rails);
	else
		for (size_t i = 0; i < terms->port_count; i++)
			add_rail(rails, &terms[0].ports[i], &terms[1].ports[i]);
	vec_for_each(rail, &rails->list)
		rail->test.wanted = wanted;
	return true;
}

static bool has_own_reason(const struct selftest *test)
{
	return test->outcome != SELFTEST_PASSED &&
	       test->outcome != SELFTEST_DESERTED;
}

/*
 * Which side's result says why the test ended: what came first, since an end
 * that stops makes the other's work fail too.
 */
static unsigned int telling_side(const struct selftest *const results[2])
{
	static const int ranks[SELFTEST_OUTCOMES] = {
		[SELFTEST_DESERTED] = 1,    [SELFTEST_OUT_OF_TIME] = 2,
		[SELFTEST_FAILED] = 3,	    [SELFTEST_ABORTED] = 4,
		[SELFTEST_UNSUPPORTED] = 5, [SELFTEST_UNPAIRED] = 6,
		[SELFTEST_ABSENT] = 7,	    [SELFTEST_CORRUPT] = 8,
	};
	const struct selftest *a = results[0], *b = results[1];

	if (has_own_reason(a) && has_own_reason(b) && a->step != b->step &&
	    a->outcome != SELFTEST_CORRUPT && b->outcome != SELFTEST_CORRUPT)
		return b->step < a->step;
	if (a->outcome != b->outcome)
		return ranks[b->outcome] > ranks[a->outcome];
	/* A host knows most about its own port. */
	return a->end == 1 && b->end == 1;
}

static void take_outcome(struct selftest *test, const struct selftest *from)
{
	test->outcome = from->outcome;
	test->step = from->step;
	test->end = from->end;
	test->error = from->error;
	test->memlock_bytes = from->memlock_bytes;
	test->transport = from->transport;
	test->window = from->window;
	memcpy(test->detail, from->detail, sizeof(test->detail));
}

/* Its names stay as planned. */
static void take_end(struct selftest_end *end, const struct selftest_end *from)
{
	struct selftest_end taken = *from;

	memcpy(taken.host, end->host, sizeof(taken.host));
	memcpy(taken.device, end->device, sizeof(taken.device));
	*end = taken;
}

void pairing_merge(struct rail *rail, const struct selftest *const results[2])
{
	unsigned int side = telling_side(results);
	const struct selftest *a = results[0], *b = results[1];
	const struct selftest *other = results[!side];
	struct selftest *test = &rail->test;

	take_end(&test->ends[0], &a->ends[0]);
	take_end(&test->ends[1], &b->ends[1]);
	if (has_own_reason(other) && other->step < SELFTEST_CONNECT &&
	    other->end != results[side]->end) {
		rail->second = *test;
		take_outcome(&rail->second, other);
	}
	take_outcome(test, results[side]);
	test->addressed = a->addressed && b->addressed;
	test->verified_bytes = a->verified_bytes + b->verified_bytes;
	test->datagrams = a->datagrams + b->datagrams;
	test->lost_datagrams = a->lost_datagrams + b->lost_datagrams;
}
