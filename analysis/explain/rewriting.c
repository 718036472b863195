/* The user's simplification rules: lemmas of the shape `\forall ...; premise ==> left == right`. */
#include "analysis/explain/derivation.h"

enum {
    MOST_REWRITES = 32 /* on one branch of the tree */
};

struct rewrite {
    GPtrArray *variables, *premises;
    form left, right;
};

struct matching {
    struct derivation *derivation;
    const struct step *step;
    const struct clause *lemma;
    const struct rewrite *rewrite;
    GHashTable *bindings;
    bool is_done;
};

bool lemma_is_simplifier(const struct unit *unit, const struct clause *lemma)
{
    return g_str_has_prefix(unit_string(unit, lemma->subject), "lemma simplify_");
}

/* An equivalence is typed as two implications. */
static bool is_equivalence(struct symbolic *symbolic, form any)
{
    if (any->kind != FORMULA_AND || any->operands[0]->kind != FORMULA_OR)
        return false;
    form forward = any->operands[0];
    return any->operands[1] ==
           form_implies(symbolic, forward->operands[1], form_not(symbolic, forward->operands[0]));
}

static bool read_rewrite(struct symbolic *symbolic, form claim, struct rewrite *rewrite)
{
    for (; !claim->shorthand && (claim->kind == FORMULA_FOR_ALL || claim->kind == FORMULA_OR);
         claim = claim->operands[1])
        if (claim->kind == FORMULA_FOR_ALL)
            g_ptr_array_add(rewrite->variables, (gpointer)claim->operands[0]);
        else
            g_ptr_array_add(rewrite->premises, (gpointer)form_not(symbolic, claim->operands[0]));
    if (claim->kind == FORMULA_EQUAL && !claim->shorthand) {
        rewrite->left = claim->operands[0];
        rewrite->right = claim->operands[1];
    } else if (is_equivalence(symbolic, claim)) {
        rewrite->left = form_not(symbolic, claim->operands[0]->operands[0]);
        rewrite->right = claim->operands[0]->operands[1];
    } else {
        rewrite->left = claim;
        rewrite->right = form_truth(symbolic, true);
    }
    return rewrite->left->count > 0;
}

static bool matches(struct matching *matching, form pattern, form any)
{
    if (pattern->sort != any->sort)
        return false;
    if (g_ptr_array_find(matching->rewrite->variables, pattern, NULL)) {
        form known = g_hash_table_lookup(matching->bindings, pattern);
        g_hash_table_insert(matching->bindings, (gpointer)pattern, (gpointer)any);
        return !known || known == any;
    }
    if (pattern->shorthand)
        return any->shorthand && matches(matching, pattern->shorthand, any->shorthand);
    if (!pattern->count || pattern->kind == FORMULA_FOR_ALL)
        return pattern == any;
    if (pattern->kind != any->kind || pattern->count != any->count || pattern->type != any->type ||
        pattern->label != any->label || pattern->function != any->function ||
        g_strcmp0(pattern->name, any->name))
        return false;
    for (uint32_t index = 0; index < pattern->count; index++)
        if (!matches(matching, pattern->operands[index], any->operands[index]))
            return false;
    return true;
}

static form bound_value(void *data, form part, G_GNUC_UNUSED struct formula *model)
{
    return g_hash_table_lookup(data, part);
}

static state_label first_epoch(form any)
{
    state_label label = any->shorthand ? any->shorthand->label : any->label;
    for (uint32_t index = 0; !label && index < any->count; index++)
        label = first_epoch(any->operands[index]);
    return label;
}

static form instance_of(struct matching *matching, form part)
{
    struct derivation *derivation = matching->derivation;
    struct symbolic *symbolic = derivation->symbolic;
    const struct call_frame *frame = derivation->execution->frame;
    struct path state = {.values = frame->start->values, .epoch = first_epoch(part) ?: ENTRY_EPOCH};
    form claim = path_read(symbolic, frame, &state, matching->lemma->formula);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    g_autoptr(GHashTable) bindings = matching->bindings = g_hash_table_new(NULL, NULL);
    struct rewrite rewrite = {variables, .premises = premises};
    matching->rewrite = &rewrite;
    if (!claim || !read_rewrite(symbolic, claim, &rewrite) ||
        !matches(matching, rewrite.left, part) || g_hash_table_size(bindings) < variables->len)
        return NULL;
    for (guint index = 0; index < premises->len; index++) {
        form premise = form_rewrite(symbolic, premises->pdata[index], bound_value, bindings);
        if (!form_is_closed(premise) || !step_knows(derivation, matching->step, premise))
            return NULL;
    }
    return form_rewrite(symbolic, rewrite.right, bound_value, bindings);
}

static form rewrite_part(void *data, form part, G_GNUC_UNUSED struct formula *model)
{
    struct matching *matching = data;
    if (matching->is_done || !part->count || part->kind == FORMULA_USE)
        return NULL;
    form replacement = instance_of(matching, part);
    matching->is_done = replacement && replacement != part;
    return replacement;
}

static form rewrite_once(void *data, form any)
{
    struct matching *matching = data;
    bool was_done = matching->is_done;
    matching->is_done = false;
    form result = form_rewrite(matching->derivation->symbolic, any, rewrite_part, matching);
    result = matching->is_done ? result : any;
    matching->is_done |= was_done;
    return result;
}

static bool apply_lemma(struct derivation *derivation, struct step *step,
                        const struct clause *lemma)
{
    struct symbolic *symbolic = derivation->symbolic;
    struct matching matching = {derivation, step, .lemma = lemma};
    const char *text =
        symbolic_text(symbolic, "rewritten by the lemma at line %u", lemma->position.line);
    struct step *child = step_add_child(derivation, step, text);
    child->goal = goal_map(symbolic, step->goal, rewrite_once, &matching);
    FOR_EACH(struct given, given, child->givens) {
        if (matching.is_done || given->is_hidden)
            continue;
        /* The premises may rest on this very given, so it stays, hidden. */
        struct given rewritten = *given;
        rewritten.formula = rewrite_once(&matching, given->formula);
        if (!matching.is_done)
            continue;
        given->is_spent = true;
        g_array_append_val(child->givens, rewritten);
        break;
    }
    if (!matching.is_done) {
        g_ptr_array_set_size(step->children, 0);
        return false;
    }
    if (!g_slist_find_custom(child->remarks, text, (GCompareFunc)g_strcmp0))
        step_remark(derivation, child, text);
    if (++child->rewrite_count == MOST_REWRITES)
        step_remark(derivation, child,
                    symbolic_text(symbolic, "rewriting stopped after %d steps", MOST_REWRITES));
    return true;
}

void rule_rewrite(struct derivation *derivation, struct step *step)
{
    if (step->since || step->rewrite_count == MOST_REWRITES ||
        step->goal->size > LARGEST_FORMULA / 20)
        return;
    FOR_EACH(const struct clause, lemma, derivation->simplifiers) {
        bool is_usable =
            derivation->execution->frame->function || lemma->check < derivation->confirm->check;
        if (is_usable && apply_lemma(derivation, step, lemma))
            return;
    }
}
