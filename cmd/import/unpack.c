/* Takes parcels in the order of the file: gives their names and tracks the import's numbers, and
 * applies what metadata events say. */
#include "cmd/cli/escape.h"
#include "cmd/import/importer.h"
#include "cmd/import/json.h"
#include "cmd/import/values.h"

static uint32_t name_of(struct trc_importer *importer, struct trc_text text)
{
    uint32_t name = trc_intern_add(
        &importer->names, (struct trc_text){text.bytes, TRC_MIN(text.size, TRC_MAX_LABEL_SIZE)});
    importer->lacks_memory |= name == TRC_NONE;
    return name;
}

/* An id that is no number serves as the name, until the file gives one. */
static struct trc_party party_of(struct trc_importer *importer, struct trc_text id)
{
    struct trc_value number = trc_json_value_of(id);
    bool fits = number.type == TRC_TYPE_SIGNED && number.bits <= UINT32_MAX;
    return (struct trc_party){.id = fits ? (uint32_t)number.bits : 0,
                              .name = fits ? TRC_EMPTY_NAME : name_of(importer, id)};
}

static uint32_t process_of(struct trc_importer *importer, struct trc_text track_key)
{
    struct trc_text pid = trc_track_pid(track_key);
    uint32_t index = trc_intern_add(&importer->process_keys, pid);
    if (index == importer->processes.count &&
        !trc_array_push(&importer->processes, party_of(importer, pid)))
        return TRC_NONE;
    return index;
}

static uint32_t track_of(struct trc_importer *importer, struct trc_text key)
{
    uint32_t index = trc_intern_add(&importer->track_keys, key);
    if (index != importer->tracks.count)
        return index;
    struct trc_party track = party_of(importer, trc_track_tid(key));
    track.process = process_of(importer, key);
    return track.process != TRC_NONE && trc_array_push(&importer->tracks, track) ? index : TRC_NONE;
}

static int32_t whole_number_of(struct trc_value value)
{
    if (value.type == TRC_TYPE_STRING)
        value = trc_json_value_of(trc_value_text(&value));
    double number = value.type == TRC_TYPE_DOUBLE     ? value.real
                    : value.type == TRC_TYPE_SIGNED   ? (double)value.integer
                    : value.type == TRC_TYPE_UNSIGNED ? (double)value.bits
                                                      : 0;
    return number > INT32_MAX ? INT32_MAX : number >= INT32_MIN ? (int32_t)number : INT32_MIN;
}

static void append_as_text(struct trc_buffer *text, struct trc_value value)
{
    if (value.type == TRC_TYPE_STRING)
        trc_buffer_append(text, value.text, value.size);
    else
        trc_append_json_value(text, &value);
}

static uint32_t name_from(struct trc_importer *importer, const struct trc_buffer *text)
{
    importer->lacks_memory |= text->failed;
    return name_of(importer, (struct trc_text){(const char *)text->items, text->count});
}

static void set_name(struct trc_importer *importer, struct trc_party *party, struct trc_value value)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer name = {};
    append_as_text(&name, value);
    party->name = name_from(importer, &name);
}

/* Viewers collect the labels of all such events, each once. */
static void add_tags(struct trc_importer *importer, struct trc_party *party, struct trc_value value)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer tags = {};
    struct trc_text old = importer->names.keys.items[party->tags];
    trc_buffer_append_string(&tags, ",");
    trc_buffer_append(&tags, old.bytes, old.size);
    trc_buffer_append_string(&tags, ",");
    size_t last_comma = tags.count - 1;
    append_as_text(&tags, value);
    trc_buffer_append_string(&tags, ",");
    importer->lacks_memory |= tags.failed;
    if (tags.failed || old.size >= sizeof((struct trc_header){}.tags) ||
        memmem(tags.items, last_comma + 1, tags.items + last_comma, tags.count - last_comma))
        return;
    size_t first = old.size ? 1 : 2;
    party->tags =
        name_of(importer, (struct trc_text){(char *)tags.items + first, tags.count - first - 1});
}

static void set_sort_index(struct trc_importer *, struct trc_party *party, struct trc_value value)
{
    party->sort_index = whole_number_of(value);
}

static void set_rank(struct trc_importer *, struct trc_party *party, struct trc_value value)
{
    party->rank_plus_one = (uint32_t)TRC_MAX(whole_number_of(value), -1) + 1;
}

static const struct property {
    const char *event_name;
    const char *key;
    bool is_of_thread;
    void (*set)(struct trc_importer *importer, struct trc_party *party, struct trc_value value);
} properties[] = {
    {"thread_name", "name", true, set_name},
    {"thread_sort_index", "sort_index", true, set_sort_index},
    {"process_name", "name", false, set_name},
    {"process_sort_index", "sort_index", false, set_sort_index},
    {"process_labels", "labels", false, add_tags},
    {TRC_RANK_EVENT, "rank", false, set_rank},
};

static void set_property(struct trc_importer *importer, const struct property *property,
                         struct trc_text track_key, struct trc_value value)
{
    uint32_t index = (property->is_of_thread ? track_of : process_of)(importer, track_key);
    importer->lacks_memory |= index == TRC_NONE;
    if (!importer->lacks_memory)
        property->set(
            importer,
            (property->is_of_thread ? importer->tracks.items : importer->processes.items) + index,
            value);
}

static void take_metadata(struct trc_importer *importer, const struct trc_parcel *parcel,
                          const struct trc_item *item)
{
    const struct trc_text *names = parcel->names.keys.items;
    bool is_known = false;
    for (size_t at = 0; at < item->values_size;) {
        struct trc_value value;
        trc_values_read(item + 1, &at, &value);
        for (size_t i = 0; i < TRC_COUNT_OF(properties); i++) {
            if (!trc_text_is(names[item->name], properties[i].event_name) ||
                !trc_text_is(names[value.key], properties[i].key))
                continue;
            set_property(importer, &properties[i], parcel->tracks.keys.items[item->track], value);
            is_known = true;
        }
    }
    importer->skipped.by_phase['M'] += !is_known;
}

/* A parcel has the names of false starts too, so only those in use get a number. */
static inline uint32_t map_name(struct trc_importer *importer, const struct trc_parcel *parcel,
                                uint32_t name)
{
    uint32_t *plus_one = &importer->name_map.items[name];
    if (!*plus_one)
        *plus_one = name_of(importer, parcel->names.keys.items[name]) + 1;
    return *plus_one - 1;
}

static inline bool renumber(struct trc_importer *importer, const struct trc_parcel *parcel,
                            struct trc_item *item)
{
    uint32_t *track_plus_one = &importer->track_map.items[item->track];
    if (!*track_plus_one)
        *track_plus_one = track_of(importer, parcel->tracks.keys.items[item->track]) + 1;
    item->track = *track_plus_one - 1;
    item->name = map_name(importer, parcel, item->name);
    item->order += importer->item_count;
    for (size_t at = 0; at < item->values_size;) {
        uint8_t *head = (uint8_t *)(item + 1) + at;
        struct trc_value value;
        trc_values_read(item + 1, &at, &value);
        trc_values_set_head(head, map_name(importer, parcel, value.key), value.type);
    }
    return *track_plus_one && !importer->lacks_memory;
}

static bool check_names(const struct trc_importer *importer, const struct trc_parcel *parcel,
                        struct trc_error *error)
{
    size_t text_size = importer->names.storage.total + importer->track_keys.storage.total +
                       importer->process_keys.storage.total;
    return (TRC_MAX(text_size, parcel->names.storage.total) <= TRC_MAX_LABEL_TEXT &&
            importer->names.keys.count + importer->tracks.count <= TRC_MAX_LABELS) ||
           trc_fail(error, "it is past the limit of 1,048,576 distinct names and threads, "
                           "or 64 MiB of them");
}

static void add_counts(struct trc_importer *importer, const struct trc_parcel *parcel)
{
    for (size_t phase = 0; phase < TRC_COUNT_OF(parcel->skipped.by_phase); phase++)
        importer->skipped.by_phase[phase] += parcel->skipped.by_phase[phase];
    importer->skipped.untimed += parcel->skipped.untimed;
    importer->skipped.values += parcel->skipped.values;
    importer->item_count += parcel->order;
}

bool trc_import_parcel(struct trc_importer *importer, struct trc_parcel *parcel,
                       struct trc_error *error)
{
    importer->name_map.count = importer->track_map.count = 0;
    if (!check_names(importer, parcel, error))
        return false;
    if (parcel->failed || parcel->items.failed || parcel->values.failed || parcel->scratch.failed ||
        !trc_array_resize(&importer->name_map, parcel->names.keys.count) ||
        !trc_array_resize(&importer->track_map, parcel->tracks.keys.count))
        return trc_out_of_memory(error);
    for (size_t at = 0; at < parcel->items.count;) {
        struct trc_item *item = (void *)(parcel->items.items + at);
        at += trc_item_size(item);
        if (item->kind == TRC_ITEM_METADATA)
            take_metadata(importer, parcel, item);
        else if (!renumber(importer, parcel, item))
            return trc_out_of_memory(error);
        else if (!trc_import_item(importer, item, error))
            return false;
    }
    add_counts(importer, parcel);
    return (!importer->lacks_memory || trc_out_of_memory(error)) &&
           check_names(importer, parcel, error);
}
