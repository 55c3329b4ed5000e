/* A table for people. Set its columns, add cells row by row, and render it. Running out of memory
 * shows as `failed` in the buffer that it is rendered to. */
#ifndef TRC_CMD_CLI_TABLE_H
#define TRC_CMD_CLI_TABLE_H

#include "cmd/cli/output.h"
#include "format/text.h"

/* What the place that shows the table can do. A zeroed screen is a file or pipe. */
struct trc_screen {
    unsigned width; /* 0 for no limit */
    bool has_colour;
};

/* Only a terminal has a width (COLUMNS, or else its own) or colour (unless NO_COLOR or TERM=dumb).
 */
struct trc_screen trc_screen_of(int descriptor);

/* How many places on a screen `text` takes, once it has been escaped. Not for worker threads. */
size_t trc_display_width(struct trc_text text);

void trc_append_spaces(struct trc_buffer *buffer, size_t count);

struct trc_table_column {
    const char *title;
    bool aligns_right;
    bool shortens;       /* on a narrow screen, long cells end in an ellipsis */
    unsigned drop_order; /* if that is not enough, the highest goes first; 0 always stays */
};

enum {
    TRC_MAX_TABLE_COLUMNS = 32
};

/* Set `columns`, which must outlive the table, and `column_count`; zero the rest. */
struct trc_table {
    const struct trc_table_column *columns;
    size_t column_count;
    unsigned margin; /* spaces before each line */
    size_t next_column;
    size_t row_count;
    size_t widths[TRC_MAX_TABLE_COLUMNS]; /* of the widest cells */
    struct trc_buffer text;               /* of the cells, end to end */
    struct trc_buffer cells;              /* their sizes, as varints: a table can have millions */
};

/* Each adds the next cell. Text may hold any bytes. */
void trc_table_add_text(struct trc_table *table, struct trc_text text);
void trc_table_add_indented(struct trc_table *table, size_t spaces, struct trc_text text);
void trc_table_add_string(struct trc_table *table, const char *string);
void trc_table_add_count(struct trc_table *table, uint64_t count);
void trc_table_add_duration(struct trc_table *table, __int128 ns);
/* A share from 0 to 1, as "12.5%" and as a bar up to ten characters wide. */
void trc_table_add_percent(struct trc_table *table, double share);
void trc_table_add_bar(struct trc_table *table, double share);

/* Appends the titles and every whole row. */
void trc_table_render(const struct trc_table *table, struct trc_screen screen,
                      struct trc_buffer *buffer);

/* The same for a long table: whenever the buffer has grown large, it is drained into `output`. */
bool trc_table_print(const struct trc_table *table, struct trc_screen screen,
                     struct trc_buffer *buffer, struct trc_output *output, struct trc_error *error);

void trc_table_free(struct trc_table *table);

#endif
