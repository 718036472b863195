/* What a branch says of the values that it compares. */
#include "analysis/blame/knowledge.h"

enum {
    DEEPEST_CONDITION = 6
};

struct guard {
    struct knowledge *knowledge;
    struct pool *pool;
    const struct unit *unit;
};

static bool is_limit(const struct sample *sample)
{
    return sample->basis == BASIS_LIMIT || sample->basis == BASIS_COUNTER;
}

static bool is_beyond(const struct estimate *like, int64_t value, int64_t bound, bool is_upper)
{
    return is_upper ? is_less(like, bound, value) : is_less(like, value, bound);
}

/* The sample at which `value` meets `bound`. It is the left operand if the bound is an upper one,
   unless `is_swapped`. */
static struct sample limit_from(const struct estimate *value, const struct estimate *bound,
                                location_id test, bool is_upper, int step, bool is_left)
{
    struct sample limit = is_upper ? bound->high : bound->low;
    const struct sample *old = is_upper ? &value->high : &value->low;
    limit.value = wrap_like(value, (uint64_t)wrapping_add(limit.value, step));
    if (!bound->is_exact)
        return value->is_own_counter ? limit : (struct sample){0};
    enum basis basis = old->basis == BASIS_INPUT ? BASIS_INPUT
                       : value->is_own_counter   ? BASIS_COUNTER
                                                 : BASIS_LIMIT;
    return (struct sample){.value = limit.value,
                           .origin = basis == BASIS_INPUT ? 0 : test,
                           .basis = basis,
                           .delta = (int16_t)(is_left ? step : -step)};
}

/* Learns that `value` is at most `bound` + `step`, or at least that. */
static void bound_value(const struct guard *guard, const struct estimate *value,
                        const struct estimate *bound, location_id test, bool is_upper, int step,
                        bool is_left)
{
    if (value->is_exact ||
        (value->is_pointer && (!value->extent || value->extent != bound->extent)))
        return;
    struct sample limit = limit_from(value, bound, test, is_upper, step, is_left);
    if (!limit.basis && !estimate_has_samples(value))
        return;
    struct estimate *bounded = pool_copy(guard->pool, value);
    struct sample *near = is_upper ? &bounded->high : &bounded->low;
    struct sample *far = is_upper ? &bounded->low : &bounded->high;
    bool is_tighter =
        near->basis && limit.basis && !is_beyond(value, near->value, limit.value, is_upper);
    if (limit.basis ? !(is_tighter && (is_limit(near) || near->basis == BASIS_INPUT))
                    : !is_limit(near))
        *near = limit;
    if (bound->is_exact && far->basis && is_beyond(value, far->value, limit.value, is_upper))
        *far = (struct sample){0};
    if (limit.basis == BASIS_COUNTER)
        guard->knowledge->counted = test;
    knowledge_refine(guard->knowledge, value, bounded);
}

static void assume_order(const struct guard *guard, const struct estimate *condition,
                         bool is_strict, bool holds)
{
    int gap = is_strict == holds;
    const struct estimate *smaller = holds ? condition->left : condition->right;
    const struct estimate *larger = holds ? condition->right : condition->left;
    bound_value(guard, smaller, larger, condition->test, true, -gap, holds);
    bound_value(guard, larger, smaller, condition->test, false, gap, !holds);
}

static void assume_null(const struct guard *guard, const struct estimate *pointer, location_id test,
                        bool is_null)
{
    struct estimate *known = pool_copy(guard->pool, pointer);
    if (is_null) {
        known->fault = (struct sample){.value = FAULT_NULL, .origin = test, .basis = BASIS_TESTED};
        known->is_sure_fault = true;
    } else if (known->fault.value == FAULT_NULL) {
        known->fault = (struct sample){0};
    }
    known->is_not_null = !is_null;
    knowledge_refine(guard->knowledge, pointer, known);
}

/* A limit that is ruled out gives way to its neighbour. */
static void step_inside(struct sample *sample, int64_t excluded, int step, location_id test,
                        bool is_left)
{
    if (!sample->basis || sample->value != excluded)
        return;
    sample->value = wrapping_add(sample->value, step);
    if (is_limit(sample)) {
        sample->origin = test;
        sample->delta = (int16_t)(is_left ? step : -step);
    } else if (sample->basis != BASIS_INPUT) {
        *sample = (struct sample){0};
    }
}

static void assume_equality(const struct guard *guard, const struct estimate *value,
                            int64_t constant, location_id test, bool is_equal, bool is_left)
{
    if (value->is_exact || (!is_equal && !estimate_has_samples(value)))
        return;
    struct estimate *known = pool_copy(guard->pool, value);
    if (is_equal && value->low.basis == BASIS_INPUT) {
        known->low = known->high = (struct sample){.value = constant, .basis = BASIS_INPUT};
    } else if (is_equal) {
        known->low = known->high =
            (struct sample){.value = constant, .origin = test, .basis = BASIS_TESTED};
        known->is_exact = true;
    } else {
        step_inside(&known->low, constant, 1, test, is_left);
        step_inside(&known->high, constant, -1, test, is_left);
    }
    if (value->is_own_counter)
        guard->knowledge->counted = test;
    knowledge_refine(guard->knowledge, value, known);
}

static void assume_limits(const struct guard *guard, const struct estimate *limited)
{
    struct estimate *plain = pool_copy(guard->pool, limited);
    plain->low = plain->high = (struct sample){0};
    const struct estimate *value = knowledge_resolve(guard->knowledge, guard->pool, plain);
    struct estimate *known = pool_copy(guard->pool, value);
    known->low = limited->low.basis ? limited->low : value->low;
    known->high = limited->high.basis ? limited->high : value->high;
    if (!value->is_exact && estimate_has_samples(limited))
        knowledge_refine(guard->knowledge, value, known);
}

static void assume(const struct guard *guard, const struct estimate *condition, bool holds,
                   int depth);

static void assume_comparison(const struct guard *guard, const struct estimate *condition,
                              bool is_equal, int depth)
{
    bool is_left = condition->right->is_pointer ? estimate_is_null(condition->right)
                                                : condition->right->is_exact;
    const struct estimate *value = is_left ? condition->left : condition->right;
    const struct estimate *constant = is_left ? condition->right : condition->left;
    if (value->is_pointer) {
        if (estimate_is_null(constant))
            assume_null(guard, value, condition->test, is_equal);
    } else if (constant->is_exact) {
        if (value->test && !constant->low.value)
            assume(guard, value, !is_equal, depth + 1);
        assume_equality(guard, value, constant->low.value, condition->test, is_equal, is_left);
    }
}

static void assume(const struct guard *guard, const struct estimate *condition, bool holds,
                   int depth)
{
    if (!condition->test || depth > DEEPEST_CONDITION)
        return;
    if (unit_operation(guard->unit, condition->test)->opcode == OP_CALL) {
        assume_limits(guard, holds ? condition->right : condition->left);
        return;
    }
    struct estimate now = *condition;
    now.left = knowledge_resolve(guard->knowledge, guard->pool, condition->left);
    now.right = knowledge_resolve(guard->knowledge, guard->pool, condition->right);
    enum opcode opcode = unit_operation(guard->unit, condition->test)->opcode;
    if (opcode == OP_NOT) {
        assume(guard, now.left, !holds, depth + 1);
    } else if (opcode == (holds ? OP_AND : OP_OR)) {
        assume(guard, now.left, holds, depth + 1);
        assume(guard, now.right, holds, depth + 1);
    } else if (opcode == OP_EQUAL || opcode == OP_NOT_EQUAL) {
        assume_comparison(guard, &now, holds == (opcode == OP_EQUAL), depth);
    } else if (opcode == OP_LESS || opcode == OP_LESS_EQUAL) {
        assume_order(guard, &now, opcode == OP_LESS, holds);
    }
}

bool knowledge_assume(struct knowledge *knowledge, struct pool *pool, const struct unit *unit,
                      const struct estimate *condition, bool holds)
{
    if (condition->is_exact)
        return (condition->low.value != 0) == holds;
    assume(&(struct guard){knowledge, pool, unit}, condition, holds, 0);
    return true;
}
