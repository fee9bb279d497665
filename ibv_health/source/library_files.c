// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the files of a process's libraries tell beyond their names. */
#include "base/text.h"
#include "hostio/hostfs.h"
#include "hostio/library_file.h"
#include "model/software.h"
#include "source/library_files.h"

/* The versions of the symbols that the patchset adds. */
#define VERBS_MARK "IBVHEALTH_1.0"
#define EFA_MARK "EFAHOSTINFO_1.0"
#define WHEEL_NCCL "/nvidia/nccl/lib/"

/* An upgrade may leave the old file, and only move the link to the new one. */
static bool link_has_moved(const struct hostdir *dir,
			   const struct mapped_library *library)
{
	const char *name = basename(library->path);
	char *path = format_path("root%.*slibibverbs.so.1",
				 (int)(name - library->path), library->path);
	char *target = text_after(name, "libibverbs.so.1.") ?
			       hostfs_link_name(dir, path) :
			       NULL;
	char *release = target ? software_release(target) : NULL;
	bool moved = release && strcmp(target, name);

	free(release);
	free(target);
	return moved;
}

/* After a chroot, maps has the path from our root and not from the process's. */
static void find_mark(const struct hostdir *dir, const char *mark,
		      struct mapped_library *library)
{
	const struct file_identity file = { library->file_device,
					    library->inode };

	if (library->patched.known || library->replaced)
		return;
	library->patched = library_file_has(
		dir, format_path("root%s", library->path), &file, mark);
	if (!library->patched.known && hostfs_is_live())
		library->patched =
			library_file_has(NULL, library->path, &file, mark);
}

/* pip's NCCL has its release only in "nvidia_nccl_cu12-2.21.5.dist-info". */
static char *version_of_wheel(const struct hostdir *dir, const char *path)
{
	const char *package = strstr(path, WHEEL_NCCL);
	struct strings names = {};
	char *version = NULL;

	if (package)
		hostfs_list_matching(dir,
				     format_path("root%.*s",
						 (int)(package - path), path),
				     "nvidia_nccl*-*.dist-info", &names);
	if (names.len == 1)
		version = software_leading_version(strchr(*names.at, '-') + 1);
	strings_free(&names);
	return version;
}

void library_files_examine(const struct hostdir *dir, struct process *process)
{
	vec_for_each(library, &process->libraries) {
		find_mark(dir, VERBS_MARK, library);
		library->replaced =
			library->replaced || link_has_moved(dir, library);
	}
	vec_for_each(library, &process->providers)
		if (!strcmp(library->provider, "efa"))
			find_mark(dir, EFA_MARK, library);
	vec_for_each(library, &process->stack)
		if (!library->version)
			library->version = version_of_wheel(dir, library->path);
}

struct number library_files_patched(const char *path)
{
	return library_file_has(NULL, path, NULL, VERBS_MARK);
}
