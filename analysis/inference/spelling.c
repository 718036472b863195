/* Numbers and truths as ACSL. */
#include "analysis/inference/spelling.h"

#include "analysis/inference/values.h"

enum {
    HEAVIEST_SPELT = 24
};

static void put(struct speller *speller, const char *text)
{
    g_string_append(speller->text, text);
}

static void spell_magnitude(struct speller *speller, wide_signed value)
{
    speller->has_failed |= ABS(value) > G_MAXUINT64;
    g_string_append_printf(speller->text, "%" G_GUINT64_FORMAT, (guint64)ABS(value));
}

static void spell_distance(struct speller *speller, const struct atom *distance)
{
    put(speller, "(");
    spell_base(speller, form_base(distance->operands[0]), true);
    put(speller, " - ");
    spell_base(speller, form_base(distance->operands[1]), true);
    put(speller, ")");
}

static void spell_atom(struct speller *speller, const struct atom *atom)
{
    static const char *const symbols[] = {" * ", " / ", " % ", " & ", " | ", " ^ ", " << ", " >> "};
    const char *type = spell_scalar(speller->unit, atom->shape);
    if (atom->kind == ATOM_DISTANCE) {
        spell_distance(speller, atom);
    } else if (atom->kind == ATOM_WRAP && type) {
        g_string_append_printf(speller->text, "(%s)", type);
        spell_operand(speller, atom->operands[0]);
    } else if (atom->kind >= ATOM_PRODUCT && atom->kind <= ATOM_SHIFT_RIGHT) {
        put(speller, "(");
        spell_operand(speller, atom->operands[0]);
        put(speller, symbols[atom->kind - ATOM_PRODUCT]);
        spell_operand(speller, atom->operands[1]);
        put(speller, ")");
    } else {
        speller->has_failed |= atom->shape.is_pointer;
        spell_value(speller, atom);
    }
}

static void spell_sign(struct speller *speller, bool is_negative, bool is_first)
{
    put(speller, is_first ? is_negative ? "-" : "" : is_negative ? " - " : " + ");
}

void spell_number(struct speller *speller, const struct form *number)
{
    bool is_first = true;
    for (int is_negative = 0; is_negative < 2; is_negative++)
        FOR_EACH_SUMMAND(item, number)
        {
            if ((item->factor < 0) != is_negative)
                continue;
            spell_sign(speller, is_negative, is_first);
            is_first = false;
            if (ABS(item->factor) != 1) {
                spell_magnitude(speller, item->factor);
                put(speller, " * ");
            }
            spell_atom(speller, item->atom);
        }
    if (!number->constant && !is_first)
        return;
    spell_sign(speller, number->constant < 0, is_first);
    spell_magnitude(speller, number->constant);
}

void spell_operand(struct speller *speller, const struct form *number)
{
    bool is_simple = form_atom(number) || (!number->count && number->constant >= 0);
    put(speller, is_simple ? "" : "(");
    spell_number(speller, number);
    put(speller, is_simple ? "" : ")");
}

/* The number is compared with 0. Its negative parts and its constant go to the right. */
static void spell_comparison(struct speller *speller, const struct form *number, const char *symbol)
{
    struct form sides[] = {draft_number(0), draft_number(-number->constant)};
    FOR_EACH_SUMMAND(item, number)
    draft_add_atom(&sides[item->factor < 0], item->atom, ABS(item->factor));
    if (sides[1].count &&
        ((*symbol == '<' && sides[1].constant == -1) || (*symbol == '>' && !sides[1].constant))) {
        symbol = *symbol == '<' ? "<" : ">";
        sides[1].constant = 0;
    } else if (*symbol == '>') {
        symbol = ">=";
        sides[1].constant++;
    }
    spell_number(speller, &sides[0]);
    g_string_append_printf(speller->text, " %s ", symbol);
    spell_number(speller, &sides[1]);
}

static bool is_in_elements(const struct form *number, uint64_t size)
{
    return size && form_divisor(number) % (int64_t)size == 0 && number->constant % size == 0;
}

static void spell_bytes(struct speller *speller, const struct form *address,
                        const struct form *size)
{
    const struct atom *base = form_base(address);
    if (!base) {
        speller->has_failed = true;
        return;
    }
    uint64_t unit = spelling_element_size(speller->unit, base);
    struct form first = form_past_base(address), last = draft_sum(&first, 1, size, 0);
    bool in_bytes = !is_in_elements(&first, unit) || !is_in_elements(size, unit);
    gsize start = speller->text->len;
    if (in_bytes && !size->count && size->constant <= 8 &&
        spell_place(speller, address, (struct scalar){.bytes = (uint8_t)size->constant}, 0)) {
        g_string_insert_c(speller->text, (gssize)start, '&');
        return;
    }
    unit = in_bytes ? 1 : unit;
    draft_divide(&first, (int64_t)unit);
    draft_divide(&last, (int64_t)unit);
    last.constant--;
    speller->has_failed |= last.is_too_large;
    spell_base(speller, base, in_bytes);
    if (!form_is(size, unit)) {
        put(speller, " + (");
        spell_number(speller, &first);
        put(speller, " .. ");
        spell_number(speller, &last);
        put(speller, ")");
    } else if (!first.count && first.constant) {
        spell_sign(speller, first.constant < 0, false);
        spell_magnitude(speller, first.constant);
    } else if (first.count) {
        put(speller, " + ");
        spell_operand(speller, &first);
    }
}

static void spell_truth(struct speller *speller, const struct form *truth, bool is_positive,
                        bool writes);

static bool is_disjunction(const struct form *truth, bool is_positive)
{
    return truth_atom(truth)->kind == ATOM_BOTH && truth_is_positive(truth) != is_positive;
}

static void spell_part(struct speller *speller, const struct form *truth, bool is_positive,
                       bool writes)
{
    put(speller, is_disjunction(truth, is_positive) ? "(" : "");
    spell_truth(speller, truth, is_positive, writes);
    put(speller, is_disjunction(truth, is_positive) ? ")" : "");
}

static void spell_both(struct speller *speller, const struct atom *both, bool holds, bool writes)
{
    bool is_guard = !holds && truth_atom(both->operands[1])->kind >= ATOM_VALID;
    spell_part(speller, both->operands[0], holds || is_guard, writes);
    put(speller, holds ? " && " : is_guard ? " ==> " : " || ");
    spell_part(speller, both->operands[1], holds, writes);
}

static void spell_objects(struct speller *speller, const struct atom *same, bool holds)
{
    for (int side = 0; side < 2; side++) {
        put(speller, "\\base_addr(");
        spell_base(speller, form_base(same->operands[side]), false);
        put(speller, side ? ")" : holds ? ") == " : ") != ");
    }
}

static void spell_access(struct speller *speller, const struct atom *access, bool writes)
{
    put(speller, access->kind == ATOM_APART         ? "\\separated("
                 : access->kind == ATOM_INITIALISED ? "\\initialized("
                 : writes                           ? "\\valid("
                                                    : "\\valid_read(");
    for (int index = 0; index < MOST_ATOM_OPERANDS && access->operands[index]; index += 2) {
        put(speller, index ? ", " : "");
        spell_bytes(speller, access->operands[index], access->operands[index + 1]);
    }
    put(speller, ")");
}

/* With `is_positive` clear, the truth's negation. */
static void spell_truth(struct speller *speller, const struct form *truth, bool is_positive,
                        bool writes)
{
    const struct atom *atom = truth_atom(truth);
    bool holds = truth_is_positive(truth) == is_positive;
    if (atom->kind < ATOM_AT_MOST) {
        spell_atom(speller, atom);
        put(speller, holds ? " != 0" : " == 0");
    } else if (atom->kind == ATOM_AT_MOST || atom->kind == ATOM_ZERO) {
        spell_comparison(speller, atom->operands[0],
                         atom->kind == ATOM_ZERO ? holds ? "==" : "!="
                         : holds                 ? "<="
                                                 : ">");
    } else if (atom->kind == ATOM_NULL && form_atom(atom->operands[0])) {
        spell_value(speller, form_atom(atom->operands[0]));
        put(speller, holds ? " == \\null" : " != \\null");
    } else if (atom->kind == ATOM_BOTH) {
        spell_both(speller, atom, holds, writes);
    } else if (atom->kind == ATOM_SAME_OBJECT) {
        spell_objects(speller, atom, holds);
    } else if (holds && atom->kind >= ATOM_APART && atom->kind != ATOM_FREEABLE) {
        spell_access(speller, atom, writes);
    } else {
        speller->has_failed = true;
    }
}

char *spelling_of_truth(const struct unit *unit, function_id function, const struct form *truth,
                        bool writes)
{
    if (truth_atom(truth)->weight > HEAVIEST_SPELT)
        return NULL;
    struct speller speller = {unit, function, .text = g_string_new(NULL)};
    spell_truth(&speller, truth, true, writes);
    return g_string_free(speller.text, speller.has_failed);
}
