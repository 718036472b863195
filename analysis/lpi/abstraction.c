#include "analysis/lpi/abstraction.h"

#include "analysis/domain/range.h"
#include "analysis/engine/pool.h"
#include "analysis/lpi/lineariser.h"

enum {
    /* A larger modulus is likely an accident of two models, so only its common factors stay. */
    LARGEST_MODULUS = 1 << 16,
    COMMON_FACTORS = 9 * 125 * 7 * 11 * 13
};

/* A state at the exit of a call that the block skips. */
struct summary {
    const struct application *call;
    const struct element *element;
    term_id holds;
};

struct crossing {
    struct abstraction *abstraction;
    struct terms *terms;
    struct solver *solver;
    const struct element *source;
    const struct block_exit *exit;
    const struct site *site; /* of the target */
    struct term_map after;   /* from facts about the target to facts about the block */
    struct term_map actuals;
    GArray *query, *summaries;
    struct lineariser *lineariser;
};

static void assume_summaries(struct crossing *crossing, const struct application *call)
{
    uint32_t block = crossing->abstraction->task->blocks->block_of_node[call->exit];
    if (!block)
        return;
    assignments_to_map(call->actuals, &crossing->actuals);
    const GPtrArray *states = cpa_reached(crossing->abstraction->run, block - 1);
    term_id any = TERM_FALSE;
    for (guint index = 0; index < states->len; index++) {
        const struct element *element = ((const struct cpa_state *)states->pdata[index])->value;
        term_id formula = element_formula(element, crossing->terms);
        struct summary summary = {call, element,
                                  term_substitute(crossing->terms, formula, &crossing->actuals)};
        g_array_append_val(crossing->summaries, summary);
        any = term_or(crossing->terms, any, summary.holds);
    }
    term_array_add(crossing->query, term_implies(crossing->terms, call->guard, any));
}

/* Explains the site's splitters, and gives its variables columns; `map` says what they stand for.
 */
static uint32_t *place_site(struct crossing *crossing, const struct site *site,
                            struct term_map *map)
{
    FOR_EACH(term_id, splitter, site->splitters)
        lineariser_explain(crossing->lineariser, term_substitute(crossing->terms, *splitter, map));
    uint32_t *columns = g_new(uint32_t, site->variables->len);
    for (guint index = 0; index < site->variables->len; index++) {
        term_id variable = term_array_at(site->variables, index);
        columns[index] =
            lineariser_column(crossing->lineariser, term_substitute(crossing->terms, variable, map),
                              term_prefers_signed(crossing->terms, variable));
    }
    return columns;
}

static void add_premise(struct crossing *crossing, struct policy *policy,
                        const struct element *element)
{
    struct premise premise = {element, place_site(crossing, element->site, &crossing->actuals)};
    g_array_append_val(policy->premises, premise);
}

static bool is_convex(const struct terms *terms, term_id fact)
{
    struct term node = term_get(terms, fact);
    if (node.op == TERM_NOT)
        return term_get(terms, node.operands[0]).op == TERM_LESS;
    return node.op == TERM_LESS || node.op == TERM_EQUAL;
}

static struct policy *policy_of_model(struct crossing *crossing)
{
    struct policy *policy = g_new(struct policy, 1);
    g_ptr_array_add(crossing->abstraction->policies, policy);
    polyhedron_init(&policy->polyhedron);
    policy->premises = g_array_new(FALSE, FALSE, sizeof(struct premise));
    lineariser_begin(crossing->lineariser, &policy->polyhedron);
    lineariser_explain(crossing->lineariser, crossing->exit->guard);
    FOR_EACH(term_id, fact, pool_facts(crossing->abstraction->task->pool, crossing->source->block))
        if (is_convex(crossing->terms, *fact))
            lineariser_explain(crossing->lineariser, *fact);
    term_map_clear(&crossing->actuals);
    add_premise(crossing, policy, crossing->source);
    FOR_EACH(struct summary, summary, crossing->summaries) {
        if (!solver_value(crossing->solver, summary->call->guard) ||
            !solver_value(crossing->solver, summary->holds))
            continue;
        lineariser_explain(crossing->lineariser, summary->call->guard);
        assignments_to_map(summary->call->actuals, &crossing->actuals);
        add_premise(crossing, policy, summary->element);
    }
    policy->columns = place_site(crossing, crossing->site, &crossing->after);
    return policy;
}

static struct simplex *program_of(const struct policy *policy, struct budget *budget)
{
    struct simplex *simplex = polyhedron_program(&policy->polyhedron, budget);
    FOR_EACH(struct premise, premise, policy->premises)
        for (uint32_t bound = 0; bound < bound_count(premise->element); bound++) {
            struct summand sum[TEMPLATE_SIZE];
            uint32_t count = bound_sum(premise->element->site, bound, premise->columns, sum);
            if (premise->element->bounds[bound].limit < UNLIMITED)
                simplex_add_row(simplex, sum, count, -UNLIMITED,
                                premise->element->bounds[bound].limit);
        }
    return simplex;
}

static wide_signed value_after(struct crossing *crossing, uint32_t measure)
{
    struct quantity quantity = site_measure(crossing->site, measure)->quantity;
    wide_bits bits = solver_value(
        crossing->solver, term_substitute(crossing->terms, quantity.term, &crossing->after));
    return quantity.is_signed ? wide_sign_extend(bits, term_width(crossing->terms, quantity.term))
                              : (wide_signed)bits;
}

static void maximise(struct crossing *crossing, struct element *target, const struct policy *policy)
{
    struct simplex *simplex = program_of(policy, &crossing->abstraction->task->budget);
    for (uint32_t bound = 0; bound < bound_count(target); bound++) {
        if (target->bounds[bound].limit == UNLIMITED)
            continue;
        struct summand sum[TEMPLATE_SIZE];
        uint32_t count = bound_sum(target->site, bound, policy->columns, sum);
        wide_signed limit;
        if (!simplex_maximise(simplex, sum, count, &limit) ||
            limit < bound_sign(bound) * value_after(crossing, bound / 2))
            limit = UNLIMITED;
        if (limit > target->bounds[bound].limit)
            element_raise(target, crossing->terms, bound, limit, policy);
    }
    simplex_free(simplex);
}

static void join_congruences(struct crossing *crossing, struct element *target)
{
    for (uint32_t index = 0; index < target->site->measures->len; index++) {
        struct congruence *congruence = &target->congruences[index];
        if (congruence->modulus == 1)
            continue;
        wide_bits modulus =
            wide_gcd((wide_bits)congruence->modulus,
                     wide_magnitude(value_after(crossing, index) - congruence->residue));
        if (modulus > LARGEST_MODULUS)
            modulus = wide_gcd(modulus, (wide_bits)COMMON_FACTORS << RANGE_WIDEST);
        target->is_raised |= (wide_signed)modulus != congruence->modulus;
        congruence->modulus = (wide_signed)modulus;
    }
}

static struct element *find_target(const struct crossing *crossing, uint32_t cell)
{
    const GPtrArray *targets = crossing->abstraction->targets;
    for (guint index = 0; index < targets->len; index++)
        if (((struct element *)targets->pdata[index])->cell == cell)
            return targets->pdata[index];
    return NULL;
}

static struct element *add_target(struct crossing *crossing, uint32_t cell)
{
    struct element *target = element_new(crossing->site, crossing->exit->target, cell);
    target->is_raised = true;
    g_ptr_array_add(crossing->abstraction->targets, target);
    return target;
}

static struct element *target_of_model(struct crossing *crossing)
{
    const struct site *site = crossing->site;
    uint32_t cell = 0;
    for (guint index = 0; index < site->splitters->len; index++) {
        term_id splitter = term_substitute(crossing->terms, term_array_at(site->splitters, index),
                                           &crossing->after);
        cell |= (uint32_t)solver_value(crossing->solver, splitter) << index;
    }
    struct element *target = find_target(crossing, cell);
    if (target)
        return target;
    target = add_target(crossing, cell);
    for (uint32_t index = 0; index < site->measures->len; index++)
        if (site_measure(site, index)->has_congruence)
            target->congruences[index] = (struct congruence){0, value_after(crossing, index)};
    return target;
}

static void allow_anything(struct crossing *crossing)
{
    for (uint32_t cell = 0; cell < 1U << crossing->site->splitters->len; cell++) {
        struct element *target = find_target(crossing, cell);
        if (!target)
            target = add_target(crossing, cell);
        for (uint32_t bound = 0; bound < bound_count(target); bound++) {
            if (target->bounds[bound].limit < UNLIMITED ||
                target->congruences[bound / 2].modulus != 1)
                element_raise(target, crossing->terms, bound, UNLIMITED, NULL);
            target->congruences[bound / 2].modulus = 1;
        }
    }
}

static enum answer find_escape(struct crossing *crossing)
{
    const GPtrArray *targets = crossing->abstraction->targets;
    GArray *query = crossing->query;
    guint shared = query->len;
    for (guint index = 0; index < targets->len; index++) {
        term_id formula = element_formula(targets->pdata[index], crossing->terms);
        term_array_add(query, term_not(crossing->terms, term_substitute(crossing->terms, formula,
                                                                        &crossing->after)));
    }
    enum answer answer = solver_check(crossing->solver, (term_id *)(void *)query->data, query->len);
    g_array_set_size(query, shared);
    return answer;
}

static bool cover(struct crossing *crossing)
{
    struct task *task = crossing->abstraction->task;
    pool_assumptions(task->pool, crossing->source->block, crossing->query);
    term_array_add(crossing->query, crossing->exit->guard);
    FOR_EACH(struct application, call,
             blocks_at(task->blocks, crossing->source->block)->applications)
        assume_summaries(crossing, call);
    term_array_add(crossing->query, element_formula(crossing->source, crossing->terms));
    assignments_to_map(crossing->exit->assignments, &crossing->after);
    enum answer answer;
    while ((answer = find_escape(crossing)) == ANSWER_SATISFIABLE) {
        struct element *target = target_of_model(crossing);
        maximise(crossing, target, policy_of_model(crossing));
        join_congruences(crossing, target);
    }
    if (answer == ANSWER_UNKNOWN && !budget_left(&task->budget))
        return false;
    if (answer == ANSWER_UNKNOWN)
        allow_anything(crossing);
    return true;
}

bool abstraction_cover(struct abstraction *abstraction, const struct element *source,
                       const struct block_exit *exit)
{
    struct terms *terms = abstraction->task->terms;
    struct crossing crossing = {.abstraction = abstraction,
                                .terms = terms,
                                .solver = abstraction->solver,
                                .source = source,
                                .exit = exit,
                                .site =
                                    &g_array_index(abstraction->sites, struct site, exit->target),
                                .query = term_array_new(),
                                .summaries = g_array_new(FALSE, FALSE, sizeof(struct summary)),
                                .lineariser = lineariser_new(terms, abstraction->solver)};
    bool is_covered = cover(&crossing);
    term_map_release(&crossing.after);
    term_map_release(&crossing.actuals);
    g_array_unref(crossing.query);
    g_array_unref(crossing.summaries);
    lineariser_free(crossing.lineariser);
    return is_covered;
}
