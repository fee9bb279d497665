/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Each verb that the tool calls: its type, its name, its parameters and their names. */
/* clang-format off */
VERB(struct ibv_device **, ibv_get_device_list, (int *count), count)
VERB(void, ibv_free_device_list, (struct ibv_device **list), list)
VERB(const char *, ibv_get_device_name, (struct ibv_device *device), device)
VERB(struct ibv_context *, ibv_open_device, (struct ibv_device *device), device)
VERB(int, ibv_close_device, (struct ibv_context *context), context)
VERB(int, ibv_query_device,
	(struct ibv_context *context, struct ibv_device_attr *attr),
	context, attr)
VERB(int, ibv_query_port,
	(struct ibv_context *context, uint8_t port, struct _compat_ibv_port_attr *attr),
	context, port, attr)
VERB(int, ibv_query_pkey,
	(struct ibv_context *context, uint8_t port, int index, __be16 *pkey),
	context, port, index, pkey)
VERB(int, _ibv_query_gid_ex,
	(struct ibv_context *context, uint32_t port, uint32_t index,
	 struct ibv_gid_entry *entry, uint32_t flags, size_t size),
	context, port, index, entry, flags, size)
VERB(struct ibv_pd *, ibv_alloc_pd, (struct ibv_context *context), context)
VERB(int, ibv_dealloc_pd, (struct ibv_pd *pd), pd)
VERB(struct ibv_mr *, ibv_reg_mr,
	(struct ibv_pd *pd, void *addr, size_t length, int access),
	pd, addr, length, access)
VERB(struct ibv_mr *, ibv_reg_mr_iova2,
	(struct ibv_pd *pd, void *addr, size_t length, uint64_t iova, unsigned int access),
	pd, addr, length, iova, access)
VERB(int, ibv_dereg_mr, (struct ibv_mr *mr), mr)
VERB(struct ibv_cq *, ibv_create_cq,
	(struct ibv_context *context, int entries, void *own,
	 struct ibv_comp_channel *channel, int vector),
	context, entries, own, channel, vector)
VERB(int, ibv_destroy_cq, (struct ibv_cq *cq), cq)
VERB(struct ibv_qp *, ibv_create_qp, (struct ibv_pd *pd, struct ibv_qp_init_attr *attr),
	pd, attr)
VERB(int, ibv_modify_qp, (struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask),
	qp, attr, mask)
VERB(int, ibv_destroy_qp, (struct ibv_qp *qp), qp)
VERB(struct ibv_ah *, ibv_create_ah, (struct ibv_pd *pd, struct ibv_ah_attr *attr), pd, attr)
VERB(int, ibv_destroy_ah, (struct ibv_ah *ah), ah)
VERB(const char *, ibv_wc_status_str, (enum ibv_wc_status status), status)
