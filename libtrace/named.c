/* The entry points that take a name or a handle at run time, and those for frames and flows. */
#include "libtrace/append.h"
#include "libtrace/record.h"
#include "libtrace/registry.h"
#include "libtrace/session.h"
#include "libtrace/site.h"
#include "libtrace/traceme.h"

#include <errno.h>

/* The check makes a handle that was made up or overwritten show. */
static trc_handle handle_of_site(uint32_t site)
{
    return (uint64_t)(site * 0x9e3779b1U + 0x85ebca6bU) << 32 | site;
}

static bool is_handle(trc_handle handle)
{
    return handle == handle_of_site((uint32_t)handle);
}

static struct trc_text name_of_site(uint32_t site)
{
    return site ? trc_registry_text(trc_registry_label_of_site(site)) : trc_text_of("");
}

trc_handle trc_handle_of(const char *name)
{
    struct trc_event event = trc_plain_event(TRC_KIND_SPAN, 0, 0);
    trc_site_identify(&event, trc_bare_name(trc_name_text(name, TRC_UNTIL_NUL_)), NULL, 0);
    return event.site ? handle_of_site(event.site) : 0;
}

static __attribute__((noinline)) void skip_handle(trc_handle handle, uintptr_t frame)
{
    if (!is_handle(handle))
        trc_count_misuse();
    trc_record_skip(is_handle(handle) ? trc_name_hash(name_of_site((uint32_t)handle))
                                      : (uint32_t)handle | 1,
                    frame);
}

void trc_begin_handle(trc_handle handle)
{
    if (!trc_generation())
        return;
    if (is_handle(handle) && TRC_KEEPS_(1))
        trc_record_begin((uint32_t)handle, TRC_FRAME_MARK());
    else
        skip_handle(handle, TRC_FRAME_MARK());
}

void trc_begin(const char *name)
{
    if (!trc_generation() || trc_this_thread.is_muted)
        return;
    if (!TRC_KEEPS_(1)) {
        trc_skip_(name, TRC_UNTIL_NUL_);
        return;
    }
    struct trc_event_request request = {.kind = TRC_KIND_SPAN,
                                        .name = trc_name_text(name, TRC_UNTIL_NUL_),
                                        .frame = TRC_FRAME_MARK()};
    bool is_plain =
        !trc_traceme_has_metadata(request.name) && request.name.size <= TRC_MAX_LABEL_SIZE;
    uint32_t site = is_plain ? trc_registry_span_site(request.name) : 0;
    if (site)
        trc_record_begin(site, request.frame);
    else
        trc_record_request(&request);
}

/* How many open spans, skipped ones too, lie inside the innermost one with this name; or -1. */
static int64_t count_inside(const struct trc_recording_thread *thread, const struct trc_text *name,
                            uint32_t name_hash)
{
    uint32_t depth = thread->depth, skipped = TRC_MIN(thread->skipped_count, TRC_MAX_OPEN_SPANS);
    for (int64_t inside = 0; depth || skipped; inside++) {
        if (skipped && thread->nesting->skipped[skipped - 1].depth == depth) {
            if (thread->nesting->skipped[--skipped].name_hash == name_hash)
                return inside;
            continue;
        }
        if (!depth)
            break;
        uint32_t site = thread->nesting->sites[--depth];
        if (name && trc_text_equal(name_of_site(site), *name))
            return inside;
    }
    return -1;
}

/* Where the names of the innermost spans are not known, the end is taken to be theirs: among
 * dropped spans, in a handler that has interrupted a record, and for those that a parent process
 * began. */
static int end_by_name(const struct trc_text *name, uint32_t name_hash, uintptr_t frame)
{
    const struct trc_recording_thread *thread = &trc_this_thread;
    int64_t inside =
        thread->generation == trc_generation() ? count_inside(thread, name, name_hash) : -1;
    if (thread->busy || thread->dropped_depth || (inside < 0 && thread->inherited_depth))
        inside = 0;
    if (inside < 0) {
        trc_count_misuse();
        return -ENOENT;
    }
    for (; inside > 0; inside--)
        trc_record_end(TRC_SITE_PARTIAL_END, frame);
    trc_record_end(TRC_SITE_END, frame);
    return 0;
}

int trc_end_named(const char *name)
{
    if (!trc_generation())
        return 0;
    struct trc_text bare = trc_bare_name(trc_name_text(name, TRC_UNTIL_NUL_));
    bare.size = TRC_MIN(bare.size, TRC_MAX_LABEL_SIZE);
    return end_by_name(&bare, trc_name_hash(bare), TRC_FRAME_MARK());
}

static __attribute__((noinline)) int end_unusual_handle(trc_handle handle, uintptr_t frame)
{
    if (!is_handle(handle)) {
        end_by_name(NULL, (uint32_t)handle | 1, frame);
        return -EINVAL;
    }
    struct trc_text name = name_of_site((uint32_t)handle);
    return end_by_name(&name, trc_name_hash(name), frame);
}

int trc_end_handle(trc_handle handle)
{
    const struct trc_recording_thread *thread = &trc_this_thread;
    uint32_t generation = trc_generation();
    if (!generation)
        return 0;
    if (thread->generation != generation || thread->depth <= thread->floor ||
        handle_of_site(thread->nesting->sites[thread->depth - 1]) != handle)
        return end_unusual_handle(handle, TRC_FRAME_MARK());
    trc_record_end(TRC_SITE_END, TRC_FRAME_MARK());
    return 0;
}

trc_activity trc_activity_begin(const char *name)
{
    return TRC_LEVEL_IS_ON(1) ? trc_record_(NULL, TRC_ACTIVITY_, name, TRC_UNTIL_NUL_, NULL, 0) : 0;
}

int trc_add_span(const char *name, int64_t duration_ns)
{
    if (duration_ns < 0 || duration_ns > TRC_MAX_TIME_NS / 2) {
        trc_count_misuse();
        return -EINVAL;
    }
    struct trc_event_request request = {.kind = TRC_KIND_ACTIVITY,
                                        .name = trc_name_text(name, TRC_UNTIL_NUL_),
                                        .begin = TRC_BEGIN_IS_DURATION | (uint64_t)duration_ns,
                                        .frame = TRC_FRAME_MARK()};
    return TRC_LEVEL_IS_ON(1) ? trc_activity_end(trc_record_request(&request)) : 0;
}

static void mark(struct trc_site_ *place, const char *name, struct trc_arg value, uintptr_t frame)
{
    if (TRC_LEVEL_IS_ON(1))
        trc_record_request(&(struct trc_event_request){place, TRC_KIND_INSTANT, trc_text_of(name),
                                                       &value, 1, .is_mark = true, .frame = frame});
}

/* Frames are counted from the start of each recording, during a pause too. */
void trc_frame(void)
{
    static struct trc_site_ place;
    if (trc_generation())
        mark(&place, TRC_FRAME_NAME,
             TRC_ARG("number", __atomic_add_fetch(&trc_session.frame_count, 1, __ATOMIC_RELAXED)),
             TRC_FRAME_MARK());
}

void trc_flow_out(uint64_t id)
{
    static struct trc_site_ place;
    mark(&place, TRC_FLOW_OUT_NAME, TRC_ARG("id", id), TRC_FRAME_MARK());
}

void trc_flow_in(uint64_t id)
{
    static struct trc_site_ place;
    mark(&place, TRC_FLOW_IN_NAME, TRC_ARG("id", id), TRC_FRAME_MARK());
}
