#include "analysis/inference/loops.h"

#include "analysis/inference/values.h"

enum {
    MOST_CARRIED_CELLS = 6,
    LAST_GUESSING_ROUND = 3
};

static struct loop *loop_new(struct pass *pass, const struct stretch *head)
{
    struct loop *loop = g_new(struct loop, 1);
    *loop = (struct loop){pass->site,
                          head->has_side_entry,
                          g_array_new(FALSE, FALSE, sizeof(struct carried)),
                          g_array_new(FALSE, FALSE, sizeof(struct guess)),
                          g_hash_table_new(NULL, NULL),
                          .spared_cells = g_ptr_array_new()};
    for (uint32_t slot = 0; slot < head->live->len; slot++) {
        variable_id variable = g_array_index(head->live, variable_id, slot);
        const struct type *type = unit_type_of(pass->unit, variable);
        struct carried carried = {.slot = slot,
                                  .shape = scalar_of(type),
                                  .targets = pass->inference->targets.of_variable[variable]};
        if (carried.shape.is_pointer)
            carried.stride = CLAMP(unit_type(pass->unit, type->target)->size, 1, INT32_MAX);
        if (g_array_index(head->changed, bool, slot))
            g_array_append_val(loop->carried, carried);
    }
    g_hash_table_insert(pass->loops, GUINT_TO_POINTER(loop->site), loop);
    return loop;
}

void loop_free(gpointer data)
{
    struct loop *loop = data;
    g_array_unref(loop->carried);
    g_array_unref(loop->guesses);
    g_hash_table_unref(loop->changed_cells);
    g_ptr_array_unref(loop->spared_cells);
    g_clear_pointer(&loop->writes, g_ptr_array_unref);
    g_free(loop);
}

bool loop_follows(const struct pass *pass, const struct loop *loop, const struct form *form)
{
    FOR_EACH_SUMMAND(item, form)
    if (item->atom->pass != pass->store->pass || item->atom->birth >= loop->start)
        return false;
    return true;
}

static void carry(struct pass *pass, struct loop *loop, struct state *state,
                  struct carried *carried, const struct form *initial)
{
    struct store *store = pass->store;
    uint32_t index = (uint32_t)(carried - &g_array_index(loop->carried, struct carried, 0));
    carried->initial = value_exact(pass, state, initial, carried->shape);
    if (pass->is_blind || loop->has_side_entry || !form_base(initial))
        carried->stride = 0;
    struct scalar shape = carried->stride ? (struct scalar){0} : carried->shape;
    struct atom model = {ATOM_CARRIED,
                         store_site(store, loop->site, G_MAXUINT32 - index),
                         shape,
                         .scope = SCOPE_NONE,
                         .birth = loop->start,
                         .range = scalar_range(shape),
                         .targets = carried->targets};
    carried->atom = store_atom(store, model);
    model.kind = ATOM_INITIAL;
    carried->placeholder = store_atom(store, model);
    carried->value = form_from_atom(store, carried->atom);
    if (!carried->stride)
        return;
    struct form pointer = draft_sum(initial, carried->stride, carried->value, 0);
    carried->value = store_form(store, &pointer);
    if (!carried->value) {
        carried->stride = 0;
        carry(pass, loop, state, carried, initial);
    }
}

struct loop *loop_open(struct pass *pass, struct state *state, const struct stretch *head)
{
    struct loop *loop =
        g_hash_table_lookup(pass->loops, GUINT_TO_POINTER(pass->site)) ?: loop_new(pass, head);
    loop->start = ++pass->store->time;
    loop->first_test = pass->tests->len;
    loop->is_closed = false;
    g_ptr_array_set_size(loop->spared_cells, 0);
    struct moment *before = state->memory;
    loop->memory = history_add(pass, &state->memory, (struct moment){MOMENT_LOOP, .loop = loop});
    loop->life = history_add(pass, &state->life, (struct moment){MOMENT_LOOP, .loop = loop});
    FOR_EACH(struct carried, carried, loop->carried) {
        const struct cell *cell = carried->cell;
        carried->atom = NULL;
        if (cell && loop_follows(pass, loop, cell->area.address))
            carry(pass, loop, state, carried, cell_read(pass, before, cell));
        if (cell)
            continue;
        const struct form **value =
            &pass->inference->values[g_array_index(head->live, variable_id, carried->slot)];
        carry(pass, loop, state, carried, *value);
        *value = carried->value;
    }
    if (!pass->is_blind)
        guesses_assume(pass, loop, state);
    return loop;
}

const struct form *loop_carried_value(const struct loop *loop, const struct cell *cell)
{
    FOR_EACH(const struct carried, carried, loop->carried)
        if (carried->cell == cell && carried->atom)
            return carried->value;
    return NULL;
}

enum change_of_cell {
    CELL_SPARED,
    CELL_STORED, /* only by stores of the cell itself */
    CELL_CHANGED
};

static enum change_of_cell change_of(struct pass *pass, const struct loop *loop,
                                     const struct cell *cell)
{
    enum change_of_cell change = CELL_SPARED;
    for (guint index = 0; index < loop->writes->len; index++) {
        pass->store->work++;
        if (moment_stores(loop->writes->pdata[index], cell))
            change = CELL_STORED;
        else if (moment_may_write(pass, loop->writes->pdata[index], &cell->area))
            return CELL_CHANGED;
    }
    return change;
}

/* An address that the loop computes is another one in each round. */
bool loop_spares(struct pass *pass, struct loop *loop, const struct cell *cell)
{
    if (form_birth(cell->area.address) >= loop->start)
        return false;
    if (loop->is_closed)
        return change_of(pass, loop, cell) == CELL_SPARED;
    if (pass->is_blind || g_hash_table_contains(loop->changed_cells, cell))
        return false;
    g_ptr_array_add(loop->spared_cells, (gpointer)cell);
    return true;
}

static void link_rounds(struct pass *pass, struct loop *loop, const GArray *rounds)
{
    loop->memory->ways = STORE_NEW(pass->store, struct moment *, rounds->len);
    loop->life->ways = STORE_NEW(pass->store, struct moment *, rounds->len);
    FOR_EACH(const struct round, round, rounds) {
        loop->memory->ways[loop->memory->way_count++] = round->state.memory;
        loop->life->ways[loop->life->way_count++] = round->state.life;
    }
    struct moment ends = {MOMENT_JOIN, .time = G_MAXUINT32, .ways = loop->memory->ways,
                          .way_count = rounds->len};
    g_clear_pointer(&loop->writes, g_ptr_array_unref);
    loop->writes = history_between(pass, &ends, loop->memory, NULL, NULL, G_MAXUINT32);
    loop->is_closed = true;
}

static bool check_spared_cells(struct pass *pass, struct loop *loop)
{
    uint32_t carried_cells = 0;
    bool holds = true;
    FOR_EACH(const struct carried, carried, loop->carried)
        carried_cells += carried->cell != NULL;
    for (guint index = 0; index < loop->spared_cells->len; index++) {
        const struct cell *cell = loop->spared_cells->pdata[index];
        enum change_of_cell change = change_of(pass, loop, cell);
        holds &= change == CELL_SPARED;
        if (change == CELL_SPARED || !g_hash_table_add(loop->changed_cells, (gpointer)cell))
            continue;
        struct carried carried = {cell, .shape = cell->shape, .stride = cell->shape.is_pointer,
                                  .targets = cell_targets(pass, cell)};
        if (change == CELL_STORED && carried_cells++ < MOST_CARRIED_CELLS)
            g_array_append_val(loop->carried, carried);
    }
    return holds;
}

/* NULL when a pointer does not keep to its stride, which then becomes smaller. */
static const struct form *update_of(struct pass *pass, struct carried *carried, struct round *round)
{
    const struct form *value = carried->cell ? cell_read(pass, round->state.memory, carried->cell)
                                             : round->values[carried->slot];
    if (!carried->stride)
        return value_exact(pass, &round->state, value, carried->shape);
    struct form moved = draft_sum(value, -1, carried->initial, 0);
    if (form_base(value) != form_base(carried->initial) || moved.is_too_large) {
        carried->stride = 0;
        return NULL;
    }
    if (form_divisor(&moved) % carried->stride || moved.constant % carried->stride) {
        carried->stride = 1;
        return NULL;
    }
    draft_divide(&moved, carried->stride);
    return store_form(pass->store, &moved);
}

static bool find_updates(struct pass *pass, struct loop *loop, struct round *round)
{
    bool holds = true;
    round->updates = STORE_NEW(pass->store, const struct form *, loop->carried->len);
    for (guint index = 0; index < loop->carried->len; index++) {
        struct carried *carried = &g_array_index(loop->carried, struct carried, index);
        if (carried->atom)
            holds &= (round->updates[index] = update_of(pass, carried, round)) != NULL;
    }
    return holds;
}

void loop_close(struct pass *pass, struct loop *loop, GArray *rounds)
{
    link_rounds(pass, loop, rounds);
    if (pass->is_blind)
        return;
    bool holds = check_spared_cells(pass, loop);
    FOR_EACH(struct round, round, rounds)
        holds &= find_updates(pass, loop, round);
    if (!holds) {
        pass->is_unstable = true;
        return;
    }
    FOR_EACH(const struct round, round, rounds)
        guesses_check(pass, loop, round);
    if (pass->round <= LAST_GUESSING_ROUND && rounds->len && !loop->has_side_entry)
        guesses_add(pass, loop, rounds);
}
