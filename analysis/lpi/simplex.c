#include "analysis/lpi/simplex.h"

#include "analysis/domain/range.h"

#define NONE UINT32_MAX

enum {
    WORK_PER_MAXIMUM = 100000,
    SUMMANDS_PER_WORK = 24
};

/* A column outside the basis always holds an integer. */
struct column {
    wide_signed low, high, value;
    uint32_t row; /* when it is basic */
};

/* scale * basic = the sum, over columns outside the basis and ascending. */
struct row {
    uint32_t basic, count;
    int64_t scale;
    struct summand *sum;
    wide_signed total; /* of the sum */
};

struct simplex {
    struct budget *budget;
    GArray *columns, *rows;
    struct row objective; /* the last */
    bool has_failed;
    uint64_t deadline; /* of the current maximum, in work spent; 0 before the first */
};

struct simplex *simplex_new(struct budget *budget)
{
    struct simplex *simplex = g_new0(struct simplex, 1);
    simplex->budget = budget;
    simplex->columns = g_array_new(FALSE, FALSE, sizeof(struct column));
    simplex->rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    return simplex;
}

void simplex_free(struct simplex *simplex)
{
    FOR_EACH(struct row, row, simplex->rows)
        g_free(row->sum);
    g_free(simplex->objective.sum);
    g_array_unref(simplex->columns);
    g_array_unref(simplex->rows);
    g_free(simplex);
}

static struct column *column_at(const struct simplex *simplex, uint32_t index)
{
    return &g_array_index(simplex->columns, struct column, index);
}

static struct row *row_at(const struct simplex *simplex, uint32_t index)
{
    return &g_array_index(simplex->rows, struct row, index);
}

/* Results stay small enough to be added without another test. */
static wide_signed times(struct simplex *simplex, wide_signed left, wide_signed right)
{
    wide_signed result;
    if (!__builtin_mul_overflow(left, right, &result) && wide_magnitude(result) >> 110 == 0)
        return result;
    simplex->has_failed = true;
    return 0;
}

static int64_t word(struct simplex *simplex, wide_signed value)
{
    if (wide_magnitude(value) <= INT64_MAX)
        return (int64_t)value;
    simplex->has_failed = true;
    return 1;
}

static int64_t coefficient_in(const struct row *row, uint32_t column)
{
    for (uint32_t index = 0; index < row->count && row->sum[index].column <= column; index++)
        if (row->sum[index].column == column)
            return row->sum[index].coefficient;
    return 0;
}

/* Divides by the common factor, and brings `total` up to date. */
static void settle(struct simplex *simplex, struct row *row)
{
    wide_bits common = (wide_bits)row->scale;
    for (uint32_t index = 0; index < row->count && common > 1; index++)
        common = wide_gcd(common, wide_magnitude(row->sum[index].coefficient));
    row->scale /= (int64_t)common;
    row->total = 0;
    for (uint32_t index = 0; index < row->count; index++) {
        struct summand *summand = &row->sum[index];
        if (common > 1)
            summand->coefficient /= (int64_t)common;
        row->total +=
            times(simplex, summand->coefficient, column_at(simplex, summand->column)->value);
    }
    budget_spend(simplex->budget, 1 + row->count / SUMMANDS_PER_WORK);
}

/* Adds `factor` times the definition's basic column to the row's sum, in place of that column. */
static void substitute(struct simplex *simplex, struct row *row, int64_t factor,
                       const struct row *definition, uint32_t replaced)
{
    struct summand *sum = g_new(struct summand, row->count + definition->count + 1);
    uint32_t count = 0;
    for (uint32_t own = 0, other = 0; own < row->count || other < definition->count;) {
        uint32_t left = own < row->count ? row->sum[own].column : NONE;
        uint32_t right = other < definition->count ? definition->sum[other].column : NONE;
        wide_signed coefficient = 0;
        if (left <= right)
            coefficient += (wide_signed)row->sum[own++].coefficient * definition->scale;
        if (right <= left)
            coefficient += (wide_signed)definition->sum[other++].coefficient * factor;
        if (coefficient && MIN(left, right) != replaced)
            sum[count++] = (struct summand){MIN(left, right), word(simplex, coefficient)};
    }
    g_free(row->sum);
    row->sum = sum;
    row->count = count;
    row->scale = word(simplex, (wide_signed)row->scale * definition->scale);
}

uint32_t simplex_add_column(struct simplex *simplex, wide_signed low, wide_signed high,
                            wide_signed guess)
{
    struct column column = {low, high, CLAMP(guess, low, high), NONE};
    g_array_append_val(simplex->columns, column);
    return simplex->columns->len - 1;
}

static void append_row(struct simplex *simplex, const struct summand *sum, uint32_t count,
                       wide_signed low, wide_signed high)
{
    struct row row = {.basic = simplex_add_column(simplex, low, high, low), .scale = 1};
    for (uint32_t index = 0; index < count; index++) {
        uint32_t basic_in = column_at(simplex, sum[index].column)->row;
        struct row itself = {
            .count = 1, .scale = 1, .sum = &(struct summand){sum[index].column, 1}};
        substitute(simplex, &row, word(simplex, (wide_signed)sum[index].coefficient * row.scale),
                   basic_in == NONE ? &itself : row_at(simplex, basic_in), NONE);
    }
    settle(simplex, &row);
    column_at(simplex, row.basic)->row = simplex->rows->len;
    g_array_append_val(simplex->rows, row);
}

void simplex_add_row(struct simplex *simplex, const struct summand *sum, uint32_t count,
                     wide_signed low, wide_signed high)
{
    if (count != 1 || wide_magnitude(sum->coefficient) != 1) {
        append_row(simplex, sum, count, low, high);
        return;
    }
    struct column *column = column_at(simplex, sum->column);
    column->low = MAX(column->low, sum->coefficient > 0 ? low : -high);
    column->high = MIN(column->high, sum->coefficient > 0 ? high : -low);
    column->value = CLAMP(column->value, column->low, column->high);
    simplex->has_failed |= column->low > column->high;
}

/* Solves the row for `entering`, whose place outside the basis the old basic column takes. */
static void turn_row(struct row *row, uint32_t entering)
{
    int64_t pivot = coefficient_in(row, entering);
    int64_t sign = pivot > 0 ? 1 : -1;
    uint32_t count = 0;
    for (uint32_t index = 0; index < row->count; index++)
        if (row->sum[index].column != entering)
            row->sum[count++] =
                (struct summand){row->sum[index].column, -sign * row->sum[index].coefficient};
    for (; count > 0 && row->sum[count - 1].column > row->basic; count--)
        row->sum[count] = row->sum[count - 1];
    row->sum[count] = (struct summand){row->basic, sign * row->scale};
    row->basic = entering;
    row->scale = sign * pivot;
}

/* Follows a change of the column's value or, with a definition, its entry into the basis. */
static void propagate(struct simplex *simplex, uint32_t column, const struct row *definition)
{
    FOR_EACH(struct row, row, simplex->rows) {
        int64_t factor = coefficient_in(row, column);
        if (factor && definition)
            substitute(simplex, row, factor, definition, column);
        if (factor || row == definition)
            settle(simplex, row);
    }
    budget_spend(simplex->budget, simplex->rows->len / SUMMANDS_PER_WORK);
    simplex->has_failed |= simplex->budget->spent > simplex->deadline;
}

static void pivot(struct simplex *simplex, struct row *row, uint32_t entering, wide_signed limit)
{
    struct column *leaving = column_at(simplex, row->basic);
    column_at(simplex, entering)->row = leaving->row;
    leaving->row = NONE;
    leaving->value = limit;
    turn_row(row, entering);
    propagate(simplex, entering, row);
}

/* The first column whose move can take the row's sum in this direction, or NULL. */
static const struct summand *lever(const struct simplex *simplex, const struct row *row,
                                   bool upward)
{
    for (uint32_t index = 0; index < row->count; index++) {
        const struct column *column = column_at(simplex, row->sum[index].column);
        if ((row->sum[index].coefficient > 0) == upward ? column->value < column->high
                                                        : column->value > column->low)
            return &row->sum[index];
    }
    return NULL;
}

/* How far the row's sum is from its limit in this direction; negative when past it. */
static bool room_of(struct simplex *simplex, const struct row *row, bool upward, wide_signed *room)
{
    const struct column *basic = column_at(simplex, row->basic);
    if (upward ? basic->high >= UNLIMITED : basic->low <= -UNLIMITED)
        return false;
    *room = upward ? times(simplex, basic->high, row->scale) - row->total
                   : row->total - times(simplex, basic->low, row->scale);
    return true;
}

static struct row *first_violated(struct simplex *simplex, bool *is_too_high)
{
    struct row *first = NULL;
    FOR_EACH(struct row, row, simplex->rows)
        for (int upward = 0; upward < 2 && (!first || row->basic < first->basic); upward++) {
            wide_signed room;
            if (room_of(simplex, row, upward, &room) && room < 0) {
                first = row;
                *is_too_high = upward;
            }
        }
    return first;
}

static void make_feasible(struct simplex *simplex)
{
    FOR_EACH(struct row, row, simplex->rows)
        settle(simplex, row);
    bool is_too_high = false;
    for (struct row *row; !simplex->has_failed && (row = first_violated(simplex, &is_too_high));) {
        const struct summand *entering = lever(simplex, row, !is_too_high);
        const struct column *basic = column_at(simplex, row->basic);
        if (entering)
            pivot(simplex, row, entering->column, is_too_high ? basic->high : basic->low);
        simplex->has_failed |= !entering;
    }
}

/* Moves the column until it or a basic one meets a limit. False when nothing stops it. */
static bool push(struct simplex *simplex, uint32_t index, bool upward)
{
    struct column *column = column_at(simplex, index);
    wide_signed limit = upward ? column->high : column->low;
    bool is_limited = wide_magnitude(limit) < (wide_bits)UNLIMITED;
    wide_signed distance = (wide_signed)wide_magnitude(limit - column->value);
    wide_signed speed = 1;
    struct row *blocking = NULL;
    FOR_EACH(struct row, row, simplex->rows) {
        int64_t factor = coefficient_in(row, index);
        bool rises = (factor > 0) == upward;
        wide_signed room;
        if (!factor || !room_of(simplex, row, rises, &room))
            continue;
        wide_signed lead =
            is_limited ? times(simplex, distance, ABS(factor)) - times(simplex, room, speed) : 1;
        if (lead < 0 || (lead == 0 && (!blocking || blocking->basic < row->basic)))
            continue;
        const struct column *basic = column_at(simplex, row->basic);
        limit = rises ? basic->high : basic->low;
        distance = room;
        speed = ABS(factor);
        blocking = row;
        is_limited = true;
    }
    if (blocking) {
        pivot(simplex, blocking, index, limit);
    } else if (is_limited) {
        column->value = limit;
        propagate(simplex, index, NULL);
    }
    return is_limited;
}

bool simplex_maximise(struct simplex *simplex, const struct summand *sum, uint32_t count,
                      wide_signed *maximum)
{
    bool is_first = !simplex->deadline;
    simplex->deadline = simplex->budget->spent + WORK_PER_MAXIMUM;
    if (is_first)
        make_feasible(simplex);
    append_row(simplex, sum, count, -UNLIMITED, UNLIMITED);
    struct row *objective = row_at(simplex, simplex->rows->len - 1);
    bool is_bounded = true;
    for (const struct summand *step;
         is_bounded && !simplex->has_failed && (step = lever(simplex, objective, true));)
        is_bounded = push(simplex, step->column, step->coefficient > 0);
    *maximum = wide_floor_divide(objective->total, objective->scale);
    g_free(simplex->objective.sum);
    simplex->objective = *objective;
    g_array_set_size(simplex->rows, simplex->rows->len - 1);
    g_array_set_size(simplex->columns, simplex->columns->len - 1);
    return is_bounded && !simplex->has_failed;
}

struct certificate simplex_certificate(const struct simplex *simplex)
{
    const struct row *row = &simplex->objective;
    return (struct certificate){row->sum, row->count, row->scale, row->total};
}

wide_signed simplex_value(const struct simplex *simplex, uint32_t column)
{
    uint32_t row = column_at(simplex, column)->row;
    if (row == NONE)
        return column_at(simplex, column)->value;
    return wide_floor_divide(row_at(simplex, row)->total, row_at(simplex, row)->scale);
}
