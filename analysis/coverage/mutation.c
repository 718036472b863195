/* A mutant is made in the outline, and only where the source has the very token that the operation
   stands for, so that the line which is shown is the program which was checked. */
#include <string.h>

#include "analysis/coverage/advice.h"

enum {
    MOST_MUTANTS = 16
};

struct exchange {
    const char *token, *replacement;
    enum opcode opcode, mutated;
};

/* Longer tokens first. The operands of `>` are swapped, and `x - 1` may have become `x + -1`. */
static const struct exchange exchanges[] = {
    {"==", "!=", OP_EQUAL, OP_NOT_EQUAL}, {"!=", "==", OP_NOT_EQUAL, OP_EQUAL},
    {"<=", "<", OP_LESS_EQUAL, OP_LESS},  {">=", ">", OP_LESS_EQUAL, OP_LESS},
    {"++", "--", OP_ADD, OP_SUBTRACT},    {"--", "++", OP_SUBTRACT, OP_ADD},
    {"--", "++", OP_ADD, OP_SUBTRACT},    {"+=", "-=", OP_ADD, OP_SUBTRACT},
    {"-=", "+=", OP_SUBTRACT, OP_ADD},    {"-=", "+=", OP_ADD, OP_SUBTRACT},
    {"<", "<=", OP_LESS, OP_LESS_EQUAL},  {">", ">=", OP_LESS, OP_LESS_EQUAL},
    {"+", "-", OP_ADD, OP_SUBTRACT},      {"-", "+", OP_SUBTRACT, OP_ADD},
    {"-", "+", OP_ADD, OP_SUBTRACT},
};

struct mutator {
    const struct study *study;
    const struct unit *unit;
    const struct shape *shape;
    char **lines;
    const struct execution *original; /* its short runs, once they are needed */
    uint32_t tried;
};

static const char *line_of(const struct mutator *mutator, const struct operation *operation)
{
    struct position position = operation->position;
    return position.file == mutator->unit->header.source && position.line && position.column &&
                   position.line <= g_strv_length(mutator->lines) &&
                   position.column <= strlen(mutator->lines[position.line - 1])
               ? mutator->lines[position.line - 1]
               : NULL;
}

static bool is_constant(const struct unit *unit, variable_id variable)
{
    return unit_variable(unit, variable)->storage == STORAGE_CONSTANT;
}

/* GCC moves a constant to the right, and `1 - x` is not `x - 1`. */
static bool has_source_order(const struct mutator *mutator, const struct operation *operation,
                             const struct exchange *exchange, const char *rest)
{
    if (exchange->mutated != OP_SUBTRACT || strlen(exchange->token) == 2)
        return true;
    if (!is_constant(mutator->unit, operation->operands[1]))
        return *exchange->token == '+' && !is_constant(mutator->unit, operation->operands[0]);
    return g_regex_match_simple("^\\s*[0-9]+[uUlL]*\\s*[;,)\\]]", rest, G_REGEX_RAW, 0);
}

static const struct exchange *exchange_for(const struct mutator *mutator,
                                           const struct operation *operation, const char *text)
{
    if (unit_type_of(mutator->unit, operation->operands[0])->kind != TYPE_INTEGER)
        return NULL;
    for (size_t index = 0; index < G_N_ELEMENTS(exchanges); index++) {
        const struct exchange *exchange = &exchanges[index];
        const char *rest = text + strlen(exchange->token);
        if (exchange->opcode == operation->opcode && g_str_has_prefix(text, exchange->token) &&
            !(*rest && strchr("<>=+-", *rest)) &&
            has_source_order(mutator, operation, exchange, rest))
            return exchange;
    }
    return NULL;
}

static const char *try_mutant(struct mutator *mutator)
{
    const struct study *study = mutator->study;
    mutator->tried++;
    if (!keeps_proofs(study, execution_of_function(study->symbolic, study->function)))
        return NULL;
    return find_difference(study, mutator->original, short_runs(study));
}

static enum opcode fits_test_of(enum opcode opcode)
{
    return opcode <= OP_MULTIPLY ? OP_ADD_FITS + (opcode - OP_ADD) : OP_NOTHING;
}

/* The operation's test for overflow changes with it. */
static struct mutant try_exchange(struct mutator *mutator, struct operation *operation,
                                  const char *line)
{
    const char *text = line + operation->position.column - 1;
    const struct exchange *exchange = exchange_for(mutator, operation, text);
    struct operation *test = NULL;
    FOR_EACH(location_id, location, mutator->shape->order) {
        struct operation *other = unit_operation(mutator->unit, *location);
        if (!exchange || other == operation ||
            memcmp(&other->position, &operation->position, sizeof other->position) != 0)
            continue;
        if (other->opcode == operation->opcode)
            exchange = NULL;
        else if (other->opcode && other->opcode == fits_test_of(operation->opcode))
            test = other;
    }
    if (!exchange)
        return (struct mutant){0};
    operation->opcode = exchange->mutated;
    if (test)
        test->opcode = fits_test_of(exchange->mutated);
    const char *difference = try_mutant(mutator);
    operation->opcode = exchange->opcode;
    if (test)
        test->opcode = fits_test_of(exchange->opcode);
    struct symbolic *symbolic = mutator->study->symbolic;
    return (struct mutant){difference ? operation->position.line : 0,
                           symbolic_text(symbolic, "%s", line),
                           symbolic_text(symbolic, "%.*s%s%s", (int)(text - line), line,
                                         exchange->replacement, text + strlen(exchange->token)),
                           difference};
}

static bool writes(const struct unit *unit, const struct operation *operation)
{
    return (operation->opcode >= OP_STORE && operation->opcode <= OP_SCRAMBLE) ||
           operation->opcode == OP_CALL || unit_variable(unit, operation->result)->name;
}

/* Of a line that is one assignment to memory or to a global, and does nothing else. */
static struct mutant try_deletion(struct mutator *mutator, struct operation *operation,
                                  const char *line)
{
    static const char statement[] =
        "^\\s*\\**\\w+(\\.\\w+|->\\w+|\\[[^][]*\\])*\\s*[-+*/|&^]?=[^;={}]*;\\s*$";
    uint32_t writers = 0;
    FOR_EACH(location_id, location, mutator->shape->order) {
        const struct operation *other = unit_operation(mutator->unit, *location);
        writers += other->position.line == operation->position.line && writes(mutator->unit, other);
    }
    bool is_outside = operation->opcode == OP_STORE ||
                      (operation->result &&
                       unit_variable(mutator->unit, operation->result)->storage == STORAGE_GLOBAL);
    if (!is_outside || writers != 1 || !g_regex_match_simple(statement, line, G_REGEX_RAW, 0))
        return (struct mutant){0};
    struct operation kept = *operation;
    *operation = (struct operation){OP_NOTHING, .next = kept.next, .position = kept.position};
    const char *difference = try_mutant(mutator);
    *operation = kept;
    struct symbolic *symbolic = mutator->study->symbolic;
    return (struct mutant){difference ? kept.position.line : 0, symbolic_text(symbolic, "%s", line),
                           symbolic_text(symbolic, "%.*s;", (int)strspn(line, " \t"), line),
                           difference};
}

/* The clauses must leave some output open. All else must be proved, or a mutant might fail where
   the original only lacks a proof. */
static bool may_have_mutant(const struct study *study)
{
    bool has_gap = false;
    FOR_EACH_ITEM(const struct program_fact, fact, study->facts)
    {
        if (fact->kind <= FACT_USE_CASE && fact->status > FACT_COVERED)
            return false;
        has_gap |= fact->kind == FACT_POSTCONDITION && fact->status > FACT_COVERED && fact->output;
    }
    return has_gap && draft_contract(study);
}

struct mutant find_mutant(const struct study *study, const char *source)
{
    struct symbolic *symbolic = study->symbolic;
    struct mutant found = {0};
    if (!may_have_mutant(study))
        return found;
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", source, G_REGEX_RAW, 0);
    struct mutator mutator = {
        study, symbolic->unit,
        g_hash_table_lookup(symbolic->shapes, GUINT_TO_POINTER(study->function)), lines,
        .original = short_runs(study)};
    FOR_EACH(location_id, location, mutator.shape->order) {
        struct operation *operation = unit_operation(mutator.unit, *location);
        if (found.line || mutator.tried >= MOST_MUTANTS || !budget_left(&symbolic->budget))
            break;
        const char *line = line_of(&mutator, operation);
        if (line)
            found = try_exchange(&mutator, operation, line);
        if (line && !found.line)
            found = try_deletion(&mutator, operation, line);
    }
    return found;
}
