/* The typing of pointers, members and locations in memory. */
#include "analysis/specification/typing.h"

struct typed typing_read(struct typing *typing, const struct acsl_node *node, struct typed term)
{
    struct type type = *unit_type(typing->unit, term.type);
    if (!term.is_place)
        return term;
    if (term.count)
        return typing_refuse(typing, node, "reading a range of locations");
    if (type.kind == TYPE_ARRAY)
        return (struct typed){term.formula, .type = typing_pointer_to(typing->unit, type.target),
                              .is_argument = term.is_argument};
    if (type.kind == TYPE_VOID)
        return typing_fail(typing, node, "a pointer to 'void' cannot be followed");
    struct formula load = {.kind = FORMULA_LOAD,
                           .sort = typing_sort(typing, node, term.type),
                           .type = term.type,
                           .label = term.is_argument ? LABEL_PRE : typing->label,
                           .operands = {term.formula}};
    return (struct typed){formula_new(typing->owner, load), .type = term.type};
}

struct typed typing_dereference(struct typing *typing, const struct acsl_node *node,
                                struct typed pointer)
{
    if (pointer.formula->sort != SORT_POINTER)
        return typing_fail(typing, node, "a pointer is needed here, not a number");
    pointer.type = unit_type(typing->unit, pointer.type)->target;
    pointer.is_place = true;
    return pointer;
}

const struct formula *typing_target_size(struct typing *typing, const struct acsl_node *node,
                                         type_id pointer)
{
    uint64_t size = unit_type(typing->unit, unit_type(typing->unit, pointer)->target)->size;
    if (!size)
        typing_fail(typing, node, "what this points to has no known size");
    return formula_number(typing->owner, size);
}

struct typed typing_advance(struct typing *typing, const struct acsl_node *node,
                            struct typed pointer, struct typed steps)
{
    GPtrArray *owner = typing->owner;
    if (pointer.formula->sort != SORT_POINTER)
        return typing_fail(typing, node, "a pointer or an array is needed here");
    if (pointer.count && steps.count)
        return typing_refuse(typing, node, "a range of ranges");
    const struct formula *count = typing_as(typing, node, steps, SORT_INTEGER);
    const struct formula *bytes =
        formula_of(owner, FORMULA_MULTIPLY, count, typing_target_size(typing, node, pointer.type));
    pointer.formula = formula_of(owner, FORMULA_OFFSET, pointer.formula, bytes);
    pointer.count = pointer.count ?: steps.count;
    return pointer;
}

/* Looks inside members without a name too. Its type is none when there is no such member. */
static struct member find_member(const struct unit *unit, type_id type, const char *name)
{
    struct span members = unit_type(unit, type)->members;
    for (uint32_t index = 0; index < members.count; index++) {
        struct member member = *unit_member(unit, members.first + index);
        if (g_str_equal(unit_string(unit, member.name), name))
            return member;
        struct member inner =
            member.name ? (struct member){0} : find_member(unit, member.type, name);
        inner.bit_offset += member.bit_offset;
        if (inner.type)
            return inner;
    }
    return (struct member){0};
}

struct typed typing_member(struct typing *typing, const struct acsl_node *node)
{
    struct typed place = typing_term(typing, acsl_child(node, 0));
    struct member member = find_member(typing->unit, place.type, node->text);
    if (!place.is_place || !member.type)
        return typing_fail(typing, node, "there is no member '%s' here", node->text);
    if (member.is_volatile)
        return typing_refuse(typing, node, "a volatile member");
    if (member.bit_field_width || place.count)
        return typing_refuse(typing, node, place.count ? "a member of a range" : "a bit-field");
    place.formula = formula_of(typing->owner, FORMULA_OFFSET, place.formula,
                               formula_number(typing->owner, member.bit_offset / 8));
    place.type = member.type;
    return place;
}

struct region typing_region(struct typing *typing, const struct acsl_node *node,
                            struct typed pointer)
{
    struct region region = {.pointer = typing_as(typing, node, pointer, SORT_POINTER)};
    region.length = typing_target_size(typing, node, pointer.type);
    if (pointer.count)
        region.length = formula_of(typing->owner, FORMULA_MULTIPLY, pointer.count, region.length);
    return region;
}

void typing_locations(struct typing *typing, const struct acsl_node *clause, GArray *regions)
{
    for (uint32_t index = 0; index < clause->children->len; index++) {
        const struct acsl_node *node = acsl_child(clause, index);
        const struct word_binding *named =
            node->kind == ACSL_NAME
                ? unit_find_binding(typing->unit, typing->annotation, node->text, false)
                : NULL;
        if (named && named->kind >= BINDING_PARAMETER)
            continue;
        struct region region = {0};
        if (named && named->kind == BINDING_VARIABLE) {
            region.variable = named->value;
        } else {
            struct typed place = typing_term(typing, node);
            if (!place.is_place)
                typing_fail(typing, node, "this is not a location that could be assigned");
            place.type = typing_pointer_to(typing->unit, place.type);
            region = typing_region(typing, node, place);
        }
        g_array_append_val(regions, region);
    }
}
