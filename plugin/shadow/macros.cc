#include "plugin/shadow/macros.h"

#include "plugin/shadow/gcc.h"

#include "langhooks.h"

namespace vouch
{

static bool has_macros;
static void (*original_define)(cpp_reader *, location_t, cpp_hashnode *);

static cpp_hashnode *macro_named(const char *name)
{
    return CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(get_identifier(name)));
}

static void on_define(cpp_reader *reader, location_t location, cpp_hashnode *macro)
{
    if (original_define)
        original_define(reader, location, macro);
    if (macro == macro_named("assert") && cpp_macro_p(macro_named("NDEBUG")) &&
        in_system_header_at(location))
        macro->value.macro = macro_named("__vouch_assert")->value.macro;
}

static void declare(const char *name, tree type)
{
    add_builtin_function(name, type, 0, NOT_BUILT_IN, NULL, NULL_TREE);
}

bool constant_p_is_faithful()
{
    return has_macros || !optimize;
}

void ignore_precompiled_headers()
{
    cpp_get_callbacks(parse_in)->valid_pch = NULL;
}

void macros_start()
{
    if (cpp_get_options(parse_in)->preprocessed)
        return;
    has_macros = true;
    tree gives_truth = build_function_type_list(integer_type_node, NULL_TREE);
    declare("__vouch_constant_p", gives_truth);
    declare("__vouch_ghost_start", gives_truth);
    declare("__vouch_ghost_assert", build_function_type_list(void_type_node, integer_type_node,
                                                             const_ptr_type_node, NULL_TREE));
    cpp_define(parse_in, "__vouch_assert(claim)=(__vouch_ghost_start() ? "
                         "__vouch_ghost_assert((claim) ? 1 : 0, #claim) : (void)0)");
    if (optimize)
        cpp_define(parse_in, "__builtin_constant_p(...)="
                             "(__builtin_constant_p(__VA_ARGS__) ? 1 : __vouch_constant_p())");
    cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
    original_define = callbacks->define;
    callbacks->define = on_define;
}

} // namespace vouch
