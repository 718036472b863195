/* Shares each slice among three searches that differ in their first precision: the values of all
   variables that take few, nothing at all, and what Spacer suggests. */
#include "analysis/engine/engines.h"
#include "analysis/engine/pool.h"
#include "analysis/predicate/search.h"
#include "analysis/predicate/suggestion.h"

enum {
    LEAST_SPACER_WORK = 60000
};

enum arithmetic {
    IDEALISED,
    EXACT,
    ARITHMETIC_COUNT
};

/* Checks to put to Spacer together. */
struct question {
    GArray *checks;
    enum arithmetic arithmetic;
    uint32_t attempts;
};

struct predicate_engine {
    struct task *task;
    struct search *with_values, *plain, *suggested;
    GQueue questions;
};

static void ask_later(struct predicate_engine *engine, const check_id *checks, guint count,
                      enum arithmetic arithmetic)
{
    struct question *question = g_new0(struct question, 1);
    question->checks =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *checks), checks, count);
    question->arithmetic = arithmetic;
    g_queue_push_tail(&engine->questions, question);
}

static void question_free(void *data)
{
    struct question *question = data;
    g_array_unref(question->checks);
    g_free(question);
}

static void *start(struct task *task)
{
    struct predicate_engine *engine = g_new0(struct predicate_engine, 1);
    g_autoptr(GArray) checks = g_array_new(FALSE, FALSE, sizeof(check_id));
    FOR_EACH_ID(check, task->program->unit->checks)
        if (task->open[check])
            g_array_append_val(checks, check);
    engine->task = task;
    engine->with_values = abstract_search_new(task, checks, true);
    engine->plain = abstract_search_new(task, checks, false);
    for (int kind = 0; task->blocks->items->len > 1 && kind < ARITHMETIC_COUNT; kind++)
        ask_later(engine, (check_id *)(void *)checks->data, checks->len, kind);
    return engine;
}

static void keep_open_checks(const struct task *task, GArray *checks)
{
    for (guint index = checks->len; index-- > 0;)
        if (!task->open[g_array_index(checks, check_id, index)])
            g_array_remove_index(checks, index);
}

/* One check that fails, or is too hard, spoils the answer for all, so they are asked in halves. */
static void ask_in_halves(struct predicate_engine *engine, const struct question *question)
{
    const check_id *checks = (check_id *)(void *)question->checks->data;
    guint half = question->checks->len / 2;
    ask_later(engine, checks, half, question->arithmetic);
    ask_later(engine, checks + half, question->checks->len - half, question->arithmetic);
}

static void ask_spacer(struct predicate_engine *engine)
{
    struct task *task = engine->task;
    struct question *question = g_queue_pop_head(&engine->questions);
    keep_open_checks(task, question->checks);
    guint count = question->checks->len;
    struct horn_settings settings = {question->arithmetic == IDEALISED, question->attempts++};
    g_autoptr(GArray) predicates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    enum answer answer = count ? suggest_predicates(task, question->checks, settings, predicates)
                               : ANSWER_UNSATISFIABLE;
    if (answer == ANSWER_SATISFIABLE) {
        abstract_search_free(engine->suggested);
        engine->suggested = abstract_search_new(task, question->checks, false);
        search_suggest(engine->suggested, predicates);
    } else if (count > 1 && (answer == ANSWER_UNSATISFIABLE || question->attempts > 1)) {
        ask_in_halves(engine, question);
    } else if (answer == ANSWER_UNKNOWN && !budget_left(&task->budget)) {
        g_queue_push_tail(&engine->questions, question);
        return;
    }
    question_free(question);
}

static void advance_search(const struct task *task, struct search **search)
{
    if (*search && task->open_count && !abstract_search_advance(*search))
        g_clear_pointer(search, abstract_search_free);
}

/* Limits the budget to one of so many equal parts of what is left before `end`. */
static void allow_share(struct budget *budget, uint64_t end, uint32_t parts)
{
    budget->limit = budget->spent + (end - MIN(end, budget->spent)) / MAX(parts, 1);
}

static bool advance(void *state)
{
    struct predicate_engine *engine = state;
    struct task *task = engine->task;
    uint64_t end = task->budget.limit;
    struct search **searches[] = {&engine->with_values, &engine->plain, &engine->suggested};
    for (size_t index = 0; index < G_N_ELEMENTS(searches); index++)
        if (*searches[index] && abstract_search_has_invariant(*searches[index]))
            advance_search(task, searches[index]);
    uint32_t asks = engine->questions.length != 0;
    allow_share(&task->budget, end, 1 + (engine->plain != NULL) + asks);
    advance_search(task, &engine->with_values);
    allow_share(&task->budget, end, 1 + asks + (engine->suggested != NULL));
    advance_search(task, &engine->plain);
    allow_share(&task->budget, end, 1 + asks);
    advance_search(task, &engine->suggested);
    task->budget.limit = end;
    while (task->open_count && engine->questions.length &&
           budget_left(&task->budget) >= LEAST_SPACER_WORK) {
        ask_spacer(engine);
        advance_search(task, &engine->suggested);
    }
    return engine->with_values || engine->plain || engine->suggested || engine->questions.length;
}

static void finish(void *state)
{
    struct predicate_engine *engine = state;
    abstract_search_free(engine->with_values);
    abstract_search_free(engine->plain);
    abstract_search_free(engine->suggested);
    g_queue_clear_full(&engine->questions, question_free);
    g_free(engine);
}

const struct engine predicate_engine = {.name = "predicate",
                                        .needs = NEEDS_BLOCKS,
                                        .start = start,
                                        .advance = advance,
                                        .finish = finish};
