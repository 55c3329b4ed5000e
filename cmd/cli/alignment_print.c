#include "cmd/cli/alignment_print.h"

#include "cmd/cli/fields.h"
#include "cmd/cli/numbers.h"

#include <inttypes.h>
#include <stdio.h>

static void add_row(struct trc_table *table, const struct trc_party_shift *party,
                    const struct trc_trace *trace)
{
    const struct trc_recording *recording = &trace->recordings.items[party->process];
    const struct trc_header *header = &recording->header;
    char cell[sizeof header->name + 32] = "-";
    if (header->rank_plus_one)
        snprintf(cell, sizeof cell, "%" PRIu32, header->rank_plus_one - 1);
    trc_table_add_string(table, cell);
    snprintf(cell, sizeof cell, "%s (%" PRIu32 ")", header->name, header->pid);
    trc_table_add_string(table, cell);
    trc_table_add_string(table, trace->files.items[recording->file].path);
    /* In full, so that it can be given to --shift. */
    int64_t size_ns = TRC_MAX(party->shift_ns, -party->shift_ns);
    snprintf(cell, sizeof cell, "%c%" PRId64 ".%09" PRId64 " s", party->shift_ns < 0 ? '-' : '+',
             size_ns / 1000000000, size_ns % 1000000000);
    trc_table_add_string(table, cell);
    trc_table_add_count(table, party->marks);
    trc_table_add_duration(table, party->median_error_ns);
    trc_table_add_duration(table, party->max_error_ns);
}

void trc_append_alignment_table(struct trc_buffer *text, const struct trc_alignment *alignment,
                                const struct trc_trace *trace, struct trc_screen screen)
{
    static const struct trc_table_column columns[] = {
        {"rank", true, false, 0},      {"process", false, true, 0},
        {"file", false, true, 2},      {"offset", true, false, 0},
        {"marks", true, false, 1},     {"median error", true, false, 0},
        {"max error", true, false, 0},
    };
    TRC_AUTO(trc_table_free)
    struct trc_table table = {.columns = columns, .column_count = TRC_COUNT_OF(columns)};
    TRC_EACH(party, &alignment->parties)
        add_row(&table, party, trace);
    trc_table_render(&table, screen, text);
}

void trc_append_alignment_json(struct trc_buffer *text, const struct trc_alignment *alignment,
                               const struct trc_trace *trace)
{
    trc_buffer_append_string(text, "{\"offsets\": [");
    TRC_EACH(party, &alignment->parties) {
        const struct trc_recording *recording = &trace->recordings.items[party->process];
        struct trc_fields fields = {.count = 0};
        trc_fields_add_rank(&fields, "rank", recording->header.rank_plus_one);
        trc_fields_add_text(&fields, "process", trc_text_of(recording->header.name));
        trc_fields_add_whole(&fields, "pid", true, recording->header.pid);
        trc_fields_add_text(&fields, "file", trc_text_of(trace->files.items[recording->file].path));
        trc_fields_add_value(
            &fields, "offset_ns", true,
            (struct trc_value){.type = TRC_TYPE_SIGNED, .integer = party->shift_ns});
        trc_fields_add_whole(&fields, "marks", true, party->marks);
        trc_fields_add_whole(&fields, "median_error_ns", true, (uint64_t)party->median_error_ns);
        trc_fields_add_whole(&fields, "max_error_ns", true, (uint64_t)party->max_error_ns);
        trc_buffer_append_string(text, party == alignment->parties.items ? "\n  " : ",\n  ");
        trc_append_json_object(text, &fields);
    }
    trc_buffer_append_string(text, "]}\n");
}
