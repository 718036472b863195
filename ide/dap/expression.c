#include "ide/dap/expression.h"

#include <string.h>

#include "analysis/interpreter/arithmetic.h"

static const struct type exact = {.size = 16, .kind = TYPE_INTEGER, .bits = 128, .is_signed = true};
static const struct type real = {.size = 8, .kind = TYPE_FLOAT, .bits = 64};

/* After the first error, every function still returns an item, which means nothing. */
struct evaluation {
    const struct viewpoint *viewpoint;
    struct interpreter *machine;
    GError *error;
};

static struct item integer(wide_bits bits)
{
    return (struct item){.type = exact, .value = value_of(bits, 0, 0)};
}

static struct item pointer_to(type_id target, struct value address, const struct unit *unit)
{
    uint32_t bits = unit->header.pointer_bits;
    return (struct item){
        .type = {.size = bits / 8, .kind = TYPE_POINTER, .bits = bits, .target = target},
        .value = address};
}

static G_GNUC_PRINTF(2, 3) struct item
    refuse(struct evaluation *evaluation, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (!evaluation->error)
        evaluation->error = g_error_new_valist(EXPRESSION_ERROR, 0, format, values);
    va_end(values);
    return integer(0);
}

static struct item refuse_node(struct evaluation *evaluation, const struct acsl_node *node,
                               const char *complaint)
{
    g_autofree char *text = acsl_print(node);
    return refuse(evaluation, "'%s' %s", text, complaint);
}

static struct item evaluate_node(struct evaluation *evaluation, const struct acsl_node *node);

/* An exact integer, a double or a pointer. */
static struct item operand(struct evaluation *evaluation, const struct acsl_node *node)
{
    struct item item = evaluate_node(evaluation, node);
    const struct unit *unit = evaluation->machine->unit;
    if (item.type.kind == TYPE_ARRAY)
        return pointer_to(item.type.target, item.value, unit);
    if (item.type.kind == TYPE_STRUCT || item.type.kind == TYPE_UNION)
        return refuse_node(evaluation, node, "is not a number or a pointer");
    struct value value;
    const char *reason = NULL;
    if (!item_read(evaluation->machine, &item, &value, &reason)) {
        g_autofree char *complaint = g_strconcat("has no value: ", reason, NULL);
        return refuse_node(evaluation, node, complaint);
    }
    if (item.type.kind == TYPE_POINTER)
        return pointer_to(item.type.target, value, unit);
    const struct type *type = item.type.kind == TYPE_FLOAT ? &real : &exact;
    wide_bits bits = arithmetic_convert(&item.type, type, value_bits(value));
    return (struct item){.type = *type, .value = value_of(bits, 0, 0)};
}

static bool is_true(struct evaluation *evaluation, const struct acsl_node *node)
{
    struct item item = operand(evaluation, node);
    wide_bits bits = value_bits(item.value);
    return item.type.kind == TYPE_FLOAT ? arithmetic_to_double(&real, bits) != 0 : bits != 0;
}

static struct item element(struct evaluation *evaluation, const struct acsl_node *node,
                           struct item pointer, struct item index)
{
    if (pointer.type.kind != TYPE_POINTER || index.type.kind != TYPE_INTEGER ||
        !unit_type(evaluation->machine->unit, pointer.type.target)->size)
        return refuse_node(evaluation, node, "needs an array, or a pointer to a complete type");
    return item_element(evaluation->machine, pointer.type.target, pointer.value,
                        (int64_t)index.value.low);
}

static bool find_member(const struct interpreter *machine, const struct item *whole,
                        const char *name, struct item *found)
{
    for (uint32_t index = 0; index < whole->type.members.count; index++) {
        const struct member *member = unit_member(machine->unit, whole->type.members.first + index);
        struct item part = item_member(machine, whole, member);
        if (g_str_equal(unit_string(machine->unit, member->name), name)) {
            *found = part;
            return true;
        }
        if (!member->name && find_member(machine, &part, name, found))
            return true;
    }
    return false;
}

static struct item evaluate_name(struct evaluation *evaluation, const char *name)
{
    struct item item;
    if (variables_find(evaluation->viewpoint, name, &item))
        return item;
    if (g_str_equal(name, "NULL") || g_str_equal(name, "\\null"))
        return pointer_to(0, (struct value){0}, evaluation->machine->unit);
    return refuse(evaluation, "there is no variable '%s' here", name);
}

static struct item evaluate_number(struct evaluation *evaluation, const char *digits)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, &number, NULL))
        return refuse(evaluation, "%s is too large", digits);
    return integer(number);
}

static struct item evaluate_unary(struct evaluation *evaluation, const struct acsl_node *node)
{
    const struct acsl_node *child = acsl_child(node, 0);
    char symbol = node->text[0];
    if (symbol == '!')
        return integer(!is_true(evaluation, child));
    if (symbol == '*')
        return element(evaluation, node, operand(evaluation, child), integer(0));
    if (symbol == '&') {
        struct item item = evaluate_node(evaluation, child);
        return item.is_in_memory && !item.bit_width
                   ? pointer_to(item.declared, item.value, evaluation->machine->unit)
                   : refuse_node(evaluation, child, "has no address in this program");
    }
    struct item item = operand(evaluation, child);
    if (item.type.kind == TYPE_POINTER || (symbol == '~' && item.type.kind == TYPE_FLOAT))
        return refuse_node(evaluation, node, "has an operand of the wrong type");
    struct operation operation = {.opcode = symbol == '-' ? OP_NEGATE : OP_NOT};
    if (symbol != '+')
        item.value =
            value_of(arithmetic_apply(&operation, &item.type, value_bits(item.value), 0), 0, 0);
    return item;
}

static const struct binary {
    const char *symbol;
    enum opcode opcode;
    bool is_swapped;
} binaries[] = {
    {"+", OP_ADD, false},          {"-", OP_SUBTRACT, false},    {"*", OP_MULTIPLY, false},
    {"/", OP_DIVIDE, false},       {"%", OP_REMAINDER, false},   {"&", OP_AND, false},
    {"|", OP_OR, false},           {"^", OP_XOR, false},         {"<<", OP_SHIFT_LEFT, false},
    {">>", OP_SHIFT_RIGHT, false}, {"==", OP_EQUAL, false},      {"!=", OP_NOT_EQUAL, false},
    {"<", OP_LESS, false},         {"<=", OP_LESS_EQUAL, false}, {">", OP_LESS, true},
    {">=", OP_LESS_EQUAL, true},
};

static struct item move_pointer(struct evaluation *evaluation, const struct acsl_node *node,
                                enum opcode opcode, struct item left, struct item right)
{
    const struct unit *unit = evaluation->machine->unit;
    int64_t size = (int64_t)unit_type(unit, left.type.target)->size;
    if (opcode == OP_SUBTRACT && right.type.kind == TYPE_POINTER && size)
        return left.value.instance == right.value.instance
                   ? integer((wide_bits)((int64_t)(left.value.low - right.value.low) / size))
                   : refuse_node(evaluation, node, "subtracts pointers into different objects");
    if (opcode != OP_ADD && opcode != OP_SUBTRACT)
        return refuse_node(evaluation, node, "has an operand of the wrong type");
    if (opcode == OP_SUBTRACT)
        right.value.low = -right.value.low;
    return pointer_to(left.type.target, element(evaluation, node, left, right).value, unit);
}

static struct item combine(struct evaluation *evaluation, const struct acsl_node *node,
                           enum opcode opcode, struct item left, struct item right)
{
    bool compares = opcode >= OP_EQUAL;
    if (!compares && opcode == OP_ADD && right.type.kind == TYPE_POINTER)
        return move_pointer(evaluation, node, opcode, right, left);
    if (!compares && (left.type.kind == TYPE_POINTER || right.type.kind == TYPE_POINTER))
        return move_pointer(evaluation, node, opcode, left, right);
    bool is_real = left.type.kind == TYPE_FLOAT || right.type.kind == TYPE_FLOAT;
    wide_bits first = value_bits(left.value), second = value_bits(right.value);
    if (is_real && !compares && opcode > OP_DIVIDE)
        return refuse_node(evaluation, node, "has an operand of the wrong type");
    if (!is_real && !second && (opcode == OP_DIVIDE || opcode == OP_REMAINDER))
        return refuse_node(evaluation, node, "divides by zero");
    if (is_real && left.type.kind != TYPE_FLOAT)
        first = arithmetic_convert(&exact, &real, first);
    if (is_real && right.type.kind != TYPE_FLOAT)
        second = arithmetic_convert(&exact, &real, second);
    struct item result = integer(arithmetic_apply(&(struct operation){.opcode = opcode},
                                                  is_real ? &real : &exact, first, second));
    result.type = is_real && !compares ? real : exact;
    return result;
}

static struct item evaluate_binary(struct evaluation *evaluation, const struct acsl_node *node)
{
    const struct acsl_node *left = acsl_child(node, 0), *right = acsl_child(node, 1);
    if (g_str_equal(node->text, "&&"))
        return integer(is_true(evaluation, left) && is_true(evaluation, right));
    if (g_str_equal(node->text, "||"))
        return integer(is_true(evaluation, left) || is_true(evaluation, right));
    for (const struct binary *row = binaries; row < binaries + G_N_ELEMENTS(binaries); row++) {
        if (!g_str_equal(node->text, row->symbol))
            continue;
        struct item first = operand(evaluation, row->is_swapped ? right : left);
        struct item second = operand(evaluation, row->is_swapped ? left : right);
        return combine(evaluation, node, row->opcode, first, second);
    }
    return refuse_node(evaluation, node, "cannot be evaluated by the debugger");
}

static struct item evaluate_member(struct evaluation *evaluation, const struct acsl_node *node)
{
    struct item whole = evaluate_node(evaluation, acsl_child(node, 0));
    struct item member;
    return find_member(evaluation->machine, &whole, node->text, &member)
               ? member
               : refuse(evaluation, "there is no member '%s'", node->text);
}

static struct item evaluate_node(struct evaluation *evaluation, const struct acsl_node *node)
{
    switch (node->kind) {
    case ACSL_NUMBER:
        return evaluate_number(evaluation, node->text);
    case ACSL_NAME:
        return evaluate_name(evaluation, node->text);
    case ACSL_UNARY:
        return evaluate_unary(evaluation, node);
    case ACSL_BINARY:
        return evaluate_binary(evaluation, node);
    case ACSL_CONDITIONAL:
        return evaluate_node(evaluation,
                             acsl_child(node, is_true(evaluation, acsl_child(node, 0)) ? 1 : 2));
    case ACSL_INDEX: {
        struct item array = operand(evaluation, acsl_child(node, 0));
        return element(evaluation, node, array, operand(evaluation, acsl_child(node, 1)));
    }
    case ACSL_MEMBER:
        return evaluate_member(evaluation, node);
    case ACSL_SIZEOF:
        return integer(evaluate_node(evaluation, acsl_child(node, 0)).type.size);
    default:
        return refuse_node(evaluation, node, "cannot be evaluated by the debugger");
    }
}

struct acsl_annotation *expression_parse(const char *text, GError **error)
{
    g_autofree char *comment = g_strdup_printf("/*@ assert (%s\n); */", text);
    struct acsl_annotation *annotation = acsl_parse(comment, NULL);
    if (annotation->clauses->len == 1)
        return annotation;
    g_set_error(error, EXPRESSION_ERROR, 0, "this is not an expression without side effects: %s",
                annotation->error ?: "it has several parts");
    acsl_annotation_free(annotation);
    return NULL;
}

static const struct acsl_node *term_of(const struct acsl_annotation *expression)
{
    return acsl_child(expression->clauses->pdata[0], 0);
}

static bool conclude(const struct evaluation *evaluation, GError **error)
{
    if (evaluation->error)
        g_propagate_error(error, evaluation->error);
    return !evaluation->error;
}

bool expression_evaluate(const struct acsl_annotation *expression,
                         const struct viewpoint *viewpoint, struct item *result, GError **error)
{
    struct evaluation evaluation = {viewpoint, viewpoint->playback->machine, NULL};
    *result = evaluate_node(&evaluation, term_of(expression));
    return conclude(&evaluation, error);
}

bool expression_test(const struct acsl_annotation *expression, const struct viewpoint *viewpoint,
                     bool *holds, GError **error)
{
    struct evaluation evaluation = {viewpoint, viewpoint->playback->machine, NULL};
    *holds = is_true(&evaluation, term_of(expression));
    return conclude(&evaluation, error);
}
