/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The points in a device's life at which the version report joins a driver
 * whose source knows nothing of it.
 */

#ifndef _EFA_HOST_INFO_ATTACH_H_
#define _EFA_HOST_INFO_ATTACH_H_

#include "efa.h"

void efa_attach_probed(struct efa_com_dev *edev,
		       const struct efa_admin_host_info *hinf, int err);
void efa_attach_register(struct ib_device *ibdev);
void efa_attach_stop(struct efa_com_dev *edev);

#endif /* _EFA_HOST_INFO_ATTACH_H_ */
