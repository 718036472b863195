#include "ide/lsp/document.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "ide/lsp/task.h"
#include "ide/lsp/view.h"

struct document *document_open(struct server *server, const char *uri, json_t *text)
{
    struct document *document = g_new(struct document, 1);
    g_autofree char *path = g_filename_from_uri(uri, NULL, NULL);
    unsigned serial = ++server->serial;
    *document = (struct document){.server = server,
                                  .serial = serial,
                                  .uri = g_strdup(uri),
                                  .path = path ? g_canonicalize_filename(path, NULL) : NULL,
                                  .folder = g_strdup_printf("%s/%u", server->folder, serial),
                                  .text = json_incref(text),
                                  .view = view_empty("idle", "not verified"),
                                  .explanations = json_object(),
                                  .tasks = g_ptr_array_new()};
    g_ptr_array_add(server->documents, document);
    return document;
}

static void forget_work(struct document *document)
{
    while (document->tasks->len)
        task_cancel(document->tasks->pdata[0]);
    json_object_clear(document->explanations);
    remove_private_folder(document->folder);
}

void document_close(struct document *document)
{
    forget_work(document);
    g_clear_handle_id(&document->timer, g_source_remove);
    g_ptr_array_remove(document->server->documents, document);
    g_ptr_array_unref(document->tasks);
    json_decref(document->explanations);
    json_decref(document->view);
    json_decref(document->settings);
    json_decref(document->run_settings);
    json_decref(document->text);
    g_free(document->folder);
    g_free(document->path);
    g_free(document->uri);
    g_free(document);
}

struct document *document_find(const struct server *server, const char *uri)
{
    for (unsigned index = 0; index < server->documents->len; index++) {
        struct document *document = server->documents->pdata[index];
        if (g_str_equal(document->uri, uri))
            return document;
    }
    return NULL;
}

static json_int_t count_lines(const char *text)
{
    json_int_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/* Lenses take up room, so the text would jump at every key if they came and went. They stay with
   their lines, and say no more than is still true. */
static json_t *lenses_after_edit(json_t *lenses, const char *old, const char *new)
{
    json_int_t first_changed = 0;
    for (; *old && *old == *new; old++, new ++)
        first_changed += *old == '\n';
    json_int_t growth = count_lines(new) - count_lines(old);
    size_t index = 0;
    json_t *lens = NULL;
    json_array_foreach(lenses, index, lens) {
        json_int_t line = position_line(member(lens, "range.start"));
        if (line >= first_changed)
            line = MAX(line + growth, first_changed);
        json_object_set_new(lens, "range", range_new(position_new(line, 0), position_new(line, 0)));
        json_object_set_new(member(lens, "command"), "title", json_string("Vouch: not verified"));
    }
    return lenses;
}

void document_edit(struct document *document, json_t *text)
{
    forget_work(document);
    json_t *view = view_empty("idle", "not verified");
    json_object_set(view, "lenses",
                    lenses_after_edit(member(document->view, "lenses"),
                                      json_string_value(document->text), json_string_value(text)));
    json_decref(document->view);
    json_incref(text);
    json_decref(document->text);
    document->view = view;
    document->text = text;
}

bool setting_is_set(const json_t *value)
{
    return value && !json_is_null(value) && (!json_is_string(value) || json_string_length(value));
}

json_t *document_setting(const struct document *document, const char *key)
{
    json_t *own = member(document->settings, key);
    json_t *common = member(document->server->settings, key);
    if (setting_is_set(own))
        return own;
    return setting_is_set(common) ? common : NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void remove_private_folder(const char *folder)
{
    const int open_folders = 16;
    nftw(folder, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}
