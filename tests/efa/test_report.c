// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The provider's open and its fallback, through the real libibverbs, against a
 * stand-in for the kernel's ioctl() and write().
 */
#include <config.h>

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cmocka.h>
#include <rdma/efa_host_info.h>
#include <rdma/ib_user_ioctl_cmds.h>

#include "efa.h"

enum {
	COMP_VECTORS = 7,
	CORE_SUPPORT = 1,
	SUB_CQS = 3
};

extern const struct verbs_device_ops verbs_provider_efa;

static struct {
	/* How it behaves */
	int fd;
	int error_with_report, error_without; /* before the driver is called */
	int device_error;
	struct efa_ibv_host_info_resp ack;
	/* What it saw */
	int with_report, without_report, writes;
	struct efa_ibv_host_info_cmd report;
	uint64_t udata;
} kernel;

static struct verbs_device *device;
static struct verbs_context *opened;

static const struct efa_ibv_alloc_ucontext_resp udata_resp = {
	.cmds_supp_udata_mask = EFA_USER_CMDS_SUPP_UDATA_CREATE_AH,
	.sub_cqs_per_cq = SUB_CQS,
};

/* A stock kernel leaves the acknowledgement alone, as a zero one does here. */
static void serve_attr(const struct ib_uverbs_attr *attr)
{
	void *data = (void *)(uintptr_t)attr->data;

	switch (attr->attr_id) {
	case UVERBS_ATTR_GET_CONTEXT_NUM_COMP_VECTORS:
		*(uint32_t *)data = COMP_VECTORS;
		break;
	case UVERBS_ATTR_GET_CONTEXT_CORE_SUPPORT:
		*(uint64_t *)data = CORE_SUPPORT;
		break;
	case UVERBS_ATTR_UHW_IN:
		assert_int_equal(attr->len, sizeof(kernel.udata));
		kernel.udata = attr->data;
		break;
	case UVERBS_ATTR_UHW_OUT:
		assert_int_equal(attr->len, sizeof(udata_resp));
		/* An old kernel fills only the start. */
		memcpy(data, &udata_resp,
		       offsetof(typeof(udata_resp), max_llq_size));
		break;
	case EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_CMD:
		assert_int_equal(attr->flags, 0);
		assert_int_equal(attr->len, 40);
		memcpy(&kernel.report, data, attr->len);
		break;
	case EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_RESP:
		assert_int_equal(attr->flags, 0);
		assert_int_equal(attr->len, 16);
		memcpy(data, &kernel.ack, attr->len);
		break;
	default:
		fail_msg("unexpected attribute %#x", attr->attr_id);
	}
}

int ioctl(int fd, unsigned long request, ...)
{
	struct ib_uverbs_ioctl_hdr *hdr;
	bool report = false;
	va_list ap;
	int error;

	va_start(ap, request);
	hdr = va_arg(ap, void *);
	va_end(ap);
	if (request != RDMA_VERBS_IOCTL)
		return syscall(SYS_ioctl, fd, request, hdr);
	if (hdr->method_id != UVERBS_METHOD_GET_CONTEXT) {
		errno = EPROTONOSUPPORT;
		return -1;
	}

	assert_int_equal(hdr->driver_id, RDMA_DRIVER_EFA);
	for (int i = 0; i < hdr->num_attrs; i++)
		report |= hdr->attrs[i].attr_id ==
			  EFA_IB_ATTR_GET_CONTEXT_HOST_INFO_CMD;
	kernel.with_report += report;
	kernel.without_report += !report;
	error = report ? kernel.error_with_report : kernel.error_without;
	for (int i = 0; i < hdr->num_attrs && !error; i++)
		serve_attr(&hdr->attrs[i]);
	errno = error ?: kernel.device_error;
	return errno ? -1 : 0;
}

ssize_t write(int fd, const void *buf, size_t n)
{
	const struct efa_alloc_ucontext *cmd = buf;
	struct efa_alloc_ucontext_resp *resp;

	if (fd != kernel.fd)
		return syscall(SYS_write, fd, buf, n);

	assert_int_equal(cmd->ibv_cmd.hdr.command,
			 IB_USER_VERBS_CMD_GET_CONTEXT);
	kernel.writes++;
	resp = (void *)(uintptr_t)cmd->ibv_cmd.response;
	resp->ibv_resp.async_fd = -1;
	resp->ibv_resp.num_comp_vectors = COMP_VECTORS;
	resp->drv_payload = udata_resp;
	return n;
}

int __wrap_efa_query_device_ctx(struct efa_context *ctx);
int __wrap_efa_query_device_ctx(struct efa_context *ctx)
{
	return 0;
}

static int setup(void **state)
{
	memset(&kernel, 0, sizeof(kernel));
	unsetenv("EFA_REPORT_VERSION");
	device = verbs_provider_efa.alloc_device(NULL);
	device->ops = &verbs_provider_efa;
	atomic_init(&device->refcount, 1);
	return 0;
}

static void close_context(void)
{
	if (opened) {
		pthread_spin_destroy(
			&to_efa_context(&opened->context)->qp_table_lock);
		verbs_uninit_context(opened);
		free(to_efa_context(&opened->context));
	}
	opened = NULL;
	kernel.fd = -1;
}

static int teardown(void **state)
{
	close_context();
	verbs_provider_efa.uninit_device(device);
	return 0;
}

static void try_open(void)
{
	close_context();
	kernel.with_report = kernel.without_report = kernel.writes = 0;
	kernel.fd = open("/dev/null", O_RDWR);
	opened = verbs_provider_efa.alloc_context(&device->device, kernel.fd,
						  NULL);
}

/* Whichever way it went, the context is what the stock provider would make. */
static struct efadv_host_info_attr
open_with_calls(int with_report, int without_report, int writes)
{
	struct efadv_host_info_attr attr;

	try_open();
	assert_non_null(opened);
	assert_int_equal(kernel.with_report, with_report);
	assert_int_equal(kernel.without_report, without_report);
	assert_int_equal(kernel.writes, writes);
	assert_int_equal(opened->context.num_comp_vectors, COMP_VECTORS);
	assert_int_equal(device->core_support, writes ? 0 : CORE_SUPPORT);
	assert_int_equal(to_efa_context(&opened->context)->sub_cqs_per_cq,
			 SUB_CQS);
	assert_int_equal(to_efa_context(&opened->context)->max_llq_size, 0);
	assert_int_equal(efadv_query_host_info(&opened->context, &attr,
					       sizeof(attr)),
			 0);
	return attr;
}

static void acknowledge(uint16_t status, int32_t device_errno)
{
	kernel.ack = (struct efa_ibv_host_info_resp){
		.magic = EFA_HOST_INFO_MAGIC,
		.format = EFA_HOST_INFO_FORMAT,
		.status = status,
		.device_errno = device_errno,
	};
}

static void assert_nothing_offered(struct efadv_host_info_attr attr)
{
	assert_memory_equal(&attr, &(struct efadv_host_info_attr){},
			    sizeof(attr));
}

static void stock_kernel_takes_one_ioctl(void **state)
{
	static const struct efa_ibv_host_info_cmd expected = {
		.magic = 0x48414645,
		.format = 1,
		.userspace_ver = PACKAGE_VERSION "+hostinfo.3",
	};
	struct efadv_host_info_attr attr = open_with_calls(1, 0, 0);

	assert_memory_equal(&kernel.report, &expected, sizeof(expected));
	assert_int_equal(attr.status, EFADV_HOST_INFO_NOT_ACKNOWLEDGED);
	assert_string_equal(attr.userspace_ver, expected.userspace_ver);
}

static void udata_is_that_of_the_stock_call(void **state)
{
	uint64_t udata;

	open_with_calls(1, 0, 0);
	udata = kernel.udata;
	setenv("EFA_REPORT_VERSION", "0", 1);
	assert_nothing_offered(open_with_calls(0, 1, 0));
	assert_int_not_equal(udata, 0);
	assert_int_equal(udata, kernel.udata);
}

static void any_status_reaches_the_application(void **state)
{
	for (int status = 1; status <= EFA_HOST_INFO_IGNORED + 1; status++) {
		struct efadv_host_info_attr attr;

		acknowledge(status, ETIME);
		attr = open_with_calls(1, 0, 0);
		assert_int_equal(attr.status, status);
		assert_int_equal(attr.device_errno, ETIME);
	}
}

static void foreign_reply_is_not_believed(void **state)
{
	acknowledge(EFA_HOST_INFO_SENT, EIO);
	kernel.ack.magic++;
	assert_int_equal(open_with_calls(1, 0, 0).status, 0);

	acknowledge(EFA_HOST_INFO_SENT, EIO);
	kernel.ack.format++;
	assert_int_equal(open_with_calls(1, 0, 0).device_errno, 0);
}

static void only_monitor_sets_the_flag(void **state)
{
	static const char *const settings[] = { "monitor", "", "1", "00",
						"monitors" };

	for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++) {
		setenv("EFA_REPORT_VERSION", settings[i], 1);
		open_with_calls(1, 0, 0);
		assert_int_equal(kernel.report.flags, i == 0);
	}
}

static void any_refusal_falls_back(void **state)
{
	acknowledge(EFA_HOST_INFO_SENT, 0);
	for (int error = 1; error <= EHWPOISON; error++) {
		kernel.error_with_report = error;
		assert_nothing_offered(open_with_calls(1, 1, 0));
	}
}

static void kernel_without_the_ioctl_gets_a_write(void **state)
{
	kernel.error_with_report = kernel.error_without = ENOTTY;
	assert_nothing_offered(open_with_calls(1, 1, 1));
	kernel.error_with_report = kernel.error_without = EPROTONOSUPPORT;
	assert_nothing_offered(open_with_calls(1, 1, 1));
}

static void broken_device_is_asked_once(void **state)
{
	for (int error = 1; error <= EHWPOISON; error++) {
		kernel.device_error = error;
		try_open();
		assert_null(opened);
		assert_int_equal(kernel.with_report, 1);
		assert_int_equal(kernel.without_report + kernel.writes, 0);
	}
}

static void query_checks_its_arguments(void **state)
{
	static const struct verbs_device_ops other_provider;
	struct efadv_host_info_attr attrs[2];

	open_with_calls(1, 0, 0);
	memset(attrs, 0xff, sizeof(attrs));
	assert_int_equal(efadv_query_host_info(&opened->context, attrs,
					       sizeof(*attrs) - 1),
			 EINVAL);
	assert_int_equal(attrs[0].status, UINT32_MAX);

	assert_int_equal(efadv_query_host_info(&opened->context, attrs,
					       sizeof(attrs)),
			 0);
	assert_nothing_offered(attrs[1]);

	device->ops = &other_provider;
	assert_int_equal(efadv_query_host_info(&opened->context, attrs,
					       sizeof(attrs)),
			 EOPNOTSUPP);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)
	static const struct CMUnitTest tests[] = {
		TEST(stock_kernel_takes_one_ioctl),
		TEST(udata_is_that_of_the_stock_call),
		TEST(any_status_reaches_the_application),
		TEST(foreign_reply_is_not_believed),
		TEST(only_monitor_sets_the_flag),
		TEST(any_refusal_falls_back),
		TEST(kernel_without_the_ioctl_gets_a_write),
		TEST(broken_device_is_asked_once),
		TEST(query_checks_its_arguments),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
