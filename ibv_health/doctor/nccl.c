// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which ports NCCL's own verbs transport would take, and what is wrong with that choice. */
#include <ctype.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "doctor/job_settings.h"
#include "model/likeness.h"

struct hca_entry {
	char *name;
	struct number port;
};

struct nccl_port {
	const struct device *device;
	const struct port *port;
};

struct nccl_choice {
	const struct rule_input *input;
	const struct job_setting *setting; /* NCCL_IB_HCA, or NULL */
	bool excludes, is_exact;
	VEC(struct hca_entry) entries;
	VEC(struct nccl_port)
	taken, others; /* those on InfiniBand or Ethernet */
	struct strings unexamined; /* devices that it may take too */
};

static void parse_hca_list(struct nccl_choice *choice)
{
	const char *text = choice->setting ? choice->setting->value : "";

	choice->excludes = *text == '^';
	text += choice->excludes;
	choice->is_exact = *text == '=';
	for (text += choice->is_exact; *text; text += *text == ',') {
		size_t len = strcspn(text, ":,");

		if (len)
			*vec_push(&choice->entries) = (struct hca_entry){
				xstrndup(text, len),
				{ text[len] == ':',
				  text[len] == ':' ?
					  strtoul(text + len + 1, NULL, 10) :
					  0 }
			};
		text += strcspn(text, ",");
	}
}

static bool entry_matches(const struct hca_entry *entry, bool exactly,
			  const char *device, struct number port)
{
	return (exactly ? !strcmp(device, entry->name) :
			  !!text_after(device, entry->name)) &&
	       (!entry->port.known || !port.known ||
		entry->port.value == port.value);
}

static bool is_listed(const struct nccl_choice *choice, bool exactly,
		      const char *device, struct number port)
{
	vec_for_each(entry, &choice->entries)
		if (entry_matches(entry, exactly, device, port))
			return true;
	return false;
}

static bool is_allowed(const struct nccl_choice *choice, const char *device,
		       struct number port)
{
	return (!choice->entries.len ||
		is_listed(choice, choice->is_exact, device, port)) !=
	       choice->excludes;
}

static int compare_nccl_ports(const void *a, const void *b)
{
	const struct nccl_port *x = a, *y = b;

	return strverscmp(x->device->name, y->device->name) ?:
		       ORDER(x->port->num, y->port->num);
}

static void choose_ports(struct nccl_choice *choice)
{
	const struct host *host = choice->input->host;

	vec_for_each(name, &host->job.devices) {
		const struct device *device = host_find_device(host, *name);

		if (!device || !has_answered(device)) {
			if (is_allowed(choice, *name, NUMBER_UNKNOWN))
				strings_add(&choice->unexamined,
					    xstrdup(*name));
			continue;
		}
		vec_for_each(port, &device->ports) {
			if (!port_is_infiniband(port) &&
			    !text_equal(port->link_layer, LINK_LAYER_ETHERNET))
				continue;
			if (port_role(port) == PORT_FOREIGN)
				continue;
			if (number_is(port->state, IBV_PORT_ACTIVE) &&
			    is_allowed(choice, *name, number_of(port->num)))
				*vec_push(&choice->taken) =
					(struct nccl_port){ device, port };
			else
				*vec_push(&choice->others) =
					(struct nccl_port){ device, port };
		}
	}
	vec_sort(&choice->taken, compare_nccl_ports);
}

static bool are_of_one_network(const struct nccl_port *a,
			       const struct nccl_port *b)
{
	return ports_are_alike(a->device, a->port, b->device, b->port) &&
	       port_role(a->port) == port_role(b->port) &&
	       (!port_is_up(b->port) ||
		number_same(a->port->rate_mbps, b->port->rate_mbps));
}

/* One of the like ports that together carry the most. */
static const struct nccl_port *find_main_port(const struct nccl_choice *choice)
{
	const struct nccl_port *best = NULL;
	uint64_t most = 0;

	vec_for_each(one, &choice->taken) {
		uint64_t mbps = 0;

		vec_for_each(other, &choice->taken)
			if (are_of_one_network(one, other))
				mbps = add_capped(
					mbps,
					other->port->rate_mbps.value ?: 1);
		best = mbps > most ? one : best;
		most = mbps > most ? mbps : most;
	}
	return best;
}

/* "mlx5_0:1,mlx5_1:1", with those that are like this one, or with all. */
static void print_taken(FILE *out, const struct nccl_choice *choice,
			const struct nccl_port *like)
{
	const char *separator = "";

	vec_for_each(it, &choice->taken) {
		if (like && !are_of_one_network(like, it))
			continue;
		fprintf(out, "%s%s:%u", separator, it->device->name,
			it->port->num);
		separator = ",";
	}
}

static bool leaves_out_a_rail(const struct nccl_choice *choice)
{
	vec_for_each(other, &choice->others)
		vec_for_each(taken, &choice->taken)
			if (port_is_up(other->port) &&
			    are_of_one_network(taken, other))
				return true;
	return false;
}

static bool entry_has_port(const struct nccl_choice *choice,
			   const struct hca_entry *entry)
{
	const struct host *host = choice->input->host;

	vec_for_each(name, &host->job.devices) {
		const struct device *device = host_find_device(host, *name);

		if (entry_matches(entry, choice->is_exact, *name,
				  NUMBER_UNKNOWN) &&
		    !(device && entry->port.known &&
		      device_lacks_port(device, entry->port.value)))
			return true;
	}
	return false;
}

/* One list may serve several kinds of node, so an idle entry is no fault by itself. */
static void judge_idle_entry(const struct nccl_choice *choice,
			     const struct hca_entry *entry)
{
	struct finding *finding = ADD_FOR_HOST(
		choice->input, JOB_SETTING,
		"%s has '%s%s', which matches no port",
		job_setting_text(choice->setting), entry->name,
		entry->port.known ?
			format_path(":%" PRIu64, entry->port.value) :
			"");

	job_setting_advise_on(finding, entry->name);
	if (choice->excludes || !leaves_out_a_rail(choice))
		finding->severity = SEVERITY_NOTICE;
}

static void judge_overreach(const struct nccl_choice *choice,
			    const struct hca_entry *entry,
			    const struct nccl_port *it)
{
	struct number num = number_of(it->port->num);

	if (port_is_up(it->port) &&
	    entry_matches(entry, false, it->device->name, num) &&
	    !is_listed(choice, true, it->device->name, num))
		finding_advise(
			ADD_FOR_PORT(
				choice->input, JOB_SETTING, it->device,
				it->port,
				"%s has '%s', which is a prefix, and so %s this port too",
				job_setting_text(choice->setting), entry->name,
				choice->excludes ? "leaves out" : "takes"),
			"For whole names, begin the list with '%s'.",
			choice->excludes ? "^=" : "=");
}

static void judge_entries(const struct nccl_choice *choice)
{
	vec_for_each(entry, &choice->entries) {
		if (!entry_has_port(choice, entry))
			judge_idle_entry(choice, entry);
		if (choice->is_exact ||
		    !strings_have(&choice->input->host->job.devices,
				  entry->name))
			continue;
		for (size_t i = 0; i < (choice->excludes ? choice->others.len :
							   choice->taken.len);
		     i++)
			judge_overreach(choice, entry,
					choice->excludes ?
						&choice->others.at[i] :
						&choice->taken.at[i]);
	}
}

/* A port that nobody named may be a spare. */
static void judge_dead_ports(const struct nccl_choice *choice,
			     const struct nccl_port *main_port)
{
	vec_for_each(it, &choice->others) {
		struct number num = number_of(it->port->num);
		bool is_named = !choice->excludes &&
				is_listed(choice, true, it->device->name, num);
		struct finding *finding;

		if (!it->port->state.known ||
		    !is_allowed(choice, it->device->name, num) ||
		    !(is_named ||
		      (main_port && are_of_one_network(main_port, it))))
			continue;
		finding = ADD_FOR_PORT(
			choice->input, JOB_SETTING, it->device, it->port,
			"it is not Active, and NCCL would go on without it: a job whose nodes have unequal numbers of ports can hang");
		finding_advise(
			finding,
			"Mend the port, or leave it out of NCCL_IB_HCA on every node.");
		if (!is_named)
			finding->severity = SEVERITY_NOTICE;
	}
}

static void judge_mixture(const struct nccl_choice *choice,
			  const struct nccl_port *main_port)
{
	vec_for_each(it, &choice->taken) {
		struct finding *finding;
		struct strbuf list;

		if (are_of_one_network(main_port, it) ||
		    is_listed(choice, true, it->device->name,
			      number_of(it->port->num)))
			continue;
		finding = ADD_FOR_PORT(
			choice->input, JOB_SETTING, it->device, it->port,
			"NCCL would take it, though it is not like %s/%u, and may be for storage or management",
			main_port->device->name, main_port->port->num);
		print_taken(strbuf_open(&list), choice, main_port);
		finding_advise(finding, "If so, set: NCCL_IB_HCA==%s",
			       strbuf_close(&list));
		finding->severity = SEVERITY_NOTICE;
		free(list.text);
	}
}

static char letter_at(const struct port *port, uint64_t index)
{
	const char *letters = port->setup.gid_letters ?: "";

	return index < strlen(letters) ? letters[index] : (char)GID_IS_UNREAD;
}

/* It lasts to the end of the block. */
#define gid_letter_text(letter)                                    \
	format_path("%s for RoCE v%d",                             \
		    tolower(letter) == GID_IS_IPV4 ? "IPv4" :      \
		    tolower(letter) == GID_IS_IPV6 ? "IPv6" :      \
						     "link-local", \
		    isupper(letter) ? 2 : 1)

static char find_commonest_letter(const struct nccl_choice *choice,
				  uint64_t index)
{
	size_t counts[CHAR_MAX + 1] = {};
	unsigned char usual = 0;

	vec_for_each(it, &choice->taken) {
		unsigned char letter = letter_at(it->port, index) & CHAR_MAX;

		if (isalpha(letter) && ++counts[letter] > counts[usual])
			usual = letter;
	}
	return (char)usual;
}

static void judge_gid_index(const struct nccl_choice *choice)
{
	const struct job_setting *setting =
		job_setting_find(choice->input, "NCCL_IB_GID_INDEX");
	char *end = NULL, usual;
	long index = setting ? strtol(setting->value, &end, 0) : -1;

	/* Then NCCL chooses by itself. */
	if (index < 0 || end == setting->value)
		return;
	usual = find_commonest_letter(choice, index);
	vec_for_each(it, &choice->taken) {
		struct number routable = it->port->setup.gid_index;
		char letter = letter_at(it->port, index);
		bool routes =
			isupper(letter) && tolower(letter) != GID_IS_LINK_LOCAL;
		struct finding *finding;

		if (letter == GID_IS_UNREAD ||
		    (letter == usual && (routes || !routable.known)))
			continue;
		finding = ADD_FOR_PORT(
			choice->input, JOB_SETTING, it->device, it->port,
			"%s is %ld, and that GID is %s%s",
			job_setting_text(setting), index,
			letter == GID_IS_EMPTY ? "empty here" :
						 gid_letter_text(letter),
			letter == GID_IS_EMPTY ?
				"" :
			letter == usual ?
				", which no router passes" :
				format_path(" here, but %s on other ports",
					    gid_letter_text(usual)));
		finding_advise(
			finding,
			"Unset it: from 2.21 on NCCL finds each port's address by itself.%s",
			routable.known ?
				format_path(
					" This port has IPv4 for RoCE v2 at %" PRIu64
					".",
					routable.value) :
				"");
		if (letter == usual)
			finding->severity = SEVERITY_NOTICE;
	}
}

static bool has_active_port(const struct nccl_choice *choice)
{
	vec_for_each(other, &choice->others)
		if (port_is_up(other->port))
			return true;
	return choice->taken.len;
}

static void judge_choice(const struct nccl_choice *choice, FILE *detail)
{
	const struct nccl_port *main_port = find_main_port(choice);

	judge_entries(choice);
	judge_dead_ports(choice, main_port);
	judge_gid_index(choice);
	if (main_port)
		judge_mixture(choice, main_port);
	else if (choice->setting && !choice->unexamined.len &&
		 has_active_port(choice))
		ADD_FOR_HOST(
			choice->input, JOB_SETTING,
			"%s is '%s', which leaves no Active port, so NCCL would use TCP",
			job_setting_text(choice->setting),
			choice->setting->value);
	fputs(main_port ? "NCCL would take " : "NCCL would take no port",
	      detail);
	print_taken(detail, choice, NULL);
	vec_for_each(name, &choice->unexamined)
		fprintf(detail, "%s%s",
			name == choice->unexamined.at ? "; not examined: " :
							",",
			*name);
}

bool judge_nccl(const struct rule_input *input, FILE *detail)
{
	const struct job_setting *off =
		job_setting_find(input, "NCCL_IB_DISABLE");
	struct nccl_choice choice = { .input = input,
				      .setting = job_setting_find(
					      input, "NCCL_IB_HCA") };
	bool matters = input->host->gpu_paths.len || off || choice.setting ||
		       job_setting_find(input, "NCCL_IB_GID_INDEX");

	parse_hca_list(&choice);
	choose_ports(&choice);
	/* On EFA, a plugin makes the choice. */
	matters &= choice.taken.len || choice.others.len;
	if (matters && off && strtol(off->value, NULL, 0)) {
		ADD_FOR_HOST(input, JOB_SETTING,
			     "%s is set, so NCCL would use TCP",
			     job_setting_text(off));
		fputs("NCCL would take no port", detail);
	} else if (matters) {
		judge_choice(&choice, detail);
	}
	vec_for_each(entry, &choice.entries)
		free(entry->name);
	vec_free(&choice.entries);
	vec_free(&choice.taken);
	vec_free(&choice.others);
	strings_free(&choice.unexamined);
	return matters;
}
