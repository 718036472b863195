#include "analysis/guess/language.h"

#include "analysis/guess/hull.h"

enum {
    MOST_VARIABLES = 48,
    MOST_PAIRED = 10,
    MOST_COMPARED = 16,
    MOST_CASES = 10,
    MOST_MODE_VALUES = 24,
    MOST_TABLES = 3,
    LONGEST_TABLE = 64
};

static uint32_t add_quantity(struct language *language, term_id term, bool is_signed)
{
    for (uint32_t index = 0; index < language->quantities->len; index++) {
        const struct quantity *known = language_quantity(language, index);
        if (known->term == term && known->is_signed == is_signed)
            return index;
    }
    struct quantity quantity = {term, is_signed};
    g_array_append_val(language->quantities, quantity);
    return language->quantities->len - 1;
}

static void add_form(struct language *language, uint32_t first, int sign, uint32_t second)
{
    struct form form = {MIN(first, second), MAX(first, second), sign};
    FOR_EACH(struct form, known, language->forms)
        if (known->first == form.first && known->second == form.second && known->sign == sign)
            return;
    g_array_append_val(language->forms, form);
}

static bool is_too_hard(const struct language *language, term_id term)
{
    return language->is_linear && term_get(language->terms, term).flags & TERM_HAS_NONLINEAR;
}

static void add_atoms(struct language *language, const GArray *terms)
{
    FOR_EACH(term_id, term, terms) {
        if (term_width(language->terms, *term) != 1 || is_too_hard(language, *term))
            continue;
        uint32_t count = language->quantities->len;
        uint32_t index = add_quantity(language, *term, false);
        if (index == count)
            g_array_append_val(language->atoms, index);
    }
}

static bool is_number(const struct model *model, term_id term)
{
    const struct state_variable *variable = model_variable(model, term);
    uint32_t width = term_width(model->terms, term);
    return width > 1 && width <= 64 && !(variable && variable->is_float);
}

static void add_variables(struct language *language, const struct model *model, const GArray *terms)
{
    FOR_EACH(term_id, term, terms) {
        if (!is_number(model, *term) || is_too_hard(language, *term) ||
            language->variable_count == MOST_VARIABLES)
            continue;
        uint32_t index = add_quantity(language, *term, term_prefers_signed(model->terms, *term));
        add_form(language, index, 0, index);
        language->variable_count = language->quantities->len;
    }
}

/* The difference of the two sides of each comparison. */
static void add_compared(struct language *language, const GArray *atoms)
{
    const struct terms *terms = language->terms;
    uint32_t limit = language->forms->len + MOST_COMPARED;
    FOR_EACH(term_id, atom, atoms) {
        struct term node = term_get(terms, *atom);
        if ((node.op != TERM_LESS && node.op != TERM_EQUAL) || language->forms->len == limit ||
            is_too_hard(language, *atom) || term_width(terms, node.operands[0]) > 64 ||
            term_is_constant(terms, node.operands[0]) || term_is_constant(terms, node.operands[1]))
            continue;
        bool is_signed =
            node.op == TERM_LESS ? node.value : term_prefers_signed(terms, node.operands[0]);
        uint32_t left = add_quantity(language, node.operands[0], is_signed);
        add_form(language, left, -1, add_quantity(language, node.operands[1], is_signed));
    }
}

/* The number of different values in the samples, up to one more than MOST_MODE_VALUES. */
static uint32_t count_values(const GPtrArray *samples, uint32_t leaf)
{
    wide_bits values[MOST_MODE_VALUES + 1];
    uint32_t count = 0;
    for (uint32_t position = 0; position < samples->len && count <= MOST_MODE_VALUES; position++) {
        values[count] = ((const struct sample *)g_ptr_array_index(samples, position))->values[leaf];
        uint32_t index = 0;
        while (values[index] != values[count])
            index++;
        count += index == count;
    }
    return count;
}

static void add_pairs(struct language *language, const struct model *model)
{
    uint32_t paired[MOST_PAIRED];
    uint32_t count = 0;
    for (uint32_t index = 0; index < language->variable_count && count < MOST_PAIRED; index++) {
        const struct state_variable *variable =
            model_variable(model, language_quantity(language, index)->term);
        if (variable && (variable->role == ROLE_OBJECT || variable->role == ROLE_LIFETIME))
            continue;
        for (uint32_t earlier = 0; earlier < count; earlier++) {
            add_form(language, paired[earlier], -1, index);
            add_form(language, paired[earlier], 1, index);
        }
        paired[count++] = index;
    }
}

/* Reads the variables, which are all leaves so far; false when one is negative. */
static bool read_ordinary(const struct language *language, const GArray *leaves,
                          const struct sample *sample, wide_signed *point)
{
    uint32_t index = 0;
    for (uint32_t leaf = 0; index < language->variable_count; leaf++) {
        const struct quantity *quantity = language_quantity(language, index);
        if (quantity->term != term_array_at(leaves, leaf))
            continue;
        point[index] = quantity_read(language->terms, quantity, sample->values[leaf]);
        if (point[index++] < 0)
            return false;
    }
    return true;
}

/* An equality that needs a count to be positive usually bounds the other cases from one side. */
static void find_ordinary_sums(const struct language *language, const GArray *leaves,
                               const GPtrArray *samples, GArray *sums)
{
    struct hull *hull = NULL;
    wide_signed point[MOST_VARIABLES];
    bool has_exception = false;
    for (uint32_t index = 0; index < samples->len; index++) {
        if (!read_ordinary(language, leaves, g_ptr_array_index(samples, index), point))
            has_exception = true;
        else if (hull)
            hull_add(hull, point);
        else
            hull = hull_new(language, point);
    }
    for (uint32_t index = 0; hull && has_exception && index < hull_size(hull); index++)
        if (hull_sum(hull, index))
            term_array_add(sums, hull_sum(hull, index));
    g_clear_pointer(&hull, hull_free);
}

static GArray *add_key(struct language *language)
{
    GArray *key = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_ptr_array_add(language->keys, key);
    return key;
}

static void add_case(struct language *language, term_id condition)
{
    uint32_t index = add_quantity(language, condition, false);
    for (uint32_t known = 1; known < language->keys->len; known++)
        if (g_array_index((GArray *)g_ptr_array_index(language->keys, known), uint32_t, 0) == index)
            return;
    g_array_append_val(add_key(language), index);
}

/* The value with which every run first came here, if there is one and the leaf moves on. */
static bool find_initial_value(const GPtrArray *samples, uint32_t leaf, wide_bits *value)
{
    const struct sample *first = g_ptr_array_index(samples, 0);
    uint32_t at_first = 0;
    uint32_t runs = 0;
    for (uint32_t position = 0, run = 0; position < samples->len && runs < 2; position++) {
        const struct sample *sample = g_ptr_array_index(samples, position);
        runs += sample->run != run;
        at_first += sample->run != run && sample->values[leaf] == first->values[leaf];
        run = sample->run;
    }
    *value = first->values[leaf];
    return at_first == runs && count_values(samples, leaf) > 1;
}

/* Besides the program's own conditions: whether a loop has yet to go round. */
static void add_cases(struct language *language, const struct model *model,
                      const struct words *words, const GPtrArray *samples)
{
    const GArray *sources[] = {words->leaves, words->atoms};
    for (size_t source = 0; source < G_N_ELEMENTS(sources); source++)
        FOR_EACH(term_id, term, sources[source])
            if (term_width(model->terms, *term) == 1 && !is_too_hard(language, *term) &&
                language->keys->len <= MOST_CASES)
                add_case(language, *term);
    uint32_t limit = language->keys->len + MOST_CASES / 2;
    for (uint32_t leaf = 0; samples->len && leaf < words->leaves->len; leaf++) {
        term_id term = term_array_at(words->leaves, leaf);
        wide_bits value;
        if (language->keys->len < limit && is_number(model, term) &&
            find_initial_value(samples, leaf, &value))
            add_case(language, term_equal_constant(model->terms, term, value));
    }
}

static void add_modes(struct language *language, const struct model *model,
                      const struct words *words, const struct term_map *computed,
                      const GPtrArray *samples)
{
    GArray *key = add_key(language);
    for (uint32_t leaf = 0; leaf < words->leaves->len; leaf++) {
        term_id term = term_array_at(words->leaves, leaf);
        bool is_flag = term_width(model->terms, term) == 1;
        if (is_flag || (is_number(model, term) && !term_map_get(computed, term) &&
                        count_values(samples, leaf) <= MOST_MODE_VALUES)) {
            uint32_t index =
                add_quantity(language, term, !is_flag && term_prefers_signed(model->terms, term));
            g_array_append_val(key, index);
        }
    }
    if (!key->len)
        g_ptr_array_remove(language->keys, key);
}

static bool is_compared(const struct terms *terms, const GArray *atoms, term_id variable)
{
    FOR_EACH(term_id, atom, atoms)
        if (term_get(terms, *atom).operands[0] == variable ||
            term_get(terms, *atom).operands[1] == variable)
            return true;
    return false;
}

/* A case for each value up to just past the program's greatest small constant, and one for the
 * rest. */
static void add_values(struct language *language, const GArray *atoms,
                       const struct term_map *computed)
{
    struct terms *terms = language->terms;
    wide_signed end = 1;
    FOR_EACH(wide_signed, constant, language->constants)
        end = *constant > 0 && *constant < LONGEST_TABLE ? *constant + 1 : end;
    for (uint32_t index = 0; index < language->variable_count && language->keys->len <= MOST_TABLES;
         index++) {
        term_id variable = language_quantity(language, index)->term;
        if (!is_compared(terms, atoms, variable) && term_map_get(computed, variable))
            continue;
        term_id limit = term_constant(terms, term_width(terms, variable), (wide_bits)end);
        term_id is_small = term_less(terms, variable, limit, false);
        if (language_quantity(language, index)->is_signed)
            limit = term_if(terms, term_less(terms, variable, limit, true), term_not(terms, limit),
                            limit);
        add_case(language, term_if(terms, is_small, variable, limit));
    }
}

struct language *language_new(const struct blocks *blocks, const struct vocabulary *vocabulary,
                              const struct sampler *sampler, uint32_t block,
                              uint32_t expressiveness)
{
    const struct model *model = blocks->model;
    const struct words *words = &vocabulary->words[block];
    struct language *language = g_new0(struct language, 1);
    language->terms = model->terms;
    language->is_linear = !(expressiveness & SPEAK_NONLINEARLY);
    language->constants = vocabulary->constants;
    language->quantities = g_array_new(FALSE, FALSE, sizeof(struct quantity));
    language->forms = g_array_new(FALSE, FALSE, sizeof(struct form));
    language->atoms = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    language->keys = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    add_key(language);

    add_variables(language, model, words->leaves);
    g_autoptr(GArray) sums = term_array_new();
    if (expressiveness & SPEAK_OF_PAIRS)
        find_ordinary_sums(language, words->leaves, sampler_samples(sampler, block), sums);
    if (expressiveness & SPEAK_OF_COMPOUNDS)
        add_variables(language, model, words->compounds);
    add_compared(language, words->atoms);
    if (expressiveness & SPEAK_OF_PAIRS)
        add_pairs(language, model);
    FOR_EACH(term_id, sum, sums) {
        uint32_t index = add_quantity(language, *sum, true);
        add_form(language, index, 0, index);
    }
    add_atoms(language, words->leaves);
    add_atoms(language, words->atoms);
    add_atoms(language, words->goals);
    if (expressiveness & SPEAK_OF_CASES)
        add_cases(language, model, words, sampler_samples(sampler, block));
    if (expressiveness & SPEAK_OF_VALUES)
        add_values(language, words->atoms, &vocabulary->computed);
    if (expressiveness & SPEAK_OF_MODES)
        add_modes(language, model, words, &vocabulary->computed, sampler_samples(sampler, block));
    return language;
}

void language_free(struct language *language)
{
    g_array_unref(language->quantities);
    g_array_unref(language->forms);
    g_array_unref(language->atoms);
    g_ptr_array_unref(language->keys);
    g_free(language);
}
