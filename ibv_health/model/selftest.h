/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* How far a traffic test got, and what it measured. It holds no pointer. */
#ifndef IBV_HEALTH_MODEL_SELFTEST_H
#define IBV_HEALTH_MODEL_SELFTEST_H

#include <net/if.h>
#include <netinet/in.h>

#include "model/host.h"

#define SELFTEST_LATENCY_BYTES 8
#define SELFTEST_MESSAGE_BYTES 65536

/* In the order in which they run. */
enum selftest_step {
	SELFTEST_OPEN,
	SELFTEST_PORT,
	SELFTEST_PD,
	SELFTEST_ADDRESS,
	SELFTEST_MEMORY,
	SELFTEST_QUEUES,
	SELFTEST_CONNECT,
	SELFTEST_SMALL,
	SELFTEST_FULL_MTU,
	SELFTEST_LARGE,
	SELFTEST_LATENCY,
	SELFTEST_BANDWIDTH,
	SELFTEST_CLEAN_UP,
	SELFTEST_STEPS
};

enum selftest_op {
	SELFTEST_SEND,
	SELFTEST_WRITE,
	SELFTEST_READ,
	SELFTEST_OPS
};

enum selftest_outcome {
	SELFTEST_RUNNING,
	SELFTEST_PASSED,
	SELFTEST_FAILED,
	SELFTEST_CORRUPT,
	SELFTEST_ABSENT, /* no such device or port */
	SELFTEST_UNSUPPORTED,
	SELFTEST_OUT_OF_TIME,
	SELFTEST_ABORTED, /* for a reason that is not the device's */
};

struct selftest_end {
	char device[IBV_SYSFS_NAME_MAX];
	struct number port;
	struct number rate_mbps, mtu_bytes;
	struct number lid, gid_index; /* those that are in use */
	char gid[INET6_ADDRSTRLEN];
	char netdev[IF_NAMESIZE];
};

/* Known once measured. */
struct selftest_figures {
	struct number samples, median_ns, p99_ns;
	struct number bits_per_second;
};

struct selftest {
	/* The first posts the work. In a loopback both are one port. */
	struct selftest_end ends[2];
	bool loopback;
	enum selftest_outcome outcome;
	/* The step that is running or ended the test; all before it passed. */
	enum selftest_step step;
	unsigned int end; /* the one that the step is at */
	int error; /* its errno, if it has one */
	char detail[256];
	bool address_fell_back; /* the preferred GIDs did not connect */
	bool routed_ipv6; /* the GIDs are IPv6 and not link-local */
	struct number window; /* messages in flight, at most */
	struct number memlock_bytes; /* unknown if there is no limit */
	uint64_t verified_bytes;
	struct selftest_figures figures[SELFTEST_OPS];
};

/* For scripts, as "open_device", and for people, as "opening the device". */
const char *selftest_step_name(enum selftest_step step);
const char *selftest_step_text(enum selftest_step step);
/* Likewise "write" and "RDMA write". */
const char *selftest_op_name(enum selftest_op op);
const char *selftest_op_text(enum selftest_op op);

/* Gives the test its outcome, unless it has one. Returns false. */
bool selftest_stop(struct selftest *test, enum selftest_outcome outcome,
		   const char *fmt, ...) PRINTF(3, 4);
/* That of the slower port. */
struct number selftest_rate_mbps(const struct selftest *test);

#endif
