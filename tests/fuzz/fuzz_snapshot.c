// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A snapshot's placeholders, and the redaction of any other text. */
#include "fuzz.h"
#include "hostio/placeholder.h"
#include "snapshot/redact.h"

#define GUID "946d:ae03:00cd:e72c"

static void expect_same_again(const struct placeholder *placeholder)
{
	char *text = placeholder_format(placeholder), *second;
	struct placeholder again;

	assert(strlen(text) < PLACEHOLDER_SIZE);
	assert(placeholder_parse(text, &again));
	second = placeholder_format(&again);
	assert(!strcmp(text, second));
	assert(placeholder_act_out(placeholder, false));
	free(second);
	free(text);
}

static void expect_no_guid(struct tree *node, void *unused)
{
	assert(!node->data || !strstr(node->data, "\n" GUID "\n"));
}

static void redact(const char *text)
{
	struct tree *root = xcalloc(1, sizeof(*root));

	root->name = xstrdup("");
	root->path = xstrdup("");
	root->kind = JOURNAL_DIR;
	/* The first line keeps the text from becoming a placeholder. */
	tree_put(root, "/sys/value", xasprintf("\n%s\n" GUID "\n", text));
	tree_put(root, "/etc/rdma/conf", xasprintf("\n%s\n" GUID "\n", text));
	redact_tree(root, "n1.example", &(struct strings){});
	tree_visit(root, expect_no_guid, NULL);
	tree_free(root);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size);
	struct placeholder placeholder;

	if (placeholder_parse(text, &placeholder))
		expect_same_again(&placeholder);
	else
		redact(text);
	free(text);
	return 0;
}
