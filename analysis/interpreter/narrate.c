/* Tells a failing run in the user's terms. A first run finds how it ends; a second goes one step at
   a time through its start and its end, and at full speed through the middle. */
#include "analysis/interpreter/choices.h"
#include "analysis/interpreter/message.h"
#include "analysis/interpreter/narrator.h"
#include "analysis/interpreter/story.h"

enum {
    STEPS_TOLD = 10000,           /* at each end of a run */
    MOST_STEPS_SEARCHED = 1 << 22 /* for the place where a pointer is lost */
};

/* What happens in a library model happens at the user's call, and in a harness at the entry. */
struct scene narrator_scene(const struct narrator *narrator)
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

void narrator_tell(struct narrator *narrator, enum event_kind kind, char *text)
{
    tell_at(narrator, narrator_scene(narrator), kind, text);
}

static void hear_lifetime(void *data, const struct instance *instance, bool began)
{
    struct narrator *narrator = data;
    if (began && g_hash_table_size(narrator->initial_bytes))
        narrator_note_initial_bytes(narrator, instance);
    if (!narrator->serial || instance->serial != narrator->serial)
        return;
    enum object_kind kind = instance_kind(narrator->machine, instance);
    g_autofree char *name = message_instance(narrator->machine, instance);
    if (began && kind != OBJECT_LOCAL)
        narrator_tell(narrator, EVENT_MEMORY,
                      g_strdup_printf("a block of %" G_GUINT64_FORMAT " byte%s is allocated",
                                      instance->size, instance->size == 1 ? "" : "s"));
    else if (!began)
        narrator_tell(narrator, EVENT_MEMORY,
                      kind == OBJECT_HEAP ? g_strdup("the block is freed")
                                          : g_strdup_printf("the lifetime of %s ends", name));
}

static void tell_branch(struct narrator *narrator, const struct operation *branch)
{
    bool is_taken = narrator->machine->values[branch->operands[0]].low;
    const char *text = unit_string(narrator->unit, branch->text);
    const char *outcome = is_taken ? "true" : "false";
    if (branch->detail == BRANCH_CASE && is_taken)
        narrator_tell(narrator, EVENT_BRANCH,
                      *text ? g_strdup_printf("the switch goes to '%s'", text)
                            : g_strdup("the switch goes to a case"));
    else if (branch->detail == BRANCH_CONDITION && branch->position.line &&
             unit_variable(narrator->unit, branch->operands[0])->storage != STORAGE_CONSTANT)
        narrator_tell(narrator, EVENT_BRANCH,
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
        narrator_tell(narrator, EVENT_INPUT, reading);
    if (operation->opcode == OP_BRANCH && is_in_users)
        tell_branch(narrator, operation);
    if (enters && (narrator->user_depth || unit_callee(unit, operation) != narrator->entry))
        narrator_tell(narrator, EVENT_CALL, describe_call(narrator, operation));
    struct scene scene = narrator_scene(narrator);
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
    return narrator_scene(narrator);
}

static function_id entry_of(const struct program *program, function_id harness)
{
    FOR_EACH(struct entry_point, entry, program->entries)
        if (entry->harness == harness)
            return entry->function;
    /* A contract's probe is no entry point. It stands where its function does, and is named so. */
    const struct unit *unit = program->unit;
    struct position place = unit_function(unit, harness)->position;
    FOR_EACH_ID(function, unit->functions) {
        struct position position = unit_function(unit, function)->position;
        if (is_users(unit, function) && position.file == place.file &&
            position.line == place.line && position.column == place.column &&
            g_str_has_suffix(function_name(unit, harness), function_name(unit, function)))
            return function;
    }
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
    narrator_tell(narrator, EVENT_ENTRY,
                  g_strdup_printf("entering '%s'", function_name(narrator->unit, narrator->entry)));
    while (!machine->is_over && machine->steps < end) {
        if (machine->steps >= STEPS_TOLD && end - machine->steps > STEPS_TOLD) {
            narrator_tell(narrator, EVENT_OMITTED, NULL);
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
    struct scene scene = narrator_scene(narrator);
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

    struct listener listener = {narrator_hear_choice, hear_lifetime, narrator};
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
    g_autoptr(GHashTable) initial_bytes = narrator_group_initial_bytes(scenario);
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
