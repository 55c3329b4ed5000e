/* C++ names, and exceptions. */
#include "traced.h"

namespace shop
{
struct Guard {
    __attribute__((noinline)) ~Guard()
    {
        leaf();
    }
};

template <typename Value> APART Value fail(Value value)
{
    throw value;
}

APART void buy(int)
{
    Guard guard;
    fail(1);
}

APART void buy(const char *)
{
    fail(1.0);
}
} // namespace shop

static void throws()
{
    for (int round = 0; round < 4; round++) {
        try {
            round % 2 ? shop::buy(round) : shop::buy("");
        } catch (int) {
            leaf();
        } catch (double) {
            continue;
        }
    }
}

MAIN(CASE(throws))
