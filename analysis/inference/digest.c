/* What a function does for its callers, on the paths by which it returns. */
#include <string.h>

#include "analysis/inference/judge.h"

enum {
    MOST_EFFECTS = 24 /* of each kind; more are lumped together */
};

static bool is_same_write(const struct moment *first, const struct moment *second)
{
    struct premises both = first->premises ? *first->premises : (struct premises){0};
    if (first->premises && second->premises &&
        (!premises_add_all(&both, second->premises) ||
         memcmp(both.items, first->premises->items, sizeof both.items) != 0))
        return false;
    return first->area.address == second->area.address && first->area.size == second->area.size &&
           first->aim == second->aim;
}

static void add_effect(GArray *effects, struct moment effect)
{
    uint32_t count = 0;
    FOR_EACH(struct moment, known, effects) {
        if (known->kind != effect.kind || known->is_about_life != effect.is_about_life)
            continue;
        if (known->function == effect.function && is_same_write(known, &effect)) {
            known->area.targets |= effect.area.targets;
            known->may_uninitialise |= effect.may_uninitialise;
            return;
        }
        count++;
    }
    const struct atom *base = effect.area.address ? form_base(effect.area.address) : NULL;
    bool is_vague = !effect.function && !effect.area.address && !effect.aim;
    if (count < MOST_EFFECTS || is_vague || (base && base->kind == ATOM_GLOBAL)) {
        g_array_append_val(effects, effect);
        return;
    }
    effect.function = 0;
    effect.area.address = effect.area.size = effect.aim = NULL;
    effect.premises = NULL;
    add_effect(effects, effect);
}

static void locate(struct pass *pass, const struct moment *moment, struct moment *effect)
{
    const struct area *area = &moment->area;
    struct premises premises = moment->premises ? *moment->premises : (struct premises){0};
    const struct form *address = area->address ?: moment->aim;
    struct atom *base = address ? form_base(address) : NULL;
    if (base && area->address && base->scope <= SCOPE_ENTRY) {
        bool is_bounded = interval_within(area->extent, (struct interval){INT32_MIN, INT32_MAX}) &&
                          area->extent.low <= area->extent.high;
        effect->area.address = form_shifted(pass->store, form_from_atom(pass->store, base),
                                            is_bounded ? area->extent.low : 0);
        if (is_bounded)
            effect->area.size =
                form_from_number(pass->store, area->extent.high - area->extent.low + 1);
        return;
    }
    const struct form *aim =
        base ? hope_form(pass, pass->entry.facts, form_from_atom(pass->store, base), &premises)
             : NULL;
    if (!aim || !form_base(aim) || form_base(aim)->scope > SCOPE_ENTRY ||
        !premises_adopt(pass, &premises))
        return;
    effect->aim = form_from_atom(pass->store, form_base(aim));
    struct premises *kept = STORE_NEW(pass->store, struct premises, 1);
    *kept = premises;
    kept->is_hopeful = true;
    effect->premises = kept;
}

static void add_effects(struct pass *pass, GArray *effects, struct moment *latest, bool of_life)
{
    g_autoptr(GPtrArray) moments = history_between(pass, latest, NULL, NULL, NULL, G_MAXUINT32);
    for (guint index = 0; index < moments->len; index++) {
        const struct moment *moment = moments->pdata[index];
        const struct atom *base = moment->area.address ? form_base(moment->area.address) : NULL;
        /* The caller has never seen an object that was made here. */
        if (moment->kind <= MOMENT_LOOP || moment->is_idle ||
            (base && base->kind == ATOM_ALLOCATION))
            continue;
        struct moment effect = {
            moment->kind,
            .area = {.extent = {-UNBOUNDED, UNBOUNDED}, .targets = moment->area.targets},
            .may_uninitialise = moment->may_uninitialise, .function = moment->function,
            .is_about_life = of_life};
        locate(pass, moment, &effect);
        add_effect(effects, effect);
    }
}

void digest_function(struct pass *pass)
{
    struct digest *digest = &pass->inference->digests[pass->function];
    digest->is_done = true;
    digest->inlined_size = digest->body->size + pass->inlined_size;
    digest->returns = pass->exit.facts;
    digest->effects = g_array_new(FALSE, FALSE, sizeof(struct moment));
    if (!digest->returns)
        return;
    add_effects(pass, digest->effects, pass->exit.memory, false);
    add_effects(pass, digest->effects, pass->exit.life, true);
    if (!pass->result)
        return;
    type_id type = unit_function(pass->unit, pass->function)->result_type;
    struct scalar shape = scalar_of(unit_type(pass->unit, type));
    const struct form *result = value_exact(pass, &pass->exit, pass->result, shape);
    struct interval range = facts_range(pass->store, pass->exit.facts, result);
    struct interval whole = scalar_range(shape);
    digest->result = form_scope(result) <= SCOPE_ENTRY ? result : NULL;
    digest->result_range = (struct interval){CLAMP(range.low, whole.low, whole.high),
                                             CLAMP(range.high, whole.low, whole.high)};
}
