// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What /proc/PID/fdinfo tells an open file by. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/parse.h"
#include "hostio/file_place.h"
#include "hostio/hostfs.h"

static bool find_number(const char *text, const char *key, uint64_t *value)
{
	const char *line = strstr(text, key);

	return line && parse_leading_u64(line + strlen(key), value);
}

bool file_place_parse(const char *fdinfo, struct file_place *place)
{
	return find_number(fdinfo, "\nmnt_id:\t", &place->mount) &&
	       find_number(fdinfo, "\nino:\t", &place->inode);
}

int file_place_of_node(const struct hostdir *parent, const char *name,
		       struct file_place *place, uint64_t *rdev)
{
	int fd = root_open(parent, name, O_PATH), err = ENODEV;
	char value[HOSTFS_VALUE_SIZE];
	struct stat st;

	if (fd < 0)
		return errno;
	if (!fstat(fd, &st) && S_ISCHR(st.st_mode) &&
	    !hostfs_read_own(format_path("/proc/self/fdinfo/%d", fd), value) &&
	    file_place_parse(value, place)) {
		*rdev = st.st_rdev;
		err = 0;
	}
	close(fd);
	return err;
}
