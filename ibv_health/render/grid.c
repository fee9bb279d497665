// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* An indented table that is printed once. */
#include <limits.h>
#include <sys/param.h>

#include "base/text.h"
#include "render/grid.h"

#define INDENT 4
#define GAP 2

static unsigned int width_of(const char *text)
{
	unsigned int left = UINT_MAX;

	text_fit(text, &left);
	return UINT_MAX - left;
}

void grid_start(struct grid *grid, const char *const *headings)
{
	*grid = (struct grid){ .headings = headings };
	for (; headings[grid->columns]; grid->columns++)
		strings_add(&grid->cells,
			    xstrdup(headings[grid->columns] +
				    (*headings[grid->columns] == '>')));
}

void grid_cell(struct grid *grid, const char *fmt, ...)
{
	va_list ap;
	char *text;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	strings_add(&grid->cells, text_printable(text));
	free(text);
}

void grid_finish(struct grid *grid, FILE *out)
{
	unsigned int *widths = xcalloc(grid->columns, sizeof(*widths)),
		     blanks = INDENT;
	size_t count = grid->cells.len > grid->columns ? grid->cells.len : 0;

	for (size_t i = 0; i < count; i++)
		widths[i % grid->columns] = MAX(widths[i % grid->columns],
						width_of(grid->cells.at[i]));
	for (size_t i = 0; i < count; i++) {
		const char *text = grid->cells.at[i];
		size_t column = i % grid->columns;
		unsigned int spare = widths[column] - width_of(text);
		unsigned int before =
			*grid->headings[column] == '>' ? spare : 0;

		/* Blanks wait for the next text, so that no line ends in any. */
		blanks += before;
		if (*text)
			fprintf(out, "%*s%s", blanks, "", text);
		blanks = (*text ? 0 : blanks) + spare - before + GAP;
		if (column + 1 == grid->columns || i + 1 == count) {
			fputc('\n', out);
			blanks = INDENT;
		}
	}
	free(widths);
	strings_free(&grid->cells);
}
