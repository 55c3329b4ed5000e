#include "cmd/cli/census_print.h"
#include "cmd/cli/escape.h"

#include <inttypes.h>

static void append_counts(struct trc_buffer *buffer, const struct trc_event_counts *counts)
{
    trc_buffer_printf(buffer,
                      ",\"spans\":%" PRIu64 ",\"instants\":%" PRIu64 ",\"counters\":%" PRIu64
                      ",\"lost\":%" PRIu64 ",\"unmatched_ends\":%" PRIu64 ",\"shortened\":%" PRIu64,
                      counts->spans, counts->instants, counts->counters, counts->lost,
                      counts->unmatched_ends, counts->shortened);
}

static void append_thread(struct trc_buffer *buffer, const struct trc_census_thread *entry,
                          const struct trc_spellings *names)
{
    trc_buffer_printf(buffer, "\n  {\"index\":%u,\"tid\":%u,\"name\":", entry->thread->index,
                      entry->thread->tid);
    trc_append_json_string(buffer, entry->thread->name);
    append_counts(buffer, &entry->counts);
    trc_buffer_append_string(buffer, ",\"open\":[");
    TRC_EACH(span, &entry->open.spans) {
        trc_buffer_printf(buffer, "%s\n   {\"name\":", span == entry->open.spans.items ? "" : ",");
        trc_append_name(buffer, names, span->name);
        trc_buffer_printf(buffer, ",\"begin_ns\":%" PRId64 ",\"args\":", span->begin_ns);
        trc_append_metadata(buffer, names, &entry->open, span);
        trc_buffer_append_string(buffer, "}");
    }
    trc_buffer_append_string(buffer, "]}");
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
    if (header->keeps_newest)
        trc_buffer_append_string(buffer, ",\"flight_recording\":true");
    trc_buffer_printf(buffer, ",\"live_file\":%s,\"threads\":[",
                      header->without_live_file ? "false" : "true");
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
    trc_buffer_printf(buffer, ",\"duration_ns\":%" PRId64 ",\"bytes\":%" PRIu64 "}\n",
                      census->duration_ns, census->file_bytes);
}
