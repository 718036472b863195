/* The invariants and contracts of a YAML witness as claims. */
#include <string.h>

#include "witness/validate/experiment.h"
#include "witness/validate/expression.h"

#define BODY_PREFIX "__vouch_body_"

/* The parameters' names with commas between them, or NULL if they cannot be passed on. */
static char *parameter_names(const struct c_tokens *tokens, uint32_t opening)
{
    uint32_t closing = c_token_at(tokens, opening)->partner;
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t first = opening + 1, end = 0; first < closing; first = end + 1) {
        end = c_token_find(tokens, first, closing, ", )");
        uint32_t name = (c_token_find(tokens, first, end - 1, "[") ?: end) - 1;
        uint32_t group = c_token_find(tokens, first, end - 1, "(");
        if (group)
            name = c_token_at(tokens, group)->partner - 1;
        if (!end || c_token_at(tokens, name)->kind != LEXEME_WORD)
            return NULL;
        if (!c_token_is(tokens, name, "void"))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   c_token_at(tokens, name)->text);
    }
    return g_strdup(names->str);
}

/* The last token of the operand of \old(x) or \at(x, Old) at that token; or 0. */
static uint32_t old_operand_end(const struct c_tokens *tokens, uint32_t token)
{
    uint32_t closing =
        c_token_is(tokens, token + 1, "(") ? c_token_at(tokens, token + 1)->partner : 0;
    if (closing && c_token_is(tokens, token, "\\old"))
        return closing - 1;
    bool is_at_entry = closing && c_token_is(tokens, token, "\\at") &&
                       c_token_is(tokens, closing - 2, ",") &&
                       c_token_is(tokens, closing - 1, "Old Pre");
    return is_at_entry ? closing - 3 : 0;
}

/* Replaces each value on entry by a variable, whose declaration is added to `entry`. */
static char *without_old_values(struct experiment *experiment, const char *text,
                                const char *subject, GString *entry)
{
    struct c_tokens *tokens = c_tokens_new(text, strlen(text));
    GString *result = g_string_new(NULL);
    uint32_t done = 0;
    for (uint32_t token = 1; token < tokens->items->len; token++) {
        uint32_t end = old_operand_end(tokens, token);
        if (!end)
            continue;
        g_autofree char *operand = c_tokens_spell(tokens, token + 2, end);
        g_autofree char *value = experiment_expression(experiment, operand, subject);
        g_autofree char *name = g_strdup_printf("__old%u", experiment->subjects->len);
        g_string_append_printf(entry, "__auto_type %s = ((void)0, %s);", name, value);
        g_string_append_printf(result, "%.*s%s", (int)(c_token_at(tokens, token)->offset - done),
                               text + done, name);
        token = c_token_at(tokens, token + 1)->partner;
        done = c_token_at(tokens, token)->end;
    }
    c_tokens_free(tokens);
    return g_string_free(g_string_append(result, text + done), FALSE);
}

static void add_clauses(struct experiment *experiment, const struct witness_invariant *contract,
                        const char *function, GString *entry, GString *exit)
{
    g_autofree char *where = g_strdup_printf("of '%s'", function);
    g_autofree char *subject =
        g_strdup_printf("the contract's postcondition '%s' %s", contract->ensures, where);
    g_autofree char *before =
        experiment_claims(experiment, "contract's precondition", contract->value, where);
    g_string_append(entry, before);
    g_autofree char *ensures = without_old_values(experiment, contract->ensures, subject, entry);
    g_autofree char *after = experiment_statement(experiment, "claim", ensures, subject);
    g_string_append(exit, after);
}

static void insert(struct experiment *experiment, uint32_t token, char *text)
{
    g_array_append_val(experiment->insertions, ((struct insertion){token, text}));
}

/* The body moves to a new function, which the old one calls between its claims. So a parameter in a
   postcondition has its value on entry, and no return is missed. */
static void wrap_function(struct experiment *experiment, const struct definition *definition,
                          const char *entry, const char *exit)
{
    const struct outline *outline = experiment->submission->outline;
    const struct c_tokens *tokens = outline->tokens;
    const char *name = c_token_at(tokens, definition->name)->text;
    uint32_t brace = outline_statement(outline, definition->body)->first;
    g_autofree char *arguments = parameter_names(tokens, definition->name + 1);
    if (!arguments || c_token_at(tokens, definition->name + 1)->partner + 1 != brace) {
        experiment_note(&experiment->looser,
                        "a contract is not supported for a function declared as '%s' is", name);
        return;
    }
    g_autofree char *result = c_tokens_spell(tokens, definition->first, definition->name - 1);
    g_autofree char *parameters = c_tokens_spell(tokens, definition->name + 1, brace - 1);
    g_autofree char *heading = g_strdup_printf("%s " BODY_PREFIX "%s%s", result, name, parameters);
    bool is_void = c_token_is(tokens, definition->name - 1, "void");
    insert(experiment, definition->first, g_strdup_printf("%s;", heading));
    insert(experiment, brace,
           g_strdup_printf("{ %s %s " BODY_PREFIX "%s(%s); %s return %s; } %s", entry,
                           is_void ? "" : "__auto_type " HOOK_VALUE " =", name, arguments, exit,
                           is_void ? "" : HOOK_VALUE, heading));
    if (g_str_equal(name, "main"))
        insert(experiment, outline_statement(outline, definition->body)->last,
               g_strdup(is_void ? "" : "return 0;"));
}

static char *describe(const struct witness_invariant *invariant)
{
    if (invariant->kind == INVARIANT_CONTRACT)
        return g_strdup_printf("the contract at line %u", invariant->location.line);
    return g_strdup_printf("the invariant '%s' at line %u", invariant->value,
                           invariant->location.line);
}

static void add_contracts(struct experiment *experiment, uint32_t index, const uint32_t *tokens)
{
    const struct outline *outline = experiment->submission->outline;
    const struct definition *definition = outline_definition(outline, index);
    g_autoptr(GString) entry = g_string_new(NULL);
    g_autoptr(GString) exit = g_string_new(NULL);
    FOR_EACH(struct witness_invariant, contract, experiment->submission->witness->invariants) {
        uint32_t token = *tokens++;
        if (contract->kind == INVARIANT_CONTRACT &&
            (token == definition->first || token == definition->name))
            add_clauses(experiment, contract, outline_token(outline, definition->name)->text, entry,
                        exit);
    }
    if (entry->len || exit->len)
        wrap_function(experiment, definition, entry->str, exit->str);
}

void invariants_add_claims(struct experiment *experiment)
{
    const struct outline *outline = experiment->submission->outline;
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    FOR_EACH(struct witness_invariant, invariant, experiment->submission->witness->invariants) {
        g_autofree char *subject = describe(invariant);
        uint32_t token = experiment_locate(experiment, &invariant->location,
                                           invariant_anchor(invariant->kind), subject);
        g_array_append_val(tokens, token);
        if (!token || invariant->kind == INVARIANT_CONTRACT)
            continue;
        g_autofree char *where = g_strdup_printf("at line %u", invariant->location.line);
        struct site site =
            invariant->kind == INVARIANT_LOOP
                ? (struct site){SITE_LOOP, token, outline_owner(outline, token)->last}
                : site_before(outline, token);
        experiment_add_hook(experiment, site,
                            experiment_claims(experiment, "invariant", invariant->value, where));
    }
    for (uint32_t index = 1; index < outline->definitions->len; index++)
        add_contracts(experiment, index, (const uint32_t *)tokens->data);
}
