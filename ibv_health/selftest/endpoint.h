/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * One end of a connection and its verbs objects. Each call that returns false
 * has stopped the test with the reason.
 */
#ifndef IBV_HEALTH_SELFTEST_ENDPOINT_H
#define IBV_HEALTH_SELFTEST_ENDPOINT_H

#include "selftest/message.h"

#define ENDPOINT_QKEY 0x11111111
/* Datagrams also need room for probes, answers and those that come late. */
#define ENDPOINT_DEPTH(window) (2 * (window))

struct endpoint {
	struct selftest *test;
	struct selftest_end *facts; /* in test */
	struct offer offer;
	struct queue queue;
	const struct ibv_gid_entry *gid; /* NULL if the LID is enough */
	const struct pkey *pkey;

	/* An end on the other host has none of the rest. */
	struct ibv_context *context;
	struct ibv_device_attr device;
	struct ibv_port_attr port;
	struct ibv_pd *pd;
	uint8_t *buffer; /* room for test->window messages */
	struct ibv_mr *mr;
	struct ibv_cq *cq;
	struct ibv_qp *qp;
	struct ibv_ah *ah; /* for datagrams */
	uint32_t sending; /* datagrams that have not completed */
};

static inline unsigned int endpoint_index(const struct endpoint *end)
{
	return end->facts - end->test->ends;
}

bool endpoint_open(struct endpoint *end);
bool endpoint_query(struct endpoint *end);
bool endpoint_allocate_pd(struct endpoint *end);
/* Whether the transport that was asked for, or any, is worth a try. */
bool endpoint_check_transport(struct endpoint *end);
bool endpoint_register(struct endpoint *end);
/* In place of any that it has: irdma cannot take a queue pair back to RESET. */
bool endpoint_create_queues(struct endpoint *end);
/*
 * Returns 0, or an errno and the verb that gave it. With new queues it may be
 * tried again.
 */
int endpoint_connect(struct endpoint *end, const struct endpoint *peer,
		     const char **verb);
/* Frees whatever it has. */
bool endpoint_close(struct endpoint *end);

/* Fails the test because a verb did. */
bool endpoint_refused(struct endpoint *end, const char *verb, int err);

#endif
