#include "cmd/mpi/sharing.h"

#include "cmd/analysis/counting.h"
#include "cmd/mpi/configs.h"
#include "cmd/mpi/outline.h"
#include "cmd/mpi/packing.h"
#include "cmd/mpi/shares.h"
#include "cmd/mpi/tally_cargo.h"

/* An order is empty for dismissal. The first is the list of files, and each later one the options
 * of a tally. */
static struct {
    const struct trc_request *request;
    struct trc_buffer order;
    bool is_alone;      /* the leader has given no list */
    bool shares_chunks; /* every rank has cataloged every file */
    bool has_counted;
} job;

static bool load_files(struct trc_trace *trace, struct trc_error *error)
{
    for (struct trc_cursor files = trc_cursor_of(job.order.items, job.order.count); files.left;) {
        uint64_t rank = trc_cursor_varint(&files);
        const char *path = trc_unpack_text(&files).bytes;
        job.shares_chunks |= rank == TRC_EVERY_RANK;
        if ((job.shares_chunks || rank == trc_team.rank) &&
            !trc_road_load(trace, job.request, path, error))
            return false;
    }
    return true;
}

/* Only a rank that has all copies of a recording can make them count once. */
static bool load_share(struct trc_trace *trace, struct trc_error *error)
{
    bool is_loaded = job.request ? load_files(trace, error)
                                 : trc_fail(error, "rank %u cannot read the filter", trc_team.rank);
    if (!trc_team_agree(is_loaded, error))
        return false;
    if (job.shares_chunks)
        return true;
    struct trc_outline outline = {.trace = trace};
    struct trc_cargo cargo = trc_outline_cargo(&outline);
    if (!trc_team_reduce(&cargo, error))
        return false;
    if (trc_team_has_one_value(!trc_team.rank && outline.has_repeats))
        return trc_team_spread(&cargo, error);
    trc_trace_free(trace);
    *trace = (struct trc_trace){};
    job.shares_chunks = true;
    return trc_team_agree(load_files(trace, error), error);
}

/* Ranks that each cataloged a running program have seen different chunks, so the leader does all.
 */
static bool settle_plans(struct trc_road *road, struct trc_error *error)
{
    job.has_counted = true;
    if (!job.shares_chunks) {
        struct trc_cargo findings = trc_findings_cargo(&road->trace);
        return trc_team_reduce(&findings, error);
    }
    if (trc_team_has_one_value(trc_plan_fingerprint(road)))
        trc_share_chunks(road, trc_team.rank, trc_team.size);
    else if (trc_team.rank)
        road->plan.count = 0;
    return true;
}

static bool count_share(struct trc_tally *tally, struct trc_road *road, bool is_ready,
                        struct trc_tally_options options, struct trc_error *error)
{
    struct trc_counted counted = {road, tally};
    struct trc_cargo cargo = trc_tally_cargo(&counted);
    return (job.has_counted || (trc_team_agree(is_ready, error) && settle_plans(road, error))) &&
           trc_team_agree(trc_tally_count(tally, road, options, error), error) &&
           trc_team_reduce(&cargo, error);
}

static bool order_loading(struct trc_trace *trace, const struct trc_inputs *inputs,
                          struct trc_error *error)
{
    job.is_alone = !trc_share_files(inputs, trc_team.size, &job.order);
    if (job.is_alone)
        return trc_road_load_all(trace, job.request, inputs, error);
    trc_team_broadcast(&job.order);
    trc_configs_broadcast();
    return load_share(trace, error);
}

static bool order_counting(struct trc_tally *tally, struct trc_road *road,
                           const struct trc_tally_options *options, struct trc_error *error)
{
    if (job.is_alone)
        return trc_tally_count(tally, road, *options, error);
    job.order.count = 0;
    TRC_PACK(&job.order, *options);
    trc_pack_text(&job.order, trc_text_of(options->key ? options->key : ""));
    if (job.order.failed)
        return trc_out_of_memory(error);
    trc_team_broadcast(&job.order);
    return count_share(tally, road, true, *options, error);
}

void trc_sharing_lead(struct trc_request *request)
{
    static struct trc_sharing sharing = {.load = order_loading, .count = order_counting};
    sharing.width = trc_team.size;
    request->sharing = &sharing;
    job.request = request;
}

void trc_sharing_dismiss(void)
{
    job.order.count = 0;
    trc_team_broadcast(&job.order);
    trc_buffer_free(&job.order);
}

bool trc_sharing_await_work(void)
{
    trc_team_broadcast(&job.order);
    if (!job.order.count)
        trc_buffer_free(&job.order);
    return job.order.count;
}

/* After a failure that all have agreed on, the next order is the dismissal. */
void trc_sharing_serve(const struct trc_request *request)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    struct trc_error error = {};
    job.request = request;
    bool is_ready = load_share(&road.trace, &error) && trc_road_prepare(&road, request, &error);
    while (trc_sharing_await_work()) {
        TRC_AUTO(trc_tally_free) struct trc_tally tally = {};
        struct trc_cursor order = trc_cursor_of(job.order.items, job.order.count);
        struct trc_tally_options options;
        TRC_UNPACK(&order, options);
        options.key = trc_unpack_text(&order).bytes;
        count_share(&tally, &road, is_ready, options, &error);
    }
}
