/* Guesses at invariants that bound a loop's counters. */
#include "analysis/coverage/guessing.h"
#include "analysis/sequent/infer.h"

enum {
    MOST_GUESSES = 24
};

form guesser_initial(const struct guesser *guesser, const struct output *output)
{
    return output_value(guesser->symbolic, output, guesser->visit->before);
}

struct addition *guesser_offer(struct guesser *guesser, form claim)
{
    struct symbolic *symbolic = guesser->symbolic;
    const struct loop_visit *visit = guesser->visit;
    const struct execution *execution = guesser->first->study->execution;
    if (claim->kind == FORMULA_CONSTANT || guesser->additions->len == MOST_GUESSES)
        return NULL;
    const char *text =
        wording_of_claim(guesser->first, visit->head, form_balanced(symbolic, claim));
    struct addition guess = {symbolic_text(symbolic, "loop invariant %s;", text), visit->line,
                             visit->cycle, .formula = clause_parse(execution, visit, text)};
    FOR_EACH_ITEM(const struct addition, known, guesser->additions)
    if (known->cycle == guess.cycle && g_str_equal(known->text, guess.text))
        return NULL;
    bool has_written = visit->cycle->annotation && visit->cycle->annotation->invariants->len;
    if (!guess.formula ||
        (has_written && sequent_decide(guesser->first->decider, visit->head->last, claim,
                                       RIGOUR_FULL) == ANSWER_UNSATISFIABLE))
        return NULL;
    struct addition *kept = symbolic_keep(symbolic, &guess, sizeof guess);
    g_ptr_array_add(guesser->additions, kept);
    return kept;
}

static bool is_steady(const struct guesser *guesser, const struct output *counter)
{
    FOR_EACH_ITEM(const struct effect, effect, guesser->effects)
    if (!counter->stride || effect_counterpart(effect, counter)->stride != counter->stride)
        return false;
    return true;
}

void guess_at_loops(const struct study *study, GPtrArray *additions,
                    void (*guess)(struct guesser *guesser))
{
    FOR_EACH_ITEM(const struct loop_visit, visit, study->execution->visits)
    {
        struct guesser guesser = {study->symbolic, visit, study_effects_of(study, visit),
                                  .additions = additions};
        if (visit->frame->caller || !guesser.effects->len)
            continue;
        guesser.first = guesser.effects->pdata[0];
        FOR_EACH_ITEM(const struct output, output, guesser.first->outputs)
        if (is_steady(&guesser, output) && output->before->sort == SORT_INTEGER &&
            (form_is(output->stride, 1) || form_is(output->stride, -1)) &&
            (!guesser.leader || effects_test(guesser.effects, output)))
            guesser.leader = output;
        guess(&guesser);
    }
}

static form moved(struct symbolic *symbolic, form value, form distance)
{
    return form_of(symbolic, value->sort == SORT_POINTER ? FORMULA_OFFSET : FORMULA_ADD, value,
                   distance);
}

static form in_order(struct symbolic *symbolic, form low, form high)
{
    if (low->sort != SORT_POINTER)
        return form_of(symbolic, FORMULA_LESS_EQUAL, low, high);
    return form_of(symbolic, FORMULA_LESS_EQUAL, form_of(symbolic, FORMULA_DISTANCE, low, high),
                   form_number(symbolic, 0));
}

static form some_step(const struct guesser *guesser, const struct output *counter)
{
    FOR_EACH_ITEM(const struct effect, effect, guesser->effects)
    if (!form_is(effect_counterpart(effect, counter)->stride, 0))
        return effect_counterpart(effect, counter)->stride;
    return counter->stride;
}

static bool falls(form step)
{
    return step->kind == FORMULA_CONSTANT ? step->value < 0 : step->kind == FORMULA_SUBTRACT;
}

/* A test held one step earlier. One for inequality is taken to be approached from one side. */
static form one_step_on(const struct guesser *guesser, const struct output *counter, form test)
{
    struct symbolic *symbolic = guesser->symbolic;
    form equation = test->kind == FORMULA_NOT ? test->operands[0] : test;
    if (equation->kind == FORMULA_EQUAL) {
        bool is_turned = falls(some_step(guesser, counter)) ==
                         formula_contains(equation->operands[0], counter->before);
        return in_order(symbolic, equation->operands[is_turned], equation->operands[!is_turned]);
    }
    FOR_EACH_ITEM(const struct output, output, guesser->first->outputs)
    if (output->stride)
        test = form_replace(symbolic, test, output->before,
                            moved(symbolic, output->before,
                                  form_of(symbolic, FORMULA_SUBTRACT, form_number(symbolic, 0),
                                          some_step(guesser, output))));
    return test;
}

static void guess_limits(struct guesser *guesser, const struct output *counter)
{
    struct symbolic *symbolic = guesser->symbolic;
    const struct effect *first = guesser->first;
    form start = guesser_initial(guesser, counter);
    const GPtrArray *conditions = path_conditions(symbolic, first->end->last, first->moment);
    FOR_EACH_ITEM(const struct formula, test, conditions)
    {
        form comparison = test->kind == FORMULA_NOT ? test->operands[0] : test;
        if (!form_is_comparison(comparison) || !effects_share(guesser->effects, test) ||
            (!formula_contains(comparison->operands[0], counter->before) &&
             !formula_contains(comparison->operands[1], counter->before)) ||
            (comparison->kind == FORMULA_EQUAL && comparison->flags & FORMULA_READS_MEMORY))
            continue;
        form limit = one_step_on(guesser, counter, test);
        const struct addition *plain = guesser_offer(guesser, limit);
        struct addition *guarded =
            plain ? guesser_offer(guesser,
                                  form_of(symbolic, FORMULA_OR,
                                          form_of(symbolic, FORMULA_EQUAL, counter->before, start),
                                          limit))
                  : NULL;
        if (guarded)
            guarded->better = plain;
    }
}

static void guess_bounds(struct guesser *guesser)
{
    struct symbolic *symbolic = guesser->symbolic;
    const struct output *leader = guesser->leader;
    FOR_EACH_ITEM(const struct output, counter, guesser->first->outputs)
    {
        if (!counter->stride)
            continue;
        form start = guesser_initial(guesser, counter), now = counter->before;
        if (leader && counter != leader && is_steady(guesser, counter)) {
            form turns = form_of(symbolic, FORMULA_MULTIPLY, leader->stride,
                                 form_of(symbolic, FORMULA_SUBTRACT, leader->before,
                                         guesser_initial(guesser, leader)));
            form distance = form_of(symbolic, FORMULA_MULTIPLY, counter->stride, turns);
            guesser_offer(guesser,
                          form_of(symbolic, FORMULA_EQUAL, now, moved(symbolic, start, distance)));
        } else {
            guesser_offer(guesser, falls(some_step(guesser, counter))
                                       ? in_order(symbolic, now, start)
                                       : in_order(symbolic, start, now));
        }
        guess_limits(guesser, counter);
    }
}

void propose_bounds(const struct study *study, GPtrArray *additions)
{
    guess_at_loops(study, additions, guess_bounds);
}
