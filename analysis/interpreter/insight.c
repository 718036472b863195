#include "analysis/interpreter/insight.h"

#include "analysis/interpreter/machine.h"

bool interpreter_value_depends(const struct interpreter *interpreter, variable_id variable)
{
    return interpreter->values[variable].taint;
}

bool interpreter_points_nowhere(const struct interpreter *interpreter, variable_id pointer)
{
    return !interpreter->values[pointer].instance;
}

bool interpreter_was_steered(const struct interpreter *interpreter)
{
    return interpreter->path || interpreter->choice;
}

uint32_t interpreter_coverage(const struct interpreter *interpreter)
{
    return interpreter->reached_count;
}
