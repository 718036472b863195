#include "witness/publish.h"

#include "analysis/results/wording.h"
#include "witness/build.h"
#include "witness/graphml.h"
#include "witness/parcel.h"
#include "witness/yaml.h"

/* Takes over the text. */
static void add_text(GVariantBuilder *list, unsigned number, const char *extension, char *text)
{
    g_variant_builder_add(list, "(us^ay)", number, extension, text);
    g_free(text);
}

/* Takes over the witness. YAML cannot hold a violation that has no place in the source, or too many
 * inputs. */
static void add_witness(GVariantBuilder *list, struct witness *witness, unsigned number,
                        uint32_t formats)
{
    if (formats & WITNESS_GRAPHML)
        add_text(list, number, "graphml", graphml_text(witness));
    if ((formats & WITNESS_YAML) && (!witness->is_violation || witness->waypoints->len))
        add_text(list, number, "yml", yaml_text(witness));
    witness_free(witness);
}

static void add_witnesses(GVariantBuilder *list, const struct results *results,
                          const struct source *source, const struct options *options)
{
    struct outline *outline = outline_new(source);
    uint32_t formats = options->witness_formats;
    if (results_verdict(results) == VERDICT_PROVED)
        add_witness(list, witness_of_proof(results, outline, options), 0, formats);
    unsigned number = 0;
    FOR_EACH(struct finding, finding, results->findings)
        if (finding->verdict == VERDICT_VIOLATED)
            add_witness(list, witness_of_violation(finding, results, outline, options), ++number,
                        formats);
    outline_free(outline);
}

GVariant *witness_publish(const struct results *results, const char *source_path,
                          const struct options *options, GError **error)
{
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(WITNESS_LIST_TYPE));
    if (!options->witness_formats || results_verdict(results) == VERDICT_UNKNOWN)
        return g_variant_new(WITNESS_LIST_TYPE, NULL);
    struct source *source = source_read(source_path, error);
    if (!source)
        return NULL;
    add_witnesses(&list, results, source, options);
    source_free(source);
    return g_variant_builder_end(&list);
}
