/* What a path changes, as variables and as typed cells of memory. */
#include "analysis/cfa/liveness.h"
#include "analysis/coverage/study.h"
#include "analysis/sequent/phrase.h"
#include "analysis/sequent/sum.h"

enum {
    MOST_OUTPUTS = 48
};

static const char too_many_outputs[] = "values past the first 48 that a path changes";

struct collector {
    struct symbolic *symbolic;
    struct effect *effect;
    GPtrArray *outputs;
    const struct epoch *epoch; /* the path's own, which the cells at hand belong to; or NULL */
    /* While in a loop: the outermost one, and the way through the innermost. */
    const struct loop_visit *visit;
    const struct path *repeat;
};

form output_value(struct symbolic *symbolic, const struct output *output, const struct path *state)
{
    form value = output->kind == OUTPUT_RESULT ? state->result
                 : output->kind == OUTPUT_VARIABLE
                     ? path_value(state, output->variable)
                     : form_load(symbolic, output->pointer, output->type, state->epoch);
    return value ? form_unfold(symbolic, form_as_number(symbolic, value), 0) : NULL;
}

bool output_is_same(const struct output *first, const struct output *second)
{
    return first->kind == second->kind && first->variable == second->variable &&
           first->pointer == second->pointer;
}

/* A narrower cell at the same address does not stand for it. */
static bool is_listed(const struct unit *unit, const GPtrArray *outputs,
                      const struct output *output)
{
    FOR_EACH_ITEM(const struct output, known, outputs)
    if (output_is_same(known, output) &&
        unit_type(unit, known->type)->size >= unit_type(unit, output->type)->size)
        return true;
    return false;
}

/* The site of the local or heap object, made along the path, that the pointer points into. */
static const struct object *new_object(const struct effect *effect, form pointer)
{
    const struct symbolic *symbolic = effect->study->symbolic;
    const struct version *base = form_version(symbolic, formula_base(pointer));
    return base && base->kind == VERSION_OBJECT && base->moment > effect->moment
               ? unit_object(symbolic->unit, base->object)
               : NULL;
}

static bool is_returned(const struct effect *effect, form pointer)
{
    form result = effect->visit ? NULL : effect->end->result;
    return result && new_object(effect, pointer)->kind == OBJECT_HEAP &&
           formula_base(form_unfold(effect->study->symbolic, result, 0)) == formula_base(pointer);
}

bool output_is_side_effect(const struct effect *effect, const struct output *output)
{
    const struct study *study = effect->study;
    if (!output->pointer)
        return output->variable;
    bool has_slot =
        unit_function(study->symbolic->unit, study->function)->flags & FUNCTION_RETURNS_OBJECT;
    return !new_object(effect, output->pointer) &&
           !(has_slot && formula_base(output->pointer) == study->execution->frame->arguments[0]);
}

/* Whether it is null then turns on the allocator. */
static bool may_return_new_block(const struct effect *effect)
{
    FOR_EACH_ITEM(const struct path, end, effect->study->execution->exits)
    if (end->result && new_object(effect, form_unfold(effect->study->symbolic, end->result, 0)))
        return true;
    return false;
}

/* Why no clause can speak of its value, or NULL. */
static const char *obstacle(const struct effect *effect, const struct output *output)
{
    const struct unit *unit = effect->study->symbolic->unit;
    const struct variable *variable = unit_variable(unit, output->variable);
    if (unit_type(unit, output->type)->kind == TYPE_FLOAT)
        return "floating-point values, which clauses cannot name";
    if (!effect->visit && variable->function)
        return "static local variables, which a contract cannot name";
    if (output->kind == OUTPUT_RESULT ? may_return_new_block(effect)
                                      : new_object(effect, output->after) != NULL)
        return "which new block a pointer points to, as clauses cannot say that";
    return NULL;
}

static void add_output(struct collector *collector, struct output output)
{
    struct symbolic *symbolic = collector->symbolic;
    struct effect *effect = collector->effect;
    output.condition = output.condition ?: form_truth(symbolic, true);
    output.before = output_value(symbolic, &output, effect->start);
    output.after = output_value(symbolic, &output, effect->end);
    if (!output.after || is_listed(symbolic->unit, collector->outputs, &output))
        return;
    if (obstacle(effect, &output) || collector->outputs->len == MOST_OUTPUTS) {
        study_limit(effect->study, "%s", obstacle(effect, &output) ?: too_many_outputs);
        return;
    }
    if (output.pointer && effect_knows(effect, NULL, form_not(symbolic, output.condition)))
        return;
    const char *name =
        output.variable
            ? unit_string(symbolic->unit, unit_variable(symbolic->unit, output.variable)->name)
        : output.pointer ? "cell"
                         : "\\result";
    output.guess =
        symbolic_add_version(symbolic, (struct version){VERSION_CHANGED, NOTATION_NAME, name,
                                                        output.type, .variable = output.variable});
    g_ptr_array_add(collector->outputs, symbolic_keep(symbolic, &output, sizeof output));
}

static form rename_part(void *data, form part, G_GNUC_UNUSED struct formula *model)
{
    const struct collector *collector = data;
    const struct version *version = form_version(collector->symbolic, part);
    return version && version->moment > collector->visit->moment && version->kind != VERSION_OBJECT
               ? symbolic_add_version(collector->symbolic, *version)
               : NULL;
}

/* The path's own versions are those of the last visit of the head. The cell gets others, of which
   the same is known as of any iteration that writes it. */
static void move_to_any_iteration(struct collector *collector, struct output *cell)
{
    struct symbolic *symbolic = collector->symbolic;
    g_autoptr(GArray) givens =
        givens_before(collector->effect->study->execution, collector->repeat->last, cell->pointer);
    FOR_EACH(const struct given, given, givens)
        if (given->source && given->source->moment > collector->visit->moment &&
            !(given->formula->flags & (FORMULA_READS_MEMORY | FORMULA_APPLIES)))
            cell->condition = form_of(symbolic, FORMULA_AND, cell->condition, given->formula);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    cell->pointer = form_rewrite_with(symbolic, cell->pointer, rename_part, collector, done);
    cell->condition = form_rewrite_with(symbolic, cell->condition, rename_part, collector, done);
    cell->kind = OUTPUT_RANGE;
}

static void add_cell(struct collector *collector, form pointer, type_id type, form condition)
{
    struct symbolic *symbolic = collector->symbolic;
    const struct effect *effect = collector->effect;
    const struct epoch *epoch = collector->epoch;
    struct output cell = {form_is(condition, true) ? OUTPUT_CELL : OUTPUT_RANGE,
                          .pointer = pointer,
                          .type = type,
                          .condition = condition,
                          .cause = epoch ? epoch->cause : NULL,
                          .line = epoch ? epoch->line : 0};
    if (form_is(condition, false) || (new_object(effect, pointer) && !is_returned(effect, pointer)))
        return;
    if (collector->visit && !form_is_older(symbolic, pointer, collector->visit->moment))
        move_to_any_iteration(collector, &cell);
    form size = form_number(symbolic, unit_type(symbolic->unit, type)->size);
    form lives = form_validity(symbolic, FORMULA_READABLE, cell.pointer, size, effect->end->epoch);
    cell.condition =
        form_of(symbolic, FORMULA_AND, cell.condition, form_unfold(symbolic, lives, 0));
    add_output(collector, cell);
}

static form lies_within(struct symbolic *symbolic, form pointer, uint64_t size,
                        struct region region)
{
    form from = form_of(symbolic, FORMULA_DISTANCE, pointer, region.pointer);
    form to = form_of(symbolic, FORMULA_ADD, from, form_number(symbolic, size));
    return form_of(symbolic, FORMULA_AND,
                   form_of(symbolic, FORMULA_LESS_EQUAL, form_number(symbolic, 0), from),
                   form_of(symbolic, FORMULA_LESS_EQUAL, to, region.length));
}

static form any_element(struct symbolic *symbolic, form array, uint64_t size)
{
    form index = symbolic_add_version(symbolic,
                                      (struct version){VERSION_CHOSEN, NOTATION_NAME, .name = "k"});
    return form_of(symbolic, FORMULA_OFFSET, array,
                   form_of(symbolic, FORMULA_MULTIPLY, form_number(symbolic, size), index));
}

static const struct member *widest_member(const struct unit *unit, const struct type *shape)
{
    const struct member *widest = unit_member(unit, shape->members.first);
    for (uint32_t index = 1; index < shape->members.count; index++) {
        const struct member *member = unit_member(unit, shape->members.first + index);
        if (unit_type(unit, member->type)->size > unit_type(unit, widest->type)->size)
            widest = member;
    }
    return widest;
}

/* The scalars of the `type` at `pointer` that lie in the region. */
static void add_scalars(struct collector *collector, form pointer, type_id type, form condition,
                        struct region region)
{
    struct symbolic *symbolic = collector->symbolic;
    const struct type *shape = unit_type(symbolic->unit, type);
    if (shape->kind == TYPE_ARRAY) {
        uint64_t size = unit_type(symbolic->unit, shape->target)->size;
        form element = any_element(symbolic, pointer, size);
        struct region array = {0, pointer, form_number(symbolic, shape->size)};
        if (shape->size)
            condition = form_of(symbolic, FORMULA_AND, condition,
                                lies_within(symbolic, element, size, array));
        add_scalars(collector, element, shape->target, condition, region);
    } else if (shape->kind >= TYPE_INTEGER && shape->kind <= TYPE_POINTER) {
        add_cell(collector, pointer, type,
                 form_of(symbolic, FORMULA_AND, condition,
                         lies_within(symbolic, pointer, shape->size, region)));
    }
    for (uint32_t index = 0; index < shape->members.count; index++) {
        const struct member *member = unit_member(symbolic->unit, shape->members.first + index);
        form start = form_of(symbolic, FORMULA_OFFSET, pointer,
                             form_number(symbolic, member->bit_offset / 8));
        if (shape->kind == TYPE_UNION && member != widest_member(symbolic->unit, shape))
            continue;
        if (!member->bit_field_width && collector->outputs->len < MOST_OUTPUTS)
            add_scalars(collector, start, member->type, condition, region);
        else if (collector->outputs == collector->effect->outputs &&
                 !form_is(lies_within(symbolic, start, 1, region), false))
            study_limit(collector->effect->study, "%s",
                        member->bit_field_width ? "bit-fields that a copy or a call writes"
                                                : too_many_outputs);
    }
}

static void add_region(struct collector *collector, form pointer, form length)
{
    struct symbolic *symbolic = collector->symbolic;
    struct region region = {0, form_unfold(symbolic, pointer, 0), form_unfold(symbolic, length, 0)};
    type_id type = pointer_target(symbolic, region.pointer);
    if (!unit_type(symbolic->unit, type)->size)
        type = unit_scalar_type(symbolic->program->unit, TYPE_INTEGER, 8, false);
    const struct type *shape = unit_type(symbolic->unit, type);
    form start = formula_base(region.pointer), offset = form_offset(symbolic, region.pointer);
    struct region first = {0, start, form_number(symbolic, shape->size)};
    bool is_fixed = region.length->kind == FORMULA_CONSTANT;
    if (form_is(region.length, shape->size) && form_exact_quotient(symbolic, offset, shape->size))
        start = region.pointer;
    else if (shape->kind < TYPE_ARRAY ||
             (shape->kind != TYPE_ARRAY && form_exact_quotient(symbolic, offset, shape->size) &&
              form_exact_quotient(symbolic, region.length, shape->size)) ||
             (is_fixed &&
              form_is(lies_within(symbolic, region.pointer, region.length->value, first), false)))
        start = any_element(symbolic, start, shape->size);
    add_scalars(collector, start, type, form_truth(symbolic, true), region);
}

static void add_writes(struct collector *collector, state_label start, state_label end);

static void add_loop(struct collector *collector, const struct loop_visit *visit)
{
    struct collector inner = *collector;
    inner.visit = inner.visit ?: visit;
    FOR_EACH_ITEM(const struct path, repeat, visit->repeats)
    {
        inner.repeat = repeat;
        add_writes(&inner, visit->head->epoch, repeat->epoch);
    }
}

static void add_change(struct collector *collector, state_label label)
{
    const struct epoch *epoch = symbolic_epoch(collector->symbolic, label);
    FOR_EACH_ITEM(const struct loop_visit, visit, collector->effect->study->execution->visits)
    if (visit->head->epoch == label && visit->before->epoch != label) {
        add_loop(collector, visit);
        return;
    }
    if (!epoch->fences || !epoch->fences->len) {
        collector->effect->writes_unknown_cells = true;
        study_limit(collector->effect->study, "what %s writes, which no 'assigns' says",
                    epoch->cause);
        return;
    }
    FOR_EACH(const struct fence, fence, epoch->fences)
        FOR_EACH(const struct region, region, fence->regions)
            add_region(collector, region->pointer, region->length);
}

/* The same write again, of any values. */
static void add_sweep(struct effect *effect, const struct epoch *epoch)
{
    struct symbolic *symbolic = effect->study->symbolic;
    struct epoch sweep = {EPOCH_CHANGE, .change = {.writes = true}, .fences = epoch->fences,
                          .cause = epoch->cause, .line = epoch->line};
    if (epoch->kind == EPOCH_WRITE) {
        struct fence fence = {form_truth(symbolic, true), 0,
                              symbolic_array(symbolic, sizeof(struct region))};
        struct region region = {0, epoch->pointer, epoch->length};
        g_array_append_val(fence.regions, region);
        sweep.fences = g_array_append_val(symbolic_array(symbolic, sizeof fence), fence);
    }
    g_array_append_val(effect->sweeps, sweep);
}

static bool has_range_from(const GPtrArray *outputs, guint first)
{
    for (guint index = first; index < outputs->len; index++)
        if (((const struct output *)outputs->pdata[index])->kind == OUTPUT_RANGE)
            return true;
    return false;
}

static void add_writes(struct collector *collector, state_label start, state_label end)
{
    struct symbolic *symbolic = collector->symbolic;
    const GArray *labels = epochs_between(symbolic, start, end);
    for (guint index = labels->len; index-- > 0;) {
        state_label label = g_array_index(labels, state_label, index);
        const struct epoch *epoch = symbolic_epoch(symbolic, label);
        guint count = collector->outputs->len;
        collector->epoch = collector->visit ? collector->epoch : epoch;
        if (epoch->kind == EPOCH_WRITE && epoch->opcode == OP_STORE)
            add_cell(collector, form_unfold(symbolic, epoch->pointer, 0), epoch->type,
                     form_truth(symbolic, true));
        else if (epoch->kind == EPOCH_WRITE)
            add_region(collector, epoch->pointer, epoch->length);
        else if (epoch->kind == EPOCH_CHANGE && epoch->change.writes)
            add_change(collector, label);
        if (!collector->visit && has_range_from(collector->outputs, count))
            add_sweep(collector->effect, epoch);
    }
}

static void add_variable(struct collector *collector, variable_id variable)
{
    const struct variable *record = unit_variable(collector->symbolic->unit, variable);
    form value = path_value(collector->effect->end, variable);
    const struct version *version = value ? form_version(collector->symbolic, value) : NULL;
    if (record->name && path_value(collector->effect->start, variable))
        add_output(collector,
                   (struct output){OUTPUT_VARIABLE, variable, .type = record->type,
                                   .line = version && version->moment > collector->effect->moment &&
                                                   version->kind != VERSION_ENTRY
                                               ? version->line
                                               : 0});
}

/* One that the next iteration overwrites unread carries nothing over. */
static void add_variables(struct collector *collector)
{
    const struct effect *effect = collector->effect;
    const struct unit *unit = collector->symbolic->unit;
    const struct loop_visit *visit = effect->visit;
    struct liveness *liveness = visit ? liveness_new(unit, visit->frame->function) : NULL;
    FOR_EACH_ID(variable, unit->variables)
        if (path_value(effect->start, variable) != path_value(effect->end, variable) &&
            (unit_variable(unit, variable)->storage == STORAGE_GLOBAL ||
             (visit && liveness_is_live(liveness, visit->cycle->header, variable))))
            add_variable(collector, variable);
    g_clear_pointer(&liveness, liveness_free);
}

/* That a path leaves alone what another changes is a fact too. */
static void add_unchanged(struct collector *collector, const struct effect *other)
{
    struct symbolic *symbolic = collector->symbolic;
    FOR_EACH_ITEM(const struct output, output, other->outputs)
    if (output->kind == OUTPUT_VARIABLE)
        add_variable(collector, output->variable);
    else if (output->kind == OUTPUT_CELL && form_is_older(symbolic, output->pointer, other->moment))
        add_cell(collector, output->pointer, output->type, form_truth(symbolic, true));
}

static struct collector collector_of(struct effect *effect, GPtrArray *outputs)
{
    return (struct collector){effect->study->symbolic, effect, .outputs = outputs};
}

void effects_find_outputs(const GPtrArray *effects)
{
    FOR_EACH_ITEM(struct effect, effect, effects)
    {
        struct collector collector = collector_of(effect, effect->outputs);
        type_id type =
            unit_function(collector.symbolic->unit, effect->study->function)->result_type;
        if (!effect->visit && type)
            add_output(&collector, (struct output){OUTPUT_RESULT, .type = type});
        add_variables(&collector);
        add_writes(&collector, effect->start->epoch, effect->end->epoch);
    }
    FOR_EACH_ITEM(struct effect, effect, effects)
    {
        struct collector collector = collector_of(effect, effect->outputs);
        FOR_EACH_ITEM(const struct effect, other, effects)
        if (other != effect)
            add_unchanged(&collector, other);
    }
}

/* Which cells a loop leaves out is more than can be told here. */
static bool may_be_swept(const struct effect *effect, form pointer)
{
    FOR_EACH_ITEM(const struct effect, other, effect->study->effects)
    FOR_EACH_ITEM(const struct output, output, other->outputs)
    if (!other->visit && output->kind == OUTPUT_RANGE &&
        (formula_base(output->pointer) == formula_base(pointer) ||
         !form_is_older(effect->study->symbolic, formula_base(output->pointer), 0)))
        return true;
    return false;
}

GPtrArray *effect_spare_outputs(struct effect *effect)
{
    struct symbolic *symbolic = effect->study->symbolic;
    const struct call_frame *frame = effect->study->execution->frame;
    struct collector collector = collector_of(effect, symbolic_list(symbolic));
    FOR_EACH(const struct footprint, footprint, draft_contract(effect->study)->footprints)
        FOR_EACH(const struct region, region, footprint->regions)
            if (region->variable)
                add_variable(&collector, region->variable);
            else
                add_region(&collector, path_read(symbolic, frame, frame->start, region->pointer),
                           path_read(symbolic, frame, frame->start, region->length));
    GPtrArray *spare = symbolic_list(symbolic);
    FOR_EACH_ITEM(struct output, output, collector.outputs)
    {
        if (is_listed(symbolic->unit, effect->outputs, output) ||
            (output->pointer && may_be_swept(effect, output->pointer)))
            continue;
        FOR_EACH_ITEM(const struct output, written, effect->outputs)
        if (output->pointer && written->kind == OUTPUT_CELL)
            output->condition =
                form_of(symbolic, FORMULA_AND, output->condition,
                        form_not(symbolic, form_of(symbolic, FORMULA_EQUAL, output->pointer,
                                                   written->pointer)));
        output->kind = output->pointer ? OUTPUT_CELL : output->kind;
        g_ptr_array_add(spare, output);
    }
    return spare;
}
