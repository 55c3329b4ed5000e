/* Built several times over, with NAME as the name of its static function. */
#include "traced.h"

#ifndef NAME
#define NAME hidden
#endif

APART void NAME(void)
{
    __asm__ volatile("");
}

void enter_library(void);
void enter_library(void)
{
    NAME();
}

#ifndef WITHOUT_CONSTRUCTOR
__attribute__((constructor)) static void load(void)
{
    NAME();
}
#endif

__attribute__((destructor)) static void unload(void)
{
    NAME();
}
