#include "analysis/inference/verdicts.h"

#include "analysis/cfa/flow.h"

static bool atom_is_from_outside(const struct atom *atom, bool counts_scalars)
{
    if (atom->kind == ATOM_RESULT || atom->weight == HEAVIEST ||
        (atom->kind == ATOM_PARAMETER && counts_scalars) ||
        (atom->shape.is_pointer && atom->kind != ATOM_GLOBAL && atom->targets & TARGET_FOREIGN))
        return true;
    for (int index = 0; index < MOST_ATOM_OPERANDS && atom->operands[index]; index++)
        if (form_is_from_outside(atom->operands[index], counts_scalars))
            return true;
    return false;
}

bool form_is_from_outside(const struct form *form, bool counts_scalars)
{
    FOR_EACH_SUMMAND(item, form)
    if (atom_is_from_outside(item->atom, counts_scalars))
        return true;
    return false;
}

/* A caller's memory is taken to be initialised. */
static bool is_assumed_of_callers(const struct premise *premise)
{
    const struct atom *access = premise_access(premise);
    return access && access->kind == ATOM_INITIALISED;
}

bool premise_is_up_to_outside(const struct inference *inference, const struct premise *premise)
{
    return premise->kind != PREMISE_REQUIRES ||
           (inference->digests[premise->function].is_entry && !is_assumed_of_callers(premise));
}

static enum standing standing_of(const struct inference *inference, struct premise *premise)
{
    if (premise->standing)
        return premise->standing;
    const struct unit *unit = inference->unit;
    /* What starts a program owes it nothing. */
    if (g_str_equal(unit_string(unit, unit_function(unit, premise->function)->name), "main"))
        return premise->standing = STANDING_UNDECIDED;
    if (premise_is_up_to_outside(inference, premise))
        return premise->standing = STANDING_OUTSIDE;
    enum standing standing = MAX(premise->floor, STANDING_MET);
    if (inference->digests[premise->function].has_unseen_caller)
        standing = STANDING_OUTSIDE;
    premise->standing = STANDING_UNDECIDED;
    for (guint index = 0; index < premise->supports->len; index++) {
        struct premise *support = premise->supports->pdata[index];
        standing = MAX(standing, standing_of(inference, support));
        premise->given = premise->given ?: support->given;
    }
    /* Without other files, all that is not shown is up to this one. */
    return premise->standing = inference->is_library ? standing : MIN(standing, STANDING_UNDECIDED);
}

/* Marks the code that runs without having been judged, and the functions that it calls. */
static void expose(struct inference *inference, function_id function, bool *is_exposed,
                   bool is_harness)
{
    const GArray *callees = inference->digests[function].callees;
    if (is_exposed[function] || !callees)
        return;
    is_exposed[function] = true;
    FOR_EACH(const function_id, callee, callees) {
        struct digest *digest = &inference->digests[*callee];
        if (unit_function(inference->unit, *callee)->flags & FUNCTION_SYNTHETIC)
            expose(inference, *callee, is_exposed, is_harness);
        else
            digest->has_unseen_caller |= !is_harness || !digest->is_entry;
    }
}

static bool *find_exposed(struct inference *inference)
{
    const struct unit *unit = inference->unit;
    bool *is_exposed = g_new0(bool, unit->functions->len);
    g_autofree bool *is_called = g_new0(bool, unit->functions->len);
    FOR_EACH_ID(function, unit->functions) {
        const struct digest *digest = &inference->digests[function];
        for (guint index = 0; digest->callees && index < digest->callees->len; index++)
            is_called[g_array_index(digest->callees, function_id, index)] = true;
        if (!digest->is_judged && !(unit_function(unit, function)->flags & FUNCTION_SYNTHETIC))
            expose(inference, function, is_exposed, false);
    }
    FOR_EACH_ID(function, unit->functions)
        if (unit_function(unit, function)->flags & FUNCTION_SYNTHETIC &&
            (!is_called[function] || inference->digests[function].is_entry))
            expose(inference, function, is_exposed, true);
    return is_exposed;
}

/* A check is seen if it has an operation, and all of them were judged. */
static bool *find_seen(struct inference *inference)
{
    const struct unit *unit = inference->unit;
    g_autofree bool *is_exposed = find_exposed(inference);
    bool *is_seen = g_new0(bool, unit->checks->len);
    for (int is_late = 0; is_late < 2; is_late++)
        FOR_EACH_ID(function, unit->functions) {
            if (is_exposed[function] != is_late || !inference->digests[function].callees)
                continue;
            g_autoptr(GArray) locations = flow_locations(unit, function);
            FOR_EACH(location_id, location, locations)
                if (unit_operation(unit, *location)->opcode == OP_CHECK)
                    is_seen[unit_operation(unit, *location)->detail] = !is_late;
        }
    FOR_EACH(const struct object, object, unit->objects)
        is_seen[object->leak_check] = is_seen[object->cleanup_check] = false;
    return is_seen;
}

/* A contract that was not understood counts too: another beside it would not mend it. */
static bool has_contract(const struct unit *unit, function_id function)
{
    FOR_EACH(const struct annotation, annotation, unit->annotations)
        if (annotation->place == ANNOTATION_CONTRACT && annotation->function == function)
            return true;
    return false;
}

static void add_clause(const struct inference *inference, const struct premise *premise,
                       GArray *clauses)
{
    static const char *const keywords[] = {[PREMISE_REQUIRES] = "requires",
                                           [PREMISE_ENSURES] = "ensures",
                                           [PREMISE_FREES_NOTHING] = "frees",
                                           [PREMISE_ASSIGNS_NOTHING] = "assigns"};
    const struct unit *unit = inference->unit;
    const struct function *function = unit_function(unit, premise->function);
    struct inferred_clause clause = {g_strdup(unit_string(unit, function->name)),
                                     {g_strdup(unit_string(unit, function->position.file)),
                                      function->position.line, function->position.column},
                                     g_strdup(keywords[premise->kind]),
                                     g_strdup(premise->text),
                                     has_contract(unit, premise->function)};
    g_array_append_val(clauses, clause);
}

/* An engine may get more out of a written contract than inference does. */
static enum footing footing_of(const struct inference *inference, struct premise *premise)
{
    const struct atom *access = premise_access(premise);
    if (standing_of(inference, premise) != STANDING_OUTSIDE ||
        written_contract(inference, premise->function))
        return FOOTING_OWN;
    if (access && access->kind == ATOM_VALID && premise_is_up_to_outside(inference, premise))
        return FOOTING_VALID_MEMORY;
    return premise->kind != PREMISE_REQUIRES || form_is_from_outside(premise->truth, false)
               ? FOOTING_OUTSIDE
               : FOOTING_OWN;
}

static struct inferred conclude(const struct inference *inference, const struct tally *tally)
{
    if (tally->has_failed)
        return (struct inferred){OUTCOME_UNDECIDED,
                                 .footing = tally->is_from_outside && inference->is_library
                                                ? FOOTING_OUTSIDE
                                                : FOOTING_OWN};
    struct inferred inferred = {OUTCOME_PROVED, .given = tally->given};
    enum standing standing = tally->premises.is_hopeful ? STANDING_UNDECIDED : STANDING_MET;
    for (uint32_t index = 0; index < tally->premises.count; index++) {
        standing = MAX(standing, standing_of(inference, tally->premises.items[index]));
        inferred.given = inferred.given ?: tally->premises.items[index]->given;
    }
    if (standing != STANDING_OUTSIDE)
        return standing == STANDING_MET ? inferred
                                        : (struct inferred){.outcome = OUTCOME_UNDECIDED};
    inferred = (struct inferred){OUTCOME_CONDITIONAL, .clauses = results_new_clauses()};
    for (int is_promise = 0; is_promise < 2; is_promise++)
        for (uint32_t index = 0; index < tally->premises.count; index++) {
            struct premise *premise = tally->premises.items[index];
            if ((premise->kind != PREMISE_REQUIRES) != is_promise)
                continue;
            add_clause(inference, premise, inferred.clauses);
            premise->is_needed = true;
            inferred.footing = MAX(inferred.footing, footing_of(inference, premise));
        }
    return inferred;
}

static void need_supports(const struct premise *premise)
{
    for (guint index = 0; index < premise->supports->len; index++) {
        struct premise *support = premise->supports->pdata[index];
        if (!support->is_needed) {
            support->is_needed = true;
            need_supports(support);
        }
    }
}

static bool is_superfluous(const GPtrArray *premises, guint position)
{
    for (guint index = 0; index < premises->len; index++) {
        const struct premise *other = premises->pdata[index];
        if (index != position && other->is_needed &&
            premise_subsumes(other, premises->pdata[position]) &&
            (index < position || !premise_subsumes(premises->pdata[position], other)))
            return true;
    }
    return false;
}

static void merge_contracts(const struct inference *inference, GArray *clauses)
{
    for (int is_listing = 0; is_listing < 2; is_listing++)
        FOR_EACH_ID(function, inference->unit->functions) {
            const GPtrArray *premises = inference->digests[function].conditions;
            for (guint index = 0; premises && index < premises->len; index++) {
                const struct premise *premise = premises->pdata[index];
                if (premise->is_needed && !is_listing)
                    need_supports(premise);
                else if (premise->is_needed && !is_superfluous(premises, index))
                    add_clause(inference, premise, clauses);
            }
        }
}

void verdicts_draw(struct inference *inference, struct tally *tallies, struct inferences *found)
{
    g_autofree bool *is_seen = find_seen(inference);
    FOR_EACH_ID(check, inference->unit->checks)
        if (is_seen[check])
            found->checks[check] = conclude(inference, &tallies[check]);
    merge_contracts(inference, found->clauses);
}
