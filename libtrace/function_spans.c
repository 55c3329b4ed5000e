#include "libtrace/function_spans.h"

#include "libtrace/policy.h"
#include "libtrace/record.h"
#include "libtrace/site.h"

#define SPELL(number) SPELL_AS_IT_IS(number)
#define SPELL_AS_IT_IS(number) #number

/* Of a call in a signal handler that has interrupted a record, where the nesting is out of reach.
 */
constexpr uint32_t UNKNOWN_HEIGHT = UINT32_MAX;

static trc_settle *settle; /* atomic */

static trc_mark mark_of(uint32_t generation, uint32_t height)
{
    return (trc_mark)height << 32 | generation;
}

/* How many spans are open, recorded or not. */
static uint32_t height_of(const struct trc_recording_thread *thread)
{
    return thread->generation != trc_generation()
               ? 0
               : thread->depth + thread->skipped_count + thread->dropped_depth +
                     thread->spill_depth + thread->spill_dropped_depth;
}

/* The first call in a forked child makes its recording start. A function that is left out has no
 * place in the nesting at all, unlike a span that the program marks, since its end is known. */
TRC_APART void begin_slowly(uint32_t site, trc_mark *mark, uintptr_t frame)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    struct trc_event event = trc_plain_event(TRC_KIND_SPAN, site, 0);
    uint32_t generation = trc_generation();
    if (!generation || thread->is_muted || !TRC_KEEPS_(1))
        return;
    bool is_in_reach = trc_regain_ring(thread, frame);
    if (trc_policy_skips(&event, trc_depth_for_policy(thread)))
        return;
    if (is_in_reach)
        trc_ring_note_depth(thread);
    *mark = mark_of(generation, is_in_reach ? height_of(thread) + 1 : UNKNOWN_HEIGHT);
    trc_record_kept(&event, frame);
}

TRC_HOT void begin_kept(uint32_t site, trc_mark *mark, uintptr_t frame, uint32_t generation)
{
    trc_ring_note_depth(&trc_this_thread);
    *mark = mark_of(generation, trc_this_thread.depth + 1);
    trc_record_plain(TRC_KIND_SPAN, site, generation, frame);
}

/* The first verdict on a name takes the lock, after which a signal handler may run. */
TRC_APART void begin_by_name(uint32_t site, trc_mark *mark, uintptr_t frame, uint32_t generation)
{
    if (trc_policy_skips_name(site))
        return;
    if (trc_is_ready(&trc_this_thread, generation))
        begin_kept(site, mark, frame, generation);
    else
        begin_slowly(site, mark, frame);
}

static void begin(uint32_t site, trc_mark *mark, uintptr_t frame)
{
    const struct trc_recording_thread *thread = &trc_this_thread;
    uint64_t gate = TRC_POLICY(function_gate);
    if (!trc_is_ready(thread, gate) ||
        TRC_UNLIKELY(thread->skipped_count | thread->dropped_depth || !TRC_KEEPS_(1)))
        begin_slowly(site, mark, frame);
    else if (TRC_UNLIKELY(thread->depth >= TRC_POLICY(max_depth)))
        return;
    else if (TRC_UNLIKELY(TRC_POLICY(filters_names)))
        begin_by_name(site, mark, frame, (uint32_t)gate);
    else
        begin_kept(site, mark, frame, (uint32_t)gate);
}

TRC_APART void end_slowly(trc_mark mark, uintptr_t frame, uint32_t end_site)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    uint32_t generation = (uint32_t)mark, height = (uint32_t)(mark >> 32);
    if (!generation || generation != trc_generation())
        return;
    bool is_in_reach = trc_regain_ring(thread, frame);
    int64_t inside = height == UNKNOWN_HEIGHT ? 0 : (int64_t)height_of(thread) - height;
    for (; inside >= 0; inside--) {
        if (is_in_reach)
            trc_ring_note_depth(thread);
        trc_record_end_by_policy(inside ? TRC_SITE_PARTIAL_END : end_site, generation, frame);
    }
}

static void end(trc_mark mark, uintptr_t frame)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    uint64_t gate = TRC_POLICY(function_gate);
    if (!trc_is_ready(thread, gate) || TRC_UNLIKELY(thread->skipped_count) ||
        TRC_UNLIKELY(mark != mark_of((uint32_t)gate, thread->depth) || thread->dropped_depth)) {
        end_slowly(mark, frame, TRC_SITE_END);
        return;
    }
    trc_ring_note_depth(thread);
    trc_record_plain(TRC_EVENT_END, TRC_SITE_END, (uint32_t)gate, frame);
}

static void abandon(trc_mark mark, uintptr_t frame)
{
    end_slowly(mark, frame, TRC_SITE_PARTIAL_END);
}

static bool is_listening(void)
{
    return trc_generation() && !trc_this_thread.is_muted;
}

static uint32_t site_of(const char *name)
{
    struct trc_event event = trc_plain_event(TRC_KIND_SPAN, 0, 0);
    trc_site_identify(&event, trc_name_text(name, TRC_UNTIL_NUL_), NULL, 0);
    return event.site;
}

static trc_mark innermost_mark(uintptr_t frame)
{
    trc_settle *function = __atomic_load_n(&settle, __ATOMIC_ACQUIRE);
    return function ? function(frame) : 0;
}

static void settle_calls(uintptr_t frame)
{
    innermost_mark(frame);
}

static bool allow_end(uintptr_t frame)
{
    trc_mark mark = innermost_mark(frame);
    return !mark || trc_this_thread.busy ||
           mark != mark_of(trc_generation(), height_of(&trc_this_thread));
}

static void attach(trc_settle *function)
{
    static const struct trc_function_guards guards = {settle_calls, allow_end};
    __atomic_store_n(&settle, function, __ATOMIC_RELEASE);
    __atomic_store_n(&trc_function_guards, &guards, __ATOMIC_RELEASE);
    trc_policy_expect_functions();
    if (!trc_generation() && !trc_this_thread.is_muted)
        trc_start(NULL, NULL);
}

__attribute__((used)) const struct trc_function_recorder trc_function_recorder = {
    attach, is_listening, site_of, begin, end, abandon};

/* clang-format off */
__asm__(".pushsection .note.trc, \"a\", %note\n"
        ".balign 4\n"
        ".long 4, 4, " SPELL(TRC_RECORDER_NOTE_TYPE) "\n"
        ".asciz \"" TRC_RECORDER_NOTE_NAME "\"\n"
        ".long trc_function_recorder - .\n"
        ".popsection");
/* clang-format on */
