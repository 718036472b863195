/* The order of the functions, and the duties that a pass leaves. */
#include "analysis/inference/inference.h"

#include "analysis/cfa/flow.h"
#include "analysis/contracts/contracts.h"
#include "analysis/inference/verdicts.h"

enum {
    MOST_CALLEE_PREMISES = 64 /* that one call is judged for */
};

static bool is_model(const struct inference *inference, function_id function)
{
    return unit_function(inference->unit, function)->flags & FUNCTION_SYNTHETIC;
}

/* Without premises if it can. Hope alone is no ground. */
static bool decide(struct judgement *judgement, const struct fact *facts, const struct form *claim)
{
    judgement->splits = MOST_SPLITS;
    if (judge_truth(judgement, facts, claim))
        return true;
    judgement->splits = MOST_SPLITS;
    judgement->may_assume = true;
    return judge_truth(judgement, facts, claim) &&
           (judgement->premises.count || !judgement->premises.is_hopeful) &&
           premises_adopt(judgement->pass, &judgement->premises);
}

static void judge_check(struct pass *pass, const struct duty *duty, struct tally *tally)
{
    const struct check *check = unit_check(pass->unit, duty->check);
    struct judgement judgement = {pass, .writes = check->flags & CHECK_WRITES,
                                  .may_avoid_path = check->kind == CHECK_ASSERT ||
                                                    check->kind == CHECK_UNREACHABLE};
    if (!decide(&judgement, duty->state.facts, duty->claim) ||
        !premises_add_all(&tally->premises, &judgement.premises)) {
        tally->has_failed = true;
        tally->is_from_outside |= form_is_from_outside(duty->claim, false);
    }
    if (judgement.given != duty->check)
        tally->given = tally->given ?: judgement.given;
}

static void judge_premise(struct pass *pass, const struct duty *call, struct premise *premise)
{
    struct state state = call->state;
    const struct form *claim =
        call_instantiate(pass, &state, call->callee, call->arguments, premise->truth);
    struct judgement judgement = {pass, .writes = premise->writes};
    if (!claim || !decide(&judgement, state.facts, claim)) {
        premise->floor =
            MAX(premise->floor, claim && !form_is_from_outside(claim, true) ? STANDING_UNDECIDED
                                                                            : STANDING_OUTSIDE);
        return;
    }
    premise->given = premise->given ?: judgement.given;
    if (judgement.premises.is_hopeful)
        premise->floor = MAX(premise->floor, STANDING_UNDECIDED);
    for (uint32_t index = 0; index < judgement.premises.count; index++)
        g_ptr_array_add(premise->supports, judgement.premises.items[index]);
}

static void judge_call(struct pass *pass, const struct duty *call)
{
    const GPtrArray *premises = pass->inference->digests[call->callee].conditions;
    uint32_t judged = 0;
    for (guint index = 0; premises && index < premises->len; index++) {
        struct premise *premise = premises->pdata[index];
        if (premise->floor == STANDING_OUTSIDE ||
            premise_is_up_to_outside(pass->inference, premise))
            continue;
        if (judged++ < MOST_CALLEE_PREMISES)
            judge_premise(pass, call, premise);
        else
            premise->floor = STANDING_OUTSIDE;
    }
}

static void digest_as_unknown(struct digest *digest)
{
    const struct moment effects[] = {{.kind = MOMENT_ANYTHING},
                                     {MOMENT_ANYTHING, .is_about_life = true}};
    digest->is_done = digest->is_recursive = digest->returns = true;
    digest->effects = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *effects), effects, 2);
}

static void analyse_function(struct inference *inference, function_id function,
                             struct tally *tallies)
{
    struct pass pass;
    struct digest *digest = &inference->digests[function];
    digest->is_judged = pass_run(&pass, inference, function);
    if (!digest->is_judged) {
        digest_as_unknown(digest);
        pass_clear(&pass);
        return;
    }
    FOR_EACH(const struct duty, duty, pass.duties)
        if (duty->check)
            judge_check(&pass, duty, &tallies[duty->check]);
    FOR_EACH(const struct duty, duty, pass.duties)
        if (duty->callee)
            judge_call(&pass, duty);
    digest_function(&pass);
    pass_clear(&pass);
}

static GArray *callees_of(const struct unit *unit, function_id function)
{
    g_autoptr(GArray) locations = flow_locations(unit, function);
    GArray *callees = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH(location_id, location, locations)
        if (unit_operation(unit, *location)->opcode == OP_CALL)
            g_array_append_val(callees,
                               (function_id){unit_callee(unit, unit_operation(unit, *location))});
    return callees;
}

/* The call graph may be deeper than the stack. */
static void order_callees_first(struct inference *inference, function_id root, GArray *order)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(struct span));
    g_array_append_val(stack, ((struct span){root, 0}));
    while (stack->len) {
        struct span *top = &g_array_index(stack, struct span, stack->len - 1);
        struct digest *digest = &inference->digests[top->first];
        if (!top->count && digest->callees) {
            g_array_set_size(stack, stack->len - 1);
            continue;
        }
        digest->callees = digest->callees ?: callees_of(inference->unit, top->first);
        if (top->count < digest->callees->len) {
            struct span callee = {g_array_index(digest->callees, function_id, top->count++), 0};
            g_array_append_val(stack, callee);
            continue;
        }
        g_array_append_val(order, top->first);
        g_array_set_size(stack, stack->len - 1);
    }
}

/* A call through a pointer goes by the pointer's name, so what is said of a function of that name
   would be taken for it too. */
static void drop_hidden_names(const struct unit *unit, GHashTable *bodiless)
{
    FOR_EACH(const struct variable, variable, unit->variables)
        if (unit_type(unit, unit_type(unit, variable->type)->target)->kind == TYPE_FUNCTION)
            g_hash_table_remove(bodiless, GUINT_TO_POINTER(variable->name));
    FOR_EACH(const struct object, object, unit->objects)
        if (unit_type(unit, unit_type(unit, object->type)->target)->kind == TYPE_FUNCTION)
            g_hash_table_remove(bodiless, GUINT_TO_POINTER(object->name));
}

static GHashTable *index_bodiless(const struct inference *inference)
{
    GHashTable *bodiless = g_hash_table_new(NULL, NULL);
    FOR_EACH_ID(id, inference->unit->functions) {
        const struct function *function = unit_function(inference->unit, id);
        const struct contract *contract = written_contract(inference, id);
        /* What happens before a second return is not the function's doing. */
        if ((function->linkage & LINKAGE_UNDEFINED &&
             !(function->flags & (FUNCTION_UNDECLARED | FUNCTION_RETURNS_TWICE))) ||
            (contract && contract->is_trusted))
            g_hash_table_insert(bodiless, GUINT_TO_POINTER(function->name), GUINT_TO_POINTER(id));
    }
    drop_hidden_names(inference->unit, bodiless);
    return bodiless;
}

static void inference_init(struct inference *inference, const struct program *program,
                           const struct unit *code)
{
    *inference =
        (struct inference){program,
                           code,
                           .digests = g_new0(struct digest, program->unit->functions->len),
                           .values = g_new0(const struct form *, program->unit->variables->len),
                           .cells = cells_new_table(),
                           .premises = premises_new_table(),
                           .is_library = program_has_callbacks(program)};
    inference->bodiless = index_bodiless(inference);
    store_init(&inference->store);
    targets_find(&inference->targets, program, code);
    FOR_EACH(const struct entry_point, entry, program->entries)
        inference->digests[entry->function].is_entry = true;
}

static void inference_clear(struct inference *inference)
{
    FOR_EACH_ID(function, inference->unit->functions) {
        struct digest *digest = &inference->digests[function];
        g_clear_pointer(&digest->body, body_free);
        g_clear_pointer(&digest->effects, g_array_unref);
        g_clear_pointer(&digest->callees, g_array_unref);
        g_clear_pointer(&digest->conditions, g_ptr_array_unref);
    }
    g_free(inference->digests);
    g_free(inference->values);
    g_hash_table_unref(inference->bodiless);
    g_hash_table_unref(inference->cells);
    g_hash_table_unref(inference->premises);
    store_clear(&inference->store);
    targets_clear(&inference->targets);
}

static void analyse_functions(struct inference *inference, struct tally *tallies, const gint *stop)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH_ID(function, inference->unit->functions)
        if (unit_function(inference->program->unit, function)->entry)
            order_callees_first(inference, function, order);
    FOR_EACH(function_id, function, order)
        if (!is_model(inference, *function) && !g_atomic_int_get(stop))
            analyse_function(inference, *function, tallies);
}

struct inferences inferences_find(const struct program *program, const gint *stop)
{
    uint32_t count = program->unit->checks->len;
    struct inferences found = {g_new0(struct inferred, count), count,
                               .clauses = results_new_clauses()};
    if (program->contracts && program->contracts->is_concurrent)
        return found;
    struct inference inference;
    g_autofree struct tally *tallies = g_new0(struct tally, count);
    inference_init(&inference, program,
                   program->contracts ? &program->contracts->outline : program->unit);
    analyse_functions(&inference, tallies, stop);
    verdicts_draw(&inference, tallies, &found);
    found.work = inference.store.work;
    inference_clear(&inference);
    return found;
}

void inferences_clear(struct inferences *inferences)
{
    for (uint32_t check = 0; check < inferences->count; check++)
        g_clear_pointer(&inferences->checks[check].clauses, g_array_unref);
    g_free(inferences->checks);
    g_clear_pointer(&inferences->clauses, g_array_unref);
}
