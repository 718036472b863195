#include "analysis/options/execution.h"

#include <string.h>

enum {
    MOST_JOBS = 10000,
    MOST_SHARES = 1000,
    PATIENCE_SECONDS = 60,
    LEAST_PATIENCE_SECONDS = 1,
    MOST_PATIENCE_SECONDS = 1000000
};

static bool read_number(uint32_t *field, const char *key, const char *value, uint32_t least,
                        uint32_t most, GError **error)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(value, 10, least, most, &number, NULL)) {
        g_set_error(error, OPTIONS_ERROR, 0,
                    "option '%s' takes a whole number from %u to %u, not '%s'", key, least, most,
                    value);
        return false;
    }
    *field = (uint32_t)number;
    return true;
}

static bool read_executor(struct execution *execution, const char *value, GError **error)
{
    const char *colon = strchr(value, ':');
    execution->words = colon ? colon + 1 : NULL;
    if (g_str_equal(value, "local")) {
        execution->executor = EXECUTOR_LOCAL;
    } else if (g_str_equal(value, "slurm") || g_str_has_prefix(value, "slurm:")) {
        execution->executor = EXECUTOR_SLURM;
    } else if (g_str_has_prefix(value, "command:")) {
        execution->executor = EXECUTOR_COMMAND;
    } else {
        g_set_error(error, OPTIONS_ERROR, 0,
                    "option 'executor' takes local, slurm, slurm:FLAGS or command:LAUNCHER, not "
                    "'%s'",
                    value);
        return false;
    }
    if (!colon || g_shell_parse_argv(execution->words, NULL, NULL, NULL))
        return true;
    g_set_error(error, OPTIONS_ERROR, 0,
                "option 'executor' needs words after the colon, with every quote closed, not '%s'",
                value);
    return false;
}

static bool read_option(struct execution *execution, const char *key, const char *value,
                        GError **error)
{
    if (g_str_equal(key, "spool"))
        execution->spool = value;
    if (g_str_equal(key, "patience"))
        return read_number(&execution->patience_seconds, key, value, LEAST_PATIENCE_SECONDS,
                           MOST_PATIENCE_SECONDS, error);
    execution->is_chosen |=
        g_strv_contains((const char *const[]){"jobs", "shares", "executor", NULL}, key);
    if (g_str_equal(key, "jobs"))
        return read_number(&execution->jobs, key, value, 1, MOST_JOBS, error);
    if (g_str_equal(key, "shares"))
        return read_number(&execution->shares, key, value, 1, MOST_SHARES, error);
    return !g_str_equal(key, "executor") || read_executor(execution, value, error);
}

/* Only what was given directly is read, so no settings file can have a part in it. */
struct execution execution_of(const struct options *options)
{
    struct execution execution = {.patience_seconds = PATIENCE_SECONDS};
    for (guint index = 0; options->given && index < options->given->len; index += 2)
        read_option(&execution, options->given->pdata[index], options->given->pdata[index + 1],
                    NULL);
    return execution;
}

bool execution_accepts(G_GNUC_UNUSED struct options *options, const struct option_row *row,
                       const char *value, GError **error)
{
    return read_option(&(struct execution){0}, row->key, value, error);
}
