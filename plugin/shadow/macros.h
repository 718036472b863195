/* Macros through which the shadow compile sees more than the real one. */
#ifndef VOUCH_SHADOW_MACROS_H
#define VOUCH_SHADOW_MACROS_H

namespace vouch
{

/* Call just before parsing. Asserts that NDEBUG removes become ghost code, which a run may enter
   but never leaves. Under optimisation, `__builtin_constant_p` of a variable goes either way. */
void macros_start();
/* They hold code that was parsed without barriers. */
void ignore_precompiled_headers();
/* Whether `__builtin_constant_p` is sure to give all that it can give in the real compile. */
bool constant_p_is_faithful();

} // namespace vouch

#endif
