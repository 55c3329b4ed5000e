#include "format/array.h"

bool trc_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = TRC_MAX(needed, *capacity + *capacity / 2 + 4);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
