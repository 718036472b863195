#include "analysis/inference/facts.h"

const struct fact *facts_new(struct store *store)
{
    struct fact *start = STORE_NEW(store, struct fact, 1);
    start->early = start;
    return start;
}

const struct fact *facts_find(const struct fact *facts, enum fact_kind kind,
                              const struct form *form)
{
    uint32_t before = 0;
    FOR_EACH_SUMMAND(item, form)
    before = MAX(before, item->atom->facts_before);
    FOR_EACH_FACT_AFTER(fact, facts, before)
        if (fact->form == form && fact->kind == kind)
            return fact;
    return NULL;
}

static const struct fact *push(struct store *store, const struct fact *facts, struct fact model)
{
    struct fact *fact = STORE_NEW(store, struct fact, 1);
    *fact = model;
    fact->older = facts;
    fact->depth = facts->depth + 1;
    fact->number = ++store->fact_count;
    fact->early = fact->depth <= FIRST_FACTS ? fact : facts->early;
    fact->signature = model.form ? model.form->signature : 0;
    return fact;
}

/* Over the integers, 4 * x < 4 * y gives x + 1 <= y. */
static const struct form *tighten(struct store *store, struct form bound)
{
    if (!bound.count || bound.is_too_large || form_range(&bound).high <= 0)
        return NULL;
    int64_t divisor = form_divisor(&bound);
    bound.constant += divisor - 1;
    draft_divide(&bound, divisor);
    return store_form(store, &bound);
}

const struct fact *facts_add(struct store *store, const struct fact *facts, struct fact fact)
{
    if (fact.join)
        return push(store, facts, fact);
    if (fact.kind == FACT_AT_MOST)
        fact.form = tighten(store, *fact.form);
    store->work += facts_work(facts);
    return !fact.form || facts_find(facts, fact.kind, fact.form) ? facts : push(store, facts, fact);
}

const struct fact *facts_add_bound(struct store *store, const struct fact *facts,
                                   struct form at_most_zero)
{
    return facts_add(store, facts, (struct fact){.kind = FACT_AT_MOST, .form = &at_most_zero});
}

static const struct fact *common_tail(const struct fact *first, const struct fact *second)
{
    while (first != second)
        if (first->depth > second->depth)
            first = first->older;
        else
            second = second->older;
    return first;
}

static bool is_on_every_way(struct store *store, const struct join *join, const struct fact *wanted)
{
    for (uint32_t way = 1; way < join->count; way++) {
        const struct fact *fact = join->ways[way];
        store->work += (fact->depth - join->common->depth) / 16;
        while (fact != join->common && (fact->form != wanted->form || fact->kind != wanted->kind))
            fact = fact->older;
        if (fact == join->common)
            return false;
    }
    return true;
}

const struct fact *facts_intersect(struct store *store, struct join *join)
{
    join->common = join->ways[0];
    for (uint32_t way = 1; way < join->count; way++)
        join->common = common_tail(join->common, join->ways[way]);
    const struct fact *facts = join->common;
    for (const struct fact *fact = join->ways[0]; fact != join->common; fact = fact->older)
        if (fact->form && is_on_every_way(store, join, fact))
            facts = push(store, facts, *fact);
    return push(store, facts, (struct fact){.kind = FACT_PASSED, .join = join});
}
