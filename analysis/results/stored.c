#include "analysis/results/stored.h"

#include <stdbool.h>
#include <string.h>

#include "analysis/system/text_file.h"

enum {
    LARGEST_MEBIBYTES = 256
};

static json_t *load(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, LARGEST_MEBIBYTES, error);
    if (!text)
        return NULL;
    json_error_t problem;
    json_t *root = json_loads(text, 0, &problem);
    if (!root)
        g_set_error(error, STORED_ERROR, 0, "it is not JSON in UTF-8: at line %d, %s", problem.line,
                    problem.text);
    return root;
}

json_t *stored_read(const char *path, const char *format, int version, GError **error)
{
    json_auto_t *root = load(path, error);
    if (!root)
        return NULL;
    json_int_t found = json_integer_value(json_object_get(root, "version"));
    if (g_strcmp0(json_string_value(json_object_get(root, "format")), format) != 0)
        g_set_error(error, STORED_ERROR, 0, "its 'format' is not '%s'", format);
    else if (!found)
        g_set_error(error, STORED_ERROR, 0, "its 'version' is not a plain whole number");
    else if (found != version)
        g_set_error(error, STORED_ERROR, 0, "it has version %lld, and this Vouch reads %d", found,
                    version);
    else
        return json_incref(root);
    return NULL;
}

json_t *stored_from_text(const char *text)
{
    if (g_utf8_validate(text, -1, NULL))
        return json_string_nocheck(text);
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    return json_pack("{ss}", "base64", encoded);
}

char *stored_text(const json_t *json)
{
    const char *encoded = json_string_value(json_object_get(json, "base64"));
    if (!encoded)
        return g_strdup(json_string_value(json));
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(encoded, &length);
    return g_strndup((const char *)bytes, length);
}

json_t *stored_from_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (unsigned index = 0; index < texts->len; index++)
        json_array_append_new(array, stored_from_text(texts->pdata[index]));
    return array;
}

bool stored_texts(const json_t *json, GPtrArray *texts)
{
    for (size_t index = 0; index < json_array_size(json); index++) {
        char *text = stored_text(json_array_get(json, index));
        if (!text)
            return false;
        g_ptr_array_add(texts, text);
    }
    return json_is_array(json);
}

json_t *readable_json(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string_nocheck(valid) : NULL;
}
