/* The portfolio's stage for a unit's own state. */
#ifndef VOUCH_PORTFOLIO_OWN_STATE_H
#define VOUCH_PORTFOLIO_OWN_STATE_H

#include "analysis/portfolio/modular.h"

/* Looks for call sequences that fail the unknown and conditional checks, and then tries to prove
   those that rest on static state. Sets `given`, by check, where a proof leans on another check. */
void analyse_own_state(const struct modular *modular, check_id *given);

#endif
