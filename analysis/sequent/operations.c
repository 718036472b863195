/* The operations on values and on memory, as forms. */
#include "analysis/sequent/sum.h"
#include "analysis/sequent/runner.h"

/* The operand of fabs, which the CFA spells as clearing the sign bit; or NULL. */
static form magnitude_of(const struct symbolic *symbolic, form bits)
{
    const struct version *inner =
        bits->kind == FORMULA_BIT_AND ? form_version(symbolic, bits->operands[0]) : NULL;
    return inner && inner->opcode == OP_REINTERPRET &&
                   form_is(bits->operands[1],
                           (wide_signed)wide_mask(unit_type(symbolic->unit, inner->type)->bits - 1))
               ? inner->operands[0]
               : NULL;
}

/* A value of which nothing is known but how the source computes it. */
static form opaque(struct runner *runner, const struct operation *operation, const form *operands)
{
    static const char *const symbols[OPCODE_COUNT] = {
        [OP_ADD] = "+",        [OP_SUBTRACT] = "-",       [OP_MULTIPLY] = "*",
        [OP_DIVIDE] = "/",     [OP_NEGATE] = "-",         [OP_EQUAL] = "==",
        [OP_NOT_EQUAL] = "!=", [OP_LESS] = "<",           [OP_LESS_EQUAL] = "<=",
        [OP_ROUND] = "rint",   [OP_SQUARE_ROOT] = "sqrt", [OP_REINTERPRET] = "bits_of"};
    type_id type = unit_variable(runner->unit, operation->result)->type;
    const char *name = symbols[operation->opcode];
    form magnitude =
        operation->opcode == OP_REINTERPRET ? magnitude_of(runner->symbolic, operands[0]) : NULL;
    if (magnitude)
        name = "fabs";
    if (!name)
        name = symbolic_text(runner->symbolic, "(%s)", type_spelling(runner->symbolic, type));
    return symbolic_add_version(
        runner->symbolic,
        (struct version){VERSION_RESULT, g_ascii_isalpha(*name) ? NOTATION_CALL : NOTATION_OPERATOR,
                         name, type, .operands = {magnitude ?: operands[0], operands[1]},
                         .opcode = operation->opcode, .line = runner->line});
}

/* A signed result that has just been checked does not wrap. */
static form compute_ring(struct runner *runner, const struct path *path, enum formula_kind kind,
                         form left, form right, type_id type)
{
    struct symbolic *symbolic = runner->symbolic;
    form exact = form_of(symbolic, kind, left, right);
    const struct statement *last = path->last;
    bool has_passed = last && last->given && last->formula;
    form lowest = form_number(symbolic, type_bounds(runner->unit, type).low);
    if (has_passed && last->formula == form_fits(symbolic, exact, type))
        return exact;
    if (has_passed && kind == FORMULA_SUBTRACT && form_is(left, 0) && lowest->value &&
        last->formula == form_not(symbolic, form_of(symbolic, FORMULA_EQUAL, right, lowest)))
        return exact;
    return form_wrap(symbolic, exact, type);
}

static form compute_bit(struct symbolic *symbolic, enum opcode opcode, form left, form right)
{
    left = form_as_truth(symbolic, left);
    if (opcode == OP_NOT)
        return form_not(symbolic, left);
    right = form_as_truth(symbolic, right);
    if (opcode == OP_XOR)
        return form_if(symbolic, left, form_not(symbolic, right), right);
    /* A block of no bytes is valid in ACSL, wherever it lies. */
    if (opcode == OP_OR && right->kind == FORMULA_AND && form_is_validity(right->operands[0]) &&
        left == form_of(symbolic, FORMULA_EQUAL, right->operands[0]->operands[1],
                        form_number(symbolic, 0)) &&
        right->operands[1]->kind == FORMULA_OR &&
        right->operands[1]->operands[0] == form_not(symbolic, left))
        return right->operands[0];
    return form_of(symbolic, opcode == OP_AND ? FORMULA_AND : FORMULA_OR, left, right);
}

/* A division by zero, or of the lowest number by -1, and a shift past the width are undefined. */
static form compute_integer(struct runner *runner, const struct path *path, enum opcode opcode,
                            const form *operands, type_id type)
{
    struct symbolic *symbolic = runner->symbolic;
    form left = operands[0], right = operands[1];
    switch (opcode) {
    case OP_ADD ... OP_MULTIPLY:
        return compute_ring(runner, path, FORMULA_ADD + (opcode - OP_ADD), left, right, type);
    case OP_NEGATE:
    case OP_NOT:
        return compute_ring(runner, path, FORMULA_SUBTRACT,
                            form_number(symbolic, -(opcode == OP_NOT)), left, type);
    case OP_DIVIDE:
    case OP_REMAINDER:
        return form_of(symbolic, opcode == OP_DIVIDE ? FORMULA_DIVIDE : FORMULA_REMAINDER, left,
                       right);
    case OP_AND ... OP_XOR:
        return form_of(symbolic, FORMULA_BIT_AND + (opcode - OP_AND), left, right);
    case OP_SHIFT_LEFT:
        return form_wrap(symbolic, form_of(symbolic, FORMULA_SHIFT_LEFT, left, right), type);
    default:
        return form_of(symbolic, FORMULA_SHIFT_RIGHT, left, right);
    }
}

static form compare(struct symbolic *symbolic, enum opcode opcode, form left, form right,
                    type_id type)
{
    if (opcode >= OP_ADD_FITS)
        return form_fits(
            symbolic, form_of(symbolic, FORMULA_ADD + (opcode - OP_ADD_FITS), left, right), type);
    if (opcode <= OP_NOT_EQUAL) {
        form equal = form_of(symbolic, FORMULA_EQUAL, left, right);
        return opcode == OP_EQUAL ? equal : form_not(symbolic, equal);
    }
    if (left->sort == SORT_POINTER) {
        left = form_of(symbolic, FORMULA_DISTANCE, left, right);
        right = form_number(symbolic, 0);
    }
    return form_of(symbolic, opcode == OP_LESS ? FORMULA_LESS : FORMULA_LESS_EQUAL, left, right);
}

static form compute_pointer(struct symbolic *symbolic, enum opcode opcode, const form *operands)
{
    return form_of(symbolic,
                   opcode == OP_POINTER_ADD   ? FORMULA_OFFSET
                   : opcode == OP_SAME_OBJECT ? FORMULA_SAME_OBJECT
                                              : FORMULA_DISTANCE,
                   operands[0], operands[1]);
}

static void get_operands(struct runner *runner, struct path *path,
                         const struct operation *operation, form operands[3])
{
    for (size_t index = 0; index < 3; index++)
        operands[index] = operation->operands[index]
                              ? form_as_number(runner->symbolic,
                                               runner_get(runner, path, operation->operands[index]))
                              : NULL;
}

form runner_compute(struct runner *runner, struct path *path, const struct operation *operation)
{
    struct symbolic *symbolic = runner->symbolic;
    type_id source = unit_variable(runner->unit, operation->operands[0])->type,
            target = unit_variable(runner->unit, operation->result)->type;
    const struct type *from = unit_type(runner->unit, source),
                      *to = unit_type(runner->unit, target);
    enum opcode opcode = operation->opcode;
    form operands[3];
    get_operands(runner, path, operation, operands);
    if (opcode >= OP_POINTER_ADD)
        return compute_pointer(symbolic, opcode, operands);
    if (opcode == OP_SELECT)
        return form_if(symbolic, form_as_truth(symbolic, operands[0]), operands[1], operands[2]);
    if (opcode == OP_CONVERT && from->kind == to->kind && from->bits == to->bits &&
        from->is_signed == to->is_signed)
        return operands[0];
    if (from->kind == TYPE_FLOAT || opcode > OP_CONVERT ||
        (opcode == OP_CONVERT && from->kind != to->kind))
        return opaque(runner, operation, operands);
    if (opcode == OP_CONVERT)
        return to->kind == TYPE_POINTER ? operands[0] : form_wrap(symbolic, operands[0], target);
    if (opcode >= OP_EQUAL)
        return compare(symbolic, opcode, operands[0], operands[1], source);
    if (to->bits == 1 && !to->is_signed && opcode >= OP_AND && opcode <= OP_NOT)
        return compute_bit(symbolic, opcode, operands[0], operands[1]);
    return compute_integer(runner, path, opcode, operands, target);
}

static form query(struct runner *runner, const struct path *path, const struct operation *operation,
                  form pointer, form length)
{
    static const char *const names[OPCODE_COUNT] = {[OP_VALID] = "points_into_a_live_object",
                                                    [OP_FREEABLE] = "\\freeable",
                                                    [OP_REMAINING] = "bytes_left",
                                                    [OP_IS_FUNCTION] = "\\valid_function"};
    return symbolic_add_version(
        runner->symbolic,
        (struct version){VERSION_QUERY, NOTATION_CALL, names[operation->opcode],
                         unit_variable(runner->unit, operation->result)->type,
                         .operands = {pointer, length}, .opcode = operation->opcode,
                         .epoch = path->epoch, .line = runner->line});
}

static form inspect(struct runner *runner, const struct path *path,
                    const struct operation *operation, const form *operands)
{
    struct symbolic *symbolic = runner->symbolic;
    if (operation->opcode == OP_INITIALISED)
        return form_validity(symbolic, FORMULA_INITIALISED, operands[0], operands[1], path->epoch);
    if (operation->opcode == OP_FREEABLE)
        return form_of(symbolic, FORMULA_OR,
                       form_of(symbolic, FORMULA_EQUAL, operands[0], form_null(symbolic)),
                       form_as_truth(symbolic, query(runner, path, operation, operands[0], NULL)));
    if (operation->opcode != OP_VALID)
        return query(runner, path, operation, operands[0], NULL);
    form is_valid =
        form_validity(symbolic, FORMULA_READABLE, operands[0], operands[1], path->epoch);
    form has_bytes = form_as_truth(symbolic, operands[1]);
    if (form_is(has_bytes, true))
        return is_valid;
    form is_inside = form_as_truth(symbolic, query(runner, path, operation, operands[0], NULL));
    return form_of(symbolic, FORMULA_AND, is_valid,
                   form_of(symbolic, FORMULA_OR, has_bytes, is_inside));
}

static form allocate(struct runner *runner, struct path *path, object_id site, form size)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct object *object = unit_object(runner->unit, site);
    bool is_block = object->kind != OBJECT_LOCAL;
    const char *name = object->name ? unit_string(runner->unit, object->name)
                       : is_block   ? "allocated"
                                    : "unnamed_object";
    form pointer = symbolic_add_version(
        symbolic, (struct version){VERSION_OBJECT, is_block ? NOTATION_CALL : NOTATION_ADDRESS,
                                   name, .target = object->type, .object = site,
                                   .line = runner->line, .epoch = symbolic->epochs->len});
    path_begin_epoch(runner, path,
                     (struct epoch){EPOCH_ALLOCATE, .pointer = pointer, .length = size});
    return pointer;
}

static void run_write(struct runner *runner, struct path *path, const struct operation *operation,
                      const form *operands)
{
    type_id type = unit_variable(runner->unit, operation->operands[1])->type;
    form length = operation->opcode == OP_STORE
                      ? form_number(runner->symbolic, unit_type(runner->unit, type)->size)
                      : operands[operation->opcode == OP_SCRAMBLE ? 1 : 2];
    path_begin_epoch(runner, path,
                     (struct epoch){EPOCH_WRITE, .opcode = operation->opcode,
                                    .pointer = operands[0], .length = length, .value = operands[1],
                                    .type = type});
    runner_confirm_write(runner, path);
}

void runner_access(struct runner *runner, struct path *path, const struct operation *operation)
{
    form operands[3], result = NULL;
    get_operands(runner, path, operation, operands);
    if (operation->opcode == OP_LOAD)
        result = form_load(runner->symbolic, operands[0],
                           unit_variable(runner->unit, operation->result)->type, path->epoch);
    else if (operation->opcode <= OP_SCRAMBLE)
        run_write(runner, path, operation, operands);
    else if (operation->opcode == OP_ALLOCATE)
        result = allocate(runner, path, operation->detail, operands[0]);
    else if (operation->opcode == OP_RELEASE)
        path_begin_epoch(runner, path,
                         (struct epoch){EPOCH_RELEASE,
                                        .pointer = form_unfold(runner->symbolic, operands[0], 0)});
    else
        result = inspect(runner, path, operation, operands);
    if (result)
        runner_assign(runner, path, operation->result, result);
}

void runner_release_locals(struct runner *runner, struct path *path, state_label start)
{
    const GArray *labels = epochs_between(runner->symbolic, start, path->epoch);
    FOR_EACH(state_label, label, labels) {
        const struct epoch *epoch = symbolic_epoch(runner->symbolic, *label);
        if (epoch->kind == EPOCH_ALLOCATE &&
            unit_object(runner->unit, form_version(runner->symbolic, epoch->pointer)->object)
                    ->kind != OBJECT_HEAP)
            path_begin_epoch(runner, path,
                             (struct epoch){EPOCH_RELEASE, .pointer = epoch->pointer});
    }
}
