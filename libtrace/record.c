/* The entry points behind the macros, and the way of an event through the policy to its ring. */
#include "libtrace/record.h"

#include "libtrace/activity.h"
#include "libtrace/append.h"
#include "libtrace/clock.h"
#include "libtrace/meters.h"
#include "libtrace/policy.h"
#include "libtrace/registry.h"
#include "libtrace/site.h"
#include "libtrace/traceme.h"

enum {
    USUAL_ARG_COUNT = 16,
    MOST_ARGS = TRC_MAX_KEYS - 2, /* an activity has two values more */
    MOST_ARGS_IN_NAME = 64,
};

const struct trc_function_guards *trc_function_guards;

static const struct trc_function_guards *function_guards(void)
{
    return __atomic_load_n(&trc_function_guards, __ATOMIC_ACQUIRE);
}

__attribute__((noinline)) uint32_t trc_record_plain_slowly(int kind, uint32_t site, uint64_t ticks,
                                                           uintptr_t frame)
{
    return trc_record_slowly(&trc_this_thread, trc_plain_event(kind, site, ticks), frame);
}

uint32_t trc_record_skip(uint32_t name_hash, uintptr_t frame)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    uint32_t generation = trc_generation();
    if (!generation || thread->dropped_depth || !trc_is_ready(thread, generation))
        return trc_record_plain_slowly(TRC_EVENT_SKIP, name_hash, 0, frame);
    trc_become_busy(thread, frame);
    trc_ring_skip(thread, name_hash);
    trc_become_idle(thread);
    return thread->has_spill ? trc_clear_spill(thread, generation, frame) : generation;
}

/* Not in a handler that has interrupted a record, where the depth is not that of its own spans. */
static bool is_metered(const struct trc_recording_thread *thread)
{
    return TRC_POLICY(has_meters) && thread->generation == trc_generation() && !thread->busy &&
           !thread->dropped_depth && thread->depth > thread->floor;
}

/* The meters are read inside the span, so that its CPU time is never more than its duration. */
uint32_t trc_record_kept(struct trc_event *event, uintptr_t frame)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    event->ticks = event->kind == TRC_KIND_ANNOTATE ? 0 : trc_ticks();
    uint32_t generation = trc_deliver(thread, event, frame);
    if (event->kind == TRC_KIND_SPAN && is_metered(thread))
        trc_meters_begin(&thread->meters, thread->depth);
    return generation;
}

static uint32_t record_by_policy(struct trc_event *event, bool is_mark, uintptr_t frame)
{
    if (function_guards() && event->kind != TRC_KIND_ANNOTATE)
        function_guards()->settle(frame);
    uint32_t depth = trc_depth_for_policy(&trc_this_thread);
    if (event->kind != TRC_KIND_ANNOTATE && !is_mark && trc_policy_skips(event, depth))
        return event->kind != TRC_KIND_SPAN
                   ? 0
                   : trc_record_skip(
                         trc_name_hash(trc_registry_text(trc_registry_label_of_site(event->site))),
                         frame);
    return trc_record_kept(event, frame);
}

TRC_APART uint32_t begin_by_policy(uint32_t site, uintptr_t frame)
{
    struct trc_event event = trc_plain_event(TRC_KIND_SPAN, site, 0);
    return record_by_policy(&event, false, frame);
}

TRC_HOT uint32_t begin(uint32_t site, uintptr_t frame)
{
    uint64_t gate = TRC_POLICY(plain_gate);
    if (!trc_is_ready(&trc_this_thread, gate))
        return begin_by_policy(site, frame);
    return trc_record_plain(TRC_KIND_SPAN, site, (uint32_t)gate, frame);
}

TRC_APART void end_kept(uint32_t site, uintptr_t frame)
{
    static struct trc_site_ meters_place;
    struct trc_recording_thread *thread = &trc_this_thread;
    struct trc_arg readings[TRC_MAX_METER_VALUES];
    size_t count =
        is_metered(thread) ? trc_meters_end(&thread->meters, thread->depth, readings) : 0;
    if (count)
        trc_record_(&meters_place, TRC_ANNOTATE_, "", 0, readings, count);
    struct trc_event event = trc_plain_event(TRC_EVENT_END, site, trc_ticks());
    trc_deliver(thread, &event, frame);
}

void trc_record_end_by_policy(uint32_t site, uint32_t generation, uintptr_t frame)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    if (!generation || generation != trc_generation())
        return;
    if (!trc_ring_top_is_skipped(thread) || thread->dropped_depth ||
        !trc_is_ready(thread, generation)) {
        end_kept(site, frame);
        return;
    }
    trc_become_busy(thread, frame);
    trc_ring_end_skipped(thread);
    trc_become_idle(thread);
    if (thread->has_spill)
        trc_clear_spill(thread, generation, frame);
}

TRC_APART void end_by_policy(uint32_t site, uint32_t generation, uintptr_t frame)
{
    if (!function_guards() || function_guards()->allow_end(frame))
        trc_record_end_by_policy(site, generation, frame);
}

/* It does nothing unless `generation` is that of the recording under way. */
TRC_HOT void end(uint32_t site, uint32_t generation, uintptr_t frame)
{
    if (TRC_UNLIKELY(generation != TRC_POLICY(plain_gate)) ||
        !trc_is_ready(&trc_this_thread, generation) ||
        TRC_UNLIKELY(trc_this_thread.depth <= trc_this_thread.floor))
        end_by_policy(site, generation, frame);
    else
        trc_record_plain(TRC_EVENT_END, site, generation, frame);
}

uint32_t trc_record_begin(uint32_t site, uintptr_t frame)
{
    return begin(site, frame);
}

void trc_record_end(uint32_t site, uintptr_t frame)
{
    end(site, trc_generation(), frame);
}

TRC_APART uint32_t begin_at_new_place(struct trc_site_ *place, const char *name, uintptr_t frame)
{
    return (uint32_t)trc_record_request(&(struct trc_event_request){
        place, TRC_KIND_SPAN, trc_name_text(name, TRC_UNTIL_NUL_), .frame = frame});
}

uint32_t trc_begin_site_(struct trc_site_ *site, const char *name)
{
    uint32_t id = __atomic_load_n(&site->id, __ATOMIC_ACQUIRE);
    if (TRC_UNLIKELY(!id))
        return begin_at_new_place(site, name, TRC_FRAME_MARK());
    return begin(id, TRC_FRAME_MARK());
}

uint32_t trc_skip_(const char *name, size_t name_size)
{
    uint32_t name_hash =
        name_size ? trc_name_hash(trc_bare_name(trc_name_text(name, name_size))) : 0;
    return trc_record_skip(name_hash, TRC_FRAME_MARK());
}

void trc_end_scope_(uint32_t generation)
{
    end(TRC_SITE_END, generation, TRC_FRAME_MARK());
}

void trc_end(void)
{
    end(TRC_SITE_END, trc_generation(), TRC_FRAME_MARK());
}

/* `keys` has the text of the first `key_count` keys. */
static uint64_t record_parsed(const struct trc_event_request *request, const struct trc_text *keys,
                              size_t key_count, size_t left_out)
{
    struct trc_site_ *place = request->place;
    struct trc_event event = trc_plain_event(
        request->kind, place ? __atomic_load_n(&place->id, __ATOMIC_ACQUIRE) : 0, 0);
    event.args = request->args;
    event.count = TRC_MIN(request->count, MOST_ARGS);
    event.shortened = (uint32_t)(request->count - event.count + left_out);
    uint32_t text_sizes[event.count + 1];
    event.text_sizes = text_sizes;
    uint64_t signature = trc_event_measure(&event, text_sizes);
    if (!event.site || __atomic_load_n(&place->signature, __ATOMIC_RELAXED) != signature) {
        trc_site_identify(&event, request->name, keys, key_count);
        if (place && signature && !event.shortened)
            trc_site_remember(place, signature, event.site);
    }
    if (event.kind == TRC_KIND_ACTIVITY)
        return trc_policy_skips(&event, 0) ? 0 : trc_activity_open(&event, request->begin);
    return record_by_policy(&event, request->is_mark, request->frame);
}

TRC_APART uint64_t record_with_metadata_in_name(struct trc_event_request request)
{
    struct trc_traceme reader;
    struct trc_text keys[MOST_ARGS_IN_NAME + 1];
    size_t given = TRC_MIN(request.count, MOST_ARGS), count = 0, left_out = request.count - given;
    struct trc_arg args[MOST_ARGS_IN_NAME + 1 + given];
    request.name = trc_traceme_open(&reader, request.name);
    while (
        request.kind != TRC_KIND_COUNTER &&
        (args[count] = (struct trc_arg){}, trc_traceme_next(&reader, &keys[count], &args[count]))) {
        left_out += count == MOST_ARGS_IN_NAME;
        count += count < MOST_ARGS_IN_NAME;
    }
    trc_copy_bytes(args + count, request.args, given * sizeof *args);
    request.place = NULL;
    request.args = args;
    request.count = count + given;
    return record_parsed(&request, keys, count, left_out);
}

uint64_t trc_record_request(const struct trc_event_request *request)
{
    if (!trc_generation() || trc_this_thread.is_muted)
        return 0;
    return trc_traceme_has_metadata(request->name) ? record_with_metadata_in_name(*request)
                                                   : record_parsed(request, NULL, 0, 0);
}

/* A place in the program that has recorded the same keys before, which is usual. */
TRC_HOT bool record_known(const struct trc_site_ *place, int kind, const struct trc_arg *args,
                          size_t count, uint32_t generation, uintptr_t frame)
{
    uint32_t text_sizes[USUAL_ARG_COUNT];
    struct trc_event event =
        trc_plain_event(kind, __atomic_load_n(&place->id, __ATOMIC_ACQUIRE), 0);
    if (TRC_UNLIKELY(!event.site || kind == TRC_ACTIVITY_ ||
                     (!TRC_POLICY(is_plain) && kind != TRC_ANNOTATE_) ||
                     !trc_is_ready(&trc_this_thread, generation)))
        return false;
    event.ticks = kind == TRC_ANNOTATE_ ? 0 : trc_counter_ticks();
    event.args = args;
    event.count = count;
    event.text_sizes = text_sizes;
    return trc_event_measure(&event, text_sizes) ==
               __atomic_load_n(&place->signature, __ATOMIC_RELAXED) &&
           !event.shortened && trc_append(&trc_this_thread, &event, frame);
}

uint64_t trc_record_(struct trc_site_ *site, int kind, const char *name, size_t name_size,
                     const struct trc_arg *args, size_t count)
{
    uintptr_t frame = TRC_FRAME_MARK();
    uint32_t generation = trc_generation();
    if (!site || count > USUAL_ARG_COUNT ||
        !record_known(site, kind, args, count, generation, frame))
        return trc_record_request(&(struct trc_event_request){
            site, kind, trc_name_text(name, name_size), args, count, .frame = frame});
    return TRC_UNLIKELY(trc_this_thread.has_spill)
               ? trc_clear_spill(&trc_this_thread, generation, frame)
               : generation;
}
