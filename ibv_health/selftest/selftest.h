/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* How far a traffic test got, and what it measured. It holds no pointer. */
#ifndef IBV_HEALTH_SELFTEST_SELFTEST_H
#define IBV_HEALTH_SELFTEST_SELFTEST_H

#include <net/if.h>
#include <netinet/in.h>

#include "model/host.h"

#define SELFTEST_LATENCY_BYTES 8
#define SELFTEST_MESSAGE_BYTES 65536
/* With this, both ends fit in half of the usual memlock limit of 8 MiB. */
#define SELFTEST_MIN_WINDOW 32
#define SELFTEST_MAX_WINDOW 128
/* Messages in one go, for bandwidth over RC. They go round the window. */
#define SELFTEST_MAX_BURST 1024
#define SELFTEST_MAX_SL 15
#define SELFTEST_DURATION_MS 500 /* of each measurement, by default */
#define SELFTEST_NAME_SIZE 65

#define PKEY_FULL_MEMBER 0x8000
#define PKEY_PARTITION 0x7fff

/* How many of the two are full members of one partition. With none, they cannot talk. */
static inline int pkey_full_members(uint64_t a, uint64_t b)
{
	if ((a ^ b) & PKEY_PARTITION || !(a & PKEY_PARTITION))
		return 0;
	return !!(a & PKEY_FULL_MEMBER) + !!(b & PKEY_FULL_MEMBER);
}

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

enum selftest_transport {
	SELFTEST_ANY_TRANSPORT,
	SELFTEST_RC,
	SELFTEST_UD,
	SELFTEST_TRANSPORTS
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
	SELFTEST_DESERTED, /* the other host's end stopped, and knows why */
	SELFTEST_UNPAIRED, /* one host has no port for this rail */
	SELFTEST_OUTCOMES
};

/* The class of traffic that was asked for. What is unknown is ours to choose. */
struct selftest_class {
	enum selftest_transport transport;
	struct number gid_index, pkey, sl, tclass;
};

/* Each holds for every operation. 0 is no demand. */
struct selftest_gates {
	uint64_t min_mbps;
	uint64_t max_latency_ns; /* of the median */
};

/* Known once measured. */
struct selftest_figures {
	struct number samples, median_ns, p99_ns;
	struct number bits_per_second;
};

/* A string that is not known is empty. */
struct selftest_end {
	char host[SELFTEST_NAME_SIZE]; /* only between hosts */
	char device[IBV_SYSFS_NAME_MAX];
	char board_id[SELFTEST_NAME_SIZE];
	struct number port;
	struct number rate_mbps, mtu_bytes;
	char link_layer[16];
	/* Those that are in use; failing that, the port's first choice. */
	struct number lid, gid_index, pkey;
	struct number first_pkey; /* at index 0, which jobs take by default */
	char gid[INET6_ADDRSTRLEN];
	char gid_type[32];
	char subnet[80];
	char netdev[IF_NAMESIZE];
	/* Of the work that this end posted. */
	struct selftest_figures figures[SELFTEST_OPS];
};

struct selftest {
	/*
	 * On one host the first posts the work, and in a loopback both are one
	 * port. Between hosts they take turns, and the second is the listener's.
	 */
	struct selftest_end ends[2];
	bool loopback, between_hosts;
	/* It only asks whether the two ports are on one link, whatever their addresses. */
	bool is_probe;
	struct selftest_class wanted;
	enum selftest_transport transport; /* once it is chosen */
	enum selftest_outcome outcome;
	/* The step that is running or ended the test; all before it passed. */
	enum selftest_step step;
	unsigned int end; /* the one that the step is at */
	int error; /* its errno, if it has one */
	char detail[256];
	bool addressed; /* both ends have their addresses, and can be compared */
	bool address_fell_back; /* the preferred GIDs did not connect */
	bool routed_ipv6; /* the GIDs are IPv6 and not link-local */
	struct number window; /* messages that have memory of their own */
	struct number memlock_bytes; /* unknown if there is no limit */
	uint64_t verified_bytes;
	uint64_t datagrams, lost_datagrams;
};

/* For scripts, as "open_device", and for people, as "opening the device". */
const char *selftest_step_name(enum selftest_step step);
const char *selftest_step_text(enum selftest_step step);
/* Likewise "write" and "RDMA write". */
const char *selftest_op_name(enum selftest_op op);
const char *selftest_op_text(enum selftest_op op);
/* "rc", "ud" or NULL. */
const char *selftest_transport_name(enum selftest_transport transport);
/* A host's name, or words that stand in for it. */
const char *selftest_host_text(const char *host);

/* Gives the test its outcome, unless it has one. Returns false. */
bool selftest_stop(struct selftest *test, enum selftest_outcome outcome,
		   const char *fmt, ...) PRINTF(3, 4);

/* A datagram is a send, of one packet at most. */
bool selftest_has_step(const struct selftest *test, enum selftest_step step);
bool selftest_has_op(const struct selftest *test, enum selftest_op op);
/* The operation that stands for the test where there is room for only one. */
enum selftest_op selftest_main_op(const struct selftest *test);

/* Each from the direction in which it is worse. */
struct selftest_figures selftest_figures(const struct selftest *test,
					 enum selftest_op op);
/* The bandwidth of the main operation. */
struct number selftest_bits_per_second(const struct selftest *test);
/* That of the slower port. */
struct number selftest_rate_mbps(const struct selftest *test);

#endif
