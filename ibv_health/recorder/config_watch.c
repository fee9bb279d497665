// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Keeps a running recorder to the configuration that every other judge reads anew. */
#include <sys/stat.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/text.h"
#include "recorder/config_watch.h"
#include "source/errand.h"

enum {
	LOOK_MS = 10 * 1000
};

struct config_look {
	char *path, *root;
	uint64_t timeout_ms;
	struct config_files files;
	char *error;
	bool is_stream;
};

static void load(void *arg)
{
	struct config_look *look = arg;
	struct stat st;

	/* A pipe has been read to its end. */
	look->is_stream = look->path && !stat(look->path, &st) &&
			  !S_ISREG(st.st_mode) && !S_ISDIR(st.st_mode);
	if (!look->is_stream)
		look->error = config_files_load(
			&look->files,
			(struct config_place){ look->path, look->root },
			look->timeout_ms);
}

static void release(void *arg)
{
	struct config_look *look = arg;

	config_files_free(&look->files);
	free(look->path);
	free(look->root);
	free(look->error);
	free(look);
}

static void tell(struct config_watch *watch, const char *error)
{
	if (error && !text_equal(error, watch->error))
		diag("%s; the recorder keeps the configuration that it has",
		     error);
	xreplace(&watch->error, error);
}

/* The files may be shared over the very fabric that has failed, so this is an errand. */
static void look_again(struct config_watch *watch, struct run_config *config)
{
	struct config_look *look = xcalloc(1, sizeof(*look));

	*look = (struct config_look){ .path = xstrdup(config->place.path),
				      .root = xstrdup(config->place.root),
				      .timeout_ms = config->timeout_ms };
	if (!errand_run("configuration", load, release, look)) {
		tell(watch, "the files of the configuration give no answer");
		return;
	}
	watch->has_next = !look->error && !look->is_stream &&
			  !config_files_same(&look->files, &config->files);
	if (watch->has_next) {
		config_files_free(&watch->next);
		watch->next = look->files;
		look->files = (struct config_files){};
	} else {
		tell(watch, look->error);
	}
	release(look);
}

static bool can_match(const struct config_files *files, const struct host *host)
{
	return !host->problems.len &&
	       !(files->sources & (~host->sources.read | host->sources.late));
}

static bool take_next(struct config_watch *watch, struct run_config *config,
		      const struct host *host)
{
	struct config_files old = config->files;
	char *gpu;

	watch->has_next = false;
	config_files_match(&watch->next, host);
	gpu = config_files_unknown_gpu(&watch->next);
	tell(watch, gpu ? format_path("unknown GPU product '%s'", gpu) : NULL);
	if (gpu) {
		free(gpu);
		return false;
	}
	config->files = watch->next;
	watch->next = old;
	run_config_apply(config);
	diag("the configuration has changed, and applies now");
	return true;
}

bool config_watch_follow(struct config_watch *watch, struct run_config *config,
			 const struct host *host)
{
	if (!deadline_left(watch->due_ms)) {
		if (watch->due_ms)
			look_again(watch, config);
		watch->due_ms = deadline_after(LOOK_MS);
	}
	if (watch->has_next && can_match(&watch->next, host) &&
	    take_next(watch, config, host))
		return true;
	/* A host's name and its GPU's driver may come after the recorder, at boot. */
	if (!can_match(&config->files, host) || !run_config_match(config, host))
		return false;
	diag("other files of the configuration apply now");
	return true;
}

void config_watch_free(struct config_watch *watch)
{
	config_files_free(&watch->next);
	free(watch->error);
}
