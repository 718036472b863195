#include "analysis/guess/evaluator.h"

enum {
    DEEPEST = 4000
};

/* An array is a chain of these, newest first. */
struct layer {
    wide_bits index, value;
    uint32_t below;
    term_id variable;
    enum {
        LAYER_ELEMENT,  /* `value` at `index`, and otherwise as `below` */
        LAYER_CONSTANT, /* `value` everywhere */
        LAYER_ARBITRARY /* the source decides, for `variable`, when an element is first read */
    } kind;
};

void evaluator_init(struct evaluator *evaluator, const struct terms *terms)
{
    *evaluator = (struct evaluator){.terms = terms,
                                    .values = g_array_new(FALSE, FALSE, sizeof(wide_bits)),
                                    .arrays = g_array_new(FALSE, FALSE, sizeof(struct layer))};
}

void evaluator_release(struct evaluator *evaluator)
{
    term_map_release(&evaluator->known);
    g_array_unref(evaluator->values);
    g_array_unref(evaluator->arrays);
}

void evaluator_clear(struct evaluator *evaluator)
{
    term_map_clear(&evaluator->known);
    g_array_set_size(evaluator->values, 0);
    evaluator->has_failed = false;
}

void evaluator_drop_arrays(struct evaluator *evaluator)
{
    g_array_set_size(evaluator->arrays, 0);
}

void evaluator_bind(struct evaluator *evaluator, term_id term, wide_bits value)
{
    g_array_append_val(evaluator->values, value);
    term_map_set(&evaluator->known, term, evaluator->values->len);
}

void evaluator_load(struct evaluator *evaluator, const GArray *terms, const wide_bits *values)
{
    evaluator_clear(evaluator);
    for (uint32_t index = 0; index < terms->len; index++)
        evaluator_bind(evaluator, term_array_at(terms, index), values[index]);
}

static wide_bits fail(struct evaluator *evaluator)
{
    evaluator->has_failed = true;
    return 0;
}

static uint32_t add_layer(struct evaluator *evaluator, struct layer layer)
{
    g_array_append_val(evaluator->arrays, layer);
    return evaluator->arrays->len - 1;
}

static wide_bits arbitrary(struct evaluator *evaluator, term_id variable)
{
    return evaluator->source(evaluator->source_data, variable) &
           wide_mask(term_width(evaluator->terms, variable));
}

static wide_bits read_element(struct evaluator *evaluator, uint32_t array, wide_bits index)
{
    struct layer *layers = (struct layer *)(void *)evaluator->arrays->data;
    uint32_t passed = 0;
    for (; layers[array].kind == LAYER_ELEMENT && layers[array].index != index; passed++)
        array = layers[array].below;
    evaluator->steps += passed / 8;
    if (layers[array].kind != LAYER_ARBITRARY)
        return layers[array].value;
    /* The element goes in at the bottom, where every array built on this one sees it. */
    struct layer element = {.index = index, .value = arbitrary(evaluator, layers[array].variable)};
    element.below = add_layer(evaluator, layers[array]);
    g_array_index(evaluator->arrays, struct layer, array) = element;
    return element.value;
}

static wide_bits evaluate_variable(struct evaluator *evaluator, term_id variable)
{
    if (!evaluator->source)
        return fail(evaluator);
    if (!term_is_array(evaluator->terms, variable))
        return arbitrary(evaluator, variable);
    return add_layer(evaluator, (struct layer){.kind = LAYER_ARBITRARY, .variable = variable});
}

static wide_bits evaluate(struct evaluator *evaluator, term_id term, const struct term *node)
{
    if (node->op == TERM_VARIABLE)
        return evaluate_variable(evaluator, term);
    if (node->op == TERM_BOUND)
        return fail(evaluator);
    wide_bits operands[3] = {evaluator_value(evaluator, node->operands[0])};
    if (node->op == TERM_IF)
        return evaluator_value(evaluator, node->operands[operands[0] ? 1 : 2]);
    if (node->width == 1 && node->op == (operands[0] ? TERM_OR : TERM_AND))
        return operands[0];
    for (int index = 1; index < 3 && node->operands[index]; index++)
        operands[index] = evaluator_value(evaluator, node->operands[index]);
    if (evaluator->has_failed)
        return 0;
    switch (node->op) {
    case TERM_STORE:
        return add_layer(evaluator, (struct layer){.below = (uint32_t)operands[0],
                                                   .index = operands[1],
                                                   .value = operands[2]});
    case TERM_SELECT:
        return read_element(evaluator, (uint32_t)operands[0], operands[1]);
    case TERM_LAMBDA:
        return add_layer(evaluator, (struct layer){.kind = LAYER_CONSTANT, .value = operands[0]});
    default:
        return term_fold(evaluator->terms, node, operands);
    }
}

wide_bits evaluator_value(struct evaluator *evaluator, term_id term)
{
    const struct term *node = &evaluator->terms->nodes[term];
    if (node->op == TERM_CONSTANT)
        return node->value;
    uint32_t position = term_map_get(&evaluator->known, term);
    if (position)
        return g_array_index(evaluator->values, wide_bits, position - 1);
    if (evaluator->has_failed || evaluator->depth == DEEPEST)
        return fail(evaluator);
    evaluator->steps++;
    evaluator->depth++;
    wide_bits value = evaluate(evaluator, term, node);
    evaluator->depth--;
    evaluator_bind(evaluator, term, value);
    return value;
}
