#include "libtrace/lane.h"

#include "format/hash.h"
#include "libtrace/activity.h"
#include "libtrace/ledger.h"
#include "libtrace/registry.h"

#include <errno.h>

/* Callers hold the lock. */
static const struct trc_knots *knots_up_to_now(void)
{
    struct trc_knots *knots = &trc_session.live.header->knots;
    if (!trc_calibrate(&trc_session.calibration, knots))
        trc_session_fail(ETIME);
    return knots;
}

int64_t trc_lane_time_of(uint64_t ticks)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    const struct trc_knots *knots = knots_up_to_now();
    trc_activities_convert_begins(knots);
    int64_t time_ns = trc_ticks_to_ns(knots, &(struct trc_tick_line){}, ticks);
    if (!trc_session_error())
        trc_session.live.header->last_seen_ns = time_ns;
    return time_ns;
}

/* The lane at one moment. */
struct visit {
    struct trc_lane *lane;
    struct trc_live_slot *slot;
    struct trc_backlog backlog;
    struct trc_thread thread;
    char name[TRC_THREAD_NAME_SIZE];
};

/* False if the lane is free. The knots come after the head, so that they cover its records. */
static bool look_at_lane(struct visit *visit, enum trc_lane_service service,
                         struct trc_drain *drain)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    struct trc_live_slot *slot = visit->slot;
    if (slot->state == TRC_SLOT_FREE)
        return false;
    visit->backlog = (struct trc_backlog){.unit = (const uint8_t *)slot,
                                          .thread = slot->index,
                                          .position = slot->tail,
                                          .end = __atomic_load_n(&slot->head, __ATOMIC_ACQUIRE)};
    if (service == TRC_SERVE_LAST_TIME || slot->state == TRC_SLOT_ENDED)
        trc_backlog_add_spill(&visit->backlog, slot);
    const struct trc_knots *knots = knots_up_to_now();
    if (!trc_backlog_is_empty(&visit->backlog))
        drain->knots = *knots;
    visit->thread = trc_drain_thread(knots, slot);
    slot->start_ns = visit->thread.start_ns;
    visit->thread.name.bytes = memcpy(visit->name, slot->name, sizeof visit->name);
    uint32_t log_size;
    drain->log = trc_registry_log(&log_size);
    drain->log_size = log_size;
    return true;
}

/* Returns the thread's entry if the file does not have it as it is now, and else NULL. */
static const struct trc_thread *changed_thread(struct visit *visit)
{
    const struct trc_thread *thread = &visit->thread;
    uint64_t parts[] = {trc_hash(thread->name.bytes, thread->name.size),
                        thread->ended,
                        thread->losses.dropped,
                        thread->losses.unmatched_ends,
                        thread->losses.shortened,
                        thread->losses.misuses};
    uint64_t hash = trc_hash(parts, sizeof parts) | 1;
    if (hash == visit->lane->written_thread_hash)
        return NULL;
    visit->lane->written_thread_hash = hash;
    visit->thread.revision = visit->slot->revision++;
    return thread;
}

static bool write_chunk(struct visit *visit, struct trc_drain *drain, struct trc_trace_file *file)
{
    struct trc_error error;
    struct trc_live_slot *slot = visit->slot;
    if (!trc_drain_chunk(drain, &visit->backlog, &visit->lane->stack,
                         trc_session.live.header->header.recording, &error))
        return trc_trace_file_fail(&error);
    if (visit->backlog.is_damaged) /* the program has written over its ring */
        return trc_trace_file_fail(&(struct trc_error){.number = EBADMSG});
    struct trc_builder *builder = drain->builder;
    visit->thread.losses.shortened += builder->shortened;
    if (!trc_trace_file_add(file, changed_thread(visit), builder->event_count ? builder : NULL))
        return false;
    slot->shortened_in_chunks += builder->shortened;
    builder->shortened = 0;
    /* Only now, so that each event is in the ring or the file at every instant. */
    slot->events_written = visit->lane->stack.events;
    __atomic_store_n(&slot->tail, visit->backlog.position, __ATOMIC_RELEASE);
    return true;
}

static bool write_backlog(struct visit *visit, struct trc_drain *drain, struct trc_trace_file *file)
{
    while (!trc_backlog_is_empty(&visit->backlog))
        if (!write_chunk(visit, drain, file))
            return false;
    const struct trc_thread *thread = changed_thread(visit);
    return !thread || trc_trace_file_add(file, thread, NULL);
}

static bool sum_backlog(const struct visit *visit, const struct trc_drain *drain)
{
    struct trc_backlog backlog = visit->backlog;
    if (!trc_ledger_sum(&visit->lane->account, &visit->thread, drain, &backlog))
        return trc_trace_file_fail(&(struct trc_error){.number = ENOMEM});
    if (backlog.is_damaged)
        return trc_trace_file_fail(&(struct trc_error){.number = EBADMSG});
    if (trc_ledger_is_summary())
        __atomic_store_n(&visit->slot->tail, backlog.position, __ATOMIC_RELEASE);
    return true;
}

static void drain_lane(struct trc_lane *lane, enum trc_lane_service service,
                       struct trc_drain *drain, struct trc_trace_file *file)
{
    struct visit visit = {.lane = lane, .slot = lane->unit.slot};
    if (!look_at_lane(&visit, service, drain))
        return;
    __atomic_fetch_add(&trc_session.services, 1, __ATOMIC_RELAXED);
    if ((!trc_ledger_is_kept() || sum_backlog(&visit, drain)) &&
        (trc_ledger_is_summary() || write_backlog(&visit, drain, file)) && visit.thread.ended) {
        TRC_LOCK_TO_END_OF_BLOCK;
        trc_session_free_lane(lane);
    }
}

/* A step at a time, since the thread may be waiting for the lock to do the same. */
static void prepare_pages(struct trc_lane *lane)
{
    struct trc_live_slot *slot = lane->unit.slot;
    while (__atomic_load_n(&slot->prepared_end, __ATOMIC_RELAXED) <
           __atomic_load_n(&slot->wanted_end, __ATOMIC_RELAXED)) {
        TRC_LOCK_TO_END_OF_BLOCK;
        trc_live_prepare(&trc_session.live, &lane->unit, slot->prepared_end + (64 << 10));
    }
}

bool trc_lane_serve(struct trc_lane *lane, enum trc_lane_service service, struct trc_drain **drain,
                    struct trc_trace_file *file)
{
    struct trc_live_slot *slot = lane->unit.slot;
    if (service != TRC_SERVE_CALLERS)
        pthread_mutex_lock(&lane->mutex);
    else if (pthread_mutex_trylock(&lane->mutex) != 0)
        return false;
    if (service != TRC_SERVE_LAST_TIME)
        prepare_pages(lane);
    bool has_called = __atomic_load_n(&slot->needs_writer, __ATOMIC_ACQUIRE);
    bool is_wanted = has_called || service != TRC_SERVE_CALLERS ||
                     __atomic_load_n(&slot->state, __ATOMIC_RELAXED) == TRC_SLOT_ENDED;
    if (is_wanted && !*drain && !(*drain = trc_drain_create()))
        trc_trace_file_fail(&(struct trc_error){.number = ENOMEM});
    if (is_wanted && *drain && !trc_session_error())
        drain_lane(lane, service, *drain, file);
    pthread_mutex_unlock(&lane->mutex);
    if (is_wanted && __atomic_exchange_n(&slot->needs_writer, 0, __ATOMIC_ACQ_REL) == 2)
        trc_wake_all(&slot->needs_writer);
    return has_called;
}
