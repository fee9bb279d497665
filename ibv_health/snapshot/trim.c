// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Keeps out of a snapshot what was read on the way but is nobody's business:
 * processes that hold no device, other open files and mappings, addresses in
 * memory, other users, and excluded devices.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "hostio/placeholder.h"
#include "model/scheduler.h"
#include "model/software.h"
#include "snapshot/trim.h"

struct trim {
	const struct host *host;
	const struct selection *selection;
};

static bool is_wanted(const struct journal_entry *entry)
{
	struct placeholder placeholder;

	/* Each reading process is another "self", and all have the same limits. */
	if (!strcmp(entry->path, "/proc/self"))
		return false;
	if (fnmatch("/proc/*/fd/*", entry->path, 0))
		return true;
	if (entry->kind == JOURNAL_LINK)
		return text_after(basename(entry->data), "uverbs");
	return placeholder_parse(entry->data, &placeholder) &&
	       placeholder.kind != PLACEHOLDER_NODE;
}

/* Each of these prints what stays of one line. */
static void keep_status(const char *line, FILE *out)
{
	static const char *const keys[] = { "Name:", "Tgid:", "Uid:", "NSpid:",
					    "CapEff:" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (text_after(line, keys[i]))
			fprintf(out, "%s\n", line);
}

/* The state and the flags: addresses follow them. */
static void keep_stat(const char *line, FILE *out)
{
	const char *rest = strrchr(line, ')');
	char state, flags[FORMAT_SIZE];

	if (rest &&
	    sscanf(rest, ") %c %*s %*s %*s %*s %*s %31s", &state, flags) == 2)
		fprintf(out, "0 () %c 0 0 0 0 0 %s\n", state, flags);
}

static void keep_mapping(const char *line, FILE *out)
{
	const char *path = strchr(line, '/');

	if (path && (software_is_verbs(path) || software_provider(path) ||
		     software_family(path)))
		fprintf(out, "0-0 ---p 0 00:00 0 %s\n", path);
}

/* The rest of the path may name a user's session or a container. */
static void keep_job(const char *line, FILE *out)
{
	const char *scheduler;
	char *job = scheduler_find_job(line, &scheduler);

	if (job)
		scheduler_print_cgroup(out, scheduler, job);
	free(job);
}

static void keep_scope(const char *line, FILE *out)
{
	char scope[3], netdev[FORMAT_SIZE];

	if (sscanf(line, "%*s %*s %*s %2s %*s %31s", scope, netdev) == 2)
		fprintf(out, "%032d 00 00 %s 00 %s\n", 0, scope, netdev);
}

/* A network becomes a number that tells only which others it equals. */
static void keep_route(const char *line, FILE *out)
{
	static VEC(uint32_t) networks;
	char netdev[FORMAT_SIZE], network[9], mask[9];
	size_t index = 0;

	if (sscanf(line, "%31s %8s 00000000 %*s %*s %*s %*s %8s", netdev,
		   network, mask) != 3)
		return;
	while (index < networks.len &&
	       networks.at[index] != strtoul(network, NULL, 16))
		index++;
	if (index == networks.len)
		*vec_push(&networks) = strtoul(network, NULL, 16);
	fprintf(out, "%s\t%08zX\t00000000\t0001\t0\t0\t0\t%s\n", netdev,
		index + 1, mask);
}

static void keep_hypervisor(const char *line, FILE *out)
{
	if (strstr(line, " hypervisor") && !ftell(out))
		fputs("flags\t: hypervisor\n", out);
}

static void keep_model(const char *line, FILE *out)
{
	if (text_after(line, "Model:"))
		fprintf(out, "%s\n", line);
}

static const struct {
	const char *glob;
	void (*keep)(const char *line, FILE *out);
} filters[] = {
	{ "/proc/*/status", keep_status },
	{ "/proc/*/stat", keep_stat },
	{ "/proc/*/maps", keep_mapping },
	{ "/proc/*/cgroup", keep_job },
	{ "/proc/net/if_inet6", keep_scope },
	{ "/proc/net/route", keep_route },
	{ "/proc/cpuinfo", keep_hypervisor },
	{ "/proc/driver/nvidia/gpus/*", keep_model },
};

static void filter_lines(struct tree *node)
{
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		char *rest = node->data, *line;
		struct strbuf buf;
		FILE *out;

		if (fnmatch(filters[i].glob, node->path, 0) ||
		    placeholder_parse(node->data, &(struct placeholder){}))
			continue;
		out = strbuf_open(&buf);
		while ((line = strsep(&rest, "\n")))
			filters[i].keep(line, out);
		tree_set_text(node, strbuf_close(&buf));
	}
}

static bool is_holder(const struct host *host, const char *name)
{
	uint64_t pid;

	return parse_u64(name, &pid) && processes_find(&host->processes, pid);
}

/* Keeps just what makes a replay count the process as not inspected. */
static bool keep_if_refused(struct tree *process)
{
	struct tree *fds = tree_child(process, "fd");
	bool refused = fds && (fds->len || fds->children.len);

	vec_for_each(child, &process->children)
		(*child)->dropped =
			strcmp((*child)->name, "ns") &&
			!(refused &&
			  (*child == fds || !strcmp((*child)->name, "stat")));
	return refused;
}

static void trim_proc(const struct trim *trim, struct tree *proc)
{
	vec_for_each(child, &proc->children) {
		struct tree *node = *child;

		if (!isdigit((unsigned char)*node->name))
			node->dropped = node->kind == JOURNAL_NAME;
		/* One process stays, to show that they could be listed. */
		else if (!is_holder(trim->host, node->name))
			node->dropped = !keep_if_refused(node) &&
					strcmp(node->name, "1");
	}
}

static bool is_excluded(const struct trim *trim, const char *device)
{
	return selection_excludes(trim->selection, device) ||
	       (selection_has_addresses(trim->selection) &&
		!host_find_device(trim->host, device));
}

static bool is_of_excluded(const struct trim *trim, const struct tree *uverbs)
{
	const struct tree *ibdev = tree_child(uverbs, "ibdev");
	char *name = ibdev ? xstrdup(ibdev->data) : NULL;
	bool excluded = name && is_excluded(trim, text_trim(name));

	free(name);
	return excluded;
}

static void trim_node(struct tree *node, void *arg)
{
	const struct trim *trim = arg;

	if (!strcmp(node->path, "/proc"))
		trim_proc(trim, node);
	else if (!strcmp(node->parent->path, "/sys/class/infiniband"))
		node->dropped = is_excluded(trim, node->name);
	else if (node->kind == JOURNAL_FILE)
		filter_lines(node);
	else if (is_of_excluded(trim, node))
		tree_child(node, "ibdev")->dropped = true;
}

/* The holders' names come from a directory service, so no file has just them. */
static void add_users(struct tree *root, const struct host *host)
{
	struct strings lines = {};
	struct strbuf buf;
	FILE *out;

	vec_for_each(process, &host->processes)
		if (process->user)
			strings_add(&lines, xasprintf("%s:x:%" PRIu64 ":0:::\n",
						      process->user,
						      process->uid.value));
	strings_sort(&lines);
	out = strbuf_open(&buf);
	vec_for_each(line, &lines)
		if (line == lines.at || strcmp(*line, line[-1]))
			fputs(*line, out);
	tree_put(root, "/etc/passwd", strbuf_close(&buf));
	strings_free(&lines);
}

struct tree *snapshot_trimmed_tree(const struct host *host,
				   const struct selection *selection)
{
	struct tree *root = tree_from_journal(is_wanted);
	struct trim trim = { host, selection };

	tree_visit(root, trim_node, &trim);
	add_users(root, host);
	return root;
}
