#include "analysis/interpreter/story.h"

enum {
    MOST_EVENTS = 30,
    OPENING_EVENTS = 9,
    CLOSING_EVENTS = 15
};

static struct event *event_at(const GArray *events, guint index)
{
    return &g_array_index(events, struct event, index);
}

static void move_event(GArray *to, struct event *event)
{
    g_array_append_val(to, *event);
    *event = (struct event){0};
}

/* Drops the calls that returned with only branches to tell of. */
static GArray *drop_quiet_calls(GArray *events)
{
    GArray *kept = results_new_events();
    guint loud = 0; /* how many of the kept events must stay */
    for (guint index = 0; index < events->len; index++) {
        struct event *event = event_at(events, index);
        guint call = kept->len;
        while (event->kind == EVENT_RETURN && call > loud &&
               event_at(kept, call - 1)->kind != EVENT_CALL)
            call--;
        if (event->kind == EVENT_RETURN && call > loud) {
            g_array_set_size(kept, call - 1);
            continue;
        }
        bool is_quiet = event->kind == EVENT_CALL || event->kind == EVENT_BRANCH;
        move_event(kept, event);
        loud = is_quiet ? loud : kept->len;
    }
    g_array_unref(events);
    return kept;
}

GArray *story_shorten(GArray *events)
{
    if (events->len > MOST_EVENTS)
        events = drop_quiet_calls(events);
    GArray *kept = results_new_events();
    for (guint index = 0; index < events->len; index++) {
        struct event *event = event_at(events, index);
        bool stays = events->len <= MOST_EVENTS || index < OPENING_EVENTS ||
                     index + CLOSING_EVENTS >= events->len || event->kind == EVENT_MEMORY;
        if (!stays || event->kind == EVENT_OMITTED) {
            if (kept->len && event_at(kept, kept->len - 1)->kind == EVENT_OMITTED)
                continue;
            event->kind = EVENT_OMITTED;
            g_free(event->text);
            event->text = g_strdup("(steps left out)");
        }
        move_event(kept, event);
    }
    g_array_unref(events);
    return kept;
}
