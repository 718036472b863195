#include "analysis/modules/chronicle.h"

enum {
    MOST_CALLS_NAMED = 5
};

static const struct function *function_called(const struct client *client, const GArray *calls,
                                              guint index)
{
    uint32_t method = g_array_index(calls, struct module_call, index).method;
    return unit_function(client->unit, module_method(client->module, method)->function);
}

static struct place place_of(const struct unit *unit, const struct function *function)
{
    return (struct place){g_strdup(unit_string(unit, function->position.file)),
                          function->position.line, function->position.column};
}

/* Takes over the text. */
static void add_event(GArray *events, const struct unit *unit, const struct function *function,
                      char *text)
{
    struct event event = {.kind = EVENT_ENTRY,
                          .place = place_of(unit, function),
                          .function = g_strdup(unit_string(unit, function->name)),
                          .text = text};
    g_array_append_val(events, event);
}

static GArray *tell_calls(const struct client *client, const GArray *calls, char **spellings)
{
    GArray *events = results_new_events();
    for (guint index = 0, count; index < calls->len; index += count) {
        for (count = 1; index + count + 1 < calls->len; count++)
            if (!g_str_equal(spellings[index], spellings[index + count]))
                break;
        GString *text = g_string_new(!index                   ? "a caller"
                                     : index + 1 < calls->len ? "then it"
                                                              : "last, it");
        g_string_append_printf(text, " calls '%s'", spellings[index]);
        if (count > 1)
            g_string_append_printf(text, " %u times", count);
        add_event(events, client->unit, function_called(client, calls, index),
                  g_string_free(text, FALSE));
    }
    return events;
}

/* The events of the last call follow the harness's own last event, or a gap. */
static void move_last_events(const struct client *client, GArray *told, GArray *events)
{
    const char *harness =
        unit_string(client->unit, unit_function(client->unit, client->harness)->name);
    guint first = told->len;
    while (first && g_array_index(told, struct event, first - 1).kind != EVENT_OMITTED &&
           !g_str_equal(g_array_index(told, struct event, first - 1).function, harness))
        first--;
    for (guint index = 0; index < told->len; index++) {
        struct event *event = &g_array_index(told, struct event, index);
        if (index >= first ||
            (event->kind == EVENT_MEMORY && !g_str_equal(event->function, harness))) {
            g_array_append_val(events, *event);
            *event = (struct event){0};
        }
    }
}

/* The first line of a warning stands alone, so it names the earlier calls if they are few. */
static char *summarise(const struct client *client, const GArray *calls, const char *message)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint named = 0;
    for (guint index = 0, count; index + 1 < calls->len; index += count) {
        const struct function *function = function_called(client, calls, index);
        for (count = 1; index + count + 1 < calls->len; count++)
            if (function_called(client, calls, index + count) != function)
                break;
        g_string_append_printf(names, "%s'%s'", named++ ? ", " : "",
                               unit_string(client->unit, function->name));
        if (count > 1)
            g_string_append_printf(names, " %u times", count);
    }
    if (named > MOST_CALLS_NAMED)
        return g_strdup_printf("%s, after %u earlier calls", message, calls->len - 1);
    return named ? g_strdup_printf("%s, after calling %s", message, names->str)
                 : g_strdup_printf("%s, in the first call", message);
}

void chronicle_retell(const struct client *client, const GArray *calls, struct finding *story)
{
    g_auto(GStrv) spellings = g_new0(char *, calls->len + 1);
    for (guint index = 0; index < calls->len; index++)
        spellings[index] = client_spell(client, &g_array_index(calls, struct module_call, index));
    g_autoptr(GArray) told = story->events;
    story->events = tell_calls(client, calls, spellings);
    move_last_events(client, told, story->events);

    g_autofree char *message = story->message;
    story->message = summarise(client, calls, message);
    const struct function *last = function_called(client, calls, calls->len - 1);
    g_free(story->entry);
    story->entry = g_strdup(unit_string(client->unit, last->name));
    for (guint index = story->inputs->len; index-- > 0;)
        if (!*g_array_index(story->inputs, struct input, index).source &&
            !g_array_index(story->inputs, struct input, index).is_from_library)
            g_array_remove_index(story->inputs, index);
    struct input all = {.place = place_of(client->unit, last),
                        .function = g_strdup(story->entry),
                        .source = g_strdup("__calls"),
                        .value = g_strjoinv(", ", spellings),
                        .is_uninitialised = true,
                        .is_memory = true};
    g_array_prepend_val(story->inputs, all);
}
