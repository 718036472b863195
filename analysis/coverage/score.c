/* From facts to percentages. */
#include "analysis/coverage/coverage.h"

enum {
    FULL_CREDIT = 4,
    PART_CREDIT = 1
};

struct score {
    uint64_t earned, possible;
};

static bool has(const json_t *object, const char *key, const char *value)
{
    return !g_strcmp0(json_string_value(json_object_get(object, key)), value);
}

/* Covered exceptions count once together, and so do covered use cases. Otherwise many easy clauses,
   or many accesses under one `requires`, would hide that a contract says little. */
static struct score score_of(const json_t *function)
{
    struct score score = {0};
    bool has_counted[2] = {false, false};
    size_t index;
    const json_t *fact;
    json_array_foreach(json_object_get(function, "facts"), index, fact) {
        bool is_use_case = has(fact, "kind", "use case");
        bool is_covered = has(fact, "status", "covered");
        bool is_pooled = is_covered && (is_use_case || has(fact, "kind", "exception"));
        if (has(fact, "status", "trivial") || (is_pooled && has_counted[is_use_case]))
            continue;
        has_counted[is_use_case] |= is_pooled;
        score.possible += FULL_CREDIT;
        if (is_covered)
            score.earned += FULL_CREDIT;
        else if (has(fact, "status", "over-approximated") ||
                 json_object_get(fact, "is_constrained"))
            score.earned += PART_CREDIT;
    }
    if (json_is_true(json_object_get(function, "is_void")))
        score = (struct score){0, MAX(score.possible, FULL_CREDIT)};
    return score;
}

/* Rounded down, so that 100 means all. */
static json_t *percentage(struct score score)
{
    return score.possible ? json_integer((json_int_t)(100 * score.earned / score.possible))
                          : json_null();
}

static bool is_in_doubt(const json_t *function)
{
    size_t index;
    const json_t *fact;
    json_array_foreach(json_object_get(function, "facts"), index, fact)
        if (has(fact, "kind", "use case") && !has(fact, "status", "covered") &&
            !has(fact, "status", "trivial"))
            return true;
    return false;
}

bool coverage_has_doubts(const json_t *coverage)
{
    size_t index;
    const json_t *function;
    json_array_foreach(json_object_get(coverage, "functions"), index, function)
        if (is_in_doubt(function))
            return true;
    return false;
}

static void heed_violations(json_t *function, const struct results *results)
{
    FOR_EACH(const struct finding, finding, results->findings) {
        if (finding->verdict != VERDICT_VIOLATED || !has(function, "name", finding->function) ||
            (finding->kind != CHECK_CLAUSE && finding->kind != CHECK_FRAME))
            continue;
        g_autofree char *whole =
            g_strconcat("the code does not meet its specification: ", finding->message, NULL);
        g_autofree char *text = g_utf8_make_valid(whole, -1);
        json_t *warnings = json_object_get(function, "warnings");
        if (!json_is_true(json_object_get(function, "is_void")))
            json_array_clear(warnings);
        json_array_append_new(warnings,
                              json_pack("{si ss}", "line", (int)finding->place.line, "text", text));
        json_object_set_new(function, "is_void", json_true());
    }
}

void coverage_score(json_t *coverage, const struct results *results)
{
    struct score total = {0};
    size_t index;
    json_t *function;
    json_array_foreach(json_object_get(coverage, "functions"), index, function) {
        if (results)
            heed_violations(function, results);
        struct score score = score_of(function);
        json_object_set_new(function, "strength", percentage(score));
        total.earned += score.earned;
        total.possible += score.possible;
    }
    json_object_set_new(coverage, "strength", total.possible ? percentage(total) : json_integer(0));
}

int coverage_strength(const json_t *measured)
{
    const json_t *strength = json_object_get(measured, "strength");
    return json_is_integer(strength) ? (int)json_integer_value(strength) : -1;
}
