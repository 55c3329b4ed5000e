/* Records only under TRC_OUTPUT. */
#include "every_macro.h"

int main(void)
{
    record_every_macro();
#if __STDC_VERSION__ >= 202311L
    enum : uint64_t {
        MOST = UINT64_MAX
    } fixed = MOST;
    TRC_INSTANT("c23", TRC_ARG("pointer", nullptr), TRC_ARG("enum", fixed),
                TRC_ARG("bits", (unsigned _BitInt(64))MOST), TRC_ARG("few", (_BitInt(5)) - 3));
#endif
    return 0;
}
