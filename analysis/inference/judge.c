#include "analysis/inference/judge.h"

enum {
    MOST_BRANCHES_AVOIDED = 3,
    LARGEST_JUDGED = 48
};

static const struct fact *with(struct pass *pass, const struct fact *facts,
                               const struct form *truth)
{
    return assume_truth(pass, facts, (struct fact){.form = truth});
}

/* A bound with what came in for the joined numbers, which saves its proof a step. */
static const struct form *on_way(struct pass *pass, const struct form *truth,
                                 const struct join *join, uint32_t way)
{
    if (!truth->count || truth_atom(truth)->kind != ATOM_AT_MOST)
        return pass->store->zero;
    const struct form *number = truth_atom(truth)->operands[0];
    struct form draft = *number;
    FOR_EACH_SUMMAND(item, number)
    if (item->atom->kind == ATOM_JOINED && item->atom->join == join &&
        !item->atom->shape.is_pointer) {
        draft_add_atom(&draft, item->atom, -item->factor);
        draft_add(&draft, item->atom->incoming[way], item->factor);
    }
    const struct form *bound = truth_at_most(pass, draft);
    return truth_is_positive(truth) ? bound : form_negation(pass->store, bound);
}

bool judge_by_ways(struct judgement *judgement, const struct fact *facts, const struct form *truth,
                   const struct form *form)
{
    struct join *join = join_to_split(facts, form);
    if (!join || (judgement->splits -= (int)join->count) < 0)
        return false;
    for (uint32_t way = 0; way < join->count; way++) {
        const struct fact *taken = join_take_way(judgement->pass, facts, join, way);
        if (taken &&
            !truth_follows(judgement->pass, taken, on_way(judgement->pass, truth, join, way)) &&
            !judge_truth(judgement, taken, truth))
            return false;
    }
    return true;
}

struct staying {
    struct pass *pass;
    const struct fact *facts;
};

static bool may_stay(void *data, struct atom *atom)
{
    const struct staying *staying = data;
    const struct form *hoped =
        hope_form(staying->pass, staying->facts, form_from_atom(staying->pass->store, atom),
                  &(struct premises){0});
    bool is_wrapped_offset = atom->kind == ATOM_WRAP && atom->shape.is_signed &&
                             atom->shape.bits == staying->pass->unit->header.pointer_bits;
    return !atom->shape.is_pointer && !is_wrapped_offset && form_scope(hoped) != SCOPE_NONE;
}

static const struct form *estimate(struct judgement *judgement, const struct fact *facts,
                                   struct form number, bool must_divide, int64_t *scale)
{
    struct pass *pass = judgement->pass;
    struct estimate found;
    if (!facts_estimate(pass->store, facts, number, may_stay, &(struct staying){pass, facts},
                        must_divide, &found))
        return NULL;
    *scale = found.scale;
    return hope_form(pass, facts, store_form(pass->store, &found.form), &judgement->premises);
}

const struct form *judge_bound(struct judgement *judgement, const struct fact *facts,
                               struct form number)
{
    /* Counted in its own steps, a bound rounds down to a value that the number can have. */
    int64_t step = MAX(form_divisor(&number), 1);
    struct form bound = draft_number(number.constant);
    number.constant = 0;
    draft_divide(&number, step);
    const struct form *steps = estimate(judgement, facts, number, true, &(int64_t){0});
    if (steps)
        draft_add(&bound, steps, step);
    return steps ? store_form(judgement->pass->store, &bound) : NULL;
}

/* A premise that the path refutes would only hide that the check fails here. */
static bool require(struct judgement *judgement, const struct fact *facts, const struct form *truth)
{
    struct pass *pass = judgement->pass;
    return truth_follows(pass, facts, truth) ||
           (!truth_follows(pass, facts, form_negation(pass->store, truth)) &&
            premises_add_truth(pass, &judgement->premises, truth, false));
}

static bool require_estimate(struct judgement *judgement, const struct fact *facts,
                             const struct form *truth)
{
    struct pass *pass = judgement->pass;
    const struct form *number = truth_atom(truth)->operands[0];
    struct form bound =
        truth_is_positive(truth) ? *number : draft_sum(pass->store->one, -1, number, 0);
    int64_t scale;
    const struct form *found = estimate(judgement, facts, bound, false, &scale);
    return found && require(judgement, facts,
                            truth_at_most(pass, draft_sum(found, 0, pass->store->zero, 1 - scale)));
}

static bool assume_simple(struct judgement *judgement, const struct fact *facts,
                          const struct form *truth)
{
    struct judgement attempt = *judgement;
    const struct form *hoped = hope_form(judgement->pass, facts, truth, &attempt.premises);
    bool holds = require(&attempt, facts, hoped);
    if (!holds && truth_atom(truth)->kind == ATOM_AT_MOST) {
        attempt = *judgement;
        holds = require_estimate(&attempt, facts, truth);
    }
    if (holds)
        *judgement = attempt;
    return holds || judge_by_ways(judgement, facts, truth, hoped);
}

/* Which fact a proof used is not kept, so the latest check about the same atoms is named. */
static void note_given(struct judgement *judgement, const struct fact *facts,
                       const struct form *truth)
{
    const struct atom *atom = truth_atom(truth);
    const struct form *subject = atom->operands[0] ?: truth;
    FOR_EACH_FACT(fact, facts) {
        if (!fact->check || !(fact->signature & subject->signature))
            continue;
        bool is_related = fact->form == truth;
        FOR_EACH_SUMMAND(item, subject)
        is_related |= fact->kind == FACT_AT_MOST && form_factor(fact->form, item->atom);
        if (!is_related)
            continue;
        bool is_free =
            atom->kind == ATOM_AT_MOST &&
            facts_prove_unaided(judgement->pass->store, facts,
                                truth_is_positive(truth)
                                    ? *subject
                                    : draft_sum(judgement->pass->store->one, -1, subject, 0));
        judgement->given = is_free ? judgement->given : fact->check;
        return;
    }
}

static bool judge_simple(struct judgement *judgement, const struct fact *facts,
                         const struct form *truth)
{
    struct pass *pass = judgement->pass;
    facts = assume_consequences(pass, facts, truth->signature);
    if (!facts)
        return true;
    struct judgement strict = *judgement;
    strict.may_assume = false;
    if (truth_follows(pass, facts, truth) || judge_by_ways(&strict, facts, truth, truth)) {
        judgement->splits = strict.splits;
        note_given(judgement, facts, truth);
        return true;
    }
    if (!judgement->may_assume)
        judgement->splits = strict.splits;
    return judgement->may_assume && assume_simple(judgement, facts, truth);
}

static bool mentions_memory(const struct form *truth)
{
    const struct atom *atom = truth_atom(truth);
    return atom->kind >= ATOM_VALID ||
           (atom->kind == ATOM_BOTH && atom->weight < HEAVIEST &&
            (mentions_memory(atom->operands[0]) || mentions_memory(atom->operands[1])));
}

/* That one part is false, where the other is true. */
static bool judge_side(struct judgement *judgement, const struct fact *facts,
                       const struct atom *both, int side)
{
    struct pass *pass = judgement->pass;
    return judge_truth(judgement, with(pass, facts, both->operands[!side]),
                       form_negation(pass->store, both->operands[side]));
}

static bool judge_not_both(struct judgement *judgement, const struct fact *facts,
                           const struct form *truth)
{
    const struct atom *both = truth_atom(truth);
    if (mentions_memory(truth))
        return judge_side(judgement, facts, both, mentions_memory(both->operands[1]));
    if (truth_follows(judgement->pass, facts, truth))
        return true;
    bool may_assume = judgement->may_assume;
    judgement->may_assume = false;
    bool holds = judge_side(judgement, facts, both, 1) || judge_side(judgement, facts, both, 0);
    judgement->may_assume = may_assume;
    if (holds || !may_assume)
        return holds;
    if (truth_atom(both->operands[0])->kind == ATOM_SAME_OBJECT)
        return judge_truth(judgement, facts,
                           form_negation(judgement->pass->store, both->operands[0]));
    return assume_simple(judgement, facts, truth) || judge_side(judgement, facts, both, 1) ||
           judge_side(judgement, facts, both, 0);
}

/* The claim is false, so one of the last branches must go the other way. */
static bool avoid_path(struct judgement *judgement, const struct fact *facts)
{
    struct pass *pass = judgement->pass;
    int branches = 0;
    FOR_EACH_FACT(fact, facts) {
        if (fact->kind == FACT_PASSED && !branches) {
            bool holds = (judgement->splits -= (int)fact->join->count) >= 0;
            for (uint32_t way = 0; way < fact->join->count && holds; way++)
                holds = avoid_path(judgement, fact->join->ways[way]);
            return holds;
        }
        if (!fact->is_branch)
            continue;
        const struct form *taken =
            fact->kind == FACT_AT_MOST ? truth_at_most(pass, *fact->form) : fact->form;
        if (judge_truth(judgement, fact->older, form_negation(pass->store, taken)))
            return true;
        if (++branches == MOST_BRANCHES_AVOIDED)
            break;
    }
    return false;
}

static bool judge_parts(struct judgement *judgement, const struct fact *facts,
                        const struct form *truth)
{
    if (!truth->count) {
        bool may_avoid = judgement->may_avoid_path && judgement->may_assume;
        judgement->may_avoid_path = false;
        return truth->constant || (may_avoid && avoid_path(judgement, facts));
    }
    const struct atom *atom = truth_atom(truth);
    if (atom->kind >= ATOM_VALID)
        return truth_is_positive(truth) && judge_access(judgement, facts, atom);
    if (atom->kind != ATOM_BOTH || atom->weight > LARGEST_JUDGED)
        return judge_simple(judgement, facts, truth);
    if (!truth_is_positive(truth))
        return judge_not_both(judgement, facts, truth);
    return judge_truth(judgement, facts, atom->operands[0]) &&
           judge_truth(judgement, facts, atom->operands[1]);
}

bool judge_truth(struct judgement *judgement, const struct fact *facts, const struct form *truth)
{
    struct judgement attempt = *judgement;
    bool holds = !facts || judge_parts(&attempt, facts, truth);
    if (holds)
        *judgement = attempt;
    judgement->splits = attempt.splits;
    return holds;
}

bool judge_proves(struct pass *pass, const struct fact *facts, const struct form *truth)
{
    return judge_truth(&(struct judgement){pass, .splits = MOST_SPLITS / 2}, facts, truth);
}
