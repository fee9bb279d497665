/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a port is for. Only network ports lead to other hosts by a cable of their own. */
#ifndef IBV_HEALTH_MODEL_ROLE_H
#define IBV_HEALTH_MODEL_ROLE_H

enum port_role {
	PORT_NETWORK,
	PORT_VIRTUAL, /* a VF, whose parent is in sight */
	PORT_REPRESENTOR, /* a switchdev port other than the uplink */
	PORT_MANAGEMENT, /* an SMI sub-device, or an NVSwitch bridge */
	PORT_FOREIGN, /* of a device that this container was not given */
	PORT_ROLES
};

/*
 * The NVSwitch bridge of an HGX board: four InfiniBand functions of one
 * ConnectX-7 at 100 Gb/s, of which some may not run a subnet manager. Only root
 * can read the VPD that says so outright.
 */
#define BRIDGE_TYPE "MT4129"
#define BRIDGE_FUNCTIONS 4
#define BRIDGE_MBPS 100000
#define CAP_SM_DISABLED 0x400

#endif
