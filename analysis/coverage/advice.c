/* Clauses are sought in stages: none but the fact's own, then with bounds on the counters, with an
   `assigns`, and with what the loops have done so far. Each stage is a study of its own. */
#include "analysis/coverage/advice.h"

#include "analysis/explain/suggestion.h"

static bool is_open(const struct program_fact *fact)
{
    return fact->status > FACT_COVERED && !fact->clauses;
}

/* A `requires` would not prove a clause of the user's, but excuse the code from it. */
static struct addition *propose_for_check(const struct program_fact *fact)
{
    struct symbolic *symbolic = fact->execution->symbolic;
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(struct failure));
    FOR_EACH_ITEM(const struct statement, confirm, fact->confirms)
    {
        struct derivation derivation = {symbolic, fact->execution, confirm,
                                        .simplifiers =
                                            symbolic_array(symbolic, sizeof(struct clause))};
        derive(&derivation);
        FOR_EACH_ITEM(const struct step, leaf, derivation.leaves)
        {
            struct failure failure = {confirm, leaf};
            if (leaf->status != CONDITION_PROVED)
                g_array_append_val(failures, failure);
        }
    }
    struct suggestion found =
        failures->len ? suggest(fact->execution, failures, false) : (struct suggestion){0};
    if (!found.claim || (fact->kind == FACT_USE_CASE && g_str_equal(found.keyword, "requires")))
        return NULL;
    struct addition clause = {symbolic_text(symbolic, "%s %s;", found.keyword, found.claim),
                              .line = found.line};
    return symbolic_keep(symbolic, &clause, sizeof clause);
}

static struct addition *propose_own(const struct study *stage, const struct program_fact *fact,
                                    GHashTable *known)
{
    if (!budget_left(&stage->symbolic->budget))
        return NULL;
    if (fact->kind == FACT_POSTCONDITION && fact->output)
        return propose_ensures(fact, known);
    /* An earlier execution assumed clauses that were dropped. */
    return fact->confirms->len && fact->execution == stage->execution ? propose_for_check(fact)
                                                                      : NULL;
}

static void give_clauses(struct study *written, const struct study *stage, GPtrArray *additions)
{
    GHashTable *known = symbolic_table(written->symbolic);
    FOR_EACH_ITEM(struct program_fact, fact, written->facts)
    {
        const struct program_fact *now = is_open(fact) ? study_find(stage, fact->key) : NULL;
        struct addition *own =
            now && now->status > FACT_COVERED ? propose_own(stage, now, known) : NULL;
        if (!now || (!own && now->status > FACT_COVERED))
            continue;
        fact->clauses = symbolic_list(written->symbolic);
        g_ptr_array_extend(fact->clauses, additions, NULL, NULL);
        if (own)
            g_ptr_array_add(fact->clauses, own);
    }
}

static bool has_held(const struct study *stage, const struct addition *addition)
{
    return addition && !g_hash_table_contains(stage->failed, GUINT_TO_POINTER(addition->check));
}

static GPtrArray *survivors(const struct study *stage, const GPtrArray *additions)
{
    GPtrArray *kept = symbolic_list(stage->symbolic);
    FOR_EACH_ITEM(struct addition, addition, additions)
    {
        if (!has_held(stage, addition) || has_held(stage, addition->better))
            continue;
        if (addition->definition)
            g_ptr_array_add(kept, (gpointer)addition->definition);
        g_ptr_array_add(kept, addition);
    }
    return kept;
}

/* Gives the additions that hold, with the earlier ones. */
static GPtrArray *run_stage(struct study *written, GPtrArray *earlier, GPtrArray *guesses)
{
    struct symbolic *symbolic = written->symbolic;
    GHashTable *wanted = symbolic_table(symbolic);
    FOR_EACH_ITEM(const struct program_fact, fact, written->facts)
    if (is_open(fact))
        g_hash_table_add(wanted, (gpointer)g_intern_string(fact->key));
    if (!guesses->len || !g_hash_table_size(wanted) || !budget_left(&symbolic->budget))
        return earlier;
    GPtrArray *all = symbolic_list(symbolic), *kept = symbolic_list(symbolic);
    g_ptr_array_extend(all, earlier, NULL, NULL);
    g_ptr_array_extend(all, guesses, NULL, NULL);
    struct study *stage = study_begin(
        (struct study){symbolic, written->function, written->parts, written, .wanted = wanted},
        all);
    GPtrArray *held = survivors(stage, guesses);
    g_ptr_array_extend(kept, earlier, NULL, NULL);
    g_ptr_array_extend(kept, held, NULL, NULL);
    bool is_useful = held->len && !stage->vacuity && !stage->execution->failure;
    if (is_useful)
        give_clauses(written, stage, kept);
    study_end(stage);
    return is_useful ? kept : earlier;
}

/* A value that comes from code which is not followed, or NULL. */
static const struct version *foreign_value(const struct symbolic *symbolic, form any)
{
    const struct version *version = form_version(symbolic, any), *found = NULL;
    if (version && (version->kind == VERSION_RESULT || version->kind == VERSION_INPUT ||
                    version->kind == VERSION_CHANGED))
        return version;
    for (uint32_t index = 0; !found && index < any->count; index++)
        found = foreign_value(symbolic, any->operands[index]);
    return found;
}

static const char *advice_for(struct symbolic *symbolic, const struct program_fact *fact)
{
    const struct version *foreign =
        fact->output ? foreign_value(symbolic, fact->output->after) : NULL;
    if (fact->status == FACT_TIMEOUT)
        return "it may be covered; '--effort deep' allows more work";
    if (foreign)
        return symbolic_text(symbolic,
                             "no clause was found: the value depends on what line %u gets from "
                             "other code, which needs a contract that determines it",
                             foreign->line);
    if (fact->kind == FACT_USE_CASE)
        return "no clause was found: it is false, or an invariant or a callee's contract is too "
               "weak";
    if (fact->kind == FACT_EXCEPTION)
        return symbolic_text(
            symbolic, "no clause was found; 'vouch explain' on line %u shows what is missing",
            fact->line);
    if (!fact->output)
        return fact->is_constrained ? "'assigns' allows more than is written: narrow it, or ensure "
                                      "that the rest is unchanged"
                                    : "no 'assigns' was found that lists all that is written";
    return fact->kind == FACT_LOOP_BODY
               ? "no clause was found: an invariant would have to determine this value"
               : "no clause was found: an 'ensures' would have to determine this value";
}

void advise_and_end(struct study *study)
{
    struct symbolic *symbolic = study->symbolic;
    GPtrArray *kept = symbolic_list(symbolic), *bounds = symbolic_list(symbolic),
              *frames = symbolic_list(symbolic), *histories = symbolic_list(symbolic);
    give_clauses(study, study, kept);
    bool has_gap = false;
    FOR_EACH_ITEM(const struct program_fact, fact, study->facts)
    {
        struct addition *assigns =
            is_open(fact) && fact->kind == FACT_POSTCONDITION && !fact->output
                ? propose_assigns(study)
                : NULL;
        if (assigns)
            g_ptr_array_add(frames, assigns);
        has_gap |= is_open(fact);
    }
    if (has_gap) {
        propose_bounds(study, bounds);
        propose_histories(study, histories);
    }
    study_end(study);
    kept = run_stage(study, kept, bounds);
    kept = run_stage(study, kept, frames);
    run_stage(study, kept, histories);
    FOR_EACH_ITEM(struct program_fact, fact, study->facts)
    if (is_open(fact))
        fact->advice = advice_for(symbolic, fact);
}
