#include "analysis/domain/evaluator.h"

#include "analysis/domain/transfer.h"
#include "analysis/term/walk.h"

enum {
    /* Only small terms are split into cases: a test like `x < 0 || x > 9`, not a pointer's targets.
     */
    DEEPEST_CASE = 3,
    LARGEST_SPLIT = 16,
    /* After this many steps since the reset, no term is split or evaluated anew. */
    CAREFUL_STEPS = 20000,
    STEPS_PER_WORK = 2
};

struct slot {
    struct range range;
    term_id term;
    bool is_stale; /* a term below it has shrunk since it was evaluated */
};

/* What no case undoes about a slot. */
struct shape {
    uint32_t first_use; /* plus 1 */
    bool is_subscribed;
};

struct use {
    uint32_t user, next;
};

/* What a slot held before a case changed it. */
struct change {
    uint32_t index;
    struct slot slot;
};

struct evaluator {
    struct terms *terms;
    struct budget *budget;
    range_lookup *lookup;
    void *context;
    struct term_map index; /* a term's slot, plus 1 */
    GArray *slots, *shapes, *uses, *trail;
    uint32_t depth, steps;
    bool is_marked;
};

struct evaluator *evaluator_new(struct terms *terms, struct budget *budget)
{
    struct evaluator *evaluator = g_new0(struct evaluator, 1);
    evaluator->terms = terms;
    evaluator->budget = budget;
    evaluator->slots = g_array_new(FALSE, FALSE, sizeof(struct slot));
    evaluator->shapes = g_array_new(FALSE, FALSE, sizeof(struct shape));
    evaluator->uses = g_array_new(FALSE, FALSE, sizeof(struct use));
    evaluator->trail = g_array_new(FALSE, FALSE, sizeof(struct change));
    evaluator_reset(evaluator, NULL, NULL);
    return evaluator;
}

void evaluator_free(struct evaluator *evaluator)
{
    term_map_release(&evaluator->index);
    g_array_unref(evaluator->slots);
    g_array_unref(evaluator->shapes);
    g_array_unref(evaluator->uses);
    g_array_unref(evaluator->trail);
    g_free(evaluator);
}

void evaluator_reset(struct evaluator *evaluator, range_lookup *lookup, void *context)
{
    evaluator->lookup = lookup;
    evaluator->context = context;
    evaluator->steps = 0;
    evaluator->is_marked = false;
    g_array_set_size(evaluator->trail, 0);
    term_map_clear(&evaluator->index);
    g_array_set_size(evaluator->slots, 0);
    g_array_set_size(evaluator->shapes, 0);
    g_array_set_size(evaluator->uses, 0);
}

static struct slot *slot_at(const struct evaluator *evaluator, uint32_t index)
{
    return &g_array_index(evaluator->slots, struct slot, index);
}

static struct shape *shape_at(const struct evaluator *evaluator, uint32_t index)
{
    return &g_array_index(evaluator->shapes, struct shape, index);
}

static uint32_t slot_of(struct evaluator *evaluator, term_id term)
{
    uint32_t known = term_map_get(&evaluator->index, term);
    if (known)
        return known - 1;
    const struct term *node = &evaluator->terms->nodes[term];
    const struct range *given = node->op == TERM_VARIABLE && evaluator->lookup
                                    ? evaluator->lookup(evaluator->context, term)
                                    : NULL;
    struct slot slot = {given ? *given : range_full(node->width), term, node->operands[0]};
    g_array_append_val(evaluator->slots, slot);
    g_array_append_vals(evaluator->shapes, &(struct shape){0}, 1);
    term_map_set(&evaluator->index, term, evaluator->slots->len);
    return evaluator->slots->len - 1;
}

static uint32_t size_of(const struct terms *terms, term_id term, uint32_t size)
{
    const struct term *node = &terms->nodes[term];
    size += node->op != TERM_CONSTANT;
    for (int index = 0; index < 3 && node->operands[index] && size <= LARGEST_SPLIT; index++)
        size = size_of(terms, node->operands[index], size);
    return size;
}

/* Has the operands tell the slot when they shrink. */
static void subscribe(struct evaluator *evaluator, uint32_t index, const struct term *node)
{
    for (int side = 0; side < 3 && node->operands[side]; side++) {
        if (term_is_constant(evaluator->terms, node->operands[side]))
            continue;
        struct shape *operand = shape_at(evaluator, slot_of(evaluator, node->operands[side]));
        g_array_append_vals(evaluator->uses, &(struct use){index, operand->first_use}, 1);
        operand->first_use = evaluator->uses->len;
    }
    shape_at(evaluator, index)->is_subscribed = true;
}

static struct slot *changeable(struct evaluator *evaluator, uint32_t index)
{
    struct slot *slot = slot_at(evaluator, index);
    if (evaluator->depth || evaluator->is_marked) {
        struct change change = {index, *slot};
        g_array_append_val(evaluator->trail, change);
    }
    return slot;
}

static void update(struct evaluator *evaluator, uint32_t index, const struct range *range)
{
    struct slot *slot = changeable(evaluator, index);
    slot->range = *range;
    slot->is_stale = false;
    budget_spend(evaluator->budget, evaluator->steps++ % STEPS_PER_WORK == 0);
}

static void notify_users(struct evaluator *evaluator, uint32_t index)
{
    for (uint32_t next = shape_at(evaluator, index)->first_use; next;) {
        struct use use = g_array_index(evaluator->uses, struct use, next - 1);
        next = use.next;
        if (slot_at(evaluator, use.user)->is_stale)
            continue;
        changeable(evaluator, use.user)->is_stale = true;
        notify_users(evaluator, use.user);
    }
}

static bool may_split(const struct evaluator *evaluator, const struct term *node)
{
    uint32_t size = 0;
    for (int index = 0; index < 3 && node->operands[index]; index++)
        size = size_of(evaluator->terms, node->operands[index], size);
    return size <= LARGEST_SPLIT && evaluator->depth < DEEPEST_CASE &&
           evaluator->steps < CAREFUL_STEPS;
}

/* Returns the mark for end_case. */
static guint begin_case(struct evaluator *evaluator)
{
    evaluator->depth++;
    return evaluator->trail->len;
}

uint32_t evaluator_mark(struct evaluator *evaluator)
{
    evaluator->is_marked = true;
    evaluator->steps = 0;
    return evaluator->trail->len;
}

void evaluator_undo(struct evaluator *evaluator, uint32_t mark)
{
    for (guint index = evaluator->trail->len; index-- > mark;) {
        const struct change *change = &g_array_index(evaluator->trail, struct change, index);
        *slot_at(evaluator, change->index) = change->slot;
    }
    g_array_set_size(evaluator->trail, mark);
}

static void end_case(struct evaluator *evaluator, guint mark)
{
    evaluator_undo(evaluator, mark);
    evaluator->depth--;
}

static struct range branch_range(struct evaluator *evaluator, const struct term *node, bool taken)
{
    term_id branch = node->operands[taken ? 1 : 2];
    if (evaluator->depth || node->index_width || node->width == 1 ||
        term_is_constant(evaluator->terms, branch) || !may_split(evaluator, node))
        return evaluator_range(evaluator, branch);
    guint mark = begin_case(evaluator);
    struct range range = evaluator_assume(evaluator, node->operands[0], taken)
                             ? evaluator_range(evaluator, branch)
                             : range_empty(node->width);
    end_case(evaluator, mark);
    return range;
}

static struct range choice_range(struct evaluator *evaluator, const struct term *node)
{
    struct range condition = evaluator_range(evaluator, node->operands[0]);
    uint64_t taken;
    if (range_is_constant(&condition, &taken))
        return evaluator_range(evaluator, node->operands[taken ? 1 : 2]);
    struct range then = branch_range(evaluator, node, true);
    struct range otherwise = branch_range(evaluator, node, false);
    return range_join(&then, &otherwise);
}

static bool is_too_wide(const struct terms *terms, const struct term *node)
{
    return MAX(node->width, term_width(terms, node->operands[0])) > RANGE_WIDEST;
}

/* False when one of them is empty. */
static bool operand_ranges(struct evaluator *evaluator, const struct term *node,
                           struct range operands[2])
{
    operands[0] = evaluator_range(evaluator, node->operands[0]);
    operands[1] = node->operands[1] ? evaluator_range(evaluator, node->operands[1]) : operands[0];
    return !range_is_empty(&operands[0]) && !range_is_empty(&operands[1]);
}

/* Most terms in a model are of this kind, and one operand often decides them. */
static struct range connective_range(struct evaluator *evaluator, const struct term *node)
{
    bool absorbing = node->op == TERM_OR;
    bool may_absorb = false;
    for (int side = 0; side < 2; side++) {
        struct range operand = evaluator_range(evaluator, node->operands[side]);
        bool may_be[] = {!half_is_empty(&operand.halves[0]), !half_is_empty(&operand.halves[1])};
        if (node->op == TERM_NOT)
            return range_truth(may_be[1], may_be[0]);
        if (!may_be[!absorbing])
            return operand;
        may_absorb |= may_be[absorbing];
    }
    return range_truth(absorbing || may_absorb, !absorbing || may_absorb);
}

static struct range compute(struct evaluator *evaluator, const struct term *node)
{
    struct range operands[2];
    if (node->width == 1 && node->op >= TERM_NOT && node->op <= TERM_OR)
        return connective_range(evaluator, node);
    switch (node->op) {
    case TERM_IF:
        return choice_range(evaluator, node);
    case TERM_SELECT:
    case TERM_LAMBDA:
        return evaluator_range(evaluator, node->operands[0]);
    case TERM_STORE:
        operands[0] = evaluator_range(evaluator, node->operands[0]);
        operands[1] = evaluator_range(evaluator, node->operands[2]);
        return range_join(&operands[0], &operands[1]);
    default:
        if (is_too_wide(evaluator->terms, node))
            return range_full(node->width);
        if (!operand_ranges(evaluator, node, operands))
            return range_empty(node->width);
        return range_forward(evaluator->terms, node, operands);
    }
}

struct range evaluator_range(struct evaluator *evaluator, term_id term)
{
    struct term node = term_get(evaluator->terms, term);
    if (node.op == TERM_CONSTANT)
        return range_constant(node.width, node.value);
    uint32_t index = slot_of(evaluator, term);
    struct slot slot = *slot_at(evaluator, index);
    if (!slot.is_stale)
        return slot.range;
    if (!shape_at(evaluator, index)->is_subscribed)
        subscribe(evaluator, index, &node);
    struct range range = compute(evaluator, &node);
    if (!range_covers(&slot.range, &range))
        range = range_meet(&slot.range, &range);
    update(evaluator, index, &range);
    return range;
}

/* One case of a disjunction: the condition has this value, and then the term lies in the range. */
struct alternative {
    term_id condition;
    bool value;
    term_id term;
    const struct range *allowed;
};

static bool enter(struct evaluator *evaluator, const struct alternative *alternative)
{
    return evaluator_assume(evaluator, alternative->condition, alternative->value) &&
           evaluator_restrict(evaluator, alternative->term, alternative->allowed);
}

/* Appends the variables' slots that have changed since the mark. */
static void changed_variables(const struct evaluator *evaluator, guint mark, GArray *found)
{
    for (guint index = mark; index < evaluator->trail->len; index++) {
        const struct change *change = &g_array_index(evaluator->trail, struct change, index);
        if (evaluator->terms->nodes[change->slot.term].op == TERM_VARIABLE)
            g_array_append_val(found, *slot_at(evaluator, change->index));
    }
}

static bool assume_either(struct evaluator *evaluator, const struct alternative cases[2])
{
    g_autoptr(GArray) learnt = g_array_new(FALSE, FALSE, sizeof(struct slot));
    for (int index = 0; index < 2; index++) {
        guint mark = begin_case(evaluator);
        bool is_possible = enter(evaluator, &cases[index]);
        FOR_EACH(struct slot, slot, learnt) {
            struct range other = evaluator_range(evaluator, slot->term);
            slot->range = range_join(&slot->range, &other);
        }
        if (index == 0)
            changed_variables(evaluator, mark, learnt);
        end_case(evaluator, mark);
        if (!is_possible)
            return enter(evaluator, &cases[!index]);
    }
    FOR_EACH(struct slot, slot, learnt)
        if (!evaluator_restrict(evaluator, slot->term, &slot->range))
            return false;
    return true;
}

static bool restrict_choice(struct evaluator *evaluator, const struct term *node,
                            const struct range *allowed)
{
    struct alternative cases[] = {{node->operands[0], true, node->operands[1], allowed},
                                  {node->operands[0], false, node->operands[2], allowed}};
    struct range condition = evaluator_range(evaluator, node->operands[0]);
    for (int index = 0; index < 2; index++) {
        struct range branch = evaluator_range(evaluator, cases[index].term);
        branch = range_meet(&branch, allowed);
        if (range_is_empty(&branch) || !range_contains(&condition, cases[index].value))
            return enter(evaluator, &cases[!index]);
    }
    return !may_split(evaluator, node) || assume_either(evaluator, cases);
}

/* A result that fits has not wrapped, which its operands' ranges alone may not show. */
static bool restrict_fitting(struct evaluator *evaluator, const struct term *node,
                             const struct range operands[2])
{
    static term_id (*const build[])(struct terms *, term_id, term_id) = {term_add, term_subtract,
                                                                         term_multiply};
    struct range results = range_fitting(node, operands);
    term_id result =
        build[node->op - TERM_ADD_FITS](evaluator->terms, node->operands[0], node->operands[1]);
    return evaluator_restrict(evaluator, result, &results);
}

static bool restrict_operands(struct evaluator *evaluator, const struct term *node,
                              const struct range *range)
{
    struct range operands[2];
    if (!operand_ranges(evaluator, node, operands))
        return false;
    uint64_t value = 0;
    bool is_decided = node->width == 1 && range_is_constant(range, &value);
    if (is_decided && node->op == (value ? TERM_OR : TERM_AND) && may_split(evaluator, node)) {
        struct alternative cases[] = {{node->operands[0], value, node->operands[0], range},
                                      {node->operands[0], !value, node->operands[1], range}};
        return assume_either(evaluator, cases);
    }
    range_backward(node, range, operands);
    for (int side = 0; side < 2 && node->operands[side]; side++)
        if (!evaluator_restrict(evaluator, node->operands[side], &operands[side]))
            return false;
    bool fits = is_decided && value && node->op >= TERM_ADD_FITS && node->op <= TERM_MULTIPLY_FITS;
    return !fits || restrict_fitting(evaluator, node, operands);
}

bool evaluator_restrict(struct evaluator *evaluator, term_id term, const struct range *allowed)
{
    struct term node = term_get(evaluator->terms, term);
    struct range before = evaluator_range(evaluator, term);
    struct range after = range_covers(allowed, &before) ? before : range_meet(&before, allowed);
    if (range_is_empty(&after))
        return false;
    if (range_equal(&before, &after) || node.index_width)
        return true;
    update(evaluator, slot_of(evaluator, term), &after);
    if (evaluator->steps < CAREFUL_STEPS)
        notify_users(evaluator, slot_of(evaluator, term));
    if (node.op == TERM_IF)
        return restrict_choice(evaluator, &node, &after);
    if (!node.operands[0] || node.op == TERM_SELECT || is_too_wide(evaluator->terms, &node))
        return true;
    return restrict_operands(evaluator, &node, &after);
}

bool evaluator_assume(struct evaluator *evaluator, term_id condition, bool value)
{
    struct range allowed = range_constant(1, value);
    return evaluator_restrict(evaluator, condition, &allowed);
}

bool evaluator_may_fail(struct evaluator *evaluator, term_id condition)
{
    struct range range = evaluator_range(evaluator, condition);
    if (!range_contains(&range, 0))
        return false;
    guint mark = begin_case(evaluator);
    bool may_fail = evaluator_assume(evaluator, condition, false);
    end_case(evaluator, mark);
    return may_fail;
}
