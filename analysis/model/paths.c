#include "analysis/model/paths.h"

struct step {
    path_id parent;
    uint32_t depth;
    term_id condition, whole;
};

/* What one path requires beyond the part that it shares with another. */
struct branch {
    term_id first, rest;
};

static struct step step_at(const struct paths *paths, path_id path)
{
    return g_array_index(paths->steps, struct step, path);
}

void paths_init(struct paths *paths, struct terms *terms)
{
    *paths = (struct paths){terms, g_array_new(FALSE, FALSE, sizeof(struct step))};
    g_array_append_val(paths->steps, ((struct step){0, 0, TERM_TRUE, TERM_TRUE}));
}

void paths_clear(struct paths *paths)
{
    g_array_unref(paths->steps);
}

path_id paths_extend(struct paths *paths, path_id path, term_id condition)
{
    if (condition == TERM_TRUE)
        return path;
    struct step parent = step_at(paths, path);
    struct step step = {path, parent.depth + 1, condition,
                        term_and(paths->terms, parent.whole, condition)};
    g_array_append_val(paths->steps, step);
    return paths->steps->len - 1;
}

term_id paths_condition(const struct paths *paths, path_id path)
{
    return step_at(paths, path).whole;
}

void arrivals_add(GArray **arrivals, struct arrival arrival)
{
    if (!*arrivals)
        *arrivals = g_array_new(FALSE, FALSE, sizeof arrival);
    g_array_append_val(*arrivals, arrival);
}

void arrivals_drop(GArray **arrivals)
{
    if (*arrivals)
        FOR_EACH(struct arrival, arrival, *arrivals)
            g_free(arrival->values);
    g_clear_pointer(arrivals, g_array_unref);
}

static void climb(struct paths *paths, path_id *path, struct branch *branch)
{
    struct step step = step_at(paths, *path);
    branch->rest = term_and(paths->terms, branch->first, branch->rest);
    branch->first = step.condition;
    *path = step.parent;
}

/* Moves `into` to the union of both paths, and returns a condition that selects `other`. */
static term_id join_paths(struct paths *paths, path_id *into, path_id other)
{
    struct terms *terms = paths->terms;
    struct branch ours = {TERM_TRUE, TERM_TRUE};
    struct branch theirs = ours;
    while (*into != other) {
        if (step_at(paths, *into).depth > step_at(paths, other).depth)
            climb(paths, into, &ours);
        else
            climb(paths, &other, &theirs);
    }
    if (term_not(terms, theirs.first) == ours.first) {
        *into = paths_extend(paths, other, term_if(terms, theirs.first, theirs.rest, ours.rest));
        return theirs.first;
    }
    term_id selects = term_and(terms, theirs.first, theirs.rest);
    *into =
        paths_extend(paths, other, term_or(terms, selects, term_and(terms, ours.first, ours.rest)));
    return selects;
}

static gint deepest_first(gconstpointer left, gconstpointer right, gpointer paths)
{
    uint32_t first = step_at(paths, ((const struct arrival *)left)->path).depth;
    uint32_t second = step_at(paths, ((const struct arrival *)right)->path).depth;
    return (first < second) - (first > second);
}

struct arrival arrivals_merge(struct paths *paths, GArray **arrivals, uint32_t count)
{
    g_autoptr(GArray) list = g_steal_pointer(arrivals);
    g_array_sort_with_data(list, deepest_first, paths);
    struct arrival merged = g_array_index(list, struct arrival, 0);
    for (guint index = 1; index < list->len; index++) {
        struct arrival other = g_array_index(list, struct arrival, index);
        term_id selects = join_paths(paths, &merged.path, other.path);
        for (uint32_t value = 0; value < count; value++)
            merged.values[value] =
                term_if(paths->terms, selects, other.values[value], merged.values[value]);
        paths->terms->steps += count / 8;
        g_free(other.values);
    }
    return merged;
}
