#include "cmd/cli/census_print.h"
#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum {
    OUTERMOST_SHOWN = 8, /* of a very deep stack */
    INNERMOST_SHOWN = 16,
};

/* The last four are shown only where something was lost. */
static const struct trc_table_column thread_columns[] = {
    {"index", .aligns_right = true, .drop_order = 1},
    {"tid", .aligns_right = true},
    {"pthread_t", .aligns_right = true, .drop_order = 8},
    {"CUPTI id", .aligns_right = true, .drop_order = 9},
    {"thread", .shortens = true},
    {"ended", .drop_order = 7},
    {"spans", .aligns_right = true},
    {"instants", .aligns_right = true, .drop_order = 2},
    {"counters", .aligns_right = true, .drop_order = 3},
    {"lost", .aligns_right = true},
    {"unmatched ends", .aligns_right = true, .drop_order = 4},
    {"shortened", .aligns_right = true, .drop_order = 5},
    {"misuses", .aligns_right = true, .drop_order = 6},
};
enum {
    LOSS_COLUMNS = 4
};

static bool has_losses(const struct trc_event_counts *counts)
{
    return counts->lost || counts->unmatched_ends || counts->shortened || counts->misuses;
}

static void add_identity(struct trc_table *table, const struct trc_thread *thread)
{
    struct trc_phrase tid, pthread, cupti_id;
    snprintf(tid.text, sizeof tid.text, "%u", thread->tid);
    snprintf(pthread.text, sizeof pthread.text, "%#" PRIx64, thread->pthread);
    snprintf(cupti_id.text, sizeof cupti_id.text, "%u", trc_cupti_id(thread));
    trc_table_add_count(table, thread->index);
    trc_table_add_string(table, tid.text);
    trc_table_add_string(table, thread->pthread ? pthread.text : "-");
    trc_table_add_string(table, thread->pthread ? cupti_id.text : "-");
    trc_table_add_text(table, thread->name);
    trc_table_add_string(table, thread->ended ? "yes" : "no");
}

static void append_threads(struct trc_buffer *buffer, const struct trc_census_process *process,
                           bool with_losses, struct trc_screen screen)
{
    TRC_AUTO(trc_table_free)
    struct trc_table table = {thread_columns,
                              TRC_COUNT_OF(thread_columns) - (with_losses ? 0 : LOSS_COLUMNS),
                              .margin = 2};
    for (size_t i = 0; i < process->threads.count; i++) {
        const struct trc_census_thread *entry = process->threads.items[i];
        const struct trc_event_counts *counts = &entry->counts;
        add_identity(&table, entry->thread);
        const uint64_t numbers[] = {counts->spans,  counts->instants,       counts->counters,
                                    counts->lost,   counts->unmatched_ends, counts->shortened,
                                    counts->misuses};
        for (size_t j = 0; j < TRC_COUNT_OF(numbers) - (with_losses ? 0 : LOSS_COLUMNS); j++)
            trc_table_add_count(&table, numbers[j]);
    }
    trc_buffer_append_string(buffer, "\n");
    trc_table_render(&table, screen, buffer);
}

static void append_open_spans(struct trc_buffer *buffer, const struct trc_census_thread *entry,
                              bool of_activities, const struct trc_spellings *names)
{
    const struct trc_block *open = of_activities ? &entry->open_activities : &entry->open;
    size_t count = open->spans.count;
    if (!count)
        return;
    trc_buffer_printf(buffer, "\n  %sstill open on ", of_activities ? "activities " : "");
    trc_append_terminal_text(buffer, entry->thread->name);
    trc_buffer_printf(buffer, "[%u], %s first:\n", entry->thread->tid,
                      of_activities ? "oldest" : "outermost");
    for (size_t i = 0; i < count; i++) {
        if (i == OUTERMOST_SHOWN && count > OUTERMOST_SHOWN + INNERMOST_SHOWN + 1) {
            i = count - INNERMOST_SHOWN;
            trc_buffer_printf(buffer, "  %10s  (%s more)\n", "...",
                              trc_count_phrase(i - OUTERMOST_SHOWN).text);
        }
        const struct trc_span *span = &open->spans.items[i];
        trc_buffer_printf(buffer, "  %10s  ",
                          trc_duration_phrase(span->end_ns - span->begin_ns).text);
        trc_append_name(buffer, names, span->name);
        trc_append_metadata(buffer, names, open, span);
        trc_buffer_append_string(buffer, "\n");
    }
}

static void append_title(struct trc_buffer *buffer, const struct trc_header *header)
{
    trc_append_terminal_text(buffer, trc_text_of(header->name));
    trc_buffer_printf(buffer, "[%u]%s", header->pid, *header->host ? " on " : "");
    trc_append_terminal_text(buffer, trc_text_of(header->host));
    if (header->rank_plus_one)
        trc_buffer_printf(buffer, ", rank %u", header->rank_plus_one - 1);
    trc_buffer_append_string(buffer, "\n");
}

static void append_facts(struct trc_buffer *buffer, const struct trc_census_process *process)
{
    time_t seconds = trc_census_start_wall_ns(process) / 1000000000;
    struct tm local;
    char date[64] = "unknown";
    if (localtime_r(&seconds, &local))
        strftime(date, sizeof date, "%F %T %z", &local);
    trc_buffer_printf(buffer, "  started   %s\n  duration  %s\n  clock     %s\n  ending    %s",
                      date, trc_duration_phrase(trc_census_duration_ns(process)).text,
                      trc_clock_name(process->header->clock), trc_ending_name(process->end.ending));
    if (process->end.ending == TRC_ENDING_FAILED)
        trc_buffer_printf(buffer, ": %s", strerror(process->end.error_number));
    trc_buffer_append_string(buffer, "\n");
    if (process->entities)
        trc_buffer_printf(buffer, "  entities  %s\n", trc_count_phrase(process->entities).text);
}

static void append_recorder_facts(struct trc_buffer *buffer, const struct trc_header *header)
{
    if (header->span_cost_ps)
        trc_buffer_printf(buffer, "  span cost %.1f ns\n", header->span_cost_ps / 1000.0);
    if (*header->unavailable_meters) {
        trc_buffer_append_string(buffer, "  note      unavailable meters: ");
        trc_append_terminal_text(buffer, trc_text_of(header->unavailable_meters));
        trc_buffer_append_string(buffer, "\n");
    }
    if (header->is_summary)
        trc_buffer_append_string(
            buffer, "  note      a summary: it has each timer's figures, and no events\n");
    if (header->keeps_newest)
        trc_buffer_append_string(
            buffer, "  note      a flight recording: only the newest events are kept\n");
    if (header->without_live_file)
        trc_buffer_append_string(
            buffer, "  note      recorded without a live file: a crash loses the newest events\n");
}

static void append_amount(struct trc_buffer *buffer, const char *before, uint64_t count,
                          const char *noun, const char *plural_ending)
{
    trc_buffer_printf(buffer, "%s%s %s%s", before, trc_count_phrase(count).text, noun,
                      count == 1 ? "" : plural_ending);
}

static void append_totals(struct trc_buffer *buffer, const struct trc_census *census)
{
    const struct trc_event_counts *counts = &census->counts;
    size_t threads = 0;
    TRC_EACH(process, &census->processes)
        threads += process->threads.count;
    append_amount(buffer, "", census->processes.count, "process", "es");
    append_amount(buffer, ", ", threads, "thread", "s");
    trc_buffer_printf(buffer, ", %s\n", trc_duration_phrase(census->duration_ns).text);
    append_amount(buffer, "", counts->spans, "span", "s");
    append_amount(buffer, ", ", counts->instants, "instant", "s");
    append_amount(buffer, ", ", counts->counters, "counter value", "s");
    if (has_losses(counts)) {
        append_amount(buffer, "\n", counts->lost, "lost", "");
        append_amount(buffer, ", ", counts->unmatched_ends, "unmatched end", "s");
        append_amount(buffer, ", ", counts->shortened, "shortened", "");
        append_amount(buffer, ", ", counts->misuses, "misuse", "s");
    }
    trc_buffer_printf(buffer, "\n%s", trc_size_phrase(census->file_bytes).text);
    if (counts->spans && !census->is_selection)
        trc_buffer_printf(buffer, ", %.2f bytes per span",
                          (double)census->file_bytes / (double)counts->spans);
    trc_buffer_append_string(buffer, "\n");
}

void trc_census_append_text(struct trc_buffer *buffer, const struct trc_census *census,
                            const struct trc_spellings *names, struct trc_screen screen)
{
    TRC_EACH(process, &census->processes) {
        append_title(buffer, process->header);
        append_facts(buffer, process);
        append_recorder_facts(buffer, process->header);
        if (process->threads.count)
            append_threads(buffer, process, has_losses(&census->counts), screen);
        for (size_t i = 0; i < process->threads.count; i++) {
            append_open_spans(buffer, process->threads.items[i], false, names);
            append_open_spans(buffer, process->threads.items[i], true, names);
        }
        trc_buffer_append_string(buffer, "\n");
    }
    append_totals(buffer, census);
}
