/* Whether a claim holds in a state of a finished pass, outright or under premises. */
#ifndef VOUCH_INFERENCE_JUDGE_H
#define VOUCH_INFERENCE_JUDGE_H

#include "analysis/inference/premises.h"
#include "analysis/inference/values.h"

struct judgement {
    struct pass *pass;
    bool may_assume;     /* it may add to `premises` */
    bool writes;         /* the claim is about a write */
    bool may_avoid_path; /* a premise may rule out the path to a claim that is plainly false */
    int splits;          /* that are left */
    struct premises premises;
    check_id given; /* the latest check that it leans on */
};

enum {
    MOST_SPLITS = 12
};

/* When it fails, the judgement has not changed but for `splits`. */
bool judge_truth(struct judgement *judgement, const struct fact *facts, const struct form *truth);
/* Without premises. */
bool judge_proves(struct pass *pass, const struct fact *facts, const struct form *truth);
/* An upper bound of the number that a contract could name, or NULL. */
const struct form *judge_bound(struct judgement *judgement, const struct fact *facts,
                               struct form number);
/* Judges the truth on each way into the newest join that `form` depends on. */
bool judge_by_ways(struct judgement *judgement, const struct fact *facts, const struct form *truth,
                   const struct form *form);

/* access.c: for an atom of a kind from ATOM_VALID on. */
bool judge_access(struct judgement *judgement, const struct fact *facts, const struct atom *access);

#endif
