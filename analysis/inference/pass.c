/* The order of a pass, and its repetition. */
#include "analysis/inference/pass.h"

#include "analysis/contracts/contracts.h"
#include "analysis/inference/loops.h"
#include "analysis/inference/values.h"

enum {
    MOST_ROUNDS = 9,
    GUESSING_WORK = 600, /* for each operation, over all rounds */
    LEAST_OPERATIONS = 300
};

/* Keeps the sites of what happens before a location apart from its own. */
#define BEFORE_JOIN (1U << 31)
#define BEFORE_LOOP (1U << 30)
#define AFTER_LOOP (BEFORE_JOIN | BEFORE_LOOP)

/* One call of a body. */
struct activation {
    struct pass *pass;
    const struct body *body;
    uint32_t site;
    uint32_t position; /* that is running */
    GArray **arrivals; /* by position, of struct round; position 0 gets the returns */
};

static void move_to(const struct activation *activation, uint32_t place)
{
    activation->pass->site = store_site(activation->pass->store, activation->site, place);
    activation->pass->parts = 0;
}

static void arrive(struct activation *activation, uint32_t position, struct round arrival)
{
    if (!activation->arrivals[position])
        activation->arrivals[position] = g_array_new(FALSE, FALSE, sizeof(struct round));
    g_array_append_val(activation->arrivals[position], arrival);
}

static void carry_to(struct activation *activation, uint32_t position, struct state state,
                     bool is_side_entry)
{
    struct pass *pass = activation->pass;
    const struct stretch *target = body_stretch(activation->body, position);
    const struct form **values = STORE_NEW(pass->store, const struct form *, target->live->len);
    for (guint slot = 0; slot < target->live->len; slot++) {
        variable_id variable = g_array_index(target->live, variable_id, slot);
        values[slot] = is_side_entry && g_array_index(target->changed, bool, slot)
                           ? value_any(pass, pass_shape(pass, variable),
                                       pass->inference->targets.of_variable[variable])
                           : pass->inference->values[variable];
    }
    arrive(activation, position, (struct round){state, .values = values});
}

/* A run that enters a loop in its middle may come round to the head, so it arrives there too. */
static void go_to(struct activation *activation, uint32_t position, struct state state)
{
    if (!position || !state.facts)
        return;
    carry_to(activation, position, state, false);
    for (uint32_t head = body_stretch(activation->body, position)->enclosing;
         head > activation->position; head = body_stretch(activation->body, head)->enclosing)
        carry_to(activation, head, state, true);
}

static struct join *join_arrivals(struct pass *pass, const GArray *arrivals, struct state *state)
{
    *state = arrivals ? g_array_index(arrivals, struct round, 0).state : (struct state){0};
    if (!arrivals || arrivals->len == 1)
        return NULL;
    g_autofree struct state *ways = g_new(struct state, arrivals->len);
    for (guint way = 0; way < arrivals->len; way++)
        ways[way] = g_array_index(arrivals, struct round, way).state;
    return join_states(pass, ways, arrivals->len, state);
}

static const struct form *joined_value(struct pass *pass, struct join *join, const GArray *arrivals,
                                       uint32_t slot, struct scalar shape)
{
    if (!join)
        return g_array_index(arrivals, struct round, 0).values[slot];
    const struct form **values = STORE_NEW(pass->store, const struct form *, arrivals->len);
    for (guint way = 0; way < arrivals->len; way++)
        values[way] = g_array_index(arrivals, struct round, way).values[slot];
    return join_values(pass, join, store_site(pass->store, join->site, slot), shape, values);
}

static struct state gather(struct activation *activation, uint32_t position)
{
    struct pass *pass = activation->pass;
    const struct stretch *stretch = body_stretch(activation->body, position);
    g_autoptr(GArray) arrivals = g_steal_pointer(&activation->arrivals[position]);
    struct state state;
    if (arrivals && arrivals->len > 1)
        move_to(activation, stretch->first | BEFORE_JOIN);
    struct join *join = join_arrivals(pass, arrivals, &state);
    for (guint slot = 0; arrivals && slot < stretch->live->len; slot++) {
        variable_id variable = g_array_index(stretch->live, variable_id, slot);
        pass->inference->values[variable] =
            joined_value(pass, join, arrivals, slot, pass_shape(pass, variable));
    }
    return state;
}

static void note_test(struct pass *pass, const struct form *truth)
{
    const struct atom *atom = truth->count ? truth_atom(truth) : NULL;
    if (!atom || (atom->kind != ATOM_AT_MOST && atom->kind != ATOM_ZERO))
        return;
    struct form test = value_unwrapped(atom->operands[0], 1);
    g_ptr_array_add(pass->tests, (gpointer)store_form(pass->store, &test));
}

static void branch(struct activation *activation, const struct stretch *stretch, struct state state,
                   const struct operation *operation)
{
    struct pass *pass = activation->pass;
    const struct form *truth = execute_truth(pass, &state, operation->operands[0]);
    const uint32_t targets[] = {stretch->next, stretch->otherwise};
    note_test(pass, truth);
    for (int side = 0; side < 2; side++) {
        struct state taken = state;
        struct fact claim = {.form = side ? form_negation(pass->store, truth) : truth,
                             .is_branch = true};
        taken.facts = join_narrow(pass, assume_truth(pass, state.facts, claim), truth);
        go_to(activation, targets[side], taken);
    }
}

static void run_stretch(struct activation *activation, uint32_t position, struct state state)
{
    struct pass *pass = activation->pass;
    const struct stretch *stretch = body_stretch(activation->body, position);
    const struct operation *operation = NULL;
    activation->position = position;
    for (location_id location = stretch->first; state.facts; location = operation->next) {
        operation = unit_operation(pass->unit, location);
        move_to(activation, location);
        execute_operation(pass, &state, operation);
        if (location == stretch->last)
            break;
    }
    if (!state.facts)
        return;
    if (operation->opcode == OP_BRANCH) {
        branch(activation, stretch, state, operation);
    } else if (operation->opcode == OP_RETURN) {
        const struct form **result = STORE_NEW(pass->store, const struct form *, 1);
        *result = execute_read(pass, &state, operation->operands[0]);
        arrive(activation, 0, (struct round){state, .values = result});
    } else {
        go_to(activation, stretch->next, state);
    }
}

static void run_between(struct activation *activation, uint32_t first, uint32_t end);

static void run_loop(struct activation *activation, uint32_t position, struct state state)
{
    const struct stretch *head = body_stretch(activation->body, position);
    move_to(activation, head->first | BEFORE_LOOP);
    struct loop *loop = loop_open(activation->pass, &state, head);
    run_stretch(activation, position, state);
    run_between(activation, position + 1, head->loop_end);
    g_autoptr(GArray) rounds = g_steal_pointer(&activation->arrivals[position])
                                   ?: g_array_new(FALSE, FALSE, sizeof(struct round));
    move_to(activation, head->first | AFTER_LOOP);
    loop_close(activation->pass, loop, rounds);
}

static void run_between(struct activation *activation, uint32_t first, uint32_t end)
{
    for (uint32_t position = first; position < end;) {
        uint32_t loop_end = body_stretch(activation->body, position)->loop_end;
        struct state state = gather(activation, position);
        if (state.facts)
            (loop_end ? run_loop : run_stretch)(activation, position, state);
        position = loop_end ?: position + 1;
    }
}

struct body *pass_body(struct inference *inference, function_id function)
{
    struct digest *digest = &inference->digests[function];
    return digest->body = digest->body ?: body_new(inference->unit, function);
}

static void bind_inputs(struct pass *pass, struct state *state, function_id function,
                        const struct form *const *arguments)
{
    struct span parameters = unit_function(pass->unit, function)->parameters;
    FOR_EACH(variable_id, variable, pass_body(pass->inference, function)->inputs)
        pass->inference->values[*variable] = NULL;
    for (uint32_t index = 0; index < parameters.count; index++)
        execute_write(pass, state, unit_list_item(pass->unit, parameters, index), arguments[index]);
    FOR_EACH(variable_id, variable, pass_body(pass->inference, function)->inputs)
        if (!pass->inference->values[*variable])
            execute_write(pass, state, *variable, NULL);
}

const struct form *pass_enter(struct pass *pass, struct state *state, function_id function,
                              const struct form *const *arguments)
{
    const struct body *body = pass_body(pass->inference, function);
    g_autofree GArray **arrivals = g_new0(GArray *, body->stretches->len);
    struct activation activation = {pass, body, pass_next_site(pass), .arrivals = arrivals};
    uint32_t site = pass->site, parts = pass->parts;
    move_to(&activation, 0);
    bind_inputs(pass, state, function, arguments);
    go_to(&activation, 1, *state);
    run_between(&activation, 1, body->stretches->len);

    pass->site = site;
    pass->parts = parts;
    g_autoptr(GArray) returns = arrivals[0];
    struct join *join = join_arrivals(pass, returns, state);
    type_id type = unit_function(pass->unit, function)->result_type;
    return returns && type
               ? joined_value(pass, join, returns, 0, scalar_of(unit_type(pass->unit, type)))
               : NULL;
}

static const struct form *parameter_value(struct pass *pass, variable_id variable)
{
    struct scalar shape = pass_shape(pass, variable);
    struct atom model = {ATOM_PARAMETER,
                         variable,
                         shape,
                         .scope = SCOPE_ENTRY,
                         .range = scalar_range(shape),
                         .targets = pass->inference->targets.of_variable[variable]};
    return form_from_atom(pass->store, store_atom(pass->store, model));
}

static void begin_round(struct pass *pass)
{
    pass->store->pass++;
    pass->is_unstable = false;
    pass->site = store_site(pass->store, 0, pass->function);
    pass->parts = pass->inlined_size = 0;
    g_array_set_size(pass->duties, 0);
    g_array_set_size(pass->outside_calls, 0);
    g_ptr_array_set_size(pass->tests, 0);
    g_ptr_array_set_size(pass->locals, 0);
    g_ptr_array_set_size(pass->apart, 0);
    g_hash_table_remove_all(pass->loads);
    pass->entry = (struct state){.facts = facts_new(pass->store)};
    history_add(pass, &pass->entry.memory, (struct moment){MOMENT_ENTRY, .scope = SCOPE_ENTRY});
    history_add(pass, &pass->entry.life, (struct moment){MOMENT_ENTRY, .scope = SCOPE_ENTRY});
}

static void run_round(struct pass *pass)
{
    begin_round(pass);
    struct span parameters = unit_function(pass->unit, pass->function)->parameters;
    g_autofree const struct form **arguments = g_new(const struct form *, parameters.count + 1);
    for (uint32_t index = 0; index < parameters.count; index++)
        arguments[index] = parameter_value(pass, unit_list_item(pass->unit, parameters, index));
    const struct contract *contract = written_contract(pass->inference, pass->function);
    if (contract)
        written_assume(pass, &pass->entry, contract->requires, arguments, NULL);
    pass->has_failed |= !pass->entry.facts;
    pass->exit = pass->entry;
    if (pass->entry.facts)
        pass->result = pass_enter(pass, &pass->exit, pass->function, arguments);
}

bool pass_run(struct pass *pass, struct inference *inference, function_id function)
{
    const struct body *body = pass_body(inference, function);
    *pass = (struct pass){inference,
                          &inference->store,
                          inference->unit,
                          function,
                          .is_own = true,
                          .is_unstable = true,
                          .duties = g_array_new(FALSE, FALSE, sizeof(struct duty)),
                          .outside_calls = g_array_new(FALSE, FALSE, sizeof(struct outside_call)),
                          .tests = g_ptr_array_new(),
                          .locals = g_ptr_array_new(),
                          .apart = g_ptr_array_new(),
                          .loads = g_hash_table_new(NULL, NULL),
                          .loops = g_hash_table_new_full(NULL, NULL, NULL, loop_free)};
    uint64_t limit =
        pass->store->work + (uint64_t)MAX(body->size, LEAST_OPERATIONS) * GUESSING_WORK;
    for (; pass->is_unstable && !pass->has_failed; pass->round++) {
        pass->is_blind = pass->round == MOST_ROUNDS || pass->store->work > limit;
        run_round(pass);
    }
    /* What is made from now on must not take the name of something that was. */
    pass->site = store_site(pass->store, G_MAXUINT32, function);
    return !pass->has_failed;
}

void pass_clear(struct pass *pass)
{
    g_array_unref(pass->duties);
    g_array_unref(pass->outside_calls);
    g_ptr_array_unref(pass->tests);
    g_ptr_array_unref(pass->locals);
    g_ptr_array_unref(pass->apart);
    g_hash_table_unref(pass->loads);
    g_hash_table_unref(pass->loops);
}
