/* Built twice, with names of one length, so that the second tends to land where the first was. */
#include <trc.h>

void plugin_run(void)
{
    TRC_SCOPE(PLUGIN_NAME, TRC_ARG(PLUGIN_NAME, "literal"));
}
