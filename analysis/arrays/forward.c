#include "analysis/arrays/forward.h"

#include "analysis/arrays/cube.h"
#include "analysis/cfa/id_set.h"
#include "analysis/engine/pool.h"

enum {
    MOST_FACTS = 24,  /* at one block */
    LARGEST_FACT = 16 /* in terms */
};

struct carrier {
    struct terms *terms;
    const struct loop *loop; /* of the target */
    struct term_map names;   /* for a value before the exit, the variable that holds it after */
    GArray *facts;           /* of the target */
};

/* The term as the target sees it; NO_TERM when it mentions something that has no name there. */
static term_id renamed(struct carrier *carrier, term_id term)
{
    struct term node = term_get(carrier->terms, term);
    term_id name = term_map_get(&carrier->names, term);
    if (name || node.op == TERM_VARIABLE)
        return name;
    for (int index = 0; index < 3 && node.operands[index]; index++) {
        node.operands[index] = renamed(carrier, node.operands[index]);
        if (!node.operands[index])
            return NO_TERM;
    }
    return term_rebuild(carrier->terms, term, node.operands);
}

static term_id renamed_if_small(struct carrier *carrier, term_id term)
{
    return size_up_to(carrier->terms, term, LARGEST_FACT + 1) <= LARGEST_FACT
               ? renamed(carrier, term)
               : NO_TERM;
}

/* A counter keeps the bounds that it moves away from. */
static bool is_bound(const struct terms *terms, term_id fact)
{
    struct term node = term_get(terms, fact);
    return (node.op == TERM_NOT ? term_get(terms, node.operands[0]) : node).op == TERM_LESS;
}

static void add_fact(struct carrier *carrier, term_id fact)
{
    if (fact && !term_is_constant(carrier->terms, fact) && carrier->facts->len < MOST_FACTS &&
        !id_set_has(carrier->facts, fact) && !loop_sets(carrier->loop, fact) &&
        (is_bound(carrier->terms, fact) ||
         !mentions_any(carrier->terms, fact, carrier->loop->counted)))
        term_array_add(carrier->facts, fact);
}

static void add_equation(struct carrier *carrier, struct assignment assignment)
{
    struct terms *terms = carrier->terms;
    struct term node = term_get(terms, assignment.value);
    if (!term_is_array(terms, assignment.variable)) {
        term_id value = renamed_if_small(carrier, assignment.value);
        if (value)
            add_fact(carrier, term_equal(terms, assignment.variable, value));
    } else if (node.op == TERM_STORE) {
        term_id index = renamed_if_small(carrier, node.operands[1]);
        term_id value = renamed_if_small(carrier, node.operands[2]);
        if (index && value)
            add_fact(carrier,
                     term_equal(terms, term_select(terms, assignment.variable, index), value));
    }
}

/* A size that came from an int outlives it. */
static void name_extensions(struct carrier *carrier, const GArray *before)
{
    struct terms *terms = carrier->terms;
    FOR_EACH(term_id, fact, before) {
        struct term node = term_get(terms, *fact);
        for (int side = 0; side < 2 && node.op == TERM_EQUAL; side++) {
            struct term extension = term_get(terms, node.operands[side]);
            term_id name = term_map_get(&carrier->names, node.operands[1 - side]);
            if (extension.op != TERM_EXTEND || !name || renamed(carrier, node.operands[side]))
                continue;
            term_map_set(&carrier->names, node.operands[side], name);
            wide_bits greatest =
                wide_mask(term_width(terms, extension.operands[0]) - (uint32_t)extension.value);
            add_fact(carrier,
                     term_less_equal(terms, name, term_constant(terms, extension.width, greatest),
                                     false));
        }
    }
}

static void carry(struct carrier *carrier, const struct block_exit *exit, const GArray *before)
{
    struct terms *terms = carrier->terms;
    g_autoptr(GArray) assignments = g_array_copy(exit->assignments);
    g_autoptr(GArray) literals = cube_literals(terms, exit->guard);
    cube_to_map(terms, exit->guard, &carrier->names);
    FOR_EACH(struct assignment, assignment, assignments)
        assignment->value = term_substitute(terms, assignment->value, &carrier->names);
    term_map_clear(&carrier->names);
    FOR_EACH(struct assignment, assignment, assignments) {
        /* A store mostly leaves the element in question alone. */
        term_id value =
            term_is_array(terms, assignment->variable) ? assignment->variable : assignment->value;
        if (term_get(terms, value).op == TERM_VARIABLE &&
            (value == assignment->variable ||
             (!term_map_get(&carrier->names, value) &&
              !id_set_has(carrier->loop->counted, assignment->variable))))
            term_map_set(&carrier->names, value, assignment->variable);
    }
    name_extensions(carrier, before);
    FOR_EACH(struct assignment, assignment, assignments)
        add_equation(carrier, *assignment);
    FOR_EACH(term_id, fact, before)
        add_fact(carrier, renamed(carrier, *fact));
    FOR_EACH(term_id, literal, literals)
        add_fact(carrier, renamed_if_small(carrier, *literal));
}

void forward_candidates(const struct loop *loops, struct budget *budget, GArray *candidates)
{
    const struct blocks *blocks = loops->blocks;
    const struct order *order = blocks->order;
    struct carrier carrier = {.terms = blocks->model->terms};
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint block = 0; block < blocks->items->len; block++)
        g_ptr_array_add(facts, term_array_new());
    for (uint32_t position = 0; position < order->count; position++) {
        uint32_t block = order->vertex[position];
        const GArray *own = g_ptr_array_index(facts, block);
        FOR_EACH(term_id, fact, own)
            g_array_append_val(candidates, ((struct candidate){block, *fact}));
        FOR_EACH(struct block_exit, exit, blocks_at(blocks, block)->exits) {
            if (order->position[exit->target] <= position)
                continue;
            carrier.loop = &loops[exit->target];
            carrier.facts = g_ptr_array_index(facts, exit->target);
            uint64_t steps = carrier.terms->steps;
            carry(&carrier, exit, own);
            budget_spend(budget, carrier.terms->steps - steps +
                                     (uint64_t)LARGEST_FACT * (exit->assignments->len + own->len));
        }
    }
    term_map_release(&carrier.names);
}
