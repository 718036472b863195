#include "analysis/explorer/contents.h"
#include "analysis/explorer/grammar.h"
#include "analysis/explorer/summary.h"

/* One way to take a block out of a summary. */
struct unfolding {
    const struct body *body;
    grammar_id rest; /* for the last block: what stays in front of it, if anything does */
    term_id offset;  /* where that rest points into the block */
};

static void redirect(struct state *state, region_id from, region_id to)
{
    for (region_id id = FIRST_STATIC_REGION; id < state->regions->len; id++) {
        const struct region *region = state_region(state, id);
        if (!region)
            continue;
        for (uint32_t index = 0; index < region->cell_count; index++)
            if (region->cells[index].value.region == from) {
                state_change(state, id)->cells[index].value.region = to;
                region = state_region(state, id);
            }
        if (region->parent == from)
            state_change(state, id)->parent = to;
        if (state_region(state, id)->shared == from)
            state_change(state, id)->shared = to;
        if (state_region(state, id)->exit.region == from)
            state_change(state, id)->exit.region = to;
    }
    state_drop_region(state, from);
}

static region_id add_last(struct state *state, region_id summary)
{
    region_id last =
        state_add_region(state, (struct region){.kind = REGION_LAST, .parent = summary});
    return state_change(state, summary)->last = last;
}

static region_id add_part(struct search *search, struct state *state, region_id owner,
                          const struct region *summary, const struct field *field)
{
    struct region part = {.kind = REGION_SUMMARY,
                          .grammar = grammar_part(search->grammars, summary->grammar, field),
                          .parent = field->sort.flags & SORT_HAS_PARENT ? owner : NO_REGION};
    if ((field->shares_owner || summary->shared) && grammar_shares(search->grammars, part.grammar))
        part.shared = field->shares_owner ? owner : summary->shared;
    if (field->kind == FIELD_RING) {
        part.exit = (struct scalar){field->exit_offset, owner};
    } else if (field->sort.flags & SORT_OPEN) {
        part.exit = summary->exit;
        part.last = summary->last;
    }
    region_id id = state_add_region(state, part);
    if (part.last)
        state_change(state, part.last)->parent = id;
    return id;
}

static struct scalar field_value(struct search *search, struct state *state, region_id owner,
                                 const struct region *summary, const struct field *field)
{
    struct scalar value = field->value;
    if (field->kind == FIELD_EXIT)
        return summary->exit;
    if (!value.term)
        value.term = term_variable(search->terms, 8U * field->size, true);
    if (field->kind == FIELD_SELF)
        value.region = owner;
    if (field->kind == FIELD_SHARED)
        value.region = summary->shared;
    if (field->kind == FIELD_PARENT)
        value.region = summary->parent;
    if (field->kind == FIELD_CHILD || field->kind == FIELD_RING)
        value.region = add_part(search, state, owner, summary, field);
    return value;
}

static void tie(struct state *state, enum field_kind kind, struct scalar *value, region_id anchor)
{
    region_id target =
        kind == FIELD_RING_END || kind == FIELD_CHILD ? add_last(state, anchor) : anchor;
    if (kind == FIELD_RING)
        state_change(state, value->region)->exit.region = target;
    else if (kind == FIELD_CHILD)
        state_change(state, value->region)->parent = target;
    else
        value->region = target;
}

/* Makes the region a block like `body`, with the surroundings that `summary` has. */
static void build_block(struct search *search, struct state *state, region_id id,
                        const struct region *summary, const struct body *body)
{
    struct terms *terms = search->terms;
    struct region model = {
        .backdrop = (uint8_t)body->backdrop,
        .site = body->site,
        .type = body->type,
        .size = body->size ? body->size : term_variable(terms, search->pointer_bits, false),
        .written = body->written ? body->written
                                 : term_array_variable(terms, search->pointer_bits, 1, false)};
    struct cell *cells = region_splice(state_reset_region(state, id, model), 0, 0, body->count);
    for (uint32_t index = 0; index < body->count; index++) {
        const struct field *field = &body->fields[index];
        cells[index] = (struct cell){.offset = field->offset, .size = field->size};
        cells[index].written = field->written ? field->written : search_any_bit(search);
        cells[index].value = field_value(search, state, id, summary, field);
    }
    for (uint32_t index = 0; index < body->count; index++)
        if (body->fields[index].anchor)
            tie(state, body->fields[index].kind, &cells[index].value,
                cells[body->fields[index].anchor - 1].value.region);
    search->ticks += 20 + 8 * (uint64_t)body->count;
}

static bool holds_exit(const struct body *body)
{
    return grammar_spine(body) && grammar_spine(body)->kind == FIELD_EXIT;
}

static void unfold(struct search *search, struct state *state, region_id id,
                   struct unfolding unfolding)
{
    struct region summary = *state_region(state, id);
    if (!unfolding.rest) {
        build_block(search, state, id, &summary, unfolding.body);
        if (summary.last && holds_exit(unfolding.body))
            redirect(state, summary.last, id);
        return;
    }
    struct region *rest = state_change(state, id);
    rest->grammar = unfolding.rest;
    rest->exit = (struct scalar){unfolding.offset, summary.last};
    summary.parent = add_last(state, id);
    build_block(search, state, summary.last, &summary, unfolding.body);
}

static void add_case(GArray *cases, struct unfolding unfolding)
{
    FOR_EACH(struct unfolding, known, cases)
        if (known->body == unfolding.body && known->rest == unfolding.rest &&
            known->offset == unfolding.offset)
            return;
    g_array_append_val(cases, unfolding);
}

/* The cases in which `link` holds the last block. */
static void add_last_cases(struct search *search, grammar_id grammar, const struct field *link,
                           GArray *cases)
{
    const GArray *rules = grammar_rules(search->grammars, grammar);
    search->ticks += rules->len;
    FOR_EACH(const struct rule, rule, rules) {
        if (sort_key(rule->sort) != sort_key(link->sort) || !holds_exit(rule->body))
            continue;
        grammar_id rest = grammar_shorten(search->grammars, grammar, link);
        if (rest)
            add_case(cases, (struct unfolding){rule->body, rest, link->value.term});
    }
}

void summary_unfold(struct search *search, struct state *state, region_id id)
{
    bool is_last = state_region(state, id)->kind == REGION_LAST;
    region_id summary = is_last ? state_region(state, id)->parent : id;
    grammar_id grammar = state_region(state, summary)->grammar;
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(struct unfolding));
    FOR_EACH(const struct rule, rule, grammar_rules(search->grammars, grammar)) {
        if (!rule->sort.label && (!is_last || holds_exit(rule->body)))
            add_case(cases, (struct unfolding){.body = rule->body});
        else if (is_last && rule->sort.flags & SORT_OPEN && !holds_exit(rule->body))
            add_last_cases(search, grammar, grammar_spine(rule->body), cases);
    }
    /* A rule that needs a shared region where there is none came with some other structure. */
    for (guint index = cases->len; index-- && !state_region(state, summary)->shared;)
        if (g_array_index(cases, struct unfolding, index).body->shares)
            g_array_remove_index(cases, index);
    state->is_over |= !cases->len;
    for (guint index = cases->len; index--;)
        unfold(search, index ? search_fork(search, state) : state, summary,
               g_array_index(cases, struct unfolding, index));
}
