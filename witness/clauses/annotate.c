#include "witness/clauses/annotate.h"

#include <string.h>

#include "analysis/cfa/flow.h"
#include "witness/clauses/comments.h"
#include "witness/clauses/from_c.h"
#include "witness/clauses/writes.h"
#include "witness/convert.h"
#include "witness/locate.h"
#include "witness/read.h"

struct claim {
    uint32_t token;       /* the clause stands before it */
    uint32_t scope_token; /* the names mean what they do before this one */
    bool is_loop_invariant;
    char *expression;
};

static void clear_claim(void *claim)
{
    g_free(((struct claim *)claim)->expression);
}

static void clear_addition(void *data)
{
    struct addition *addition = data;
    g_ptr_array_unref(addition->assertions);
    g_ptr_array_unref(addition->loop_clauses);
}

struct annotator *annotator_new(const struct outline *outline)
{
    struct annotator *annotator = g_new(struct annotator, 1);
    *annotator = (struct annotator){outline, g_array_new(false, false, sizeof(struct claim)),
                                    g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(annotator->claims, clear_claim);
    return annotator;
}

void annotator_free(struct annotator *annotator)
{
    g_array_unref(annotator->claims);
    g_ptr_array_unref(annotator->notes);
    g_free(annotator);
}

static void note(struct annotator *annotator, uint32_t line, const char *text)
{
    g_ptr_array_add(annotator->notes,
                    g_strdup_printf("%s:%u: note: %s [vouch-annotate]",
                                    annotator->outline->source->path, line, text));
}

static void leave_out(struct annotator *annotator, uint32_t line, const char *expression,
                      const char *reason)
{
    g_autofree char *bare = expression_for_comment(expression);
    g_autofree char *text =
        g_strdup_printf("the invariant '%.200s' is left out: %s", g_strchug(bare), reason);
    note(annotator, line, text);
}

/* ACSL's invariant of a `do` loop holds where the body starts, and a witness's where it ends. So
   the latter becomes an assertion there, which takes a block. 0 if there is none. */
static uint32_t place_of_loop_invariant(const struct outline *outline, const struct statement *loop)
{
    const struct statement *body = outline_statement(outline, loop->child);
    if (loop->kind != STATEMENT_DO)
        return loop->first;
    return body->kind == STATEMENT_BLOCK ? body->last : 0;
}

static void add_claim(struct annotator *annotator, enum invariant_kind kind, uint32_t token,
                      const char *expression)
{
    const struct statement *owner = outline_owner(annotator->outline, token);
    struct claim claim = {.token = token, .scope_token = token};
    if (kind == INVARIANT_LOOP) {
        claim.token = place_of_loop_invariant(annotator->outline, owner);
        claim.is_loop_invariant = claim.token == token;
    } else if (!owner->parent && owner->first == token) {
        claim.token = claim.scope_token = token + 1;
    }
    if (!claim.token) {
        leave_out(annotator, outline_token(annotator->outline, token)->line, expression,
                  "the body of this 'do' loop has no braces to hold an assertion");
        return;
    }
    claim.expression = g_strdup(expression);
    g_array_append_val(annotator->claims, claim);
}

static bool has_invariant(const struct outline *outline, const struct statement *loop)
{
    uint32_t place = place_of_loop_invariant(outline, loop);
    return comment_before_holds(outline, loop->first, "invariant") ||
           (place > loop->first && comment_before_holds(outline, place, "assert"));
}

bool has_bare_loop(const struct outline *outline)
{
    FOR_EACH(const struct statement, statement, outline->statements)
        if (statement_is_loop(statement) && !has_invariant(outline, statement))
            return true;
    return false;
}

void annotator_take_proof(struct annotator *annotator, const struct results *results)
{
    const struct outline *outline = annotator->outline;
    FOR_EACH(const struct loop_invariant, found, results->invariants) {
        uint32_t keyword = loop_at_place(outline, &found->place);
        const struct statement *loop = outline_owner(outline, keyword);
        if (statement_is_loop(loop) && !has_invariant(outline, loop))
            add_claim(annotator, INVARIANT_LOOP, loop->first, found->expression);
    }
}

/* `known` is the text that the witness's positions are taken to refer to. */
static void take_invariants(struct annotator *annotator, struct witness *witness,
                            const struct source *known)
{
    struct outline *outline = outline_new(known);
    if (witness->nodes->len) {
        g_array_set_size(witness->invariants, 0);
        invariants_from_automaton(witness, outline);
    }
    FOR_EACH(const struct witness_invariant, invariant, witness->invariants) {
        const struct witness_location *location = &invariant->location;
        enum anchor anchor = invariant_anchor(invariant->kind);
        uint32_t token = locate(outline, location, anchor);
        g_autofree char *missing = g_strdup_printf("its location is not %s", anchor_name(anchor));
        if (invariant->kind == INVARIANT_CONTRACT)
            note(annotator, location->line,
                 "a function contract is left out: only invariants are written");
        else if (!token || (location->function &&
                            !g_str_equal(location->function, outline_function_at(outline, token))))
            leave_out(annotator, location->line, invariant->value, missing);
        else
            add_claim(annotator, invariant->kind, token, invariant->value);
    }
    outline_free(outline);
}

/* How well the witness suits that text: its invariants have places, which are annotated already. */
static unsigned agreement(const struct outline *outline, struct witness *witness,
                          const struct source *known)
{
    struct annotator *trial = annotator_new(outline);
    take_invariants(trial, witness, known);
    unsigned points = 0;
    FOR_EACH(const struct claim, claim, trial->claims)
        points += 1 + comment_before_holds(outline, claim->token, "");
    annotator_free(trial);
    return points;
}

static void note_unplaced_nodes(struct annotator *annotator, const struct witness *witness)
{
    g_autofree bool *is_noted = g_new0(bool, witness->nodes->len);
    FOR_EACH(const struct witness_edge, edge, witness->edges) {
        const char *expression =
            g_array_index(witness->nodes, struct witness_node, edge->target).invariant;
        if (!expression || is_noted[edge->target])
            continue;
        is_noted[edge->target] = true;
        bool is_placed = g_strv_contains((const char *[]){"1", "true", NULL}, expression);
        FOR_EACH(const struct witness_invariant, invariant, witness->invariants)
            is_placed = is_placed || strstr(invariant->value, expression);
        if (!is_placed)
            leave_out(annotator, MAX(edge->start_line, 1), expression,
                      "its node stands for no one loop or statement");
    }
}

void annotator_take_witness(struct annotator *annotator, struct witness *witness)
{
    const struct outline *outline = annotator->outline;
    struct source *earlier = NULL;
    if (!witness_fits_source(witness, outline->source) &&
        !(earlier = source_before_comments(outline->source, witness))) {
        witness_note_stale_hash(witness, outline->source);
        earlier = source_without_comments(outline->source);
        if (agreement(outline, witness, earlier) <= agreement(outline, witness, outline->source))
            g_clear_pointer(&earlier, source_free);
    }
    take_invariants(annotator, witness, earlier ?: outline->source);
    note_unplaced_nodes(annotator, witness);
    source_free(earlier);
}

static GArray *additions_new(void)
{
    GArray *additions = g_array_new(false, false, sizeof(struct addition));
    g_array_set_clear_func(additions, clear_addition);
    return additions;
}

/* Takes over the clause, and drops it if the place is getting it already. */
static void add_clause(GArray *additions, uint32_t token, char *clause)
{
    guint index = additions->len;
    while (index && g_array_index(additions, struct addition, index - 1).token >= token)
        index--;
    if (index == additions->len ||
        g_array_index(additions, struct addition, index).token != token) {
        struct addition fresh = {token, g_ptr_array_new_with_free_func(g_free),
                                 g_ptr_array_new_with_free_func(g_free)};
        g_array_insert_val(additions, index, fresh);
    }
    const struct addition *addition = &g_array_index(additions, struct addition, index);
    GPtrArray *clauses =
        g_str_has_prefix(clause, "loop") ? addition->loop_clauses : addition->assertions;
    if (g_ptr_array_find_with_equal_func(clauses, clause, g_str_equal, NULL))
        g_free(clause);
    else
        g_ptr_array_add(clauses, clause);
}

static char *clause_for(const struct claim *claim, const char *predicate)
{
    return g_strdup_printf("%s %s;", claim->is_loop_invariant ? "loop invariant" : "assert",
                           predicate);
}

static char *probe_for(const struct claim *claim, uint32_t token)
{
    g_autofree char *words = expression_for_comment(claim->expression);
    g_autofree char *named = g_strdup_printf("vouch_probe_%u:%s", token, words);
    return clause_for(claim, named);
}

GBytes *annotator_probe(const struct annotator *annotator)
{
    g_autoptr(GArray) additions = additions_new();
    FOR_EACH(const struct claim, claim, annotator->claims) {
        add_clause(additions, claim->token, probe_for(claim, claim->token));
        add_clause(additions, claim->scope_token, probe_for(claim, claim->scope_token));
    }
    return text_with_comments(annotator->outline, additions, false);
}

static const struct annotation *find_probe(const struct unit *unit, const struct claim *claim,
                                           uint32_t token)
{
    g_autofree char *probe = probe_for(claim, token);
    FOR_EACH(const struct annotation, annotation, unit->annotations)
        if (annotation->place ==
                (claim->is_loop_invariant ? ANNOTATION_LOOP : ANNOTATION_STATEMENT) &&
            strstr(unit_string(unit, annotation->text), probe))
            return annotation;
    return NULL;
}

static bool bind_alike(const struct unit *unit, struct span left, struct span right)
{
    return left.count == right.count &&
           memcmp(unit_word_binding(unit, left.first), unit_word_binding(unit, right.first),
                  left.count * sizeof(struct word_binding)) == 0;
}

static char *predicates_of(const struct claim *claim, const struct unit *probed, char **refusal)
{
    const struct annotation *here = find_probe(probed, claim, claim->token);
    const struct annotation *scope = find_probe(probed, claim, claim->scope_token);
    if (!here || !scope)
        *refusal = g_strdup("an annotation would not be read there");
    else if (!bind_alike(probed, here->bindings, scope->bindings))
        *refusal = g_strdup("the loop's body declares one of its names");
    return *refusal ? NULL : predicates_from_c(probed, scope, claim->expression, refusal);
}

static void add_predicates(struct annotator *annotator, const struct claim *claim,
                           const struct unit *probed, GArray *additions)
{
    g_autofree char *refusal = NULL;
    g_autofree char *predicates = predicates_of(claim, probed, &refusal);
    if (!predicates)
        leave_out(annotator, outline_token(annotator->outline, claim->scope_token)->line,
                  claim->expression, refusal);
    g_auto(GStrv) lines = g_strsplit(predicates ?: "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *clause = clause_for(claim, *line);
        if (!comment_before_holds(annotator->outline, claim->token, clause))
            add_clause(additions, claim->token, g_steal_pointer(&clause));
    }
}

static char *locations_of_loop(const struct outline *outline, const struct unit *unit,
                               uint32_t token)
{
    function_id function = unit_find_function(unit, outline_function_at(outline, token));
    if (!unit_function(unit, function)->entry)
        return NULL;
    g_autoptr(GArray) locations = flow_locations(unit, function);
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        struct position at = operation->position;
        struct place place = {(char *)unit_string(unit, at.file), at.line, at.column};
        if (operation->opcode == OP_LOOP && loop_at_place(outline, &place) == token)
            return locations_written_by(unit, function, *location);
    }
    return NULL;
}

GBytes *annotator_finish(struct annotator *annotator, const struct unit *plain,
                         const struct unit *probed)
{
    const struct outline *outline = annotator->outline;
    g_autoptr(GArray) additions = additions_new();
    FOR_EACH(const struct claim, claim, annotator->claims)
        add_predicates(annotator, claim, probed, additions);
    FOR_EACH(const struct addition, addition, additions) {
        if (!addition->loop_clauses->len ||
            comment_before_holds(outline, addition->token, "assigns"))
            continue;
        g_autofree char *locations = locations_of_loop(outline, plain, addition->token);
        if (locations)
            g_ptr_array_add(addition->loop_clauses, g_strdup_printf("loop assigns %s;", locations));
        else
            note(annotator, outline_token(outline, addition->token)->line,
                 "this loop gets no 'loop assigns': it may write something that has no name here");
    }
    return text_with_comments(outline, additions, true);
}
