// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the files of a topology, as people save them. */
#include <sys/stat.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/file.h"
#include "base/text.h"
#include "saved/line.h"
#include "topology/ibnetdiscover.h"
#include "topology/lldp.h"
#include "topology/read.h"

#define MAX_SIZE (256 << 20)

struct topology_parser {
	struct ibnetdiscover fabric;
	struct lldp lldp;
	/* clush -b and dshbak put a host's name between two rules. */
	char banner[LISTING_NAME_MAX + 1];
	unsigned int rules;
	bool has_trouble;
};

static bool take_banner(struct topology_parser *parser, const char *line)
{
	if (text_after(line, "-----")) {
		parser->rules++;
		return true;
	}
	if (parser->rules % 2 == 0 || !*line || strchr(line, '='))
		return false;
	snprintf(parser->banner, sizeof(parser->banner), "%.*s",
		 (int)strcspn(line, " "), line);
	return true;
}

static void take_topology_line(struct topology_parser *parser, char *line,
			       bool is_whole)
{
	const char *host = *parser->banner ? parser->banner : NULL;
	char *rest;

	line = line_unwrap(line);
	if (take_banner(parser, line))
		return;
	rest = *line == '#' || text_after(line, "lldp.") ?
		       NULL :
		       line_split_prefix(line);
	if (rest) {
		host = line;
		line = rest;
	}
	/* "swp12" may have been cut to "swp1". */
	if (!is_whole && text_after(line, "lldp."))
		return;
	if (!lldp_take(&parser->lldp, host, line) &&
	    !ibnetdiscover_take(&parser->fabric, line))
		parser->has_trouble |=
			*line != '[' && line_says_unreachable(line);
}

const char *topology_parse(struct topology *topology, const char *path,
			   char *bytes, size_t len, uint64_t saved_ms)
{
	struct topology_file *file = vec_push(&topology->files);
	const struct listing start = { .topology = topology,
				       .file = file,
				       .saved_ms = saved_ms };
	struct topology_parser parser = { .fabric.listing = start,
					  .lldp.listing = start };
	size_t before = topology->cables.len;

	text_normalize(bytes, len);
	for (char *line; (line = strsep(&bytes, "\n"));)
		take_topology_line(&parser, line, bytes);
	ibnetdiscover_finish(&parser.fabric);
	lldp_finish(&parser.lldp);
	if (topology->cables.len == before) {
		topology->files.len--;
		if (parser.lldp.lacks_labels)
			return "its lines have no host labels; gather them with clush or pdsh";
		if (parser.fabric.listing.has_lines ||
		    parser.lldp.listing.has_lines)
			return "it ends before its first cable, or has none";
		return "it is not the output of ibnetdiscover, or of lldpcli -f keyvalue show neighbors";
	}
	*file = (struct topology_file){
		.path = xstrdup(path),
		.saved_ms = parser.fabric.latest_ms ?: saved_ms,
		.is_lldp = parser.lldp.listing.has_lines,
		/* A node that is down is no flaw of a fan-out, but a switch that is silent hides others. */
		.is_partial =
			parser.fabric.listing.is_partial ||
			parser.lldp.listing.is_partial ||
			(parser.has_trouble && parser.fabric.listing.has_lines),
	};
	return NULL;
}

static const char *read_topology_file(struct topology *topology,
				      const char *path, uint64_t timeout_ms)
{
	/* A shell's <(...) takes as long as its command does. */
	bool is_pipe = text_after(path, "/dev/");
	uint64_t saved_ms = clock_ms(CLOCK_REALTIME);
	const char *why;
	struct stat st;
	char *bytes;
	size_t len;
	int err = file_slurp(path, MAX_SIZE,
			     is_pipe ? FILE_NO_TIMEOUT : timeout_ms, &bytes,
			     &len);

	if (err)
		return err == EFBIG ? "it is over the limit of 256 MiB" :
				      strerror(err);
	if (!stat(path, &st) && S_ISREG(st.st_mode) && st.st_mtime > 0)
		saved_ms = st.st_mtime * 1000ULL;
	why = topology_parse(topology, path, bytes, len, saved_ms);
	free(bytes);
	return why;
}

bool topology_read(struct topology *topology, const struct strings *paths,
		   uint64_t timeout_ms)
{
	bool ok = true;

	vec_for_each(path, paths) {
		const char *why =
			read_topology_file(topology, *path, timeout_ms);

		if (why)
			diag("cannot use the topology %s: %s", *path, why);
		ok &= !why;
	}
	topology_finish(topology);
	return ok;
}
