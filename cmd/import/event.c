#include "cmd/import/event.h"

#include "cmd/import/fields.h"
#include "cmd/import/times.h"
#include "cmd/import/values.h"
#include "format/hash.h"

enum {
    MOST_GROWTH = 64 /* of an event's size, as its series become counters */
};

struct event {
    struct trc_parcel *parcel;
    size_t text_size;
    char phase;
    bool has_made_up_id;
    struct trc_item item;
    struct trc_event_fields fields;
};

static struct trc_text usual(const struct event *event, enum trc_field field)
{
    return event->fields.usual[field];
}

static void add_text(struct event *event, enum trc_key key, struct trc_text text)
{
    trc_values_append(&event->parcel->values, key, trc_text_value(text));
}

static void add_phase(struct event *event)
{
    add_text(event, TRC_KEY_PHASE, (struct trc_text){&event->phase, 1});
}

static bool is_id(uint32_t key)
{
    return key == TRC_KEY_ID || key == TRC_KEY_LOCAL_ID || key == TRC_KEY_GLOBAL_ID;
}

static bool is_implied(const struct event *event, const struct trc_other_field *field)
{
    if (field->key == TRC_KEY_THREAD_DURATION)
        return event->phase != 'X';
    if (field->key == TRC_KEY_INSTANT_SCOPE && event->phase == 'i')
        return trc_text_is(field->token.text,
                           trc_text_is(usual(event, TRC_FIELD_NAME), TRC_FRAME_NAME) ? "g" : "t");
    return is_id(field->key) &&
           (event->has_made_up_id || event->item.kind == TRC_ITEM_FOREIGN_FLOW);
}

static inline void add_fields(struct event *event)
{
    if (usual(event, TRC_FIELD_CATEGORY).size)
        add_text(event, TRC_KEY_CATEGORY, usual(event, TRC_FIELD_CATEGORY));
    for (size_t i = 0; i < event->fields.other_count; i++)
        if (!is_implied(event, &event->fields.others[i]))
            trc_add_token(event->parcel, event->fields.others[i].key,
                          event->fields.others[i].token);
}

static struct trc_other_field id_of(const struct event *event)
{
    for (size_t i = event->fields.other_count; i-- > 0;)
        if (is_id(event->fields.others[i].key))
            return event->fields.others[i];
    return (struct trc_other_field){TRC_KEY_ID, {{"", 0}, '"'}};
}

/* A hash of what an id is unique within. */
static uint64_t realm_of(const struct event *event)
{
    struct trc_text parts[] = {
        usual(event, TRC_FIELD_CATEGORY), trc_other_field(&event->fields, TRC_KEY_ID_SCOPE),
        id_of(event).key == TRC_KEY_LOCAL_ID ? usual(event, TRC_FIELD_PID) : (struct trc_text){}};
    uint64_t hash = 0;
    for (size_t i = 0; i < TRC_COUNT_OF(parts); i++)
        hash = hash * 0x9e3779b97f4a7c15 +
               (parts[i].size ? trc_hash(parts[i].bytes, parts[i].size) : 0);
    return hash;
}

static bool read_hexadecimal(struct trc_text id, uint64_t *number)
{
    char digits[20] = "", *end;
    if (!trc_text_starts_with(id, "0x") || id.size > 18)
        return false;
    memcpy(digits, id.bytes, id.size);
    *number = strtoull(digits, &end, 16);
    return !*end;
}

/* Ids that count up stay close together, which makes their column small. */
static uint64_t number_of(struct trc_text id)
{
    uint64_t number;
    if (read_hexadecimal(id, &number))
        return number;
    struct trc_value value = trc_json_value_of(id);
    return value.type <= TRC_TYPE_UNSIGNED ? value.bits : trc_hash(id.bytes, id.size);
}

/* Whether trc exported the event, and made up its category and id. */
static bool is_own(const struct event *event, const char *category)
{
    uint64_t number;
    return trc_text_is(usual(event, TRC_FIELD_CATEGORY), category) &&
           read_hexadecimal(id_of(event).token.text, &number);
}

static void add_mark(struct event *event, const char *name, size_t first_value)
{
    struct trc_item mark = event->item;
    mark.name = trc_parcel_name(event->parcel, trc_text_of(name));
    mark.end_ns = mark.time_ns;
    mark.is_partial = false;
    trc_parcel_add(event->parcel, &mark, first_value);
}

static void add_id(struct event *event, uint32_t key, uint64_t id)
{
    trc_values_append(&event->parcel->values, key,
                      (struct trc_value){.type = TRC_TYPE_UNSIGNED, .bits = id});
}

/* For an end of a flow that another event stands for. */
static void add_implied_mark(struct event *event, const char *name, uint64_t id)
{
    event->parcel->values.count = 0;
    event->item.kind = TRC_ITEM_FOREIGN_FLOW;
    add_id(event, TRC_KEY_ID, id);
    add_text(event, TRC_KEY_PHASE, trc_text_of(""));
    add_mark(event, name, 0);
}

static void take_flow(struct event *event)
{
    struct trc_buffer *values = &event->parcel->values;
    const char *name = event->phase == 's' ? TRC_FLOW_OUT_NAME : TRC_FLOW_IN_NAME;
    uint64_t id = number_of(id_of(event).token.text);
    size_t args_size = values->count;
    /* The flows that trc recorded keep their ids, which hold across files. */
    if (is_own(event, "flow") && trc_text_is(usual(event, TRC_FIELD_NAME), "flow") && !args_size &&
        event->phase != 't') {
        event->item.kind = TRC_ITEM_INSTANT;
        add_id(event, trc_parcel_name(event->parcel, trc_text_of("id")), id);
        add_mark(event, name, 0);
        return;
    }
    id += realm_of(event);
    add_id(event, TRC_KEY_ID, id);
    if (trc_buffer_room(values, args_size))
        trc_buffer_append(values, values->items, args_size);
    add_phase(event);
    add_text(event, TRC_KEY_NAME, usual(event, TRC_FIELD_NAME));
    add_fields(event);
    add_mark(event, name, args_size);
    if (event->phase == 't')
        add_implied_mark(event, TRC_FLOW_OUT_NAME, id);
}

static bool is_set(struct event *event, const char *key)
{
    struct trc_text text =
        trc_other_field(&event->fields, trc_parcel_name(event->parcel, trc_text_of(key)));
    return trc_text_is(text, "true") || trc_text_is(text, "1");
}

static void add_bound_flows(struct event *event)
{
    struct trc_text id = trc_other_field(&event->fields, TRC_KEY_BIND_ID);
    const uint64_t realm = 0x9e3779b97f4a7c15; /* apart from the ids of flow events */
    if (id.size && is_set(event, TRC_FIELD_PREFIX "flow_in"))
        add_implied_mark(event, TRC_FLOW_IN_NAME, realm + number_of(id));
    if (id.size && is_set(event, TRC_FIELD_PREFIX "flow_out"))
        add_implied_mark(event, TRC_FLOW_OUT_NAME, realm + number_of(id));
}

/* As Perfetto names it. */
static uint32_t name_of_counter(struct event *event, struct trc_text series)
{
    struct trc_buffer *name = &event->parcel->scratch;
    struct trc_text parts[] = {usual(event, TRC_FIELD_NAME), id_of(event).token.text,
                               trc_text_is(series, "value") ? trc_text_of("") : series};
    name->count = 0;
    for (size_t i = 0; i < TRC_COUNT_OF(parts); i++) {
        trc_buffer_append_string(name, parts[i].size && name->count ? " " : "");
        trc_buffer_append(name, parts[i].bytes, parts[i].size);
    }
    return trc_parcel_name(event->parcel, trc_parcel_scratch(event->parcel));
}

static void add_counter(struct event *event, struct trc_value number, bool is_first)
{
    struct trc_parcel *parcel = event->parcel;
    struct trc_text series = parcel->names.keys.items[number.key];
    size_t first_value = parcel->values.count;
    event->item.name = name_of_counter(event, series);
    trc_values_append(&parcel->values, trc_parcel_name(parcel, trc_text_of("value")), number);
    /* A slice gives the number its counter's name as a key, which must differ from the others. */
    if (!trc_text_starts_with(trc_parcel_scratch(parcel), TRC_RESERVED_PREFIX)) {
        if (!trc_text_is(series, "value"))
            add_text(event, TRC_KEY_SERIES, series);
        if (!is_first)
            trc_values_append(&parcel->values, TRC_KEY_SAME_EVENT,
                              (struct trc_value){.type = TRC_TYPE_BOOL, .bits = true});
        add_fields(event);
    }
    trc_parcel_add(parcel, &event->item, first_value);
    parcel->values.count = first_value;
}

static size_t size_of(const struct trc_parcel *parcel)
{
    return parcel->items.count + parcel->names.storage.total;
}

/* Each value is a counter of its own, which repeats the event's name and fields. */
static void take_counters(struct event *event)
{
    struct trc_parcel *parcel = event->parcel;
    size_t count = 0, most_size = size_of(parcel) + MOST_GROWTH * event->text_size;
    parcel->skipped.by_phase['C'] += !parcel->values.count;
    event->item.later_series = (uint16_t)TRC_MIN(parcel->value_count, TRC_MAX_KEYS);
    for (size_t at = 0; at < parcel->values.count && !parcel->failed;) {
        struct trc_value value;
        trc_values_read(parcel->values.items, &at, &value);
        struct trc_text key = parcel->names.keys.items[value.key];
        if (event->item.later_series)
            event->item.later_series--;
        if (trc_text_starts_with(key, TRC_PATH_PREFIX) ||
            trc_text_starts_with(key, TRC_TEXT_PREFIX))
            continue;
        struct trc_value number =
            value.type == TRC_TYPE_STRING ? trc_json_value_of(trc_value_text(&value)) : value;
        number.key = value.key;
        if (number.type == TRC_TYPE_STRING || size_of(parcel) > most_size)
            parcel->skipped.by_phase['C']++;
        else
            add_counter(event, number, !count++);
    }
}

static void add_end_fields(struct event *event)
{
    for (size_t i = 0; i < event->fields.other_count; i++)
        if (event->fields.others[i].key == TRC_KEY_THREAD_TIME)
            trc_add_token(event->parcel, TRC_KEY_END_THREAD_TIME, event->fields.others[i].token);
}

static inline void take_named(struct event *event)
{
    struct trc_item *item = &event->item;
    item->name = trc_parcel_name(event->parcel, usual(event, TRC_FIELD_NAME));
    if (item->kind == TRC_ITEM_ASYNC_BEGIN || item->kind == TRC_ITEM_ASYNC_END) {
        struct trc_text id = id_of(event).token.text;
        item->group = realm_of(event) + trc_hash(id.bytes, id.size);
    }
    if (item->kind == TRC_ITEM_END || item->kind == TRC_ITEM_ASYNC_END) {
        add_end_fields(event);
    } else {
        if (event->phase == 'b' && is_own(event, "activity")) {
            event->fields.usual[TRC_FIELD_CATEGORY].size = 0;
            event->has_made_up_id = true;
        } else if (event->phase != 'X' && event->phase != 'B' && event->phase != 'i') {
            add_phase(event);
        }
        add_fields(event);
    }
    trc_parcel_add(event->parcel, item, 0);
    if (event->fields.other_count)
        add_bound_flows(event);
}

enum {
    SKIPPED = UINT8_MAX
};

static inline uint8_t kind_of(char phase)
{
    static const struct {
        const char *phases;
        uint8_t kind;
    } kinds[] = {
        {"X", TRC_ITEM_SPAN},
        {"B", TRC_ITEM_BEGIN},
        {"E", TRC_ITEM_END},
        {"C", TRC_ITEM_COUNTER},
        {"M", TRC_ITEM_METADATA},
        {"bS", TRC_ITEM_ASYNC_BEGIN},
        {"eF", TRC_ITEM_ASYNC_END},
        {"stf", TRC_ITEM_FOREIGN_FLOW},
        {TRC_INSTANT_PHASES, TRC_ITEM_INSTANT},
    };
#pragma GCC unroll 16
    for (size_t i = 0; i < TRC_COUNT_OF(kinds); i++)
        if (*kinds[i].phases == phase ||
            (kinds[i].phases[1] && phase && strchr(kinds[i].phases, phase)))
            return kinds[i].kind;
    return SKIPPED;
}

static inline bool read_times(struct event *event)
{
    struct trc_item *item = &event->item;
    struct trc_exact_time time, duration;
    if (!trc_parse_microseconds(usual(event, TRC_FIELD_TIME), &time))
        return false;
    item->end_ns = item->time_ns = trc_rounded_sum(time, (struct trc_exact_time){});
    if (item->kind != TRC_ITEM_SPAN)
        return true;
    bool has_end =
        trc_parse_microseconds(usual(event, TRC_FIELD_DURATION), &duration) && duration.ns >= 0;
    item->end_ns = has_end ? trc_rounded_sum(time, duration) : TRC_NEVER;
    item->is_partial |= !has_end;
    return true;
}

static inline void take_event(struct event *event)
{
    event->item.track =
        trc_parcel_track(event->parcel, usual(event, TRC_FIELD_PID), usual(event, TRC_FIELD_TID));
    if (event->item.kind == TRC_ITEM_COUNTER)
        take_counters(event);
    else if (event->item.kind == TRC_ITEM_FOREIGN_FLOW)
        take_flow(event);
    else
        take_named(event);
    event->parcel->skipped.values += event->fields.left_out + event->parcel->cut_name_count;
}

bool trc_read_event(struct trc_parcel *parcel, struct trc_json *json)
{
    struct event event; /* too big to clear for each event */
    const char *start = json->at;
    trc_read_fields(parcel, json, &event.fields);
    if (json->failed || !usual(&event, TRC_FIELD_PHASE).size)
        return false;
    event.parcel = parcel;
    event.text_size = (size_t)(json->at - start);
    event.has_made_up_id = false;
    event.phase = *usual(&event, TRC_FIELD_PHASE).bytes;
    event.item =
        (struct trc_item){.kind = kind_of(event.phase), .is_partial = event.fields.is_partial};
    if (event.item.kind == SKIPPED)
        parcel->skipped.by_phase[(uint8_t)event.phase]++;
    else if (event.item.kind != TRC_ITEM_METADATA && !read_times(&event))
        parcel->skipped.untimed++;
    else
        take_event(&event);
    return true;
}
