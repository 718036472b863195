/* Runs one function's CFA on paths, in reverse postorder. */
#include "analysis/sequent/runner.h"

enum {
    MOST_PATHS = 12,
    MOST_PATHS_INTO_LOOP = 3,
    MOST_STEPS = 200000,
    WORK_PER_STEP = 3
};

struct walk {
    struct runner *runner;
    const struct call_frame *frame;
    const struct shape *shape;
    struct liveness *liveness;
    GPtrArray **waiting; /* by rank */
    GPtrArray *exits;
    uint32_t rank;
};

const struct shape *runner_shape(const struct runner *runner, function_id function)
{
    GHashTable *shapes = runner->symbolic->shapes;
    if (!g_hash_table_contains(shapes, GUINT_TO_POINTER(function)))
        g_hash_table_insert(shapes, GUINT_TO_POINTER(function),
                            shape_new(runner->symbolic->contracts, function));
    return g_hash_table_lookup(shapes, GUINT_TO_POINTER(function));
}

struct call_frame *runner_new_frame(struct runner *runner, const struct call_frame *caller,
                                    function_id function, const form *arguments, struct path *path)
{
    struct span parameters = unit_function(runner->unit, function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        path_set(path, unit_list_item(runner->unit, parameters, index), arguments[index]);
    struct call_frame frame = {caller, function, arguments, path_fork(runner->symbolic, path)};
    return symbolic_keep(runner->symbolic, &frame, sizeof frame);
}

static const char *check_reason(struct runner *runner, const struct check *check)
{
    static const char *const endings[CHECK_KIND_COUNT] = {
        [CHECK_ASSERT] = "holds, as asserted",
        [CHECK_UNREACH_CALL] = "is never called",
        [CHECK_UNREACH_LABEL] = "is never reached",
        [CHECK_OVERFLOW] = "does not overflow",
        [CHECK_DIVISION] = "does not divide by zero",
        [CHECK_SHIFT] = "is a defined shift",
        [CHECK_DEREFERENCE] = "touches only valid memory",
        [CHECK_BOUNDS] = "is indexed within its bounds",
        [CHECK_FREE] = "is given a block that it may free",
        [CHECK_UNINITIALISED] = "is initialised",
        [CHECK_FLOAT_CONVERSION] = "fits the integer type",
        [CHECK_POINTER_COMPARE] = "relates pointers into one object",
        [CHECK_OVERLAP] = "is given blocks that do not overlap",
        [CHECK_UNREACHABLE] = "is never reached",
        [CHECK_ARRAY_LENGTH] = "has a positive length",
        [CHECK_NONNULL] = "is not given a null pointer"};
    return symbolic_text(runner->symbolic, "'%s' %s", unit_string(runner->unit, check->subject),
                         endings[check->kind] ?: "passes its check");
}

/* Writes to constants are taken to be absent, and so what is written counts as writable. */
static form as_write(G_GNUC_UNUSED void *data, G_GNUC_UNUSED form part, struct formula *model)
{
    model->kind = model->kind == FORMULA_READABLE ? FORMULA_WRITABLE : model->kind;
    return NULL;
}

/* The model of memcpy spells out what ACSL has a word for. */
static form as_separation(struct symbolic *symbolic, const struct call_frame *frame, form claim)
{
    const struct function *function = unit_function(symbolic->unit, frame->function);
    if (!g_str_equal(unit_string(symbolic->unit, function->name), "memcpy") ||
        function->parameters.count != 3)
        return claim;
    const form *arguments = frame->arguments;
    struct formula model = *claim;
    model.shorthand = form_intern(
        symbolic,
        (struct formula){.kind = FORMULA_USE,
                         .name = "\\separated",
                         .operands = {arguments[0], arguments[2], arguments[1], arguments[2]}});
    return form_make(symbolic, model);
}

static void run_condition(struct runner *runner, const struct call_frame *frame, struct path *path,
                          const struct operation *operation)
{
    struct symbolic *symbolic = runner->symbolic;
    form holds = form_as_truth(symbolic, runner_get(runner, path, operation->operands[0]));
    if (operation->opcode == OP_ASSUME) {
        static const char *const origins[ASSUMPTION_COUNT] = {"assumption", "the C library",
                                                              "no undefined behaviour"};
        path_assume(runner, path, holds,
                    operation->detail == ASSUME_DEFINED ? GIVEN_CHECK : GIVEN_ASSUMPTION,
                    origins[operation->detail], 0);
        return;
    }
    const struct check *check = unit_check(runner->unit, operation->detail);
    if (check->kind == CHECK_DEREFERENCE && check->flags & CHECK_WRITES)
        holds = form_rewrite(symbolic, holds, as_write, NULL);
    if (check->kind == CHECK_OVERLAP)
        holds = as_separation(symbolic, frame, holds);
    path_confirm(runner, path, holds, operation->detail,
                 check->kind == CHECK_ASSERT ? GIVEN_ASSERTION : GIVEN_CHECK,
                 check_reason(runner, check));
}

static void run_label(struct walk *walk, struct path *path, location_id location)
{
    struct runner *runner = walk->runner;
    const struct specification *specification = runner->symbolic->contracts->specification;
    const GArray *clauses = specification_statement(specification, location);
    const struct loop_annotation *loop = specification_loop(specification, location);
    if (!unit_operation(runner->unit, location)->detail && runner->unit->annotations->len > 1) {
        struct mark mark = {path->marks, location, path_fork(runner->symbolic, path)};
        path->marks = symbolic_keep(runner->symbolic, &mark, sizeof mark);
    }
    if (clauses)
        runner_run_clauses(runner, walk->frame, path, clauses);
    FOR_EACH(const struct cycle, cycle, walk->shape->cycles)
        if (cycle->annotation == loop)
            return;
    if (loop)
        runner_pass_loop(runner, walk->frame, path, loop);
}

static void send(struct walk *walk, struct path *path, location_id target)
{
    uint32_t rank = shape_rank(walk->shape, target);
    bool unrolls = walk->runner->symbolic->unrollings;
    if (unrolls && rank == walk->rank)
        return;
    if (!unrolls && rank <= walk->rank) {
        path->exit = g_array_index(walk->shape->order, location_id, walk->rank);
        runner_repeat_loop(walk->runner, path);
        return;
    }
    if (!walk->waiting[rank])
        walk->waiting[rank] = g_ptr_array_new();
    g_ptr_array_add(walk->waiting[rank], path);
}

static bool is_in_cycle(const struct cycle *cycle, location_id location)
{
    FOR_EACH(location_id, member, cycle->members)
        if (*member == location)
            return true;
    return false;
}

static void take_edge(struct walk *walk, struct path *path, const struct operation *branch,
                      form condition, location_id target)
{
    struct runner *runner = walk->runner;
    const struct function *function = unit_function(runner->unit, walk->frame->function);
    const char *origin = branch->detail == BRANCH_CASE ? "switch" : "branch";
    while (path->visit && path->visit->frame == walk->frame &&
           !is_in_cycle(path->visit->cycle, target)) {
        path->visit = path->visit->outer;
        origin = "loop exit";
    }
    if (function->flags & FUNCTION_SYNTHETIC)
        origin = symbolic_text(runner->symbolic, "case of '%s'",
                               unit_string(runner->unit, function->name));
    path_add(runner, path,
             (struct statement){.kind = STATEMENT_STIPULATE,
                                .given = GIVEN_PATH,
                                .formula = condition,
                                .origin = origin});
    send(walk, path, target);
}

static void branch(struct walk *walk, struct path *path, location_id location)
{
    struct runner *runner = walk->runner;
    struct symbolic *symbolic = runner->symbolic;
    const struct operation *operation = unit_operation(runner->unit, location);
    form condition = form_as_truth(symbolic, runner_get(runner, path, operation->operands[0]));
    form known = form_unfold(symbolic, condition, 0);
    runner_drop_dead(runner, path, walk->frame->function, walk->liveness, location);
    struct path *other = known->kind == FORMULA_CONSTANT ? path : path_fork(symbolic, path);
    if (!form_is(known, false))
        take_edge(walk, path, operation, condition, operation->next);
    if (!form_is(known, true))
        take_edge(walk, other, operation, form_not(symbolic, condition), operation->otherwise);
}

static void leave(struct walk *walk, struct path *path, location_id location)
{
    struct runner *runner = walk->runner;
    variable_id operand = unit_operation(runner->unit, location)->operands[0];
    path->result =
        operand ? form_as_number(runner->symbolic, runner_get(runner, path, operand)) : NULL;
    path->exit = location;
    if (walk->frame->caller)
        path->marks = walk->frame->start->marks;
    runner_release_locals(runner, path, walk->frame->start->epoch);
    g_ptr_array_add(walk->exits, path);
}

static void run_operation(struct walk *walk, struct path *path, location_id location,
                          GPtrArray *after)
{
    struct runner *runner = walk->runner;
    const struct operation *operation = unit_operation(runner->unit, location);
    switch (operation->opcode) {
    case OP_LABEL:
        run_label(walk, path, location);
        break;
    case OP_ADD ... OP_SAME_OBJECT:
        runner_assign(runner, path, operation->result, runner_compute(runner, path, operation));
        break;
    case OP_LOAD ... OP_IS_FUNCTION:
        runner_access(runner, path, operation);
        break;
    case OP_ASSUME:
    case OP_CHECK:
        run_condition(runner, walk->frame, path, operation);
        break;
    case OP_HAVOC:
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        runner_run_unseen(runner, path, location);
        break;
    case OP_CALL:
        runner_call(runner, walk->frame, path, location, after);
        return;
    case OP_BRANCH:
        branch(walk, path, location);
        return;
    case OP_RETURN:
        leave(walk, path, location);
        return;
    default:
        break;
    }
    if (operation->next)
        g_ptr_array_add(after, path);
}

static void step(struct walk *walk, GPtrArray *paths)
{
    struct runner *runner = walk->runner;
    location_id location = g_array_index(walk->shape->order, location_id, walk->rank);
    const struct operation *operation = unit_operation(runner->unit, location);
    const struct cycle *cycle =
        runner->symbolic->unrollings ? NULL : shape_cycle(walk->shape, location);
    uint32_t most = (cycle ? MOST_PATHS_INTO_LOOP : MOST_PATHS) * runner->symbolic->path_factor;
    uint32_t line = runner->line = operation->position.line ?: runner->line;
    for (guint index = 0; (cycle || paths->len > most) && index < paths->len; index++)
        runner_drop_dead(runner, paths->pdata[index], walk->frame->function, walk->liveness,
                         location);
    runner_join(runner, paths, most);
    if (!walk->frame->caller)
        runner->duty_check = GPOINTER_TO_UINT(g_hash_table_lookup(
            runner->symbolic->contracts->write_checks, GUINT_TO_POINTER(location)));
    g_autoptr(GPtrArray) after = g_ptr_array_new();
    for (guint index = 0; index < paths->len; index++) {
        runner->line = line;
        if (cycle)
            runner_enter_loop(runner, walk->frame, paths->pdata[index], cycle);
        run_operation(walk, paths->pdata[index], location, after);
    }
    for (guint index = 0; index < after->len; index++) {
        if (operation->result)
            runner_confirm_assignment(runner, after->pdata[index], operation->result);
        send(walk, after->pdata[index], operation->next);
    }
    runner->steps += paths->len;
    budget_spend(&runner->symbolic->budget, (uint64_t)WORK_PER_STEP * paths->len);
}

/* A variable in a register has a flag that says whether it was written. */
static void name_flags(struct runner *runner, const struct shape *shape)
{
    FOR_EACH(location_id, location, shape->order) {
        const struct operation *operation = unit_operation(runner->unit, *location);
        variable_id flag = operation->operands[0];
        if (operation->opcode != OP_CHECK || runner_name(runner, flag) ||
            unit_variable(runner->unit, flag)->storage != STORAGE_LOCAL ||
            runner->symbolic->contracts->definitions[flag])
            continue;
        const struct check *check = unit_check(runner->unit, operation->detail);
        if (check->kind == CHECK_UNINITIALISED)
            g_hash_table_insert(runner->flags, GUINT_TO_POINTER(flag),
                                (gpointer)symbolic_text(runner->symbolic, "\\initialized(&%s)",
                                                        unit_string(runner->unit, check->subject)));
    }
}

/* A path that goes back to the head of an unrolled loop waits there for the next sweep. */
static void sweep(struct walk *walk)
{
    struct runner *runner = walk->runner;
    for (walk->rank = 0; walk->rank < walk->shape->order->len; walk->rank++) {
        GPtrArray **paths = &walk->waiting[walk->rank];
        if (runner->steps > MOST_STEPS || !budget_left(&runner->symbolic->budget))
            runner->execution->failure = "the function has too many paths";
        if (*paths && !runner->execution->failure)
            step(walk, *paths);
        g_clear_pointer(paths, g_ptr_array_unref);
    }
}

void runner_run(struct runner *runner, const struct call_frame *frame, struct path *path,
                GPtrArray *exits)
{
    struct execution *execution = runner->execution;
    const struct shape *shape = runner_shape(runner, frame->function);
    g_autofree GPtrArray **waiting = g_new0(GPtrArray *, shape->order->len + 1);
    struct walk walk = {runner,  frame, shape, liveness_new(runner->unit, frame->function),
                        waiting, exits, 0};
    if (!shape->is_reducible)
        execution->failure = "the function has a loop that is entered by 'goto'";
    name_flags(runner, shape);
    waiting[0] = g_ptr_array_new();
    g_ptr_array_add(waiting[0], path);
    for (uint32_t round = 0; round <= runner->symbolic->unrollings; round++)
        sweep(&walk);
    for (uint32_t rank = 0; rank < shape->order->len; rank++)
        g_clear_pointer(&waiting[rank], g_ptr_array_unref);
    liveness_free(walk.liveness);
}
