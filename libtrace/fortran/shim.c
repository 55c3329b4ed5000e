/* The macros of <trc.h> as functions, which trc.f90 declares. */
#include <trc.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

int trc_fortran_start(const char *path)
{
    return trc_start(*path ? path : NULL, NULL);
}

void trc_fortran_instant(const char *name)
{
    TRC_INSTANT(name);
}

void trc_fortran_count_integer(const char *name, int64_t number)
{
    TRC_COUNTER(name, number);
}

void trc_fortran_count_real(const char *name, double number)
{
    TRC_COUNTER(name, number);
}

void trc_fortran_annotate_integer(const char *key, int64_t number)
{
    TRC_ANNOTATE(TRC_ARG(key, number));
}

void trc_fortran_annotate_real(const char *key, double number)
{
    TRC_ANNOTATE(TRC_ARG(key, number));
}

void trc_fortran_annotate_logical(const char *key, int64_t truth)
{
    TRC_ANNOTATE(TRC_ARG(key, (bool)truth));
}

void trc_fortran_annotate_text(const char *key, const char *text)
{
    TRC_ANNOTATE(TRC_ARG(key, text));
}
