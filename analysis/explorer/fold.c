/* Two steps, repeated while either applies: a block becomes a summary, together with the summaries
   that it alone holds; and two summaries in a row become one. */
#include "analysis/explorer/outline.h"
#include "analysis/explorer/roles.h"
#include "analysis/explorer/summary.h"
#include "analysis/explorer/widening.h"

static const struct region *region_at(const struct census *census, region_id id)
{
    return state_region(census->state, id);
}

static term_id constant_or_none(const struct census *census, term_id term)
{
    return term_is_constant(census->search->terms, term) ? term : NO_TERM;
}

static struct field field_of(struct census *census, const struct region *block, uint32_t index,
                             const struct roles *roles)
{
    const struct cell *cell = &block->cells[index];
    struct field field = {.value = plain(cell->value.term),
                          .offset = (uint32_t)cell->offset,
                          .anchor = roles->anchors[index],
                          .written = constant_or_none(census, cell->written),
                          .size = (uint8_t)cell->size,
                          .kind = roles->kinds[index]};
    if (field.kind == FIELD_VALUE) {
        field.value.region = cell->value.region;
        uint64_t identity = outline_field_identity(block->site, cell->offset);
        if (!widening_keeps(census->search, identity, field.value.term))
            field.value.term = NO_TERM;
    }
    if (field.kind == FIELD_EXIT)
        field.value.term = NO_TERM;
    if (field.kind == FIELD_RING)
        field.exit_offset = region_at(census, cell->value.region)->exit.term;
    return field;
}

static uint16_t tag_of(const struct census *census, const struct body *body)
{
    uint64_t tag = 0;
    for (const struct field *field = body->fields; field < body->fields + body->count; field++) {
        /* Zeros do not count, or the ends of lists and trees would be sorts of their own. */
        wide_bits value = field->kind == FIELD_VALUE && field->value.term
                              ? term_value(census->search->terms, field->value.term)
                              : 0;
        if (value && census->search->precision->orders_data)
            tag = hash_mix(hash_mix(tag, field->offset), (uint64_t)value);
    }
    return (uint16_t)tag;
}

/* Describes the block and the summaries that it owns, and drops those from the state. */
static grammar_id absorb(struct census *census, region_id id, const struct roles *roles)
{
    struct grammars *grammars = census->search->grammars;
    const struct region *block = region_at(census, id);
    struct body *draft = grammar_draft(block->cell_count);
    draft->site = block->site;
    draft->type = block->type;
    uint64_t size_identity = outline_field_identity(block->site, UINT64_MAX);
    if (block->type || widening_keeps(census->search, size_identity, block->size))
        draft->size = constant_or_none(census, block->size);
    draft->written = constant_or_none(census, block->written);
    draft->backdrop = block->backdrop == BACKDROP_ZERO ? BACKDROP_ZERO : BACKDROP_ARBITRARY;
    GArray *rules = grammar_rules_new();
    uint32_t length = 1;
    for (uint32_t index = 0; index < block->cell_count; index++) {
        struct field *field = &draft->fields[index];
        region_id target = block->cells[index].value.region;
        *field = field_of(census, block, index, roles);
        if (field->kind == FIELD_CHILD || field->kind == FIELD_RING) {
            field->shares_owner = region_at(census, target)->shared == id;
            field->sort =
                grammar_adopt(grammars, region_at(census, target)->grammar, draft, field, rules);
        }
        draft->shares |= field->kind == FIELD_SHARED;
        if (field->kind == FIELD_CHILD && !roles->exit.region)
            length = MAX(length, field->sort.length + 1U);
        if (field->kind == FIELD_CHILD && field->anchor)
            state_drop_region(census->state, region_at(census, target)->parent);
        if (field->kind >= FIELD_CHILD && field->kind <= FIELD_RING_END)
            state_drop_region(census->state, target);
    }
    struct sort root = {.tag = tag_of(census, draft),
                        .length = (uint8_t)MIN(length, census->search->precision->length),
                        .flags = (roles->exit.region ? SORT_OPEN : 0) |
                                 (roles->parent ? SORT_HAS_PARENT : 0)};
    struct rule rule = {root, grammar_body(grammars, draft)};
    return grammar_make(grammars, g_array_append_val(rules, rule));
}

static bool wrap(struct census *census, region_id id)
{
    struct roles roles;
    if (!roles_assign(census, id, &roles))
        return false;
    struct region summary = {
        .kind = REGION_SUMMARY, .parent = roles.parent, .shared = roles.shared, .exit = roles.exit};
    if (roles_back_pointer(census, id, roles.exit.region)) {
        state_change(census->state, roles.exit.region);
        region_id *place = (region_id *)roles_back_pointer(census, id, roles.exit.region);
        *place = summary.last =
            state_add_region(census->state, (struct region){.kind = REGION_LAST, .parent = id});
    }
    summary.grammar = absorb(census, id, &roles);
    state_reset_region(census->state, id, summary);
    return true;
}

static bool concatenate(struct census *census, region_id id)
{
    struct state *state = census->state;
    struct region first = *region_at(census, id);
    struct region second = *region_at(census, first.exit.region);
    if (first.kind != REGION_SUMMARY || second.kind != REGION_SUMMARY || first.exit.region == id ||
        census_references(census, first.exit.region) != 1 || second.parent != first.last ||
        (first.last ? census_references(census, first.last) != 1 : second.last != NO_REGION) ||
        (first.shared && second.shared && first.shared != second.shared) ||
        !term_is_constant(census->search->terms, first.exit.term))
        return false;
    struct region *joint = state_change(state, id);
    joint->grammar =
        grammar_append(census->search->grammars, first.grammar, second.grammar, first.exit.term);
    joint->exit = second.exit;
    joint->shared = MAX(first.shared, second.shared);
    joint->last = second.last;
    if (second.last)
        state_change(state, second.last)->parent = id;
    if (first.last)
        state_drop_region(state, first.last);
    state_drop_region(state, first.exit.region);
    return true;
}

void summary_fold(struct search *search, struct state *state)
{
    g_autoptr(GArray) references = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    struct census census = {search, state, references};
    census_take(&census);
    roles_learn_shared_fields(&census);
    for (bool changed = true; changed;) {
        changed = false;
        for (region_id id = chart_first_dynamic(search->chart); id < state->regions->len; id++)
            if (state_region(state, id) && (wrap(&census, id) || concatenate(&census, id))) {
                census_take(&census);
                changed = true;
            }
    }
}
