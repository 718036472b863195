#include "witness/validate/judge.h"

#include <string.h>

#include "analysis/results/wording.h"

enum {
    MOST_COMPILES = 8,
    MOST_INPUTS_SHOWN = 8
};

enum question {
    ASK_CLAIMS, /* does every invariant hold at its place, and the property too? */
    ASK_STRICT, /* is there a failure, if the witness moves whenever it can? */
    ASK_LOOSE,  /* is there one under any reading? */
};

struct outcome {
    struct experiment *experiment;
    struct results *results; /* NULL when the experiment was not worth running */
    enum verdict verdict;
};

struct court {
    const struct submission *submission;
    const struct laboratory *laboratory;
};

static G_GNUC_PRINTF(2, 3) struct judgement rule(enum validity validity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct judgement judgement = {validity, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return judgement;
}

static struct experiment *design(const struct submission *submission, enum question question,
                                 uint32_t probe)
{
    struct experiment *experiment = experiment_new(submission);
    const struct witness *witness = submission->witness;
    if (question == ASK_CLAIMS)
        (witness->nodes->len ? automaton_add_claims : invariants_add_claims)(experiment);
    else if (witness->waypoints->len || witness->unsupported)
        waypoints_add_steps(experiment);
    else
        automaton_add_steps(experiment, question == ASK_LOOSE);
    steps_install(experiment, probe, question == ASK_STRICT && witness_is_exact(witness));
    return experiment;
}

static const char *subject_at(const struct experiment *experiment, uint64_t line)
{
    return line < experiment->subjects->len ? experiment->subjects->pdata[line] : NULL;
}

/* Returns whether the compiler has found fault with any further expression. */
static bool learn_from(const struct experiment *experiment, const char *complaints)
{
    g_autoptr(GRegex) regex = g_regex_new("^" MONITOR_FILE ":(\\d+):(?:\\d+:)? error: (.*)",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GHashTable *uncompilable = experiment->submission->uncompilable;
    guint known = g_hash_table_size(uncompilable);
    for (g_regex_match(regex, complaints, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 1);
        const char *subject = subject_at(experiment, g_ascii_strtoull(line, NULL, 10));
        if (subject && !g_hash_table_contains(uncompilable, subject))
            g_hash_table_insert(uncompilable, g_strdup(subject), g_match_info_fetch(match, 2));
    }
    return g_hash_table_size(uncompilable) > known;
}

static struct results *run(const struct court *court, const struct experiment *experiment,
                           const GString *text, uint32_t probe)
{
    struct options options = *court->submission->options;
    struct monitoring monitoring = {court->submission->witness->is_violation ? experiment->goals
                                                                             : NULL};
    options.monitoring = &monitoring;
    options.witness_formats = 0;
    if (probe)
        options.properties &= ~(PROPERTY_VALID_MEMTRACK | PROPERTY_VALID_MEMCLEANUP);
    return court->laboratory->verify(court->laboratory, text, &options, probe ? 0.25 : 1);
}

static struct outcome ask(const struct court *court, enum question question, uint32_t probe)
{
    for (unsigned round = 1;; round++) {
        struct outcome outcome = {.experiment = design(court->submission, question, probe)};
        const struct experiment *experiment = outcome.experiment;
        g_autoptr(GString) text = experiment_text(outcome.experiment);
        if (experiment->invalid || (experiment->looser && experiment->stricter))
            return outcome;
        g_autofree char *complaints =
            probe ? NULL : court->laboratory->complaints(court->laboratory, text);
        if (!complaints || round == MOST_COMPILES || !learn_from(experiment, complaints)) {
            outcome.results = run(court, experiment, text, probe);
            outcome.verdict = results_verdict(outcome.results);
            return outcome;
        }
        experiment_free(outcome.experiment);
    }
}

static void outcome_clear(struct outcome *outcome)
{
    experiment_free(outcome->experiment);
    g_clear_pointer(&outcome->results, results_free);
}

#define OUTCOME __attribute__((cleanup(outcome_clear))) struct outcome

static bool is_in_witness(const struct finding *finding)
{
    return g_strcmp0(finding->place.file, MONITOR_FILE) == 0;
}

static const struct finding *failure_of(const struct outcome *outcome, bool in_witness)
{
    if (outcome->results)
        FOR_EACH(struct finding, finding, outcome->results->findings)
            if (finding->verdict == VERDICT_VIOLATED && is_in_witness(finding) == in_witness)
                return finding;
    return NULL;
}

static struct judgement undecided(const struct outcome *outcome)
{
    const struct experiment *experiment = outcome->experiment;
    if (experiment->invalid)
        return rule(VALIDITY_REJECTED, "%s", experiment->invalid);
    if (!outcome->results)
        return rule(VALIDITY_UNKNOWN, "%s", experiment->looser);
    FOR_EACH(struct finding, finding, outcome->results->findings) {
        if (finding->verdict != VERDICT_UNKNOWN && finding->verdict != VERDICT_CONDITIONAL)
            continue;
        const char *subject =
            is_in_witness(finding) ? subject_at(experiment, finding->place.line) : NULL;
        return subject ? rule(VALIDITY_UNKNOWN, "%s is not decided: %s", subject, finding->message)
                       : rule(VALIDITY_UNKNOWN, "the check at line %u is not decided: %s",
                              finding->place.line, finding->message);
    }
    return rule(VALIDITY_UNKNOWN, "%s", outcome->results->incomplete ?: "the analysis ended early");
}

/* Such as ", with the inputs 3, -1". */
static char *inputs_of(const struct finding *finding)
{
    GString *text = g_string_new(NULL);
    unsigned count = 0;
    if (finding->inputs)
        FOR_EACH(struct input, input, finding->inputs)
            if (!input->is_memory && !g_str_has_prefix(input->source ?: "", MONITOR_PREFIX) &&
                ++count <= MOST_INPUTS_SHOWN)
                g_string_append_printf(
                    text, "%s%s", text->len ? ", " : " in a run with the inputs ", input->value);
    return g_string_free(g_string_append(text, count > MOST_INPUTS_SHOWN ? ", ..." : ""), FALSE);
}

static struct judgement reject_claim(const struct outcome *outcome, const struct finding *finding)
{
    g_autofree char *inputs = inputs_of(finding);
    const char *subject = subject_at(outcome->experiment, finding->place.line) ?: "an invariant";
    if (finding->kind == CHECK_ASSERT)
        return rule(VALIDITY_REJECTED, "%s is false%s", subject, inputs);
    return rule(strstr(subject, "postcondition") ? VALIDITY_UNKNOWN : VALIDITY_REJECTED,
                "%s has undefined behaviour%s [%s]", subject, inputs, check_tag(finding->kind));
}

static struct judgement reject_program(const struct finding *finding)
{
    g_autofree char *inputs = inputs_of(finding);
    return rule(VALIDITY_REJECTED, "the program fails at line %u%s: %s", finding->place.line,
                inputs, finding->message);
}

/* An automaton's invariant need only hold on the paths that lead to its node. */
static struct judgement judge_paths(const struct court *court, const char *suspect)
{
    OUTCOME outcome = ask(court, ASK_STRICT, 0);
    if (failure_of(&outcome, false))
        return reject_program(failure_of(&outcome, false));
    if (failure_of(&outcome, true))
        return reject_claim(&outcome, failure_of(&outcome, true));
    return rule(VALIDITY_UNKNOWN,
                "%s does not hold on every path to its place, and the automaton may mean only some",
                suspect);
}

static struct judgement judge_proof(const struct court *court)
{
    OUTCOME outcome = ask(court, ASK_CLAIMS, 0);
    const struct finding *broken = failure_of(&outcome, true);
    if (failure_of(&outcome, false))
        return reject_program(failure_of(&outcome, false));
    if (broken && court->submission->witness->nodes->len)
        return judge_paths(court,
                           subject_at(outcome.experiment, broken->place.line) ?: "an invariant");
    if (broken)
        return reject_claim(&outcome, broken);
    if (outcome.verdict != VERDICT_PROVED)
        return undecided(&outcome);
    if (outcome.experiment->looser)
        return rule(VALIDITY_UNKNOWN, "%s", outcome.experiment->looser);
    return rule(VALIDITY_CONFIRMED, "every invariant holds, and the program has the property");
}

/* No operation fails for a leak, so only the run shows whether the witness was followed to its end.
 */
static bool follows_witness(const struct experiment *experiment, const struct finding *finding)
{
    if (finding->kind != CHECK_LEAK && finding->kind != CHECK_CLEANUP)
        return true;
    FOR_EACH(struct goal, goal, experiment->goals)
        if (goal->state == 0)
            return true;
    if (finding->inputs)
        FOR_EACH(struct input, input, finding->inputs)
            if (g_strcmp0(input->source, MONITOR_PREFIX "mark") == 0)
                return true;
    return false;
}

/* Bisects for the deepest state that a run reaches. */
static struct judgement reject_path(const struct court *court, enum question question,
                                    const GPtrArray *milestones)
{
    uint32_t reached = 0;
    for (uint32_t beyond = milestones->len; reached + 1 < beyond;) {
        uint32_t depth = reached + (beyond - reached) / 2;
        OUTCOME outcome = ask(court, question, depth);
        if (outcome.verdict == VERDICT_UNKNOWN)
            return rule(VALIDITY_REJECTED,
                        "no run that follows the witness fails; one gets as far as %s",
                        (const char *)milestones->pdata[reached]);
        *(outcome.verdict == VERDICT_VIOLATED ? &reached : &beyond) = depth;
    }
    return rule(VALIDITY_REJECTED, "no run that has followed the witness so far %s %s",
                reached + 1 == milestones->len ? "fails at" : "passes",
                (const char *)milestones->pdata[reached]);
}

static struct judgement judge_safe_path(const struct court *court, enum question question,
                                        const struct outcome *outcome)
{
    if (outcome->verdict != VERDICT_PROVED)
        return undecided(outcome);
    if (outcome->experiment->stricter)
        return rule(VALIDITY_UNKNOWN, "%s", outcome->experiment->stricter);
    return reject_path(court, question, outcome->experiment->milestones);
}

static bool is_in_header(const struct court *court, const struct finding *finding)
{
    const struct source *source = court->submission->outline->source;
    return !source->is_renumbered && g_strcmp0(finding->place.file, source->path) != 0;
}

static struct judgement judge_violation(const struct court *court)
{
    const struct witness *witness = court->submission->witness;
    OUTCOME strict = ask(court, ASK_STRICT, 0);
    const struct finding *failure = failure_of(&strict, false);
    if (failure && strict.experiment->looser)
        return rule(VALIDITY_UNKNOWN, "%s", strict.experiment->looser);
    if (failure && !follows_witness(strict.experiment, failure))
        return rule(VALIDITY_UNKNOWN, "a block leaks before the witness's end");
    if (failure && witness->waypoints->len && !witness_is_exact(witness) &&
        is_in_header(court, failure))
        return rule(VALIDITY_UNKNOWN, "a run fails in '%s', where no target can point",
                    failure->place.file);
    if (failure)
        return rule(VALIDITY_CONFIRMED, "a run follows the witness and fails at line %u: %s",
                    failure->place.line, failure->message);
    if (strict.verdict != VERDICT_PROVED || !(witness->nodes->len || witness_is_exact(witness)))
        return judge_safe_path(court, ASK_STRICT, &strict);
    OUTCOME loose = ask(court, ASK_LOOSE, 0);
    if (loose.verdict != VERDICT_VIOLATED)
        return judge_safe_path(court, ASK_LOOSE, &loose);
    return rule(VALIDITY_UNKNOWN,
                witness_is_exact(witness)
                    ? "the inputs that the witness lists lead to no failure, but with further "
                      "inputs they may"
                    : "a run fails only if it passes by edges that it seems to match");
}

struct judgement judge(const struct submission *submission, const struct laboratory *laboratory)
{
    struct court court = {submission, laboratory};
    return submission->witness->is_violation ? judge_violation(&court) : judge_proof(&court);
}
