#include "analysis/interpreter/choices.h"

#include "analysis/interpreter/guess.h"

enum {
    MOST_GUESSED_BYTES = 1 << 16 /* the uninitialised bytes after these are 0 */
};

struct choices {
    const struct scenario *scenario;
    /* Each location's choices are chained. An index here is 1 more than the one in the scenario. */
    uint32_t *first;
    GArray *following;
    GArray *chained;           /* the locations with an entry in `first` */
    GHashTable *initial_bytes; /* a set of the scenario's own */
    struct scenario *record;
};

struct scenario *scenario_new(function_id harness)
{
    struct scenario *scenario = g_new0(struct scenario, 1);
    scenario->harness = harness;
    scenario->choices = g_array_new(FALSE, TRUE, sizeof(struct choice));
    scenario->initial_bytes = g_array_new(FALSE, TRUE, sizeof(struct initial_byte));
    return scenario;
}

void scenario_free(struct scenario *scenario)
{
    if (!scenario)
        return;
    g_array_unref(scenario->choices);
    g_array_unref(scenario->initial_bytes);
    caller_free(scenario->caller);
    g_free(scenario);
}

static guint hash_place(gconstpointer key)
{
    const struct initial_byte *byte = key;
    return g_int64_hash(&byte->offset) + byte->allocation * 0x9e3779b1U;
}

static gboolean is_same_place(gconstpointer left, gconstpointer right)
{
    const struct initial_byte *first = left, *second = right;
    return first->offset == second->offset && first->allocation == second->allocation;
}

struct choices *choices_new(const struct unit *unit)
{
    struct choices *choices = g_new0(struct choices, 1);
    choices->first = g_new0(uint32_t, unit->operations->len);
    choices->following = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    choices->chained = g_array_new(FALSE, FALSE, sizeof(location_id));
    choices->initial_bytes = g_hash_table_new(hash_place, is_same_place);
    return choices;
}

void choices_free(struct choices *choices)
{
    g_free(choices->first);
    g_array_unref(choices->following);
    g_array_unref(choices->chained);
    g_hash_table_unref(choices->initial_bytes);
    g_free(choices);
}

static uint8_t given_byte(void *data, uint32_t allocation, uint64_t offset)
{
    const struct interpreter *machine = data;
    struct initial_byte place = {.offset = offset, .allocation = allocation};
    const struct initial_byte *byte = g_hash_table_lookup(machine->choices->initial_bytes, &place);
    return byte ? byte->value : 0;
}

static uint8_t guessed_byte(void *data, uint32_t allocation, uint64_t offset)
{
    struct interpreter *machine = data;
    GArray *record = machine->choices->record->initial_bytes;
    if (record->len >= MOST_GUESSED_BYTES)
        return 0;
    struct initial_byte byte = {offset, allocation, guess_byte(machine->guesser, offset)};
    if (byte.value)
        g_array_append_val(record, byte);
    return byte.value;
}

static void chain(struct choices *choices, const struct unit *unit, const GArray *given)
{
    FOR_EACH(location_id, location, choices->chained)
        choices->first[*location] = 0;
    g_array_set_size(choices->chained, 0);
    g_array_set_size(choices->following, given->len + 1);
    for (uint32_t index = given->len; index; index--) {
        location_id location = g_array_index(given, struct choice, index - 1).location;
        if (location >= unit->operations->len)
            continue;
        if (!choices->first[location])
            g_array_append_val(choices->chained, location);
        g_array_index(choices->following, uint32_t, index) = choices->first[location];
        choices->first[location] = index;
    }
}

void choices_follow(struct interpreter *machine, const struct scenario *scenario)
{
    struct choices *choices = machine->choices;
    choices->scenario = scenario;
    choices->record = NULL;
    machine->caller = scenario->caller;
    chain(choices, machine->unit, scenario->choices);
    g_hash_table_remove_all(choices->initial_bytes);
    FOR_EACH(struct initial_byte, byte, scenario->initial_bytes)
        if (!g_hash_table_contains(choices->initial_bytes, byte))
            g_hash_table_add(choices->initial_bytes, byte);
    machine->memory.oracle = scenario->initial_bytes->len ? given_byte : NULL;
    machine->memory.oracle_data = machine;
}

void choices_guess(struct interpreter *machine, struct scenario *record)
{
    machine->choices->record = record;
    machine->caller = NULL;
    machine->memory.oracle = guessed_byte;
    machine->memory.oracle_data = machine;
}

static wide_bits next_bits(struct interpreter *machine, const struct type *type)
{
    struct choices *choices = machine->choices;
    if (choices->record) {
        struct choice choice = {guess_value(machine->guesser, machine->location, type),
                                machine->location};
        g_array_append_val(choices->record->choices, choice);
        if (choices->record->choices->len * sizeof choice > machine->memory_limit / 8)
            machine_end(machine, RUN_EXHAUSTED, 0, 0);
        return choice.value;
    }
    uint32_t index = choices->first[machine->location];
    if (!index)
        return 0;
    choices->first[machine->location] = g_array_index(choices->following, uint32_t, index);
    return g_array_index(choices->scenario->choices, struct choice, index - 1).value;
}

bool choices_insist(struct interpreter *machine)
{
    static const struct type bit = {.size = 1, .kind = TYPE_INTEGER, .bits = 1};
    return !machine->choices->record && next_bits(machine, &bit) & 1;
}

struct value choices_take(struct interpreter *machine, const struct type *type)
{
    const struct operation *operation = machine_operation(machine);
    enum origin origin = operation->opcode == OP_UNMODELLED ? ORIGIN_UNMODELLED : operation->detail;
    wide_bits bits = next_bits(machine, type) & wide_mask(type->bits);
    machine->may_vary = true;
    if (machine->listener)
        machine->listener->chose(machine->listener->data, bits);
    if (origin == ORIGIN_FAILURE && bits)
        machine->path = taint_join(machine->path, TAINT_OUTSIDE | machine->location);
    if (origin != ORIGIN_OUTSIDE && origin != ORIGIN_UNMODELLED)
        return value_of(bits, 0, 0);
    taint kind = origin == ORIGIN_OUTSIDE ? TAINT_OUTSIDE : TAINT_UNMODELLED;
    bool is_foreign = type->kind == TYPE_POINTER && bits;
    return value_of(bits, is_foreign ? caller_instance(machine, (uint64_t)bits) : 0,
                    kind | machine->location);
}
