/* Symbolic states, and the facts and goals that arise in them. */
#include "analysis/deduction/generator.h"

struct state *generator_begin(struct generator *generator, const struct contracts *contracts,
                              struct logic *logic, struct budget *budget)
{
    *generator = (struct generator){
        contracts,
        &contracts->outline,
        logic,
        problem_new(),
        budget,
        .owner = g_ptr_array_new_with_free_func(g_free),
        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
        .reads = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                       NULL)};
    generator->instances = generator_table(generator);
    generator->described = generator_table(generator);
    struct state start = {logic_truth(logic, true), .values = generator_table(generator)};
    generator->initial_memory =
        memory_add_layer(generator, &start, (struct layer){.kind = LAYER_INITIAL});
    return generator_keep(generator, &start, sizeof start);
}

void generator_end(struct generator *generator)
{
    g_ptr_array_unref(generator->owner);
    g_ptr_array_unref(generator->arrays);
    g_ptr_array_unref(generator->tables);
    g_hash_table_unref(generator->reads);
}

gpointer generator_keep(struct generator *generator, gconstpointer record, size_t size)
{
    gpointer copy = g_memdup2(record, size);
    g_ptr_array_add(generator->owner, copy);
    return copy;
}

GArray *generator_array(struct generator *generator, size_t element_size)
{
    GArray *array = g_array_new(FALSE, TRUE, (guint)element_size);
    g_ptr_array_add(generator->arrays, array);
    return array;
}

GHashTable *generator_table(struct generator *generator)
{
    GHashTable *table = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(generator->tables, table);
    return table;
}

static void add_fact(struct generator *generator, struct fact fact)
{
    if (fact.claim != logic_truth(generator->logic, true))
        g_array_append_val(generator->problem->facts, fact);
}

void generator_note(struct generator *generator, expression claim, bool is_quantified)
{
    add_fact(generator, (struct fact){claim, .is_quantified = is_quantified});
}

expression generator_name(struct generator *generator, expression value)
{
    struct logic *logic = generator->logic;
    if (!value || logic_is_atom(logic, value))
        return value;
    expression name = logic_fresh(logic, logic_is_truth(logic, value));
    generator_note(generator, logic_equal(logic, name, value), generator->has_quantified);
    return name;
}

expression generator_switch(struct generator *generator, check_id check)
{
    GHashTable *switches = generator->problem->switches;
    if (!g_hash_table_contains(switches, GUINT_TO_POINTER(check)))
        g_hash_table_insert(switches, GUINT_TO_POINTER(check), logic_fresh(generator->logic, true));
    return g_hash_table_lookup(switches, GUINT_TO_POINTER(check));
}

void state_assume(struct generator *generator, const struct state *state, expression claim,
                  check_id check)
{
    if (check)
        generator_switch(generator, check);
    add_fact(generator, (struct fact){logic_implies(generator->logic, state->guard, claim),
                                      generator->has_quantified, check, 0});
    generator->has_quantified = false;
}

struct goal state_goal(struct generator *generator, const struct state *state, expression claim)
{
    struct goal goal = {
        logic_and(generator->logic, state->guard, logic_not(generator->logic, claim)),
        generator->has_quantified, generator->problem->facts->len, .summary = state->summary};
    generator->has_quantified = false;
    return goal;
}

void state_require(struct generator *generator, const struct state *state, expression claim,
                   check_id check)
{
    struct goal goal = state_goal(generator, state, claim);
    goal.check = check;
    g_array_append_val(generator->problem->goals, goal);
    for (const struct premise *premise = state->premise; premise && !premise->is_used;
         premise = premise->earlier)
        ((struct premise *)premise)->is_used = true;
}

struct premise *premise_begin(struct generator *generator, const struct state *state,
                              struct position position, const char *what)
{
    struct premise *premise = g_new(struct premise, 1);
    *premise = (struct premise){position, what,
                                state_goal(generator, state, logic_truth(generator->logic, false)),
                                .earlier = state->premise};
    g_ptr_array_add(generator->problem->premises, premise);
    return premise;
}

void premise_end(struct generator *generator, struct state *state, struct premise *premise)
{
    premise->after = state_goal(generator, state, logic_truth(generator->logic, false));
    state->premise = premise;
}

struct state *state_fork(struct generator *generator, const struct state *state)
{
    struct state *copy = generator_keep(generator, state, sizeof *state);
    copy->values = generator_table(generator);
    GHashTableIter values;
    gpointer variable, value;
    for (g_hash_table_iter_init(&values, state->values);
         g_hash_table_iter_next(&values, &variable, &value);)
        g_hash_table_insert(copy->values, variable, value);
    budget_spend(generator->budget, g_hash_table_size(copy->values) / 4);
    return copy;
}

static const struct premise *common_premise(const struct premise *first,
                                            const struct premise *second)
{
    for (; first; first = first->earlier)
        for (const struct premise *other = second; other; other = other->earlier)
            if (other == first)
                return first;
    return NULL;
}

static struct summary_point graver_summary(struct summary_point first, struct summary_point second)
{
    bool is_second =
        first.kind != SUMMARY_UNSEEN && (second.kind == SUMMARY_UNSEEN || second.line > first.line);
    struct summary_point graver = is_second ? second : first;
    graver.follows_loop = first.follows_loop || second.follows_loop;
    return graver;
}

static bool is_dead(const struct generator *generator, const struct activation *activation,
                    location_id location, variable_id variable)
{
    const struct variable *record = unit_variable(generator->unit, variable);
    if (record->storage != STORAGE_LOCAL || record->function != activation->function)
        return false;
    return !location || (!record->name && !record->holds_address_of &&
                         !liveness_is_live(activation->liveness, location, variable));
}

static expression merged(struct generator *generator, expression guard, expression first,
                         expression second)
{
    return first && first != second
               ? generator_name(generator, logic_if(generator->logic, guard, first, second))
               : first;
}

struct state *state_merge(struct generator *generator, struct state *first, struct state *second,
                          const struct activation *activation, location_id location)
{
    if (!first)
        return second;
    GHashTableIter values;
    gpointer key, data;
    for (g_hash_table_iter_init(&values, second->values);
         g_hash_table_iter_next(&values, &key, &data);) {
        const struct symbol *mine = g_hash_table_lookup(first->values, key), *theirs = data;
        if (is_dead(generator, activation, location, GPOINTER_TO_UINT(key)))
            g_hash_table_remove(first->values, key);
        else if (!mine)
            g_hash_table_insert(first->values, key, data);
        else if (mine != theirs)
            state_set(generator, first, GPOINTER_TO_UINT(key),
                      (struct symbol){merged(generator, first->guard, mine->number, theirs->number),
                                      merged(generator, first->guard, mine->object, theirs->object),
                                      NULL});
    }
    if (first->memory != second->memory)
        memory_add_layer(
            generator, first,
            (struct layer){LAYER_MERGE, .other = second->memory, .condition = first->guard});
    first->guard =
        generator_name(generator, logic_or(generator->logic, first->guard, second->guard));
    first->summary = graver_summary(first->summary, second->summary);
    first->premise = common_premise(first->premise, second->premise);
    return first;
}

static struct symbol constant_symbol(struct generator *generator, const struct variable *record)
{
    struct logic *logic = generator->logic;
    const struct type *type = unit_type(generator->unit, record->type);
    wide_signed bits = wide_sign_extend(variable_value(record), type->bits);
    expression as_signed = logic_number(logic, bits);
    if (record->value_object &&
        g_hash_table_add(generator->described, GUINT_TO_POINTER(record->value_object)))
        access_describe_static(generator, record->value_object);
    if (type->kind == TYPE_POINTER)
        return (struct symbol){as_signed, logic_number(logic, record->value_object), NULL};
    if (type->bits == 1)
        return (struct symbol){.number = logic_truth(logic, bits)};
    if (type->is_signed || bits >= 0)
        return (struct symbol){.number = as_signed};
    return (struct symbol){type->bits < 128
                               ? logic_number(logic, (wide_signed)variable_value(record))
                               : logic_add(logic, as_signed, logic_power(logic, 128)),
                           .loose = as_signed};
}

/* A global that the state lacks has its initial value. */
struct symbol state_get(struct generator *generator, const struct state *state,
                        variable_id variable)
{
    const struct symbol *known = g_hash_table_lookup(state->values, GUINT_TO_POINTER(variable));
    if (known)
        return *known;
    const struct variable *record = unit_variable(generator->unit, variable);
    return record->storage == STORAGE_LOCAL ? symbol_any(generator, record->type)
                                            : constant_symbol(generator, record);
}

void state_set(struct generator *generator, struct state *state, variable_id variable,
               struct symbol value)
{
    if (variable)
        g_hash_table_insert(state->values, GUINT_TO_POINTER(variable),
                            generator_keep(generator, &value, sizeof value));
}

void state_forget(struct generator *generator, struct state *state, const struct change *change)
{
    const struct unit *unit = generator->unit;
    FOR_EACH(variable_id, variable, change->variables) {
        const struct variable *record = unit_variable(unit, *variable);
        if (record->storage == STORAGE_GLOBAL ||
            g_hash_table_contains(state->values, GUINT_TO_POINTER(*variable)))
            state_set(generator, state, *variable, symbol_any(generator, record->type));
    }
    for (variable_id variable = 1; change->is_unbounded && variable < unit->variables->len;
         variable++)
        if (unit_variable(unit, variable)->storage == STORAGE_GLOBAL &&
            g_hash_table_contains(state->values, GUINT_TO_POINTER(variable)))
            state_set(generator, state, variable,
                      symbol_any(generator, unit_variable(unit, variable)->type));
}
