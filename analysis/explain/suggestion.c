#include "analysis/explain/suggestion.h"

#include <string.h>

#include "analysis/sequent/infer.h"

enum {
    MOST_CLAUSES = 4,
    LONGEST_CLAUSE = 120 /* a longer one mostly papers over a bug */
};

/* The search for one kind of clause at one place. */
struct search {
    struct symbolic *symbolic;
    const struct execution *execution;
    struct decider *decider;
    const struct cycle *cycle; /* NULL for a `requires` */
    GPtrArray *formulas;       /* the conjuncts chosen so far */
};

static struct loop_visit *visit_on_path(const struct search *search, const struct statement *last)
{
    for (; last; last = last->previous)
        if (last->visit && last->visit->cycle == search->cycle)
            return last->visit;
    return NULL;
}

/* Adds what the chosen conjuncts let the path to `last` assume. */
static void add_chosen(const struct search *search, const struct statement *last,
                       GPtrArray *premises)
{
    const struct loop_visit *visit = search->cycle ? visit_on_path(search, last) : NULL;
    const struct call_frame *frame = search->execution->frame;
    for (guint index = 0; (visit || !search->cycle) && index < search->formulas->len; index++) {
        form claim = path_read(search->symbolic, frame, visit ? visit->head : frame->start,
                               search->formulas->pdata[index]);
        if (claim)
            form_conjuncts(search->symbolic, form_unfold(search->symbolic, claim, 0), premises);
    }
}

static bool closes(const struct search *search, const struct failure *failure)
{
    g_autoptr(GPtrArray) premises = givens_formulas(failure->leaf->givens, true);
    add_chosen(search, failure->confirm, premises);
    return decider_check(search->decider, premises,
                         form_unfold(search->symbolic, failure->leaf->goal, 0),
                         RIGOUR_FULL) == ANSWER_UNSATISFIABLE;
}

static bool follows_at(const struct search *search, const struct path *state,
                       const struct formula *formula)
{
    struct symbolic *symbolic = search->symbolic;
    form claim = formula ? path_read(symbolic, search->execution->frame, state, formula)
                         : form_truth(symbolic, false);
    if (!claim)
        return false;
    claim = form_unfold(symbolic, claim, 0);
    g_autoptr(GArray) givens = givens_before(search->execution, state->last, claim);
    g_autoptr(GPtrArray) premises = givens_formulas(givens, true);
    add_chosen(search, state->last, premises);
    return decider_check(search->decider, premises, claim, RIGOUR_FULL) == ANSWER_UNSATISFIABLE;
}

static bool is_inductive(const struct search *search, const struct formula *formula)
{
    const GPtrArray *visits = search->execution->visits;
    for (guint index = 0; index < visits->len; index++) {
        const struct loop_visit *visit = visits->pdata[index];
        if (visit->cycle != search->cycle)
            continue;
        if (!follows_at(search, visit->before, formula))
            return false;
        for (guint each = 0; each < visit->repeats->len; each++)
            if (!follows_at(search, visit->repeats->pdata[each], formula))
                return false;
    }
    return true;
}

static bool is_acceptable(const struct search *search, const struct formula *formula)
{
    return search->cycle ? is_inductive(search, formula)
                         : !follows_at(search, search->execution->required, NULL);
}

/* `a - b >= 0` reads better as `b <= a`, and `n - 1 < 8` as `n <= 8`. */
static const char *text_of(const struct search *search, const struct loop_visit *visit, form claim)
{
    struct printer *printer = printer_new(search->symbolic);
    printer->avoids_macros = true;
    claim = form_balanced(search->symbolic, claim);
    printer_mention(printer, claim);
    if (visit)
        printer_stand_at(printer, visit->head);
    return print_form(printer, claim);
}

/* An equal claim: `x < 0 ==> x != INT_MIN` needs no premise. */
static form without_idle_premises(const struct search *search, form claim)
{
    struct symbolic *symbolic = search->symbolic;
    g_autoptr(GPtrArray) parts = g_ptr_array_new(); /* together they say when it is false */
    form_conjuncts(symbolic, form_not(symbolic, claim), parts);
    guint count = parts->len;
    for (guint index = 0; index + 1 < parts->len;) {
        form premise = g_ptr_array_steal_index(parts, index);
        if (decider_check(search->decider, parts, premise, RIGOUR_QUICK) != ANSWER_UNSATISFIABLE)
            g_ptr_array_insert(parts, (gint)index++, (gpointer)premise);
    }
    if (parts->len == count)
        return claim;
    form premises = form_truth(symbolic, true);
    for (guint index = 0; index + 1 < parts->len; index++)
        premises = form_of(symbolic, FORMULA_AND, premises, parts->pdata[index]);
    return form_implies(symbolic, premises, form_not(symbolic, parts->pdata[parts->len - 1]));
}

/* Adds a conjunct that closes the failure, and gives its text; or NULL. */
static const char *choose(struct search *search, const struct failure *failure)
{
    const struct loop_visit *visit = search->cycle ? visit_on_path(search, failure->confirm) : NULL;
    if (search->cycle && !visit)
        return NULL;
    const GPtrArray *candidates = visit
                                      ? candidate_invariants(search->symbolic, failure->leaf, visit)
                                      : candidate_preconditions(search->execution, failure);
    for (guint index = 0; index < candidates->len; index++) {
        const char *text =
            text_of(search, visit, without_idle_premises(search, candidates->pdata[index]));
        const struct formula *formula = clause_parse(search->execution, visit, text);
        if (!formula)
            continue;
        g_ptr_array_add(search->formulas, (gpointer)formula);
        if (closes(search, failure) && is_acceptable(search, formula))
            return text;
        g_ptr_array_set_size(search->formulas, (gint)search->formulas->len - 1);
    }
    return NULL;
}

static const char *as_conjunct(struct symbolic *symbolic, const char *text)
{
    return strstr(text, "==>") || strstr(text, "||") || strpbrk(text, ";?")
               ? symbolic_text(symbolic, "(%s)", text)
               : text;
}

static const char *find_clause(struct search *search, const GArray *failures)
{
    struct symbolic *symbolic = search->symbolic;
    const char *first = NULL, *all = NULL;
    g_ptr_array_set_size(search->formulas, 0);
    FOR_EACH(const struct failure, failure, failures) {
        if (first && closes(search, failure))
            continue;
        const char *text = search->formulas->len < MOST_CLAUSES ? choose(search, failure) : NULL;
        if (!text || strlen(text) + strlen(all ?: "") > LONGEST_CLAUSE)
            return NULL;
        all = first ? symbolic_text(symbolic, "%s && %s", all, as_conjunct(symbolic, text))
                    : as_conjunct(symbolic, text);
        first = first ?: text;
    }
    return search->formulas->len == 1 ? first : all;
}

/* A postcondition or an invariant that a loop fails to establish is seldom the callers' fault. A
   `requires` would close it by ruling out the inputs that show the bug. */
static bool is_work_of_loop(const struct unit *unit, const struct statement *confirm)
{
    const struct check *check = unit_check(unit, confirm->check);
    const char *subject = unit_string(unit, check->subject);
    if (check->kind != CHECK_CLAUSE ||
        (!g_str_has_prefix(subject, "ensures") && !g_str_has_prefix(subject, "loop")))
        return false;
    while (confirm && !confirm->visit)
        confirm = confirm->previous;
    return confirm;
}

/* An invariant comes first, since a `requires` asks more of every caller. But none can rule out a
 * run that really fails. */
struct suggestion suggest(const struct execution *execution, const GArray *failures,
                          bool is_violated)
{
    const struct unit *unit = execution->symbolic->unit;
    function_id function = execution->frame->function;
    g_autoptr(GPtrArray) formulas = g_ptr_array_new();
    struct search search = {execution->symbolic, execution, decider_new(execution),
                            .formulas = formulas};
    struct suggestion found = {0};
    for (const struct statement *each = g_array_index(failures, struct failure, 0).confirm;
         each && !found.claim && !is_violated; each = each->previous) {
        if (!each->visit || each->visit->frame != execution->frame)
            continue;
        search.cycle = each->visit->cycle;
        found = (struct suggestion){"loop invariant", find_clause(&search, failures), each->line};
    }
    search.cycle = NULL;
    bool may_require = function && function != unit_find_function(unit, "main");
    FOR_EACH(const struct failure, failure, failures)
        may_require &= !is_work_of_loop(unit, failure->confirm);
    if (!found.claim && may_require)
        found = (struct suggestion){"requires", find_clause(&search, failures),
                                    unit_function(unit, function)->position.line};
    decider_free(search.decider);
    return found;
}
