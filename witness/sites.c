#include "witness/sites.h"

#include <string.h>

struct matcher {
    const struct outline *outline;
    const struct witness_edge *edge;
    bool has_offsets;
    uint32_t first, last; /* the tokens of the statements on the edge's lines */
    GArray *sites;
};

struct site site_before(const struct outline *outline, uint32_t token)
{
    const struct statement *statement = outline_owner(outline, token);
    while (statement->kind == STATEMENT_LABEL && statement->child) {
        statement = outline_statement(outline, statement->child);
        token = statement->first;
    }
    bool is_body = !statement->parent && token == statement->first;
    return (struct site){is_body ? SITE_ENTRY : SITE_BEFORE, token, statement->last};
}

/* Whether the tokens overlap the edge's lines and offsets. */
static bool touches(const struct matcher *matcher, uint32_t first, uint32_t last)
{
    const struct witness_edge *edge = matcher->edge;
    const struct c_token *start = outline_token(matcher->outline, first);
    const struct c_token *end = outline_token(matcher->outline, last);
    uint32_t line = edge->start_line ?: edge->end_line;
    if (line && (start->line > MAX(line, edge->end_line) || end->line < line))
        return false;
    return !matcher->has_offsets || (start->offset <= MAX(edge->start_offset, edge->end_offset) &&
                                     end->end > edge->start_offset);
}

static void add(const struct matcher *matcher, struct site site)
{
    FOR_EACH(struct site, other, matcher->sites)
        if (other->kind == site.kind && other->first == site.first && other->last == site.last)
            return;
    g_array_append_val(matcher->sites, site);
}

static void add_if_touched(const struct matcher *matcher, struct site site)
{
    if (site.first && site.first <= site.last && touches(matcher, site.first, site.last))
        add(matcher, site);
}

/* A call may be reported at the start of its statement, which may lie on an earlier line. */
static void match_calls(const struct matcher *matcher, enum site_kind kind, const char *callee)
{
    const struct outline *outline = matcher->outline;
    for (int is_loose = 0; is_loose < 2 && !matcher->sites->len; is_loose++) {
        for (uint32_t token = matcher->first; token <= matcher->last; token++) {
            if (!g_str_equal(outline_callee(outline, token), callee))
                continue;
            struct site site = {kind, outline_call_start(outline, token), token};
            if (touches(matcher, is_loose ? outline_owner(outline, token)->first : site.first,
                        token))
                add(matcher, site);
        }
    }
}

static void match_tests(const struct matcher *matcher)
{
    const struct outline *outline = matcher->outline;
    for (uint32_t token = matcher->first; token <= matcher->last; token++) {
        const struct statement *owner = outline_owner(outline, token);
        if (!owner->kind)
            continue;
        if (token == owner->test_first && token <= owner->test_last &&
            owner->kind != STATEMENT_SWITCH &&
            touches(matcher, owner->kind == STATEMENT_FOR ? token : token - 2, owner->test_last))
            add(matcher, (struct site){SITE_TEST, token, owner->test_last});
        if (c_token_is(outline->tokens, token, "?") && !c_token_is(outline->tokens, token + 1, ":"))
            add_if_touched(
                matcher,
                (struct site){SITE_TEST, outline_operand_start(outline, token, ""), token - 1});
        uint32_t left = c_token_is(outline->tokens, token, "&& ||")
                            ? outline_operand_start(outline, token, "&& ||")
                            : token;
        if (left == token)
            continue;
        add_if_touched(matcher, (struct site){SITE_TEST, left, token - 1});
        add_if_touched(matcher, (struct site){SITE_TEST, token + 1,
                                              outline_operand_end(outline, token, "&& ||")});
    }
}

static bool is_in_expression(const struct outline *outline, const struct statement *statement)
{
    for (; statement->parent; statement = outline_statement(outline, statement->parent)) {
        enum statement_kind kind = outline_statement(outline, statement->parent)->kind;
        if (kind >= STATEMENT_EXPRESSION && kind <= STATEMENT_RETURN)
            return true;
    }
    return false;
}

static void match_statement(const struct matcher *matcher, const struct statement *statement)
{
    const struct outline *outline = matcher->outline;
    uint32_t first = statement->first;
    uint32_t last = statement->last;
    if (statement->kind == STATEMENT_FOR && touches(matcher, first, statement->test_first - 1))
        add(matcher, (struct site){SITE_LOOP, first, last});
    if (statement->kind == STATEMENT_FOR)
        add_if_touched(matcher, (struct site){SITE_VALUE, statement->test_last + 2,
                                              outline_token(outline, first + 1)->partner - 1});
    if (statement->kind == STATEMENT_LABEL && touches(matcher, first, first))
        add(matcher, site_before(outline, first));
    if (!c_token_is(outline->tokens, last, ";") || !touches(matcher, first, last) ||
        is_in_expression(outline, statement))
        return;
    if (statement->kind == STATEMENT_EXPRESSION || statement->kind == STATEMENT_DECLARATION)
        add(matcher, (struct site){SITE_AFTER, first, last});
    else if (statement->kind == STATEMENT_RETURN && c_token_find(outline->tokens, first, last, "("))
        add(matcher, (struct site){SITE_VALUE, first + 1, last - 1});
    else if (statement->kind == STATEMENT_RETURN || statement->kind == STATEMENT_JUMP)
        add(matcher, (struct site){SITE_BEFORE, first, last});
}

/* `function`, unless it is NULL, is the only one whose statements count. */
static void match_statements(const struct matcher *matcher, const char *function)
{
    const struct outline *outline = matcher->outline;
    for (uint32_t token = matcher->first; token <= matcher->last; token++) {
        const struct statement *owner = outline_owner(outline, token);
        if (!owner->kind ||
            (function && !g_str_equal(outline_function_at(outline, token), function)))
            continue;
        if (token == owner->first && (!function || owner->kind == STATEMENT_RETURN))
            match_statement(matcher, owner);
        if (function && token == owner->last && !owner->parent)
            add_if_touched(matcher, (struct site){SITE_BEFORE, token, token});
    }
}

/* Returns false when the function has no definition whose heading the edge touches. */
static bool match_entry(const struct matcher *matcher, uint32_t index)
{
    const struct definition *definition = outline_definition(matcher->outline, index);
    const struct statement *body = outline_statement(matcher->outline, definition->body);
    if (!index || !touches(matcher, definition->first, body->first))
        return false;
    add(matcher, (struct site){SITE_ENTRY, body->first, body->last});
    return true;
}

/* The loop that control comes to from the start, or from the end, of a statement, if it does
   nothing else on the way. */
static const struct statement *loop_from(const struct outline *outline,
                                         const struct statement *statement, bool is_at_start)
{
    while (statement->kind) {
        const struct statement *parent = outline_statement(outline, statement->parent);
        bool is_wrapper = statement->kind == STATEMENT_BLOCK || statement->kind == STATEMENT_LABEL;
        if (is_at_start && !is_wrapper)
            return statement_is_loop(statement) ? statement : NULL;
        if (is_at_start && statement->child) {
            statement = outline_statement(outline, statement->child);
            continue;
        }
        if (statement_is_loop(parent))
            return parent;
        is_at_start = parent->kind == STATEMENT_BLOCK && statement->sibling;
        statement = is_at_start ? outline_statement(outline, statement->sibling) : parent;
    }
    return NULL;
}

static const struct statement *loop_after(const struct matcher *matcher,
                                          const struct statement *statement)
{
    const struct outline *outline = matcher->outline;
    const char *control = matcher->edge->control;
    const struct statement *child = outline_statement(outline, statement->child);
    if (control && statement->kind >= STATEMENT_IF &&
        touches(matcher, statement->test_first, statement->test_last)) {
        if (g_str_equal(control, "condition-true"))
            return statement->kind == STATEMENT_DO ? statement : loop_from(outline, child, true);
        return child->sibling ? loop_from(outline, outline_statement(outline, child->sibling), true)
                              : loop_from(outline, statement, false);
    }
    if (control || statement->kind < STATEMENT_EXPRESSION || statement->kind > STATEMENT_JUMP ||
        !touches(matcher, statement->first, statement->last))
        return NULL;
    if (statement->kind <= STATEMENT_DECLARATION)
        return loop_from(outline, statement, false);
    if (!c_token_is(outline->tokens, statement->first, "continue break"))
        return NULL;
    bool leaves = c_token_is(outline->tokens, statement->first, "break");
    while (statement->kind && statement->kind < (leaves ? STATEMENT_SWITCH : STATEMENT_WHILE))
        statement = outline_statement(outline, statement->parent);
    return leaves || !statement->kind ? loop_from(outline, statement, false) : statement;
}

/* The head of a do loop is the start of its body. */
static void add_loop(const struct matcher *matcher, const struct statement *loop)
{
    if (loop && loop->kind == STATEMENT_DO)
        add(matcher, site_before(matcher->outline, loop->first + 1));
    else if (loop)
        add(matcher, (struct site){SITE_LOOP, loop->first, loop->last});
}

/* The edge stands at the loop itself, or at an operation that leads there. */
static void match_loops(const struct matcher *matcher)
{
    const struct outline *outline = matcher->outline;
    FOR_EACH(struct statement, loop, outline->statements)
        if (!matcher->edge->control && statement_is_loop(loop) &&
            touches(matcher, loop->first, outline_statement(outline, loop->child)->first - 1))
            add_loop(matcher, loop);
    if (!matcher->sites->len)
        FOR_EACH(struct statement, statement, outline->statements)
            add_loop(matcher, loop_after(matcher, statement));
}

static void match_operations(const struct matcher *matcher)
{
    for (uint32_t index = 1; index < matcher->outline->definitions->len; index++)
        match_entry(matcher, index);
    match_statements(matcher, NULL);
    if (!matcher->sites->len)
        match_tests(matcher);
}

static void match(const struct matcher *matcher)
{
    const struct witness_edge *edge = matcher->edge;
    if (edge->result_function && (!edge->assumption || strstr(edge->assumption, "\\result"))) {
        match_calls(matcher, SITE_RETURN, edge->result_function);
    } else if (edge->entered_function) {
        if (!match_entry(matcher,
                         outline_find_definition(matcher->outline, edge->entered_function)))
            match_calls(matcher, SITE_ENTER, edge->entered_function);
    } else if (edge->left_function) {
        match_calls(matcher, SITE_RETURN, edge->left_function);
        if (!matcher->sites->len)
            match_statements(matcher, edge->left_function);
    } else if (edge->control) {
        match_tests(matcher);
    } else if (edge->enters_loop_head) {
        match_loops(matcher);
    } else {
        match_operations(matcher);
    }
}

static void choose_tokens(struct matcher *matcher)
{
    const struct outline *outline = matcher->outline;
    const struct witness_edge *edge = matcher->edge;
    uint32_t line = edge->start_line ?: edge->end_line;
    matcher->first = c_token_from_line(outline->tokens, line);
    matcher->last = outline->tokens->items->len - 1;
    if (!line)
        return;
    matcher->last = c_token_from_line(outline->tokens, MAX(line, edge->end_line) + 1) - 1;
    const struct statement *opening = outline_owner(outline, matcher->first);
    const struct statement *closing = outline_owner(outline, matcher->last);
    if (opening->kind > STATEMENT_BLOCK)
        matcher->first = opening->first;
    if (closing->kind > STATEMENT_BLOCK)
        matcher->last = closing->last;
}

GArray *sites_of_edge(const struct outline *outline, const struct witness_edge *edge,
                      bool trusts_offsets)
{
    struct matcher matcher = {outline, edge, trusts_offsets && edge->start_offset,
                              .sites = g_array_new(FALSE, FALSE, sizeof(struct site))};
    choose_tokens(&matcher);
    match(&matcher);
    if (matcher.has_offsets && !matcher.sites->len && edge->start_line) {
        matcher.has_offsets = false;
        match(&matcher);
    }
    return matcher.sites;
}

GArray *loops_of_edge(const struct outline *outline, const struct witness_edge *edge,
                      bool trusts_offsets)
{
    struct matcher matcher = {outline, edge, trusts_offsets && edge->start_offset,
                              .sites = g_array_new(FALSE, FALSE, sizeof(struct site))};
    match_loops(&matcher);
    return matcher.sites;
}

bool edge_is_unguarded(const struct witness_edge *edge)
{
    return !edge->start_line && !edge->end_line && !edge->start_offset && !edge->enters_loop_head &&
           !edge->control && !edge->entered_function && !edge->left_function &&
           !edge->result_function;
}
