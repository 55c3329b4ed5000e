/* Walks a Chrome JSON file: an array of events, or an object that has one under "traceEvents". */
#include "cmd/import/args.h"
#include "cmd/import/event.h"
#include "cmd/import/rounds.h"

#include <inttypes.h>

enum {
    MAX_EVENT_SIZE = 16 << 20,
    /* Looking for the next event after damage may read this much twice, and 8 more per byte passed.
     */
    FREE_WORK = 64 << 20,
};

/* Parts of the outer object that viewers show, so that leaving them out deserves a note. */
static const char *const shown_sections[] = {"stackFrames", "samples", "systemTraceEvents"};

struct walk {
    struct trc_importer *importer;
    struct trc_source *source;
    struct trc_json json;
    struct trc_arena unescaped; /* for the keys of the outer object */
    struct trc_rounds rounds;
    bool has_round; /* for this window */
    bool has_met_event;
    uint64_t wasted_work;
    uint64_t other_objects; /* in place of events */
    unsigned skipped_sections;
    bool is_lost;
    bool has_events;
    bool is_cut_short;
    bool has_clashing_settings;
};

static uint64_t offset_of(const struct walk *walk)
{
    return walk->source->window_offset + (uint64_t)(walk->json.at - walk->source->window.bytes);
}

static void enter_window(struct walk *walk)
{
    struct trc_text window = walk->source->window;
    walk->json = (struct trc_json){.at = window.bytes, .end = window.bytes + window.size};
    walk->has_round = false;
}

/* Keeps the text from `start` on, adds more, and goes back to `start`. */
static bool read_on_from(struct walk *walk, const char *start, struct trc_error *error)
{
    struct trc_source *source = walk->source;
    size_t kept = (size_t)(walk->json.end - start);
    walk->json.at = start;
    if (kept > MAX_EVENT_SIZE)
        return trc_fail(error, "the event at byte %" PRIu64 " is past the limit of 16 MiB",
                        offset_of(walk));
    if (!trc_source_slide(source, source->window.size - kept, error))
        return false;
    enter_window(walk);
    return true;
}

static bool has_run_out(const struct walk *walk)
{
    return walk->json.at >= walk->json.end;
}

/* Gives the next byte that is not white space or a comma, without taking it; or -1 at the end. */
static bool peek(struct walk *walk, int *next, struct trc_error *error)
{
    for (;;) {
        trc_json_peek_past_commas(&walk->json);
        *next = has_run_out(walk) ? -1 : (unsigned char)*walk->json.at;
        if (*next >= 0 || walk->source->is_at_end)
            return true;
        if (!read_on_from(walk, walk->json.end, error))
            return false;
    }
}

typedef void reader(struct walk *walk, void *result);

/* Reads something small, again with more text whenever the window ends in the middle of it. After a
 * failure of `json`, it stands where it started, and `is_cut_short` says if the file ended. */
static bool read_whole(struct walk *walk, reader *read, void *result, struct trc_error *error)
{
    for (;;) {
        const char *start = walk->json.at;
        walk->json.failed = false;
        read(walk, result);
        if (!walk->json.failed)
            return true;
        walk->is_cut_short = has_run_out(walk) && walk->source->is_at_end;
        if (has_run_out(walk) && !walk->is_cut_short) {
            if (!read_on_from(walk, start, error))
                return false;
            continue;
        }
        walk->wasted_work += (uint64_t)(walk->json.at - start);
        walk->json.at = start;
        if (walk->json.is_too_deep)
            return trc_fail(error,
                            "at byte %" PRIu64 ", it is past the limit of 256 levels of nesting",
                            offset_of(walk));
        return walk->wasted_work < FREE_WORK + 8 * offset_of(walk) ||
               trc_fail(error, "at byte %" PRIu64 ", it is past the limit on text that is not JSON",
                        offset_of(walk));
    }
}

static bool report(const struct walk *walk, const char *trouble, uint64_t offset,
                   struct trc_error *error)
{
    return trc_trace_add_finding(walk->importer->trace, true,
                                 "%s: the JSON is %s at byte %" PRIu64 "; events there are missing",
                                 walk->importer->path, trouble, offset) ||
           trc_out_of_memory(error);
}

static void read_event(struct walk *walk, void *has_phase)
{
    *(bool *)has_phase = trc_read_event(walk->rounds.last_taken, &walk->json);
}

/* Takes the events that start here, and otherwise moves on by a byte. After damage, an event is
 * whatever object comes next and has a phase. */
static bool take_next(struct walk *walk, int next, struct trc_error *error)
{
    uint64_t offset = offset_of(walk);
    if (!walk->has_round && !trc_rounds_start(&walk->rounds, walk->json.at, error))
        return false;
    walk->has_round = true;
    size_t taken = trc_rounds_take(&walk->rounds, offset);
    bool has_phase = taken;
    walk->json.at += taken;
    if (!taken && next == '{' && !read_whole(walk, read_event, &has_phase, error))
        return false;
    bool is_object = next == '{' && !walk->json.failed;
    if (has_phase || (is_object && !walk->is_lost)) {
        walk->other_objects += !has_phase && offset_of(walk) - offset > strlen("{ }");
        walk->has_met_event |= has_phase;
        walk->is_lost = false;
        return true;
    }
    if (!walk->is_lost &&
        !report(walk, next == '{' && walk->is_cut_short ? "cut short" : "broken", offset, error))
        return false;
    walk->is_lost = true;
    walk->json.at += !is_object;
    walk->json.failed = false;
    return true;
}

/* An array that is left open is normal: tracers write it so to survive a crash. */
static bool read_events(struct walk *walk, struct trc_error *error)
{
    walk->json.at++;
    for (int next; peek(walk, &next, error);) {
        if (next < 0 || (next == ']' && !walk->is_lost)) {
            walk->json.at += next >= 0;
            walk->has_events |= walk->has_met_event || (!walk->other_objects && !walk->is_lost);
            return true;
        }
        if (!take_next(walk, next, error))
            return false;
    }
    return false;
}

/* Passes a value of any size, such as the text of a system trace, by counting brackets. */
static bool pass_value(struct walk *walk, struct trc_error *error)
{
    bool is_in_string = false, is_escaped = false;
    for (size_t depth = 0;; walk->json.at++) {
        while (has_run_out(walk)) {
            if (walk->source->is_at_end)
                return true;
            if (!read_on_from(walk, walk->json.end, error))
                return false;
        }
        char byte = *walk->json.at;
        if (is_in_string) {
            is_in_string = is_escaped || byte != '"';
            is_escaped = !is_escaped && byte == '\\';
        } else if (!depth && (byte == ',' || byte == '}')) {
            return true;
        } else {
            is_in_string = byte == '"';
            depth += byte == '{' || byte == '[';
            depth -= depth && (byte == '}' || byte == ']');
        }
    }
}

enum member {
    EVENTS,
    READ,
    UNREAD,
    NONE,
};

/* Leaves `number` alone unless the value is a whole number within `most` of 0. */
static void read_whole_number(struct trc_json *json, int64_t most, int64_t *number)
{
    struct trc_value value = trc_json_value_of(trc_read_token(json, 2).text);
    if (!json->failed && value.type == TRC_TYPE_SIGNED && value.integer >= -most &&
        value.integer <= most)
        *number = value.integer;
}

static bool read_setting(struct walk *walk, struct trc_text key)
{
    const int64_t most_ns = INT64_MAX - 2 * TRC_MAX_TIME_NS;
    struct trc_importer *importer = walk->importer;
    int64_t number = 0;
    if (trc_text_is(key, "baseTimeNanoseconds")) {
        read_whole_number(&walk->json, most_ns, &importer->base_ns);
    } else if (trc_text_is(key, "beginningOfTime")) { /* clang's */
        read_whole_number(&walk->json, most_ns / 1000, &number);
        importer->base_ns = number * 1000;
    } else {
        return false;
    }
    return true;
}

/* PyTorch has its rank in such an object, and VizTracer its base time. */
static void read_settings(struct walk *walk)
{
    struct trc_text key;
    for (trc_json_enter(&walk->json); trc_json_next_key(&walk->json, &key);) {
        if (trc_text_is(key, "rank")) {
            int64_t rank = -1;
            read_whole_number(&walk->json, INT32_MAX, &rank);
            walk->importer->rank_plus_one = (uint32_t)TRC_MAX(rank + 1, 0);
        } else if (!read_setting(walk, key)) {
            trc_json_skip(&walk->json, 2);
        }
    }
}

static bool is_at_empty_value(struct trc_json json)
{
    char first = *json.at++, next = trc_json_peek(&json);
    return first == '"' ? next == '"' : next == ']' || next == '}';
}

/* Reads a key of the outer object, with its value if that is one of the small ones that matter. */
static void read_member(struct walk *walk, void *result)
{
    struct trc_json *json = &walk->json;
    enum member *member = result;
    struct trc_text key;
    trc_arena_reset(&walk->unescaped);
    json->unescaped = &walk->unescaped;
    *member = trc_json_next_key(json, &key) ? READ : NONE;
    char first = trc_json_peek(json);
    if (*member == NONE || (json->failed = has_run_out(walk)) || read_setting(walk, key))
        return;
    if (first == '{' &&
        (trc_text_is(key, "distributedInfo") || trc_text_is(key, "viztracer_metadata"))) {
        read_settings(walk);
        return;
    }
    *member = trc_text_is(key, "traceEvents") && first == '[' ? EVENTS : UNREAD;
    for (size_t i = 0; i < TRC_COUNT_OF(shown_sections); i++)
        if (trc_text_is(key, shown_sections[i]) && !is_at_empty_value(*json))
            walk->skipped_sections |= 1U << i;
}

static bool read_object(struct walk *walk, struct trc_error *error)
{
    walk->json.at++;
    for (enum member member = READ; member != NONE;) {
        int next;
        if (!peek(walk, &next, error))
            return false;
        if (next < 0)
            return true;
        if (!read_whole(walk, read_member, &member, error))
            return false;
        if (walk->json.failed)
            return report(walk, walk->is_cut_short ? "cut short" : "broken", offset_of(walk),
                          error);
        if ((member == EVENTS && !read_events(walk, error)) ||
            (member == UNREAD && !pass_value(walk, error)))
            return false;
    }
    return true;
}

/* A file has one rank and one base time, however many documents it holds. */
static bool read_document(struct walk *walk, int next, struct trc_error *error)
{
    const struct trc_importer *importer = walk->importer;
    int64_t base_ns = importer->base_ns;
    uint32_t rank_plus_one = importer->rank_plus_one;
    if (!(next == '[' ? read_events(walk, error) : read_object(walk, error)))
        return false;
    walk->has_clashing_settings |= (base_ns && base_ns != importer->base_ns) ||
                                   (rank_plus_one && rank_plus_one != importer->rank_plus_one);
    return true;
}

static bool report_left_out(const struct walk *walk, struct trc_error *error)
{
    if (walk->has_clashing_settings &&
        !trc_trace_add_finding(walk->importer->trace, false,
                               "%s: its documents differ in rank or base time, and all get those "
                               "of the last; give each as a file of its own",
                               walk->importer->path))
        return trc_out_of_memory(error);
    for (size_t i = 0; i < TRC_COUNT_OF(shown_sections); i++)
        if (walk->skipped_sections & 1U << i &&
            !trc_trace_add_finding(walk->importer->trace, false, "%s: its \"%s\" are skipped",
                                   walk->importer->path, shown_sections[i]))
            return trc_out_of_memory(error);
    return true;
}

static bool finish(struct walk *walk, int next, struct trc_error *error)
{
    if (!walk->has_events && (walk->json.failed || walk->source->is_broken))
        return trc_fail(error, "its JSON is broken at byte %" PRIu64 ", before any event",
                        offset_of(walk));
    if (!walk->has_events)
        return trc_fail(error,
                        "it is JSON, but not a trace: it has no array of events with a \"ph\"");
    walk->importer->skipped.untimed += walk->other_objects;
    walk->importer->fingerprint = walk->source->fingerprint;
    walk->importer->text_size = offset_of(walk);
    if (!trc_rounds_finish(&walk->rounds, error) || !report_left_out(walk, error))
        return false;
    return (next < 0 || report(walk, "followed by other text", offset_of(walk), error)) &&
           (!walk->source->is_broken ||
            report(walk, "in compressed data that is damaged or cut short", offset_of(walk),
                   error));
}

static void walk_free(struct walk *walk)
{
    trc_rounds_free(&walk->rounds);
    trc_arena_free(&walk->unescaped);
}

/* Several documents in a row, as `cat` makes them, are one trace. */
bool trc_import_document(struct trc_importer *importer, struct trc_source *source,
                         struct trc_error *error)
{
    TRC_AUTO(walk_free)
    struct walk walk = {importer, source, .rounds = {.importer = importer, .source = source}};
    enter_window(&walk);
    int next;
    while (peek(&walk, &next, error)) {
        if (next != '[' && next != '{')
            return finish(&walk, next, error);
        if (!read_document(&walk, next, error))
            return false;
        if (walk.json.failed)
            return finish(&walk, -1, error);
    }
    return false;
}
