#include "analysis/guess/field.h"

#include "analysis/guess/hull.h"

#define PRIME ((UINT64_C(1) << 61) - 1)

enum {
    LARGEST_COEFFICIENT = 1 << 20
};

/* A row is a reduced vector, followed by the combination of added vectors that it equals. */
struct basis {
    uint32_t length, width, count;
    uint64_t *rows; /* one more than `count`: the last is scratch */
    uint32_t *pivots;
    struct budget *budget;
};

uint64_t field_element(int64_t value)
{
    return (uint64_t)(value % (int64_t)PRIME + (int64_t)PRIME) % PRIME;
}

uint64_t field_multiply(uint64_t left, uint64_t right)
{
    wide_bits product = (wide_bits)left * right;
    uint64_t sum = (uint64_t)(product & PRIME) + (uint64_t)(product >> 61);
    return sum >= PRIME ? sum - PRIME : sum;
}

static uint64_t invert(uint64_t value)
{
    uint64_t result = 1;
    for (uint64_t exponent = PRIME - 2; exponent; exponent >>= 1) {
        if (exponent & 1)
            result = field_multiply(result, value);
        value = field_multiply(value, value);
    }
    return result;
}

struct basis *basis_new(uint32_t length, uint32_t capacity, struct budget *budget)
{
    struct basis *basis = g_new(struct basis, 1);
    *basis = (struct basis){.length = length, .width = length + capacity + 1, .budget = budget};
    basis->rows = g_new0(uint64_t, (gsize)basis->width * (capacity + 1));
    basis->pivots = g_new(uint32_t, capacity);
    return basis;
}

void basis_free(struct basis *basis)
{
    if (!basis)
        return;
    g_free(basis->rows);
    g_free(basis->pivots);
    g_free(basis);
}

static uint64_t *row_at(const struct basis *basis, uint32_t index)
{
    return basis->rows + (gsize)basis->width * index;
}

/* Reduces the vector in the scratch row. Returns its first element that is not 0, or the length. */
static uint32_t reduce(struct basis *basis, const uint64_t *vector)
{
    uint64_t *row = row_at(basis, basis->count);
    for (uint32_t index = 0; index < basis->width; index++)
        row[index] = index < basis->length ? vector[index] : index == basis->length + basis->count;
    for (uint32_t earlier = 0; earlier < basis->count; earlier++) {
        uint64_t factor = PRIME - row[basis->pivots[earlier]];
        const uint64_t *other = row_at(basis, earlier);
        for (uint32_t index = 0; index <= basis->length + earlier; index++) {
            row[index] += field_multiply(factor, other[index]);
            row[index] -= row[index] >= PRIME ? PRIME : 0;
        }
    }
    budget_spend(basis->budget, 1 + (uint64_t)basis->count * basis->width / 128);
    uint32_t pivot = 0;
    while (pivot < basis->length && !row[pivot])
        pivot++;
    return pivot;
}

bool basis_add(struct basis *basis, const uint64_t *vector)
{
    uint32_t pivot = reduce(basis, vector);
    if (pivot == basis->length)
        return false;
    uint64_t *row = row_at(basis, basis->count);
    uint64_t scale = invert(row[pivot]);
    for (uint32_t index = 0; index < basis->width; index++)
        row[index] = field_multiply(row[index], scale);
    basis->pivots[basis->count++] = pivot;
    return true;
}

/* The denominator of the small fraction that the element stands for, by Euclid's algorithm. */
static wide_signed denominator_of(uint64_t element)
{
    wide_signed remainders[2] = {PRIME, element};
    wide_signed factors[2] = {0, 1};
    while (remainders[1] > LARGEST_COEFFICIENT) {
        wide_signed quotient = remainders[0] / remainders[1];
        wide_signed remainder = remainders[0] - quotient * remainders[1];
        wide_signed factor = factors[0] - quotient * factors[1];
        remainders[0] = remainders[1];
        remainders[1] = remainder;
        factors[0] = factors[1];
        factors[1] = factor;
    }
    return ABS(factors[1]);
}

bool basis_relate(struct basis *basis, const uint64_t *vector, int64_t *coefficients)
{
    if (reduce(basis, vector) < basis->length)
        return false;
    const uint64_t *combination = row_at(basis, basis->count) + basis->length;
    wide_signed scale = 1;
    for (uint32_t index = 0; index < basis->count; index++) {
        wide_signed denominator = denominator_of(combination[index]);
        scale *= denominator / wide_gcd(scale, denominator);
        if (scale > LARGEST_COEFFICIENT)
            return false;
    }
    for (uint32_t index = 0; index <= basis->count; index++) {
        uint64_t scaled = field_multiply(combination[index], (uint64_t)scale);
        coefficients[index] = (int64_t)scaled - (scaled > PRIME / 2 ? (int64_t)PRIME : 0);
        if (ABS(coefficients[index]) > LARGEST_COEFFICIENT)
            return false;
    }
    return true;
}
