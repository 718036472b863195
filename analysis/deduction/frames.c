/* What `assigns` clauses demand of writes, and what they promise about the rest of memory. */
#include "analysis/deduction/generator.h"

struct frame_rule frame_rule_of(struct generator *generator, const struct activation *activation,
                                const struct state *state, const struct footprint *footprint)
{
    struct frame_rule rule = {logic_truth(generator->logic, true), state->memory,
                              generator_array(generator, sizeof(struct extent))};
    if (footprint->condition)
        rule.condition = generator_name(
            generator, meaning_of(generator, activation, state, footprint->condition).number);
    FOR_EACH(const struct region, region, footprint->regions) {
        if (region->variable)
            continue;
        struct extent extent = {.start = meaning_of(generator, activation, state, region->pointer)};
        extent.length = meaning_of(generator, activation, state, region->length).number;
        g_array_append_val(rule.extents, extent);
    }
    generator->has_quantified = false;
    return rule;
}

GArray *frame_rules_of(struct generator *generator, const struct activation *activation,
                       const struct state *state, const struct contract *contract)
{
    const struct unit *unit = generator->unit;
    const struct function *function = unit_function(unit, activation->function);
    GArray *rules = generator_array(generator, sizeof(struct frame_rule));
    FOR_EACH(const struct footprint, footprint, contract->footprints) {
        struct frame_rule rule = frame_rule_of(generator, activation, state, footprint);
        if (function->flags & FUNCTION_RETURNS_OBJECT) {
            type_id result = unit_word_binding(unit, contract->annotation->bindings.first)->type;
            struct extent slot = {activation->arguments[0],
                                  logic_number(generator->logic, unit_type(unit, result)->size)};
            g_array_append_val(rule.extents, slot);
        }
        g_array_append_val(rules, rule);
    }
    return rules;
}

expression frame_switch(struct generator *generator, const struct state *state,
                        const GArray *locations)
{
    expression all = logic_truth(generator->logic, true);
    FOR_EACH(const location_id, location, locations) {
        check_id check = GPOINTER_TO_UINT(
            g_hash_table_lookup(generator->contracts->write_checks, GUINT_TO_POINTER(*location)));
        if (!check)
            continue;
        all = logic_and(generator->logic, all, generator_switch(generator, check));
        state_assume(generator, state, generator_switch(generator, check), check);
    }
    return all;
}

static expression is_allowed(struct generator *generator, struct extent written)
{
    struct logic *logic = generator->logic;
    expression end = logic_add(logic, written.start.number, written.length),
               all = logic_truth(logic, true);
    FOR_EACH(const struct frame_rule, rule, generator->duty.rules) {
        expression any = logic_not(logic, rule->condition);
        FOR_EACH(const struct extent, extent, rule->extents) {
            expression inside = logic_and(
                logic, logic_at_most(logic, extent->start.number, written.start.number),
                logic_at_most(logic, end, logic_add(logic, extent->start.number, extent->length)));
            any = logic_or(logic, any,
                           logic_and(logic,
                                     logic_equal(logic, extent->start.object, written.start.object),
                                     inside));
        }
        all = logic_and(logic, all, any);
    }
    expression is_new = logic_not(
        logic, memory_read(generator, generator->duty.start->memory, CELL_LIVE, written.start));
    return logic_or(
        logic,
        logic_or(logic, logic_at_most(logic, written.length, logic_number(logic, 0)), is_new), all);
}

void frame_require_write(struct generator *generator, const struct state *state,
                         struct extent extent)
{
    if (generator->duty.check)
        state_require(generator, state, is_allowed(generator, extent), generator->duty.check);
}

void frame_require_assignment(struct generator *generator, const struct state *state,
                              variable_id variable, expression happens)
{
    struct logic *logic = generator->logic;
    const struct duty *duty = &generator->duty;
    if (!duty->check ||
        (variable && unit_variable(generator->unit, variable)->storage != STORAGE_GLOBAL))
        return;
    expression is_barred = logic_truth(logic, false);
    for (guint index = 0; index < duty->rules->len; index++)
        if (!variable ||
            !footprint_has_variable(
                &g_array_index(duty->contract->footprints, struct footprint, index), variable))
            is_barred = logic_or(logic, is_barred,
                                 g_array_index(duty->rules, struct frame_rule, index).condition);
    state_require(generator, state, logic_not(logic, logic_and(logic, happens, is_barred)),
                  duty->check);
}

/* A byte that some rule keeps is not written. Any other must be allowed. */
static void require_within_rules(struct generator *generator, const struct state *state,
                                 const GArray *rules)
{
    struct logic *logic = generator->logic;
    struct extent byte = {{logic_fresh(logic, false), logic_fresh(logic, false), NULL},
                          logic_number(logic, 1)};
    expression is_safe =
        logic_or(logic, is_allowed(generator, byte),
                 logic_not(logic, memory_read(generator, state->memory, CELL_LIVE, byte.start)));
    for (guint index = 0; rules && index < rules->len; index++)
        is_safe = logic_or(logic, is_safe,
                           memory_keeps(generator, &g_array_index(rules, struct frame_rule, index),
                                        CELL_8, byte.start));
    state_require(generator, state, is_safe, generator->duty.check);
}

void frame_change(struct generator *generator, struct state *state, const struct change *change,
                  GArray *rules)
{
    if (change->is_unbounded)
        frame_require_assignment(generator, state, 0, logic_truth(generator->logic, true));
    if (change->writes && generator->duty.check)
        require_within_rules(generator, state, rules);
    state_forget(generator, state, change);
    if (change->writes || change->allocates || change->frees)
        memory_add_layer(generator, state,
                         (struct layer){LAYER_CHANGE, .change = *change, .rules = rules});
}

expression frame_is_kept(struct generator *generator, const struct frame_rule *rule,
                         const struct layer *now)
{
    struct logic *logic = generator->logic;
    struct symbol address = {logic_fresh(logic, false), logic_fresh(logic, false), NULL};
    expression all = logic_truth(logic, true);
    for (enum cell_kind cell = CELL_8; cell <= CELL_OBJECT; cell++) {
        expression before = memory_read(generator, rule->before, cell, address);
        expression is_same = logic_equal(logic, before, memory_read(generator, now, cell, address));
        all =
            logic_and(logic, all,
                      logic_implies(logic, memory_keeps(generator, rule, cell, address), is_same));
    }
    return all;
}
