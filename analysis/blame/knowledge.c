#include "analysis/blame/knowledge.h"

#include <string.h>

static size_t size_for(uint32_t slot_count)
{
    return sizeof(struct knowledge) + slot_count * sizeof(struct estimate *);
}

struct knowledge *knowledge_new(uint32_t slot_count)
{
    struct knowledge *knowledge = g_malloc0(size_for(slot_count));
    knowledge->slot_count = slot_count;
    return knowledge;
}

struct knowledge *knowledge_copy(const struct knowledge *knowledge)
{
    return g_memdup2(knowledge, size_for(knowledge->slot_count));
}

void knowledge_inherit(struct knowledge *knowledge, const struct knowledge *caller)
{
    knowledge->refinement_count = caller->refinement_count;
    memcpy(knowledge->refinements, caller->refinements,
           caller->refinement_count * sizeof *caller->refinements);
}

static const struct refinement *find_refinement(const struct knowledge *knowledge, uint64_t atom)
{
    for (uint32_t index = 0; index < knowledge->refinement_count; index++)
        if (knowledge->refinements[index].atom == atom)
            return &knowledge->refinements[index];
    return NULL;
}

const struct estimate *knowledge_resolve(const struct knowledge *knowledge, struct pool *pool,
                                         const struct estimate *value)
{
    const struct refinement *known = find_refinement(knowledge, value->sum.atom);
    if (!known)
        return value;
    return known->before == value ? known->after : estimate_inform(pool, value, known->after);
}

void knowledge_refine(struct knowledge *knowledge, const struct estimate *before,
                      const struct estimate *after)
{
    if (!before->sum.atom)
        return;
    struct refinement *all = knowledge->refinements;
    const struct refinement *known = find_refinement(knowledge, before->sum.atom);
    struct refinement fresh = {before->sum.atom, before, after};
    if (known || knowledge->refinement_count == MOST_REFINEMENTS) {
        size_t gone = known ? (size_t)(known - all) : 0;
        if (known && sums_agree(known->before->sum, before->sum) &&
            known->before->bits == before->bits && known->before->is_signed == before->is_signed)
            fresh.before = known->before;
        memmove(all + gone, all + gone + 1, (--knowledge->refinement_count - gone) * sizeof *all);
    }
    all[knowledge->refinement_count++] = fresh;
}

/* Whether the run is still in the branch that found the value equal to a constant. */
static bool is_freshly_tested(const struct estimate *value)
{
    return (value->is_exact && value->low.basis == BASIS_TESTED) ||
           (value->is_sure_fault && value->fault.basis == BASIS_TESTED);
}

void knowledge_note_detour(struct knowledge *knowledge, uint32_t block)
{
    knowledge->detour = block + 1;
    knowledge->cell_count = 0;
    for (uint32_t index = 0; index < knowledge->refinement_count; index++) {
        struct refinement *refinement = &knowledge->refinements[index];
        if (is_freshly_tested(refinement->after))
            refinement->after = refinement->before;
    }
}

const struct estimate *knowledge_load(const struct knowledge *knowledge, struct sum address)
{
    for (uint32_t index = 0; index < knowledge->cell_count; index++)
        if (sums_agree(knowledge->cells[index].address, address))
            return knowledge->cells[index].value;
    return NULL;
}

void knowledge_store(struct knowledge *knowledge, struct sum address, const struct estimate *value)
{
    struct cell *cells = knowledge->cells;
    uint32_t gone = 0;
    while (gone < knowledge->cell_count && !sums_agree(cells[gone].address, address))
        gone++;
    gone %= MOST_CELLS;
    if (gone < knowledge->cell_count)
        memmove(cells + gone, cells + gone + 1, (--knowledge->cell_count - gone) * sizeof *cells);
    cells[knowledge->cell_count++] = (struct cell){address, value};
}

void knowledge_forget_object(struct knowledge *knowledge, uint64_t atom)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < knowledge->cell_count; index++)
        if (knowledge->cells[index].address.atom != atom)
            knowledge->cells[kept++] = knowledge->cells[index];
    knowledge->cell_count = kept;
}

struct meeting {
    const struct knowledge *sides[2];
    uint32_t excuses[2];
    struct pool *pool;
    uint16_t sources;
};

/* NULL stands for a value of which nothing is known. */
static const struct estimate *join_values(const struct meeting *meeting,
                                          const struct estimate *first,
                                          const struct estimate *second)
{
    if (first == second ||
        (first && second && first->sum.atom && sums_agree(first->sum, second->sum)))
        return first;
    const struct estimate *some = first ?: second, *sides[2] = {first, second};
    struct estimate nothing = {
        .bits = some->bits, .is_signed = some->is_signed, .is_pointer = some->is_pointer};
    for (int side = 0; side < 2; side++)
        sides[side] = sides[side] && sides[side]->bits == some->bits
                          ? knowledge_resolve(meeting->sides[side], meeting->pool, sides[side])
                          : &nothing;
    struct estimate *joined = estimate_join(meeting->pool, sides, meeting->excuses);
    estimate_renew(meeting->pool, joined);
    joined->sources |= meeting->sources;
    joined->test = 0;
    return joined;
}

static void join_cells(struct knowledge *knowledge, const struct meeting *meeting)
{
    const struct knowledge *other = meeting->sides[1];
    struct cell joined[2 * MOST_CELLS];
    uint32_t count = 0;
    for (int side = 0; side < 2; side++) {
        const struct knowledge *own = meeting->sides[side];
        for (uint32_t index = 0; index < own->cell_count; index++) {
            struct cell cell = own->cells[index];
            const struct estimate *twin = knowledge_load(side ? knowledge : other, cell.address);
            if (twin ? side
                     : !estimate_has_samples(knowledge_resolve(own, meeting->pool, cell.value)))
                continue;
            cell.value = side ? join_values(meeting, NULL, cell.value)
                              : join_values(meeting, cell.value, twin);
            joined[count++] = cell;
        }
    }
    knowledge->cell_count = MIN(count, MOST_CELLS);
    memcpy(knowledge->cells, joined + count - knowledge->cell_count,
           knowledge->cell_count * sizeof *joined);
}

static void join_refinements(struct knowledge *knowledge, const struct meeting *meeting)
{
    struct refinement joined[2 * MOST_REFINEMENTS];
    uint32_t count = 0;
    for (int side = 0; side < 2; side++) {
        const struct knowledge *own = meeting->sides[side];
        for (uint32_t index = 0; index < own->refinement_count; index++) {
            struct refinement refinement = own->refinements[index];
            const struct refinement *twin = find_refinement(meeting->sides[!side], refinement.atom);
            if (twin && side)
                continue;
            if (!twin || twin->after != refinement.after) {
                const struct estimate *values[2];
                values[side] = refinement.after;
                values[!side] = twin ? estimate_inform(meeting->pool, refinement.after, twin->after)
                                     : refinement.before;
                refinement.after = estimate_join(meeting->pool, values, meeting->excuses);
            }
            if (estimate_has_samples(refinement.after) || estimate_has_samples(refinement.before) ||
                refinement.after->is_not_null)
                joined[count++] = refinement;
        }
    }
    knowledge->refinement_count = MIN(count, MOST_REFINEMENTS);
    memcpy(knowledge->refinements, joined + count - knowledge->refinement_count,
           knowledge->refinement_count * sizeof *joined);
}

static uint32_t excuses_since(const struct knowledge *knowledge, uint32_t fork)
{
    return (knowledge->detour > fork + 1 ? EXCUSE_DETOUR : 0) |
           (knowledge->loop_exit > fork ? EXCUSE_LOOP : 0);
}

void knowledge_join(struct knowledge *knowledge, const struct knowledge *other, struct pool *pool,
                    uint32_t fork)
{
    knowledge->steering = MAX(knowledge->steering, other->steering);
    struct meeting meeting = {{knowledge, other},
                              {excuses_since(knowledge, fork), excuses_since(other, fork)},
                              pool,
                              SOURCE_FORMULA | SOURCE_RESULT |
                                  (knowledge->steering > fork ? SOURCE_STEERED : 0)};
    for (uint32_t slot = 0; slot < knowledge->slot_count; slot++) {
        const struct estimate **own = &knowledge->slots[slot], *twin = other->slots[slot];
        /* A variable that one side has not assigned is dead, since none is read before a write. */
        if (*own != twin)
            *own = *own && twin ? join_values(&meeting, *own, twin) : NULL;
    }
    join_cells(knowledge, &meeting);
    join_refinements(knowledge, &meeting);
    knowledge->detour = MIN(knowledge->detour, other->detour);
    knowledge->loop_exit = MIN(knowledge->loop_exit, other->loop_exit);
}
