/* A loop is cut at its header. Its invariants must hold on entry and after any iteration that
   starts with them. Besides the written ones, simple bounds on its variables are tried. */
#include "analysis/deduction/generator.h"

enum {
    MOST_CANDIDATES = 48
};

/* `variable` is at most, or at least, another variable or its own first value. */
struct guess {
    variable_id variable, limit;
    bool is_upper;
    uint32_t candidate;
};

struct visit {
    const struct state *before;
    GArray *guesses;
    expression variant;
};

static bool is_counter(const struct generator *generator, const struct state *state,
                       variable_id variable)
{
    const struct type *type = unit_type_of(generator->unit, variable);
    return unit_variable(generator->unit, variable)->name && type->bits > 1 &&
           type->kind != TYPE_FLOAT &&
           g_hash_table_contains(state->values, GUINT_TO_POINTER(variable));
}

static void add_guesses(struct generator *generator, GArray *guesses, variable_id variable,
                        variable_id limit)
{
    FOR_EACH(const struct guess, known, guesses)
        if (known->variable == variable && known->limit == limit)
            return;
    for (int is_upper = 0; is_upper < 2 && guesses->len < MOST_CANDIDATES; is_upper++) {
        struct guess guess = {variable, limit, is_upper, ++generator->problem->candidate_count};
        g_array_append_val(guesses, guess);
    }
}

/* The variable or constant of which a temporary is a conversion. */
static variable_id origin_of(const struct generator *generator, variable_id variable)
{
    for (int steps = 0; steps < 4; steps++) {
        const struct operation *source =
            unit_operation(generator->unit, generator->contracts->definitions[variable]);
        variable = source->opcode == OP_CONVERT ? source->operands[0] : variable;
    }
    return variable;
}

static GArray *make_guesses(struct generator *generator, const struct state *state,
                            const struct cycle *cycle)
{
    const struct unit *unit = generator->unit;
    GArray *guesses = generator_array(generator, sizeof(struct guess));
    FOR_EACH(variable_id, variable, cycle->change.variables) {
        if (!is_counter(generator, state, *variable))
            continue;
        add_guesses(generator, guesses, *variable, 0);
        FOR_EACH(location_id, location, cycle->members) {
            const struct operation *test = unit_operation(unit, *location);
            for (int side = 0;
                 side < 2 && test->opcode >= OP_EQUAL && test->opcode <= OP_LESS_EQUAL; side++) {
                variable_id limit = origin_of(generator, test->operands[!side]);
                if (origin_of(generator, test->operands[side]) == *variable &&
                    unit_type_of(unit, limit)->kind == unit_type_of(unit, *variable)->kind &&
                    (is_counter(generator, state, limit) ||
                     unit_variable(unit, limit)->storage == STORAGE_CONSTANT))
                    add_guesses(generator, guesses, *variable, limit);
            }
        }
    }
    return guesses;
}

static expression claim_of(struct generator *generator, const struct visit *visit,
                           const struct state *state, const struct guess *guess)
{
    struct logic *logic = generator->logic;
    struct symbol value = state_get(generator, state, guess->variable);
    struct symbol limit =
        state_get(generator, guess->limit ? state : visit->before, guess->limit ?: guess->variable);
    expression bound = symbol_number(generator, limit);
    expression claim = guess->is_upper ? logic_at_most(logic, value.number, bound)
                                       : logic_at_most(logic, bound, value.number);
    return value.object ? logic_and(logic, logic_equal(logic, value.object, limit.object), claim)
                        : claim;
}

static void require_guesses(struct generator *generator, const struct visit *visit,
                            const struct state *state)
{
    FOR_EACH(const struct guess, guess, visit->guesses) {
        struct goal goal = state_goal(generator, state, claim_of(generator, visit, state, guess));
        goal.candidate = guess->candidate;
        g_array_append_val(generator->problem->goals, goal);
    }
}

static void require_invariants(struct generator *generator, const struct activation *activation,
                               const struct state *state, const struct loop_annotation *loop)
{
    FOR_EACH(const struct clause, clause, loop->invariants) {
        meaning_require(generator, activation, state, clause->formula, clause->check);
        meaning_assume(generator, activation, state, clause->formula, clause->check);
    }
}

static void require_of_footprint(struct generator *generator, const struct state *state,
                                 const struct loop_annotation *loop, expression claim)
{
    state_require(generator, state, claim, loop->footprint.clause.check);
    FOR_EACH(check_id, check, loop->write_checks)
        state_require(generator, state, claim, *check);
}

void loop_pass(struct generator *generator, struct activation *activation, struct state *state,
               const struct loop_annotation *loop)
{
    expression holds = logic_truth(generator->logic, true);
    require_invariants(generator, activation, state, loop);
    if (loop->variant.formula)
        state_require(generator, state, holds, loop->variant.check);
    if (loop->footprint.regions)
        require_of_footprint(generator, state, loop, holds);
}

/* The regions speak of the state that the rule helps to describe, so they start out as names. */
static void change_within_footprint(struct generator *generator,
                                    const struct activation *activation, struct state *state,
                                    const struct cycle *cycle)
{
    struct logic *logic = generator->logic;
    const struct footprint *footprint = &cycle->annotation->footprint;
    struct frame_rule rule = {generator_switch(generator, footprint->clause.check), state->memory,
                              generator_array(generator, sizeof(struct extent))};
    FOR_EACH(const struct region, region, footprint->regions) {
        struct extent extent = {{logic_fresh(logic, false), logic_fresh(logic, false), NULL},
                                logic_fresh(logic, false)};
        if (region->pointer)
            g_array_append_val(rule.extents, extent);
    }
    GArray *rules = g_array_append_val(generator_array(generator, sizeof rule), rule);
    frame_change(generator, state, &cycle->change, rules);
    const GArray *actual = frame_rule_of(generator, activation, state, footprint).extents;
    for (guint index = 0; index < actual->len; index++) {
        struct extent named = g_array_index(rule.extents, struct extent, index),
                      meant = g_array_index(actual, struct extent, index);
        expression same =
            logic_and(logic, logic_equal(logic, named.start.object, meant.start.object),
                      logic_equal(logic, named.start.number, meant.start.number));
        state_assume(generator, state,
                     logic_and(logic, same, logic_equal(logic, named.length, meant.length)),
                     footprint->clause.check);
    }
}

/* Without a clause of its own, a loop writes no more than its function may. */
static void change_within_duty(struct generator *generator, struct state *state,
                               const struct cycle *cycle)
{
    GArray *rules = generator_array(generator, sizeof(struct frame_rule));
    if (generator->duty.rules && cycle->change.writes) {
        expression is_kept = frame_switch(generator, state, cycle->members);
        FOR_EACH(const struct frame_rule, promised, generator->duty.rules) {
            struct frame_rule rule = *promised;
            rule.condition = logic_and(generator->logic, rule.condition, is_kept);
            g_array_append_val(rules, rule);
        }
    }
    frame_change(generator, state, &cycle->change, rules);
}

void loop_enter(struct generator *generator, struct activation *activation, struct state *state,
                const struct cycle *cycle)
{
    const struct loop_annotation *loop = cycle->annotation;
    struct visit visit = {state_fork(generator, state), make_guesses(generator, state, cycle),
                          NULL};
    if (loop)
        loop_pass(generator, activation, state, loop);
    require_guesses(generator, &visit, state);
    /* Each write answers to the duty where it stands. */
    check_id duty_check = generator->duty.check;
    generator->duty.check = 0;
    if (loop && loop->footprint.regions)
        change_within_footprint(generator, activation, state, cycle);
    else
        change_within_duty(generator, state, cycle);
    generator->duty.check = duty_check;
    if (state->summary.kind != SUMMARY_UNSEEN)
        state->summary = (struct summary_point){
            loop && loop->invariants->len ? SUMMARY_INVARIANT : SUMMARY_BARE_LOOP,
            unit_operation(generator->unit, cycle->header)->position.line, .follows_loop = true};
    FOR_EACH(const struct guess, guess, visit.guesses) {
        struct fact fact = {logic_implies(generator->logic, state->guard,
                                          claim_of(generator, &visit, state, guess)),
                            .candidate = guess->candidate};
        g_array_append_val(generator->problem->facts, fact);
    }
    for (guint index = 0; loop && index < loop->invariants->len; index++) {
        const struct clause *clause = &g_array_index(loop->invariants, struct clause, index);
        meaning_assume(generator, activation, state, clause->formula, clause->check);
    }
    if (loop && loop->variant.formula)
        visit.variant = generator_name(
            generator, meaning_of(generator, activation, state, loop->variant.formula).number);
    g_hash_table_insert(activation->visits, GUINT_TO_POINTER(cycle->header),
                        generator_keep(generator, &visit, sizeof visit));
}

void loop_repeat(struct generator *generator, struct activation *activation, struct state *state,
                 const struct cycle *cycle)
{
    struct logic *logic = generator->logic;
    const struct loop_annotation *loop = cycle->annotation;
    const struct visit *visit =
        g_hash_table_lookup(activation->visits, GUINT_TO_POINTER(cycle->header));
    require_guesses(generator, visit, state);
    if (!loop)
        return;
    if (loop->footprint.regions) {
        struct frame_rule rule = frame_rule_of(generator, activation, state, &loop->footprint);
        rule.before = visit->before->memory;
        require_of_footprint(generator, state, loop,
                             loop->is_opaque ? logic_truth(logic, false)
                                             : frame_is_kept(generator, &rule, state->memory));
    }
    require_invariants(generator, activation, state, loop);
    if (!visit->variant)
        return;
    expression now = meaning_of(generator, activation, state, loop->variant.formula).number;
    state_require(generator, state,
                  logic_and(logic, logic_at_most(logic, logic_number(logic, 0), visit->variant),
                            logic_less(logic, now, visit->variant)),
                  loop->variant.check);
}
