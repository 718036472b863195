/* Tells a failing run in the user's terms. A first run finds how it ends; a second goes one step at
   a time through its start and its end, and at full speed through the middle. */
#include "analysis/interpreter/choices.h"
#include "analysis/interpreter/message.h"
#include "analysis/interpreter/story.h"
#include "analysis/interpreter/testimony.h"

enum {
    STEPS_TOLD = 10000,            /* at each end of a run */
    MOST_STEPS_SEARCHED = 1 << 22, /* for the place where a pointer is lost */
    MOST_STEPS_TO_VARIABLE = 8
};

struct narrator {
    struct interpreter *machine;
    const struct unit *unit;
    struct finding *finding;
    function_id entry;
    uint32_t serial;     /* of the instance concerned, or 0 */
    uint32_t user_depth; /* frames of the user's functions; stale while skipping */
    bool is_skipping;
    GHashTable *function_names;    /* a set of string_id */
    GHashTable *initial_bytes;     /* the scenario's, as a list for each serial */
    GHashTable *allocation_counts; /* by line and name */
    struct testimony *testimony;   /* NULL without a caller */
};

/* A place in the user's code. */
struct scene {
    struct position position;
    function_id function;
};

static bool is_users(const struct unit *unit, function_id function)
{
    return !(unit_function(unit, function)->flags & FUNCTION_SYNTHETIC);
}

static const char *function_name(const struct unit *unit, function_id function)
{
    return unit_string(unit, unit_function(unit, function)->name);
}

/* What happens in a library model happens at the user's call, and in a harness at the entry. */
static struct scene current_scene(const struct narrator *narrator)
{
    const struct interpreter *machine = narrator->machine;
    for (uint32_t frame = machine->depth; frame--;) {
        function_id function = machine->frames[frame].function;
        if (!is_users(narrator->unit, function))
            continue;
        const struct operation *operation =
            unit_operation(narrator->unit, machine_frame_location(machine, frame));
        const struct function *record = unit_function(narrator->unit, function);
        struct position fallback = operation->opcode == OP_RETURN ? record->end : record->position;
        return (struct scene){operation->position.line ? operation->position : fallback, function};
    }
    return (struct scene){unit_function(narrator->unit, narrator->entry)->position,
                          narrator->entry};
}

static void count_frames(struct narrator *narrator)
{
    narrator->user_depth = 0;
    for (uint32_t frame = 0; frame < narrator->machine->depth; frame++)
        narrator->user_depth += is_users(narrator->unit, narrator->machine->frames[frame].function);
}

static struct place place_of(const struct unit *unit, struct position position)
{
    return (struct place){g_strdup(unit_string(unit, position.file)), position.line,
                          position.column};
}

/* Takes over `text`. */
static void tell_at(struct narrator *narrator, struct scene scene, enum event_kind kind, char *text)
{
    if (narrator->is_skipping)
        count_frames(narrator);
    struct event event = {.kind = kind,
                          .place = place_of(narrator->unit, scene.position),
                          .function = g_strdup(function_name(narrator->unit, scene.function)),
                          .depth = MAX(narrator->user_depth, 1) - 1,
                          .text = text};
    g_array_append_val(narrator->finding->events, event);
}

static void tell(struct narrator *narrator, enum event_kind kind, char *text)
{
    tell_at(narrator, current_scene(narrator), kind, text);
}

/* The variable or lvalue into which the operation's result is copied next; or none. */
static string_id landing_name(const struct unit *unit, const struct operation *operation)
{
    variable_id held = operation->result;
    for (int step = 0; held && step < MOST_STEPS_TO_VARIABLE; step++) {
        if (unit_variable(unit, held)->name)
            return unit_variable(unit, held)->name;
        operation = unit_operation(unit, operation->next);
        if (operation->opcode == OP_STORE && operation->operands[1] == held)
            return operation->text;
        if (operation->opcode == OP_CONVERT && operation->operands[0] == held &&
            unit_type_of(unit, operation->result)->bits >= unit_type_of(unit, held)->bits)
            held = operation->result;
        else if (operation->otherwise)
            break;
    }
    return 0;
}

static void tell_input(struct narrator *narrator, const struct input *input, const char *number)
{
    struct interpreter *machine = narrator->machine;
    const struct operation *operation = machine_operation(machine);
    function_id function = machine_frame(machine)->function;
    string_id target =
        is_users(narrator->unit, function) ? landing_name(narrator->unit, operation) : 0;
    if (operation->detail == ORIGIN_UNINITIALISED) {
        if (liveness_is_live(calls_liveness(machine, function), operation->next, operation->result))
            tell(narrator, EVENT_INPUT,
                 g_strdup_printf("'%s' is uninitialised and holds %s", input->source, number));
    } else if (!input->is_call) {
        tell(narrator, EVENT_INPUT, g_strdup_printf("'%s' is %s", input->source, number));
    } else if (target) {
        tell(narrator, EVENT_INPUT,
             g_strdup_printf("'%s' returns %s, so '%s' is %s", input->source, number,
                             unit_string(narrator->unit, target), number));
    } else {
        tell(narrator, EVENT_INPUT, g_strdup_printf("'%s' returns %s", input->source, number));
    }
}

/* A made-up address would tell the reader nothing. */
static bool is_callers_pointer(const struct narrator *narrator, const struct type *type,
                               wide_bits bits)
{
    return narrator->testimony && type->kind == TYPE_POINTER && bits;
}

static void hear_choice(void *data, wide_bits bits)
{
    static const struct type byte = {.size = 1, .kind = TYPE_INTEGER, .bits = 8};
    struct narrator *narrator = data;
    const struct unit *unit = narrator->unit;
    const struct operation *operation = machine_operation(narrator->machine);
    enum origin origin = operation->detail;
    if (operation->opcode == OP_UNMODELLED || origin == ORIGIN_GHOST || origin == ORIGIN_UNMODELLED)
        return;
    if (narrator->testimony &&
        testimony_hear_choice(narrator->testimony, bits, current_scene(narrator).position.line))
        return;
    if (origin == ORIGIN_FAILURE) {
        if (bits && !narrator->is_skipping)
            tell(narrator, EVENT_INPUT, g_strdup("the allocation fails"));
        return;
    }
    bool is_havoc = operation->opcode == OP_HAVOC;
    const struct type *type = is_havoc ? unit_type_of(unit, operation->result) : &byte;
    string_id source =
        operation->text ? operation->text : unit_variable(unit, operation->result)->name;
    struct scene scene = current_scene(narrator);
    struct input input = {
        .place = place_of(unit, scene.position),
        .function = g_strdup(function_name(unit, scene.function)),
        .source = g_strdup(unit_string(unit, source)),
        .is_call = is_havoc && origin != ORIGIN_UNINITIALISED && narrator->machine->depth > 1 &&
                   g_hash_table_contains(narrator->function_names, GUINT_TO_POINTER(source)),
        .type_name = message_type(unit, type),
        .value = message_constant(type, bits),
        .is_from_library =
            narrator->user_depth && !is_users(unit, machine_frame(narrator->machine)->function),
        .is_uninitialised = origin == ORIGIN_UNINITIALISED};
    g_array_append_val(narrator->finding->inputs, input);
    if (is_havoc && source && !narrator->is_skipping && !is_callers_pointer(narrator, type, bits)) {
        g_autofree char *number = message_number(type, bits);
        tell_input(narrator, &input, number);
    }
}

static void note_initial_bytes(struct narrator *narrator, const struct instance *instance)
{
    const struct unit *unit = narrator->unit;
    const struct object *object = unit_object(unit, instance->object);
    const char *name = object->kind == OBJECT_HEAP ? "malloc" : unit_string(unit, object->name);
    struct scene scene = current_scene(narrator);
    char *site = g_strdup_printf("%u %s", scene.position.line, name);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(narrator->allocation_counts, site));
    g_hash_table_insert(narrator->allocation_counts, site, GUINT_TO_POINTER(earlier + 1));
    GSList *bytes =
        g_hash_table_lookup(narrator->initial_bytes, GUINT_TO_POINTER(instance->serial));
    if (!bytes)
        return;
    GString *list = g_string_new(NULL);
    for (; bytes; bytes = bytes->next) {
        const struct initial_byte *byte = bytes->data;
        g_string_append_printf(list, "%u, %" G_GUINT64_FORMAT ", %u%s", earlier, byte->offset,
                               byte->value, bytes->next ? ", " : "");
    }
    struct input input = {.place = place_of(unit, scene.position),
                          .function = g_strdup(function_name(unit, scene.function)),
                          .source = g_strdup(name),
                          .value = g_string_free(list, FALSE),
                          .is_uninitialised = true,
                          .is_memory = true};
    g_array_append_val(narrator->finding->inputs, input);
}

/* Each list is in reverse, so that of two bytes for one place the one that counts comes last. */
static GHashTable *group_initial_bytes(const struct scenario *scenario)
{
    GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    FOR_EACH(struct initial_byte, byte, scenario->initial_bytes) {
        void *serial = GUINT_TO_POINTER(byte->allocation + 1), *group = NULL;
        g_hash_table_steal_extended(groups, serial, NULL, &group);
        g_hash_table_insert(groups, serial, g_slist_prepend(group, byte));
    }
    return groups;
}

static void hear_lifetime(void *data, const struct instance *instance, bool began)
{
    struct narrator *narrator = data;
    if (began && g_hash_table_size(narrator->initial_bytes))
        note_initial_bytes(narrator, instance);
    if (!narrator->serial || instance->serial != narrator->serial)
        return;
    enum object_kind kind = instance_kind(narrator->machine, instance);
    g_autofree char *name = message_instance(narrator->machine, instance);
    if (began && kind != OBJECT_LOCAL)
        tell(narrator, EVENT_MEMORY,
             g_strdup_printf("a block of %" G_GUINT64_FORMAT " byte%s is allocated", instance->size,
                             instance->size == 1 ? "" : "s"));
    else if (!began)
        tell(narrator, EVENT_MEMORY,
             kind == OBJECT_HEAP ? g_strdup("the block is freed")
                                 : g_strdup_printf("the lifetime of %s ends", name));
}

static void tell_branch(struct narrator *narrator, const struct operation *branch)
{
    bool is_taken = narrator->machine->values[branch->operands[0]].low;
    const char *text = unit_string(narrator->unit, branch->text);
    const char *outcome = is_taken ? "true" : "false";
    if (branch->detail == BRANCH_CASE && is_taken)
        tell(narrator, EVENT_BRANCH,
             *text ? g_strdup_printf("the switch goes to '%s'", text)
                   : g_strdup("the switch goes to a case"));
    else if (branch->detail == BRANCH_CONDITION && branch->position.line &&
             unit_variable(narrator->unit, branch->operands[0])->storage != STORAGE_CONSTANT)
        tell(narrator, EVENT_BRANCH,
             *text ? g_strdup_printf("'%s' is %s", text, outcome)
                   : g_strdup_printf("the condition is %s", outcome));
}

static char *describe_call(const struct narrator *narrator, const struct operation *call)
{
    const struct unit *unit = narrator->unit;
    function_id callee = unit_callee(unit, call);
    struct span parameters = unit_function(unit, callee)->parameters;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "calling '%s'", function_name(unit, callee));
    const char *separator = " with ";
    for (uint32_t index = 0; index < MIN(parameters.count, call->arguments.count); index++) {
        variable_id parameter = unit_list_item(unit, parameters, index);
        struct value value =
            narrator->machine->values[unit_list_item(unit, call->arguments, index)];
        string_id name = unit_variable(unit, parameter)->name;
        if (!name || value.instance)
            continue;
        g_autofree char *number = message_number(unit_type_of(unit, parameter), value_bits(value));
        g_string_append_printf(text, "%s%s = %s", separator, unit_string(unit, name), number);
        separator = ", ";
    }
    return g_string_free(text, FALSE);
}

static char *describe_return(const struct narrator *narrator, const struct operation *operation)
{
    const struct unit *unit = narrator->unit;
    const char *name = function_name(unit, machine_frame(narrator->machine)->function);
    variable_id result = operation->operands[0];
    struct value value = narrator->machine->values[result];
    if (!result || value.instance)
        return g_strdup_printf("returning from '%s'", name);
    g_autofree char *number = message_number(unit_type_of(unit, result), value_bits(value));
    return g_strdup_printf("returning %s from '%s'", number, name);
}

static void tell_step(struct narrator *narrator)
{
    struct interpreter *machine = narrator->machine;
    const struct unit *unit = narrator->unit;
    const struct operation *operation = machine_operation(machine);
    bool is_in_users = is_users(unit, machine_frame(machine)->function);
    bool enters = operation->opcode == OP_CALL && is_users(unit, unit_callee(unit, operation));
    bool leaves = operation->opcode == OP_RETURN && is_in_users;
    char *reading =
        narrator->testimony && is_in_users ? testimony_hear_step(narrator->testimony) : NULL;
    if (reading)
        tell(narrator, EVENT_INPUT, reading);
    if (operation->opcode == OP_BRANCH && is_in_users)
        tell_branch(narrator, operation);
    if (enters && (narrator->user_depth || unit_callee(unit, operation) != narrator->entry))
        tell(narrator, EVENT_CALL, describe_call(narrator, operation));
    struct scene scene = current_scene(narrator);
    char *farewell =
        leaves && narrator->user_depth > 1 ? describe_return(narrator, operation) : NULL;
    machine_advance(machine, machine->steps + 1);
    if (farewell)
        tell_at(narrator, scene, EVENT_RETURN, farewell);
    narrator->user_depth = narrator->user_depth + enters - leaves;
}

static void restart(struct interpreter *machine, const struct scenario *scenario, uint64_t limit)
{
    choices_follow(machine, scenario);
    machine_start(machine, scenario->harness, limit);
}

static bool is_lost(struct interpreter *machine, uint32_t serial)
{
    reach_everything(machine);
    for (instance_id id = machine->memory.foreign + 1; id < machine->memory.count; id++)
        if (machine->memory.instances[id].serial == serial)
            return machine->memory.instances[id].visit != machine->visit;
    return false;
}

/* Where the step stands that loses the last pointer. What is lost stays lost, so bisection works.
 */
static struct scene find_loss(struct narrator *narrator, const struct scenario *scenario,
                              uint64_t limit, uint64_t *step)
{
    struct interpreter *machine = narrator->machine;
    uint64_t low = 0, high = machine->steps;
    while (high - low > 1) {
        uint64_t middle = low + (high - low) / 2;
        restart(machine, scenario, limit);
        machine_advance(machine, middle);
        *(is_lost(machine, narrator->serial) ? &high : &low) = middle;
    }
    restart(machine, scenario, limit);
    machine_advance(machine, low);
    *step = low;
    return current_scene(narrator);
}

static function_id entry_of(const struct program *program, function_id harness)
{
    FOR_EACH(struct entry_point, entry, program->entries)
        if (entry->harness == harness)
            return entry->function;
    return harness;
}

/* The call that sets the scene is only named. */
static void pass_earlier_call(struct narrator *narrator)
{
    struct interpreter *machine = narrator->machine;
    function_id earlier = entry_of(machine->program, machine->caller->earlier);
    const char *name = function_name(narrator->unit, earlier);
    tell_at(narrator, (struct scene){unit_function(narrator->unit, earlier)->position, earlier},
            EVENT_ENTRY, g_strdup_printf("a caller first calls '%s'", name));
    testimony_hear_earlier_call(narrator->testimony, earlier);
    narrator->is_skipping = true;
    while (machine->next_harness && !machine->is_over)
        machine_advance(machine, machine->steps + 1);
    narrator->is_skipping = false;
    count_frames(narrator);
}

/* Tells the run up to the step `end`, and only notes the inputs after it. */
static void tell_run(struct narrator *narrator, uint64_t end)
{
    struct interpreter *machine = narrator->machine;
    if (machine->next_harness)
        pass_earlier_call(narrator);
    tell(narrator, EVENT_ENTRY,
         g_strdup_printf("entering '%s'", function_name(narrator->unit, narrator->entry)));
    while (!machine->is_over && machine->steps < end) {
        if (machine->steps >= STEPS_TOLD && end - machine->steps > STEPS_TOLD) {
            tell(narrator, EVENT_OMITTED, NULL);
            narrator->is_skipping = true;
            machine_advance(machine, end - STEPS_TOLD);
            narrator->is_skipping = false;
            count_frames(narrator);
        }
        tell_step(narrator);
    }
    narrator->is_skipping = true;
    machine_advance(machine, G_MAXUINT64);
    narrator->is_skipping = false;
}

static void narrate_failure(struct narrator *narrator, const struct scenario *scenario,
                            uint64_t step_limit)
{
    struct interpreter *machine = narrator->machine;
    struct finding *finding = narrator->finding;
    const struct check *check = unit_check(narrator->unit, machine->run.check);
    g_free(finding->message);
    finding->message = message_failure(machine);
    narrator->serial = machine->memory.instances[message_concerned(machine)].serial;
    uint64_t end = machine->steps;
    struct scene scene = current_scene(narrator);
    const char *last_words = finding->message;
    if (check->kind == CHECK_LEAK && end <= MOST_STEPS_SEARCHED) {
        scene = find_loss(narrator, scenario, step_limit, &end);
        char *message = g_strdup_printf("%s at line %u", finding->message, scene.position.line);
        g_free(finding->message);
        finding->message = message;
        last_words = "the last pointer to the block is lost";
    } else if (!machine->leaked && check->position.line) {
        scene.position = check->position;
    }

    struct listener listener = {hear_choice, hear_lifetime, narrator};
    restart(machine, scenario, step_limit);
    machine->listener = &listener;
    narrator->testimony = scenario->caller ? testimony_new(machine) : NULL;
    tell_run(narrator, end);
    if (narrator->testimony)
        testimony_finish(narrator->testimony, narrator->entry, finding->inputs);
    machine->listener = NULL;
    tell_at(narrator, scene, EVENT_FAILURE, g_strdup(last_words));
    finding->events = story_shorten(finding->events);
}

void interpreter_narrate(struct interpreter *interpreter, const struct scenario *scenario,
                         uint64_t step_limit, struct finding *finding)
{
    g_autoptr(GHashTable) function_names = g_hash_table_new(NULL, NULL);
    FOR_EACH_ID(id, interpreter->unit->functions)
        g_hash_table_add(function_names,
                         GUINT_TO_POINTER(unit_function(interpreter->unit, id)->name));
    g_autoptr(GHashTable) initial_bytes = group_initial_bytes(scenario);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct narrator narrator = {.machine = interpreter,
                                .initial_bytes = initial_bytes,
                                .allocation_counts = counts,
                                .unit = interpreter->unit,
                                .finding = finding,
                                .entry = entry_of(interpreter->program, scenario->harness),
                                .function_names = function_names};
    g_free(finding->entry);
    finding->entry = g_strdup(function_name(narrator.unit, narrator.entry));
    g_clear_pointer(&finding->events, g_array_unref);
    g_clear_pointer(&finding->inputs, g_array_unref);
    finding->events = results_new_events();
    finding->inputs = results_new_inputs();

    /* A failure that has been found is told in full, even once it is settled or time is up. */
    const gint *stop = g_steal_pointer(&interpreter->stop);
    check_id leak = interpreter->latest_leak;
    bool was_settled = interpreter->is_settled[leak];
    interpreter->is_settled[leak] = false;
    if (interpreter_run(interpreter, scenario, step_limit).end == RUN_FAILED)
        narrate_failure(&narrator, scenario, step_limit + interpreter->strided_steps);
    interpreter->is_settled[leak] = was_settled;
    interpreter->stop = stop;
}
