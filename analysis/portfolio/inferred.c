#include "analysis/portfolio/inferred.h"

#include <time.h>

#include "analysis/cfa/opcodes.h"
#include "analysis/engine/claims.h"

enum {
    FARTHEST_USE = 12 /* operations from a value to the check that it decides */
};

static void explain_uses(const struct unit *unit, location_id source, struct ledger *ledger)
{
    const struct operation *operation = unit_operation(unit, source);
    variable_id value = operation->result;
    for (int step = 0; step < FARTHEST_USE && operation->next && !operation->otherwise; step++) {
        operation = unit_operation(unit, operation->next);
        if (operation->opcode == OP_CHECK && operation->operands[0] == value) {
            g_autofree char *reason = claim_not_modelled(unit, source);
            ledger_explain(ledger, operation->detail, reason, false);
            return;
        }
        if (opcode_form(operation->opcode)->is_pure &&
            (operation->operands[0] == value || operation->operands[1] == value))
            value = operation->result;
    }
}

/* No engine may come to such a check, and then it would seem that more work could decide it. */
static void explain_unmodelled(const struct unit *unit, struct ledger *ledger)
{
    FOR_EACH_ID(location, unit->operations) {
        const struct operation *operation = unit_operation(unit, location);
        if (operation->opcode == OP_UNMODELLED && operation->result && operation->text)
            explain_uses(unit, location, ledger);
    }
}

static uint32_t offer_conditions(struct inferences *inferences, struct ledger *ledger)
{
    uint32_t decided = 0;
    for (check_id check = 1; check < inferences->count; check++) {
        struct inferred *inferred = &inferences->checks[check];
        if (ledger_verdict(ledger, check) != VERDICT_UNKNOWN)
            continue;
        decided += inferred->outcome >= OUTCOME_CONDITIONAL;
        if (inferred->outcome == OUTCOME_CONDITIONAL)
            ledger_offer_condition(ledger, check, g_steal_pointer(&inferred->clauses));
        else if (inferred->outcome == OUTCOME_UNDECIDED && inferred->footing != FOOTING_OWN)
            ledger_explain(ledger, check,
                           "it depends on values from outside, and no short condition was found",
                           false);
    }
    return decided;
}

struct inferences inferred_start(const struct program *program, const struct options *options,
                                 struct ledger *ledger, struct results *results,
                                 struct supervision *supervision)
{
    uint32_t count = program->unit->checks->len;
    if (options->engine != ENGINE_INFERENCE &&
        (options->engine != ENGINE_AUTO || options->svcomp || options->monitoring))
        return (struct inferences){.checks = g_new0(struct inferred, count), .count = count};
    clock_t start = clock();
    struct inferences inferences = inferences_find(program, &supervision->stop);
    struct stage_cost cost = {g_strdup("inference"), (double)(clock() - start) / CLOCKS_PER_SEC,
                              inferences.work, offer_conditions(&inferences, ledger)};
    explain_unmodelled(program->unit, ledger);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&supervision->lock);
    g_array_append_val(results->costs, cost);
    g_array_unref(results->contracts);
    results->contracts = g_steal_pointer(&inferences.clauses);
    return inferences;
}

void inferred_prove(const struct inferences *inferences, struct ledger *ledger, check_id *given)
{
    for (check_id check = 1; check < inferences->count; check++)
        if (inferences->checks[check].outcome == OUTCOME_PROVED && ledger_is_open(ledger, check)) {
            ledger_settle(ledger, check, "inference");
            given[check] = inferences->checks[check].given;
        }
}
