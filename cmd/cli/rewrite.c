#include "cmd/cli/rewrite.h"

#include "cmd/analysis/slice.h"
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "format/copy.h"

enum {
    OUTPUT
};

const struct trc_flag trc_rewrite_flags[] = {
    [OUTPUT] = {"output", 'o', "OUT", "write to OUT, which may be an input; - is standard output"},
    {0},
};

enum trc_exit trc_rewrite(const struct trc_invocation *invocation, bool mark_damage,
                          struct trc_error *error)
{
    if (!invocation->flags[OUTPUT]) {
        trc_error_set(error, 0, "%s needs -o OUT, the file to write", invocation->command->name);
        return TRC_EXIT_USAGE;
    }
    TRC_AUTO(trc_road_free) struct trc_road road = {0};
    TRC_AUTO(trc_output_free) struct trc_output output = {0};
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_output_open(&output, invocation->flags[OUTPUT], true, error))
        return TRC_EXIT_FAILED;
    bool is_written =
        trc_filter_changes(road.filter)
            ? trc_write_slice(&road, output.descriptor, output.name, error)
            : trc_copy_trace(&road.trace, mark_damage, output.descriptor, output.name, error);
    if (!is_written || !trc_output_finish(&output, error))
        return TRC_EXIT_FAILED;
    return trc_reading_finish(&road);
}
