#include "analysis/blame/survey.h"

enum {
    /* Callees may be gone through again for this many times the unit's length. */
    REVISITS = 3,
    LEAST_ALLOWANCE = 20000,
    MOST_SHORTCUTS = 3
};

static void go_through_block(struct visit *visit);

static bool knows_flag(const struct visit *visit, const struct knowledge *knowledge,
                       const struct block *block)
{
    const struct surveyor *surveyor = visit->surveyor;
    uint32_t slot = surveyor->slot_of[unit_operation(surveyor->unit, block->first)->operands[0]];
    return block->tests_flag && slot && knowledge->slots[slot - 1] &&
           knowledge->slots[slot - 1]->is_exact && !knowledge->slots[slot - 1]->sum.atom &&
           visit->shortcuts < MOST_SHORTCUTS;
}

/* A path that knows the flag goes through its test alone, so that its guards are not mixed up. */
static void take_shortcut(struct visit *visit, struct knowledge *knowledge, uint32_t target)
{
    struct knowledge *now = visit->now;
    uint32_t block = visit->block;
    visit->now = knowledge;
    visit->block = target;
    visit->shortcuts++;
    go_through_block(visit);
    g_free(visit->now);
    visit->shortcuts--;
    visit->block = block;
    visit->now = now;
}

/* Takes over `knowledge`. */
static void arrive(struct visit *visit, struct knowledge *knowledge, uint32_t target)
{
    const struct block *blocks = visit->shape->blocks;
    if (target == NO_BLOCK || target <= visit->block) {
        g_free(knowledge);
        return;
    }
    uint32_t loop = blocks[visit->block].loop, fork = blocks[target].dominator;
    if (loop != NO_BLOCK && !shape_is_in_loop(visit->shape, target, loop))
        knowledge->loop_exit = visit->block + 1;
    if (knows_flag(visit, knowledge, &blocks[target])) {
        take_shortcut(visit, knowledge, target);
    } else if (!visit->arriving[target]) {
        visit->arriving[target] = knowledge;
    } else {
        fork = blocks[fork].tests_flag && fork == visit->block ? blocks[fork].dominator : fork;
        knowledge_join(visit->arriving[target], knowledge, &visit->surveyor->pool, fork);
        g_free(knowledge);
    }
}

static void branch(struct visit *visit, const struct operation *operation)
{
    struct surveyor *surveyor = visit->surveyor;
    const struct estimate *condition = survey_read(visit, operation->operands[0]);
    if (!condition->is_exact &&
        condition->sources & (SOURCE_OUTSIDE | SOURCE_BUFFER | SOURCE_STEERED))
        visit->now->steering = visit->block + 1;
    for (int side = 0; side < 2; side++) {
        uint32_t target = visit->shape->blocks[visit->block].successors[side];
        if (target <= visit->block || (condition->is_exact && (condition->low.value != 0) == side))
            continue;
        survey_note_guard(visit, condition, !side, target);
        struct knowledge *knowledge =
            side ? g_steal_pointer(&visit->now) : knowledge_copy(visit->now);
        knowledge_assume(knowledge, &surveyor->pool, surveyor->unit, condition, !side);
        if (side && !condition->is_exact && is_last_case(surveyor->unit, operation))
            knowledge->detour = visit->block + 2;
        arrive(visit, knowledge, target);
    }
}

static void keep_for_first_round(struct sample *sample, location_id head)
{
    if (sample->basis == BASIS_OWN)
        *sample =
            (struct sample){.value = sample->value, .origin = head, .basis = BASIS_FIRST_ROUND};
    else if (sample->basis != BASIS_LIMIT && sample->basis != BASIS_TESTED)
        *sample = (struct sample){0};
}

static const struct estimate *loosen(struct visit *visit, const struct estimate *start,
                                     uint32_t effects)
{
    struct pool *pool = &visit->surveyor->pool;
    struct estimate *value = pool_copy(pool, knowledge_resolve(visit->now, pool, start));
    location_id head = visit->shape->blocks[visit->block].first;
    value->is_own_counter |= value->is_exact && value->low.basis == BASIS_OWN;
    value->sum = (struct sum){pool_atom(pool), 0};
    value->end.atom = 0;
    value->test = 0;
    value->is_exact = value->is_sure_fault = value->is_not_null = false;
    value->sources |=
        SOURCE_COUNTER | SOURCE_FORMULA | SOURCE_RESULT |
        (effects & (EFFECT_READS | EFFECT_CALLS | EFFECT_LEAVES) ? SOURCE_STEERED : 0);
    keep_for_first_round(&value->low, head);
    keep_for_first_round(&value->high, head);
    keep_for_first_round(&value->fault, head);
    return value;
}

static void enter_loop(struct visit *visit)
{
    const struct surveyor *surveyor = visit->surveyor;
    const struct shape *shape = visit->shape;
    g_autofree bool *is_changed = g_new0(bool, visit->now->slot_count + 1);
    uint32_t effects = 0;
    for (uint32_t index = visit->block; index < shape->blocks[visit->block].end; index++) {
        if (!shape_is_in_loop(shape, index, visit->block))
            continue;
        effects |= shape->blocks[index].effects;
        /* The guard of a `do` loop comes too late to set a limit, so its rounds are just run. */
        if (shape->blocks[index].successors[0] == visit->block &&
            shape->blocks[index].successors[1] != NO_BLOCK)
            visit->now->counted = shape->blocks[visit->block].first;
        FOR_EACH_LOCATION(location, surveyor->unit, &shape->blocks[index])
        is_changed[surveyor->slot_of[unit_operation(surveyor->unit, location)->result]] = true;
    }
    struct cell *cells = visit->now->cells;
    for (uint32_t cell = 0;
         effects & (EFFECT_WRITES | EFFECT_CALLS) && cell < visit->now->cell_count; cell++)
        cells[cell].value = loosen(visit, cells[cell].value, effects);
    for (uint32_t slot = 0; slot < visit->now->slot_count; slot++)
        if (is_changed[slot + 1] && visit->now->slots[slot])
            visit->now->slots[slot] = loosen(visit, visit->now->slots[slot], effects);
}

static void go_through_block(struct visit *visit)
{
    const struct unit *unit = visit->surveyor->unit;
    const struct block *block = &visit->shape->blocks[visit->block];
    visit->outcome.effects |= block->effects;
    if (block->loop == visit->block)
        enter_loop(visit);
    FOR_EACH_LOCATION(location, unit, block)
    {
        const struct operation *operation = unit_operation(unit, location);
        visit->location = location;
        if (operation->opcode == OP_BRANCH) {
            branch(visit, operation);
            return;
        }
        if (!survey_step(visit, operation))
            return;
    }
    arrive(visit, g_steal_pointer(&visit->now), block->successors[0]);
}

/* Gives a slot to each variable that is assigned more than once. */
static void find_locals(struct surveyor *surveyor, function_id function, const struct shape *shape)
{
    const struct unit *unit = surveyor->unit;
    struct profile *profile = &surveyor->profiles[function];
    struct span parameters = unit_function(unit, function)->parameters;
    static const struct estimate assigned;
    profile->locals = g_array_new(FALSE, FALSE, sizeof(variable_id));
    profile->named = g_array_new(FALSE, FALSE, sizeof(variable_id));
    for (uint32_t index = 0; index < parameters.count; index++)
        surveyor->value_of[unit_list_item(unit, parameters, index)] = &assigned;
    for (uint32_t index = 0; index < shape->count; index++) {
        FOR_EACH_LOCATION(location, unit, &shape->blocks[index])
        {
            variable_id variable = unit_operation(unit, location)->result;
            if (!variable || unit_variable(unit, variable)->storage != STORAGE_LOCAL)
                continue;
            bool is_new = !surveyor->value_of[variable];
            bool is_passed_twice =
                shape->blocks[index].tests_flag && unit_variable(unit, variable)->name;
            if (is_new)
                g_array_append_val(profile->locals, variable);
            if (is_new && unit_variable(unit, variable)->name)
                g_array_append_val(profile->named, variable);
            if ((!is_new || is_passed_twice) && !surveyor->slot_of[variable])
                surveyor->slot_of[variable] = ++profile->slot_count;
            surveyor->value_of[variable] = &assigned;
        }
    }
}

static void begin_visit(struct visit *visit)
{
    struct surveyor *surveyor = visit->surveyor;
    struct profile *profile = &surveyor->profiles[visit->function];
    struct span parameters = unit_function(surveyor->unit, visit->function)->parameters;
    if (!profile->locals)
        find_locals(surveyor, visit->function, visit->shape);
    FOR_EACH(variable_id, variable, profile->locals)
        surveyor->value_of[*variable] = NULL;
    visit->arriving[0] = knowledge_new(profile->slot_count);
    if (visit->caller && is_synthetic(surveyor->unit, visit->function))
        knowledge_inherit(visit->arriving[0], visit->caller->now);
    for (uint32_t index = 0; index < parameters.count; index++) {
        variable_id parameter = unit_list_item(surveyor->unit, parameters, index);
        uint32_t slot = surveyor->slot_of[parameter];
        *(slot ? &visit->arriving[0]->slots[slot - 1] : &surveyor->value_of[parameter]) =
            visit->arguments[index];
    }
}

struct outcome survey_visit(struct surveyor *surveyor, function_id function, struct visit *caller,
                            const struct estimate **arguments)
{
    const struct shape *shape = shape_of(surveyor->shapes, function);
    g_autofree struct knowledge **arriving = g_new0(struct knowledge *, shape->count);
    struct visit visit = {.surveyor = surveyor,
                          .caller = caller,
                          .function = function,
                          .shape = shape,
                          .arguments = arguments,
                          .arriving = arriving,
                          .depth = caller ? caller->depth + 1 : 0};
    size_t used = surveyor->pool.used;
    surveyor->profiles[function].is_active = true;
    begin_visit(&visit);
    for (; visit.block < shape->count; visit.block++) {
        visit.now = g_steal_pointer(&arriving[visit.block]);
        if (visit.now)
            go_through_block(&visit);
        g_clear_pointer(&visit.now, g_free);
    }
    survey_judge_reads(&visit);
    g_clear_pointer(&visit.guards, g_array_unref);
    g_clear_pointer(&visit.reads, g_array_unref);
    g_clear_pointer(&visit.writes, g_array_unref);
    g_clear_pointer(&visit.blocks, g_array_unref);
    surveyor->profiles[function].is_active = false;
    surveyor->pool.used = used;
    visit.outcome.frees &= ~visit.kept;
    return visit.outcome;
}

void survey_unit(struct shapes *shapes, const bool *is_open, GArray *suspects)
{
    const struct unit *unit = shapes->unit;
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) outcomes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree struct profile *profiles = g_new0(struct profile, unit->functions->len);
    g_autofree uint32_t *slot_of = g_new0(uint32_t, unit->variables->len);
    g_autofree const struct estimate **value_of =
        g_new0(const struct estimate *, unit->variables->len);
    struct surveyor surveyor = {unit,
                                shapes,
                                is_open,
                                suspects,
                                reported,
                                outcomes,
                                profiles,
                                slot_of,
                                value_of,
                                .constants.atoms = G_MAXINT64,
                                .allowance =
                                    LEAST_ALLOWANCE + (int64_t)REVISITS * unit->operations->len};
    FOR_EACH_ID(function, unit->functions)
        if (unit_function(unit, function)->entry && !is_synthetic(unit, function))
            survey_alone(&surveyor, function);
    FOR_EACH_ID(function, unit->functions) {
        g_clear_pointer(&profiles[function].locals, g_array_unref);
        g_clear_pointer(&profiles[function].named, g_array_unref);
    }
    pool_clear(&surveyor.pool);
    pool_clear(&surveyor.constants);
}
