/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What became of the version that libefa reported when it opened a device. */

#ifndef __EFADV_HOST_INFO_H__
#define __EFADV_HOST_INFO_H__

#include <stdint.h>

#include <infiniband/verbs.h>

#ifdef __cplusplus
extern "C" {
#endif

enum efadv_host_info_status {
	EFADV_HOST_INFO_NOT_ACKNOWLEDGED = 0,
	EFADV_HOST_INFO_INVALID = 1,
	EFADV_HOST_INFO_RECORDED = 2,
	EFADV_HOST_INFO_UNSUPPORTED = 3,
	EFADV_HOST_INFO_SENT = 4,
	EFADV_HOST_INFO_ALREADY_SENT = 5,
	EFADV_HOST_INFO_HELD = 6,
	EFADV_HOST_INFO_DEVICE_ERROR = 7,
	EFADV_HOST_INFO_IGNORED = 8,
};

struct efadv_host_info_attr {
	uint64_t comp_mask;
	uint32_t status;
	int32_t device_errno;
	char userspace_ver[32];
};

int efadv_query_host_info(struct ibv_context *ibvctx,
			  struct efadv_host_info_attr *attr, uint32_t inlen);

#ifdef __cplusplus
}
#endif

#endif /* __EFADV_HOST_INFO_H__ */
