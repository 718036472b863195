/* A GraphML automaton as steps. A state is a node, numbered as a breadth-first search meets it. An
   edge that no site stands for is passed at once, so a state has the edges of all nodes behind
   those. */
#include <string.h>

#include "witness/validate/experiment.h"
#include "witness/validate/expression.h"

enum {
    MOST_STEPS = 1000000
};

struct visit {
    GSList *edges;
    int32_t state;    /* plus 1 */
    int32_t seen_for; /* the last state, plus 1, that has looked at the edges */
};

struct reading {
    struct experiment *experiment;
    const struct witness *witness;
    const struct outline *outline;
    bool is_loose;
    struct visit *visits; /* by node */
    GArray *nodes;        /* by state */
};

static const struct witness_node *node_at(const struct witness *witness, uint32_t index)
{
    return &g_array_index(witness->nodes, struct witness_node, index);
}

static char *describe(const struct witness_edge *edge)
{
    GString *text = g_string_new("the edge");
    const char *content = edge->assumption ?: edge->control ?: edge->entered_function ?: edge->left_function;
    if (content)
        g_string_append_printf(text, " '%s'", content);
    if (edge->start_line)
        g_string_append_printf(text, " at line %u", edge->start_line);
    return g_string_free(text, FALSE);
}

static bool says_something(const char *invariant)
{
    return invariant &&
           !g_regex_match_simple("^[(\\s]*(1|true)?[)\\s]*$", invariant, G_REGEX_RAW, 0);
}

static char *claims_of(struct experiment *experiment, const char *invariant, struct site site)
{
    g_autofree char *where = g_strdup_printf(
        "at line %u", outline_token(experiment->submission->outline, site.first)->line);
    g_autofree char *whole =
        g_str_has_suffix(invariant, ";") ? expression_of_assumptions(invariant) : NULL;
    return experiment_claims(experiment, "invariant", whole ?: invariant, where);
}

static struct site start_site(const struct submission *submission)
{
    const struct outline *outline = submission->outline;
    uint32_t entry = outline_find_definition(
        outline, submission->options->entries ? *submission->options->entries : "main");
    const struct statement *body =
        outline_statement(outline, outline_definition(outline, entry)->body);
    return (struct site){SITE_START, body->first, body->last};
}

static bool is_plain(const struct witness_edge *edge)
{
    return !edge->control && !edge->entered_function && !edge->left_function &&
           !edge->result_function;
}

static bool is_outside_functions(const struct outline *outline, uint32_t line)
{
    uint32_t token = c_token_from_line(outline->tokens, line);
    return line && outline_token(outline, token)->line == line &&
           !outline_owner(outline, token)->kind;
}

static bool holds_any(const struct outline *outline, struct site site, const char *choices)
{
    for (uint32_t token = site.first; token <= site.last; token++)
        if (c_token_is(outline->tokens, token, choices))
            return true;
    return false;
}

/* Some tools put a statement's edge before those of the functions that it calls, and a call of the
   error function never returns. */
static bool may_mean_start(const struct outline *outline, struct site site)
{
    for (uint32_t token = site.first; site.kind == SITE_AFTER && token <= site.last; token++) {
        const char *callee = outline_callee(outline, token);
        if (*callee && (outline_find_definition(outline, callee) || strstr(callee, "error")))
            return outline_owner(outline, site.first)->kind == STATEMENT_EXPRESSION;
    }
    return false;
}

/* A switch has a test for each case, and the true one leads to its label. */
static bool tests_case(const struct outline *outline, const struct witness_edge *edge)
{
    return edge->control &&
           c_token_is(outline->tokens, c_token_from_line(outline->tokens, edge->start_line),
                      "case default");
}

/* What a statement declares may be out of scope at the loop's head. */
static void prefer_statement(const struct submission *submission, const struct witness_edge *edge,
                             GArray **sites)
{
    struct witness_edge operation = *edge;
    operation.enters_loop_head = false;
    g_autoptr(GArray) found =
        sites_of_edge(submission->outline, &operation, submission->trusts_offsets);
    if (found->len != 1 || g_array_index(found, struct site, 0).kind != SITE_AFTER)
        return;
    g_array_unref(*sites);
    *sites = g_steal_pointer(&found);
}

static GArray *sites_for(const struct reading *reading, const struct witness_edge *edge)
{
    const struct submission *submission = reading->experiment->submission;
    const struct outline *outline = reading->outline;
    bool is_failure = !reading->is_loose && witness_is_exact(reading->witness) && is_plain(edge) &&
                      !edge->assumption && node_at(reading->witness, edge->target)->is_violation;
    if (is_failure || edge_is_unguarded(edge))
        return g_array_new(FALSE, FALSE, sizeof(struct site));
    GArray *sites = sites_of_edge(outline, edge, submission->trusts_offsets);
    if (edge->enters_loop_head && edge->assumption)
        prefer_statement(submission, edge, &sites);
    struct site start = start_site(submission);
    if (!sites->len && start.first && edge->assumption && is_plain(edge) &&
        is_outside_functions(outline, edge->start_line))
        g_array_append_val(sites, start);
    if (!sites->len && tests_case(outline, edge) && g_str_equal(edge->control, "condition-true")) {
        struct site label =
            site_before(outline, c_token_from_line(outline->tokens, edge->start_line));
        g_array_append_val(sites, label);
    }
    for (guint index = sites->len; index-- && reading->witness->is_violation;) {
        struct site site = g_array_index(sites, struct site, index);
        if (may_mean_start(outline, site))
            g_array_append_val(sites, ((struct site){SITE_BEFORE, site.first, site.last}));
    }
    return sites;
}

static int32_t state_of(const struct reading *reading, uint32_t node, uint32_t depth)
{
    if (node_at(reading->witness, node)->is_sink)
        return STATE_DISCARDED;
    if (!reading->visits[node].state) {
        g_array_append_val(reading->nodes, node);
        g_array_append_val(reading->experiment->depths, depth);
        reading->visits[node].state = (int32_t)reading->nodes->len;
    }
    return reading->visits[node].state - 1;
}

static void add_action(const struct reading *reading, const struct witness_edge *edge,
                       struct step *step, const char *subject)
{
    const char *invariant = node_at(reading->witness, edge->target)->invariant;
    if (edge->assumption)
        step_assume(reading->experiment, step, edge->assumption, subject);
    if (reading->witness->is_violation || step->is_optional || !says_something(invariant))
        return;
    g_autofree char *assumed = step->action;
    g_autofree char *claimed = claims_of(reading->experiment, invariant, step->site);
    step->action = g_strconcat(assumed ?: "", claimed, NULL);
}

static void add_steps(const struct reading *reading, int32_t state, const struct witness_edge *edge,
                      const GArray *sites)
{
    struct experiment *experiment = reading->experiment;
    uint32_t depth = g_array_index(experiment->depths, uint32_t, state);
    g_autofree char *subject = describe(edge);
    FOR_EACH(struct site, site, sites) {
        bool is_input = site->kind == SITE_RETURN && edge->result_function;
        struct step step = {
            .site = *site, .from = state, .to = state_of(reading, edge->target, depth + 1)};
        step.is_optional =
            !is_input && site->kind != SITE_START && (reading->is_loose || sites->len > 1);
        step.may_repeat =
            site->kind == SITE_START || (site->kind == SITE_TEST && !edge->control) ||
            (reading->is_loose && !is_input) ||
            (site->kind == SITE_AFTER && holds_any(reading->outline, *site, ", && || ?"));
        if (edge->control && site->kind == SITE_TEST)
            step.guard = g_strdup(g_str_equal(edge->control, "condition-true") ? HOOK_VALUE
                                                                               : "!" HOOK_VALUE);
        if (step.to != STATE_DISCARDED)
            add_action(reading, edge, &step, subject);
        g_array_append_val(experiment->steps, step);
        if (step.to > state && experiment->milestones->len == depth)
            g_ptr_array_add(experiment->milestones, g_strdup(subject));
    }
}

/* The last edge may be the very operation that fails. */
static void add_goal(const struct reading *reading, int32_t state, const struct witness_edge *edge)
{
    const struct source *source = reading->outline->source;
    const uint32_t reaching = PROPERTY_UNREACH_CALL | PROPERTY_UNREACH_LABEL | PROPERTY_ASSERT;
    struct goal goal = {(uint32_t)state, source_line(source, edge->start_line).place,
                        source_line(source, MAX(edge->start_line, edge->end_line)).place, false};
    goal.last.column = G_MAXUINT32;
    if (!edge->assumption && !edge->control && goal.first.line)
        g_array_append_val(reading->experiment->goals, goal);
    else if (goal.first.line && !edge->result_function &&
             reading->experiment->submission->options->properties & ~reaching)
        experiment_note(&reading->experiment->stricter,
                        "the operation at line %u may fail before its edge is taken",
                        edge->start_line);
}

/* Whether the run goes on behind an edge that has no site. */
static bool passes_over(const struct reading *reading, const struct witness_edge *edge)
{
    const struct witness_node *target = node_at(reading->witness, edge->target);
    if (target->is_sink || edge->start_line > reading->outline->source->lines->len)
        return false;
    bool is_exact = !edge->assumption && (is_plain(edge) || tests_case(reading->outline, edge));
    g_autofree char *subject = describe(edge);
    if (!is_exact)
        experiment_note(&reading->experiment->looser, "%s matches no operation outside a macro",
                        subject);
    return !is_exact || !target->is_violation || !edge->start_line || edge->control;
}

/* Whether the edge may stand for something that is no operation here, such as a function's
 * declaration. */
static bool may_be_idle(const struct reading *reading, const struct witness_edge *edge,
                        const GArray *sites)
{
    const struct witness_node *target = node_at(reading->witness, edge->target);
    return reading->witness->is_violation && is_plain(edge) && !edge->assumption &&
           !target->is_sink && !target->is_violation &&
           (reading->is_loose || g_array_index(sites, struct site, 0).kind == SITE_ENTRY);
}

static void expand(const struct reading *reading, int32_t state)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(pending, g_array_index(reading->nodes, uint32_t, state));
    for (guint index = 0; index < pending->len; index++) {
        uint32_t node = g_array_index(pending, uint32_t, index);
        if (reading->visits[node].seen_for == state + 1)
            continue;
        reading->visits[node].seen_for = state + 1;
        if (node_at(reading->witness, node)->is_violation) {
            g_array_append_val(reading->experiment->goals, (struct goal){.state = (uint32_t)state});
            continue;
        }
        for (const GSList *link = reading->visits[node].edges; link; link = link->next) {
            const struct witness_edge *edge = link->data;
            g_autoptr(GArray) sites = sites_for(reading, edge);
            add_steps(reading, state, edge, sites);
            if (node_at(reading->witness, edge->target)->is_violation)
                add_goal(reading, state, edge);
            if (sites->len ? may_be_idle(reading, edge, sites) : passes_over(reading, edge))
                g_array_append_val(pending, edge->target);
        }
    }
}

/* The node at which the automaton starts. */
static uint32_t find_entry(struct experiment *experiment)
{
    const struct witness *witness = experiment->submission->witness;
    uint32_t entry = 0;
    unsigned count = 0;
    for (uint32_t node = 0; node < witness->nodes->len; node++) {
        count += node_at(witness, node)->is_entry;
        entry = node_at(witness, node)->is_entry ? node : entry;
    }
    if (count != 1)
        experiment_note(&experiment->invalid, "the automaton has %u entry nodes", count);
    return entry;
}

void automaton_add_steps(struct experiment *experiment, bool is_loose)
{
    const struct witness *witness = experiment->submission->witness;
    uint32_t entry = find_entry(experiment);
    g_autoptr(GPtrArray) path = witness->is_violation ? witness_violation_path(witness) : NULL;
    if (witness->is_violation && !path)
        experiment_note(&experiment->invalid,
                        "no path leads from the entry node to a violation node");
    if (experiment->invalid)
        return;
    g_autofree struct visit *visits = g_new0(struct visit, witness->nodes->len);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct reading reading = {experiment, witness, experiment->submission->outline,
                              is_loose,   visits,  nodes};
    for (guint index = witness->edges->len; index--;) {
        struct witness_edge *edge = &g_array_index(witness->edges, struct witness_edge, index);
        visits[edge->source].edges = g_slist_prepend(visits[edge->source].edges, edge);
    }
    state_of(&reading, entry, 0);
    for (guint state = 0; state < nodes->len && experiment->steps->len < MOST_STEPS; state++)
        expand(&reading, (int32_t)state);
    if (experiment->steps->len >= MOST_STEPS)
        experiment_note(&experiment->stricter, "the automaton has more than %d steps", MOST_STEPS);
    g_ptr_array_add(experiment->milestones, g_strdup("the violation node"));
    for (uint32_t node = 0; node < witness->nodes->len; node++)
        g_slist_free(visits[node].edges);
}

static void claim_after(struct experiment *experiment, const struct witness_edge *edge,
                        const char *invariant, GHashTable *claimed)
{
    const struct submission *submission = experiment->submission;
    g_autoptr(GArray) sites = edge->enters_loop_head ? loops_of_edge(submission->outline, edge,
                                                                     submission->trusts_offsets)
                                                     : NULL;
    bool is_at_loop = sites && sites->len;
    if (!is_at_loop && !edge_is_unguarded(edge)) {
        struct witness_edge operation = *edge;
        operation.enters_loop_head = false;
        g_clear_pointer(&sites, g_array_unref);
        sites = sites_of_edge(submission->outline, &operation, submission->trusts_offsets);
    }
    if (!sites || !sites->len) {
        experiment_note(&experiment->looser,
                        "the edge to the invariant '%s' matches no operation outside a macro",
                        invariant);
        return;
    }
    const char *guard = is_at_loop || !edge->control                   ? "1"
                        : g_str_equal(edge->control, "condition-true") ? HOOK_VALUE
                                                                       : "!" HOOK_VALUE;
    FOR_EACH(struct site, site, sites) {
        if (!g_hash_table_add(claimed, g_strdup_printf("%u %u %u %s %s", site->kind, site->first,
                                                       site->last, guard, invariant)))
            continue;
        g_autofree char *claims = claims_of(experiment, invariant, *site);
        experiment_add_hook(experiment, *site, g_strdup_printf("if (%s) { %s }", guard, claims));
    }
}

void automaton_add_claims(struct experiment *experiment)
{
    const struct witness *witness = experiment->submission->witness;
    g_autoptr(GHashTable) claimed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *initial = node_at(witness, find_entry(experiment))->invariant;
    struct site start = start_site(experiment->submission);
    if (says_something(initial) && start.first)
        experiment_add_hook(experiment, start, claims_of(experiment, initial, start));
    else if (says_something(initial))
        experiment_note(&experiment->looser, "the entry node's invariant has no place");
    FOR_EACH(struct witness_node, node, witness->nodes)
        if (node->is_violation || node->is_sink)
            experiment_note(&experiment->invalid, "a correctness witness cannot have a %s node",
                            node->is_sink ? "sink" : "violation");
    FOR_EACH(struct witness_edge, edge, witness->edges)
        if (says_something(node_at(witness, edge->target)->invariant))
            claim_after(experiment, edge, node_at(witness, edge->target)->invariant, claimed);
}
