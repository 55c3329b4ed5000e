/* Has an instrumented malloc(), which must not be entered twice, and an indirect function. */
#include "traced.h"

static _Thread_local volatile int is_allocating;

void *__libc_malloc(size_t size);

APART void *take(size_t size)
{
    return __libc_malloc(size);
}

void *malloc(size_t size)
{
    REQUIRE(!is_allocating++);
    void *memory = take(size);
    is_allocating--;
    return memory;
}

static void (*choose(void))(void)
{
    return leaf;
}

void chosen(void) __attribute__((ifunc("choose")));

static void allocates(void)
{
    void *volatile memory = malloc(1);
    free(memory);
    chosen();
}

MAIN(CASE(allocates))
