#include "analysis/linking/seal.h"

#include "analysis/prepare/standard.h"

/* Beyond ISO C, but as sure to look up no symbol. */
static const char plain_functions[] =
    " _Exit _exit _setjmp abort abs access close dup dup2 exit fdopen fileno fstat fsync ftruncate "
    "getline getopt getpid isatty labs llabs lseek mkdir nanosleep open pipe read setjmp sleep "
    "stat "
    "strcasecmp strdup strncasecmp strndup strnlen unlink usleep write ";
static const char plain_variables[] = " stdin stdout stderr optarg opterr optind optopt environ ";

static bool is_library_name(const char *name)
{
    return standard_has_function(name) || standard_is_long_jump(name) ||
           is_among(name, plain_functions);
}

static bool lets_others_in(const struct unit *unit, const struct function *function)
{
    const char *name = unit_string(unit, function->name);
    if (function->linkage & LINKAGE_DEFINES)
        return is_library_name(name);
    return function->linkage & LINKAGE_UNDEFINED &&
           !(function->flags & FUNCTION_SYSTEM &&
             (is_library_name(name) || g_str_has_prefix(name, "__")));
}

static bool is_foreign(const struct unit *unit, string_id name, uint32_t linkage)
{
    return linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK) &&
           !is_among(unit_string(unit, name), plain_variables);
}

static bool is_self_contained(const struct unit *unit)
{
    FOR_EACH(const struct function, function, unit->functions)
        if (lets_others_in(unit, function) || function->linkage & LINKAGE_WEAK)
            return false;
    FOR_EACH(const struct variable, variable, unit->variables)
        if (is_foreign(unit, variable->name, variable->linkage))
            return false;
    FOR_EACH(const struct object, object, unit->objects)
        if (object->kind == OBJECT_STATIC && is_foreign(unit, object->name, object->linkage))
            return false;
    return true;
}

void seal_program(struct unit *unit)
{
    function_id main_function = unit_find_function(unit, "main");
    if (!unit_function(unit, main_function)->entry || !is_self_contained(unit))
        return;
    FOR_EACH_ID(id, unit->functions) {
        struct function *function = unit_function(unit, id);
        if (id != main_function && function->linkage & LINKAGE_DEFINES &&
            *unit_string(unit, function->name) != '_')
            function->linkage = unit_object(unit, function->address)->linkage = 0;
    }
}
