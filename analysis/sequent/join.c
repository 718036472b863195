/* Several paths become one that keeps what they agree on. */
#include "analysis/sequent/runner.h"

enum {
    FORCING_FACTOR = 3 /* with so many times the paths, even a temporary may be forgotten */
};

static const struct statement *common_start(const struct statement *first,
                                            const struct statement *second)
{
    while (first && second && first != second)
        if (first->moment > second->moment)
            first = first->previous;
        else
            second = second->previous;
    return first == second ? first : NULL;
}

static gint by_number(gconstpointer first, gconstpointer second)
{
    return (first > second) - (first < second);
}

/* The value on which all the paths that have one agree, or NULL. */
static form agreed_value(struct symbolic *symbolic, const GPtrArray *paths, variable_id variable)
{
    form first = NULL;
    bool is_shared = true;
    for (guint index = 0; index < paths->len; index++) {
        form value = path_value(paths->pdata[index], variable);
        first = first ?: value;
        is_shared &= value == first;
        if (value && form_unfold(symbolic, value, 0) != form_unfold(symbolic, first, 0))
            return NULL;
    }
    return is_shared ? first : form_unfold(symbolic, first, 0);
}

/* Those that every path has, in a fixed order. Any other is out of scope. */
static GList *shared_variables(const GPtrArray *paths)
{
    const struct path *first = paths->pdata[0];
    GList *variables = g_list_sort(g_hash_table_get_keys(first->values), by_number);
    for (GList *each = variables, *next; each; each = next) {
        next = each->next;
        bool is_everywhere = true;
        for (guint index = 1; index < paths->len; index++)
            is_everywhere &= path_value(paths->pdata[index], GPOINTER_TO_UINT(each->data)) != NULL;
        if (!is_everywhere)
            variables = g_list_delete_link(variables, each);
    }
    return variables;
}

static bool differ_in_temporary(struct runner *runner, const GPtrArray *paths, GList *variables)
{
    for (GList *each = variables; each; each = each->next) {
        variable_id variable = GPOINTER_TO_UINT(each->data);
        const struct variable *record = unit_variable(runner->unit, variable);
        if (record->storage == STORAGE_LOCAL && !record->holds_address_of &&
            !runner_name(runner, variable) && !agreed_value(runner->symbolic, paths, variable))
            return true;
    }
    return false;
}

static bool has_fact(struct symbolic *symbolic, const struct path *path,
                     const struct statement *start, form fact)
{
    for (const struct statement *each = path->last; each != start; each = each->previous)
        if (each->given && form_unfold(symbolic, each->formula, 0) == fact)
            return true;
    return false;
}

static void keep_shared_facts(struct runner *runner, const GPtrArray *paths, struct path *joined)
{
    const struct statement *start = joined->last;
    const struct path *first = paths->pdata[0];
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    for (const struct statement *each = first->last; each != start; each = each->previous) {
        bool is_shared = each->given;
        for (guint index = 1; is_shared && index < paths->len; index++)
            is_shared = has_fact(runner->symbolic, paths->pdata[index], start,
                                 form_unfold(runner->symbolic, each->formula, 0));
        if (is_shared)
            g_ptr_array_add(shared, (gpointer)each);
    }
    for (guint index = shared->len; index-- > 0;) {
        struct statement copy = *(const struct statement *)shared->pdata[index];
        copy.formula = form_unfold(runner->symbolic, copy.formula, 0);
        path_add(runner, joined, copy);
    }
}

static void join_memory(struct runner *runner, const GPtrArray *paths, struct path *joined)
{
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < paths->len; index++) {
        state_label other = ((const struct path *)paths->pdata[index])->epoch;
        if (g_hash_table_add(met, GUINT_TO_POINTER(other)) && index)
            path_begin_epoch(runner, joined, (struct epoch){EPOCH_JOIN, .other = other});
    }
}

/* NULL if it would have to name a temporary. */
static struct path *join_all(struct runner *runner, const GPtrArray *paths, bool is_forced)
{
    struct symbolic *symbolic = runner->symbolic;
    g_autoptr(GList) variables = shared_variables(paths);
    if (!is_forced && differ_in_temporary(runner, paths, variables))
        return NULL;
    struct path *joined = symbolic_keep(symbolic, paths->pdata[0], sizeof *joined);
    joined->values = symbolic_table(symbolic);
    for (guint index = 1; index < paths->len; index++)
        joined->last = common_start(joined->last, ((struct path *)paths->pdata[index])->last);
    keep_shared_facts(runner, paths, joined);
    for (GList *each = variables; each; each = each->next) {
        variable_id variable = GPOINTER_TO_UINT(each->data);
        path_set(joined, variable,
                 agreed_value(symbolic, paths, variable)
                     ?: runner_new_version(runner, variable, VERSION_JOINED));
    }
    join_memory(runner, paths, joined);
    path_add(runner, joined, (struct statement){.kind = STATEMENT_JOIN});
    return joined;
}

void runner_join(struct runner *runner, GPtrArray *paths, uint32_t most)
{
    for (guint first = 0; first + most < paths->len; first++) {
        const struct path *leader = paths->pdata[first];
        g_autoptr(GPtrArray) alike = g_ptr_array_new();
        for (guint index = first; index < paths->len; index++) {
            struct path *path = paths->pdata[index];
            if (path->visit == leader->visit && path->marks == leader->marks)
                g_ptr_array_add(alike, path);
        }
        struct path *joined =
            alike->len > most ? join_all(runner, alike, alike->len > FORCING_FACTOR * most) : NULL;
        for (guint index = 1; joined && index < alike->len; index++)
            g_ptr_array_remove(paths, alike->pdata[index]);
        if (joined)
            paths->pdata[first] = joined;
    }
}
