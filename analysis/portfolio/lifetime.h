/* Proves checks over a module's whole life: one harness starts from the initial state and calls any
   entry point, any number of times. The engines then find what ranges cannot say, such as relations
   between statics. That harness has every run only if outside code never gets control in the middle
   of a call, so other modules are left alone. */
#ifndef VOUCH_PORTFOLIO_LIFETIME_H
#define VOUCH_PORTFOLIO_LIFETIME_H

#include "analysis/modules/habits.h"
#include "analysis/portfolio/modular.h"

/* Works on the unknown and conditional checks whose operands are read from statics. `given` is as
   for analyse_own_state. */
void prove_over_lifetime(const struct modular *modular, struct habits *habits, uint64_t work,
                         check_id *given);

#endif
