#include "plugin/shadow/openmp.h"

#include "cpplib.h"

namespace vouch
{

static bool had_openmp, had_openacc;
static std::set<tree> parallel_functions;

void openmp_switch_off()
{
    had_openmp = flag_openmp;
    had_openacc = flag_openacc;
    flag_openmp = flag_openmp_simd = flag_openacc = 0;
}

static void on_unknown_pragma(cpp_reader *reader, location_t)
{
    std::string space = (const char *)cpp_token_as_text(reader, cpp_get_token(reader));
    if ((had_openmp && space == "omp") || (had_openacc && space == "acc"))
        parallel_functions.insert(current_function_decl);
}

void openmp_watch()
{
    if (!had_openmp && !had_openacc)
        return;
    cpp_get_callbacks(parse_in)->def_pragma = on_unknown_pragma;
    if (had_openmp)
        cpp_define(parse_in, openmp_definition);
    if (had_openacc)
        cpp_define(parse_in, openacc_definition);
}

bool uses_openmp(tree function)
{
    return parallel_functions.count(function);
}

} // namespace vouch
