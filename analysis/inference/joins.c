/* Where paths meet, and how a later step tells them apart again. */
#include "analysis/inference/values.h"

enum {
    MOST_WAYS_SPLIT = 8,
    MOST_WAY_FACTS = 48,
    HEAVIEST_SEARCHED = 32
};

static struct moment *join_chain(struct pass *pass, struct join *join, const struct state *ways,
                                 bool is_life)
{
    struct moment **latest = STORE_NEW(pass->store, struct moment *, join->count), *chain = NULL;
    bool differs = false;
    for (uint32_t way = 0; way < join->count; way++) {
        latest[way] = is_life ? ways[way].life : ways[way].memory;
        differs |= latest[way] != latest[0];
    }
    struct moment model = {MOMENT_JOIN, .ways = latest, .way_count = join->count, .join = join};
    return differs ? history_add(pass, &chain, model) : latest[0];
}

struct join *join_states(struct pass *pass, const struct state *ways, uint32_t count,
                         struct state *joined)
{
    struct join *join = STORE_NEW(pass->store, struct join, 1);
    *join = (struct join){pass_next_site(pass), ++pass->store->time, count,
                          .ways = STORE_NEW(pass->store, const struct fact *, count)};
    for (uint32_t way = 0; way < count; way++)
        join->ways[way] = ways[way].facts;
    joined->facts = facts_intersect(pass->store, join);
    joined->memory = join_chain(pass, join, ways, false);
    joined->life = join_chain(pass, join, ways, true);
    return join;
}

static const struct form *joined_atom(struct pass *pass, struct join *join, uint32_t site,
                                      struct scalar shape, const struct form **values)
{
    struct atom model = {ATOM_JOINED,
                         site,
                         shape,
                         .scope = SCOPE_NONE,
                         .birth = join->time,
                         .range = {UNBOUNDED, -UNBOUNDED},
                         .join = join,
                         .incoming = values};
    for (uint32_t way = 0; way < join->count; way++) {
        struct interval range = shape.is_pointer
                                    ? scalar_range(shape)
                                    : facts_range(pass->store, join->ways[way], values[way]);
        model.range =
            (struct interval){MIN(model.range.low, range.low), MAX(model.range.high, range.high)};
        if (shape.is_pointer && !form_is(values[way], 0))
            model.targets |= area_targets(values[way]);
    }
    struct interval whole = scalar_range(shape);
    model.range = (struct interval){CLAMP(model.range.low, whole.low, whole.high),
                                    CLAMP(model.range.high, whole.low, whole.high)};
    struct atom *atom = store_atom(pass->store, model);
    if (join->atom_count < MOST_JOINED)
        join->atoms[join->atom_count++] = atom;
    return form_from_atom(pass->store, atom);
}

/* Pointers with one base differ by a number of equal steps. */
static const struct form *join_offsets(struct pass *pass, struct join *join, uint32_t site,
                                       const struct form **values)
{
    const struct form *base = form_from_atom(pass->store, form_base(values[0]));
    int64_t stride = 0;
    for (uint32_t way = 0; way < join->count; way++) {
        struct form offset = form_past_base(values[way]);
        stride = common_divisor(common_divisor(stride, form_divisor(&offset)),
                                ABS(offset.constant) < INT32_MAX ? (int64_t)offset.constant : 1);
    }
    for (uint32_t way = 0; way < join->count; way++) {
        struct form offset = form_past_base(values[way]);
        draft_divide(&offset, stride);
        values[way] = store_form(pass->store, &offset);
    }
    const struct form *steps = joined_atom(pass, join, site, (struct scalar){0}, values);
    struct form pointer = draft_sum(base, stride, steps, 0);
    return store_form(pass->store, &pointer);
}

const struct form *join_values(struct pass *pass, struct join *join, uint32_t site,
                               struct scalar shape, const struct form **values)
{
    bool differs = false, has_one_base = shape.is_pointer && form_base(values[0]);
    for (uint32_t way = 0; way < join->count; way++) {
        differs |= values[way] != values[0];
        has_one_base &= form_base(values[way]) == form_base(values[0]);
    }
    if (!differs)
        return values[0];
    if (has_one_base)
        return join_offsets(pass, join, site, values);
    for (uint32_t way = 0; way < join->count; way++) {
        struct state state = {.facts = join->ways[way]};
        values[way] = value_exact(pass, &state, values[way], shape);
        join->ways[way] = state.facts;
    }
    return joined_atom(pass, join, site, shape, values);
}

static const struct fact *passage(const struct fact *facts, const struct join *join)
{
    FOR_EACH_FACT_AFTER(fact, facts, join->common->number)
        if (fact->join == join)
            return fact;
    return NULL;
}

int join_way_taken(const struct fact *facts, const struct join *join)
{
    const struct fact *fact = join->is_ever_chosen ? passage(facts, join) : NULL;
    return fact && fact->kind == FACT_CHOSEN ? (int)fact->way : -1;
}

static struct join *newer(struct join *first, struct join *second)
{
    return !first || (second && second->time > first->time) ? second : first;
}

static struct join *open_join_of(const struct fact *facts, const struct atom *atom)
{
    struct join *newest = NULL;
    if (atom->kind == ATOM_JOINED) {
        const struct fact *fact = passage(facts, atom->join);
        if (fact && fact->kind == FACT_CHOSEN)
            return join_to_split(facts, atom->incoming[fact->way]);
        return fact && atom->join->count <= MOST_WAYS_SPLIT ? atom->join : NULL;
    }
    for (int index = 0; index < MOST_ATOM_OPERANDS && atom->operands[index]; index++)
        if (atom->scope == SCOPE_NONE && atom->weight <= HEAVIEST_SEARCHED)
            newest = newer(newest, join_to_split(facts, atom->operands[index]));
    return newest;
}

struct join *join_to_split(const struct fact *facts, const struct form *form)
{
    struct join *newest = NULL;
    FOR_EACH_SUMMAND(item, form)
    newest = newer(newest, open_join_of(facts, item->atom));
    return newest;
}

static const struct fact *assume(struct pass *pass, const struct fact *facts,
                                 const struct form *truth)
{
    return assume_truth(pass, facts, (struct fact){.form = truth});
}

/* What is known of a joined truth holds for the one that came in. */
static const struct fact *pass_on(struct pass *pass, const struct fact *facts,
                                  const struct form *joined, const struct form *incoming)
{
    if (truth_follows(pass, facts, joined))
        return assume(pass, facts, incoming);
    return truth_follows(pass, facts, form_negation(pass->store, joined))
               ? assume(pass, facts, form_negation(pass->store, incoming))
               : facts;
}

static const struct fact *equate(struct pass *pass, const struct fact *facts, struct atom *atom,
                                 const struct form *incoming)
{
    const struct form *joined = form_from_atom(pass->store, atom);
    if (atom->shape.is_pointer)
        return pass_on(pass, facts, truth_null(pass, joined), truth_null(pass, incoming));
    if (incoming->count == 1 && truth_atom(incoming)->kind >= ATOM_AT_MOST)
        facts = pass_on(pass, facts, truth_nonzero(pass, joined), truth_nonzero(pass, incoming));
    return assume(pass, facts, truth_zero(pass, draft_sum(joined, -1, incoming, 0)));
}

const struct fact *join_take_way(struct pass *pass, const struct fact *facts, struct join *join,
                                 uint32_t way)
{
    for (uint32_t index = 0; index < join->atom_count && facts; index++)
        facts = equate(pass, facts, join->atoms[index], join->atoms[index]->incoming[way]);
    const struct fact *own[MOST_WAY_FACTS];
    uint32_t count = 0;
    for (const struct fact *fact = join->ways[way]; fact != join->common && count < MOST_WAY_FACTS;
         fact = fact->older)
        own[count++] = fact;
    while (facts && count--) {
        struct fact fact = *own[count];
        if (fact.is_branch && fact.kind == FACT_AT_MOST)
            fact.form = truth_at_most(pass, *fact.form);
        facts =
            fact.is_branch ? assume_truth(pass, facts, fact) : facts_add(pass->store, facts, fact);
    }
    join->is_ever_chosen = true;
    struct fact chosen = {.kind = FACT_CHOSEN, .join = join, .way = way};
    return facts ? facts_add(pass->store, facts, chosen) : NULL;
}

static bool has_constant(const struct join *join, const struct form *truth)
{
    for (uint32_t index = 0; index < join->atom_count; index++)
        for (uint32_t way = 0; way < join->count; way++)
            if (join->atoms[index]->signature & truth->signature &&
                !join->atoms[index]->incoming[way]->count)
                return true;
    return false;
}

const struct fact *join_narrow(struct pass *pass, const struct fact *facts,
                               const struct form *truth)
{
    struct join *join = facts ? join_to_split(facts, truth) : NULL;
    if (!join || !has_constant(join, truth))
        return facts;
    const struct fact *only = NULL;
    for (uint32_t way = 0; way < join->count; way++) {
        const struct fact *taken = join_take_way(pass, facts, join, way);
        if (taken && only)
            return facts;
        only = taken ?: only;
    }
    return join_narrow(pass, only, truth);
}

const struct form *join_resolve(struct pass *pass, const struct fact *facts,
                                const struct form *pointer)
{
    const struct atom *base = form_base(pointer);
    int way = base && base->kind == ATOM_JOINED ? join_way_taken(facts, base->join) : -1;
    if (way < 0)
        return pointer;
    struct form offset = form_past_base(pointer);
    return join_resolve(pass, facts, value_advance(pass, base->incoming[way], &offset));
}
