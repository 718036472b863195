#include "analysis/pipeline/prepare.h"

#include "analysis/contracts/contracts.h"
#include "analysis/modules/invariants.h"
#include "analysis/prepare/library.h"

static GArray *find_read_variables(const struct unit *unit)
{
    GArray *is_read =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(bool)), unit->variables->len);
    FOR_EACH(const struct operation, operation, unit->operations)
        for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
            g_array_index(is_read, bool, operation->operands[index]) = true;
    FOR_EACH(const struct operation, operation, unit->operations)
        for (uint32_t index = 0; index < operation->arguments.count; index++)
            g_array_index(is_read, bool, unit_list_item(unit, operation->arguments, index)) = true;
    return is_read;
}

static void assume_if(const struct preparation *preparation, bool applies, const char *text)
{
    if (applies)
        g_ptr_array_add(preparation->program->assumptions, g_strdup(text));
}

static void list_assumptions(const struct preparation *preparation)
{
    const struct options *options = preparation->options;
    uint32_t reliances = preparation->reliances;
    assume_if(preparation, true, "no thread or signal handler from another file interferes");
    assume_if(preparation, true, "undefined behaviour that has no selected check is absent");
    assume_if(preparation, options->svcomp,
              "allocation never fails, and a function without a body only returns a value");
    assume_if(preparation, !options->svcomp,
              "memory from a caller, or within reach of a function without a body, is initialised");
    assume_if(preparation, reliances & RELIES_ON_MODELS,
              "the C library behaves as its models do, in the \"C\" locale");
    assume_if(preparation, reliances & RELIES_ON_ATTRIBUTES,
              "functions without a body keep the promises of their attributes");
    assume_if(preparation, reliances & RELIES_ON_CALL_TYPES,
              "a call through a pointer passes every argument that its target takes");
}

static void build_start_harnesses(struct preparation *preparation)
{
    bool starts_anywhere = preparation->options->svcomp && preparation->options->entries;
    FOR_EACH(struct entry_point, entry, preparation->program->entries)
        if (entry->function == preparation->main || starts_anywhere)
            entry->harness = build_start_harness(preparation, entry->function);
}

static function_id build_call_harness(struct preparation *preparation, function_id function,
                                      const GArray *hidden)
{
    struct emitter out = begin_call_harness(preparation, function, hidden);
    enum origin origin = preparation->options->svcomp ? ORIGIN_INPUT : ORIGIN_OUTSIDE;
    g_autofree variable_id *arguments = any_arguments(&out, function, origin);
    contracts_assume(preparation, &out, function, arguments);
    emit_stop(&out, ENDING_PAUSE, emit_entry_call(&out, function, arguments));
    return out.function;
}

static void build_call_harnesses(struct preparation *preparation)
{
    struct program *program = preparation->program;
    g_autoptr(GArray) hidden = find_exposure(preparation);
    FOR_EACH(struct entry_point, entry, program->entries)
        if (!entry->harness) {
            entry->harness = build_call_harness(preparation, entry->function, hidden);
            contracts_add_probes(preparation, entry->function, hidden);
        }
    g_array_set_size(program->named_outside, program->unit->variables->len);
    g_array_set_size(program->written_by_callbacks, program->unit->variables->len);
    g_array_set_size(program->exposed_objects, program->unit->objects->len);
    /* A witness starts with the run, whatever was called before it. */
    g_array_index(program->written_by_callbacks, bool, preparation->witness_state) = false;
}

static void remove_unreached_bodies(const struct program *program)
{
    g_autofree bool *reached = g_new0(bool, program->unit->functions->len);
    FOR_EACH(struct entry_point, entry, program->entries)
        mark_call_graph(program->unit, entry->harness, reached);
    if (program->contracts)
        FOR_EACH(struct probe, probe, program->contracts->probes)
            mark_call_graph(program->unit, probe->harness, reached);
    FOR_EACH_ID(function, program->unit->functions)
        if (!reached[function])
            unit_function(program->unit, function)->entry = 0;
}

/* Small numbers of either sign are marks, as MAP_FAILED is. */
static bool names_fixed_address(const struct unit *unit)
{
    FOR_EACH(const struct variable, variable, unit->variables)
        if (unit_type(unit, variable->type)->kind == TYPE_POINTER && !variable->value_object &&
            ABS(wide_sign_extend(variable->value_low, unit->header.pointer_bits)) >=
                NULL_PAGE_BYTES)
            return true;
    return false;
}

static void run_steps(struct preparation *preparation)
{
    const struct unit *unit = preparation->unit;
    contracts_start(preparation);
    find_library_habits(preparation);
    preparation->program->has_devices = !preparation->options->svcomp && names_fixed_address(unit);
    function_id source_functions = unit->functions->len;
    for (function_id function = 1; function < source_functions; function++)
        lower_calls(preparation, function);
    build_start_harnesses(preparation);
    allow_for_aliases(preparation);
    FOR_EACH_ID(function, unit->functions)
        select_checks(preparation, function);
    confine_checks(preparation);
    add_callback_entries(preparation);
    contracts_weave(preparation);
    tidy_functions(preparation);
    allow_for_rounding_modes(preparation);
    allow_for_concurrency(preparation);
    assume_module_invariants(preparation);
    build_call_harnesses(preparation);
    list_selected_checks(preparation);
    remove_unreached_bodies(preparation->program);
    list_assumptions(preparation);
}

struct program *prepare(struct unit *unit, const struct unit *library,
                        const struct options *options, GError **error)
{
    function_id main_function = unit_find_function(unit, "main");
    struct preparation preparation = {
        .unit = unit,
        .options = options,
        .program = program_new(unit),
        .base = emitter_new(unit),
        .library = library_new(library, unit),
        .main = unit_function(unit, main_function)->entry ? main_function : 0,
        .address_taken = find_address_taken(unit),
        .is_read = find_read_variables(unit),
        .stray_calls = g_array_new(FALSE, FALSE, sizeof(struct stray_call)),
        .concurrent = g_array_new(FALSE, TRUE, sizeof(function_id))};
    if (choose_entries(&preparation, error))
        run_steps(&preparation);
    else
        g_clear_pointer(&preparation.program, program_free);
    library_free(preparation.library);
    g_array_unref(preparation.address_taken);
    g_array_unref(preparation.is_read);
    g_array_unref(preparation.stray_calls);
    g_array_unref(preparation.concurrent);
    return preparation.program;
}
