/* Bitwise and logical operators, and choices. */
#include "analysis/term/node.h"

static bool are_opposite(const struct terms *terms, term_id left, term_id right)
{
    const struct term *newer = &terms->nodes[MAX(left, right)];
    return newer->op == TERM_NOT && newer->operands[0] == MIN(left, right);
}

/* A TERM_IF's `value` counts its leaves when all are constants and they are few; else it is 0. */
static uint32_t constant_leaves(const struct terms *terms, term_id term)
{
    const struct term *node = &terms->nodes[term];
    if (node->op == TERM_CONSTANT)
        return 1;
    return node->op == TERM_IF ? (uint32_t)node->value : 0;
}

term_id node_lift(struct terms *terms, struct term node, uint32_t limit)
{
    uint32_t leaves = 1;
    int choice = -1;
    for (int index = 0; index < 2 && node.operands[index]; index++) {
        leaves *= constant_leaves(terms, node.operands[index]);
        if (node_operator(terms, node.operands[index]) == TERM_IF)
            choice = index;
    }
    if (choice < 0 || leaves == 0 || leaves > limit)
        return node_intern(terms, node);
    struct term tree = term_get(terms, node.operands[choice]);
    node.operands[choice] = tree.operands[1];
    term_id then = node_lift(terms, node, limit);
    node.operands[choice] = tree.operands[2];
    return term_if(terms, tree.operands[0], then, node_lift(terms, node, limit));
}

term_id term_not(struct terms *terms, term_id operand)
{
    struct term node = term_get(terms, operand);
    if (node.op == TERM_NOT)
        return node.operands[0];
    struct term result = {.op = TERM_NOT, .width = node.width, .operands = {operand}};
    return node_lift(terms, result, LIFT_ARITHMETIC);
}

/* A mask of adjacent ones selects a field, which linear arithmetic can express. */
static term_id select_field(struct terms *terms, term_id value, wide_bits mask)
{
    uint32_t low = wide_trailing_zeros(mask);
    wide_bits above = (mask >> low) + 1;
    if (!wide_is_power_of_two(above))
        return NO_TERM;
    term_id field = term_extract(terms, value, low, wide_trailing_zeros(above));
    if (low)
        field = term_concat(terms, field, term_constant(terms, low, 0));
    return term_resize(terms, field, term_width(terms, value), false);
}

/* Simplifies `op` on a term and on a conjunction or disjunction that has it as a direct part. */
static term_id absorb(struct terms *terms, enum term_operator op, term_id part, term_id whole)
{
    struct term node = term_get(terms, whole);
    if (node.op != TERM_AND && node.op != TERM_OR)
        return NO_TERM;
    for (int index = 0; index < 2; index++) {
        if (node.operands[index] == part)
            return node.op == op ? whole : part;
        if (!are_opposite(terms, node.operands[index], part))
            continue;
        if (node.op == op)
            return term_constant(terms, node.width, op == TERM_AND ? 0 : ~(wide_bits)0);
        term_id other = node.operands[1 - index];
        return op == TERM_AND ? term_and(terms, part, other) : term_or(terms, part, other);
    }
    return NO_TERM;
}

static term_id lattice(struct terms *terms, enum term_operator op, term_id left, term_id right)
{
    node_sort(terms, &left, &right);
    uint32_t width = term_width(terms, left);
    wide_bits absorbing = op == TERM_AND ? 0 : wide_mask(width);
    if (left == right || node_is(terms, right, absorbing))
        return right;
    if (node_is(terms, right, absorbing ^ wide_mask(width)))
        return left;
    if (are_opposite(terms, left, right))
        return term_constant(terms, width, absorbing);
    term_id simpler = absorb(terms, op, left, right);
    if (!simpler)
        simpler = absorb(terms, op, right, left);
    if (!simpler && op == TERM_AND && term_is_constant(terms, right))
        simpler = select_field(terms, left, term_value(terms, right));
    if (simpler)
        return simpler;
    struct term node = {.op = op, .width = width, .operands = {left, right}};
    return node_lift(terms, node, LIFT_ARITHMETIC);
}

term_id term_and(struct terms *terms, term_id left, term_id right)
{
    return lattice(terms, TERM_AND, left, right);
}

term_id term_or(struct terms *terms, term_id left, term_id right)
{
    return lattice(terms, TERM_OR, left, right);
}

term_id term_xor(struct terms *terms, term_id left, term_id right)
{
    node_sort(terms, &left, &right);
    uint32_t width = term_width(terms, left);
    if (left == right)
        return term_constant(terms, width, 0);
    if (node_is(terms, right, 0))
        return left;
    if (node_is_all_ones(terms, right))
        return term_not(terms, left);
    if (are_opposite(terms, left, right))
        return term_constant(terms, width, wide_mask(width));
    struct term node = {.op = TERM_XOR, .width = width, .operands = {left, right}};
    return node_lift(terms, node, LIFT_ARITHMETIC);
}

term_id term_implies(struct terms *terms, term_id premise, term_id conclusion)
{
    return term_or(terms, term_not(terms, premise), conclusion);
}

static term_id choose_truth(struct terms *terms, term_id condition, term_id then, term_id otherwise)
{
    if (then == TERM_TRUE || then == condition)
        return term_or(terms, condition, otherwise);
    if (otherwise == TERM_FALSE || otherwise == condition)
        return term_and(terms, condition, then);
    if (then == TERM_FALSE)
        return term_and(terms, term_not(terms, condition), otherwise);
    if (otherwise == TERM_TRUE)
        return term_implies(terms, condition, then);
    return NO_TERM;
}

/* The side of `branch` that is left when it tests `condition` again. */
static term_id knowing(const struct terms *terms, term_id branch, term_id condition, int side)
{
    const struct term *node = &terms->nodes[branch];
    return node->op == TERM_IF && node->operands[0] == condition ? node->operands[side] : branch;
}

term_id term_if(struct terms *terms, term_id condition, term_id then, term_id otherwise)
{
    if (condition == TERM_TRUE)
        return then;
    if (condition == TERM_FALSE)
        return otherwise;
    if (node_operator(terms, condition) == TERM_NOT)
        return term_if(terms, term_get(terms, condition).operands[0], otherwise, then);
    then = knowing(terms, then, condition, 1);
    otherwise = knowing(terms, otherwise, condition, 2);
    if (then == otherwise)
        return then;

    struct term shape = term_get(terms, then);
    if (shape.width == 1 && !shape.index_width) {
        term_id simpler = choose_truth(terms, condition, then, otherwise);
        if (simpler)
            return simpler;
    }
    uint32_t then_leaves = constant_leaves(terms, then);
    uint32_t other_leaves = constant_leaves(terms, otherwise);
    bool is_tree = then_leaves && other_leaves && then_leaves + other_leaves <= LIFT_COMPARISON;
    return node_intern(terms, (struct term){.op = TERM_IF,
                                            .width = shape.width,
                                            .index_width = shape.index_width,
                                            .operands = {condition, then, otherwise},
                                            .value = is_tree ? then_leaves + other_leaves : 0});
}
