// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's steps for the cards: the bus, firmware, EFA and Intel MIC. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/doctor_steps.h"

/* The module that makes an RDMA device of a function; the first match counts. */
static const struct {
	uint32_t vendor, first_device, last_device;
	const char *module;
} modules[] = {
	{ 0x15b3, 0x1002, 0x1010, "mlx4_ib" },
	{ 0x15b3, 0x6340, 0x6778, "mlx4_ib" },
	{ 0x15b3, 0x5a44, 0x6282, "ib_mthca" },
	{ 0x15b3, 0, 0xffff, "mlx5_ib" },
	{ 0x1d0f, 0, 0xffff, "efa" },
	{ 0x8086, 0, 0xffff, "hfi1" },
	{ 0x1077, 0, 0xffff, "ib_qib" },
};

static void advise_module(struct finding *finding,
			  const struct pci_function *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(modules); i++) {
		if (function->vendor != modules[i].vendor ||
		    function->device < modules[i].first_device ||
		    function->device > modules[i].last_device)
			continue;
		finding_advise(
			finding,
			"Run: modprobe %s. If it is loaded, see why it gave up: dmesg | grep %s",
			modules[i].module, function->address);
		return;
	}
	finding_advise(finding,
		       "Load the module that this names: lspci -k -s %s",
		       function->address);
}

enum step_reach step_pci(const struct exam *exam, FILE *detail)
{
	size_t with_device = 0, excused = 0, count = exam->host->pci.len;

	vec_for_each(function, &exam->host->pci) {
		with_device += function->has_device;
		excused += !function->has_device && function->excused;
		if (function->has_device || function->excused)
			continue;
		vec_for_each(finding, &exam->report->findings)
			if (text_equal(finding->function, function->address))
				advise_module(finding, function);
	}
	if (exam->host->pci_bus == PRESENCE_UNKNOWN)
		return step_says(detail, STEP_NOT_CHECKED,
				 "the sysroot has no /sys/bus/pci");
	if (exam->selection->only.len)
		return step_says(detail, STEP_NOT_CHECKED,
				 "only some devices were asked about");
	if (!count)
		return step_says(detail, STEP_NOT_APPLICABLE,
				 "no PCI function that needs an RDMA device");
	fprintf(detail, "%zu RDMA function%s, %zu with a device", count,
		plural(count), with_device);
	if (excused)
		fprintf(detail, ", %zu virtual, bonded or passed through",
			excused);
	return STEP_CHECKED;
}

struct hop_use {
	const struct pcie_hop *hop;
	const struct device *device;
};

/* The functions of one card share a link, so it goes by its upper end. */
static const char *hop_name(const struct hop_use *use)
{
	return use->hop->upper ?: use->hop->lower;
}

static int compare_hops(const void *a, const void *b)
{
	const struct hop_use *x = a, *y = b;

	return strcmp(hop_name(x), hop_name(y)) ?:
		       strverscmp(x->device->name, y->device->name);
}

static bool can_compare(struct number now, struct number most)
{
	return now.known && most.known;
}

/* A speed in MT/s reads as one in Mb/s does: 2500 is "2.5". */
static void judge_hop(const struct exam *exam, const struct hop_use *use,
		      size_t sharers)
{
	const struct pcie_hop *hop = use->hop;
	bool slow = can_compare(hop->speed_mts, hop->max_speed_mts) &&
		    hop->speed_mts.value < hop->max_speed_mts.value;
	bool narrow = can_compare(hop->lanes, hop->max_lanes) &&
		      hop->lanes.value < hop->max_lanes.value;
	struct strbuf buf;
	char *what;
	FILE *out;

	if (!slow && !narrow)
		return;
	out = strbuf_open(&buf);
	if (slow)
		fprintf(out, "%s GT/s, expected %s",
			format_gbps(hop->speed_mts.value),
			format_gbps(hop->max_speed_mts.value));
	if (narrow)
		fprintf(out, "%sx%" PRIu64 ", expected x%" PRIu64,
			slow ? ", and at " : "", hop->lanes.value,
			hop->max_lanes.value);
	for (size_t i = 1; i < sharers; i++)
		fprintf(out, "%s%s", i == 1 ? "; it also serves " : ", ",
			use[i].device->name);
	what = strbuf_close(&buf);
	finding_advise(
		ADD_FOR_DEVICE(exam, PCIE_DEGRADED, use->device,
			       "the PCIe link from %s to %s runs at %s",
			       hop->lower, hop->upper, what),
		"Reseat the card and its riser, and check the slot's settings in the BIOS. Compare LnkCap with LnkSta in: lspci -vv -s %s",
		hop->lower);
	free(what);
}

enum step_reach step_pcie(const struct exam *exam, FILE *detail)
{
	VEC(struct hop_use) uses = {};
	size_t links = 0, compared = 0;

	for_each_examined(device, exam)
		vec_for_each(hop, &device->setup->hops)
			*vec_push(&uses) = (struct hop_use){ hop, device };
	vec_sort(&uses, compare_hops);
	for (size_t i = 0, next; i < uses.len; i = next) {
		const struct pcie_hop *hop = uses.at[i].hop;

		for (next = i + 1;
		     next < uses.len &&
		     !strcmp(hop_name(&uses.at[i]), hop_name(&uses.at[next]));
		     next++)
			;
		links++;
		compared += can_compare(hop->speed_mts, hop->max_speed_mts) ||
			    can_compare(hop->lanes, hop->max_lanes);
		judge_hop(exam, &uses.at[i], next - i);
	}
	vec_free(&uses);

	if (!links && (exam->host->whole || !exam->host->devices.len))
		return step_has_none(exam, detail,
				     "device with a PCIe link of its own");
	if (!compared)
		return step_says(
			detail, STEP_NOT_CHECKED,
			"no link shows the limits of both of its ends");
	return step_says(
		detail, STEP_CHECKED,
		"%zu of %zu link%s compared with what both ends can do",
		compared, links, plural(links));
}

static int compare_cards(const struct device *x, const struct device *y)
{
	return strcmp(x->board_id, y->board_id) ?:
		       strcmp(x->type ?: "", y->type ?: "");
}

static int compare_firmware(const void *a, const void *b)
{
	const struct device *x = *(void *const *)a, *y = *(void *const *)b;

	return compare_cards(x, y)			    ?:
		       strverscmp(x->firmware, y->firmware) ?:
		       strverscmp(x->name, y->name);
}

/* The odd ones are those that differ from the most, or else from the newest. */
static void judge_identical(const struct exam *exam,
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
					exam, FIRMWARE_MISMATCH, cards[i],
					"firmware %s, but %zu identical device%s (%s) run%s %s",
					cards[i]->firmware, most, plural(most),
					cards[i]->board_id,
					most == 1 ? "s" : "", usual),
				"Install one firmware on all of them with the vendor's tool, such as mstflint, and reset the card.");
}

/* A configuration that names a device's firmware has the last word on it. */
static bool has_expected_firmware(const struct policy *policy,
				  const struct device *device)
{
	vec_for_each(expected, &policy->devices)
		if (expected->firmware && !strcmp(expected->name, device->name))
			return true;
	return false;
}

enum step_reach step_firmware(const struct exam *exam, FILE *detail)
{
	VEC(const struct device *) cards = {};
	size_t kinds = 0, count = 0;

	for_each_examined(device, exam) {
		if (has_expected_firmware(exam->policy, device))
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
		judge_identical(exam, cards.at + i, next - i);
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
			exam, detail,
			"device that names its board and firmware");
	return STEP_CHECKED;
}

static void judge_reporting(const struct exam *exam,
			    const struct device *device,
			    const struct efa_table *table, const char *what)
{
	enum efa_step step = efa_missing_step(table);
	struct finding *finding;
	char *advice;

	if (step == EFA_STEP_DEVICE_ERROR)
		finding = ADD_FOR_DEVICE(exam, EFA_REPORTING_FAILED, device,
					 "%s", what);
	else if (step != EFA_STEP_NONE)
		finding = ADD_FOR_DEVICE(exam, EFA_REPORTING_OFF, device, "%s",
					 what);
	else
		return;
	advice = efa_advise(table);
	if (advice)
		finding_advise(finding, "%s", advice);
	free(advice);
}

enum step_reach step_efa(const struct exam *exam, FILE *detail)
{
	size_t count = 0, working = 0, unknown = 0;

	for_each_examined(device, exam) {
		const struct efa_table *table = &device->setup->efa;
		char *what;

		if (table->read == EFA_NOT_EFA)
			continue;
		count++;
		/* A partial copy may lack the table of a driver that has one. */
		if (table->read == EFA_NO_TABLE && !exam->host->whole) {
			unknown++;
			continue;
		}
		what = efa_describe(table);
		working += efa_missing_step(table) == EFA_STEP_NONE;
		judge_reporting(exam, device, table, what);
		free(what);
	}
	if (!count)
		return step_has_none(exam, detail, "EFA device");
	if (unknown == count)
		return step_says(detail, STEP_NOT_CHECKED,
				 "the sysroot has no host_info directory");
	return step_says(detail, STEP_CHECKED,
			 "version reporting works on %zu of %zu device%s",
			 working, count, plural(count));
}

static const char *mic_word(const char *value)
{
	return !value ? "unreadable" : *value ? value : "not given";
}

static bool is_offline(const char *value)
{
	return value && *value && strcmp(value, "online");
}

static void judge_mic(const struct exam *exam, const struct mic_card *card)
{
	const char *name = card->name;

	if (is_offline(card->state) || is_offline(card->scif_status))
		finding_advise(
			ADD_FOR_DEVICE(
				exam, SCIF_OFFLINE, card,
				"SCIF cannot reach %s: its state is %s and its scif_status is %s, expected online",
				name, mic_word(card->state),
				mic_word(card->scif_status)),
			text_equal(card->state, "ready") ?
				"The card is not booted. Run: micctrl --boot --wait %s" :
				"Unless it is just booting or waking, run: micctrl --reboot --wait %s",
			name);
	else if (!card->state || !card->scif_status)
		ADD_FOR_DEVICE(exam, STEP_UNREADABLE, card,
			       "its state is %s and its scif_status is %s",
			       mic_word(card->state),
			       mic_word(card->scif_status));
}

/* scif0's port is always Active, so only the cards' own files tell. */
enum step_reach step_mic(const struct exam *exam, FILE *detail)
{
	bool has_scif = host_find_device(exam->host, "scif0"), any = false;

	if (!selection_has_device(exam->selection, "scif0") &&
	    exam->selection->only.len)
		return step_says(detail, STEP_NOT_APPLICABLE,
				 "scif0 was not asked about");
	if (!exam->host->mics.len && !has_scif)
		return step_says(detail, STEP_NOT_APPLICABLE,
				 "no Intel MIC card");
	fputs(has_scif ? "scif0 is there" : "there is no scif0", detail);
	vec_for_each(card, &exam->host->mics) {
		fprintf(detail, "; %s %s, SCIF %s", card->name,
			mic_word(card->state), mic_word(card->scif_status));
		any |= !text_equal(card->state, "") ||
		       !text_equal(card->scif_status, "");
		judge_mic(exam, card);
	}
	if (!exam->host->mics.len)
		fputs(", but /sys/class/mic shows no card", detail);
	return any ? STEP_CHECKED : STEP_NOT_CHECKED;
}
