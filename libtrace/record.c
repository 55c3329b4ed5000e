/* The entry points that record. Each reads the clock and appends to its thread's ring, with no
 * lock, allocation or system call. */
#include "libtrace/clock.h"
#include "libtrace/registry.h"
#include "libtrace/ring.h"
#include "libtrace/slow_path.h"

#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define HOT static inline __attribute__((always_inline))
#define COLD static __attribute__((noinline, cold))

/* The caller's stack pointer, which unlike the frame's address takes no frame to find. */
#define FRAME() ((uintptr_t)__builtin_dwarf_cfa())

enum {
    USUAL_ARG_COUNT = 16
};

static uint32_t current_generation(void)
{
    return __atomic_load_n(&trc_generation_, __ATOMIC_RELAXED);
}

/* False if the event needs the slow path. After true, the caller looks for a spill. */
HOT bool append(const struct trc_event *event, uint32_t generation, uintptr_t frame)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    if (unlikely((thread->generation ^ generation) | thread->has_spill | thread->busy))
        return false;
    thread->busy = frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    uint64_t head = thread->head;
    bool fits =
        head + event->size <= thread->limit && (event->kind != TRC_EVENT_END || thread->depth);
    if (!unlikely(!fits)) {
        thread->depth += trc_event_depth_change(event);
        trc_event_write(event, (uint8_t *)(thread->origin + head), thread->lap_tag);
        trc_ring_commit(thread, head, event->size);
    }
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    thread->busy = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return fits;
}

COLD uint32_t clear_spill(uint32_t generation, uintptr_t frame)
{
    trc_clear_spill(frame);
    return generation;
}

COLD uint32_t record_plain_slowly(int kind, uint32_t site, uint64_t ticks, uintptr_t frame)
{
    return trc_record_slowly(trc_plain_event(kind, site, ticks), frame);
}

/* Every call here is a tail call, so the usual case saves no register. */
HOT uint32_t record_plain_at(int kind, uint32_t site, uint64_t ticks, uintptr_t frame)
{
    uint32_t generation = current_generation();
    struct trc_event event = trc_plain_event(kind, site, ticks);
    if (!append(&event, generation, frame))
        return record_plain_slowly(kind, site, ticks, frame);
    return unlikely(trc_this_thread.has_spill) ? clear_spill(generation, frame) : generation;
}

static __attribute__((noinline)) uint32_t record_by_system_clock(int kind, uint32_t site,
                                                                 uintptr_t frame)
{
    return record_plain_at(kind, site, (uint64_t)trc_monotonic_ns(), frame);
}

HOT uint32_t record_plain(int kind, uint32_t site, uintptr_t frame)
{
    if (unlikely(trc_clock_kind == TRC_CLOCK_SYSTEM))
        return record_by_system_clock(kind, site, frame);
    return record_plain_at(kind, site, trc_counter_ticks(), frame);
}

uint32_t trc_begin_site_(struct trc_site_ *site, const char *name)
{
    uint32_t id = __atomic_load_n(&site->id, __ATOMIC_ACQUIRE);
    if (unlikely(!id))
        return (uint32_t)trc_record_(site, TRC_SPAN_, name, TRC_UNTIL_NUL_, NULL, 0);
    return record_plain(TRC_KIND_SPAN, id, FRAME());
}

int trc_level_ = 2;

uint32_t trc_skip_(const char *name, size_t name_size)
{
    return (void)name, (void)name_size, 0;
}

void trc_end_scope_(uint32_t generation)
{
    if (generation == current_generation())
        record_plain(TRC_EVENT_END, TRC_SITE_END, FRAME());
}

void trc_end(void)
{
    if (__atomic_load_n(&trc_generation_, __ATOMIC_ACQUIRE))
        record_plain(TRC_EVENT_END, TRC_SITE_END, FRAME());
}

void trc_begin(const char *name)
{
    trc_record_(NULL, TRC_SPAN_, name, TRC_UNTIL_NUL_, NULL, 0);
}

/* At most `limit` + 1, so that a text past the limit shows. */
HOT size_t size_of(const char *text, size_t stated, size_t limit)
{
    return stated == TRC_UNTIL_NUL_ ? strnlen(trc_or_null(text), limit + 1) : text ? stated : 0;
}

static uint32_t label_of(const char *text, size_t stated, struct trc_event *event)
{
    size_t size = size_of(text, stated, TRC_MAX_LABEL_SIZE);
    event->shortened += size > TRC_MAX_LABEL_SIZE;
    return trc_registry_label(
        (struct trc_text){trc_or_null(text), TRC_MIN(size, TRC_MAX_LABEL_SIZE)});
}

/* A counter's key is its own name, which gives each counter a column of its own. */
static uint32_t look_up_site(struct trc_event *event, const char *name, size_t name_size)
{
    uint32_t label = event->kind == TRC_KIND_ANNOTATE ? 0 : label_of(name, name_size, event);
    uint32_t keys[event->count + 1];
    for (size_t i = 0; label != TRC_NO_LABEL && i < event->count; i++) {
        uint32_t key = event->kind == TRC_KIND_COUNTER
                           ? label
                           : label_of(event->args[i].key, TRC_UNTIL_NUL_, event);
        if (key == TRC_NO_LABEL)
            return 0;
        keys[i] = key << 8 | event->args[i].type;
    }
    return label == TRC_NO_LABEL
               ? 0
               : trc_registry_site((enum trc_kind)event->kind, label, keys, event->count);
}

/* Past the limit on labels, an event keeps its place and time but loses its name and metadata. */
static __attribute__((noinline)) void identify(struct trc_event *event, struct trc_site_ *site,
                                               uint64_t signature, const char *name,
                                               size_t name_size)
{
    event->site = look_up_site(event, name, name_size);
    if (!event->site) {
        event->kind = event->kind == TRC_KIND_COUNTER ? TRC_KIND_INSTANT : event->kind;
        *event = trc_plain_event(
            event->kind, trc_registry_own_site((enum trc_kind)event->kind, "trc.unnamed"), 0);
        event->shortened = 1;
    }
    /* The first signature stays. A place whose keys or types vary looks the others up each time. */
    uint64_t none = 0;
    if (site && signature && !event->shortened &&
        __atomic_compare_exchange_n(&site->signature, &none, signature, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
        __atomic_store_n(&site->id, event->site, __ATOMIC_RELEASE);
}

/* Sets the event's size, and returns a hash of its keys' addresses and types: 0 if a key's text
 * could change. */
HOT uint64_t measure(struct trc_event *event, uint32_t *text_sizes)
{
    uint64_t signature = 0, is_literal = 1;
    size_t room = TRC_MAX_EVENT_TEXT;
    for (size_t i = 0; i < event->count; i++) {
        const struct trc_arg *arg = &event->args[i];
        signature = (signature ^ signature >> 32 ^ ((uintptr_t)arg->key << 3 | arg->type)) *
                    0x9e3779b97f4a7c15;
        is_literal &= arg->key_is_literal;
        if (arg->type != TRC_STRING_) {
            event->size += sizeof arg->bits;
            continue;
        }
        size_t size = size_of(arg->text, arg->bits, room);
        event->shortened += size > room;
        text_sizes[i] = (uint32_t)TRC_MIN(size, room);
        room -= text_sizes[i];
        event->size += sizeof *text_sizes + text_sizes[i];
    }
    return is_literal ? signature | 1 : 0;
}

static __attribute__((noinline)) uint32_t record_anything(struct trc_site_ *site, int kind,
                                                          struct trc_arg name,
                                                          const struct trc_arg *args, size_t count,
                                                          uintptr_t frame)
{
    uint32_t generation = __atomic_load_n(&trc_generation_, __ATOMIC_ACQUIRE);
    if (!generation || trc_this_thread.is_muted)
        return 0;
    struct trc_event event =
        trc_plain_event(kind, site ? __atomic_load_n(&site->id, __ATOMIC_ACQUIRE) : 0, 0);
    event.args = args;
    event.count = TRC_MIN(count, TRC_MAX_KEYS);
    event.shortened = (uint32_t)(count - event.count);
    uint32_t text_sizes[event.count + 1];
    event.text_sizes = text_sizes;
    uint64_t signature = measure(&event, text_sizes);
    if (!event.site || __atomic_load_n(&site->signature, __ATOMIC_RELAXED) != signature)
        identify(&event, site, signature, name.text, name.bits);
    event.ticks = kind == TRC_ANNOTATE_ ? 0 : trc_ticks();
    if (event.shortened || !append(&event, generation, frame))
        return trc_record_slowly(event, frame);
    return trc_this_thread.has_spill ? clear_spill(generation, frame) : generation;
}

/* The same for a place in the program that has recorded the same keys before, which is usual. */
HOT bool record_known(const struct trc_site_ *site, int kind, const struct trc_arg *args,
                      size_t count, uint32_t generation, uintptr_t frame)
{
    uint32_t text_sizes[USUAL_ARG_COUNT];
    struct trc_event event = trc_plain_event(kind, __atomic_load_n(&site->id, __ATOMIC_ACQUIRE), 0);
    if (unlikely(!event.site || trc_clock_kind == TRC_CLOCK_SYSTEM))
        return false;
    event.ticks = kind == TRC_ANNOTATE_ ? 0 : trc_counter_ticks();
    event.args = args;
    event.count = count;
    event.text_sizes = text_sizes;
    return measure(&event, text_sizes) == __atomic_load_n(&site->signature, __ATOMIC_RELAXED) &&
           !event.shortened && append(&event, generation, frame);
}

uint64_t trc_record_(struct trc_site_ *site, int kind, const char *name, size_t name_size,
                     const struct trc_arg *args, size_t count)
{
    uint32_t generation = current_generation();
    if (!site || count > USUAL_ARG_COUNT ||
        !record_known(site, kind, args, count, generation, FRAME()))
        return record_anything(site, kind, trc_value_(TRC_STRING_, name_size, name), args, count,
                               FRAME());
    return unlikely(trc_this_thread.has_spill) ? clear_spill(generation, FRAME()) : generation;
}
