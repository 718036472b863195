/* What a state can still reach. Everything else is dropped, and a block among it has leaked. */
#ifndef VOUCH_EXPLORER_SURVEY_H
#define VOUCH_EXPLORER_SURVEY_H

#include "analysis/explorer/search.h"

/* Forgets dead variables and lost regions. Gives the other regions, as a new array of region_id, in
   an order that depends only on the shape of the state. */
GArray *survey_state(struct search *search, struct state *state);

/* Reports the leak and clean-up checks that fail if the run ends here in that way. A block that
is already lost has leaked, however the run ends. */
void survey_leaks(struct search *search, struct state *state, enum ending ending);

#endif
