// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The writer's work that waits for the disk, on a thread of its own. */
#include <fcntl.h>

#include "base/diag.h"
#include "base/file.h"
#include "history/chores.h"
#include "history/link_files.h"

#define THREAD_STACK (512 << 10)

static void save_days(struct chores *chores)
{
	const char *path = chores->ports.path;
	int err = link_files_save(chores->ports.dir, path, &chores->days);

	/* The writer speaks of a full disk, and of a directory that is gone. */
	if (err && err != chores->days_error && !chores->quiet &&
	    !file_disk_is_full(err) && err != ENOENT)
		diag("cannot save the links by day in %s/" LINKS_DIR ": %s",
		     path,
		     err == EPROTO ? "a newer ibv_health wrote this month's" :
				     strerror(err));
	chores->days_error = err;
}

static void *work(void *arg)
{
	struct chores *chores = arg;

	if (chores->restricts_old)
		shelf_restrict_old(&chores->ports);
	if (chores->days.len)
		save_days(chores);
	if (chores->seal_before) {
		shelf_seal(&chores->ports, chores->seal_before, chores->quiet);
		shelf_seal(&chores->holders, chores->seal_before,
			   chores->quiet);
	}
	file_close(&chores->ports.dir);
	file_close(&chores->holders.dir);
	return NULL;
}

void chores_start(struct chores *chores, const struct shelf *ports,
		  const struct shelf *holders)
{
	pthread_attr_t attr;

	chores->ports = *ports;
	chores->holders = *holders;
	chores->ports.dir = fcntl(ports->dir, F_DUPFD_CLOEXEC, 0);
	chores->holders.dir = fcntl(holders->dir, F_DUPFD_CLOEXEC, 0);
	chores->is_running = true;
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, THREAD_STACK);
	chores->has_thread =
		!pthread_create(&chores->thread, &attr, work, chores);
	pthread_attr_destroy(&attr);
	if (!chores->has_thread)
		work(chores);
}

bool chores_finish(struct chores *chores, bool wait)
{
	if (!chores->is_running ||
	    (chores->has_thread &&
	     (wait ? pthread_join(chores->thread, NULL) :
		     pthread_tryjoin_np(chores->thread, NULL))))
		return false;
	chores->is_running = false;
	return true;
}
