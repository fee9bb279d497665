// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Whether a RoCE port's netdev is here, and the addresses behind its GIDs. */
#include <ctype.h>
#include <errno.h>

#include "base/parse.h"
#include "base/text.h"
#include "source/read_context.h"
#include "source/values.h"

#define IPV4_GID "0000:0000:0000:0000:0000:ffff:"
#define NO_LINK_LOCAL_GID "fe80:0000:0000:0000:0000:0000:0000:0000"
#define NETDEV_CONF "/proc/sys/net/ipv4/conf"

enum {
	/* A copy of sysfs may have gaps among the first entries of the table. */
	SPARSE_GIDS = 16,
	MAX_GIDS = 4096,
	/* A job can name no higher one. */
	MAX_INDEX = 256,
	SCOPE_LINK = 0x20,
};

/* /proc follows the process, while sysfs shows the namespace that mounted it. */
static enum presence find_netdev(const char *netdev)
{
	bool by_proc = hostfs_exists(NULL, NETDEV_CONF "/lo");
	char *path = format_path("%s/%s", by_proc ? NETDEV_CONF : SYS_CLASS_NET,
				 netdev);

	return presence_of(path,
			   by_proc || hostfs_exists(NULL, SYS_CLASS_NET "/lo"));
}

static bool has_link_local_address(const char *netdev)
{
	char *text =
		hostfs_read_text(NULL, "/proc/net/if_inet6", HOSTFS_TEXT_SIZE);
	char *rest = text, *line;
	bool found = false;

	while (!found && (line = strsep(&rest, "\n"))) {
		char name[FORMAT_SIZE];
		unsigned int scope;

		found = sscanf(line, "%*s %*s %*s %2x %*s %31s", &scope,
			       name) == 2 &&
			scope == SCOPE_LINK && !strcmp(name, netdev);
	}
	free(text);
	return found;
}

/*
 * The kernel makes a link-local GID from the MAC address whether or not the
 * netdev has that address. Any other GID is there because of an address.
 */
static enum gid_backing read_gids(const struct hostdir *dir,
				  const struct port *port)
{
	char name[2 * FORMAT_SIZE], value[HOSTFS_VALUE_SIZE];
	unsigned int entries = 0;

	for (unsigned int i = 0; i < MAX_GIDS; i++) {
		int err;

		snprintf(name, sizeof(name), "ports/%u/gids/%u", port->num, i);
		err = hostfs_read(dir, name, value);
		if (err == ENOENT && i >= SPARSE_GIDS)
			break;
		if (err == ENOENT)
			continue;
		/* Some kernels answer EINVAL for an empty entry. */
		if (err ? err != EINVAL : !value_gid_guid(value).known)
			return GID_UNKNOWN;
		if (value[strspn(value, "0:")] && !text_after(value, "fe80:"))
			return GID_ADDRESS;
		entries++;
	}
	/* A copy made for ibstat holds the first entry alone. */
	if (!entries || (entries == 1 && !port->netdev && !hostfs_is_whole()))
		return GID_UNKNOWN;
	return port->netdev && has_link_local_address(port->netdev) ?
		       GID_LINK_LOCAL :
		       GID_NO_ADDRESS;
}

static char read_gid_letter(const struct hostdir *dir, const struct port *port,
			    unsigned int index)
{
	char gid[HOSTFS_VALUE_SIZE], type[HOSTFS_VALUE_SIZE], letter;
	int err = hostfs_read(
		dir, format_path("ports/%u/gids/%u", port->num, index), gid);

	if (err)
		return err == EINVAL ? GID_IS_EMPTY : GID_IS_UNREAD;
	if (!gid[strspn(gid, "0:")] || !strcmp(gid, NO_LINK_LOCAL_GID))
		return GID_IS_EMPTY;
	if (hostfs_read(dir,
			format_path("ports/%u/gid_attrs/types/%u", port->num,
				    index),
			type))
		return GID_IS_UNREAD;
	letter = text_after(gid, IPV4_GID) ? GID_IS_IPV4 :
		 text_after(gid, "fe80:")  ? GID_IS_LINK_LOCAL :
					     GID_IS_IPV6;
	return strstr(type, "v2") ? toupper(letter) : letter;
}

/* The kernel fills the table from its start, so a long gap after an address is its end. */
static void read_gid_letters(const struct hostdir *dir, struct port *port)
{
	struct port_setup *setup = &port->setup;
	char letters[MAX_INDEX + 1] = "";
	unsigned int gap = 0;

	for (unsigned int i = 0; i < MAX_INDEX; i++) {
		letters[i] = read_gid_letter(dir, port, i);
		gap = isalpha(letters[i]) ? 0 : gap + 1;
		if (!setup->gid_index.known &&
		    letters[i] == toupper(GID_IS_IPV4))
			setup->gid_index = number_of(i);
		if (gap >= SPARSE_GIDS &&
		    (setup->gid_index.known || setup->gid != GID_ADDRESS ||
		     letters[i] == GID_IS_UNREAD))
			break;
	}
	setup->gid_letters = xstrdup(letters);
}

/* Rails that are routed by source, or are in VRFs, have no route in this table. */
static struct number find_subnet(const char *netdev)
{
	char *text = hostfs_read_text(NULL, "/proc/net/route",
				      HOSTFS_TEXT_SIZE),
	     *rest = text, *line;
	struct number subnet = NUMBER_UNKNOWN;

	while (!subnet.known && (line = strsep(&rest, "\n"))) {
		char name[FORMAT_SIZE], network[9], mask[9];

		if (sscanf(line, "%31s %8s 00000000 %*s %*s %*s %*s %8s", name,
			   network, mask) == 3 &&
		    !strcmp(name, netdev) && strtoul(mask, NULL, 16))
			subnet = number_of(strtoull(network, NULL, 16) << 32 |
					   strtoul(mask, NULL, 16));
	}
	free(text);
	return subnet;
}

static bool is_off(const char *netdev, const char *setting)
{
	return number_is(read_number(NULL, format_path(NETDEV_CONF "/%s/%s",
						       netdev, setting)),
			 0) &&
	       !read_number(NULL, format_path(NETDEV_CONF "/all/%s", setting))
			.value;
}

static void read_roce(struct read_context *ctx)
{
	struct port *port = ctx->port;

	if (!port_is_roce(ctx->device, port))
		return;
	if (port->netdev)
		port->setup.netdev = find_netdev(port->netdev);
	if (!port_is_up(port))
		return;
	port->setup.gid = read_gids(&ctx->dir, port);
	read_gid_letters(&ctx->dir, port);
	if (port->setup.gid != GID_ADDRESS || !port->netdev)
		return;
	port->setup.subnet = find_subnet(port->netdev);
	port->setup.answers_any_arp = is_off(port->netdev, "arp_ignore") &&
				      is_off(port->netdev, "arp_filter");
}

const struct source source_roce = {
	.read = read_roce,
	.fields = FIELDS(
		FIELD(port, setup.netdev), FIELD(port, setup.gid),
		FIELD(port, setup.gid_letters), FIELD(port, setup.gid_index),
		FIELD(port, setup.subnet), FIELD(port, setup.answers_any_arp))
};
