/* A row for each span, already paired, for a database to load. For one thread only. */
#include <inttypes.h>
#include <stdio.h>

#include "clock.h"

enum {
    PENDING_ROWS = 65536
};

struct row {
    unsigned name;
    uint64_t begin_ns;
    uint64_t duration_ns;
};

/* Rows wait here, so that formatting them lengthens few spans. */
static struct row pending[PENDING_ROWS];
static size_t pending_count;
static FILE *table;

static void write_pending(void)
{
    for (const struct row *row = pending; row < pending + pending_count; row++)
        fprintf(table, "%s,%" PRIu64 ",%" PRIu64 "\n", names[row->name], row->begin_ns,
                row->duration_ns);
    pending_count = 0;
}

static void end_span(struct row *row)
{
    row->duration_ns = monotonic_ns() - row->begin_ns;
    pending[pending_count++] = *row;
    if (pending_count == PENDING_ROWS)
        write_pending();
}

#define SPAN(index, name)                                                                          \
    __attribute__((cleanup(end_span), unused)) struct row open_span = {index, monotonic_ns(), 0}

static bool recorder_start(const char *path)
{
    table = fopen(path, "w");
    return table && fputs("name,begin_ns,duration_ns\n", table) >= 0;
}

static bool recorder_stop(void)
{
    write_pending();
    return !ferror(table) && fclose(table) == 0;
}
