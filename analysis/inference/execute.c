/* What each operation does to a state. */
#include "analysis/inference/judge.h"

/* In a file that others call into, a variable that nothing can write keeps its initial value. */
static bool is_constant(const struct pass *pass, variable_id id)
{
    const struct inference *inference = pass->inference;
    const struct variable *variable = unit_variable(pass->unit, id);
    return variable->storage == STORAGE_CONSTANT ||
           (inference->is_library && !variable->linkage && !inference->targets.is_assigned[id] &&
            !g_array_index(inference->program->written_by_callbacks, bool, id));
}

static const struct form *constant_value(struct pass *pass, variable_id id)
{
    const struct variable *variable = unit_variable(pass->unit, id);
    struct scalar shape = pass_shape(pass, id);
    if (!shape.bits)
        return value_any(pass, shape, 0);
    wide_bits bits = variable_value(variable);
    wide_signed value = shape.is_signed || shape.is_pointer ? wide_sign_extend(bits, shape.bits)
                                                            : (wide_signed)bits;
    return variable->value_object
               ? form_shifted(pass->store, address_of_object(pass, variable->value_object), value)
               : form_from_number(pass->store, value);
}

const struct form *execute_read(struct pass *pass, struct state *state, variable_id variable)
{
    if (!variable)
        return NULL;
    const struct form *value = pass->inference->values[variable];
    if (unit_variable(pass->unit, variable)->storage != STORAGE_LOCAL)
        value = is_constant(pass, variable)
                    ? constant_value(pass, variable)
                    : cell_load(pass, state, address_of_global(pass, variable),
                                pass_shape(pass, variable));
    return join_resolve(pass, state->facts, value);
}

/* A condition will want to name what the pointer points to. */
static void note_type(const struct pass *pass, variable_id variable, const struct form *value)
{
    struct atom *atom = form_atom(value);
    const struct variable *record = unit_variable(pass->unit, variable);
    if (!atom)
        return;
    atom->type = atom->type ?: record->type;
    if (!atom->view && record->name &&
        unit_type(pass->unit, unit_type(pass->unit, record->type)->target)->size)
        atom->view = record->type;
}

void execute_write(struct pass *pass, struct state *state, variable_id variable,
                   const struct form *value)
{
    if (!variable)
        return;
    struct scalar shape = pass_shape(pass, variable);
    value = value ?: value_any(pass, shape, pass->inference->targets.of_variable[variable]);
    note_type(pass, variable, value);
    if (unit_variable(pass->unit, variable)->storage == STORAGE_LOCAL)
        pass->inference->values[variable] = value;
    else
        cell_store(pass, state, address_of_global(pass, variable), shape, value);
}

static const struct form *exact(struct pass *pass, struct state *state, variable_id variable)
{
    return value_exact(pass, state, execute_read(pass, state, variable),
                       pass_shape(pass, variable));
}

static const struct form *exact_word(struct pass *pass, struct state *state, variable_id variable,
                                     bool is_signed)
{
    return value_exact(pass, state, execute_read(pass, state, variable),
                       pass_word(pass, is_signed));
}

const struct form *execute_truth(struct pass *pass, struct state *state, variable_id variable)
{
    return truth_nonzero(pass, exact(pass, state, variable));
}

/* The same low bits with the smallest constant, so that x + 0xffffffff is x - 1. */
static struct form residue(struct form draft, struct scalar shape)
{
    draft.constant = wide_sign_extend((wide_bits)draft.constant, shape.bits);
    return draft;
}

static const struct form *ring_operation(struct pass *pass, struct state *state,
                                         const struct operation *operation, struct scalar shape)
{
    struct store *store = pass->store;
    const struct form *left = execute_read(pass, state, operation->operands[0]);
    const struct form *right = execute_read(pass, state, operation->operands[1]);
    struct form draft;
    if (operation->opcode == OP_MULTIPLY) {
        struct form first = residue(*left, shape), second = residue(*right, shape);
        draft = *value_compute(pass, state, ATOM_PRODUCT, store_form(store, &first),
                               store_form(store, &second));
    } else if (right) {
        draft = draft_sum(left, operation->opcode == OP_ADD ? 1 : -1, right, 0);
    } else {
        draft = draft_sum(store->zero, -1, left, operation->opcode == OP_NOT ? -1 : 0);
    }
    draft = residue(draft, shape);
    return store_form(store, &draft);
}

static const struct form *logic(struct pass *pass, struct state *state,
                                const struct operation *operation)
{
    const struct form *left = execute_truth(pass, state, operation->operands[0]);
    if (operation->opcode == OP_NOT)
        return form_negation(pass->store, left);
    const struct form *right = execute_truth(pass, state, operation->operands[1]);
    return (operation->opcode == OP_AND ? truth_both : truth_either)(pass, left, right);
}

static const struct form *bitwise(struct pass *pass, struct state *state,
                                  const struct operation *operation)
{
    static const enum atom_kind kinds[] = {[OP_DIVIDE] = ATOM_QUOTIENT,
                                           [OP_REMAINDER] = ATOM_REMAINDER,
                                           [OP_AND] = ATOM_AND,
                                           [OP_OR] = ATOM_OR,
                                           [OP_XOR] = ATOM_XOR,
                                           [OP_SHIFT_LEFT] = ATOM_SHIFT_LEFT,
                                           [OP_SHIFT_RIGHT] = ATOM_SHIFT_RIGHT};
    enum atom_kind kind = kinds[operation->opcode];
    struct scalar right_shape = pass_shape(pass, operation->operands[1]);
    if (!right_shape.bits)
        return NULL;
    right_shape.is_signed &= kind < ATOM_SHIFT_LEFT;
    const struct form *left = exact(pass, state, operation->operands[0]);
    const struct form *right =
        value_exact(pass, state, execute_read(pass, state, operation->operands[1]), right_shape);
    bool is_logic = (kind == ATOM_AND || kind == ATOM_OR) &&
                    interval_within(form_range(left), (struct interval){0, 1}) &&
                    interval_within(form_range(right), (struct interval){0, 1});
    return is_logic ? logic(pass, state, operation) : value_compute(pass, state, kind, left, right);
}

static const struct form *fits(struct pass *pass, struct state *state, enum opcode opcode,
                               const struct form *const operands[2], struct scalar shape)
{
    struct interval range = scalar_range(shape);
    struct form result =
        opcode == OP_MULTIPLY_FITS
            ? *value_compute(pass, state, ATOM_PRODUCT, operands[0], operands[1])
            : draft_sum(operands[0], opcode == OP_ADD_FITS ? 1 : -1, operands[1], 0);
    return truth_both(pass,
                      truth_at_most(pass, draft_sum(pass->store->zero, -1, &result, range.low)),
                      truth_at_most(pass, draft_sum(pass->store->zero, 1, &result, -range.high)));
}

static const struct form *compare(struct pass *pass, struct state *state,
                                  const struct operation *operation, struct scalar shape)
{
    const struct form *left = exact(pass, state, operation->operands[0]);
    const struct form *right = exact(pass, state, operation->operands[1]);
    if (operation->opcode >= OP_ADD_FITS)
        return fits(pass, state, operation->opcode, (const struct form *[]){left, right}, shape);
    if (operation->opcode >= OP_LESS)
        return shape.is_pointer && (!form_base(left) || !form_base(right))
                   ? NULL
                   : truth_at_most(pass, draft_sum(left, -1, right, operation->opcode == OP_LESS));
    const struct form *same = shape.is_pointer ? truth_same_pointer(pass, left, right)
                                               : truth_zero(pass, draft_sum(left, -1, right, 0));
    return operation->opcode == OP_EQUAL ? same : form_negation(pass->store, same);
}

static const struct form *convert(struct pass *pass, struct state *state,
                                  const struct operation *operation, struct scalar from)
{
    struct scalar to = pass_shape(pass, operation->result);
    const struct form *value = execute_read(pass, state, operation->operands[0]);
    if (!to.bits || (from.is_pointer != to.is_pointer && !form_is(value, 0)))
        return NULL;
    return to.bits <= from.bits ? value : value_exact(pass, state, value, from);
}

static const struct form *choose(struct pass *pass, struct state *state,
                                 const struct operation *operation)
{
    const struct form *truth = execute_truth(pass, state, operation->operands[0]);
    const struct form **values = STORE_NEW(pass->store, const struct form *, 2);
    struct state ways[] = {*state, *state};
    for (int way = 0; way < 2; way++) {
        struct fact claim = {.form = way ? form_negation(pass->store, truth) : truth,
                             .is_branch = true};
        values[way] = execute_read(pass, state, operation->operands[1 + way]);
        ways[way].facts = assume_truth(pass, state->facts, claim);
    }
    if (!ways[0].facts || !ways[1].facts)
        return values[!ways[0].facts];
    struct join *join = join_states(pass, ways, 2, state);
    return join_values(pass, join, pass_next_site(pass), pass_shape(pass, operation->result),
                       values);
}

static const struct form *test_memory(struct pass *pass, struct state *state,
                                      const struct operation *operation)
{
    const struct form *pointer = execute_read(pass, state, operation->operands[0]);
    if (operation->opcode == OP_FREEABLE)
        return truth_of_memory(pass, state, ATOM_FREEABLE, pointer, NULL);
    const struct form *size = exact_word(pass, state, operation->operands[1], false);
    if (operation->opcode == OP_INITIALISED)
        return truth_of_memory(pass, state, ATOM_INITIALISED, pointer, size);
    /* Unlike the atom, the operation wants an object even for no bytes. */
    const struct form *has_bytes = truth_nonzero(pass, size);
    return truth_both(pass, truth_of_memory(pass, state, ATOM_VALID, pointer, size),
                      form_is(has_bytes, 1) ? has_bytes
                                            : truth_either(pass, has_bytes, truth_any(pass)));
}

static const struct form *allocate(struct pass *pass, struct state *state,
                                   const struct operation *operation)
{
    const struct form *size = exact_word(pass, state, operation->operands[0], false);
    struct scalar shape = pass_shape(pass, operation->result);
    struct atom model = {ATOM_ALLOCATION,
                         pass_next_site(pass),
                         shape,
                         .scope = SCOPE_NONE,
                         .birth = ++pass->store->time,
                         .range = scalar_range(shape),
                         .targets = pass->inference->targets.of_object[operation->detail],
                         .object = operation->detail,
                         .size = size,
                         .moment = state->life};
    const struct form *address = form_from_atom(pass->store, store_atom(pass->store, model));
    history_add(pass, &state->memory,
                (struct moment){MOMENT_ALLOCATE, .area = area_new(pass, state, address, NULL)});
    if (unit_object(pass->unit, operation->detail)->kind != OBJECT_HEAP)
        g_ptr_array_add(pass->locals, (gpointer)address);
    return address;
}

/* NULL stands for any value. */
static const struct form *compute(struct pass *pass, struct state *state,
                                  const struct operation *operation)
{
    struct scalar shape = pass_shape(pass, operation->operands[0]);
    const variable_id *operands = operation->operands;
    if (operation->opcode <= OP_CONVERT && !shape.bits)
        return NULL;
    switch (operation->opcode) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_NEGATE:
        return ring_operation(pass, state, operation, shape);
    case OP_NOT:
        return shape.bits == 1 && !shape.is_signed ? logic(pass, state, operation)
                                                   : ring_operation(pass, state, operation, shape);
    case OP_DIVIDE:
    case OP_REMAINDER ... OP_XOR:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return bitwise(pass, state, operation);
    case OP_EQUAL ... OP_MULTIPLY_FITS:
        return compare(pass, state, operation, shape);
    case OP_CONVERT:
        return convert(pass, state, operation, shape);
    case OP_SELECT:
        return choose(pass, state, operation);
    case OP_POINTER_ADD:
        return value_advance(pass, execute_read(pass, state, operands[0]),
                             exact_word(pass, state, operands[1], true));
    case OP_POINTER_DIFFERENCE:
        return value_compute(pass, state, ATOM_DISTANCE, execute_read(pass, state, operands[0]),
                             execute_read(pass, state, operands[1]));
    case OP_SAME_OBJECT:
        return truth_same_object(pass, execute_read(pass, state, operands[0]),
                                 execute_read(pass, state, operands[1]));
    case OP_LOAD:
        return cell_load(pass, state, execute_read(pass, state, operands[0]),
                         pass_shape(pass, operation->result));
    case OP_VALID ... OP_INITIALISED:
        return test_memory(pass, state, operation);
    case OP_ALLOCATE:
        return allocate(pass, state, operation);
    case OP_HAVOC:
        return call_result(pass, state, operation);
    default:
        return NULL;
    }
}

static void write_bytes(struct pass *pass, struct state *state, const struct operation *operation)
{
    const struct form *address = execute_read(pass, state, operation->operands[0]);
    const struct form *size = exact_word(
        pass, state, operation->operands[operation->opcode == OP_SCRAMBLE ? 1 : 2], false);
    struct moment write = {MOMENT_WRITE, .area = area_new(pass, state, address, size),
                           .is_certain = true};
    if (operation->opcode == OP_COPY) {
        const struct form *source = execute_read(pass, state, operation->operands[1]);
        write.may_uninitialise = !judge_proves(
            pass, state->facts, truth_of_memory(pass, state, ATOM_INITIALISED, source, size));
    }
    history_add(pass, &state->memory, write);
}

/* A check that always fails is not assumed, so that it proves nothing after it. */
static void check(struct pass *pass, struct state *state, const struct operation *operation)
{
    const struct form *claim = execute_truth(pass, state, operation->operands[0]);
    if (pass->is_own && !form_is(claim, 1))
        g_array_append_val(pass->duties,
                           ((struct duty){*state, operation->detail, .claim = claim}));
    state->facts =
        assume_truth(pass, state->facts, (struct fact){.form = claim, .check = operation->detail})
            ?: state->facts;
}

static void assume(struct pass *pass, struct state *state, const struct operation *operation)
{
    struct fact claim = {.form = execute_truth(pass, state, operation->operands[0])};
    state->facts = assume_truth(pass, state->facts, claim);
}

static void release(struct pass *pass, struct state *state, const struct operation *operation)
{
    const struct form *address = execute_read(pass, state, operation->operands[0]);
    if (address->count)
        history_add(pass, &state->life,
                    (struct moment){MOMENT_RELEASE, .area = area_new(pass, state, address, NULL)});
}

void execute_operation(struct pass *pass, struct state *state, const struct operation *operation)
{
    pass->store->work++;
    switch (operation->opcode) {
    case OP_STORE:
        cell_store(pass, state, execute_read(pass, state, operation->operands[0]),
                   pass_shape(pass, operation->operands[1]),
                   execute_read(pass, state, operation->operands[1]));
        break;
    case OP_COPY ... OP_SCRAMBLE:
        write_bytes(pass, state, operation);
        break;
    case OP_RELEASE:
        release(pass, state, operation);
        break;
    case OP_CHECK:
        check(pass, state, operation);
        break;
    case OP_ASSUME:
        assume(pass, state, operation);
        break;
    case OP_CALL:
        call_function(pass, state, operation);
        break;
    case OP_OUTSIDE:
        call_outside(pass, state, operation);
        break;
    default:
        if (operation->opcode == OP_UNMODELLED && operation->detail == UNMODELLED_STATE)
            history_add(pass, &state->memory, (struct moment){.kind = MOMENT_ANYTHING});
        if (operation->result)
            execute_write(pass, state, operation->result, compute(pass, state, operation));
    }
}
