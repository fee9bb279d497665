// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes styled lines that fit a terminal, and marks those that it cuts. */
#include "base/text.h"
#include "render/view.h"
#include "screen/line_writer.h"

#define PLAIN "\033[m"

struct line_piece {
	const char *style;
	char *text;
};

void line_writer_put(struct line_writer *writer, const char *style,
		     const char *fmt, ...)
{
	char *text;
	va_list ap;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	*vec_push(&writer->pieces) =
		(struct line_piece){ writer->colour ? style : NULL,
				     text_printable(text) };
	free(text);
}

static bool line_fits(const struct line_writer *writer)
{
	unsigned int room = writer->columns;

	vec_for_each(piece, &writer->pieces)
		if (piece->text[text_fit(piece->text, &room)])
			return false;
	return true;
}

/* Returns the columns that stay empty. */
static unsigned int write_line(const struct line_writer *writer)
{
	const char *mark = writer->unicode ? "\u2026" : "...";
	unsigned int room = writer->columns;
	size_t mark_len = line_fits(writer) ? 0 : text_fit(mark, &room);

	vec_for_each(piece, &writer->pieces) {
		size_t fits = text_fit(piece->text, &room);
		size_t len = view_whole_numbers(piece->text, fits);

		room += fits - len;
		fprintf(writer->out, "%s%.*s%s", piece->style ?: "", (int)len,
			piece->text, piece->style ? PLAIN : "");
		if (piece->text[len])
			break;
	}
	fwrite(mark, 1, mark_len, writer->out);
	return room;
}

void line_writer_end_line(struct line_writer *writer)
{
	if (!writer->lines || writer->line < writer->lines) {
		/* At the right edge, erasing would take the last character. */
		if (write_line(writer) && writer->lines)
			fputs("\033[K", writer->out);
		if (++writer->line != writer->lines)
			fputc('\n', writer->out);
	}
	vec_for_each(piece, &writer->pieces)
		free(piece->text);
	vec_free(&writer->pieces);
}
