/* What a path lets a proof assume. */
#include "analysis/sequent/sequent.h"

static void add_unfolded(struct symbolic *symbolic, GArray *givens, GHashTable *places,
                         struct given given)
{
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    form_conjuncts(symbolic, form_unfold(symbolic, given.written, 0), conjuncts);
    for (guint index = 0; index < conjuncts->len; index++) {
        given.formula = conjuncts->pdata[index];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, given.formula));
        struct given *known = place ? &g_array_index(givens, struct given, place - 1) : NULL;
        if (known && given.kind != GIVEN_CHECK &&
            (known->kind == GIVEN_CHECK || known->kind == GIVEN_INFERRED ||
             given.kind == GIVEN_PATH))
            *known = given;
        if (known || form_is(given.formula, true))
            continue;
        g_array_append_val(givens, given);
        g_hash_table_insert(places, (gpointer)given.formula, GUINT_TO_POINTER(givens->len));
    }
}

static void add_conjuncts(struct symbolic *symbolic, GArray *givens, GHashTable *places,
                          struct given given)
{
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    form_conjuncts(symbolic, given.formula, conjuncts);
    for (guint index = 0; index < conjuncts->len; index++) {
        given.written = conjuncts->pdata[index];
        add_unfolded(symbolic, givens, places, given);
    }
}

static void find_applications(form any, GHashTable *labels)
{
    if (any->function && any->label)
        g_hash_table_add(labels, GUINT_TO_POINTER(any->label));
    for (uint32_t index = 0; any->flags & FORMULA_APPLIES && index < any->count; index++)
        find_applications(any->operands[index], labels);
}

/* A lemma that reads memory holds in every state: it is given for the latest, and for those in
   which a logic function is applied. */
static void add_lemmas(const struct execution *execution, GArray *givens, GHashTable *places,
                       state_label latest, form goal)
{
    struct symbolic *symbolic = execution->symbolic;
    const GArray *facts = symbolic->contracts->specification->facts;
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_hash_table_add(labels, GUINT_TO_POINTER(latest));
    find_applications(goal, labels);
    FOR_EACH(const struct given, given, givens)
        find_applications(given->formula, labels);
    for (guint index = 0; index < facts->len; index++) {
        const struct clause *fact = &g_array_index(facts, struct clause, index);
        bool is_usable = !fact->check || (index < execution->usable_facts &&
                                          !g_hash_table_contains(symbolic->false_lemmas,
                                                                 GUINT_TO_POINTER(fact->check)));
        bool is_open = g_hash_table_contains(symbolic->open_lemmas, GUINT_TO_POINTER(fact->check));
        for (state_label label = ENTRY_EPOCH; is_usable && label <= latest; label++) {
            struct path state = {.values = execution->frame->start->values, .epoch = label};
            form claim = g_hash_table_contains(labels, GUINT_TO_POINTER(label))
                             ? path_read(symbolic, execution->frame, &state, fact->formula)
                             : NULL;
            if (claim)
                add_conjuncts(symbolic, givens, places,
                              (struct given){claim, GIVEN_LEMMA,
                                             is_open ? "unproved lemma" : acsl_keyword(fact->kind),
                                             .line = fact->position.line});
        }
    }
}

GArray *givens_before(const struct execution *execution, const struct statement *last, form goal)
{
    struct symbolic *symbolic = execution->symbolic;
    GArray *givens = g_array_new(FALSE, TRUE, sizeof(struct given));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    for (const struct statement *each = last; each; each = each->previous)
        if (each->given || each->visit)
            g_ptr_array_add(statements, (gpointer)each);
    budget_spend(&symbolic->budget, statements->len);
    for (guint index = statements->len; index-- > 0;) {
        const struct statement *each = statements->pdata[index];
        if (each->given)
            add_conjuncts(symbolic, givens, places,
                          (struct given){each->formula, each->given, each->origin, each->line,
                                         .source = each});
        for (guint fact = 0; each->visit && fact < each->visit->inferred->len; fact++)
            add_conjuncts(symbolic, givens, places,
                          (struct given){each->visit->inferred->pdata[fact], GIVEN_INFERRED,
                                         "inferred invariant", each->line, .source = each});
    }
    if (symbolic->contracts->specification->facts->len)
        add_lemmas(execution, givens, places, last ? last->epoch : ENTRY_EPOCH, goal);
    return givens;
}

GPtrArray *givens_formulas(const GArray *givens, bool with_hidden)
{
    GPtrArray *formulas = g_ptr_array_new();
    FOR_EACH(const struct given, given, givens)
        if (with_hidden || !given->is_hidden)
            g_ptr_array_add(formulas, (gpointer)given->formula);
    return formulas;
}
