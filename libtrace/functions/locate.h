/* Finds the libtrc that the program has, shared or static, so that functions and marked spans go
 * into one recording. */
#ifndef TRC_LIBTRACE_FUNCTIONS_LOCATE_H
#define TRC_LIBTRACE_FUNCTIONS_LOCATE_H

#include "libtrace/function_spans.h"

/* Loads libtrc if the program has none. Returns NULL after printing why. */
const struct trc_function_recorder *trc_locate_recorder(void);

#endif
