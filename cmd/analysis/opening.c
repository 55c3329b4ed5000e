/* The start of the road: from a request's paths to the catalog and the selection. */
#include "cmd/analysis/inputs.h"
#include "cmd/analysis/road.h"
#include "cmd/import/import.h"
#include "format/finish.h"
#include "format/load.h"

static unsigned workers_of(const struct trc_request *request)
{
    return request->jobs ? request->jobs : trc_core_count();
}

bool trc_road_load(struct trc_trace *trace, const struct trc_request *request, const char *path,
                   struct trc_error *error)
{
    trace->convert = trc_import_if_json;
    trace->convert_workers = workers_of(request);
    trace->keeps_converted = request->copies_chunks;
    return trc_trace_add_file(trace, path, request->distrust_index, error);
}

bool trc_road_load_all(struct trc_trace *trace, const struct trc_request *request,
                       const struct trc_inputs *inputs, struct trc_error *error)
{
    TRC_EACH(path, &inputs->paths)
        if (!trc_road_load(trace, request, *path, error))
            return false;
    return true;
}

bool trc_road_prepare(struct trc_road *road, const struct trc_request *request,
                      struct trc_error *error)
{
    struct trc_trace *trace = &road->trace;
    road->filter = &request->filter;
    road->sharing = request->sharing;
    if (!trace->recordings.count)
        return trc_fail(error, "%s: it is so damaged that no recording is left",
                        trace->files.count ? trace->files.items[0].path : "the input");
    if (!trc_trace_finish(trace, error))
        return false;
    if (!trc_entities_read(&road->entities, trace) ||
        !trc_selection_prepare(&road->selection, road->filter, trace, &road->entities))
        return trc_out_of_memory(error);

    road->workers = (unsigned)TRC_MIN(workers_of(request), TRC_MAX(trace->chunks.count, 1));
    return trc_road_reset_window(road, error);
}

bool trc_road_open(struct trc_road *road, const struct trc_request *request,
                   struct trc_error *error)
{
    TRC_AUTO(trc_inputs_free) struct trc_inputs inputs = {};
    if (!trc_inputs_list(&inputs, request->paths.items, request->paths.count, error))
        return false;
    bool is_loaded = request->sharing ? request->sharing->load(&road->trace, &inputs, error)
                                      : trc_road_load_all(&road->trace, request, &inputs, error);
    return is_loaded && trc_road_prepare(road, request, error);
}

void trc_road_free(struct trc_road *road)
{
    trc_trace_free(&road->trace);
    trc_entities_free(&road->entities);
    trc_selection_free(&road->selection);
    trc_array_free(&road->plan);
    trc_array_free(&road->ranges);
}
