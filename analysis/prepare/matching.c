/* Which model, if any, stands for a called function. */
#include <string.h>

#include "analysis/prepare/library.h"
#include "analysis/prepare/standard.h"

/* GCC needs these four even of a freestanding environment. */
bool library_is_standard(const struct call *call)
{
    return call->preparation->library &&
           (call->out->unit->header.flags & UNIT_HOSTED ||
            is_among(call_name(call), " memcpy memmove memset memcmp "));
}

/* These are glibc's and newlib's names. */
bool library_reads_errno(const struct unit *unit)
{
    return unit_find_function(unit, "__errno_location") || unit_find_function(unit, "__errno");
}

/* Types such as off_t are wider under some flags than in the models. */
bool library_model_fits(const struct call *call, function_id function)
{
    const struct unit *models = library_models(call->preparation->library), *unit = call->out->unit;
    const struct function *model = unit_function(models, function);
    const struct function *callee = unit_function(unit, call->callee);
    if (call->count != model->parameters.count ||
        (callee->flags ^ model->flags) & FUNCTION_RETURNS_OBJECT ||
        (model->result_type &&
         unit_type(unit, callee->result_type)->bits > unit_type(models, model->result_type)->bits))
        return false;
    for (uint32_t index = 0; index < call->count; index++) {
        variable_id parameter = unit_list_item(models, model->parameters, index);
        if ((unit_type_of(models, parameter)->kind == TYPE_FLOAT) !=
            (unit_type_of(unit, call->arguments[index])->kind == TYPE_FLOAT))
            return false;
    }
    return true;
}

static function_id find_model(const struct call *call, const char *prefix, const char *name)
{
    const struct unit *models = library_models(call->preparation->library);
    g_autofree char *full_name = g_strconcat(prefix, name, NULL);
    return unit_find_function(models, full_name);
}

/* ISO C leaves POSIX's names to programs, so those count only when a system header declares them.
 */
function_id library_model_for(const struct call *call)
{
    if (!call->preparation->library)
        return 0;
    const char *name = call_name(call);
    bool is_builtin = g_str_has_prefix(name, "__builtin_");
    if (is_builtin)
        name += strlen("__builtin_");
    else if (!library_is_standard(call))
        return 0;
    function_id model = is_builtin ? find_model(call, "builtin_", name) : 0;
    if (!model)
        model = find_model(call, "iso_", name);
    if (!model && (is_builtin || call->preparation->options->svcomp ||
                   unit_function(call->out->unit, call->callee)->flags & FUNCTION_SYSTEM))
        model = find_model(call, "posix_", name);
    return model;
}
