#include "witness/locate.h"

enum anchor invariant_anchor(enum invariant_kind kind)
{
    if (kind == INVARIANT_CONTRACT)
        return ANCHOR_FUNCTION;
    return kind == INVARIANT_LOOP ? ANCHOR_LOOP : ANCHOR_STATEMENT;
}

enum anchor waypoint_anchor(enum waypoint_kind kind)
{
    static const enum anchor anchors[] = {[WAYPOINT_ASSUMPTION] = ANCHOR_STATEMENT,
                                          [WAYPOINT_BRANCHING] = ANCHOR_BRANCH,
                                          [WAYPOINT_ENTER] = ANCHOR_CALL,
                                          [WAYPOINT_RETURN] = ANCHOR_CALL,
                                          [WAYPOINT_TARGET] = ANCHOR_TARGET};
    return anchors[kind];
}

const char *anchor_name(enum anchor anchor)
{
    static const char *const names[] = {[ANCHOR_STATEMENT] = "the start of a statement",
                                        [ANCHOR_LOOP] = "the keyword of a loop",
                                        [ANCHOR_BRANCH] = "the keyword or the '?' of a branch",
                                        [ANCHOR_CALL] = "the ')' of a call",
                                        [ANCHOR_TARGET] =
                                            "the start of a statement or a full expression",
                                        [ANCHOR_FUNCTION] = "the start of a function's definition"};
    return names[anchor];
}

uint32_t definition_starting_at(const struct outline *outline, uint32_t token)
{
    for (uint32_t index = 1; index < outline->definitions->len; index++) {
        const struct definition *definition = outline_definition(outline, index);
        if (definition->first == token || definition->name == token)
            return index;
    }
    return 0;
}

bool token_suits(const struct outline *outline, uint32_t token, enum anchor anchor)
{
    const struct statement *owner = outline_owner(outline, token);
    bool starts = owner->kind && owner->first == token;
    switch (anchor) {
    case ANCHOR_STATEMENT:
        /* Tools point at the brace that closes a block to mean its end. */
        return starts || (owner->kind == STATEMENT_BLOCK && owner->last == token);
    case ANCHOR_LOOP:
        return starts && statement_is_loop(owner);
    case ANCHOR_BRANCH:
        return (starts && owner->kind >= STATEMENT_IF) ||
               (owner->kind && c_token_is(outline->tokens, token, "? while"));
    case ANCHOR_CALL:
        return outline_call_start(outline, token);
    case ANCHOR_TARGET:
        return starts || (owner->kind && (target_start(outline, token) == token ||
                                          c_token_is(outline->tokens, token - 1, "= return")));
    default:
        return definition_starting_at(outline, token);
    }
}

uint32_t locate(const struct outline *outline, const struct witness_location *location,
                enum anchor anchor)
{
    for (uint32_t token = c_token_from_line(outline->tokens, location->line);
         location->line && outline_token(outline, token)->line == location->line; token++) {
        /* The brace that opens a body seldom is what a bare line means. */
        bool is_meant = location->column ? outline_token(outline, token)->column == location->column
                                         : !c_token_is(outline->tokens, token, "{ }");
        if (is_meant && token_suits(outline, token, anchor))
            return token;
    }
    return 0;
}

struct witness_location location_of_token(const struct outline *outline, uint32_t token)
{
    const char *function = outline_function_at(outline, token);
    return (struct witness_location){
        g_strdup(outline->source->path), outline_token(outline, token)->line,
        outline_token(outline, token)->column, *function ? g_strdup(function) : NULL};
}

uint32_t token_at_place(const struct outline *outline, const struct place *place, const char *hint)
{
    uint32_t line = source_physical_line(outline->source, place, hint);
    uint32_t token = c_token_from_line(outline->tokens, line);
    if (!line || outline_token(outline, token)->line != line)
        return 0;
    while (outline_token(outline, token + 1)->line == line &&
           outline_token(outline, token + 1)->byte_column <= place->column)
        token++;
    return token;
}

/* GCC reports `for` at its keyword and the others just after theirs, so `do for` is ambiguous. */
uint32_t loop_at_place(const struct outline *outline, const struct place *place)
{
    uint32_t token = token_at_place(outline, place, "while");
    if (c_token_is(outline->tokens, token - 1, "do"))
        return c_token_is(outline->tokens, token, "for") ? 0 : token - 1;
    const struct statement *loop = outline_owner(outline, token);
    return statement_is_loop(loop) ? loop->first : 0;
}

/* A call among a macro's arguments may be reported at the macro. */
uint32_t call_at_place(const struct outline *outline, const struct place *place, const char *callee)
{
    const struct c_tokens *tokens = outline->tokens;
    uint32_t token = token_at_place(outline, place, callee);
    if (!token || !c_token_is(tokens, token + 1, "("))
        return 0;
    uint32_t closing = c_token_at(tokens, token + 1)->partner;
    if (g_str_equal(outline_callee(outline, closing), callee))
        return closing;
    uint32_t found = 0;
    for (; token < closing; token++) {
        if (!g_str_equal(outline_callee(outline, token), callee))
            continue;
        if (found)
            return 0;
        found = token;
    }
    return found;
}

uint32_t target_start(const struct outline *outline, uint32_t token)
{
    const struct statement *owner = outline_owner(outline, token);
    if (owner->kind < STATEMENT_IF || token == owner->first)
        return owner->first;
    if (owner->kind == STATEMENT_FOR && token < owner->test_first)
        return owner->first + 2;
    if (owner->kind == STATEMENT_FOR && token > owner->test_last + 1)
        return owner->test_last + 2;
    return owner->test_first;
}

uint32_t target_end(const struct outline *outline, uint32_t start)
{
    const struct statement *owner = outline_owner(outline, start);
    if (start == owner->first || owner->kind < STATEMENT_IF)
        return owner->last;
    return c_token_find(outline->tokens, start, owner->last, "; )") ?: owner->last;
}
