// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Tells of the drops of a port and of its bond's members, and remembers the real ones. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "track/drops.h"

enum {
	/* The kernel may take a second to tell a device of its netdev's carrier. */
	TALLY_MS = 2000,
	/* Bounds the memory of a link that flaps without end. */
	MAX_DROPS = 256,
	/* A counter that stays unread for longer is taken to be gone. */
	WITNESS_MS = 10 * MINUTE_MS,
};

/* Beyond MAX_DROPS the oldest are merged, so that their number is not lost. */
static void add_drop(const struct drop_input *now, const char *member,
		     uint64_t count)
{
	struct drop newest = { now->sample->boot_ms, MIN(count, UINT32_MAX),
			       "" };
	struct port_sample *ps = now->ps;
	struct drop *drops;
	size_t first = 0;

	/*
	 * Drops in a gap that is longer than the window may lie far apart, so they
	 * count as one.
	 */
	if (newest.time_ms - ps->end_ms > now->keep_ms)
		newest.count = 1;
	snprintf(newest.member, sizeof(newest.member), "%s", member);
	*vec_push(&ps->drops) = newest;
	ps->new_drops += (int64_t)MIN(count, UINT32_MAX);
	drops = ps->drops.at;
	while (newest.time_ms - drops[first].time_ms > now->keep_ms)
		first++;
	for (; ps->drops.len - first > MAX_DROPS; first++)
		if (!strcmp(drops[first].member, drops[first + 1].member))
			drops[first + 1].count += drops[first].count;
	ps->drops.len -= first;
	memmove(drops, drops + first, ps->drops.len * sizeof(*drops));
}

static void tell_drop(const struct drop_input *now, const char *member,
		      uint64_t count)
{
	struct sample *sample = now->sample;
	struct event *event =
		events_add(&sample->events, EVENT_LINK_FLAP, sample->time_ms,
			   now->ps->device, now->ps->port,
			   "%s%s went down %" PRIu64 " time%s",
			   *member ? "its member " : "the link", member, count,
			   plural(count));

	event->member = *member ? xstrdup(member) : NULL;
	now->ps->flap_ms = sample->boot_ms;
}

static bool may_have_phy(const struct drop_input *now)
{
	return now->port && port_has_netdev_phy(now->device, now->port);
}

/*
 * A driver also takes the carrier away while it changes its rings, channels or
 * MTU, so the PHY's count decides where there is one.
 */
static bool phy_decides(const struct drop_input *now, const char *member)
{
	const struct series *phy = port_sample_find_series(
		now->ps,
		*member ? format_path(MEMBER_COUNTER "%s:" PHY_DROPS, member) :
			  PHY_DROPS,
		0);

	if (!phy || !phy->reading.known || !may_have_phy(now))
		return false;
	if (phy->read_ms == now->sample->boot_ms)
		return phy->rise.kind != RISE_UNKNOWN;
	return phy->read_ms + WITNESS_MS > now->ps->end_ms;
}

/* The port of a bond goes down only with its members. */
static bool phy_decides_for_port(const struct drop_input *now)
{
	if (!now->port || !now->port->members.len)
		return phy_decides(now, "");
	vec_for_each(member, &now->port->members)
		if (!phy_decides(now, member->netdev))
			return false;
	return true;
}

static void track_own_drops(const struct drop_input *now)
{
	struct drop_tally *tally = &now->ps->tally;
	uint64_t before = drop_tally_total(tally), fresh;

	tally->by_state += now->fell;
	vec_for_each(series, &now->ps->series)
		drop_tally_add(tally, series->info, series->rise);
	fresh = drop_tally_total(tally) - before;
	/* The tally stays open for a while, or a late witness would count a drop again. */
	if (!fresh) {
		if (now->sample->boot_ms - tally->last_ms > TALLY_MS)
			*tally = (struct drop_tally){};
		return;
	}
	tally->last_ms = now->sample->boot_ms;
	if (drop_tally_counted(tally) > before)
		tell_drop(now, "", fresh);
	if (!phy_decides_for_port(now))
		add_drop(now, "", fresh);
}

/* The drops of a bond's members, and those that a PHY has counted. */
static void track_counted_drops(const struct drop_input *now)
{
	uint64_t told_ms;

	vec_for_each(series, &now->ps->series) {
		char member[MEMBER_SIZE] = "";

		if (series->info->grade != GRADE_MEMBER_DOWN ||
		    series->rise.kind != RISE_EXACT || !series->rise.amount ||
		    !counter_member(series->name, member))
			continue;
		tell_drop(now, member, series->rise.amount);
		if (!phy_decides(now, member))
			add_drop(now, member, series->rise.amount);
	}
	told_ms = now->ps->flap_ms;
	vec_for_each(series, &now->ps->series) {
		char member[MEMBER_SIZE] = "";

		if (series->rise.kind != RISE_EXACT || !series->rise.amount ||
		    strcmp(series->info->name, PHY_DROPS) || !may_have_phy(now))
			continue;
		counter_member(series->name, member);
		if (told_ms + series->span_ms <= series->read_ms)
			tell_drop(now, member, series->rise.amount);
		add_drop(now, member, series->rise.amount);
	}
}

/* Takes back the newest drop of that link, if it was seen after after_ms. */
static void excuse_drop(struct port_sample *ps, const char *member,
			uint64_t after_ms)
{
	for (size_t i = ps->drops.len; i--;) {
		struct drop *drop = &ps->drops.at[i];

		if (drop->count && drop->time_ms > after_ms &&
		    !strcmp(drop->member, member)) {
			drop->count--;
			ps->new_drops--;
			break;
		}
	}
	vec_remove_if(drop, &ps->drops, !drop->count, (void)0);
}

/* One drop for each setting, so that a change cannot hide a link that flaps. */
static void excuse_setting(const struct drop_input *now,
			   struct changed_setting setting)
{
	char member[MEMBER_SIZE] = "";

	counter_member(setting.name, member);
	if (phy_decides(now, member))
		return;
	excuse_drop(now->ps, member, setting.before_ms);
	if (*member)
		excuse_drop(now->ps, "", setting.before_ms);
}

void track_drops(const struct drop_input *now)
{
	track_own_drops(now);
	track_counted_drops(now);
	vec_for_each(setting, &now->changed)
		excuse_setting(now, *setting);
}
