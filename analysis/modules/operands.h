/* Whether a failure in a call sequence is the module's fault, or says how it must be used. */
#ifndef VOUCH_MODULES_OPERANDS_H
#define VOUCH_MODULES_OPERANDS_H

#include "analysis/modules/roles.h"

struct sequence_failure {
    location_id location;  /* of the OP_CHECK */
    function_id called;    /* by the last call of the sequence */
    bool is_null;          /* the check is about a null pointer */
    bool is_in_first_call; /* after those that open the state */
};

/* Whether the failing operand is read from the state, and no caller's duty explains the failure. */
bool is_modules_fault(struct habits *habits, const struct module *module,
                      const struct sequence_failure *failure);

/* Whether the condition of the OP_CHECK there is computed from a static. */
bool check_reads_statics(struct habits *habits, location_id location);

#endif
