/* Pointers, which are a base and a number of bytes, as the members and elements that they reach. */
#include "analysis/sequent/phrase.h"
#include "analysis/sequent/sum.h"

/* Either the lvalue `base`, or with an index the element `base[index]`. */
struct spot {
    struct phrase base;
    form index;
    bool is_array; /* the base is one, rather than a pointer */
    type_id type;  /* none for bytes */
    struct sum rest;
};

/* What a pointer is wanted for. */
struct wish {
    form length; /* or NULL, for the pointer itself */
    type_id type;
};

static uint64_t size_of(const struct printer *printer, type_id type)
{
    return type ? unit_type(printer->symbolic->unit, type)->size : 1;
}

type_id pointer_target(const struct symbolic *symbolic, form pointer)
{
    pointer = formula_base(pointer);
    if (pointer->kind == FORMULA_IF)
        return pointer_target(symbolic, pointer->operands[2])
                   ?: pointer_target(symbolic, pointer->operands[1]);
    const struct version *version = form_version(symbolic, pointer);
    return version ? version->target : unit_type(symbolic->unit, pointer->type)->target;
}

static struct phrase lvalue_of(struct printer *printer, const struct spot *spot)
{
    struct symbolic *symbolic = printer->symbolic;
    if (!spot->index)
        return spot->base;
    return (struct phrase){symbolic_text(symbolic, "%s[%s]",
                                         phrase_within(printer, spot->base, BINDS_ATOM),
                                         print_form(printer, spot->index)),
                           BINDS_ATOM};
}

static bool is_dereference(const struct spot *spot)
{
    return spot->index && form_is(spot->index, 0) && !spot->is_array;
}

static struct phrase pointer_to(struct printer *printer, const struct spot *spot)
{
    struct symbolic *symbolic = printer->symbolic;
    form index = spot->index;
    if (!index)
        return (struct phrase){symbolic_text(symbolic, "&%s", spot->base.text), BINDS_PREFIX};
    if (form_is(index, 0))
        return spot->base;
    bool is_back = (index->kind == FORMULA_CONSTANT && index->value < 0) ||
                   (index->kind == FORMULA_SUBTRACT && form_is(index->operands[0], 0));
    if (is_back)
        index = form_of(symbolic, FORMULA_SUBTRACT, form_number(symbolic, 0), index);
    return (struct phrase){
        symbolic_text(symbolic, "%s %c %s", phrase_within(printer, spot->base, BINDS_SUM),
                      is_back ? '-' : '+', print_within(printer, index, BINDS_PRODUCT)),
        BINDS_SUM};
}

/* Takes whole elements out of what is left. While a variable part stays, a small constant belongs
   to that. */
static void take_index(struct printer *printer, struct spot *spot, uint64_t size)
{
    struct sum index = sum_take(&spot->rest, size);
    if (sum_divisor(&spot->rest) && !sum_divisor(&index) && index.constant < 0) {
        spot->rest.constant += index.constant * (wide_signed)size;
        index.constant = 0;
    }
    spot->index = sum_form(printer->symbolic, &index);
}

/* The member that holds the offset; or, for a variable one, the nearest that is no scalar. */
static const struct member *member_at(const struct unit *unit, const struct type *type,
                                      const struct sum *offset, struct wish wish)
{
    const struct member *best = NULL;
    wide_signed least = 0;
    for (uint32_t index = 0; index < type->members.count; index++) {
        const struct member *member = unit_member(unit, type->members.first + index);
        const struct type *inner = unit_type(unit, member->type);
        wide_signed gap = offset->constant - (wide_signed)(member->bit_offset / 8);
        bool is_inside = gap >= 0 && (gap < (wide_signed)inner->size || !inner->size);
        bool is_scalar = inner->kind <= TYPE_POINTER;
        if (member->bit_field_width || (sum_divisor(offset) ? is_scalar : !is_inside))
            continue;
        wide_signed distance = is_inside ? is_scalar && wish.type &&
                                               (inner->kind != unit_type(unit, wish.type)->kind ||
                                                inner->size != unit_type(unit, wish.type)->size)
                                         : ABS(gap) + 1;
        if (!best || distance < least) {
            best = member;
            least = distance;
        }
    }
    return best;
}

static struct phrase member_of(struct printer *printer, const struct spot *spot,
                               const struct member *member)
{
    bool is_arrow = is_dereference(spot);
    const char *whole =
        phrase_within(printer, is_arrow ? spot->base : lvalue_of(printer, spot), BINDS_ATOM);
    return (struct phrase){symbolic_text(printer->symbolic, "%s%s%s", whole, is_arrow ? "->" : ".",
                                         unit_string(printer->symbolic->unit, member->name)),
                           BINDS_ATOM};
}

static bool descend(struct printer *printer, struct spot *spot, struct wish wish)
{
    struct symbolic *symbolic = printer->symbolic;
    const struct type *type = unit_type(symbolic->unit, spot->type);
    if (type->kind == TYPE_ARRAY && size_of(printer, type->target)) {
        spot->base = lvalue_of(printer, spot);
        spot->is_array = true;
        spot->type = type->target;
        take_index(printer, spot, size_of(printer, spot->type));
        return true;
    }
    const struct member *member = member_at(symbolic->unit, type, &spot->rest, wish);
    if (!member)
        return false;
    spot->rest.constant -= (wide_signed)(member->bit_offset / 8);
    spot->type = member->type;
    if (!member->name)
        return descend(printer, spot, wish);
    spot->base = member_of(printer, spot, member);
    spot->index = NULL;
    return true;
}

static bool fulfils(struct printer *printer, const struct spot *spot, struct wish wish)
{
    const struct unit *unit = printer->symbolic->unit;
    const struct type *type = unit_type(unit, spot->type), *wanted = unit_type(unit, wish.type);
    if (spot->rest.constant || sum_divisor(&spot->rest) || type->kind == TYPE_ARRAY)
        return false;
    if (wish.type)
        return type->kind == wanted->kind && type->size == wanted->size &&
               type->is_signed == wanted->is_signed;
    form count = wish.length ? form_exact_quotient(printer->symbolic, wish.length,
                                                   size_of(printer, spot->type))
                             : NULL;
    return !wish.length || (count && (spot->index || form_is(count, 1)));
}

static struct spot start_of(struct printer *printer, form base)
{
    const struct version *version = form_version(printer->symbolic, base);
    struct spot spot = {.type = pointer_target(printer->symbolic, base)};
    if (version && version->notation == NOTATION_ADDRESS)
        spot.base = (struct phrase){version->name, BINDS_ATOM};
    else
        spot = (struct spot){phrase_of(printer, base), form_number(printer->symbolic, 0),
                             .type = spot.type};
    return spot;
}

static struct phrase cast(struct printer *printer, struct phrase pointer, type_id target)
{
    struct symbolic *symbolic = printer->symbolic;
    const char *name = target ? type_spelling(symbolic, target) : "char";
    return (struct phrase){symbolic_text(symbolic, "(%s%s*)%s", name,
                                         g_str_has_suffix(name, "*") ? "" : " ",
                                         phrase_within(printer, pointer, BINDS_PREFIX)),
                           BINDS_PREFIX};
}

/* Where the declared types do not lead there. */
static struct spot cast_spot(struct printer *printer, form pointer, type_id type)
{
    struct symbolic *symbolic = printer->symbolic;
    struct spot spot = start_of(printer, formula_base(pointer));
    bool is_array = unit_type(symbolic->unit, spot.type)->kind == TYPE_ARRAY && !spot.index;
    struct phrase base = is_array ? spot.base : pointer_to(printer, &spot);
    form bytes = form_offset(symbolic, pointer);
    form index = form_exact_quotient(symbolic, bytes, size_of(printer, type));
    if (!index) {
        spot = (struct spot){cast(printer, base, 0), .index = bytes};
        base = pointer_to(printer, &spot);
    }
    return (struct spot){cast(printer, base, type), index ?: form_number(symbolic, 0),
                         .type = type};
}

/* The outermost object that the pointer points into. Whether it has a type. */
static bool enter(struct printer *printer, form pointer, struct spot *spot)
{
    *spot = start_of(printer, formula_base(pointer));
    bool is_typed = spot->type &&
                    sum_add(&spot->rest, form_offset(printer->symbolic, pointer), 1) &&
                    (!spot->index || size_of(printer, spot->type));
    if (is_typed && spot->index)
        take_index(printer, spot, size_of(printer, spot->type));
    return is_typed;
}

static struct spot find_spot(struct printer *printer, form pointer, struct wish wish)
{
    struct spot spot;
    bool is_typed = enter(printer, pointer, &spot);
    while (is_typed && !fulfils(printer, &spot, wish))
        is_typed = descend(printer, &spot, wish);
    return is_typed ? spot : cast_spot(printer, pointer, wish.type);
}

struct phrase phrase_of_pointer(struct printer *printer, form pointer)
{
    struct spot spot = start_of(printer, formula_base(pointer));
    enum type_kind kind = unit_type(printer->symbolic->unit, spot.type)->kind;
    if (pointer->kind != FORMULA_OFFSET)
        return !spot.index && (kind == TYPE_ARRAY || !spot.type) ? spot.base
                                                                 : pointer_to(printer, &spot);
    spot = find_spot(printer, pointer, (struct wish){0});
    return pointer_to(printer, &spot);
}

/* Beside `a[i]`, `a[0]` reads better than `*a`. */
static bool is_indexed(const struct printer *printer, form pointer)
{
    for (guint index = 0; index < printer->parts->len; index++) {
        form part = printer->parts->pdata[index];
        if (part->kind == FORMULA_OFFSET && part->operands[0] == pointer)
            return true;
    }
    return false;
}

static struct phrase place_of(struct printer *printer, const struct spot *spot, form pointer)
{
    return is_dereference(spot) && !is_indexed(printer, pointer)
               ? (struct phrase){symbolic_text(printer->symbolic, "*%s",
                                               phrase_within(printer, spot->base, BINDS_PREFIX)),
                                 BINDS_PREFIX}
               : lvalue_of(printer, spot);
}

struct phrase phrase_of_load(struct printer *printer, form load)
{
    const struct unit *unit = printer->symbolic->unit;
    form size = form_number(printer->symbolic, size_of(printer, load->type));
    struct spot spot = find_spot(printer, load->operands[0], (struct wish){.length = size});
    const struct type *found = unit_type(unit, spot.type), *read = unit_type(unit, load->type);
    if (found->kind != read->kind || found->size != read->size ||
        found->is_signed != read->is_signed)
        spot = find_spot(printer, load->operands[0], (struct wish){size, load->type});
    return place_of(printer, &spot, load->operands[0]);
}

/* A bit-field is read as its bytes, shifted and narrowed. Gives that load, or NULL. */
static form narrowed_load(form any, wide_signed *shift)
{
    form inner = any->kind == FORMULA_WRAP ? any->operands[0] : any;
    *shift = 0;
    if (inner->kind == FORMULA_SHIFT_RIGHT && inner->operands[1]->kind == FORMULA_CONSTANT) {
        *shift = inner->operands[1]->value;
        inner = inner->operands[0];
    }
    return inner != any && inner->kind == FORMULA_LOAD ? inner : NULL;
}

struct phrase phrase_of_bit_field(struct printer *printer, form any)
{
    const struct unit *unit = printer->symbolic->unit;
    wide_signed shift;
    form load = narrowed_load(any, &shift);
    if (!load)
        return (struct phrase){0};
    /* One that reaches the top of its bytes needs no narrowing. */
    const struct type *read = unit_type(unit, any->kind == FORMULA_WRAP ? any->type : load->type);
    wide_signed width = read->bits - (any->kind == FORMULA_WRAP ? 0 : shift);
    struct spot spot;
    for (bool is_typed = enter(printer, load->operands[0], &spot); is_typed;
         is_typed = descend(printer, &spot, (struct wish){0})) {
        struct span members = unit_type(unit, spot.type)->members;
        for (uint32_t index = 0; index < members.count && !sum_divisor(&spot.rest); index++) {
            const struct member *member = unit_member(unit, members.first + index);
            if (member->name && member->bit_field_width == width &&
                member->bit_offset == spot.rest.constant * 8 + shift &&
                unit_type(unit, member->type)->is_signed == read->is_signed)
                return member_of(printer, &spot, member);
        }
    }
    return (struct phrase){0};
}

form bit_field_bytes(struct printer *printer, form any)
{
    wide_signed shift;
    return phrase_of_bit_field(printer, any).text ? narrowed_load(any, &shift) : NULL;
}

/* The indices that the bytes span; NULL for one element. */
static const char *indices_of(struct printer *printer, const struct spot *spot, form length)
{
    struct symbolic *symbolic = printer->symbolic;
    form count = form_exact_quotient(symbolic, length, size_of(printer, spot->type)) ?: length;
    if (form_is(count, 1) || !spot->index)
        return NULL;
    form last =
        form_of(symbolic, FORMULA_SUBTRACT, form_of(symbolic, FORMULA_ADD, spot->index, count),
                form_number(symbolic, 1));
    return symbolic_text(symbolic, "%s .. %s", print_within(printer, spot->index, BINDS_SHIFT),
                         print_within(printer, last, BINDS_SHIFT));
}

const char *print_range(struct printer *printer, form pointer, form length)
{
    struct spot spot = find_spot(printer, pointer, (struct wish){.length = length});
    const char *indices = indices_of(printer, &spot, length);
    return indices ? symbolic_text(printer->symbolic, "%s + (%s)",
                                   phrase_within(printer, spot.base, BINDS_SUM), indices)
                   : pointer_to(printer, &spot).text;
}

const char *print_location(struct printer *printer, form pointer, form length)
{
    struct spot spot = find_spot(printer, pointer, (struct wish){.length = length});
    const char *indices = indices_of(printer, &spot, length);
    return indices ? symbolic_text(printer->symbolic, "%s[%s]",
                                   phrase_within(printer, spot.base, BINDS_ATOM), indices)
                   : place_of(printer, &spot, pointer).text;
}
