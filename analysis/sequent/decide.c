/* Most goals need no quantified premise, so one incremental prover without them goes first. */
#include "analysis/sequent/encoder.h"
#include "analysis/sequent/sequent.h"

enum {
    QUICK_WORK = 60000,
    TRIGGER_WORK = 400000,
    MODEL_WORK = 100000,
    MOST_CORRECTIONS = 12
};

/* A premise holds where its switch is on, so that a proof can tell which it used. */
struct switched {
    expression name, claim;
    bool is_quantified, is_in_quick;
};

struct decider {
    const struct execution *execution;
    struct encoder encoder;
    GHashTable *premises; /* form to struct switched */
    struct prover *quick, *full, *latest;
    guint quick_fact_count;
};

struct decider *decider_new(const struct execution *execution)
{
    struct decider *decider = g_new0(struct decider, 1);
    decider->execution = execution;
    decider->premises = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return decider;
}

void decider_free(struct decider *decider)
{
    if (decider->quick) {
        prover_free(decider->quick);
        encoder_clear(&decider->encoder);
    }
    g_clear_pointer(&decider->full, prover_free);
    g_hash_table_unref(decider->premises);
    g_free(decider);
}

static struct prover *new_prover(struct decider *decider, enum instantiation instantiation)
{
    struct prover *prover = prover_new(decider->encoder.generator.logic, instantiation);
    prover_keep_evidence(prover);
    return prover;
}

static struct switched *premise_of(struct decider *decider, form premise)
{
    struct switched *known = g_hash_table_lookup(decider->premises, premise);
    if (known)
        return known;
    struct generator *generator = &decider->encoder.generator;
    expression claim = encoder_encode(&decider->encoder, premise, ASSUMED).number;
    known = g_new0(struct switched, 1);
    known->name = logic_fresh(generator->logic, true);
    known->claim = logic_implies(generator->logic, known->name, claim);
    known->is_quantified = generator->has_quantified;
    g_hash_table_insert(decider->premises, (gpointer)premise, known);
    return known;
}

static enum answer ask(struct decider *decider, struct prover *prover, const GPtrArray *switches,
                       expression failure, uint64_t work)
{
    struct generator *generator = &decider->encoder.generator;
    decider->latest = prover;
    if (generator->has_failed || !budget_left(generator->budget)) {
        decider->latest = NULL;
        return ANSWER_UNKNOWN;
    }
    return prover_check(prover, failure, switches, work, generator->budget, NULL);
}

static enum answer ask_quickly(struct decider *decider, const GPtrArray *premises,
                               expression failure)
{
    const GArray *facts = decider->encoder.generator.problem->facts;
    g_autoptr(GPtrArray) switches = g_ptr_array_new();
    for (guint index = 0; index < premises->len; index++) {
        struct switched *premise = premise_of(decider, premises->pdata[index]);
        if (premise->is_quantified)
            continue;
        if (!premise->is_in_quick)
            prover_add(decider->quick, premise->claim);
        premise->is_in_quick = true;
        g_ptr_array_add(switches, premise->name);
    }
    for (; decider->quick_fact_count < facts->len; decider->quick_fact_count++) {
        const struct fact *fact = &g_array_index(facts, struct fact, decider->quick_fact_count);
        if (!fact->is_quantified)
            prover_add(decider->quick, fact->claim);
    }
    return ask(decider, decider->quick, switches, failure, QUICK_WORK);
}

static enum answer ask_afresh(struct decider *decider, const GPtrArray *premises,
                              expression failure, enum instantiation instantiation)
{
    g_autoptr(GPtrArray) switches = g_ptr_array_new();
    g_clear_pointer(&decider->full, prover_free);
    decider->full = new_prover(decider, instantiation);
    for (guint index = 0; index < premises->len; index++) {
        const struct switched *premise = premise_of(decider, premises->pdata[index]);
        prover_add(decider->full, premise->claim);
        g_ptr_array_add(switches, premise->name);
    }
    FOR_EACH(const struct fact, fact, decider->encoder.generator.problem->facts)
        prover_add(decider->full, fact->claim);
    return ask(decider, decider->full, switches, failure,
               instantiation == INSTANTIATE_BY_TRIGGERS ? TRIGGER_WORK : MODEL_WORK);
}

/* Teaches the solver the result of each bit operation that its values get wrong. */
static bool correct_bits(struct decider *decider)
{
    struct encoder *encoder = &decider->encoder;
    struct symbolic *symbolic = encoder->symbolic;
    bool has_corrected = false;
    for (guint index = 0, count = encoder->bit_operations->len; index < count; index++) {
        form operation = encoder->bit_operations->pdata[index];
        form fixed[2], same = form_truth(symbolic, true);
        wide_signed value = 0;
        for (int side = 0; side < 2; side++) {
            decider_value(decider, operation->operands[side], &value, NULL);
            fixed[side] = form_number(symbolic, value);
            same =
                form_of(symbolic, FORMULA_AND, same,
                        form_of(symbolic, FORMULA_EQUAL, operation->operands[side], fixed[side]));
        }
        form exact = form_of(symbolic, operation->kind, fixed[0], fixed[1]);
        if (exact->kind != FORMULA_CONSTANT || !decider_value(decider, operation, &value, NULL) ||
            value == exact->value)
            continue;
        form lesson =
            form_implies(symbolic, same, form_of(symbolic, FORMULA_EQUAL, operation, exact));
        generator_note(&encoder->generator, encoder_encode(encoder, lesson, ASSUMED).number, false);
        has_corrected = true;
    }
    return has_corrected;
}

static enum answer check_once(struct decider *decider, const GPtrArray *premises, form goal,
                              enum rigour rigour)
{
    struct generator *generator = &decider->encoder.generator;
    expression failure =
        logic_not(generator->logic, encoder_encode(&decider->encoder, goal, PROVED).number);
    bool is_quantified = generator->has_quantified;
    bool is_exact = !is_quantified && !(goal->flags & FORMULA_APPLIES);
    for (guint index = 0; index < premises->len; index++) {
        form premise = premises->pdata[index];
        is_exact &=
            !premise_of(decider, premise)->is_quantified && !(premise->flags & FORMULA_APPLIES);
    }
    decider->latest = NULL;
    enum answer answer = is_quantified ? ANSWER_UNKNOWN : ask_quickly(decider, premises, failure);
    answer = answer == ANSWER_SATISFIABLE && !is_exact ? ANSWER_UNKNOWN : answer;
    for (int way = INSTANTIATE_BY_TRIGGERS;
         rigour == RIGOUR_FULL && answer == ANSWER_UNKNOWN && way <= INSTANTIATE_BY_MODELS; way++)
        answer = ask_afresh(decider, premises, failure, way);
    return answer;
}

enum answer decider_check(struct decider *decider, const GPtrArray *premises, form goal,
                          enum rigour rigour)
{
    decider->latest = NULL;
    if (form_is(goal, true))
        return ANSWER_UNSATISFIABLE;
    if (!decider->quick) {
        encoder_init(&decider->encoder, decider->execution);
        decider->quick = new_prover(decider, INSTANTIATE_BY_TRIGGERS);
    }
    for (int round = 0; round < (rigour == RIGOUR_FULL ? MOST_CORRECTIONS : 1); round++) {
        enum answer answer = check_once(decider, premises, goal, rigour);
        if (answer != ANSWER_SATISFIABLE || !correct_bits(decider))
            return answer;
    }
    decider->latest = NULL;
    return ANSWER_UNKNOWN;
}

bool decider_used(const struct decider *decider, form premise)
{
    const struct switched *known = g_hash_table_lookup(decider->premises, premise);
    return known && decider->latest &&
           g_ptr_array_find((GPtrArray *)prover_core(decider->latest), known->name, NULL);
}

bool decider_value(struct decider *decider, form any, wide_signed *value, wide_signed *object)
{
    if (!decider->latest)
        return false;
    struct generator *generator = &decider->encoder.generator;
    struct symbol symbol = encoder_encode(&decider->encoder, any, EITHER);
    return logic_is_wide_number(generator->logic,
                                prover_value(decider->latest, symbol_number(generator, symbol)),
                                value) &&
           (!object || !symbol.object ||
            logic_is_wide_number(generator->logic, prover_value(decider->latest, symbol.object),
                                 object));
}

char *sequent_script(const struct execution *execution, const GPtrArray *premises, form goal)
{
    struct encoder encoder;
    encoder_init(&encoder, execution);
    struct logic *logic = encoder.generator.logic;
    struct prover *prover = prover_new(logic, INSTANTIATE_BY_TRIGGERS);
    for (guint index = 0; index < premises->len; index++)
        prover_add(prover, encoder_encode(&encoder, premises->pdata[index], ASSUMED).number);
    prover_add(prover, logic_not(logic, encoder_encode(&encoder, goal, PROVED).number));
    FOR_EACH(const struct fact, fact, encoder.generator.problem->facts)
        prover_add(prover, fact->claim);
    char *script = encoder.generator.has_failed ? NULL : prover_script(prover);
    prover_free(prover);
    encoder_clear(&encoder);
    return script;
}

enum answer sequent_decide(struct decider *decider, const struct statement *last, form goal,
                           enum rigour rigour)
{
    goal = form_unfold(decider->execution->symbolic, goal, 0);
    g_autoptr(GArray) givens = givens_before(decider->execution, last, goal);
    g_autoptr(GPtrArray) premises = givens_formulas(givens, true);
    return decider_check(decider, premises, goal, rigour);
}
