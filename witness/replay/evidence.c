#include "witness/replay/evidence.h"

#include <string.h>

/* The harness reports its own findings in the form of UndefinedBehaviorSanitizer. */
static const struct {
    uint32_t properties;
    const char *sanitizers;
    const char *report; /* a pattern */
} detectors[] = {
    {PROPERTY_ASSERT, "unreachable", "the assertion fails|unreachable program point"},
    {PROPERTY_UNREACH_CALL, NULL, "the error function is called"},
    {PROPERTY_UNREACH_LABEL, NULL, "the error label is reached"},
    {PROPERTY_NO_OVERFLOW, "signed-integer-overflow,shift-base",
     "signed integer overflow|cannot be represented in type"},
    {PROPERTY_DIV_BY_ZERO, "integer-divide-by-zero", "division by zero"},
    {PROPERTY_SHIFT, "shift", "shift (exponent|of)"},
    {PROPERTY_FLOAT_CONVERSION, "float-cast-overflow", "outside the range of representable"},
    {PROPERTY_VALID_DEREF, "address,bounds-strict,null,vla-bound,nonnull-attribute",
     "buffer-(over|under)flow|use-after|SEGV|unknown-crash|negative-size|out of bounds|null "
     "pointer|"
     "variable length array"},
    {PROPERTY_VALID_FREE, "address", "attempting (double-)?free|SEGV"},
    {PROPERTY_VALID_MEMTRACK | PROPERTY_VALID_MEMCLEANUP, "address", "irect leak of"},
    {PROPERTY_POINTER_COMPARE, "address,pointer-compare,pointer-subtract", "invalid-pointer-pair"},
    {PROPERTY_OVERLAP, "address", "param-overlap"},
};

void evidence_add_flags(GStrvBuilder *command, uint32_t properties)
{
    bool has_address = false;
    for (size_t index = 0; index < G_N_ELEMENTS(detectors); index++) {
        const char *sanitizers = detectors[index].sanitizers;
        if (!sanitizers || !(detectors[index].properties & properties))
            continue;
        g_autofree char *flag = g_strconcat("-fsanitize=", sanitizers, NULL);
        g_strv_builder_add(command, flag);
        has_address |= g_str_has_prefix(sanitizers, "address");
    }
    /* The harness still needs AddressSanitizer's library, to turn addresses into lines. */
    if (!has_address)
        g_strv_builder_add_many(command, "-fsanitize=address", "--param=asan-stack=0",
                                "--param=asan-globals=0", "--param=asan-instrument-reads=0",
                                "--param=asan-instrument-writes=0", NULL);
}

/* With `report` NULL, any detector for the properties will do. */
static bool detects(uint32_t properties, const char *report)
{
    for (size_t index = 0; index < G_N_ELEMENTS(detectors); index++)
        if (detectors[index].properties & properties &&
            (!report || g_regex_match_simple(detectors[index].report, report, G_REGEX_RAW, 0)))
            return true;
    return false;
}

bool evidence_is_possible(uint32_t properties)
{
    return detects(properties, NULL);
}

static bool is_in_file(const struct plan *plan, const char *file)
{
    return !plan->failure.line || source_names_agree(file, plan->failure.file);
}

static void weigh(const struct plan *plan, struct evidence *evidence, const char *file,
                  const char *line, const char *report)
{
    bool is_at_place =
        !plan->failure.line || g_ascii_strtoull(line, NULL, 10) == plan->failure.line;
    bool is_expected =
        is_in_file(plan, file) && is_at_place && detects(plan->options->properties, report);
    char **slot = is_expected ? &evidence->expected : &evidence->other;
    g_autofree char *name = g_path_get_basename(file);
    if (!*slot)
        *slot = g_strdup_printf("%s:%s: %s", name, line, report);
}

/* The groups of the match, or NULL. */
static char **groups(const GRegex *regex, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, line, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

/* AddressSanitizer's reports have a heading and then a stack, of which the innermost frame in the
   program's own file counts. */
struct evidence evidence_find(const struct plan *plan, const char *errors)
{
    g_autoptr(GRegex) placed =
        g_regex_new("^(.*?):(\\d+)(?::\\d+)?: runtime error: (.*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) heading = g_regex_new("(?|ERROR: (AddressSanitizer: .*?)(?: on | in "
                                            "thread|:|$)|^((?:Di|Indi)rect leak of \\d+ byte\\S*))",
                                            G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) frame =
        g_regex_new("^ +#\\d+ \\S+ in \\S+ (?!.*/libsanitizer/)(.*?):(\\d+)", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    g_autofree char *report = NULL;
    struct evidence evidence = {0};
    for (char **line = lines; *line && !evidence.expected; line++) {
        g_auto(GStrv) parts = NULL;
        if ((parts = groups(placed, *line))) {
            weigh(plan, &evidence, parts[1], parts[2], parts[3]);
        } else if ((parts = groups(heading, *line))) {
            g_free(report);
            report = g_strdup(parts[1]);
        } else if (report && (parts = groups(frame, *line)) && is_in_file(plan, parts[1])) {
            weigh(plan, &evidence, parts[1], parts[2], report);
            g_clear_pointer(&report, g_free);
        }
    }
    return evidence;
}
