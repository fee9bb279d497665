/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Every finding: its identifier, its code, its default severity, its step in
 * doctor, and its advice.
 * Among findings of one severity, an earlier row is reported first.
 */
/* clang-format off */
FINDING(HOST_UNREACHABLE, "host_unreachable", UNKNOWN, "ports",
	"It may be healthy or not. See whether it is up, lets you in and has the program, and ask again.")
FINDING(NO_DEVICES, "no_devices", UNKNOWN, "modules",
	"Is the adapter's driver loaded? Run ibv_health doctor.")
FINDING(EFA_ADMIN_QUEUE_DEAD, "efa_admin_queue_dead", CRITICAL, "efa",
	"No process can open the device until the efa driver is reloaded or the node restarts.")
FINDING(TOO_FEW_PORTS, "too_few_ports", CRITICAL, "ports",
	"See the findings for each port. If a device is missing, run ibv_health doctor.")
FINDING(PORT_MISSING, "port_missing", CRITICAL, "ports",
	"The adapter is gone, renamed or without its driver: see lspci and the kernel log.")
FINDING(DEVICE_OPEN_FAILED, "device_open_failed", CRITICAL, "open",
	"Jobs cannot use this device. Look for driver or firmware errors in the kernel log.")
FINDING(DEVICE_TIMEOUT, "device_timeout", UNKNOWN, "open",
	"The driver or firmware is stuck: see the kernel log. It may need a reset or a restart.")
FINDING(SOURCE_UNREADABLE, "source_unreadable", UNKNOWN, "ports",
	"What it would show was not judged. A driver or a file system is stuck or failing: see the kernel log.")
FINDING(PORT_UNREADABLE, "port_unreadable", UNKNOWN, "ports",
	"The driver would not give these values: see the kernel log.")
FINDING(IBSTAT_ERROR, "ibstat_error", UNKNOWN, "ports",
	"The saved text may lack devices. Run ibv_health check on that host.")
FINDING(PORT_DOWN, "port_down", WARNING, "ports",
	"There is no link: check the cable, its transceivers and the switch port.")
FINDING(PORT_DISABLED, "port_disabled", WARNING, "ports",
	"It has no cable, or is administratively disabled (see ibportstate). If it is unused, leave it out with --exclude.")
FINDING(PORT_NOT_ACTIVE, "port_not_active", WARNING, "ports",
	"The link is up, but no subnet manager has configured the port: check that one runs and reaches it.")
FINDING(RATE_LOW, "rate_low", CRITICAL, "ports",
	"If it should be faster: the adapter, the cable and the switch port must each offer that rate.")
FINDING(WIDTH_LOW, "width_low", CRITICAL, "ports",
	"Either lanes are down, or the cable or the switch port is split: compare with a good node.")
FINDING(MTU_LOW, "mtu_low", CRITICAL, "ports",
	"On RoCE raise the netdev's MTU; on InfiniBand check the subnet manager's settings.")
FINDING(LINK_FLAP, "link_flap", WARNING, "ports",
	"Reseat or replace the cable and check the switch port. This clears by itself once the link is quiet.")
FINDING(BOND_DEGRADED, "bond_degraded", WARNING, "ports",
	"Check that member's cable, transceivers and switch port.")
FINDING(COUNTER_ERRORS, "counter_errors", WARNING, "ports",
	"The link corrupts data: clean, reseat or replace the cable and its transceivers.")
FINDING(FIRMWARE_ERRORS, "firmware_errors", WARNING, "firmware",
	"Queue pairs may have been lost. See devlink health and the kernel log.")
FINDING(PCIE_ERRORS, "pcie_errors", WARNING, "pcie",
	"It is on the way from the adapter to its root port; the kernel log names the hop. Reseat the card and its riser.")
FINDING(KERNEL_LOG, "kernel_log", WARNING, "log",
	"For the lines around it, run: dmesg")
FINDING(FEC_ERRORS, "fec_errors", WARNING, "ethernet",
	"The link is at the edge of its error correction: clean, reseat or replace the cable and its transceivers.")
FINDING(PAUSE_STORM, "pause_storm", WARNING, "ethernet",
	"The adapter paused its link for long because the host took no data: look for a stalled PCIe link, CPU or driver.")
FINDING(TEMPERATURE_HIGH, "temperature_high", WARNING, "firmware",
	"Check the fans and the air flow over the card.")
FINDING(PCI_WITHOUT_DEVICE, "pci_without_device", WARNING, "pci",
	"Its driver did not bring it up: see the kernel log, and ibv_health doctor.")
FINDING(FIRMWARE_MISMATCH, "firmware_mismatch", WARNING, "firmware",
	"Install the same firmware on every adapter of this kind.")
FINDING(BASELINE_DIFFERS, "baseline_differs", WARNING, "ports",
	"Make it like the good node; or if the change is meant, run ibv_health baseline again.")
FINDING(GPU_UNKNOWN, "gpu_unknown", WARNING, "ports",
	"No count or rate was expected. Load the GPU's driver, name the product, or add a [gpu NAME] section.")
FINDING(STATE_FILE_ERROR, "state_file_error", UNKNOWN, "ports",
	"Counters and link drops since the last run were not judged. Mend or remove the state file.")
FINDING(VERBS_UNAVAILABLE, "verbs_unavailable", NOTICE, "open",
	"Jobs of this user could not open it either. Run ibv_health doctor.")
FINDING(MINIMUM_UNCHECKED, "minimum_unchecked", NOTICE, "ports",
	"EFA's driver reports a constant rate and width, not a measurement.")
FINDING(CONGESTION, "congestion", NOTICE, "ethernet",
	"Pause that is received, and marks, come from the network; pause that is sent says that this host cannot keep up.")
FINDING(COUNTER_SATURATED, "counter_saturated", NOTICE, "ports",
	"It counts again once it is cleared, as by perfquery -R; ibv_health never clears a counter.")
FINDING(COUNTER_RESET, "counter_reset", NOTICE, "ports",
	"Something else cleared it, or the driver was reloaded; what it counted meanwhile is lost.")

#include "model/setup_codes.h"
#include "model/selftest_codes.h"
