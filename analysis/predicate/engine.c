/* Shares each slice among three searches that differ in their first precision: the values of all
   variables that take few, nothing at all, and what Spacer suggests. Recursion is also tabulated.
 */
#include "analysis/engine/engines.h"
#include "analysis/engine/pool.h"
#include "analysis/predicate/granularity.h"
#include "analysis/predicate/search.h"
#include "analysis/predicate/tabulation.h"
#include "analysis/predicate/suggestion.h"

enum {
    LEAST_SPACER_WORK = 60000,
    MOST_STALLED_WORK = 400000,
    SHORTEST_BLOCK = 8 /* transitions */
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
    struct fine_blocks *fine; /* those of `plain`, once large ones have proved too hard */
    uint32_t block_length;
    struct tabulation *tabulation;
    GArray *checks;
    GQueue questions;
    bool has_begun; /* the first slice goes to `plain`, and is enough for a small program */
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
    GArray *checks = engine->checks = g_array_new(FALSE, FALSE, sizeof(check_id));
    FOR_EACH_ID(check, task->program->unit->checks)
        if (task->open[check])
            g_array_append_val(checks, check);
    engine->task = task;
    engine->with_values = abstract_search_new(task, task->blocks, checks, true);
    engine->plain = abstract_search_new(task, task->blocks, checks, false);
    engine->tabulation = task->model->has_shared_calls ? tabulation_new(task) : NULL;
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
        engine->suggested = abstract_search_new(task, task->blocks, question->checks, false);
        search_suggest(engine->suggested, predicates);
    } else if (count > 1) {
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

/* Starts the plain search again on blocks a quarter as long, when it gets nowhere. */
static void adjust_blocks(struct predicate_engine *engine)
{
    struct task *task = engine->task;
    if (!engine->plain || abstract_search_stalled_work(engine->plain) < MOST_STALLED_WORK)
        return;
    uint32_t length = (engine->fine ? engine->block_length : longest_block(task->model)) / 4;
    struct fine_blocks *fine =
        length >= SHORTEST_BLOCK ? fine_blocks_new(task->model, length, &task->budget) : NULL;
    if (!fine)
        return;
    abstract_search_free(engine->plain);
    fine_blocks_free(engine->fine);
    engine->fine = fine;
    engine->block_length = length;
    engine->plain = abstract_search_new(task, fine->blocks, engine->checks, false);
}

/* Limits the budget to one of so many equal parts of what is left before `end`. */
static void allow_share(struct budget *budget, uint64_t end, uint32_t parts)
{
    budget->limit = budget->spent + (end - MIN(end, budget->spent)) / parts;
}

/* A search that has come as far as the pool's check gets all the work that it needs. */
static void finish_proofs(struct predicate_engine *engine)
{
    struct search **searches[] = {&engine->with_values, &engine->plain, &engine->suggested};
    for (size_t index = 0; index < G_N_ELEMENTS(searches); index++)
        if (*searches[index] && abstract_search_has_invariant(*searches[index]))
            advance_search(engine->task, searches[index]);
}

/* Half of the slice goes to the first search, and what one part leaves goes to the later ones. */
static void run_searches(struct predicate_engine *engine)
{
    struct task *task = engine->task;
    uint64_t end = task->budget.limit;
    uint32_t later =
        (engine->plain != NULL) + (engine->suggested != NULL) + (engine->tabulation != NULL);
    allow_share(&task->budget, end, later ? 2 : 1);
    advance_search(task, &engine->with_values);
    if (engine->plain) {
        allow_share(&task->budget, end, later--);
        adjust_blocks(engine);
        advance_search(task, &engine->plain);
    }
    if (engine->suggested) {
        allow_share(&task->budget, end, later--);
        advance_search(task, &engine->suggested);
    }
    if (engine->tabulation && task->open_count) {
        allow_share(&task->budget, end, later);
        if (!tabulation_advance(engine->tabulation))
            g_clear_pointer(&engine->tabulation, tabulation_free);
    }
    task->budget.limit = end;
}

/* Spacer cannot pause, so its questions share a third of the slice, or all if nothing else is left.
 */
static void run_spacer(struct predicate_engine *engine)
{
    struct budget *budget = &engine->task->budget;
    uint64_t end = budget->limit;
    allow_share(budget, end, engine->with_values || engine->plain || engine->tabulation ? 3 : 1);
    uint64_t spacer_end = budget->limit;
    uint64_t share =
        MAX(budget_left(budget) / MAX(engine->questions.length, 1), 2 * LEAST_SPACER_WORK);
    while (engine->task->open_count && engine->questions.length &&
           budget_left(budget) >= LEAST_SPACER_WORK) {
        budget->limit = MIN(spacer_end, budget->spent + share);
        ask_spacer(engine);
        budget->limit = MIN(end, budget->spent + share);
        advance_search(engine->task, &engine->suggested);
        budget->limit = spacer_end;
    }
    budget->limit = end;
}

static bool advance(void *state)
{
    struct predicate_engine *engine = state;
    struct task *task = engine->task;
    finish_proofs(engine);
    if (!engine->has_begun)
        advance_search(task, &engine->plain);
    engine->has_begun = true;
    run_spacer(engine);
    run_searches(engine);
    return engine->with_values || engine->plain || engine->suggested || engine->tabulation ||
           engine->questions.length;
}

static void finish(void *state)
{
    struct predicate_engine *engine = state;
    abstract_search_free(engine->with_values);
    abstract_search_free(engine->plain);
    abstract_search_free(engine->suggested);
    fine_blocks_free(engine->fine);
    tabulation_free(engine->tabulation);
    g_array_unref(engine->checks);
    g_queue_clear_full(&engine->questions, question_free);
    g_free(engine);
}

const struct engine predicate_engine = {.name = "predicate",
                                        .needs = NEEDS_BLOCKS,
                                        .start = start,
                                        .advance = advance,
                                        .finish = finish};
