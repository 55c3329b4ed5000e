/* Users' text, which may hold any bytes, and their metadata, made safe for where they go.
 * Everywhere, a byte that is not UTF-8 shows as the four characters \xNN. */
#ifndef TRC_CMD_CLI_ESCAPE_H
#define TRC_CMD_CLI_ESCAPE_H

#include "format/buffer.h"
#include "format/model.h"

/* With its quotes. A JSON parser gives valid UTF-8 back unchanged. */
void trc_append_json_string(struct trc_buffer *buffer, struct trc_text text);

/* Quoted if RFC 4180 needs it. Text that a spreadsheet would run gets an apostrophe in front. */
void trc_append_csv_field(struct trc_buffer *buffer, struct trc_text text);

/* As it is, but for the bytes that are not UTF-8. */
void trc_append_valid_text(struct trc_buffer *buffer, struct trc_text text);

/* On one line, with controls and marks that reorder text shown as \n, \xNN or \uNNNN. */
void trc_append_terminal_text(struct trc_buffer *buffer, struct trc_text text);

/* As for a terminal: in a folded stack, where a semicolon is \x3b, and in an XML element. */
void trc_append_folded_name(struct trc_buffer *buffer, struct trc_text text);
void trc_append_xml_text(struct trc_buffer *buffer, struct trc_text text);

/* Appends at most `most` bytes of the text, cut between characters, and "..." if there was more. */
void trc_append_cut_text(struct trc_buffer *buffer, struct trc_text text, size_t most,
                         void (*append)(struct trc_buffer *buffer, struct trc_text text));

/* The same for a cell of a Markdown table, as code, where a name makes no link or mention. */
void trc_append_markdown_code(struct trc_buffer *buffer, struct trc_text text);

/* A double that is not finite becomes the string "NaN", "Infinity" or "-Infinity". */
void trc_append_json_value(struct trc_buffer *buffer, const struct trc_value *value);
void trc_append_json_double(struct trc_buffer *buffer, double number);

/* A string stands in quotes, so that "7" and 7 differ. */
void trc_append_terminal_value(struct trc_buffer *buffer, const struct trc_value *value);

#endif
