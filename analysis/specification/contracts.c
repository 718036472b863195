/* Function contracts. */
#include "analysis/specification/reading.h"

static void clear_footprint(gpointer footprint)
{
    g_array_unref(((struct footprint *)footprint)->regions);
}

struct contract *contract_new(const struct annotation *annotation)
{
    struct contract *contract = g_new(struct contract, 1);
    *contract = (struct contract){.annotation = annotation,
                                  .requires = reading_new_clauses(),
                                  .ensures = reading_new_clauses(),
                                  .claims = reading_new_clauses(),
                                  .footprints = g_array_new(FALSE, TRUE, sizeof(struct footprint))};
    g_array_set_clear_func(contract->footprints, clear_footprint);
    return contract;
}

void contract_free(gpointer data)
{
    struct contract *contract = data;
    g_array_unref(contract->requires);
    g_array_unref(contract->ensures);
    g_array_unref(contract->claims);
    g_array_unref(contract->footprints);
    g_free(contract);
}

/* The clauses of one behaviour name their locations together. The default has no condition. */
static void read_assigns(struct typing *typing, struct contract *contract,
                         const struct acsl_node *node, const struct formula *condition)
{
    FOR_EACH(struct footprint, footprint, contract->footprints)
        if (footprint->condition == condition) {
            typing_locations(typing, node, footprint->regions);
            return;
        }
    struct footprint footprint = {condition, g_array_new(FALSE, TRUE, sizeof(struct region)),
                                  reading_clause(typing, node, NULL, false)};
    g_array_append_val(contract->footprints, footprint);
    typing_locations(typing, node, footprint.regions);
}

/* Nothing checks the clause, so it may only stand where it is trusted. */
static void read_frees(struct typing *typing, struct contract *contract,
                       const struct acsl_node *node)
{
    const struct function *function = unit_function(typing->unit, contract->annotation->function);
    if (node->children->len)
        typing_refuse(typing, node, "'frees' with locations");
    else if (function->entry && !(function->flags & FUNCTION_SYNTHETIC))
        typing_refuse(typing, node, "'frees' on a function with a body");
    contract->frees_nothing = true;
}

static void read_condition(struct typing *typing, struct contract *contract,
                           const struct acsl_node *node, const struct formula *condition)
{
    struct typing inner = *typing;
    inner.is_postcondition = node->kind == ACSL_ENSURES;
    if (inner.is_postcondition)
        inner.here = inner.label = LABEL_HERE;
    const struct formula *claim = typing_truth(&inner, acsl_child(node, 0));
    if (condition)
        claim = formula_implies(typing->owner, condition, claim);
    struct clause clause = reading_clause(typing, node, claim, inner.is_postcondition);
    g_array_append_val(inner.is_postcondition ? contract->ensures : contract->requires, clause);
}

static const struct formula *assumed_by(struct typing *typing, const struct acsl_node *behavior)
{
    const struct formula *condition = formula_truth(typing->owner, true);
    for (uint32_t index = 0; index < behavior->children->len; index++) {
        const struct acsl_node *node = acsl_child(behavior, index);
        if (node->kind == ACSL_ASSUMES)
            condition = formula_of(typing->owner, FORMULA_AND, condition,
                                   typing_truth(typing, acsl_child(node, 0)));
    }
    return condition;
}

static GPtrArray *chosen_conditions(struct typing *typing, const struct acsl_node *node)
{
    GPtrArray *conditions = g_ptr_array_new();
    const GPtrArray *clauses = typing->syntax->clauses;
    for (uint32_t choice = 0; choice < MAX(node->children->len, 1); choice++) {
        const struct acsl_node *name = node->children->len ? acsl_child(node, choice) : NULL;
        uint32_t before = conditions->len;
        for (uint32_t index = 0; index < clauses->len; index++) {
            const struct acsl_node *behavior = clauses->pdata[index];
            if (behavior->kind == ACSL_BEHAVIOR &&
                (!name || g_str_equal(name->text, behavior->text)))
                g_ptr_array_add(conditions, (gpointer)assumed_by(typing, behavior));
        }
        if (conditions->len == before)
            typing_fail(typing, name ?: node, "this comment has no such behavior");
    }
    return conditions;
}

static void read_coverage(struct typing *typing, struct contract *contract,
                          const struct acsl_node *node)
{
    GPtrArray *owner = typing->owner;
    g_autoptr(GPtrArray) conditions = chosen_conditions(typing, node);
    const struct formula *any = formula_truth(owner, false), *apart = formula_truth(owner, true);
    for (uint32_t index = 0; index < conditions->len; index++) {
        const struct formula *both = formula_of(owner, FORMULA_AND, any, conditions->pdata[index]);
        apart = formula_of(owner, FORMULA_AND, apart, formula_of(owner, FORMULA_NOT, both, NULL));
        any = formula_of(owner, FORMULA_OR, any, conditions->pdata[index]);
    }
    const struct formula *claim = node->kind == ACSL_COMPLETE ? any : apart;
    if (claim->size > LARGEST_FORMULA || claim->depth > 4 * ACSL_MAX_DEPTH)
        typing_refuse(typing, node, "so large a set of behaviors");
    struct clause clause = reading_clause(typing, node, claim, true);
    g_array_append_val(contract->claims, clause);
}

static void read_clause(struct typing *typing, struct contract *contract,
                        const struct acsl_node *node, const struct formula *condition)
{
    switch (node->kind) {
    case ACSL_REQUIRES:
    case ACSL_ENSURES:
        read_condition(typing, contract, node, condition);
        break;
    case ACSL_ASSIGNS:
        read_assigns(typing, contract, node, condition);
        break;
    case ACSL_FREES:
        read_frees(typing, contract, node);
        break;
    case ACSL_BEHAVIOR:
        condition = assumed_by(typing, node);
        for (uint32_t index = 0; index < node->children->len; index++)
            if (acsl_child(node, index)->kind != ACSL_ASSUMES)
                read_clause(typing, contract, acsl_child(node, index), condition);
        break;
    case ACSL_COMPLETE:
    case ACSL_DISJOINT:
        read_coverage(typing, contract, node);
        break;
    case ACSL_DECREASES:
        if (contract->decreases.formula)
            typing_fail(typing, node, "the function has a 'decreases' clause already");
        contract->decreases =
            reading_clause(typing, node, typing_number(typing, acsl_child(node, 0)), true);
        break;
    default:
        reading_misplaced(typing, node);
    }
}

void contract_read(struct typing *typing, struct contract *contract, uint32_t first)
{
    typing->here = typing->label = LABEL_PRE;
    for (uint32_t index = first; index < typing->syntax->clauses->len; index++)
        read_clause(typing, contract, typing->syntax->clauses->pdata[index], NULL);
}
