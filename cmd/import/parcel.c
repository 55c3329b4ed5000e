#include "cmd/import/parcel.h"

#include <ctype.h>

enum {
    /* A parcel that once took a huge event gives the memory back. */
    MAX_SPARE_CAPACITY = 1 << 20
};

void trc_parcel_reset(struct trc_parcel *parcel)
{
    if (TRC_MAX(parcel->items.capacity, parcel->values.capacity) > MAX_SPARE_CAPACITY ||
        TRC_MAX(parcel->names.storage.total, parcel->unescaped.total) > MAX_SPARE_CAPACITY)
        trc_parcel_free(parcel);
    parcel->items.count = parcel->order = 0;
    parcel->skipped = (struct trc_skipped){};
    parcel->failed = false;
    memset(parcel->recent_tracks, 0, sizeof parcel->recent_tracks);
    trc_intern_clear(&parcel->names);
    trc_intern_clear(&parcel->tracks);
    for (enum trc_key key = 0; key < TRC_KEY_COUNT; key++)
        trc_parcel_name(parcel, trc_key_text(key));
}

uint32_t trc_parcel_name(struct trc_parcel *parcel, struct trc_text text)
{
    if (text.size > TRC_MAX_LABEL_SIZE) {
        text.size = TRC_MAX_LABEL_SIZE;
        parcel->cut_name_count++;
    }
    uint32_t name = parcel->names.storage.total <= TRC_MAX_LABEL_TEXT
                        ? trc_intern_add(&parcel->names, text)
                        : TRC_NONE;
    if (name != TRC_NONE)
        return name;
    parcel->failed = true;
    return 0;
}

/* A file that went through a data frame has 5.0 for 5. */
static struct trc_text without_zero_fraction(struct trc_text id)
{
    size_t digits = id.size && *id.bytes == '-';
    while (digits < id.size && isdigit((unsigned char)id.bytes[digits]))
        digits++;
    bool has_one =
        digits && trc_text_is((struct trc_text){id.bytes + digits, id.size - digits}, ".0");
    return (struct trc_text){id.bytes, has_one ? digits : id.size};
}

/* A track's key is the size of the pid, the pid and the tid. */
static uint32_t look_up_track(struct trc_parcel *parcel, struct trc_text pid, struct trc_text tid)
{
    pid = without_zero_fraction(pid);
    tid = without_zero_fraction(tid);
    parcel->scratch.count = 0;
    trc_buffer_append(&parcel->scratch, &pid.size, sizeof pid.size);
    trc_buffer_append(&parcel->scratch, pid.bytes, pid.size);
    trc_buffer_append(&parcel->scratch, tid.bytes, tid.size);
    uint32_t track = trc_intern_add(&parcel->tracks, trc_parcel_scratch(parcel));
    parcel->failed |= track == TRC_NONE;
    return track;
}

static inline uint64_t word_of(struct trc_text id)
{
    uint64_t word;
    if (!id.size)
        return 0;
    memcpy(&word, id.bytes, sizeof word);
    return word << (64 - 8 * id.size) | id.size;
}

uint32_t trc_parcel_track(struct trc_parcel *parcel, struct trc_text pid, struct trc_text tid)
{
    if (pid.size >= sizeof(uint64_t) || tid.size >= sizeof(uint64_t))
        return look_up_track(parcel, pid, tid);
    uint64_t pid_word = word_of(pid), tid_word = word_of(tid);
    struct trc_recent_track *recent =
        &parcel->recent_tracks[(pid_word * 31 + tid_word) * 0x9e3779b97f4a7c15 >> 58];
    if (!recent->track_plus_one || recent->pid != pid_word || recent->tid != tid_word)
        *recent =
            (struct trc_recent_track){pid_word, tid_word, look_up_track(parcel, pid, tid) + 1};
    return recent->track_plus_one - 1;
}

struct trc_text trc_track_pid(struct trc_text key)
{
    struct trc_text pid = {key.bytes + sizeof pid.size, 0};
    memcpy(&pid.size, key.bytes, sizeof pid.size);
    return pid;
}

struct trc_text trc_track_tid(struct trc_text key)
{
    size_t start = sizeof key.size + trc_track_pid(key).size;
    return (struct trc_text){key.bytes + start, key.size - start};
}

void trc_parcel_free(struct trc_parcel *parcel)
{
    trc_buffer_free(&parcel->items);
    trc_intern_free(&parcel->names);
    trc_intern_free(&parcel->tracks);
    trc_buffer_free(&parcel->values);
    trc_buffer_free(&parcel->scratch);
    trc_arena_free(&parcel->unescaped);
    trc_array_free(&parcel->key_uses);
}
