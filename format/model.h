/* What a trace is made of, as plain structs, and the limits that trc(5) states.
 * schemas/trc.proto explains the fields, and its enums have the same numbers. */
#ifndef TRC_FORMAT_MODEL_H
#define TRC_FORMAT_MODEL_H

#include "format/text.h"

#include <stdint.h>

enum {
    TRC_FORMAT_VERSION = 1,
    TRC_MAX_FRAME_SIZE = 32 << 20,
    TRC_MAX_STORED_FRAME_SIZE = 33 << 20, /* what does not compress grows a little */
    TRC_MAX_CHUNK_EVENTS = 65535,
    TRC_MAX_CHUNK_VALUES = 1 << 20,
    TRC_MAX_OPEN_SPANS = 500000,
    TRC_MAX_KEYS = 1024,
    TRC_MAX_LABEL_SIZE = 1 << 20,
    TRC_MAX_LABELS = 1 << 20,
    TRC_MAX_LABEL_TEXT = 64 << 20,
    TRC_MAX_TRACE_TEXT = 128 << 20,
};
constexpr int64_t TRC_MAX_TIME_NS = (int64_t)1 << 61;

/* The bytes of a Batch's `symbols`, and the contexts that they refer to. */
enum {
    TRC_SYMBOL_END,
    TRC_SYMBOL_NEW_SHAPE,
    TRC_SYMBOL_FIRST_PLACE,
    TRC_CONTEXT_COUNT = 256,
    TRC_CONTEXT_SIZE = 256 - TRC_SYMBOL_FIRST_PLACE,
    TRC_OUTER_CONTEXT = TRC_CONTEXT_COUNT - 1,
};

enum trc_kind {
    TRC_KIND_SPAN,
    TRC_KIND_INSTANT,
    TRC_KIND_COUNTER,
    TRC_KIND_ACTIVITY,
    TRC_KIND_ANNOTATE,
    TRC_KIND_PARTIAL_END,
};

enum trc_type {
    TRC_TYPE_SIGNED,
    TRC_TYPE_UNSIGNED,
    TRC_TYPE_DOUBLE,
    TRC_TYPE_BOOL,
    TRC_TYPE_STRING,
    TRC_TYPE_ENTITY, /* `bits` is its GUID */
};

/* A span in which its thread waited for the recorder's writer. */
#define TRC_WAIT_NAME "trc.wait"
/* Instants with a meaning of their own. Each has one unsigned value. */
#define TRC_FRAME_NAME "trc.frame" /* the end of the frame with this "number", counted from 1 */
#define TRC_FLOW_OUT_NAME "trc.flow_out" /* with an "id" */
#define TRC_FLOW_IN_NAME "trc.flow_in"
#define TRC_MARK_NUMBERS 4 /* for each of a Batch's `marks` */
/* Keys for what Chrome JSON has outside an event's arguments, and trc outside its metadata. */
#define TRC_CATEGORY_KEY "trc.category"
#define TRC_PARTIAL_KEY "trc.partial"
/* A key that starts so holds how far a meter advanced during a span, as an unsigned number. */
#define TRC_METER_PREFIX "trc.meter."

static inline bool trc_is_meter_key(const char *key)
{
    return strncmp(key, TRC_METER_PREFIX, strlen(TRC_METER_PREFIX)) == 0;
}

/* One item of metadata. */
struct trc_value {
    uint32_t key;
    enum trc_type type;
    uint32_t size; /* of `text`; 0 for a number */
    uint32_t next; /* in a block, the index of the same event's next value, or 0 */
    union {
        uint64_t bits; /* an unsigned number, or a bool as 0 or 1 */
        int64_t integer;
        double real;
        const char *text; /* with no NUL after it */
    };
};

static inline struct trc_text trc_value_text(const struct trc_value *value)
{
    return (struct trc_text){value->text, value->size};
}

enum trc_clock_kind {
    TRC_CLOCK_SYSTEM,
    TRC_CLOCK_TSC,
    TRC_CLOCK_GENERIC_TIMER,
};

/* The Header and Process records. It holds no pointer, so that the live file can hold it too. */
struct trc_header {
    uint64_t recording;
    uint64_t run;
    uint64_t imported_from;
    uint8_t boot_id[16]; /* zeros if unknown */
    int64_t monotonic_ns;
    int64_t wall_ns;
    int64_t start_ns;
    int64_t shift_ns;
    uint32_t clock; /* enum trc_clock_kind */
    uint32_t pid;
    uint32_t rank_plus_one;
    uint32_t revision; /* of the rank */
    uint32_t span_cost_ps;
    int32_t sort_index;
    uint8_t is_summary;
    uint8_t without_live_file;
    uint8_t keeps_newest;
    char name[256];
    char host[72];
    char tags[256];
    char unavailable_meters[248];
    int64_t whole_from_ns;
};

static_assert(sizeof(struct trc_header) == 944, "live files of format 1 hold it as it is");

static inline bool trc_header_has_boot_id(const struct trc_header *header)
{
    static const uint8_t unknown[sizeof header->boot_id];
    return memcmp(header->boot_id, unknown, sizeof unknown) != 0;
}

/* Ordered by how much is known: of two copies of a recording, the higher one holds. */
enum trc_ending {
    TRC_ENDING_UNKNOWN,
    TRC_ENDING_RUNNING,
    TRC_ENDING_DIED,
    TRC_ENDING_FAILED,
    TRC_ENDING_STOPPED,
};

struct trc_end {
    int64_t end_ns;
    enum trc_ending ending;
    int error_number;
    bool damaged;
    uint64_t closing_frame; /* that ends here, but whose mark a slice's window has left out */
};

struct trc_losses {
    uint64_t dropped;
    uint64_t unmatched_ends;
    uint64_t shortened;
    uint64_t missing_events;
    uint64_t misuses;
};

struct trc_thread {
    uint32_t index;
    uint32_t revision;
    uint32_t tid;
    int32_t sort_index;
    bool ended;
    bool holds_activities;
    uint64_t pthread;
    struct trc_text name;
    int64_t start_ns;
    int64_t end_ns;
    struct trc_losses losses;
};

struct trc_chunk {
    uint64_t first_event;
    uint64_t live_position;
    uint64_t offset;
    int64_t start_ns;
    int64_t end_ns;
    int64_t reach_back_ns;
    uint32_t thread;
    uint32_t size;
    uint32_t hash;
    uint32_t label_count;
    uint32_t open_before;
    uint32_t open_least;
    uint32_t open_after;
    uint32_t sole_owner_plus_one;
    uint16_t events;
    uint16_t spans;
    uint16_t instants;
    uint16_t counters;
    bool annotates_open;
    bool from_live_file;
};

#endif
