/* Records only under TRC_OUTPUT. */
#include "every_macro.h"

int main(void)
{
    record_every_macro();
    return 0;
}
