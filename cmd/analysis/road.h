/* The one road that every command's data takes:
 *
 *     files -> catalog -> time window -> spans with self time -> selection -> sink
 *
 * Pairing, spans that outlive their chunk, damage and threading are solved here. */
#ifndef TRC_CMD_ANALYSIS_ROAD_H
#define TRC_CMD_ANALYSIS_ROAD_H

#include "cmd/analysis/entities.h"
#include "cmd/analysis/filter.h"
#include "cmd/analysis/selection.h"
#include "cmd/analysis/workers.h"
#include "format/block.h"
#include "format/trace.h"

struct trc_inputs;
struct trc_road;
struct trc_tally;
struct trc_tally_options;

/* How other processes take a share of the work. */
struct trc_sharing {
    unsigned width; /* how many there are, with this one */
    /* In place of trc_road_load_all(). Afterwards the trace has every recording, if not every
     * chunk. */
    bool (*load)(struct trc_trace *trace, const struct trc_inputs *inputs, struct trc_error *error);
    /* In place of trc_tally_count(). */
    bool (*count)(struct trc_tally *tally, struct trc_road *road,
                  const struct trc_tally_options *options, struct trc_error *error);
};

/* What a command is asked to read. */
struct trc_request {
    TRC_ARRAY(char *) paths;
    struct trc_filter filter;
    unsigned jobs;                     /* 0 for all cores */
    bool distrust_index;               /* see trc_trace_add_file() */
    bool copies_chunks;                /* into a file that is kept */
    const struct trc_sharing *sharing; /* or NULL */
};

/* Indexes from `first` up to `end`. */
struct trc_range {
    uint32_t first;
    uint32_t end;
};

enum trc_seen {
    TRC_KEPT_ANYTHING = 1,
    TRC_KEPT_SPAN = 2,
    TRC_ESTIMATED_SELF = 4,  /* the window cut through time that an earlier filter had hidden */
    TRC_ESTIMATED_TOTAL = 8, /* a rule gave timers of a summary one name, and they may nest */
};

struct trc_road {
    struct trc_trace trace;
    const struct trc_filter *filter;
    struct trc_entities entities;
    struct trc_selection selection;
    int64_t from_ns; /* the window is [from_ns, to_ns); INT64_MIN and INT64_MAX where it is open */
    int64_t to_ns;
    struct {
        uint64_t frame; /* 0 unless the filter has frames */
        uint32_t process;
    } closing_mark;           /* at `to_ns` */
    TRC_ARRAY(uint32_t) plan; /* the chunks that the window and the selected streams need */
    TRC_ARRAY(struct trc_range) ranges; /* the same, by stream */
    unsigned workers;
    const struct trc_sharing *sharing;

    /* If not NULL, called now and then during a run, on one worker at a time. */
    void (*show_progress)(uint64_t chunks_done, uint64_t chunks);
    /* If not NULL, it may leave out more of each block, after the selection. It fails as a sink
     * does. */
    bool (*narrow)(void *context, struct trc_block *block, struct trc_job *job,
                   struct trc_error *error);
    void *narrow_context;
    bool needs_early_ends; /* a span that ends later has its `end_ns` all the same */
    unsigned seen;         /* after a run: enum trc_seen */
};

/* Where blocks end up. Spans marked TRC_SPAN_LEFT_OUT are not the sink's to show. Times count from
 * the trace's start and are clipped to the window, names are renamed, redacted values are gone, and
 * a span that ends later already has all its metadata. */
struct trc_sink {
    void *context;
    /* Called on `road->workers` threads at once; `job->worker` says which. The block is valid until
     * it returns. Jobs are numbered by stream and then time, and job i is chunk plan.items[i]. */
    bool (*take)(void *context, const struct trc_block *block, struct trc_job *job,
                 struct trc_error *error);
    bool wants_all_metadata; /* without it, only counters have values, */
    const char *wants_key;   /* and this key, if not NULL */
    bool wants_meters;       /* and the keys that start with TRC_METER_PREFIX */
    /* Otherwise a value that is an entity arrives as its name, or as a number if it has none. */
    bool keeps_entities;
    bool takes_summaries; /* as blocks of timers; other sinks refuse a trace that has one */
    /* Number the jobs by trc_road_job_start_ns() instead, across all streams. */
    bool in_time_order;
    /* The sink only uses spans in the block where they end. That saves finding out early whether
     * one that ends later will be long enough. */
    bool waits_for_ends;
    /* It looks only at instants with one unsigned value, in a road with no window and no selection
     * of events. It may then get blocks that `holds_marks`, and no chunk without instants. */
    bool wants_only_marks;
    bool needs_no_turns; /* it never calls trc_job_wait_turn(), so no worker waits for another */
    /* If not empty, only these recordings are run. The sink `needs_no_turns`, nor time order. */
    struct trc_range recordings;
};

/* Catalogs the files, and checks the chunks that will be read, so that `trace.findings` is complete
 * before any output starts. The request must outlive the road. Free the road even after a failure.
 */
bool trc_road_open(struct trc_road *road, const struct trc_request *request,
                   struct trc_error *error);

/* The steps of trc_road_open(): adding a file or all of them, and what that follows the last. */
bool trc_road_load(struct trc_trace *trace, const struct trc_request *request, const char *path,
                   struct trc_error *error);
bool trc_road_load_all(struct trc_trace *trace, const struct trc_request *request,
                       const struct trc_inputs *inputs, struct trc_error *error);
bool trc_road_prepare(struct trc_road *road, const struct trc_request *request,
                      struct trc_error *error);

/* Gives the road the window that its filter asks for. */
bool trc_road_reset_window(struct trc_road *road, struct trc_error *error);

/* Gives an open road another window, and plans it anew. */
bool trc_road_set_window(struct trc_road *road, int64_t from_ns, int64_t to_ns,
                         struct trc_error *error);

/* Sends every planned chunk to the sink. Spans that are still open end as partial. */
bool trc_road_run(struct trc_road *road, const struct trc_sink *sink, struct trc_error *error);

/* Runs the whole trace with another filter, which has no window, and then puts the road back as it
 * was. */
bool trc_road_run_with(struct trc_road *road, const struct trc_filter *filter,
                       const struct trc_sink *sink, struct trc_error *error);

/* During a run: no event of job `number` is earlier than this. INT64_MAX past the last job. */
int64_t trc_road_job_start_ns(const struct trc_road *road, size_t number);

/* The part of the trace that is in the window, in times since the trace's start. */
int64_t trc_road_start_ns(const struct trc_road *road);
int64_t trc_road_end_ns(const struct trc_road *road);

/* Whether --thread and --process keep a recording, or a stream. One that `holds_activities` is kept
 * with its recording, and each activity in it with its owner. */
bool trc_road_keeps_recording(const struct trc_road *road, uint32_t recording);
bool trc_road_keeps_stream(const struct trc_road *road, uint32_t stream);

/* Fails if a kept recording is a summary, saying that it has no `lacking`. */
bool trc_summaries_refuse(const struct trc_road *road, const char *lacking,
                          struct trc_error *error);

/* Fails if the filter asks a kept summary for what only events can tell. */
bool trc_summaries_check_filter(const struct trc_road *road, struct trc_error *error);

/* The sum over the kept streams. */
struct trc_losses trc_road_losses(const struct trc_road *road);

static inline struct trc_text trc_road_name(const struct trc_road *road, uint32_t name)
{
    return road->trace.names.keys.items[name];
}

void trc_road_free(struct trc_road *road);

#endif
