#include "analysis/modules/walk.h"

#include "analysis/modules/walker.h"

enum {
    LARGEST_HELPER = 80 /* operations of a function that is entered though it touches no cell */
};

static void assume_invariant(struct walker *walker)
{
    struct course *course = &walker->course;
    FOR_EACH_ID(cell, course->cells->all)
        course_set(course, slot_of_cell(course, cell),
                   (struct held){course_any(course, &walker->invariant[cell].range), 0});
}

static void yield(struct walker *walker)
{
    struct course *course = &walker->course;
    FOR_EACH_ID(cell, course->cells->all) {
        struct range range = course_cell_range(course, cell);
        walker->has_grown |= walker_grow(walker, &walker->invariant[cell], &range);
    }
    budget_spend(course->budget, course->cells->all->len);
}

static void yield_and_resume(struct walker *walker)
{
    yield(walker);
    assume_invariant(walker);
}

static void forget_cells(struct walker *walker)
{
    FOR_EACH_ID(cell, walker->course.cells->all) {
        struct range full = range_full((uint32_t)walker->invariant[cell].range.width);
        walker->has_grown |= walker_grow(walker, &walker->invariant[cell], &full);
    }
    assume_invariant(walker);
}

static void note_ranges(struct walker *walker, function_id function, location_id location,
                        const variable_id *variables, uint32_t count)
{
    uint32_t *first = &walker->first_fact[location ?: walker->unit->operations->len + function];
    bool is_new = !*first;
    if (is_new && count)
        *first = walker->facts->len + 1;
    for (uint32_t index = 0; index < count; index++) {
        term_id term = course_read(&walker->course, variables[index]).term;
        struct range_fact fact = {function, location, variables[index],
                                  evaluator_range(walker->course.evaluator, term)};
        if (is_new)
            g_array_append_val(walker->facts, fact);
        struct range *known =
            &g_array_index(walker->facts, struct range_fact, *first - 1 + index).range;
        *known = range_join(known, &fact.range);
    }
}

static void note_cells(struct walker *walker, function_id function, location_id location)
{
    const GArray *read = walker->census.profiles[function].cells_read;
    note_ranges(walker, function, location, (variable_id *)(void *)read->data, read->len);
}

static void add_root(struct walker *walker, function_id function)
{
    if (!walker->is_root[function])
        g_array_append_val(walker->roots, function);
    walker->is_root[function] = true;
}

/* Not all of its activations are seen, so no fact about it or its callees counts. */
static void skip(struct walker *walker, function_id function)
{
    if (walker->is_skipped[function])
        return;
    walker->is_skipped[function] = true;
    FOR_EACH(function_id, callee, walker->census.profiles[function].callees)
        skip(walker, *callee);
}

static bool is_active(const struct context *context, function_id function)
{
    while (context && context->function != function)
        context = context->caller;
    return context;
}

static bool passes_cells(struct walker *walker, const struct operation *call)
{
    for (uint32_t index = 0; index < call->arguments.count; index++) {
        variable_id argument = unit_list_item(walker->unit, call->arguments, index);
        if (course_reaches_cells(&walker->course, course_read(&walker->course, argument).object))
            return true;
    }
    return false;
}

/* A recursive call is treated as outside code that calls back. */
static void pass_over_call(struct walker *walker, const struct operation *call, function_id callee)
{
    const struct profile *profile = &walker->census.profiles[callee];
    if (passes_cells(walker, call))
        budget_spend(walker->course.budget, budget_left(walker->course.budget));
    if (profile->touches_cells)
        add_root(walker, callee);
    else
        skip(walker, callee);
    if (profile->touches_cells || profile->yields)
        yield_and_resume(walker);
    course_forget(&walker->course, call->result);
}

static bool enters(struct walker *walker, const struct context *context,
                   const struct operation *call, function_id callee)
{
    const struct profile *profile = &walker->census.profiles[callee];
    bool is_helper = profile->locations->len <= LARGEST_HELPER &&
                     !(unit_function(walker->unit, callee)->flags & FUNCTION_SYNTHETIC);
    return !is_active(context, callee) &&
           (profile->touches_cells || is_helper || passes_cells(walker, call));
}

/* These two change the context, and return the next location. */
static location_id call(struct walker *walker, const struct context **context, location_id location)
{
    const struct operation *operation = unit_operation(walker->unit, location);
    function_id callee = unit_callee(walker->unit, operation);
    if (!enters(walker, *context, operation, callee)) {
        pass_over_call(walker, operation, callee);
        if (walker->census.profiles[callee].yields)
            note_cells(walker, (*context)->function, location);
        return operation->next;
    }
    const struct function *record = unit_function(walker->unit, callee);
    for (uint32_t index = 0; index < record->parameters.count; index++)
        course_write(&walker->course, unit_list_item(walker->unit, record->parameters, index),
                     course_read(&walker->course,
                                 unit_list_item(walker->unit, operation->arguments, index)));
    struct spot *spot = walker_spot_at(walker, *context, location);
    spot->callee = (struct context){*context, location, callee};
    *context = &spot->callee;
    note_cells(walker, callee, 0);
    return record->entry;
}

static location_id leave(struct walker *walker, const struct context **context, variable_id result)
{
    const struct context *callee = *context;
    if (!callee->caller) {
        yield(walker);
        return 0;
    }
    const struct operation *call = unit_operation(walker->unit, callee->call);
    if (call->result && result)
        course_write(&walker->course, call->result, course_read(&walker->course, result));
    else
        course_forget(&walker->course, call->result);
    *context = callee->caller;
    if (walker->census.profiles[callee->function].yields)
        note_cells(walker, callee->caller->function, callee->call);
    return call->next;
}

static bool assume(struct walker *walker, variable_id condition, bool value)
{
    return evaluator_assume(walker->course.evaluator, course_read(&walker->course, condition).term,
                            value);
}

static void walk_from(struct walker *walker, const struct context *context, location_id location);

static location_id branch(struct walker *walker, const struct context *context,
                          const struct operation *operation)
{
    struct course_mark mark = course_mark(&walker->course);
    if (assume(walker, operation->operands[0], true))
        walk_from(walker, context, operation->next);
    course_undo(&walker->course, mark);
    return assume(walker, operation->operands[0], false) ? operation->otherwise : 0;
}

static location_id step(struct walker *walker, const struct context **context, location_id location)
{
    const struct operation *operation = unit_operation(walker->unit, location);
    switch (operation->opcode) {
    case OP_BRANCH:
        return branch(walker, *context, operation);
    case OP_ASSUME:
        return assume(walker, operation->operands[0], true) ? operation->next : 0;
    case OP_CALL:
        return call(walker, context, location);
    case OP_RETURN:
        return leave(walker, context, operation->operands[0]);
    default:
        break;
    }
    if (operation->opcode == OP_UNMODELLED && operation_yields(operation))
        forget_cells(walker);
    else if (operation_yields(operation))
        yield_and_resume(walker);
    course_step(&walker->course, operation);
    if (operation->opcode == OP_OUTSIDE && operation_yields(operation))
        note_cells(walker, (*context)->function, location);
    if (operation->opcode == OP_LOAD &&
        unit_type_of(walker->unit, operation->result)->kind == TYPE_INTEGER)
        note_ranges(walker, (*context)->function, location, &operation->result, 1);
    return operation->next;
}

static void walk_from(struct walker *walker, const struct context *context, location_id location)
{
    while (location && budget_left(walker->course.budget)) {
        budget_spend(walker->course.budget, 1);
        if (walker->census.is_junction[location] &&
            !walker_pass_junction(walker, walker_spot_at(walker, context, location)))
            return;
        location = step(walker, &context, location);
    }
}

static void walk_root(struct walker *walker, function_id function)
{
    if (!walker->census.profiles[function].touches_cells) {
        skip(walker, function);
        return;
    }
    struct course_mark mark = course_mark(&walker->course);
    assume_invariant(walker);
    struct span parameters = unit_function(walker->unit, function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        course_forget(&walker->course, unit_list_item(walker->unit, parameters, index));
    note_cells(walker, function, 0);
    walk_from(walker, &(struct context){.function = function},
              unit_function(walker->unit, function)->entry);
    course_undo(&walker->course, mark);
    evaluator_reset(walker->course.evaluator, NULL, NULL);
    g_hash_table_remove_all(walker->spots);
}

static bool says_something(const struct walker *walker)
{
    FOR_EACH_ID(cell, walker->course.cells->all) {
        struct range full = range_full((uint32_t)walker->invariant[cell].range.width);
        if (cell_at(walker->course.cells, cell)->is_written &&
            !range_covers(&walker->invariant[cell].range, &full))
            return true;
    }
    return false;
}

static bool find_fixpoint(struct walker *walker)
{
    do {
        walker->has_grown = false;
        for (guint index = 0; index < walker->roots->len; index++) {
            walk_root(walker, g_array_index(walker->roots, function_id, index));
            if (!budget_left(walker->course.budget) || !says_something(walker))
                return false;
        }
    } while (walker->has_grown);
    return true;
}

GArray *walk_module(const struct cells *cells, const GArray *entries, uint64_t work)
{
    const struct unit *unit = cells->unit;
    struct budget budget = {.limit = work};
    g_autofree struct growing_range *invariant = g_new0(struct growing_range, cells->all->len);
    g_autofree bool *is_root = g_new0(bool, unit->functions->len);
    g_autofree bool *is_skipped = g_new0(bool, unit->functions->len);
    g_autofree struct liveness **liveness = g_new0(struct liveness *, unit->functions->len);
    g_autofree uint32_t *first_fact =
        g_new0(uint32_t, unit->operations->len + unit->functions->len);
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(function_id));
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(struct range_fact));
    g_autoptr(GHashTable) spots = walker_new_spots();
    struct walker walker = {unit,
                            census_new(cells),
                            course_new(cells, &budget),
                            invariant,
                            false,
                            roots,
                            is_root,
                            is_skipped,
                            liveness,
                            spots,
                            facts,
                            first_fact};
    FOR_EACH_ID(cell, cells->all)
        invariant[cell].range = cell_at(cells, cell)->initial;
    FOR_EACH(const function_id, entry, entries)
        add_root(&walker, *entry);

    GArray *certain = g_array_new(FALSE, FALSE, sizeof(struct range_fact));
    if (find_fixpoint(&walker))
        FOR_EACH(struct range_fact, fact, facts)
            if (!is_skipped[fact->function])
                g_array_append_val(certain, *fact);
    FOR_EACH_ID(function, unit->functions)
        liveness_free(liveness[function]);
    course_clear(&walker.course);
    census_clear(&walker.census);
    return certain;
}
