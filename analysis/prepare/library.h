/* Brings the models of library/ into a unit. Each call gets a copy of its model, as a synthetic
   function, whose checks and allocations stand at that call. */
#ifndef VOUCH_PREPARE_LIBRARY_H
#define VOUCH_PREPARE_LIBRARY_H

#include "analysis/prepare/preparation.h"

/* NULL, which the other functions accept, when there are no models for the unit's target. */
struct library *library_new(const struct unit *models, struct unit *unit);
void library_free(struct library *library);
const struct unit *library_models(const struct library *library);

/* Whether the callee's name has its standard meaning in this unit. */
bool library_is_standard(const struct call *call);

bool library_reads_errno(const struct unit *unit);

/* The library's function of the callee's name, or none. */
function_id library_model_for(const struct call *call);
bool library_model_fits(const struct call *call, function_id function);

/* False, with nothing emitted, unless the callee has a model that fits the call. */
bool library_lower_call(const struct call *call);
/* Calls the library's function of exactly that name on behalf of `call`, if there is one. */
bool library_call_helper(const struct call *call, const char *name, const variable_id *arguments,
                         uint32_t count, variable_id result);

#endif
