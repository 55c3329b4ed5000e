#include "cmd/cli/rewrite.h"

#include "cmd/analysis/slice.h"
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "format/copy.h"

enum {
    OUTPUT
};

const struct trc_flag trc_rewrite_flags[] = {
    [OUTPUT] = TRC_REWRITE_OUTPUT_FLAG,
    {0},
};

bool trc_rewrite_check(const struct trc_invocation *invocation, struct trc_error *error)
{
    return invocation->flags[OUTPUT] ||
           trc_fail(error, "%s needs -o OUT, the file to write", invocation->command->name);
}

bool trc_rewrite_write(struct trc_road *road, const struct trc_invocation *invocation,
                       bool mark_damage, struct trc_error *error)
{
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    if (!trc_output_open(&output, invocation->flags[OUTPUT], true, error))
        return false;
    bool is_written =
        trc_filter_changes(road->filter)
            ? trc_write_slice(road, output.descriptor, output.name, error)
            : trc_copy_trace(&road->trace, mark_damage, output.descriptor, output.name, error);
    return is_written && trc_output_finish(&output, error);
}

enum trc_exit trc_rewrite(const struct trc_invocation *invocation, bool mark_damage,
                          struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    if (!trc_rewrite_check(invocation, error))
        return TRC_EXIT_USAGE;
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_rewrite_write(&road, invocation, mark_damage, error))
        return TRC_EXIT_FAILED;
    return trc_reading_finish(&road);
}
