#include "analysis/modules/roles.h"

#include "analysis/contracts/contracts.h"
#include "analysis/modules/cells.h"
#include "analysis/modules/naming.h"

enum {
    MOST_MODULES = 6,
    MOST_METHODS = 200
};

struct casting {
    const struct program *program;
    const struct unit *unit;
    struct habits *habits;
    GArray *exported;       /* of function_id */
    GArray *static_openers; /* of struct method */
    GHashTable *users;      /* a struct's type to those of `exported` that take or give one */
};

static uint32_t meanings_of(const struct unit *unit, function_id function)
{
    return name_meanings(unit_string(unit, unit_function(unit, function)->name));
}

static const struct variable *parameter_of(const struct unit *unit, function_id function,
                                           uint32_t index)
{
    return unit_variable(unit,
                         unit_list_item(unit, unit_function(unit, function)->parameters, index));
}

static type_id pointee(const struct unit *unit, type_id type)
{
    return unit_type(unit, type)->kind == TYPE_POINTER ? unit_type(unit, type)->target : 0;
}

/* The first parameter that leads to the struct through that many pointers; or -1. */
static int find_parameter(const struct unit *unit, function_id function, type_id state, int depth)
{
    uint32_t count = MIN(unit_function(unit, function)->parameters.count, MOST_PARAMETERS);
    for (uint32_t index = 0; state && index < count; index++) {
        type_id type = pointee(unit, parameter_of(unit, function, index)->type);
        if ((depth == 1 ? type : pointee(unit, type)) == state)
            return (int)index;
    }
    return -1;
}

/* A struct that is passed by value has no name. A `requires` says which calls are meant, and the
   rule for declared inputs covers those. */
static bool is_callable(const struct casting *casting, function_id id)
{
    const struct function *function = unit_function(casting->unit, id);
    const struct contracts *contracts = casting->program->contracts;
    const struct contract *contract =
        contracts ? specification_contract(contracts->specification, id) : NULL;
    for (uint32_t index = 0; index < function->parameters.count; index++) {
        const struct variable *parameter = parameter_of(casting->unit, id, index);
        if (!parameter->name || unit_type(casting->unit, parameter->type)->bits > 64)
            return false;
    }
    return function->parameters.count <= MOST_PARAMETERS && !(function->linkage & LINKAGE_WEAK) &&
           !(function->flags & (FUNCTION_VARIADIC | FUNCTION_RETURNS_OBJECT | FUNCTION_NORETURN)) &&
           !(contract && contract->requires->len);
}

static void add_limit(struct method *method, const struct habits *habits, variable_id value,
                      variable_id constant)
{
    const struct unit *unit = habits->unit;
    while (!habits->parameter_number[value] && !unit_variable(unit, value)->name) {
        location_id source = habits->first_assignment[value];
        if (unit_operation(unit, source)->opcode != OP_CONVERT || habits->next_assignment[source])
            return;
        value = unit_operation(unit, source)->operands[0];
    }
    const struct type *type = unit_type_of(unit, constant);
    if (!habits->parameter_number[value] || type->kind != TYPE_INTEGER ||
        unit_variable(unit, constant)->storage != STORAGE_CONSTANT)
        return;
    struct parameter_role *parameter = &method->parameters[habits->parameter_number[value] - 1];
    uint64_t bits = unit_variable(unit, constant)->value_low;
    if (parameter->limit_count < MOST_LIMITS)
        parameter->limits[parameter->limit_count++] =
            type->is_signed ? (int64_t)wide_sign_extend(bits, type->bits) : (int64_t)bits;
}

/* The comparisons that a branch rests on, unlike those that make up a check. */
static void add_limits(struct method *method, const struct habits *habits, variable_id condition)
{
    const struct unit *unit = habits->unit;
    location_id source = habits->first_assignment[condition];
    const struct operation *test = unit_operation(unit, source);
    if (habits->next_assignment[source] || unit_variable(unit, condition)->name)
        return;
    if (test->opcode >= OP_EQUAL && test->opcode <= OP_LESS_EQUAL) {
        add_limit(method, habits, test->operands[0], test->operands[1]);
        add_limit(method, habits, test->operands[1], test->operands[0]);
    } else if (test->opcode >= OP_AND && test->opcode <= OP_NOT) {
        add_limits(method, habits, test->operands[0]);
        add_limits(method, habits, test->operands[1]);
    }
}

bool is_within_limits(const struct parameter_role *parameter, int64_t number)
{
    for (uint32_t index = 0; index < parameter->limit_count; index++)
        if (number >= MIN(parameter->limits[index], 0) &&
            number <= MAX(parameter->limits[index], 0))
            return true;
    return false;
}

static enum passing plain_passing(const struct unit *unit, type_id type)
{
    if (unit_type(unit, type)->kind != TYPE_POINTER)
        return PASS_NUMBER;
    enum type_kind kind = unit_type(unit, pointee(unit, type))->kind;
    if (kind == TYPE_FUNCTION)
        return PASS_CALLBACK;
    return kind <= TYPE_FLOAT ? PASS_BUFFER : PASS_RECORD;
}

static struct method method_new(const struct casting *casting, function_id function, type_id state)
{
    const struct unit *unit = casting->unit;
    struct method method = {function, METHOD_WORKS,
                            .parameter_count = unit_function(unit, function)->parameters.count};
    for (uint32_t index = 0; index < method.parameter_count; index++) {
        type_id type = parameter_of(unit, function, index)->type;
        method.parameters[index].type = type;
        method.parameters[index].passing = (int)index == find_parameter(unit, function, state, 1)
                                               ? PASS_STATE
                                               : plain_passing(unit, type);
    }
    FOR_EACH(location_id, location, habit_of(casting->habits, function)->locations) {
        const struct operation *operation = unit_operation(unit, *location);
        if ((operation->opcode == OP_BRANCH && operation->detail != BRANCH_INTERNAL) ||
            operation->opcode == OP_SELECT)
            add_limits(&method, casting->habits, operation->operands[0]);
    }
    return method;
}

static struct field_use use_of_state(const struct casting *casting, function_id function,
                                     type_id state)
{
    const struct habit *habit = habit_of(casting->habits, function);
    int index = find_parameter(casting->unit, function, state, 1);
    if (!state)
        return habit->statics;
    return index < 0 ? (struct field_use){0} : habit->pointees[index];
}

static bool closes(const struct casting *casting, const struct method *method)
{
    uint32_t meanings = meanings_of(casting->unit, method->function);
    const struct habit *habit = habit_of(casting->habits, method->function);
    bool has_others = false;
    for (uint32_t index = 0; index < method->parameter_count; index++) {
        enum passing passing = method->parameters[index].passing;
        if (passing == PASS_NUMBER || passing == PASS_HANDLE)
            return false;
        has_others |= passing != PASS_STATE;
    }
    if (meanings & MEANS_ENDING)
        return habit->frees || !has_others;
    return habit->frees && !habit->allocates && !has_others &&
           !unit_function(casting->unit, method->function)->result_type &&
           (!(meanings & MEANS_EMPTYING) || !(habit->written_members | habit->statics.written));
}

static bool offer_handle(const struct casting *casting, struct module *module, type_id type)
{
    bool is_offered = false;
    FOR_EACH(struct method, method, module->methods) {
        bool fits = method->role != METHOD_OPENS &&
                    unit_function(casting->unit, method->function)->result_type == type;
        method->returns_handle |= fits;
        is_offered |= fits;
    }
    return is_offered;
}

/* One type of pointer may be handed out and taken back, as a pool's blocks are. */
static void find_handles(const struct casting *casting, struct module *module)
{
    type_id handle = 0;
    FOR_EACH(struct method, method, module->methods) {
        if (method->role == METHOD_OPENS ||
            !(meanings_of(casting->unit, method->function) & MEANS_TAKING_BACK))
            continue;
        for (uint32_t index = 0; index < method->parameter_count; index++) {
            struct parameter_role *parameter = &method->parameters[index];
            if (parameter->passing < PASS_BUFFER)
                continue;
            if (!handle && offer_handle(casting, module, parameter->type))
                handle = parameter->type;
            parameter->passing = parameter->type == handle ? PASS_HANDLE : PASS_RECORD;
        }
    }
}

static void add_user(const struct casting *casting, type_id state, function_id function)
{
    if (unit_type(casting->unit, state)->kind != TYPE_STRUCT)
        return;
    GArray *users = g_hash_table_lookup(casting->users, GUINT_TO_POINTER(state));
    if (!users) {
        users = g_array_new(FALSE, FALSE, sizeof(function_id));
        g_hash_table_insert(casting->users, GUINT_TO_POINTER(state), users);
    }
    if (!users->len || g_array_index(users, function_id, users->len - 1) != function)
        g_array_append_val(users, function);
}

static void add_exported(const struct casting *casting, function_id function)
{
    const struct unit *unit = casting->unit;
    g_array_append_val(casting->exported, function);
    add_user(casting, pointee(unit, unit_function(unit, function)->result_type), function);
    for (uint32_t index = 0; index < unit_function(unit, function)->parameters.count; index++) {
        type_id target = pointee(unit, parameter_of(unit, function, index)->type);
        add_user(casting, pointee(unit, target) ?: target, function);
    }
}

/* Any function may use the statics. */
static const GArray *users_of(const struct casting *casting, type_id state)
{
    return state ? g_hash_table_lookup(casting->users, GUINT_TO_POINTER(state)) : casting->exported;
}

static void add_workers(const struct casting *casting, struct module *module, function_id opener)
{
    const GArray *users = users_of(casting, module->state);
    FOR_EACH(function_id, function, users) {
        bool is_member =
            module->state && find_parameter(casting->unit, *function, module->state, 1) >= 0;
        struct field_use use = module->state && !is_member
                                   ? (struct field_use){0}
                                   : use_of_state(casting, *function, module->state);
        uint32_t meanings = meanings_of(casting->unit, *function);
        if (!(use.written | use.needed) || *function == opener ||
            (meanings & MEANS_CREATING && use.written && !use.needed))
            continue;
        bool takes_more = unit_function(casting->unit, *function)->parameters.count > is_member;
        if (meanings & MEANS_SETTING_UP || (!use.needed && takes_more))
            module->set_fields |= use.written;
        else if (!(meanings & MEANS_ENDING) || takes_more)
            module->kept_fields |= use.written;
        if (is_callable(casting, *function) && module->methods->len < MOST_METHODS) {
            struct method method = method_new(casting, *function, module->state);
            method.changes_state = use.written;
            g_array_append_val(module->methods, method);
        }
    }
}

static void add_module(const struct casting *casting, GArray *modules, type_id state,
                       const struct method *opener)
{
    struct module module = {state, .methods = g_array_copy(casting->static_openers)};
    if (opener) {
        g_array_append_vals(module.methods, opener, 1);
        module.is_callers = find_parameter(casting->unit, opener->function, state, 1) >= 0;
    }
    module.opener_count = module.methods->len;
    add_workers(casting, &module, opener ? opener->function : 0);
    for (guint index = module.methods->len; index-- > module.opener_count;)
        FOR_EACH(struct method, first, casting->static_openers)
            if (index < module.methods->len &&
                first->function == module_method(&module, index)->function &&
                meanings_of(casting->unit, first->function) & MEANS_CREATING)
                g_array_remove_index(module.methods, index);
    find_handles(casting, &module);
    FOR_EACH(struct method, method, module.methods)
        if (method->role == METHOD_WORKS && closes(casting, method))
            method->role = METHOD_CLOSES;
    if (module.methods->len > module.opener_count)
        g_array_append_val(modules, module);
    else
        g_array_unref(module.methods);
}

/* How well the function would do to initialise the struct; 0 when it would not. */
static uint32_t merit_as_opener(const struct casting *casting, function_id function, type_id state)
{
    enum {
        NAMED = 256,
        CONSTRUCTS = 128
    };
    const struct unit *unit = casting->unit;
    uint32_t meanings = meanings_of(unit, function);
    uint32_t merit = meanings & MEANS_CREATING ? NAMED : 0;
    if (meanings & MEANS_ENDING || !is_callable(casting, function))
        return 0;
    if (find_parameter(unit, function, state, 1) >= 0) {
        struct field_use use = use_of_state(casting, function, state);
        return use.written && !use.needed ? merit + (uint32_t)__builtin_popcountll(use.written) : 0;
    }
    bool gives_state = pointee(unit, unit_function(unit, function)->result_type) == state ||
                       find_parameter(unit, function, state, 2) >= 0;
    return gives_state && (merit || habit_of(casting->habits, function)->allocates)
               ? merit + CONSTRUCTS
               : 0;
}

static void add_struct_module(const struct casting *casting, GArray *modules, type_id state)
{
    function_id best = 0;
    uint32_t best_merit = 0;
    const GArray *users = users_of(casting, state);
    FOR_EACH(function_id, function, users) {
        uint32_t merit = merit_as_opener(casting, *function, state);
        best = merit > best_merit ? *function : best;
        best_merit = MAX(merit, best_merit);
    }
    if (!best)
        return;
    struct method opener = method_new(casting, best, state);
    opener.role = METHOD_OPENS;
    if (find_parameter(casting->unit, best, state, 1) < 0) {
        int place = find_parameter(casting->unit, best, state, 2);
        opener.returns_state = place < 0;
        if (place >= 0)
            opener.parameters[place].passing = PASS_STATE_ADDRESS;
    }
    add_module(casting, modules, state, &opener);
}

static void add_struct_modules(const struct casting *casting, GArray *modules)
{
    const struct unit *unit = casting->unit;
    g_autofree bool *is_tried = g_new0(bool, unit->types->len);
    FOR_EACH(function_id, function, casting->exported)
        for (uint32_t index = 0; index < unit_function(unit, *function)->parameters.count;
             index++) {
            type_id state = pointee(unit, parameter_of(unit, *function, index)->type);
            const struct type *type = unit_type(unit, state);
            if (type->kind == TYPE_STRUCT && type->size && !is_tried[state] &&
                modules->len < MOST_MODULES)
                add_struct_module(casting, modules, state);
            is_tried[state] = true;
        }
}

/* A function that is named as an initialiser, or else the one that writes the most and reads
   nothing. False when one of them cannot be called. */
static bool find_static_openers(const struct casting *casting)
{
    function_id widest = 0;
    uint64_t widest_written = 0;
    bool has_named = false;
    FOR_EACH(function_id, function, casting->exported) {
        struct field_use use = habit_of(casting->habits, *function)->statics;
        uint32_t meanings = meanings_of(casting->unit, *function);
        has_named |= meanings & MEANS_CREATING && use.written;
        if (!use.needed && !(meanings & MEANS_ENDING) &&
            __builtin_popcountll(use.written) > __builtin_popcountll(widest_written)) {
            widest = *function;
            widest_written = use.written;
        }
    }
    FOR_EACH(function_id, function, casting->exported) {
        const struct function *record = unit_function(casting->unit, *function);
        bool is_named = meanings_of(casting->unit, *function) & MEANS_CREATING &&
                        habit_of(casting->habits, *function)->statics.written;
        /* One that returns a pointer makes one of many things. */
        if (has_named ? !is_named || pointee(casting->unit, record->result_type)
                      : *function != widest)
            continue;
        if (!is_callable(casting, *function))
            return false;
        struct method opener = method_new(casting, *function, 0);
        opener.role = METHOD_OPENS;
        g_array_append_val(casting->static_openers, opener);
    }
    return true;
}

/* The statics may get their values from code that no sequence calls. */
static bool has_hidden_writer(const struct casting *casting)
{
    FOR_EACH(const struct entry_point, entry, casting->program->entries) {
        const struct function *function = unit_function(casting->unit, entry->function);
        bool is_offered =
            function->linkage & LINKAGE_DEFINES && !(function->flags & FUNCTION_CONSTRUCTOR);
        if (!is_offered && habit_of(casting->habits, entry->function)->statics.written)
            return true;
    }
    return false;
}

static void clear_module(void *module)
{
    g_array_unref(((struct module *)module)->methods);
}

GArray *find_modules(const struct program *program, struct habits *habits)
{
    const struct unit *unit = program->unit;
    g_autoptr(GArray) exported = g_array_new(FALSE, FALSE, sizeof(function_id));
    g_autoptr(GArray) openers = g_array_new(FALSE, FALSE, sizeof(struct method));
    g_autoptr(GHashTable) users =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    struct casting casting = {program, unit, habits, exported, openers, users};
    GArray *modules = g_array_new(FALSE, FALSE, sizeof(struct module));
    g_array_set_clear_func(modules, clear_module);
    FOR_EACH(const struct entry_point, entry, program->entries)
        if (unit_function(unit, entry->function)->linkage & LINKAGE_DEFINES)
            add_exported(&casting, entry->function);
    if (has_private_state(unit)) {
        if (has_hidden_writer(&casting) || !find_static_openers(&casting))
            return modules;
        add_module(&casting, modules, 0, NULL);
    }
    add_struct_modules(&casting, modules);
    return modules;
}
