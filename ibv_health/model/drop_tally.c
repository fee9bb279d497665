// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* How many times a link went down, by all of its witnesses. */
#include <sys/param.h>

#include "base/text.h"
#include "model/drop_tally.h"

void drop_tally_add(struct drop_tally *tally, const struct counter_info *info,
		    struct rise rise)
{
	if (info->grade != GRADE_LINK_DOWN)
		return;
	if (!text_after(info->name, "netdev_"))
		tally->by_device = add_capped(tally->by_device, rise.amount);
	/* A netdev that is made anew starts without a carrier, and counts that. */
	else if (rise.kind != RISE_AFTER_RESET)
		tally->by_netdev = add_capped(tally->by_netdev, rise.amount);
}

uint64_t drop_tally_counted(const struct drop_tally *tally)
{
	return MAX(tally->by_device, tally->by_netdev);
}

uint64_t drop_tally_total(const struct drop_tally *tally)
{
	return MAX(tally->by_state, drop_tally_counted(tally));
}
