// Records only under TRC_OUTPUT.
#include "every_macro.h"

#include <string>
#include <string_view>

static void record_and_throw()
{
    const std::string owned("with\0zero", 9);
    const std::string_view part = std::string_view("part of a text").substr(0, 4);
    TRC_SCOPE(std::string("temporary ") + "name", TRC_ARG("string", owned), TRC_ARG("view", part),
              TRC_ARG("temporary", std::string(40, 't')));
    TRC_INSTANT(part);
    throw 1;
}

int main()
{
    record_every_macro();
    try {
        record_and_throw();
    } catch (int) {
        TRC_INSTANT("caught");
    }
}
