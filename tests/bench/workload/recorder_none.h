/* No spans in the source: the untraced program, and the one that uftrace instruments. */
#include "external.h"

#define SPAN(index, name) ((void)0)
