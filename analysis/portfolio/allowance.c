#include "analysis/portfolio/allowance.h"

enum {
    UNIT_WORK = 2400000,
    LEAST_ENTRY_WORK = 60000,
    /* Sizes in operations, of which a line of C has about six. */
    TINY_UNIT = 250,
    SMALL_UNIT = 1500,
    SMALL_ENTRY = 500,
    SMALL_PROGRAM = 5000,
    OPERATIONS_PER_TURN = 8000,
    TURNS_OF_SMALL_UNIT = 8,
    MOST_TURNS = 32, /* a turn has costs in proportion to the unit */
    SELF_CONTAINED_WORK = 300000
};

bool allowance_is_scarce(uint32_t operations)
{
    return operations > TINY_UNIT;
}

uint32_t allowance_largest_entry(uint32_t operations, bool is_main)
{
    return operations <= SMALL_UNIT ? G_MAXUINT32 : is_main ? SMALL_PROGRAM : SMALL_ENTRY;
}

uint64_t allowance_of_probe(uint32_t operations)
{
    return operations <= SMALL_UNIT ? MOST_ENTRY_WORK : 2 * LEAST_ENTRY_WORK;
}

void allowance_share_evenly(GArray *allowances, bool is_sparing)
{
    uint64_t open = 0;
    FOR_EACH(struct allowance, allowance, allowances)
        open += allowance->open;
    FOR_EACH(struct allowance, allowance, allowances)
        allowance->work = is_sparing && allowance->extent.calls_outside && !allowance->is_main
                              ? LEAST_ENTRY_WORK
                              : CLAMP(UNIT_WORK / MAX(open, 1) * allowance->open, LEAST_ENTRY_WORK,
                                      MOST_ENTRY_WORK);
}

static void give_turns(GArray *allowances, uint32_t turns, uint64_t work, bool is_any_small)
{
    for (; turns; turns--) {
        struct allowance *smallest = NULL;
        FOR_EACH(struct allowance, allowance, allowances)
            if (allowance->open && !allowance->work &&
                (is_any_small ? allowance->extent.operations <= SMALL_ENTRY
                              : !allowance->extent.calls_outside) &&
                (!smallest || allowance->extent.operations < smallest->extent.operations))
                smallest = allowance;
        if (!smallest)
            return;
        smallest->work = work;
    }
}

/* The engines do best on small code that calls nothing outside. */
void allowance_share_thriftily(GArray *allowances, uint32_t operations)
{
    FOR_EACH(struct allowance, allowance, allowances)
        if (allowance->is_main && allowance->extent.operations <= SMALL_PROGRAM)
            allowance->work =
                allowance->extent.calls_outside ? SELF_CONTAINED_WORK : MOST_ENTRY_WORK;
    if (operations <= SMALL_UNIT)
        give_turns(allowances, TURNS_OF_SMALL_UNIT, SELF_CONTAINED_WORK, false);
    give_turns(allowances, MIN(1 + operations / OPERATIONS_PER_TURN, MOST_TURNS), LEAST_ENTRY_WORK,
               true);
}
