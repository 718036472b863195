/* A call is replaced by its contract, followed, or known only by what it may change. */
#include <string.h>

#include "analysis/sequent/runner.h"

enum {
    DEEPEST_FOLLOWING = 5,
    LARGEST_FOLLOWED = 250 /* operations, with those of its callees */
};

static const char *function_name(const struct runner *runner, function_id function)
{
    return unit_string(runner->unit, unit_function(runner->unit, function)->name);
}

static const char *call_text(struct runner *runner, const char *name)
{
    return symbolic_text(runner->symbolic,
                         strchr(name, ' ') ? "the call of %s at line %u"
                                           : "the call of '%s' at line %u",
                         name, runner->line);
}

static const struct contract *contract_of(const struct runner *runner, function_id function)
{
    return specification_contract(runner->symbolic->contracts->specification, function);
}

/* More than LARGEST_FOLLOWED if it cannot be followed. A library model's loop says nothing that
   its user could read. */
static uint32_t followed_size(const struct runner *runner, function_id function, uint32_t depth)
{
    const struct shape *shape = runner_shape(runner, function);
    bool is_model = unit_function(runner->unit, function)->flags & FUNCTION_SYNTHETIC;
    uint32_t size = shape->order->len;
    if (depth == DEEPEST_FOLLOWING || !shape->is_reducible || (is_model && shape->cycles->len))
        return LARGEST_FOLLOWED + 1;
    FOR_EACH(location_id, location, shape->order) {
        const struct operation *operation = unit_operation(runner->unit, *location);
        function_id callee =
            operation->opcode == OP_CALL ? unit_callee(runner->unit, operation) : 0;
        bool is_skippable =
            callee && !is_model && unit_function(runner->unit, callee)->flags & FUNCTION_SYNTHETIC;
        if (callee && size <= LARGEST_FOLLOWED && !contract_of(runner, callee) && !is_skippable)
            size += followed_size(runner, callee, depth + 1);
    }
    return size;
}

static bool can_follow(const struct runner *runner, const struct call_frame *frame,
                       function_id callee)
{
    for (; frame; frame = frame->caller)
        if (frame->function == callee)
            return false;
    return followed_size(runner, callee, 0) <= LARGEST_FOLLOWED;
}

/* The checks in a library model belong to its caller. */
static void skip_checks(struct runner *runner, function_id function)
{
    if (!(unit_function(runner->unit, function)->flags & FUNCTION_SYNTHETIC) ||
        contract_of(runner, function))
        return;
    FOR_EACH(location_id, location, runner_shape(runner, function)->order) {
        const struct operation *operation = unit_operation(runner->unit, *location);
        if (operation->opcode == OP_CHECK)
            g_hash_table_insert(
                runner->execution->skipped, GUINT_TO_POINTER(operation->detail),
                (gpointer)symbolic_text(runner->symbolic,
                                        "it lies in the model of '%s', which is not followed",
                                        function_name(runner, function)));
        if (operation->opcode == OP_CALL && unit_callee(runner->unit, operation) > function)
            skip_checks(runner, unit_callee(runner->unit, operation));
    }
}

static form call_result(struct runner *runner, const struct call_frame *callee, uint32_t count)
{
    type_id type = unit_function(runner->unit, callee->function)->result_type;
    struct version version = {VERSION_RESULT, NOTATION_CALL,
                              function_name(runner, callee->function), type, .line = runner->line};
    for (uint32_t index = 0; index < MIN(count, MOST_SHOWN_OPERANDS); index++)
        version.operands[index] = callee->arguments[index];
    return type ? symbolic_add_version(runner->symbolic, version) : NULL;
}

static void run_change(struct runner *runner, struct path *path, const struct change *change,
                       GArray *fences, const char *cause)
{
    state_label before = path->epoch;
    runner_forget(runner, path, change, fences, VERSION_CHANGED, cause);
    path_add(runner, path, (struct statement){.kind = STATEMENT_CALL, .origin = cause});
    if (change->is_unbounded)
        runner_confirm_assignment(runner, path, 0);
    FOR_EACH(variable_id, variable, change->variables)
        runner_confirm_assignment(runner, path, *variable);
    if (path->epoch != before)
        runner_confirm_write(runner, path);
}

static void confirm_preconditions(struct runner *runner, const struct call_frame *callee,
                                  struct path *path, location_id location)
{
    check_id check = GPOINTER_TO_UINT(
        g_hash_table_lookup(runner->symbolic->contracts->call_checks, GUINT_TO_POINTER(location)));
    FOR_EACH(const struct clause, clause, contract_of(runner, callee->function)->requires) {
        path_confirm(
            runner, path, runner_read(runner, callee, path, clause->formula), check, GIVEN_CHECK,
            symbolic_text(runner->symbolic, "this call meets what '%s' requires at line %u",
                          function_name(runner, callee->function), clause->position.line));
        check += check != 0;
    }
}

static void confirm_measure(struct runner *runner, const struct call_frame *caller,
                            const struct call_frame *callee, struct path *path)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct contract *own = contract_of(runner, caller->function),
                          *other = contract_of(runner, callee->function);
    if (!own || !own->decreases.formula ||
        !contracts_reaches(symbolic->contracts, callee->function, caller->function))
        return;
    form claim = form_truth(symbolic, false);
    if (other && other->decreases.formula) {
        form before = runner_read(runner, caller, path, own->decreases.formula),
             after = runner_read(runner, callee, path, other->decreases.formula);
        claim = form_of(symbolic, FORMULA_AND,
                        form_of(symbolic, FORMULA_LESS_EQUAL, form_number(symbolic, 0), before),
                        form_of(symbolic, FORMULA_LESS, after, before));
    }
    path_confirm(runner, path, claim, own->decreases.check, GIVEN_NONE,
                 symbolic_text(symbolic,
                               "the measure is not negative, and falls in the call at line %u",
                               runner->line));
}

/* A behaviour that does not list a variable keeps it. */
static void assume_kept(struct runner *runner, const struct call_frame *callee, struct path *path,
                        const GArray *fences, const char *origin)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct contract *contract = contract_of(runner, callee->function);
    for (guint index = 0; index < fences->len; index++) {
        const struct footprint *footprint =
            &g_array_index(contract->footprints, struct footprint, index);
        FOR_EACH(variable_id, variable, symbolic->contracts->changes[callee->function].variables)
            if (!footprint_has_variable(footprint, *variable) && path_value(path, *variable))
                path_assume(
                    runner, path,
                    form_implies(symbolic, g_array_index(fences, struct fence, index).condition,
                                 form_of(symbolic, FORMULA_EQUAL, path_value(path, *variable),
                                         path_value(callee->start, *variable))),
                    GIVEN_ENSURES, origin, 0);
    }
}

static form summarise(struct runner *runner, const struct call_frame *callee, struct path *path,
                      uint32_t count)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct contract *contract = contract_of(runner, callee->function);
    const char *name = function_name(runner, callee->function);
    GArray *fences = contract ? runner_fences(runner, callee, path, contract) : NULL;
    run_change(runner, path, &symbolic->contracts->changes[callee->function], fences,
               call_text(runner, name));
    skip_checks(runner, callee->function);
    path->result = call_result(runner, callee, count);
    if (contract) {
        const char *origin = symbolic_text(symbolic, "contract of '%s'", name);
        assume_kept(runner, callee, path, fences, origin);
        FOR_EACH(const struct clause, clause, contract->ensures)
            path_assume(runner, path, runner_read(runner, callee, path, clause->formula),
                        GIVEN_ENSURES, origin, clause->position.line);
    }
    return path->result;
}

void runner_call(struct runner *runner, const struct call_frame *frame, struct path *path,
                 location_id location, GPtrArray *after)
{
    const struct operation *call = unit_operation(runner->unit, location);
    function_id function = unit_callee(runner->unit, call);
    form *arguments = g_new0(form, call->arguments.count + 1);
    g_ptr_array_add(runner->symbolic->owner, arguments);
    for (uint32_t index = 0; index < call->arguments.count; index++)
        arguments[index] = form_as_number(
            runner->symbolic,
            runner_get(runner, path, unit_list_item(runner->unit, call->arguments, index)));
    struct path *inside = path_fork(runner->symbolic, path);
    const struct call_frame *callee = runner_new_frame(runner, frame, function, arguments, inside);
    bool has_contract = contract_of(runner, function);
    if (has_contract)
        confirm_preconditions(runner, callee, path, location);
    confirm_measure(runner, frame, callee, path);
    guint first = after->len;
    if (!has_contract && can_follow(runner, frame, function)) {
        inside->last = path->last;
        runner_run(runner, callee, inside, after);
    } else {
        summarise(runner, callee, path, call->arguments.count);
        g_ptr_array_add(after, path);
    }
    runner->line = call->position.line;
    for (guint index = first; index < after->len; index++) {
        struct path *next = after->pdata[index];
        if (next != path)
            runner_drop_dead(runner, next, function, NULL, 0);
        form result = g_steal_pointer(&next->result);
        if (call->result)
            runner_assign(runner, next, call->result,
                          result
                              ?: runner_new_version(runner, call->result, VERSION_UNINITIALISED));
    }
}

/* Whether the latest call on the path is this one, as it may be through a pointer of that name. */
static bool follows_call(struct runner *runner, const struct path *path, const char *name)
{
    const struct statement *last = path->last;
    while (last && last->kind == STATEMENT_CONFIRM)
        last = last->previous;
    return last && last->kind == STATEMENT_CALL &&
           g_str_equal(last->origin, call_text(runner, name));
}

static form any_value(struct runner *runner, const struct path *path,
                      const struct operation *operation)
{
    bool is_havoc = operation->opcode == OP_HAVOC;
    /* With that bit set, a run may do all that it may without it. */
    if (is_havoc && origin_marks_operands(operation->detail))
        return form_truth(runner->symbolic, true);
    enum version_kind kind = !is_havoc                                   ? VERSION_RESULT
                             : operation->detail == ORIGIN_INPUT         ? VERSION_INPUT
                             : operation->detail == ORIGIN_UNINITIALISED ? VERSION_UNINITIALISED
                                                                         : VERSION_RESULT;
    if (runner_name(runner, operation->result))
        return runner_new_version(runner, operation->result, kind);
    const char *text = unit_string(runner->unit, operation->text);
    struct version version = {kind, NOTATION_NAME, text,
                              unit_variable(runner->unit, operation->result)->type,
                              .line = runner->line};
    if (is_havoc && operation->detail == ORIGIN_FAILURE) {
        version.kind = VERSION_INPUT;
        version.name = symbolic_text(runner->symbolic, "%s_fails", text);
    } else if (is_havoc && operation->detail == ORIGIN_GHOST) {
        version.name = "assert_is_evaluated";
    } else if (!is_havoc || !*text || strchr(text, ' ')) {
        version.name = "unmodelled_value";
        version.meaning = *text ? text : NULL;
    } else if (unit_find_function(runner->unit, text) || follows_call(runner, path, text)) {
        version.notation = NOTATION_CALL;
    }
    return symbolic_add_version(runner->symbolic, version);
}

void runner_run_unseen(struct runner *runner, struct path *path, location_id location)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct operation *operation = unit_operation(runner->unit, location);
    if (operation->opcode != OP_HAVOC) {
        struct change change;
        change_init(&change);
        g_ptr_array_add(symbolic->arrays, change.variables);
        change_add(symbolic->contracts, &change, location);
        g_array_set_size(change.variables, 0);
        const char *text = unit_string(runner->unit, operation->text);
        run_change(runner, path, &change, NULL,
                   operation->opcode == OP_OUTSIDE
                       ? call_text(runner, text)
                       : symbolic_text(symbolic, "%s at line %u", text, runner->line));
    }
    if (operation->result)
        path_set(path, operation->result, any_value(runner, path, operation));
}
