#include "analysis/inference/history.h"

#include "analysis/inference/loops.h"

struct moment *history_add(struct pass *pass, struct moment **chain, struct moment model)
{
    struct moment *moment = STORE_NEW(pass->store, struct moment, 1);
    *moment = model;
    moment->site = pass_next_site(pass);
    moment->time = ++pass->store->time;
    moment->scope = model.scope ?: SCOPE_NONE;
    moment->earlier = *chain;
    if (model.may_uninitialise && model.area.address && form_base(model.area.address))
        form_base(model.area.address)->is_spoilt = true;
    return *chain = moment;
}

static void visit(GPtrArray *pending, struct moment *moment, uint32_t walk,
                  const struct moment *until)
{
    if (!moment || moment->walk == walk || (until && moment->time <= until->time))
        return;
    moment->walk = walk;
    g_ptr_array_add(pending, moment);
}

GPtrArray *history_between(struct pass *pass, struct moment *from, const struct moment *until,
                           moment_test *stops, void *data, uint32_t limit)
{
    uint32_t walk = ++pass->inference->walks;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    visit(found, from, walk, until);
    guint kept = 0;
    for (guint index = 0; index < found->len; index++) {
        struct moment *moment = found->pdata[index];
        pass->store->work++;
        if (index > limit || (moment->kind == MOMENT_LOOP && !moment->loop->is_closed))
            return NULL;
        if (moment->kind != MOMENT_JOIN)
            found->pdata[kept++] = moment;
        if (moment->kind != MOMENT_JOIN && stops && stops(data, moment))
            continue;
        visit(found, moment->earlier, walk, until);
        for (uint32_t way = 0; way < moment->way_count; way++)
            visit(found, moment->ways[way], walk, until);
    }
    g_ptr_array_set_size(found, (gint)kept);
    return g_steal_pointer(&found);
}

target_set area_targets(const struct form *address)
{
    const struct atom *base = form_base(address);
    return base ? base->targets : TARGET_FOREIGN;
}

struct area area_new(struct pass *pass, const struct state *state, const struct form *address,
                     const struct form *size)
{
    struct area area = {address, size, {-UNBOUNDED, UNBOUNDED}, area_targets(address)};
    if (!size)
        return area;
    struct form first = form_past_base(address), last = draft_sum(&first, 1, size, -1);
    area.extent = facts_range(pass->store, state->facts, &first);
    if (size->count)
        area.extent.high = facts_range(pass->store, state->facts, &last).high;
    else if (area.extent.high < UNBOUNDED)
        area.extent.high += size->constant - 1;
    /* Offsets that are a whole address space apart meet. */
    if (!interval_within(area.extent, scalar_range(pass_word(pass, true))))
        area.extent = (struct interval){-UNBOUNDED, UNBOUNDED};
    return area;
}

static bool is_identified(const struct atom *base)
{
    return base->kind == ATOM_OBJECT || base->kind == ATOM_GLOBAL || base->kind == ATOM_ALLOCATION;
}

static bool is_fresh_for(const struct atom *first, const struct atom *second)
{
    return first->kind == ATOM_ALLOCATION && second->birth < first->birth;
}

bool bases_differ(const struct pass *pass, const struct atom *first, const struct atom *second)
{
    if (first == second)
        return false;
    /* Equal literals may be one object. */
    if (is_identified(first) && is_identified(second))
        return !(first->targets & second->targets & TARGET_READ_ONLY);
    if (is_fresh_for(first, second) || is_fresh_for(second, first))
        return true;
    for (guint index = 0; index < pass->apart->len; index++) {
        const struct atom *claim = pass->apart->pdata[index];
        const struct atom *left = form_base(claim->operands[0]);
        const struct atom *right = form_base(claim->operands[1]);
        if (claim->kind == ATOM_SAME_OBJECT &&
            ((left == first && right == second) || (left == second && right == first)))
            return true;
    }
    return false;
}

bool area_may_share_object(const struct pass *pass, const struct area *first,
                           const struct area *second)
{
    const struct atom *left = first->address ? form_base(first->address) : NULL;
    const struct atom *right = second->address ? form_base(second->address) : NULL;
    if (left && left == right)
        return true;
    return targets_meet(&pass->inference->targets, first->targets, second->targets) &&
           !(left && right && bases_differ(pass, left, right));
}

static bool lies_within(const struct area *area, const struct form *address,
                        const struct form *size)
{
    if (form_base(area->address) != form_base(address) || !area->size || size->count)
        return false;
    struct form start = form_past_base(address), gap = draft_sum(area->address, -1, address, 0);
    struct interval whole = {0, size->constant - 1};
    if (!start.count)
        return interval_within((struct interval){area->extent.low - start.constant,
                                                 area->extent.high - start.constant},
                               whole);
    return !gap.count && !gap.is_too_large && !area->size->count &&
           interval_within((struct interval){gap.constant, gap.constant + area->size->constant - 1},
                           whole);
}

static bool is_kept_apart(const struct pass *pass, const struct area *first,
                          const struct area *second)
{
    for (guint index = 0; index < pass->apart->len; index++) {
        const struct atom *claim = pass->apart->pdata[index];
        const struct form *const *parts = claim->operands;
        for (int side = 0; side < 4 && claim->kind == ATOM_APART; side += 2)
            if (lies_within(first, parts[side], parts[side + 1]) &&
                lies_within(second, parts[2 - side], parts[3 - side]))
                return true;
    }
    return false;
}

static bool ends_before(const struct area *first, const struct area *second)
{
    if (first->extent.high < second->extent.low)
        return true;
    if (!first->size || !second->size || first->size->count || second->size->count)
        return false;
    struct form gap = draft_sum(second->address, -1, first->address, 0);
    return !gap.count && !gap.is_too_large && gap.constant >= first->size->constant &&
           gap.constant + second->size->constant < INT32_MAX;
}

bool area_may_overlap(const struct pass *pass, const struct area *first, const struct area *second)
{
    if (!area_may_share_object(pass, first, second))
        return false;
    if (!first->address || !second->address)
        return true;
    if (form_base(first->address) == form_base(second->address))
        return !ends_before(first, second) && !ends_before(second, first);
    return !is_kept_apart(pass, first, second);
}

static bool is_within_reach(const struct pass *pass, const struct area *area)
{
    const struct atom *base = form_base(area->address);
    if (base && base->kind == ATOM_GLOBAL)
        return g_array_index(pass->inference->program->written_by_callbacks, bool, base->detail);
    return area->targets & pass->inference->targets.shared;
}

bool moment_may_write(const struct pass *pass, const struct moment *moment, const struct area *area)
{
    switch (moment->kind) {
    case MOMENT_WRITE:
        return area_may_overlap(pass, &moment->area, area);
    case MOMENT_ALLOCATE:
        return form_base(moment->area.address) == form_base(area->address);
    case MOMENT_OUTSIDE:
        return !moment->is_idle && is_within_reach(pass, area);
    default:
        return moment->kind == MOMENT_ANYTHING;
    }
}

bool moment_may_end(const struct pass *pass, const struct moment *moment, const struct area *area)
{
    const struct targets *targets = &pass->inference->targets;
    target_set blocks = targets->heap | TARGET_FOREIGN;
    switch (moment->kind) {
    case MOMENT_RELEASE:
        return area_may_share_object(pass, &moment->area, area);
    case MOMENT_OUTSIDE:
        return !moment->is_idle && area->targets & blocks & targets->shared;
    default:
        return moment->kind == MOMENT_ANYTHING && area->targets & blocks;
    }
}
