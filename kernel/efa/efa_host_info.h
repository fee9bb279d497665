/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Which userspace versions have opened a device, and which it has been told of.
 */

#ifndef _EFA_HOST_INFO_H_
#define _EFA_HOST_INFO_H_

#include <linux/list.h>
#include <linux/spinlock.h>
#include <linux/sysfs.h>
#include <linux/uidgid.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include <rdma/efa_host_info.h>
#include <rdma/uverbs_ioctl.h>

#include "efa_com_cmd.h"

/* Any user can open the device, so all that an open can consume is bounded. */
#define EFA_HOST_INFO_ROWS		32
#define EFA_HOST_INFO_MAX_SENDS		16
#define EFA_HOST_INFO_BURST		4
#define EFA_HOST_INFO_INTERVAL		(2 * HZ)
/* How long an opener waits to hear what became of its version */
#define EFA_HOST_INFO_WAIT		(5 * HZ)

struct efa_dev;
struct efa_host_info_msg;

struct efa_host_info_row {
	char version[EFA_HOST_INFO_VER_LEN];
	u64 opens;
	u64 last_used;
	u32 live;
};

struct efa_host_info_send {
	char version[EFA_HOST_INFO_VER_LEN];
	/* Whose share of the queue this place counts against */
	kuid_t user;
};

/* What has become of one version */
enum efa_version_state {
	EFA_VERSION_UNSUPPORTED,
	EFA_VERSION_SENT,
	EFA_VERSION_FAILED,
	EFA_VERSION_STOPPED,
	EFA_VERSION_RECORDED,
	EFA_VERSION_PENDING,
	EFA_VERSION_CAPPED,
};

struct efa_host_info {
	struct efa_dev *dev;
	/* Protects the table, the queue and its limits; not held across a command. */
	spinlock_t lock;

	struct efa_host_info_row rows[EFA_HOST_INFO_ROWS];
	struct efa_host_info_row unreported;
	struct efa_host_info_row invalid;
	/* Evicted rows, and opens that found every row in use */
	struct efa_host_info_row other;
	u64 clock;

	/*
	 * The queue only grows, and its first @sent versions are done. Keeping
	 * it apart from the table means that an eviction can neither lose a
	 * send nor cause a second one.
	 */
	struct efa_host_info_send queue[EFA_HOST_INFO_MAX_SENDS];
	unsigned int queued;
	unsigned int sent;
	u64 burst_restored_at;
	/* Why nothing more is sent, and whether that is queue[sent]'s failure */
	int error;
	bool send_failed;
	bool supported;

	/*
	 * The device may read @msg, and the admin interrupt may write @reply,
	 * after the command has timed out. Both outlive the admin queue.
	 */
	struct efa_host_info_msg *msg;
	dma_addr_t msg_dma;
	struct efa_admin_set_feature_resp reply;

	struct delayed_work work;
	wait_queue_head_t openers;
	struct list_head node;
};

/* Defined by the code that owns the struct and makes the calls below */
struct efa_host_info *efa_host_info_of(struct efa_dev *dev);

/* efa_host_info.c */
extern const struct uapi_definition efa_host_info_uapi_defs[];
struct efa_host_info_row *efa_host_info_open(struct efa_host_info *hi,
					     struct ib_udata *udata);
void efa_host_info_close(struct efa_host_info *hi, struct efa_host_info_row *row);

/* efa_host_info_send.c */
void efa_host_info_init(struct efa_host_info *hi, struct efa_dev *dev);
void efa_host_info_probed(struct efa_host_info *hi,
			  const struct efa_admin_host_info *hinf, int err);
void efa_host_info_stop(struct efa_host_info *hi);
void efa_host_info_send(struct efa_host_info *hi, const char *version,
			struct efa_ibv_host_info_resp *resp);
bool efa_host_info_enabled(void);
int efa_host_info_error(struct efa_host_info *hi);
enum efa_version_state efa_host_info_state(struct efa_host_info *hi,
					   const char *version);

/* efa_host_info_sysfs.c */
extern const struct attribute_group efa_host_info_group;

#endif /* _EFA_HOST_INFO_H_ */
