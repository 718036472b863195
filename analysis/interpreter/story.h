/* Collects the events of a counterexample, and cuts them down to what a reader can follow. */
#ifndef VOUCH_INTERPRETER_STORY_H
#define VOUCH_INTERPRETER_STORY_H

#include "analysis/results/results.h"

/* Takes over `events`, which are in order and end with the failure. The result keeps the start,
   the end and the events of memory, and has EVENT_OMITTED for each stretch that it leaves out. */
GArray *story_shorten(GArray *events);

#endif
