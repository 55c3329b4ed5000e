/* The least that any tracer does: for each event, a clock read and a store to cached memory. */
#include "clock.h"
#include "external.h"

enum {
    RING_EVENTS = 1024
};

static _Thread_local struct {
    uint64_t position;
    volatile uint64_t events[RING_EVENTS];
} ring;

INLINE unsigned store_event(unsigned code)
{
    ring.events[ring.position++ % RING_EVENTS] = read_ticks() << 8 | code;
    return code;
}

INLINE void end_span(const unsigned *code)
{
    (void)code;
    store_event(NAME_COUNT);
}

#define SPAN(index, name)                                                                          \
    __attribute__((cleanup(end_span), unused)) const unsigned open_span = store_event(index)
