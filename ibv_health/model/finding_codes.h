/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Every finding: its identifier, its code, its default severity and advice.
 * Among findings of one severity, an earlier row is reported first.
 */
/* clang-format off */
FINDING(NO_DEVICES, "no_devices", UNKNOWN,
	"Is the adapter's driver loaded? Run ibv_health doctor.")
FINDING(EFA_ADMIN_QUEUE_DEAD, "efa_admin_queue_dead", CRITICAL,
	"No process can open the device until the efa driver is reloaded or the node restarts.")
FINDING(TOO_FEW_PORTS, "too_few_ports", CRITICAL,
	"See the findings for each port. If a device is missing, run ibv_health doctor.")
FINDING(PORT_MISSING, "port_missing", CRITICAL,
	"The adapter is gone, renamed or without its driver: see lspci and the kernel log.")
FINDING(DEVICE_OPEN_FAILED, "device_open_failed", CRITICAL,
	"Jobs cannot use this device. Look for driver or firmware errors in the kernel log.")
FINDING(DEVICE_TIMEOUT, "device_timeout", UNKNOWN,
	"The driver or firmware is stuck: see the kernel log. It may need a reset or a restart.")
FINDING(PORT_UNREADABLE, "port_unreadable", UNKNOWN,
	"The driver would not give these values: see the kernel log.")
FINDING(IBSTAT_ERROR, "ibstat_error", UNKNOWN,
	"The saved text may lack devices. Run ibv_health check on that host.")
FINDING(PORT_DOWN, "port_down", WARNING,
	"There is no link: check the cable, its transceivers and the switch port.")
FINDING(PORT_DISABLED, "port_disabled", WARNING,
	"The port is administratively disabled: enable it with ibportstate, or leave it out with --exclude.")
FINDING(PORT_NOT_ACTIVE, "port_not_active", WARNING,
	"The link is up, but no subnet manager has configured the port: check that one runs and reaches it.")
FINDING(RATE_LOW, "rate_low", CRITICAL,
	"The link trained at a lower speed: check the cable's rating and the switch port's settings.")
FINDING(WIDTH_LOW, "width_low", CRITICAL,
	"Some lanes are down: reseat or replace the cable.")
FINDING(MTU_LOW, "mtu_low", CRITICAL,
	"On RoCE raise the netdev's MTU; on InfiniBand check the subnet manager's settings.")
FINDING(LINK_FLAP, "link_flap", WARNING,
	"Reseat or replace the cable and check the switch port. This clears by itself once the link is quiet.")
FINDING(COUNTER_ERRORS, "counter_errors", WARNING,
	"The link corrupts data: clean, reseat or replace the cable and its transceivers.")
FINDING(PCI_WITHOUT_DEVICE, "pci_without_device", WARNING,
	"Its driver did not bring it up: see the kernel log, and ibv_health doctor.")
FINDING(FIRMWARE_MISMATCH, "firmware_mismatch", WARNING,
	"Install the same firmware on every adapter of this kind.")
FINDING(STATE_FILE_ERROR, "state_file_error", UNKNOWN,
	"Counters and link drops since the last run were not judged. Mend or remove the state file.")
FINDING(VERBS_UNAVAILABLE, "verbs_unavailable", NOTICE,
	"Jobs of this user could not open it either. Run ibv_health doctor.")
FINDING(MINIMUM_UNCHECKED, "minimum_unchecked", NOTICE,
	"EFA's driver reports a constant rate and width, not a measurement.")
FINDING(COUNTER_SATURATED, "counter_saturated", NOTICE,
	"It counts again once it is cleared, as by perfquery -R; ibv_health never clears a counter.")
FINDING(COUNTER_RESET, "counter_reset", NOTICE,
	"Something else cleared it, or the driver was reloaded; what it counted meanwhile is lost.")

#include "model/setup_codes.h"
#include "model/selftest_codes.h"
