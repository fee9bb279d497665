/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The software behind each device: its driver, and the processes that hold it. */
#ifndef IBV_HEALTH_MODEL_VERSIONS_H
#define IBV_HEALTH_MODEL_VERSIONS_H

#include "model/efa.h"

/* A libibverbs that a process has mapped. */
struct mapped_library {
	char *path; /* in the process's own mount namespace */
	char *release; /* NULL if the file's name does not give it */
	bool replaced;
};

struct mapped_libraries {
	struct mapped_library *at;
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

struct process {
	enum process_read read;
	uint32_t pid;
	char *command, *user;
	struct number uid;
	struct number inner_pid; /* known only in another PID namespace */
	struct number other_mounts; /* 1 in another mount namespace */
	VEC(size_t) devices; /* indices of those that it has open */
	struct mapped_libraries libraries;
};

struct holder {
	const struct process *process;
	/* 1 if it holds only contexts that another process created. */
	struct number inherited;
};

struct device_software {
	char *module, *version, *source_version;
	struct number out_of_tree;
	struct number node; /* the dev_t of its uverbs node */
	/* The kernel's count, and the creators of those that it can name. */
	struct number contexts;
	VEC(uint32_t) creators;
	VEC(struct holder) holders; /* by pid */
};

struct versions {
	struct host host;
	char *kernel;
	/* One of each for each of host.devices. */
	struct device_software *software;
	struct efa_table *efa;
	VEC(struct process) processes; /* the holders, by pid */
	/* Processes that may hold a device; unknown if none could be listed. */
	struct number uninspected;
	struct strings problems;
};

void mapped_libraries_free(struct mapped_libraries *libraries);
void process_free(struct process *process);
void versions_free(struct versions *versions);

#endif
