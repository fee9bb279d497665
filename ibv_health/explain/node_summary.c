// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looking things up in a node's account, and freeing it. */
#include "explain/node_summary.h"

struct sign *signs_add(struct signs *signs, enum cause cause,
		       unsigned int weight, const char *device,
		       struct number port, uint64_t time_ms)
{
	struct sign *sign = vec_push(signs);

	*sign = (struct sign){ .cause = cause,
			       .weight = weight,
			       .device = xstrdup(device),
			       .port = port,
			       .from_ms = time_ms,
			       .time_ms = time_ms };
	return sign;
}

void sign_free(struct sign *sign)
{
	free(sign->device);
	free(sign->text);
}

void signs_free(struct signs *signs)
{
	vec_for_each(sign, signs)
		sign_free(sign);
	vec_free(signs);
}

struct port_account *account_find_port(const struct account *account,
				       const char *device, struct number port)
{
	vec_for_each(one, &account->ports)
		if (device && !strcmp(one->device, device) &&
		    (!port.known || number_same(one->port, port)))
			return one;
	return NULL;
}

int use_compare_software(const struct use *a, const struct use *b)
{
	int order = strverscmp(a->job ?: "", b->job ?: "");

	order = order ?: strcmp(a->command ?: "", b->command ?: "");
	order = order ?: strcmp(a->user ?: "", b->user ?: "");
	order = order ?: a->libraries_seen - b->libraries_seen;
	order = order ?: ORDER(a->libraries.len, b->libraries.len);
	for (size_t i = 0; !order && i < a->libraries.len; i++)
		order = strcmp(a->libraries.at[i], b->libraries.at[i]);
	return order;
}

void use_free(struct use *use)
{
	free(use->device);
	free(use->command);
	free(use->user);
	free(use->job);
	free(use->scheduler);
	strings_free(&use->libraries);
}

void account_free(struct account *account)
{
	free(account->host);
	free(account->no_data);
	free(account->peer);
	strings_free(&account->addresses);
	vec_for_each(port, &account->ports) {
		free(port->device);
		strings_free(&port->addresses);
	}
	vec_free(&account->ports);
	signs_free(&account->signs);
	vec_for_each(fault, &account->faults) {
		free(fault->code);
		free(fault->severity);
		free(fault->device);
	}
	vec_free(&account->faults);
	vec_for_each(use, &account->uses)
		use_free(use);
	vec_free(&account->uses);
	vec_for_each(row, &account->reported) {
		free(row->device);
		free(row->version);
	}
	vec_free(&account->reported);
	strings_free(&account->limits);
}

void accounts_free(struct accounts *accounts)
{
	vec_for_each(account, accounts)
		account_free(account);
	vec_free(accounts);
}
