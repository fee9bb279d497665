/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * One end of an RC connection and its verbs objects. Each call that returns
 * false has stopped the test with the reason.
 */
#ifndef IBV_HEALTH_SELFTEST_ENDPOINT_H
#define IBV_HEALTH_SELFTEST_ENDPOINT_H

#include "model/selftest.h"

struct endpoint {
	struct selftest *test;
	struct selftest_end *facts; /* in test */
	struct ibv_context *context;
	struct ibv_device_attr device;
	struct ibv_port_attr port;
	struct ibv_pd *pd;
	uint8_t *buffer; /* room for test->window messages */
	struct ibv_mr *mr;
	struct ibv_cq *cq;
	struct ibv_qp *qp;
	const struct ibv_gid_entry *gid; /* NULL if the LID is enough */
};

bool endpoint_open(struct endpoint *end);
bool endpoint_query(struct endpoint *end);
bool endpoint_allocate_pd(struct endpoint *end);
bool endpoint_register(struct endpoint *end);
bool endpoint_create_queues(struct endpoint *end);
/* Returns 0 or an errno, and may be tried again with other GIDs. */
int endpoint_connect(struct endpoint *end, const struct endpoint *peer);
/* Frees whatever it has. */
bool endpoint_close(struct endpoint *end);

/* Fails the test because a verb did. */
bool endpoint_refused(struct endpoint *end, const char *verb, int err);
/* Why we cannot connect RC queue pairs on it; NULL if that is worth a try. */
const char *endpoint_lacks_rc(const struct endpoint *end);

#endif
