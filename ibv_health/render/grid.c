// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* An indented table that is printed once. */
#include <libsmartcols.h>
#include <stdbool.h>
#include <string.h>

#include "base/text.h"
#include "render/grid.h"

static void need(bool success)
{
	if (!success)
		die("out of memory");
}

void grid_start(struct grid *grid, const char *const *headings)
{
	*grid = (struct grid){ .table = scols_new_table() };
	need(grid->table);
	scols_table_set_termforce(grid->table, SCOLS_TERMFORCE_NEVER);
	/* Its own escaping lets through what changes the direction of text. */
	scols_table_enable_noencoding(grid->table, true);
	need(!scols_table_set_column_separator(grid->table, "  "));
	for (; *headings; headings++) {
		bool right = **headings == '>';

		need(scols_table_new_column(grid->table, *headings + right, 0,
					    right ? SCOLS_FL_RIGHT : 0));
	}
}

void grid_cell(struct grid *grid, const char *fmt, ...)
{
	va_list ap;
	char *text;

	if (!grid->column)
		grid->line = scols_table_new_line(grid->table, NULL);
	need(grid->line);
	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	need(!scols_line_refer_data(grid->line, grid->column,
				    text_printable(text)));
	free(text);
	grid->column = (grid->column + 1) % scols_table_get_ncols(grid->table);
}

void grid_finish(struct grid *grid, FILE *out)
{
	char *text = NULL;

	if (grid->line)
		need(!scols_print_table_to_string(grid->table, &text));
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		int len = strlen(line);

		while (len && line[len - 1] == ' ')
			len--;
		if (len)
			fprintf(out, "    %.*s\n", len, line);
	}
	free(text);
	scols_unref_table(grid->table);
}
