#include <signal.h>
#include <stdio.h>

#include "analysis/options/execution.h"
#include "analysis/version.h"
#include "driver/commands.h"
#include "driver/help.h"
#include "ide/dap/adapter.h"
#include "ide/lsp/command.h"

static const struct {
    const char *name;
    enum option_scope scope;
    enum exit_status (*run)(struct arguments *arguments);
} commands[] = {
    {"explain", SCOPE_EXPLAIN, command_explain},
    {"coverage", SCOPE_COVERAGE, command_coverage},
    {"lsp", SCOPE_COMPILE | SCOPE_SERVER, command_lsp},
    {"annotate", SCOPE_ANNOTATE, command_annotate},
    {"extract", SCOPE_EXTRACT, command_extract},
    {"check", SCOPE_CHECK, command_check},
    {"replay", SCOPE_REPLAY, command_replay},
    {"validate", SCOPE_VALIDATE, command_validate},
    {"worker", SCOPE_COMPILE, command_worker},
    {"link", SCOPE_CHECK, command_link},
    {"embedder", SCOPE_COMPILE, command_embedder},
    {"dap", SCOPE_CHECK, command_dap},
    {"report", SCOPE_REPORT, command_report},
};

static bool asks_for_help(char **words)
{
    for (; *words && !g_str_equal(*words, "--"); words++)
        if (g_str_equal(*words, "--help") || g_str_equal(*words, "-h"))
            return true;
    return false;
}

static enum exit_status run_command(char **words)
{
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        if (!g_str_equal(words[0], commands[index].name))
            continue;
        g_autoptr(GError) error = NULL;
        struct arguments arguments;
        enum exit_status status =
            arguments_parse(&arguments, commands[index].scope, words + 1, &error)
                ? commands[index].run(&arguments)
                : refuse_call("%s", error->message);
        arguments_clear(&arguments);
        return status;
    }
    return refuse_call("unknown command '%s'; 'vouch --help' lists them", words[0]);
}

int main(int argc, char **argv)
{
    /* If the caller ignores this signal, every child would seem to have succeeded. */
    signal(SIGCHLD, SIG_DFL);
    if (argc < 2) {
        help_print(stderr);
        return STATUS_WRONG_CALL;
    }
    if (asks_for_help(argv + 1) || g_str_equal(argv[1], "help")) {
        help_print(stdout);
        return STATUS_YES;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("vouch " VOUCH_VERSION);
        return STATUS_YES;
    }
    enum exit_status status = run_command(argv + 1);
    if (status != STATUS_WRONG_CALL && (fflush(stdout) != 0 || ferror(stdout)))
        return refuse_call("cannot write all of the output; is the disk full?");
    return (int)status;
}
