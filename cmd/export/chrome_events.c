#include "cmd/export/chrome_events.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"

/* Call it for an imported span before anything below. */
static void load(struct trc_chrome_pen *pen, const struct trc_span *span,
                 const struct trc_value *own)
{
    trc_restorer_load(&pen->restorer, pen->block, span, own);
}

static void restore_rest(struct trc_chrome_pen *pen, char phase)
{
    if (phase == 'E' || phase == 'e' || phase == 'F') {
        trc_restore_end(&pen->restorer);
        return;
    }
    trc_restore_begin(&pen->restorer, phase);
    trc_restore_args(&pen->restorer);
}

void trc_chrome_restore_span(struct trc_chrome_pen *pen, char phase, const struct trc_span *span)
{
    load(pen, span, NULL);
    trc_restore_category(&pen->restorer);
    if (phase != 'E')
        trc_restore_id(&pen->restorer, false);
    restore_rest(pen, phase);
}

/* An id is a string, since a viewer would round a number to a double. */
static void append_id(struct trc_buffer *buffer, const char *category, uint64_t id)
{
    if (category) {
        trc_buffer_append_string(buffer, ",\"cat\":\"");
        trc_buffer_append_string(buffer, category);
        trc_buffer_append_string(buffer, "\"");
    }
    trc_buffer_append_string(buffer, ",\"id\":\"0x");
    trc_append_hexadecimal(buffer, id);
    trc_buffer_append_string(buffer, "\"");
}

/* For a name that has no spelling yet. */
static void start_named_event(struct trc_chrome_pen *pen, char phase, struct trc_text name,
                              const struct trc_span *span, int64_t ns)
{
    static const char slack[TRC_SPELLING_SLACK];
    struct trc_buffer *spelling = &pen->spelling;
    spelling->count = 0;
    trc_append_json_string(spelling, name);
    trc_buffer_append(spelling, slack, sizeof slack);
    pen->buffer->failed |= spelling->failed;
    if (spelling->items && !spelling->failed)
        trc_chrome_start_event(
            pen, phase, (struct trc_text){(char *)spelling->items, spelling->count - sizeof slack},
            span, ns);
}

/* Returns false for a flow that trc recorded, which has nothing to restore. */
static bool restore_flow(struct trc_chrome_pen *pen, bool is_out, const struct trc_value *id,
                         const struct trc_span *span, int64_t ns)
{
    struct trc_restorer *restorer = &pen->restorer;
    load(pen, span, id);
    if (!restorer->kept[TRC_KEY_PHASE])
        return false;
    if (!trc_restored_text(restorer, TRC_KEY_PHASE).size)
        return true;
    char phase = trc_restored_phase(restorer, is_out ? "s" : "ft");
    start_named_event(pen, phase, trc_restored_text(restorer, TRC_KEY_NAME), span, ns);
    trc_restore_category(restorer);
    append_id(pen->buffer, NULL, id->bits);
    restore_rest(pen, phase);
    trc_chrome_finish_event(pen, false, span);
    return true;
}

/* Viewers pair the two ends by name as well as by id, so both get the same one. */
static void write_flow(struct trc_chrome_pen *pen, bool is_out, const struct trc_value *id,
                       const struct trc_span *span, int64_t ns)
{
    static const char name[TRC_SPELLING_SLACK] = "\"flow\"";
    if (pen->is_imported && restore_flow(pen, is_out, id, span, ns))
        return;
    trc_chrome_start_event(pen, is_out ? 's' : 'f', trc_text_of(name), span, ns);
    append_id(pen->buffer, "flow", id->bits);
    trc_buffer_append_string(pen->buffer, is_out ? "}" : ",\"bp\":\"e\"}");
}

void trc_chrome_write_instant(struct trc_chrome_pen *pen, const struct trc_mark_names *marks,
                              const struct trc_span *span, int64_t ns)
{
    const struct trc_value *flow_id = trc_flow_id_of(marks, pen->block, span);
    if (flow_id) {
        write_flow(pen, span->name == marks->flow_out, flow_id, span, ns);
        return;
    }
    if (pen->is_imported)
        load(pen, span, NULL);
    char phase = trc_restored_phase(&pen->restorer, TRC_INSTANT_PHASES);
    trc_chrome_start_event(pen, phase, trc_spelling(pen->names, span->name), span, ns);
    if (phase == 'i' && !pen->restorer.kept[TRC_KEY_INSTANT_SCOPE])
        trc_buffer_append_string(pen->buffer,
                                 span->name == marks->frame ? ",\"s\":\"g\"" : ",\"s\":\"t\"");
    if (pen->is_imported) {
        trc_restore_category(&pen->restorer);
        trc_restore_id(&pen->restorer, strchr(TRC_STEP_PHASES, phase));
        restore_rest(pen, phase);
    }
    trc_chrome_finish_event(pen, false, span);
}

/* The recorder keeps the number under the counter's own name, which readers would show twice. */
void trc_chrome_write_counter(struct trc_chrome_pen *pen, const struct trc_span *span, int64_t ns)
{
    trc_chrome_start_event(pen, 'C', trc_spelling(pen->names, span->name), span, ns);
    trc_buffer_append_string(pen->buffer, ",\"args\":{\"value\":");
    trc_append_json_value(pen->buffer, &pen->block->values.items[span->first_value]);
    trc_buffer_append_string(pen->buffer, "}}");
}

/* The series of one event go back into one, unless the filter left out the first of them. */
void trc_chrome_restore_counter(struct trc_chrome_pen *pen, const struct trc_span *span, int64_t ns)
{
    struct trc_restorer *restorer = &pen->restorer;
    const struct trc_value *number = &pen->block->values.items[span->first_value];
    load(pen, span, number);
    struct trc_text name = trc_restored_counter_name(restorer, span->name);
    if (restorer->kept[TRC_KEY_SAME_EVENT] && pen->counter_end &&
        pen->counter_end == pen->buffer->count && pen->counter_ns == ns &&
        trc_text_equal(pen->counter_name, name)) {
        pen->buffer->count -= strlen("}}");
        trc_buffer_append_string(pen->buffer, ",");
    } else {
        start_named_event(pen, 'C', name, span, ns);
        trc_restore_category(restorer);
        trc_restore_id(restorer, false);
        trc_restore_begin(restorer, 'C');
        trc_buffer_append_string(pen->buffer, ",\"args\":{");
    }
    trc_append_json_string(pen->buffer, restorer->kept[TRC_KEY_SERIES]
                                            ? trc_restored_text(restorer, TRC_KEY_SERIES)
                                            : trc_text_of("value"));
    trc_buffer_append_string(pen->buffer, ":");
    trc_append_json_value(pen->buffer, number);
    trc_buffer_append_string(pen->buffer, "}}");
    pen->counter_name = name;
    pen->counter_ns = ns;
    pen->counter_end = pen->buffer->count;
}

/* An activity that was an async event keeps its id, by which viewers put several on one track. */
static void write_activity_event(struct trc_chrome_pen *pen, bool is_end,
                                 const struct trc_span *span, struct trc_track track, uint64_t id)
{
    struct trc_restorer *restorer = &pen->restorer;
    char phase = (trc_restored_phase(restorer, "bS") == 'b' ? "be" : "SF")[is_end];
    int64_t ns = is_end ? span->end_ns : span->begin_ns;
    uint64_t magnitude_ns = ns < 0 ? -(uint64_t)ns : (uint64_t)ns;
    struct trc_buffer *buffer = pen->buffer;
    trc_buffer_append_string(buffer, TRC_CHROME_EVENT_START);
    trc_buffer_append(buffer, &phase, 1);
    trc_buffer_append_string(buffer, "\",\"pid\":");
    trc_append_unsigned(buffer, track.pid);
    trc_buffer_append_string(buffer, ",\"tid\":");
    trc_append_unsigned(buffer, track.tid);
    trc_buffer_append_string(buffer, ",\"name\":");
    trc_append_name(buffer, pen->names, span->name);
    trc_buffer_append_string(buffer, ns < 0 ? ",\"ts\":-" : ",\"ts\":");
    trc_append_thousandths(buffer, magnitude_ns);
    trc_restore_category(restorer);
    if (restorer->kept[TRC_KEY_PHASE])
        trc_restore_id(restorer, true);
    else
        append_id(pen->buffer, restorer->kept[TRC_KEY_CATEGORY] ? NULL : "activity", id);
    if (pen->is_imported)
        restore_rest(pen, phase);
    trc_chrome_finish_event(pen, is_end, span);
}

void trc_chrome_write_activity(struct trc_chrome_pen *pen, const struct trc_span *span,
                               struct trc_track track, uint64_t id)
{
    if (pen->is_imported)
        load(pen, span, NULL);
    write_activity_event(pen, false, span, track, id);
    write_activity_event(pen, true, span, track, id);
}
