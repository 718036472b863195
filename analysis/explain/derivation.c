/* The tree, and the order in which rules are tried. */
#include "analysis/explain/derivation.h"

static const struct rule rules[] = {
    {"and-right", RULE_SEQUENT, rule_and_right, false},
    {"or-right", RULE_SEQUENT, rule_or_right, false},
    {"statement", RULE_STATEMENT, rule_statement, false},
    {"and-left", RULE_SEQUENT, rule_and_left, false},
    {"simplify", RULE_SIMPLIFICATION, rule_settle, false},
    {"equality", RULE_SEQUENT, rule_equality, false},
    {"lemma", RULE_SIMPLIFICATION, rule_rewrite, false},
    {"cases", RULE_SEQUENT, rule_cases, false},
    {"or-left", RULE_SEQUENT, rule_or_left, false},
    {"subsume", RULE_SIMPLIFICATION, rule_trim, false},
    {"definition", RULE_SIMPLIFICATION, rule_definition, true},
    {"forall-right", RULE_SEQUENT, rule_for_all_right, true},
};

struct step *step_add_child(struct derivation *derivation, struct step *step, const char *text)
{
    struct symbolic *symbolic = derivation->symbolic;
    struct step *child = symbolic_keep(symbolic, step, sizeof *step);
    child->rule = derivation->rule->name;
    child->kind = derivation->rule->kind;
    child->text = text;
    child->line = 0;
    child->children = symbolic_list(symbolic);
    child->givens = g_array_append_vals(symbolic_array(symbolic, sizeof(struct given)),
                                        step->givens->data, step->givens->len);
    child->status = CONDITION_UNDECIDED;
    child->is_trimmed = false;
    child->values = NULL;
    g_ptr_array_add(step->children, child);
    return child;
}

void step_remark(struct derivation *derivation, struct step *step, const char *text)
{
    step->remarks = symbolic_keep(derivation->symbolic, &(GSList){(gpointer)text, step->remarks},
                                  sizeof(GSList));
}

void step_add_case(struct derivation *derivation, struct step *step, form premise,
                   const char *origin)
{
    struct given given = {form_unfold(derivation->symbolic, premise, 0), GIVEN_CASE, origin,
                          .written = premise};
    if (!form_is(given.formula, true))
        g_array_append_val(step->givens, given);
}

bool step_knows(struct derivation *derivation, const struct step *step, form claim)
{
    g_autoptr(GPtrArray) premises = givens_formulas(step->givens, true);
    return !form_is(claim, false) && decider_check(derivation->decider, premises, claim,
                                                   RIGOUR_QUICK) == ANSWER_UNSATISFIABLE;
}

form goal_map(struct symbolic *symbolic, form goal, form (*map)(void *data, form any), void *data)
{
    form mapped = map(data, goal);
    bool is_negated = goal->kind == FORMULA_NOT;
    struct formula model = *(is_negated ? goal->operands[0] : goal);
    if (mapped->kind != FORMULA_CONSTANT || !form_is_comparison(&model) || model.shorthand ||
        unit_type(symbolic->unit, model.operands[0]->type)->bits == 1)
        return mapped;
    for (int side = 0; side < 2; side++)
        model.operands[side] = map(data, model.operands[side]);
    mapped = form_intern(symbolic, model);
    return is_negated ? form_not(symbolic, mapped) : mapped;
}

struct unfolding {
    struct symbolic *symbolic;
    uint32_t since;
};

static form unfold_since(void *data, form any)
{
    const struct unfolding *unfolding = data;
    return form_unfold(unfolding->symbolic, any, unfolding->since);
}

form goal_unfold(struct symbolic *symbolic, form goal, uint32_t since)
{
    return goal_map(symbolic, goal, unfold_since, &(struct unfolding){symbolic, since});
}

GPtrArray *step_formulas(struct derivation *derivation, const struct step *step)
{
    struct symbolic *symbolic = derivation->symbolic;
    GPtrArray *formulas = g_ptr_array_new();
    FOR_EACH(const struct given, given, step->givens) {
        bool is_reached = !step->since || given->kind == GIVEN_CASE ||
                          (given->source && given->source->moment >= step->since);
        if (given->is_hidden || !is_reached)
            continue;
        form shown =
            step->since ? form_unfold(symbolic, given->written, step->since) : given->formula;
        if (!g_ptr_array_find(formulas, shown, NULL))
            g_ptr_array_add(formulas, (gpointer)shown);
    }
    g_ptr_array_add(
        formulas,
        (gpointer)(step->since ? goal_unfold(symbolic, step->goal, step->since) : step->goal));
    return formulas;
}

struct printer *step_printer(struct derivation *derivation, const struct step *step)
{
    struct printer *printer = printer_new(derivation->symbolic);
    g_autoptr(GPtrArray) formulas = step_formulas(derivation, step);
    for (guint index = 0; index < formulas->len; index++)
        printer_mention(printer, formulas->pdata[index]);
    if (!step->since)
        printer_use_variables(printer, derivation->execution->frame->function, derivation->confirm);
    return printer;
}

const char *step_sequent(struct derivation *derivation, const struct step *step)
{
    struct printer *printer = step_printer(derivation, step);
    g_autoptr(GPtrArray) formulas = step_formulas(derivation, step);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint index = 0; index < formulas->len; index++) {
        bool is_goal = index + 1 == formulas->len;
        const char *formula = print_form(printer, formulas->pdata[index]);
        bool is_open_ended = !is_goal && (g_str_has_prefix(formula, "\\forall") ||
                                          g_str_has_prefix(formula, "\\exists"));
        g_string_append(text, is_goal ? index ? " |- " : "|- " : index ? ", " : "");
        g_string_append_printf(text, is_open_ended ? "(%s)" : "%s", formula);
    }
    return symbolic_text(derivation->symbolic, "%s", text->str);
}

/* The children that the rule would give the step; NULL if it does not apply. */
static GPtrArray *try_rule(struct derivation *derivation, const struct step *step,
                           const struct rule *rule)
{
    struct step trial = *step;
    trial.children = symbolic_list(derivation->symbolic);
    derivation->rule = rule;
    rule->apply(derivation, &trial);
    for (guint index = 0; index < trial.children->len; index++)
        if (!((struct step *)trial.children->pdata[index])->is_trimmed)
            step_prune(derivation, trial.children->pdata[index]);
    return trial.children->len ? trial.children : NULL;
}

static GPtrArray *ask_user(struct derivation *derivation, const struct step *step)
{
    g_autoptr(GPtrArray) offers = g_ptr_array_new();
    for (size_t index = 0; index < G_N_ELEMENTS(rules); index++) {
        GPtrArray *children = try_rule(derivation, step, &rules[index]);
        if (children)
            g_ptr_array_add(offers, children);
    }
    int choice = offers->len ? derivation->choose(derivation, step, offers) : 0;
    if (choice < 0)
        derivation->choose = NULL;
    return offers->len && choice >= 0 ? offers->pdata[choice] : NULL;
}

static GPtrArray *follow_strategy(struct derivation *derivation, struct step *step)
{
    for (size_t index = 0; index < G_N_ELEMENTS(rules); index++) {
        if (rules[index].is_last_resort && !step->status)
            step_decide(derivation, step);
        GPtrArray *children =
            step->status == CONDITION_PROVED ? NULL : try_rule(derivation, step, &rules[index]);
        if (children)
            return children;
    }
    return NULL;
}

static void expand(struct derivation *derivation, struct step *step)
{
    for (;;) {
        GPtrArray *children = derivation->choose ? ask_user(derivation, step) : NULL;
        children = children ?: follow_strategy(derivation, step);
        if (!children) {
            g_ptr_array_add(derivation->leaves, step);
            return;
        }
        step->children = children;
        for (guint index = 0; index + 1 < children->len; index++)
            expand(derivation, children->pdata[index]);
        step = children->pdata[children->len - 1];
    }
}

void derive(struct derivation *derivation)
{
    struct symbolic *symbolic = derivation->symbolic;
    const struct statement *confirm = derivation->confirm;
    struct step root = {"confirm",
                        confirm->why,
                        RULE_STATEMENT,
                        confirm->line,
                        symbolic_list(symbolic),
                        givens_before(derivation->execution, confirm->previous,
                                      form_unfold(symbolic, confirm->formula, 0)),
                        confirm->formula,
                        .since = confirm->moment};
    g_ptr_array_add(symbolic->arrays, root.givens);
    derivation->root = symbolic_keep(symbolic, &root, sizeof root);
    derivation->leaves = symbolic_list(symbolic);
    derivation->decider = decider_new(derivation->execution);
    g_autoptr(GPtrArray) premises = givens_formulas(root.givens, true);
    derivation->is_contradictory =
        premises->len && decider_check(derivation->decider, premises, form_truth(symbolic, false),
                                       RIGOUR_QUICK) == ANSWER_UNSATISFIABLE;
    step_prune(derivation, derivation->root);
    expand(derivation, derivation->root);
    g_clear_pointer(&derivation->decider, decider_free);
}
