#include "format/records.h"

static ProtobufCBinaryData string_field(const char *string, size_t capacity)
{
    return trc_bytes_field(string, strnlen(string, capacity));
}

static void copy_string(char *to, size_t capacity, ProtobufCBinaryData field)
{
    struct trc_text text = trc_field_text(field);
    memset(to, 0, capacity);
    memcpy(to, text.bytes, TRC_MIN(text.size, capacity - 1));
}

Trc__Header trc_header_message(const struct trc_header *header)
{
    Trc__Header message = TRC__HEADER__INIT;
    message.magic = TRC_MAGIC;
    message.major_version = TRC_FORMAT_VERSION;
    message.run = header->run;
    message.imported_from = header->imported_from;
    if (trc_header_has_boot_id(header))
        message.boot_id = trc_bytes_field(header->boot_id, sizeof header->boot_id);
    message.monotonic_ns = header->monotonic_ns;
    message.wall_ns = header->wall_ns;
    message.start_ns = header->start_ns;
    message.shift_ns = header->shift_ns;
    message.clock = (Trc__Clock)header->clock;
    message.without_live_file = header->without_live_file;
    message.keeps_newest = header->keeps_newest;
    message.whole_from_ns = header->whole_from_ns;
    message.is_summary = header->is_summary;
    message.span_cost_ps = header->span_cost_ps;
    message.unavailable_meters =
        string_field(header->unavailable_meters, sizeof header->unavailable_meters);
    return message;
}

bool trc_header_read(const Trc__Header *message, struct trc_header *header)
{
    header->run = message->run;
    header->imported_from = message->imported_from;
    if (message->boot_id.len == sizeof header->boot_id)
        memcpy(header->boot_id, message->boot_id.data, sizeof header->boot_id);
    header->monotonic_ns = message->monotonic_ns;
    header->wall_ns = message->wall_ns;
    header->start_ns = message->start_ns;
    uint32_t clock = (uint32_t)message->clock;
    header->clock = clock <= TRC_CLOCK_GENERIC_TIMER ? clock : TRC_CLOCK_SYSTEM;
    header->without_live_file = message->without_live_file != 0;
    header->keeps_newest |= message->keeps_newest != 0;
    header->is_summary = message->is_summary != 0;
    header->span_cost_ps = message->span_cost_ps;
    copy_string(header->unavailable_meters, sizeof header->unavailable_meters,
                message->unavailable_meters);
    if (!trc_time_is_valid(header->start_ns) || !trc_time_is_valid(message->shift_ns) ||
        !trc_time_is_valid(message->whole_from_ns))
        return false;
    header->whole_from_ns = TRC_MAX(header->whole_from_ns, message->whole_from_ns);
    /* Of two copies the one that was moved holds, whichever is read first. */
    if (message->shift_ns && (!header->shift_ns || message->shift_ns > header->shift_ns))
        header->shift_ns = message->shift_ns;
    return true;
}

Trc__Process trc_process_message(const struct trc_header *header)
{
    Trc__Process message = TRC__PROCESS__INIT;
    message.pid = header->pid;
    message.name = string_field(header->name, sizeof header->name);
    message.host = string_field(header->host, sizeof header->host);
    message.rank_plus_one = header->rank_plus_one;
    message.sort_index = header->sort_index;
    message.tags = string_field(header->tags, sizeof header->tags);
    message.revision = header->revision;
    return message;
}

void trc_process_read(const Trc__Process *message, struct trc_header *header)
{
    if (message->revision < header->revision)
        return;
    header->revision = message->revision;
    header->pid = message->pid;
    copy_string(header->name, sizeof header->name, message->name);
    copy_string(header->host, sizeof header->host, message->host);
    header->rank_plus_one = message->rank_plus_one;
    header->sort_index = message->sort_index;
    copy_string(header->tags, sizeof header->tags, message->tags);
}

Trc__Thread trc_thread_message(const struct trc_thread *thread)
{
    Trc__Thread message = TRC__THREAD__INIT;
    message.index = thread->index;
    message.revision = thread->revision;
    message.tid = thread->tid;
    message.sort_index = thread->sort_index;
    message.pthread = thread->pthread;
    message.name = trc_bytes_field(thread->name.bytes, thread->name.size);
    message.start_ns = thread->start_ns;
    message.ended = thread->ended;
    message.end_ns = thread->end_ns;
    message.dropped = thread->losses.dropped;
    message.unmatched_ends = thread->losses.unmatched_ends;
    message.shortened = thread->losses.shortened;
    message.missing_events = thread->losses.missing_events;
    message.misuses = thread->losses.misuses;
    message.holds_activities = thread->holds_activities;
    return message;
}

bool trc_thread_read(const Trc__Thread *message, struct trc_thread *thread)
{
    *thread = (struct trc_thread){
        .index = message->index,
        .revision = message->revision,
        .tid = message->tid,
        .sort_index = message->sort_index,
        .ended = message->ended,
        .holds_activities = message->holds_activities,
        .pthread = message->pthread,
        .name = trc_field_text(message->name),
        .start_ns = message->start_ns,
        .end_ns = message->end_ns,
        .losses = {message->dropped, message->unmatched_ends, message->shortened,
                   message->missing_events, message->misuses},
    };
    return trc_time_is_valid(thread->start_ns) && trc_time_is_valid(thread->end_ns) &&
           thread->name.size <= TRC_MAX_LABEL_SIZE;
}

Trc__Chunk trc_chunk_message(const struct trc_chunk *chunk)
{
    Trc__Chunk message = TRC__CHUNK__INIT;
    message.thread = chunk->thread;
    message.first_event = chunk->first_event;
    message.events = chunk->events;
    message.start_ns = chunk->start_ns;
    message.duration_ns = (uint64_t)(chunk->end_ns - chunk->start_ns);
    message.open_before = chunk->open_before;
    message.open_least = chunk->open_least;
    message.open_after = chunk->open_after;
    message.spans = chunk->spans;
    message.instants = chunk->instants;
    message.counters = chunk->counters;
    message.label_count = chunk->label_count;
    message.annotates_open = chunk->annotates_open;
    message.live_position = chunk->live_position;
    message.from_live_file = chunk->from_live_file;
    message.reach_back_ns = (uint64_t)chunk->reach_back_ns;
    message.sole_owner_plus_one = chunk->sole_owner_plus_one;
    message.offset = chunk->offset;
    message.size = chunk->size;
    message.hash = chunk->hash;
    return message;
}

static const char *chunk_problem(const Trc__Chunk *message)
{
    if (message->events > TRC_MAX_CHUNK_EVENTS)
        return "is past the limit of 65,535 events";
    if (TRC_MAX(message->open_before, message->open_after) > TRC_MAX_OPEN_SPANS)
        return "is past the limit of 500,000 open spans";
    if (message->label_count > TRC_MAX_LABELS)
        return "is past the limit of 1,048,576 labels";
    if (!trc_time_is_valid(message->start_ns) ||
        message->duration_ns > (uint64_t)(TRC_MAX_TIME_NS - message->start_ns) ||
        message->reach_back_ns > (uint64_t)(TRC_MAX_TIME_NS + message->start_ns))
        return "has a time past the limit of 2^61 ns";
    if (message->size > TRC_MAX_STORED_FRAME_SIZE)
        return "is past the limit of 32 MiB";
    if ((uint64_t)message->spans + message->instants + message->counters > message->events ||
        message->open_least > TRC_MIN(message->open_before, message->open_after) ||
        message->first_event > INT64_MAX || message->offset > INT64_MAX)
        return "has counts that contradict each other";
    return NULL;
}

const char *trc_chunk_read(const Trc__Chunk *message, struct trc_chunk *chunk)
{
    const char *problem = message ? chunk_problem(message) : "does not say whose it is";
    if (problem)
        return problem;
    *chunk = (struct trc_chunk){
        .first_event = message->first_event,
        .live_position = message->live_position,
        .offset = message->offset,
        .start_ns = message->start_ns,
        .end_ns = message->start_ns + (int64_t)message->duration_ns,
        .reach_back_ns = (int64_t)message->reach_back_ns,
        .thread = message->thread,
        .size = message->size,
        .hash = message->hash,
        .label_count = message->label_count,
        .open_before = message->open_before,
        .open_least = message->open_least,
        .open_after = message->open_after,
        .sole_owner_plus_one = message->sole_owner_plus_one,
        .events = (uint16_t)message->events,
        .spans = (uint16_t)message->spans,
        .instants = (uint16_t)message->instants,
        .counters = (uint16_t)message->counters,
        .annotates_open = message->annotates_open,
        .from_live_file = message->from_live_file,
    };
    return NULL;
}

Trc__End trc_end_message(const struct trc_end *end)
{
    Trc__End message = TRC__END__INIT;
    message.end_ns = end->end_ns;
    message.ending = (Trc__Ending)end->ending;
    message.error_number = (uint32_t)end->error_number;
    message.damaged = end->damaged;
    message.closing_frame = end->closing_frame;
    return message;
}

bool trc_end_read(const Trc__End *message, struct trc_end *end)
{
    uint32_t ending = (uint32_t)message->ending;
    *end = (struct trc_end){
        .end_ns = message->end_ns,
        .ending = ending <= TRC_ENDING_STOPPED ? (enum trc_ending)ending : TRC_ENDING_UNKNOWN,
        .error_number = (int)message->error_number,
        .damaged = message->damaged,
        .closing_frame = message->closing_frame,
    };
    return trc_time_is_valid(end->end_ns);
}
