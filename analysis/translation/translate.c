/* Builds a model. Each stretch of operations between two nodes becomes one transition. One that
   ends in a branch becomes two, so that their conditions speak of variables rather than of a flag.
 */
#include "analysis/model/metering.h"
#include "analysis/term/semantics.h"
#include "analysis/translation/builder.h"

struct translator {
    struct builder builder;
    struct calls *calls;
    node_id *node_of_point; /* 0 where no transition starts */
    uint32_t *position;     /* by point: in the expansion's sequence */
};

static void make_node(struct translator *translator, point_id id)
{
    const struct point *point = expansion_point(translator->builder.expansion, id);
    if (!translator->node_of_point[id])
        translator->node_of_point[id] =
            model_add_node(translator->builder.model, point->location, point->context);
}

/* Whether it may stand in both transitions of a branch. */
static bool may_repeat(enum opcode opcode)
{
    return opcode != OP_CHECK && opcode != OP_ASSUME && opcode != OP_HAVOC &&
           opcode != OP_ALLOCATE && opcode != OP_SCRAMBLE && opcode != OP_OUTSIDE &&
           opcode != OP_UNMODELLED;
}

static void split_before_branch(struct translator *translator, point_id point)
{
    const struct expansion *expansion = translator->builder.expansion;
    point_id split = point;
    while (expansion_operation(expansion, point)->opcode != OP_BRANCH) {
        point_id next = expansion_point(expansion, point)->next;
        if (translator->node_of_point[next])
            return;
        if (!may_repeat(expansion_operation(expansion, point)->opcode))
            split = next;
        point = next;
    }
    make_node(translator, split);
}

static void place_nodes(struct translator *translator)
{
    const struct expansion *expansion = translator->builder.expansion;
    g_autofree bool *is_entered = g_new0(bool, expansion->points->len);
    make_node(translator, END_POINT);
    make_node(translator, FIRST_POINT);
    uint32_t position = 0;
    FOR_EACH(point_id, id, expansion->sequence) {
        const struct point *point = expansion_point(expansion, *id);
        enum opcode opcode = expansion_operation(expansion, *id)->opcode;
        translator->position[*id] = position++;
        if (opcode == OP_LOOP || (opcode == OP_CALL && point->otherwise))
            make_node(translator, *id);
        if (opcode == OP_BRANCH || point->otherwise || is_entered[point->next])
            make_node(translator, point->next);
        make_node(translator, point->otherwise);
        is_entered[point->next] = true;
    }
    FOR_EACH_ID(index, expansion->contexts) {
        const struct context *context = expansion_context(expansion, index);
        if (context->shared != index)
            continue;
        make_node(translator, context->entry);
        make_node(translator, context->exit);
    }
    FOR_EACH(point_id, id, expansion->sequence)
        if (translator->node_of_point[*id])
            split_before_branch(translator, *id);
}

static void choose(struct builder *builder, bool may_point_outside)
{
    struct terms *terms = builder->terms;
    if (!builder->operation->result)
        return;
    struct datum slot = builder_slot(builder, builder->context, builder->operation->result);
    struct datum value = {term_variable_like(terms, slot.bits), builder_number(builder, 0),
                          NO_TERM};
    if (slot.object && may_point_outside)
        value.object = term_variable_like(terms, slot.object);
    builder_event(builder, (struct input_event){.kind = INPUT_CHOICE, .input = value.bits});
    builder_result(builder, value);
}

static void compute(struct builder *builder)
{
    if (!semantics_is_arithmetic(builder->unit, builder->operation)) {
        builder_result(builder, addresses_compute(builder));
        return;
    }
    term_id operands[3];
    for (int index = 0; index < 3; index++)
        operands[index] = builder_operand(builder, index).bits;
    builder_result(builder, (struct datum){.bits = semantics_result(builder->terms, builder->unit,
                                                                    builder->operation, operands)});
}

static void perform(struct translator *translator)
{
    struct builder *builder = &translator->builder;
    const struct operation *operation = builder->operation;
    switch (operation->opcode) {
    case OP_ADD ... OP_SAME_OBJECT:
        compute(builder);
        break;
    case OP_LOAD ... OP_SCRAMBLE:
    case OP_INITIALISED:
        memory_translate(builder);
        break;
    case OP_ALLOCATE:
        objects_allocate(builder);
        break;
    case OP_RELEASE:
        objects_release(builder);
        break;
    case OP_VALID:
    case OP_FREEABLE:
    case OP_REMAINING:
    case OP_IS_FUNCTION:
        builder_result(builder, (struct datum){.bits = objects_answer(builder)});
        break;
    case OP_HAVOC:
        choose(builder, origin_may_point_outside(operation->detail));
        break;
    case OP_ASSUME:
        builder_assume(builder, builder_operand(builder, 0).bits);
        break;
    case OP_CHECK:
        builder_require(builder, (struct condition){.holds = builder_operand(builder, 0).bits,
                                                    .check = operation->detail});
        break;
    case OP_CALL:
        calls_pass_arguments(builder);
        break;
    case OP_RETURN:
        calls_give_back(builder, translator->calls);
        break;
    case OP_STOP:
        leaks_require_at_stop(builder);
        break;
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        outside_translate(builder);
        choose(builder, true);
        break;
    default:
        break;
    }
}

static void arrive(struct translator *translator, point_id target, term_id condition)
{
    struct builder *builder = &translator->builder;
    guint count = builder->transition.conditions->len;
    if (condition == TERM_FALSE)
        return;
    builder_assume(builder, condition);
    if (target && translator->position[target] <= translator->position[builder->point])
        leaks_require_held(builder, expansion_point(builder->expansion, target)->context);
    builder_emit(builder, translator->node_of_point[target]);
    g_array_set_size(builder->transition.conditions, count);
}

static void translate_stretch(struct translator *translator, point_id id)
{
    struct builder *builder = &translator->builder;
    builder_begin(builder, translator->node_of_point[id]);
    do {
        const struct point *point = expansion_point(builder->expansion, id);
        builder->point = id;
        builder->context = point->context;
        builder->operation = expansion_operation(builder->expansion, id);
        if (builder->operation->opcode == OP_BRANCH) {
            term_id condition = builder_operand(builder, 0).bits;
            arrive(translator, point->next, condition);
            arrive(translator, point->otherwise, term_not(builder->terms, condition));
            return;
        }
        if (point->otherwise) {
            calls_fork(builder, translator->calls, translator->node_of_point[point->next]);
            return;
        }
        perform(translator);
        id = point->next;
    } while (!translator->node_of_point[id]);
    arrive(translator, id, TERM_TRUE);
}

static bool translate_all(struct translator *translator, struct budget *budget)
{
    struct builder *builder = &translator->builder;
    const struct expansion *expansion = builder->expansion;
    model_add_node(builder->model, 0, 0);
    place_nodes(translator);
    storage_declare(builder);
    translator->calls = calls_new(builder);
    FOR_EACH_ID(index, expansion->contexts) {
        const struct context *context = expansion_context(expansion, index);
        calls_connect(translator->calls, index, translator->node_of_point[context->entry],
                      translator->node_of_point[context->exit]);
    }
    bool is_complete = true;
    FOR_EACH(point_id, point, expansion->sequence) {
        uint64_t beginning = metering_begin(builder->terms, budget);
        is_complete &= budget_left(budget) > 0;
        if (is_complete && translator->node_of_point[*point] &&
            expansion_point(expansion, *point)->location)
            translate_stretch(translator, *point);
        is_complete &= metering_end(builder->terms, budget, beginning);
    }
    calls_finish(builder, translator->calls);
    struct transition start = transition_new(0, translator->node_of_point[FIRST_POINT]);
    g_array_append_vals(start.assignments, builder->initial->data, builder->initial->len);
    g_array_append_val(builder->model->transitions, start);
    return is_complete;
}

static bool checks_accesses(const struct program *program)
{
    FOR_EACH(check_id, check, program->selected)
        if (unit_check(program->unit, *check)->kind == CHECK_DEREFERENCE ||
            unit_check(program->unit, *check)->kind == CHECK_BOUNDS)
            return true;
    return false;
}

static void clear_builder(struct builder *builder)
{
    FOR_EACH_ID(region, builder->pointers->regions.items) {
        g_free(builder->regions[region].cells);
        g_clear_pointer(&builder->regions[region].holders, g_array_unref);
    }
    FOR_EACH_ID(context, builder->expansion->contexts)
        g_clear_pointer(&builder->context_regions[context], g_array_unref);
    g_free(builder->slots);
    g_free(builder->regions);
    g_free(builder->context_regions);
    g_array_unref(builder->watched);
    g_array_unref(builder->initial);
    g_array_unref(builder->assigned);
    term_map_release(&builder->in_frame);
    term_map_release(&builder->values);
    transition_clear(&builder->transition);
}

static bool translate(struct model *model, struct pointers *pointers, struct budget *budget)
{
    const struct expansion *expansion = pointers->expansion;
    uint32_t region_count = pointers->regions.items->len;
    struct layout *layouts = layouts_new(pointers);
    g_autofree node_id *node_of_point = g_new0(node_id, expansion->points->len);
    g_autofree uint32_t *position = g_new0(uint32_t, expansion->points->len);
    struct translator translator = {
        .builder = {.program = model->program,
                    .unit = expansion->unit,
                    .terms = model->terms,
                    .model = model,
                    .expansion = expansion,
                    .pointers = pointers,
                    .layouts = layouts,
                    .word = expansion->unit->header.pointer_bits,
                    .checks_accesses = checks_accesses(model->program),
                    .slots = g_new0(struct datum, expansion->slot_count),
                    .regions = g_new0(struct region_state, region_count),
                    .context_regions = g_new0(GArray *, expansion->contexts->len),
                    .watched = g_array_new(FALSE, FALSE, sizeof(region_id)),
                    .initial = g_array_new(FALSE, FALSE, sizeof(struct assignment)),
                    .assigned = term_array_new()},
        .node_of_point = node_of_point,
        .position = position};
    bool is_complete = translate_all(&translator, budget);
    clear_builder(&translator.builder);
    layouts_free(layouts, region_count);
    return is_complete;
}

static bool simplify(struct model *model, struct budget *budget)
{
    uint64_t beginning = metering_begin(model->terms, budget);
    model_link(model);
    model_find_live(model, true, budget);
    model_propagate(model, budget);
    model_find_live(model, false, budget);
    model_mark_cut_points(model);
    model_compact_variables(model);
    return metering_end(model->terms, budget, beginning);
}

struct model *model_build(const struct program *program, function_id harness, struct terms *terms,
                          uint32_t recursion_depth, struct budget *budget)
{
    struct expansion *expansion = expansion_new(program->unit, harness, recursion_depth, budget);
    if (!expansion)
        return NULL;
    struct pointers *pointers = pointers_analyse(program, expansion, budget);
    struct model *model = model_new(program, terms);
    if (!pointers || !translate(model, pointers, budget) || !simplify(model, budget))
        g_clear_pointer(&model, model_free);
    g_clear_pointer(&pointers, pointers_free);
    expansion_free(expansion);
    return model;
}
