/* Walks a Chrome JSON file: an array of events, or an object that has one under "traceEvents". */
#include "cmd/import/importer.h"

#include <inttypes.h>

enum {
    WINDOW_SIZE = 256 << 10,
    MAX_EVENT_SIZE = 16 << 20,
    /* Looking for the next event after damage may read this much twice, and 8 more per byte passed.
     */
    FREE_WORK = 64 << 20,
};

struct walk {
    struct trc_importer *importer;
    struct trc_source *source;
    struct trc_json json;
    uint64_t wasted_work;
    uint64_t other_objects; /* in place of events */
    bool is_lost;
    bool has_events;
    bool is_cut_short;
};

static uint64_t offset_of(const struct walk *walk)
{
    return walk->source->window_offset +
           (uint64_t)(walk->json.at - (const char *)walk->source->window.items);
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
    if (!trc_source_slide(source, source->window.count - kept, TRC_MAX(kept, WINDOW_SIZE), error))
        return false;
    const char *text = (const char *)source->window.items;
    walk->json = (struct trc_json){text, text + source->window.count,
                                   .unescaped = &walk->importer->unescaped};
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
        while (trc_json_peek(&walk->json) == ',')
            walk->json.at++;
        *next = has_run_out(walk) ? -1 : (unsigned char)*walk->json.at;
        if (*next >= 0 || walk->source->is_at_end)
            return true;
        if (!read_on_from(walk, walk->json.end, error))
            return false;
    }
}

typedef bool reader(struct walk *walk, void *result, struct trc_error *error);

/* Reads something small, again with more text whenever the window ends in the middle of it. After a
 * failure of `json`, it stands where it started, and `is_cut_short` says if the file ended. */
static bool read_whole(struct walk *walk, reader *read, void *result, struct trc_error *error)
{
    for (;;) {
        const char *start = walk->json.at;
        walk->json.failed = false;
        if (!read(walk, result, error))
            return false;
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

static bool read_event(struct walk *walk, void *has_phase, struct trc_error *error)
{
    return trc_import_event(walk->importer, &walk->json, has_phase, error);
}

/* Takes the event that starts here, and otherwise moves on by a byte. After damage, an event is
 * whatever object comes next and has a phase. */
static bool take_next(struct walk *walk, int next, struct trc_error *error)
{
    uint64_t offset = offset_of(walk);
    bool has_phase = false;
    if (next == '{' && !read_whole(walk, read_event, &has_phase, error))
        return false;
    bool is_object = next == '{' && !walk->json.failed;
    if (has_phase || (is_object && !walk->is_lost)) {
        walk->other_objects += !has_phase && offset_of(walk) - offset > strlen("{ }");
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
            walk->has_events |=
                walk->importer->event_count || (!walk->other_objects && !walk->is_lost);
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

static int64_t whole_number(struct trc_json *json, int64_t most)
{
    struct trc_value value = trc_json_value_of(trc_json_skip(json, 2));
    return value.type == TRC_TYPE_SIGNED && value.integer >= 0 && value.integer <= most
               ? value.integer
               : -1;
}

/* Reads a key of the outer object, with its value if that is one of the small ones that matter. */
static bool read_member(struct walk *walk, void *result, struct trc_error *error)
{
    (void)error;
    struct trc_json *json = &walk->json;
    enum member *member = result;
    struct trc_text key;
    *member = trc_json_next_key(json, &key) ? READ : NONE;
    char first = trc_json_peek(json);
    if (*member == NONE)
        return true;
    json->failed = has_run_out(walk);
    if (trc_text_equal(key, trc_text_of("baseTimeNanoseconds"))) {
        int64_t base_ns = whole_number(json, INT64_MAX - 2 * TRC_MAX_TIME_NS);
        walk->importer->base_ns = TRC_MAX(base_ns, 0);
    } else if (trc_text_equal(key, trc_text_of("distributedInfo")) && first == '{') {
        for (trc_json_enter(json); trc_json_next_key(json, &key);) {
            int64_t number = whole_number(json, INT32_MAX);
            if (trc_text_equal(key, trc_text_of("rank")))
                walk->importer->rank_plus_one = (uint32_t)(number + 1);
        }
    } else {
        *member = trc_text_equal(key, trc_text_of("traceEvents")) && first == '[' ? EVENTS : UNREAD;
    }
    return true;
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

static bool finish(struct walk *walk, int next, struct trc_error *error)
{
    if (!walk->has_events && (walk->json.failed || walk->source->is_broken))
        return trc_fail(error, "its JSON is broken at byte %" PRIu64 ", before any event",
                        offset_of(walk));
    if (!walk->has_events)
        return trc_fail(error,
                        "it is JSON, but not a trace: it has no array of events with a \"ph\"");
    walk->importer->skipped_untimed += walk->other_objects;
    return (next < 0 || report(walk, "followed by other text", offset_of(walk), error)) &&
           (!walk->source->is_broken ||
            report(walk, "in compressed data that is damaged or cut short", offset_of(walk),
                   error));
}

/* Several documents in a row, as `cat` makes them, are one trace. */
bool trc_import_document(struct trc_importer *importer, struct trc_source *source,
                         struct trc_error *error)
{
    const char *text = (const char *)source->window.items;
    struct walk walk = {
        importer, source,
        .json = {text, text + source->window.count, .unescaped = &importer->unescaped}};
    int next;
    while (peek(&walk, &next, error)) {
        if (next != '[' && next != '{')
            return finish(&walk, next, error);
        if (!(next == '[' ? read_events(&walk, error) : read_object(&walk, error)))
            return false;
        if (walk.json.failed)
            return finish(&walk, -1, error);
    }
    return false;
}
