/* Keeps the C parser from folding. Target hooks show it every operand, and each one that is not
   constant is hidden in a barrier, so that the tree keeps the operations of the source. */
#ifndef VOUCH_SHADOW_BARRIERS_H
#define VOUCH_SHADOW_BARRIERS_H

namespace vouch
{

/* Call once GCC's types exist. */
void barriers_start();
/* Call when parsing is over. */
void barriers_stop();

} // namespace vouch

#endif
