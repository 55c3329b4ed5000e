/* Nests each thread's sorted spans, and writes a recording for each process. */
#include "cmd/import/importer.h"
#include "cmd/import/values.h"
#include "format/builder.h"
#include "format/cell.h"
#include "format/hash.h"
#include "format/writer.h"

enum {
    SERIES_WEIGHT = 1024 /* more than a counter adds to a chunk, unless its names are very long */
};

struct mapped_label {
    uint32_t process_plus_one; /* for which it holds */
    uint32_t label;
    uint32_t chunk; /* in which a span with this name and no values has this shape */
    uint32_t shape;
};

struct open_end {
    int64_t end_ns;
    bool is_partial;
};

struct scribe {
    struct trc_importer *importer;
    const struct trc_item *item; /* the next of `wholes` */
    struct trc_writer writer;
    struct trc_builder *builder;
    struct trc_stack stack;
    bool is_building;
    uint32_t process;
    uint32_t stream;
    uint32_t chunk_count;
    TRC_ARRAY(struct mapped_label) labels; /* by name */
    TRC_ARRAY(struct open_end) open;
    TRC_ARRAY(uint64_t) shortened; /* by track */
    struct trc_sorter overlaps;    /* spans that fit no nesting, and become activities */
    struct trc_value values[TRC_MAX_KEYS + 1]; /* the last takes those past the limit */
};

static void scribe_free(struct scribe *scribe)
{
    trc_writer_free(&scribe->writer);
    trc_builder_destroy(&scribe->builder);
    trc_stack_free(&scribe->stack);
    trc_array_free(&scribe->labels);
    trc_array_free(&scribe->open);
    trc_array_free(&scribe->shortened);
    trc_sorter_free(&scribe->overlaps);
}

static bool finish_chunk(struct scribe *scribe, struct trc_error *error)
{
    struct trc_builder *builder = scribe->builder;
    bool was_building = scribe->is_building;
    scribe->is_building = false;
    return !was_building || (trc_builder_finish(builder, scribe->writer.header.recording, error) &&
                             trc_writer_add_chunk(&scribe->writer, &builder->chunk,
                                                  builder->frames.frame.items, error));
}

static bool start_chunk(struct scribe *scribe, int64_t time_ns, struct trc_error *error)
{
    if (!finish_chunk(scribe, error))
        return false;
    if (!scribe->stack.events)
        scribe->stack.time_ns = time_ns;
    scribe->is_building = true;
    scribe->chunk_count++;
    return trc_builder_start(scribe->builder, &scribe->stack, scribe->stream, error);
}

static inline bool make_room(struct scribe *scribe, int64_t time_ns, struct trc_error *error)
{
    return (scribe->is_building && !trc_builder_is_full(scribe->builder)) ||
           start_chunk(scribe, time_ns, error);
}

/* An export joins the series of a counter within a chunk, so they start one if they might not fit.
 */
static bool make_room_for_series(struct scribe *scribe, const struct trc_item *item,
                                 struct trc_error *error)
{
    const struct trc_builder *builder = scribe->builder;
    size_t count = item->later_series + (size_t)1;
    return !scribe->is_building ||
           (builder->event_count + count <= TRC_MAX_CHUNK_EVENTS &&
            builder->weight + count * SERIES_WEIGHT <= TRC_FULL_CHUNK_WEIGHT) ||
           finish_chunk(scribe, error);
}

static inline bool label_of(struct scribe *scribe, uint32_t name, uint32_t *label,
                            struct trc_error *error)
{
    struct mapped_label *mapped = &scribe->labels.items[name];
    bool is_new = mapped->process_plus_one != scribe->process + 1;
    if (is_new)
        *mapped = (struct mapped_label){.process_plus_one = scribe->process + 1,
                                        .label = scribe->writer.label_count};
    *label = mapped->label;
    return !is_new ||
           trc_writer_add_label(&scribe->writer, scribe->importer->names.keys.items[name], error);
}

static inline uint32_t shape_of(struct scribe *scribe, const struct trc_item *item, uint32_t label,
                                size_t value_count)
{
    struct mapped_label *mapped = &scribe->labels.items[item->name];
    bool is_bare = item->kind == TRC_ITEM_SPAN && !value_count;
    if (is_bare && mapped->chunk == scribe->chunk_count)
        return mapped->shape;
    enum trc_kind kind =
        item->kind == TRC_ITEM_FOREIGN_FLOW ? TRC_KIND_INSTANT : (enum trc_kind)item->kind;
    uint32_t shape = trc_builder_shape(scribe->builder, kind, label, scribe->values, value_count);
    if (is_bare) {
        mapped->chunk = scribe->chunk_count;
        mapped->shape = shape;
    }
    return shape;
}

static bool add_item(struct scribe *scribe, const struct trc_item *item, struct trc_error *error)
{
    int64_t time_ns = item->time_ns - scribe->importer->first_ns;
    uint32_t label;
    size_t count = 0;
    if ((item->kind == TRC_ITEM_COUNTER && !make_room_for_series(scribe, item, error)) ||
        !make_room(scribe, time_ns, error) || !label_of(scribe, item->name, &label, error))
        return false;
    if (item->kind == TRC_ITEM_ACTIVITY) {
        scribe->values[count++] =
            (struct trc_value){label, TRC_TYPE_SIGNED, .integer = item->time_ns - item->end_ns};
        scribe->values[count++] = (struct trc_value){
            label, TRC_TYPE_UNSIGNED, .bits = (uint64_t)item->track << 1 | item->is_partial};
    }
    for (size_t at = 0; at < item->values_size;) {
        struct trc_value *value = &scribe->values[count];
        trc_values_read(item + 1, &at, value);
        if (count == TRC_MAX_KEYS)
            scribe->shortened.items[item->track]++;
        else if (label_of(scribe, value->key, &value->key, error))
            count++;
        else
            return false;
    }
    if (item->kind == TRC_ITEM_FOREIGN_FLOW)
        scribe->values->bits += scribe->importer->fingerprint;
    trc_builder_add(scribe->builder, shape_of(scribe, item, label, count), time_ns, scribe->values);
    return !scribe->builder->failed || trc_out_of_memory(error);
}

/* Ends the open spans that end before `limit_ns`. Those that never end stay open in the trace. */
static bool end_spans_before(struct scribe *scribe, int64_t limit_ns, struct trc_error *error)
{
    struct trc_builder *builder = scribe->builder;
    for (; scribe->open.count && trc_array_last(&scribe->open)->end_ns < limit_ns;
         scribe->open.count--) {
        const struct open_end *end = trc_array_last(&scribe->open);
        int64_t time_ns = end->end_ns - scribe->importer->first_ns;
        if (!make_room(scribe, time_ns, error))
            return false;
        if (end->is_partial)
            trc_builder_add(builder, trc_builder_shape(builder, TRC_KIND_PARTIAL_END, 0, NULL, 0),
                            time_ns, NULL);
        else
            trc_builder_end(builder, time_ns);
    }
    return true;
}

static bool set_aside(struct scribe *scribe, const struct trc_item *span, struct trc_error *error)
{
    struct trc_item activity = *span;
    activity.group = 0;
    activity.kind = TRC_ITEM_ACTIVITY;
    activity.time_ns = TRC_MIN(span->end_ns, scribe->importer->last_ns);
    activity.end_ns = span->time_ns;
    uint8_t *values = trc_sorter_add(&scribe->overlaps, &activity, error);
    return values && memcpy(values, span + 1, span->values_size);
}

/* A span that begins where another ends comes after it, while an instant there is still inside. */
static bool nest_item(struct scribe *scribe, const struct trc_item *item, struct trc_error *error)
{
    if (!end_spans_before(scribe, item->time_ns + (item->kind == TRC_ITEM_SPAN), error))
        return false;
    if (item->kind != TRC_ITEM_SPAN)
        return add_item(scribe, item, error);
    if (scribe->open.count && item->end_ns > trc_array_last(&scribe->open)->end_ns)
        return set_aside(scribe, item, error);
    if (scribe->open.count == TRC_MAX_OPEN_SPANS)
        return trc_fail(error, "a thread is past the limit of 500,000 open spans");
    return (trc_array_push(&scribe->open, (struct open_end){item->end_ns, item->is_partial}) ||
            trc_out_of_memory(error)) &&
           add_item(scribe, item, error);
}

/* Writes the group that `*item` starts, and leaves it at the first of the next. */
static bool write_stream(struct scribe *scribe, struct trc_sorter *sorter,
                         const struct trc_item **item, uint32_t stream, struct trc_error *error)
{
    uint32_t track = (*item)->track;
    scribe->stream = stream;
    scribe->open.count = 0;
    trc_stack_reset(&scribe->stack);
    for (uint64_t group = (*item)->group; *item && (*item)->group == group;)
        if (!nest_item(scribe, *item, error) || !trc_sorter_next(sorter, item, error))
            return false;
    if (!end_spans_before(scribe, TRC_NEVER, error) || !finish_chunk(scribe, error))
        return false;
    scribe->shortened.items[track] += scribe->builder->shortened;
    scribe->builder->shortened = 0;
    struct trc_thread activities = {.index = stream, .holds_activities = true, .name = {"", 0}};
    return stream < TRC_ACTIVITY_STREAM ||
           trc_writer_add_thread(&scribe->writer, &activities, error);
}

static bool write_events(struct scribe *scribe, struct trc_error *error)
{
    while (scribe->item && scribe->item->group >> 32 == scribe->process)
        if (!write_stream(scribe, &scribe->importer->wholes, &scribe->item,
                          TRC_MIN((uint32_t)scribe->item->group, TRC_ACTIVITY_STREAM), error))
            return false;
    const struct trc_item *overlap;
    bool is_written = trc_sorter_finish(&scribe->overlaps, error) &&
                      trc_sorter_next(&scribe->overlaps, &overlap, error) &&
                      (!overlap || write_stream(scribe, &scribe->overlaps, &overlap,
                                                TRC_ACTIVITY_STREAM + 1, error));
    trc_sorter_free(&scribe->overlaps);
    return is_written;
}

static void copy_name(const struct trc_importer *importer, uint32_t name, char *to, size_t capacity)
{
    struct trc_text text = importer->names.keys.items[name];
    memcpy(to, text.bytes, TRC_MIN(text.size, capacity - 1));
}

/* The same file always gives the same ids, so that it counts once if it is given twice. */
static struct trc_header header_of(const struct trc_importer *importer, uint32_t index)
{
    const struct trc_party *process = &importer->processes.items[index];
    uint64_t identity[] = {importer->fingerprint, index};
    struct trc_header header = {.recording = trc_hash(identity, sizeof identity) | 1,
                                .imported_from = importer->fingerprint | 1,
                                .wall_ns = importer->base_ns + importer->first_ns,
                                .pid = process->id,
                                .sort_index = process->sort_index,
                                .rank_plus_one = process->rank_plus_one ? process->rank_plus_one
                                                                        : importer->rank_plus_one};
    copy_name(importer, process->name, header.name, sizeof header.name);
    copy_name(importer, process->tags, header.tags, sizeof header.tags);
    header.run = header.recording;
    return header;
}

static int compare_by_process(const void *left, const void *right, void *tracks)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = TRC_COMPARE(((struct trc_party *)tracks)[a].process,
                            ((struct trc_party *)tracks)[b].process);
    return order ? order : TRC_COMPARE(a, b);
}

/* `*next` walks the tracks in the order of their processes, and TRC_NONE ends them. */
static bool write_process(struct scribe *scribe, const uint32_t **next, struct trc_error *error)
{
    const struct trc_importer *importer = scribe->importer;
    struct trc_header header = header_of(importer, scribe->process);
    if (!trc_writer_start(&scribe->writer, &header, error))
        return false;
    scribe->writer.frames.level = 0; /* a copy that is kept compresses the tables anew */
    if (!write_events(scribe, error))
        return false;
    for (; **next != TRC_NONE && importer->tracks.items[**next].process == scribe->process;
         ++*next) {
        const struct trc_party *track = &importer->tracks.items[**next];
        struct trc_thread thread = {.index = **next,
                                    .tid = track->id,
                                    .sort_index = track->sort_index,
                                    .name = importer->names.keys.items[track->name],
                                    .losses = {.unmatched_ends = track->unmatched_ends,
                                               .shortened = scribe->shortened.items[**next]}};
        if (!trc_writer_add_thread(&scribe->writer, &thread, error))
            return false;
    }
    struct trc_end end = {.end_ns = importer->last_ns - importer->first_ns,
                          .ending = TRC_ENDING_STOPPED};
    return trc_writer_finish(&scribe->writer, &end, scribe->process + 1 < importer->processes.count,
                             error);
}

/* What is kept is compressed as hard as a second or so allows, and a temporary file hardly at all.
 */
static int level_for(const struct trc_importer *importer)
{
    static const struct {
        uint64_t text_size;
        int level;
    } levels[] = {{16 << 20, 17}, {256 << 20, 7}};
    for (size_t i = 0; importer->trace->keeps_converted && i < TRC_COUNT_OF(levels); i++)
        if (importer->text_size < levels[i].text_size)
            return levels[i].level;
    return 0;
}

bool trc_import_write(struct trc_importer *importer, int descriptor, struct trc_error *error)
{
    TRC_AUTO(scribe_free) struct scribe scribe = {importer, .writer = {.descriptor = descriptor}};
    size_t count = importer->tracks.count;
    TRC_AUTO(trc_buffer_free) struct trc_buffer memory = {};
    uint32_t *order = (void *)trc_buffer_room(&memory, (count + 1) * sizeof *order);
    if (!order || !trc_array_resize(&scribe.labels, importer->names.keys.count) ||
        !trc_array_resize(&scribe.shortened, count) ||
        !(scribe.builder = trc_builder_create(level_for(importer))))
        return trc_out_of_memory(error);
    scribe.overlaps.errand.has_own_thread = importer->wholes.errand.has_own_thread;
    if (count)
        scribe.shortened.items[0] = importer->skipped.values;

    for (uint32_t i = 0; i <= count; i++)
        order[i] = i < count ? i : TRC_NONE;
    qsort_r(order, count, sizeof *order, compare_by_process, importer->tracks.items);
    if (!trc_sorter_finish(&importer->wholes, error) ||
        !trc_sorter_next(&importer->wholes, &scribe.item, error))
        return false;
    for (const uint32_t *next = order; scribe.process < importer->processes.count; scribe.process++)
        if (!write_process(&scribe, &next, error))
            return false;
    return true;
}
