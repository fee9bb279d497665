// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Takes the version that userspace reports with a new context, validates it
 * and counts it in the device's table.
 */

/* First, for a driver that is out of tree and has its own copies of headers */
#include "efa.h"

#include <linux/string.h>

#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/uverbs_ioctl.h>
#define UVERBS_MODULE_NAME efa_ib
#include <rdma/uverbs_named_ioctl.h>

#include "efa_host_info.h"

#define EFA_VERSION_CHARS \
	"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz.+~_-"

static bool efa_version_valid(const char *version)
{
	size_t len = strnlen(version, EFA_HOST_INFO_VER_LEN);

	return len && len < EFA_HOST_INFO_VER_LEN &&
	       strspn(version, EFA_VERSION_CHARS) == len &&
	       !memchr_inv(version + len, 0, EFA_HOST_INFO_VER_LEN - len);
}

/* Returns -ENOENT if there is no report, and -EINVAL for a malformed one. */
static int efa_read_report(struct uverbs_attr_bundle *attrs,
			   struct efa_ibv_host_info_cmd *cmd)
{
	const u16 id = EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_CMD;
	const struct uverbs_ptr_attr *attr;

	if (!uverbs_attr_is_valid(attrs, id) ||
	    uverbs_copy_from_or_zero(cmd, attrs, id) ||
	    cmd->magic != EFA_HOST_INFO_MAGIC)
		return -ENOENT;

	attr = &uverbs_attr_get(attrs, id)->ptr_attr;
	if (attr->len < sizeof(*cmd) ||
	    !ib_is_buffer_cleared(u64_to_user_ptr(attr->data + sizeof(*cmd)),
				  attr->len - sizeof(*cmd)))
		return -EINVAL;

	if (cmd->format != EFA_HOST_INFO_FORMAT ||
	    cmd->flags & ~EFA_HOST_INFO_FLAG_MONITOR ||
	    !efa_version_valid(cmd->userspace_ver))
		return -EINVAL;

	return 0;
}

/* A new version takes the idle row that was used longest ago, if ever. */
static struct efa_host_info_row *efa_find_row(struct efa_host_info *hi,
					      const char *version)
{
	struct efa_host_info_row *row, *idle = NULL;

	for (row = hi->rows; row < hi->rows + ARRAY_SIZE(hi->rows); row++) {
		if (!strcmp(row->version, version))
			return row;
		if (!row->live && (!idle || row->last_used < idle->last_used))
			idle = row;
	}
	if (!idle)
		return &hi->other;

	hi->other.opens += idle->opens;
	idle->opens = 0;
	memcpy(idle->version, version, sizeof(idle->version));
	return idle;
}

/**
 * efa_host_info_open - Record, send and acknowledge an opener's version
 * @hi: the device's host info
 * @udata: the request for a context whose allocation can no longer fail
 *
 * Nothing that goes wrong here is a reason to fail the open.
 *
 * Return: what to pass to efa_host_info_close() when the context goes.
 */
struct efa_host_info_row *efa_host_info_open(struct efa_host_info *hi,
					     struct ib_udata *udata)
{
	struct uverbs_attr_bundle *attrs =
		container_of(udata, struct uverbs_attr_bundle, driver_udata);
	struct efa_ibv_host_info_resp resp = {
		.magic = EFA_HOST_INFO_MAGIC,
		.format = EFA_HOST_INFO_FORMAT,
	};
	struct efa_host_info_row *row = NULL;
	struct efa_ibv_host_info_cmd cmd;
	int err;

	err = efa_read_report(attrs, &cmd);
	if (!err && cmd.flags & EFA_HOST_INFO_FLAG_MONITOR) {
		resp.status = EFA_HOST_INFO_IGNORED;
		goto acknowledge;
	}

	spin_lock(&hi->lock);
	if (err)
		row = err == -ENOENT ? &hi->unreported : &hi->invalid;
	else
		row = efa_find_row(hi, cmd.userspace_ver);
	row->opens++;
	row->live++;
	spin_unlock(&hi->lock);

	/* Without our magic number, the output buffer is not ours either. */
	if (err == -ENOENT)
		return row;

	if (err)
		resp.status = EFA_HOST_INFO_INVALID;
	else
		efa_host_info_send(hi, cmd.userspace_ver, &resp);

acknowledge:
	uverbs_copy_to_struct_or_zero(attrs, EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_RESP,
				      &resp, sizeof(resp));
	return row;
}

void efa_host_info_close(struct efa_host_info *hi, struct efa_host_info_row *row)
{
	if (!row)
		return;

	spin_lock(&hi->lock);
	row->live--;
	row->last_used = ++hi->clock;
	spin_unlock(&hi->lock);
}

/* Any size is let in, since the core would fail the open over a wrong one. */
ADD_UVERBS_ATTRIBUTES_SIMPLE(efa_host_info_attrs,
			     UVERBS_OBJECT_DEVICE,
			     UVERBS_METHOD_GET_CONTEXT,
			     UVERBS_ATTR_PTR_IN(EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_CMD,
						UVERBS_ATTR_MIN_SIZE(0),
						UA_OPTIONAL),
			     UVERBS_ATTR_PTR_OUT(EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_RESP,
						 UVERBS_ATTR_MIN_SIZE(0),
						 UA_OPTIONAL));

const struct uapi_definition efa_host_info_uapi_defs[] = {
	UAPI_DEF_CHAIN_OBJ_TREE(UVERBS_OBJECT_DEVICE, &efa_host_info_attrs),
	{},
};
