/* The one growable array. A zeroed array is empty. Macros that can allocate evaluate to false when
 * memory runs out, and may evaluate the array more than once. */
#ifndef TRC_FORMAT_ARRAY_H
#define TRC_FORMAT_ARRAY_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define TRC_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define TRC_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
#define TRC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TRC_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TRC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* -1, 0 or 1, for sorting. */
#define TRC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

bool trc_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

static inline bool trc_array_set_count(void *items, size_t *count, size_t wanted, size_t item_size)
{
    if (wanted > *count)
        memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return true;
}

/* Makes room for `needed` items in all. */
#define trc_array_reserve(array, needed)                                                           \
    ((needed) <= (array)->capacity ||                                                              \
     trc_array_grow(&(array)->items, &(array)->capacity, needed, sizeof *(array)->items))

/* Sets the count; new items are zeroed. For a table that is read before it is written, this beats
 * calloc(), whose pages would each fault twice, and interrupt the other cores the second time. */
#define trc_array_resize(array, wanted)                                                            \
    (trc_array_reserve(array, wanted) &&                                                           \
     trc_array_set_count((array)->items, &(array)->count, wanted, sizeof *(array)->items))

#define trc_array_push(array, ...)                                                                 \
    (trc_array_reserve(array, (array)->count + 1) &&                                               \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define trc_array_last(array) (&(array)->items[(array)->count - 1])

#define trc_array_sort(array, compare)                                                             \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

#define trc_array_free(array) (free((array)->items), (void)memset(array, 0, sizeof *(array)))

/* A loop in which `item` points to each item in turn. The array must not grow meanwhile. */
#define TRC_EACH(item, array)                                                                      \
    for (typeof(*(array)->items) *item = (array)->items;                                           \
         item && item < (array)->items + (array)->count; item++)

#endif
