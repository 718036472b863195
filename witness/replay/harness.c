#include "witness/replay/harness.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

#include "analysis/system/resource.h"

EMBED(replay_runtime, "witness/runtime/runtime.c");
EMBED(replay_caller, "witness/runtime/caller.c");
EMBED(replay_streams, "witness/runtime/streams.c");

enum {
    BYTES_OF_UNSIZED_OBJECT = 1 << 16
};

const char *harness_spelling(const struct type *type)
{
    static const char *const integers[][2] = {{"unsigned char", "signed char"},
                                              {"unsigned short", "short"},
                                              {"unsigned", "int"},
                                              {"unsigned long long", "long long"},
                                              {"unsigned __int128", "__int128"}};
    if (type->kind == TYPE_POINTER)
        return "void *";
    if (type->kind == TYPE_FLOAT)
        return type->bits == 32 ? "float" : "double";
    if (type->kind != TYPE_INTEGER)
        return "int";
    if (type->bits == 1)
        return "_Bool";
    return integers[g_bit_storage((type->bits - 1) >> 2) - 1][type->is_signed != 0];
}

static bool is_among(const char *name, const char *const *names)
{
    return g_strv_contains(names, name);
}

/* The library's other functions have effects that a stand-in would lose. */
static bool only_returns_input(const char *name)
{
    return is_among(name, (const char *[]){"rand", "random", "lrand48", "mrand48", "drand48",
                                           "getchar", "getc", "fgetc", "getchar_unlocked",
                                           "getc_unlocked", "clock", "getpid", NULL});
}

static bool is_provided(const char *name)
{
    static const char *const libraries[] = {LIBC_SO, LIBM_SO};
    bool found = g_str_has_prefix(name, "__builtin_") ||
                 !g_regex_match_simple("^[\\w$]+$", name, 0, 0) ||
                 is_among(name, (const char *[]){"alloca", "atexit", "at_quick_exit", NULL});
    for (size_t index = 0; !found && index < G_N_ELEMENTS(libraries); index++) {
        void *library = dlopen(libraries[index], RTLD_LAZY);
        found = library && dlsym(library, name);
        if (library)
            dlclose(library);
    }
    return found;
}

/* One use of the runtime's FEED or FILL for each such feed. */
static void write_feeds(GString *text, const struct plan *plan, enum feed_kind kind,
                        const char *name, const char *opening)
{
    for (unsigned index = 0; index < plan->feeds->len; index++) {
        const struct feed *feed = plan->feeds->pdata[index];
        if (feed->kind != kind || !g_str_equal(feed->name, name))
            continue;
        g_autofree char *values = feed_list(feed);
        g_string_append_printf(text, "    %s, called_from(caller, %u, %u), %s);\n", opening,
                               feed->place.line, feed->place.line ? feed->last_line : G_MAXUINT32,
                               values);
    }
}

static void write_malloc(GString *text, const struct plan *plan)
{
    g_string_append(text, "\nvoid *__wrap_malloc(size_t size)\n{\n    void *caller = CALLER, "
                          "*block = allocation_fails(caller) ? NULL : __real_calloc(1, size);\n");
    write_feeds(text, plan, FEED_BLOCK, "malloc", "FILL(block, size");
    g_string_append(text, "    return without_room_if_empty(block, size);\n}\n");
}

static void write_input_body(GString *text, const struct plan *plan, enum feed_kind kind,
                             const char *name, const char *type)
{
    g_autofree char *opening = g_strconcat("FEED(", type, NULL);
    if (kind == FEED_CALL)
        g_string_append(text, "    void *caller = CALLER;\n");
    write_feeds(text, plan, kind, name, opening);
    g_string_append(text, "    run_out_of_values();\n    return 0;\n");
}

static void write_streams(GString *text, const struct plan *plan)
{
    g_string_append_printf(text, "\n%s\nstatic long long next_number(void *caller)\n{\n",
                           replay_streams);
    write_input_body(text, plan, FEED_STREAM, "stdin", "long long");
    g_string_append(text, "}\n");
}

/* The body of a function to which SV-COMP or the C library gives a meaning, or NULL. */
static const char *conventional_body(const struct plan *plan, const char *name)
{
    if (plan_is_error_function(plan, name))
        return "vouch_replay_fail(CALLER, \"the error function is called\");";
    if (is_among(name, (const char *[]){"__assert_fail", "__assert_perror_fail", "__assert", NULL}))
        return "vouch_replay_fail(CALLER, \"the assertion fails\");";
    if (is_among(name, (const char *[]){"assert", "__VERIFIER_assert", NULL}))
        return "if (!holds)\n        vouch_replay_fail(CALLER, \"the assertion fails\");";
    if (g_str_equal(name, "__VERIFIER_assume"))
        return "if (!holds)\n        _exit(EXIT_SUCCESS);";
    if (is_among(name, (const char *[]){"reach_error", "__VERIFIER_error", NULL}))
        return "abort();";
    return NULL;
}

static void write_function(GString *text, const struct plan *plan, const struct function *function)
{
    const char *name = unit_string(plan->unit, function->name);
    const char *body = conventional_body(plan, name);
    if (body) {
        g_string_append_printf(text, "\nSTAND_IN(void, %s, (int holds))\n{\n    %s\n}\n", name,
                               body);
        return;
    }
    if (is_provided(name) && !(only_returns_input(name) && plan_find_feed(plan, FEED_CALL, name)))
        return;
    const char *type = harness_spelling(unit_type(plan->unit, function->result_type));
    g_string_append_printf(text, "\nSTAND_IN(%s, %s, (void))\n{\n", type, name);
    if (function->flags & FUNCTION_NORETURN)
        g_string_append(text, "    exit(EXIT_SUCCESS);\n");
    else if (function->result_type)
        write_input_body(text, plan, FEED_CALL, name, type);
    else
        g_string_append(text, "    return 0;\n");
    g_string_append(text, "}\n");
}

static const char *first_value(const struct plan *plan, enum feed_kind kind, string_id name,
                               const char *otherwise)
{
    const struct feed *feed = plan_find_feed(plan, kind, unit_string(plan->unit, name));
    return feed ? feed->values->pdata[0] : otherwise;
}

static void write_globals(GString *text, const struct plan *plan)
{
    const struct unit *unit = plan->unit;
    FOR_EACH(struct variable, variable, unit->variables) {
        const char *name = unit_string(unit, variable->name);
        if (variable->storage == STORAGE_GLOBAL && variable->linkage & LINKAGE_UNDEFINED &&
            !is_provided(name))
            g_string_append_printf(text, "\n%s stand_in_%s __asm__(\"%s\") = %s;\n",
                                   harness_spelling(unit_type(unit, variable->type)), name, name,
                                   first_value(plan, FEED_GLOBAL, variable->name, "0"));
    }
    FOR_EACH(struct object, object, unit->objects) {
        const char *name = unit_string(unit, object->name);
        if (object->kind == OBJECT_STATIC && object->linkage & LINKAGE_UNDEFINED &&
            !is_provided(name))
            g_string_append_printf(
                text, "\n_Alignas(64) char stand_in_%s[%" G_GUINT64_FORMAT "] __asm__(\"%s\");\n",
                name, object->size ?: BYTES_OF_UNSIZED_OBJECT, name);
    }
}

/* Writes nothing when the witness has no such list. */
static bool write_list(GString *text, const struct plan *plan, const char *prefix, const char *name,
                       const char *opening, const char *closing)
{
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    const struct feed *feed = plan_find_feed(plan, FEED_CALLER, whole);
    g_autofree char *numbers = feed ? feed_list(feed) : NULL;
    if (feed)
        g_string_append_printf(text, "%s%s%s", opening, numbers, closing);
    return feed;
}

static void write_given_global(GString *text, const struct plan *plan, string_id symbol,
                               uint32_t linkage)
{
    const char *name = unit_string(plan->unit, symbol);
    g_autofree char *opening = g_strdup_printf(
        "    extern char given_%s[] __asm__(\"%s\");\n    place_values(given_%s, NUMBERS(", name,
        name, name);
    if (linkage && !(linkage & LINKAGE_UNDEFINED && is_provided(name)))
        write_list(text, plan, "__in_", name, opening, "));\n");
}

static void write_earlier_call(GString *text, const struct plan *plan,
                               const struct function *function)
{
    const struct unit *unit = plan->unit;
    const char *name = unit_string(unit, function->name);
    if (!function->entry || !write_list(text, plan, "__earlier_", name,
                                        "    {\n        struct numbers given = NUMBERS(", ");\n"))
        return;
    g_autoptr(GString) types = g_string_new(function->parameters.count ? "" : "void");
    g_autoptr(GString) values = g_string_new(NULL);
    for (uint32_t index = 0; index < function->parameters.count; index++) {
        const struct type *type =
            unit_type_of(unit, unit_list_item(unit, function->parameters, index));
        g_string_append_printf(types, "%s%s", index ? ", " : "", harness_spelling(type));
        g_string_append_printf(values, "%s%s(given.items[%u])", index ? ", " : "",
                               type->kind == TYPE_POINTER ? "CALLER_POINTER" : "", index + 1);
    }
    g_string_append_printf(text,
                           "        void earlier_%s(%s) __asm__(\"%s\");\n        if (given.count "
                           "> %u)\n            earlier_%s(%s);\n    }\n",
                           name, types->str, name, function->parameters.count, name, values->str);
}

static void write_caller(GString *text, const struct plan *plan)
{
    if (!plan_find_feed(plan, FEED_CALLER, NULL))
        return;
    if (!write_list(text, plan, "__blocks", "", "    make_blocks(NUMBERS(", "));\n"))
        g_string_append(text, "    make_blocks((struct numbers){0});\n");
    write_list(text, plan, "__contents", "", "    place_values(NULL, NUMBERS(", "));\n");
    write_list(text, plan, "__answers", "", "    caller_answers = NUMBERS(", ");\n");
    write_list(text, plan, "__allocations", "", "    caller_allocations = NUMBERS(", ");\n");
    FOR_EACH(struct variable, variable, plan->unit->variables)
        write_given_global(text, plan, variable->name, variable->linkage);
    FOR_EACH(struct object, object, plan->unit->objects)
        if (object->kind == OBJECT_STATIC)
            write_given_global(text, plan, object->name, object->linkage);
    FOR_EACH(struct function, function, plan->unit->functions)
        write_earlier_call(text, plan, function);
}

static variable_id entry_parameter(const struct plan *plan, uint32_t index)
{
    struct span parameters = unit_function(plan->unit, plan->entry)->parameters;
    return index < parameters.count ? unit_list_item(plan->unit, parameters, index) : 0;
}

static void write_call_of_main(GString *text, const struct plan *plan)
{
    string_id count = unit_variable(plan->unit, entry_parameter(plan, 0))->name;
    g_string_append_printf(text,
                           "    int __real_main(int, char **, char **);\n"
                           "    int count = %s;\n"
                           "    __real_main(count, empty_arguments(count), (char *[]){NULL});\n",
                           first_value(plan, FEED_PARAMETER, count, "1"));
}

static void write_call(GString *text, const struct plan *plan, const char *name)
{
    g_autoptr(GString) types = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    for (uint32_t index = 0; entry_parameter(plan, index); index++) {
        const struct variable *parameter = unit_variable(plan->unit, entry_parameter(plan, index));
        const struct type *type = unit_type(plan->unit, parameter->type);
        const char *separator = index ? ", " : "";
        const char *value = first_value(plan, FEED_PARAMETER, parameter->name, NULL);
        /* An address in a witness only says that the pointer is not null. */
        if (type->kind == TYPE_POINTER && g_strcmp0(value, "0") != 0)
            value = "zeroed_block()";
        g_string_append_printf(types, "%s%s", separator, harness_spelling(type));
        g_string_append(values, separator);
        if (!write_list(values, plan, "__argument_", unit_string(plan->unit, parameter->name),
                        "CALLER_POINTER((", "))"))
            g_string_append(values, value ?: "0");
    }
    g_string_append_printf(text, "    void entry(%s) __asm__(\"%s\");\n    entry(%s);\n",
                           types->len ? types->str : "void", name, values->str);
}

static void write_entry(GString *text, const struct plan *plan)
{
    const char *name = unit_string(plan->unit, unit_function(plan->unit, plan->entry)->name);
    g_string_append(text, "\nstatic void run_entry(void)\n{\n");
    write_caller(text, plan);
    if (plan->calls)
        g_string_append(text, plan->calls);
    else if (g_str_equal(name, "main"))
        write_call_of_main(text, plan);
    else
        write_call(text, plan, name);
    g_string_append(text, "}\n");
}

static void write_sanitizer_options(GString *text, uint32_t properties)
{
    bool cleanup = properties & PROPERTY_VALID_MEMCLEANUP;
    bool watches_memory = properties & (PROPERTY_VALID_DEREF | PROPERTY_OVERLAP);
    g_string_append_printf(
        text,
        "\nconst char *__asan_default_options(void)\n{\n"
        "    return "
        "\"detect_leaks=%d:detect_invalid_pointer_pairs=2:allocator_may_return_null=1:\"\n"
        "           \"detect_stack_use_after_return=%d:replace_intrin=%d\";\n}\n",
        cleanup || properties & PROPERTY_VALID_MEMTRACK, watches_memory, watches_memory);
    if (cleanup)
        g_string_append(text, "\nconst char *__lsan_default_options(void)\n{\n"
                              "    return \"use_globals=0:use_stacks=0:use_registers=0\";\n}\n");
}

char *harness_text(const struct plan *plan)
{
    GString *text = g_string_new(replay_runtime);
    g_string_append_printf(text, "\n%s", replay_caller);
    g_string_append(text, "\n/* The rest comes from the witness. */\n");
    write_sanitizer_options(text, plan->options->properties);
    write_malloc(text, plan);
    if (plan_find_feed(plan, FEED_STREAM, NULL))
        write_streams(text, plan);
    write_globals(text, plan);
    FOR_EACH(struct function, function, plan->unit->functions)
        if (lacks_body(function))
            write_function(text, plan, function);
    write_entry(text, plan);
    return g_string_free(text, FALSE);
}

void harness_add_link_flags(GStrvBuilder *command, const struct plan *plan)
{
    g_strv_builder_add_many(command, "-Wl,--wrap=main,--wrap=malloc,--wrap=calloc,--wrap=realloc",
                            "-lm", NULL);
    if (plan_find_feed(plan, FEED_STREAM, NULL))
        g_strv_builder_add(command, "-Wl,--wrap=fgets,--wrap=fread,--wrap=read,--wrap=scanf,"
                                    "--wrap=fscanf,--wrap=__isoc99_scanf,--wrap=__isoc99_fscanf");
}
