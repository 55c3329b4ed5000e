#include "cmd/export/colour.h"

#include "format/hash.h"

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
