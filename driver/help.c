#include "driver/help.h"

#include <string.h>

#include "analysis/options/options.h"

enum {
    SYNOPSIS_WIDTH = 30
};

static const char usage[] =
    "Vouch proves or refutes the assertions, arithmetic and memory accesses of C programs.\n"
    "\n"
    "Usage:\n"
    "  vouch check [OPTION...] FILE... [-- COMPILER-FLAG...]\n"
    "      Verify each file. Ends with 'verdict: true', 'false' or 'unknown'.\n"
    "  vouch check -p BUILD-FOLDER [OPTION...] [FILE...]\n"
    "      Verify the programs that the files in compile_commands.json make together.\n"
    "  vouch link [OPTION...] OBJECT-ARCHIVE-OR-PROGRAM...\n"
    "      Likewise for code compiled with 'embed'. It takes the options of 'check'.\n"
    "  vouch report [--html|--sarif|--json] [OPTION...] [BUILD-FOLDER...]\n"
    "      Sum up what the compiles of a build found, by file and function.\n"
    "  vouch replay --witness WITNESS [OPTION...] FILE [-- COMPILER-FLAG...]\n"
    "      Compile the file and run it on a violation witness's inputs.\n"
    "  vouch validate --witness WITNESS [OPTION...] FILE [-- COMPILER-FLAG...]\n"
    "      Judge any tool's witness. Ends with 'witness: confirmed', 'rejected' or 'unknown'.\n"
    "  vouch annotate [--witness WITNESS] [OPTION...] FILE [-- COMPILER-FLAG...]\n"
    "      Print the file with the invariants of a witness, or of a fresh proof, as ACSL.\n"
    "  vouch extract --format graphml|yaml [OPTION...] FILE [-- COMPILER-FLAG...]\n"
    "      Print the file's ACSL as a correctness witness.\n"
    "  vouch lsp [OPTION...] [-- COMPILER-FLAG...]\n"
    "      Serve an editor over standard input and output, with the options of a compile.\n"
    "  vouch dap\n"
    "      Let an editor step through a counterexample, by the Debug Adapter Protocol.\n"
    "  vouch worker\n"
    "      Answer one request of '--executor', over standard input and output.\n"
    "  vouch explain FILE[:LINE] [OPTION...] [-- COMPILER-FLAG...]\n"
    "      Show each check on the line as verification conditions, and what would prove them.\n"
    "  vouch coverage FILE [OPTION...] [-- COMPILER-FLAG...]\n"
    "      Show what the file's ACSL leaves unsaid. Ends with 'strength: N%'.\n"
    "  gcc -fplugin=vouch [-fplugin-arg-vouch-KEY[=VALUE]...] -c FILE\n"
    "      Verify while compiling. KEY is any option of 'check' that is not marked *.\n"
    "  vouch --help | --version\n";

static const char closing[] =
    "\nProperties: assert, unreach-call, unreach-label, no-overflow, div-by-zero, shift,\n"
    "  valid-memsafety (valid-deref, valid-free, valid-memtrack), valid-memcleanup,\n"
    "  uninitialised, float-conversion, pointer-compare, overlap.\n"
    "Exit status: 0 true or reproduced, 1 false or not reproduced, 2 a wrong call or\n"
    "  unreadable input, 3 unknown.\n";

static void print_options(FILE *stream, const char *command, enum option_scope scope)
{
    fprintf(stream, "\nOptions of '%s':\n", command);
    for (const struct option_row *row = option_table; row->key; row++) {
        if (!(row->scopes & scope))
            continue;
        g_autofree char *synopsis = g_strdup_printf("--%s %s", row->key, row->values ?: "");
        bool fits = strlen(synopsis) < SYNOPSIS_WIDTH;
        if (!fits)
            fprintf(stream, "  %s\n", synopsis);
        fprintf(stream, "  %-*s%s%s\n", SYNOPSIS_WIDTH, fits ? synopsis : "", row->help,
                scope == SCOPE_CHECK && !(row->scopes & SCOPE_COMPILE) ? " *" : "");
    }
}

void help_print(FILE *stream)
{
    fputs(usage, stream);
    print_options(stream, "check", SCOPE_CHECK);
    print_options(stream, "report", SCOPE_REPORT);
    print_options(stream, "replay", SCOPE_REPLAY);
    print_options(stream, "validate", SCOPE_VALIDATE);
    print_options(stream, "annotate", SCOPE_ANNOTATE);
    print_options(stream, "extract", SCOPE_EXTRACT);
    print_options(stream, "explain", SCOPE_EXPLAIN);
    print_options(stream, "coverage", SCOPE_COVERAGE);
    fputs(closing, stream);
}
