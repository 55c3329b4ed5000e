#include "cmd/cli/table.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "format/cursor.h"
#include "format/utf8.h"

#include <locale.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum {
    GAP = 2,
    BAR_WIDTH = 10,
    DEFAULT_SCREEN_WIDTH = 80,
    READABLE_WIDTH = 28, /* columns are dropped before names get shorter than this */
    LEAST_WIDTH = 8,
    MOST_PADDED_WIDTH = 100, /* where nothing is cut, a longer cell pushes its own row along */
};

#define BOLD "\033[1m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"

static unsigned terminal_width(int descriptor)
{
    const char *variable = getenv("COLUMNS");
    long columns = variable ? strtol(variable, NULL, 10) : 0;
    if (columns > 0 && columns <= UINT16_MAX)
        return (unsigned)columns;
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                    : DEFAULT_SCREEN_WIDTH;
}

struct trc_screen trc_screen_of(int descriptor)
{
    if (!isatty(descriptor))
        return (struct trc_screen){};
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool is_plain = (no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0);
    return (struct trc_screen){terminal_width(descriptor), !is_plain};
}

/* The output is UTF-8 whatever the user's locale, so widths come from a locale of our own. */
static size_t character_width(uint32_t character)
{
    static locale_t unicode;
    if (character < 0x80)
        return 1;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(unicode);
    int width = wcwidth((wchar_t)character);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

/* Returns the width of the longest start of `text` within `limit`, and cuts `text` to that. */
static size_t fit_text(struct trc_text *text, size_t limit)
{
    const uint8_t *bytes = (const uint8_t *)text->bytes;
    size_t used = 0;
    while (used < TRC_MIN(text->size, limit) && bytes[used] < 0x80)
        used++;
    size_t total = used;
    while (used < text->size) {
        uint32_t character;
        size_t size = trc_utf8_decode(bytes + used, bytes + text->size, &character);
        size_t width = character_width(character);
        if (total + width > limit)
            break;
        used += TRC_MAX(size, 1);
        total += width;
    }
    text->size = used;
    return total;
}

size_t trc_display_width(struct trc_text text)
{
    return fit_text(&text, SIZE_MAX);
}

static struct trc_text text_at(const struct trc_table *table, size_t offset, size_t size)
{
    return (struct trc_text){size ? (char *)table->text.items + offset : "", size};
}

struct cell {
    size_t size;
    size_t width;
    bool is_bar;
};

enum {
    IS_BAR = 1,
    HAS_OWN_WIDTH = 2,
    FLAG_BITS = 2,
};

static void add_cell(struct trc_table *table, struct cell cell)
{
    bool has_own_width = cell.width != cell.size;
    trc_buffer_append_varint(&table->cells, cell.size << FLAG_BITS | (cell.is_bar ? IS_BAR : 0) |
                                                (has_own_width ? HAS_OWN_WIDTH : 0));
    if (has_own_width)
        trc_buffer_append_varint(&table->cells, cell.width);
    table->widths[table->next_column] = TRC_MAX(table->widths[table->next_column], cell.width);
    if (++table->next_column >= table->column_count) {
        table->next_column = 0;
        table->row_count++;
    }
}

static struct cell next_cell(struct trc_cursor *cells)
{
    uint64_t code = trc_cursor_varint(cells), size = code >> FLAG_BITS;
    return (struct cell){size, code & HAS_OWN_WIDTH ? trc_cursor_varint(cells) : size,
                         code & IS_BAR};
}

static void end_cell(struct trc_table *table, size_t offset, bool is_bar)
{
    struct trc_text text = text_at(table, offset, table->text.count - offset);
    add_cell(table, (struct cell){text.size, trc_display_width(text), is_bar});
}

/* A number is ASCII, so its size is its width. */
#define ADD_NUMBER(table, put, number)                                                             \
    do {                                                                                           \
        uint8_t *room = trc_buffer_room(&(table)->text, TRC_NUMBER_ROOM);                          \
        uint8_t size = room ? (uint8_t)(put(room, number) - room) : 0;                             \
        (table)->text.count += size;                                                               \
        add_cell(table, (struct cell){size, size, false});                                         \
    } while (0)

void trc_append_spaces(struct trc_buffer *buffer, size_t count)
{
    uint8_t *room = trc_buffer_room(buffer, count);
    if (room) {
        memset(room, ' ', count);
        buffer->count += count;
    }
}

void trc_table_add_indented(struct trc_table *table, size_t spaces, struct trc_text text)
{
    size_t offset = table->text.count;
    trc_append_spaces(&table->text, spaces);
    trc_append_terminal_text(&table->text, text);
    end_cell(table, offset, false);
}

void trc_table_add_text(struct trc_table *table, struct trc_text text)
{
    trc_table_add_indented(table, 0, text);
}

void trc_table_add_string(struct trc_table *table, const char *string)
{
    trc_table_add_text(table, trc_text_of(string));
}

void trc_table_add_count(struct trc_table *table, uint64_t count)
{
    ADD_NUMBER(table, trc_put_count, count);
}

void trc_table_add_duration(struct trc_table *table, __int128 ns)
{
    ADD_NUMBER(table, trc_put_duration, ns);
}

void trc_table_add_percent(struct trc_table *table, double share)
{
    ADD_NUMBER(table, trc_put_percent, share);
}

void trc_table_add_bar(struct trc_table *table, double share)
{
    static const char *const blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    size_t offset = table->text.count;
    unsigned eighths = share > 0 ? (unsigned)(TRC_MIN(share, 1) * (BAR_WIDTH * 8) + 0.5) : 0;
    for (; eighths; eighths -= TRC_MIN(eighths, 8))
        trc_buffer_append_string(&table->text, blocks[TRC_MIN(eighths, 8)]);
    end_cell(table, offset, true);
}

/* A column with a width of 0 is not shown. */
struct layout {
    size_t widths[TRC_MAX_TABLE_COLUMNS];
};

/* The width of a line, if no column that shortens were wider than `cap`. */
static size_t line_width(const struct trc_table *table, const struct layout *layout, size_t cap)
{
    size_t total = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        size_t width = layout->widths[i];
        if (width)
            total += (total ? GAP : 0) + (table->columns[i].shortens ? TRC_MIN(width, cap) : width);
    }
    return table->margin + total;
}

static bool drop_column(const struct trc_table *table, struct layout *layout)
{
    size_t victim = 0;
    unsigned highest = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (layout->widths[i] && table->columns[i].drop_order >= TRC_MAX(highest, 1)) {
            highest = table->columns[i].drop_order;
            victim = i;
        }
    if (highest)
        layout->widths[victim] = 0;
    return highest;
}

static void fit_layout(const struct trc_table *table, struct layout *layout, size_t screen_width)
{
    while (line_width(table, layout, READABLE_WIDTH) > screen_width && drop_column(table, layout))
        continue;
    size_t cap = TRC_MAX(screen_width, LEAST_WIDTH);
    while (cap > LEAST_WIDTH && line_width(table, layout, cap) > screen_width)
        cap--;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].shortens)
            layout->widths[i] = TRC_MIN(layout->widths[i], cap);
}

struct rendering {
    const struct trc_table *table;
    const struct layout *layout;
    struct trc_screen screen;
    struct trc_buffer *buffer;
    struct trc_cursor cells;
    size_t offset; /* of the next cell's text */
    size_t owed;   /* padding waits until something follows it, so that no line ends in spaces */
};

static void render_cell(struct rendering *rendering, struct cell cell, size_t column)
{
    struct trc_buffer *buffer = rendering->buffer;
    struct trc_text text = text_at(rendering->table, rendering->offset, cell.size);
    size_t width = rendering->layout->widths[column];
    bool is_shortened = rendering->screen.width && cell.width > width;
    bool is_coloured = rendering->screen.has_colour && cell.is_bar;
    size_t used = is_shortened ? fit_text(&text, width - 1) + 1 : cell.width;
    size_t padding = width - TRC_MIN(used, width);
    size_t before = rendering->table->columns[column].aligns_right ? padding : 0;
    rendering->owed += before;
    if (text.size) {
        trc_append_spaces(buffer, rendering->owed);
        rendering->owed = 0;
        if (is_coloured)
            trc_buffer_append_string(buffer, CYAN);
        trc_buffer_append(buffer, text.bytes, text.size);
        if (is_shortened)
            trc_buffer_append_string(buffer, "…");
        if (is_coloured)
            trc_buffer_append_string(buffer, PLAIN);
    }
    rendering->owed += padding - before + GAP;
}

static struct rendering start_rendering(const struct trc_table *table, const struct layout *layout,
                                        struct trc_screen screen, struct trc_buffer *buffer)
{
    buffer->failed |= table->text.failed || table->cells.failed;
    return (struct rendering){table, layout, screen, buffer,
                              .cells = trc_cursor_of(table->cells.items, table->cells.count)};
}

/* Without the line's end. */
static void render_row(struct rendering *rendering)
{
    rendering->owed = rendering->table->margin;
    for (size_t column = 0; !rendering->buffer->failed && column < rendering->table->column_count;
         column++) {
        struct cell cell = next_cell(&rendering->cells);
        if (rendering->layout->widths[column])
            render_cell(rendering, cell, column);
        rendering->offset += cell.size;
    }
}

static struct layout layout_of(const struct trc_table *titles, const struct trc_table *table,
                               struct trc_screen screen)
{
    struct layout layout = {{0}};
    size_t most = screen.width ? SIZE_MAX : MOST_PADDED_WIDTH;
    for (size_t i = 0; i < table->column_count; i++)
        layout.widths[i] = TRC_MIN(TRC_MAX(titles->widths[i], table->widths[i]), most);
    if (screen.width)
        fit_layout(table, &layout, screen.width);
    return layout;
}

/* Returns the layout that the rows are to have. */
static struct layout render_titles(const struct trc_table *table, struct trc_screen screen,
                                   struct trc_buffer *buffer)
{
    TRC_AUTO(trc_table_free)
    struct trc_table titles = {
        .columns = table->columns, .column_count = table->column_count, .margin = table->margin};
    for (size_t i = 0; i < table->column_count; i++)
        trc_table_add_string(&titles, table->columns[i].title);
    struct layout layout = layout_of(&titles, table, screen);
    struct rendering rendering = start_rendering(&titles, &layout, screen, buffer);
    trc_buffer_append_string(buffer, screen.has_colour ? BOLD : "");
    render_row(&rendering);
    trc_buffer_append_string(buffer, screen.has_colour ? PLAIN "\n" : "\n");
    return layout;
}

bool trc_table_print(const struct trc_table *table, struct trc_screen screen,
                     struct trc_buffer *buffer, struct trc_output *output, struct trc_error *error)
{
    struct layout layout = render_titles(table, screen, buffer);
    struct rendering rendering = start_rendering(table, &layout, screen, buffer);
    for (size_t row = 0; row < table->row_count; row++) {
        if (output && !trc_output_drain_if_large(output, buffer, error))
            return false;
        render_row(&rendering);
        trc_buffer_append(buffer, "\n", 1);
    }
    return true;
}

void trc_table_render(const struct trc_table *table, struct trc_screen screen,
                      struct trc_buffer *buffer)
{
    trc_table_print(table, screen, buffer, NULL, NULL);
}

void trc_table_free(struct trc_table *table)
{
    trc_buffer_free(&table->cells);
    trc_buffer_free(&table->text);
}
