// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds in a line of a job's output who printed it, when, and the ends that it names. */
#include <ctype.h>
#include <time.h>

#include "base/text.h"
#include "explain/log/ends.h"
#include "model/address.h"

#define DIGITS "0123456789"

enum value_kind {
	VALUE_ADDRESS,
	VALUE_HOST_ADDRESS,
	VALUE_INSTANCE,
	VALUE_DEVICE,
	VALUE_PORT, /* a device only with its port's number */
};

/* Of two that give the same, the first counts. */
static const struct {
	const char *key;
	bool is_remote;
	enum value_kind kind;
} keys[] = {
	{ "localGid", false, VALUE_ADDRESS },
	{ "local GID ", false, VALUE_ADDRESS },
	{ "My EFA addr:", false, VALUE_ADDRESS },
	{ "; OOB ", false, VALUE_HOST_ADDRESS },
	{ "My host id:", false, VALUE_INSTANCE },
	{ " hca ", false, VALUE_DEVICE },
	{ " on dev ", false, VALUE_DEVICE },
	{ "local_nic:", false, VALUE_DEVICE },
	{ "NET/IB : ", false, VALUE_DEVICE },
	{ "NET/IB: ", false, VALUE_DEVICE },
	{ "connect on ", false, VALUE_DEVICE },
	{ " on ", false, VALUE_PORT },
	{ "remoteGids", true, VALUE_ADDRESS },
	{ "remoteGid", true, VALUE_ADDRESS },
	{ "remote GID ", true, VALUE_ADDRESS },
	{ "Peer EFA addr:", true, VALUE_ADDRESS },
	{ "dgid=", true, VALUE_ADDRESS },
	{ "dgid ", true, VALUE_ADDRESS },
	{ "dlid=", true, VALUE_ADDRESS },
	{ "rlid ", true, VALUE_ADDRESS },
	{ "peer_nic:", true, VALUE_HOST_ADDRESS },
	{ "peer ", true, VALUE_HOST_ADDRESS },
	{ "Peer host id:", true, VALUE_INSTANCE },
};

static bool is_name_char(char c)
{
	return isalnum((unsigned char)c) || c == '-' || c == '_' || c == '.';
}

static size_t name_length(const char *text)
{
	size_t len = 0;

	while (is_name_char(text[len]))
		len++;
	return len;
}

static bool has_letter(const char *text, size_t len)
{
	while (len--)
		if (isalpha((unsigned char)text[len]))
			return true;
	return false;
}

static bool is_source_file(const char *name, size_t len)
{
	static const char *const endings[] = { ".c",  ".cc", ".cpp",
					       ".cu", ".h",  ".py" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (len > strlen(endings[i]) &&
		    !strncmp(name + len - strlen(endings[i]), endings[i],
			     strlen(endings[i])))
			return true;
	return false;
}

struct process_prefix log_find_prefix(const char *line, const char *from)
{
	for (const char *colon = from; (colon = strchr(colon, ':')); colon++) {
		const char *host = colon,
			   *after = colon + 1 + strspn(colon + 1, DIGITS);
		bool has_thread, bracketed;
		const char *thread;

		if (after == colon + 1)
			continue;
		while (host > line && is_name_char(host[-1]))
			host--;
		/* ":34 [0]" follows in NCCL's, and ":0:34]" in UCX's, whose first bracket a paste may lack. */
		thread = after + strspn(after, " ");
		has_thread =
			*thread == ':' && isdigit((unsigned char)thread[1]);
		thread += strspn(thread, ":" DIGITS);
		has_thread =
			has_thread && (text_after(thread, " [") ||
				       (text_after(thread, "] ") &&
					(host == line || host[-1] == ' ')));
		/* After a slash, the bracket is that of a URL's address. */
		bracketed = host > line && host[-1] == '[' &&
			    (host == line + 1 || host[-2] != '/') && *after &&
			    strchr(" :]", *after);
		if ((has_thread || bracketed) && host >= from &&
		    colon - host < LOG_NAME_SIZE &&
		    has_letter(host, colon - host) &&
		    !is_source_file(host, colon - host) &&
		    strspn(host, DIGITS "-T") < (size_t)(colon - host))
			return (struct process_prefix){
				host, colon - host, strtoul(colon + 1, NULL, 10)
			};
	}
	return (struct process_prefix){};
}

void log_read_time(const char *text, size_t len, struct log_error *error)
{
	for (const char *at = text; at < text + len; at++) {
		struct tm tm = {};
		size_t digits = strspn(at, DIGITS);
		const char *rest;

		if (digits == 10 && at > text && at[-1] == '[' &&
		    at[digits] == '.') {
			error->time_ms = strtoull(at, NULL, 10) * 1000;
			error->is_utc = true;
		} else if (digits == 4 && at[digits] == '-' && !error->is_utc &&
			   (rest = strptime(at, "%Y-%m-%d", &tm)) && *rest &&
			   strptime(rest + 1, "%H:%M:%S", &tm) &&
			   timegm(&tm) > 0) {
			error->time_ms = timegm(&tm) * 1000ULL;
		}
		at += digits;
	}
}

static bool put(char *to, size_t size, const char *text, size_t len)
{
	if (*to || !len || len >= size)
		return false;
	memcpy(to, text, len);
	return true;
}

static bool put_address(char to[LOG_ADDRESS_SIZE], const char *word)
{
	char *address =
		address_parse(text_after(word, "fi_addr_efa://") ?: word);
	bool ok = address && strcmp(address, "::") != 0 &&
		  strcmp(address, "0.0.0.0") != 0 &&
		  put(to, LOG_ADDRESS_SIZE, address, strlen(address));

	free(address);
	return ok;
}

/* "mlx5_3", "mlx5_3:1" or "mlx5_3:1/IB". Every device's name has a letter first, and a digit. */
static bool put_device(struct log_end *end, const char *word)
{
	size_t len = name_length(word);

	if (!isalpha((unsigned char)*word) || strcspn(word, DIGITS) >= len ||
	    !put(end->device, sizeof(end->device), word, len))
		return false;
	if (word[len] == ':' && strspn(word + len + 1, DIGITS) <= 3)
		end->port = strtoul(word + len + 1, NULL, 10);
	return true;
}

static bool put_host(struct log_end *end, const char *word)
{
	size_t len = name_length(word);

	while (len && word[len - 1] == '.')
		len--;
	return has_letter(word, len) &&
	       put(end->host, sizeof(end->host), word, len);
}

/* "10.0.0.5<53412>", "n3<53412>", "eth0:10.0.0.5<0>" or "10.0.0.5:12001@mlx5_4". */
static bool put_side_channel(struct log_end *end, char *word)
{
	char *device = strchr(word, '@'), *colon = strchr(word, ':');
	bool has_port = strchr(word, '<');

	if (!device && !has_port)
		return false;
	if (device) {
		*device++ = '\0';
		put_device(end, device);
	}
	return put_address(end->host_address, word) ||
	       (has_port && colon &&
		put_address(end->host_address, colon + 1)) ||
	       put_host(end, word);
}

static bool put_value(struct log_end *end, enum value_kind kind,
		      const char *text)
{
	char word[2 * LOG_NAME_SIZE] = "";
	const char *word_end;

	text += strspn(text, " ");
	if (!put(word, sizeof(word), text, strcspn(text, " ,;)\"'\\")))
		return false;
	switch (kind) {
	case VALUE_ADDRESS:
		return put_address(end->address, word);
	case VALUE_HOST_ADDRESS:
		return put_side_channel(end, word);
	case VALUE_INSTANCE:
		return text_after(word, "i-") &&
		       put(end->instance, sizeof(end->instance), word,
			   2 + strspn(word + 2, DIGITS "abcdef"));
	case VALUE_PORT:
		word_end = word + name_length(word);
		return *word_end == ':' &&
		       isdigit((unsigned char)word_end[1]) &&
		       put_device(end, word);
	default:
		return put_device(end, word);
	}
}

static void read_values(const char *message, struct log_error *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		struct log_end *end =
			keys[i].is_remote ? &error->remote : &error->local;
		const char *at = message;

		while ((at = strstr(at, keys[i].key))) {
			at += strlen(keys[i].key);
			if (put_value(end, keys[i].kind, at))
				break;
		}
	}
}

static void read_host(const char *message, const char *key, struct log_end *end)
{
	const char *at = strstr(message, key);

	if (!at)
		return;
	memset(end->host, 0, sizeof(end->host));
	/* A set of nodes has no first one. */
	at += strlen(key);
	if (at[name_length(at)] != '[')
		put_host(end, at);
}

void log_read_ends(const struct wording *wording, const char *message,
		   struct log_error *error)
{
	if (wording->remote_after)
		read_host(message, wording->remote_after, &error->remote);
	if (wording->local_after)
		read_host(message, wording->local_after, &error->local);
	else
		read_values(message, error);
}

bool log_read_peer(const char *text, struct log_end *end)
{
	char *copy = xstrdup(text), *word = text_trim(copy),
	     *net = strstr(word, "@o2ib");
	struct log_error error = {};

	read_values(word, &error);
	*end = error.remote;
	/* Lustre's address is a port's own. */
	if (net)
		*net = '\0';
	if (!*log_end_name(end) && !put_value(end, VALUE_HOST_ADDRESS, word) &&
	    !put_value(end, VALUE_INSTANCE, word))
		put_address(end->address, word);
	free(copy);
	return *log_end_name(end);
}
