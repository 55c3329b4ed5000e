/* Which meters there are, and what a list of their names means. */
#ifndef TRC_LIBTRACE_METER_TABLE_H
#define TRC_LIBTRACE_METER_TABLE_H

#include "format/error.h"
#include "format/model.h"

/* The meters that are not perf events. Those follow, and the raw ones come last. */
enum {
    TRC_METER_CPU,
    TRC_METER_USER,
    TRC_METER_SYSTEM,
    TRC_METER_FAULTS,
    TRC_METER_MAJOR_FAULTS,
    TRC_METER_SWITCHES,
    TRC_METER_INVOLUNTARY_SWITCHES,
    TRC_METER_RSS,
    TRC_FIRST_PERF_METER
};

enum {
    TRC_NAMED_METERS = 25,
    TRC_MAX_METER_VALUES = 32,
    TRC_MAX_CHOSEN_METERS = TRC_MAX_METER_VALUES - 1 /* one value says that others were scaled */
};

#define TRC_SCALED_KEY TRC_METER_PREFIX "scaled"

/* A set of meters, as a bit for each index. */
typedef uint64_t trc_meter_set;
#define TRC_METER_BIT(index) ((trc_meter_set)1 << (index))

static inline unsigned trc_meter_set_take_first(trc_meter_set *set)
{
    unsigned index = (unsigned)__builtin_ctzll(*set);
    *set &= *set - 1;
    return index;
}

struct trc_meter {
    char key[40];
    const char *family; /* another name that chooses it, or NULL */
    uint32_t perf_type;
    uint64_t perf_config;
};

/* A row never changes once a set has named it. */
extern struct trc_meter trc_meter_table[64];

static inline const char *trc_meter_name(unsigned index)
{
    return trc_meter_table[index].key + sizeof TRC_METER_PREFIX - 1;
}

/* Whether `list` is a valid value of TRC_METERS. It touches no state. */
bool trc_meters_check(const char *list, struct trc_error *error);

/* The meters of a valid list. It adds rows for new raw codes, so calls must not overlap; those for
 * which the table has no room are named in `unavailable`. */
trc_meter_set trc_meter_set_of(const char *list, char *unavailable, size_t unavailable_size);

/* Adds to a list of names with commas between, if the whole name fits. */
void trc_meter_list_append(char *list, size_t size, const char *name);

#endif
