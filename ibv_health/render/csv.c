// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* CSV as RFC 4180 quotes it. */
#include <inttypes.h>

#include "base/text.h"
#include "model/names.h"
#include "render/csv.h"

void csv_text(FILE *out, const char *text, char end)
{
	char *safe = text_printable(text ?: "");
	bool quoted = strpbrk(safe, ",\"");

	if (quoted)
		fputc('"', out);
	/* A spreadsheet would run it as a formula. */
	if (*safe && strchr("=+-@\t", *safe))
		fputc('\'', out);
	for (const char *c = safe; *c; c++) {
		if (*c == '"')
			fputc('"', out);
		fputc(*c, out);
	}
	if (quoted)
		fputc('"', out);
	fputc(end, out);
	free(safe);
}

void csv_number(FILE *out, struct number number, char end)
{
	if (number.known)
		fprintf(out, "%" PRIu64, number.value);
	fputc(end, out);
}

static void put_port(FILE *out, const struct host *host,
		     const struct device *device, const struct port *port)
{
	static const struct port unread;

	csv_text(out, host->name, ',');
	csv_text(out, device->name, ',');
	csv_number(out, port ? number_of(port->num) : NUMBER_UNKNOWN, ',');
	port = port ?: &unread;
	csv_text(out, state_name(port->state), ',');
	csv_text(out, phys_state_name(port->phys_state), ',');
	csv_number(out, port->rate_mbps, ',');
	csv_number(out, port->lanes, ',');
	csv_number(out, port->lid, ',');
	csv_text(out, port->link_layer, ',');
	csv_text(out, device->type, ',');
	csv_text(out, device->firmware, '\n');
}

void csv_print_ports(FILE *out, const struct hosts *hosts)
{
	fputs("host,device,port,state,phys_state,rate_mbps,lanes,lid,link_layer,type,firmware\n",
	      out);
	vec_for_each(host, hosts) {
		vec_for_each(device, &host->devices) {
			if (!device->ports.len)
				put_port(out, host, device, NULL);
			vec_for_each(port, &device->ports)
				put_port(out, host, device, port);
		}
	}
}
