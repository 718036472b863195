/* The chains of calls that lead from an entry point's harness to a function. */
#ifndef VOUCH_BLAME_ROUTES_H
#define VOUCH_BLAME_ROUTES_H

#include "analysis/blame/shape.h"
#include "analysis/prepare/program.h"

struct routes *routes_new(const struct program *program, struct shapes *shapes);
void routes_free(struct routes *routes);

/* Up to `most` routes, the easiest first: a new array of arrays of location_id. An entry point that
   is only a callback has none. */
GPtrArray *routes_to(const struct routes *routes, function_id function, uint32_t most);

/* Up to `most` harnesses of exported functions that seem to write one of the marked statics, the
   shortest first: a new array of function_id. */
GArray *routes_to_writers(const struct routes *routes, const bool *variables, const bool *objects,
                          uint32_t most);

#endif
