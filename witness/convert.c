#include "witness/convert.h"

#include "witness/locate.h"
#include "witness/read.h"
#include "witness/sites.h"

/* Errs on the side of "no": any goto may close a cycle, and the user's headers may hold loops. */
static bool has_one_loop(const struct outline *outline)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(outline->source->bytes, &size);
    g_autoptr(GRegex) hiding =
        g_regex_new("#\\s*(include\\s*\"|define.*(\\b(for|while|goto)\\b|\\\\$))",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    unsigned count = 0;
    for (uint32_t token = 1; token < outline->tokens->items->len; token++)
        count += c_token_is(outline->tokens, token, "for while goto");
    return count == 1 && !g_regex_match_full(hiding, text, (gssize)size, 0, 0, NULL, NULL);
}

static bool shares_line(const struct outline *outline, const struct witness_edge *edge)
{
    g_autoptr(GArray) sites = sites_of_edge(outline, edge, false);
    return sites->len > 1;
}

/* Offsets are for the operations that their line does not tell apart. */
static bool stand_at(const struct outline *outline, uint32_t first, uint32_t last,
                     struct witness_edge *edge)
{
    edge->start_line = outline_token(outline, first)->line;
    if (shares_line(outline, edge)) {
        edge->start_offset = outline_token(outline, first)->offset;
        edge->end_offset = outline_token(outline, last)->end - 1;
    }
    g_autoptr(GArray) sites = sites_of_edge(outline, edge, true);
    return sites->len == 1;
}

static bool guard_loop(const struct outline *outline, const struct statement *loop,
                       struct witness_edge *edge)
{
    edge->enters_loop_head = true;
    return loop->kind != STATEMENT_DO &&
           (has_one_loop(outline) || stand_at(outline, loop->first, loop->test_last + 1, edge));
}

/* Finds the one operation that precedes the statement, or the end of the block, at `token`. */
static bool guard_statement(const struct outline *outline, uint32_t token,
                            struct witness_edge *edge)
{
    const struct statement *statement = outline_owner(outline, token);
    const struct statement *before = outline_owner(outline, token - 1);
    if (statement->kind == STATEMENT_LABEL)
        return false;
    if (before->kind == STATEMENT_BLOCK && before->first == token - 1) {
        if (before->parent)
            return guard_statement(outline, token - 1, edge);
        edge->entered_function = g_strdup(outline_function_at(outline, token));
        return true;
    }
    if (before->kind >= STATEMENT_IF && before->kind != STATEMENT_DO &&
        before->kind != STATEMENT_SWITCH) {
        edge->control = g_strdup(c_token_is(outline->tokens, token - 1, "else") ? "condition-false"
                                                                                : "condition-true");
        return stand_at(outline, before->test_first, before->test_last, edge);
    }
    return (before->kind == STATEMENT_EXPRESSION || before->kind == STATEMENT_DECLARATION) &&
           before->last == token - 1 &&
           outline_statement(outline, before->parent)->kind == STATEMENT_BLOCK &&
           stand_at(outline, before->first, before->last, edge);
}

bool automaton_add_invariant(struct witness *witness, const struct outline *outline,
                             const struct witness_invariant *invariant)
{
    uint32_t token = locate(outline, &invariant->location, invariant_anchor(invariant->kind));
    struct witness_edge edge = {0};
    if (!token || invariant->kind == INVARIANT_CONTRACT ||
        !(invariant->kind == INVARIANT_LOOP
              ? guard_loop(outline, outline_owner(outline, token), &edge)
              : guard_statement(outline, token, &edge))) {
        g_free(edge.control);
        return false;
    }
    edge.target = witness_add_node(
        witness,
        (struct witness_node){.invariant = g_strdup(invariant->value),
                              .invariant_scope = g_strdup(outline_function_at(outline, token))});
    g_array_append_val(witness->edges, edge);
    g_array_append_val(witness->edges, (struct witness_edge){.source = edge.target});
    return true;
}

/* The token of the statement that always runs next, or 0. */
static uint32_t token_after(const struct outline *outline, const struct site *site,
                            const char *control)
{
    const struct statement *owner = outline_owner(outline, site->first);
    uint32_t next = 0;
    if (site->kind == SITE_LOOP || site->kind == SITE_BEFORE)
        return site->first;
    if (site->kind == SITE_ENTRY)
        next = owner->child;
    if (site->kind == SITE_AFTER &&
        outline_statement(outline, owner->parent)->kind == STATEMENT_BLOCK)
        next = owner->sibling;
    if (site->kind == SITE_TEST && control && owner->kind != STATEMENT_DO &&
        site->first == owner->test_first && site->last == owner->test_last)
        next = g_str_equal(control, "condition-true")
                   ? owner->child
                   : outline_statement(outline, owner->child)->sibling;
    const struct statement *statement = outline_statement(outline, next);
    return statement->kind == STATEMENT_LABEL ? 0 : statement->first;
}

struct gathering {
    struct witness *witness;
    const struct outline *outline;
    GHashTable
        *seen; /* places, as "kind token", to invariants' indices; with " node", to nothing */
};

static void gather(const struct gathering *gathering, enum invariant_kind kind, uint32_t token,
                   uint32_t node)
{
    GArray *invariants = gathering->witness->invariants;
    const char *value =
        g_array_index(gathering->witness->nodes, struct witness_node, node).invariant;
    if (!token ||
        !g_hash_table_add(gathering->seen, g_strdup_printf("%u %u %u", kind, token, node)))
        return;
    g_autofree char *place = g_strdup_printf("%u %u", kind, token);
    void *index = NULL;
    if (g_hash_table_lookup_extended(gathering->seen, place, NULL, &index)) {
        char **joined =
            &g_array_index(invariants, struct witness_invariant, GPOINTER_TO_UINT(index)).value;
        g_autofree char *earlier = *joined;
        *joined = g_str_equal(earlier, value) ? g_strdup(value)
                                              : g_strdup_printf("(%s) || (%s)", earlier, value);
        return;
    }
    g_hash_table_insert(gathering->seen, g_steal_pointer(&place),
                        GUINT_TO_POINTER(invariants->len));
    struct witness_invariant invariant = {kind, location_of_token(gathering->outline, token),
                                          g_strdup(value), NULL};
    g_array_append_val(invariants, invariant);
}

void invariants_from_automaton(struct witness *witness, const struct outline *outline)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct gathering gathering = {witness, outline, seen};
    bool trusts_offsets = witness_fits_source(witness, outline->source);
    FOR_EACH(struct witness_edge, edge, witness->edges) {
        if (!g_array_index(witness->nodes, struct witness_node, edge->target).invariant)
            continue;
        g_autoptr(GArray) sites =
            (edge->enters_loop_head ? loops_of_edge : sites_of_edge)(outline, edge, trusts_offsets);
        if (sites->len != 1)
            continue;
        const struct site *site = &g_array_index(sites, struct site, 0);
        gather(&gathering, site->kind == SITE_LOOP ? INVARIANT_LOOP : INVARIANT_LOCATION,
               token_after(outline, site, edge->control), edge->target);
    }
}

/* An assumption speaks of what the operation before it left behind. */
static struct witness_edge edge_of_waypoint(const struct outline *outline,
                                            const struct waypoint *waypoint)
{
    uint32_t token = locate(outline, &waypoint->location, waypoint_anchor(waypoint->kind));
    struct witness_edge edge = {.start_line = waypoint->location.line};
    if (!token || (waypoint->kind != WAYPOINT_RETURN && waypoint->kind != WAYPOINT_ASSUMPTION))
        return edge;
    g_auto(GStrv) conjuncts = g_strsplit(waypoint->constraint, "&&", -1);
    edge.assumption = g_strjoinv(";", conjuncts);
    edge.assumption_scope = g_strdup(outline_function_at(outline, token));
    if (waypoint->kind == WAYPOINT_RETURN)
        edge.result_function = g_strdup(outline_callee(outline, token));
    token = waypoint->kind == WAYPOINT_RETURN ? outline_call_start(outline, token) : token - 1;
    edge.start_line = outline_token(outline, token)->line;
    return edge;
}

void automaton_from_waypoints(struct witness *witness, const struct source *source)
{
    struct outline *outline = outline_new(source);
    witness_add_node(witness,
                     (struct witness_node){.is_entry = true,
                                           .initial_values = g_strdup(witness->initial_values)});
    FOR_EACH(struct waypoint, waypoint, witness->waypoints) {
        if (waypoint->is_avoided)
            continue;
        struct witness_edge edge = edge_of_waypoint(outline, waypoint);
        uint32_t target = waypoint->kind == WAYPOINT_TARGET
                              ? locate(outline, &waypoint->location, ANCHOR_TARGET)
                              : 0;
        /* A failure is reported at its operator, which may lie on any line of a long statement. */
        if (target && outline_token(outline, target_end(outline, target))->line != edge.start_line)
            edge.start_line = 0;
        edge.target = witness_add_node(
            witness, (struct witness_node){.is_violation = waypoint->kind == WAYPOINT_TARGET});
        edge.source = edge.target - 1;
        g_array_append_val(witness->edges, edge);
    }
    outline_free(outline);
}
