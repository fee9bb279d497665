// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The verdicts on many hosts, and which of them are the odd ones out. */
#include "base/text.h"
#include "render/cluster.h"
#include "render/host_json.h"
#include "render/report.h"

/* In text, the largest group is named by this many of its hosts. */
#define SAMPLE_HOSTS 3

struct member {
	char *brief;
	size_t host;
};

/* Hosts with the same brief verdict. */
struct group {
	const struct member *members;
	size_t count;
};

struct cluster {
	const struct hosts *hosts;
	const struct report *reports;
	VEC(struct member) members;
	VEC(struct group) groups; /* the largest first */
};

static int compare_members(const void *a, const void *b)
{
	const struct member *x = a, *y = b;

	return strcmp(x->brief, y->brief) ?: ORDER(x->host, y->host);
}

static int compare_groups(const void *a, const void *b)
{
	const struct group *x = a, *y = b;
	/* Of two groups as large, the healthy one is the norm. */
	bool x_ok = text_after(x->members->brief, "OK"),
	     y_ok = text_after(y->members->brief, "OK");

	return ORDER(y->count, x->count) ?:
		       y_ok - x_ok	 ?:
		       ORDER(x->members->host, y->members->host);
}

static void cluster_init(struct cluster *cluster, const struct hosts *hosts,
			 const struct report *reports)
{
	struct group *group = NULL;

	*cluster = (struct cluster){ .hosts = hosts, .reports = reports };
	for (size_t i = 0; i < hosts->len; i++)
		*vec_push(&cluster->members) = (struct member){
			report_brief(&reports[i], &hosts->at[i]), i
		};
	vec_sort(&cluster->members, compare_members);
	vec_for_each(member, &cluster->members) {
		if (!group || strcmp(group->members->brief, member->brief)) {
			group = vec_push(&cluster->groups);
			group->members = member;
		}
		group->count++;
	}
	vec_sort(&cluster->groups, compare_groups);
}

static void cluster_free(struct cluster *cluster)
{
	vec_for_each(member, &cluster->members)
		free(member->brief);
	vec_free(&cluster->members);
	vec_free(&cluster->groups);
}

enum severity cluster_status(const struct hosts *hosts,
			     const struct report *reports)
{
	enum severity worst = SEVERITY_OK;

	for (size_t i = 0; i < hosts->len; i++)
		if (reports[i].status > worst)
			worst = reports[i].status;
	return worst;
}

static void print_name(FILE *out, const struct host *host)
{
	text_print(out, host->name ?: "(no name)");
}

static void print_totals(FILE *out, const struct cluster *cluster, bool colour)
{
	size_t counts[SEVERITY_CRITICAL + 1] = {};
	const char *lead = "";

	for (size_t i = 0; i < cluster->hosts->len; i++)
		counts[cluster->reports[i].status]++;
	report_print_severity(
		out, cluster_status(cluster->hosts, cluster->reports), colour);
	fprintf(out, ": %zu hosts: ", cluster->hosts->len);
	for (int status = SEVERITY_CRITICAL; status >= SEVERITY_OK; status--) {
		if (counts[status]) {
			fprintf(out, "%s%zu %s", lead, counts[status],
				severity_name(status));
			lead = ", ";
		}
	}
	fputc('\n', out);
}

static void print_group(FILE *out, const struct cluster *cluster,
			const struct group *group, size_t most)
{
	fprintf(out, "  %zu host%s: %s\n    ", group->count,
		plural(group->count), group->members->brief);
	for (size_t i = 0; i < group->count && i < most; i++) {
		fputs(i ? "," : "", out);
		print_name(out, &cluster->hosts->at[group->members[i].host]);
	}
	fputs(group->count > most ? ",...\n" : "\n", out);
}

void cluster_print_text(FILE *out, const struct hosts *hosts,
			const struct report *reports, bool brief, bool colour)
{
	struct cluster cluster;

	cluster_init(&cluster, hosts, reports);
	print_totals(out, &cluster, colour);
	for (size_t i = 0; !brief && i < hosts->len; i++) {
		char *all_well =
			report_describe_ports(&reports[i], &hosts->at[i]);

		print_name(out, &hosts->at[i]);
		fputs(": ", out);
		report_print_summary(out, &reports[i], all_well, colour);
		free(all_well);
	}
	vec_for_each(group, &cluster.groups) {
		bool largest = group == cluster.groups.at;

		if (largest)
			fputs(cluster.groups.len > 1 ? "\nMost alike:\n" :
						       "\nAll alike:\n",
			      out);
		else if (group == cluster.groups.at + 1)
			fputs("Odd ones out:\n", out);
		print_group(out, &cluster, group,
			    largest ? SAMPLE_HOSTS : SIZE_MAX);
	}
	cluster_free(&cluster);
}

static struct json_object *judged_host(const void *context, size_t index)
{
	const struct cluster *cluster = context;

	return json_host(&cluster->hosts->at[index], &cluster->reports[index]);
}

void cluster_print_json(FILE *out, const struct hosts *hosts,
			const struct report *reports)
{
	struct json_object *document = json_document(), *groups;
	struct cluster cluster;

	cluster_init(&cluster, hosts, reports);
	json_put_text(document, "status",
		      severity_name(cluster_status(hosts, reports)));
	groups = json_put_array(document, "groups");
	vec_for_each(group, &cluster.groups) {
		struct json_object *one = json_append(groups,
						      json_object_new_object()),
				   *names;

		json_put_text(
			one, "status",
			severity_name(reports[group->members->host].status));
		json_put_text(one, "summary", group->members->brief);
		json_put_bool(one, "odd", group != cluster.groups.at);
		names = json_put_array(one, "hosts");
		for (size_t i = 0; i < group->count; i++)
			json_append(names,
				    json_text(hosts->at[group->members[i].host]
						      .name));
	}
	json_put_items(document, "hosts",
		       &(struct json_items){ out, hosts->len, judged_host,
					     &cluster });
	json_print(out, document);
	cluster_free(&cluster);
}
