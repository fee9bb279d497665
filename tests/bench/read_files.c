// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The floor for a listing: reads the files that ibstat prints, and does no more. */
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char *const device_files[] = { "node_type", "hca_type",
					    "fw_ver",	 "hw_rev",
					    "node_guid", "sys_image_guid",
					    NULL };
static const char *const port_files[] = {
	"state",  "phys_state", "rate",	  "lid",	"lid_mask_count",
	"sm_lid", "cap_mask",	"gids/0", "link_layer", NULL
};

/* Returns the directory, still open. */
static int read_all(int parent, const char *name, const char *const *files)
{
	int dir = openat(parent, name, O_RDONLY);
	char value[4096];

	for (; *files; files++) {
		int fd = openat(dir, *files, O_RDONLY);

		/* Only some drivers have a type and a hardware version. */
		if (fd < 0 && errno == ENOENT && dir >= 0)
			continue;
		if (fd < 0 || read(fd, value, sizeof(value)) < 0)
			err(1, "%s/%s", name, *files);
		close(fd);
	}
	return dir;
}

int main(void)
{
	DIR *class = opendir("/sys/class/infiniband");
	struct dirent *entry;

	if (!class)
		err(1, "/sys/class/infiniband");
	while ((entry = readdir(class))) {
		int device;

		if (*entry->d_name == '.')
			continue;
		device = read_all(dirfd(class), entry->d_name, device_files);
		close(read_all(device, "ports/1", port_files));
		close(device);
	}
	return closedir(class);
}
