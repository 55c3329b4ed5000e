#include "cmd/export/colour.h"

#include "format/array.h"
#include "format/hash.h"

#include <math.h>

uint32_t trc_colour_of(struct trc_text name)
{
    static const struct {
        uint32_t least;
        uint32_t choices;
    } channels[] = {{225, 31}, {120, 111}, {50, 71}};
    uint64_t hash = trc_hash(name.bytes, name.size);
    uint32_t colour = 0;
    for (size_t i = 0; i < TRC_COUNT_OF(channels); i++, hash >>= 16)
        colour = colour << 8 | (channels[i].least + (uint16_t)hash % channels[i].choices);
    return colour;
}

uint32_t trc_colour_at_rank(size_t rank)
{
    static const uint32_t first[] = {0x6aa6f0, 0xf5a04c, 0x62c492, 0xee7f86, 0xb299ec, 0xe8cd55,
                                     0x5cc8d8, 0xea9bd0, 0xa9cf62, 0xc9a283, 0x8f9fd6, 0xf7bfa0};
    if (rank < TRC_COUNT_OF(first))
        return first[rank];
    /* The rest are paler, and each hue is a golden angle from the last. */
    double hue = (double)rank * M_PI * (3 - sqrt(5)), lightness = 178 + 14 * (double)(rank % 3);
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 | (uint32_t)(lightness + 42 * cos(hue - channel * 2 * M_PI / 3));
    return colour;
}
