/* trc record: runs a program, and leaves one trace of it and its children. */
#include "cmd/cli/config.h"
#include "cmd/cli/message.h"
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "cmd/commands.h"
#include "cmd/record/family.h"
#include "format/copy.h"

#include <limits.h>
#include <stdio.h>

enum {
    CONFIG = TRC_RECORDER_SETTING_COUNT
};

static struct trc_flag flags[CONFIG + 2] = {
    [CONFIG] = {"config", 'c', "FILE", "read the record: section of YAML; flags add to it"},
};

__attribute__((constructor)) static void list_flags(void)
{
    for (size_t i = 0; i < TRC_RECORDER_SETTING_COUNT; i++) {
        const struct trc_recorder_setting *setting = &trc_recorder_settings[i];
        flags[i] = (struct trc_flag){setting->flag, 0, setting->value, setting->help};
    }
    flags[TRC_RECORDER_OUTPUT].letter = 'o';
}

static bool read_settings(const struct trc_invocation *invocation, struct trc_variables *variables,
                          struct trc_error *error)
{
    char output[PATH_MAX];
    snprintf(output, sizeof output, "%s.trc", basename(invocation->request.paths.items[0]));
    if (!trc_variables_add(variables, TRC_RECORDER_OUTPUT, output, error))
        return false;
    TRC_EACH(flag, &invocation->given)
        if (flag->place == CONFIG && !trc_config_load_record(flag->value, variables, error))
            return false;
    TRC_EACH(flag, &invocation->given)
        if (flag->place != CONFIG && !trc_variables_add(variables, flag->place, flag->value, error))
            return trc_fail_within(error, "--%s: ", flags[flag->place].name);
    return strcmp(variables->values[TRC_RECORDER_OUTPUT], "-") != 0 ||
           trc_fail(error, "standard output is the program's; name a file with -o");
}

static bool merge_parts(const struct trc_invocation *invocation, struct trc_parts *parts,
                        struct trc_output *output, struct trc_error *error)
{
    if (!trc_parts_list(parts, error))
        return false;
    if (!parts->paths.count) {
        trc_print_message("nothing was recorded, so %s was not written; mark spans in the program "
                          "with <trc.h>, and link libtrc",
                          output->name);
        return true;
    }
    struct trc_invocation reading = {.command = invocation->command};
    reading.request.jobs = invocation->request.jobs;
    reading.request.paths.items = parts->paths.items;
    reading.request.paths.count = parts->paths.count;
    TRC_AUTO(trc_road_free) struct trc_road road = {0};
    if (!trc_reading_start(&road, &reading, error) ||
        !trc_copy_trace(&road.trace, true, output->descriptor, output->name, error) ||
        !trc_output_finish(output, error))
        return false;
    trc_reading_finish(&road);
    if (!road.trace.chunks.count && !road.trace.attachments.count)
        trc_print_message("nothing was recorded, so %s is empty: the program reached no span, or "
                          "--level, --include or --exclude left them all out",
                          output->name);
    return true;
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_variables_free) struct trc_variables variables = {0};
    TRC_AUTO(trc_output_free) struct trc_output output = {0};
    TRC_AUTO(trc_parts_free) struct trc_parts parts = {0};
    if (!read_settings(invocation, &variables, error))
        return TRC_EXIT_USAGE;
    /* The output is opened first, so that a long run does not end in a file that can't be made. */
    if (!trc_output_open(&output, variables.values[TRC_RECORDER_OUTPUT], true, error) ||
        !trc_parts_create(&parts, error) ||
        !(trc_array_push(&invocation->request.paths, NULL) || trc_out_of_memory(error)))
        return TRC_EXIT_FAILED;
    if (!trc_variables_export(&variables, (const char *)parts.pattern.items, error))
        return TRC_EXIT_USAGE;
    struct trc_error note;
    int status;
    if (!trc_family_run(invocation->request.paths.items, &parts, &status, &note)) {
        trc_print_message("%s", note.message);
    } else if (!merge_parts(invocation, &parts, &output, error)) {
        parts.must_stay = true;
        trc_print_message("the traces of the processes stay in %s", parts.folder);
        return TRC_EXIT_FAILED;
    }
    return (enum trc_exit)status;
}

const struct trc_command trc_command_record = {
    .name = "record",
    .summary = "run a program, and leave one trace of it and its children",
    .usage = "[-o OUT] -- PROGRAM ARGS...",
    .example = "trc record -- ./app\ntrc record -o run.trc --meters cpu -- sh -c './app; ./app'",
    .flags = flags,
    .takes_no_filter = true,
    .runs_program = true,
    .run = run,
};
