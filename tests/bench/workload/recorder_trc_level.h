/* trc, with every span above the default level. */
#include "trc_control.h"

#define SPAN(index, name) TRC_SCOPE_AT(3, name)
