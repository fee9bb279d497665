// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Passes each distinct userspace version to the device once, within a rate
 * limit and a lifetime cap, and stops for good at the first device error.
 *
 * An admin command cannot be interrupted, so only a work item issues one, and
 * openers wait for that work.
 */

#include "efa.h"

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/dma-mapping.h>
#include <linux/jiffies.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/string.h>
#include <linux/user_namespace.h>

#include "efa_host_info.h"

struct efa_host_info_msg {
	struct efa_admin_host_info probed;
	char userspace_ver[EFA_HOST_INFO_VER_LEN];
};

/* The device finds the version by its offset. */
static_assert(offsetof(struct efa_host_info_msg, userspace_ver) == 180);
static_assert(sizeof(struct efa_host_info_msg) == 212);

static LIST_HEAD(efa_host_info_list);
static DEFINE_MUTEX(efa_host_info_list_lock);

/*
 * A timeout closes a device's admin queue to everyone, and its siblings have the
 * same firmware. So sending is off by default, one command is in flight in the
 * whole host, and none follows a timeout.
 */
static bool send_userspace_version;
static DEFINE_MUTEX(efa_send_lock);
static bool efa_send_timed_out;

bool efa_host_info_enabled(void)
{
	return READ_ONCE(send_userspace_version);
}

int efa_host_info_error(struct efa_host_info *hi)
{
	int err = READ_ONCE(hi->error);

	if (!err && hi->supported && READ_ONCE(efa_send_timed_out))
		return -ECANCELED;

	return err;
}

/* Returns hi->queued for a version that is not in the queue. */
static unsigned int efa_queue_index(struct efa_host_info *hi, const char *version)
{
	unsigned int i;

	for (i = 0; i < hi->queued; i++)
		if (!strcmp(hi->queue[i].version, version))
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
	if (efa_host_info_error(hi))
		return i == hi->sent && hi->send_failed ? EFA_VERSION_FAILED :
							  EFA_VERSION_STOPPED;
	if (!efa_host_info_enabled())
		return EFA_VERSION_RECORDED;

	return i < hi->queued ? EFA_VERSION_PENDING : EFA_VERSION_CAPPED;
}

/* All the ids in a user namespace count as the user who made the outermost one. */
static kuid_t efa_current_user(void)
{
	struct user_namespace *ns;
	kuid_t user = current_uid();

	for (ns = current_user_ns(); ns->parent; ns = ns->parent)
		user = ns->owner;

	return user;
}

/*
 * Gives a new version a place, whether or not sending is on, and returns whether
 * it did. Nobody but an @admin gets one once they hold as many as are free.
 */
static bool efa_enqueue(struct efa_host_info *hi, const char *version, bool admin)
{
	kuid_t user = efa_current_user();
	unsigned int i, held = 0;

	if (efa_queue_index(hi, version) < hi->queued)
		return false;

	for (i = 0; i < hi->queued && !admin; i++)
		held += uid_eq(hi->queue[i].user, user);
	if (held >= EFA_HOST_INFO_MAX_SENDS - hi->queued)
		return false;

	memcpy(hi->queue[hi->queued].version, version, EFA_HOST_INFO_VER_LEN);
	hi->queue[hi->queued++].user = user;
	return true;
}

static bool efa_has_pending(struct efa_host_info *hi)
{
	return hi->sent < hi->queued &&
	       efa_host_info_state(hi, hi->queue[hi->sent].version) == EFA_VERSION_PENDING;
}

/* Returns the jiffies until the rate limit allows a send. */
static unsigned long efa_send_delay(struct efa_host_info *hi)
{
	u64 limit = get_jiffies_64() + (EFA_HOST_INFO_BURST - 1) * EFA_HOST_INFO_INTERVAL;

	return time_after64(hi->burst_restored_at, limit) ? hi->burst_restored_at - limit : 0;
}

/* Follows any change that can start a send or end an opener's wait. */
static void efa_reschedule(struct efa_host_info *hi)
{
	lockdep_assert_held(&hi->lock);

	if (efa_has_pending(hi))
		queue_delayed_work(system_long_wq, &hi->work, efa_send_delay(hi));
	wake_up_all(&hi->openers);
}

static void efa_send_first(struct efa_host_info *hi)
{
	const char *version = hi->queue[hi->sent].version;
	struct efa_admin_set_feature_cmd cmd = {};
	int err;

	lockdep_assert_held(&efa_send_lock);

	memcpy(hi->msg->userspace_ver, version, EFA_HOST_INFO_VER_LEN);
	err = efa_com_set_feature_ex(&hi->dev->edev, &hi->reply, &cmd, EFA_ADMIN_HOST_INFO,
				     hi->msg_dma, sizeof(*hi->msg));
	if (err)
		ibdev_warn(&hi->dev->ibdev,
			   "Device did not take userspace version %s (%d), sending no more%s\n",
			   version, err, err == -ETIME ? " to any device" : "");

	spin_lock(&hi->lock);
	hi->burst_restored_at = max(hi->burst_restored_at, get_jiffies_64()) +
				EFA_HOST_INFO_INTERVAL;
	if (err) {
		WRITE_ONCE(hi->error, err);
		hi->send_failed = true;
	} else {
		hi->sent++;
	}
	spin_unlock(&hi->lock);

	if (err == -ETIME)
		WRITE_ONCE(efa_send_timed_out, true);
}

static void efa_send_work(struct work_struct *work)
{
	struct efa_host_info *hi = container_of(to_delayed_work(work),
						struct efa_host_info, work);
	bool due;

	mutex_lock(&efa_send_lock);
	spin_lock(&hi->lock);
	due = efa_has_pending(hi) && !efa_send_delay(hi);
	spin_unlock(&hi->lock);
	if (due)
		efa_send_first(hi);
	mutex_unlock(&efa_send_lock);

	spin_lock(&hi->lock);
	efa_reschedule(hi);
	spin_unlock(&hi->lock);
}

static int efa_send_param_set(const char *val, const struct kernel_param *kp)
{
	struct efa_host_info *hi;
	int err;

	err = param_set_bool(val, kp);
	if (err)
		return err;

	mutex_lock(&efa_host_info_list_lock);
	list_for_each_entry(hi, &efa_host_info_list, node) {
		spin_lock(&hi->lock);
		efa_reschedule(hi);
		spin_unlock(&hi->lock);
	}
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

/* No opener waits for the rate limit. */
static bool efa_send_is_imminent(struct efa_host_info *hi, const char *version)
{
	bool imminent;

	spin_lock(&hi->lock);
	imminent = efa_host_info_state(hi, version) == EFA_VERSION_PENDING &&
		   !efa_send_delay(hi);
	spin_unlock(&hi->lock);

	return imminent;
}

/**
 * efa_host_info_send - Send an opener's version, now or when the limits allow
 * @hi: the device's host info
 * @version: a valid version, padded to EFA_HOST_INFO_VER_LEN
 * @resp: gets the status and the device's errno
 *
 * Sleeps only if @version is about to be sent, briefly and killably.
 */
void efa_host_info_send(struct efa_host_info *hi, const char *version,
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
	bool admin = ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
	enum efa_version_state state;
	bool first;

	spin_lock(&hi->lock);
	first = efa_enqueue(hi, version, admin);
	if (first)
		efa_reschedule(hi);
	spin_unlock(&hi->lock);

	wait_event_killable_timeout(hi->openers, !efa_send_is_imminent(hi, version),
				    EFA_HOST_INFO_WAIT);

	spin_lock(&hi->lock);
	state = efa_host_info_state(hi, version);
	resp->status = first && state == EFA_VERSION_SENT ? EFA_HOST_INFO_SENT : statuses[state];
	if (resp->status == EFA_HOST_INFO_DEVICE_ERROR)
		resp->device_errno = -efa_host_info_error(hi);
	spin_unlock(&hi->lock);
}

/* @hi is zeroed, and lasts until @dev's admin interrupt has been freed. */
void efa_host_info_init(struct efa_host_info *hi, struct efa_dev *dev)
{
	hi->dev = dev;
	spin_lock_init(&hi->lock);
	init_waitqueue_head(&hi->openers);
	INIT_DELAYED_WORK(&hi->work, efa_send_work);
	hi->burst_restored_at = get_jiffies_64();
	hi->supported = efa_com_check_supported_feature_id(&dev->edev,
							   EFA_ADMIN_HOST_INFO);
	/* Until efa_host_info_probed() has a message to send */
	if (hi->supported)
		hi->error = -ENOMEM;

	mutex_lock(&efa_host_info_list_lock);
	list_add(&hi->node, &efa_host_info_list);
	mutex_unlock(&efa_host_info_list_lock);
}

/**
 * efa_host_info_probed - Keep the probe-time message, which starts each later one
 * @hi: the host info of a device that is not yet registered
 * @hinf: the message
 * @err: how sending it went. A device that refused it gets no other.
 */
void efa_host_info_probed(struct efa_host_info *hi,
			  const struct efa_admin_host_info *hinf, int err)
{
	if (!err) {
		hi->msg = dmam_alloc_coherent(&hi->dev->pdev->dev, sizeof(*hi->msg),
					      &hi->msg_dma, GFP_KERNEL);
		if (!hi->msg)
			return;
		hi->msg->probed = *hinf;
	}

	WRITE_ONCE(hi->error, err);
}

/* No command is in flight after this, and none follows. It can be repeated. */
void efa_host_info_stop(struct efa_host_info *hi)
{
	mutex_lock(&efa_host_info_list_lock);
	list_del_init(&hi->node);
	mutex_unlock(&efa_host_info_list_lock);

	spin_lock(&hi->lock);
	if (!hi->error)
		WRITE_ONCE(hi->error, -ENODEV);
	efa_reschedule(hi);
	spin_unlock(&hi->lock);

	cancel_delayed_work_sync(&hi->work);
}
