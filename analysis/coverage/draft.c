/* The specification is edited in place, and a journal takes each edit back. */
#include <string.h>

#include "analysis/coverage/study.h"

struct entry {
    void *place; /* NULL: the function had no contract */
    const void *old;
    size_t size;
};

/* Two bound variables that stand for each other. */
struct pairing {
    const struct pairing *outer;
    const struct formula *left, *right;
};

static bool are_alike(const struct formula *left, const struct formula *right,
                      const struct pairing *pairs)
{
    if (left->kind == FORMULA_BOUND) {
        while (pairs && pairs->left != left)
            pairs = pairs->outer;
        return right == (pairs ? pairs->right : left);
    }
    if (left->kind != right->kind || left->count != right->count || left->value != right->value ||
        left->type != right->type || left->index != right->index || left->label != right->label ||
        left->function != right->function)
        return false;
    struct pairing inner = {pairs, left->operands[0], right->operands[0]};
    for (uint32_t index = 0; index < left->count; index++)
        if (!are_alike(left->operands[index], right->operands[index],
                       left->kind == FORMULA_FOR_ALL ? &inner : pairs))
            return false;
    return true;
}

/* `a ==> b && c` has two conjuncts as well, which is how a behavior's clause arrives. */
static void add_conjuncts(GPtrArray *owner, const struct formula *formula, GPtrArray *conjuncts)
{
    const struct formula *left = formula->operands[0], *right = formula->operands[1];
    guint first = conjuncts->len;
    if (!formula->shorthand && formula->kind == FORMULA_AND) {
        add_conjuncts(owner, left, conjuncts);
        add_conjuncts(owner, right, conjuncts);
    } else if (!formula->shorthand && formula->kind == FORMULA_OR && left->kind == FORMULA_NOT) {
        add_conjuncts(owner, right, conjuncts);
        for (guint index = first; index < conjuncts->len; index++)
            conjuncts->pdata[index] =
                (gpointer)formula_of(owner, FORMULA_OR, left, conjuncts->pdata[index]);
    } else {
        g_ptr_array_add(conjuncts, (gpointer)formula);
    }
}

static check_id add_check(struct symbolic *symbolic, struct check check)
{
    return unit_add_check(symbolic->program->unit, check);
}

static bool is_repeated(const GArray *clauses, const struct clause *clause)
{
    FOR_EACH(const struct clause, known, clauses)
        if (known->kind == clause->kind && are_alike(known->formula, clause->formula, NULL))
            return true;
    return false;
}

static void split_clauses(struct symbolic *symbolic, GArray *clauses, GHashTable *parts)
{
    g_autoptr(GArray) whole = g_array_copy(clauses);
    g_array_set_size(clauses, 0);
    FOR_EACH(const struct clause, clause, whole) {
        g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
        add_conjuncts(symbolic->owner, clause->formula, conjuncts);
        FOR_EACH_ITEM(const struct formula, conjunct, conjuncts)
        {
            struct clause part = *clause;
            part.formula = conjunct;
            if (is_repeated(clauses, &part))
                continue;
            if (conjuncts->len > 1) {
                part.check = add_check(symbolic, *unit_check(symbolic->unit, clause->check));
                g_hash_table_insert(parts, GUINT_TO_POINTER(part.check), (gpointer)conjunct);
            }
            g_array_append_val(clauses, part);
        }
    }
}

GHashTable *draft_split(struct symbolic *symbolic)
{
    const struct specification *specification = symbolic->contracts->specification;
    GHashTable *parts = symbolic_table(symbolic);
    FOR_EACH_ID(function, symbolic->unit->functions)
        if (specification_contract(specification, function))
            split_clauses(symbolic, specification_contract(specification, function)->ensures,
                          parts);
    FOR_EACH_ITEM(struct loop_annotation, loop, specification->loops)
    split_clauses(symbolic, loop->invariants, parts);
    return parts;
}

void draft_begin(struct study *study)
{
    study->journal = symbolic_array(study->symbolic, sizeof(struct entry));
}

static void remember(struct study *study, void *place, size_t size)
{
    struct entry entry = {place, place ? symbolic_keep(study->symbolic, place, size) : NULL, size};
    g_array_append_val(study->journal, entry);
}

/* Replaces the array by an empty one, and gives the old. */
static const GArray *set_aside(struct study *study, GArray **place)
{
    GArray *old = *place;
    remember(study, place, sizeof(GArray *));
    *place = symbolic_array(study->symbolic, g_array_get_element_size(old));
    return old;
}

static void append(struct study *study, GArray **place, const void *items, guint count)
{
    const GArray *old = set_aside(study, place);
    g_array_append_vals(*place, old->data, old->len);
    g_array_append_vals(*place, items, count);
}

struct contract *draft_contract(const struct study *study)
{
    return specification_contract(study->symbolic->contracts->specification, study->function);
}

static void add_invariant(struct study *study, struct addition *addition)
{
    struct symbolic *symbolic = study->symbolic;
    struct cycle *cycle = (struct cycle *)addition->cycle;
    if (!cycle->annotation) {
        struct loop_annotation empty = {.head = cycle->header,
                                        .invariants =
                                            symbolic_array(symbolic, sizeof(struct clause)),
                                        .write_checks = symbolic_array(symbolic, sizeof(check_id))};
        cycle->annotation = symbolic_keep(symbolic, &empty, sizeof empty);
    }
    struct clause clause = {addition->formula, ACSL_LOOP_INVARIANT, .check = addition->check};
    append(study, &cycle->annotation->invariants, &clause, 1);
}

/* Writes are held against `assigns` only where a check stands for that. */
static void watch_writes(struct study *study, check_id check)
{
    struct symbolic *symbolic = study->symbolic;
    const struct shape *shape =
        g_hash_table_lookup(symbolic->shapes, GUINT_TO_POINTER(study->function));
    struct contracts *contracts = symbolic->program->contracts;
    remember(study, &contracts->write_checks, sizeof(GHashTable *));
    contracts->write_checks = symbolic_table(symbolic);
    FOR_EACH(location_id, location, shape->order)
        g_hash_table_insert(contracts->write_checks, GUINT_TO_POINTER(*location),
                            GUINT_TO_POINTER(check));
}

static void add_assigns(struct study *study, struct addition *addition)
{
    const struct contract *added = addition->contract;
    if (!draft_contract(study)) {
        remember(study, NULL, 0);
        g_hash_table_insert(study->symbolic->contracts->specification->contracts,
                            GUINT_TO_POINTER(study->function),
                            symbolic_keep(study->symbolic, added, sizeof *added));
    } else {
        append(study, &draft_contract(study)->footprints, added->footprints->data,
               added->footprints->len);
    }
    watch_writes(study, addition->check);
}

void draft_insert(struct study *study, struct addition *addition)
{
    addition->check = add_check(study->symbolic,
                                (struct check){.kind = addition->cycle ? CHECK_CLAUSE : CHECK_FRAME,
                                               .function = study->function});
    if (addition->cycle)
        add_invariant(study, addition);
    else if (addition->contract->footprints->len)
        add_assigns(study, addition);
}

static struct clause *clause_with(const GArray *clauses, check_id check)
{
    FOR_EACH(struct clause, clause, clauses)
        if (clause->check == check)
            return clause;
    return NULL;
}

bool draft_is_ensures(const struct study *study, check_id check)
{
    const struct contract *contract = draft_contract(study);
    return contract && clause_with(contract->ensures, check);
}

static bool drop_from(struct study *study, const GArray *clauses, check_id check)
{
    struct clause *clause = clause_with(clauses, check);
    if (clause) {
        remember(study, clause, sizeof *clause);
        clause->formula = formula_truth(study->symbolic->owner, true);
    }
    return clause;
}

static bool drop_from_loop(struct study *study, struct loop_annotation *loop, check_id check)
{
    bool is_footprint = loop->footprint.clause.check == check;
    FOR_EACH(check_id, write, loop->write_checks)
        is_footprint |= *write == check;
    if (is_footprint) {
        remember(study, &loop->footprint, sizeof loop->footprint);
        loop->footprint.regions = NULL;
    }
    return is_footprint || drop_from(study, loop->invariants, check);
}

bool draft_drop(struct study *study, check_id check)
{
    struct contract *contract = draft_contract(study);
    if (contract && drop_from(study, contract->ensures, check))
        return true;
    FOR_EACH_ITEM(const struct loop_visit, visit, study->execution->visits)
    if (visit->cycle->annotation && drop_from_loop(study, visit->cycle->annotation, check))
        return true;
    const struct specification *specification = study->symbolic->contracts->specification;
    FOR_EACH_ITEM(struct loop_annotation, loop, specification->loops)
    if (drop_from_loop(study, loop, check))
        return true;
    g_autoptr(GList) statements = g_hash_table_get_values(specification->statements);
    for (GList *each = statements; each; each = each->next)
        if (drop_from(study, each->data, check))
            return true;
    bool is_assigns = contract && unit_check(study->symbolic->unit, check)->kind == CHECK_FRAME;
    if (is_assigns)
        set_aside(study, &contract->footprints);
    return is_assigns;
}

void draft_restore(struct study *study)
{
    for (guint index = study->journal->len; index-- > 0;) {
        const struct entry *entry = &g_array_index(study->journal, struct entry, index);
        if (entry->place)
            memcpy(entry->place, entry->old, entry->size);
        else
            g_hash_table_steal(study->symbolic->contracts->specification->contracts,
                               GUINT_TO_POINTER(study->function));
    }
    g_array_set_size(study->journal, 0);
}
