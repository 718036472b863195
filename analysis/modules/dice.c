#include "analysis/modules/dice.h"

enum {
    LONGEST_RUN = 34,
    SMALL_NUMBERS = 4,
    READERS_TRIED = 8
};

struct dice {
    GRand *random;
    const struct unit *unit;
    const struct module *module;
};

static uint32_t below(const struct dice *dice, uint32_t limit)
{
    return (uint32_t)((uint64_t)g_rand_int(dice->random) * limit >> 32);
}

static int64_t near_limit(const struct dice *dice, const struct parameter_role *parameter)
{
    int64_t limit = parameter->limits[below(dice, parameter->limit_count)];
    switch (below(dice, 8)) {
    case 0:
        return (int64_t)((uint64_t)limit + 1);
    case 1:
    case 2:
        return limit > 0 ? limit - 1 : limit;
    case 3:
        return limit > 0 ? below(dice, (uint32_t)MIN(limit, G_MAXINT32)) : 0;
    default:
        return limit;
    }
}

static int64_t any_value(const struct dice *dice, const struct parameter_role *parameter)
{
    const struct type *type = unit_type(dice->unit, parameter->type);
    if (parameter->passing == PASS_BUFFER)
        return below(dice, 2) ? 0 : 'a';
    if (parameter->passing != PASS_NUMBER)
        return 0;
    int64_t value = parameter->limit_count && below(dice, 4) ? near_limit(dice, parameter)
                                                             : below(dice, SMALL_NUMBERS);
    if (type->kind != TYPE_INTEGER)
        return value;
    wide_bits bits = (uint64_t)value & wide_mask(type->bits);
    return type->is_signed ? (int64_t)wide_sign_extend(bits, type->bits) : (int64_t)bits;
}

static struct module_call any_call(const struct dice *dice, uint32_t number)
{
    const struct method *method = module_method(dice->module, number);
    struct module_call call = {.method = number};
    for (uint32_t index = 0; index < method->parameter_count; index++)
        call.values[index] = any_value(dice, &method->parameters[index]);
    return call;
}

static uint32_t any_method(const struct dice *dice)
{
    const struct module *module = dice->module;
    return module->opener_count + below(dice, module->methods->len - module->opener_count);
}

static bool closes(const struct dice *dice, uint32_t method)
{
    return module_method(dice->module, method)->role == METHOD_CLOSES;
}

void dice_open(GRand *random, const struct unit *unit, const struct module *module, GArray *calls)
{
    struct dice dice = {random, unit, module};
    for (uint32_t method = 0; method < module->opener_count; method++) {
        struct module_call call = any_call(&dice, method);
        const struct method *opener = module_method(module, method);
        for (uint32_t index = 0; index < opener->parameter_count; index++)
            if (opener->parameters[index].passing == PASS_NUMBER &&
                unit_type(unit, opener->parameters[index].type)->bits > 1 &&
                !is_within_limits(&opener->parameters[index], FAIR_CAPACITY) && below(&dice, 4))
                call.values[index] = FAIR_CAPACITY << below(&dice, 2);
        g_array_append_val(calls, call);
    }
}

static void add_run(const struct dice *dice, GArray *calls)
{
    struct module_call pair[] = {any_call(dice, any_method(dice)),
                                 any_call(dice, any_method(dice))};
    uint32_t period = below(dice, 5) ? 1 : 2;
    bool is_long = module_method(dice->module, pair[0].method)->changes_state && below(dice, 2);
    uint32_t length = 1 + (is_long ? below(dice, LONGEST_RUN) : below(dice, 2) * below(dice, 3));
    bool varies = !below(dice, 3);
    for (uint32_t index = 0; index < length; index++) {
        struct module_call call = pair[index % period];
        call = varies ? any_call(dice, call.method) : call;
        if (!closes(dice, call.method))
            g_array_append_val(calls, call);
    }
}

/* They cost little, and leave the state as it is for the calls after them. */
static void add_readers(const struct dice *dice, GArray *calls)
{
    uint32_t count = dice->module->methods->len - dice->module->opener_count;
    uint32_t first = below(dice, count);
    for (uint32_t index = 0; index < MIN(count, READERS_TRIED); index++) {
        uint32_t method = dice->module->opener_count + (first + index) % count;
        struct module_call call = any_call(dice, method);
        if (!module_method(dice->module, method)->changes_state && !closes(dice, method) &&
            below(dice, 4))
            g_array_append_val(calls, call);
    }
}

void dice_extend(GRand *random, const struct unit *unit, const struct module *module, GArray *calls,
                 guint count)
{
    struct dice dice = {random, unit, module};
    guint end = calls->len + count;
    add_readers(&dice, calls);
    for (guint run = 0; run < count && calls->len < end; run++)
        add_run(&dice, calls);
    struct module_call last = any_call(&dice, any_method(&dice));
    g_array_append_val(calls, last);
}
