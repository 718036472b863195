#include "analysis/blame/track.h"

enum {
    FIRST_OWN_ADDRESS = 0x10000
};

struct change {
    void *place;
    size_t size;
    struct symbol old;
};

struct track *track_new(const struct unit *unit, struct budget *budget)
{
    struct track *track = g_new0(struct track, 1);
    track->unit = unit;
    track->budget = budget;
    track->values = g_new0(struct symbol, unit->variables->len);
    track->statics = g_new0(struct region *, unit->objects->len);
    track->used_variables = g_new0(bool, unit->variables->len);
    track->used_objects = g_new0(bool, unit->objects->len);
    track->region_at = g_hash_table_new(NULL, NULL);
    track->trail = g_array_new(FALSE, FALSE, sizeof(struct change));
    track->blocks = g_ptr_array_new_with_free_func(g_free);
    track->terms = terms_new();
    track->evaluator = evaluator_new(track->terms, budget);
    track_clear(track);
    return track;
}

void track_free(struct track *track)
{
    evaluator_free(track->evaluator);
    terms_free(track->terms);
    g_ptr_array_unref(track->blocks);
    g_array_unref(track->trail);
    g_hash_table_unref(track->region_at);
    g_free(track->statics);
    g_free(track->used_variables);
    g_free(track->used_objects);
    g_free(track->values);
    g_free(track);
}

static void unwind(struct track *track, uint32_t length)
{
    while (track->trail->len > length) {
        const struct change *change =
            &g_array_index(track->trail, struct change, --track->trail->len);
        memcpy(change->place, &change->old, change->size);
    }
    track->is_impossible = false;
}

void track_clear(struct track *track)
{
    unwind(track, 0);
    g_ptr_array_set_size(track->blocks, 0);
    g_hash_table_remove_all(track->region_at);
    evaluator_reset(track->evaluator, NULL, NULL);
    track->history = (struct history){.next_address = FIRST_OWN_ADDRESS};
}

struct track_mark track_mark(struct track *track)
{
    return (struct track_mark){track->history, track->trail->len, evaluator_mark(track->evaluator)};
}

void track_undo(struct track *track, const struct track_mark *mark)
{
    unwind(track, mark->trail);
    evaluator_undo(track->evaluator, mark->evaluator);
    for (struct region *gone = track->history.regions; gone != mark->history.regions;
         gone = gone->next)
        g_hash_table_remove(track->region_at, GUINT_TO_POINTER(gone->address));
    track->history = mark->history;
}

void track_remember(struct track *track, void *place, size_t size)
{
    struct change change = {.place = place, .size = size};
    memcpy(&change.old, place, size);
    g_array_append_val(track->trail, change);
}

void *track_keep(struct track *track, const void *model, size_t size)
{
    void *copy = g_memdup2(model, size);
    g_ptr_array_add(track->blocks, copy);
    return copy;
}

void track_note(struct track *track, const struct note **list, struct note note)
{
    note.next = *list;
    *list = track_keep(track, &note, sizeof note);
}

static bool is_known(struct track *track, term_id term, uint64_t *value)
{
    struct range range = evaluator_range(track->evaluator, term);
    return range_is_constant(&range, value);
}

void track_assume(struct track *track, term_id condition, uint32_t decision)
{
    uint64_t value = 0;
    if (condition == TERM_TRUE || (is_known(track, condition, &value) && value))
        return;
    track->is_impossible |= !evaluator_assume(track->evaluator, condition, true);
    track_note(track, &track->history.facts, (struct note){.term = condition, .number = decision});
    region_note_equality(track, condition);
}

bool track_may_hold(struct track *track, term_id condition)
{
    if (term_is_constant(track->terms, condition))
        return condition == TERM_TRUE;
    return evaluator_may_fail(track->evaluator, term_not(track->terms, condition));
}

uint64_t track_pick(struct track *track, term_id term, bool avoids_zero)
{
    if (term_is_constant(track->terms, term))
        return (uint64_t)term_value(track->terms, term);
    struct range range = evaluator_range(track->evaluator, term);
    struct range positive = range_without(&range, 0);
    if (avoids_zero && !range_is_empty(&positive))
        range = positive;
    return half_is_empty(&range.halves[0]) ? range.halves[1].high : range.halves[0].low;
}

uint64_t track_fix(struct track *track, term_id term, bool avoids_zero)
{
    uint64_t value = track_pick(track, term, avoids_zero);
    track_assume(track, term_equal_constant(track->terms, term, value), 0);
    return value;
}

struct symbol track_unknown(struct track *track, const struct type *type, uint32_t provenance,
                            string_id name)
{
    struct symbol value = {term_variable(track->terms, type->bits, type->is_signed), provenance,
                           NULL};
    return region_attach(track, value, type, name);
}

/* A value that the unit chose for an exported global may be one that its code relies on. */
bool track_lets_outside_set(const struct track *track, uint32_t linkage, bool has_initialiser)
{
    return track->has_any_state || linkage & LINKAGE_UNDEFINED ||
           (linkage & LINKAGE_EXPORTED && track->has_caller && !has_initialiser);
}

static struct symbol first_value(struct track *track, variable_id id)
{
    const struct variable *variable = unit_variable(track->unit, id);
    const struct type *type = unit_type(track->unit, variable->type);
    if (variable->storage == STORAGE_LOCAL)
        return track_unknown(track, type, FROM_UNMODELLED_CODE, 0);
    if (variable->storage == STORAGE_GLOBAL &&
        track_lets_outside_set(track, variable->linkage,
                               variable_value(variable) || variable->value_object)) {
        struct symbol value = track_unknown(track, type, FROM_ELSEWHERE, variable->name);
        track_note(track, &track->history.globals, (struct note){.term = value.bits, .number = id});
        return value;
    }
    track->used_variables[id] = variable->storage == STORAGE_GLOBAL;
    if (!variable->value_object)
        return (struct symbol){
            .bits = term_constant(track->terms, type->bits, variable_value(variable))};
    struct region *region = region_of_static(track, variable->value_object);
    return (struct symbol){term_add_constant(track->terms, region->address, variable->value_low), 0,
                           region};
}

struct symbol track_read(struct track *track, variable_id variable)
{
    if (variable && !track->values[variable].bits)
        track_write(track, variable, first_value(track, variable));
    return track->values[variable];
}

void track_write(struct track *track, variable_id variable, struct symbol value)
{
    if (variable)
        TRACK_SET(track, track->values[variable], value);
}
