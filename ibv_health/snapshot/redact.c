// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Replaces what identifies a host in a snapshot. Each value gets the next free
 * number, so nothing can be worked back, and values that were equal stay equal.
 * What findings depend on is kept: zeros, and the kind of address in a GID.
 */
#include <ctype.h>
#include <inttypes.h>
#include <search.h>
#include <sys/param.h>

#include "base/text.h"
#include "hostio/hostfs.h"
#include "hostio/placeholder.h"
#include "model/address.h"
#include "model/kernel_log.h"
#include "snapshot/redact.h"

#define HOST_ALIAS "redacted-host"
#define ADDRESS_ALIAS "redacted-address"
#define NAME_CHARACTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
#define HEX "0123456789abcdefABCDEF"

/* Locally administered or private, so that none is anyone's real address. */
#define GUID_BASE 0x02edac7ed0000000ULL
#define MAC_BASE 0x02edac000000ULL
#define PREFIX_BASE 0xfdedac7ed0000000ULL
#define IPV4_BASE 0x0000ffffc6120000ULL /* ::ffff:198.18.0.0 */
#define LINK_LOCAL_PREFIX 0xfe80000000000000ULL

/*
 * A host may be called "node" or "efa", and the replay needs such words. So its
 * name is replaced only in comments, and where it is a whole part of a path.
 */
enum host_places {
	HOST_NOWHERE,
	HOST_IN_CONTENT,
	HOST_IN_NAME,
	HOST_IN_PROSE, /* all of it is like a comment */
};

struct alias {
	uint64_t base, value, replacement;
};

struct redaction {
	void *aliases;
	uint64_t count;
	char *names[2]; /* the host's full and short name, or NULL */
	const struct strings *applied;
};

static int compare_aliases(const void *a, const void *b)
{
	return memcmp(a, b, offsetof(struct alias, replacement));
}

static uint64_t alias_of(struct redaction *redaction, uint64_t base,
			 uint64_t value)
{
	struct alias *alias, **slot;

	if (!value)
		return 0;
	alias = xcalloc(1, sizeof(*alias));
	*alias = (struct alias){ base, value, base + redaction->count + 1 };
	slot = tsearch(alias, &redaction->aliases, compare_aliases);
	if (!slot)
		die("out of memory");
	if (*slot == alias)
		redaction->count++;
	else
		free(alias);
	return (*slot)->replacement;
}

#define UUID_LEN 36
#define GROUPS_LEN strlen("0000:0000:0000:0000")

/* Four groups of hexadecimal digits: a GUID, or half of a GID. */
static bool scan_groups(const char *text, uint64_t *value)
{
	*value = 0;
	for (int i = 0; i < 4; i++, text += 5) {
		if (strspn(text, HEX) != 4 || (i < 3 && text[4] != ':'))
			return false;
		*value = *value << 16 | strtoul(text, NULL, 16);
	}
	return true;
}

static void print_groups(FILE *out, uint64_t value)
{
	for (int shift = 48; shift >= 0; shift -= 16)
		fprintf(out, "%04x%s", (unsigned int)(value >> shift) & 0xffff,
			shift ? ":" : "");
}

/* Each replace_*() prints what stands for the start of text, and its length. */
static size_t replace_groups(struct redaction *redaction, const char *text,
			     FILE *out)
{
	uint64_t high, low;
	bool ipv4;

	if (!scan_groups(text, &high))
		return 0;
	if (text[GROUPS_LEN] != ':' ||
	    !scan_groups(text + GROUPS_LEN + 1, &low)) {
		print_groups(out, alias_of(redaction, GUID_BASE, high));
		return GROUPS_LEN;
	}
	ipv4 = !high && low >> 32 == 0xffff;
	if (high != LINK_LOCAL_PREFIX)
		high = alias_of(redaction, PREFIX_BASE, high);
	print_groups(out, high);
	fputc(':', out);
	print_groups(out,
		     alias_of(redaction, ipv4 ? IPV4_BASE : GUID_BASE, low));
	return 2 * GROUPS_LEN + 1;
}

/* "0x" and a GUID, or a name that udev made from an address: "enx", "ibx". */
static size_t replace_digits(struct redaction *redaction, const char *text,
			     FILE *out)
{
	size_t len = *text == 'x' ? strspn(text + 1, HEX) : 0;

	if (len != 12 && len != 16)
		return 0;
	fprintf(out, "x%0*" PRIx64, (int)len,
		alias_of(redaction, len == 12 ? MAC_BASE : GUID_BASE,
			 strtoull(text + 1, NULL, 16)));
	return len + 1;
}

/* A GPU's or a pod's; under systemd a pod's has "_" for each "-". */
static size_t replace_uuid(struct redaction *redaction, const char *text,
			   FILE *out)
{
	int len = 0;

	if (strspn(text, HEX) == 8)
		sscanf(text,
		       "%*8[" HEX "]%*1[-_]%*4[" HEX "]%*1[-_]%*4[" HEX
		       "]%*1[-_]%*4[" HEX "]%*1[-_]%*12[" HEX "]%n",
		       &len);
	if (len != UUID_LEN)
		return 0;
	fprintf(out, "00000000-0000-0000-0000-%012" PRIx64,
		alias_of(redaction, MAC_BASE,
			 strtoull(text, NULL, 16) << 32 ^
				 strtoull(text + UUID_LEN - 12, NULL, 16)));
	return len;
}

/* In a comment: an IP address, or a MAC or InfiniBand address in any grouping. */
static size_t replace_address(const char *text, FILE *out)
{
	size_t len = strspn(text, HEX ":.-"), digits = 0;
	char *word, *address;
	bool found;

	while (len && strchr(":.-", text[len - 1]))
		len--;
	word = xstrndup(text, len);
	for (const char *c = word; *c; c++)
		digits += !!isxdigit((unsigned char)*c);
	/* Of a range, as 10.0.0.1-8, the first part decides. */
	word[strcspn(word, "-")] = '\0';
	address = strpbrk(word, ":.") ? address_parse(word) : NULL;
	found = address || digits >= 12;
	if (found)
		fputs(ADDRESS_ALIAS, out);
	free(address);
	free(word);
	return found ? len : 0;
}

static size_t replace_host(const struct redaction *redaction, const char *text,
			   bool whole_component, FILE *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(redaction->names); i++) {
		const char *name = redaction->names[i];
		size_t len = name ? strlen(name) : 0;

		if (!len || strncasecmp(text, name, len) ||
		    isalnum((unsigned char)text[len]) ||
		    (whole_component && !strchr("/\n", text[len])))
			continue;
		/* The host may know only its short name. */
		while (!whole_component && text[len] == '.' &&
		       isalpha((unsigned char)text[len + 1]))
			len += 1 + strspn(text + len + 1, NAME_CHARACTERS);
		fputs(HOST_ALIAS, out);
		return len;
	}
	return 0;
}

static char *redact_text(struct redaction *redaction, const char *text,
			 enum host_places places)
{
	bool comment = places == HOST_IN_PROSE;
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	for (const char *at = text; *at;) {
		bool word = at == text || !isalnum((unsigned char)at[-1]);
		bool component =
			at == text ? places == HOST_IN_NAME : at[-1] == '/';
		size_t used = replace_digits(redaction, at, out);

		if (!used && word)
			used = replace_groups(redaction, at, out);
		if (!used)
			used = replace_uuid(redaction, at, out);
		if (!used && word && comment)
			used = replace_address(at, out);
		if (!used && word && places != HOST_NOWHERE &&
		    (comment || component))
			used = replace_host(redaction, at, !comment, out);
		if (!used)
			fputc(*at, out);
		if (places == HOST_IN_CONTENT && strchr("#;\n", *at))
			comment = *at != '\n';
		at += used ?: 1;
	}
	return strbuf_close(&buf);
}

static bool is_under(const struct tree *node, const char *dir)
{
	size_t len = strlen(dir);

	return !strncmp(node->path, dir, len) &&
	       (!node->path[len] || node->path[len] == '/');
}

/* A device's description is the name that the host had at boot, or any text. */
static bool is_host_name(const struct tree *node)
{
	if (!strcmp(node->name, "node_desc"))
		return !text_after(node->data, "Software iWARP");
	return is_under(node, "/proc/sys/kernel/hostname") ||
	       is_under(node, "/etc/hostname");
}

/* The names in a [match] go, and the file still applies just where it did. */
static void redact_match(const struct redaction *redaction, struct tree *node)
{
	char *rest = node->data, *line;
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	while ((line = strsep(&rest, "\n"))) {
		char *key = xstrndup(line, strcspn(line, "=:"));

		if (line[strlen(key)] && !strpbrk(key, "#;") &&
		    text_same_word(key, "hostname"))
			fprintf(out, "hostname = %s",
				strings_have(redaction->applied, node->path) ?
					HOST_ALIAS :
					"another-host");
		else
			fputs(line, out);
		fputs(rest ? "\n" : "", out);
		free(key);
	}
	tree_set_text(node, strbuf_close(&buf));
}

static void put_redacted(FILE *out, struct redaction *redaction,
			 const char *text, size_t len, enum host_places places)
{
	char *piece = xstrndup(text, len);
	char *redacted = redact_text(redaction, piece, places);

	fputs(redacted, out);
	free(redacted);
	free(piece);
}

/*
 * A replay knows a record by its driver, which is the first word, and by the words
 * of its kind. Those stay, whatever the host is called.
 */
static void redact_record(FILE *out, struct redaction *redaction,
			  const char *line)
{
	const char *text = *line == ' ' ? NULL : strchr(line, ';');
	const struct log_kind *kind = text ? log_kind_of(text + 1) : NULL;
	const char *words, *start, *end;

	if (!kind) {
		put_redacted(out, redaction, line, strlen(line), HOST_NOWHERE);
		return;
	}
	words = strstr(text, kind->text);
	start = MIN(words, strchrnul(text, ' '));
	end = words + strlen(kind->text);
	put_redacted(out, redaction, line, start - line, HOST_NOWHERE);
	put_redacted(out, redaction, start, words - start, HOST_IN_PROSE);
	fputs(kind->text, out);
	put_redacted(out, redaction, end, strlen(end), HOST_IN_PROSE);
}

static char *redact_log(struct redaction *redaction, char *log)
{
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	for (char *line; (line = strsep(&log, "\n"));) {
		redact_record(out, redaction, line);
		fputs(log ? "\n" : "", out);
	}
	return strbuf_close(&buf);
}

static void redact_node(struct tree *node, void *redaction)
{
	bool kernels = is_under(node, "/sys") || is_under(node, "/dev");
	bool fixed_name =
		kernels || is_under(node, "/etc") ||
		is_under(node, SNAPSHOT_DIR) ||
		(is_under(node, "/proc") && !strstr(node->path, "/root/"));
	bool is_name =
		node->kind == JOURNAL_LINK || !strcmp(node->name, "comm");
	char *name = redact_text(redaction, node->name,
				 fixed_name ? HOST_NOWHERE : HOST_IN_NAME);

	free(node->name);
	node->name = name;
	if (!node->data ||
	    placeholder_parse(node->data, &(struct placeholder){}))
		return;
	if (node->kind == JOURNAL_FILE && is_under(node, "/etc/rdma"))
		redact_match(redaction, node);
	if (node->kind == JOURNAL_FILE && is_host_name(node))
		tree_set_text(node, xstrdup(HOST_ALIAS "\n"));
	else if (node->kind == JOURNAL_FILE && is_under(node, "/dev/kmsg"))
		tree_set_text(node, redact_log(redaction, node->data));
	else
		tree_set_text(node, redact_text(redaction, node->data,
						kernels ? HOST_NOWHERE :
						is_name ? HOST_IN_NAME :
							  HOST_IN_CONTENT));
}

/* Such a part of a path names no host, and a replay looks there. */
static bool is_standard_dir(const char *name)
{
	static const char *const dirs[] = { "etc", "lib", "lib64",
					    "run", "usr", "var" };

	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++)
		if (!strcasecmp(name, dirs[i]))
			return true;
	return false;
}

void redact_tree(struct tree *root, const char *host_name,
		 const struct strings *applied)
{
	struct redaction redaction = { .applied = applied };

	if (host_name && !is_standard_dir(host_name)) {
		redaction.names[0] = xstrdup(host_name);
		redaction.names[1] =
			xstrndup(host_name, strcspn(host_name, "."));
	}
	tree_visit(root, redact_node, &redaction);
	tdestroy(redaction.aliases, free);
	free(redaction.names[0]);
	free(redaction.names[1]);
}
