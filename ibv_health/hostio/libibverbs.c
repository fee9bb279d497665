// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Loads libibverbs, and forwards the verbs that the tool calls to it. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>

#include <infiniband/verbs.h>

#include "base/alloc.h"
#include "hostio/libibverbs.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char *failure;

static void load(void)
{
	if (!dlopen(LIBIBVERBS_SONAME, RTLD_LAZY | RTLD_GLOBAL))
		failure = xstrdup(dlerror());
}

const char *libibverbs_load(void)
{
	pthread_once(&once, load);
	return failure;
}

void *libibverbs_symbol(const char *name, const char *version)
{
	return libibverbs_load() ? NULL : dlvsym(RTLD_DEFAULT, name, version);
}

char *libibverbs_path(void)
{
	void *handle = dlopen(LIBIBVERBS_SONAME, RTLD_LAZY);
	struct link_map *map;
	char *path = NULL;

	if (!handle)
		return NULL;
	if (!dlinfo(handle, RTLD_DI_LINKMAP, &map))
		path = realpath(map->l_name, NULL);
	dlclose(handle);
	return path;
}

/* The search is the dynamic linker's, so LD_PRELOAD works as on any program. */
static void *find(const char *name)
{
	void *verb = dlsym(RTLD_DEFAULT, name);

	if (!verb)
		die(dlerror());
	return verb;
}

/* Hidden, or the providers would call these too. The brackets defeat verbs.h's macros. */
#define FORWARD(type, name, parameters, ...)                           \
	__attribute__((visibility("hidden"))) type(name) parameters    \
	{                                                              \
		return ((__typeof__(name) *)find(#name))(__VA_ARGS__); \
	}

/* clang-format off */
FORWARD(struct ibv_device **, ibv_get_device_list, (int *count), count)
FORWARD(void, ibv_free_device_list, (struct ibv_device **list), list)
FORWARD(const char *, ibv_get_device_name, (struct ibv_device *device), device)
FORWARD(struct ibv_context *, ibv_open_device, (struct ibv_device *device), device)
FORWARD(int, ibv_close_device, (struct ibv_context *context), context)
FORWARD(int, ibv_query_device,
	(struct ibv_context *context, struct ibv_device_attr *attr),
	context, attr)
FORWARD(int, ibv_query_port,
	(struct ibv_context *context, uint8_t port, struct _compat_ibv_port_attr *attr),
	context, port, attr)
FORWARD(int, ibv_query_pkey,
	(struct ibv_context *context, uint8_t port, int index, __be16 *pkey),
	context, port, index, pkey)
FORWARD(int, _ibv_query_gid_ex,
	(struct ibv_context *context, uint32_t port, uint32_t index,
	 struct ibv_gid_entry *entry, uint32_t flags, size_t size),
	context, port, index, entry, flags, size)
FORWARD(struct ibv_pd *, ibv_alloc_pd, (struct ibv_context *context), context)
FORWARD(int, ibv_dealloc_pd, (struct ibv_pd *pd), pd)
FORWARD(struct ibv_mr *, ibv_reg_mr,
	(struct ibv_pd *pd, void *addr, size_t length, int access),
	pd, addr, length, access)
FORWARD(struct ibv_mr *, ibv_reg_mr_iova2,
	(struct ibv_pd *pd, void *addr, size_t length, uint64_t iova, unsigned int access),
	pd, addr, length, iova, access)
FORWARD(int, ibv_dereg_mr, (struct ibv_mr *mr), mr)
FORWARD(struct ibv_cq *, ibv_create_cq,
	(struct ibv_context *context, int entries, void *own,
	 struct ibv_comp_channel *channel, int vector),
	context, entries, own, channel, vector)
FORWARD(int, ibv_destroy_cq, (struct ibv_cq *cq), cq)
FORWARD(struct ibv_qp *, ibv_create_qp, (struct ibv_pd *pd, struct ibv_qp_init_attr *attr),
	pd, attr)
FORWARD(int, ibv_modify_qp, (struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask),
	qp, attr, mask)
FORWARD(int, ibv_destroy_qp, (struct ibv_qp *qp), qp)
FORWARD(struct ibv_ah *, ibv_create_ah, (struct ibv_pd *pd, struct ibv_ah_attr *attr), pd, attr)
FORWARD(int, ibv_destroy_ah, (struct ibv_ah *ah), ah)
FORWARD(const char *, ibv_wc_status_str, (enum ibv_wc_status status), status)
