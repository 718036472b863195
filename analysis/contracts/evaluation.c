#include "analysis/contracts/evaluation.h"

struct emitter emitter_aside(const struct emitter *model)
{
    struct emitter aside = *model;
    aside.end = unit_add_operation(model->unit, (struct operation){.position = model->position});
    return aside;
}

struct evaluation evaluation_begin(GPtrArray *owner, struct emitter *out, state_label now)
{
    struct emitter doubt = emitter_aside(out);
    return (struct evaluation){owner, out, doubt, doubt.end, .now = now};
}

void evaluation_end(struct evaluation *evaluation)
{
    emit_jump(&evaluation->doubt, evaluation->out->end);
}

void evaluation_require(struct evaluation *evaluation, variable_id bit)
{
    if (bit == emitter_truth(evaluation->out, true))
        return;
    struct emitter failing = emit_branch(evaluation->out, bit);
    emit_jump(&failing, evaluation->doubt_start);
}

struct quantity evaluation_give_up(struct evaluation *evaluation, enum sort sort)
{
    struct emitter *out = evaluation->out;
    emit_jump(out, evaluation->doubt_start);
    *out = emitter_aside(out);
    if (sort == SORT_INTEGER)
        return quantity_constant(out, 0);
    return quantity_of(out->unit,
                       unit_constant(out->unit, sort == SORT_TRUTH ? out->bit : out->pointer, 0));
}

struct anchor *anchor_at(GHashTable *anchors, const struct emitter *model, state_label label)
{
    struct anchor *anchor = g_hash_table_lookup(anchors, GUINT_TO_POINTER(label));
    if (anchor)
        return anchor;
    anchor = g_new(struct anchor, 1);
    anchor->out = emitter_aside(model);
    location_id *link = label == LABEL_PRE ? &unit_function(model->unit, model->function)->entry
                                           : &unit_operation(model->unit, label)->next;
    anchor->next = *link;
    *link = anchor->out.end;
    g_hash_table_insert(anchors, GUINT_TO_POINTER(label), anchor);
    return anchor;
}

static bool reads_state(const struct formula *formula)
{
    switch (formula->kind) {
    case FORMULA_VARIABLE:
        return formula->flags & FORMULA_READS_VARIABLE;
    case FORMULA_APPLY:
        return formula->function->reads_memory;
    default:
        return formula->kind == FORMULA_LOAD || formula->kind >= FORMULA_READABLE;
    }
}

/* Whether all that the formula needs is known in that state. */
static bool is_known_at(const struct formula *formula, state_label label)
{
    for (uint32_t index = 0; index < formula->count; index++)
        if (!is_known_at(formula->operands[index], label))
            return false;
    return formula->kind != FORMULA_BOUND && formula->kind != FORMULA_RESULT &&
           (!reads_state(formula) || formula->label == label || formula->label == LABEL_PRE);
}

static variable_id copy_rest_of_object(struct emitter *out, variable_id pointer)
{
    struct unit *unit = out->unit;
    object_id site = unit_add_object(unit, (struct object){.kind = OBJECT_ALLOCA,
                                                           .alignment = 16,
                                                           .function = out->function,
                                                           .position = out->position});
    variable_id size = emit_value(out, OP_REMAINING, out->word, pointer, 0);
    variable_id copy = unit_temporary(unit, out->function, out->pointer);
    emit(out, (struct operation){
                  .opcode = OP_ALLOCATE, .result = copy, .operands = {size}, .detail = site});
    emit(out, (struct operation){.opcode = OP_COPY, .operands = {copy, pointer, size}});
    return copy;
}

/* Computes the formula back at its label and keeps the value, or a copy of what it points to. */
static struct quantity recall(struct evaluation *evaluation, const struct formula *formula,
                              state_label label, bool copies_target)
{
    if (!evaluation->anchors || label == LABEL_HERE || !is_known_at(formula, label))
        return evaluation_give_up(evaluation, formula->sort);
    struct emitter *out = &anchor_at(evaluation->anchors, evaluation->out, label)->out;
    struct evaluation earlier = evaluation_begin(evaluation->owner, out, label);
    earlier.anchors = evaluation->anchors;
    earlier.arguments = evaluation->arguments;
    earlier.argument_count = evaluation->argument_count;
    struct quantity value = evaluate_formula(&earlier, formula);
    variable_id source = copies_target ? copy_rest_of_object(out, value.variable) : value.variable;
    type_id type = type_of(out->unit, source);
    value.variable = unit_temporary(out->unit, out->function, type);
    emit_assign(out, value.variable, source);
    if (formula->count) {
        variable_id is_known = unit_temporary(out->unit, out->function, out->bit);
        emit_assign(out, is_known, emitter_truth(out, true));
        emit_assign(&earlier.doubt, is_known, emitter_truth(out, false));
        emit_assign(&earlier.doubt, value.variable, unit_constant(out->unit, type, 0));
        evaluation_require(evaluation, is_known);
    }
    evaluation_end(&earlier);
    return value;
}

/* The pointer; with `label`, into a copy of its object as it was then. */
static variable_id evaluate_address(struct evaluation *evaluation, const struct formula *pointer,
                                    const state_label *label)
{
    if (pointer->kind != FORMULA_OFFSET)
        return (label ? recall(evaluation, pointer, *label, true)
                      : evaluate_formula(evaluation, pointer))
            .variable;
    variable_id base = evaluate_address(evaluation, pointer->operands[0], label);
    variable_id bytes =
        quantity_bytes(evaluation, evaluate_formula(evaluation, pointer->operands[1]));
    return emit_value(evaluation->out, OP_POINTER_ADD, evaluation->out->pointer, base, bytes);
}

static struct quantity from_program(struct evaluation *evaluation, variable_id variable,
                                    enum sort sort)
{
    const struct type *type = unit_type_of(evaluation->out->unit, variable);
    if (type->kind != (sort == SORT_POINTER ? TYPE_POINTER : TYPE_INTEGER) ||
        (type->bits == 128 && !type->is_signed))
        return evaluation_give_up(evaluation, sort);
    return quantity_of(evaluation->out->unit, variable);
}

static struct quantity evaluate_load(struct evaluation *evaluation, const struct formula *load)
{
    struct emitter *out = evaluation->out;
    variable_id pointer = evaluate_address(evaluation, load->operands[0],
                                           load->label == evaluation->now ? NULL : &load->label);
    variable_id size = emitter_size(out, unit_type(out->unit, load->type)->size);
    evaluation_require(evaluation, emit_value(out, OP_VALID, out->bit, pointer, size));
    return from_program(evaluation, emit_value(out, OP_LOAD, load->type, pointer, 0), load->sort);
}

/* Makes `result` the truth `value`, and goes on at `end`, unless `condition` holds. */
static void settle_unless(struct emitter *out, variable_id condition, variable_id result,
                          bool value, location_id end)
{
    if (condition == emitter_truth(out, true))
        return;
    struct emitter settled = emit_branch(out, condition);
    emit_assign(&settled, result, emitter_truth(out, value));
    emit_jump(&settled, end);
}

static variable_id unless_read_only(struct emitter *out, variable_id holds, variable_id pointer)
{
    FOR_EACH_ID(object, out->unit->objects) {
        if (!(unit_object(out->unit, object)->flags & OBJECT_READ_ONLY))
            continue;
        variable_id same =
            emit_value(out, OP_SAME_OBJECT, out->bit, pointer, emitter_address(out, object));
        holds =
            emit_value(out, OP_AND, out->bit, holds, emit_value(out, OP_NOT, out->bit, same, 0));
    }
    return holds;
}

static variable_id evaluate_access(struct evaluation *evaluation, const struct formula *access)
{
    struct emitter *out = evaluation->out, end = emitter_aside(out);
    variable_id result = unit_temporary(out->unit, out->function, out->bit);
    struct quantity length = evaluate_formula(evaluation, access->operands[1]);
    struct quantity most =
        quantity_constant(out, (wide_signed)wide_mask(out->unit->header.pointer_bits - 1));
    settle_unless(out, quantity_compare(out, OP_LESS, quantity_constant(out, 0), length), result,
                  true, end.end);
    settle_unless(out, quantity_compare(out, OP_LESS_EQUAL, length, most), result, false, end.end);
    variable_id pointer = evaluate_address(evaluation, access->operands[0], NULL);
    variable_id holds =
        emit_value(out, access->kind == FORMULA_INITIALISED ? OP_INITIALISED : OP_VALID, out->bit,
                   pointer, quantity_as(out, length, out->word));
    emit_assign(out, result,
                access->kind == FORMULA_WRITABLE ? unless_read_only(out, holds, pointer) : holds);
    emit_jump(out, end.end);
    *out = end;
    return result;
}

/* Only the side that is chosen is computed, for the other may be out of reach. */
static struct quantity evaluate_choice(struct evaluation *evaluation,
                                       const struct formula *condition, const struct formula *then,
                                       const struct formula *otherwise)
{
    struct emitter *out = evaluation->out;
    struct emitter second_end = emit_branch(out, evaluate_formula(evaluation, condition).variable);
    struct quantity first = evaluate_formula(evaluation, then);
    struct emitter first_end = *out;
    *out = second_end;
    struct quantity second = evaluate_formula(evaluation, otherwise);
    struct quantity result = {0, MIN(first.low, second.low), MAX(first.high, second.high)};
    type_id type = then->sort == SORT_INTEGER ? quantity_type(out->unit, result.low, result.high)
                                              : type_of(out->unit, first.variable);
    result.variable = unit_temporary(out->unit, out->function, type);
    emit_assign(&first_end, result.variable, first.variable);
    emit_assign(out, result.variable, second.variable);
    emit_jump(&first_end, out->end);
    return result;
}

static bool is_plain(const struct formula *formula)
{
    for (uint32_t index = 0; index < formula->count; index++)
        if (!is_plain(formula->operands[index]))
            return false;
    return formula->kind <= FORMULA_BOUND || formula->kind == FORMULA_ADD ||
           formula->kind == FORMULA_SUBTRACT ||
           (formula->kind >= FORMULA_WRAP && formula->kind <= FORMULA_OR);
}

static struct quantity evaluate_binary(struct evaluation *evaluation, const struct formula *formula)
{
    static const enum opcode opcodes[] = {[FORMULA_EQUAL] = OP_EQUAL,
                                          [FORMULA_LESS] = OP_LESS,
                                          [FORMULA_LESS_EQUAL] = OP_LESS_EQUAL,
                                          [FORMULA_AND] = OP_AND,
                                          [FORMULA_OR] = OP_OR,
                                          [FORMULA_SAME_OBJECT] = OP_SAME_OBJECT};
    struct emitter *out = evaluation->out;
    struct quantity left = evaluate_formula(evaluation, formula->operands[0]);
    struct quantity right = evaluate_formula(evaluation, formula->operands[1]);
    if (formula->kind == FORMULA_DISTANCE) {
        evaluation_require(
            evaluation, emit_value(out, OP_SAME_OBJECT, out->bit, left.variable, right.variable));
        type_id type =
            unit_scalar_type(out->unit, TYPE_INTEGER, out->unit->header.pointer_bits, true);
        return quantity_of(
            out->unit, emit_value(out, OP_POINTER_DIFFERENCE, type, left.variable, right.variable));
    }
    if (formula->sort == SORT_INTEGER)
        return quantity_compute(evaluation, formula->kind, left, right);
    enum opcode opcode = opcodes[formula->kind];
    return quantity_of(out->unit,
                       formula->operands[0]->sort == SORT_INTEGER
                           ? quantity_compare(out, opcode, left, right)
                           : emit_value(out, opcode, out->bit, left.variable, right.variable));
}

static struct quantity evaluate_connective(struct evaluation *evaluation,
                                           const struct formula *formula)
{
    const struct formula *left = formula->operands[0], *right = formula->operands[1];
    if (is_plain(right))
        return evaluate_binary(evaluation, formula);
    const struct formula *decided = formula_truth(evaluation->owner, formula->kind == FORMULA_OR);
    return formula->kind == FORMULA_OR ? evaluate_choice(evaluation, left, decided, right)
                                       : evaluate_choice(evaluation, left, right, decided);
}

static struct quantity evaluate_leaf(struct evaluation *evaluation, const struct formula *formula)
{
    struct emitter *out = evaluation->out;
    for (const struct bound_quantity *bound = evaluation->bound; bound; bound = bound->outer)
        if (bound->bound == formula)
            return bound->value;
    if (formula->kind == FORMULA_CONSTANT && formula->sort == SORT_INTEGER)
        return quantity_constant(out, formula->value);
    if (formula->kind == FORMULA_CONSTANT)
        return quantity_of(out->unit,
                           unit_constant(out->unit,
                                         formula->sort == SORT_TRUTH ? out->bit : out->pointer,
                                         (wide_bits)formula->value));
    variable_id variable = formula->kind == FORMULA_RESULT ? evaluation->result : formula->index;
    if (formula->kind == FORMULA_PARAMETER)
        variable =
            formula->index < evaluation->argument_count ? evaluation->arguments[formula->index] : 0;
    return from_program(evaluation, variable, formula->sort);
}

struct quantity evaluate_formula(struct evaluation *evaluation, const struct formula *formula)
{
    struct emitter *out = evaluation->out;
    const struct formula *const *operands = formula->operands;
    if (reads_state(formula) && formula->label != evaluation->now &&
        (formula->kind != FORMULA_LOAD || is_known_at(formula, formula->label)))
        return recall(evaluation, formula, formula->label, false);
    switch (formula->kind) {
    case FORMULA_CONSTANT ... FORMULA_BOUND:
        return evaluate_leaf(evaluation, formula);
    case FORMULA_LOAD:
        return evaluate_load(evaluation, formula);
    case FORMULA_WRAP:
        return from_program(
            evaluation, quantity_as(out, evaluate_formula(evaluation, operands[0]), formula->type),
            SORT_INTEGER);
    case FORMULA_NOT:
        return quantity_of(out->unit,
                           emit_value(out, OP_NOT, out->bit,
                                      evaluate_formula(evaluation, operands[0]).variable, 0));
    case FORMULA_AND:
    case FORMULA_OR:
        return evaluate_connective(evaluation, formula);
    case FORMULA_IF:
        return evaluate_choice(evaluation, operands[0], operands[1], operands[2]);
    case FORMULA_FOR_ALL:
        return evaluate_quantifier(evaluation, formula);
    case FORMULA_OFFSET:
        return quantity_of(out->unit, evaluate_address(evaluation, formula, NULL));
    case FORMULA_READABLE ... FORMULA_INITIALISED:
        return quantity_of(out->unit, evaluate_access(evaluation, formula));
    case FORMULA_APPLY:
        return evaluate_application(evaluation, formula);
    default:
        return evaluate_binary(evaluation, formula);
    }
}
