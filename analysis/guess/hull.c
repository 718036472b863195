/* The rows stay in reduced echelon form, so that a simple equality shows as one. */
#include "analysis/guess/hull.h"

/* Small enough that no product below overflows. */
#define LARGEST_COEFFICIENT ((wide_signed)1 << 31)

enum {
    LARGEST_SUMMED = 1 << 16
};

/* The sum of coefficient * (variable - its value at the origin) is 0. */
struct row {
    uint32_t pivot; /* the last variable that occurs; it occurs in no other row */
    wide_signed residue;
    wide_signed coefficients[];
};

struct hull {
    const struct language *language;
    wide_signed *origin;
    GPtrArray *rows; /* by ascending pivot */
};

static struct row *row_at(const struct hull *hull, uint32_t index)
{
    return g_ptr_array_index(hull->rows, index);
}

struct hull *hull_new(const struct language *language, const wide_signed *point)
{
    uint32_t count = language->variable_count;
    struct hull *hull = g_new(struct hull, 1);
    hull->language = language;
    hull->origin = g_memdup2(point, count * sizeof *point);
    hull->rows = g_ptr_array_new_full(count, g_free);
    for (uint32_t index = 0; index < count; index++) {
        struct row *row = g_malloc0(sizeof *row + (index + 1) * sizeof(wide_signed));
        row->pivot = index;
        row->coefficients[index] = 1;
        g_ptr_array_add(hull->rows, row);
    }
    return hull;
}

void hull_free(struct hull *hull)
{
    g_free(hull->origin);
    g_ptr_array_unref(hull->rows);
    g_free(hull);
}

uint32_t hull_size(const struct hull *hull)
{
    return hull->rows->len;
}

bool hull_determines(const struct hull *hull, uint32_t variable)
{
    for (uint32_t index = 0; index < hull->rows->len; index++)
        if (row_at(hull, index)->pivot == variable)
            return true;
    return false;
}

static uint32_t row_width(const struct hull *hull, const struct row *row)
{
    const struct language *language = hull->language;
    uint32_t width = 32;
    for (uint32_t index = 0; index <= row->pivot; index++)
        if (row->coefficients[index])
            width =
                MAX(width, term_width(language->terms, language_quantity(language, index)->term));
    return width;
}

static wide_signed residue_of(const struct hull *hull, const struct row *row,
                              const wide_signed *point)
{
    wide_signed sum = 0;
    for (uint32_t index = 0; index <= row->pivot; index++)
        if (row->coefficients[index])
            sum += row->coefficients[index] * (point[index] - hull->origin[index]);
    return sum ? wide_sign_extend((wide_bits)sum, row_width(hull, row)) : 0;
}

/* Combines the rows so that their residues cancel; false when the result is unwieldy. */
static bool eliminate(struct row *row, const struct row *earlier)
{
    wide_signed content = 0;
    for (uint32_t index = 0; index <= row->pivot; index++) {
        row->coefficients[index] *= earlier->residue;
        if (index <= earlier->pivot)
            row->coefficients[index] -= earlier->coefficients[index] * row->residue;
        content = wide_gcd(row->coefficients[index], content);
    }
    if (row->coefficients[row->pivot] < 0)
        content = -content;
    for (uint32_t index = 0; index <= row->pivot; index++) {
        row->coefficients[index] /= content;
        if (ABS(row->coefficients[index]) >= LARGEST_COEFFICIENT)
            return false;
    }
    return true;
}

bool hull_add(struct hull *hull, const wide_signed *point)
{
    g_autofree struct row *broken = NULL;
    for (uint32_t index = 0; index < hull->rows->len;) {
        struct row *row = row_at(hull, index);
        row->residue = residue_of(hull, row, point);
        if (row->residue && !broken)
            broken = g_ptr_array_steal_index(hull->rows, index);
        else if (row->residue && !eliminate(row, broken))
            g_ptr_array_remove_index(hull->rows, index);
        else
            index++;
    }
    return broken != NULL;
}

term_id hull_sum(const struct hull *hull, uint32_t index)
{
    struct terms *terms = hull->language->terms;
    const struct row *row = row_at(hull, index);
    term_id sum = term_constant(terms, 64, 0);
    uint32_t count = 0;
    for (uint32_t variable = 0; variable <= row->pivot; variable++) {
        wide_signed coefficient = row->coefficients[variable];
        const struct quantity *quantity = language_quantity(hull->language, variable);
        if (ABS(coefficient) > LARGEST_SUMMED)
            return NO_TERM;
        count += coefficient != 0;
        term_id part =
            term_multiply(terms, term_resize(terms, quantity->term, 64, quantity->is_signed),
                          term_constant(terms, 64, (wide_bits)ABS(coefficient)));
        sum = (coefficient < 0 ? term_subtract : term_add)(terms, sum, part);
    }
    return count >= 3 && row_width(hull, row) == 32 ? sum : NO_TERM;
}

term_id hull_equality(const struct hull *hull, uint32_t index)
{
    struct terms *terms = hull->language->terms;
    const struct row *row = row_at(hull, index);
    uint32_t width = row_width(hull, row);
    term_id sides[2] = {term_constant(terms, width, 0), term_constant(terms, width, 0)};
    wide_signed constant = 0;
    for (uint32_t variable = 0; variable <= row->pivot; variable++) {
        wide_signed coefficient = row->coefficients[variable];
        if (!coefficient)
            continue;
        const struct quantity *quantity = language_quantity(hull->language, variable);
        term_id part =
            term_multiply(terms, term_resize(terms, quantity->term, width, quantity->is_signed),
                          term_constant(terms, width, (wide_bits)ABS(coefficient)));
        sides[coefficient < 0] = term_add(terms, sides[coefficient < 0], part);
        constant += coefficient * hull->origin[variable];
    }
    return term_equal(terms, sides[0], term_add_constant(terms, sides[1], (wide_bits)constant));
}
