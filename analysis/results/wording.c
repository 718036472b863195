#include "analysis/results/wording.h"

#include <inttypes.h>

struct teller {
    const struct options *options;
    void (*show)(const struct message *message, void *context);
    void *context;
};

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_UNKNOWN] = "unknown",           [VERDICT_PROVED] = "proved",
        [VERDICT_VIOLATED] = "violated",         [VERDICT_CONDITIONAL] = "conditional",
        [VERDICT_NOT_ANALYSED] = "not analysed",
    };
    return names[verdict];
}

const char *check_tag(enum check_kind kind)
{
    static const char *const tags[CHECK_KIND_COUNT] = {
        [CHECK_ASSERT] = "vouch-assert",
        [CHECK_UNREACH_CALL] = "vouch-unreach-call",
        [CHECK_UNREACH_LABEL] = "vouch-unreach-label",
        [CHECK_OVERFLOW] = "vouch-overflow",
        [CHECK_DIVISION] = "vouch-div-by-zero",
        [CHECK_SHIFT] = "vouch-shift",
        [CHECK_DEREFERENCE] = "vouch-deref",
        [CHECK_BOUNDS] = "vouch-bounds",
        [CHECK_FREE] = "vouch-free",
        [CHECK_LEAK] = "vouch-leak",
        [CHECK_CLEANUP] = "vouch-cleanup",
        [CHECK_UNINITIALISED] = "vouch-uninitialised",
        [CHECK_FLOAT_CONVERSION] = "vouch-float-conversion",
        [CHECK_POINTER_COMPARE] = "vouch-pointer-compare",
        [CHECK_OVERLAP] = "vouch-overlap",
        [CHECK_UNREACHABLE] = "vouch-unreachable",
        [CHECK_ARRAY_LENGTH] = "vouch-array-length",
        [CHECK_NONNULL] = "vouch-nonnull",
        [CHECK_CLAUSE] = "vouch-acsl",
        [CHECK_PRECONDITION] = "vouch-acsl",
        [CHECK_FRAME] = "vouch-acsl",
    };
    return tags[kind] ?: "vouch-check";
}

enum verdict results_verdict(const struct results *results)
{
    enum verdict verdict = results->incomplete ? VERDICT_UNKNOWN : VERDICT_PROVED;
    FOR_EACH(struct finding, finding, results->findings) {
        if (finding->verdict == VERDICT_VIOLATED)
            return VERDICT_VIOLATED;
        if (finding->verdict != VERDICT_PROVED && finding->verdict != VERDICT_NOT_ANALYSED)
            verdict = VERDICT_UNKNOWN;
    }
    return verdict;
}

void results_add_note(struct results *results, const char *tag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct remark remark = {.tag = g_strdup(tag), .text = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(results->remarks, remark);
}

char *printable_line(const char *text)
{
    char *line = g_utf8_make_valid(text ?: "", -1);
    for (char *byte = line; *byte; byte++)
        if (g_ascii_iscntrl(*byte))
            *byte = ' ';
    return line;
}

static void tell(const struct teller *teller, struct message message, const char *tag)
{
    g_autofree char *line = printable_line(message.text);
    g_autofree char *tagged = g_strdup_printf("%s [%s]", line, tag);
    message.text = tagged;
    teller->show(&message, teller->context);
}

/* An accepted warning is only a note, and only where every verdict is asked for. */
static void tell_unless_waived(const struct teller *teller, struct message message, const char *tag,
                               const struct waiver *waiver)
{
    g_autofree char *text = NULL;
    if (waiver->suppression)
        text = g_strdup_printf("suppressed: %s (%s)", message.text, waiver->suppression);
    else if (waiver->is_known)
        text = g_strdup_printf("in the baseline: %s", message.text);
    if (text && teller->options->report != REPORT_ALL)
        return;
    if (text)
        message =
            (struct message){.place = message.place, .function = message.function, .text = text};
    tell(teller, message, tag);
}

static void tell_explanation(const struct teller *teller, const struct finding *finding)
{
    g_auto(GStrv) notes = g_strsplit(finding->notes, "\n", -1);
    for (char **note = notes; *note; note++)
        tell(
            teller,
            (struct message){.place = finding->place, .function = finding->function, .text = *note},
            "vouch-explain");
}

static void tell_finding(const struct teller *teller, const struct finding *finding)
{
    const struct options *options = teller->options;
    struct message message = {.place = finding->place, .function = finding->function};
    g_autoptr(GString) text = g_string_new(NULL);
    if (finding->verdict == VERDICT_VIOLATED) {
        message.severity = options->error && !options->no_error ? SEVERITY_ERROR : SEVERITY_WARNING;
        message.events = finding->events;
    } else if (options->report == REPORT_UNPROVED && finding->verdict != VERDICT_PROVED) {
        message.severity = SEVERITY_WARNING;
    } else if (options->report != REPORT_ALL) {
        return;
    }
    if (finding->verdict != VERDICT_VIOLATED)
        g_string_printf(text, "%s: ", verdict_name(finding->verdict));
    g_string_append(text, finding->message ?: "");
    if (finding->verdict == VERDICT_PROVED && finding->engine && finding->invariant)
        g_string_append_printf(text, " (by %s, with the invariant '%s')", finding->engine,
                               finding->invariant);
    else if (finding->verdict == VERDICT_PROVED && finding->engine)
        g_string_append_printf(text, " (by %s)", finding->engine);
    message.text = text->str;
    tell_unless_waived(teller, message, check_tag(finding->kind), &finding->waiver);
    if (finding->notes && !finding->waiver.suppression && !finding->waiver.is_known)
        tell_explanation(teller, finding);
}

static void tell_note(const struct teller *teller, const char *tag, char *text)
{
    tell(teller, (struct message){.text = text}, tag);
    g_free(text);
}

void results_tell(const struct results *results, const struct options *options,
                  void (*show)(const struct message *message, void *context), void *context)
{
    struct teller teller = {options, show, context};
    FOR_EACH(struct finding, finding, results->findings)
        tell_finding(&teller, finding);
    FOR_EACH(struct remark, remark, results->remarks) {
        struct message message = {.severity = remark->is_warning ? SEVERITY_WARNING : SEVERITY_NOTE,
                                  .place = remark->place,
                                  .text = remark->text};
        tell_unless_waived(&teller, message, remark->tag ?: "vouch-unit", &remark->waiver);
    }
    /* The command's summary has these two. */
    if (!options->whole_program && options->report != REPORT_VIOLATED && results->incomplete)
        tell_note(&teller, "vouch-incomplete", g_strdup(results->incomplete));
    if (!options->whole_program && options->report == REPORT_ALL && results->findings->len)
        for (unsigned index = 0; index < results->assumptions->len; index++)
            tell_note(&teller, "vouch-assumption",
                      g_strconcat("assumed: ", results->assumptions->pdata[index], NULL));
    if (options->stats)
        FOR_EACH(struct stage_cost, cost, results->costs)
            tell_note(&teller, "vouch-stats",
                      g_strdup_printf("%s: %.3f s, %" PRIu64 " work units, %u decided", cost->name,
                                      cost->cpu_seconds, cost->work, cost->decided));
}
