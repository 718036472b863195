#include "analysis/interpreter/guess.h"

#include <float.h>
#include <math.h>

#include "analysis/interpreter/arithmetic.h"

enum {
    NEARBY_OPERATIONS = 64,
    MOST_NEARBY_CONSTANTS = 8,
    MOST_REMEMBERED_CHOICES = 4096,
    PLAIN_ADDRESS = 0x1000
};

enum style {
    STYLE_FIXED, /* always the site's base */
    STYLE_ASCENDING,
    STYLE_DESCENDING,
    STYLE_COUNTDOWN, /* 1 as many times as the base says, then 0 */
    STYLE_COIN,
    STYLE_MIXED,
    /* The rest are also what a base is drawn from. */
    STYLE_SMALL,
    STYLE_MODERATE,
    STYLE_NEARBY,
    STYLE_BETWEEN,
    STYLE_CONSTANT,
    STYLE_BOUNDARY,
    STYLE_REPEAT,
    STYLE_RANDOM,
    STYLE_COUNT
};

/* A location that makes choices. */
struct site {
    GArray *nearby; /* of variable_id: the constants compared soon after it */
    uint64_t run;   /* the one for which the rest holds */
    enum style style;
    wide_bits base;
    uint32_t uses, bias;
};

struct guesser {
    const struct unit *unit;
    struct site **sites;
    GArray *constants;      /* of variable_id */
    GHashTable *remembered; /* harness to an array of arrays of struct choice */
    const struct scenario *record;
    uint64_t attempt, run, state;
    enum style shared_style; /* STYLE_COUNT lets each site have its own */
    const GArray *parent;    /* the choices being varied, or NULL */
    uint32_t varied, kept;   /* indices in `parent`: the one to change, and where it ends */
};

/* What the first attempts give every input. */
static const int64_t uniform_values[] = {0, 1, 2, -1, 3, 10, 100};
static const enum style first_styles[] = {STYLE_ASCENDING, STYLE_DESCENDING, STYLE_BOUNDARY,
                                          STYLE_SMALL,     STYLE_NEARBY,     STYLE_COIN,
                                          STYLE_RANDOM,    STYLE_BETWEEN,    STYLE_CONSTANT};
enum {
    UNIFORM_ATTEMPTS = G_N_ELEMENTS(uniform_values),
    PLANNED_ATTEMPTS = UNIFORM_ATTEMPTS + G_N_ELEMENTS(first_styles)
};

/* SplitMix64. Seeding a GRand would cost more than most runs do. */
static uint64_t random_word(struct guesser *guesser)
{
    uint64_t word = guesser->state += 0x9e3779b97f4a7c15ULL;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL;
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL;
    return word ^ word >> 31;
}

static uint32_t below(struct guesser *guesser, uint32_t limit)
{
    return (uint32_t)((random_word(guesser) >> 32) * limit >> 32);
}

static bool is_numeric_constant(const struct unit *unit, variable_id variable)
{
    const struct type *type = unit_type_of(unit, variable);
    return unit_variable(unit, variable)->storage == STORAGE_CONSTANT &&
           (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) && type->bits > 1;
}

static void add_compared_constants(const struct unit *unit, const struct operation *operation,
                                   GArray *constants)
{
    if (operation->opcode < OP_EQUAL || operation->opcode > OP_LESS_EQUAL)
        return;
    for (int side = 0; side < 2; side++)
        if (is_numeric_constant(unit, operation->operands[side]))
            g_array_append_val(constants, operation->operands[side]);
}

static GArray *find_nearby(const struct unit *unit, location_id start)
{
    GArray *constants = g_array_new(FALSE, FALSE, sizeof(variable_id));
    location_id queue[NEARBY_OPERATIONS] = {start};
    size_t count = 1;
    for (size_t index = 0; index < count && constants->len < MOST_NEARBY_CONSTANTS; index++) {
        const struct operation *operation = unit_operation(unit, queue[index]);
        add_compared_constants(unit, operation, constants);
        /* The next input's filters are its own, once this one has some. */
        if (index && operation->opcode == OP_HAVOC && constants->len)
            continue;
        location_id successors[] = {operation->next, operation->otherwise};
        for (size_t side = 0; side < G_N_ELEMENTS(successors); side++) {
            size_t seen = 0;
            while (seen < count && queue[seen] != successors[side])
                seen++;
            if (successors[side] && seen == count && count < NEARBY_OPERATIONS)
                queue[count++] = successors[side];
        }
    }
    return constants;
}

struct guesser *guess_new(const struct unit *unit)
{
    struct guesser *guesser = g_new0(struct guesser, 1);
    guesser->unit = unit;
    guesser->sites = g_new0(struct site *, unit->operations->len);
    guesser->remembered =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    guesser->constants = g_array_new(FALSE, FALSE, sizeof(variable_id));
    FOR_EACH_ID(variable, unit->variables)
        if (is_numeric_constant(unit, variable))
            g_array_append_val(guesser->constants, variable);
    return guesser;
}

void guess_free(struct guesser *guesser)
{
    if (!guesser)
        return;
    FOR_EACH_ID(location, guesser->unit->operations) {
        if (guesser->sites[location])
            g_array_unref(guesser->sites[location]->nearby);
        g_free(guesser->sites[location]);
    }
    g_free(guesser->sites);
    g_array_unref(guesser->constants);
    g_hash_table_unref(guesser->remembered);
    g_free(guesser);
}

static GPtrArray *remembered_runs(struct guesser *guesser)
{
    gpointer key = GUINT_TO_POINTER(guesser->record->harness);
    GPtrArray *runs = g_hash_table_lookup(guesser->remembered, key);
    if (!runs) {
        runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        g_hash_table_insert(guesser->remembered, key, runs);
    }
    return runs;
}

void guess_remember(struct guesser *guesser)
{
    const GArray *choices = guesser->record->choices;
    if (!choices->len)
        return;
    GArray *copy = g_array_new(FALSE, FALSE, sizeof(struct choice));
    g_array_append_vals(copy, choices->data, MIN(choices->len, MOST_REMEMBERED_CHOICES));
    g_ptr_array_add(remembered_runs(guesser), copy);
}

/* An index below `count`, the late ones far more often. */
static uint32_t late_index(struct guesser *guesser, uint32_t count)
{
    return count - 1 - (below(guesser, 2) ? 0 : below(guesser, below(guesser, count) + 1));
}

void guess_begin(struct guesser *guesser, const struct scenario *record, uint64_t attempt)
{
    guesser->record = record;
    guesser->attempt = attempt;
    guesser->state = attempt * 0xd1342543de82ef95ULL;
    guesser->run++;
    guesser->parent = NULL;
    guesser->shared_style = below(guesser, 3) ? STYLE_COUNT : below(guesser, STYLE_COUNT);
    if (attempt >= UNIFORM_ATTEMPTS && attempt < PLANNED_ATTEMPTS)
        guesser->shared_style = first_styles[attempt - UNIFORM_ATTEMPTS];
    const GPtrArray *runs = remembered_runs(guesser);
    if (attempt < PLANNED_ATTEMPTS || attempt % 2 || !runs->len)
        return;
    guesser->parent = g_ptr_array_index(runs, late_index(guesser, runs->len));
    guesser->varied = late_index(guesser, guesser->parent->len);
    guesser->kept = below(guesser, 4) ? guesser->parent->len : guesser->varied;
}

static wide_bits from_integer(const struct type *type, int64_t number)
{
    return type->kind == TYPE_FLOAT ? arithmetic_from_double(type, (double)number)
                                    : (wide_bits)(wide_signed)number;
}

static wide_bits plus(const struct type *type, wide_bits bits, int64_t amount)
{
    if (type->kind == TYPE_FLOAT)
        return arithmetic_from_double(type, arithmetic_to_double(type, bits) + (double)amount);
    return bits + from_integer(type, amount);
}

static wide_bits any_constant(struct guesser *guesser, const GArray *constants,
                              const struct type *type)
{
    if (!constants->len)
        return from_integer(type, below(guesser, 8));
    variable_id constant = g_array_index(constants, variable_id, below(guesser, constants->len));
    return arithmetic_convert(unit_type_of(guesser->unit, constant), type,
                              variable_value(unit_variable(guesser->unit, constant)));
}

/* The value itself or a neighbour; for floats, a neighbouring float. */
static wide_bits around(struct guesser *guesser, wide_bits bits)
{
    return below(guesser, 2) ? bits : below(guesser, 2) ? bits + 1 : bits - 1;
}

static wide_bits between(struct guesser *guesser, const GArray *constants, const struct type *type)
{
    wide_bits first = any_constant(guesser, constants, type);
    wide_bits second = any_constant(guesser, constants, type);
    if (first == second)
        second = any_constant(guesser, constants, type);
    second = first == second ? 0 : second;
    if (type->kind == TYPE_FLOAT) {
        double from = arithmetic_to_double(type, first), to = arithmetic_to_double(type, second);
        double share = ldexp((double)random_word(guesser), -64);
        return arithmetic_from_double(type, from + share * (to - from));
    }
    wide_bits low = (wide_signed)first < (wide_signed)second ? first : second;
    wide_bits width = first + second - 2 * low + 1;
    return width ? low + random_word(guesser) % width : low;
}

static wide_bits boundary(struct guesser *guesser, const struct type *type)
{
    if (type->kind == TYPE_FLOAT) {
        static const double special[] = {0,       0.5,     1,       0.1,      FLT_MIN, FLT_TRUE_MIN,
                                         FLT_MAX, DBL_MIN, DBL_MAX, INFINITY, NAN,     DBL_TRUE_MIN,
                                         0x1p24,  0x1p31,  0x1p32,  0x1p53,   0x1p63,  0x1p64};
        double number = special[below(guesser, G_N_ELEMENTS(special))];
        return arithmetic_from_double(type, below(guesser, 3) ? number : -number);
    }
    wide_bits top = (wide_bits)1 << (type->bits - 1);
    wide_bits power = (wide_bits)1 << below(guesser, type->bits);
    wide_bits all[] = {top - 1, top - 1, top,     top,   ~(wide_bits)0,
                       0,       top - 2, top + 1, power, power - 1};
    return all[below(guesser, G_N_ELEMENTS(all))];
}

static wide_bits earlier_value(struct guesser *guesser, const struct type *type)
{
    const GArray *choices = guesser->record->choices;
    if (!choices->len)
        return from_integer(type, below(guesser, 8));
    wide_bits bits = g_array_index(choices, struct choice, late_index(guesser, choices->len)).value;
    return below(guesser, 2) ? bits : around(guesser, bits);
}

static wide_bits draw(struct guesser *guesser, const struct site *site, const struct type *type,
                      enum style style)
{
    switch (style) {
    case STYLE_SMALL:
        return from_integer(type, (int64_t)below(guesser, 2 + site->bias) - (site->bias % 4 == 3));
    case STYLE_MODERATE:
        return from_integer(type, (int64_t)below(guesser, 16U << site->bias) *
                                      (site->bias % 3 || below(guesser, 2) ? 1 : -1));
    case STYLE_NEARBY:
        return around(guesser, any_constant(guesser, site->nearby, type));
    case STYLE_BETWEEN:
        return between(guesser, site->nearby, type);
    case STYLE_CONSTANT:
        return around(guesser, any_constant(guesser, guesser->constants, type));
    case STYLE_BOUNDARY:
        return boundary(guesser, type);
    case STYLE_REPEAT:
        return earlier_value(guesser, type);
    default: {
        wide_bits high = random_word(guesser);
        return high << 64 | random_word(guesser);
    }
    }
}

static wide_bits draw_any(struct guesser *guesser, const struct site *site, const struct type *type)
{
    if (site->nearby->len && !below(guesser, 3))
        return draw(guesser, site, type, below(guesser, 2) ? STYLE_NEARBY : STYLE_BETWEEN);
    return draw(guesser, site, type, STYLE_SMALL + below(guesser, STYLE_COUNT - STYLE_SMALL));
}

static struct site *site_at(struct guesser *guesser, location_id location, const struct type *type)
{
    struct site *site = guesser->sites[location];
    if (!site) {
        site = guesser->sites[location] = g_new0(struct site, 1);
        site->nearby = find_nearby(guesser->unit, location);
    }
    if (site->run == guesser->run)
        return site;
    site->run = guesser->run;
    site->uses = 0;
    site->bias = below(guesser, 12);
    site->style =
        guesser->shared_style < STYLE_COUNT ? guesser->shared_style : below(guesser, STYLE_COUNT);
    site->base = guesser->attempt < PLANNED_ATTEMPTS ? 0 : draw_any(guesser, site, type);
    return site;
}

static wide_bits styled(struct guesser *guesser, struct site *site, const struct type *type)
{
    /* Sites in one style count together, so that separate inputs come out in order too. */
    int64_t count =
        guesser->shared_style < STYLE_COUNT ? guesser->record->choices->len : site->uses;
    site->uses++;
    switch (site->style) {
    case STYLE_FIXED:
        return site->base;
    case STYLE_ASCENDING:
        return plus(type, site->base, count + 1);
    case STYLE_DESCENDING:
        return plus(type, site->base, (site->base ? 0 : 100) - count);
    case STYLE_COUNTDOWN:
        return from_integer(type, site->uses <= (site->base & 0xfffff));
    case STYLE_COIN:
        return from_integer(type, site->bias < 3 ? !below(guesser, 2U << 2 * site->bias)
                                                 : !!below(guesser, 1U << (site->bias - 2)));
    case STYLE_MIXED:
        return draw_any(guesser, site, type);
    default:
        return draw(guesser, site, type, site->style);
    }
}

static wide_bits guess_number(struct guesser *guesser, location_id location,
                              const struct type *type)
{
    if (guesser->attempt < UNIFORM_ATTEMPTS)
        return from_integer(type, uniform_values[guesser->attempt]);
    struct site *site = site_at(guesser, location, type);
    uint32_t index = guesser->record->choices->len;
    if (!guesser->parent || index >= guesser->kept)
        return styled(guesser, site, type);
    const struct choice *inherited = &g_array_index(guesser->parent, struct choice, index);
    if (inherited->location != location)
        return styled(guesser, site, type);
    if (index != guesser->varied && below(guesser, 4 * guesser->kept))
        return inherited->value;
    if (type->bits == 1)
        return !inherited->value;
    return below(guesser, 4) ? draw_any(guesser, site, type)
                             : plus(type, inherited->value, (int64_t)below(guesser, 9) - 4);
}

wide_bits guess_value(struct guesser *guesser, location_id location, const struct type *type)
{
    const struct operation *operation = unit_operation(guesser->unit, location);
    bool is_havoc = operation->opcode == OP_HAVOC;
    /* A run with a failed allocation can show no violation, so few are spent on them. */
    if (is_havoc && operation->detail == ORIGIN_FAILURE)
        return guesser->attempt % 16 == 15 && !below(guesser, 3);
    if (is_havoc && operation->detail == ORIGIN_GHOST)
        return guesser->attempt % 4 != 3;
    if (type->kind == TYPE_POINTER)
        return guesser->attempt && below(guesser, 4) ? PLAIN_ADDRESS << below(guesser, 3) : 0;
    return guess_number(guesser, location, type) & wide_mask(type->bits);
}

uint8_t guess_byte(struct guesser *guesser, uint64_t offset)
{
    switch (guesser->attempt % 5) {
    case 0:
        return 0;
    case 1:
        return offset % 4 ? 0 : (uint8_t)(1 + below(guesser, 4));
    case 2:
        return (uint8_t)random_word(guesser);
    case 3:
        return 0xff;
    default:
        return offset % 4 ? 0 : (uint8_t)below(guesser, 2);
    }
}
