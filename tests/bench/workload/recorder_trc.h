/* trc, as a program uses it. */
#include "trc_control.h"

#define SPAN(index, name) TRC_SCOPE(name)
#define SPAN_WITH(index, name, number, word)                                                       \
    TRC_SCOPE(name, TRC_ARG("bytes", number), TRC_ARG("path", words[word]))
