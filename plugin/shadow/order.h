/* C leaves the order of most operands open, and the real compile may choose another than the
   shadow. This finds the expressions in which the choice can matter. */
#ifndef VOUCH_SHADOW_ORDER_H
#define VOUCH_SHADOW_ORDER_H

#include "plugin/shadow/gcc.h"

namespace vouch
{

/* How to evaluate an expression so that every order is covered. */
struct order_plan {
    /* The operands that call or write, in the order in which GCC evaluates them, and then, if
       anything is blurred, those that read. Empty when the order cannot matter. */
    std::vector<tree *> acting;
    /* Plain reads that the acting operands might change. They are made before and after those, and
       are exact when both agree. */
    std::vector<tree> repeated_reads;
    /* What is unmodelled around each acting operand, when repeating reads is not enough. */
    std::vector<tree> blurred_variables;
    bool blurs_state;
};

/* Works out what each function reads and writes, with all that it calls. */
void summarise_effects(const std::vector<tree> &functions);

/* Nodes in `evaluated` have their values already, and no further effect. */
order_plan plan_order(tree expression, const std::set<tree> &evaluated);

/* Whether evaluating it calls a function or writes anything. */
bool acts(tree expression);
/* Whether some part of it is evaluated only on a condition. */
bool has_conditional_part(tree expression);

} // namespace vouch

#endif
