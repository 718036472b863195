#include "analysis/pointers/pointers.h"

static const struct low_bits no_shift = {0, ALL_BITS};
static const struct low_bits unknown = {0, 0};
static const struct target outside = {OUTSIDE_REGION, {0, 0}};

/* One operation in one context. */
struct step {
    struct pointers *pointers;
    struct regions *regions;
    const struct unit *unit;
    point_id point;
    uint32_t context;
    const struct operation *operation;
    struct abstract_value *result, *operands[3];
};

static void free_value(gpointer data)
{
    struct abstract_value *value = data;
    g_clear_pointer(&value->targets, g_array_unref);
    g_free(value);
}

struct abstract_value *pointers_value(struct pointers *pointers, uint32_t context,
                                      variable_id variable)
{
    if (unit_variable(pointers->regions.unit, variable)->storage != STORAGE_CONSTANT)
        return &pointers->slots[expansion_slot(pointers->expansion, context, variable)];
    struct abstract_value *value =
        g_hash_table_lookup(pointers->constants, GUINT_TO_POINTER(variable));
    if (!value) {
        value = g_new0(struct abstract_value, 1);
        value_add_initial(&pointers->regions, value, variable);
        g_hash_table_insert(pointers->constants, GUINT_TO_POINTER(variable), value);
    }
    return value;
}

static void flow(struct regions *regions, struct abstract_value *to,
                 const struct abstract_value *from)
{
    if (from->is_defined)
        value_add_number(regions, to, from->number);
    value_add_targets(regions, to, from, no_shift);
}

static struct abstract_value *argument(const struct step *step, uint32_t index)
{
    variable_id variable = unit_list_item(step->unit, step->operation->arguments, index);
    return pointers_value(step->pointers, step->context, variable);
}

static struct low_bits converted_number(const struct type *from, const struct type *to,
                                        struct low_bits number)
{
    if (from->kind != TYPE_INTEGER || to->kind != TYPE_INTEGER)
        return unknown;
    if (low_bits_are_exact(number) && from->is_signed)
        number.value = (uint64_t)wide_sign_extend(number.value, from->bits);
    return low_bits_of(number.value, number.known, to->bits);
}

static struct low_bits computed_number(const struct step *step)
{
    const struct type *type = unit_type_of(step->unit, step->operation->result);
    if (type->kind != TYPE_INTEGER)
        return unknown;
    struct low_bits left = step->operands[0]->number;
    struct low_bits right = step->operands[1] ? step->operands[1]->number : unknown;
    switch (step->operation->opcode) {
    case OP_ADD:
        return low_bits_add(left, right, type->bits);
    case OP_SUBTRACT:
        return low_bits_subtract(left, right, type->bits);
    case OP_NEGATE:
        return low_bits_subtract(no_shift, left, type->bits);
    case OP_MULTIPLY:
        return low_bits_multiply(left, right, type->bits);
    case OP_SHIFT_LEFT:
        if (!low_bits_are_exact(right) || right.value >= ALL_BITS)
            return unknown;
        return low_bits_multiply(left, (struct low_bits){(uint64_t)1 << right.value, ALL_BITS},
                                 type->bits);
    case OP_CONVERT:
        return converted_number(unit_type_of(step->unit, step->operation->operands[0]), type, left);
    default:
        return unknown;
    }
}

static void convert(const struct step *step)
{
    const struct variable *source = unit_variable(step->unit, step->operation->operands[0]);
    bool from_pointer = unit_type(step->unit, source->type)->kind == TYPE_POINTER;
    bool to_pointer = unit_type_of(step->unit, step->operation->result)->kind == TYPE_POINTER;
    value_add_targets(step->regions, step->result, step->operands[0], no_shift);
    if (from_pointer && !to_pointer)
        value_add_targets(step->regions, &step->pointers->exposed, step->operands[0], unknown);
    /* An address can also travel through branches, which leaves no trace on the integer. */
    if (to_pointer && !from_pointer && source->storage != STORAGE_CONSTANT)
        value_add_targets(step->regions, step->result, &step->pointers->exposed, unknown);
}

static void compute(const struct step *step)
{
    enum opcode opcode = step->operation->opcode;
    for (int index = 0; index < 3; index++)
        if (step->operands[index] && !step->operands[index]->is_defined)
            return;
    value_add_number(step->regions, step->result, computed_number(step));
    if (opcode == OP_CONVERT) {
        convert(step);
    } else if (opcode == OP_POINTER_ADD) {
        value_add_targets(step->regions, step->result, step->operands[0],
                          step->operands[1]->number);
    } else if (opcode == OP_SELECT) {
        flow(step->regions, step->result, step->operands[1]);
        flow(step->regions, step->result, step->operands[2]);
    } else if (opcode < OP_EQUAL || opcode == OP_REINTERPRET) {
        for (int index = 0; index < 2 && step->operands[index]; index++)
            value_add_targets(step->regions, step->result, step->operands[index], unknown);
    }
}

static void access_target(const struct step *step, struct target place)
{
    const struct operation *operation = step->operation;
    if (operation->opcode == OP_LOAD) {
        regions_load(step->regions, place, unit_type_of(step->unit, operation->result)->size,
                     step->result);
    } else if (operation->opcode == OP_STORE) {
        regions_store(step->regions, place, unit_type_of(step->unit, operation->operands[1])->size,
                      step->operands[1]);
    } else if (operation->opcode == OP_COPY) {
        struct low_bits size = step->operands[2]->number;
        for (uint32_t index = 0; index < value_target_count(step->operands[1]); index++)
            regions_copy(step->regions, place, value_target(step->operands[1], index),
                         low_bits_are_exact(size) ? size.value : UINT64_MAX);
    } else {
        struct abstract_value value = {0};
        g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof outside);
        if (operation->opcode == OP_SCRAMBLE && origin_may_point_outside(operation->detail))
            value.targets = g_array_append_val(targets, outside);
        regions_store(step->regions, (struct target){place.region, unknown}, 1, &value);
    }
}

static void allocate(const struct step *step)
{
    const struct expansion *expansion = step->pointers->expansion;
    region_id *region = &step->pointers->region_of_site[step->point];
    if (!*region) {
        bool repeats = expansion_point(expansion, step->point)->in_cycle &&
                       unit_object(step->unit, step->operation->detail)->kind != OBJECT_LOCAL;
        *region = regions_add(
            step->regions,
            (struct region){.object = step->operation->detail,
                            .site = step->point,
                            .is_multiple =
                                repeats || expansion_context(expansion, step->context)->shared});
    }
    value_add_number(step->regions, step->result, unknown);
    value_add_target(step->regions, step->result, (struct target){*region, no_shift});
}

static void call(const struct step *step)
{
    const struct expansion *expansion = step->pointers->expansion;
    uint32_t callee = expansion_point(expansion, step->point)->callee;
    struct span parameters =
        unit_function(step->unit, expansion_context(expansion, callee)->function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        flow(step->regions,
             pointers_value(step->pointers, callee, unit_list_item(step->unit, parameters, index)),
             argument(step, index));
    if (step->result)
        flow(step->regions, step->result, &step->pointers->results[callee]);
}

/* A return also reaches its inlined call at once, which saves a round for each call in a row. */
static void leave(const struct step *step)
{
    const struct expansion *expansion = step->pointers->expansion;
    struct abstract_value *returned = &step->pointers->results[step->context];
    if (step->operands[0])
        flow(step->regions, returned, step->operands[0]);
    else
        value_add_number(step->regions, returned, unknown);
    point_id site = expansion_context(expansion, step->context)->call;
    variable_id result = expansion_operation(expansion, site)->result;
    if (result)
        flow(step->regions,
             pointers_value(step->pointers, expansion_point(expansion, site)->context, result),
             returned);
}

/* A function of the unit that outside code calls can follow the unit's private pointers. */
static void escape_unless_static(struct regions *regions, const struct abstract_value *value)
{
    for (uint32_t index = 0; index < value_target_count(value); index++) {
        struct region *region = regions_at(regions, value_target(value, index).region);
        if (region->site)
            regions_set_flag(regions, &region->is_escaped);
    }
}

/* What the harness as a whole lets outside code do. */
struct exposure {
    bool runs, calls_back, changes_everything;
};

static void run_outside(const struct step *step, struct exposure *exposure)
{
    const struct operation *operation = step->operation;
    bool is_outside = operation->opcode == OP_OUTSIDE;
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        regions_escape(step->regions, argument(step, index));
    if (is_outside ? !(operation->detail & OUTSIDE_NO_WRITE)
                   : operation->detail == UNMODELLED_STATE)
        regions_set_flag(step->regions, &step->regions->outside_writes);
    if (!is_outside && operation->detail == UNMODELLED_STATE)
        regions_set_flag(step->regions, &exposure->changes_everything);
    if (is_outside && !(operation->detail & OUTSIDE_NO_CALLBACK))
        regions_set_flag(step->regions, &exposure->calls_back);
    regions_set_flag(step->regions, &exposure->runs);
}

static void choose(const struct step *step, bool may_be_outside, struct exposure *exposure)
{
    if (!step->result)
        return;
    value_add_number(step->regions, step->result, unknown);
    if (!may_be_outside)
        return;
    value_add_target(step->regions, step->result, outside);
    regions_set_flag(step->regions, &exposure->runs);
}

static void interpret(const struct step *step, struct exposure *exposure)
{
    uint32_t detail = step->operation->detail;
    switch (step->operation->opcode) {
    case OP_LOAD ... OP_SCRAMBLE:
        choose(step, false, exposure);
        for (uint32_t index = 0; index < value_target_count(step->operands[0]); index++)
            access_target(step, value_target(step->operands[0], index));
        break;
    case OP_ALLOCATE:
        allocate(step);
        break;
    case OP_HAVOC:
        choose(step, origin_may_point_outside(detail), exposure);
        break;
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        run_outside(step, exposure);
        choose(step, true, exposure);
        break;
    case OP_CALL:
        call(step);
        break;
    case OP_RETURN:
        leave(step);
        break;
    default:
        if (step->result)
            compute(step);
    }
}

static void visit(struct pointers *pointers, point_id point, struct exposure *exposure)
{
    struct step step = {.pointers = pointers,
                        .regions = &pointers->regions,
                        .unit = pointers->regions.unit,
                        .point = point,
                        .context = expansion_point(pointers->expansion, point)->context,
                        .operation = expansion_operation(pointers->expansion, point)};
    if (step.operation->result)
        step.result = pointers_value(pointers, step.context, step.operation->result);
    for (int index = 0; index < 3; index++)
        if (step.operation->operands[index])
            step.operands[index] =
                pointers_value(pointers, step.context, step.operation->operands[index]);
    interpret(&step, exposure);
}

static void expose_globals(struct pointers *pointers, const struct exposure *exposure,
                           bool follows_private)
{
    struct regions *regions = &pointers->regions;
    const struct program *program = regions->program;
    FOR_EACH(variable_id, global, pointers->expansion->globals) {
        struct abstract_value *value = pointers_value(pointers, 0, *global);
        bool is_foreign =
            unit_variable(regions->unit, *global)->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK);
        bool is_shared =
            global_is_named_outside(program, *global) || exposure->changes_everything ||
            (exposure->calls_back && flag_is_set(program->written_by_callbacks, *global));
        if (is_shared)
            regions_escape(regions, value);
        if (is_foreign || (is_shared && regions->outside_writes))
            value_add_target(regions, value, outside);
        if (follows_private)
            escape_unless_static(regions, value);
    }
}

static void expose_regions(struct regions *regions, const struct exposure *exposure,
                           bool follows_private)
{
    FOR_EACH(struct region, region, regions->items) {
        if (exposure->changes_everything)
            regions_set_flag(regions, &region->is_escaped);
        FOR_EACH(struct deposit, deposit, region->deposits) {
            if (region->is_escaped)
                regions_escape(regions, &deposit->value);
            else if (follows_private && !region->site)
                escape_unless_static(regions, &deposit->value);
        }
    }
}

/* Outside code reaches these pointers even if this harness never mentions them. */
static void expose_initial_pointers(struct regions *regions)
{
    const struct program *program = regions->program;
    FOR_EACH_ID(object, regions->unit->objects)
        if (flag_is_set(program->exposed_objects, object) &&
            unit_object(regions->unit, object)->pointers.count)
            regions_static(regions, object);
    FOR_EACH_ID(id, regions->unit->variables) {
        const struct variable *variable = unit_variable(regions->unit, id);
        if (variable->value_object && variable->storage == STORAGE_GLOBAL &&
            global_is_named_outside(program, id)) {
            region_id region = regions_static(regions, variable->value_object);
            regions_set_flag(regions, &regions_at(regions, region)->is_escaped);
        }
    }
}

static bool solve(struct pointers *pointers, struct budget *budget)
{
    struct regions *regions = &pointers->regions;
    struct exposure exposure = {0};
    bool may_call_back = program_has_callbacks(regions->program);
    bool has_exposed_initial = false;
    for (uint64_t before = 0; before != regions->change_count;) {
        if (!budget_left(budget))
            return false;
        before = regions->change_count;
        FOR_EACH(point_id, point, pointers->expansion->sequence)
            visit(pointers, *point, &exposure);
        if (exposure.runs && !has_exposed_initial)
            expose_initial_pointers(regions);
        has_exposed_initial = exposure.runs;
        expose_globals(pointers, &exposure, may_call_back && exposure.calls_back);
        expose_regions(regions, &exposure, may_call_back && exposure.calls_back);
        budget_spend(budget,
                     (pointers->expansion->sequence->len + regions->change_count - before) / 4);
    }
    return true;
}

struct pointers *pointers_analyse(const struct program *program, const struct expansion *expansion,
                                  struct budget *budget)
{
    struct pointers *pointers = g_new(struct pointers, 1);
    *pointers =
        (struct pointers){.expansion = expansion,
                          .slots = g_new0(struct abstract_value, expansion->slot_count),
                          .constants = g_hash_table_new_full(NULL, NULL, NULL, free_value),
                          .results = g_new0(struct abstract_value, expansion->contexts->len),
                          .region_of_site = g_new0(region_id, expansion->points->len)};
    regions_init(&pointers->regions, program);
    FOR_EACH(variable_id, global, expansion->globals) {
        struct abstract_value *value = pointers_value(pointers, 0, *global);
        value_add_initial(&pointers->regions, value, *global);
        value_add_number(&pointers->regions, value, unknown);
    }
    if (solve(pointers, budget))
        return pointers;
    pointers_free(pointers);
    return NULL;
}

static void free_values(struct abstract_value *values, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++)
        g_clear_pointer(&values[index].targets, g_array_unref);
    g_free(values);
}

void pointers_free(struct pointers *pointers)
{
    free_values(pointers->slots, pointers->expansion->slot_count);
    free_values(pointers->results, pointers->expansion->contexts->len);
    g_clear_pointer(&pointers->exposed.targets, g_array_unref);
    g_hash_table_unref(pointers->constants);
    g_free(pointers->region_of_site);
    regions_clear(&pointers->regions);
    g_free(pointers);
}
