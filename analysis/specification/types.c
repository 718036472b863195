/* Errors, bindings, and the types that annotations name. */
#include <string.h>

#include "analysis/specification/typing.h"

static struct typed placeholder(struct typing *typing)
{
    return (struct typed){.formula = formula_number(typing->owner, 0)};
}

struct typed typing_fail(struct typing *typing, const struct acsl_node *node, const char *format,
                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    acsl_fail(typing->syntax, (typing->use ?: node)->offset, "%s", message);
    return placeholder(typing);
}

struct typed typing_refuse(struct typing *typing, const struct acsl_node *node,
                           const char *construct)
{
    acsl_refuse(typing->syntax, (typing->use ?: node)->offset, construct);
    return placeholder(typing);
}

type_id typing_pointer_to(struct unit *unit, type_id target)
{
    FOR_EACH_ID(type, unit->types)
        if (unit_type(unit, type)->kind == TYPE_POINTER && unit_type(unit, type)->target == target)
            return type;
    uint32_t bits = unit->header.pointer_bits;
    return unit_add_type(
        unit,
        (struct type){.size = bits / 8, .kind = TYPE_POINTER, .bits = bits, .target = target});
}

/* None unless every word is one of C's for integers. */
static type_id integer_type(struct unit *unit, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    uint32_t bits = unit->header.int_bits, longs = 0;
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "long"))
            bits = longs++ ? 64 : unit->header.long_bits;
        else if (g_str_equal(*word, "short"))
            bits = 16;
        else if (g_str_equal(*word, "char"))
            bits = 8;
        else if (g_str_equal(*word, "__int128"))
            bits = 128;
        else if (!g_strv_contains((const char *[]){"int", "signed", "unsigned", NULL}, *word))
            return 0;
    }
    bool is_signed = g_str_equal(text, "char") ? unit->header.flags & UNIT_CHAR_IS_SIGNED
                                               : !strstr(text, "unsigned");
    return unit_scalar_type(unit, TYPE_INTEGER, bits, is_signed);
}

type_id typing_type(struct typing *typing, const struct acsl_node *node)
{
    struct unit *unit = typing->unit;
    if (node->kind == ACSL_POINTER) {
        const struct acsl_node *inner = acsl_child(node, 0);
        bool is_void = acsl_is(inner, ACSL_TYPE, "void");
        type_id target = is_void ? 0 : typing_type(typing, inner);
        if (!target && !is_void)
            typing_fail(typing, node, "a pointer cannot point to '%s'", inner->text);
        return typing_pointer_to(unit, target);
    }
    const struct word_binding *binding =
        unit_find_binding(unit, typing->annotation, node->text, false);
    if (binding && binding->kind == BINDING_TYPE)
        return binding->type;
    if (g_str_equal(node->text, "integer") || g_str_equal(node->text, "boolean"))
        return 0;
    if (g_str_equal(node->text, "_Bool"))
        return unit_scalar_type(unit, TYPE_INTEGER, 1, false);
    if (g_strv_contains((const char *[]){"real", "float", "double", "long double", NULL},
                        node->text))
        typing_refuse(typing, node, "real or floating-point arithmetic");
    type_id type = integer_type(unit, node->text);
    if (!type)
        typing_fail(typing, node, "'%s' is not a type that is known here", node->text);
    return type;
}

enum sort typing_sort(const struct typing *typing, const struct acsl_node *node, type_id type)
{
    enum type_kind kind = unit_type(typing->unit, type)->kind;
    const char *name = unit_string(typing->unit, unit_type(typing->unit, type)->name);
    if (kind == TYPE_OPAQUE && g_str_equal(name, "volatile"))
        acsl_refuse(typing->syntax, (typing->use ?: node)->offset,
                    "the value of a volatile variable");
    else if (type && kind != TYPE_INTEGER && kind != TYPE_POINTER)
        acsl_refuse(typing->syntax, (typing->use ?: node)->offset,
                    "a value that is neither an integer nor a pointer");
    return kind == TYPE_POINTER                  ? SORT_POINTER
           : acsl_is(node, ACSL_TYPE, "boolean") ? SORT_TRUTH
                                                 : SORT_INTEGER;
}

const struct formula *typing_wrap(struct typing *typing, const struct formula *number, type_id type)
{
    const struct type *shape = unit_type(typing->unit, type);
    if (number->kind == FORMULA_CONSTANT && shape->bits < 128) {
        wide_bits low = (wide_bits)number->value & wide_mask(shape->bits);
        return formula_number(typing->owner, shape->is_signed ? wide_sign_extend(low, shape->bits)
                                                              : (wide_signed)low);
    }
    return formula_new(typing->owner, (struct formula){.kind = FORMULA_WRAP,
                                                       .sort = SORT_INTEGER,
                                                       .type = type,
                                                       .operands = {number}});
}

struct typed typing_bound(struct typing *typing, const struct acsl_node *binder,
                          const struct formula **domain)
{
    GPtrArray *owner = typing->owner;
    type_id type = typing_type(typing, acsl_child(binder, 0));
    enum sort sort = typing_sort(typing, acsl_child(binder, 0), type);
    const struct formula *bound =
        formula_new(owner, (struct formula){.kind = FORMULA_BOUND,
                                            .sort = sort,
                                            .type = sort == SORT_POINTER ? type : 0,
                                            .name = binder->text});
    struct type shape = *unit_type(typing->unit, type);
    *domain = formula_truth(owner, true);
    if (shape.kind == TYPE_INTEGER && shape.bits == 128) {
        *domain = formula_of(owner, FORMULA_EQUAL, bound, typing_wrap(typing, bound, type));
    } else if (shape.kind == TYPE_INTEGER) {
        wide_signed highest = (wide_signed)wide_mask(shape.bits - shape.is_signed);
        const struct formula *lowest = formula_number(owner, shape.is_signed ? -highest - 1 : 0);
        *domain = formula_of(
            owner, FORMULA_AND, formula_of(owner, FORMULA_LESS_EQUAL, lowest, bound),
            formula_of(owner, FORMULA_LESS_EQUAL, bound, formula_number(owner, highest)));
    }
    return (struct typed){.formula = bound, .type = type};
}
