/* From truths to facts, and back. */
#include "analysis/inference/values.h"

enum {
    HEAVIEST_SPLIT = 64
};

static struct form negated(const struct pass *pass, const struct form *number, wide_signed plus)
{
    return draft_sum(pass->store->zero, -1, number, plus);
}

static bool is_nonzero(struct pass *pass, const struct fact *facts, const struct form *number)
{
    return facts_prove(pass->store, facts, negated(pass, number, 1)) ||
           facts_prove(pass->store, facts, draft_sum(number, 1, pass->store->one, 0));
}

/* A pointer through which a byte was valid has an object, even if that has ended since. */
static bool has_object(const struct fact *facts, const struct form *pointer)
{
    const struct atom *base = form_base(pointer);
    if (!base)
        return false;
    FOR_EACH_FACT_AFTER(fact, facts, base->facts_before)
        if (fact->signature & base->signature && fact->kind == FACT_HOLDS &&
            truth_is_positive(fact->form)) {
            const struct atom *atom = truth_atom(fact->form);
            if (atom->kind == ATOM_VALID && form_base(atom->operands[0]) == base &&
                form_range(atom->operands[1]).low > 0)
                return true;
        }
    return false;
}

static bool is_connective(const struct atom *atom)
{
    return atom->kind == ATOM_BOTH && atom->weight <= HEAVIEST_SPLIT;
}

static bool is_linear(const struct atom *atom)
{
    return atom->kind <= ATOM_AT_MOST;
}

/* What is not positive exactly when the truth holds. */
static struct form bound_of(const struct pass *pass, const struct form *truth)
{
    const struct atom *atom = truth_atom(truth);
    if (atom->kind != ATOM_AT_MOST)
        return negated(pass, truth, 1);
    return truth_is_positive(truth) ? *atom->operands[0] : negated(pass, atom->operands[0], 1);
}

bool truth_follows(struct pass *pass, const struct fact *facts, const struct form *truth)
{
    struct store *store = pass->store;
    if (!truth->count)
        return truth->constant;
    const struct atom *atom = truth_atom(truth);
    const struct form *first = atom->operands[0], *second = atom->operands[1];
    bool is_positive = truth_is_positive(truth);
    if (is_linear(atom))
        return facts_prove(store, facts, bound_of(pass, truth));
    store->work += facts_work(facts);
    if (facts_find(facts, FACT_HOLDS, truth))
        return true;
    if (atom->kind == ATOM_ZERO)
        return is_positive ? facts_prove_within(store, facts, first, (struct interval){0})
                           : is_nonzero(pass, facts, first);
    if (is_connective(atom) && is_positive)
        return truth_follows(pass, facts, first) && truth_follows(pass, facts, second);
    if (is_connective(atom))
        return truth_follows(pass, facts, form_negation(store, first)) ||
               truth_follows(pass, facts, form_negation(store, second));
    return atom->kind == ATOM_NULL && !is_positive && has_object(facts, first);
}

static const struct fact *add_bound(struct pass *pass, const struct fact *facts, struct fact claim,
                                    struct form bound)
{
    claim.kind = FACT_AT_MOST;
    claim.form = &bound;
    return facts_add(pass->store, facts, claim);
}

static const struct fact *assume_part(struct pass *pass, const struct fact *facts,
                                      struct fact claim, const struct form *part)
{
    claim.form = part;
    return assume_truth(pass, facts, claim);
}

/* A number that is not 0 moves off a bound of 0. */
static const struct fact *assume_nonzero(struct pass *pass, const struct fact *facts,
                                         struct fact claim, const struct form *number)
{
    if (facts_prove(pass->store, facts, negated(pass, number, 0)))
        return add_bound(pass, facts, claim, negated(pass, number, 1));
    if (facts_prove(pass->store, facts, *number))
        return add_bound(pass, facts, claim, draft_sum(number, 1, pass->store->one, 0));
    return facts_add(pass->store, facts, claim);
}

static const struct fact *assume_not_both(struct pass *pass, const struct fact *facts,
                                          struct fact claim, const struct atom *both)
{
    for (int side = 0; side < 2; side++)
        if (truth_follows(pass, facts, both->operands[side]))
            return assume_part(pass, facts, claim,
                               form_negation(pass->store, both->operands[!side]));
    return facts_add(pass->store, facts, claim);
}

const struct fact *assume_truth(struct pass *pass, const struct fact *facts, struct fact claim)
{
    const struct form *truth = claim.form;
    if (!facts || !truth->count)
        return truth->constant ? facts : NULL;
    const struct atom *atom = truth_atom(truth);
    const struct form *first = atom->operands[0];
    bool is_positive = truth_is_positive(truth);
    claim.kind = FACT_HOLDS;
    if (is_connective(atom) && is_positive)
        return assume_part(pass, assume_part(pass, facts, claim, first), claim, atom->operands[1]);
    if (is_connective(atom))
        return assume_not_both(pass, facts, claim, atom);
    if (atom->kind < ATOM_VALID && truth_follows(pass, facts, form_negation(pass->store, truth)))
        return NULL;
    if (is_linear(atom))
        return add_bound(pass, facts, claim, bound_of(pass, truth));
    if (atom->kind != ATOM_ZERO)
        return facts_add(pass->store, facts, claim);
    if (!is_positive)
        return assume_nonzero(pass, facts, claim, first);
    return add_bound(pass, add_bound(pass, facts, claim, *first), claim, negated(pass, first, 0));
}

const struct fact *assume_consequences(struct pass *pass, const struct fact *facts,
                                       uint64_t signature)
{
    const struct fact *known = facts;
    FOR_EACH_FACT(fact, facts)
        if (known && fact->signature & signature && fact->kind == FACT_HOLDS &&
            !truth_is_positive(fact->form) && truth_atom(fact->form)->kind == ATOM_BOTH)
            known = assume_truth(pass, known, *fact);
    return known;
}
