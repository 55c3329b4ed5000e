/* The layout of the live file: the recorder's own memory, in which events wait to be encoded.
 *
 * The file is a sparse run of units. The first starts with the header. The log of labels and sites
 * takes the rest of it and the units that the header lists. Every other unit is a thread's slot. */
#ifndef TRC_FORMAT_LIVE_H
#define TRC_FORMAT_LIVE_H

#include "format/model.h"
#include "format/ticks.h"

#define TRC_LIVE_SUFFIX ".live"
#define TRC_LIVE_MAGIC "trclive1"

enum {
    TRC_UNIT_BITS = 20,
    TRC_UNIT_SIZE = 1 << TRC_UNIT_BITS,
    TRC_LIVE_HEADER_SIZE = 4096,
    TRC_LOG_UNITS = 128,
    TRC_MAX_LOG_SIZE = TRC_LOG_UNITS * TRC_UNIT_SIZE - TRC_LIVE_HEADER_SIZE,

    /* The parts of a slot's unit. */
    TRC_SPILL_START = 4096,
    TRC_RING_START = 32 << 10,
    TRC_RING_END = 896 << 10,

    TRC_THREAD_NAME_SIZE = 128,
    TRC_MAX_EVENT_TEXT = 256 << 10, /* all the strings of one event */
};

/* Fields that change are published last, with release stores: a reader trusts what they cover. */
struct trc_live_header {
    char magic[8];
    struct trc_header header;
    uint64_t recording_offset; /* where the recording starts in the .trc file */
    uint64_t written_size;     /* the .trc file has at least this many bytes of whole frames */
    int64_t last_seen_ns;      /* when the writer last ran */
    uint32_t unit_count;
    uint32_t log_size;
    int32_t error_number; /* what stopped the recording */
    uint32_t lacks_room;  /* some slot or part of the log is in plain memory instead */
    uint32_t log_units[TRC_LOG_UNITS];
    struct trc_knots knots;
};
static_assert(sizeof(struct trc_live_header) <= TRC_LIVE_HEADER_SIZE, "the header fits");

/* The log is a run of entries. A site is a kind of event with its label and keys; its id is its
 * offset divided by TRC_LOG_ALIGNMENT. The first ids are not entries, and tag other records. */
enum {
    TRC_LOG_ALIGNMENT = 16,
    TRC_SITE_END = 1,
    TRC_SITE_WRAP = 2, /* the next record is at the start of the next lap */
    TRC_SITE_PARTIAL_END = 3,
    TRC_FIRST_SITE = 4,
    TRC_ENTRY_LINK = 0xfd,
    TRC_ENTRY_ENTITY = 0xfe,
    TRC_ENTRY_LABEL = 0xff,
};

struct trc_log_entry {
    uint32_t kind;  /* a TRC_ENTRY_, or a site's enum trc_kind */
    uint32_t label; /* a label's own index, or a site's label */
    uint32_t size;  /* of what follows: a label's text, or a site's keys as `label << 8 | type` */
    uint32_t next_in_bucket; /* for the recorder's look-ups */
};

struct trc_log_entity {
    uint64_t guid;
    uint32_t name;
    uint32_t type;
};

struct trc_log_link {
    uint64_t from;
    uint64_t to;
    uint32_t kind;
    uint32_t label_plus_one;
};

static inline size_t trc_log_entry_size(size_t body_size)
{
    return (sizeof(struct trc_log_entry) + body_size + TRC_LOG_ALIGNMENT - 1) &
           -(size_t)TRC_LOG_ALIGNMENT;
}

/* A position in a ring is `lap << TRC_UNIT_BITS | offset in the unit`, and only grows. */
static inline size_t trc_position_offset(uint64_t position)
{
    return position & (TRC_UNIT_SIZE - 1);
}

static inline uint64_t trc_next_lap(uint64_t position)
{
    return (position | (TRC_UNIT_SIZE - 1)) + 1 + TRC_RING_START;
}

/* The values follow, unaligned: 8 bytes for a number, and a uint32_t size and the bytes for a
 * string. The tag is the site's id with the lap above it, so that a page which a power cut left
 * from an earlier lap is not taken for news. */
struct __attribute__((packed, may_alias)) trc_live_record {
    uint64_t ticks;
    uint32_t tag;
};

constexpr uint32_t TRC_SITE_MASK = 0xffffff;
constexpr uint32_t TRC_ANY_LAP = 0x80000000; /* in the spill, whose records move */

static inline uint32_t trc_lap_tag(uint64_t position)
{
    return (uint32_t)(position >> TRC_UNIT_BITS & 0x7f) << 24;
}

enum trc_slot_state {
    TRC_SLOT_FREE,
    TRC_SLOT_USED,
    TRC_SLOT_ENDED, /* its thread has exited */
    TRC_SLOT_CELLS, /* it has no thread, and in place of a ring the cells of format/cell.h */
};

struct trc_live_slot {
    /* The thread writes these. Records from `tail` to `head` are not in the .trc file yet. */
    uint64_t head;
    /* A signal handler that interrupts a record adds its own to the spill. They follow `head`,
     * unless it has passed `spill_moved_to`, where they were copied. */
    uint64_t spill_moved_to;
    uint32_t spill_size;
    uint32_t state; /* enum trc_slot_state */
    uint32_t index;
    uint32_t tid;
    uint64_t pthread;
    uint64_t start_ticks;
    uint64_t end_ticks;
    uint64_t dropped;
    uint64_t unmatched_ends;
    uint64_t shortened;
    uint64_t misuses;
    uint32_t holds_activities;
    uint32_t cell_size;
    char name[TRC_THREAD_NAME_SIZE];

    /* The writer writes these, on a cache line of their own. */
    alignas(128) uint64_t tail;
    uint64_t events_written;
    uint64_t shortened_in_chunks;
    int64_t start_ns; /* or 0; it outlasts the knots that `start_ticks` needs */
    uint32_t revision;

    /* How the thread and the writer work together; readers need only the first. */
    uint32_t prepared_end; /* the ring has disk blocks and pages up to this offset */
    uint32_t wanted_end;
    uint32_t needs_writer; /* 1 while the thread wants a drain, and 2 if it sleeps until then */
};

#endif
