#include "analysis/guess/conjecture.h"

#include "analysis/guess/evaluator.h"
#include "analysis/guess/region.h"

enum {
    MOST_CELLS = 200
};

struct cell {
    struct region *region;
    wide_signed *point; /* the first, which has the key's values */
    GArray *facts;      /* NULL when out of date */
};

struct partition {
    GArray *key;
    GArray *cells;
    bool is_abandoned;
};

struct conjecture {
    struct language *language;
    const GArray *leaves;
    struct budget *budget;
    struct evaluator evaluator;
    struct partition *partitions; /* by key; the first has at most one cell, which covers all */
    wide_signed *point;
    GArray *facts;
    bool is_described;
};

static void clear_cell(void *data)
{
    struct cell *cell = data;
    region_free(cell->region);
    g_free(cell->point);
    g_clear_pointer(&cell->facts, g_array_unref);
}

static void locate(struct conjecture *conjecture, const wide_bits *values)
{
    const struct language *language = conjecture->language;
    struct evaluator *evaluator = &conjecture->evaluator;
    evaluator_load(evaluator, conjecture->leaves, values);
    for (uint32_t index = 0; index < language->quantities->len; index++) {
        const struct quantity *quantity = language_quantity(language, index);
        conjecture->point[index] =
            quantity_read(language->terms, quantity, evaluator_value(evaluator, quantity->term));
    }
    budget_spend(conjecture->budget,
                 1 + (evaluator->steps + language->keys->len * (uint64_t)language->forms->len) / 8);
    evaluator->steps = 0;
}

static struct cell *find_cell(const struct partition *partition, const wide_signed *point)
{
    FOR_EACH(struct cell, cell, partition->cells) {
        uint32_t same = 0;
        for (; same < partition->key->len; same++) {
            uint32_t quantity = g_array_index(partition->key, uint32_t, same);
            if (cell->point[quantity] != point[quantity])
                break;
        }
        if (same == partition->key->len)
            return cell;
    }
    return NULL;
}

static bool add_to_partition(struct conjecture *conjecture, struct partition *partition,
                             uint32_t run)
{
    const struct language *language = conjecture->language;
    struct cell *cell = find_cell(partition, conjecture->point);
    if (cell && !region_add(cell->region, conjecture->point, run))
        return false;
    if (cell) {
        g_clear_pointer(&cell->facts, g_array_unref);
    } else if (partition->cells->len == MOST_CELLS) {
        partition->is_abandoned = true;
    } else {
        struct cell fresh = {
            .region = region_new(language, conjecture->point, run),
            .point = g_memdup2(conjecture->point, language->quantities->len * sizeof(wide_signed))};
        g_array_append_val(partition->cells, fresh);
    }
    return true;
}

static bool add(struct conjecture *conjecture, const wide_bits *values, uint32_t run)
{
    locate(conjecture, values);
    bool whole_grew = add_to_partition(conjecture, &conjecture->partitions[0], run);
    bool grew = whole_grew;
    for (uint32_t index = 1; index < conjecture->language->keys->len; index++) {
        struct partition *partition = &conjecture->partitions[index];
        grew |= !partition->is_abandoned && add_to_partition(conjecture, partition, run);
        /* What a cell leaves unsaid depends on the whole. */
        if (whole_grew)
            FOR_EACH(struct cell, cell, partition->cells)
                g_clear_pointer(&cell->facts, g_array_unref);
    }
    conjecture->is_described &= !grew;
    return grew;
}

bool conjecture_add(struct conjecture *conjecture, const wide_bits *values)
{
    return add(conjecture, values, 0);
}

struct conjecture *conjecture_new(struct language *language, const GArray *leaves,
                                  const GPtrArray *samples, struct budget *budget)
{
    struct conjecture *conjecture = g_new0(struct conjecture, 1);
    conjecture->language = language;
    conjecture->leaves = leaves;
    conjecture->budget = budget;
    evaluator_init(&conjecture->evaluator, language->terms);
    conjecture->point = g_new(wide_signed, language->quantities->len + 1);
    conjecture->facts = term_array_new();
    conjecture->partitions = g_new0(struct partition, language->keys->len);
    for (uint32_t index = 0; index < language->keys->len; index++) {
        struct partition *partition = &conjecture->partitions[index];
        partition->key = g_ptr_array_index(language->keys, index);
        partition->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
        g_array_set_clear_func(partition->cells, clear_cell);
    }
    for (uint32_t index = 0; index < samples->len; index++) {
        const struct sample *sample = g_ptr_array_index(samples, index);
        add(conjecture, sample->values, sample->run);
    }
    for (uint32_t index = 0; index < language->keys->len; index++)
        FOR_EACH(struct cell, cell, conjecture->partitions[index].cells)
            region_settle(cell->region);
    return conjecture;
}

void conjecture_free(struct conjecture *conjecture)
{
    for (uint32_t index = 0; index < conjecture->language->keys->len; index++)
        g_array_unref(conjecture->partitions[index].cells);
    g_free(conjecture->partitions);
    g_free(conjecture->point);
    g_array_unref(conjecture->facts);
    evaluator_release(&conjecture->evaluator);
    language_free(conjecture->language);
    g_free(conjecture);
}

static term_id premise_of(const struct language *language, const GArray *key,
                          const struct cell *cell)
{
    term_id premise = TERM_TRUE;
    FOR_EACH(uint32_t, index, key)
        premise =
            term_and(language->terms, premise,
                     term_equal_constant(language->terms, language_quantity(language, *index)->term,
                                         (wide_bits)cell->point[*index]));
    return premise;
}

static void describe_cell(const struct conjecture *conjecture, struct cell *cell, term_id premise,
                          const struct region *context)
{
    if (cell->facts)
        return;
    cell->facts = term_array_new();
    region_describe(cell->region, context, cell->facts);
    FOR_EACH(term_id, fact, cell->facts)
        *fact = term_implies(conjecture->language->terms, premise, *fact);
}

static void describe(struct conjecture *conjecture, struct partition *partition,
                     const struct region *context)
{
    struct terms *terms = conjecture->language->terms;
    term_id some_case = TERM_FALSE;
    FOR_EACH(struct cell, cell, partition->cells) {
        term_id premise = premise_of(conjecture->language, partition->key, cell);
        some_case = term_or(terms, some_case, premise);
        describe_cell(conjecture, cell, premise, context);
        g_array_append_vals(conjecture->facts, cell->facts->data, cell->facts->len);
    }
    term_array_add(conjecture->facts, some_case);
}

static void drop_repeats(GArray *facts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint32_t kept = 0;
    FOR_EACH(term_id, fact, facts)
        if (*fact != TERM_TRUE && g_hash_table_add(seen, GUINT_TO_POINTER(*fact)))
            g_array_index(facts, term_id, kept++) = *fact;
    g_array_set_size(facts, kept);
}

const GArray *conjecture_facts(struct conjecture *conjecture)
{
    if (conjecture->is_described)
        return conjecture->facts;
    g_array_set_size(conjecture->facts, 0);
    const GArray *whole = conjecture->partitions[0].cells;
    describe(conjecture, &conjecture->partitions[0], NULL);
    for (uint32_t index = 1; whole->len && index < conjecture->language->keys->len; index++)
        if (!conjecture->partitions[index].is_abandoned)
            describe(conjecture, &conjecture->partitions[index],
                     g_array_index(whole, struct cell, 0).region);
    drop_repeats(conjecture->facts);
    conjecture->is_described = true;
    return conjecture->facts;
}
