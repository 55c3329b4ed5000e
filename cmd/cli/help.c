#include "cmd/cli/help.h"

#include "cmd/cli/arguments.h"
#include "cmd/cli/settings.h"

enum {
    HELP_COLUMN = 28,
    LINE_WIDTH = 80,
};

/* Continues a line that has reached `column`. */
static void print_wrapped(const char *text, int column, FILE *stream)
{
    bool starts_line = true;
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (starts_line ? column + 2 > HELP_COLUMN : column + 1 + size > LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        int gap = TRC_MAX(HELP_COLUMN - column, 1);
        fprintf(stream, "%*s%.*s", gap, "", size, text);
        column += gap + size;
        text += size;
        text += strspn(text, " ");
        starts_line = false;
    }
    fputc('\n', stream);
}

static void print_flag(const struct trc_flag *flag, FILE *stream)
{
    int column =
        flag->letter ? fprintf(stream, "  -%c, ", flag->letter) : fprintf(stream, "      ");
    column += fprintf(stream, "--%s", flag->name);
    if (flag->value)
        column += fprintf(stream, " %s", flag->value);
    print_wrapped(flag->help, column, stream);
}

static void print_filter_flags(FILE *stream)
{
    fputs("\nFilter (GLOB, EXPR and REGEX flags may be repeated; see \"man trc.yaml\"):\n", stream);
    print_flag(&trc_shared_flags[TRC_FLAG_CONFIG], stream);
    for (size_t i = 0; i < TRC_SETTING_COUNT; i++)
        print_flag(&trc_settings[i].flag, stream);
}

static void print_example(const char *lines, FILE *stream)
{
    fputs("\nExample:\n", stream);
    while (*lines) {
        size_t size = strcspn(lines, "\n");
        fprintf(stream, "  %.*s\n", (int)size, lines);
        lines += size + (lines[size] == '\n');
    }
}

void trc_help_overview(const struct trc_program *program, FILE *stream)
{
    const char *name = program->name;
    fprintf(stream, "%s %s\n\n", name, program->summary);
    fprintf(stream, "Usage: %s COMMAND [FLAGS] FILE...\n       %s --version\n\nCommands:\n", name,
            name);
    for (const struct trc_command *const *command = program->commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    print_example(program->example, stream);
    fprintf(stream, "\n\"%s help COMMAND\" gives a command's flags, and \"man %s\" the manual.\n",
            name, name);
}

void trc_help_command(const struct trc_program *program, const struct trc_command *command,
                      FILE *stream)
{
    fprintf(stream, "%s %s: %s\n\n", program->name, command->name, command->summary);
    fprintf(stream, "Usage: %s %s %s\n\nFlags:\n", program->name, command->name, command->usage);
    for (const struct trc_flag *flag = command->flags; flag && flag->name; flag++)
        print_flag(flag, stream);
    print_flag(&trc_shared_flags[TRC_FLAG_JOBS], stream);
    print_flag(&trc_shared_flags[TRC_FLAG_HELP], stream);
    if (!command->takes_no_filter)
        print_filter_flags(stream);
    print_example(command->example, stream);
}
