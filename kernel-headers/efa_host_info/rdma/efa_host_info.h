/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-2-Clause) */
/*
 * How userspace tells the EFA driver its version: two optional attributes of
 * UVERBS_METHOD_GET_CONTEXT, which a driver that does not know them skips.
 */

#ifndef EFA_HOST_INFO_ABI_H
#define EFA_HOST_INFO_ABI_H

#include <linux/types.h>

/*
 * The last two driver attribute ids, as others are assigned from the first.
 * The magic number tells this use of them from any other.
 */
enum efa_host_info_attrs {
	EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_CMD = 0x101d,
	EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_RESP = 0x101e,
};

#define EFA_HOST_INFO_MAGIC	0x48414645 /* "EFAH" in little-endian */
#define EFA_HOST_INFO_FORMAT	1
#define EFA_HOST_INFO_VER_LEN	32

enum efa_host_info_flags {
	/* Neither record nor send: the opener only inspects the device. */
	EFA_HOST_INFO_FLAG_MONITOR = 1 << 0,
};

struct efa_ibv_host_info_cmd {
	__u32 magic;
	__u16 format;
	__u16 flags;
	/* 1 to 31 characters of [0-9A-Za-z.+~_-], padded with NULs */
	char userspace_ver[EFA_HOST_INFO_VER_LEN];
};

enum efa_host_info_status {
	/* Never written by the driver */
	EFA_HOST_INFO_NOT_ACKNOWLEDGED = 0,
	EFA_HOST_INFO_INVALID = 1,
	EFA_HOST_INFO_RECORDED = 2,
	EFA_HOST_INFO_UNSUPPORTED = 3,
	EFA_HOST_INFO_SENT = 4,
	EFA_HOST_INFO_ALREADY_SENT = 5,
	EFA_HOST_INFO_HELD = 6,
	EFA_HOST_INFO_DEVICE_ERROR = 7,
	EFA_HOST_INFO_IGNORED = 8,
};

struct efa_ibv_host_info_resp {
	__u32 magic;
	__u16 format;
	__u16 status;
	/* Positive with EFA_HOST_INFO_DEVICE_ERROR, otherwise 0 */
	__s32 device_errno;
	__u32 reserved;
};

#endif /* EFA_HOST_INFO_ABI_H */
