#include "cmd/cli/census_print.h"
#include "cmd/cli/escape.h"

#include <inttypes.h>

static void append_counts(struct trc_buffer *buffer, const struct trc_event_counts *counts)
{
    trc_buffer_printf(buffer,
                      ",\"spans\":%" PRIu64 ",\"instants\":%" PRIu64 ",\"counters\":%" PRIu64
                      ",\"lost\":%" PRIu64 ",\"unmatched_ends\":%" PRIu64 ",\"shortened\":%" PRIu64
                      ",\"misuses\":%" PRIu64,
                      counts->spans, counts->instants, counts->counters, counts->lost,
                      counts->unmatched_ends, counts->shortened, counts->misuses);
}

static void append_open(struct trc_buffer *buffer, const char *key, const struct trc_block *open,
                        const struct trc_spellings *names)
{
    trc_buffer_printf(buffer, ",\"%s\":[", key);
    TRC_EACH(span, &open->spans) {
        trc_buffer_printf(buffer, "%s\n   {\"name\":", span == open->spans.items ? "" : ",");
        trc_append_name(buffer, names, span->name);
        trc_buffer_printf(buffer, ",\"begin_ns\":%" PRId64 ",\"args\":", span->begin_ns);
        trc_append_metadata(buffer, names, open, span);
        trc_buffer_append_string(buffer, "}");
    }
    trc_buffer_append_string(buffer, "]");
}

static void append_thread(struct trc_buffer *buffer, const struct trc_census_thread *entry,
                          const struct trc_spellings *names)
{
    const struct trc_thread *thread = entry->thread;
    trc_buffer_printf(buffer,
                      "\n  {\"index\":%u,\"tid\":%u,\"pthread\":%" PRIu64
                      ",\"cupti_id\":%u,\"ended\":%s,\"name\":",
                      thread->index, thread->tid, thread->pthread, trc_cupti_id(thread),
                      thread->ended ? "true" : "false");
    trc_append_json_string(buffer, thread->name);
    append_counts(buffer, &entry->counts);
    append_open(buffer, "open", &entry->open, names);
    append_open(buffer, "open_activities", &entry->open_activities, names);
    trc_buffer_append_string(buffer, "}");
}

static void append_recorder_facts(struct trc_buffer *buffer, const struct trc_header *header)
{
    if (header->keeps_newest)
        trc_buffer_append_string(buffer, ",\"flight_recording\":true");
    if (header->is_summary)
        trc_buffer_append_string(buffer, ",\"summary\":true");
    if (header->span_cost_ps)
        trc_buffer_printf(buffer, ",\"span_cost_ps\":%u", header->span_cost_ps);
    trc_buffer_append_string(buffer, ",\"unavailable_meters\":[");
    for (const char *name = header->unavailable_meters; *name;) {
        size_t size = strcspn(name, ",");
        trc_buffer_append_string(buffer, name == header->unavailable_meters ? "" : ",");
        trc_append_json_string(buffer, (struct trc_text){name, size});
        name += size + strspn(name + size, ", ");
    }
    trc_buffer_append_string(buffer, "]");
}

static void append_process(struct trc_buffer *buffer, const struct trc_census_process *process,
                           const struct trc_spellings *names)
{
    const struct trc_header *header = process->header;
    trc_buffer_append_string(buffer, "\n {\"name\":");
    trc_append_json_string(buffer, trc_text_of(header->name));
    trc_buffer_printf(buffer, ",\"pid\":%u,\"host\":", header->pid);
    trc_append_json_string(buffer, trc_text_of(header->host));
    if (header->rank_plus_one)
        trc_buffer_printf(buffer, ",\"rank\":%u", header->rank_plus_one - 1);
    else
        trc_buffer_append_string(buffer, ",\"rank\":null");
    trc_buffer_printf(buffer, ",\"start_wall_ns\":%" PRId64 ",\"duration_ns\":%" PRId64,
                      trc_census_start_wall_ns(process), trc_census_duration_ns(process));
    trc_buffer_printf(buffer, ",\"clock\":\"%s\",\"ending\":\"%s\"", trc_clock_name(header->clock),
                      trc_ending_name(process->end.ending));
    if (process->end.ending == TRC_ENDING_FAILED)
        trc_buffer_printf(buffer, ",\"errno\":%d", process->end.error_number);
    append_recorder_facts(buffer, header);
    trc_buffer_printf(buffer, ",\"entities\":%" PRIu64 ",\"live_file\":%s,\"threads\":[",
                      process->entities, header->without_live_file ? "false" : "true");
    for (size_t i = 0; i < process->threads.count; i++) {
        trc_buffer_append_string(buffer, i ? "," : "");
        append_thread(buffer, process->threads.items[i], names);
    }
    trc_buffer_append_string(buffer, "]}");
}

void trc_census_append_json(struct trc_buffer *buffer, const struct trc_census *census,
                            const struct trc_spellings *names)
{
    trc_buffer_append_string(buffer, "{\"processes\":[");
    for (size_t i = 0; i < census->processes.count; i++) {
        trc_buffer_append_string(buffer, i ? "," : "");
        append_process(buffer, &census->processes.items[i], names);
    }
    trc_buffer_append_string(buffer, "\n]");
    append_counts(buffer, &census->counts);
    trc_buffer_printf(buffer, ",\"entities\":%" PRIu64, census->entities);
    trc_buffer_printf(buffer, ",\"duration_ns\":%" PRId64 ",\"bytes\":%" PRIu64 "}\n",
                      census->duration_ns, census->file_bytes);
}
