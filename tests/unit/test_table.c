#include "cmd/cli/table.h"
#include "format/error.h"
#include "tests/unit/unit.h"

#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

static const struct trc_table_column columns[] = {
    {"name", .shortens = true},
    {"count", .aligns_right = true},
    {"time", .aligns_right = true, .drop_order = 1},
    {"", .drop_order = 2},
};

static bool renders(const char *name, struct trc_screen screen, const char *expected)
{
    TRC_AUTO(trc_table_free)
    struct trc_table table = {columns, .column_count = TRC_COUNT_OF(columns)};
    TRC_AUTO(trc_buffer_free) struct trc_buffer buffer = {};
    trc_table_add_string(&table, name);
    trc_table_add_count(&table, 1200);
    trc_table_add_duration(&table, 1500);
    trc_table_add_bar(&table, 0.25);
    trc_table_render(&table, screen, &buffer);
    return trc_text_equal((struct trc_text){(char *)buffer.items, buffer.count},
                          trc_text_of(expected));
}

static struct trc_screen screen_of_width(unsigned width)
{
    return (struct trc_screen){.width = width};
}

TRC_TEST(columns_align_by_display_width)
{
    CU_ASSERT(renders("世界e\xcc\x81", screen_of_width(0),
                      "name   count     time\n"
                      "世界e\xcc\x81  1,200  1.50 us  ██▌\n"));
}

TRC_TEST(a_narrow_screen_drops_columns_in_their_order)
{
    CU_ASSERT(
        renders("main", screen_of_width(25), "name  count     time\nmain  1,200  1.50 us  ██▌\n"));
    CU_ASSERT(renders("main", screen_of_width(24), "name  count     time\nmain  1,200  1.50 us\n"));
    CU_ASSERT(renders("main", screen_of_width(19), "name  count\nmain  1,200\n"));
}

TRC_TEST(a_long_name_is_shortened_between_characters)
{
    CU_ASSERT(renders("世界世界世界世界", screen_of_width(17),
                      "name        count\n"
                      "世界世界…   1,200\n"));
}

TRC_TEST(colour_makes_titles_bold_and_bars_cyan)
{
    CU_ASSERT(renders("main", (struct trc_screen){.has_colour = true},
                      "\033[1mname  count     time\033[0m\n"
                      "main  1,200  1.50 us  \033[36m██▌\033[0m\n"));
}

TRC_TEST(only_a_terminal_has_a_width_and_colour)
{
    int master, terminal, file = open("/dev/null", O_WRONLY);
    CU_ASSERT_FATAL(openpty(&master, &terminal, NULL, NULL, &(struct winsize){.ws_col = 57}) == 0);
    unsetenv("COLUMNS");
    unsetenv("NO_COLOR");
    setenv("TERM", "xterm", true);
    CU_ASSERT(trc_screen_of(terminal).width == 57 && trc_screen_of(terminal).has_colour);
    setenv("COLUMNS", "40", true);
    CU_ASSERT(trc_screen_of(terminal).width == 40);
    CU_ASSERT(!trc_screen_of(file).width && !trc_screen_of(file).has_colour);
    setenv("TERM", "dumb", true);
    CU_ASSERT(!trc_screen_of(terminal).has_colour);
    setenv("TERM", "xterm", true);
    setenv("NO_COLOR", "1", true);
    CU_ASSERT(!trc_screen_of(terminal).has_colour);
    close(file);
    close(terminal);
    close(master);
}
