#include "analysis/explorer/widening.h"

#include "analysis/explorer/contents.h"
#include "analysis/explorer/generalise.h"
#include "analysis/explorer/grammar.h"
#include "analysis/explorer/summary.h"
#include "analysis/explorer/survey.h"

enum {
    MOST_REGIONS = 48, /* on the heap: a state with more has a shape that folding does not bound */
    USUAL_REGIONS = 13,
    MOST_PLAIN_CELLS = 24
};

struct abstract_state {
    struct generality generality;
    GArray *grammars;      /* of grammar_id, one for each summary */
    struct state *waiting; /* NULL once it has been taken */
    uint64_t turn;
    uint32_t region_count;
};

/* The site that stands for all those whose blocks have one type. */
struct twins {
    type_id type;
    object_id first, other;
};

struct widening {
    GHashTable *states;        /* by shape */
    GHashTable *constants;     /* by identity: a GArray of term_id */
    GHashTable *shared_fields; /* a set of identities */
    GSequence *queue;
    GArray *twins;
    uint64_t turns;
};

static void free_abstract_state(gpointer data)
{
    struct abstract_state *known = data;
    generality_clear(&known->generality);
    g_array_unref(known->grammars);
    state_free(known->waiting);
    g_free(known);
}

struct widening *widening_new(void)
{
    struct widening *widening = g_new0(struct widening, 1);
    widening->states = outline_table_new(free_abstract_state);
    widening->constants = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    widening->shared_fields = g_hash_table_new(NULL, NULL);
    widening->queue = g_sequence_new(NULL);
    widening->twins = g_array_new(FALSE, FALSE, sizeof(struct twins));
    return widening;
}

void widening_free(struct widening *widening)
{
    g_sequence_free(widening->queue);
    g_hash_table_unref(widening->states);
    g_hash_table_unref(widening->constants);
    g_hash_table_unref(widening->shared_fields);
    g_array_unref(widening->twins);
    g_free(widening);
}

bool widening_keeps(struct search *search, uint64_t identity, term_id term)
{
    if (!term_is_constant(search->terms, term))
        return false;
    if (!term_value(search->terms, term) || term == TERM_TRUE)
        return true;
    GHashTable *constants = search->widening->constants;
    GArray *seen = g_hash_table_lookup(constants, GSIZE_TO_POINTER(identity));
    if (!seen) {
        seen = term_array_new();
        g_hash_table_insert(constants, GSIZE_TO_POINTER(identity), seen);
    }
    search->ticks += 3;
    if (seen->len > search->precision->constants)
        return false;
    FOR_EACH(term_id, constant, seen)
        if (*constant == term)
            return true;
    term_array_add(seen, term);
    return seen->len <= search->precision->constants;
}

void widening_add_shared_field(struct search *search, uint64_t identity)
{
    g_hash_table_add(search->widening->shared_fields, GSIZE_TO_POINTER(identity));
}

bool widening_is_shared_field(const struct search *search, uint64_t identity)
{
    return g_hash_table_contains(search->widening->shared_fields, GSIZE_TO_POINTER(identity));
}

static bool are_alike(const struct object *first, const struct object *second)
{
    return first->alignment == second->alignment && !first->leak_check == !second->leak_check &&
           !first->cleanup_check == !second->cleanup_check;
}

static object_id common_site(struct search *search, const struct region *block)
{
    struct twins new = {block->type, block->site, block->site};
    FOR_EACH(struct twins, twins, search->widening->twins) {
        if (twins->type != block->type)
            continue;
        if (twins->other == block->site)
            return twins->first;
        if (are_alike(unit_object(search->unit, twins->first), search_site(search, block)))
            new.first = twins->first;
    }
    g_array_append_val(search->widening->twins, new);
    return new.first;
}

static bool share_doubt(struct search *search, check_id from, check_id to)
{
    bool is_new = search->suspicions[from] && !search->suspicions[to] && to;
    if (is_new)
        search_doubt(search, to);
    return is_new;
}

void widening_share_doubts(struct search *search)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH(struct twins, twins, search->widening->twins) {
            const struct object *first = unit_object(search->unit, twins->first);
            const struct object *other = unit_object(search->unit, twins->other);
            changed |= share_doubt(search, first->leak_check, other->leak_check);
            changed |= share_doubt(search, first->cleanup_check, other->cleanup_check);
        }
    }
}

static bool dangles(const struct search *search, const struct state *state, region_id id)
{
    return id >= chart_first_dynamic(search->chart) && state_region(state, id)->kind == REGION_DEAD;
}

/* An array that is filled cell by cell would have a new shape in every round. */
static bool has_too_many_cells(const struct search *search, const struct region *region)
{
    uint32_t count = 0;
    FOR_EACH_CELL(cell, region)
        count += !cell->value.region;
    if (region->backdrop == BACKDROP_ARRAY)
        return count;
    return count > (term_is_constant(search->terms, region->size)
                        ? MOST_PLAIN_CELLS + search->precision->constants
                        : search->precision->constants);
}

static void drop_zeros(const struct search *search, struct state *state, region_id id)
{
    for (uint32_t index = state_region(state, id)->cell_count; index--;) {
        struct cell cell = state_region(state, id)->cells[index];
        if (!cell.value.region && cell.written == state_region(state, id)->written &&
            term_is_constant(search->terms, cell.value.term) &&
            !term_value(search->terms, cell.value.term))
            region_splice(state_change(state, id), index, 1, 0);
    }
}

static void simplify_region(struct search *search, struct state *state, region_id id)
{
    for (uint32_t index = 0; index < state_region(state, id)->cell_count; index++)
        if (dangles(search, state, state_region(state, id)->cells[index].value.region))
            state_change(state, id)->cells[index].value.region = DANGLING_REGION;
    if (state_region(state, id)->backdrop == BACKDROP_ZERO)
        drop_zeros(search, state, id);
    const struct region *region = state_region(state, id);
    if (region->kind != REGION_LIVE)
        return;
    if (has_too_many_cells(search, region))
        region = contents_spread(search, state, id);
    if (region->type && search_site(search, region)->kind == OBJECT_HEAP) {
        object_id site = common_site(search, region);
        if (site != region->site)
            state_change(state, id)->site = site;
    }
}

/* Gives the survey of the result. */
static GArray *abstract_memory(struct search *search, struct state *state)
{
    g_autoptr(GArray) order = survey_state(search, state);
    FOR_EACH(struct scalar, value, state->values)
        if (dangles(search, state, value->region))
            value->region = DANGLING_REGION;
    FOR_EACH(region_id, id, order)
        simplify_region(search, state, *id);
    if (search->chart->has_heap)
        summary_fold(search, state);
    return survey_state(search, state);
}

static void complete_shape(struct search *search, const struct state *state,
                           struct outline *outline)
{
    FOR_EACH(region_id, id, outline->summaries) {
        struct sort root = grammar_root(search->grammars, state_region(state, *id)->grammar);
        outline_add(outline, (uint32_t)sort_key(root));
    }
    FOR_EACH(struct slot, slot, outline->slots) {
        uint64_t identity = hash_mix(hash_mix(state->location, 1), slot->identity);
        bool is_kept = slot->is_structural || widening_keeps(search, identity, *slot->place);
        outline_add(outline, is_kept ? *slot->place : 0);
    }
}

static location_id position_at(const struct state *state, guint depth)
{
    return depth + 1 < state->stack->len
               ? g_array_index(state->stack, struct activation, depth + 1).call
               : state->location;
}

static gint compare_turns(gconstpointer left, gconstpointer right, gpointer data)
{
    const struct abstract_state *first = left, *second = right;
    const struct chart *chart = data;
    guint depths = MIN(first->waiting->stack->len, second->waiting->stack->len);
    for (guint depth = 0; depth < depths; depth++) {
        uint32_t one = chart->rank[position_at(first->waiting, depth)];
        uint32_t other = chart->rank[position_at(second->waiting, depth)];
        if (one != other)
            return one < other ? -1 : 1;
    }
    if (first->waiting->stack->len != second->waiting->stack->len)
        return first->waiting->stack->len < second->waiting->stack->len ? -1 : 1;
    /* Unusually large states go first, so that a heap which keeps growing is soon found out. */
    if (first->region_count != second->region_count)
        return first->region_count > second->region_count ? -1 : 1;
    return first->turn < second->turn ? -1 : 1;
}

static void enqueue(struct search *search, struct abstract_state *known, struct state *state)
{
    bool is_queued = known->waiting;
    state_free(known->waiting);
    known->waiting = state;
    if (is_queued)
        return;
    known->turn = search->widening->turns++;
    g_sequence_insert_sorted(search->widening->queue, known, compare_turns, search->chart);
}

static struct abstract_state *remember(struct search *search, const struct state *state,
                                       const struct outline *outline)
{
    struct abstract_state *known = g_new0(struct abstract_state, 1);
    known->generality = generality_of(outline->terms, state->guards);
    known->grammars = g_array_new(FALSE, FALSE, sizeof(grammar_id));
    FOR_EACH(region_id, id, outline->summaries)
        g_array_append_val(known->grammars, state_region(state, *id)->grammar);
    g_hash_table_insert(search->widening->states, g_array_ref(outline->shape), known);
    search->bytes += 2048 + 12 * (uint64_t)outline->shape->len;
    return known;
}

static bool unite_grammars(struct search *search, struct abstract_state *known,
                           const struct state *state, const GArray *summaries)
{
    bool grew = false;
    for (guint index = 0; index < summaries->len; index++) {
        grammar_id *grammar = &g_array_index(known->grammars, grammar_id, index);
        const struct region *summary =
            state_region(state, g_array_index(summaries, region_id, index));
        grammar_id united = grammar_unite(search->grammars, *grammar, summary->grammar);
        grew |= united != *grammar;
        *grammar = united;
    }
    return grew;
}

/* Turns a state into the abstract state of its shape. */
static void become(struct search *search, struct state *state, const GArray *order,
                   const struct abstract_state *known)
{
    FOR_EACH(const region_id, id, order)
        state_change(state, *id);
    struct outline outline = outline_of(search, state, order);
    for (guint index = 0; index < outline.slots->len; index++)
        *g_array_index(outline.slots, struct slot, index).place =
            term_array_at(known->generality.terms, index);
    for (guint index = 0; index < outline.summaries->len; index++)
        state_change(state, g_array_index(outline.summaries, region_id, index))->grammar =
            g_array_index(known->grammars, grammar_id, index);
    g_array_unref(state->guards);
    state->guards = g_array_copy(known->generality.guards);
    outline_clear(&outline);
}

static uint32_t count_heap_regions(const struct search *search, const struct state *state,
                                   const GArray *order)
{
    uint32_t count = 0;
    FOR_EACH(const region_id, id, order)
        count += *id >= chart_first_dynamic(search->chart) &&
                 search_site(search, state_region(state, *id))->kind != OBJECT_LOCAL;
    return count;
}

void widening_add(struct search *search, struct state *state)
{
    g_autoptr(GArray) order = abstract_memory(search, state);
    uint32_t region_count = count_heap_regions(search, state, order);
    if (region_count > MOST_REGIONS) {
        search->is_unbounded = true;
        search_abandon(search, state);
        state_free(state);
        return;
    }
    if (!search->precision->relates)
        g_array_set_size(state->guards, 0);
    struct outline outline = outline_of(search, state, order);
    complete_shape(search, state, &outline);
    struct abstract_state *known = g_hash_table_lookup(search->widening->states, outline.shape);
    if (!known) {
        known = remember(search, state, &outline);
        known->region_count = MAX(region_count, USUAL_REGIONS);
        enqueue(search, known, state);
    } else {
        bool grew = unite_grammars(search, known, state, outline.summaries);
        grew |= generality_include(search, &known->generality, &outline, state->guards);
        if (grew) {
            become(search, state, order, known);
            enqueue(search, known, state);
        } else {
            state_free(state);
        }
    }
    outline_clear(&outline);
}

struct state *widening_next(struct search *search)
{
    GSequenceIter *first = g_sequence_get_begin_iter(search->widening->queue);
    if (g_sequence_iter_is_end(first))
        return NULL;
    struct abstract_state *known = g_sequence_get(first);
    g_sequence_remove(first);
    return g_steal_pointer(&known->waiting);
}
