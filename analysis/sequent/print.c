/* Numbers, versions and operators. */
#include <string.h>

#include "analysis/sequent/phrase.h"
#include "analysis/sequent/sum.h"

struct printer *printer_new(struct symbolic *symbolic)
{
    struct printer printer = {symbolic, symbolic_list(symbolic), symbolic_table(symbolic),
                              ENTRY_EPOCH, .bound = symbolic_list(symbolic)};
    return symbolic_keep(symbolic, &printer, sizeof printer);
}

/* Calls of one function are told apart by their arguments where they can be. */
static gpointer name_key(struct printer *printer, form leaf)
{
    return GUINT_TO_POINTER(g_quark_from_string(print_name(printer, leaf)));
}

void printer_mention(struct printer *printer, form any)
{
    struct symbolic *symbolic = printer->symbolic;
    guint first = printer->parts->len;
    form_parts(symbolic, any, printer->parts);
    for (guint index = first; index < printer->parts->len; index++) {
        form part = printer->parts->pdata[index];
        const struct version *version = form_version(symbolic, part);
        printer->epoch = MAX(printer->epoch, part->label);
        if (!version)
            continue;
        form known = g_hash_table_lookup(printer->latest, name_key(printer, part));
        if (!known || form_version(symbolic, known)->moment < version->moment)
            g_hash_table_insert(printer->latest, name_key(printer, part), (gpointer)part);
    }
}

void printer_stand_at(struct printer *printer, const struct path *path)
{
    GHashTableIter values;
    gpointer variable, value;
    for (g_hash_table_iter_init(&values, path->values);
         g_hash_table_iter_next(&values, &variable, &value);) {
        const struct version *version = form_version(printer->symbolic, value);
        if (version && version->variable == GPOINTER_TO_UINT(variable))
            g_hash_table_insert(printer->latest, name_key(printer, value), value);
    }
    printer->epoch = path->epoch;
}

void printer_use_variables(struct printer *printer, function_id function,
                           const struct statement *last)
{
    struct symbolic *symbolic = printer->symbolic;
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL);
    printer->holders = symbolic_table(symbolic);
    for (; last && last->kind != STATEMENT_JOIN; last = last->previous) {
        if (last->visit)
            FOR_EACH(variable_id, variable, last->visit->cycle->change.variables)
                g_hash_table_add(assigned, GUINT_TO_POINTER(*variable));
        if (last->kind != STATEMENT_ASSIGN)
            continue;
        variable_id variable = form_version(symbolic, last->formula)->variable;
        const struct variable *record = unit_variable(symbolic->unit, variable);
        if (g_hash_table_add(assigned, GUINT_TO_POINTER(variable)) && record->name &&
            record->function == function)
            g_hash_table_insert(printer->holders, (gpointer)form_unfold(symbolic, last->formula, 0),
                                (gpointer)last->formula);
    }
}

/* The name of a variable that holds the value and is not otherwise in use, or NULL. */
static const char *holder_of(struct printer *printer, form value)
{
    form holder = printer->holders ? g_hash_table_lookup(printer->holders, value) : NULL;
    return holder && !g_hash_table_contains(printer->latest, name_key(printer, holder))
               ? print_name(printer, holder)
               : NULL;
}

const char *print_number(struct symbolic *symbolic, wide_signed number)
{
    char digits[48] = "";
    char *first = digits + sizeof digits - 1;
    wide_bits rest = number < 0 ? -(wide_bits)number : (wide_bits)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    return symbolic_text(symbolic, "%s%s", number < 0 ? "-" : "", first);
}

static struct phrase phrase_of_constant(struct printer *printer, form constant)
{
    static const struct {
        wide_signed value;
        const char *name;
    } limits[] = {{INT32_MAX, "INT_MAX"},   {INT32_MIN, "INT_MIN"},   {UINT32_MAX, "UINT_MAX"},
                  {INT64_MAX, "INT64_MAX"}, {INT64_MIN, "INT64_MIN"}, {UINT64_MAX, "UINT64_MAX"}};
    if (constant->sort != SORT_INTEGER)
        return (struct phrase){constant->sort == SORT_POINTER ? "\\null"
                               : constant->value              ? "\\true"
                                                              : "\\false",
                               BINDS_ATOM};
    for (size_t index = 0; index < G_N_ELEMENTS(limits) && !printer->avoids_macros; index++)
        if (constant->value == limits[index].value)
            return (struct phrase){limits[index].name, BINDS_ATOM};
    return (struct phrase){print_number(printer->symbolic, constant->value),
                           constant->value < 0 ? BINDS_PREFIX : BINDS_ATOM};
}

const char *phrase_within(struct printer *printer, struct phrase phrase, enum binding binding)
{
    return phrase.binding >= binding && (phrase.binding != BINDS_BITS || binding < BINDS_IMPLIES)
               ? phrase.text
               : symbolic_text(printer->symbolic, "(%s)", phrase.text);
}

const char *print_within(struct printer *printer, form any, enum binding binding)
{
    return phrase_within(printer, phrase_of(printer, any), binding);
}

const char *print_form(struct printer *printer, form any)
{
    return phrase_of(printer, any).text;
}

static struct phrase prefixed(struct printer *printer, const char *prefix, form operand)
{
    const char *text = print_within(printer, operand, BINDS_PREFIX);
    return (struct phrase){
        symbolic_text(printer->symbolic, *text == '-' ? "%s(%s)" : "%s%s", prefix, text),
        BINDS_PREFIX};
}

static struct phrase infixed(struct printer *printer, form left, const char *symbol, form right,
                             enum binding binding)
{
    enum binding first = binding == BINDS_BITS || binding == BINDS_SHIFT ? BINDS_PREFIX
                         : binding == BINDS_COMPARISON                   ? BINDS_SUM
                                                                         : binding;
    enum binding second = first == binding && binding > BINDS_AND ? binding + 1 : first;
    return (struct phrase){symbolic_text(printer->symbolic, "%s %s %s",
                                         print_within(printer, left, first), symbol,
                                         print_within(printer, right, second)),
                           binding};
}

static struct phrase applied(struct printer *printer, const char *name, const form *arguments,
                             uint32_t count)
{
    const char *list = "";
    for (uint32_t index = 0; index < count; index++)
        list = symbolic_text(printer->symbolic, "%s%s%s", list, index ? ", " : "",
                             print_form(printer, arguments[index]));
    return (struct phrase){symbolic_text(printer->symbolic, "%s(%s)", name, list), BINDS_ATOM};
}

static struct phrase phrase_of_name(struct printer *printer, const struct version *version)
{
    const form *operands = version->operands;
    uint32_t count = 0;
    while (count < MOST_SHOWN_OPERANDS && operands[count])
        count++;
    if (version->notation == NOTATION_CALL)
        return applied(printer, version->name, operands, count);
    if (count == 2)
        return infixed(printer, operands[0], version->name, operands[1],
                       strchr("+-", *version->name)   ? BINDS_SUM
                       : strchr("*/", *version->name) ? BINDS_PRODUCT
                                                      : BINDS_COMPARISON);
    return count ? prefixed(printer, version->name, operands[0])
                 : (struct phrase){version->name, BINDS_ATOM};
}

const char *print_name(struct printer *printer, form version)
{
    return phrase_of_name(printer, form_version(printer->symbolic, version)).text;
}

struct phrase phrase_at(struct printer *printer, struct phrase phrase, const char *label)
{
    if (!label)
        return phrase;
    return (struct phrase){
        printer->is_postcondition && g_str_equal(label, "Pre")
            ? symbolic_text(printer->symbolic, "\\old(%s)", phrase.text)
            : symbolic_text(printer->symbolic, "\\at(%s, %s)", phrase.text, label),
        BINDS_ATOM};
}

const char *version_label(struct printer *printer, form leaf)
{
    const struct version *version = form_version(printer->symbolic, leaf);
    form latest = g_hash_table_lookup(printer->latest, name_key(printer, leaf));
    bool is_first = version->kind == VERSION_ENTRY;
    bool is_parameter =
        is_first &&
        unit_variable(printer->symbolic->unit, version->variable)->storage == STORAGE_LOCAL;
    if (!latest || latest == leaf || version->notation == NOTATION_OPERATOR ||
        (is_parameter && printer->is_postcondition))
        return NULL;
    return is_first ? "Pre" : symbolic_text(printer->symbolic, "Line%u", version->line);
}

const char *print_epoch(struct printer *printer, state_label epoch)
{
    return epoch == ENTRY_EPOCH ? "Pre"
                                : symbolic_text(printer->symbolic, "Line%u",
                                                symbolic_epoch(printer->symbolic, epoch)->line);
}

/* NULL if it would read the same where the printer stands. */
static const char *memory_label(struct printer *printer, form reader)
{
    struct symbolic *symbolic = printer->symbolic;
    struct formula now = *reader;
    now.label = printer->epoch;
    now.shorthand = NULL;
    if (!reader->label || reader->label == printer->epoch ||
        (reader->kind < FORMULA_APPLY &&
         form_unfold(symbolic, form_intern(symbolic, now), 0) == form_unfold(symbolic, reader, 0)))
        return NULL;
    return print_epoch(printer, reader->label);
}

static struct phrase phrase_of_use(struct printer *printer, form use)
{
    const form *operands = use->operands;
    const char *name = use->function ? use->function->name : use->name;
    if (g_str_equal(name, "\\separated") || g_str_equal(name, "\\subset"))
        return (struct phrase){symbolic_text(printer->symbolic, "%s(%s, %s)", name,
                                             print_range(printer, operands[0], operands[1]),
                                             print_range(printer, operands[2], operands[3])),
                               BINDS_ATOM};
    return use->count ? applied(printer, name, operands, use->count)
                      : (struct phrase){name, BINDS_ATOM};
}

/* Inside \at, memory is read at its label. */
static struct phrase phrase_of_reader(struct printer *printer, form reader)
{
    static const char *const names[] = {"\\valid_read", "\\valid", "\\initialized"};
    const char *label = memory_label(printer, reader);
    if (label && holder_of(printer, reader))
        return (struct phrase){holder_of(printer, reader), BINDS_ATOM};
    state_label outer = printer->epoch;
    printer->epoch = label ? reader->label : outer;
    struct phrase phrase = {.binding = BINDS_ATOM};
    if (reader->kind == FORMULA_LOAD)
        phrase = phrase_of_load(printer, reader);
    else if (form_is_validity(reader))
        phrase.text =
            symbolic_text(printer->symbolic, "%s(%s)", names[reader->kind - FORMULA_READABLE],
                          print_range(printer, reader->operands[0], reader->operands[1]));
    else
        phrase = phrase_of_use(printer, reader);
    printer->epoch = outer;
    return phrase_at(printer, phrase, label);
}

static struct phrase phrase_of_bits(struct printer *printer, form bit_field, form bytes)
{
    struct printer then = *printer;
    const char *label = memory_label(printer, bytes);
    then.epoch = label ? bytes->label : printer->epoch;
    return phrase_at(printer, phrase_of_bit_field(&then, bit_field), label);
}

static struct phrase as_bytes(struct printer *printer, form distance)
{
    return (struct phrase){
        symbolic_text(printer->symbolic, "(char *)%s - (char *)%s",
                      print_within(printer, distance->operands[0], BINDS_PREFIX),
                      print_within(printer, distance->operands[1], BINDS_PREFIX)),
        BINDS_SUM};
}

static bool counts_elements(struct printer *printer, form distance, wide_signed size)
{
    const struct symbolic *symbolic = printer->symbolic;
    for (int side = 0; side < 2; side++)
        if (distance->kind != FORMULA_DISTANCE ||
            unit_type(symbolic->unit, pointer_target(symbolic, distance->operands[side]))->size !=
                size)
            return false;
    return true;
}

static struct phrase phrase_of_arithmetic(struct printer *printer, form any)
{
    static const char *const symbols[] = {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"};
    form left = any->operands[0], right = any->operands[1];
    if (any->kind == FORMULA_SUBTRACT && (form_is(left, 0) || form_is(left, -1)))
        return prefixed(printer, left->value ? "~" : "-", right);
    if (any->kind == FORMULA_DIVIDE && right->kind == FORMULA_CONSTANT &&
        counts_elements(printer, left, right->value))
        return infixed(printer, left->operands[0], "-", left->operands[1], BINDS_SUM);
    if (any->kind == FORMULA_ADD && right->kind == FORMULA_CONSTANT && right->value < 0)
        return infixed(printer, left, "-", form_number(printer->symbolic, -right->value),
                       BINDS_SUM);
    return infixed(printer, left, symbols[any->kind - FORMULA_ADD], right,
                   any->kind <= FORMULA_SUBTRACT    ? BINDS_SUM
                   : any->kind <= FORMULA_REMAINDER ? BINDS_PRODUCT
                   : any->kind <= FORMULA_BIT_XOR   ? BINDS_BITS
                                                    : BINDS_SHIFT);
}

static struct phrase phrase_of_comparison(struct printer *printer, form any, bool holds)
{
    static const char *const symbols[2][2][3] = {{{"!=", ">=", ">"}, {"==", "<", "<="}},
                                                 {{"!=", "<=", "<"}, {"==", ">", ">="}}};
    form left = any->operands[0], right = any->operands[1];
    const struct type *type = unit_type(printer->symbolic->unit, left->type);
    if (any->kind == FORMULA_EQUAL && form_is(right, 0) && type->bits == 1 &&
        left->kind != FORMULA_WRAP)
        return holds ? prefixed(printer, "!", left) : phrase_of(printer, left);
    bool is_turned = left->kind == FORMULA_CONSTANT && right->kind != FORMULA_CONSTANT;
    const char *symbol = symbols[is_turned][holds][any->kind - FORMULA_EQUAL];
    form first = is_turned ? right : left, second = is_turned ? left : right;
    if (first->kind == FORMULA_DISTANCE && form_is(second, 0) && any->kind != FORMULA_EQUAL)
        return infixed(printer, first->operands[0], symbol, first->operands[1], BINDS_COMPARISON);
    return infixed(printer, first, symbol, second, BINDS_COMPARISON);
}

static struct phrase phrase_of_truth(struct printer *printer, form any, bool holds);

static bool is_ordering(form any)
{
    return !any->shorthand && (any->kind == FORMULA_LESS || any->kind == FORMULA_LESS_EQUAL) &&
           any->operands[0]->kind != FORMULA_DISTANCE;
}

/* Orderings that share a term become a chain, as in `0 <= k < n`. */
static struct phrase phrase_of_conjunction(struct printer *printer, form any)
{
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    form_conjuncts(printer->symbolic, any, conjuncts);
    form end = NULL;
    for (guint index = 0; index < conjuncts->len; index++) {
        form each = conjuncts->pdata[index];
        form next = index + 1 < conjuncts->len ? conjuncts->pdata[index + 1] : NULL;
        bool goes_on = next && is_ordering(each) && is_ordering(next) &&
                       next->operands[0] == each->operands[1];
        g_string_append(text, index && !end ? " && " : "");
        if (!end)
            g_string_append(text, goes_on ? print_within(printer, each->operands[0], BINDS_SUM)
                                          : print_within(printer, each, BINDS_AND));
        if (end || goes_on)
            g_string_append_printf(text, " %s %s", each->kind == FORMULA_LESS ? "<" : "<=",
                                   print_within(printer, each->operands[1], BINDS_SUM));
        end = goes_on ? each->operands[1] : NULL;
    }
    return (struct phrase){symbolic_text(printer->symbolic, "%s", text->str), BINDS_AND};
}

static bool is_taken(struct printer *printer, form body, const char *name)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    form_parts(printer->symbolic, body, parts);
    for (guint index = 0; index < parts->len; index++) {
        const struct version *version = form_version(printer->symbolic, parts->pdata[index]);
        if (version && g_str_equal(version->name, name))
            return true;
    }
    for (guint index = 1; index < printer->bound->len; index += 2)
        if (g_str_equal(printer->bound->pdata[index], name))
            return true;
    return false;
}

static struct phrase phrase_of_quantifier(struct printer *printer, form any, bool holds)
{
    struct symbolic *symbolic = printer->symbolic;
    guint depth = printer->bound->len;
    const char *binders = NULL;
    form previous = NULL;
    for (; any->kind == FORMULA_FOR_ALL && (!binders || !any->shorthand); any = any->operands[1]) {
        form bound = any->operands[0];
        const char *name = bound->name ?: "k";
        while (is_taken(printer, any, name))
            name = symbolic_text(symbolic, "%s_", name);
        g_ptr_array_add(printer->bound, (gpointer)bound);
        g_ptr_array_add(printer->bound, (gpointer)name);
        const char *type = bound->sort == SORT_INTEGER ? "integer "
                           : bound->sort == SORT_TRUTH ? "boolean "
                                                       : type_spelling(symbolic, bound->type);
        bool is_alike = previous && previous->sort == bound->sort && bound->sort != SORT_POINTER;
        binders = symbolic_text(symbolic, "%s%s%s%s", binders ?: "", binders ? ", " : "",
                                is_alike ? "" : type, name);
        previous = bound;
    }
    const char *body = phrase_of_truth(printer, any, holds).text;
    g_ptr_array_set_size(printer->bound, (gint)depth);
    return (struct phrase){
        symbolic_text(symbolic, "%s %s; %s", holds ? "\\forall" : "\\exists", binders, body),
        BINDS_QUANTIFIER};
}

static struct phrase phrase_of_truth(struct printer *printer, form any, bool holds)
{
    struct symbolic *symbolic = printer->symbolic;
    form left = any->operands[0], right = any->operands[1];
    switch (any->shorthand ? FORMULA_USE : any->kind) {
    case FORMULA_NOT:
        return phrase_of_truth(printer, left, !holds);
    case FORMULA_EQUAL ... FORMULA_LESS_EQUAL:
        return phrase_of_comparison(printer, any, holds);
    case FORMULA_FOR_ALL:
        return phrase_of_quantifier(printer, any, holds);
    case FORMULA_SAME_OBJECT:
        return (struct phrase){symbolic_text(symbolic, "\\base_addr(%s) %s \\base_addr(%s)",
                                             print_form(printer, left),
                                             holds ? "==" : "!=", print_form(printer, right)),
                               BINDS_COMPARISON};
    case FORMULA_OR:
        if (!holds)
            return phrase_of_conjunction(printer, form_not(symbolic, any));
        if (left->kind != FORMULA_NOT || left->shorthand)
            return infixed(printer, left, "||", right, BINDS_OR);
        return (struct phrase){symbolic_text(symbolic, "%s ==> %s",
                                             print_within(printer, left->operands[0], BINDS_OR),
                                             print_within(printer, right, BINDS_IMPLIES)),
                               BINDS_IMPLIES};
    default:
        return !holds                                        ? prefixed(printer, "!", any)
               : any->kind == FORMULA_AND && !any->shorthand ? phrase_of_conjunction(printer, any)
                                                             : phrase_of(printer, any);
    }
}

static struct phrase phrase_of_leaf(struct printer *printer, form leaf)
{
    const struct version *version = form_version(printer->symbolic, leaf);
    if (version && version->notation == NOTATION_ADDRESS)
        return phrase_of_pointer(printer, leaf);
    if (version && version_label(printer, leaf) && holder_of(printer, leaf))
        return (struct phrase){holder_of(printer, leaf), BINDS_ATOM};
    if (version)
        return phrase_at(printer, phrase_of_name(printer, version), version_label(printer, leaf));
    for (guint index = printer->bound->len; index > 0; index -= 2)
        if (printer->bound->pdata[index - 2] == leaf)
            return (struct phrase){printer->bound->pdata[index - 1], BINDS_ATOM};
    return (struct phrase){leaf->name ?: "k", BINDS_ATOM};
}

static struct phrase phrase_of_choice(struct printer *printer, form any)
{
    return (struct phrase){symbolic_text(printer->symbolic, "%s ? %s : %s",
                                         print_within(printer, any->operands[0], BINDS_OR),
                                         print_within(printer, any->operands[1], BINDS_OR),
                                         print_within(printer, any->operands[2], BINDS_CHOICE)),
                           BINDS_CHOICE};
}

struct phrase phrase_of(struct printer *printer, form any)
{
    struct symbolic *symbolic = printer->symbolic;
    if (any->shorthand)
        return phrase_of_reader(printer, any->shorthand);
    form bytes = bit_field_bytes(printer, any);
    if (bytes)
        return phrase_of_bits(printer, any, bytes);
    switch (any->kind) {
    case FORMULA_CONSTANT:
        return phrase_of_constant(printer, any);
    case FORMULA_VARIABLE ... FORMULA_BOUND:
        return phrase_of_leaf(printer, any);
    case FORMULA_ADD ... FORMULA_SHIFT_RIGHT:
        return phrase_of_arithmetic(printer, any);
    case FORMULA_WRAP:
        return prefixed(printer,
                        symbolic_text(symbolic, "(%s)", type_spelling(symbolic, any->type)),
                        any->operands[0]);
    case FORMULA_EQUAL ... FORMULA_OR:
    case FORMULA_FOR_ALL:
    case FORMULA_SAME_OBJECT:
        return phrase_of_truth(printer, any, true);
    case FORMULA_IF:
        return phrase_of_choice(printer, any);
    case FORMULA_OFFSET:
        return phrase_of_pointer(printer, any);
    case FORMULA_DISTANCE:
        return counts_elements(printer, any, 1)
                   ? infixed(printer, any->operands[0], "-", any->operands[1], BINDS_SUM)
                   : as_bytes(printer, any);
    default:
        return phrase_of_reader(printer, any);
    }
}
