/* Addresses as members and elements. */
#include <string.h>

#include "analysis/inference/spelling.h"

const char *spell_scalar(const struct unit *unit, struct scalar shape)
{
    if (shape.is_pointer)
        return "char *";
    if (shape.bits == 8 || shape.bits == 16)
        return shape.bits == 8   ? shape.is_signed ? "signed char" : "unsigned char"
               : shape.is_signed ? "short"
                                 : "unsigned short";
    if (shape.bits == unit->header.int_bits)
        return shape.is_signed ? "int" : "unsigned int";
    if (shape.bits == unit->header.long_bits)
        return shape.is_signed ? "long" : "unsigned long";
    return shape.bits != 64 ? NULL : shape.is_signed ? "long long" : "unsigned long long";
}

static void spell_name(struct speller *speller, string_id name, bool is_in_scope)
{
    const char *text = unit_string(speller->unit, name);
    speller->has_failed |=
        !is_in_scope || !(g_ascii_isalpha(*text) || *text == '_') || strchr(text, '.');
    g_string_append(speller->text, text);
}

/* A parameter that lives in memory has its name on its object. */
static bool is_hidden(const struct speller *speller, string_id name)
{
    const struct unit *unit = speller->unit;
    const struct function *function = unit_function(unit, speller->function);
    bool has_unnamed = false;
    for (uint32_t index = 0; index < function->parameters.count; index++) {
        string_id own =
            unit_variable(unit, unit_list_item(unit, function->parameters, index))->name;
        if (own == name)
            return true;
        has_unnamed |= !own;
    }
    if (has_unnamed)
        FOR_EACH(const struct object, object, unit->objects)
            if (object->function == speller->function && object->name == name)
                return true;
    return false;
}

static bool is_named_object(const struct atom *base)
{
    return base->kind == ATOM_OBJECT || base->kind == ATOM_GLOBAL;
}

static type_id spell_object(struct speller *speller, const struct atom *base)
{
    if (base->kind == ATOM_GLOBAL) {
        const struct variable *variable = unit_variable(speller->unit, base->detail);
        spell_name(speller, variable->name,
                   !variable->function && !is_hidden(speller, variable->name));
        return variable->type;
    }
    const struct object *object = unit_object(speller->unit, base->detail);
    /* The library's own objects have no type. */
    spell_name(speller, object->name,
               !object->function && object->type && !is_hidden(speller, object->name));
    return object->type;
}

static uint64_t target_size(const struct unit *unit, type_id pointer)
{
    const struct type *target = unit_type(unit, unit_type(unit, pointer)->target);
    return target->kind == TYPE_VOID || target->kind == TYPE_FUNCTION ? 0 : target->size;
}

static bool is_castable(const struct unit *unit, type_id type)
{
    const char *name = unit_string(unit, unit_type(unit, type)->name);
    return *name && !strpbrk(name, "(<[{");
}

static void enclose_from(struct speller *speller, gsize start)
{
    if (speller->text->str[start] != '*' && speller->text->str[start] != '&')
        return;
    g_string_insert_c(speller->text, (gssize)start, '(');
    g_string_append_c(speller->text, ')');
}

/* Gives the type that it points to. Where the code casts it to a larger type, so does this. */
static type_id spell_pointer(struct speller *speller, const struct atom *base)
{
    const struct unit *unit = speller->unit;
    gsize start = speller->text->len;
    if (is_named_object(base)) {
        type_id type = spell_object(speller, base);
        if (unit_type(unit, type)->kind == TYPE_ARRAY)
            return unit_type(unit, type)->target;
        g_string_insert_c(speller->text, (gssize)start, '&');
        return type;
    }
    type_id type = spell_value(speller, base);
    if (target_size(unit, base->view) <= target_size(unit, type) || !is_castable(unit, base->view))
        return unit_type(unit, type)->target;
    g_autofree char *cast =
        g_strdup_printf("((%s)", unit_string(unit, unit_type(unit, base->view)->name));
    g_string_insert(speller->text, (gssize)start, cast);
    g_string_append_c(speller->text, ')');
    return unit_type(unit, base->view)->target;
}

static uint64_t size_of(const struct unit *unit, type_id type)
{
    enum type_kind kind = unit_type(unit, type)->kind;
    return kind == TYPE_VOID || kind == TYPE_FUNCTION ? 0 : unit_type(unit, type)->size;
}

uint64_t spelling_element_size(const struct unit *unit, const struct atom *base)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t size = size_of(unit, spell_pointer(&(struct speller){unit, .text = text}, base));
    return size < INT32_MAX ? size : 0;
}

void spell_base(struct speller *speller, const struct atom *base, bool in_bytes)
{
    gsize start = speller->text->len;
    if (size_of(speller->unit, spell_pointer(speller, base)) != 1 && in_bytes)
        g_string_insert(speller->text, (gssize)start, "(char *)");
}

/* Takes whole elements out of the offset, and gives their number. */
static struct form take_elements(struct form *offset, uint64_t size)
{
    struct form index = draft_number(floor_divide(offset->constant, size));
    FOR_EACH_SUMMAND(item, offset)
    if (item->factor % (int64_t)size == 0)
        draft_add_atom(&index, item->atom, item->factor / (int64_t)size);
    draft_add(offset, &index, -(wide_signed)size);
    return index;
}

static void spell_index(struct speller *speller, const struct form *index)
{
    g_string_append_c(speller->text, '[');
    spell_number(speller, index);
    g_string_append_c(speller->text, ']');
}

/* What is looked for within an object. A shape without bits matches any scalar of its size. */
struct sought {
    struct scalar shape;
    type_id type; /* or none */
};

static type_id descend(struct speller *speller, type_id type, struct form offset,
                       struct sought sought, const char *joint);

static type_id descend_to_member(struct speller *speller, const struct type *type,
                                 struct form offset, struct sought sought, const char *joint)
{
    gsize length = speller->text->len;
    for (uint32_t index = 0; index < type->members.count; index++) {
        const struct member *member = unit_member(speller->unit, type->members.first + index);
        struct form rest = offset;
        rest.constant -= member->bit_offset / 8;
        uint64_t size = size_of(speller->unit, member->type);
        if (member->bit_field_width || member->is_volatile || rest.constant < 0 ||
            (size && rest.constant >= size))
            continue;
        if (member->name)
            g_string_append_printf(speller->text, "%s%s", joint,
                                   unit_string(speller->unit, member->name));
        type_id found = descend(speller, member->type, rest, sought, member->name ? "." : joint);
        if (found)
            return found;
        g_string_truncate(speller->text, length);
    }
    return 0;
}

static type_id descend(struct speller *speller, type_id id, struct form offset,
                       struct sought sought, const char *joint)
{
    const struct type *type = unit_type(speller->unit, id);
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION)
        return descend_to_member(speller, type, offset, sought, joint);
    if (type->kind == TYPE_ARRAY && size_of(speller->unit, type->target)) {
        struct form index = take_elements(&offset, size_of(speller->unit, type->target));
        spell_index(speller, &index);
        return descend(speller, type->target, offset, sought, ".");
    }
    struct scalar shape = scalar_of(type);
    bool fits = sought.shape.bits ? !memcmp(&shape, &sought.shape, sizeof shape)
                                  : shape.bytes == sought.shape.bytes;
    bool is_scalar = type->kind >= TYPE_INTEGER && type->kind <= TYPE_POINTER;
    return is_scalar && fits && form_is(&offset, 0) &&
                   (!sought.type || unit_type(speller->unit, sought.type)->target == type->target)
               ? id
               : 0;
}

static type_id spell_sought(struct speller *speller, const struct form *address,
                            struct sought sought)
{
    const struct atom *base = form_base(address);
    struct form offset = form_past_base(address);
    gsize start = speller->text->len;
    if (is_named_object(base))
        return descend(speller, spell_object(speller, base), offset, sought, ".");
    type_id element = spell_pointer(speller, base);
    if (!size_of(speller->unit, element))
        return 0;
    struct form index = take_elements(&offset, size_of(speller->unit, element));
    enum type_kind kind = unit_type(speller->unit, element)->kind;
    bool is_first = form_is(&index, 0) && kind != TYPE_ARRAY;
    enclose_from(speller, start);
    if (!is_first)
        spell_index(speller, &index);
    else if (kind != TYPE_STRUCT && kind != TYPE_UNION)
        g_string_insert_c(speller->text, (gssize)start, '*');
    return descend(speller, element, offset, sought, is_first ? "->" : ".");
}

type_id spell_place(struct speller *speller, const struct form *address, struct scalar shape,
                    type_id preferred)
{
    gsize start = speller->text->len;
    type_id type =
        form_base(address) ? spell_sought(speller, address, (struct sought){shape, preferred}) : 0;
    if (type)
        return type;
    g_string_truncate(speller->text, start);
    return preferred ? spell_place(speller, address, shape, 0) : 0;
}

/* Where no member fits, the code has cast the pointer to a type that the unit does not record. */
static type_id spell_raw_load(struct speller *speller, const struct atom *load)
{
    const struct unit *unit = speller->unit;
    bool is_typed = load->shape.is_pointer && is_castable(unit, load->type);
    const char *name = is_typed ? unit_string(unit, unit_type(unit, load->type)->name)
                                : spell_scalar(unit, load->shape);
    struct form offset = form_past_base(load->operands[0]);
    if (!name || !form_base(load->operands[0])) {
        speller->has_failed = true;
        return 0;
    }
    g_string_append_printf(speller->text, "*(%s%s*)(", name,
                           g_str_has_suffix(name, "*") ? "" : " ");
    spell_base(speller, form_base(load->operands[0]), true);
    if (!form_is(&offset, 0)) {
        g_string_append(speller->text, " + ");
        spell_operand(speller, &offset);
    }
    g_string_append_c(speller->text, ')');
    return is_typed ? load->type : 0;
}

type_id spell_value(struct speller *speller, const struct atom *atom)
{
    const struct variable *variable =
        unit_variable(speller->unit, atom->kind == ATOM_PARAMETER ? atom->detail : 0);
    speller->has_failed |= !atom->shape.bits;
    switch (atom->kind) {
    case ATOM_PARAMETER:
        spell_name(speller, variable->name, true);
        return variable->type;
    case ATOM_RESULT:
        g_string_append(speller->text, "\\result");
        return atom->type;
    case ATOM_LOAD:
        return spell_place(speller, atom->operands[0], atom->shape,
                           atom->shape.is_pointer ? atom->type : 0)
                   ?: spell_raw_load(speller, atom);
    default:
        speller->has_failed = true;
        return 0;
    }
}
