/* Premises: the ACSL clauses under which a check is safe. */
#ifndef VOUCH_INFERENCE_PREMISES_H
#define VOUCH_INFERENCE_PREMISES_H

#include "analysis/inference/pass.h"

/* All but the first are clauses for a function without a body. */
enum premise_kind {
    PREMISE_REQUIRES,
    PREMISE_ENSURES,
    PREMISE_FREES_NOTHING,
    PREMISE_ASSIGNS_NOTHING
};

/* What is known of a premise once all callers are judged. A later one outweighs an earlier one. */
enum standing {
    STANDING_OPEN,
    STANDING_MET,       /* every call satisfies it */
    STANDING_UNDECIDED, /* it is up to this file's own code, and was not shown */
    STANDING_OUTSIDE,   /* it is up to code that this file cannot see */
};

/* Equal ones are the same pointer. */
struct premise {
    enum premise_kind kind;
    function_id function;
    const struct form *truth; /* for the first two kinds */
    bool writes;              /* its ATOM_VALID is \valid, not \valid_read */
    char *text;               /* the clause, without its keyword */
    bool is_adopted;
    bool is_needed; /* by a conditional check */
    enum standing standing;
    enum standing floor; /* the worst that a call has given it by itself */
    check_id given;      /* a check that a call leans on to satisfy it */
    GPtrArray *supports; /* of premises, on which the calls that were judged rely */
};

enum {
    MOST_PREMISES = 5
};

struct premises {
    uint32_t count;
    /* A value was replaced by what hope.c expects it to be. That is never part of a proof. */
    bool is_hopeful;
    struct premise *items[MOST_PREMISES];
};

GHashTable *premises_new_table(void);
/* These fail when there would be too many, or when ACSL cannot say it briefly. */
bool premises_add_all(struct premises *premises, const struct premises *more);
bool premises_add_promise(struct inference *inference, struct premises *premises,
                          enum premise_kind kind, function_id function);
bool premises_add_truth(struct pass *pass, struct premises *premises, const struct form *truth,
                        bool writes);
/* Makes them part of their functions' contracts, unless one contradicts what is there. */
bool premises_adopt(struct pass *pass, const struct premises *premises);
/* Whether the first makes the second superfluous in one contract. */
bool premise_subsumes(const struct premise *first, const struct premise *second);
/* The memory atom that a premise claims under its guards, or NULL. */
const struct atom *premise_access(const struct premise *premise);

/* hope.c: the form as it would be if the premises, to which it adds, held. It never fails, but may
   give the form itself. */
const struct form *hope_form(struct pass *pass, const struct fact *facts, const struct form *form,
                             struct premises *premises);
/* Adds that the two areas do not meet; with `is_whole`, that their objects differ. */
bool hope_apart(struct pass *pass, const struct area *first, const struct area *second,
                bool is_whole, struct premises *premises);
/* The area of a write or a release with its hoped-for address, or with none. */
struct area hope_area(struct pass *pass, const struct moment *moment, struct premises *premises);

#endif
