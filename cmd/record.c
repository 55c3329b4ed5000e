/* trc record: runs a program, and leaves one trace of it and its children. */
#include "cmd/cli/config.h"
#include "cmd/cli/message.h"
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "cmd/commands.h"
#include "cmd/record/family.h"
#include "cmd/record/preload.h"
#include "format/copy.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum {
    CONFIG = TRC_RECORDER_SETTING_COUNT,
    NO_FUNCTIONS,
    FLAG_COUNT
};

static struct trc_flag flags[FLAG_COUNT + 1] = {
    [CONFIG] = {"config", 'c', "FILE", "read the record: section of YAML; flags add to it"},
    [NO_FUNCTIONS] = {"no-functions", 0, NULL, "preload nothing, and so trace no functions"},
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
        if (flag->place < CONFIG && !trc_variables_add(variables, flag->place, flag->value, error))
            return trc_fail_within(error, "--%s: ", flags[flag->place].name);
    return strcmp(variables->values[TRC_RECORDER_OUTPUT], "-") != 0 ||
           trc_fail(error, "standard output is the program's; name a file with -o");
}

/* The output is tried first, so that a long run does not end in a file that can't be made. A
 * temporary file is not kept meanwhile: the program could remove it, and a kill would leave it. */
static bool try_output(struct trc_output *output, const char *path, struct trc_error *error)
{
    if (!trc_output_open(output, path, true, error))
        return false;
    if (output->temporary_path)
        trc_output_free(output);
    return true;
}

/* A note names the output in place of a part, which is about to be removed. */
static void print_notes(const struct trc_road *road, const struct trc_parts *parts,
                        const char *path)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer notes = {};
    trc_reading_notes(&notes, road);
    size_t folder_size = strlen(parts->folder);
    for (size_t at = 0; at < notes.count; at += strlen((char *)notes.items + at) + 1) {
        const char *note = (const char *)notes.items + at;
        const char *rest =
            strncmp(note, parts->folder, folder_size) ? NULL : strchr(note + folder_size, ':');
        trc_print_message("%s%s", rest ? path : "", rest ? rest : note);
    }
    if (!road->trace.chunks.count && !road->trace.attachments.count)
        trc_print_message("nothing was recorded, so %s is empty: the program reached no span, or "
                          "--level, --include or --exclude left them all out",
                          path);
    else if (isatty(STDERR_FILENO))
        trc_print_message("wrote %s; `trc stats` shows where the time went", path);
}

static bool merge_parts(const struct trc_invocation *invocation, struct trc_parts *parts,
                        struct trc_output *output, const char *path, struct trc_error *error)
{
    if (!trc_parts_list(parts, error))
        return false;
    if (!parts->paths.count) {
        trc_print_message("nothing was recorded, so %s was not written; build the program with "
                          "-finstrument-functions and without -static, or mark spans with <trc.h> "
                          "and link libtrc",
                          path);
        return true;
    }
    struct trc_invocation reading = {.command = invocation->command};
    reading.request.jobs = invocation->request.jobs;
    reading.request.paths.items = parts->paths.items;
    reading.request.paths.count = parts->paths.count;
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    if (!(output->name || trc_output_open(output, path, true, error)) ||
        !trc_reading_start(&road, &reading, error) ||
        !trc_copy_trace(&road.trace, true, output->descriptor, output->name, error) ||
        !trc_output_finish(output, error))
        return false;
    print_notes(&road, parts, path);
    return true;
}

static enum trc_exit record(struct trc_invocation *invocation, bool *was_interrupted,
                            struct trc_error *error)
{
    TRC_AUTO(trc_variables_free) struct trc_variables variables = {};
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    TRC_AUTO(trc_parts_free) struct trc_parts parts = {};
    if (!read_settings(invocation, &variables, error))
        return TRC_EXIT_USAGE;
    const char *path = variables.values[TRC_RECORDER_OUTPUT];
    if (!try_output(&output, path, error) || !trc_parts_create(&parts, path, error) ||
        !(trc_array_push(&invocation->request.paths, NULL) || trc_out_of_memory(error)))
        return TRC_EXIT_FAILED;
    if (!trc_variables_export(&variables, (const char *)parts.pattern.items, error))
        return TRC_EXIT_USAGE;
    struct trc_error note;
    if (!invocation->flags[NO_FUNCTIONS] && !trc_preload_hooks(&note))
        trc_print_message("functions are not traced: %s", note.message);
    struct trc_family_end ending = {};
    if (!trc_family_run(invocation->request.paths.items, &parts, &ending, &note)) {
        trc_print_message("%s", note.message);
    } else if (!merge_parts(invocation, &parts, &output, path, error)) {
        parts.must_stay = true;
        trc_print_message("the traces of the processes stay in %s", parts.folder);
        return TRC_EXIT_FAILED;
    }
    *was_interrupted = ending.was_interrupted;
    return (enum trc_exit)ending.status;
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    bool was_interrupted = false;
    enum trc_exit status = record(invocation, &was_interrupted, error);
    if (was_interrupted)
        trc_die_of_interrupt();
    return status;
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
