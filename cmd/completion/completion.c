#include "cmd/completion/completion.h"

#include "cmd/analysis/figures.h"
#include "cmd/cli/arguments.h"
#include "libtrace/meter_table.h"

#include <stdio.h>

static void offer_times(const char *)
{
    for (size_t i = 0; i < TRC_FIGURES; i++)
        if (trc_figures[i].is_time)
            puts(trc_figures[i].name);
}

static void offer_figures(const char *)
{
    for (size_t i = 0; i < TRC_FIGURES; i++)
        puts(trc_figures[i].name);
}

/* Each after the meters that the list has already. */
static void offer_meters(const char *typed)
{
    const char *comma = strrchr(typed, ',');
    int kept_size = comma ? (int)(comma + 1 - typed) : 0;
    for (unsigned i = 0; i < TRC_NAMED_METERS; i++) {
        printf("%.*s%s\n", kept_size, typed, trc_meter_name(i));
        if (trc_meter_table[i].family)
            printf("%.*s%s\n", kept_size, typed, trc_meter_table[i].family);
    }
}

/* The flags whose values come from a fixed set. */
static const struct choice {
    const char *flag;
    const char *lines;
    void (*offer_more)(const char *typed);
} choices[] = {
    {"by", "thread\nprocess\nrank\narg:\n", NULL},
    {"sort", "name\n", offer_figures},
    {"figure", "", offer_times},
    {"mode", "trace\nsummary\n", NULL},
    {"on-full", "wait\ndrop\n", NULL},
    {"meters", "", offer_meters},
};

static void complete_value(const struct trc_flag *flag, const char *typed)
{
    bool is_path = strcmp(flag->value, "FILE") == 0 || strcmp(flag->value, "OUT") == 0;
    puts(is_path ? "files" : "words");
    for (size_t i = 0; i < TRC_COUNT_OF(choices); i++) {
        if (strcmp(choices[i].flag, flag->name) != 0)
            continue;
        fputs(choices[i].lines, stdout);
        if (choices[i].offer_more)
            choices[i].offer_more(typed);
    }
}

static void complete_flag(const struct trc_command *command, const char *typed)
{
    const char *value = NULL;
    const struct trc_flag *flag =
        strchr(typed, '=') ? trc_arguments_find_flag(command, typed, &value) : NULL;
    if (flag && flag->value) {
        complete_value(flag, value);
        return;
    }
    const struct trc_flag *flags[TRC_MAX_OPTIONS];
    size_t count = trc_arguments_list_flags(command, flags);
    puts("words");
    for (size_t i = 0; i < count; i++) {
        printf("--%s\t%s\n", flags[i]->name, flags[i]->help);
        if (flags[i]->letter)
            printf("-%c\t%s\n", flags[i]->letter, flags[i]->help);
    }
}

/* The flag that `word` names, if the next word is its value. */
static const struct trc_flag *flag_awaiting_value(const struct trc_command *command,
                                                  const char *word)
{
    const char *value = NULL;
    const struct trc_flag *flag =
        word[0] == '-' && word[1] ? trc_arguments_find_flag(command, word, &value) : NULL;
    return flag && flag->value && !value ? flag : NULL;
}

/* words[0] is the command's name, and words[last] is being typed. */
static void complete_arguments(const struct trc_command *command, char **words, size_t last)
{
    size_t at = 1;
    for (; at < last && strcmp(words[at], "--") != 0; at++) {
        if (command->runs_program && words[at][0] != '-')
            break;
        const struct trc_flag *flag = flag_awaiting_value(command, words[at]);
        if (flag && ++at == last) {
            complete_value(flag, words[last]);
            return;
        }
    }
    bool has_dashes = at < last && strcmp(words[at], "--") == 0;
    if (at == last && words[last][0] == '-')
        complete_flag(command, words[last]);
    else if (command->runs_program)
        printf("program %zu\n", at + has_dashes);
    else
        puts("files");
}

void trc_complete(const struct trc_command *const *commands, char **words)
{
    size_t count = 0;
    while (words[count])
        count++;
    for (size_t i = 0; count > 1 && commands[i]; i++) {
        if (strcmp(commands[i]->name, words[0]) == 0) {
            complete_arguments(commands[i], words, count - 1);
            return;
        }
    }
    puts("words");
    if (count == 1)
        puts(words[0][0] == '-' ? "--help\tlist the commands\n--version\tshow the version"
                                : "help\tshow a command's flags");
    if (count == 1 || (count == 2 && strcmp(words[0], "help") == 0))
        for (; *commands; commands++)
            printf("%s\t%s\n", (*commands)->name, (*commands)->summary);
}
