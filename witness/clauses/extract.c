#include "witness/clauses/extract.h"

#include <string.h>

#include "witness/clauses/to_c.h"
#include "witness/convert.h"
#include "witness/locate.h"

struct extraction {
    struct witness *witness;
    const struct unit *unit;
    const struct outline *outline;
    bool is_graphml;
    GArray *definitions; /* of struct logic_definition */
    GPtrArray *notes;
    const struct annotation *comment; /* the one at hand, */
    struct acsl_annotation *syntax;   /* and its tree */
};

/* Where a clause is to hold. */
struct spot {
    enum invariant_kind kind;
    uint32_t token;
    struct destination destination;
};

static void note(struct extraction *extraction, uint32_t offset, const char *text)
{
    struct position at = extraction->comment->position;
    const char *comment = unit_string(extraction->unit, extraction->comment->text);
    for (uint32_t index = 0; index < offset && comment[index]; index++) {
        at.line += comment[index] == '\n';
        at.column = comment[index] == '\n' ? 1 : at.column + 1;
    }
    char *line = g_strdup_printf("%s:%u:%u: note: %s [vouch-extract]",
                                 unit_string(extraction->unit, at.file), at.line, at.column, text);
    if (g_ptr_array_find_with_equal_func(extraction->notes, line, g_str_equal, NULL))
        g_free(line);
    else
        g_ptr_array_add(extraction->notes, line);
}

static void leave_out(struct extraction *extraction, const struct acsl_node *clause,
                      const struct acsl_node *part, const char *reason)
{
    g_autofree char *printed = acsl_print(part);
    if (g_str_has_suffix(printed, ";"))
        printed[strlen(printed) - 1] = '\0';
    g_autofree char *text = g_strdup_printf("'%s%s%.200s' is left out: %s",
                                            part == clause ? "" : acsl_keyword(clause->kind),
                                            part == clause ? "" : " ", printed, reason);
    note(extraction, clause->offset, text);
}

static uint32_t token_at_position(const struct extraction *extraction, struct position at)
{
    struct place place = {(char *)unit_string(extraction->unit, at.file), at.line, at.column};
    uint32_t line = source_physical_line(extraction->outline->source, &place, NULL);
    uint32_t token = c_token_from_line(extraction->outline->tokens, line);
    while (line && outline_token(extraction->outline, token)->line == line &&
           outline_token(extraction->outline, token)->byte_column < at.column)
        token++;
    return line ? token : 0;
}

static bool graphml_can_name(const struct extraction *extraction,
                             const struct witness_invariant *invariant)
{
    struct witness *trial = witness_new();
    witness_add_node(trial, (struct witness_node){.is_entry = true});
    bool can = automaton_add_invariant(trial, extraction->outline, invariant);
    witness_free(trial);
    return can;
}

/* A place has one invariant, since GraphML would read two as alternatives. */
static const char *add_invariant(struct extraction *extraction, const struct spot *spot,
                                 const char *expression)
{
    struct witness_invariant fresh = {spot->kind,
                                      location_of_token(extraction->outline, spot->token),
                                      g_strdup(expression), NULL};
    GArray *invariants = extraction->witness->invariants;
    g_array_append_val(invariants, fresh);
    for (guint index = 0; index + 1 < invariants->len; index++) {
        struct witness_invariant *earlier =
            &g_array_index(invariants, struct witness_invariant, index);
        if (earlier->kind != fresh.kind || earlier->location.line != fresh.location.line ||
            earlier->location.column != fresh.location.column)
            continue;
        g_autofree char *value = earlier->value;
        earlier->value = g_strjoin(" && ", value, expression, NULL);
        g_array_set_size(invariants, invariants->len - 1);
        return NULL;
    }
    if (!extraction->is_graphml || graphml_can_name(extraction, &fresh))
        return NULL;
    g_array_set_size(invariants, invariants->len - 1);
    return "GraphML cannot name its place; YAML can";
}

/* Each conjunct stands alone, so that one which C cannot express does not take the others along. */
static void add_conjuncts(struct extraction *extraction, const struct spot *spot,
                          const struct acsl_node *clause, struct acsl_node *premise,
                          struct acsl_node *part)
{
    if (acsl_is(part, ACSL_BINARY, "&&")) {
        add_conjuncts(extraction, spot, clause, premise, acsl_child(part, 0));
        add_conjuncts(extraction, spot, clause, premise, acsl_child(part, 1));
        return;
    }
    const struct acsl_node *claim =
        premise ? acsl_node_new(extraction->syntax, ACSL_BINARY, "==>", premise, part) : part;
    g_autofree char *refusal = NULL;
    g_autofree char *expression = predicate_to_c(&spot->destination, claim, &refusal);
    const char *reason = expression ? add_invariant(extraction, spot, expression) : refusal;
    if (reason)
        leave_out(extraction, clause, part, reason);
}

static struct spot spot_at(const struct extraction *extraction, enum invariant_kind kind,
                           uint32_t token)
{
    return (struct spot){
        kind,
        token,
        {extraction->unit, extraction->comment, .definitions = extraction->definitions}};
}

static void add_clause(struct extraction *extraction, const struct spot *spot,
                       const struct acsl_node *clause, struct acsl_node *premise)
{
    const struct outline *outline = extraction->outline;
    if (!token_suits(outline, spot->token, invariant_anchor(spot->kind)))
        leave_out(extraction, clause, clause, "it does not stand before a statement of this file");
    else if (outline_owner(outline, spot->token)->kind == STATEMENT_LABEL)
        leave_out(extraction, clause, clause,
                  "a witness would claim it for the jumps to the label too");
    else
        add_conjuncts(extraction, spot, clause, premise, acsl_child(clause, 0));
}

static bool mentions_variable_from(const struct extraction *extraction,
                                   const struct statement *block)
{
    const struct unit *unit = extraction->unit;
    struct span bindings = extraction->comment->bindings;
    for (uint32_t index = 0; index < bindings.count; index++) {
        const struct word_binding *binding = unit_word_binding(unit, bindings.first + index);
        if (binding->kind != BINDING_VARIABLE && binding->kind != BINDING_OBJECT)
            continue;
        const struct variable *variable = unit_variable(unit, binding->value);
        uint32_t declared = token_at_position(
            extraction, variable->value_object ? unit_object(unit, variable->value_object)->position
                                               : variable->position);
        if (declared > block->first && declared < block->last)
            return true;
    }
    return false;
}

/* An assertion that ends the body of a `do` loop is what a witness calls that loop's invariant. */
static struct spot spot_of_assertion(const struct extraction *extraction, uint32_t token)
{
    const struct outline *outline = extraction->outline;
    const struct statement *block = outline_owner(outline, token);
    const struct statement *loop = outline_statement(outline, block->parent);
    bool ends_round = !extraction->is_graphml && block->kind == STATEMENT_BLOCK &&
                      block->last == token && loop->kind == STATEMENT_DO &&
                      !mentions_variable_from(extraction, block);
    for (uint32_t inner = block->first; ends_round && inner < block->last; inner++)
        ends_round = !c_token_is(outline->tokens, inner, "continue");
    return ends_round ? spot_at(extraction, INVARIANT_LOOP, loop->first)
                      : spot_at(extraction, INVARIANT_LOCATION, token);
}

/* The start of a statement, or of what it holds if it is a block. */
static uint32_t start_within(const struct outline *outline, const struct statement *body)
{
    const struct statement *first = outline_statement(outline, body->child);
    return body->kind == STATEMENT_BLOCK && first->kind && first->kind != STATEMENT_LABEL
               ? first->first
               : body->first;
}

/* ACSL's invariant of a `do` loop holds where the body starts. */
static struct spot spot_of_invariant(const struct extraction *extraction, uint32_t token)
{
    const struct statement *loop = outline_owner(extraction->outline, token);
    if (loop->kind != STATEMENT_DO)
        return spot_at(extraction, INVARIANT_LOOP, token);
    return spot_at(
        extraction, INVARIANT_LOCATION,
        start_within(extraction->outline, outline_statement(extraction->outline, loop->child)));
}

/* NULL if it may have an effect: a word before a parenthesis is a call, unless it is sizeof. */
static char *returned_expression(const struct outline *outline, const struct statement *exit)
{
    for (uint32_t token = exit->first + 1; token < exit->last; token++) {
        bool follows_operand = token > exit->first + 1 &&
                               !c_token_is(outline->tokens, token - 1, "sizeof") &&
                               (outline_token(outline, token - 1)->kind == LEXEME_WORD ||
                                c_token_is(outline->tokens, token - 1, ") ]"));
        if (c_token_is(outline->tokens, token, "++ -- { " ASSIGNMENT_OPERATORS) ||
            (follows_operand && c_token_is(outline->tokens, token, "(")))
            return NULL;
    }
    return c_tokens_spell(outline->tokens, exit->first + 1, exit->last - 1);
}

static void add_postcondition(struct extraction *extraction, uint32_t definition,
                              const struct acsl_node *clause, struct acsl_node *premise)
{
    const struct outline *outline = extraction->outline;
    const struct statement *body =
        outline_statement(outline, outline_definition(outline, definition)->body);
    struct spot spot = spot_at(extraction, INVARIANT_LOCATION, body->last);
    spot.destination.is_exit = true;
    bool has_exit = false;
    FOR_EACH(const struct statement, exit, outline->statements) {
        if (exit->kind != STATEMENT_RETURN || exit->definition != definition)
            continue;
        g_autofree char *result = returned_expression(outline, exit);
        struct spot before = spot;
        before.token = exit->first;
        before.destination.result = result && *result ? result : NULL;
        has_exit = true;
        if (result)
            add_clause(extraction, &before, clause, premise);
        else
            leave_out(extraction, clause, clause,
                      "it may not hold yet before a 'return' that calls or assigns");
    }
    const struct function *function =
        unit_function(extraction->unit, extraction->comment->function);
    const struct statement *last = outline_owner(outline, body->last - 1);
    bool ends_in_return =
        last->kind == STATEMENT_RETURN && outline_statement(outline, last->parent) == body;
    if (!has_exit ||
        (!ends_in_return && !function->result_type && !(function->flags & FUNCTION_RETURNS_OBJECT)))
        add_clause(extraction, &spot, clause, premise);
}

static void add_contract_clause(struct extraction *extraction, const struct acsl_node *clause,
                                struct acsl_node *premise)
{
    const struct outline *outline = extraction->outline;
    const struct function *function =
        unit_function(extraction->unit, extraction->comment->function);
    uint32_t definition =
        outline_find_definition(outline, unit_string(extraction->unit, function->name));
    if (!definition || !function->entry) {
        leave_out(extraction, clause, clause, "this file has no body for the function");
    } else if (clause->kind == ACSL_ENSURES) {
        add_postcondition(
            extraction, definition, clause,
            premise ? acsl_node_new(extraction->syntax, ACSL_CALL, "\\old", premise, NULL) : NULL);
    } else {
        struct spot spot = spot_at(
            extraction, INVARIANT_LOCATION,
            start_within(outline, outline_statement(
                                      outline, outline_definition(outline, definition)->body)));
        spot.destination.is_entry = true;
        add_clause(extraction, &spot, clause, premise);
    }
}

static struct acsl_node *assumptions_of(struct extraction *extraction,
                                        const struct acsl_node *behavior)
{
    struct acsl_node *all = NULL;
    for (uint32_t index = 0; index < behavior->children->len; index++) {
        const struct acsl_node *clause = acsl_child(behavior, index);
        if (clause->kind == ACSL_ASSUMES)
            all = all ? acsl_node_new(extraction->syntax, ACSL_BINARY, "&&", all,
                                      acsl_child(clause, 0))
                      : acsl_child(clause, 0);
    }
    return all;
}

static void extract_clause(struct extraction *extraction, const struct acsl_node *clause,
                           struct acsl_node *premise)
{
    enum acsl_kind kind = clause->kind;
    enum annotation_place place = extraction->comment->place;
    uint32_t token = token_at_position(extraction, extraction->comment->position);
    if (kind == ACSL_LOGIC || kind == ACSL_PREDICATE || (kind == ACSL_ASSUMES && premise))
        return;
    if (kind == ACSL_BEHAVIOR || kind == ACSL_AXIOMATIC) {
        for (uint32_t index = 0; index < clause->children->len; index++)
            extract_clause(extraction, acsl_child(clause, index),
                           assumptions_of(extraction, clause));
    } else if ((kind == ACSL_REQUIRES || kind == ACSL_ENSURES) && place == ANNOTATION_CONTRACT) {
        add_contract_clause(extraction, clause, premise);
    } else if (((kind == ACSL_ASSERT || kind == ACSL_CHECK) && place == ANNOTATION_STATEMENT) ||
               (kind == ACSL_LOOP_INVARIANT && place == ANNOTATION_LOOP)) {
        struct spot spot = (kind == ACSL_LOOP_INVARIANT ? spot_of_invariant
                                                        : spot_of_assertion)(extraction, token);
        add_clause(extraction, &spot, clause, NULL);
    } else {
        bool is_misplaced =
            kind == ACSL_LOOP_INVARIANT || (kind <= ACSL_ENSURES && kind != ACSL_ADMIT);
        leave_out(extraction, clause, clause,
                  is_misplaced ? "it cannot stand here" : "a witness has no such clause");
    }
}

static void gather_definitions(struct extraction *extraction, const GPtrArray *clauses,
                               const struct annotation *scope)
{
    for (guint index = 0; index < clauses->len; index++) {
        struct logic_definition definition = {clauses->pdata[index], scope};
        if (definition.node->kind == ACSL_AXIOMATIC)
            gather_definitions(extraction, definition.node->children, scope);
        if (definition.node->kind == ACSL_LOGIC || definition.node->kind == ACSL_PREDICATE)
            g_array_append_val(extraction->definitions, definition);
    }
}

static void extract_comment(struct extraction *extraction, const struct annotation *comment)
{
    struct translation names = {.unit = extraction->unit, .scope = comment};
    struct acsl_context context = translation_context(&names);
    struct acsl_annotation *syntax =
        acsl_parse(unit_string(extraction->unit, comment->text), &context);
    extraction->comment = comment;
    extraction->syntax = syntax;
    if (syntax->error) {
        g_autofree char *text = g_strconcat("this annotation is left out: ", syntax->error, NULL);
        note(extraction, syntax->error_offset, text);
    }
    gather_definitions(extraction, syntax->clauses, comment);
    for (guint index = 0; index < syntax->clauses->len; index++)
        extract_clause(extraction, syntax->clauses->pdata[index], NULL);
}

GPtrArray *extract_invariants(struct witness *witness, const struct unit *unit,
                              const struct outline *outline, bool is_graphml)
{
    g_autoptr(GArray) definitions = g_array_new(false, false, sizeof(struct logic_definition));
    g_autoptr(GPtrArray) trees =
        g_ptr_array_new_with_free_func((GDestroyNotify)acsl_annotation_free);
    struct extraction extraction = {witness,     unit,
                                    outline,     is_graphml,
                                    definitions, .notes = g_ptr_array_new_with_free_func(g_free)};
    FOR_EACH_ID(index, unit->annotations) {
        extract_comment(&extraction, unit_annotation(unit, index));
        g_ptr_array_add(trees, extraction.syntax);
    }
    for (guint index = 0; is_graphml && index < witness->invariants->len; index++)
        automaton_add_invariant(
            witness, outline, &g_array_index(witness->invariants, struct witness_invariant, index));
    return extraction.notes;
}
