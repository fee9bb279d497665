// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes styled lines that fit a terminal, and marks those that it cuts. */
#include "base/text.h"
#include "render/view.h"
#include "screen/line_writer.h"

#define PLAIN "\033[m"

struct pen_piece {
	const char *style;
	char *text;
};

void pen_put(struct pen *pen, const char *style, const char *fmt, ...)
{
	char *text;
	va_list ap;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	*vec_push(&pen->pieces) =
		(struct pen_piece){ pen->colour ? style : NULL,
				    text_printable(text) };
	free(text);
}

static bool line_fits(const struct pen *pen)
{
	unsigned int room = pen->columns;

	vec_for_each(piece, &pen->pieces)
		if (piece->text[text_fit(piece->text, &room)])
			return false;
	return true;
}

/* Returns the columns that stay empty. */
static unsigned int write_line(const struct pen *pen)
{
	const char *mark = pen->unicode ? "\u2026" : "...";
	unsigned int room = pen->columns;
	size_t mark_len = line_fits(pen) ? 0 : text_fit(mark, &room);

	vec_for_each(piece, &pen->pieces) {
		size_t fits = text_fit(piece->text, &room);
		size_t len = view_whole_numbers(piece->text, fits);

		room += fits - len;
		fprintf(pen->out, "%s%.*s%s", piece->style ?: "", (int)len,
			piece->text, piece->style ? PLAIN : "");
		if (piece->text[len])
			break;
	}
	fwrite(mark, 1, mark_len, pen->out);
	return room;
}

void pen_end_line(struct pen *pen)
{
	if (!pen->lines || pen->line < pen->lines) {
		/* At the right edge, erasing would take the last character. */
		if (write_line(pen) && pen->lines)
			fputs("\033[K", pen->out);
		if (++pen->line != pen->lines)
			fputc('\n', pen->out);
	}
	vec_for_each(piece, &pen->pieces)
		free(piece->text);
	vec_free(&pen->pieces);
}
