/* From one event of Chrome JSON to items. */
#include "cmd/import/importer.h"
#include "cmd/import/times.h"
#include "cmd/import/values.h"
#include "format/hash.h"

enum field {
    PHASE,
    NAME,
    CATEGORY,
    PID,
    TID,
    TIME,
    DURATION,
    ID,
    SCOPE,
    BIND_ID,
    FLOW_IN,
    FLOW_OUT,
    ARGS,
    ID2,
    OTHER,
};

struct event {
    struct trc_text fields[ARGS]; /* `bytes` is NULL for those that it lacks */
    struct trc_text given_name;   /* args.name, of metadata events */
    bool has_local_id;
    bool is_partial;
    bool lacks_memory;
};

static inline bool is(struct trc_text text, const char *literal)
{
    return text.bytes && text.size == strlen(literal) &&
           memcmp(text.bytes, literal, strlen(literal)) == 0;
}

/* Unrolled, each row is a comparison of sizes and one of constants. */
static enum field field_of(struct trc_text key)
{
    static const char *const keys[] = {"ph",      "name",     "cat",  "pid",   "tid",
                                       "ts",      "dur",      "id",   "scope", "bind_id",
                                       "flow_in", "flow_out", "args", "id2"};
#pragma GCC unroll 16
    for (enum field field = 0; field < OTHER; field++)
        if (is(key, keys[field]))
            return field;
    return OTHER;
}

static uint32_t name_of(struct trc_importer *importer, struct event *event, struct trc_text text)
{
    uint32_t name = trc_intern_add(
        &importer->names, (struct trc_text){text.bytes, TRC_MIN(text.size, TRC_MAX_LABEL_SIZE)});
    event->lacks_memory |= name == TRC_NONE;
    return name;
}

static struct trc_value text_value(struct trc_text text)
{
    return (struct trc_value){
        .type = TRC_TYPE_STRING, .size = (uint32_t)text.size, .text = text.bytes};
}

static struct trc_text scratch_text(const struct trc_importer *importer)
{
    return (struct trc_text){(const char *)importer->scratch.items, importer->scratch.count};
}

static void read_arg(struct trc_importer *importer, struct event *event, struct trc_json *json,
                     unsigned depth)
{
    char first = trc_json_peek(json);
    bool is_scalar = first != '[' && first != '{';
    struct trc_text text = is_scalar ? trc_json_scalar(json) : trc_json_skip(json, depth),
                    key = scratch_text(importer);
    if (is(key, "name"))
        event->given_name = text;
    if (is(key, TRC_PARTIAL_KEY))
        event->is_partial = true;
    else if (!json->failed)
        trc_values_append(&importer->values, name_of(importer, event, key),
                          is_scalar && first != '"' ? trc_json_value_of(text) : text_value(text));
}

static bool is_at_filled_object(struct trc_json json)
{
    return trc_json_peek(&json) == '{' && (json.at++, trc_json_peek(&json) != '}');
}

/* A nested object's keys are joined with dots, so that --where and --by can name them. An array
 * stays as its text. `scratch` holds the keys so far. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static void read_args(struct trc_importer *importer, struct event *event, struct trc_json *json,
                      unsigned depth)
{
    size_t prefix = importer->scratch.count;
    trc_json_enter(json);
    for (struct trc_text key; trc_json_next_key(json, &key); importer->scratch.count = prefix) {
        trc_buffer_append(&importer->scratch, key.bytes, key.size);
        if (depth < TRC_MAX_JSON_DEPTH && importer->scratch.count < 1024 &&
            is_at_filled_object(*json)) {
            trc_buffer_append_string(&importer->scratch, ".");
            read_args(importer, event, json, depth + 1);
        } else {
            read_arg(importer, event, json, depth + 1);
        }
    }
}

static void read_id2(struct event *event, struct trc_json *json)
{
    trc_json_enter(json);
    for (struct trc_text key; trc_json_next_key(json, &key);) {
        event->has_local_id = is(key, "local");
        event->fields[ID] = trc_json_scalar(json);
    }
}

static void read_fields(struct trc_importer *importer, struct event *event, struct trc_json *json)
{
    importer->values.count = importer->scratch.count = 0;
    trc_arena_reset(&importer->unescaped);
    trc_json_enter(json);
    for (struct trc_text key; trc_json_next_key(json, &key);) {
        enum field field = field_of(key);
        char first = trc_json_peek(json);
        if (field < ARGS && first != '{' && first != '[')
            event->fields[field] = trc_json_scalar(json);
        else if (field == ARGS && first == '{')
            read_args(importer, event, json, 1);
        else if (field == ID2 && first == '{')
            read_id2(event, json);
        else
            trc_json_skip(json, 1);
    }
}

/* An id that is no number serves as the name, until the file gives one. */
static struct trc_party party_of(struct trc_importer *importer, struct event *event,
                                 struct trc_text id)
{
    struct trc_value number = trc_json_value_of(id.bytes ? id : trc_text_of("0"));
    bool fits = number.type == TRC_TYPE_SIGNED && number.bits <= UINT32_MAX;
    return (struct trc_party){.id = fits ? (uint32_t)number.bits : 0,
                              .name = name_of(importer, event, fits ? trc_text_of("") : id)};
}

static uint32_t process_of(struct trc_importer *importer, struct event *event)
{
    uint32_t index = trc_intern_add(&importer->process_keys, event->fields[PID]);
    if (index == importer->processes.count &&
        !trc_array_push(&importer->processes, party_of(importer, event, event->fields[PID])))
        return TRC_NONE;
    return index;
}

/* By their text without quotes, so that 5 and "5" are one. */
static uint32_t track_of(struct trc_importer *importer, struct event *event)
{
    struct trc_text pid = event->fields[PID], tid = event->fields[TID];
    importer->scratch.count = 0;
    trc_buffer_append_varint(&importer->scratch, pid.size);
    trc_buffer_append(&importer->scratch, pid.bytes, pid.size);
    trc_buffer_append(&importer->scratch, tid.bytes, tid.size);
    uint32_t index = trc_intern_add(&importer->track_keys, scratch_text(importer));
    if (index != importer->tracks.count)
        return index;
    struct trc_party track = party_of(importer, event, tid);
    track.process = process_of(importer, event);
    return track.process != TRC_NONE && trc_array_push(&importer->tracks, track) ? index : TRC_NONE;
}

static void take_metadata(struct trc_importer *importer, struct event *event)
{
    bool is_of_thread = is(event->fields[NAME], "thread_name");
    if (!event->given_name.bytes || (!is_of_thread && !is(event->fields[NAME], "process_name"))) {
        importer->skipped['M']++;
        return;
    }
    uint32_t index = is_of_thread ? track_of(importer, event) : process_of(importer, event);
    event->lacks_memory |= index == TRC_NONE;
    if (index != TRC_NONE)
        (is_of_thread ? importer->tracks.items : importer->processes.items)[index].name =
            name_of(importer, event, event->given_name);
}

static uint64_t hash_of_id(const struct event *event, struct trc_text id)
{
    struct trc_text parts[] = {id, event->fields[CATEGORY], event->fields[SCOPE],
                               event->has_local_id ? event->fields[PID] : (struct trc_text){0}};
    uint64_t hash = 0;
    for (size_t i = 0; i < TRC_COUNT_OF(parts); i++)
        hash = hash * 0x9e3779b97f4a7c15 +
               (parts[i].size ? trc_hash(parts[i].bytes, parts[i].size) : 0);
    return hash;
}

/* The flows that trc exported keep their ids, which hold across files. */
static bool take_flow(struct trc_importer *importer, struct event *event, struct trc_item item,
                      const char *name, struct trc_error *error)
{
    struct trc_text id = event->fields[ID], bound = event->fields[BIND_ID];
    bool is_own =
        is(event->fields[CATEGORY], "flow") && id.size > 2 && id.size <= 18 && id.bytes[1] == 'x';
    char digits[20] = "";
    trc_copy_bytes(digits, id.bytes, is_own ? id.size : 0);
    uint64_t number = is_own        ? strtoull(digits, NULL, 16)
                      : bound.bytes ? trc_hash(bound.bytes, bound.size)
                                    : hash_of_id(event, id);
    importer->values.count = 0;
    trc_values_append(&importer->values, name_of(importer, event, trc_text_of("id")),
                      (struct trc_value){.type = TRC_TYPE_UNSIGNED, .bits = number});
    item.name = name_of(importer, event, trc_text_of(name));
    item.kind = is_own ? TRC_ITEM_INSTANT : TRC_ITEM_FOREIGN_FLOW;
    item.end_ns = item.time_ns;
    item.is_partial = false;
    return trc_import_item(importer, item, &importer->values, error);
}

/* Each value is a counter of its own, named as Perfetto names it. */
static bool take_counters(struct trc_importer *importer, struct event *event, struct trc_item item,
                          struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer sample = {0};
    item.kind = TRC_ITEM_COUNTER;
    for (struct trc_cursor values = trc_cursor_of(importer->values.items, importer->values.count);
         values.left; sample.count = 0) {
        struct trc_value value = trc_values_next(&values);
        struct trc_text parts[] = {event->fields[NAME], event->fields[ID],
                                   importer->names.keys.items[value.key]};
        importer->scratch.count = 0;
        for (size_t i = 0; i < TRC_COUNT_OF(parts) - is(parts[2], "value"); i++) {
            trc_buffer_append_string(&importer->scratch,
                                     parts[i].size && importer->scratch.count ? " " : "");
            trc_buffer_append(&importer->scratch, parts[i].bytes, parts[i].size);
        }
        item.name = name_of(importer, event, scratch_text(importer));
        value = value.type == TRC_TYPE_STRING ? trc_json_value_of(trc_value_text(&value)) : value;
        trc_values_append(&sample, item.name, value);
        if (value.type == TRC_TYPE_STRING)
            importer->skipped['C']++;
        else if (!trc_import_item(importer, item, &sample, error))
            return false;
    }
    return true;
}

enum {
    SKIPPED = UINT8_MAX
};

static uint8_t kind_of(char phase)
{
    static const struct {
        const char *phases;
        uint8_t kind;
    } kinds[] = {
        {"X", TRC_ITEM_SPAN},       {"B", TRC_ITEM_BEGIN},          {"E", TRC_ITEM_END},
        {"iIRn", TRC_ITEM_INSTANT}, {"C", TRC_ITEM_COUNTER},        {"bS", TRC_ITEM_ASYNC_BEGIN},
        {"eF", TRC_ITEM_ASYNC_END}, {"stf", TRC_ITEM_FOREIGN_FLOW},
    };
    for (size_t i = 0; phase && i < TRC_COUNT_OF(kinds); i++)
        if (*kinds[i].phases == phase || (kinds[i].phases[1] && strchr(kinds[i].phases, phase)))
            return kinds[i].kind;
    return SKIPPED;
}

static bool read_times(const struct event *event, struct trc_item *item)
{
    struct trc_exact_time time, duration;
    if (!event->fields[TIME].bytes || !trc_parse_microseconds(event->fields[TIME], &time))
        return false;
    item->end_ns = item->time_ns = trc_rounded_sum(time, (struct trc_exact_time){0});
    if (item->kind != TRC_ITEM_SPAN)
        return true;
    bool has_end = event->fields[DURATION].bytes &&
                   trc_parse_microseconds(event->fields[DURATION], &duration) && duration.ns >= 0;
    item->end_ns = has_end ? trc_rounded_sum(time, duration) : TRC_NEVER;
    item->is_partial |= !has_end;
    return true;
}

static bool take_event(struct trc_importer *importer, struct event *event, char phase,
                       struct trc_item item, struct trc_error *error)
{
    if (item.kind == TRC_ITEM_COUNTER)
        return take_counters(importer, event, item, error);
    bool is_flow = item.kind == TRC_ITEM_FOREIGN_FLOW, is_bound = event->fields[BIND_ID].bytes;
    struct trc_text category = event->fields[CATEGORY];
    if (!is_flow) {
        item.name = name_of(importer, event, event->fields[NAME]);
        item.group = item.kind >= TRC_ITEM_ASYNC_BEGIN ? hash_of_id(event, event->fields[ID]) : 0;
        if (category.size && item.kind != TRC_ITEM_END && item.kind != TRC_ITEM_ASYNC_END &&
            !is(category, "activity"))
            trc_values_append(&importer->values, importer->category_key, text_value(category));
        if (!trc_import_item(importer, item, &importer->values, error))
            return false;
    }
    bool flows_in = is_flow ? phase != 's' : is_bound && is(event->fields[FLOW_IN], "true");
    bool flows_out = is_flow ? phase != 'f' : is_bound && is(event->fields[FLOW_OUT], "true");
    return (!flows_in || take_flow(importer, event, item, TRC_FLOW_IN_NAME, error)) &&
           (!flows_out || take_flow(importer, event, item, TRC_FLOW_OUT_NAME, error));
}

bool trc_import_event(struct trc_importer *importer, struct trc_json *json, bool *has_phase,
                      struct trc_error *error)
{
    struct event event = {0};
    const char *start = json->at;
    read_fields(importer, &event, json);
    *has_phase = !json->failed && event.fields[PHASE].size;
    if (!*has_phase)
        return true;
    importer->fingerprint =
        importer->fingerprint * 0x9e3779b97f4a7c15 + trc_hash(start, (size_t)(json->at - start));
    char phase = *event.fields[PHASE].bytes;
    struct trc_item item = {
        .order = importer->event_count++, .kind = kind_of(phase), .is_partial = event.is_partial};
    if (phase == 'M')
        take_metadata(importer, &event);
    else if (item.kind == SKIPPED)
        importer->skipped[(uint8_t)phase]++;
    else if (!read_times(&event, &item))
        importer->skipped_untimed++;
    else if ((item.track = track_of(importer, &event)) == TRC_NONE || event.lacks_memory)
        return trc_out_of_memory(error);
    else if (!take_event(importer, &event, phase, item, error))
        return false;
    if (importer->names.storage.total + importer->track_keys.storage.total > TRC_MAX_LABEL_TEXT ||
        importer->names.keys.count + importer->tracks.count > TRC_MAX_LABELS)
        return trc_fail(
            error,
            "it is past the limit of 1,048,576 distinct names and threads, or 64 MiB of them");
    return (!event.lacks_memory && !importer->scratch.failed) || trc_out_of_memory(error);
}
