/* The typing of names and operators. */
#include <string.h>

#include "analysis/specification/typing.h"

static struct typed untyped(const struct formula *formula)
{
    return (struct typed){.formula = formula};
}

static const struct formula *null_pointer(struct typing *typing)
{
    return formula_new(typing->owner, (struct formula){.sort = SORT_POINTER});
}

static const struct formula *negation(struct typing *typing, const struct formula *truth)
{
    return formula_of(typing->owner, FORMULA_NOT, truth, NULL);
}

const struct formula *typing_as(struct typing *typing, const struct acsl_node *node,
                                struct typed value, enum sort sort)
{
    GPtrArray *owner = typing->owner;
    const struct formula *formula = value.formula, *zero = formula_number(owner, 0);
    if (formula->sort == sort)
        return formula;
    if (sort == SORT_TRUTH)
        return negation(typing,
                        formula_of(owner, FORMULA_EQUAL, formula,
                                   formula->sort == SORT_POINTER ? null_pointer(typing) : zero));
    if (formula->sort == SORT_TRUTH && sort == SORT_INTEGER)
        return formula_if(owner, formula, formula_number(owner, 1), zero);
    if (sort == SORT_POINTER && formula->kind == FORMULA_CONSTANT && !formula->value)
        return null_pointer(typing);
    typing_fail(typing, node,
                sort == SORT_POINTER ? "a pointer is needed here, not a number"
                                     : "a number is needed here, not a pointer");
    return sort == SORT_POINTER ? null_pointer(typing) : zero;
}

struct typed typing_values(struct typing *typing, const struct acsl_node *node)
{
    return typing_read(typing, node, typing_term(typing, node));
}

struct typed typing_value(struct typing *typing, const struct acsl_node *node)
{
    struct typed value = typing_values(typing, node);
    return value.count ? typing_refuse(typing, node, "a range in place of one value") : value;
}

const struct formula *typing_truth(struct typing *typing, const struct acsl_node *node)
{
    return typing_as(typing, node, typing_value(typing, node), SORT_TRUTH);
}

const struct formula *typing_number(struct typing *typing, const struct acsl_node *node)
{
    return typing_as(typing, node, typing_value(typing, node), SORT_INTEGER);
}

static struct typed type_constant(struct typing *typing, const struct acsl_node *node)
{
    wide_signed value = 0;
    for (const char *digit = node->text; *digit; digit++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *digit - '0', &value))
            return typing_refuse(typing, node, "a constant of more than 127 bits");
    return untyped(formula_number(typing->owner, value));
}

/* A struct is passed and returned through a pointer. */
static struct typed type_passed(struct typing *typing, const struct acsl_node *node,
                                const struct word_binding *binding)
{
    enum type_kind kind = unit_type(typing->unit, binding->type)->kind;
    bool is_result = binding->kind == BINDING_RESULT;
    bool is_place = kind == TYPE_STRUCT || kind == TYPE_UNION;
    if (is_result && (!typing->is_postcondition || typing->label != LABEL_HERE))
        return typing_fail(typing, node, "'\\result' has a value only in the state after the call");
    if (kind == TYPE_VOID)
        return typing_fail(typing, node, "the function has no result");
    struct formula model = {
        .kind = is_result && !is_place ? FORMULA_RESULT : FORMULA_PARAMETER,
        .sort = is_place ? SORT_POINTER : typing_sort(typing, node, binding->type),
        .type = is_place ? typing_pointer_to(typing->unit, binding->type) : binding->type,
        .index = binding->value};
    return (struct typed){formula_new(typing->owner, model), NULL, binding->type, is_place,
                          is_place && !is_result};
}

static struct typed type_variable(struct typing *typing, const struct acsl_node *node,
                                  const struct word_binding *binding)
{
    const struct variable *variable = unit_variable(typing->unit, binding->value);
    bool is_place = binding->kind == BINDING_OBJECT;
    if (!binding->value)
        return typing_refuse(typing, node, "a variable-length array");
    if (!is_place)
        typing_sort(typing, node, binding->type);
    if (variable->storage == STORAGE_LOCAL && typing->label == LABEL_PRE) {
        struct span parameters = unit_function(typing->unit, variable->function)->parameters;
        bool is_parameter = false;
        for (uint32_t index = 0; index < parameters.count; index++)
            is_parameter |= unit_list_item(typing->unit, parameters, index) == binding->value;
        if (is_place)
            return typing_refuse(typing, node,
                                 "a local struct, array or addressed variable at 'Pre'");
        if (!is_parameter)
            return typing_fail(typing, node, "'%s' does not exist at 'Pre'", node->text);
    }
    return (struct typed){
        formula_variable(typing->owner, typing->unit, binding->value, typing->label),
        .type = binding->type, .is_place = is_place};
}

static struct typed type_name(struct typing *typing, const struct acsl_node *node)
{
    const char *name = node->text;
    for (const struct local_name *local = typing->names; local; local = local->outer)
        if (local->value.formula && g_str_equal(local->name, name))
            return local->value;
    if (g_str_equal(name, "\\true") || g_str_equal(name, "\\false"))
        return untyped(formula_truth(typing->owner, name[1] == 't'));
    if (g_str_equal(name, "\\null"))
        return (struct typed){null_pointer(typing), .type = typing_pointer_to(typing->unit, 0)};
    const struct word_binding *binding =
        unit_find_binding(typing->unit, typing->annotation, name, false);
    if (!binding && g_str_equal(name, "\\result"))
        return typing_fail(typing, node, "'\\result' can stand only in 'ensures'");
    if (!binding || (typing->is_logic && binding->kind >= BINDING_PARAMETER))
        return typing_call(typing, node);
    if (binding->kind == BINDING_TYPE)
        return typing_fail(typing, node, "'%s' is a type, not a value", name);
    return (binding->kind >= BINDING_PARAMETER ? type_passed : type_variable)(typing, node,
                                                                              binding);
}

static struct typed type_unary(struct typing *typing, const struct acsl_node *node)
{
    const struct acsl_node *operand = acsl_child(node, 0);
    GPtrArray *owner = typing->owner;
    switch (node->text[0]) {
    case '!':
        return untyped(negation(typing, typing_truth(typing, operand)));
    case '*':
        return typing_dereference(typing, node, typing_values(typing, operand));
    case '&': {
        struct typed place = typing_term(typing, operand);
        if (!place.is_place)
            return typing_fail(typing, node, "this has no address");
        return (struct typed){place.formula, place.count,
                              .type = typing_pointer_to(typing->unit, place.type)};
    }
    case '+':
        return untyped(typing_number(typing, operand));
    default:
        return untyped(formula_of(owner, FORMULA_SUBTRACT,
                                  formula_number(owner, node->text[0] == '~' ? -1 : 0),
                                  typing_number(typing, operand)));
    }
}

static const struct formula *equivalence(struct typing *typing, const struct formula *left,
                                         const struct formula *right)
{
    return formula_of(typing->owner, FORMULA_AND, formula_implies(typing->owner, left, right),
                      formula_implies(typing->owner, right, left));
}

static const struct formula *type_connective(struct typing *typing, const struct acsl_node *node)
{
    const struct formula *left = typing_truth(typing, acsl_child(node, 0));
    const struct formula *right = typing_truth(typing, acsl_child(node, 1));
    switch (node->text[0]) {
    case '&':
        return formula_of(typing->owner, FORMULA_AND, left, right);
    case '|':
        return formula_of(typing->owner, FORMULA_OR, left, right);
    case '=':
        return formula_implies(typing->owner, left, right);
    case '^':
        return negation(typing, equivalence(typing, left, right));
    default:
        return equivalence(typing, left, right);
    }
}

static bool is_base_address(const struct acsl_node *node)
{
    return acsl_is(node, ACSL_CALL, "\\base_addr") && node->children->len == 1;
}

static const struct formula *type_same_object(struct typing *typing, const struct acsl_node *node)
{
    const struct formula *pointers[2];
    for (uint32_t side = 0; side < 2; side++) {
        const struct acsl_node *pointer = acsl_child(acsl_child(node, side), 0);
        pointers[side] = typing_as(typing, pointer, typing_value(typing, pointer), SORT_POINTER);
    }
    const struct formula *same =
        formula_of(typing->owner, FORMULA_SAME_OBJECT, pointers[0], pointers[1]);
    return node->text[0] == '=' ? same : negation(typing, same);
}

static const struct formula *type_comparison(struct typing *typing, const struct acsl_node *node)
{
    GPtrArray *owner = typing->owner;
    if (strchr("=!", node->text[0]) && is_base_address(acsl_child(node, 0)) &&
        is_base_address(acsl_child(node, 1)))
        return type_same_object(typing, node);
    struct typed first = typing_value(typing, acsl_child(node, 0));
    struct typed second = typing_value(typing, acsl_child(node, 1));
    bool orders = strchr("<>", node->text[0]);
    enum sort sort = MAX(MAX(first.formula->sort, second.formula->sort), orders);
    const struct formula *left = typing_as(typing, node, first, sort);
    const struct formula *right = typing_as(typing, node, second, sort);
    if (!orders) {
        const struct formula *same = sort == SORT_TRUTH
                                         ? equivalence(typing, left, right)
                                         : formula_of(owner, FORMULA_EQUAL, left, right);
        return node->text[0] == '=' ? same : negation(typing, same);
    }
    if (sort == SORT_POINTER) {
        left = formula_of(owner, FORMULA_DISTANCE, left, right);
        right = formula_number(owner, 0);
    }
    enum formula_kind kind = node->text[1] ? FORMULA_LESS_EQUAL : FORMULA_LESS;
    return node->text[0] == '<' ? formula_of(owner, kind, left, right)
                                : formula_of(owner, kind, right, left);
}

static struct typed type_pointer_arithmetic(struct typing *typing, const struct acsl_node *node,
                                            struct typed pointer, struct typed other)
{
    GPtrArray *owner = typing->owner;
    if (node->text[0] == '+')
        return typing_advance(typing, node, pointer, other);
    if (other.count || (pointer.count && other.formula->sort == SORT_POINTER))
        return typing_refuse(typing, node, "subtracting with a range");
    if (other.formula->sort == SORT_POINTER)
        return untyped(
            formula_of(owner, FORMULA_DIVIDE,
                       formula_of(owner, FORMULA_DISTANCE, pointer.formula, other.formula),
                       typing_target_size(typing, node, pointer.type)));
    const struct formula *back = formula_of(owner, FORMULA_SUBTRACT, formula_number(owner, 0),
                                            typing_as(typing, node, other, SORT_INTEGER));
    return typing_advance(typing, node, pointer, untyped(back));
}

static struct typed type_binary(struct typing *typing, const struct acsl_node *node)
{
    static const char symbols[] = "+-*/%&|^<>"; /* as the kinds from FORMULA_ADD on */
    if (acsl_precedence(node->text) <= acsl_precedence("&&"))
        return untyped(type_connective(typing, node));
    if (acsl_is_comparison(node->text))
        return untyped(type_comparison(typing, node));
    struct typed left = typing_values(typing, acsl_child(node, 0));
    struct typed right = typing_values(typing, acsl_child(node, 1));
    enum formula_kind kind = FORMULA_ADD + (strchr(symbols, node->text[0]) - symbols);
    if (kind <= FORMULA_SUBTRACT && left.formula->sort == SORT_POINTER)
        return type_pointer_arithmetic(typing, node, left, right);
    if (kind == FORMULA_ADD && right.formula->sort == SORT_POINTER)
        return type_pointer_arithmetic(typing, node, right, left);
    if (left.count || right.count)
        return typing_refuse(typing, node, "arithmetic on a range");
    const struct formula *first = typing_as(typing, node, left, SORT_INTEGER);
    return untyped(
        formula_of(typing->owner, kind, first, typing_as(typing, node, right, SORT_INTEGER)));
}

static struct typed type_conditional(struct typing *typing, const struct acsl_node *node)
{
    const struct formula *condition = typing_truth(typing, acsl_child(node, 0));
    struct typed first = typing_value(typing, acsl_child(node, 1));
    struct typed second = typing_value(typing, acsl_child(node, 2));
    enum sort sort = MAX(first.formula->sort, second.formula->sort);
    const struct formula *then = typing_as(typing, node, first, sort);
    type_id pointer = unit_type(typing->unit, first.type)->target ? first.type : second.type;
    return (struct typed){
        formula_if(typing->owner, condition, then, typing_as(typing, node, second, sort)),
        .type = sort == SORT_POINTER || first.type == second.type ? pointer : 0};
}

static struct typed type_binding(struct typing *typing, const struct acsl_node *node)
{
    GPtrArray *owner = typing->owner;
    const struct acsl_node *first = acsl_child(node, 0);
    const struct formula *domain = NULL;
    bool is_let = node->kind == ACSL_LET;
    struct local_name name = {typing->names, is_let ? node->text : first->text,
                              .value = is_let ? typing_values(typing, first)
                                              : typing_bound(typing, first, &domain)};
    typing->names = &name;
    struct typed body = typing_value(typing, acsl_child(node, 1));
    typing->names = name.outer;
    if (is_let)
        return body;
    bool exists = g_str_equal(node->text, "\\exists");
    const struct formula *claim = typing_as(typing, node, body, SORT_TRUTH);
    claim = formula_implies(owner, domain, exists ? negation(typing, claim) : claim);
    claim = formula_of(owner, FORMULA_FOR_ALL, name.value.formula, claim);
    return untyped(exists ? negation(typing, claim) : claim);
}

static struct typed type_range(struct typing *typing, const struct acsl_node *node)
{
    GPtrArray *owner = typing->owner;
    const struct formula *low = typing_number(typing, acsl_child(node, 0));
    const struct formula *end = formula_of(
        owner, FORMULA_ADD, typing_number(typing, acsl_child(node, 1)), formula_number(owner, 1));
    return (struct typed){low, .count = formula_of(owner, FORMULA_SUBTRACT, end, low)};
}

static struct typed type_cast(struct typing *typing, const struct acsl_node *node)
{
    type_id type = typing_type(typing, acsl_child(node, 0));
    enum sort sort = typing_sort(typing, acsl_child(node, 0), type);
    struct typed value = typing_value(typing, acsl_child(node, 1));
    if (unit_type(typing->unit, type)->bits == 1)
        value = untyped(typing_as(typing, node, value, SORT_TRUTH));
    bool is_null = value.formula->kind == FORMULA_CONSTANT && !value.formula->value;
    if ((sort == SORT_POINTER) != (value.formula->sort == SORT_POINTER) && !is_null)
        return typing_refuse(typing, node, "a cast between a pointer and an integer");
    const struct formula *formula = typing_as(typing, node, value, sort);
    bool wraps = sort == SORT_INTEGER && type && type != value.type;
    return (struct typed){wraps ? typing_wrap(typing, formula, type) : formula, .type = type};
}

static struct typed type_size(struct typing *typing, const struct acsl_node *node)
{
    const struct acsl_node *operand = acsl_child(node, 0);
    bool is_type = operand->kind == ACSL_TYPE || operand->kind == ACSL_POINTER;
    type_id type = is_type ? typing_type(typing, operand) : typing_term(typing, operand).type;
    uint64_t size = unit_type(typing->unit, type)->size;
    return size ? untyped(formula_number(typing->owner, size))
                : typing_fail(typing, node, "the operand of 'sizeof' has no known size");
}

static struct typed type_index(struct typing *typing, const struct acsl_node *node)
{
    struct typed array = typing_values(typing, acsl_child(node, 0));
    struct typed index = typing_values(typing, acsl_child(node, 1));
    return typing_dereference(typing, node, typing_advance(typing, node, array, index));
}

struct typed typing_term(struct typing *typing, const struct acsl_node *node)
{
    static struct typed (*const rules[])(struct typing *, const struct acsl_node *) = {
        [ACSL_NUMBER] = type_constant,    [ACSL_NAME] = type_name,
        [ACSL_UNARY] = type_unary,        [ACSL_BINARY] = type_binary,
        [ACSL_LET] = type_binding,        [ACSL_CONDITIONAL] = type_conditional,
        [ACSL_QUANTIFIER] = type_binding, [ACSL_RANGE] = type_range,
        [ACSL_CALL] = typing_call,        [ACSL_INDEX] = type_index,
        [ACSL_MEMBER] = typing_member,    [ACSL_CAST] = type_cast,
        [ACSL_SIZEOF] = type_size};
    if (typing->syntax->error)
        return untyped(formula_number(typing->owner, 0));
    bool fits = ++typing->depth <= 2 * ACSL_MAX_DEPTH && ++typing->work <= 4 * LARGEST_FORMULA;
    struct typed term = fits ? rules[node->kind](typing, node) : (struct typed){0};
    typing->depth--;
    if (!fits || term.formula->size > LARGEST_FORMULA || term.formula->depth > 4 * ACSL_MAX_DEPTH)
        return typing_fail(typing, node,
                           "with its definitions expanded, the term has more than %d "
                           "parts or nests more than %d deep",
                           LARGEST_FORMULA, 2 * ACSL_MAX_DEPTH);
    return term;
}
