#include "cmd/import/import.h"

#include "cmd/cli/numbers.h"
#include "cmd/import/importer.h"
#include "format/io.h"

#include <ctype.h>
#include <errno.h>

enum {
    BYTE_ORDER_MARK_SIZE = 3,
};

static void importer_free(struct trc_importer *importer)
{
    trc_intern_free(&importer->names);
    trc_intern_free(&importer->process_keys);
    trc_intern_free(&importer->track_keys);
    trc_array_free(&importer->processes);
    trc_array_free(&importer->tracks);
    trc_sorter_free(&importer->halves);
    trc_sorter_free(&importer->wholes);
    trc_array_free(&importer->name_map);
    trc_array_free(&importer->track_map);
    trc_buffer_free(&importer->last_async);
}

/* A .trc file can start with a brace and a tab too, as a length and a tag, but control characters
 * follow at once. */
static bool looks_like_json(struct trc_text start)
{
    const char *text = start.bytes;
    size_t first = strspn(text, " \t\r\n");
    for (size_t i = 0; i < TRC_MIN(start.size, 12); i++)
        if ((unsigned char)text[i] < ' ' && !isspace((unsigned char)text[i]))
            return false;
    return first < start.size && (text[first] == '{' || text[first] == '[');
}

static bool sniff(struct trc_source *source, bool *is_json, struct trc_error *error)
{
    if (!trc_source_open(source, error) || !trc_source_slide(source, 0, error))
        return false;
    const char *start = source->window.bytes;
    if (memcmp(start, "\xff\xfe{", 3) == 0 || memcmp(start, "\xff\xfe[", 3) == 0)
        return trc_fail(error, "it is JSON in UTF-16; save it as UTF-8");
    if (memcmp(start, "\xef\xbb\xbf", BYTE_ORDER_MARK_SIZE) == 0 &&
        !trc_source_slide(source, BYTE_ORDER_MARK_SIZE, error))
        return false;
    *is_json = looks_like_json(source->window);
    return true;
}

static bool report_skipped(const struct trc_importer *importer)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer list = {};
    for (size_t phase = 0; phase < TRC_COUNT_OF(importer->skipped.by_phase); phase++)
        if (importer->skipped.by_phase[phase])
            trc_buffer_printf(&list, ", %s of phase %c",
                              trc_count_phrase(importer->skipped.by_phase[phase]).text,
                              isgraph((int)phase) ? (int)phase : '?');
    if (importer->skipped.untimed)
        trc_buffer_printf(&list, ", %s with no phase or no valid time",
                          trc_count_phrase(importer->skipped.untimed).text);
    return !list.failed &&
           (!list.count || trc_trace_add_finding(importer->trace, false, "%s: events skipped: %s",
                                                 importer->path, (char *)list.items + 2));
}

/* A trace with no events still has a process, since a file holds at least one recording. */
static bool settle_extent(struct trc_importer *importer, struct trc_error *error)
{
    if (importer->first_ns > importer->last_ns)
        importer->first_ns = importer->last_ns = 0;
    if (importer->last_ns - importer->first_ns > TRC_MAX_TIME_NS)
        return trc_fail(error, "its events are past the limit of 73 years apart");
    return importer->processes.count || trc_array_resize(&importer->processes, 1) ||
           trc_out_of_memory(error);
}

bool trc_import_if_json(struct trc_trace *trace, struct trc_file *file, struct trc_error *error)
{
    TRC_AUTO(trc_source_free) struct trc_source source = {.descriptor = file->descriptor};
    bool is_json;
    if (!sniff(&source, &is_json, error))
        return false;
    if (!is_json)
        return true;
    TRC_AUTO(importer_free)
    struct trc_importer importer = {
        .trace = trace, .path = file->path, .first_ns = INT64_MAX, .last_ns = INT64_MIN};
    importer.halves.errand.has_own_thread = importer.wholes.errand.has_own_thread =
        trace->convert_workers > 1;
    if (trc_intern_add(&importer.names, trc_text_of("")) != TRC_EMPTY_NAME)
        return trc_out_of_memory(error);
    if (!trc_import_document(&importer, &source, error) || !settle_extent(&importer, error) ||
        !trc_import_pair(&importer, error))
        return false;
    trc_close(&file->descriptor);
    file->descriptor = trc_temporary_file();
    file->is_temporary = true;
    if (file->descriptor < 0)
        return trc_fail_errno(error, errno, "cannot make a temporary file");
    return trc_import_write(&importer, file->descriptor, error) &&
           (report_skipped(&importer) || trc_out_of_memory(error));
}
