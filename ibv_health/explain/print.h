/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An explanation as text, or as the one line that schema/explain.json describes. */
#ifndef IBV_HEALTH_EXPLAIN_PRINT_H
#define IBV_HEALTH_EXPLAIN_PRINT_H

#include "explain/explanation.h"
#include "model/json.h"

/* "n37 mlx5_5/1", "n37" or "64 ports of n[1-64]", for the caller to free. */
char *suspect_name(const struct suspect *suspect);
void explain_print_text(FILE *out, const struct explanation *explanation);
/* The hosts of the firm suspects, as sbatch --exclude takes them; nothing if there are none. */
void explain_print_hostlist(FILE *out, const struct explanation *explanation);
/* Takes over the record, which is NULL unless the document is one node's answer. */
void explain_print_json(FILE *out, const struct explanation *explanation,
			struct json_object *record);

#endif
