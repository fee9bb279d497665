/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A process that holds a device, and the libraries that it runs. */
#ifndef IBV_HEALTH_MODEL_PROCESS_H
#define IBV_HEALTH_MODEL_PROCESS_H

#include "base/vec.h"
#include "model/efa.h"
#include "model/number.h"

/* A libibverbs or a provider that a process has mapped. */
struct mapped_library {
	char *path; /* in the process's own mount namespace */
	char *release; /* NULL if the file's name does not give it */
	bool replaced;
	/* Whether it has this patchset, which changes libibverbs and libefa only. */
	struct number patched;
	const char *provider; /* NULL for libibverbs */
	uint64_t file_device, inode;
};

struct mapped_libraries {
	struct mapped_library *at;
	size_t len, cap;
};

/* A library above verbs; see software.h. */
struct stack_library {
	const char *family;
	char *version; /* or NULL */
	char *path; /* in the process's own mount namespace */
};

struct stack {
	struct stack_library *at;
	size_t len, cap;
};

/* How far a process could be read. */
enum process_read {
	PROCESS_STUCK,
	PROCESS_ABSENT, /* it ended, or is the kernel's */
	PROCESS_DENIED,
	PROCESS_FILES_READ, /* but not its maps */
	PROCESS_READ,
};

/* So many alike processes have one device open. */
struct holder_group {
	char *device;
	uint32_t pid; /* of the first */
	uint32_t most; /* at one time */
	uint32_t count; /* in this look; known to the reader only */
};

struct process {
	enum process_read read;
	bool late; /* the deadline came before the last of it was read */
	uint32_t pid;
	char *command, *user;
	struct number uid;
	struct number inner_pid; /* known only in another PID namespace */
	struct number other_mounts; /* 1 in another mount namespace */
	struct strings devices; /* those that it has open */
	struct mapped_libraries libraries;
	struct mapped_libraries
		providers; /* libibverbs loads all that there are */
	struct stack stack; /* one of each family */
	char *job;
	const char *scheduler; /* of that job */
	struct number parent;
	uint64_t found_ms; /* by the recorder, on CLOCK_MONOTONIC */
	VEC(struct holder_group) groups; /* of one that stands for its likes */
};

struct processes {
	struct process *at;
	size_t len, cap;
};

/* What the recorder keeps of an EFA device's table. */
struct efa_extract {
	char *device;
	const char *step; /* that is missing, or NULL */
	struct strings sent;
	/* Users change these at will, so they may lag. */
	bool has_counts;
	struct strings versions;
	struct efa_opens opens;
};

/* Who uses the devices, as the recorder follows it. */
struct userspace {
	bool looked; /* at least once */
	struct processes kinds; /* each has groups in place of devices */
	struct strings left_out; /* whose processes are not all among those */
	struct strings unseen; /* what could not be seen, and why */
	VEC(struct efa_extract) efa;
};

struct holder {
	const struct process *process;
	/* 1 if it holds only contexts that another process created. */
	struct number inherited;
};

/* The provider of that name, which may be NULL, that it has mapped; or NULL. */
struct mapped_library *process_provider(const struct process *process,
					const char *name);
/* Whether no library is known to be another in the one than in the other. */
bool process_libraries_agree(const struct process *a, const struct process *b);
/* Whether from knows anything of the libraries that to does not. */
bool process_lacks_libraries(const struct process *to,
			     const struct process *from);
/* Copies that. */
void process_add_libraries(struct process *to, const struct process *from);
/* Of a list that is in the order of pids; or NULL. */
struct process *processes_find(const struct processes *processes, uint64_t pid);

#endif
