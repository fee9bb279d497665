/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* CSV as RFC 4180 quotes it. What is unknown is an empty field. */
#ifndef IBV_HEALTH_RENDER_CSV_H
#define IBV_HEALTH_RENDER_CSV_H

#include "model/host.h"

/* Each writes one field and then end, a comma or a newline. */
void csv_text(FILE *out, const char *text, char end);
void csv_number(FILE *out, struct number number, char end);

/* A header, and a row for each port. */
void csv_print_ports(FILE *out, const struct hosts *hosts);

#endif
