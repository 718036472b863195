/* A loop's clauses are confirmed on entry and after each way through the body. */
#include "analysis/sequent/runner.h"

static void confirm_invariants(struct runner *runner, const struct call_frame *frame,
                               struct path *path, const struct loop_annotation *loop,
                               const char *when)
{
    FOR_EACH(const struct clause, clause, loop->invariants) {
        bool is_written = clause->kind == ACSL_LOOP_INVARIANT;
        path_confirm(runner, path, runner_read(runner, frame, path, clause->formula), clause->check,
                     GIVEN_CHECK,
                     symbolic_text(runner->symbolic, "%s %s",
                                   is_written ? "the invariant holds"
                                              : "a variable that 'loop assigns' omits is unchanged",
                                   when));
    }
}

void runner_pass_loop(struct runner *runner, const struct call_frame *frame, struct path *path,
                      const struct loop_annotation *loop)
{
    confirm_invariants(runner, frame, path, loop, "on entry to the loop");
}

/* Without a clause of its own, a loop writes no more than its function may. */
static void change_state(struct runner *runner, struct loop_visit *visit, struct path *path)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct loop_annotation *loop = visit->cycle->annotation;
    bool has_own = loop && loop->footprint.regions;
    GArray *fences = has_own ? symbolic_array(symbolic, sizeof(struct fence)) : runner->duties;
    runner_forget(runner, path, &visit->cycle->change, fences, VERSION_LOOP,
                  symbolic_text(symbolic, "the loop at line %u", visit->line));
    if (!has_own)
        return;
    struct fence fence = runner_fence(runner, visit->frame, path, &loop->footprint);
    fence.before = visit->before->epoch;
    g_array_append_val(fences, fence);
}

void runner_enter_loop(struct runner *runner, const struct call_frame *frame, struct path *path,
                       const struct cycle *cycle)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct loop_annotation *loop = cycle->annotation;
    struct loop_visit model = {path->visit,
                               cycle,
                               frame,
                               path_fork(symbolic, path),
                               .repeats = symbolic_list(symbolic),
                               .inferred = symbolic_list(symbolic),
                               .line = runner->line,
                               .moment = ++symbolic->moment};
    struct loop_visit *visit = path->visit = symbolic_keep(symbolic, &model, sizeof model);
    g_ptr_array_add(runner->execution->visits, visit);
    if (loop)
        runner_pass_loop(runner, frame, path, loop);
    change_state(runner, visit, path);
    path_add(runner, path, (struct statement){.kind = STATEMENT_LOOP, .visit = visit});
    for (guint index = 0; loop && index < loop->invariants->len; index++) {
        const struct clause *clause = &g_array_index(loop->invariants, struct clause, index);
        path_assume(runner, path, runner_read(runner, frame, path, clause->formula),
                    GIVEN_INVARIANT, acsl_keyword(clause->kind), clause->position.line);
    }
    visit->head = path_fork(symbolic, path);
}

static void confirm_footprint(struct runner *runner, const struct loop_visit *visit,
                              struct path *path)
{
    struct symbolic *symbolic = runner->symbolic;
    const struct loop_annotation *loop = visit->cycle->annotation;
    struct fence fence = runner_fence(runner, visit->frame, path, &loop->footprint);
    state_label head = visit->head->epoch;
    check_id own = loop->footprint.clause.check;
    if (loop->is_opaque)
        path_confirm(runner, path, form_truth(symbolic, false), own, GIVEN_NONE,
                     "'loop assigns' lists all that the code called in the loop may write");
    if (head != visit->before->epoch)
        path_confirm(runner, path,
                     runner_keeps_to(runner, &fence, symbolic_epoch(symbolic, head), head), own,
                     GIVEN_NONE, "what earlier iterations wrote stays within 'loop assigns'");
    if (!loop->is_opaque && head == visit->before->epoch)
        path_confirm(runner, path, form_truth(symbolic, true), own, GIVEN_NONE,
                     "the loop writes no memory");
    const GArray *labels = epochs_between(symbolic, head, path->epoch);
    FOR_EACH(state_label, label, labels) {
        const struct epoch *epoch = symbolic_epoch(symbolic, *label);
        if (epoch->kind != EPOCH_WRITE && epoch->kind != EPOCH_CHANGE)
            continue;
        form claim = runner_keeps_to(runner, &fence, epoch, visit->before->epoch);
        const char *why =
            symbolic_text(symbolic, "what line %u writes lies within 'loop assigns'", epoch->line);
        path_confirm(runner, path, claim, own, GIVEN_NONE, why);
        FOR_EACH(check_id, check, loop->write_checks)
            if (unit_check(runner->unit, *check)->position.line == epoch->line)
                path_confirm(runner, path, claim, *check, GIVEN_NONE, why);
    }
}

static void confirm_variant(struct runner *runner, const struct loop_visit *visit,
                            struct path *path, const struct clause *variant)
{
    struct symbolic *symbolic = runner->symbolic;
    form before = runner_read(runner, visit->frame, visit->head, variant->formula),
         after = runner_read(runner, visit->frame, path, variant->formula);
    path_confirm(
        runner, path, form_of(symbolic, FORMULA_LESS_EQUAL, form_number(symbolic, 0), before),
        variant->check, GIVEN_NONE, "the variant is not negative when an iteration starts");
    path_confirm(runner, path, form_of(symbolic, FORMULA_LESS, after, before), variant->check,
                 GIVEN_NONE, "the variant falls in an iteration");
}

void runner_repeat_loop(struct runner *runner, struct path *path)
{
    const struct loop_visit *visit = path->visit;
    const struct loop_annotation *loop = visit->cycle->annotation;
    g_ptr_array_add(visit->repeats, path_fork(runner->symbolic, path));
    if (!loop)
        return;
    if (loop->footprint.regions)
        confirm_footprint(runner, visit, path);
    confirm_invariants(runner, visit->frame, path, loop, "again after an iteration");
    if (loop->variant.formula)
        confirm_variant(runner, visit, path, &loop->variant);
}
