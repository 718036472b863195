#include "analysis/explorer/execute.h"

#include <string.h>

#include "analysis/explorer/access.h"
#include "analysis/explorer/address.h"
#include "analysis/explorer/contents.h"
#include "analysis/explorer/foreign.h"
#include "analysis/explorer/guard.h"
#include "analysis/explorer/survey.h"
#include "analysis/explorer/trail.h"

enum {
    TICKS_PER_STEP = 5,
    DEEPEST_STACK = 2048,
    DEEPEST_ABSTRACT_STACK = 48 /* recursion is not abstracted */
};

static struct scalar initial_value(struct search *search, variable_id id)
{
    const struct variable *variable = unit_variable(search->unit, id);
    uint32_t bits = unit_type_of(search->unit, id)->bits;
    return (struct scalar){term_constant(search->terms, bits, variable_value(variable)),
                           search->chart->region_of[variable->value_object]};
}

static struct scalar *place_of(const struct search *search, const struct state *state,
                               variable_id id)
{
    bool is_global = unit_variable(search->unit, id)->storage == STORAGE_GLOBAL;
    uint32_t first = is_global ? 0 : state_top(state)->first_value;
    return &g_array_index(state->values, struct scalar, first + search->chart->slot[id] - 1);
}

static struct scalar read_variable(struct search *search, struct state *state, variable_id id)
{
    if (!id)
        return plain(NO_TERM);
    if (!search->chart->slot[id]) {
        if (!search->constants[id].term)
            search->constants[id] = initial_value(search, id);
        return search->constants[id];
    }
    struct scalar *place = place_of(search, state, id);
    if (!place->term)
        *place = plain(term_variable(search->terms, unit_type_of(search->unit, id)->bits, false));
    return *place;
}

/* A block has the type of the first pointer to a struct of its size that holds it. Temporaries that
   were made after the front end all have the unit's first pointer type, which says nothing. */
static void guess_type(struct search *search, struct state *state, variable_id holder, region_id id)
{
    const struct region *region = state_region(state, id);
    const struct variable *variable = unit_variable(search->unit, holder);
    if (!variable->name && variable->type == search->chart->first_pointer_type)
        return;
    type_id target = unit_type(search->unit, variable->type)->target;
    const struct type *type = unit_type(search->unit, target);
    if (!region->type && type->kind == TYPE_STRUCT &&
        region->size == search_word(search, type->size))
        state_change(state, id)->type = target;
}

static void write_variable(struct search *search, struct state *state, variable_id id,
                           struct scalar value)
{
    if (!id || state->is_over)
        return;
    *place_of(search, state, id) = value;
    if (search->precision && value.region >= chart_first_dynamic(search->chart))
        guess_type(search, state, id, value.region);
}

static struct scalar argument(struct search *search, struct state *state,
                              const struct operation *operation, uint32_t index)
{
    return read_variable(search, state, unit_list_item(search->unit, operation->arguments, index));
}

static void enter(struct search *search, struct state *state, function_id function,
                  const struct operation *call)
{
    struct activation activation = {function, call ? state->location : 0, state->values->len,
                                    state->locals->len};
    uint32_t count = search->chart->variables[function]->len;
    g_array_set_size(state->values, activation.first_value + count);
    struct span parameters = unit_function(search->unit, function)->parameters;
    for (uint32_t index = 0; call && index < MIN(parameters.count, call->arguments.count);
         index++) {
        uint32_t slot = search->chart->slot[unit_list_item(search->unit, parameters, index)];
        struct scalar value = argument(search, state, call, index);
        g_array_index(state->values, struct scalar, activation.first_value + slot - 1) = value;
    }
    g_array_append_val(state->stack, activation);
    state->location = unit_function(search->unit, function)->entry;
    search->ticks += 8 + count / 8;
    if (state->stack->len > (search->precision ? DEEPEST_ABSTRACT_STACK : DEEPEST_STACK))
        search_abandon(search, state);
}

static location_id leave(struct search *search, struct state *state, struct scalar result)
{
    struct activation activation = *state_top(state);
    if (!activation.call)
        return 0;
    for (guint index = activation.first_local; index < state->locals->len; index++)
        state_end_life(state, g_array_index(state->locals, region_id, index));
    g_array_set_size(state->locals, activation.first_local);
    g_array_set_size(state->values, activation.first_value);
    g_array_set_size(state->stack, state->stack->len - 1);
    const struct operation *call = unit_operation(search->unit, activation.call);
    write_variable(search, state, call->result, result);
    return call->next;
}

static void add_static(struct search *search, struct state *state, object_id id)
{
    const struct object *object = unit_object(search->unit, id);
    if (object->kind != OBJECT_STATIC) {
        state_add_region(state, (struct region){.kind = REGION_DEAD, .site = id});
        return;
    }
    term_id size = search_word(search, object->size);
    if (object->flags & OBJECT_UNSIZED)
        size = term_variable_like(search->terms, size);
    struct region model = {
        .backdrop = BACKDROP_INITIAL, .site = id, .size = size, .written = TERM_TRUE};
    region_id region = state_add_region(state, model);
    for (uint32_t index = 0; index < object->pointers.count; index++) {
        const struct relocation *pointer =
            unit_relocation(search->unit, object->pointers.first + index);
        struct cell cell = {pointer->offset, initial_value(search, pointer->address), TERM_TRUE,
                            search->pointer_bits / 8};
        contents_write(search, state, region, &cell, 1);
    }
}

static bool is_defined_elsewhere(uint32_t linkage)
{
    return linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK);
}

struct state *execute_start(struct search *search)
{
    const struct chart *chart = search->chart;
    struct state *state = state_new();
    FOR_EACH(object_id, object, chart->statics)
        add_static(search, state, *object);
    FOR_EACH(object_id, object, chart->statics)
        if (unit_object(search->unit, *object)->kind == OBJECT_STATIC &&
            is_defined_elsewhere(unit_object(search->unit, *object)->linkage)) {
            foreign_begin(search, state);
            foreign_escape(search, state, chart->region_of[*object]);
        }
    FOR_EACH(variable_id, global, chart->globals) {
        struct scalar value = initial_value(search, *global);
        if (is_defined_elsewhere(unit_variable(search->unit, *global)->linkage)) {
            foreign_escape(search, state, value.region);
            value = foreign_value(search, state, unit_type_of(search->unit, *global));
        }
        g_array_append_val(state->values, value);
    }
    enter(search, state, search->task->harness, NULL);
    return state;
}

static void take_choice(struct search *search, struct state *state, variable_id result,
                        struct scalar value)
{
    trail_add(
        search, state,
        (struct trail_event){.kind = TRAIL_CHOICE, .place = state->location, .term = value.term});
    write_variable(search, state, result, value);
}

static void choose_luck(struct search *search, struct state *state,
                        const struct operation *operation)
{
    struct state *unlucky = search_fork(search, state);
    take_choice(search, unlucky, operation->result, plain(TERM_TRUE));
    unlucky->is_unlucky = !search->precision;
    unlucky->is_resumed = false;
    unlucky->location = operation->next;
    unlucky->is_over = !operation->next;
    take_choice(search, state, operation->result, plain(TERM_FALSE));
}

static void choose(struct search *search, struct state *state, variable_id result,
                   enum origin origin)
{
    if (!result)
        return;
    const struct type *type = unit_type_of(search->unit, result);
    struct scalar value = origin_may_point_outside(origin)
                              ? foreign_value(search, state, type)
                              : plain(term_variable(search->terms, type->bits, type->is_signed));
    take_choice(search, state, result, value);
}

static void run_unseen(struct search *search, struct state *state,
                       const struct operation *operation)
{
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        foreign_escape(search, state, argument(search, state, operation, index).region);
    if (operation->opcode == OP_OUTSIDE) {
        foreign_run(search, state, operation);
    } else if (operation->detail == UNMODELLED_STATE) {
        search_abandon(search, state);
    } else {
        foreign_begin(search, state);
        choose(search, state, operation->result, ORIGIN_UNMODELLED);
    }
}

/* A run that ends here may have leaked already, and no later look would see that. */
static void narrow(struct search *search, struct state *state, term_id condition, check_id check)
{
    if (condition == TERM_TRUE || guard_implies(search, state->guards, condition))
        return;
    survey_leaks(search, state, ENDING_DISCARD);
    if (check)
        search_suspect(search, state, check, term_not(search->terms, condition));
    guard_assume(search, state, condition);
}

/* Gives the location at which the state goes on. */
static location_id perform(struct search *search, struct state *state,
                           const struct operation *operation)
{
    struct scalar operands[3] = {0};
    if (operation->opcode != OP_CALL)
        for (int index = 0; index < (operation->opcode == OP_CHECK ? 1 : 3); index++)
            operands[index] = read_variable(search, state, operation->operands[index]);
    switch ((enum opcode)operation->opcode) {
    case OP_NOTHING:
    case OP_LOOP:
    case OP_LABEL:
        break;
    case OP_LOAD ... OP_REMAINING:
        write_variable(search, state, operation->result,
                       access_perform(search, state, operation, operands));
        break;
    case OP_HAVOC:
        if (operation->detail == ORIGIN_FAILURE)
            choose_luck(search, state, operation);
        else
            choose(search, state, operation->result, operation->detail);
        break;
    case OP_BRANCH:
        return guard_decide(search, state, operands[0].term) ? operation->next
                                                             : operation->otherwise;
    case OP_ASSUME:
        narrow(search, state, operands[0].term, 0);
        break;
    case OP_CHECK:
        narrow(search, state, operands[0].term, operation->detail);
        break;
    case OP_CALL:
        enter(search, state, unit_callee(search->unit, operation), operation);
        return state->location;
    case OP_RETURN:
        return leave(search, state, operands[0]);
    case OP_STOP:
        survey_leaks(search, state, operation->detail);
        return 0;
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        run_unseen(search, state, operation);
        break;
    default:
        write_variable(search, state, operation->result,
                       address_compute(search, state, operation, operands));
    }
    return operation->next;
}

void execute_step(struct search *search, struct state *state)
{
    search->ticks += TICKS_PER_STEP;
    state->location = perform(search, state, unit_operation(search->unit, state->location));
    state->is_over |= !state->location;
}
