#include "cmd/analysis/sieve.h"

static void drop_lowest_level(struct trc_sieve *sieve)
{
    if (sieve->least_level < sieve->counts.count)
        sieve->kept -= sieve->counts.items[sieve->least_level];
    sieve->least_level++;
}

void trc_sieve_shake(struct trc_sieve *sieve, size_t most)
{
    while (sieve->kept > most)
        drop_lowest_level(sieve);
    size_t count = 0;
    TRC_EACH(span, &sieve->spans)
        if (span->level >= sieve->least_level)
            sieve->spans.items[count++] = *span;
    sieve->spans.count = count;
}

bool trc_sieve_add(struct trc_sieve *sieve, struct trc_sifted_span span)
{
    if (span.level < sieve->least_level)
        return true;
    if (sieve->spans.count > sieve->most + sieve->most / 2)
        trc_sieve_shake(sieve, sieve->most);
    if ((span.level >= sieve->counts.count &&
         !trc_array_resize(&sieve->counts, (size_t)span.level + 1)) ||
        !trc_array_push(&sieve->spans, span))
        return false;
    sieve->counts.items[span.level]++;
    for (sieve->kept++; sieve->kept > sieve->most;)
        drop_lowest_level(sieve);
    return true;
}

bool trc_sieve_merge(struct trc_sieve *into, struct trc_sieve *from)
{
    while (into->least_level < from->least_level)
        drop_lowest_level(into);
    TRC_EACH(span, &from->spans)
        if (!trc_sieve_add(into, *span))
            return false;
    trc_sieve_free(from);
    trc_sieve_shake(into, into->most);
    return true;
}

void trc_sieve_free(struct trc_sieve *sieve)
{
    trc_array_free(&sieve->counts);
    trc_array_free(&sieve->spans);
}
