/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The recorder's loop: samples, judges, and writes the history and the textfile. */
#ifndef IBV_HEALTH_RECORDER_RECORDER_H
#define IBV_HEALTH_RECORDER_RECORDER_H

#include <sys/stat.h>

#include "config/run_config.h"
#include "history/writer.h"
#include "reader/sampling.h"
#include "recorder/config_watch.h"
#include "recorder/textfile.h"

/* Set the first five members as their types say, and zero the rest. */
struct recorder {
	struct run_config *config;
	struct sampling sampling;
	struct writer writer;
	struct textfile textfile;
	char *state_path; /* or NULL */

	struct config_watch config_watch;
	struct report report; /* on the last sample */
	struct stat repairs;
	uint64_t saved_ms;
	bool save_failed;
};

/* Records until the count or a signal, and frees it. False after a message. */
bool recorder_run(struct recorder *recorder);

#endif
