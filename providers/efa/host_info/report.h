/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The provider's hook for reporting its version. */

#ifndef __EFA_HOST_INFO_REPORT_H__
#define __EFA_HOST_INFO_REPORT_H__

#include "efadv_host_info.h"

struct efa_alloc_ucontext;
struct efa_alloc_ucontext_resp;
struct efa_context;

#define EFA_VERSION_NOT_OFFERED (-1)

/*
 * ibv_cmd_get_context() with our version attached. Returns 0, the errno with
 * which the open failed, or EFA_VERSION_NOT_OFFERED if the driver has not been
 * asked and the caller is to make the ordinary call.
 */
int efa_get_context_with_version(struct efa_context *ctx,
				 const struct efa_alloc_ucontext *cmd,
				 struct efa_alloc_ucontext_resp *resp);

#endif /* __EFA_HOST_INFO_REPORT_H__ */
