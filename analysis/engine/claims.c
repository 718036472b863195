#include "analysis/engine/claims.h"

#include <string.h>

#include "analysis/results/results.h"

/* The words before and after a check's subject. */
static const struct {
    const char *before, *after;
} claims[CHECK_KIND_COUNT] = {
    [CHECK_ASSERT] = {"", " holds"},
    [CHECK_UNREACH_CALL] = {"", " is never called here"},
    [CHECK_UNREACH_LABEL] = {"the label ", " is never reached"},
    [CHECK_OVERFLOW] = {"", " cannot overflow"},
    [CHECK_DIVISION] = {"", " cannot divide by zero"},
    [CHECK_SHIFT] = {"", " is a valid shift"},
    [CHECK_DEREFERENCE] = {"", " touches valid memory only"},
    [CHECK_BOUNDS] = {"the access stays within ", ""},
    [CHECK_FREE] = {"", " gets a live block or null"},
    [CHECK_LEAK] = {"the block from ", " is never lost"},
    [CHECK_CLEANUP] = {"the block from ", " is freed before the program ends"},
    [CHECK_UNINITIALISED] = {"", " is initialised"},
    [CHECK_FLOAT_CONVERSION] = {"", " is within the integer's range"},
    [CHECK_POINTER_COMPARE] = {"the pointers in ", " point into one object"},
    [CHECK_OVERLAP] = {"the arguments of ", " do not overlap"},
    [CHECK_UNREACHABLE] = {"", " is never reached"},
    [CHECK_ARRAY_LENGTH] = {"the length of ", " is positive"},
    [CHECK_NONNULL] = {"the argument of ", " is not null"},
    [CHECK_CLAUSE] = {"", " holds"},
    [CHECK_PRECONDITION] = {"the call satisfies ", ""},
    [CHECK_FRAME] = {"what is written here keeps to ", ""},
};

char *claim_of_check(const struct unit *unit, check_id id)
{
    const struct check *check = unit_check(unit, id);
    if (!check->subject)
        return g_strdup("this check cannot fail");
    return g_strdup_printf("%s'%s'%s", claims[check->kind].before,
                           unit_string(unit, check->subject), claims[check->kind].after);
}

char *claim_with_condition(const struct unit *unit, check_id check, location_id culprit)
{
    const struct operation *operation = unit_operation(unit, culprit);
    g_autofree char *claim = claim_of_check(unit, check);
    if (!operation->text || !operation->position.line)
        return g_strdup_printf("safe if code outside this file ensures that %s", claim);
    return g_strdup_printf("safe if '%s' at line %u is such that %s",
                           unit_string(unit, operation->text), operation->position.line, claim);
}

char *claim_under_clauses(const char *function, const GArray *clauses)
{
    GString *text = g_string_new("safe if");
    bool is_quoting = false;
    FOR_EACH(const struct inferred_clause, clause, clauses) {
        bool is_own =
            g_str_equal(clause->function, function) && g_str_equal(clause->keyword, "requires");
        bool is_first = clause == &g_array_index(clauses, struct inferred_clause, 0);
        bool is_loose =
            clauses->len > 1 && (strstr(clause->text, "==>") || strstr(clause->text, "||"));
        if (is_own && is_quoting)
            g_string_append(g_string_truncate(text, text->len - 1), " && ");
        else
            g_string_append(text, is_first ? " '" : " and '");
        if (is_own)
            g_string_append_printf(text, is_loose ? "(%s)'" : "%s'", clause->text);
        else
            g_string_append_printf(text, "%s' has '%s %s'", clause->function, clause->keyword,
                                   clause->text);
        is_quoting = is_own;
    }
    return g_string_free(text, FALSE);
}

char *claim_not_modelled(const struct unit *unit, location_id culprit)
{
    const struct operation *operation = unit_operation(unit, culprit);
    bool is_named = operation->opcode == OP_UNMODELLED || operation->opcode == OP_HAVOC;
    if (is_named && operation->text)
        return g_strdup_printf("%s at line %u is not modelled", unit_string(unit, operation->text),
                               operation->position.line);
    return g_strdup_printf("it depends on an address or a value at line %u that is not modelled",
                           operation->position.line);
}
