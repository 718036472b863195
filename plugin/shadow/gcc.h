/* GCC's headers as the shadow compile needs them. The unit's records live in namespace vouch,
 * because GCC has a `struct function` of its own. */
#ifndef VOUCH_SHADOW_GCC_H
#define VOUCH_SHADOW_GCC_H

#include <glib.h>
#include <stdint.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "plugin/compiler/versions.h"

#include "target.h"
#include "tree.h"
#include "stringpool.h"
#include "attribs.h"
#include "fold-const.h"
#include "internal-fn.h"
#include "c-family/c-pragma.h"

namespace vouch
{
#include "analysis/cfa/opcodes.h"
#include "analysis/cfa/storage.h"
#include "analysis/cfa/unit.h"
} // namespace vouch

inline bool is_normal_builtin(const_tree function)
{
    return fndecl_built_in_p(function, BUILT_IN_NORMAL);
}

/* GCC folds calls by their builtin code; without one a function is like any other. */
inline void forget_builtin(tree function)
{
    set_decl_built_in_function(function, NOT_BUILT_IN, 0);
}

inline void ignore_excess_precision()
{
    flag_excess_precision = EXCESS_PRECISION_FAST;
}

inline bool arguments_are_evaluated_last_first()
{
    return PUSH_ARGS_REVERSED;
}

inline const char *name_of(const_tree declaration)
{
    return DECL_NAME(declaration) ? IDENTIFIER_POINTER(DECL_NAME(declaration)) : "";
}

inline bool has_attribute(const_tree declaration, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(declaration));
}

#endif
