#include "plugin/invocation.h"

#include "gcc-plugin.h"
#include "options.h"
#include "opts.h"
#include "toplev.h"

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(text, *prefixes))
            return true;
    return false;
}

/* Options that write files, talk to the user or load plugins. None changes the program. */
static bool is_left_out(const cl_decoded_option &option)
{
    static const char *const prefixes[] = {"-M",
                                           "-d",
                                           "-g",
                                           "-aux-info",
                                           "-fdump-",
                                           "-fopt-info",
                                           "-fplugin",
                                           "-fanalyzer",
                                           "-fdiagnostics-",
                                           "-fno-diagnostics-",
                                           "-fstack-usage",
                                           "-fcallgraph-info",
                                           "-ftest-coverage",
                                           "-fprofile-note",
                                           "-ftime-report",
                                           "-fmem-report",
                                           "-fcompare-debug",
                                           "-fsave-optimization-record",
                                           "-fsyntax-only",
                                           "--output-pch",
                                           NULL};
    switch (option.opt_index) {
    case OPT_SPECIAL_program_name:
    case OPT_SPECIAL_ignore:
    case OPT_SPECIAL_warn_removed:
    case OPT_o:
    case OPT_v:
    case OPT_H:
    case OPT_version:
        return true;
    case OPT_SPECIAL_input_file:
        return false;
    default:
        return starts_with_any(option.canonical_option[0], prefixes);
    }
}

static bool belongs_to_plugin(const cl_decoded_option &option, const char *name, const char *path)
{
    if (option.opt_index == OPT_iplugindir_) /* GCC's driver adds it for any plugin */
        return true;
    if (option.opt_index == OPT_fplugin_)
        return g_str_equal(option.arg, name) || g_str_equal(option.arg, path);
    return option.opt_index == OPT_fplugin_arg_ && g_str_has_prefix(option.arg, name) &&
           option.arg[strlen(name)] == '-';
}

invocation invocation_take(const char *plugin_name, const char *plugin_path)
{
    invocation taken = {g_ptr_array_new_with_free_func(g_free), "-", NULL, false};
    g_ptr_array_add(taken.command, g_file_read_link("/proc/self/exe", NULL)
                                       ?: g_strdup(save_decoded_options[0].arg));
    for (unsigned index = 0; index < save_decoded_options_count; index++) {
        cl_decoded_option &option = save_decoded_options[index];
        if (option.opt_index == OPT_E)
            taken.preprocesses_only = true;
        if (option.opt_index == OPT_o)
            taken.output = option.arg;
        if (option.opt_index == OPT_SPECIAL_input_file)
            taken.input = option.arg;
        if (!is_left_out(option))
            for (size_t word = 0; word < option.canonical_option_num_elements; word++)
                g_ptr_array_add(taken.command, g_strdup(option.canonical_option[word]));
        if (belongs_to_plugin(option, plugin_name, plugin_path))
            option.opt_index = OPT_SPECIAL_ignore;
    }
    return taken;
}

/* Some options stay with GCC's driver, which lists them in quotes. */
static bool driver_was_given(const char *quoted)
{
    return strstr(g_getenv("COLLECT_GCC_OPTIONS") ?: "", quoted) != NULL;
}

const char *invocation_source(const invocation &compile)
{
    bool is_intermediate =
        driver_was_given("'-save-temps") || driver_was_given("'-no-integrated-cpp'");
    return is_intermediate && g_file_test(main_input_filename, G_FILE_TEST_IS_REGULAR)
               ? main_input_filename
               : compile.input;
}

bool invocation_has_output()
{
    if (driver_was_given("'-o' '/dev/null'"))
        return false;
    return !flag_syntax_only && g_strcmp0(asm_file_name, "/dev/null") != 0;
}
