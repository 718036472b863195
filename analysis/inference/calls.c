/* Calls. A library model or a small function is run in place; any other acts as its digest says. */
#include "analysis/contracts/contracts.h"
#include "analysis/inference/values.h"

enum {
    LARGEST_INLINED = 160, /* operations, with those that it inlines */
    DEEPEST_INLINED = 12
};

struct instantiation {
    struct pass *pass;
    struct state *state;
    struct span parameters;
    const struct form *const *arguments;
};

static const struct form *caller_value(void *data, struct atom *leaf)
{
    struct instantiation *call = data;
    struct pass *pass = call->pass;
    if (leaf->kind == ATOM_OBJECT)
        return address_of_object(pass, leaf->detail);
    if (leaf->kind == ATOM_GLOBAL)
        return address_of_global(pass, leaf->detail);
    const struct form *value = NULL;
    for (uint32_t index = 0; leaf->kind == ATOM_PARAMETER && index < call->parameters.count;
         index++)
        if (unit_list_item(pass->unit, call->parameters, index) == leaf->detail)
            value = call->arguments[index];
    const struct form *address =
        leaf->kind == ATOM_LOAD
            ? value_rebuild(pass, call->state, leaf->operands[0], caller_value, call)
            : NULL;
    if (address)
        value = join_resolve(pass, call->state->facts,
                             cell_load(pass, call->state, address, leaf->shape));
    return value ? value_exact(pass, call->state, value, leaf->shape) : NULL;
}

const struct form *call_instantiate(struct pass *pass, struct state *state, function_id callee,
                                    const struct form *const *arguments, const struct form *form)
{
    struct instantiation call = {pass, state, unit_function(pass->unit, callee)->parameters,
                                 arguments};
    return form ? value_rebuild(pass, state, form, caller_value, &call) : NULL;
}

static const struct form **read_arguments(struct pass *pass, struct state *state,
                                          const struct operation *call)
{
    const struct form **arguments =
        STORE_NEW(pass->store, const struct form *, call->arguments.count + 1);
    for (uint32_t index = 0; index < call->arguments.count; index++)
        arguments[index] =
            execute_read(pass, state, unit_list_item(pass->unit, call->arguments, index));
    return arguments;
}

static struct moment instantiate_effect(struct pass *pass, struct state *before, function_id callee,
                                        const struct form *const *arguments, struct moment effect)
{
    const struct form *address =
        call_instantiate(pass, before, callee, arguments, effect.area.address);
    effect.aim = call_instantiate(pass, before, callee, arguments, effect.aim);
    effect.area.address = NULL;
    if (address)
        effect.area = area_new(pass, before, address, effect.area.size);
    return effect;
}

static const struct form *apply_digest(struct pass *pass, struct state *state, function_id callee,
                                       const struct form *const *arguments)
{
    const struct digest *digest = &pass->inference->digests[callee];
    struct state before = *state;
    FOR_EACH(const struct moment, effect, digest->effects)
        history_add(pass, effect->is_about_life ? &state->life : &state->memory,
                    instantiate_effect(pass, &before, callee, arguments, *effect));
    const struct form *result = call_instantiate(pass, &before, callee, arguments, digest->result);
    state->facts = digest->returns ? before.facts : NULL;
    struct scalar shape =
        scalar_of(unit_type(pass->unit, unit_function(pass->unit, callee)->result_type));
    return result || !shape.bits || shape.is_pointer || !digest->returns || !digest->is_judged
               ? result
               : value_any_within(pass, shape, digest->result_range);
}

static void do_anything(struct pass *pass, struct state *state)
{
    history_add(pass, &state->memory, (struct moment){.kind = MOMENT_ANYTHING});
    history_add(pass, &state->life, (struct moment){.kind = MOMENT_ANYTHING});
}

/* In a loop, one site stands for many objects. */
static void end_locals(struct pass *pass, struct state *state, guint first, bool has_loop)
{
    for (guint index = first; index < pass->locals->len && state->facts; index++) {
        struct area area = area_new(pass, state, pass->locals->pdata[index], NULL);
        area.address = has_loop ? NULL : area.address;
        history_add(pass, &state->life, (struct moment){MOMENT_RELEASE, .area = area});
    }
    g_ptr_array_set_size(pass->locals, (gint)first);
}

static const struct form *run_in_place(struct pass *pass, struct state *state, function_id callee,
                                       const struct form *const *arguments)
{
    const struct body *body = pass_body(pass->inference, callee);
    struct digest *digest = &pass->inference->digests[callee];
    if (digest->is_running || pass->depth == DEEPEST_INLINED) {
        pass->has_failed = true;
        return NULL;
    }
    bool was_own = pass->is_own;
    guint locals = pass->locals->len;
    pass->is_own &= (unit_function(pass->unit, callee)->flags & FUNCTION_SYNTHETIC) != 0;
    pass->inlined_size += body->size;
    pass->depth++;
    digest->is_running = true;
    const struct form *result = pass_enter(pass, state, callee, arguments);
    digest->is_running = false;
    pass->depth--;
    pass->is_own = was_own;
    end_locals(pass, state, locals, body->has_loop);
    return result;
}

/* The outline of a function that only has a contract does not show what it assigns. */
static void keep_contract(struct pass *pass, struct state *state, const struct contract *contract,
                          const struct form *const *arguments, const struct form *result)
{
    const struct footprint *footprint = contract_footprint(contract);
    if (footprint && footprint->regions->len)
        history_add(pass, &state->memory, (struct moment){.kind = MOMENT_ANYTHING});
    written_assume(pass, state, contract->ensures, arguments, result);
}

static bool is_small(const struct pass *pass, const struct digest *digest)
{
    return digest->is_done && !digest->is_recursive && !digest->body->has_loop &&
           digest->inlined_size <= LARGEST_INLINED && pass->depth < DEEPEST_INLINED / 2;
}

void call_function(struct pass *pass, struct state *state, const struct operation *call)
{
    function_id callee = unit_callee(pass->unit, call);
    struct digest *digest = &pass->inference->digests[callee];
    const struct contract *contract = written_contract(pass->inference, callee);
    const struct form **arguments = read_arguments(pass, state, call), *result = NULL;
    bool is_model = unit_function(pass->unit, callee)->flags & FUNCTION_SYNTHETIC;
    if (!is_model && pass->is_own && digest->is_done)
        g_array_append_val(pass->duties,
                           ((struct duty){*state, .callee = callee, .arguments = arguments}));
    if (is_model || is_small(pass, digest)) {
        result = run_in_place(pass, state, callee, arguments);
    } else if (digest->is_done) {
        result = apply_digest(pass, state, callee, arguments);
    } else {
        digest->is_recursive = digest->has_unseen_caller = true;
        pass->inference->digests[pass->function].is_recursive = true;
        do_anything(pass, state);
    }
    if (state->facts && contract && contract->is_trusted)
        keep_contract(pass, state, contract, arguments, result);
    if (state->facts)
        execute_write(pass, state, call->result, result);
}

void call_outside(struct pass *pass, struct state *state, const struct operation *outside)
{
    uint32_t limits = outside->detail;
    struct moment model = {MOMENT_OUTSIDE, .scope = FIRST_CALL_SCOPE + pass->outside_calls->len,
                           .function = GPOINTER_TO_UINT(g_hash_table_lookup(
                               pass->inference->bodiless, GUINT_TO_POINTER(outside->text))),
                           .is_idle = limits & OUTSIDE_NO_WRITE && limits & OUTSIDE_NO_CALLBACK,
                           .arguments = read_arguments(pass, state, outside)};
    history_add(pass, &state->memory, model);
    model.is_idle = limits & OUTSIDE_NO_FREE && limits & OUTSIDE_NO_CALLBACK;
    model.is_idle |= written_frees_nothing(pass->inference, model.function);
    history_add(pass, &state->life, model);
    struct outside_call call = {model.function, *state, outside->next};
    g_array_append_val(pass->outside_calls, call);
}

const struct form *call_result(struct pass *pass, struct state *state,
                               const struct operation *havoc)
{
    uint32_t scope = state->memory->scope;
    const struct outside_call *call =
        scope >= FIRST_CALL_SCOPE ? pass_outside_call(pass, scope) : NULL;
    if (!call || !call->function || unit_operation(pass->unit, call->next) != havoc)
        return NULL;
    struct scalar shape = pass_shape(pass, havoc->result);
    struct atom model = {ATOM_RESULT,
                         pass_next_site(pass),
                         shape,
                         .scope = scope,
                         .birth = ++pass->store->time,
                         .range = scalar_range(shape),
                         .type = unit_function(pass->unit, call->function)->result_type,
                         .targets = pass->inference->targets.of_variable[havoc->result]};
    return form_from_atom(pass->store, store_atom(pass->store, model));
}
