/* Where an execution starts and ends: any arguments, the `requires`, and the `ensures`. */
#include "analysis/sequent/runner.h"

static struct runner begin(struct symbolic *symbolic, struct path **path)
{
    struct execution execution = {symbolic,
                                  .goals = symbolic_list(symbolic),
                                  .exits = symbolic_list(symbolic),
                                  .visits = symbolic_list(symbolic),
                                  .skipped = symbolic_table(symbolic),
                                  .usable_facts = UINT32_MAX};
    struct path start = {.values = symbolic_table(symbolic), .epoch = ENTRY_EPOCH};
    *path = symbolic_keep(symbolic, &start, sizeof start);
    return (struct runner){symbolic, symbolic->unit,
                           symbolic_keep(symbolic, &execution, sizeof execution),
                           .flags = symbolic_table(symbolic)};
}

/* A parameter that lives in memory has no name, and is first copied to the object that has it. */
static void name_parameter(const struct runner *runner, function_id function, variable_id parameter,
                           struct version *version)
{
    FOR_EACH(location_id, location, runner_shape(runner, function)->order) {
        const struct operation *write = unit_operation(runner->unit, *location);
        if ((write->opcode != OP_STORE && write->opcode != OP_COPY) ||
            write->operands[1] != parameter)
            continue;
        const struct object *object = unit_object(
            runner->unit, contracts_local_target(runner->symbolic->contracts, write->operands[0]));
        if (object->name)
            version->name = unit_string(runner->unit, object->name);
        if (object->name && write->opcode == OP_COPY) {
            version->notation = NOTATION_ADDRESS;
            version->target = object->type;
        }
        return;
    }
}

static form any_argument(struct runner *runner, struct path *path, function_id function,
                         uint32_t index)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct function *record = unit_function(runner->unit, function);
    variable_id parameter = unit_list_item(runner->unit, record->parameters, index);
    form argument = runner_new_version(runner, parameter, VERSION_ENTRY);
    struct version *version = form_version(symbolic, argument);
    if (!index && record->flags & FUNCTION_RETURNS_OBJECT) {
        version->name = "\\result";
        version->notation = NOTATION_ADDRESS;
        if (runner->contract)
            version->target =
                unit_word_binding(runner->unit, runner->contract->annotation->bindings.first)->type;
    } else if (record->flags & FUNCTION_VARIADIC && index + 1 == record->parameters.count) {
        version->name = "variadic_arguments";
    } else if (!runner_name(runner, parameter)) {
        version->name = symbolic_text(symbolic, "argument_%u", index + 1);
        name_parameter(runner, function, parameter, version);
    }
    if (version->notation == NOTATION_ADDRESS)
        path_assume(
            runner, path,
            form_validity(symbolic, FORMULA_WRITABLE, argument,
                          form_number(symbolic, unit_type(runner->unit, version->target)->size),
                          ENTRY_EPOCH),
            GIVEN_ASSUMPTION, "passed by value", 0);
    return argument;
}

/* Whether every run of the function is the start of the program. */
static bool starts_program(const struct runner *runner, function_id function)
{
    const struct unit *unit = runner->unit;
    function_id harness = 0;
    FOR_EACH(const struct entry_point, entry, runner->symbolic->program->entries)
        if (entry->function == function && function == unit_find_function(unit, "main"))
            harness = entry->harness;
    uint32_t calls = 0;
    FOR_EACH(const struct operation, operation, unit->operations)
        calls += operation->opcode == OP_CALL && unit_callee(unit, operation) == function;
    FOR_EACH(const struct function, other, unit->functions)
        calls += (other->flags & FUNCTION_CONSTRUCTOR) != 0;
    return harness && harness < unit->functions->len && calls == 1;
}

static void start_globals(struct runner *runner, struct path *path, bool are_initial)
{
    struct symbolic *symbolic = runner->symbolic;
    FOR_EACH_ID(variable, symbolic->contracts->outline.variables) {
        const struct variable *record = unit_variable(runner->unit, variable);
        if (record->storage != STORAGE_GLOBAL || !symbolic->survey.is_assigned[variable])
            continue;
        if (are_initial && !record->linkage)
            runner_assign(runner, path, variable, runner_constant(symbolic, record));
        else
            path_set(path, variable, runner_new_version(runner, variable, VERSION_ENTRY));
    }
}

static void start_contract(struct runner *runner, struct path *path)
{
    const struct call_frame *frame = runner->execution->frame;
    FOR_EACH(const struct clause, clause, runner->contract->requires)
        path_assume(runner, path, runner_read(runner, frame, path, clause->formula), GIVEN_REQUIRES,
                    "requires", clause->position.line);
    runner_run_clauses(runner, frame, path, runner->contract->claims);
    runner->duties = runner_fences(runner, frame, path, runner->contract);
}

static void confirm_postconditions(struct runner *runner)
{
    const struct execution *execution = runner->execution;
    for (guint index = 0; index < execution->exits->len; index++) {
        struct path end = *(const struct path *)execution->exits->pdata[index];
        type_id type = unit_function(runner->unit, execution->frame->function)->result_type;
        runner->line = unit_operation(runner->unit, end.exit)->position.line;
        if (type && !end.result)
            end.result = symbolic_add_version(
                runner->symbolic, (struct version){VERSION_UNINITIALISED, NOTATION_NAME, "\\result",
                                                   type, .line = runner->line});
        runner_run_clauses(runner, execution->frame, &end, runner->contract->ensures);
    }
}

struct execution *execution_of_function(struct symbolic *symbolic, function_id function)
{
    struct path *path;
    struct runner runner = begin(symbolic, &path);
    struct execution *execution = runner.execution;
    const struct function *record = unit_function(symbolic->unit, function);
    bool is_start = starts_program(&runner, function);
    runner.contract = specification_contract(symbolic->contracts->specification, function);
    runner.line = record->position.line;
    execution->starts_written = is_start || !symbolic->survey.is_called[function];
    start_globals(&runner, path, is_start);
    form *arguments = g_new0(form, record->parameters.count + 1);
    g_ptr_array_add(symbolic->owner, arguments);
    for (uint32_t index = 0; index < record->parameters.count; index++)
        arguments[index] = any_argument(&runner, path, function, index);
    if (is_start && arguments[0] && arguments[0]->sort == SORT_INTEGER)
        path_assume(&runner, path,
                    form_of(symbolic, FORMULA_LESS_EQUAL, form_number(symbolic, 1), arguments[0]),
                    GIVEN_ASSUMPTION, "the program's start", 0);
    execution->frame = runner_new_frame(&runner, NULL, function, arguments, path);
    if (symbolic->contracts->is_concurrent)
        execution->failure = "the program has threads or signal handlers";
    if (symbolic->survey.has_skewed_union)
        execution->failure = "the file has a union with a misaligned member";
    if (runner.contract)
        start_contract(&runner, path);
    execution->required = path_fork(symbolic, path);
    runner_run(&runner, execution->frame, path, execution->exits);
    if (runner.contract)
        confirm_postconditions(&runner);
    return execution;
}

struct execution *execution_of_lemma(struct symbolic *symbolic, uint32_t index)
{
    struct path *path;
    struct runner runner = begin(symbolic, &path);
    const struct clause *lemma =
        &g_array_index(symbolic->contracts->specification->facts, struct clause, index);
    const struct call_frame *frame = runner.execution->frame =
        runner_new_frame(&runner, NULL, 0, NULL, path);
    runner.execution->usable_facts = index;
    path_confirm(&runner, path, runner_read(&runner, frame, path, lemma->formula), lemma->check,
                 GIVEN_NONE, "the lemma holds");
    return runner.execution;
}
