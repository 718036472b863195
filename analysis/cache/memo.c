#include "analysis/cache/memo.h"

#include "analysis/cache/store.h"

enum {
    OLDER_BYTES = 1 << 18 /* they serve other configurations of the file, and undone edits */
};

struct memo {
    const struct options *options;
    char *key;
    GVariant *stored;    /* the most recently used first */
    GHashTable *records; /* by key */
    GHashTable *used;    /* of keys */
    bool has_grown;
};

struct memo *memo_load(const struct options *options, const char *key)
{
    g_autoptr(GBytes) bytes = store_read(options, key) ?: g_bytes_new(NULL, 0);
    struct memo *memo = g_new(struct memo, 1);
    /* The store has checked that these are the bytes which this build wrote. */
    *memo = (struct memo){
        .options = options,
        .key = g_strdup(key),
        .stored = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARDICT, bytes, TRUE)),
        .records =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref),
        .used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (gsize index = 0; index < g_variant_n_children(memo->stored); index++) {
        char *name = NULL;
        GVariant *record = NULL;
        g_variant_get_child(memo->stored, index, "{sv}", &name, &record);
        g_hash_table_insert(memo->records, name, record);
    }
    return memo;
}

static void add_older_records(const struct memo *memo, GVariantBuilder *kept)
{
    gsize size = 0;
    for (gsize index = 0; index < g_variant_n_children(memo->stored) && size < OLDER_BYTES;
         index++) {
        g_autoptr(GVariant) pair = g_variant_get_child_value(memo->stored, index);
        const char *name = NULL;
        g_variant_get_child(pair, 0, "&s", &name);
        if (g_hash_table_contains(memo->used, name))
            continue;
        g_variant_builder_add_value(kept, pair);
        size += g_variant_get_size(pair);
    }
}

void memo_save(const struct memo *memo)
{
    if (!memo->has_grown)
        return;
    GVariantBuilder kept;
    g_variant_builder_init(&kept, G_VARIANT_TYPE_VARDICT);
    g_autofree void **names = g_hash_table_get_keys_as_array(memo->used, NULL);
    for (void **name = names; *name; name++)
        g_variant_builder_add(&kept, "{sv}", *name, g_hash_table_lookup(memo->records, *name));
    add_older_records(memo, &kept);
    g_autoptr(GVariant) whole = g_variant_ref_sink(g_variant_builder_end(&kept));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(whole);
    store_write(memo->options, memo->key, bytes);
}

void memo_free(struct memo *memo)
{
    g_free(memo->key);
    g_variant_unref(memo->stored);
    g_hash_table_unref(memo->records);
    g_hash_table_unref(memo->used);
    g_free(memo);
}

GVariant *memo_find(struct memo *memo, const char *key)
{
    GVariant *record = g_hash_table_lookup(memo->records, key);
    if (record)
        g_hash_table_add(memo->used, g_strdup(key));
    return record;
}

void memo_add(struct memo *memo, const char *key, GVariant *record)
{
    g_hash_table_insert(memo->records, g_strdup(key), g_variant_ref(record));
    g_hash_table_add(memo->used, g_strdup(key));
    memo->has_grown = true;
}
