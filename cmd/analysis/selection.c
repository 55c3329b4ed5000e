#include "cmd/analysis/selection.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    NAME_REJECTED = 1, /* by `include` or `exclude` */
    NAME_IS_ROOT = 2,  /* of `under` */
    NAME_REDACTED = 4,
    NAME_IS_FRAME = 8,
    NAME_IS_FLOW = 16,
    NAME_IS_TAKEN = 32,  /* once renamed, a name has it */
    NAME_IS_SHARED = 64, /* several have */
};

static bool prepare_renames(struct trc_selection *selection, struct trc_intern *names)
{
    if (!selection->filter->renames.count)
        return true;
    TRC_AUTO(trc_buffer_free) struct trc_buffer renamed = {};
    for (uint32_t name = 0, count = (uint32_t)names->keys.count; name < count; name++) {
        uint32_t new_name = name;
        if (trc_filter_rename(selection->filter, names->keys.items[name], &renamed))
            new_name =
                trc_intern_add(names, (struct trc_text){(char *)renamed.items, renamed.count});
        if (renamed.failed || new_name == TRC_NONE ||
            !trc_array_push(&selection->renames, new_name))
            return false;
    }
    return true;
}

static uint8_t flags_of(const struct trc_filter *filter, struct trc_text name)
{
    return (uint8_t)((trc_filter_keeps_name(filter, name) ? 0 : NAME_REJECTED) |
                     (trc_globs_match(&filter->under, name) ? NAME_IS_ROOT : 0) |
                     (trc_globs_match(&filter->redact, name) ? NAME_REDACTED : 0));
}

static bool keeps(const struct trc_globs *globs, struct trc_text name, uint32_t id)
{
    if (!globs->patterns.count)
        return true;
    char digits[16];
    snprintf(digits, sizeof digits, "%" PRIu32, id);
    return trc_globs_match(globs, name) || trc_globs_match(globs, trc_text_of(digits));
}

bool trc_filter_keeps_process(const struct trc_filter *filter,
                              const struct trc_recording *recording)
{
    return !recording->is_superseded &&
           keeps(&filter->processes, trc_text_of(recording->header.name), recording->header.pid);
}

static bool prepare_streams(struct trc_selection *selection, const struct trc_trace *trace)
{
    const struct trc_filter *filter = selection->filter;
    TRC_EACH(recording, &trace->recordings) {
        bool keeps_process = trc_filter_keeps_process(filter, recording);
        bool keeps_any = keeps_process && !filter->threads.patterns.count;
        for (uint32_t i = 0; i < recording->stream_count; i++) {
            const struct trc_thread *thread =
                &trace->streams.items[recording->first_stream + i].thread;
            bool is_kept = keeps_process && !thread->holds_activities &&
                           keeps(&filter->threads, thread->name, thread->tid);
            keeps_any |= is_kept;
            if (!trc_array_push(&selection->kept_streams, is_kept))
                return false;
        }
        for (uint32_t i = recording->first_stream;
             i < recording->first_stream + recording->stream_count; i++)
            selection->kept_streams.items[i] |=
                keeps_any && trace->streams.items[i].thread.holds_activities;
        if (!trc_array_push(&selection->kept_recordings, keeps_any))
            return false;
    }
    return true;
}

static void flag_mark(struct trc_selection *selection, const char *text, uint8_t flag)
{
    uint32_t name = trc_intern_find(&selection->trace->names, trc_text_of(text));
    if (name < selection->name_flags.count) {
        selection->name_flags.items[name] |= flag;
        selection->has_marks = true;
        selection->has_flows |= flag == NAME_IS_FLOW;
    }
}

bool trc_selection_prepare(struct trc_selection *selection, const struct trc_filter *filter,
                           struct trc_trace *trace, const struct trc_entities *entities)
{
    *selection = (struct trc_selection){.filter = filter, .trace = trace, .entities = entities};
    if (!prepare_renames(selection, &trace->names))
        return false;
    TRC_EACH(name, &trace->names.keys) {
        uint8_t flags = flags_of(filter, *name);
        selection->redacts_meters |= flags & NAME_REDACTED && trc_is_meter_key(name->bytes);
        if (!trc_array_push(&selection->name_flags, flags))
            return false;
    }
    TRC_EACH(name, &selection->renames) {
        uint8_t *flags = &selection->name_flags.items[*name];
        *flags |= *flags & NAME_IS_TAKEN ? NAME_IS_SHARED : NAME_IS_TAKEN;
    }
    selection->number_key = trc_intern_find(&trace->names, trc_text_of("number"));
    flag_mark(selection, TRC_FRAME_NAME, NAME_IS_FRAME);
    flag_mark(selection, TRC_FLOW_OUT_NAME, NAME_IS_FLOW);
    flag_mark(selection, TRC_FLOW_IN_NAME, NAME_IS_FLOW);
    TRC_EACH(condition, &filter->where)
        if (!trc_array_push(&selection->condition_keys,
                            trc_intern_find(&trace->names, trc_text_of(condition->key))))
            return false;
    return prepare_streams(selection, trace);
}

/* Without branches, since whether a span is kept is hard to predict. */
static void select_by_shape(const struct trc_selection *selection, struct trc_block *block)
{
    const struct trc_filter *filter = selection->filter;
    const uint8_t *name_flags = selection->name_flags.items;
    uint32_t max_depth = filter->max_depth ? filter->max_depth : UINT32_MAX;
    int64_t min_duration_ns = filter->min_duration_ns;
    uint32_t inside_until = filter->under.patterns.count ? 0 : UINT32_MAX;
    struct trc_span *spans = block->spans.items;
    for (uint32_t i = 0, count = (uint32_t)block->spans.count; i < count; i++) {
        struct trc_span *span = &spans[i];
        unsigned flags = name_flags[span->name];
        bool is_span = span->kind == TRC_KIND_SPAN;
        uint32_t reach = span->after & -(uint32_t)(is_span & ((flags & NAME_IS_ROOT) != 0));
        inside_until = TRC_MAX(inside_until, reach);
        bool is_out = (flags & NAME_REJECTED) | (i >= inside_until) | (span->depth >= max_depth) |
                      (is_span & (span->end_ns - span->begin_ns < min_duration_ns));
        span->flags |= (uint8_t)(is_out * TRC_SPAN_LEFT_OUT);
    }
}

static bool meets(const struct trc_selection *selection, const struct trc_block *block,
                  const struct trc_span *span, size_t condition)
{
    TRC_EACH_VALUE(value, block, span) {
        if (value->key != selection->condition_keys.items[condition] ||
            span->kind == TRC_KIND_COUNTER)
            continue;
        if (value->type != TRC_TYPE_ENTITY)
            return trc_condition_holds(&selection->filter->where.items[condition], value);
        struct trc_value name =
            trc_entities_name(selection->entities, selection->trace,
                              trc_trace_process_of(selection->trace, block->stream), *value);
        return trc_condition_holds(&selection->filter->where.items[condition], &name);
    }
    return false;
}

/* Frames are the trace's own grid, and stay. A flow goes with the span that it starts or ends in.
 */
static void follow_marks(const uint8_t *name_flags, struct trc_block *block)
{
    struct trc_span *spans = block->spans.items;
    for (uint32_t i = 0, count = (uint32_t)block->spans.count; i < count; i++) {
        struct trc_span *span = &spans[i];
        /* `owner` is free outside activities. At each depth it keeps the latest span so deep. */
        spans[span->depth].owner = i;
        if (span->kind != TRC_KIND_INSTANT || span->flags & TRC_SPAN_OUTSIDE)
            continue;
        if (name_flags[span->name] & NAME_IS_FRAME)
            span->flags = 0;
        else if (name_flags[span->name] & NAME_IS_FLOW && span->depth)
            span->flags = spans[spans[span->depth - 1].owner].flags & TRC_SPAN_LEFT_OUT;
    }
}

static bool is_frame_mark(unsigned name_flags, enum trc_kind kind)
{
    return name_flags & NAME_IS_FRAME && kind == TRC_KIND_INSTANT;
}

/* Without its number, a frame's mark would mark nothing in a slice. */
static bool keeps_first_value(const struct trc_selection *selection, const struct trc_block *block,
                              const struct trc_span *span)
{
    return span->kind == TRC_KIND_COUNTER ||
           (is_frame_mark(selection->name_flags.items[span->name], span->kind) &&
            span->first_value &&
            block->values.items[span->first_value].key == selection->number_key);
}

static void redact(const struct trc_selection *selection, struct trc_block *block)
{
    const uint8_t *name_flags = selection->name_flags.items;
    TRC_EACH(span, &block->spans) {
        uint32_t *link = &span->first_value;
        if (keeps_first_value(selection, block, span))
            link = &block->values.items[*link].next;
        while (*link) {
            struct trc_value *value = &block->values.items[*link];
            if (name_flags[value->key] & NAME_REDACTED)
                *link = value->next;
            else
                link = &value->next;
        }
    }
}

void trc_selection_apply(const struct trc_selection *selection, struct trc_block *block)
{
    const struct trc_filter *filter = selection->filter;
    bool tests_shape = filter->include.patterns.count || filter->exclude.patterns.count ||
                       filter->under.patterns.count || filter->max_depth || filter->min_duration_ns;
    if (tests_shape)
        select_by_shape(selection, block);
    for (size_t i = 0; i < filter->where.count; i++)
        TRC_EACH(span, &block->spans) {
            bool is_met = meets(selection, block, span, i);
            span->flags |= (uint8_t)(!is_met * TRC_SPAN_LEFT_OUT);
        }
    if (selection->has_marks && !block->holds_activities && (tests_shape || filter->where.count))
        follow_marks(selection->name_flags.items, block);
    if (filter->redact.patterns.count)
        redact(selection, block);
}

static void redact_readings(const uint8_t *name_flags, struct trc_timer *timer)
{
    struct trc_readings *readings = timer->readings;
    size_t kept = 0;
    for (size_t i = 0; i < readings->count; i++)
        if (!(name_flags[readings->items[i].key] & NAME_REDACTED))
            readings->items[kept++] = readings->items[i];
    readings->count = kept;
    if (!kept)
        readings->metered = readings->scaled = 0;
}

bool trc_selection_apply_to_timers(const struct trc_selection *selection, struct trc_block *block)
{
    bool may_nest = false;
    size_t kept = 0;
    TRC_EACH(timer, &block->timers) {
        unsigned flags = selection->name_flags.items[timer->name];
        if (flags & NAME_REJECTED && !is_frame_mark(flags, timer->kind)) {
            trc_timer_free(timer);
            continue;
        }
        may_nest |= flags & NAME_IS_SHARED && timer->summary.self_ns < timer->summary.total_ns;
        if (timer->readings && selection->redacts_meters)
            redact_readings(selection->name_flags.items, timer);
        block->timers.items[kept++] = *timer;
    }
    block->timers.count = kept;
    return may_nest;
}

void trc_selection_free(struct trc_selection *selection)
{
    trc_array_free(&selection->renames);
    trc_array_free(&selection->name_flags);
    trc_array_free(&selection->condition_keys);
    trc_array_free(&selection->kept_streams);
    trc_array_free(&selection->kept_recordings);
}
