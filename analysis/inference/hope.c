/* What a value would be if outside code behaved and pointers did not alias. A read that a write or
   a call has made unknown is traced back past it, at the price of a premise. */
#include "analysis/inference/loops.h"
#include "analysis/inference/premises.h"
#include "analysis/inference/spelling.h"
#include "analysis/inference/values.h"

enum {
    MOST_STEPS = 150
};

struct hope {
    const struct form *value;
    struct premises premises;
    bool is_pending; /* it holds if the loop that is being looked at keeps it */
};

static bool is_one_element(const struct pass *pass, const struct area *area, uint64_t *size)
{
    *size = spelling_element_size(pass->unit, form_base(area->address));
    return area->size &&
           interval_within(area->extent, (struct interval){0, (wide_signed)*size - 1});
}

bool hope_apart(struct pass *pass, const struct area *first, const struct area *second,
                bool is_whole, struct premises *premises)
{
    if (!first->address)
        return false;
    if (!(is_whole ? area_may_share_object : area_may_overlap)(pass, first, second))
        return true;
    struct atom *left = form_base(first->address), *right = form_base(second->address);
    if (!left || !right || left == right)
        return false;
    if (left->number > right->number)
        return hope_apart(pass, second, first, is_whole, premises);
    uint64_t sizes[2];
    const struct form *parts[] = {form_from_atom(pass->store, left), NULL,
                                  form_from_atom(pass->store, right), NULL};
    const struct form *claim =
        form_negation(pass->store, truth_same_object(pass, parts[0], parts[2]));
    if (!is_whole && is_one_element(pass, first, sizes) &&
        is_one_element(pass, second, sizes + 1)) {
        parts[1] = form_from_number(pass->store, sizes[0]);
        parts[3] = form_from_number(pass->store, sizes[1]);
        claim = truth_apart(pass, parts);
    }
    return form_scope(claim) == SCOPE_ENTRY && premises_add_truth(pass, premises, claim, false);
}

struct area hope_area(struct pass *pass, const struct moment *moment, struct premises *premises)
{
    struct area area = moment->area;
    if (!area.address && (!moment->aim || !premises_add_all(premises, moment->premises)))
        return area;
    const struct form *address = area.address ?: moment->aim;
    struct atom *base = form_base(address);
    if (!base)
        return area;
    const struct form *hoped =
        hope_form(pass, pass->entry.facts, form_from_atom(pass->store, base), premises);
    struct form offset = form_past_base(address), shift = form_past_base(hoped);
    area.address = value_advance(pass, hoped, &offset);
    if (shift.count || area.extent.low == -UNBOUNDED)
        area.extent = (struct interval){-UNBOUNDED, UNBOUNDED};
    else
        area.extent =
            (struct interval){area.extent.low + shift.constant, area.extent.high + shift.constant};
    return area;
}

static bool pass_over(struct pass *pass, const struct moment *moment, const struct cell *cell,
                      struct premises *premises)
{
    if (!moment_may_write(pass, moment, &cell->area))
        return true;
    if (moment->kind == MOMENT_OUTSIDE)
        return premises_add_promise(pass->inference, premises, PREMISE_ASSIGNS_NOTHING,
                                    moment->function);
    if (moment->kind != MOMENT_WRITE)
        return false;
    struct area area = hope_area(pass, moment, premises);
    return hope_apart(pass, &area, &cell->area, false, premises);
}

static const struct form *hope_read(struct pass *pass, const struct moment *moment,
                                    const struct cell *cell, struct premises *premises)
{
    const struct form *value = cell_read(pass, (struct moment *)moment, cell);
    struct state state = pass->entry;
    return hope_form(pass, state.facts, value_exact(pass, &state, value, cell->shape), premises);
}

static const struct form *past_loop(struct pass *pass, struct atom *load, const struct cell *cell,
                                    struct premises *premises)
{
    const struct loop *loop = load->moment->loop;
    if (form_birth(cell->area.address) >= loop->start)
        return NULL;
    const struct form *before = hope_read(pass, load->moment->earlier, cell, premises);
    load->hope = &(struct hope){before, .is_pending = true};
    bool is_kept = true;
    for (guint index = 0; index < loop->writes->len && is_kept; index++)
        is_kept = pass_over(pass, loop->writes->pdata[index], cell, premises);
    load->hope = NULL;
    return is_kept ? before : NULL;
}

static const struct form *past_join(struct pass *pass, const struct moment *moment,
                                    const struct cell *cell, struct premises *premises)
{
    const struct form *value = hope_read(pass, moment->ways[0], cell, premises);
    for (uint32_t way = 1; way < moment->way_count; way++)
        if (hope_read(pass, moment->ways[way], cell, premises) != value)
            return NULL;
    return value;
}

static const struct form *past_step(struct pass *pass, const struct moment *moment,
                                    const struct cell *cell, struct premises *premises)
{
    if (moment->value) {
        struct moment store = *moment;
        struct state state = pass->entry;
        store.area = hope_area(pass, moment, premises);
        if (moment_stores(&store, cell))
            return hope_form(pass, state.facts, value_exact(pass, &state, store.value, cell->shape),
                             premises);
    }
    return pass_over(pass, moment, cell, premises)
               ? hope_read(pass, moment->earlier, cell, premises)
               : NULL;
}

static const struct form *hope_load(struct pass *pass, struct atom *load, struct premises *premises)
{
    const struct form *address = hope_form(pass, pass->entry.facts, load->operands[0], premises);
    const struct cell *cell = cell_at(pass, &pass->entry, address, load->shape);
    if (address != load->operands[0])
        return hope_read(pass, load->moment, cell, premises);
    if (load->moment->kind == MOMENT_ENTRY || !form_base(address))
        return NULL;
    if (load->moment->loop)
        return past_loop(pass, load, cell, premises);
    return (load->moment->join ? past_join : past_step)(pass, load->moment, cell, premises);
}

static const struct form *hope_joined(struct pass *pass, const struct atom *atom,
                                      struct premises *premises)
{
    const struct form *value = hope_form(pass, pass->entry.facts, atom->incoming[0], premises);
    for (uint32_t way = 1; way < atom->join->count; way++)
        if (hope_form(pass, pass->entry.facts, atom->incoming[way], premises) != value)
            return NULL;
    return value;
}

/* A condition names the value that is hoped for, so that one must know the types that were seen. */
static void pass_types_on(const struct atom *atom, const struct form *value)
{
    struct atom *heir = form_atom(value);
    if (heir) {
        heir->type = heir->type ?: atom->type;
        heir->view = heir->view ?: atom->view;
    }
}

static const struct hope *hope_atom(struct pass *pass, struct atom *atom)
{
    if (atom->hope) {
        pass->pending_hopes += atom->hope->is_pending;
        return atom->hope;
    }
    pass->hope_steps = pass->hope_depth++ ? pass->hope_steps + 1 : 0;
    uint32_t pending = pass->pending_hopes;
    struct hope *hope = STORE_NEW(pass->store, struct hope, 1);
    if (pass->hope_steps < MOST_STEPS)
        hope->value = atom->kind == ATOM_LOAD ? hope_load(pass, atom, &hope->premises)
                                              : hope_joined(pass, atom, &hope->premises);
    if (hope->value)
        pass_types_on(atom, hope->value);
    hope->premises.is_hopeful = true;
    /* What rests on a pending hope lacks that one's premises. */
    if (!--pass->hope_depth || pending == pass->pending_hopes)
        atom->hope = hope;
    return hope;
}

struct hoping {
    struct pass *pass;
    const struct fact *facts;
    struct premises *premises;
};

static const struct form *hope_leaf(void *data, struct atom *leaf)
{
    const struct hoping *hoping = data;
    struct pass *pass = hoping->pass;
    int way = leaf->kind == ATOM_JOINED ? join_way_taken(hoping->facts, leaf->join) : -1;
    if (way >= 0)
        return hope_form(pass, hoping->facts, leaf->incoming[way], hoping->premises);
    bool is_unknown =
        leaf->scope == SCOPE_NONE && (leaf->kind == ATOM_LOAD || leaf->kind == ATOM_JOINED);
    const struct hope *hope = is_unknown ? hope_atom(pass, leaf) : NULL;
    if (!hope || !hope->value || !premises_add_all(hoping->premises, &hope->premises))
        return form_from_atom(pass->store, leaf);
    return hoping->facts == pass->entry.facts
               ? hope->value
               : hope_form(pass, hoping->facts, hope->value, hoping->premises);
}

const struct form *hope_form(struct pass *pass, const struct fact *facts, const struct form *form,
                             struct premises *premises)
{
    if (form_scope(form) != SCOPE_NONE)
        return form;
    struct state state = pass->entry;
    state.facts = facts;
    return value_rebuild(pass, &state, form, hope_leaf, &(struct hoping){pass, facts, premises})
               ?: form;
}
