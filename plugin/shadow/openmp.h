/* OpenMP and OpenACC are not modelled, and their parsers refuse barriers. So the shadow compile
   ignores their pragmas, and notes the functions that hold one. */
#ifndef VOUCH_SHADOW_OPENMP_H
#define VOUCH_SHADOW_OPENMP_H

#include "plugin/shadow/gcc.h"

namespace vouch
{

/* Call before GCC registers its pragmas. */
void openmp_switch_off();
/* Call just before parsing. */
void openmp_watch();
bool uses_openmp(tree function);

} // namespace vouch

#endif
