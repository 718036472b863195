/* What policy iteration tracks at each cut point, and how that is refined in stages. Each stage
   starts from the counterexamples to induction of the checks that are still open: their
   constraints become templates, and their variables decide what else is synthesised. */
#ifndef VOUCH_LPI_PRECISION_H
#define VOUCH_LPI_PRECISION_H

#include "analysis/engine/task.h"
#include "analysis/lpi/template.h"

struct measure {
    struct linear linear;
    struct quantity quantity;
    uint32_t places[TEMPLATE_SIZE]; /* of its variables among the site's */
    bool has_congruence;
};

/* The precision of one cut point. */
struct site {
    GArray *variables; /* of term_id */
    GArray *measures;  /* of struct measure; the first are the variables themselves, in order */
    GArray *splitters; /* of term_id: states that differ on one of these are kept apart */
};

static inline const struct measure *site_measure(const struct site *site, uint32_t index)
{
    return &g_array_index(site->measures, struct measure, index);
}

/* What the counterexamples have taught so far. */
struct guidance {
    GArray *templates; /* of struct linear, the most promising first */
    GArray *focus;     /* of term_id: variables, the closest to a failure first */
    GArray *splitters; /* of term_id */
};

void guidance_init(struct guidance *guidance);
void guidance_release(struct guidance *guidance);

/* Unsatisfiable when no invariant can help an open check; unknown when the budget ran out. */
enum answer guidance_learn(struct guidance *guidance, struct task *task, struct solver *solver);

uint32_t precision_stage_count(void);

/* One struct site for each block, or NULL when the stage has nothing new to try. */
GArray *precision_of_stage(struct task *task, const struct guidance *guidance, uint32_t stage);

/* Appends the terms that the block's exits are made of, operands first. */
void block_collect_exits(const struct terms *terms, const struct block *block,
                         struct term_map *seen, GArray *found);

#endif
