/* Uses every macro and value type, as C and as C++. test_macros.py lists the events. */
#ifndef TRC_TESTS_PROGRAMS_EVERY_MACRO_H
#define TRC_TESTS_PROGRAMS_EVERY_MACRO_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <trc.h>

static int evaluations;

static int evaluate(void)
{
    return ++evaluations;
}

#if defined __cplusplus || defined __clang__
typedef float other_float;
#else
__extension__ typedef _Float32 other_float;
#endif

static void record_values(void)
{
    const int8_t tiny = -8;
    const uint16_t small = 65535;
    const bool yes = true;
    const other_float other = 1.5F;
    char buffer[] = "copied";
    TRC_INSTANT("signed", TRC_ARG("tiny", tiny), TRC_ARG("int", -1), TRC_ARG("least", INT64_MIN));
    TRC_INSTANT("unsigned", TRC_ARG("small", small), TRC_ARG("size", sizeof tiny),
                TRC_ARG("most", UINT64_MAX));
    TRC_INSTANT("real", TRC_ARG("float", 0.5F), TRC_ARG("double", 0.1), TRC_ARG("long", 2.5L),
                TRC_ARG("other", other));
    TRC_INSTANT("bool", TRC_ARG("variable", yes), TRC_ARG("literal", false));
    TRC_SCOPE("string", TRC_ARG("literal", "text"), TRC_ARG("buffer", buffer));
    buffer[0] = '!';
}

static void record_named(const char *name, const char *key)
{
    TRC_SCOPE(name);
    TRC_INSTANT("keyed", TRC_ARG(key, 1));
    TRC_COUNTER(name, 2);
}

static void record_changing_names(void)
{
    char name[] = "name 0", key[] = "key 0";
    record_named(name, key);
    name[5] = key[4] = '1';
    record_named(name, key);
    trc_begin(name);
    name[0] = '!';
    trc_end();
}

static void record_every_macro(void)
{
    trc_thread_set_name("macros");
    TRC_FUNCTION();
    TRC_BEGIN("step", TRC_ARG("first", evaluate()), TRC_ARG("kept", 0));
    TRC_ANNOTATE(TRC_ARG("added", evaluate()), TRC_ARG("first", "replaced"));
    TRC_INSTANT("plain");
    TRC_COUNTER("whole", evaluate());
    TRC_COUNTER("fraction", -0.25);
    TRC_END();
    record_values();
    record_changing_names();
    printf("evaluations %d\n", evaluations);
}

#endif
