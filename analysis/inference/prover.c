/* Upper bounds of a form, by eliminating its atoms one at a time. */
#include <string.h>

#include "analysis/inference/facts.h"

enum {
    MOST_RELATIONS = 8, /* tried for one atom */
    MOST_USES = 2,      /* of one relation */
    MOST_REMEMBERED = 16,
    DEEPEST = 5, /* relations in one derivation */
    PROOF_STEPS = 160,
    RANGE_STEPS = 16,
    LARGEST_SCALE = 1 << 20,
    SMALL_BOUND = 16,
    LOOSE_BOUND = 1 << 20
};

/* What bounds one atom from above; or with `is_lower`, its negation. */
struct bounds {
    wide_signed constant;
    const struct atom *atom;
    bool is_lower;
    uint32_t count;
    const struct fact *relations[MOST_RELATIONS];
};

struct search {
    struct store *store;
    const struct fact *facts;
    int steps;
    bool is_unaided;
    bool skips_loose; /* bounds as weak as those that rule out an overflow */
    uint32_t deepest;
    bool is_cut; /* a deeper search would try more */
    const struct fact *used[DEEPEST];
    wide_signed best, enough;
    struct bounds *remembered;
    uint32_t remembered_count;
    /* Only for an estimate. */
    atom_test *may_stay;
    void *data;
    bool must_divide;
    wide_signed loosest; /* constant bound that it may use */
    struct estimate *estimate;
    uint32_t found_at; /* the depth of its first derivation */
};

/* Of two that differ only in their constant, the tighter is kept. */
static void add_relation(struct bounds *bounds, const struct fact *fact)
{
    const struct form *form = fact->form;
    for (uint32_t index = 0; index < bounds->count; index++) {
        const struct form *known = bounds->relations[index]->form;
        if (known->count != form->count ||
            memcmp(known->summands, form->summands, form->count * sizeof(struct summand)) != 0)
            continue;
        if (form->constant > known->constant)
            bounds->relations[index] = fact;
        return;
    }
    if (bounds->count < MOST_RELATIONS)
        bounds->relations[bounds->count++] = fact;
}

static void collect_bounds(struct search *search, struct bounds *bounds)
{
    const struct atom *atom = bounds->atom;
    uint64_t bit = (uint64_t)1 << atom->number % 64;
    bounds->constant = bounds->is_lower ? -atom->range.low : atom->range.high;
    bounds->count = 0;
    search->store->work += facts_work(search->facts);
    FOR_EACH_FACT_AFTER(fact, search->facts, atom->facts_before) {
        if (!(fact->signature & bit) || fact->kind != FACT_AT_MOST ||
            (search->is_unaided && fact->check))
            continue;
        int64_t factor = form_factor(fact->form, atom);
        if (!factor || (factor < 0) != bounds->is_lower)
            continue;
        if (fact->form->count == 1)
            bounds->constant = MIN(bounds->constant, -fact->form->constant);
        else if (!search->skips_loose || fact->form->constant >= -LOOSE_BOUND)
            add_relation(bounds, fact);
    }
}

/* NULL once the search has met too many atoms. */
static const struct bounds *find_bounds(struct search *search, struct summand item)
{
    struct bounds *bounds = search->remembered;
    for (; bounds < search->remembered + search->remembered_count; bounds++)
        if (bounds->atom == item.atom && bounds->is_lower == (item.factor < 0))
            return bounds;
    if (search->remembered_count == MOST_REMEMBERED)
        return NULL;
    search->remembered_count++;
    bounds->atom = item.atom;
    bounds->is_lower = item.factor < 0;
    collect_bounds(search, bounds);
    return bounds;
}

static const struct summand *newest_to_go(const struct search *search, const struct form *form)
{
    const struct summand *newest = NULL;
    FOR_EACH_SUMMAND(item, form)
    if ((!newest || item->atom->birth >= newest->atom->birth) &&
        !(search->may_stay && search->may_stay(search->data, item->atom)))
        newest = item;
    return newest;
}

/* The search goes on, since a slightly longer derivation may give the same with a lower constant.
 */
static bool accept_estimate(struct search *search, struct estimate estimate)
{
    if (form_divisor(&estimate.form) % estimate.scale == 0) {
        draft_divide(&estimate.form, estimate.scale);
        estimate.scale = 1;
    }
    if (estimate.scale != 1 && search->must_divide)
        return false;
    struct form gain = draft_sum(&search->estimate->form, -1, &estimate.form, 0);
    if (!search->found_at)
        search->found_at = search->deepest;
    else if (gain.count || gain.constant <= 0 || estimate.scale != search->estimate->scale)
        return false;
    *search->estimate = estimate;
    return false;
}

static bool descend(struct search *search, const struct estimate *estimate, uint32_t depth);

static bool try_constant(struct search *search, const struct estimate *estimate,
                         struct summand item, wide_signed bound, uint32_t depth)
{
    if (ABS(bound) >= (search->may_stay ? search->loosest : UNBOUNDED) ||
        (search->skips_loose && bound > LOOSE_BOUND))
        return false;
    struct estimate next = *estimate;
    struct form constant = draft_number(bound);
    draft_add_atom(&next.form, item.atom, -item.factor);
    draft_add(&next.form, &constant, ABS(item.factor));
    return descend(search, &next, depth);
}

static bool try_relation(struct search *search, const struct estimate *estimate,
                         struct summand item, const struct fact *fact, uint32_t depth)
{
    int uses = 0;
    for (uint32_t index = 0; index < depth; index++)
        uses += search->used[index] == fact;
    if (uses == MOST_USES)
        return false;
    int64_t factor = form_factor(fact->form, item.atom);
    int64_t divisor = common_divisor(factor, item.factor), growth = ABS(factor) / divisor;
    if (growth > LARGEST_SCALE / estimate->scale)
        return false;
    struct estimate next = {estimate->form, estimate->scale * growth};
    draft_add(&next.form, &estimate->form, growth - 1);
    draft_add(&next.form, fact->form, -ABS(item.factor) / divisor);
    search->used[depth] = fact;
    return descend(search, &next, depth + 1);
}

/* True ends the search. */
static bool descend(struct search *search, const struct estimate *estimate, uint32_t depth)
{
    if (estimate->form.is_too_large)
        return false;
    wide_signed high = search->may_stay ? UNBOUNDED : form_range(&estimate->form).high;
    if (high < UNBOUNDED)
        search->best = MIN(search->best, floor_divide(high, estimate->scale));
    if (search->best <= search->enough)
        return true;
    const struct summand *item = newest_to_go(search, &estimate->form);
    if (!item)
        return search->may_stay && accept_estimate(search, *estimate);
    const struct bounds *bounds = search->steps-- > 0 ? find_bounds(search, *item) : NULL;
    search->store->work++;
    if (!bounds)
        return false;
    if (try_constant(search, estimate, *item, bounds->constant, depth))
        return true;
    search->is_cut |= bounds->count && depth == search->deepest;
    for (uint32_t index = 0; index < bounds->count && depth < search->deepest; index++)
        if (try_relation(search, estimate, *item, bounds->relations[index], depth))
            return true;
    return false;
}

/* Short derivations first. */
static bool deepen(struct search *search, const struct form *form)
{
    struct bounds remembered[MOST_REMEMBERED];
    search->remembered = remembered;
    search->remembered_count = 0;
    search->is_cut = true;
    bool has_ended = false;
    for (search->deepest = 1; search->deepest <= DEEPEST && search->is_cut && !has_ended;
         search->deepest++) {
        search->is_cut = false;
        has_ended = descend(search, &(struct estimate){*form, 1}, 0) ||
                    (search->found_at && search->deepest > search->found_at);
    }
    search->remembered = NULL;
    return has_ended;
}

static bool prove(struct store *store, const struct fact *facts, struct form form, bool is_unaided)
{
    struct interval range = form_range(&form);
    if (range.high <= 0 || range.low > 0)
        return range.high <= 0;
    struct search search = {
        store, facts, PROOF_STEPS, is_unaided, form.constant > -LOOSE_BOUND, .best = UNBOUNDED};
    return deepen(&search, &form);
}

bool facts_prove(struct store *store, const struct fact *facts, struct form form)
{
    return prove(store, facts, form, false);
}

bool facts_prove_unaided(struct store *store, const struct fact *facts, struct form form)
{
    return prove(store, facts, form, true);
}

bool facts_prove_within(struct store *store, const struct fact *facts, const struct form *form,
                        struct interval range)
{
    return facts_prove(store, facts, draft_sum(store->zero, -1, form, range.low)) &&
           facts_prove(store, facts, draft_sum(store->zero, 1, form, -range.high));
}

static wide_signed maximum(struct store *store, const struct fact *facts, struct form form)
{
    if (!form.count && !form.is_too_large)
        return form.constant;
    struct search search = {store, facts, RANGE_STEPS, .best = UNBOUNDED,
                            .enough = form_range(&form).low};
    deepen(&search, &form);
    return search.best;
}

struct interval facts_range(struct store *store, const struct fact *facts, const struct form *form)
{
    struct interval range = {-maximum(store, facts, draft_sum(store->zero, -1, form, 0)),
                             maximum(store, facts, *form)};
    /* No run comes here, so any range will do; but callers rely on one that is not empty. */
    return range.low <= range.high ? range : form_range(form);
}

bool facts_estimate(struct store *store, const struct fact *facts, struct form form,
                    atom_test *may_stay, void *data, bool must_divide, struct estimate *estimate)
{
    /* That an index is below a length says more than that it fits in a byte. */
    static const wide_signed loosest[] = {SMALL_BOUND, LOOSE_BOUND};
    for (size_t turn = 0; turn < G_N_ELEMENTS(loosest); turn++) {
        struct search search = {store,
                                facts,
                                PROOF_STEPS,
                                .skips_loose = true,
                                .best = UNBOUNDED,
                                .enough = -UNBOUNDED,
                                .may_stay = may_stay,
                                data,
                                must_divide,
                                loosest[turn],
                                estimate};
        *estimate = (struct estimate){0};
        deepen(&search, &form);
        if (search.found_at)
            return true;
    }
    return false;
}
