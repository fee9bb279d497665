// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's steps for the cards: the bus, firmware, EFA and Intel MIC. */
#include "base/parse.h"
#include "base/text.h"
#include "doctor/steps.h"
#include "model/likeness.h"
#include "rules/pcie.h"

static void advise_module(struct finding *finding,
			  const struct pci_function *function)
{
	const struct driver *driver =
		driver_by_function(function->vendor, function->device);

	if (driver)
		finding_advise(
			finding,
			"Run: modprobe %s. If it is loaded, see why it gave up: dmesg | grep %s",
			driver->rdma_module, function->address);
	else
		finding_advise(
			finding,
			"Load the module that this names: lspci -k -s %s",
			function->address);
}

enum step_reach step_pci(const struct rule_input *input, FILE *detail)
{
	size_t with_device = 0, excused = 0, count = input->host->pci.len;

	vec_for_each(function, &input->host->pci) {
		with_device += function->has_device;
		excused += !function->has_device && function->excused;
		if (function->has_device || function->excused)
			continue;
		vec_for_each(finding, &input->report->findings)
			if (text_equal(finding->subject, function->address))
				advise_module(finding, function);
	}
	if (input->host->pci_bus == PRESENCE_UNKNOWN)
		return step_says(detail, REACH_NOT_CHECKED,
				 "the sysroot has no /sys/bus/pci");
	if (input->selection->only.len)
		return step_says(detail, REACH_NOT_CHECKED,
				 "only some devices were asked about");
	if (!count)
		return step_says(detail, REACH_NOT_APPLICABLE,
				 "no PCI function that needs an RDMA device");
	fprintf(detail, "%zu RDMA function%s, %zu with a device", count,
		plural(count), with_device);
	if (excused)
		fprintf(detail, ", %zu needing none", excused);
	return REACH_CHECKED;
}

enum step_reach step_pcie(const struct rule_input *input, FILE *detail)
{
	size_t compared, links = count_pcie_links(input->host, &compared);

	judge_pcie_slots(input);
	if (!links && (input->host->whole || !input->host->devices.len))
		return step_has_none(input, detail,
				     "device with a PCIe link of its own");
	if (!compared)
		return step_says(
			detail, REACH_NOT_CHECKED,
			"no link shows the limits of both of its ends");
	return step_says(
		detail, REACH_CHECKED,
		"%zu of %zu link%s compared with what both ends can do",
		compared, links, plural(links));
}

static int compare_cards(const struct device *x, const struct device *y)
{
	return likeness_compare(likeness_of(x, NULL), likeness_of(y, NULL));
}

static int compare_firmware(const void *a, const void *b)
{
	const struct device *x = *(void *const *)a, *y = *(void *const *)b;

	return compare_cards(x, y)			    ?:
		       strverscmp(x->firmware, y->firmware) ?:
		       strverscmp(x->name, y->name);
}

/* The odd ones are those that differ from the most, or else from the newest. */
static void judge_identical(const struct rule_input *input,
			    const struct device *const *cards, size_t count)
{
	const char *usual = NULL;
	size_t most = 0, run = 0;

	for (size_t i = 0; i < count; i++) {
		run = i && !strcmp(cards[i]->firmware, cards[i - 1]->firmware) ?
			      run + 1 :
			      1;
		if (run >= most) {
			most = run;
			usual = cards[i]->firmware;
		}
	}
	for (size_t i = 0; i < count; i++)
		if (strcmp(cards[i]->firmware, usual))
			finding_advise(
				ADD_FOR_DEVICE(
					input, FIRMWARE_MISMATCH, cards[i],
					"firmware %s, but %zu identical device%s (%s) run%s %s",
					cards[i]->firmware, most, plural(most),
					cards[i]->board_id,
					most == 1 ? "s" : "", usual),
				"Install one firmware on all of them with the vendor's tool, such as mstflint, and reset the card.");
}

/* EFA has none on Linux 6.1, and an idle VF gets its own when a job is given it. */
static void judge_guid(const struct rule_input *input,
		       const struct device *device)
{
	if (number_is(device->node_guid, 0) &&
	    number_is(device->node_type, IBV_NODE_CA) &&
	    device_has_role(device, PORT_NETWORK))
		ADD_FOR_DEVICE(
			input, GUID_ZERO, device,
			"its node GUID is 0, so the connection manager and NCCL cannot tell it from others");
}

enum step_reach step_log(const struct rule_input *input, FILE *detail)
{
	if (input->host->sources.failed & FROM(KERNEL_LOG))
		return step_says(
			detail, REACH_NOT_CHECKED,
			"/dev/kmsg cannot be read, or is a file of over 64 MiB");
	if (!(input->host->sources.read & FROM(KERNEL_LOG)))
		return step_says(detail, REACH_NOT_CHECKED, "%s",
				 input->host->whole ?
					 "this user may not read /dev/kmsg" :
					 "the sysroot has no /dev/kmsg");
	if (!input->host->log.now_ms.known)
		return step_says(detail, REACH_NOT_CHECKED,
				 "the sysroot has no /proc/uptime");
	return step_says(
		detail, REACH_CHECKED,
		"the kernel's last %s, and devices given up since boot",
		format_duration(lifetime_of_line(&input->policy->lifetimes)));
}

enum step_reach step_firmware(const struct rule_input *input, FILE *detail)
{
	VEC(const struct device *) cards = {};
	size_t kinds = 0, count = 0;

	for_each_examined(device, input) {
		judge_guid(input, device);
		/* A configuration that names a firmware has the last word on it. */
		if (policy_for_device(input->policy, device->name).firmware)
			count++;
		else if (!device->is_vf && device->board_id &&
			 *device->board_id && device->firmware &&
			 *device->firmware)
			*vec_push(&cards) = device;
	}
	vec_sort(&cards, compare_firmware);
	for (size_t i = 0, next; i < cards.len; i = next, kinds++) {
		for (next = i + 1; next < cards.len &&
				   !compare_cards(cards.at[i], cards.at[next]);
		     next++)
			;
		judge_identical(input, cards.at + i, next - i);
	}
	if (cards.len)
		fprintf(detail, "%zu device%s of %zu kind%s%s", cards.len,
			plural(cards.len), kinds, plural(kinds),
			count ? "; " : "");
	if (count)
		fprintf(detail, "%zu compared with the configuration", count);
	vec_free(&cards);
	if (!kinds && !count)
		return step_has_none(
			input, detail,
			"device that names its board and firmware");
	return REACH_CHECKED;
}

static void judge_reporting(const struct rule_input *input,
			    const struct device *device,
			    const struct efa_table *table, const char *what)
{
	enum efa_step step = efa_missing_step(table);
	struct finding *finding;
	char *advice;

	if (step == EFA_STEP_DEVICE_ERROR)
		finding = ADD_FOR_DEVICE(input, EFA_REPORTING_FAILED, device,
					 "%s", what);
	else if (step != EFA_STEP_NONE)
		finding = ADD_FOR_DEVICE(input, EFA_REPORTING_OFF, device, "%s",
					 what);
	else
		return;
	advice = efa_advise(table);
	if (advice)
		finding_advise(finding, "%s", advice);
	free(advice);
}

enum step_reach step_efa(const struct rule_input *input, FILE *detail)
{
	size_t count = 0, working = 0, unknown = 0;
	struct efa_opens opens = {};
	enum step_reach reach;
	char *unreported;

	for_each_examined(device, input) {
		const struct efa_table *table = &device->setup->efa;
		char *what;

		if (table->read == EFA_NOT_EFA)
			continue;
		count++;
		/* A partial copy may lack the table of a driver that has one. */
		if (table->read == EFA_NO_TABLE && !input->host->whole) {
			unknown++;
			continue;
		}
		what = efa_describe(table);
		working += efa_missing_step(table) == EFA_STEP_NONE;
		efa_opens_add(&opens, efa_count_opens(table));
		judge_reporting(input, device, table, what);
		free(what);
	}
	if (!count)
		return step_has_none(input, detail, "EFA device");
	if (unknown == count)
		return step_says(detail, REACH_NOT_CHECKED,
				 "the sysroot has no host_info directory");
	unreported = efa_describe_opens(opens);
	reach = step_says(detail, REACH_CHECKED,
			  "version reporting works on %zu of %zu device%s%s%s",
			  working, count, plural(count),
			  unreported ? ", but " : "", unreported ?: "");
	free(unreported);
	return reach;
}

static const char *mic_word(const char *value)
{
	return !value ? "unreadable" : *value ? value : "not given";
}

static bool is_offline(const char *value)
{
	return value && *value && strcmp(value, "online");
}

static void judge_mic(const struct rule_input *input,
		      const struct mic_card *card)
{
	const char *name = card->name;

	if (is_offline(card->state) || is_offline(card->scif_status))
		finding_advise(
			ADD_FOR_DEVICE(
				input, SCIF_OFFLINE, card,
				"SCIF cannot reach %s: its state is %s and its scif_status is %s, expected online",
				name, mic_word(card->state),
				mic_word(card->scif_status)),
			text_equal(card->state, "ready") ?
				"The card is not booted. Run: micctrl --boot --wait %s" :
				"Unless it is just booting or waking, run: micctrl --reboot --wait %s",
			name);
	else if (!card->state || !card->scif_status)
		ADD_FOR_DEVICE(input, STEP_UNREADABLE, card,
			       "its state is %s and its scif_status is %s",
			       mic_word(card->state),
			       mic_word(card->scif_status));
}

/* scif0's port is always Active, so only the cards' own files tell. */
enum step_reach step_mic(const struct rule_input *input, FILE *detail)
{
	bool has_scif = host_find_device(input->host, "scif0"), any = false;

	if (!selection_has_device(input->selection, "scif0") &&
	    input->selection->only.len)
		return step_says(detail, REACH_NOT_APPLICABLE,
				 "scif0 was not asked about");
	if (!input->host->mics.len && !has_scif)
		return step_says(detail, REACH_NOT_APPLICABLE,
				 "no Intel MIC card");
	fputs(has_scif ? "scif0 is there" : "there is no scif0", detail);
	vec_for_each(card, &input->host->mics) {
		fprintf(detail, "; %s %s, SCIF %s", card->name,
			mic_word(card->state), mic_word(card->scif_status));
		any |= !text_equal(card->state, "") ||
		       !text_equal(card->scif_status, "");
		judge_mic(input, card);
	}
	if (!input->host->mics.len)
		fputs(", but /sys/class/mic shows no card", detail);
	return any ? REACH_CHECKED : REACH_NOT_CHECKED;
}
