/* Most goals need no quantified fact, so an incremental prover without them goes first. */
#include "analysis/deduction/problem.h"

enum {
    PLAIN_WORK = 100000,
    QUANTIFIED_WORK = 400000,
    CANDIDATE_WORK = 30000
};

struct problem *problem_new(void)
{
    struct problem *problem = g_new(struct problem, 1);
    *problem = (struct problem){g_array_new(FALSE, FALSE, sizeof(struct fact)),
                                g_array_new(FALSE, FALSE, sizeof(struct goal)),
                                g_ptr_array_new_with_free_func(g_free),
                                .switches = g_hash_table_new(NULL, NULL)};
    return problem;
}

void problem_free(gpointer data)
{
    struct problem *problem = data;
    g_array_unref(problem->facts);
    g_array_unref(problem->goals);
    g_ptr_array_unref(problem->premises);
    g_hash_table_unref(problem->switches);
    g_free(problem->is_refuted);
    g_free(problem);
}

/* A prover that has been given the facts up to some point. */
struct reader {
    struct solving *solving;
    const struct problem *problem;
    struct prover *prover;
    bool takes_quantifiers, has_skipped;
    const bool *is_doubtful; /* by check: its facts are switched, not asserted; may be NULL */
    GPtrArray *switches;
    uint32_t count;
};

static struct reader reader_new(struct solving *solving, const struct problem *problem,
                                bool takes_quantifiers, enum instantiation instantiation,
                                const bool *is_doubtful)
{
    struct reader reader = {solving,
                            problem,
                            prover_new(solving->logic, instantiation),
                            takes_quantifiers,
                            .is_doubtful = is_doubtful,
                            .switches = g_ptr_array_new()};
    GHashTableIter switches;
    gpointer check, name;
    for (g_hash_table_iter_init(&switches, problem->switches);
         g_hash_table_iter_next(&switches, &check, &name);)
        if (is_doubtful && is_doubtful[GPOINTER_TO_UINT(check)])
            g_ptr_array_add(reader.switches, name);
        else
            prover_add(reader.prover, name);
    return reader;
}

static void reader_clear(struct reader *reader)
{
    prover_free(reader->prover);
    g_ptr_array_unref(reader->switches);
}

static enum answer ask(struct reader *reader, const struct goal *goal, uint64_t work,
                       expression *needed)
{
    const struct problem *problem = reader->problem;
    struct logic *logic = reader->solving->logic;
    if (goal->failure == logic_truth(logic, false))
        return ANSWER_UNSATISFIABLE;
    for (; reader->count < goal->fact_count; reader->count++) {
        const struct fact *fact = &g_array_index(problem->facts, struct fact, reader->count);
        expression claim = fact->claim;
        if (fact->check && reader->is_doubtful && reader->is_doubtful[fact->check])
            claim = logic_implies(
                logic, g_hash_table_lookup(problem->switches, GUINT_TO_POINTER(fact->check)),
                claim);
        if (fact->is_quantified && !reader->takes_quantifiers)
            reader->has_skipped = true;
        else if (!problem->is_refuted[fact->candidate])
            prover_add(reader->prover, claim);
    }
    if (goal->is_quantified && !reader->takes_quantifiers)
        return ANSWER_UNKNOWN;
    enum answer answer = prover_check(reader->prover, goal->failure, reader->switches, work,
                                      &reader->solving->budget, needed);
    return answer == ANSWER_SATISFIABLE && reader->has_skipped ? ANSWER_UNKNOWN : answer;
}

static enum answer ask_afresh(struct solving *solving, const struct problem *problem,
                              const struct goal *goal, const bool *is_doubtful, expression *needed)
{
    enum answer answer = ANSWER_UNKNOWN;
    for (int way = INSTANTIATE_BY_TRIGGERS; way <= INSTANTIATE_BY_MODELS; way++) {
        if (answer != ANSWER_UNKNOWN || !budget_left(&solving->budget))
            break;
        struct reader reader = reader_new(solving, problem, true, way, is_doubtful);
        uint64_t work = (uint64_t)QUANTIFIED_WORK * solving->effort;
        answer = ask(&reader, goal, way == INSTANTIATE_BY_MODELS ? work / 4 : work, needed);
        reader_clear(&reader);
    }
    return answer;
}

/* Houdini: whether a candidate fell. */
static bool refute_candidates(struct solving *solving, struct problem *problem)
{
    struct reader reader = reader_new(solving, problem, false, INSTANTIATE_BY_TRIGGERS, NULL);
    bool has_refuted = false;
    FOR_EACH(const struct goal, goal, problem->goals)
        if (goal->candidate && !problem->is_refuted[goal->candidate] &&
            ask(&reader, goal, CANDIDATE_WORK, NULL) != ANSWER_UNSATISFIABLE)
            has_refuted = problem->is_refuted[goal->candidate] = true;
    reader_clear(&reader);
    return has_refuted;
}

void solve_candidates(struct solving *solving, struct problem *problem)
{
    problem->is_refuted = g_new0(bool, problem->candidate_count + 1);
    while (problem->candidate_count && refute_candidates(solving, problem))
        continue;
}

enum answer *solve_goals(struct solving *solving, const struct problem *problem,
                         const bool *is_lost)
{
    enum answer *answers = g_new0(enum answer, problem->goals->len + 1);
    struct reader reader = reader_new(solving, problem, false, INSTANTIATE_BY_TRIGGERS, NULL);
    for (guint index = 0; index < problem->goals->len; index++) {
        const struct goal *goal = &g_array_index(problem->goals, struct goal, index);
        if (goal->check && !is_lost[goal->check])
            answers[index] = ask(&reader, goal, PLAIN_WORK, NULL);
    }
    reader_clear(&reader);
    for (guint index = 0; index < problem->goals->len; index++) {
        const struct goal *goal = &g_array_index(problem->goals, struct goal, index);
        if (goal->check && !is_lost[goal->check] && answers[index] == ANSWER_UNKNOWN)
            answers[index] = ask_afresh(solving, problem, goal, NULL, NULL);
    }
    return answers;
}

check_id solve_given(struct solving *solving, const struct problem *problem,
                     const struct goal *goal, const bool *is_lost)
{
    check_id latest = 0;
    for (uint32_t index = 0; index < goal->fact_count; index++) {
        check_id check = g_array_index(problem->facts, struct fact, index).check;
        latest = check && is_lost[check] ? check : latest;
    }
    expression needed = NULL;
    if (!latest || ask_afresh(solving, problem, goal, is_lost, &needed) != ANSWER_UNSATISFIABLE)
        return latest;
    GHashTableIter switches;
    gpointer check, name;
    for (g_hash_table_iter_init(&switches, problem->switches);
         g_hash_table_iter_next(&switches, &check, &name);)
        if (name == needed)
            return GPOINTER_TO_UINT(check);
    return 0;
}

bool solve_is_impossible(struct solving *solving, const struct problem *problem,
                         const struct goal *goal)
{
    struct reader reader = reader_new(solving, problem, true, INSTANTIATE_BY_TRIGGERS, NULL);
    bool is_impossible = ask(&reader, goal, CANDIDATE_WORK, NULL) == ANSWER_UNSATISFIABLE;
    reader_clear(&reader);
    return is_impossible;
}
