/* Every difference between the GCC releases that Vouch builds for. No other file tests a version.
 */
#ifndef VOUCH_PLUGIN_COMPILER_VERSIONS_H
#define VOUCH_PLUGIN_COMPILER_VERSIONS_H

#define INCLUDE_MEMORY
#define INCLUDE_STRING
#include "gcc-plugin.h"
#include "bversion.h"
#include "tree.h"
#include "internal-fn.h"
#include "c-family/c-common.h"
#include "diagnostic.h"

#if BUILDING_GCC_MAJOR >= 15
#include "simple-diagnostic-path.h"
#else
#include "diagnostic-path.h"
#endif

#if BUILDING_GCC_MAJOR < 15
#define gimple_asm_basic_p gimple_asm_input_p
#endif

const char *const openmp_definition =
    BUILDING_GCC_MAJOR >= 16 ? "_OPENMP=202111" : "_OPENMP=201511";
const char *const openacc_definition = "_OPENACC=201711";

const bool has_embed_directive = BUILDING_GCC_MAJOR >= 15;

/* The events under a diagnostic. */
struct event_path {
    pretty_printer printer;
#if BUILDING_GCC_MAJOR >= 16
    tree_logical_location_manager functions;
    simple_diagnostic_path events{functions, &printer};
#else
    simple_diagnostic_path events{&printer};
#endif
};

inline bool &shows_source_lines()
{
#if BUILDING_GCC_MAJOR >= 16
    return global_dc->get_source_printing_options().enabled;
#elif BUILDING_GCC_MAJOR >= 14
    return global_dc->m_source_printing.enabled;
#else
    return global_dc->show_caret;
#endif
}

/* Sets what -Werror does, and gives the earlier setting. */
inline bool make_warnings_errors(bool are_errors)
{
#if BUILDING_GCC_MAJOR >= 14
    bool were_errors = global_dc->warning_as_error_requested_p();
    global_dc->set_warning_as_error_requested(are_errors);
#else
    bool were_errors = global_dc->warning_as_error_requested;
    global_dc->warning_as_error_requested = are_errors;
#endif
    return were_errors;
}

/* One element of an initialiser may stand for a run of bytes. Any other gives none. */
inline std::string run_of_bytes(ATTRIBUTE_UNUSED const_tree element)
{
#if BUILDING_GCC_MAJOR >= 15
    if (TREE_CODE(element) == RAW_DATA_CST)
        return std::string(RAW_DATA_POINTER(element), RAW_DATA_LENGTH(element));
#endif
    return "";
}

inline bool is_bit_precise(ATTRIBUTE_UNUSED const_tree type)
{
#if BUILDING_GCC_MAJOR >= 14
    return TREE_CODE(type) == BITINT_TYPE;
#else
    return false;
#endif
}

/* Under the counted_by attribute, a call wraps the array's address and yields it. */
inline bool only_notes_a_size(ATTRIBUTE_UNUSED internal_fn function)
{
#if BUILDING_GCC_MAJOR >= 15
    return function == IFN_ACCESS_WITH_SIZE;
#else
    return false;
#endif
}

inline void ignore_automatic_initialisation()
{
#if BUILDING_GCC_MAJOR >= 12
    flag_auto_var_init = AUTO_INIT_UNINITIALIZED;
#endif
}

#endif
