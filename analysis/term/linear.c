/* Sums as linear forms, so that what cancels disappears. */
#include "analysis/term/node.h"

/* Looking no deeper keeps a long accumulation linear in time. */
enum {
    EXPANSION_DEPTH = 7
};

static bool add_atom(struct linear_form *form, term_id atom, wide_bits coefficient)
{
    uint32_t index = 0;
    while (index < form->count && form->atoms[index] < atom)
        index++;
    if (index < form->count && form->atoms[index] == atom) {
        form->coefficients[index] += coefficient;
        form->merged = true;
        return true;
    }
    if (form->count == LINEAR_ATOMS)
        return false;
    for (uint32_t later = form->count++; later > index; later--) {
        form->atoms[later] = form->atoms[later - 1];
        form->coefficients[later] = form->coefficients[later - 1];
    }
    form->atoms[index] = atom;
    form->coefficients[index] = coefficient;
    return true;
}

static bool expand(const struct terms *terms, term_id term, wide_bits factor, uint32_t depth,
                   struct linear_form *form)
{
    const struct term *node = &terms->nodes[term];
    if (node->op == TERM_CONSTANT) {
        form->constant += factor * node->value;
        return true;
    }
    if (depth && (node->op == TERM_ADD || node->op == TERM_SUBTRACT))
        return expand(terms, node->operands[0], factor, depth - 1, form) &&
               expand(terms, node->operands[1], node->op == TERM_ADD ? factor : -factor, depth - 1,
                      form);
    if (depth && node->op == TERM_MULTIPLY && term_is_constant(terms, node->operands[1]))
        return expand(terms, node->operands[0], factor * term_value(terms, node->operands[1]),
                      depth - 1, form);
    return add_atom(form, term, factor);
}

bool linear_combine(const struct terms *terms, term_id left, term_id right, bool subtract,
                    struct linear_form *form)
{
    form->width = term_width(terms, left);
    form->count = 0;
    form->merged = false;
    form->constant = 0;
    return expand(terms, left, 1, EXPANSION_DEPTH, form) &&
           expand(terms, right, subtract ? ~(wide_bits)0 : 1, EXPANSION_DEPTH, form);
}

term_id linear_side(struct terms *terms, const struct linear_form *form, bool negative)
{
    term_id sum = NO_TERM;
    for (uint32_t index = 0; index < form->count; index++) {
        wide_signed coefficient = wide_sign_extend(form->coefficients[index], form->width);
        if (coefficient == 0 || (coefficient < 0) != negative)
            continue;
        wide_bits magnitude = negative ? -(wide_bits)coefficient : (wide_bits)coefficient;
        term_id part = form->atoms[index];
        if (magnitude != 1)
            part = node_binary(terms, TERM_MULTIPLY, form->width, part,
                               term_constant(terms, form->width, magnitude), 0);
        if (sum)
            node_sort(terms, &sum, &part);
        sum = sum ? node_binary(terms, TERM_ADD, form->width, sum, part, 0) : part;
    }
    return sum ? sum : term_constant(terms, form->width, 0);
}

term_id linear_term(struct terms *terms, const struct linear_form *form)
{
    term_id sum = linear_side(terms, form, false);
    term_id negative = linear_side(terms, form, true);
    if (!node_is(terms, negative, 0))
        sum = node_binary(terms, TERM_SUBTRACT, form->width, sum, negative, 0);
    return term_add_constant(terms, sum, form->constant);
}
