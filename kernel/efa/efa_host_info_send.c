// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Passes each distinct userspace version to the device once, within a rate
 * limit and a lifetime cap, and stops for good at the first device error.
 */

#include <linux/dma-mapping.h>
#include <linux/jiffies.h>
#include <linux/moduleparam.h>
#include <linux/string.h>

#include "efa.h"

struct efa_host_info_msg {
	struct efa_admin_host_info probed;
	char userspace_ver[EFA_HOST_INFO_VER_LEN];
};

static LIST_HEAD(efa_host_info_list);
static DEFINE_MUTEX(efa_host_info_list_lock);

/* Off by default: one unanswered command closes the admin queue to everyone. */
static bool send_userspace_version;

static int efa_send_param_set(const char *val, const struct kernel_param *kp)
{
	struct efa_host_info *hi;
	int err;

	err = param_set_bool(val, kp);
	if (err)
		return err;

	mutex_lock(&efa_host_info_list_lock);
	list_for_each_entry(hi, &efa_host_info_list, node)
		mod_delayed_work(system_long_wq, &hi->work, 0);
	mutex_unlock(&efa_host_info_list_lock);

	return 0;
}

static const struct kernel_param_ops efa_send_param_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = efa_send_param_set,
	.get = param_get_bool,
};

module_param_cb(send_userspace_version, &efa_send_param_ops,
		&send_userspace_version, 0644);
MODULE_PARM_DESC(send_userspace_version,
		 "Send the versions that userspace reports to the device (default: N)");

bool efa_host_info_enabled(void)
{
	return READ_ONCE(send_userspace_version);
}

/* Returns hi->queued for a version that is not in the queue. */
static unsigned int efa_queue_index(struct efa_host_info *hi, const char *version)
{
	unsigned int i;

	for (i = 0; i < hi->queued; i++)
		if (!strcmp(hi->queue[i], version))
			break;

	return i;
}

enum efa_version_state efa_host_info_state(struct efa_host_info *hi,
					   const char *version)
{
	unsigned int i = efa_queue_index(hi, version);

	lockdep_assert_held(&hi->lock);

	if (!hi->supported)
		return EFA_VERSION_UNSUPPORTED;
	if (i < hi->sent)
		return EFA_VERSION_SENT;
	if (hi->error)
		return i == hi->sent && i < hi->queued ? EFA_VERSION_FAILED :
							 EFA_VERSION_STOPPED;
	if (!efa_host_info_enabled())
		return EFA_VERSION_RECORDED;

	return i < EFA_HOST_INFO_MAX_SENDS ? EFA_VERSION_PENDING : EFA_VERSION_CAPPED;
}

/* Queues @version if it is still to be sent, and returns its state. */
static enum efa_version_state efa_enqueue(struct efa_host_info *hi,
					  const char *version)
{
	enum efa_version_state state = efa_host_info_state(hi, version);

	if (state == EFA_VERSION_PENDING && efa_queue_index(hi, version) == hi->queued)
		memcpy(hi->queue[hi->queued++], version, EFA_HOST_INFO_VER_LEN);

	return state;
}

/*
 * Sends the first version that waits, if the rate limit allows it, and leaves
 * the rest to the work item. Returns the version that it sent, or NULL.
 */
static const char *efa_send_next(struct efa_dev *dev)
{
	const u64 slack = (EFA_HOST_INFO_BURST - 1) * EFA_HOST_INFO_INTERVAL;
	struct efa_host_info *hi = &dev->host_info;
	struct efa_admin_set_feature_resp resp = {};
	struct efa_admin_set_feature_cmd cmd = {};
	u64 now = get_jiffies_64();
	const char *version;
	bool waiting;
	int err;

	lockdep_assert_held(&hi->send_lock);

	spin_lock(&hi->lock);
	waiting = hi->sent < hi->queued && !hi->error;
	spin_unlock(&hi->lock);
	if (!waiting || hi->removed || !efa_host_info_enabled())
		return NULL;

	if (time_after64(hi->burst_restored_at, now + slack)) {
		queue_delayed_work(system_long_wq, &hi->work,
				   hi->burst_restored_at - slack - now);
		return NULL;
	}
	hi->burst_restored_at = max(hi->burst_restored_at, now) + EFA_HOST_INFO_INTERVAL;

	version = hi->queue[hi->sent];
	memcpy(hi->msg->userspace_ver, version, EFA_HOST_INFO_VER_LEN);
	err = efa_com_set_feature_ex(&dev->edev, &resp, &cmd, EFA_ADMIN_HOST_INFO,
				     hi->msg_dma, sizeof(*hi->msg));

	spin_lock(&hi->lock);
	hi->error = err;
	if (!err)
		hi->sent++;
	waiting = hi->sent < hi->queued;
	spin_unlock(&hi->lock);

	if (err) {
		ibdev_warn(&dev->ibdev,
			   "Device did not take userspace version %s (%d), sending no more\n",
			   version, err);
		return NULL;
	}
	if (waiting)
		queue_delayed_work(system_long_wq, &hi->work, 0);

	return version;
}

/* Catches up on what the rate limit or the module parameter has held back. */
static void efa_send_work(struct work_struct *work)
{
	struct efa_dev *dev = container_of(to_delayed_work(work), struct efa_dev,
					   host_info.work);
	struct efa_host_info *hi = &dev->host_info;
	unsigned int i;

	mutex_lock(&hi->send_lock);

	/* The cap may not cover the whole table, so versions in use go first. */
	spin_lock(&hi->lock);
	for (i = 0; i < ARRAY_SIZE(hi->rows); i++)
		if (hi->rows[i].live)
			efa_enqueue(hi, hi->rows[i].version);
	for (i = 0; i < ARRAY_SIZE(hi->rows); i++)
		if (hi->rows[i].opens)
			efa_enqueue(hi, hi->rows[i].version);
	spin_unlock(&hi->lock);

	efa_send_next(dev);
	mutex_unlock(&hi->send_lock);
}

/**
 * efa_host_info_send - Send an opener's version, now or when the limits allow
 * @dev: EFA device
 * @version: a valid version, padded to EFA_HOST_INFO_VER_LEN
 * @resp: gets the status and the device's errno
 *
 * Issues at most one admin command, and waits for none unless @version is
 * still to be sent.
 */
void efa_host_info_send(struct efa_dev *dev, const char *version,
			struct efa_ibv_host_info_resp *resp)
{
	static const u16 statuses[] = {
		[EFA_VERSION_UNSUPPORTED] = EFA_HOST_INFO_UNSUPPORTED,
		[EFA_VERSION_SENT] = EFA_HOST_INFO_ALREADY_SENT,
		[EFA_VERSION_FAILED] = EFA_HOST_INFO_DEVICE_ERROR,
		[EFA_VERSION_STOPPED] = EFA_HOST_INFO_DEVICE_ERROR,
		[EFA_VERSION_RECORDED] = EFA_HOST_INFO_RECORDED,
		[EFA_VERSION_PENDING] = EFA_HOST_INFO_HELD,
		[EFA_VERSION_CAPPED] = EFA_HOST_INFO_HELD,
	};
	struct efa_host_info *hi = &dev->host_info;
	enum efa_version_state state;
	const char *sent = NULL;

	spin_lock(&hi->lock);
	state = efa_enqueue(hi, version);
	if (state == EFA_VERSION_PENDING) {
		spin_unlock(&hi->lock);

		mutex_lock(&hi->send_lock);
		sent = efa_send_next(dev);
		mutex_unlock(&hi->send_lock);

		spin_lock(&hi->lock);
		state = efa_host_info_state(hi, version);
	}

	resp->status = sent && !strcmp(sent, version) ? EFA_HOST_INFO_SENT : statuses[state];
	if (resp->status == EFA_HOST_INFO_DEVICE_ERROR)
		resp->device_errno = -hi->error;
	spin_unlock(&hi->lock);
}

void efa_host_info_init(struct efa_dev *dev)
{
	struct efa_host_info *hi = &dev->host_info;

	spin_lock_init(&hi->lock);
	mutex_init(&hi->send_lock);
	INIT_DELAYED_WORK(&hi->work, efa_send_work);
	hi->burst_restored_at = get_jiffies_64();
	hi->supported = efa_com_check_supported_feature_id(&dev->edev,
							   EFA_ADMIN_HOST_INFO);
	/* Until efa_host_info_keep() has a message to send */
	if (hi->supported)
		hi->error = -ENOMEM;

	mutex_lock(&efa_host_info_list_lock);
	list_add(&hi->node, &efa_host_info_list);
	mutex_unlock(&efa_host_info_list_lock);
}

/**
 * efa_host_info_keep - Keep the probe-time message, which starts each later one
 * @dev: EFA device, not yet registered
 * @hinf: the message
 *
 * The buffer outlives the device's last reset, so a command that timed out
 * cannot leave the device reading freed memory.
 */
void efa_host_info_keep(struct efa_dev *dev,
			const struct efa_admin_host_info *hinf)
{
	struct efa_host_info *hi = &dev->host_info;

	hi->msg = dmam_alloc_coherent(&dev->pdev->dev, sizeof(*hi->msg),
				      &hi->msg_dma, GFP_KERNEL);
	if (!hi->msg)
		return;

	hi->msg->probed = *hinf;
	spin_lock(&hi->lock);
	hi->error = 0;
	spin_unlock(&hi->lock);
}

/* No command is in flight after this, and none follows, whoever still opens. */
void efa_host_info_stop(struct efa_dev *dev)
{
	struct efa_host_info *hi = &dev->host_info;

	mutex_lock(&efa_host_info_list_lock);
	list_del_init(&hi->node);
	mutex_unlock(&efa_host_info_list_lock);

	mutex_lock(&hi->send_lock);
	hi->removed = true;
	mutex_unlock(&hi->send_lock);

	cancel_delayed_work_sync(&hi->work);
}
