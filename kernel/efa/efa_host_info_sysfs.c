// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Shows the table of userspace versions, and what the device was sent, under
 * /sys/class/infiniband/<device>/host_info/. No read touches the device.
 */

#include "efa.h"
#include "efa_host_info.h"

static const char *const efa_version_states[] = {
	[EFA_VERSION_UNSUPPORTED] = "unsupported",
	[EFA_VERSION_SENT] = "sent",
	[EFA_VERSION_FAILED] = "failed",
	[EFA_VERSION_STOPPED] = "stopped",
	[EFA_VERSION_RECORDED] = "recorded",
	[EFA_VERSION_PENDING] = "pending",
	[EFA_VERSION_CAPPED] = "capped",
};

static struct efa_host_info *to_host_info(struct device *device)
{
	return efa_host_info_of(rdma_device_to_drv_device(device, struct efa_dev, ibdev));
}

static ssize_t format_show(struct device *device, struct device_attribute *attr,
			   char *buf)
{
	return sysfs_emit(buf, "1\n");
}
static DEVICE_ATTR_RO(format);

static ssize_t state_show(struct device *device, struct device_attribute *attr,
			  char *buf)
{
	struct efa_host_info *hi = to_host_info(device);
	const char *state;

	spin_lock(&hi->lock);
	if (!hi->supported)
		state = "unsupported";
	else if (efa_host_info_error(hi))
		state = "failed";
	else if (hi->sent == EFA_HOST_INFO_MAX_SENDS)
		state = "capped";
	else
		state = efa_host_info_enabled() ? "enabled" : "disabled";
	spin_unlock(&hi->lock);

	return sysfs_emit(buf, "%s\n", state);
}
static DEVICE_ATTR_RO(state);

static ssize_t error_show(struct device *device, struct device_attribute *attr,
			  char *buf)
{
	return sysfs_emit(buf, "%d\n", -efa_host_info_error(to_host_info(device)));
}
static DEVICE_ATTR_RO(error);

static ssize_t sent_show(struct device *device, struct device_attribute *attr,
			 char *buf)
{
	struct efa_host_info *hi = to_host_info(device);
	unsigned int i;
	int len = 0;

	spin_lock(&hi->lock);
	for (i = 0; i < hi->sent; i++)
		len += sysfs_emit_at(buf, len, "%s\n", hi->queue[i].version);
	spin_unlock(&hi->lock);

	return len;
}
static DEVICE_ATTR_RO(sent);

static int efa_emit_row(char *buf, int at, const char *name,
			const struct efa_host_info_row *row, const char *state)
{
	return sysfs_emit_at(buf, at, "%s %llu %u %s\n", name, row->opens,
			     row->live, state);
}

static ssize_t versions_show(struct device *device, struct device_attribute *attr,
			     char *buf)
{
	struct efa_host_info *hi = to_host_info(device);
	struct efa_host_info_row *row;
	enum efa_version_state state;
	int len = 0;

	/* At most 76 bytes a row */
	BUILD_BUG_ON((EFA_HOST_INFO_ROWS + 3) * 76 >= PAGE_SIZE);

	spin_lock(&hi->lock);
	for (row = hi->rows; row < hi->rows + ARRAY_SIZE(hi->rows); row++) {
		if (!row->opens)
			continue;
		state = efa_host_info_state(hi, row->version);
		len += efa_emit_row(buf, len, row->version, row,
				    efa_version_states[state]);
	}
	len += efa_emit_row(buf, len, "(unreported)", &hi->unreported, "-");
	len += efa_emit_row(buf, len, "(invalid)", &hi->invalid, "-");
	len += efa_emit_row(buf, len, "(other)", &hi->other, "-");
	spin_unlock(&hi->lock);

	return len;
}
static DEVICE_ATTR_RO(versions);

static struct attribute *efa_host_info_attrs[] = {
	&dev_attr_format.attr,
	&dev_attr_state.attr,
	&dev_attr_error.attr,
	&dev_attr_sent.attr,
	&dev_attr_versions.attr,
	NULL,
};

const struct attribute_group efa_host_info_group = {
	.name = "host_info",
	.attrs = efa_host_info_attrs,
};
