#include "cmd/cli/arguments.h"

#include "cmd/cli/config.h"
#include "cmd/cli/suggestion.h"
#include "cmd/cli/units.h"

enum {
    MAX_JOBS = 1024
};

const struct trc_flag trc_shared_flags[] = {
    [TRC_FLAG_JOBS] = {"jobs", 'j', "N", "use N threads; the default is one for each core"},
    [TRC_FLAG_HELP] = {"help", 'h', NULL, "show this help"},
    [TRC_FLAG_CONFIG] = {"config", 'c', "FILE", "read a filter from YAML; flags add to it"},
};

/* A flag that the command knows, and where its value goes. */
struct option {
    const struct trc_flag *flag;
    const struct trc_setting *setting; /* or NULL */
    const char **own_value;            /* or NULL */
};

struct use {
    const struct option *option;
    const char *value;
};

struct parser {
    struct trc_invocation *invocation;
    struct option options[TRC_MAX_OPTIONS];
    size_t option_count;
    TRC_ARRAY(struct use) uses;
};

static void free_parser(struct parser *parser)
{
    trc_array_free(&parser->uses);
}

static bool is_shared(const struct option *option, enum trc_shared_flag which)
{
    return option->flag == &trc_shared_flags[which];
}

static bool is_refused(const struct trc_command *command, const struct option *option)
{
    return command->takes_no_filter && (is_shared(option, TRC_FLAG_CONFIG) || option->setting);
}

static void list_options(struct parser *parser)
{
    struct trc_invocation *invocation = parser->invocation;
    const struct trc_flag *own = invocation->command->flags;
    struct option *next = parser->options;
    for (size_t i = 0; own && i < TRC_MAX_FLAGS && own[i].name; i++)
        *next++ = (struct option){&own[i], .own_value = &invocation->flags[i]};
    for (size_t i = 0; i < TRC_COUNT_OF(trc_shared_flags); i++)
        *next++ = (struct option){.flag = &trc_shared_flags[i]};
    for (size_t i = 0; i < TRC_SETTING_COUNT && !invocation->command->runs_program; i++)
        *next++ = (struct option){&trc_settings[i].flag, .setting = &trc_settings[i]};
    parser->option_count = (size_t)(next - parser->options);
}

static struct trc_text long_name(const char *word)
{
    word += strspn(word, "-");
    return (struct trc_text){word, strcspn(word, "=")};
}

static const struct option *find_long(const struct parser *parser, struct trc_text name)
{
    for (size_t i = 0; i < parser->option_count; i++)
        if (trc_text_equal(name, trc_text_of(parser->options[i].flag->name)))
            return &parser->options[i];
    return NULL;
}

/* The word starts with a dash and has more. `*attached` is the value within it, or NULL. */
static const struct option *find_option(const struct parser *parser, const char *word,
                                        const char **attached)
{
    const struct option *named = find_long(parser, long_name(word));
    if (word[1] == '-') {
        const char *equals = strchr(word, '=');
        *attached = equals ? equals + 1 : NULL;
        return named;
    }
    *attached = word[2] ? word + 2 + (word[2] == '=') : NULL;
    /* `-json` is a slip for `--json`, not -j with the value "son". */
    for (size_t i = 0; !named && i < parser->option_count; i++)
        if (parser->options[i].flag->letter == word[1])
            return &parser->options[i];
    return NULL;
}

static bool refuse_unknown(const struct parser *parser, const char *word, struct trc_error *error)
{
    struct trc_suggestion suggestion = {.typed = long_name(word)};
    for (size_t i = 0; i < parser->option_count; i++)
        trc_suggestion_offer(&suggestion, parser->options[i].flag->name);
    int size = (int)TRC_MIN(strcspn(word, "="), 80);
    if (suggestion.best)
        return trc_fail(error, "unknown flag \"%.*s\"; did you mean \"--%s\"?", size, word,
                        suggestion.best);
    return trc_fail(error, "unknown flag \"%.*s\"; \"%s %s --help\" lists the flags", size, word,
                    parser->invocation->program_name, parser->invocation->command->name);
}

/* A value may start with a dash, as in `--from -10s`, but a flag there means it was forgotten. */
static bool can_be_value(const struct parser *parser, const char *word)
{
    return word && !(strncmp(word, "--", 2) == 0 && find_long(parser, long_name(word)));
}

/* Reads the flag at `**words`, and leaves `*words` at the last word that it used. */
static bool take_flag(const struct parser *parser, char ***words, struct use *use,
                      struct trc_error *error)
{
    const char *word = **words;
    use->option = find_option(parser, word, &use->value);
    if (!use->option)
        return refuse_unknown(parser, word, error);
    const struct trc_flag *flag = use->option->flag;
    if (use->value)
        return flag->value || trc_fail(error, "--%s takes no value", flag->name);
    if (flag->value && !can_be_value(parser, (*words)[1]))
        return trc_fail(error, "%s needs a value: %s %s", word, word, flag->value);
    use->value = flag->value ? *++*words : "";
    return true;
}

static bool split_words(struct parser *parser, char **words, bool *wants_help,
                        struct trc_error *error)
{
    for (bool flags_ended = false; *words && !*wants_help; words++) {
        struct use use;
        if (flags_ended || (*words)[0] != '-' || !(*words)[1]) {
            if (!trc_array_push(&parser->invocation->request.paths, *words))
                return trc_out_of_memory(error);
            flags_ended |= parser->invocation->command->runs_program;
        } else if (strcmp(*words, "--") == 0) {
            flags_ended = true;
        } else {
            if (!take_flag(parser, &words, &use, error))
                return false;
            if (!trc_array_push(&parser->uses, use))
                return trc_out_of_memory(error);
            *wants_help = is_shared(use.option, TRC_FLAG_HELP);
        }
    }
    return true;
}

static bool apply_flag(struct trc_invocation *invocation, const struct use *use,
                       struct trc_error *error)
{
    struct trc_request *request = &invocation->request;
    const struct trc_setting *setting = use->option->setting;
    if (setting)
        return setting->parse(use->value, trc_setting_field(setting, &request->filter), error);
    if (use->option->own_value) {
        *use->option->own_value = use->value;
        struct trc_given_flag given = {(size_t)(use->option->own_value - invocation->flags),
                                       use->value};
        return trc_array_push(&invocation->given, given) || trc_out_of_memory(error);
    }
    if (is_shared(use->option, TRC_FLAG_JOBS)) {
        uint64_t jobs;
        if (!trc_parse_count(use->value, 0, MAX_JOBS, &jobs, error))
            return false;
        request->jobs = (unsigned)jobs;
    }
    return true;
}

/* Files come first wherever they stand, so that flags add to them and replace their values. */
static bool apply_uses(const struct parser *parser, struct trc_error *error)
{
    const struct trc_command *command = parser->invocation->command;
    struct trc_request *request = &parser->invocation->request;
    trc_yaml_reader *reader = command->read_config ? command->read_config : trc_yaml_read_bytes;
    TRC_EACH(use, &parser->uses) {
        if (is_refused(command, use->option))
            return trc_fail(error, "%s works on whole files, and takes no --%s", command->name,
                            use->option->flag->name);
        if (is_shared(use->option, TRC_FLAG_CONFIG) &&
            !trc_config_load(use->value, reader, &request->filter, &parser->invocation->budgets,
                             error))
            return false;
    }
    TRC_EACH(use, &parser->uses)
        if (!apply_flag(parser->invocation, use, error))
            return trc_fail_within(error, "--%s: ", use->option->flag->name);
    return trc_settings_check(&request->filter, error);
}

bool trc_arguments_parse(char **words, struct trc_invocation *invocation, bool *wants_help,
                         struct trc_error *error)
{
    TRC_AUTO(free_parser) struct parser parser = {.invocation = invocation};
    list_options(&parser);
    *wants_help = false;
    if (!split_words(&parser, words, wants_help, error))
        return false;
    if (*wants_help)
        return true;
    if (!apply_uses(&parser, error))
        return false;
    return invocation->request.paths.count ||
           trc_fail(error, "no %s; usage: %s %s %s",
                    invocation->command->runs_program ? "program to run" : "input file",
                    invocation->program_name, invocation->command->name,
                    invocation->command->usage);
}

size_t trc_arguments_list_flags(const struct trc_command *command,
                                const struct trc_flag *flags[TRC_MAX_OPTIONS])
{
    struct parser parser = {.invocation = &(struct trc_invocation){.command = command}};
    list_options(&parser);
    size_t count = 0;
    for (size_t i = 0; i < parser.option_count; i++)
        if (!is_refused(command, &parser.options[i]))
            flags[count++] = parser.options[i].flag;
    return count;
}

const struct trc_flag *trc_arguments_find_flag(const struct trc_command *command, const char *word,
                                               const char **attached)
{
    struct parser parser = {.invocation = &(struct trc_invocation){.command = command}};
    list_options(&parser);
    const struct option *option = find_option(&parser, word, attached);
    return option ? option->flag : NULL;
}

void trc_invocation_free(struct trc_invocation *invocation)
{
    trc_array_free(&invocation->given);
    trc_array_free(&invocation->request.paths);
    trc_filter_free(&invocation->request.filter);
    trc_budgets_free(&invocation->budgets);
}
