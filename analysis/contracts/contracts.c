/* Where ACSL joins the steps of preparation. */
#include <string.h>

#include "analysis/contracts/weaver.h"

static void erase_markers(struct unit *unit)
{
    FOR_EACH(struct operation, operation, unit->operations)
        if (operation->opcode == OP_LABEL && operation->detail)
            *operation =
                (struct operation){.next = operation->next, .position = operation->position};
}

static void add_entry(struct preparation *preparation, function_id function)
{
    FOR_EACH(struct entry_point, entry, preparation->program->entries)
        if (entry->function == function)
            return;
    struct entry_point entry = {.function = function};
    g_array_append_val(preparation->program->entries, entry);
}

G_GNUC_PRINTF(2, 3)
static void list_assumption(const struct preparation *preparation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(preparation->program->assumptions, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static GArray *make_parameters(const struct emitter *out, const struct annotation *annotation,
                               uint64_t *result_size)
{
    struct unit *unit = out->unit;
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(variable_id));
    uint32_t flags = unit_function(unit, out->function)->flags;
    for (uint32_t index = 0; index <= annotation->bindings.count; index++) {
        bool is_past = index == annotation->bindings.count;
        struct word_binding binding =
            is_past ? (struct word_binding){0}
                    : *unit_word_binding(unit, annotation->bindings.first + index);
        const struct type *type = unit_type(unit, binding.type);
        bool is_hidden = is_past
                             ? flags & FUNCTION_VARIADIC
                             : binding.kind == BINDING_RESULT && flags & FUNCTION_RETURNS_OBJECT;
        if (is_hidden && !is_past)
            *result_size = type->size;
        if (binding.kind != BINDING_PARAMETER && !is_hidden)
            continue;
        bool is_scalar = type->kind >= TYPE_INTEGER && type->kind <= TYPE_POINTER;
        variable_id parameter =
            unit_temporary(unit, out->function, is_scalar ? binding.type : out->pointer);
        g_array_append_val(parameters, parameter);
    }
    return parameters;
}

/* A body that may do whatever the contract allows. Weaving adds its writes and its `ensures`. */
static void make_trusted_body(struct preparation *preparation, function_id function,
                              struct contract *contract)
{
    struct unit *unit = preparation->unit;
    struct function record = *unit_function(unit, function);
    struct emitter out = preparation->base;
    out.function = function;
    out.position = record.position;
    out = emitter_aside(&out);
    uint64_t result_size = 0;
    g_autoptr(GArray) list = make_parameters(&out, contract->annotation, &result_size);
    const variable_id *parameters = (const variable_id *)(void *)list->data;
    record.entry = out.end;
    record.linkage = 0;
    record.flags |= FUNCTION_SYNTHETIC;
    record.parameters = unit_add_list(unit, parameters, list->len);
    *unit_function(unit, function) = record;
    uint32_t limits =
        contract_footprint(contract) ? OUTSIDE_NO_CALLBACK | OUTSIDE_NO_FREE | OUTSIDE_NO_WRITE : 0;
    limits |= contract->frees_nothing ? OUTSIDE_NO_FREE : 0;
    emit_outside(&out, record.name, limits, parameters, list->len);
    if (result_size)
        emit(&out, (struct operation){.opcode = OP_SCRAMBLE,
                                      .operands = {parameters[0], emitter_size(&out, result_size)},
                                      .detail = ORIGIN_OUTSIDE,
                                      .text = record.name});
    variable_id result =
        record.result_type ? emit_havoc(&out, record.result_type, ORIGIN_OUTSIDE, record.name) : 0;
    emit(&out, (struct operation){.opcode = OP_RETURN, .operands = {result}});
}

static void trust(struct contract *contract)
{
    contract->is_trusted = true;
    FOR_EACH(struct clause, clause, contract->ensures)
        clause->check = 0;
    g_array_set_size(contract->claims, 0);
}

void contracts_start(struct preparation *preparation)
{
    struct unit *unit = preparation->unit;
    const struct options *options = preparation->options;
    if (unit->annotations->len > 1 && !(options->properties & PROPERTY_ACSL)) {
        erase_markers(unit);
        g_array_set_size(unit->annotations, 1);
    }
    /* Deduction also finds stated assumptions that contradict each other. */
    if (unit->annotations->len == 1 && !options->keeps_outline &&
        (options->svcomp || !unit_find_function(unit, "__VERIFIER_assume")))
        return;
    struct contracts *contracts = preparation->program->contracts = g_new0(struct contracts, 1);
    preparation->program->free_contracts = contracts_free;
    contracts->specification = specification_read(unit);
    contracts->call_checks = g_hash_table_new(NULL, NULL);
    contracts->write_checks = g_hash_table_new(NULL, NULL);
    contracts->about_writing = g_array_new(FALSE, FALSE, sizeof(check_id));
    contracts->probes = g_array_new(FALSE, FALSE, sizeof(struct probe));
    FOR_EACH_ID(function, unit->functions) {
        struct contract *contract = specification_contract(contracts->specification, function);
        if (contract && !unit_function(unit, function)->entry)
            make_trusted_body(preparation, function, contract);
        else if (contract && !options->entries && !options->svcomp)
            add_entry(preparation, function);
    }
}

/* A lemma is a function of its own that checks it. */
static void weave_fact(struct preparation *preparation, const struct clause *fact)
{
    struct unit *unit = preparation->unit;
    g_autofree char *name = g_strdup(unit_string(unit, fact->subject));
    name[strcspn(name, ":{")] = '\0';
    if (!fact->check) {
        list_assumption(preparation, "the %s at line %u holds", name, fact->position.line);
        return;
    }
    struct emitter out =
        emitter_new_function(&preparation->base, g_strdelimit(name, " ", '_'), fact->position);
    struct evaluation evaluation =
        evaluation_begin(preparation->program->contracts->specification->owner, &out, LABEL_HERE);
    unit_check(unit, fact->check)->function = out.function;
    evaluation_check(&evaluation,
                     fact->formula->flags & FORMULA_READS_MEMORY ? NULL : fact->formula,
                     fact->check);
    emit(&out, (struct operation){.opcode = OP_RETURN});
    add_entry(preparation, out.function);
}

/* Whether another file may call it, by its name or through its address. */
static bool is_offered(const struct preparation *preparation, function_id function)
{
    FOR_EACH(function_id, taken, preparation->address_taken)
        if (*taken == function)
            return true;
    return preparation->is_open &&
           unit_function(preparation->unit, function)->linkage & LINKAGE_EXPORTED;
}

static void list_what_is_trusted(struct preparation *preparation)
{
    const struct contracts *contracts = preparation->program->contracts;
    const struct unit *outline = &contracts->outline;
    g_autofree bool *reached = g_new0(bool, outline->functions->len);
    FOR_EACH(struct entry_point, entry, preparation->program->entries) {
        const struct contract *contract =
            specification_contract(contracts->specification, entry->function);
        mark_call_graph(outline, entry->harness ?: entry->function, reached);
        if (contract && contract->requires->len && is_offered(preparation, entry->function))
            list_assumption(preparation, "other files call '%s' as its contract requires",
                            unit_string(outline, unit_function(outline, entry->function)->name));
    }
    FOR_EACH_ID(function, outline->functions) {
        const struct contract *contract =
            specification_contract(contracts->specification, function);
        if (reached[function] && contract && contract->is_trusted)
            list_assumption(preparation, "'%s', which has no body here, keeps its contract",
                            unit_string(outline, unit_function(outline, function)->name));
    }
    FOR_EACH_ID(location, outline->operations) {
        const GArray *clauses = specification_statement(contracts->specification, location);
        for (guint index = 0; clauses && index < clauses->len; index++)
            if (g_array_index(clauses, struct clause, index).kind == ACSL_ADMIT)
                list_assumption(preparation, "what line %u admits is true",
                                g_array_index(clauses, struct clause, index).position.line);
    }
    list_assumption(preparation,
                    "accesses of one width are aligned, so that they never overlap in part");
}

/* Global variables may have moved into memory since the first reading. */
static void read_again(struct contracts *contracts, struct unit *unit)
{
    specification_free(contracts->specification);
    contracts->specification = specification_read(unit);
    FOR_EACH_ID(function, unit->functions) {
        struct contract *contract = specification_contract(contracts->specification, function);
        if (contract && unit_function(unit, function)->flags & FUNCTION_SYNTHETIC)
            trust(contract);
    }
}

void contracts_weave(struct preparation *preparation)
{
    struct contracts *contracts = preparation->program->contracts;
    struct unit *unit = preparation->unit;
    if (!contracts)
        return;
    read_again(contracts, unit);
    contracts->outline = *unit;
    contracts->outline.operations = g_array_copy(unit->operations);
    contracts->outline.functions = g_array_copy(unit->functions);
    contracts->outline.lists = g_array_copy(unit->lists);
    contracts->is_concurrent = preparation->concurrent->len || preparation->has_threads;
    changes_summarise(contracts);
    if (unit->annotations->len == 1)
        return;
    list_what_is_trusted(preparation);
    FOR_EACH_ID(function, contracts->outline.functions)
        if (unit_function(unit, function)->entry)
            weave_function(preparation, function);
    FOR_EACH(const struct clause, fact, contracts->specification->facts)
        weave_fact(preparation, fact);
    erase_markers(unit);
}

void contracts_assume(const struct preparation *preparation, struct emitter *out,
                      function_id function, const variable_id *arguments)
{
    const struct contracts *contracts = preparation->program->contracts;
    const struct contract *contract =
        contracts ? specification_contract(contracts->specification, function) : NULL;
    if (!contract)
        return;
    FOR_EACH(const struct clause, clause, contract->requires) {
        struct evaluation evaluation =
            evaluation_begin(contracts->specification->owner, out, LABEL_PRE);
        evaluation.arguments = arguments;
        evaluation.argument_count = unit_function(out->unit, function)->parameters.count;
        evaluation_assume(&evaluation, clause->formula);
    }
}

void contracts_free(struct contracts *contracts)
{
    for (guint index = 0; index < contracts->outline.functions->len; index++)
        g_array_unref(contracts->changes[index].variables);
    g_free(contracts->changes);
    g_free(contracts->definitions);
    g_array_unref(contracts->outline.operations);
    g_array_unref(contracts->outline.functions);
    g_array_unref(contracts->outline.lists);
    g_hash_table_unref(contracts->call_checks);
    g_hash_table_unref(contracts->write_checks);
    g_array_unref(contracts->probes);
    g_array_unref(contracts->about_writing);
    specification_free(contracts->specification);
    g_free(contracts);
}
