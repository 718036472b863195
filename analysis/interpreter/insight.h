/* What the interpreter knows of the latest run beyond how it ended. An observer may ask too. */
#ifndef VOUCH_INTERPRETER_INSIGHT_H
#define VOUCH_INTERPRETER_INSIGHT_H

#include "analysis/interpreter/interpreter.h"

/* Whether the variable's value was computed from something outside or unmodelled. The branches
   that led to it do not count. */
bool interpreter_value_depends(const struct interpreter *interpreter, variable_id variable);
/* Whether the pointer points into no object. */
bool interpreter_points_nowhere(const struct interpreter *interpreter, variable_id pointer);
/* Whether any branch of the run tested such a value, even one that excuses nothing. */
bool interpreter_was_steered(const struct interpreter *interpreter);
/* Grows whenever a run reaches code that none has reached before. */
uint32_t interpreter_coverage(const struct interpreter *interpreter);

#endif
