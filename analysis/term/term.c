/* The table of terms, and its leaves. */
#include "analysis/term/node.h"

enum {
    INITIAL_CAPACITY = 1024,
    INHERITED_FLAGS = TERM_HAS_BOUND | TERM_HAS_FLOAT | TERM_HAS_NONLINEAR | TERM_HAS_SELECT
};

static uint32_t hash_node(const struct term *node)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    uint64_t hash = node->op | node->width << 8 | (uint64_t)node->operands[2] << 32;
    hash = (hash ^ (uint64_t)node->value) * odd;
    hash = (hash ^ hash >> 32 ^ (uint64_t)(node->value >> 64)) * odd;
    hash = (hash ^ hash >> 32 ^ node->operands[0] ^ (uint64_t)node->operands[1] << 32) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

static bool same_node(const struct term *left, const struct term *right)
{
    return left->value == right->value && left->op == right->op && left->width == right->width &&
           left->index_width == right->index_width && left->operands[0] == right->operands[0] &&
           left->operands[1] == right->operands[1] && left->operands[2] == right->operands[2];
}

static term_id *find_bucket(const struct terms *terms, const struct term *node)
{
    uint32_t index = hash_node(node) & terms->bucket_mask;
    while (terms->buckets[index] && !same_node(&terms->nodes[terms->buckets[index]], node))
        index = (index + 1) & terms->bucket_mask;
    return &terms->buckets[index];
}

static void reserve(struct terms *terms, uint32_t capacity)
{
    terms->capacity = capacity;
    terms->nodes = g_renew(struct term, terms->nodes, capacity);
    g_free(terms->buckets);
    terms->buckets = g_new0(term_id, (size_t)capacity * 2);
    terms->bucket_mask = capacity * 2 - 1;
    for (term_id term = 1; term < terms->count; term++)
        if (terms->nodes[term].op != TERM_VARIABLE)
            *find_bucket(terms, &terms->nodes[term]) = term;
}

static term_id append_node(struct terms *terms, const struct term *node)
{
    term_id term = terms->count++;
    terms->nodes[term] = *node;
    if (terms->count == terms->capacity)
        reserve(terms, terms->capacity * 2);
    return term;
}

struct terms *terms_new(void)
{
    struct terms *terms = g_new0(struct terms, 1);
    reserve(terms, INITIAL_CAPACITY);
    append_node(terms, &(struct term){.op = TERM_VARIABLE});
    terms->reads = g_hash_table_new(NULL, NULL);
    node_intern(terms, (struct term){.op = TERM_CONSTANT, .width = 1, .value = 0});
    node_intern(terms, (struct term){.op = TERM_CONSTANT, .width = 1, .value = 1});
    return terms;
}

void terms_free(struct terms *terms)
{
    if (!terms)
        return;
    g_hash_table_unref(terms->reads);
    g_free(terms->buckets);
    g_free(terms->nodes);
    g_free(terms);
}

static bool is_nonlinear(const struct terms *terms, const struct term *node)
{
    switch (node->op) {
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
        return node->width > 1;
    case TERM_MULTIPLY:
    case TERM_MULTIPLY_FITS:
    case TERM_DIVIDE:
    case TERM_REMAINDER:
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT:
        return !term_is_constant(terms, node->operands[1]);
    default:
        return false;
    }
}

/* A constant or a zero extension reads the same either way, so it leaves the choice to others. */
static bool prefers_signed(const struct terms *terms, const struct term *node)
{
    if (node->op == TERM_DIVIDE || node->op == TERM_REMAINDER || node->op == TERM_SHIFT_RIGHT)
        return node->value;
    if (node->op == TERM_EXTEND)
        return true;
    if (node->op == TERM_EXTRACT && node->value == 0 && node->width < 32)
        return false;
    for (int index = node->op == TERM_IF; index < 3 && node->operands[index]; index++) {
        const struct term *operand = &terms->nodes[node->operands[index]];
        if (operand->op != TERM_CONSTANT && !(operand->op == TERM_EXTEND && !operand->value))
            return operand->flags & TERM_PREFERS_SIGNED;
    }
    return true;
}

static uint8_t flags_of(const struct terms *terms, const struct term *node)
{
    uint8_t flags = 0;
    for (int index = 0; index < 3; index++)
        flags |= terms->nodes[node->operands[index]].flags & INHERITED_FLAGS;
    if (node->op == TERM_BOUND)
        flags |= TERM_HAS_BOUND;
    if (node->op == TERM_LAMBDA)
        flags &= ~TERM_HAS_BOUND;
    if (node->op == TERM_SELECT)
        flags |= TERM_HAS_SELECT;
    if (node->op >= TERM_FLOAT_ADD)
        flags |= TERM_HAS_FLOAT;
    if (is_nonlinear(terms, node))
        flags |= TERM_HAS_NONLINEAR;
    if (node->width > 1 && prefers_signed(terms, node))
        flags |= TERM_PREFERS_SIGNED;
    return flags;
}

static bool fold_node(const struct terms *terms, struct term *node)
{
    if (!node->operands[0] || node->index_width)
        return false;
    wide_bits values[3] = {0};
    for (int index = 0; index < 3 && node->operands[index]; index++) {
        if (!term_is_constant(terms, node->operands[index]))
            return false;
        values[index] = term_value(terms, node->operands[index]);
    }
    wide_bits value = term_fold(terms, node, values);
    *node = (struct term){.op = TERM_CONSTANT, .width = node->width, .value = value};
    return true;
}

term_id node_intern(struct terms *terms, struct term node)
{
    terms->steps++;
    if (fold_node(terms, &node) && node.width == 1)
        return node.value ? TERM_TRUE : TERM_FALSE;
    term_id *bucket = find_bucket(terms, &node);
    if (*bucket)
        return *bucket;
    *bucket = terms->count;
    node.flags = flags_of(terms, &node);
    return append_node(terms, &node);
}

term_id term_constant(struct terms *terms, uint32_t width, wide_bits value)
{
    if (width == 1)
        return value & 1 ? TERM_TRUE : TERM_FALSE;
    struct term node = {.op = TERM_CONSTANT, .width = width, .value = value & wide_mask(width)};
    return node_intern(terms, node);
}

term_id term_array_variable(struct terms *terms, uint32_t index_width, uint32_t width,
                            bool is_signed)
{
    terms->steps++;
    return append_node(terms,
                       &(struct term){.op = TERM_VARIABLE,
                                      .width = width,
                                      .index_width = index_width,
                                      .flags = is_signed && width > 1 ? TERM_PREFERS_SIGNED : 0,
                                      .value = terms->variable_count++});
}

term_id term_variable(struct terms *terms, uint32_t width, bool is_signed)
{
    return term_array_variable(terms, 0, width, is_signed);
}

term_id term_variable_like(struct terms *terms, term_id model)
{
    struct term node = term_get(terms, model);
    return term_array_variable(terms, node.index_width, node.width,
                               term_prefers_signed(terms, model));
}

term_id term_bound(struct terms *terms, uint32_t index_width)
{
    return node_intern(terms, (struct term){.op = TERM_BOUND, .width = index_width});
}

term_id term_float(struct terms *terms, enum term_operator op, uint32_t width, term_id left,
                   term_id right, uint32_t detail)
{
    if (op == TERM_FLOAT_ADD || op == TERM_FLOAT_MULTIPLY || op == TERM_FLOAT_EQUAL)
        node_sort(terms, &left, &right);
    struct term node = {.op = op, .width = width, .operands = {left, right}, .value = detail};
    return node_lift(terms, node, LIFT_ARITHMETIC);
}
