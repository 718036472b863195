#include "driver/check/rivals.h"

#include "analysis/linking/join.h"

static GHashTable *new_names(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Units are more exact than symbols, which in a linked file include statics and copied data. */
static GHashTable *defined_names(const struct binary *binary)
{
    if (!binary->units->len)
        return g_hash_table_ref(binary->defines);
    GHashTable *names = new_names();
    for (guint index = 0; index < binary->units->len; index++)
        list_symbols(binary->units->pdata[index], NULL, names, false);
    return names;
}

static const char *shared_name(GHashTable *first, GHashTable *second)
{
    GHashTableIter names;
    g_hash_table_iter_init(&names, first);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (g_hash_table_contains(second, name))
            return name;
    return NULL;
}

/* Visibility, -Bsymbolic and the loader's order decide which definition a use gets. */
static bool is_sole_definer(const struct binary *linked, const GPtrArray *all, GError **error)
{
    g_autoptr(GHashTable) own = defined_names(linked);
    for (guint index = 0; index < all->len; index++) {
        const struct binary *other = all->pdata[index];
        if (other == linked)
            continue;
        g_autoptr(GHashTable) names = defined_names(other);
        const char *name = shared_name(names, own);
        if (name) {
            g_set_error(error, JOIN_ERROR, 0, "'%s' is defined in both '%s' and '%s'", name,
                        linked->name, other->name);
            return false;
        }
    }
    return true;
}

static gboolean is_given_a_value(void *name, G_GNUC_UNUSED void *value, void *binary)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(((struct binary *)binary)->defines, name)) ==
           OUTSIDE_DEFINES_ANYTHING;
}

/* The names that stay common when only these binaries are linked. */
static GHashTable *common_names(const GPtrArray *taken)
{
    GHashTable *names = new_names();
    for (guint index = 0; index < taken->len; index++) {
        const GPtrArray *units = ((const struct binary *)taken->pdata[index])->units;
        for (guint number = 0; number < units->len; number++)
            list_common_symbols(units->pdata[number], names);
    }
    for (guint index = 0; index < taken->len; index++)
        g_hash_table_foreach_remove(names, is_given_a_value, taken->pdata[index]);
    return names;
}

/* GNU ld takes a member that gives a common symbol a value, and other linkers leave it. */
static bool is_surely_left(struct binary *member, GHashTable *common, GError **error)
{
    const char *name = member->is_for_lto ? shared_name(common, member->defines)
                                          : g_hash_table_find(common, is_given_a_value, member);
    if (name)
        g_set_error(error, JOIN_ERROR, 0,
                    "linkers differ on whether '%s' is taken for the common symbol '%s'; name the "
                    "linked program or the objects instead",
                    member->name, name);
    return !name;
}

bool require_no_rivals(const GPtrArray *all, GPtrArray *taken, GError **error)
{
    g_autoptr(GHashTable) common = common_names(taken);
    for (guint index = 0; index < all->len; index++) {
        struct binary *binary = all->pdata[index];
        if (binary->is_linked && binary->units->len && !is_sole_definer(binary, all, error))
            return false;
        if (!g_ptr_array_find(taken, binary, NULL) && !is_surely_left(binary, common, error))
            return false;
    }
    return true;
}
