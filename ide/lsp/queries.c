/* The requests that are answered from a document's view. */
#include <string.h>

#include "ide/lsp/explained.h"
#include "ide/lsp/handlers.h"
#include "witness/files.h"

void handle_code_lenses(const struct call *call)
{
    send_result(call->id, json_incref(member(call->document->view, "lenses")));
}

static bool require_range(const struct call *call)
{
    if (is_position(member(call->parameters, "range.start")) &&
        is_position(member(call->parameters, "range.end")))
        return true;
    send_failure(call->id, LSP_INVALID_PARAMETERS, "the request needs a range");
    return false;
}

void handle_inlay_hints(const struct call *call)
{
    if (!require_range(call))
        return;
    json_t *hints = json_array(), *hint = NULL;
    size_t index = 0;
    json_array_foreach(member(call->document->view, "hints"), index, hint)
        if (range_holds(member(call->parameters, "range"), member(hint, "position")))
            json_array_append(hints, hint);
    send_result(call->id, hints);
}

static bool wants(const struct call *call, const char *kind)
{
    const json_t *only = member(call->parameters, "context.only");
    size_t index = 0;
    json_t *wanted = NULL;
    json_array_foreach(only, index, wanted)
        if (g_strcmp0(json_string_value(wanted), kind) == 0)
            return true;
    return !json_array_size(only);
}

static void add_once(json_t *actions, json_t *action)
{
    size_t index = 0;
    json_t *other = NULL;
    json_array_foreach(actions, index, other)
        if (json_equal(other, action))
            return;
    json_array_append(actions, action);
}

static void add_offers(json_t *actions, const json_t *offers, const json_t *range)
{
    size_t index = 0, number = 0;
    json_t *offer = NULL, *offered = NULL;
    json_array_foreach(offers, index, offer)
        json_array_foreach(member(offer, "ranges"), number, offered)
            if (ranges_share_line(offered, range))
                add_once(actions, member(offer, "action"));
}

/* Such as ring.vouch-1.yml or ring.graphml for ring.c, and the competition's witness.yml. */
static bool names_witness(const char *name, const char *stem)
{
    return (g_str_has_suffix(name, ".graphml") || g_str_has_suffix(name, ".yml")) &&
           (g_str_has_prefix(name, "witness") ||
            (g_str_has_prefix(name, stem) && name[strlen(stem)] == '.'));
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_validations(json_t *actions, const struct document *document, const char *folder)
{
    g_autofree char *stem = source_stem(document->path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (names_witness(name, stem))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    for (unsigned index = 0; index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
        g_autofree char *words = g_strconcat("Validate the witness ", names->pdata[index], NULL);
        json_auto_t *title = json_line(words);
        json_auto_t *action =
            json_pack("{sOsss{sOsss[ss]}}", "title", title, "kind", "source", "command", "title",
                      title, "command", "vouch.validateWitness", "arguments", document->uri, uri);
        add_once(actions, action);
    }
}

static void answer_code_actions(const struct call *call, const json_t *explained)
{
    const struct document *document = call->document;
    const json_t *range = member(call->parameters, "range");
    json_t *actions = json_array();
    if (wants(call, "quickfix")) {
        add_offers(actions, member(explained, "actions"), range);
        add_offers(actions, member(document->view, "actions"), range);
    }
    if (wants(call, "source") && document->path) {
        g_autofree char *folder = g_path_get_dirname(document->path);
        add_validations(actions, document, folder);
        add_validations(actions, document, member_text(document->view, "witnesses"));
    }
    send_result(call->id, actions);
}

static bool may_lack_clause(const json_t *view, const json_t *range)
{
    size_t index = 0;
    json_t *check = NULL, *loop = NULL;
    json_array_foreach(member(view, "loops"), index, loop)
        if (ranges_share_line(member(loop, "range"), range) && !member(loop, "expression"))
            return true;
    json_array_foreach(member(view, "checks"), index, check)
        if (ranges_share_line(member(check, "range"), range) &&
            !g_str_equal(member_text(check, "verdict"), "proved"))
            return true;
    return false;
}

/* An explanation may suggest a clause. That is too costly for the requests that an editor makes at
   every move of the cursor. */
void handle_code_actions(const struct call *call)
{
    const unsigned automatic = 2;
    const json_t *range = member(call->parameters, "range");
    if (!require_range(call))
        return;
    if (member_number(call->parameters, "context.triggerKind") != automatic &&
        wants(call, "quickfix") && may_lack_clause(call->document->view, range))
        answer_when_explained(call, member(range, "start"), answer_code_actions);
    else
        answer_code_actions(call, known_explanation(call->document, member(range, "start")));
}
