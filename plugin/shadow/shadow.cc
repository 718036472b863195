/* Runs the shadow compile: parse with barriers and keep every body; then instrument, gimplify and
   translate the functions that the unit needs; write the unit and exit. */
#include "plugin/shadow/shadow.h"

#include "plugin/shadow/annotations.h"
#include "plugin/shadow/barriers.h"
#include "plugin/shadow/instrument.h"
#include "plugin/shadow/macros.h"
#include "plugin/shadow/openmp.h"
#include "plugin/shadow/order.h"
#include "plugin/shadow/translate.h"
#include "plugin/compiler/trace.h"

#include "cgraph.h"
#include "context.h"
#include "diagnostic.h"
#include "gimplify.h"
#include "langhooks.h"
#include "opts.h"
#include "tree-nested.h"
#include "tree-pass.h"

namespace vouch
{

static const char *unit_path, *list_path;
static bool sees_more, prints_trace;
static void (*parse_file)();

static const pass_data translation_data = {GIMPLE_PASS, "*vouch", OPTGROUP_NONE, TV_NONE, 0, 0, 0,
                                           0,           0};

struct translation_pass : gimple_opt_pass {
    translation_pass() : gimple_opt_pass(translation_data, g)
    {
    }

    unsigned execute(::function *current) override
    {
        translate_function(current->decl);
        return 0;
    }
};

/* Options that only add code of GCC's own. They change once the predefined macros are set. */
static void drop_instrumentation()
{
    flag_sanitize = 0;
    flag_instrument_function_entry_exit = 0;
    flag_stack_reuse = SR_NONE;
    debug_nonbind_markers_p = 0;
    ignore_automatic_initialisation();
}

/* A declared library function keeps its type and attributes, but its calls are not evaluated. */
static void on_declaration(void *data, void *)
{
    tree declaration = (tree)data;
    if (sees_more && declaration && TREE_CODE(declaration) == FUNCTION_DECL &&
        is_normal_builtin(declaration) && !g_str_has_prefix(name_of(declaration), "__builtin_") &&
        !g_str_has_prefix(name_of(declaration), "__sync_") &&
        !g_str_has_prefix(name_of(declaration), "__atomic_"))
        keep_from_folding(declaration);
}

static void on_declaration_end(void *declaration, void *)
{
    if (declaration)
        annotations_note_declaration((tree)declaration);
    on_declaration(declaration, NULL);
}

/* GCC moves a function into the system header that declares it, even if the user defines it. */
static std::map<tree, location_t> definition_places; /* by name */

static void restore_definition_places()
{
    for (tree function : defined_functions())
        if (DECL_IN_SYSTEM_HEADER(function) && definition_places.count(DECL_NAME(function)))
            DECL_SOURCE_LOCATION(function) = definition_places[DECL_NAME(function)];
}

static void on_function_start(void *function, void *)
{
    if (!current_function_decl)
        definition_places[DECL_NAME((tree)function)] = DECL_SOURCE_LOCATION((tree)function);
    annotations_note_definition((tree)function);
    drop_instrumentation();
    on_declaration(function, NULL);
    TREE_USED(builtin_decl_explicit(BUILT_IN_CONSTANT_P)) = 0;
}

/* The body waits, with its loops unlowered, until the effects of all functions are known. */
static void on_function_parsed(void *data, void *)
{
    tree function = (tree)data, parsed = DECL_SAVED_TREE(function);
    cgraph_node *node = cgraph_node::get(function);
    if (node && first_nested_function(node))
        parsed = opaque_body(function, "a nested function");
    else if (uses_openmp(function))
        parsed = opaque_body(function, "OpenMP");
    else if (TREE_USED(builtin_decl_explicit(BUILT_IN_CONSTANT_P)) && !constant_p_is_faithful())
        parsed = opaque_body(function, "__builtin_constant_p");
    define_function(function, annotations_settle(function, parsed));
    DECL_SAVED_TREE(function) = build_empty_stmt(UNKNOWN_LOCATION);
}

static void translate(tree function, opt_pass *pass)
{
    push_cfun(DECL_STRUCT_FUNCTION(function));
    drop_instrumentation();
    optimize = 0;
    input_location = DECL_SOURCE_LOCATION(function);
    DECL_SAVED_TREE(function) = instrument_body(body_of(function));
    c_genericize(function);
    gimplify_function_tree(function);
    if (!seen_error())
        execute_one_pass(pass);
    pop_cfun();
}

static void describe_target(unit_header &header)
{
    g_autofree char *contents = NULL;
    gsize length = 0;
    header.source = unit_add_string(the_unit, in_fnames[0]);
    if (g_file_test(in_fnames[0], G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(in_fnames[0], &contents, &length, NULL)) {
        g_autofree char *hash =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)contents, length);
        header.source_hash = add_text(hash);
    }
    header.pointer_bits = TYPE_PRECISION(ptr_type_node);
    header.long_bits = TYPE_PRECISION(long_integer_type_node);
    header.int_bits = TYPE_PRECISION(integer_type_node);
    header.flags = (flag_signed_char ? UNIT_CHAR_IS_SIGNED : 0) | (flag_hosted ? UNIT_HOSTED : 0);
}

static void write_unit()
{
    the_unit->header.notes = unit_add_list(the_unit, unit_notes().data(), unit_notes().size());
    GBytes *bytes = unit_serialise(the_unit);
    gsize size;
    const void *data = g_bytes_get_data(bytes, &size);
    FILE *file = fopen(unit_path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file))
        fatal_error(UNKNOWN_LOCATION, "vouch: cannot write %qs: %m", unit_path);
}

static void write_file_list()
{
    GPtrArray *files = trace_files();
    GString *list = g_string_new(NULL);
    for (guint index = 0; index < files->len; index++)
        g_string_append_c(g_string_append(list, (const char *)files->pdata[index]), '\0');
    if (!g_file_set_contents_full(list_path, list->str, list->len, G_FILE_SET_CONTENTS_NONE, 0600,
                                  NULL))
        fatal_error(UNKNOWN_LOCATION, "vouch: cannot write %qs", list_path);
}

static void compile()
{
    if (BYTES_BIG_ENDIAN)
        fatal_error(UNKNOWN_LOCATION, "vouch: big-endian targets are not supported");
    if (TYPE_PRECISION(integer_type_node) != 32 || (POINTER_SIZE != 32 && POINTER_SIZE != 64))
        fatal_error(UNKNOWN_LOCATION, "vouch: only ILP32 and LP64 targets are supported");
    the_unit = unit_new();
    describe_target(the_unit->header);
    ignore_excess_precision();
    ignore_precompiled_headers();
    if (sees_more)
        macros_start();
    annotations_start();
    openmp_watch();
    barriers_start();
    trace_start();
    trace_watch_time();
    parse_file();
    barriers_stop();
    if (seen_error())
        return;

    const char *trace = trace_finish();
    bitmap_obstack_initialize(NULL);
    restore_definition_places();
    add_own_symbols();
    annotations_add_symbols();
    summarise_effects(defined_functions());
    translation_pass pass;
    while (tree function = next_untranslated_function())
        translate(function, &pass);
    if (seen_error())
        exit(FATAL_EXIT_CODE);
    annotations_finish();
    write_unit();
    if (list_path)
        write_file_list();
    if (prints_trace)
        fputs(trace, stdout);
    fflush(NULL);
    _exit(SUCCESS_EXIT_CODE);
}

} // namespace vouch

void shadow_start(const char *plugin_name, const char *unit_path, bool keep_asserts,
                  bool prints_trace, const char *list_path)
{
    vouch::unit_path = unit_path;
    vouch::list_path = list_path;
    vouch::prints_trace = prints_trace;
    vouch::sees_more = keep_asserts;
    /* The plugin's tables hold trees, and the process is short-lived: never collect. */
    param_ggc_min_heapsize = INT_MAX;
    vouch::openmp_switch_off();
    vouch::parse_file = lang_hooks.parse_file;
    lang_hooks.parse_file = vouch::compile;
    register_callback(plugin_name, PLUGIN_FINISH_DECL, vouch::on_declaration_end, NULL);
    register_callback(plugin_name, PLUGIN_START_PARSE_FUNCTION, vouch::on_function_start, NULL);
    register_callback(plugin_name, PLUGIN_PRE_GENERICIZE, vouch::on_function_parsed, NULL);
}
