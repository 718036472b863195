#include "analysis/interpreter/message.h"

#include <string.h>

enum {
    MOST_VALUES_SHOWN = 4
};

/* A failed check, with the operands b and c of its operation. */
struct failure {
    const struct interpreter *machine;
    const struct unit *unit;
    const struct check *check;
    const char *subject;
    const struct type *first_type, *second_type; /* of TYPE_VOID when there is no operand */
    struct value first, second;
    char *first_text, *second_text;
    char *quoted; /* the subject, or a noun when the source text is not known */
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

static bool is_read_on_line(const struct unit *unit, variable_id variable, uint32_t line)
{
    FOR_EACH(struct operation, operation, unit->operations)
        if (operation->position.line == line &&
            (operation->operands[0] == variable || operation->operands[1] == variable))
            return true;
    return false;
}

/* The one variable with that name, or none. A line other than 0 admits only those read there. */
static variable_id find_variable(const struct unit *unit, const GArray *variables, const char *name,
                                 uint32_t line)
{
    variable_id found = 0;
    for (guint index = 0; variables && index < variables->len; index++) {
        variable_id variable = g_array_index(variables, variable_id, index);
        if (strcmp(unit_string(unit, unit_variable(unit, variable)->name), name) != 0 ||
            (line && !is_read_on_line(unit, variable, line)))
            continue;
        if (found)
            return 0;
        found = variable;
    }
    return found;
}

static bool is_declared_locally(const struct unit *unit, function_id function, const char *name)
{
    FOR_EACH_ID(id, unit->objects)
        if (unit_object(unit, id)->function == function &&
            !strcmp(unit_string(unit, unit_object(unit, id)->name), name))
            return true;
    FOR_EACH_ID(id, unit->variables)
        if (unit_variable(unit, id)->function == function &&
            !strcmp(unit_string(unit, unit_variable(unit, id)->name), name))
            return true;
    return false;
}

static variable_id resolve(const struct failure *failure, const char *name)
{
    const struct interpreter *machine = failure->machine;
    function_id function = machine_frame(machine)->function;
    if (unit_function(failure->unit, function)->flags & FUNCTION_SYNTHETIC)
        return 0;
    const GArray *variables = is_declared_locally(failure->unit, function, name)
                                  ? machine->routines[function].named
                                  : machine->globals;
    variable_id only = find_variable(failure->unit, variables, name, 0);
    return only ? only
                : find_variable(failure->unit, variables, name, failure->check->position.line);
}

/* A global that other units can name lives in an object of the same name. */
static bool has_moved_to_memory(const struct unit *unit, variable_id id)
{
    const struct variable *variable = unit_variable(unit, id);
    FOR_EACH(const struct object, object, unit->objects)
        if (variable->storage == STORAGE_GLOBAL && object->kind == OBJECT_STATIC &&
            object->name == variable->name && object->function == variable->function)
            return true;
    return false;
}

/* Appends the values of the numeric variables that the subject names. */
static void append_values(const struct failure *failure, GString *text)
{
    variable_id shown[MOST_VALUES_SHOWN];
    size_t count = 0;
    const char *subject = failure->subject;
    for (const char *at = subject; *at && *at != '"' && count < MOST_VALUES_SHOWN;) {
        const char *start = at;
        while (is_word_character(*at))
            at++;
        g_autofree char *word = g_strndup(start, (size_t)(at - start));
        bool is_member = start > subject && (start[-1] == '.' ||
                                             (start - 1 > subject && !strncmp(start - 2, "->", 2)));
        variable_id variable = *word && !is_member ? resolve(failure, word) : 0;
        at += at == start;
        for (size_t index = 0; index < count; index++)
            variable = shown[index] == variable ? 0 : variable;
        const struct type *type = unit_type_of(failure->unit, variable);
        struct value value = failure->machine->values[variable];
        if (!variable || value.instance || has_moved_to_memory(failure->unit, variable))
            continue;
        g_autofree char *number = message_number(type, value_bits(value));
        g_string_append_printf(text, "%s%s = %s", count ? ", " : " when ", word, number);
        shown[count++] = variable;
    }
}

static char *describe_assertion(const struct failure *failure)
{
    GString *text = g_string_new(NULL);
    if (*failure->subject)
        g_string_printf(text, "assertion '%s' fails", failure->subject);
    else
        g_string_assign(text, "the assertion fails");
    append_values(failure, text);
    return g_string_free(text, FALSE);
}

static const char *overflowing_operator(const struct failure *failure)
{
    variable_id condition = machine_operation(failure->machine)->operands[0];
    FOR_EACH_ID(location, failure->unit->operations) {
        const struct operation *test = unit_operation(failure->unit, location);
        if (test->result == condition && test->opcode >= OP_ADD_FITS &&
            test->opcode <= OP_MULTIPLY_FITS)
            return (const char *[]){"+", "-", "*"}[test->opcode - OP_ADD_FITS];
    }
    bool divides = strchr(failure->subject, '/'), takes_remainder = strchr(failure->subject, '%');
    if (!strcmp(failure->second_text, "-1") && divides != takes_remainder)
        return divides ? "/" : "%";
    return strstr(failure->subject, "<<") && *failure->second_text != '-' ? "<<" : NULL;
}

static char *describe_overflow(const struct failure *failure)
{
    if (!failure->first_type->bits)
        return g_strdup_printf("%s overflows", failure->quoted);
    g_autofree char *type = message_type(failure->unit, failure->first_type);
    if (!failure->second_type->bits)
        return g_strdup_printf("%s overflows '%s': -(%s)", failure->quoted, type,
                               failure->first_text);
    const char *symbol = overflowing_operator(failure);
    return g_strdup_printf("%s overflows '%s': %s%s %s %s", failure->quoted, type,
                           symbol ? "" : "its operands are ", failure->first_text,
                           symbol ? symbol : "and", failure->second_text);
}

static char *describe_shift(const struct failure *failure)
{
    if (!failure->second_type->bits)
        return g_strdup_printf("%s is an undefined shift", failure->quoted);
    g_autofree char *type = message_type(failure->unit, failure->first_type);
    if (*failure->second_text == '-')
        return g_strdup_printf("%s shifts by a negative count, %s", failure->quoted,
                               failure->second_text);
    if (value_bits(failure->second) >= failure->first_type->bits)
        return g_strdup_printf("%s shifts by %s, but '%s' has only %u bits", failure->quoted,
                               failure->second_text, type, failure->first_type->bits);
    if (*failure->first_text == '-')
        return g_strdup_printf("%s shifts a negative value left: %s << %s", failure->quoted,
                               failure->first_text, failure->second_text);
    return g_strdup_printf("%s overflows '%s': %s << %s", failure->quoted, type,
                           failure->first_text, failure->second_text);
}

static char *describe_bounds(const struct failure *failure)
{
    const char *array = failure->quoted, *index = failure->first_text;
    const char *ending = plural(failure->second.low);
    if (!failure->second_type->bits)
        return g_strdup_printf("an access is out of the bounds of %s", array);
    if (failure->check->flags & CHECK_IN_BYTES)
        return g_strdup_printf(
            "an access of %s byte%s runs past the end of %s, which has %s byte%s", index,
            plural(failure->first.low), array, failure->second_text, ending);
    return g_strdup_printf("index %s is %s of %s, which has %s element%s", index,
                           *index == '-' ? "before the start" : "past the end", array,
                           failure->second_text, ending);
}

static const struct instance *instance_of(const struct failure *failure, struct value pointer)
{
    return &failure->machine->memory.instances[pointer.instance];
}

static gint64 signed_offset(const struct failure *failure, struct value pointer)
{
    return (gint64)wide_sign_extend(memory_offset(&failure->machine->memory, pointer),
                                    failure->unit->header.pointer_bits);
}

static char *describe_dereference(const struct failure *failure)
{
    const struct instance *instance = instance_of(failure, failure->first);
    enum object_kind kind = instance_kind(failure->machine, instance);
    const char *access = failure->quoted;
    const char *verb = failure->check->flags & CHECK_WRITES ? "writes" : "reads";
    if (!failure->first_type->bits)
        return g_strdup_printf("%s %s invalid memory", access, verb);
    if (!failure->first.instance && failure->first.low < NULL_PAGE_BYTES)
        return g_strdup_printf("%s dereferences a null pointer", access);
    if (!failure->first.instance)
        return g_strdup_printf("%s dereferences %s, which is not the address of any object", access,
                               failure->first_text);
    g_autofree char *name = message_instance(failure->machine, instance);
    if (kind == OBJECT_FUNCTION)
        return g_strdup_printf("%s %s %s as data", access, verb, name);
    if (!instance->is_live)
        return g_strdup_printf("%s %s %s after %s", access, verb, name,
                               kind == OBJECT_HEAP ? "it was freed" : "its lifetime has ended");
    if (!failure->second_type->bits)
        return g_strdup_printf("%s makes invalid use of a pointer to %s", access, name);
    gint64 offset = signed_offset(failure, failure->first);
    return g_strdup_printf("%s %s %s byte%s at offset %" G_GINT64_FORMAT
                           ", %s of %s, which has %" G_GUINT64_FORMAT " byte%s",
                           access, verb, failure->second_text, plural(failure->second.low), offset,
                           offset < 0 ? "before the start" : "past the end", name, instance->size,
                           plural(instance->size));
}

/* The variable that holds the pointer, as the user knows it; or NULL. */
static const char *pointer_name(const struct failure *failure)
{
    const struct interpreter *machine = failure->machine;
    const struct unit *unit = failure->unit;
    uint32_t frame = machine->depth - 1;
    variable_id variable = machine_operation(machine)->operands[1];
    for (;
         frame && unit_function(unit, machine->frames[frame].function)->flags & FUNCTION_SYNTHETIC;
         frame--) {
        struct span arguments = unit_operation(unit, machine->frames[frame].call)->arguments;
        variable = arguments.count ? unit_list_item(unit, arguments, 0) : 0;
    }
    struct value value = machine->values[variable];
    bool is_same = value.low == failure->first.low && value.instance == failure->first.instance;
    string_id name = unit_variable(unit, variable)->name;
    return is_same && name ? unit_string(unit, name) : NULL;
}

static char *describe_free(const struct failure *failure)
{
    const struct instance *instance = instance_of(failure, failure->first);
    if (!failure->first.instance)
        return g_strdup_printf("%s is given a pointer that no allocation returned",
                               failure->quoted);
    g_autofree char *name = message_instance(failure->machine, instance);
    gint64 offset = signed_offset(failure, failure->first);
    if (instance_kind(failure->machine, instance) != OBJECT_HEAP)
        return g_strdup_printf("%s is given a pointer to %s, which is not on the heap",
                               failure->quoted, name);
    if (offset)
        return g_strdup_printf("%s is given a pointer to offset %" G_GINT64_FORMAT
                               " of %s, which has %" G_GUINT64_FORMAT " byte%s",
                               failure->quoted, offset, name, instance->size,
                               plural(instance->size));
    const char *pointer = pointer_name(failure);
    if (pointer && instance->callers_block)
        return g_strdup_printf("'%s' is freed twice", pointer);
    return pointer ? g_strdup_printf("'%s' is freed twice: it points to %s", pointer, name)
                   : g_strdup_printf("%s is freed twice", name);
}

static char *describe_leak(const struct failure *failure)
{
    uint64_t size = failure->machine->memory.instances[failure->machine->leaked].size;
    return g_strdup_printf("the block of %" G_GUINT64_FORMAT " byte%s that %s allocates %s", size,
                           plural(size), failure->quoted,
                           failure->check->kind == CHECK_LEAK
                               ? "is leaked: the last pointer to it is lost"
                               : "is not freed before the program ends");
}

static char *describe_target(const struct failure *failure, struct value pointer)
{
    return pointer.instance ? message_instance(failure->machine, instance_of(failure, pointer))
                            : g_strdup(pointer.low ? "a plain address" : "null");
}

static char *describe_pair(const struct failure *failure)
{
    g_autofree char *first = describe_target(failure, failure->first);
    g_autofree char *second = describe_target(failure, failure->second);
    if (failure->check->kind == CHECK_POINTER_COMPARE)
        return g_strdup_printf("%s relates pointers into different objects: %s and %s",
                               failure->quoted, first, second);
    return g_strdup_printf("the destination and source of %s overlap: offsets %" G_GINT64_FORMAT
                           " and %" G_GINT64_FORMAT " of %s",
                           failure->quoted, signed_offset(failure, failure->first),
                           signed_offset(failure, failure->second), first);
}

static char *describe(const struct failure *failure)
{
    const char *quoted = failure->quoted, *first = failure->first_text;
    switch ((enum check_kind)failure->check->kind) {
    case CHECK_ASSERT:
        return describe_assertion(failure);
    case CHECK_UNREACH_CALL:
        return g_strdup_printf("%s is called", quoted);
    case CHECK_UNREACH_LABEL:
        return g_strdup_printf("the label '%s' is reached", failure->subject);
    case CHECK_OVERFLOW:
        return describe_overflow(failure);
    case CHECK_DIVISION:
        return g_strdup_printf("%s divides %s%sby zero", quoted, first, *first ? " " : "");
    case CHECK_SHIFT:
        return describe_shift(failure);
    case CHECK_DEREFERENCE:
        return describe_dereference(failure);
    case CHECK_BOUNDS:
        return describe_bounds(failure);
    case CHECK_FREE:
        return describe_free(failure);
    case CHECK_LEAK:
    case CHECK_CLEANUP:
        return describe_leak(failure);
    case CHECK_UNINITIALISED:
        return g_strdup_printf("%s is read before it is initialised", quoted);
    case CHECK_FLOAT_CONVERSION:
        return g_strdup_printf("%s converts %s to an integer type that cannot hold it", quoted,
                               *first ? first : "a value");
    case CHECK_POINTER_COMPARE:
    case CHECK_OVERLAP:
        return describe_pair(failure);
    case CHECK_UNREACHABLE:
        return g_strdup("'__builtin_unreachable' is reached");
    case CHECK_ARRAY_LENGTH:
        return g_strdup_printf("the length of %s is %s, which is not positive", quoted, first);
    case CHECK_NONNULL:
        return g_strdup_printf("%s is given a null pointer where it requires a valid one", quoted);
    case CHECK_CLAUSE:
        return g_strdup_printf("%s does not hold", quoted);
    case CHECK_PRECONDITION:
        return g_strdup_printf("the call breaks %s", quoted);
    case CHECK_FRAME:
        return g_strdup_printf("what is written here is not allowed by %s", quoted);
    default:
        return g_strdup_printf("the check on %s fails", quoted);
    }
}

static const char *noun(enum check_kind kind)
{
    switch (kind) {
    case CHECK_DEREFERENCE:
        return "the access";
    case CHECK_BOUNDS:
    case CHECK_ARRAY_LENGTH:
        return "the array";
    case CHECK_UNINITIALISED:
        return "a value";
    default:
        return "the operation";
    }
}

static char *operand_text(const struct type *type, struct value value)
{
    return type->bits ? message_number(type, value_bits(value)) : g_strdup("");
}

char *message_failure(const struct interpreter *machine)
{
    const struct unit *unit = machine->unit;
    const variable_id *operands = machine_operation(machine)->operands;
    const struct check *check = unit_check(unit, machine->run.check);
    struct failure failure = {.machine = machine,
                              .unit = unit,
                              .check = check,
                              .subject = unit_string(unit, check->subject),
                              .first_type = unit_type_of(unit, operands[1]),
                              .second_type = unit_type_of(unit, operands[2]),
                              .first = machine->values[operands[1]],
                              .second = machine->values[operands[2]]};
    g_autofree char *first = failure.first_text = operand_text(failure.first_type, failure.first);
    g_autofree char *second = failure.second_text =
        operand_text(failure.second_type, failure.second);
    g_autofree char *quoted = failure.quoted =
        check->subject ? g_strdup_printf("'%s'", failure.subject) : g_strdup(noun(check->kind));
    return describe(&failure);
}

instance_id message_concerned(const struct interpreter *machine)
{
    enum check_kind kind = unit_check(machine->unit, machine->run.check)->kind;
    if (kind == CHECK_DEREFERENCE || kind == CHECK_FREE)
        return machine->values[machine_operation(machine)->operands[1]].instance;
    return machine->leaked;
}
