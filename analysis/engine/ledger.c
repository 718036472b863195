#include "analysis/engine/ledger.h"

#include <string.h>

#include "analysis/engine/claims.h"
#include "analysis/results/place.h"

struct account {
    uint32_t finding;  /* its index, plus 1 */
    uint32_t unproved; /* entry points */
    bool has_final_reason;
};

struct ledger {
    const struct unit *unit;
    struct results *results;
    GMutex *lock;
    struct account *accounts;
    const struct spectator *spectator;
    bool has_violation;
    GArray *journal; /* of struct posting, or NULL */
};

static gint by_position(gconstpointer left, gconstpointer right, gpointer data)
{
    const struct unit *unit = data;
    struct position first = unit_check(unit, *(const check_id *)left)->position;
    struct position second = unit_check(unit, *(const check_id *)right)->position;
    if (first.file != second.file)
        return strcmp(unit_string(unit, first.file), unit_string(unit, second.file));
    if (first.line != second.line)
        return first.line < second.line ? -1 : 1;
    return (first.column > second.column) - (first.column < second.column);
}

static void add_finding(struct ledger *ledger, check_id id)
{
    const struct unit *unit = ledger->unit;
    const struct check *check = unit_check(unit, id);
    struct finding finding = {
        .kind = check->kind,
        .verdict = VERDICT_NOT_ANALYSED,
        .place = place_of(unit, check->position),
        .statement = place_of(unit, check->statement),
        .function = g_strdup(unit_string(unit, unit_function(unit, check->function)->name)),
        .message = g_strdup("no entry point reaches this check")};
    g_array_append_val(ledger->results->findings, finding);
    ledger->accounts[id].finding = ledger->results->findings->len;
}

struct ledger *ledger_new(const struct program *program, struct results *results, GMutex *lock)
{
    struct ledger *ledger = g_new(struct ledger, 1);
    *ledger = (struct ledger){.unit = program->unit,
                              .results = results,
                              .lock = lock,
                              .accounts = g_new0(struct account, program->unit->checks->len)};
    g_autoptr(GArray) checks = g_array_copy(program->selected);
    g_array_sort_with_data(checks, by_position, program->unit);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(lock);
    FOR_EACH(check_id, check, checks)
        add_finding(ledger, *check);
    return ledger;
}

void ledger_free(struct ledger *ledger)
{
    g_free(ledger->accounts);
    g_free(ledger);
}

static struct finding *finding_of(const struct ledger *ledger, check_id check)
{
    uint32_t index = ledger->accounts[check].finding;
    return index ? &g_array_index(ledger->results->findings, struct finding, index - 1) : NULL;
}

/* Takes over the message. */
static void conclude(struct ledger *ledger, check_id check, enum verdict verdict, char *message)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(ledger->lock);
    struct finding *finding = finding_of(ledger, check);
    g_free(finding->message);
    g_clear_pointer(&finding->conditions, g_array_unref);
    finding->message = message;
    finding->verdict = verdict;
}

static void clear_posting(void *element)
{
    struct posting *posting = element;
    g_free(posting->text);
    g_free(posting->invariant);
}

void ledger_open_journal(struct ledger *ledger)
{
    ledger->journal = g_array_new(FALSE, FALSE, sizeof(struct posting));
    g_array_set_clear_func(ledger->journal, clear_posting);
}

GArray *ledger_close_journal(struct ledger *ledger)
{
    return g_steal_pointer(&ledger->journal);
}

static void note(struct ledger *ledger, enum posting_kind kind, check_id check, location_id culprit,
                 const char *text, const char *invariant)
{
    if (!ledger->journal)
        return;
    struct posting posting = {kind, check, culprit, g_strdup(text), g_strdup(invariant)};
    g_array_append_val(ledger->journal, posting);
}

void ledger_post(struct ledger *ledger, const struct posting *posting)
{
    if (posting->kind == POSTING_PROOF)
        ledger_prove(ledger, posting->check, posting->text, posting->invariant);
    else if (posting->kind == POSTING_CONDITION)
        ledger_make_conditional(ledger, posting->check, posting->culprit);
    else
        ledger_explain(ledger, posting->check, posting->text,
                       posting->kind == POSTING_FINAL_REASON);
}

enum verdict ledger_verdict(const struct ledger *ledger, check_id check)
{
    const struct finding *finding = finding_of(ledger, check);
    return !finding              ? VERDICT_NOT_ANALYSED
           : finding->conditions ? VERDICT_UNKNOWN
                                 : finding->verdict;
}

bool ledger_expect(struct ledger *ledger, check_id check)
{
    if (finding_of(ledger, check) && !ledger->accounts[check].unproved++)
        conclude(ledger, check, VERDICT_UNKNOWN, g_strdup("the budget ran out"));
    return finding_of(ledger, check);
}

void ledger_prove(struct ledger *ledger, check_id check, const char *engine, const char *invariant)
{
    note(ledger, POSTING_PROOF, check, 0, engine, invariant);
    if (ledger_verdict(ledger, check) != VERDICT_UNKNOWN)
        return;
    struct finding *finding = finding_of(ledger, check);
    g_mutex_lock(ledger->lock);
    if (!finding->invariant) {
        g_free(finding->engine);
        finding->engine = g_strdup(engine);
        finding->invariant = g_strdup(invariant);
    }
    g_mutex_unlock(ledger->lock);
    if (!--ledger->accounts[check].unproved)
        conclude(ledger, check, VERDICT_PROVED, claim_of_check(ledger->unit, check));
}

bool ledger_is_open(const struct ledger *ledger, check_id check)
{
    enum verdict verdict = ledger_verdict(ledger, check);
    return verdict == VERDICT_UNKNOWN || verdict == VERDICT_CONDITIONAL;
}

void ledger_settle(struct ledger *ledger, check_id check, const char *engine)
{
    if (!ledger_is_open(ledger, check))
        return;
    struct finding *finding = finding_of(ledger, check);
    g_mutex_lock(ledger->lock);
    g_free(finding->engine);
    finding->engine = g_strdup(engine);
    g_clear_pointer(&finding->invariant, g_free);
    g_mutex_unlock(ledger->lock);
    conclude(ledger, check, VERDICT_PROVED, claim_of_check(ledger->unit, check));
}

void ledger_offer_condition(struct ledger *ledger, check_id check, GArray *clauses)
{
    struct finding *finding = finding_of(ledger, check);
    conclude(ledger, check, VERDICT_CONDITIONAL, claim_under_clauses(finding->function, clauses));
    ledger->accounts[check].has_final_reason = true;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(ledger->lock);
    finding->conditions = clauses;
}

void ledger_explain(struct ledger *ledger, check_id check, const char *reason, bool is_final)
{
    note(ledger, is_final ? POSTING_FINAL_REASON : POSTING_REASON, check, 0, reason, NULL);
    struct account *account = &ledger->accounts[check];
    if (ledger_verdict(ledger, check) != VERDICT_UNKNOWN || account->has_final_reason)
        return;
    account->has_final_reason = is_final;
    conclude(ledger, check, VERDICT_UNKNOWN, g_strdup(reason));
}

void ledger_blame_construct(struct ledger *ledger, check_id check, location_id culprit)
{
    g_autofree char *reason = claim_not_modelled(ledger->unit, culprit);
    ledger_explain(ledger, check, reason, true);
}

void ledger_make_conditional(struct ledger *ledger, check_id check, location_id culprit)
{
    note(ledger, POSTING_CONDITION, check, culprit, NULL, NULL);
    if (ledger_verdict(ledger, check) == VERDICT_UNKNOWN &&
        !ledger->accounts[check].has_final_reason)
        conclude(ledger, check, VERDICT_CONDITIONAL,
                 claim_with_condition(ledger->unit, check, culprit));
}

void ledger_record_story(struct ledger *ledger, struct interpreter *interpreter,
                         const struct scenario *scenario, const struct run *run, const char *engine,
                         const struct finding *story)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(ledger->lock);
    struct finding *finding = finding_of(ledger, run->check);
    g_free(finding->message);
    g_free(finding->engine);
    g_clear_pointer(&finding->invariant, g_free);
    g_clear_pointer(&finding->conditions, g_array_unref);
    finding->verdict = VERDICT_VIOLATED;
    finding->message = story->message;
    finding->engine = g_strdup(engine);
    finding->entry = story->entry;
    finding->events = story->events;
    finding->inputs = story->inputs;
    ledger->has_violation = true;
    g_clear_pointer(&locker, g_mutex_locker_free);
    if (ledger->spectator)
        ledger->spectator->see(ledger->spectator->data, finding, interpreter, scenario,
                               run->steps + 1);
}

static void record_violation(struct ledger *ledger, struct interpreter *interpreter,
                             const struct scenario *scenario, const struct run *run,
                             const char *engine)
{
    struct finding story = {.kind = unit_check(ledger->unit, run->check)->kind};
    interpreter_narrate(interpreter, scenario, run->steps + 1, &story);
    ledger_record_story(ledger, interpreter, scenario, run, engine, &story);
}

void ledger_admit(struct ledger *ledger, const struct spectator *spectator)
{
    ledger->spectator = spectator;
}

void ledger_record_failure(struct ledger *ledger, struct interpreter *interpreter,
                           const struct scenario *scenario, const struct run *run,
                           const char *engine)
{
    if (!run->dependence)
        note(ledger, POSTING_VIOLATION, run->check, 0, NULL, NULL);
    if (!finding_of(ledger, run->check))
        return;
    if (run->dependence & DEPENDS_ON_UNMODELLED)
        ledger_blame_construct(ledger, run->check, run->culprit);
    else if (run->dependence)
        ledger_make_conditional(ledger, run->check, run->culprit);
    else if (ledger_verdict(ledger, run->check) != VERDICT_VIOLATED)
        record_violation(ledger, interpreter, scenario, run, engine);
}

void ledger_qualify(struct ledger *ledger, check_id check, check_id given)
{
    conclude(ledger, check, VERDICT_PROVED,
             g_strdup_printf("%s, given line %u", finding_of(ledger, check)->message,
                             unit_check(ledger->unit, given)->position.line));
}

bool ledger_has_violation(const struct ledger *ledger)
{
    return ledger->has_violation;
}
