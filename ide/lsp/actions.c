/* The code actions that follow from a file's results. */
#include <string.h>

#include "analysis/results/wording.h"
#include "analysis/triage/suppression.h"
#include "analysis/triage/warnings.h"
#include "ide/lsp/view.h"
#include "witness/clauses/comments.h"
#include "witness/locate.h"

static json_t *offer(json_t *range, const char *title, const char *key, json_t *effect)
{
    return json_pack("{s[o]s{sossso}}", "ranges", range, "action", "title", json_line(title),
                     "kind", "quickfix", key, effect);
}

json_t *edit_action(const struct subject *subject, json_t *range, const char *title, json_t *edit)
{
    return offer(range, title, "edit", json_pack("{s{s[o]}}", "changes", subject->text->uri, edit));
}

/* The command gets the URI and the start of the range. */
static json_t *command_action(const struct subject *subject, json_t *range, const char *title,
                              const char *command)
{
    return offer(range, title, "command",
                 json_pack("{sssss[sO]}", "title", title, "command", command, "arguments",
                           subject->text->uri, member(range, "start")));
}

static void add_for_violation(json_t *actions, const struct subject *subject,
                              const struct finding *finding)
{
    json_auto_t *range = subject_range(subject, &finding->place);
    const char *debug =
        member_text(subject->document->server->capabilities, "experimental.vouchDebugCommand");
    if (!range)
        return;
    if (*debug)
        json_array_append_new(actions, command_action(subject, json_incref(range),
                                                      "Debug the counterexample", debug));
    json_array_append_new(actions, command_action(subject, json_incref(range),
                                                  "Write a replay test", "vouch.writeReplayTest"));
}

/* The line above which a comment may stand and speak of `line`: one that starts outside any other
   comment, and continues no macro. */
static uint32_t line_for_comment(const struct text *text, uint32_t line)
{
    const struct c_tokens *tokens = text->outline->tokens;
    uint32_t next = c_token_from_line(tokens, line);
    uint32_t after_code = c_token_at(tokens, next - 1)->line + 1;
    for (uint32_t above = line; above-- >= after_code && above;) {
        const char *bytes = source_line(text->source, above).text;
        const char *opening = g_strrstr(bytes, "/*");
        if (strstr(opening ?: bytes, "*/"))
            break;
        if (opening)
            return above;
    }
    while (g_str_has_suffix(source_line(text->source, line - 1).text, "\\"))
        line--;
    return line;
}

/* The protocol cannot ask for the reason. Until the user has typed it, the warning stays. */
static void add_suppression(json_t *actions, const struct subject *subject,
                            const struct place *place, const char *tag)
{
    uint32_t line = source_physical_line(subject->text->source, place, NULL);
    if (!line)
        return;
    g_autofree char *comment =
        g_strdup_printf("/* " SUPPRESSION_MARK " %s:  */", tag + strcspn(tag, "-") + 1);
    g_autofree char *title = g_strdup_printf("Suppress %s here, with a reason that you type", tag);
    json_t *edit = text_edit_above(subject->text, line_for_comment(subject->text, line), comment);
    json_array_append_new(actions,
                          edit_action(subject, subject_range(subject, place), title, edit));
}

static bool is_warned_of(const struct subject *subject, const struct finding *finding)
{
    return !waiver_applies(&finding->waiver) &&
           (finding->verdict == VERDICT_VIOLATED ||
            (subject->options->report == REPORT_UNPROVED && finding->verdict != VERDICT_PROVED));
}

static void add_for_loop(json_t *actions, const struct subject *subject,
                         const struct loop_invariant *invariant)
{
    const struct outline *outline = subject->text->outline;
    uint32_t keyword = loop_at_place(outline, &invariant->place);
    if (keyword && !comment_before_holds(outline, keyword, "invariant"))
        json_array_append_new(
            actions, command_action(subject, text_tokens_range(subject->text, keyword, keyword),
                                    "Insert the inferred loop invariant", "vouch.insertInvariant"));
}

json_t *view_actions(const struct subject *subject, const struct results *results)
{
    json_t *actions = json_array();
    FOR_EACH(struct finding, finding, results->findings)
        if (finding->verdict == VERDICT_VIOLATED)
            add_for_violation(actions, subject, finding);
    add_contract_actions(actions, subject, results);
    FOR_EACH(struct loop_invariant, invariant, results->invariants)
        add_for_loop(actions, subject, invariant);
    FOR_EACH(struct finding, finding, results->findings)
        if (is_warned_of(subject, finding))
            add_suppression(actions, subject, &finding->place, check_tag(finding->kind));
    FOR_EACH(struct remark, remark, results->remarks)
        if (remark->is_warning && remark->tag && !waiver_applies(&remark->waiver))
            add_suppression(actions, subject, &remark->place, remark->tag);
    return actions;
}
