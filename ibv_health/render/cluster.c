// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The verdicts on many hosts, and which of them are the odd ones out. */
#include "base/text.h"
#include "render/cluster.h"
#include "render/host_json.h"
#include "render/report.h"
#include "source/table.h"

/* In text, the largest group is named by this many of its hosts. */
#define SAMPLE_HOSTS 3

struct member {
	const char *brief;
	bool is_ok;
	size_t host;
};

/* Hosts with the same brief verdict. */
struct group {
	const struct member *members;
	size_t count;
};

struct grouping {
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
	return ORDER(y->count, x->count)		     ?:
		       y->members->is_ok - x->members->is_ok ?:
		       ORDER(x->members->host, y->members->host);
}

static void find_groups(struct grouping *grouping,
			const struct cluster *cluster)
{
	struct group *group = NULL;

	*grouping = (struct grouping){};
	for (size_t i = 0; i < cluster->hosts.len; i++)
		*vec_push(&grouping->members) = (struct member){
			cluster->descriptions.at[i].brief,
			cluster->reports.at[i].status == SEVERITY_OK, i
		};
	vec_sort(&grouping->members, compare_members);
	vec_for_each(member, &grouping->members) {
		if (!group || strcmp(group->members->brief, member->brief)) {
			group = vec_push(&grouping->groups);
			group->members = member;
		}
		group->count++;
	}
	vec_sort(&grouping->groups, compare_groups);
}

static void grouping_free(struct grouping *grouping)
{
	vec_free(&grouping->members);
	vec_free(&grouping->groups);
}

void cluster_describe_newest(struct cluster *cluster)
{
	const struct host *host = &cluster->hosts.at[cluster->hosts.len - 1];
	const struct report *report =
		&cluster->reports.at[cluster->hosts.len - 1];

	*vec_push(&cluster->descriptions) =
		(struct description){ report_brief(report, host),
				      report_describe_ports(report, host) };
}

void cluster_free(struct cluster *cluster)
{
	vec_for_each(description, &cluster->descriptions) {
		free(description->brief);
		free(description->all_well);
	}
	vec_free(&cluster->descriptions);
	vec_for_each(report, &cluster->reports)
		report_free(report);
	vec_free(&cluster->reports);
	hosts_free(&cluster->hosts);
}

enum severity cluster_status(const struct cluster *cluster)
{
	enum severity worst = SEVERITY_OK;

	vec_for_each(report, &cluster->reports)
		if (report->status > worst)
			worst = report->status;
	return worst;
}

static void print_name(FILE *out, const struct host *host)
{
	text_print(out, host->name ?: "(no name)");
}

char *cluster_describe_totals(const struct cluster *cluster)
{
	size_t counts[SEVERITY_CRITICAL + 1] = {};
	const char *lead = "";
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	for (size_t i = 0; i < cluster->hosts.len; i++)
		counts[cluster->reports.at[i].status]++;
	fprintf(out, "%zu hosts: ", cluster->hosts.len);
	for (int status = SEVERITY_CRITICAL; status >= SEVERITY_OK; status--) {
		if (counts[status]) {
			fprintf(out, "%s%zu %s", lead, counts[status],
				severity_name(status));
			lead = ", ";
		}
	}
	return strbuf_close(&text);
}

static void print_totals(FILE *out, const struct cluster *cluster, bool colour)
{
	char *totals = cluster_describe_totals(cluster);

	report_print_severity(out, cluster_status(cluster), colour);
	fprintf(out, ": %s\n", totals);
	free(totals);
}

static void print_group(FILE *out, const struct cluster *cluster,
			const struct group *group, size_t most)
{
	fprintf(out, "  %zu host%s: %s\n    ", group->count,
		plural(group->count), group->members->brief);
	for (size_t i = 0; i < group->count && i < most; i++) {
		fputs(i ? "," : "", out);
		print_name(out, &cluster->hosts.at[group->members[i].host]);
	}
	fputs(group->count > most ? ",...\n" : "\n", out);
}

void cluster_print_text(FILE *out, const struct cluster *cluster, bool brief,
			bool colour)
{
	struct grouping grouping;

	find_groups(&grouping, cluster);
	print_totals(out, cluster, colour);
	for (size_t i = 0; !brief && i < cluster->hosts.len; i++) {
		print_name(out, &cluster->hosts.at[i]);
		fputs(": ", out);
		report_print_summary(out, &cluster->reports.at[i],
				     cluster->descriptions.at[i].all_well,
				     colour);
	}
	vec_for_each(group, &grouping.groups) {
		bool largest = group == grouping.groups.at;

		if (largest)
			fputs(grouping.groups.len > 1 ? "\nMost alike:\n" :
							"\nAll alike:\n",
			      out);
		else if (group == grouping.groups.at + 1)
			fputs("Odd ones out:\n", out);
		print_group(out, cluster, group,
			    largest ? SAMPLE_HOSTS : SIZE_MAX);
	}
	grouping_free(&grouping);
}

static struct json_object *judged_host(const void *context, size_t index)
{
	const struct cluster *cluster = context;

	return json_host(&cluster->hosts.at[index],
			 &cluster->reports.at[index]);
}

void cluster_print_json(FILE *out, const struct cluster *cluster)
{
	struct json_object *document = json_document(), *groups;
	const struct hosts *hosts = &cluster->hosts;
	const struct report *reports = cluster->reports.at;
	struct grouping grouping;

	find_groups(&grouping, cluster);
	json_put_text(document, "status",
		      severity_name(cluster_status(cluster)));
	groups = json_put_array(document, "groups");
	vec_for_each(group, &grouping.groups) {
		struct json_object *one = json_append(groups,
						      json_object_new_object()),
				   *names;

		json_put_text(
			one, "status",
			severity_name(reports[group->members->host].status));
		json_put_text(one, "summary", group->members->brief);
		json_put_bool(one, "odd", group != grouping.groups.at);
		names = json_put_array(one, "hosts");
		for (size_t i = 0; i < group->count; i++)
			json_append(names,
				    json_text(hosts->at[group->members[i].host]
						      .name));
	}
	json_put_items(document, "hosts",
		       &(struct json_items){ hosts->len, judged_host,
					     cluster });
	json_print(out, document);
	grouping_free(&grouping);
}
