/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Every finding: its identifier, its code, its default severity, its step in
 * doctor, its advice, and how its fault ends. That is a state unless the row says
 * otherwise, and without sources to rest on it ends as soon as it is not found.
 * Among findings of one severity, an earlier row is reported first.
 */
/* clang-format off */
FINDING(HOST_UNREACHABLE, "host_unreachable", UNKNOWN, PORTS,
	"It may be healthy or not. See whether it is up, lets you in and has the program, and ask again.")
FINDING(NO_DEVICES, "no_devices", UNKNOWN, MODULES,
	"Is the adapter's driver loaded? Run ibv_health doctor.")
FINDING(EFA_ADMIN_QUEUE_DEAD, "efa_admin_queue_dead", CRITICAL, EFA,
	"No process can open the device until the efa driver is reloaded or the node restarts.",
	.rests_on = FROM(DEVICE_COUNTERS))
FINDING(TOO_FEW_PORTS, "too_few_ports", CRITICAL, PORTS,
	"See the findings for each port. If a device is missing, run ibv_health doctor.")
FINDING(PORT_MISSING, "port_missing", CRITICAL, PORTS,
	"The adapter is gone, renamed or without its driver: see lspci and the kernel log.")
FINDING(DEVICE_OPEN_FAILED, "device_open_failed", CRITICAL, OPEN,
	"Jobs cannot use this device. Look for driver or firmware errors in the kernel log.",
	.rests_on = FROM(OPEN))
FINDING(DEVICE_TIMEOUT, "device_timeout", UNKNOWN, OPEN,
	"The driver or firmware is stuck: see the kernel log. It may need a reset or a restart.")
FINDING(SOURCE_UNREADABLE, "source_unreadable", UNKNOWN, PORTS,
	"What it would show was not judged. A driver or a file system is stuck or failing: see the kernel log.")
FINDING(PORT_UNREADABLE, "port_unreadable", UNKNOWN, PORTS,
	"The driver would not give these values: see the kernel log.")
FINDING(IBSTAT_ERROR, "ibstat_error", UNKNOWN, PORTS,
	"The saved text may lack devices. Run ibv_health check on that host.")
FINDING(PORT_DOWN, "port_down", WARNING, PORTS,
	"There is no link: check the cable, its transceivers and the switch port.",
	.rests_on = FROM(LINK))
FINDING(PORT_DISABLED, "port_disabled", WARNING, PORTS,
	"It has no cable, or is administratively disabled (see ibportstate). If it is unused, leave it out with --exclude.",
	.rests_on = FROM(LINK))
FINDING(PORT_NOT_ACTIVE, "port_not_active", WARNING, PORTS,
	"The link is up, but no subnet manager has configured the port: check that one runs and reaches it.",
	.rests_on = FROM(LINK))
FINDING(ROCE_DISABLED, "roce_disabled", WARNING, PORTS,
	"On mlx5, see enable_roce in: devlink dev param show. If jobs do not use the port, leave it out with --exclude.",
	.rests_on = FROM(ROLE))
FINDING(RATE_LOW, "rate_low", CRITICAL, PORTS,
	"If it should be faster: the adapter, the cable and the switch port must each offer that rate.",
	.rests_on = FROM(LINK))
FINDING(WIDTH_LOW, "width_low", CRITICAL, PORTS,
	"Either lanes are down, or the cable or the switch port is split: compare with a good node.",
	.rests_on = FROM(LINK))
FINDING(MTU_LOW, "mtu_low", CRITICAL, PORTS,
	"On RoCE raise the netdev's MTU; on InfiniBand check the subnet manager's settings.",
	.rests_on = FROM(LINK))
FINDING(LINK_FLAP, "link_flap", WARNING, PORTS,
	"Reseat or replace the cable and check the switch port. After a repair, run: ibv_health repaired",
	.lifetime = LIFETIME_EVENT, .rests_on = FROM(LINK))
FINDING(BOND_DEGRADED, "bond_degraded", WARNING, PORTS,
	"Check that member's cable, transceivers and switch port.",
	.rests_on = FROM(BOND))
FINDING(PORT_DIFFERS, "port_differs", WARNING, PORTS,
	"Reseat or replace the cable, and check the switch port. If it is meant to be so, give it a min_rate, as ibv_health baseline does.",
	.rests_on = FROM(LINK))
FINDING(COUNTER_ERRORS, "counter_errors", WARNING, PORTS,
	"The link corrupts data: clean, reseat or replace the cable and its transceivers.",
	.lifetime = LIFETIME_EVENT)
FINDING(FIRMWARE_ERRORS, "firmware_errors", WARNING, FIRMWARE,
	"Queue pairs may have been lost. See devlink health and the kernel log.",
	.lifetime = LIFETIME_EVENT)
FINDING(PCIE_ERRORS, "pcie_errors", WARNING, PCIE,
	"It is on the way from the adapter to its root port; the kernel log names the hop. Reseat the card and its riser.",
	.lifetime = LIFETIME_EVENT)
FINDING(KERNEL_LOG, "kernel_log", WARNING, LOG,
	"For the lines around it, run: dmesg",
	.lifetime = LIFETIME_EVENT, .rests_on = FROM(FUNCTION))
FINDING(FEC_ERRORS, "fec_errors", WARNING, ETHERNET,
	"The link is at the edge of its error correction: clean, reseat or replace the cable and its transceivers.",
	.lifetime = LIFETIME_EVENT)
FINDING(PAUSE_STORM, "pause_storm", WARNING, ETHERNET,
	"The adapter paused its link for long because the host took no data: look for a stalled PCIe link, CPU or driver.",
	.lifetime = LIFETIME_EVENT)
FINDING(TEMPERATURE_HIGH, "temperature_high", WARNING, FIRMWARE,
	"Check the fans and the air flow over the card.",
	.rests_on = FROM(TEMPERATURE))
FINDING(PCI_WITHOUT_DEVICE, "pci_without_device", WARNING, PCI,
	"Its driver did not bring it up: see the kernel log, and ibv_health doctor.",
	.rests_on = FROM(PCI))
FINDING(FIRMWARE_MISMATCH, "firmware_mismatch", WARNING, FIRMWARE,
	"Install the same firmware on every adapter of this kind.",
	.rests_on = FROM(IDENTITY))
FINDING(BASELINE_DIFFERS, "baseline_differs", WARNING, PORTS,
	"Make it like the good node; or if the change is meant, run ibv_health baseline again.",
	.rests_on = FROM(LINK))
FINDING(GPU_UNKNOWN, "gpu_unknown", WARNING, PORTS,
	"No count or rate was expected. Load the GPU's driver, name the product, or add a [gpu NAME] section.")
FINDING(STATE_FILE_ERROR, "state_file_error", UNKNOWN, PORTS,
	"Counters and link drops since the last run were not judged. Mend or remove the state file.")
FINDING(VERBS_UNAVAILABLE, "verbs_unavailable", NOTICE, OPEN,
	"Jobs of this user could not open it either. Run ibv_health doctor.")
FINDING(MINIMUM_UNCHECKED, "minimum_unchecked", NOTICE, PORTS,
	"EFA's driver reports a constant rate and width, not a measurement.")
FINDING(CONGESTION, "congestion", NOTICE, ETHERNET,
	"Pause that is received, and marks, come from the network; pause that is sent says that this host cannot keep up.",
	.lifetime = LIFETIME_EVENT)
FINDING(COUNTER_SATURATED, "counter_saturated", NOTICE, PORTS,
	"It counts again once it is cleared, as by perfquery -R; ibv_health never clears a counter.")
FINDING(COUNTERS_UNJUDGED, "counters_unjudged", NOTICE, PORTS,
	"They may be old. To see whether they still rise, run: ibv_health check --window 1m")
FINDING(COUNTER_RESET, "counter_reset", NOTICE, PORTS,
	"Something else cleared it, or the driver was reloaded; what it counted meanwhile is lost.",
	.lifetime = LIFETIME_EVENT)

#include "model/setup_codes.h"
#include "model/selftest_codes.h"
