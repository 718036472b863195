#include "analysis/predicate/projection.h"

#include "analysis/term/walk.h"

enum {
    MOST_TRIALS = 8 /* of terms that might stand for one variable */
};

struct projection {
    struct terms *terms;
    struct solver *solver;
    struct term_map kept, resolved, explained, scratch;
    GArray *literals;
};

static void explain(struct projection *projection, term_id truth);

static bool holds(const struct projection *projection, term_id truth)
{
    return solver_value(projection->solver, truth);
}

/* The term without choices, as it is along the model's branches; those join the literals. */
static term_id resolve(struct projection *projection, term_id term);

static term_id resolve_operands(struct projection *projection, term_id term)
{
    struct term node = term_get(projection->terms, term);
    if (node.op == TERM_SELECT && !term_map_get(&projection->kept, node.operands[0]))
        return term_constant(projection->terms, node.width, solver_value(projection->solver, term));
    for (int index = 0; index < 3 && node.operands[index]; index++)
        node.operands[index] = resolve(projection, node.operands[index]);
    return term_rebuild(projection->terms, term, node.operands);
}

static term_id resolve(struct projection *projection, term_id term)
{
    struct term node = term_get(projection->terms, term);
    term_id result = node.operands[0] ? term_map_get(&projection->resolved, term) : term;
    if (result)
        return result;
    if (node.width == 1) {
        explain(projection, term);
        result = holds(projection, term) ? TERM_TRUE : TERM_FALSE;
    } else if (node.op == TERM_IF) {
        explain(projection, node.operands[0]);
        result = resolve(projection, node.operands[holds(projection, node.operands[0]) ? 1 : 2]);
    } else {
        result = resolve_operands(projection, term);
    }
    term_map_set(&projection->resolved, term, result);
    return result;
}

static void explain_junction(struct projection *projection, const struct term *node)
{
    bool decisive = node->op == TERM_OR;
    bool left = holds(projection, node->operands[0]) == decisive;
    bool right = holds(projection, node->operands[1]) == decisive;
    if (left && right)
        left = !term_map_get(&projection->explained, node->operands[1]);
    if (left || !right)
        explain(projection, node->operands[0]);
    if (!left)
        explain(projection, node->operands[1]);
}

/* Adds literals that force the truth value to be what it is in the model. */
static void explain(struct projection *projection, term_id truth)
{
    if (term_map_get(&projection->explained, truth))
        return;
    term_map_set(&projection->explained, truth, 1);
    struct term node = term_get(projection->terms, truth);
    if (node.op == TERM_AND || node.op == TERM_OR) {
        explain_junction(projection, &node);
    } else if (node.op == TERM_IF) {
        explain(projection, node.operands[0]);
        explain(projection, node.operands[holds(projection, node.operands[0]) ? 1 : 2]);
    } else if (node.op == TERM_NOT || node.op == TERM_XOR) {
        for (int index = 0; index < 2 && node.operands[index]; index++)
            explain(projection, node.operands[index]);
    } else {
        term_id atom = resolve_operands(projection, truth);
        if (!term_is_constant(projection->terms, atom))
            term_array_add(projection->literals,
                           holds(projection, truth) ? atom : term_not(projection->terms, atom));
    }
}

static term_id replaced(struct projection *projection, term_id term, term_id variable,
                        term_id value)
{
    term_map_clear(&projection->scratch);
    term_map_set(&projection->scratch, variable, value);
    return term_substitute(projection->terms, term, &projection->scratch);
}

/* What the variable is where the comparison's sides are equal, if that is easy to see. */
static term_id isolate(struct projection *projection, const struct term *comparison,
                       term_id variable)
{
    struct terms *terms = projection->terms;
    uint32_t width = term_width(terms, variable);
    if (term_width(terms, comparison->operands[0]) < width)
        return NO_TERM;
    term_id left = term_resize(terms, comparison->operands[0], width, false);
    term_id right = term_resize(terms, comparison->operands[1], width, false);
    for (int side = 0; side < 2; side++) {
        term_id difference = term_subtract(terms, side ? left : right, side ? right : left);
        term_id rest = replaced(projection, difference, variable, term_constant(terms, width, 0));
        if (term_subtract(terms, rest, difference) == variable)
            return rest;
    }
    return NO_TERM;
}

/* Replaces the variable in the literals, unless that makes one of them false in the model. */
static bool try_value(struct projection *projection, term_id variable, term_id value, bool forced)
{
    g_autoptr(GArray) changed = term_array_new();
    term_map_clear(&projection->scratch);
    term_map_set(&projection->scratch, variable, value);
    FOR_EACH(term_id, literal, projection->literals) {
        term_id result = term_substitute(projection->terms, *literal, &projection->scratch);
        if (result != *literal && !forced && !holds(projection, result))
            return false;
        if (!term_is_constant(projection->terms, result))
            term_array_add(changed, result);
    }
    g_array_set_size(projection->literals, 0);
    g_array_append_vals(projection->literals, changed->data, changed->len);
    return true;
}

static bool try_comparisons(struct projection *projection, term_id variable, enum term_operator op)
{
    struct terms *terms = projection->terms;
    static const int nudges[] = {0, 1, -1};
    uint32_t trials = 0;
    for (guint index = 0; index < projection->literals->len && trials < MOST_TRIALS; index++) {
        struct term node = term_get(terms, term_array_at(projection->literals, index));
        if (node.op == TERM_NOT && op == TERM_LESS)
            node = term_get(terms, node.operands[0]);
        term_id edge = node.op == op ? isolate(projection, &node, variable) : NO_TERM;
        trials += edge != NO_TERM;
        for (size_t nudge = 0; edge && nudge < G_N_ELEMENTS(nudges); nudge++)
            if (try_value(projection, variable,
                          term_add_constant(terms, edge, (wide_bits)nudges[nudge]), false))
                return true;
    }
    return false;
}

/* Any term will do that keeps the literals true. A bound says more than the model's number does. */
static void eliminate(struct projection *projection, term_id variable)
{
    if (try_comparisons(projection, variable, TERM_EQUAL) ||
        try_comparisons(projection, variable, TERM_LESS))
        return;
    term_id value = term_constant(projection->terms, term_width(projection->terms, variable),
                                  solver_value(projection->solver, variable));
    try_value(projection, variable, value, true);
}

/* Drops the literals that no chain of shared variables ties to a kept one, and appends the other
   variables of those that stay. */
static void keep_connected(struct projection *projection, GArray *others)
{
    struct terms *terms = projection->terms;
    g_autoptr(GArray) waiting = g_steal_pointer(&projection->literals);
    g_autoptr(GArray) variables = term_array_new();
    struct term_map tied = {0};
    projection->literals = term_array_new();
    for (guint before = G_MAXUINT; before != projection->literals->len;) {
        before = projection->literals->len;
        FOR_EACH(term_id, literal, waiting) {
            g_array_set_size(variables, 0);
            term_map_clear(&projection->scratch);
            term_collect_variables(terms, *literal, &projection->scratch, variables);
            bool is_tied = false;
            FOR_EACH(term_id, variable, variables)
                is_tied |=
                    term_map_get(&projection->kept, *variable) || term_map_get(&tied, *variable);
            if (!is_tied)
                continue;
            FOR_EACH(term_id, variable, variables)
                if (!term_map_get(&projection->kept, *variable))
                    term_collect_variables(terms, *variable, &tied, others);
            term_array_add(projection->literals, *literal);
            *literal = TERM_TRUE;
        }
    }
    term_map_release(&tied);
}

void project(struct terms *terms, struct solver *solver, const GArray *conjuncts,
             const GArray *kept, GArray *literals)
{
    struct projection projection = {.terms = terms, .solver = solver, .literals = term_array_new()};
    FOR_EACH(term_id, variable, kept)
        term_map_set(&projection.kept, *variable, 1);
    FOR_EACH(term_id, conjunct, conjuncts)
        explain(&projection, *conjunct);
    g_autoptr(GArray) others = term_array_new();
    keep_connected(&projection, others);
    FOR_EACH(term_id, variable, others)
        eliminate(&projection, *variable);
    term_map_clear(&projection.scratch);
    FOR_EACH(term_id, literal, projection.literals) {
        if (!term_map_get(&projection.scratch, *literal))
            term_array_add(literals, *literal);
        term_map_set(&projection.scratch, *literal, 1);
    }
    g_array_unref(projection.literals);
    term_map_release(&projection.kept);
    term_map_release(&projection.resolved);
    term_map_release(&projection.explained);
    term_map_release(&projection.scratch);
}
