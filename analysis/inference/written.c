/* The ACSL that a user wrote, as values. It covers at least all that spelling.c can write. */
#include "analysis/contracts/contracts.h"
#include "analysis/inference/values.h"

struct reading {
    struct pass *pass;
    struct state *state;
    const struct form *const *arguments;
    const struct form *result;
    state_label now;
};

const struct contract *written_contract(const struct inference *inference, function_id function)
{
    const struct contracts *contracts = inference->program->contracts;
    return contracts ? specification_contract(contracts->specification, function) : NULL;
}

bool written_frees_nothing(const struct inference *inference, function_id function)
{
    const struct contract *contract = written_contract(inference, function);
    return contract && contract->frees_nothing;
}

static const struct form *value_of(struct reading *reading, const struct formula *formula);

static const struct form *leaf_of(struct reading *reading, const struct formula *formula)
{
    struct pass *pass = reading->pass;
    const struct form *value = reading->result;
    if (formula->kind == FORMULA_CONSTANT)
        return ABS(formula->value) < UNBOUNDED / 2 ? form_from_number(pass->store, formula->value)
                                                   : NULL;
    if (formula->kind == FORMULA_PARAMETER)
        value = reading->arguments[formula->index];
    if (formula->kind == FORMULA_VARIABLE) {
        enum storage storage = unit_variable(pass->unit, formula->index)->storage;
        if (storage == STORAGE_LOCAL ||
            (storage == STORAGE_GLOBAL && formula->label != reading->now))
            return NULL;
        value = execute_read(pass, reading->state, formula->index);
    }
    struct scalar shape = scalar_of(unit_type(pass->unit, formula->type));
    return value && formula->sort == SORT_INTEGER
               ? (shape.bits ? value_exact(pass, reading->state, value, shape) : NULL)
               : value;
}

/* \separated is spelt out as five alternatives. The last compares the second size with a gap. */
static const struct form *separation_of(struct reading *reading, const struct formula *formula)
{
    const struct formula *tests[4], *rest = formula;
    for (int index = 4; index-- > 0; rest = rest->operands[0]) {
        if (rest->kind != FORMULA_OR || rest->operands[1]->kind != FORMULA_LESS_EQUAL)
            return NULL;
        tests[index] = rest->operands[1];
    }
    if (rest->kind != FORMULA_NOT || rest->operands[0]->kind != FORMULA_SAME_OBJECT)
        return NULL;
    const struct form *parts[4];
    for (size_t side = 0; side < 2; side++) {
        const struct formula *const *pointers = rest->operands[0]->operands;
        const struct formula *size = tests[2 * side]->operands[0];
        const struct formula *zero = tests[2 * side]->operands[1];
        const struct formula *gap = tests[2 * side + 1]->operands[1];
        if (zero->kind != FORMULA_CONSTANT || zero->value ||
            tests[2 * side + 1]->operands[0] != size || gap->kind != FORMULA_DISTANCE ||
            gap->operands[0] != pointers[!side] || gap->operands[1] != pointers[side] ||
            !(parts[2 * side] = value_of(reading, pointers[side])) ||
            !(parts[2 * side + 1] = value_of(reading, size)))
            return NULL;
    }
    return truth_apart(reading->pass, parts);
}

static const struct form *arithmetic_of(struct reading *reading, const struct formula *formula,
                                        const struct form *left, const struct form *right)
{
    struct pass *pass = reading->pass;
    enum atom_kind kind = ATOM_PRODUCT + (formula->kind - FORMULA_MULTIPLY);
    bool divides = kind == ATOM_QUOTIENT || kind == ATOM_REMAINDER;
    /* ACSL does not say what these give otherwise. */
    if ((divides && !truth_follows(pass, reading->state->facts, truth_nonzero(pass, right))) ||
        (kind >= ATOM_SHIFT_LEFT && !facts_prove(pass->store, reading->state->facts,
                                                 draft_sum(pass->store->zero, -1, right, 0))))
        return NULL;
    return value_compute(pass, reading->state, kind, left, right);
}

static const struct form *state_of(struct reading *reading, const struct formula *formula,
                                   const struct form *pointer, const struct form *size)
{
    struct pass *pass = reading->pass;
    struct scalar shape = scalar_of(unit_type(pass->unit, formula->type));
    if (formula->label != reading->now || (formula->kind == FORMULA_LOAD && !shape.bits))
        return NULL;
    if (formula->kind == FORMULA_LOAD)
        return value_exact(pass, reading->state, cell_load(pass, reading->state, pointer, shape),
                           shape);
    const struct form *truth = truth_of_memory(
        pass, reading->state, formula->kind == FORMULA_INITIALISED ? ATOM_INITIALISED : ATOM_VALID,
        pointer, size);
    /* The atom does not tell whether the bytes may be written, nor whether a caller's were. */
    return formula->kind == FORMULA_READABLE ? truth : truth_both(pass, truth, truth_any(pass));
}

static const struct form *combination_of(struct reading *reading, const struct formula *formula,
                                         const struct form *left, const struct form *right)
{
    struct pass *pass = reading->pass;
    struct scalar shape = scalar_of(unit_type(pass->unit, formula->type));
    switch (formula->kind) {
    case FORMULA_ADD:
    case FORMULA_SUBTRACT:
        return value_of_draft(pass,
                              draft_sum(left, formula->kind == FORMULA_ADD ? 1 : -1, right, 0));
    case FORMULA_MULTIPLY ... FORMULA_SHIFT_RIGHT:
        return arithmetic_of(reading, formula, left, right);
    case FORMULA_WRAP:
        return shape.bits ? value_exact(pass, reading->state, left, shape) : NULL;
    case FORMULA_EQUAL:
        return formula->operands[0]->sort == SORT_POINTER
                   ? truth_same_pointer(pass, left, right)
                   : truth_zero(pass, draft_sum(left, -1, right, 0));
    case FORMULA_LESS:
    case FORMULA_LESS_EQUAL:
        return truth_at_most(pass, draft_sum(left, -1, right, formula->kind == FORMULA_LESS));
    case FORMULA_NOT:
        return form_negation(pass->store, left);
    case FORMULA_AND:
        return truth_both(pass, left, right);
    case FORMULA_OR:
        return truth_either(pass, left, right);
    case FORMULA_OFFSET:
        return value_advance(pass, left, right);
    case FORMULA_DISTANCE:
        return value_compute(pass, reading->state, ATOM_DISTANCE, left, right);
    case FORMULA_SAME_OBJECT:
        return truth_same_object(pass, left, right);
    case FORMULA_LOAD:
    case FORMULA_READABLE ... FORMULA_INITIALISED:
        return state_of(reading, formula, left, right);
    default:
        return NULL;
    }
}

/* NULL for what it cannot express. */
static const struct form *value_of(struct reading *reading, const struct formula *formula)
{
    if (formula->kind < FORMULA_BOUND)
        return leaf_of(reading, formula);
    const struct form *parts[2] = {separation_of(reading, formula)};
    if (parts[0] || !formula->count || formula->count > G_N_ELEMENTS(parts))
        return parts[0];
    for (uint32_t index = 0; index < formula->count; index++)
        if (!(parts[index] = value_of(reading, formula->operands[index])))
            return NULL;
    return combination_of(reading, formula, parts[0], parts[1]);
}

static void assume_formula(struct reading *reading, const struct formula *formula)
{
    struct state *state = reading->state;
    if (formula->kind == FORMULA_AND) {
        assume_formula(reading, formula->operands[0]);
        assume_formula(reading, formula->operands[1]);
        return;
    }
    const struct form *truth = state->facts ? value_of(reading, formula) : NULL;
    if (!truth)
        return;
    state->facts = assume_truth(reading->pass, state->facts, (struct fact){.form = truth});
    struct atom *atom = truth->count && reading->now == LABEL_PRE ? truth_atom(truth) : NULL;
    if (atom && atom->kind == (truth_is_positive(truth) ? ATOM_APART : ATOM_SAME_OBJECT))
        g_ptr_array_add(reading->pass->apart, atom);
}

void written_assume(struct pass *pass, struct state *state, const GArray *clauses,
                    const struct form *const *arguments, const struct form *result)
{
    struct reading reading = {pass, state, arguments, result,
                              state == &pass->entry ? LABEL_PRE : LABEL_HERE};
    /* A clause may need a later one, as a division needs its divisor not to be 0. */
    for (int turn = 0; turn < 2; turn++)
        FOR_EACH(const struct clause, clause, clauses)
            assume_formula(&reading, clause->formula);
}
