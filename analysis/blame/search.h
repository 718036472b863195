/* Looks for a run that fails a suspect's check in the way that the suspect says. The search is
   depth first, takes the side of each branch that is nearer to its goal, and goes back to each
   branch only a few times, so that its work grows with the size of the code and not with its paths.
 */
#ifndef VOUCH_BLAME_SEARCH_H
#define VOUCH_BLAME_SEARCH_H

#include "analysis/blame/track.h"
#include "analysis/blame/suspect.h"

/* Takes the scenario, which the solver has just made, and says whether it is the run. */
typedef bool search_judge(void *data, const struct scenario *scenario);

struct quest {
    const struct suspect *suspect;
    /* The calls from a harness to the suspect's function. With none, the search starts in that
       function in any state, and ends at the first path that does not evidently contradict itself.
     */
    const GArray *route;
    function_id earlier; /* the harness of a call that comes before the route's, or none */
    uint32_t retries;    /* how often it may go back to one branch */
    struct smt *smt;
    search_judge *judge;
    void *data;
};

enum search_end {
    SEARCH_FOUND,
    SEARCH_REFUTED,   /* every path that it would look at contradicts itself */
    SEARCH_CUT_SHORT, /* by the number of retries or the track's budget */
};

enum search_end search_run(struct track *track, struct shapes *shapes, const struct quest *quest);

#endif
