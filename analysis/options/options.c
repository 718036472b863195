#include "analysis/options/options.h"

#include <string.h>

#include "analysis/options/execution.h"
#include "analysis/options/properties.h"

enum {
    BUILD_SECONDS = 60,
    CHECK_SECONDS = 60,
    REPLAY_SECONDS = 10,
    DETAIL_SECONDS = 30,
    BUILD_MEBIBYTES = 2048,
    COMMAND_MEBIBYTES = 4096,
    LARGEST_NUMBER = 1000000000,
};

#define SETTER(name)                                                                               \
    static bool name(G_GNUC_UNUSED struct options *options,                                        \
                     G_GNUC_UNUSED const struct option_row *row, G_GNUC_UNUSED const char *value,  \
                     G_GNUC_UNUSED GError **error)

#define SWITCH_SETTER(field)                                                                       \
    SETTER(set_##field)                                                                            \
    {                                                                                              \
        options->field = true;                                                                     \
        return true;                                                                               \
    }

/* The row's values are in the order of the field's enumeration, from `first` on. */
#define CHOICE_SETTER(field, first)                                                                \
    SETTER(set_##field)                                                                            \
    {                                                                                              \
        int index = choose(row, value, error);                                                     \
        if (index >= 0)                                                                            \
            options->field = (first) + index;                                                      \
        return index >= 0;                                                                         \
    }

static bool refuse(const struct option_row *row, const char *value, const char *expected,
                   GError **error)
{
    g_set_error(error, OPTIONS_ERROR, 0, "option '%s' takes %s, not '%s'", row->key, expected,
                value);
    return false;
}

static int choose(const struct option_row *row, const char *value, GError **error)
{
    g_auto(GStrv) choices = g_strsplit(row->values, "|", -1);
    for (int index = 0; choices[index]; index++)
        if (g_ascii_strcasecmp(value, choices[index]) == 0)
            return index;
    refuse(row, value, row->values, error);
    return -1;
}

static bool set_number(uint32_t *field, const struct option_row *row, const char *value,
                       GError **error)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(value, 10, 1, LARGEST_NUMBER, &number, NULL))
        return refuse(row, value, "a whole number from 1 to 1000000000", error);
    *field = (uint32_t)number;
    return true;
}

SETTER(set_timeout)
{
    return set_number(&options->timeout_seconds, row, value, error);
}

SETTER(set_memory)
{
    return set_number(&options->memory_mebibytes, row, value, error);
}

SETTER(set_property)
{
    options->properties_chosen = true;
    g_autofree char *lower = g_ascii_strdown(value, -1);
    if (!g_str_has_suffix(lower, ".prp"))
        return properties_from_names(options, value, error);
    options->svcomp = true;
    return properties_from_file(options, value, error);
}

SETTER(set_entry)
{
    g_strfreev(options->entries);
    options->entries = g_strsplit(value, ",", -1);
    for (char **entry = options->entries; *entry; entry++)
        if (!*g_strstrip(*entry))
            return refuse(row, value, "a comma list of function names", error);
    return true;
}

SETTER(set_witness)
{
    g_auto(GStrv) formats = g_strsplit(value, ",", -1);
    options->witnesses_chosen = true;
    options->witness_formats = 0;
    if (g_str_equal(value, "none"))
        return true;
    for (char **format = formats; *format; format++) {
        bool is_yaml = g_str_equal(g_strstrip(*format), "yaml");
        if (!is_yaml && !g_str_equal(*format, "graphml"))
            return refuse(row, value, row->values, error);
        options->witness_formats |= is_yaml ? WITNESS_YAML : WITNESS_GRAPHML;
    }
    return true;
}

SETTER(set_witness_folder)
{
    g_free(options->witness_folder);
    options->witness_folder = g_strdup(value);
    return true;
}

SETTER(set_witness_file)
{
    g_free(options->witness_file);
    options->witness_file = g_strdup(value);
    return true;
}

SETTER(set_cache)
{
    g_free(options->cache_folder);
    options->cache_folder = g_strdup(value);
    return true;
}

SETTER(set_cache_size)
{
    return set_number(&options->cache_mebibytes, row, value, error);
}

SETTER(set_no_ini)
{
    options->ignores_settings = true;
    return true;
}

SETTER(set_baseline)
{
    g_free(options->baseline_file);
    options->baseline_file = g_str_equal(value, "off") ? NULL : g_strdup(value);
    return true;
}

SETTER(set_output)
{
    g_free(options->output_file);
    options->output_file = g_strdup(value);
    return true;
}

SETTER(set_report_format)
{
    bool is_html = g_str_equal(row->key, "html");
    enum report_format format = g_str_equal(row->key, "json") ? REPORT_AS_JSON
                                : is_html                     ? REPORT_AS_HTML
                                                              : REPORT_AS_SARIF;
    if (options->report_format && options->report_format != format) {
        g_set_error(error, OPTIONS_ERROR, 0, "choose one of --html, --sarif and --json");
        return false;
    }
    options->report_format = format;
    return true;
}

SETTER(set_by)
{
    int index = choose(row, value, error);
    options->by_function = index == 0;
    return index >= 0;
}

SETTER(set_detail_time)
{
    options->detail_seconds = 0;
    return g_str_equal(value, "0") || set_number(&options->detail_seconds, row, value, error);
}

SETTER(set_function)
{
    g_free(options->function);
    options->function = g_strdup(value);
    return true;
}

SETTER(set_compare)
{
    g_free(options->compared_file);
    options->compared_file = g_strdup(value);
    return true;
}

SETTER(set_least_strength)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(value, 10, 0, 100, &number, NULL))
        return refuse(row, value, "a whole number from 0 to 100", error);
    options->least_strength = (uint32_t)number;
    return true;
}

SWITCH_SETTER(coverage)
SWITCH_SETTER(update_baseline)
SWITCH_SETTER(skip)
SWITCH_SETTER(no_record)
CHOICE_SETTER(engine, ENGINE_AUTO)
CHOICE_SETTER(effort, EFFORT_BUILD)
CHOICE_SETTER(report, REPORT_VIOLATED)
CHOICE_SETTER(data_model, DATA_MODEL_ILP32)
CHOICE_SETTER(dump_cfa, DUMP_DOT)
SWITCH_SETTER(embed)
SWITCH_SETTER(error)
SWITCH_SETTER(no_error)
SWITCH_SETTER(svcomp)
SWITCH_SETTER(stats)
SWITCH_SETTER(keep)
SWITCH_SETTER(in_place)
SWITCH_SETTER(all_givens)
SWITCH_SETTER(derivation)
SWITCH_SETTER(step)
SWITCH_SETTER(smt)
SWITCH_SETTER(json)
CHOICE_SETTER(format, FORMAT_YAML)

enum {
    ANALYSING = SCOPE_COMPILE | SCOPE_CHECK,
    EXCHANGING = SCOPE_ANNOTATE | SCOPE_EXTRACT | SCOPE_EXPLAIN,
    COMMANDS = EXCHANGING | SCOPE_COVERAGE | SCOPE_VALIDATE | SCOPE_CHECK | SCOPE_REPLAY,
    EVERYWHERE = EXCHANGING | SCOPE_COVERAGE | SCOPE_VALIDATE | ANALYSING | SCOPE_REPLAY
};

const struct option_row option_table[] = {
    {"property", EVERYWHERE, "LIST|FILE.prp", "What to check", set_property},
    {"entry", EXCHANGING | ANALYSING | SCOPE_VALIDATE, "FUNCTIONS", "Where executions start",
     set_entry},
    {"engine", SCOPE_EXPLAIN | SCOPE_ANNOTATE | ANALYSING | SCOPE_VALIDATE,
     "auto|bmc|kind|lpi|predicate|symex|intervals|guess|arrays|inference", "Which engine decides",
     set_engine},
    {"effort", SCOPE_EXPLAIN | SCOPE_COVERAGE | SCOPE_ANNOTATE | ANALYSING | SCOPE_VALIDATE,
     "build|deep", "A small, repeatable budget, or until the timeout", set_effort},
    {"timeout", EVERYWHERE, "SECONDS", "CPU time limit, children included", set_timeout},
    {"memory", EVERYWHERE, "MIB", "Memory limit", set_memory},
    {"report", ANALYSING | SCOPE_REPORT, "violated|unproved|all", "Which verdicts are printed",
     set_report},
    {"skip", ANALYSING, NULL, "Leave the file unverified; meant for .vouch.ini", set_skip},
    {"baseline", ANALYSING | SCOPE_REPORT, "FILE|off",
     "Only warnings that it does not list are new", set_baseline},
    {"update-baseline", SCOPE_REPORT, NULL, "Write the present warnings to the baseline",
     set_update_baseline},
    {"html", SCOPE_REPORT, NULL, "Write one page that needs no other file", set_report_format},
    {"sarif", SCOPE_REPORT, NULL, "Write the warnings as SARIF 2.1.0", set_report_format},
    {"json", SCOPE_REPORT, NULL, "Write every check as JSON", set_report_format},
    {"output", SCOPE_REPORT, "FILE", "Where to write, in place of standard output", set_output},
    {"by", SCOPE_REPORT, "function|file", "The rows of the table", set_by},
    {"detail-time", SCOPE_REPORT, "SECONDS",
     "CPU time for the page's conditions, coverage and pictures", set_detail_time},
    {"no-record", SCOPE_COMPILE, NULL, "Leave no results for 'vouch report'", set_no_record},
    {"no-ini", ~0U, NULL, "Read no .vouch.ini", set_no_ini},
    {"error", ANALYSING | SCOPE_REPORT, NULL, "Violations are errors", set_error},
    {"no-error", ANALYSING | SCOPE_REPORT, NULL, "Violations stay warnings, even under -Werror",
     set_no_error},
    {"witness", ANALYSING, "graphml,yaml|none", "Which witnesses are written", set_witness},
    {"witness-dir", ANALYSING, "FOLDER", "Where witnesses are written", set_witness_folder},
    {"witness", SCOPE_REPLAY, "FILE", "The violation witness to replay", set_witness_file},
    {"witness", SCOPE_VALIDATE, "FILE", "The witness to confirm or reject", set_witness_file},
    {"witness", SCOPE_ANNOTATE, "FILE", "Its invariants, in place of a proof's", set_witness_file},
    {"in-place", SCOPE_ANNOTATE, NULL, "Replace the file instead of printing it", set_in_place},
    {"format", SCOPE_EXTRACT, "yaml|graphml", "The witness's format", set_format},
    {"keep", SCOPE_REPLAY, NULL, "Leave the harness in the current folder", set_keep},
    {"all-givens", SCOPE_EXPLAIN, NULL, "Show the givens that were pruned too", set_all_givens},
    {"derivation", SCOPE_EXPLAIN, NULL, "Show how each condition is derived", set_derivation},
    {"step", SCOPE_EXPLAIN, NULL, "Pick each rule of the derivation yourself", set_step},
    {"smt", SCOPE_EXPLAIN, NULL, "Print the conditions as an SMT-LIB script", set_smt},
    {"function", SCOPE_COVERAGE, "NAME", "Measure only this function", set_function},
    {"compare", SCOPE_COVERAGE, "OTHER.c", "Rank against another specification of the same code",
     set_compare},
    {"min-strength", SCOPE_COVERAGE, "PERCENT", "Fail if the strength is lower",
     set_least_strength},
    {"coverage", ANALYSING, NULL, "Give the strength of each contract as a note", set_coverage},
    {"json", SCOPE_EXPLAIN | SCOPE_COVERAGE, NULL, "Print JSON", set_json},
    {"data-model", COMMANDS, "ILP32|LP64", "The sizes of long and pointers", set_data_model},
    {"svcomp", EVERYWHERE, NULL, "Follow the conventions of SV-COMP tasks", set_svcomp},
    {"embed", SCOPE_COMPILE, NULL, "Store the unit in the object, for 'vouch link'", set_embed},
    {"cache", EVERYWHERE, "FOLDER|off", "Where results are kept between runs", set_cache},
    {"cache-size", EVERYWHERE, "MIB", "How large the cache may grow", set_cache_size},
    {"jobs", SCOPE_CHECK, "N", "How many tasks run at once", execution_accepts},
    {"shares", SCOPE_CHECK, "N", "Into how many tasks a joined program is cut", execution_accepts},
    {"executor", SCOPE_CHECK | SCOPE_SERVER, "local|slurm[:FLAGS]|command:LAUNCHER",
     "Where the analyses run", execution_accepts},
    {"patience", SCOPE_CHECK | SCOPE_SERVER, "SECONDS",
     "How long a launcher or Slurm may be silent", execution_accepts},
    {"spool", SCOPE_CHECK | SCOPE_SERVER, "FOLDER", "A folder that Slurm's nodes share",
     execution_accepts},
    {"stats", ANALYSING, NULL, "Show what each stage of the analysis cost", set_stats},
    {"dump-cfa", SCOPE_CHECK, "dot|text|prepared", "Print the control-flow automata and stop",
     set_dump_cfa},
    {NULL, 0, NULL, NULL, NULL},
};

struct options options_default(enum option_scope scope)
{
    bool build = scope & SCOPE_COMPILE;
    uint32_t command_seconds = scope == SCOPE_REPLAY ? REPLAY_SECONDS : CHECK_SECONDS;
    return (struct options){
        .scope = scope,
        .by_function = true,
        .detail_seconds = DETAIL_SECONDS,
        .properties = PROPERTIES_DEFAULT,
        .effort = build || scope & (SCOPE_EXPLAIN | SCOPE_COVERAGE) ? EFFORT_BUILD : EFFORT_DEEP,
        .timeout_seconds = build ? BUILD_SECONDS : command_seconds,
        .memory_mebibytes = build ? BUILD_MEBIBYTES : COMMAND_MEBIBYTES,
        .whole_program = !build,
        .witness_formats = WITNESS_GRAPHML | WITNESS_YAML,
    };
}

void options_clear(struct options *options)
{
    g_clear_pointer(&options->given, g_ptr_array_unref);
    g_free(options->baseline_file);
    g_free(options->output_file);
    g_free(options->function);
    g_free(options->compared_file);
    g_free(options->error_function);
    g_free(options->error_label);
    g_strfreev(options->entries);
    g_free(options->witness_folder);
    g_free(options->witness_file);
    g_free(options->cache_folder);
    *options = (struct options){0};
}

/* Whether at most `edits` insertions, deletions and replacements turn one text into the other. */
static bool is_near(const char *left, const char *right, unsigned edits)
{
    while (*left && *left == *right) {
        left++;
        right++;
    }
    if (!*left || !*right)
        return strlen(left) + strlen(right) <= edits;
    return edits > 0 &&
           (is_near(left + 1, right, edits - 1) || is_near(left, right + 1, edits - 1) ||
            is_near(left + 1, right + 1, edits - 1));
}

const struct option_row *options_find(enum option_scope scope, const char *key, GError **error)
{
    const char *near = NULL;
    bool elsewhere = false;
    for (const struct option_row *row = option_table; row->key; row++) {
        bool same = g_str_equal(key, row->key);
        if (same && (row->scopes & scope))
            return row;
        elsewhere |= same;
        if (!near && (row->scopes & scope) && is_near(key, row->key, 2))
            near = row->key;
    }
    if (elsewhere)
        g_set_error(error, OPTIONS_ERROR, 0, "option '%s' does not apply to %s", key,
                    scope == SCOPE_COMPILE ? "a compile" : "this command");
    else if (near)
        g_set_error(error, OPTIONS_ERROR, 0, "unknown option '%s'; did you mean '%s'?", key, near);
    else
        g_set_error(error, OPTIONS_ERROR, 0, "unknown option '%s'; 'vouch --help' lists them", key);
    return NULL;
}

bool options_set(struct options *options, enum option_scope scope, const char *key,
                 const char *value, GError **error)
{
    const struct option_row *row = options_find(scope, key, error);
    if (!row)
        return false;
    if (row->values && (!value || !*value)) {
        g_set_error(error, OPTIONS_ERROR, 0, "option '%s' needs a value: %s", key, row->values);
        return false;
    }
    if (!row->values && value)
        return refuse(row, value, "no value", error);
    if (!row->set(options, row, value, error))
        return false;
    if (!options->given)
        options->given = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(options->given, g_strdup(key));
    g_ptr_array_add(options->given, g_strdup(value));
    return true;
}
