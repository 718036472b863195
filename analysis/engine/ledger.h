/* The ledger keeps the findings, and combines what the entry points' tasks say of each check. */
#ifndef VOUCH_ENGINE_LEDGER_H
#define VOUCH_ENGINE_LEDGER_H

#include "analysis/interpreter/interpreter.h"

struct ledger;

/* Adds one finding for each selected check, as not analysed. `lock` is held while they change. */
struct ledger *ledger_new(const struct program *program, struct results *results, GMutex *lock);
void ledger_free(struct ledger *ledger);

/* Hears of each violation once it is recorded, with a scenario that fails within `steps`. */
struct spectator {
    void (*see)(void *data, const struct finding *finding, struct interpreter *interpreter,
                const struct scenario *scenario, uint64_t steps);
    void *data;
};

/* `spectator` may be NULL. */
void ledger_admit(struct ledger *ledger, const struct spectator *spectator);

/* One more entry point reaches the check. It is proved once each of them has proved it. False for a
   check that is not selected. */
bool ledger_expect(struct ledger *ledger, check_id check);
/* `invariant` may be NULL. */
void ledger_prove(struct ledger *ledger, check_id check, const char *engine, const char *invariant);
/* One proof has covered every entry point, so it replaces a condition too. */
void ledger_settle(struct ledger *ledger, check_id check, const char *engine);

/* Takes over an array of struct inferred_clause. The check is shown as conditional from now on, but
   ledger_verdict still gives unknown, since an engine may yet prove or refute it. */
void ledger_offer_condition(struct ledger *ledger, check_id check, GArray *clauses);

/* Records the failure in which the scenario's run ended: a violation if it rests on nothing, else
   what it rests on. */
void ledger_record_failure(struct ledger *ledger, struct interpreter *interpreter,
                           const struct scenario *scenario, const struct run *run,
                           const char *engine);

/* Records a violation that is already told. It takes over the story's message, entry, events and
   inputs. */
void ledger_record_story(struct ledger *ledger, struct interpreter *interpreter,
                         const struct scenario *scenario, const struct run *run, const char *engine,
                         const struct finding *story);

/* The check may fail, depending on what the outside code at `culprit` does. */
void ledger_make_conditional(struct ledger *ledger, check_id check, location_id culprit);
/* The check may fail, depending on the construct at `culprit`. */
void ledger_blame_construct(struct ledger *ledger, check_id check, location_id culprit);
/* Words the reason of a check that is unknown. A final reason is never replaced. */
void ledger_explain(struct ledger *ledger, check_id check, const char *reason, bool is_final);

/* Notes that the proof of `check` takes for granted that `given` did not fail before. */
void ledger_qualify(struct ledger *ledger, check_id check, check_id given);

/* One call that a task made on the ledger. The cache repeats these in place of the task, so
   whatever else a task comes to tell the ledger needs a kind here. */
struct posting {
    enum posting_kind {
        POSTING_PROOF,
        POSTING_REASON,
        POSTING_FINAL_REASON,
        POSTING_CONDITION,
        POSTING_VIOLATION /* cannot be repeated */
    } kind;
    check_id check;
    location_id culprit;
    char *text; /* the engine or the reason */
    char *invariant;
};

/* Between these two, each call is noted, whether or not it changes a finding. */
void ledger_open_journal(struct ledger *ledger);
GArray *ledger_close_journal(struct ledger *ledger);
void ledger_post(struct ledger *ledger, const struct posting *posting);

enum verdict ledger_verdict(const struct ledger *ledger, check_id check);
/* Whether it is unknown or conditional. */
bool ledger_is_open(const struct ledger *ledger, check_id check);
bool ledger_has_violation(const struct ledger *ledger);

#endif
