#include "analysis/explain/account.h"

#include "analysis/explain/legend.h"
#include "analysis/results/wording.h"

json_t *account_text(const char *text)
{
    g_autofree char *line = text ? printable_line(text) : NULL;
    return line ? json_string(line) : NULL;
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, account_text(text));
}

static void set_count(json_t *object, const char *key, uint32_t count)
{
    if (count)
        json_object_set_new(object, key, json_integer(count));
}

static json_t *given_json(struct printer *printer, const struct given *given, bool is_proved)
{
    static const char *const kinds[GIVEN_KIND_COUNT] = {
        "",          "requires",   "path",  "invariant",  "inferred", "ensures",
        "assertion", "assumption", "check", "definition", "lemma",    "case"};
    json_t *object = json_object();
    set_text(object, "text", print_form(printer, given->formula));
    set_text(object, "kind", kinds[given->kind]);
    set_text(object, "origin",
             given->line
                 ? symbolic_text(printer->symbolic, "%s, line %u", given->origin, given->line)
                 : given->origin);
    set_count(object, "line", given->line);
    if (is_proved)
        json_object_set_new(object, "needed", json_boolean(given->is_needed));
    return object;
}

static void add_givens(json_t *condition, struct printer *printer, const struct step *leaf)
{
    json_t *givens = json_array();
    uint32_t omitted = 0;
    FOR_EACH(const struct given, given, leaf->givens)
        if (given->is_hidden)
            omitted++;
        else
            json_array_append_new(givens,
                                  given_json(printer, given, leaf->status == CONDITION_PROVED));
    json_object_set_new(condition, "givens", givens);
    json_object_set_new(condition, "omitted", json_integer(omitted));
}

static bool has_names(const struct symbolic *symbolic, form any)
{
    for (uint32_t index = 0; index < any->count; index++)
        if (has_names(symbolic, any->operands[index]))
            return true;
    return form_version(symbolic, any) || any->kind == FORMULA_BOUND || any->function;
}

/* A goal such as `2 == 1` no longer shows what it is about. */
static void add_source_of_goal(json_t *notes, struct symbolic *symbolic, const struct step *leaf)
{
    if (!leaf->written || has_names(symbolic, leaf->goal) || !has_names(symbolic, leaf->written) ||
        leaf->status == CONDITION_PROVED)
        return;
    struct printer *printer = printer_new(symbolic);
    printer_mention(printer, leaf->written);
    json_array_append_new(
        notes, account_text(symbolic_text(symbolic, "the goal is what '%s' comes to on this path",
                                          print_form(printer, leaf->written))));
}

static void add_notes(json_t *condition, struct printer *printer,
                      const struct derivation *derivation, const struct step *leaf)
{
    json_t *notes = json_array();
    for (const GSList *remark = leaf->remarks; remark; remark = remark->next)
        json_array_insert_new(notes, 0, account_text(remark->data));
    add_source_of_goal(notes, derivation->symbolic, leaf);
    const GPtrArray *legend = legend_of(printer, derivation->confirm);
    for (guint index = 0; index < legend->len; index++)
        json_array_append_new(notes, account_text(legend->pdata[index]));
    json_object_set_new(condition, "notes", notes);
}

static void add_occurrence(const struct account *account, json_t *condition, const char *gap,
                           const struct derivation *derivation)
{
    struct symbolic *symbolic = derivation->symbolic;
    enum verdict verdict = account->finding->verdict;
    bool is_exact = !gap && account->is_entry;
    const char *occurs = "unknown", *text;
    if (verdict == VERDICT_PROVED) {
        occurs = "no";
        text = symbolic_text(symbolic, "they cannot occur: %s proved the check with more knowledge",
                             account->finding->engine ?: "another engine");
    } else if (verdict == VERDICT_VIOLATED) {
        occurs = is_exact ? "yes" : occurs;
        text = is_exact ? "they can occur, and a replayed run fails this check"
                        : "a replayed run fails this check, though perhaps with other values";
    } else if (!derivation->execution->frame->function) {
        text = "the axioms do not rule them out";
    } else if (gap) {
        text = symbolic_text(symbolic, "they may not occur: the proof knows %s only in part", gap);
    } else {
        text = "they occur only if a caller brings them about";
    }
    set_text(condition, "occurs", occurs);
    set_text(condition, "occurrence", text);
}

static void add_values(json_t *condition, struct printer *printer, const struct step *leaf)
{
    json_t *values = json_array();
    for (guint index = 0; leaf->values && index < leaf->values->len; index += 2)
        json_array_append_new(
            values, json_pack("{so so}", "name",
                              account_text(print_form(printer, leaf->values->pdata[index])),
                              "value", account_text(leaf->values->pdata[index + 1])));
    json_object_set_new(condition, "values", values);
}

static const char *status_of(const struct account *account, const struct step *leaf)
{
    if (leaf->status == CONDITION_PROVED)
        return "proved";
    if (account->finding->verdict == VERDICT_PROVED)
        return "elsewhere";
    return leaf->status == CONDITION_FAILED ? "failed" : "open";
}

static json_t *condition_json(const struct account *account, struct derivation *derivation,
                              const struct step *leaf)
{
    struct symbolic *symbolic = derivation->symbolic;
    struct printer *printer = step_printer(derivation, leaf);
    json_t *condition = json_object();
    set_text(condition, "why", derivation->confirm->why);
    set_count(condition, "line", derivation->confirm->line);
    set_text(condition, "status", status_of(account, leaf));
    set_text(condition, "goal", print_form(printer, leaf->goal));
    add_givens(condition, printer, leaf);
    if (leaf->is_contradictory)
        json_object_set_new(condition, "contradictory", json_true());
    add_notes(condition, printer, derivation, leaf);
    if (leaf->status == CONDITION_FAILED) {
        add_values(condition, printer, leaf);
        add_occurrence(account, condition, legend_of_gap(printer, derivation->confirm), derivation);
    }
    if (account->inquiry->smt) {
        g_autoptr(GPtrArray) premises = givens_formulas(leaf->givens, false);
        g_autofree char *script =
            sequent_script(derivation->execution, premises, form_unfold(symbolic, leaf->goal, 0));
        json_object_set_new(condition, "smt", json_string(script ?: ""));
    }
    return condition;
}

/* Paths that differ only in what was pruned share a condition. */
static size_t condition_index(struct account *account, struct derivation *derivation,
                              const struct step *leaf)
{
    const char *key = symbolic_text(derivation->symbolic, "%d %s %s", leaf->status,
                                    derivation->confirm->why, leaf->pruned_text);
    if (!g_hash_table_contains(account->places, key)) {
        json_array_append_new(account->conditions, condition_json(account, derivation, leaf));
        g_hash_table_insert(account->places, (gpointer)key,
                            GSIZE_TO_POINTER(json_array_size(account->conditions)));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(account->places, key)) - 1;
}

static json_t *step_json(struct account *account, struct derivation *derivation,
                         const struct step *step)
{
    static const char *const kinds[] = {"statement", "sequent", "simplification"};
    json_t *object = json_object(), *children = json_array();
    set_text(object, "rule", step->rule);
    set_text(object, "kind", kinds[step->kind]);
    set_text(object, "text", step->text);
    set_count(object, "line", step->line);
    set_text(object, "sequent", step_sequent(derivation, step));
    for (guint index = 0; index < step->children->len; index++)
        json_array_append_new(children,
                              step_json(account, derivation, step->children->pdata[index]));
    json_object_set_new(object, "children", children);
    if (!step->children->len)
        json_object_set_new(object, "condition",
                            json_integer((json_int_t)condition_index(account, derivation, step)));
    return object;
}

void account_add(struct account *account, struct derivation *derivation)
{
    for (guint index = 0; index < derivation->leaves->len; index++)
        condition_index(account, derivation, derivation->leaves->pdata[index]);
    if (account->inquiry->derivation)
        json_array_append_new(account->trees, step_json(account, derivation, derivation->root));
}
