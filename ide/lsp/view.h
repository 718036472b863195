/* The results of one document as JSON that the server only has to filter and send.

   state, message, counts, checks    what `vouch/verdicts` says
   diagnostics, lenses               as the protocol has them
   hints                             InlayHints
   loops                             {range, token}; and {line, column, expression} of its invariant
   functions                         {range, contract, coverage}: the name, what is inferred, its
   measure actions                           {ranges, action}: a CodeAction, and where it is offered
   witnesses                         the folder where a build leaves them
   inputs                            see inputs.h

   A check also has `engine`, `invariant`, `suppression`, the index of its `finding` and the number
   of its `witness`. */
#ifndef VOUCH_LSP_VIEW_H
#define VOUCH_LSP_VIEW_H

#include "analysis/results/results.h"
#include "ide/lsp/subject.h"

static inline bool view_has_state(const json_t *view, const char *state)
{
    return g_str_equal(member_text(view, "state"), state);
}

/* A view without results. */
json_t *view_empty(const char *state, const char *message);

/* A view whose one diagnostic says why the file is not verified. `range` is optional, and taken
   over. */
json_t *view_of_failure(const char *reason, json_t *range);

/* `coverage` is optional: what measure_coverage gives. */
json_t *view_of_results(const struct subject *subject, const struct results *results,
                        const char *state, const json_t *coverage);

json_t *view_loops(const struct subject *subject, const struct results *results);

/* The parts that have files of their own. */
json_t *view_diagnostics(const struct subject *subject, const struct results *results);
json_t *view_hints(const struct subject *subject, const struct results *results);
json_t *view_actions(const struct subject *subject, const struct results *results);
void add_contract_actions(json_t *actions, const struct subject *subject,
                          const struct results *results);

/* The clauses that were inferred for the function, one to a line, or NULL. The caller frees them.
 */
char *inferred_contract(const struct results *results, const char *function);

/* The definition of that function whose contract or body holds the place, or 0. #if may choose
   among several. */
uint32_t definition_at(const struct subject *subject, const struct place *place,
                       const char *function);

/* An entry of `actions`. It takes over the range and the TextEdit. */
json_t *edit_action(const struct subject *subject, json_t *range, const char *title, json_t *edit);

/* The one that adds ACSL clauses, one to a line, to the function or the loop that
   starts at the token. It is offered in `range`, which is taken over. */
json_t *clause_action(const struct subject *subject, json_t *range, uint32_t token,
                      const char *clauses);

/* Likewise for a loop's `bounds`, an array of ACSL predicates. NULL if it has an invariant. */
json_t *bounds_action(const struct subject *subject, uint32_t keyword, const json_t *bounds);

#endif
