/* For the programs that test_functions.py builds with -finstrument-functions. Each takes the name
 * of a case, whose function is then the root of the trace. */
#ifndef TESTS_PROGRAMS_FUNCTIONS_TRACED_H
#define TESTS_PROGRAMS_FUNCTIONS_TRACED_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNTRACED __attribute__((no_instrument_function))
#define APART static __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

/* The compiler must then keep the array in the frame. */
#define KEEP(array) __asm__ volatile("" : : "r"(array) : "memory")

struct traced_case {
    const char *name;
    void (*run)(void);
};

#define CASE(function) {#function, function}

#define MAIN(...)                                                                                  \
    UNTRACED int main(int count, char **words)                                                     \
    {                                                                                              \
        static const struct traced_case cases[] = {__VA_ARGS__};                                   \
        for (size_t i = 0; count > 1 && i < sizeof cases / sizeof *cases; i++)                     \
            if (strcmp(words[1], cases[i].name) == 0)                                              \
                return cases[i].run(), 0;                                                          \
        return 2;                                                                                  \
    }

APART __attribute__((unused)) void leaf(void)
{
    __asm__ volatile("");
}

#endif
