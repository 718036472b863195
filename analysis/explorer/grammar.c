#include "analysis/explorer/grammar.h"

#include <string.h>

#include "analysis/explorer/outline.h"

enum {
    SPINE_FLAGS = SORT_OPEN | SORT_IN_RING
};

struct grammars {
    struct search *search;
    GHashTable *bodies;
    GPtrArray *all;      /* of arrays of struct rule, by grammar_id */
    GHashTable *numbers; /* by array of rules */
    GHashTable *results; /* by struct request */
};

enum request_kind {
    REQUEST_UNITE,
    REQUEST_PART,
    REQUEST_APPEND,
    REQUEST_SHORTEN
};

struct request {
    uint64_t words[3];
};

static size_t body_bytes(uint32_t field_count)
{
    return sizeof(struct body) + field_count * sizeof(struct field);
}

static guint hash_words(const void *data, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t index = 0; index < bytes / sizeof(uint32_t); index++) {
        uint32_t word;
        memcpy(&word, (const char *)data + index * sizeof word, sizeof word);
        hash = hash_mix(hash, word);
    }
    return (guint)hash;
}

/* A body's number is not part of what it says. */
static guint hash_body(gconstpointer key)
{
    const struct body *body = key;
    return hash_words((const char *)key + sizeof body->number,
                      body_bytes(body->count) - sizeof body->number);
}

static gboolean are_same_body(gconstpointer left, gconstpointer right)
{
    const struct body *first = left, *second = right;
    size_t skipped = sizeof first->number;
    return first->count == second->count &&
           memcmp((const char *)left + skipped, (const char *)right + skipped,
                  body_bytes(first->count) - skipped) == 0;
}

static guint hash_rules(gconstpointer key)
{
    const GArray *rules = key;
    return hash_words(rules->data, rules->len * sizeof(struct rule));
}

static gboolean are_same_rules(gconstpointer left, gconstpointer right)
{
    const GArray *first = left, *second = right;
    return first->len == second->len &&
           memcmp(first->data, second->data, first->len * sizeof(struct rule)) == 0;
}

static guint hash_request(gconstpointer key)
{
    return hash_words(key, sizeof(struct request));
}

static gboolean are_same_request(gconstpointer left, gconstpointer right)
{
    return memcmp(left, right, sizeof(struct request)) == 0;
}

struct grammars *grammars_new(struct search *search)
{
    struct grammars *grammars = g_new(struct grammars, 1);
    *grammars = (struct grammars){
        .search = search,
        .bodies = g_hash_table_new_full(hash_body, are_same_body, g_free, NULL),
        .all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .numbers = g_hash_table_new(hash_rules, are_same_rules),
        .results = g_hash_table_new_full(hash_request, are_same_request, g_free, NULL)};
    g_ptr_array_add(grammars->all, grammar_rules_new());
    return grammars;
}

void grammars_free(struct grammars *grammars)
{
    g_hash_table_unref(grammars->results);
    g_hash_table_unref(grammars->numbers);
    g_ptr_array_unref(grammars->all);
    g_hash_table_unref(grammars->bodies);
    g_free(grammars);
}

struct body *grammar_draft(uint32_t field_count)
{
    struct body *draft = g_malloc0(body_bytes(field_count));
    draft->count = field_count;
    return draft;
}

const struct body *grammar_body(struct grammars *grammars, struct body *draft)
{
    grammars->search->ticks += 10 + 4 * (uint64_t)draft->count;
    const struct body *known = g_hash_table_lookup(grammars->bodies, draft);
    if (known) {
        g_free(draft);
        return known;
    }
    draft->number = g_hash_table_size(grammars->bodies);
    grammars->search->bytes += body_bytes(draft->count);
    g_hash_table_add(grammars->bodies, draft);
    return draft;
}

GArray *grammar_rules_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct rule));
}

static gint compare_rules(gconstpointer left, gconstpointer right)
{
    const struct rule *first = left, *second = right;
    if (sort_key(first->sort) != sort_key(second->sort))
        return sort_key(first->sort) < sort_key(second->sort) ? -1 : 1;
    return (first->body->number > second->body->number) -
           (first->body->number < second->body->number);
}

grammar_id grammar_make(struct grammars *grammars, GArray *rules)
{
    g_array_sort(rules, compare_rules);
    grammars->search->ticks += 20 + 12 * (uint64_t)rules->len;
    struct rule *all = (struct rule *)(void *)rules->data;
    guint kept = 0;
    FOR_EACH(struct rule, rule, rules)
        if (!kept || compare_rules(rule, &all[kept - 1]))
            all[kept++] = *rule;
    g_array_set_size(rules, kept);
    grammar_id known = GPOINTER_TO_UINT(g_hash_table_lookup(grammars->numbers, rules));
    if (known || !kept) {
        g_array_unref(rules);
        return known;
    }
    g_hash_table_insert(grammars->numbers, rules, GUINT_TO_POINTER(grammars->all->len));
    g_ptr_array_add(grammars->all, rules);
    grammars->search->bytes += 100 + 2 * sizeof(struct rule) * kept;
    return grammars->all->len - 1;
}

const GArray *grammar_rules(const struct grammars *grammars, grammar_id grammar)
{
    return g_ptr_array_index(grammars->all, grammar);
}

struct sort grammar_root(const struct grammars *grammars, grammar_id grammar)
{
    return g_array_index(grammar_rules(grammars, grammar), struct rule, 0).sort;
}

bool grammar_shares(const struct grammars *grammars, grammar_id grammar)
{
    FOR_EACH(const struct rule, rule, grammar_rules(grammars, grammar))
        if (rule->body->shares)
            return true;
    return false;
}

const struct field *grammar_spine(const struct body *body)
{
    for (const struct field *field = body->fields; field < body->fields + body->count; field++)
        if (field->kind == FIELD_EXIT ||
            (field->kind == FIELD_CHILD && field->sort.flags & SPINE_FLAGS))
            return field;
    return NULL;
}

static struct request request_of(enum request_kind kind, grammar_id grammar, uint64_t first,
                                 uint64_t second)
{
    return (struct request){{(uint64_t)kind << 32 | grammar, first, second}};
}

static grammar_id recall(const struct grammars *grammars, struct request request)
{
    grammars->search->ticks += 8;
    return GPOINTER_TO_UINT(g_hash_table_lookup(grammars->results, &request));
}

static grammar_id remember(struct grammars *grammars, struct request request, GArray *rules)
{
    grammar_id result = grammar_make(grammars, rules);
    g_hash_table_insert(grammars->results, g_memdup2(&request, sizeof request),
                        GUINT_TO_POINTER(result));
    grammars->search->bytes += 64;
    return result;
}

grammar_id grammar_unite(struct grammars *grammars, grammar_id first, grammar_id second)
{
    struct request request = request_of(REQUEST_UNITE, first, second, 0);
    grammar_id known = first == second ? first : recall(grammars, request);
    if (known)
        return known;
    GArray *rules = g_array_copy((GArray *)grammar_rules(grammars, first));
    const GArray *more = grammar_rules(grammars, second);
    return remember(grammars, request, g_array_append_vals(rules, more->data, more->len));
}

/* Copies the rules that one sort reaches, and changes those of its spine on the way. */
struct rewrite {
    struct grammars *grammars;
    const GArray *source;
    GArray *result;
    uint8_t spine_flags; /* what the spine's sorts become */
    int growth;          /* of their lengths */
    grammar_id tail;     /* what to hang from the exit */
    term_id tail_offset;
    const struct field *cut; /* the link that becomes the exit */
    GArray *pending;         /* of struct renaming */
};

struct renaming {
    struct sort from, to;
    bool is_spine;
};

static void schedule(struct rewrite *rewrite, struct sort from, struct sort to, bool is_spine)
{
    rewrite->grammars->search->ticks += rewrite->pending->len / 4;
    FOR_EACH(struct renaming, known, rewrite->pending)
        if (sort_key(known->from) == sort_key(from) && sort_key(known->to) == sort_key(to) &&
            known->is_spine == is_spine)
            return;
    struct renaming renaming = {from, to, is_spine};
    g_array_append_val(rewrite->pending, renaming);
}

static struct sort spine_sort(const struct rewrite *rewrite, struct sort sort)
{
    int limit = (int)rewrite->grammars->search->precision->length;
    if (sort.length < limit)
        sort.length = (uint8_t)CLAMP(sort.length + rewrite->growth, 1, limit);
    sort.flags = (sort.flags & ~SPINE_FLAGS) | rewrite->spine_flags;
    return sort;
}

static void add_rule(struct rewrite *rewrite, struct sort sort, const struct body *body,
                     const struct field *old, struct field new)
{
    if (old && memcmp(old, &new, sizeof new) != 0) {
        struct body *draft = g_memdup2(body, body_bytes(body->count));
        draft->fields[old - body->fields] = new;
        body = grammar_body(rewrite->grammars, draft);
    }
    struct rule rule = {sort, body};
    g_array_append_val(rewrite->result, rule);
}

static bool goes_on(const struct rewrite *rewrite, struct sort sort)
{
    FOR_EACH(const struct rule, rule, rewrite->source)
        if (sort_key(rule->sort) == sort_key(sort) && grammar_spine(rule->body)->kind != FIELD_EXIT)
            return true;
    return false;
}

static void rewrite_spine(struct rewrite *rewrite, struct sort sort, const struct body *body,
                          const struct field *spine)
{
    struct field field = *spine;
    if (spine->kind == FIELD_EXIT) {
        if (rewrite->tail) {
            field.kind = FIELD_CHILD;
            field.value.term = rewrite->tail_offset;
            field.sort =
                grammar_adopt(rewrite->grammars, rewrite->tail, body, &field, rewrite->result);
        }
        if (!rewrite->cut)
            add_rule(rewrite, sort, body, spine, field);
        return;
    }
    if (!rewrite->cut || goes_on(rewrite, spine->sort)) {
        field.sort = spine_sort(rewrite, spine->sort);
        schedule(rewrite, spine->sort, field.sort, true);
        add_rule(rewrite, sort, body, spine, field);
    }
    if (rewrite->cut && sort_key(spine->sort) == sort_key(rewrite->cut->sort) &&
        spine->value.term == rewrite->cut->value.term) {
        field.kind = FIELD_EXIT;
        field.value.term = NO_TERM;
        field.sort = (struct sort){0};
        add_rule(rewrite, sort, body, spine, field);
    }
}

static void rewrite_rule(struct rewrite *rewrite, struct renaming renaming, const struct body *body)
{
    const struct field *spine = renaming.is_spine ? grammar_spine(body) : NULL;
    for (const struct field *field = body->fields; field < body->fields + body->count; field++)
        if (field != spine && (field->kind == FIELD_CHILD || field->kind == FIELD_RING))
            schedule(rewrite, field->sort, field->sort, false);
    if (spine)
        rewrite_spine(rewrite, renaming.to, body, spine);
    else
        add_rule(rewrite, renaming.to, body, NULL, (struct field){0});
}

/* Gives the new name of `start`, whose label becomes `label`. */
static struct sort run_rewrite(struct rewrite rewrite, struct sort start, uint32_t label)
{
    bool is_open = start.flags & SPINE_FLAGS;
    struct sort renamed = is_open ? spine_sort(&rewrite, start) : start;
    renamed.label = label;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct renaming));
    rewrite.pending = pending;
    schedule(&rewrite, start, renamed, is_open);
    for (guint next = 0; next < pending->len; next++) {
        struct renaming renaming = g_array_index(pending, struct renaming, next);
        FOR_EACH(const struct rule, rule, rewrite.source)
            if (sort_key(rule->sort) == sort_key(renaming.from))
                rewrite_rule(&rewrite, renaming, rule->body);
        rewrite.grammars->search->ticks += 10 + rewrite.source->len;
    }
    return renamed;
}

static struct rewrite rewrite_of(struct grammars *grammars, grammar_id grammar, GArray *result)
{
    return (struct rewrite){.grammars = grammars,
                            .source = grammar_rules(grammars, grammar),
                            .result = result,
                            .spine_flags = SORT_OPEN};
}

struct sort grammar_adopt(struct grammars *grammars, grammar_id grammar, const struct body *owner,
                          const struct field *field, GArray *rules)
{
    struct rewrite rewrite = rewrite_of(grammars, grammar, rules);
    if (field->kind == FIELD_RING)
        rewrite.spine_flags = SORT_IN_RING;
    uint64_t label = hash_mix(outline_field_identity(owner->site, field->offset), owner->type);
    return run_rewrite(rewrite, grammar_root(grammars, grammar), (uint32_t)label | 1);
}

grammar_id grammar_part(struct grammars *grammars, grammar_id grammar, const struct field *field)
{
    struct request request = request_of(REQUEST_PART, grammar, sort_key(field->sort), 0);
    grammar_id known = recall(grammars, request);
    if (known)
        return known;
    struct rewrite rewrite = rewrite_of(grammars, grammar, grammar_rules_new());
    run_rewrite(rewrite, field->sort, 0);
    return remember(grammars, request, rewrite.result);
}

grammar_id grammar_append(struct grammars *grammars, grammar_id first, grammar_id second,
                          term_id offset)
{
    struct request request = request_of(REQUEST_APPEND, first, second, offset);
    grammar_id known = recall(grammars, request);
    if (known)
        return known;
    struct rewrite rewrite = rewrite_of(grammars, first, grammar_rules_new());
    rewrite.spine_flags = grammar_root(grammars, second).flags & SORT_OPEN;
    rewrite.growth = grammar_root(grammars, second).length;
    rewrite.tail = second;
    rewrite.tail_offset = offset;
    run_rewrite(rewrite, grammar_root(grammars, first), 0);
    return remember(grammars, request, rewrite.result);
}

/* Drops the rules that name a sort with no finite structure, so that every summary has a root. */
static void drop_barren_rules(struct grammars *grammars, GArray *rules)
{
    g_autoptr(GArray) fertile = grammar_rules_new();
    for (guint before = G_MAXUINT; before != fertile->len;) {
        before = fertile->len;
        for (guint index = rules->len; index--;) {
            struct rule rule = g_array_index(rules, struct rule, index);
            const struct field *spine = grammar_spine(rule.body);
            bool is_fertile = !(rule.sort.flags & SORT_OPEN) || spine->kind == FIELD_EXIT;
            for (guint other = 0; !is_fertile && other < fertile->len; other++)
                is_fertile = sort_key(g_array_index(fertile, struct rule, other).sort) ==
                             sort_key(spine->sort);
            grammars->search->ticks += 2 + fertile->len / 4;
            if (is_fertile) {
                g_array_append_val(fertile, rule);
                g_array_remove_index_fast(rules, index);
            }
        }
    }
    bool has_root = false;
    FOR_EACH(struct rule, rule, fertile)
        has_root |= !rule->sort.label;
    g_array_set_size(rules, 0);
    g_array_append_vals(rules, fertile->data, has_root ? fertile->len : 0);
}

grammar_id grammar_shorten(struct grammars *grammars, grammar_id grammar, const struct field *link)
{
    struct request request =
        request_of(REQUEST_SHORTEN, grammar, sort_key(link->sort), link->value.term);
    grammar_id known = recall(grammars, request);
    if (known)
        return known;
    struct rewrite rewrite = rewrite_of(grammars, grammar, grammar_rules_new());
    rewrite.growth = -1;
    rewrite.cut = link;
    run_rewrite(rewrite, grammar_root(grammars, grammar), 0);
    drop_barren_rules(grammars, rewrite.result);
    return remember(grammars, request, rewrite.result);
}
