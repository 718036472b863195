/* ACSL clauses on a path. */
#include "analysis/sequent/runner.h"

struct reading {
    struct symbolic *symbolic;
    const struct call_frame *frame;
    const struct path *path;
    bool has_failed;
};

static const struct path *state_at(struct reading *reading, state_label label)
{
    const struct path *path = reading->path;
    if (label == LABEL_HERE || label == LABEL_PRE)
        return label == LABEL_HERE ? path : reading->frame->start;
    for (const struct mark *mark = path->marks; mark; mark = mark->earlier)
        if (mark->label == label)
            return mark->state;
    for (const struct loop_visit *visit = path->visit; visit; visit = visit->outer)
        if (visit->cycle->annotation && visit->cycle->annotation->entry == label)
            return visit->before;
    /* A loop that cannot repeat has no visit. */
    const struct operation *marker = unit_operation(reading->symbolic->unit, label);
    reading->has_failed |= !marker->detail;
    return path;
}

static form read_leaf(struct reading *reading, form leaf)
{
    const struct unit *unit = reading->symbolic->unit;
    if (leaf->kind == FORMULA_RESULT)
        return reading->path->result;
    if (leaf->kind == FORMULA_PARAMETER)
        return leaf->index < unit_function(unit, reading->frame->function)->parameters.count
                   ? reading->frame->arguments[leaf->index]
                   : NULL;
    const struct variable *record = unit_variable(unit, leaf->index);
    form value = path_value(state_at(reading, leaf->label), leaf->index);
    return value || record->storage == STORAGE_LOCAL ? value
                                                     : runner_constant(reading->symbolic, record);
}

static form read_part(void *data, form part, struct formula *model)
{
    struct reading *reading = data;
    struct symbolic *symbolic = reading->symbolic;
    if (part->kind >= FORMULA_VARIABLE && part->kind <= FORMULA_RESULT) {
        form value = read_leaf(reading, part);
        if (value && (value->sort == SORT_POINTER) == (part->sort == SORT_POINTER))
            return form_as_number(symbolic, value);
        reading->has_failed = true;
        return part->sort == SORT_POINTER ? form_null(symbolic) : form_number(symbolic, 0);
    }
    bool reads = part->kind == FORMULA_LOAD || form_is_validity(part) ||
                 (part->kind == FORMULA_USE && part->name[0] != '\\') ||
                 (part->function && part->function->reads_memory);
    model->label = reads ? state_at(reading, part->label)->epoch : 0;
    if (model->shorthand && !(part->flags & FORMULA_READS_MEMORY)) {
        struct formula use = *model->shorthand;
        use.label = 0;
        model->shorthand = form_intern(symbolic, use);
    }
    return NULL;
}

form path_read(struct symbolic *symbolic, const struct call_frame *frame, const struct path *path,
               const struct formula *formula)
{
    struct reading reading = {symbolic, frame, path, false};
    form value = form_rewrite(symbolic, formula, read_part, &reading);
    return reading.has_failed ? NULL : value;
}

form runner_read(struct runner *runner, const struct call_frame *frame, const struct path *path,
                 const struct formula *formula)
{
    form value = path_read(runner->symbolic, frame, path, formula);
    if (value)
        return value;
    runner->execution->failure = "a clause speaks of a value that does not exist on some path";
    return form_intern(runner->symbolic, (struct formula){.sort = formula->sort});
}

struct fence runner_fence(struct runner *runner, const struct call_frame *frame,
                          const struct path *path, const struct footprint *footprint)
{
    struct symbolic *symbolic = runner->symbolic;
    struct fence fence = {footprint->condition
                              ? runner_read(runner, frame, path, footprint->condition)
                              : form_truth(symbolic, true),
                          path->epoch, symbolic_array(symbolic, sizeof(struct region))};
    FOR_EACH(const struct region, region, footprint->regions) {
        if (region->variable)
            continue;
        struct region read = {0, runner_read(runner, frame, path, region->pointer),
                              runner_read(runner, frame, path, region->length)};
        g_array_append_val(fence.regions, read);
    }
    return fence;
}

GArray *runner_fences(struct runner *runner, const struct call_frame *frame,
                      const struct path *path, const struct contract *contract)
{
    const struct unit *unit = runner->unit;
    GArray *fences = symbolic_array(runner->symbolic, sizeof(struct fence));
    FOR_EACH(const struct footprint, footprint, contract->footprints) {
        struct fence fence = runner_fence(runner, frame, path, footprint);
        if (unit_function(unit, frame->function)->flags & FUNCTION_RETURNS_OBJECT) {
            type_id result = unit_word_binding(unit, contract->annotation->bindings.first)->type;
            struct region slot = {0, frame->arguments[0],
                                  form_number(runner->symbolic, unit_type(unit, result)->size)};
            g_array_append_val(fence.regions, slot);
        }
        g_array_append_val(fences, fence);
    }
    return fences;
}

static form as_built(G_GNUC_UNUSED void *data, G_GNUC_UNUSED form part,
                     G_GNUC_UNUSED struct formula *model)
{
    return NULL;
}

static form region_covers(struct symbolic *symbolic, struct region region, form pointer,
                          form length)
{
    g_autoptr(GArray) one = g_array_append_val(g_array_new(FALSE, FALSE, sizeof region), region);
    form covers =
        footprint_covers(symbolic->owner, &(struct footprint){.regions = one}, pointer, length);
    struct formula model = *form_rewrite(symbolic, covers, as_built, NULL);
    if (formula_base(pointer) != formula_base(region.pointer))
        model.shorthand = form_intern(
            symbolic,
            (struct formula){.kind = FORMULA_USE,
                             .name = "\\subset",
                             .operands = {pointer, length, region.pointer, region.length}});
    return form_make(symbolic, model);
}

/* Where a region lies in the very object that is written, the others are left out. */
static form fence_covers(struct symbolic *symbolic, const struct fence *fence,
                         struct region written, state_label start)
{
    form pointer = form_unfold(symbolic, written.pointer, 0),
         length = form_unfold(symbolic, written.length, 0);
    const struct version *base = form_version(symbolic, formula_base(pointer));
    if (base && base->kind == VERSION_OBJECT && base->epoch > start)
        return form_truth(symbolic, true);
    form own = NULL;
    form any = form_of(symbolic, FORMULA_LESS_EQUAL, length, form_number(symbolic, 0));
    FOR_EACH(const struct region, each, fence->regions) {
        struct region region = {0, form_unfold(symbolic, each->pointer, 0),
                                form_unfold(symbolic, each->length, 0)};
        form covers = region_covers(symbolic, region, pointer, length);
        if (formula_base(region.pointer) == formula_base(pointer))
            own = own ? form_of(symbolic, FORMULA_OR, own, covers) : covers;
        any = form_of(symbolic, FORMULA_OR, any, covers);
    }
    return own ?: any;
}

form runner_keeps_to(struct runner *runner, const struct fence *fence, const struct epoch *epoch,
                     state_label start)
{
    struct symbolic *symbolic = runner->symbolic;
    form keeps = form_truth(symbolic, epoch->kind != EPOCH_CHANGE || !epoch->change.writes);
    if (epoch->kind == EPOCH_WRITE)
        keeps =
            fence_covers(symbolic, fence, (struct region){0, epoch->pointer, epoch->length}, start);
    for (guint index = 0; epoch->fences && index < epoch->fences->len; index++) {
        const struct fence *inner = &g_array_index(epoch->fences, struct fence, index);
        form all = inner->condition;
        FOR_EACH(const struct region, region, inner->regions)
            all =
                form_of(symbolic, FORMULA_AND, all, fence_covers(symbolic, fence, *region, start));
        keeps = form_of(symbolic, FORMULA_OR, keeps, all);
    }
    return form_implies(symbolic, fence->condition, keeps);
}

void runner_confirm_write(struct runner *runner, struct path *path)
{
    struct symbolic *symbolic = runner->symbolic;
    if (!runner->duty_check)
        return;
    form claim = form_truth(symbolic, true);
    FOR_EACH(const struct fence, duty, runner->duties)
        claim = form_of(
            symbolic, FORMULA_AND, claim,
            runner_keeps_to(runner, duty, symbolic_epoch(symbolic, path->epoch), ENTRY_EPOCH));
    path_confirm(runner, path, claim, runner->duty_check, GIVEN_NONE,
                 "what is written lies within the function's 'assigns'");
}

void runner_confirm_assignment(struct runner *runner, struct path *path, variable_id variable)
{
    struct symbolic *symbolic = runner->symbolic;
    if (!runner->duty_check ||
        (variable && unit_variable(runner->unit, variable)->storage != STORAGE_GLOBAL))
        return;
    form is_barred = form_truth(symbolic, false);
    for (guint index = 0; index < runner->duties->len; index++)
        if (!variable ||
            !footprint_has_variable(
                &g_array_index(runner->contract->footprints, struct footprint, index), variable))
            is_barred = form_of(symbolic, FORMULA_OR, is_barred,
                                g_array_index(runner->duties, struct fence, index).condition);
    const char *name = variable ? runner_name(runner, variable) : NULL;
    path_confirm(runner, path, form_not(symbolic, is_barred), runner->duty_check, GIVEN_NONE,
                 name ? symbolic_text(symbolic, "the function's 'assigns' lists '%s'", name)
                      : "the function's 'assigns' lists all that the code called here may write");
}

void runner_run_clauses(struct runner *runner, const struct call_frame *frame, struct path *path,
                        const GArray *clauses)
{
    FOR_EACH(const struct clause, clause, clauses) {
        form claim = runner_read(runner, frame, path, clause->formula);
        const char *why =
            clause->kind == ACSL_ENSURES
                ? symbolic_text(runner->symbolic, "the postcondition holds on return at line %u",
                                runner->line)
            : clause->kind == ACSL_COMPLETE ? "one of the behaviors applies"
            : clause->kind == ACSL_DISJOINT ? "no two of the behaviors apply"
                                            : "the assertion holds";
        if (!clause->check)
            path_assume(runner, path, claim, GIVEN_ASSUMPTION, "admit", clause->position.line);
        else
            path_confirm(runner, path, claim, clause->check,
                         clause->kind == ACSL_ASSERT    ? GIVEN_ASSERTION
                         : clause->kind == ACSL_ENSURES ? GIVEN_CHECK
                                                        : GIVEN_NONE,
                         why);
    }
}
