/* What tasks do, each in its own process. See struct task_kind. */
#ifndef VOUCH_LSP_WORK_H
#define VOUCH_LSP_WORK_H

#include "ide/lsp/subject.h"

/* The argument says whether the effort is deep. Reports views as it goes, and returns a last
   one or null. */
json_t *work_verify(struct subject *subject, const json_t *is_deep, GError **error);

/* Leaves the results in the document's folder, for work_explain. */
void keep_results(const struct subject *subject, const struct results *results);

/* Returns {explanation, actions, loops} for the line of that position. */
json_t *work_explain(struct subject *subject, const json_t *position, GError **error);

/* Returns the WorkspaceEdit for one of a view's `loops`. */
json_t *work_invariant(struct subject *subject, const json_t *loop, GError **error);

/* These take the number of one of the last run's witnesses. */
json_t *work_witness(struct subject *subject, const json_t *number, GError **error);
json_t *work_replay_test(struct subject *subject, const json_t *number, GError **error);

json_t *work_validate(struct subject *subject, const json_t *path, GError **error);

/* What coverage_of_contracts gives; NULL if that fails, or the file has no ACSL. */
json_t *measure_coverage(const struct subject *subject, const struct results *results);

#endif
