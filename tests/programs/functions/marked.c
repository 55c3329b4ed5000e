/* Marks spans of its own among the traced functions. */
#include "traced.h"

#include <setjmp.h>
#include <trc.h>

static jmp_buf target;

APART void jump(void)
{
    TRC_BEGIN("left");
    longjmp(target, 1);
}

APART void open_span(void)
{
    TRC_BEGIN("wrapped");
}

APART void close_span(void)
{
    TRC_END();
    leaf();
}

static void mixes(void)
{
    {
        TRC_SCOPE("scope", TRC_ARG("size", 1));
        TRC_SCOPE_AT(3, "off");
        leaf();
    }
    if (!setjmp(target))
        jump();
    {
        TRC_SCOPE("after");
        leaf();
    }
    open_span();
    leaf();
    close_span();
}

APART void restart(void)
{
    REQUIRE(trc_start("own.trc", &(struct trc_options){.level = 3}) == 0);
    TRC_BEGIN_AT(3, "new");
}

static void controls(void)
{
    restart();
    trc_pause();
    leaf();
    trc_resume();
    leaf();
    TRC_END();
}

MAIN(CASE(mixes), CASE(controls))
