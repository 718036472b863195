/* Reads the annotations in order. Each is tried on a scratch record first, so that one with an
   error leaves nothing but its objection. */
#include <string.h>

#include "analysis/specification/reading.h"

enum {
    LONGEST_SUBJECT = 160
};

struct reader {
    struct specification *specification;
    struct unit *unit;
    location_id *markers, *heads; /* by annotation */
};

struct position reading_position(const struct unit *unit, const struct annotation *annotation,
                                 uint32_t offset)
{
    struct position position = annotation->position;
    const char *text = unit_string(unit, annotation->text);
    for (uint32_t index = 0; index < offset && text[index]; index++) {
        position.line += text[index] == '\n';
        position.column = text[index] == '\n' ? 1 : position.column + 1;
    }
    return position;
}

struct clause reading_clause(struct typing *typing, const struct acsl_node *node,
                             const struct formula *formula, bool is_checked)
{
    g_autofree char *printed = acsl_print(node);
    size_t length = strlen(printed) - 1;
    g_autofree char *subject = g_strdup_printf("%.*s%s", (int)MIN(length, LONGEST_SUBJECT), printed,
                                               length > LONGEST_SUBJECT ? "..." : "");
    struct clause clause = {formula, node->kind, unit_add_string(typing->unit, subject),
                            reading_position(typing->unit, typing->annotation, node->offset), 0};
    if (is_checked)
        clause.check =
            unit_add_check(typing->unit, (struct check){.kind = CHECK_CLAUSE,
                                                        .function = typing->annotation->function,
                                                        .subject = clause.subject,
                                                        .position = clause.position,
                                                        .statement = clause.position});
    return clause;
}

GArray *reading_new_clauses(void)
{
    return g_array_new(FALSE, TRUE, sizeof(struct clause));
}

void reading_misplaced(struct typing *typing, const struct acsl_node *node)
{
    bool is_contractual = (node->kind >= ACSL_REQUIRES && node->kind <= ACSL_DECREASES) ||
                          (node->kind >= ACSL_ASSIGNS && node->kind <= ACSL_DISJOINT);
    const char *place = "in a function's body";
    if (g_str_has_prefix(acsl_keyword(node->kind), "loop"))
        place = "directly before a loop, in a comment of loop clauses";
    else if (node->kind == ACSL_ASSUMES)
        place = "in a behavior";
    else if (node->kind >= ACSL_LOGIC)
        place = "at file scope, and not after a contract's clauses";
    else if (is_contractual && typing->annotation->place == ANNOTATION_STATEMENT)
        typing_refuse(typing, node, "a statement contract");
    else if (is_contractual)
        place = "directly before a function's declaration";
    typing_fail(typing, node, "'%s' must stand %s", acsl_keyword(node->kind), place);
}

static void read_declaration(struct typing *typing, const struct acsl_node *node)
{
    if (node->kind == ACSL_LOGIC || node->kind == ACSL_PREDICATE) {
        typing_define(typing, node, false);
    } else if (node->kind == ACSL_LEMMA || node->kind == ACSL_AXIOM) {
        struct clause fact =
            reading_clause(typing, node, typing_claim(typing, node), node->kind == ACSL_LEMMA);
        g_array_append_val(typing->specification->facts, fact);
    } else {
        for (uint32_t index = 0; index < node->children->len; index++)
            read_declaration(typing, acsl_child(node, index));
    }
}

/* An axiom that reads memory makes the functions declared beside it depend on memory. */
static void spread_memory(struct typing *typing, guint first_definition, guint first_fact)
{
    const GArray *facts = typing->specification->facts;
    bool reads_memory = false;
    for (guint index = first_fact; index < facts->len; index++)
        reads_memory |=
            g_array_index(facts, struct clause, index).formula->flags & FORMULA_READS_MEMORY;
    for (guint index = first_definition; index < typing->definitions->len; index++) {
        struct logic_function *function =
            g_array_index(typing->definitions, struct definition, index).function;
        if (function)
            function->reads_memory |= reads_memory;
    }
}

static void read_contract(struct typing *typing, uint32_t first)
{
    GHashTable *contracts = typing->specification->contracts;
    function_id function = typing->annotation->function;
    struct contract *scratch = contract_new(typing->annotation);
    struct contract *known = specification_contract(typing->specification, function);
    scratch->decreases = known ? known->decreases : scratch->decreases;
    contract_read(typing, scratch, first);
    if (!known && !typing->syntax->error) {
        g_hash_table_insert(contracts, GUINT_TO_POINTER(function), scratch);
        return;
    }
    contract_free(scratch);
    if (!typing->syntax->error)
        contract_read(typing, known, first);
}

static void read_at_file_scope(struct typing *typing)
{
    const GPtrArray *clauses = typing->syntax->clauses;
    GArray *facts = typing->specification->facts;
    guint definition_count = typing->definitions->len, fact_count = facts->len, first = 0;
    for (; first < clauses->len && ((struct acsl_node *)clauses->pdata[first])->kind >= ACSL_LOGIC;
         first++)
        read_declaration(typing, clauses->pdata[first]);
    spread_memory(typing, definition_count, fact_count);
    if (first < clauses->len && typing->annotation->function)
        read_contract(typing, first);
    else if (first < clauses->len)
        reading_misplaced(typing, clauses->pdata[first]);
    if (typing->syntax->error) {
        g_array_set_size(typing->definitions, definition_count);
        g_array_set_size(facts, fact_count);
    }
}

static void read_statement(struct typing *typing)
{
    g_autoptr(GArray) clauses = reading_new_clauses();
    for (uint32_t index = 0; index < typing->syntax->clauses->len; index++) {
        const struct acsl_node *node = typing->syntax->clauses->pdata[index];
        if (node->kind > ACSL_ADMIT) {
            reading_misplaced(typing, node);
            return;
        }
        struct clause clause = reading_clause(
            typing, node, typing_truth(typing, acsl_child(node, 0)), node->kind != ACSL_ADMIT);
        g_array_append_val(clauses, clause);
    }
    if (!typing->syntax->error && typing->site)
        g_hash_table_insert(typing->specification->statements, GUINT_TO_POINTER(typing->site),
                            g_steal_pointer(&clauses));
}

static struct loop_annotation *loop_new(const struct typing *typing)
{
    struct loop_annotation *loop = g_new(struct loop_annotation, 1);
    *loop = (struct loop_annotation){typing->annotation->function, typing->loop_entry, typing->site,
                                     .invariants = reading_new_clauses(),
                                     .write_checks = g_array_new(FALSE, FALSE, sizeof(check_id))};
    return loop;
}

static void loop_free(gpointer data)
{
    struct loop_annotation *loop = data;
    g_array_unref(loop->invariants);
    g_array_unref(loop->write_checks);
    g_clear_pointer(&loop->footprint.regions, g_array_unref);
    g_free(loop);
}

static void read_loop_clause(struct typing *typing, struct loop_annotation *loop,
                             const struct acsl_node *node)
{
    if (node->kind == ACSL_LOOP_INVARIANT) {
        struct clause clause =
            reading_clause(typing, node, typing_truth(typing, acsl_child(node, 0)), true);
        g_array_append_val(loop->invariants, clause);
    } else if (node->kind == ACSL_LOOP_VARIANT) {
        if (loop->variant.formula)
            typing_fail(typing, node, "the loop has a variant already");
        loop->variant =
            reading_clause(typing, node, typing_number(typing, acsl_child(node, 0)), true);
    } else if (node->kind == ACSL_LOOP_ASSIGNS) {
        if (!loop->footprint.regions)
            loop->footprint =
                (struct footprint){NULL, g_array_new(FALSE, TRUE, sizeof(struct region)),
                                   reading_clause(typing, node, NULL, true)};
        typing_locations(typing, node, loop->footprint.regions);
    } else {
        reading_misplaced(typing, node);
    }
}

static void read_loop_clauses(struct typing *typing, struct loop_annotation *loop)
{
    for (uint32_t index = 0; index < typing->syntax->clauses->len; index++)
        read_loop_clause(typing, loop, typing->syntax->clauses->pdata[index]);
}

/* Several comments before one loop have their markers in a row. The first stands for all. */
static uint32_t first_of_loop(const struct reader *reader, uint32_t number)
{
    while (reader->heads[number - 1] &&
           unit_operation(reader->unit, reader->heads[number - 1])->next == reader->heads[number])
        number--;
    /* The markers may also stand in the reverse order of their comments. */
    while (number + 1 < reader->unit->annotations->len && reader->heads[number + 1] &&
           unit_operation(reader->unit, reader->heads[number + 1])->next == reader->heads[number])
        number++;
    return number;
}

static void read_loop(const struct reader *reader, struct typing *typing, uint32_t number)
{
    number = first_of_loop(reader, number);
    typing->site = reader->heads[number];
    typing->loop_entry = reader->markers[number] ?: LABEL_PRE;
    if (typing->site && typing_can_avoid(reader->unit, typing->annotation->function,
                                         reader->markers[number], typing->site))
        typing_refuse(typing, typing->syntax->clauses->pdata[0],
                      "a loop that is entered by 'goto'");
    struct loop_annotation *known = specification_loop(typing->specification, typing->site);
    struct loop_annotation *scratch = loop_new(typing);
    scratch->variant = known ? known->variant : scratch->variant;
    read_loop_clauses(typing, scratch);
    if (!known && !typing->syntax->error && typing->site) {
        g_ptr_array_add(typing->specification->loops, scratch);
        return;
    }
    loop_free(scratch);
    if (known && !typing->syntax->error)
        read_loop_clauses(typing, known);
}

static const char *macro_of(void *data, const char *name)
{
    const struct typing *typing = data;
    const struct word_binding *binding =
        unit_find_binding(typing->unit, typing->annotation, name, true);
    return binding ? unit_string(typing->unit, binding->value) : NULL;
}

static bool is_typedef(void *data, const char *name)
{
    const struct typing *typing = data;
    const struct word_binding *binding =
        unit_find_binding(typing->unit, typing->annotation, name, false);
    return binding && binding->kind == BINDING_TYPE;
}

static void read_clauses(const struct reader *reader, struct typing *typing, uint32_t number)
{
    const struct acsl_node *first = typing->syntax->clauses->pdata[0];
    enum annotation_place place = typing->annotation->place;
    if (place == ANNOTATION_STATEMENT)
        read_statement(typing);
    else if (place == ANNOTATION_LOOP)
        read_loop(reader, typing, number);
    else if (place != ANNOTATION_MISPLACED)
        read_at_file_scope(typing);
    else if (g_str_has_prefix(acsl_keyword(first->kind), "loop"))
        reading_misplaced(typing, first);
    else
        typing_refuse(typing, first,
                      "an annotation in a directive or in code that is not modelled");
}

static void read_annotation(const struct reader *reader, uint32_t number)
{
    struct specification *specification = reader->specification;
    struct typing typing = {specification,
                            reader->unit,
                            specification->owner,
                            specification->definitions,
                            .annotation = unit_annotation(reader->unit, number),
                            .site = reader->markers[number]};
    struct acsl_annotation *syntax = typing.syntax =
        acsl_parse(unit_string(reader->unit, typing.annotation->text),
                   &(struct acsl_context){macro_of, is_typedef, &typing});
    g_ptr_array_add(specification->syntax, syntax);
    if (syntax->clauses->len)
        read_clauses(reader, &typing, number);
    if (!typing.annotation->text)
        acsl_fail(syntax, 0, "the compiler was given preprocessed text without comments");
    if (!syntax->error)
        return;
    struct objection objection = {
        reading_position(reader->unit, typing.annotation, syntax->error_offset),
        g_strdup_printf("%s, so this annotation is not checked", syntax->error)};
    g_array_append_val(specification->objections, objection);
}

struct specification *specification_read(struct unit *unit)
{
    struct specification *specification = g_new(struct specification, 1);
    *specification = (struct specification){
        .contracts = g_hash_table_new_full(NULL, NULL, NULL, contract_free),
        .statements = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .loops = g_ptr_array_new_with_free_func(loop_free),
        .facts = reading_new_clauses(),
        .objections = g_array_new(FALSE, FALSE, sizeof(struct objection)),
        .definitions = g_array_new(FALSE, FALSE, sizeof(struct definition)),
        .owner = g_ptr_array_new_with_free_func(g_free),
        .syntax = g_ptr_array_new_with_free_func((GDestroyNotify)acsl_annotation_free)};
    g_autofree location_id *markers = g_new0(location_id, unit->annotations->len);
    g_autofree location_id *heads = g_new0(location_id, unit->annotations->len);
    FOR_EACH_ID(location, unit->operations) {
        const struct operation *operation = unit_operation(unit, location);
        if (operation->opcode == OP_LABEL && operation->detail)
            (operation->operands[0] ? heads : markers)[operation->detail] = location;
    }
    struct reader reader = {specification, unit, markers, heads};
    FOR_EACH_ID(number, unit->annotations) {
        if (unit_annotation(unit, number)->place == ANNOTATION_BOUNDARY)
            g_array_set_size(specification->definitions, 0);
        else
            read_annotation(&reader, number);
    }
    return specification;
}

void specification_free(struct specification *specification)
{
    FOR_EACH(struct objection, objection, specification->objections)
        g_free(objection->text);
    g_hash_table_unref(specification->contracts);
    g_hash_table_unref(specification->statements);
    g_ptr_array_unref(specification->loops);
    g_array_unref(specification->facts);
    g_array_unref(specification->objections);
    g_array_unref(specification->definitions);
    g_ptr_array_unref(specification->owner);
    g_ptr_array_unref(specification->syntax);
    g_free(specification);
}

struct loop_annotation *specification_loop(const struct specification *specification,
                                           location_id head)
{
    for (guint index = 0; index < specification->loops->len; index++) {
        struct loop_annotation *loop = specification->loops->pdata[index];
        if (loop->head == head)
            return loop;
    }
    return NULL;
}

bool footprint_has_variable(const struct footprint *footprint, variable_id variable)
{
    FOR_EACH(const struct region, region, footprint->regions)
        if (region->variable == variable)
            return true;
    return false;
}
