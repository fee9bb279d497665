// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What mail, shells, ssh, pdsh and clush put around and between the lines. */
#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "saved/line.h"

static const struct {
	const char *words;
	enum line_trouble trouble;
} troubles[] = {
	{ "closed by remote host", LINE_DISCONNECTED },
	{ "Connection closed", LINE_DISCONNECTED },
	{ "Connection reset", LINE_DISCONNECTED },
	{ "send disconnect", LINE_DISCONNECTED },
	{ "Timeout, server", LINE_DISCONNECTED },
	{ "not found", LINE_FAILURE },
	{ "No such file", LINE_FAILURE },
	{ "exited with", LINE_FAILURE },
	{ "timed out", LINE_FAILURE },
	{ "timeout", LINE_FAILURE },
	{ "refused", LINE_FAILURE },
	{ "denied", LINE_FAILURE },
	{ "No route", LINE_FAILURE },
	{ "unreachable", LINE_FAILURE },
	{ "Could not resolve", LINE_FAILURE },
	{ "verification failed", LINE_FAILURE },
	{ "No IB devices", LINE_FAILURE },
	{ "Failed to get IB devices", LINE_FAILURE },
};

static const char *const not_hosts[] = {
	"bash",	 "-bash",   "sh",   "zsh",     "ssh", "sudo",  "ibstat",
	"error", "warning", "note", "subject", "re",  "title", "summary",
};

static const char *const listers[] = { "ibstat", "ibv_devinfo", "rdma link" };

/* ssh's options that take a value */
#define SSH_VALUE_OPTIONS "BbcDEeFIiJLlmOoPpRSWw"

char *line_skip_timestamp(char *line)
{
	size_t len;

	if (*line != '[' && !isdigit((unsigned char)*line))
		return line;
	len = strspn(line + (*line == '['), "0123456789-:.,+TZ ");
	/* ibnetdiscover's ports are in brackets too, and have three digits at most. */
	if (*line == '[')
		return len > 3 && line[len + 1] == ']' ? line + len + 2 : line;
	while (len && line[len - 1] != ' ')
		len--;
	return len > 18 && line[4] == '-' && line[13] == ':' ? line + len :
							       line;
}

char *line_unwrap(char *line)
{
	size_t len;

	for (char *before = NULL; line != before;) {
		before = line;
		line += strspn(line, " \t>`|");
		if (*line == '=')
			line = text_after(line, "=09")	       ?:
				       text_after(line, "=20") ?:
								 line;
		line = line_skip_timestamp(line);
	}
	len = strlen(line);
	while (len && strchr(" \t`", line[len - 1]))
		len--;
	if (len >= 3 && !strncmp(line + len - 3, "=20", 3))
		len -= 3;
	line[len] = '\0';
	return line;
}

char *line_split_prefix(char *line)
{
	size_t len = strcspn(line, " \t");
	int count_len = 0;

	if (len && line[len] && line[len + 1] == '(')
		sscanf(line + len, " (%*[0-9]):%n", &count_len);
	if (count_len) {
		line[len] = '\0';
		return line_unwrap(line + len + count_len);
	}
	if (len < 2 || line[len - 1] != ':')
		return NULL;
	line[len - 1] = '\0';
	return line_unwrap(line + len);
}

/* The first word that is no option, and without its "user@". */
static char *ssh_destination(char *words, char **command)
{
	char *word;

	while ((word = strsep(&words, " ")) && (!*word || *word == '-'))
		if (strlen(word) == 2 && strchr(SSH_VALUE_OPTIONS, word[1]))
			strsep(&words, " ");
	*command = words;
	return word && strchr(word, '@') ? strchr(word, '@') + 1 : word;
}

/* "root@n1:~# ", "[root@n1 tmp]$ " or either after "(venv) " */
char *line_prompt_host(char *line, bool *lists_devices)
{
	char *host, *end, *command, *remote;
	bool bracketed;

	if (*line == '(' && strstr(line, ") "))
		line = strstr(line, ") ") + 2;
	bracketed = *line == '[';
	host = line + strcspn(line, "@ \t:");
	if (host == line || *host++ != '@')
		return NULL;
	end = host + strcspn(host, ": ]");
	command = end + strcspn(end, bracketed ? "]" : "#$ ");
	command += bracketed && *command;
	if (end == host || (*command != '#' && *command != '$'))
		return NULL;
	command = text_trim(command + 1);
	*end = '\0';

	command = text_after(command, "sudo ") ?: command;
	remote = text_after(command, "ssh ");
	if (remote)
		host = ssh_destination(remote, &command) ?: host;
	command = command ? command + strspn(command, " '\"") : end;
	command = text_after(command, "sudo ") ?: command;
	*lists_devices = false;
	for (size_t i = 0; i < ARRAY_SIZE(listers); i++)
		*lists_devices |= !!text_after(command, listers[i]);
	return host;
}

bool line_starts_with_host(const char *line)
{
	bool has_digit = false;

	for (; isalnum((unsigned char)*line) || *line == '-' || *line == '.';
	     line++)
		has_digit |= *line >= '0' && *line <= '9';
	return has_digit && line[0] == ':' && line[1] == ' ';
}

bool line_is_launcher(const char *word)
{
	return text_after(word, "pdsh@") || !strcmp(word, "clush");
}

bool line_is_no_host(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(not_hosts); i++)
		if (!strcasecmp(word, not_hosts[i]))
			return true;
	return false;
}

enum line_trouble line_trouble(const char *message)
{
	for (size_t i = 0; i < ARRAY_SIZE(troubles); i++)
		if (strcasestr(message, troubles[i].words))
			return troubles[i].trouble;
	return LINE_HARMLESS;
}

bool line_says_unreachable(const char *message)
{
	static const char *const words[] = { "No route",     "unreachable",
					     "timed out",    "timeout",
					     "Host is down", "Node failure" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strcasestr(message, words[i]))
			return true;
	return false;
}
