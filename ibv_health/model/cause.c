// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What can kill a job, and what to do about each. */
#include "base/text.h"
#include "model/cause.h"

static const struct {
	const char *name, *advice;
} causes[CAUSE_NONE + 1] = {
	[CAUSE_PCIE] = { "pcie",
			 "Drain the node. Reseat the card and its riser; the kernel log names the hop." },
	[CAUSE_ADAPTER] = { "adapter",
			    "Drain the node, and see its kernel log and devlink health. The adapter may need a reset, new firmware or replacing." },
	[CAUSE_LINK] = { "link",
			 "Clean, reseat or replace the cable and its transceivers, and check the switch port." },
	[CAUSE_CONGESTION] = { "congestion",
			       "A host that sends pause takes no data: look for a stalled PCIe link, CPU or driver. Pause that is received comes from the switch." },
	[CAUSE_SILENT_PORT] = { "silent_port",
				"See whether its process crashed or hung. If not, test the port with ibv_health selftest, and check its switch port and routes." },
	[CAUSE_HOST] = { "host",
			 "See whether the node panicked, hung, lost power or restarted: its console, its BMC and journalctl -b -1." },
	[CAUSE_FABRIC] = { "fabric",
			   "Find the switch that these ports share, and see its log. Leave their cables alone for now." },
	[CAUSE_SLOW_PORT] = { "slow_port",
			      "A job in lock step runs at the pace of its slowest port. Run ibv_health check on the node; reseat the cable, or for PCIe the card." },
	[CAUSE_LOSSY_PORT] = { "lossy_port",
			       "See the errors and discards of its switch port, and compare its flow control with a good node's. Test it with ibv_health selftest." },
	[CAUSE_PATH] = { "path",
			 "Do not replace anything yet. Compare the ends' addresses, routes, MTU, flow control and security group; ibv_health doctor and selftest show them." },
};

const char *cause_name(enum cause cause)
{
	return causes[cause].name;
}

enum cause cause_from_name(const char *name)
{
	enum cause cause = 0;

	while (cause < CAUSE_NONE && !text_equal(causes[cause].name, name))
		cause++;
	return cause;
}

const char *cause_advice(enum cause cause)
{
	return causes[cause].advice;
}
