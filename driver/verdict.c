#include "driver/verdict.h"

#include <stdio.h>

#include "analysis/results/wording.h"

enum exit_status status_of(const struct results *results)
{
    enum verdict verdict = results_verdict(results);
    if (verdict == VERDICT_VIOLATED)
        return STATUS_NO;
    return verdict == VERDICT_PROVED ? STATUS_YES : STATUS_UNKNOWN;
}

enum exit_status worse_status(enum exit_status first, enum exit_status second)
{
    static const int badness[] = {[STATUS_UNKNOWN] = 1, [STATUS_NO] = 2, [STATUS_WRONG_CALL] = 3};
    return badness[second] > badness[first] ? second : first;
}

enum exit_status print_verdict(enum exit_status status)
{
    static const char *const verdicts[] = {
        [STATUS_YES] = "true", [STATUS_NO] = "false", [STATUS_UNKNOWN] = "unknown"};
    if (status != STATUS_WRONG_CALL)
        printf("verdict: %s\n", verdicts[status]);
    return status;
}
