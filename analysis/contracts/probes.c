/* Harnesses in which what a contract declares is an input: the values that its `requires` mention,
   and objects of exactly the size that they make valid. */
#include "analysis/cfa/id_set.h"
#include "analysis/contracts/weaver.h"

enum {
    MOST_CHOSEN_BYTES = 2048,
    MOST_FIXED_BYTES = 1 << 16,
    MOST_NAMED_BYTES = 128, /* larger things get their bytes, not their members, as inputs */
    UNSTATED_ELEMENTS = 8
};

/* The first `size` bytes at `base` must be valid. */
struct demand {
    const struct formula *base, *size;
    bool is_optional;
};

struct prober {
    GPtrArray *owner;
    struct unit *unit;
    struct emitter out;
    bool declares_all;
    GArray *demands;
    variable_id *arguments;
    uint32_t count;
    bool *is_mentioned; /* by parameter */
    GArray *globals;    /* of variable_id: the variables and addresses mentioned */
    bool separates;
    variable_id shares, shared; /* whether pointers alias, and the object that they then share */
    uint64_t shared_element;
};

static void note_mentions(struct prober *prober, const struct formula *formula)
{
    for (uint32_t index = 0; index < formula->count; index++)
        note_mentions(prober, formula->operands[index]);
    prober->separates |= formula->kind == FORMULA_SAME_OBJECT;
    if (formula->kind == FORMULA_PARAMETER && formula->index < prober->count)
        prober->is_mentioned[formula->index] = true;
    if (formula->kind != FORMULA_VARIABLE)
        return;
    FOR_EACH(variable_id, known, prober->globals)
        if (*known == formula->index)
            return;
    g_array_append_val(prober->globals, formula->index);
}

static void add_demand(struct prober *prober, const struct formula *pointer,
                       const struct formula *size, bool is_optional)
{
    GPtrArray *owner = prober->owner;
    for (; pointer->kind == FORMULA_OFFSET; pointer = pointer->operands[0])
        size = formula_of(owner, FORMULA_ADD, size, pointer->operands[1]);
    bool is_variable = pointer->kind == FORMULA_VARIABLE && pointer->flags & FORMULA_READS_VARIABLE;
    bool is_parameter = pointer->kind == FORMULA_PARAMETER && pointer->index < prober->count;
    FOR_EACH(struct demand, known, prober->demands)
        if ((is_variable || is_parameter) && known->base->kind == pointer->kind &&
            known->base->index == pointer->index) {
            if (size->kind != FORMULA_CONSTANT || known->size->kind != FORMULA_CONSTANT)
                known->size = formula_if(owner, formula_of(owner, FORMULA_LESS, size, known->size),
                                         known->size, size);
            else if (size->value > known->size->value)
                known->size = size;
            return;
        }
    struct demand demand = {pointer, size, is_optional};
    if (is_variable || is_parameter || pointer->kind == FORMULA_LOAD)
        g_array_append_val(prober->demands, demand);
}

static void find_demands(struct prober *prober, const struct formula *formula, bool is_optional)
{
    if (formula->kind == FORMULA_READABLE || formula->kind == FORMULA_WRITABLE)
        add_demand(prober, formula->operands[0], formula->operands[1], is_optional);
    if (formula->kind == FORMULA_AND || formula->kind == FORMULA_OR || formula->kind == FORMULA_IF)
        for (uint32_t index = 0; index < formula->count; index++)
            find_demands(prober, formula->operands[index],
                         is_optional || formula->kind != FORMULA_AND);
}

static void scramble(struct emitter *out, variable_id pointer, variable_id size, string_id name)
{
    emit(out, (struct operation){.opcode = OP_SCRAMBLE,
                                 .operands = {pointer, size},
                                 .detail = ORIGIN_INPUT,
                                 .text = name});
}

static variable_id advanced(struct emitter *out, variable_id pointer, variable_id bytes)
{
    return emit_value(out, OP_POINTER_ADD, out->pointer, pointer, bytes);
}

static void fill(struct prober *prober, variable_id pointer, type_id id, const char *name)
{
    struct emitter *out = &prober->out;
    struct unit *unit = prober->unit;
    struct type type = *unit_type(unit, id);
    string_id text = unit_add_string(unit, name);
    uint64_t element = unit_type(unit, type.target)->size;
    if (type.kind >= TYPE_INTEGER && type.kind <= TYPE_POINTER) {
        bool is_foreign = type.kind == TYPE_POINTER;
        variable_id value =
            is_foreign && prober->declares_all
                ? unit_constant(unit, id, 0)
                : emit_havoc(out, id, is_foreign ? ORIGIN_OUTSIDE : ORIGIN_INPUT, text);
        emit(out, (struct operation){.opcode = OP_STORE, .operands = {pointer, value}});
    } else if (type.kind == TYPE_ARRAY && element && type.size <= MOST_NAMED_BYTES) {
        for (uint64_t offset = 0; offset < type.size; offset += element) {
            g_autofree char *part = g_strdup_printf("%s[%u]", name, (unsigned)(offset / element));
            fill(prober, advanced(out, pointer, emitter_size(out, offset)), type.target, part);
        }
    } else if (type.kind == TYPE_STRUCT) {
        emit(out, (struct operation){
                      .opcode = OP_FILL,
                      .operands = {
                          pointer,
                          unit_constant(unit, unit_scalar_type(unit, TYPE_INTEGER, 8, false), 0),
                          emitter_size(out, type.size)}});
        for (uint32_t index = 0; index < type.members.count; index++) {
            struct member member = *unit_member(unit, type.members.first + index);
            g_autofree char *part = g_strdup_printf("%s.%s", name, unit_string(unit, member.name));
            if (!member.bit_field_width)
                fill(prober, advanced(out, pointer, emitter_size(out, member.bit_offset / 8)),
                     member.type, part);
        }
    } else {
        scramble(out, pointer, emitter_size(out, type.size), text);
    }
}

static void fill_each(struct prober *prober, variable_id pointer, variable_id size, type_id type,
                      const char *name)
{
    struct emitter *out = &prober->out;
    variable_id step = emitter_size(out, unit_type(prober->unit, type)->size);
    variable_id offset = emit_value(out, OP_CONVERT, out->word, emitter_size(out, 0), 0);
    location_id head = out->end;
    variable_id end = emit_value(out, OP_ADD, out->word, offset, step);
    struct emitter done = emit_branch(out, emit_value(out, OP_LESS_EQUAL, out->bit, end, size));
    g_autofree char *element = g_strdup_printf("an element of %s", name);
    fill(prober, advanced(out, pointer, offset), type, element);
    emit_assign(out, offset, end);
    emit_jump(out, head);
    *out = done;
}

/* A block on the heap, which the function may free but need not. */
static variable_id make_object(struct prober *prober, variable_id size, type_id type,
                               const char *name)
{
    struct emitter *out = &prober->out;
    struct unit *unit = prober->unit;
    object_id site = unit_add_object(unit, (struct object){.kind = OBJECT_HEAP,
                                                           .alignment = 16,
                                                           .name = unit_add_string(unit, name),
                                                           .function = out->function,
                                                           .position = out->position});
    variable_id pointer = unit_temporary(unit, out->function, out->pointer);
    emit(out, (struct operation){
                  .opcode = OP_ALLOCATE, .result = pointer, .operands = {size}, .detail = site});
    uint64_t element = unit_type(unit, type)->size;
    uint64_t fixed = is_constant(unit, size) ? unit_variable(unit, size)->value_low : 0;
    g_autofree char *target = g_strdup_printf("%s[0]", name);
    if (fixed && fixed == element) {
        fill(prober, pointer, type, target);
    } else if (!element ||
               (fixed > MOST_NAMED_BYTES && unit_type(unit, type)->kind == TYPE_INTEGER)) {
        scramble(out, pointer, size, unit_add_string(unit, name));
    } else {
        fill_each(prober, pointer, size, type, name);
    }
    return pointer;
}

static variable_id choose(struct prober *prober, const char *what)
{
    return emit_havoc(&prober->out, prober->out.bit, ORIGIN_INPUT,
                      unit_add_string(prober->unit, what));
}

static variable_id times(struct emitter *out, variable_id bit, uint64_t bytes)
{
    return emit_value(out, OP_MULTIPLY, out->word, emit_convert(out, bit, out->word),
                      emitter_size(out, bytes));
}

/* Parameters that are not said to be separated may point to one element, or to neighbours. */
static variable_id place_parameter(struct prober *prober, variable_id size, type_id type,
                                   const char *name)
{
    struct emitter *out = &prober->out;
    uint64_t element = unit_type(prober->unit, type)->size;
    if (!prober->shares || (prober->shared && prober->shared_element != element))
        return make_object(prober, size, type, name);
    variable_id pointer = unit_temporary(prober->unit, out->function, out->pointer);
    struct emitter apart = emit_branch(out, prober->shares);
    if (!prober->shared)
        prober->shared = make_object(
            prober, emit_value(out, OP_ADD, out->word, size, emitter_size(out, element)), type,
            name);
    prober->shared_element = element;
    g_autofree char *question = g_strdup_printf("%s is at the second element", name);
    emit_assign(out, pointer,
                advanced(out, prober->shared, times(out, choose(prober, question), element)));
    struct emitter together = *out;
    *out = apart;
    emit_assign(out, pointer, make_object(prober, size, type, name));
    emit_jump(&together, out->end);
    return pointer;
}

static const char *name_of(const struct prober *prober, function_id function,
                           const struct formula *base)
{
    const struct unit *unit = prober->unit;
    variable_id variable =
        base->kind == FORMULA_PARAMETER
            ? unit_list_item(unit, unit_function(unit, function)->parameters, base->index)
            : base->index;
    return unit_variable(unit, variable)->name
               ? unit_string(unit, unit_variable(unit, variable)->name)
               : "a pointer";
}

static void meet_demand(struct prober *prober, function_id function, const struct demand *demand)
{
    struct emitter *out = &prober->out;
    const struct formula *base = demand->base;
    struct emitter skipped = *out;
    if (demand->is_optional)
        skipped = emit_branch(out, choose(prober, "the memory is valid"));
    struct evaluation evaluation = evaluation_begin(prober->owner, out, LABEL_PRE);
    evaluation.arguments = prober->arguments;
    evaluation.argument_count = prober->count;
    struct quantity size = evaluate_formula(&evaluation, demand->size);
    struct quantity most =
        quantity_constant(out, size.low == size.high ? MOST_FIXED_BYTES : MOST_CHOSEN_BYTES);
    evaluation_require(&evaluation, quantity_compare(out, OP_LESS_EQUAL, size, most));
    variable_id bytes = quantity_as(
        out, size.low < 0 ? quantity_extreme(out, size, quantity_constant(out, 0), false) : size,
        out->word);
    type_id type = unit_type(prober->unit, base->type)->target;
    const char *name = name_of(prober, function, base);
    if (base->kind == FORMULA_LOAD) {
        variable_id holder = evaluate_formula(&evaluation, base->operands[0]).variable;
        evaluation_require(
            &evaluation, emit_value(out, OP_VALID, out->bit, holder,
                                    emitter_size(out, unit_type(prober->unit, base->type)->size)));
        variable_id pointer = make_object(prober, bytes, type, name);
        emit(out, (struct operation){.opcode = OP_STORE, .operands = {holder, pointer}});
    } else if (base->kind == FORMULA_PARAMETER && !demand->is_optional) {
        emit_assign(out, prober->arguments[base->index],
                    place_parameter(prober, bytes, type, name));
    } else {
        emit_assign(out,
                    base->kind == FORMULA_PARAMETER ? prober->arguments[base->index] : base->index,
                    make_object(prober, bytes, type, name));
    }
    emit_stop(&evaluation.doubt, ENDING_DISCARD, 0);
    if (demand->is_optional)
        emit_jump(&skipped, out->end);
}

/* Sizes may be read from objects of a fixed size, so those come first. */
static void meet_demands(struct prober *prober, function_id function)
{
    uint32_t parameters = 0;
    FOR_EACH(const struct demand, demand, prober->demands)
        parameters += demand->base->kind == FORMULA_PARAMETER && !demand->is_optional;
    if (parameters > 1 && !prober->separates)
        prober->shares = choose(prober, "the pointers alias");
    for (int round = 0; round < 2; round++)
        FOR_EACH(const struct demand, demand, prober->demands)
            if ((demand->size->kind != FORMULA_CONSTANT) == round)
                meet_demand(prober, function, demand);
}

static bool is_demanded(const struct prober *prober, uint32_t parameter)
{
    FOR_EACH(const struct demand, demand, prober->demands)
        if (demand->base->kind == FORMULA_PARAMETER && demand->base->index == parameter)
            return true;
    return false;
}

/* Whether every parameter is declared by the contract itself. */
static bool choose_arguments(struct prober *prober, function_id function)
{
    struct emitter *out = &prober->out;
    struct unit *unit = prober->unit;
    bool are_all_mentioned = true;
    for (uint32_t index = 0; index < prober->count; index++) {
        struct variable record = *unit_variable(
            unit, unit_list_item(unit, unit_function(unit, function)->parameters, index));
        struct type type = *unit_type(unit, record.type);
        bool is_stated =
            type.kind == TYPE_POINTER ? is_demanded(prober, index) : prober->is_mentioned[index];
        variable_id value;
        if (!is_stated && !prober->declares_all)
            value = emit_havoc(out, record.type, ORIGIN_OUTSIDE, record.name);
        else if (type.kind != TYPE_POINTER)
            value = emit_havoc(out, record.type, ORIGIN_INPUT, record.name);
        else if (is_stated)
            value = unit_constant(unit, record.type, 0);
        else
            value = make_object(prober,
                                emitter_size(out, MIN(MAX(unit_type(unit, type.target)->size, 1) *
                                                          UNSTATED_ELEMENTS,
                                                      MOST_FIXED_BYTES)),
                                type.target, unit_string(unit, record.name));
        prober->arguments[index] = emit_value(out, OP_CONVERT, record.type, value, 0);
        are_all_mentioned &= is_stated;
    }
    return are_all_mentioned;
}

/* What nothing ever changes keeps its initial value. */
static void choose_globals(struct prober *prober, const struct program *program,
                           const GArray *hidden)
{
    struct unit *unit = prober->unit;
    FOR_EACH(variable_id, id, prober->globals) {
        struct variable variable = *unit_variable(unit, *id);
        struct object object =
            *unit_object(unit, variable.storage == STORAGE_CONSTANT ? variable.value_object : 0);
        bool can_change =
            id_set_has(hidden, *id) || (*id < program->written_by_callbacks->len &&
                                        g_array_index(program->written_by_callbacks, bool, *id));
        if (variable.storage == STORAGE_GLOBAL && can_change && !is_pointer(unit, *id))
            emit(&prober->out, (struct operation){.opcode = OP_HAVOC,
                                                  .result = *id,
                                                  .detail = ORIGIN_INPUT,
                                                  .text = variable.name});
        else if (object.size && object.size <= MOST_FIXED_BYTES &&
                 !(object.flags & OBJECT_READ_ONLY) &&
                 g_array_index(program->exposed_objects, bool, variable.value_object))
            fill(prober, *id, object.type, unit_string(unit, object.name));
    }
}

static void mention_annotated_globals(struct prober *prober, function_id function)
{
    const struct unit *unit = prober->unit;
    FOR_EACH(const struct annotation, annotation, unit->annotations)
        for (uint32_t index = 0;
             annotation->function == function && index < annotation->bindings.count; index++) {
            const struct word_binding *binding =
                unit_word_binding(unit, annotation->bindings.first + index);
            if ((binding->kind == BINDING_VARIABLE || binding->kind == BINDING_OBJECT) &&
                !id_set_has(prober->globals, binding->value))
                g_array_append_val(prober->globals, binding->value);
        }
}

/* True when the probe declares no more than the `requires` do. */
static bool add_probe(struct preparation *preparation, struct probe probe, const GArray *hidden)
{
    struct contracts *contracts = preparation->program->contracts;
    const struct contract *contract =
        specification_contract(contracts->specification, probe.function);
    uint32_t count = unit_function(preparation->unit, probe.function)->parameters.count;
    g_autofree variable_id *arguments = g_new0(variable_id, count + 1);
    g_autofree bool *is_mentioned = g_new0(bool, count + 1);
    g_autoptr(GArray) demands = g_array_new(FALSE, FALSE, sizeof(struct demand));
    g_autoptr(GArray) globals = g_array_new(FALSE, FALSE, sizeof(variable_id));
    struct prober prober = {contracts->specification->owner,
                            preparation->unit,
                            begin_call_harness(preparation, probe.function, hidden),
                            probe.serves_own_clauses,
                            demands,
                            arguments,
                            count,
                            is_mentioned,
                            .globals = globals};
    for (guint index = 0; contract && index < contract->requires->len; index++) {
        note_mentions(&prober, g_array_index(contract->requires, struct clause, index).formula);
        find_demands(&prober, g_array_index(contract->requires, struct clause, index).formula,
                     false);
    }
    guint required = globals->len;
    if (prober.declares_all)
        mention_annotated_globals(&prober, probe.function);
    choose_globals(&prober, preparation->program, hidden);
    bool is_exact = choose_arguments(&prober, probe.function) && globals->len == required;
    meet_demands(&prober, probe.function);
    contracts_assume(preparation, &prober.out, probe.function, arguments);
    emit_entry_call(&prober.out, probe.function, arguments);
    emit_stop(&prober.out, ENDING_DISCARD, 0);
    probe.harness = prober.out.function;
    probe.serves_other_checks |= is_exact && contract && contract->requires->len;
    g_array_append_val(contracts->probes, probe);
    return is_exact;
}

static bool has_clauses(const struct unit *unit, function_id function)
{
    FOR_EACH(const struct check, check, unit->checks)
        if (check->function == function && check->kind >= CHECK_CLAUSE &&
            check->kind != CHECK_PRECONDITION)
            return true;
    return false;
}

void contracts_add_probes(struct preparation *preparation, function_id function,
                          const GArray *hidden)
{
    const struct contracts *contracts = preparation->program->contracts;
    if (!contracts)
        return;
    const struct contract *contract = specification_contract(contracts->specification, function);
    bool is_covered =
        has_clauses(preparation->unit, function) &&
        add_probe(preparation, (struct probe){function, .serves_own_clauses = true}, hidden);
    if (!is_covered && contract && contract->requires->len)
        add_probe(preparation, (struct probe){function, .serves_other_checks = true}, hidden);
}
