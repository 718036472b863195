#include "driver/executor/request.h"

#include <string.h>

#include "analysis/cache/key.h"
#include "analysis/sharing/dossier.h"
#include "driver/installation.h"
#include "driver/watchdog.h"

/* The ticket; the options' digest, numbers, texts and entry points; the share; the two units. */
#define REQUEST_TYPE "(ssauamaymaay(uud)ayay)"
/* The ticket, an enum job_failure or NO_FAILURE, and the message or the dossier. */
#define ANSWER_TYPE "(siay)"

enum {
    NO_FAILURE = -1
};

#define OPTION_NUMBERS(apply)                                                                      \
    apply(properties) apply(engine) apply(effort) apply(timeout_seconds) apply(memory_mebibytes)   \
        apply(svcomp) apply(whole_program) apply(wants_invariants) apply(keeps_outline)            \
            apply(properties_chosen) apply(witnesses_chosen) apply(witness_formats) apply(report)  \
                apply(coverage)

/* An option that is in the cache's key but not in a request makes the two sides' digests differ. */
static char *digest_of(const struct options *options)
{
    g_autoptr(GChecksum) key = key_new("options", "/dev/null", options);
    return g_strdup(g_checksum_get_string(key));
}

static GVariant *wrap(GBytes *bytes)
{
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

static GBytes *bytes_of(GVariant *floating)
{
    g_autoptr(GVariant) whole = g_variant_ref_sink(floating);
    return g_variant_get_data_as_bytes(whole);
}

GBytes *request_pack(const char *ticket, const struct options *options, GBytes *unit,
                     GBytes *library, const struct share *share)
{
#define NUMBER(member) options->member,
    const uint32_t numbers[] = {OPTION_NUMBERS(NUMBER)};
    /* The analyses ask only whether there is a folder. */
    const char *texts[] = {options->error_function, options->error_label,
                           options->witness_folder ? "." : NULL};
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("amay"));
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++)
        g_variant_builder_add(&list, "m@ay",
                              texts[index] ? g_variant_new_bytestring(texts[index]) : NULL);
    GVariant *entries = options->entries
                            ? g_variant_new_bytestring_array((const char **)options->entries, -1)
                            : NULL;
    g_autofree char *digest = digest_of(options);
    return bytes_of(g_variant_new("(ss*amaym@aay(uud)**)", ticket, digest,
                                  g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, numbers,
                                                            G_N_ELEMENTS(numbers), sizeof *numbers),
                                  &list, entries, share->index, share->count, share->own_seconds,
                                  wrap(unit), wrap(library)));
}

static struct options unpack_options(GVariant *numbers, GVariantIter *texts, GVariant *entries)
{
    struct options options = options_default(SCOPE_CHECK);
    GVariantIter items;
    g_variant_iter_init(&items, numbers);
    guint32 number = 0;
#define TAKE(member) options.member = g_variant_iter_next(&items, "u", &number) ? number : 0;
    OPTION_NUMBERS(TAKE)
    char **members[] = {&options.error_function, &options.error_label, &options.witness_folder};
    GVariant *text = NULL;
    for (size_t index = 0; index < G_N_ELEMENTS(members); index++)
        if (g_variant_iter_next(texts, "m*", &text) && text)
            *members[index] = g_variant_dup_bytestring(text, NULL);
    options.entries = entries ? g_variant_dup_bytestring_array(entries, NULL) : NULL;
    options.cache_folder = g_strdup("off");
    return options;
}

/* A copy, since the tables of a unit are read in place and need their alignment. */
static GBytes *unit_of(GVariant *array)
{
    return g_bytes_new(g_variant_get_data(array), g_variant_get_size(array));
}

/* Frees nothing, as the analyses' thread may still run. */
GBytes *request_serve(GBytes *request, GError **error)
{
    static struct share share;
    static struct options options;
    static struct job job = {.options = &options, .share = &share};
    const char *ticket = NULL, *digest = NULL;
    GVariant *numbers = NULL, *entries = NULL, *unit = NULL, *library = NULL;
    GVariantIter *texts = NULL;
    g_variant_get(g_variant_new_from_bytes(G_VARIANT_TYPE(REQUEST_TYPE), request, FALSE),
                  "(&s&s*amaym*(uud)**)", &ticket, &digest, &numbers, &texts, &entries,
                  &share.index, &share.count, &share.own_seconds, &unit, &library);
    options = unpack_options(numbers, texts, entries);
    if (!g_str_equal(digest, digest_of(&options)) || share.index >= share.count) {
        g_set_error(error, JOB_ERROR, JOB_FAULT, "the request lacks an option, or is malformed");
        return NULL;
    }
    installation_replace_library(unit_of(library));
    bool is_repeatable = false;
    GError *problem = NULL;
    const struct results *results =
        watchdog_analyse(&job, unit_of(unit), options.timeout_seconds, &is_repeatable, &problem);
    GBytes *contents = results ? dossier_pack(&share, results, is_repeatable)
                               : g_bytes_new(problem->message, strlen(problem->message));
    return bytes_of(
        g_variant_new("(si*)", ticket, results ? NO_FAILURE : problem->code, wrap(contents)));
}

bool answer_unpack(GBytes *answer, const char *ticket, GBytes **dossier, GError **problem)
{
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ANSWER_TYPE), answer, FALSE));
    const char *echo = NULL;
    gint32 failure = 0;
    g_autoptr(GVariant) contents = NULL;
    g_variant_get(whole, "(&si*)", &echo, &failure, &contents);
    if (!g_str_equal(echo, ticket) || failure < NO_FAILURE || failure > JOB_FAULT)
        return false;
    if (failure != NO_FAILURE) {
        g_set_error(problem, JOB_ERROR, failure, "%.*s", (int)g_variant_get_size(contents),
                    (const char *)g_variant_get_data(contents) ?: "");
        return true;
    }
    g_autoptr(GBytes) bytes = unit_of(contents);
    struct dossier *trial = dossier_unpack(bytes);
    *dossier = trial ? g_steal_pointer(&bytes) : NULL;
    dossier_free(trial);
    return *dossier;
}
