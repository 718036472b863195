/* Two steps, repeated while either applies: a block becomes a summary, together with the summaries
   that it alone holds; and two summaries in a row become one. */
#include "analysis/explorer/grammar.h"
#include "analysis/explorer/outline.h"
#include "analysis/explorer/summary.h"
#include "analysis/explorer/widening.h"

enum {
    PINNED = 1 << 20, /* the weight of a reference from outside the heap */
    MOST_FIELDS = 64,
    LARGEST_OFFSET = 1 << 30
};

struct folder {
    struct search *search;
    struct state *state;
    region_id first_dynamic;
    GArray *references; /* of uint64_t, by region */
};

/* What a block's pointers turn out to be. */
struct roles {
    uint8_t kinds[MOST_FIELDS];
    uint32_t rings[MOST_FIELDS]; /* for a FIELD_RING_END */
    region_id parent;
    struct scalar exit;
    uint32_t inner_references; /* to the block, from itself and from what it holds */
};

static uint64_t *references_to(const struct folder *folder, region_id id)
{
    return &g_array_index(folder->references, uint64_t, id);
}

static const struct region *region_at(const struct folder *folder, region_id id)
{
    return state_region(folder->state, id);
}

static bool is_block(const struct folder *folder, const struct region *region)
{
    return region->kind == REGION_LIVE && search_site(folder->search, region)->kind == OBJECT_HEAP;
}

static void count_references(struct folder *folder)
{
    const struct state *state = folder->state;
    g_array_set_size(folder->references, 0);
    g_array_set_size(folder->references, state->regions->len);
    FOR_EACH(struct scalar, value, state->values)
        *references_to(folder, value->region) += PINNED;
    FOR_EACH(const struct region *, each, state->regions) {
        const struct region *region = *each;
        if (!region || region->kind == REGION_LAST)
            continue;
        FOR_EACH_CELL(cell, region)
            *references_to(folder, cell->value.region) += is_block(folder, region) ? 1 : PINNED;
        ++*references_to(folder, region->exit.region);
        ++*references_to(folder, region->parent);
    }
    folder->search->ticks += 10 + 2 * (uint64_t)state->regions->len + state->values->len / 4;
}

static int64_t offset_in(const struct folder *folder, struct scalar pointer)
{
    return (int32_t)term_value(folder->search->terms, pointer.term);
}

/* Of two pointers that form a double link, the one that comes later in its link points back. */
static bool points_back(const struct folder *folder, region_id holder, const struct cell *cell)
{
    const struct region *target = region_at(folder, cell->value.region);
    FOR_EACH_CELL(partner, target)
        if (partner->value.region == holder &&
            (int64_t)partner->offset - offset_in(folder, cell->value) <
                (int64_t)cell->offset - offset_in(folder, partner->value))
            return true;
    return target->kind == REGION_LAST;
}

/* The index of the block's one pointer to `target`, if nothing else points there; else -1. */
static int sole_pointer(const struct folder *folder, const struct region *block, region_id target)
{
    FOR_EACH_CELL(cell, block)
        if (cell->value.region == target && *references_to(folder, target) == 1)
            return (int)(cell - block->cells);
    return -1;
}

/* Whether the region is a summary that can become part of the block. */
static bool is_owned(const struct folder *folder, region_id owner, region_id id)
{
    const struct region *block = region_at(folder, owner), *part = region_at(folder, id);
    return part->kind == REGION_SUMMARY && sole_pointer(folder, block, id) >= 0 &&
           (!part->parent || part->parent == owner) &&
           (!part->exit.region || part->exit.region == owner) &&
           (!part->last || sole_pointer(folder, block, part->last) >= 0);
}

static bool assign_role(const struct folder *folder, region_id id, uint32_t index,
                        struct roles *roles)
{
    const struct region *block = region_at(folder, id);
    const struct cell *cell = &block->cells[index];
    const struct region *target = region_at(folder, cell->value.region);
    uint8_t *kind = &roles->kinds[index];
    if (cell->value.region < folder->first_dynamic)
        return true;
    if (!term_is_constant(folder->search->terms, cell->value.term))
        return false;
    if (cell->value.region == id) {
        *kind = FIELD_SELF;
        roles->inner_references++;
    } else if (is_owned(folder, id, cell->value.region)) {
        *kind = target->exit.region ? FIELD_RING : FIELD_CHILD;
        roles->inner_references += (target->parent != 0) + (target->exit.region != 0);
        return !target->exit.region || term_is_constant(folder->search->terms, target->exit.term);
    } else if (target->kind == REGION_LAST && is_owned(folder, id, target->parent)) {
        *kind = FIELD_RING_END;
        roles->rings[index] = (uint32_t)sole_pointer(folder, block, target->parent);
    } else if (points_back(folder, id, cell)) {
        *kind = FIELD_PARENT;
        if (roles->parent)
            return false;
        roles->parent = cell->value.region;
    } else {
        *kind = FIELD_EXIT;
        if (roles->exit.region)
            return false;
        roles->exit = cell->value;
    }
    return true;
}

static bool assign_roles(const struct folder *folder, region_id id, struct roles *roles)
{
    const struct region *block = region_at(folder, id);
    if (!is_block(folder, block) || block->is_escaped || block->address ||
        block->cell_count > MOST_FIELDS || *references_to(folder, id) >= PINNED)
        return false;
    folder->search->ticks += 10 + 4 * (uint64_t)block->cell_count;
    for (uint32_t index = 0; index < block->cell_count; index++)
        if (block->cells[index].offset > LARGEST_OFFSET || !assign_role(folder, id, index, roles))
            return false;
    return true;
}

/* Where the region at the block's exit points back at the block, if it does. */
static const region_id *back_pointer(const struct folder *folder, region_id id, region_id exit)
{
    const struct region *next = region_at(folder, exit);
    if (next->kind == REGION_SUMMARY && next->parent == id)
        return &next->parent;
    FOR_EACH_CELL(cell, next)
        if (cell->value.region == id && is_block(folder, next) && points_back(folder, exit, cell))
            return &cell->value.region;
    return NULL;
}

static term_id constant_or_none(const struct folder *folder, term_id term)
{
    return term_is_constant(folder->search->terms, term) ? term : NO_TERM;
}

static struct field field_of(struct folder *folder, const struct region *block, uint32_t index,
                             const struct roles *roles)
{
    const struct cell *cell = &block->cells[index];
    struct field field = {.value = plain(cell->value.term),
                          .offset = (uint32_t)cell->offset,
                          .detail = roles->rings[index],
                          .written = constant_or_none(folder, cell->written),
                          .size = (uint16_t)cell->size,
                          .kind = roles->kinds[index]};
    if (field.kind == FIELD_VALUE) {
        field.value.region = cell->value.region;
        uint64_t identity = outline_field_identity(block->site, cell->offset);
        bool is_null = field.value.term == search_word(folder->search, 0);
        if (!is_null && !widening_keeps(folder->search, identity, field.value.term))
            field.value.term = NO_TERM;
    }
    if (field.kind == FIELD_EXIT)
        field.value.term = NO_TERM;
    if (field.kind == FIELD_RING)
        field.detail = region_at(folder, cell->value.region)->exit.term;
    return field;
}

static uint16_t tag_of(const struct folder *folder, const struct body *body)
{
    uint64_t tag = 0;
    for (const struct field *field = body->fields; field < body->fields + body->count; field++) {
        /* Zeros do not count, or the ends of lists and trees would be sorts of their own. */
        wide_bits value = field->kind == FIELD_VALUE && field->value.term
                              ? term_value(folder->search->terms, field->value.term)
                              : 0;
        if (value && folder->search->precision->orders_data)
            tag = hash_mix(hash_mix(tag, field->offset), (uint64_t)value);
    }
    return (uint16_t)tag;
}

/* Describes the block and the summaries that it owns, and drops those from the state. */
static grammar_id absorb(struct folder *folder, region_id id, const struct roles *roles)
{
    struct grammars *grammars = folder->search->grammars;
    const struct region *block = region_at(folder, id);
    struct body *draft = grammar_draft(block->cell_count);
    draft->site = block->site;
    draft->type = block->type;
    uint64_t size_identity = outline_field_identity(block->site, UINT64_MAX);
    if (block->type || widening_keeps(folder->search, size_identity, block->size))
        draft->size = constant_or_none(folder, block->size);
    draft->written = constant_or_none(folder, block->written);
    draft->backdrop = block->backdrop == BACKDROP_ZERO ? BACKDROP_ZERO : BACKDROP_ARBITRARY;
    GArray *rules = grammar_rules_new();
    uint32_t length = 1;
    for (uint32_t index = 0; index < block->cell_count; index++) {
        struct field *field = &draft->fields[index];
        region_id target = block->cells[index].value.region;
        *field = field_of(folder, block, index, roles);
        if (field->kind == FIELD_CHILD || field->kind == FIELD_RING)
            field->sort =
                grammar_adopt(grammars, region_at(folder, target)->grammar, draft, field, rules);
        if (field->kind == FIELD_CHILD && !roles->exit.region)
            length = MAX(length, field->sort.length + 1U);
        if (field->kind >= FIELD_CHILD && field->kind <= FIELD_RING_END)
            state_drop_region(folder->state, target);
    }
    struct sort root = {.tag = tag_of(folder, draft),
                        .length = (uint8_t)MIN(length, folder->search->precision->length),
                        .flags = (roles->exit.region ? SORT_OPEN : 0) |
                                 (roles->parent ? SORT_HAS_PARENT : 0)};
    struct rule rule = {root, grammar_body(grammars, draft)};
    return grammar_make(grammars, g_array_append_val(rules, rule));
}

static bool wrap(struct folder *folder, region_id id)
{
    struct roles roles = {0};
    if (!assign_roles(folder, id, &roles))
        return false;
    bool has_last = back_pointer(folder, id, roles.exit.region);
    if (*references_to(folder, id) - roles.inner_references - has_last > 1)
        return false;
    struct region summary = {.kind = REGION_SUMMARY, .parent = roles.parent, .exit = roles.exit};
    if (has_last) {
        state_change(folder->state, roles.exit.region);
        region_id *place = (region_id *)back_pointer(folder, id, roles.exit.region);
        *place = summary.last =
            state_add_region(folder->state, (struct region){.kind = REGION_LAST, .parent = id});
    }
    summary.grammar = absorb(folder, id, &roles);
    state_reset_region(folder->state, id, summary);
    return true;
}

static bool concatenate(struct folder *folder, region_id id)
{
    struct state *state = folder->state;
    struct region first = *region_at(folder, id);
    struct region second = *region_at(folder, first.exit.region);
    if (first.kind != REGION_SUMMARY || second.kind != REGION_SUMMARY || first.exit.region == id ||
        *references_to(folder, first.exit.region) != 1 || second.parent != first.last ||
        (first.last ? *references_to(folder, first.last) != 1 : second.last != NO_REGION) ||
        !term_is_constant(folder->search->terms, first.exit.term))
        return false;
    struct region *joint = state_change(state, id);
    joint->grammar =
        grammar_append(folder->search->grammars, first.grammar, second.grammar, first.exit.term);
    joint->exit = second.exit;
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
    struct folder folder = {search, state, chart_first_dynamic(search->chart), references};
    count_references(&folder);
    for (bool changed = true; changed;) {
        changed = false;
        for (region_id id = folder.first_dynamic; id < state->regions->len; id++)
            if (state_region(state, id) && (wrap(&folder, id) || concatenate(&folder, id))) {
                count_references(&folder);
                changed = true;
            }
    }
}
