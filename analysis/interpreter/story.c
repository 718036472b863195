#include "analysis/interpreter/story.h"

#include "analysis/cfa/identifiers.h"

enum {
    MOST_EVENTS = 30,
    OPENING_EVENTS = 9,
    CLOSING_EVENTS = 15,
    LONGEST_ROUND = 12,
    FEWEST_ROUNDS = 3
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

/* Events with values may differ in them only where the story is too long to show them all. */
static bool are_alike(const GArray *events, guint first, guint second)
{
    const struct event *one = event_at(events, first), *other = event_at(events, second);
    if (one->kind != other->kind || one->kind >= EVENT_MEMORY ||
        one->place.line != other->place.line || one->place.column != other->place.column)
        return false;
    return g_str_equal(one->text, other->text) ||
           (one->kind != EVENT_BRANCH && events->len > MOST_EVENTS);
}

static guint count_rounds(const GArray *events, guint start, guint length)
{
    guint end = start + length;
    while (end < events->len && are_alike(events, end - length, end))
        end++;
    return (end - start) / length;
}

/* `count` is 0 when it is not known. */
static char *describe_rounds(guint length, guint count)
{
    g_autofree char *steps =
        length == 1 ? g_strdup("that step") : g_strdup_printf("those %u steps", length);
    return count ? g_strdup_printf("(%s %u more times)", steps, count)
                 : g_strdup_printf("(%s again and again)", steps);
}

/* Tells the first round of a loop, and counts the others. */
static GArray *fold_rounds(GArray *events)
{
    bool is_whole = true;
    FOR_EACH(struct event, event, events)
        is_whole &= event->kind != EVENT_OMITTED;
    GArray *kept = results_new_events();
    for (guint index = 0; index < events->len;) {
        guint length = 1;
        while (length <= LONGEST_ROUND && count_rounds(events, index, length) < FEWEST_ROUNDS)
            length++;
        if (length > LONGEST_ROUND) {
            move_event(kept, event_at(events, index++));
            continue;
        }
        guint rounds = count_rounds(events, index, length);
        for (guint step = 0; step < length; step++)
            move_event(kept, event_at(events, index + step));
        struct event *rest = event_at(events, index + length);
        rest->kind = EVENT_OMITTED;
        g_free(rest->text);
        rest->text = describe_rounds(length, is_whole ? rounds - 1 : 0);
        move_event(kept, rest);
        index += rounds * length;
    }
    g_array_unref(events);
    return kept;
}

/* Turns the event into a gap, or widens the gap before it. */
static void leave_out(GArray *kept, struct event *event)
{
    if (!kept->len || event_at(kept, kept->len - 1)->kind != EVENT_OMITTED)
        move_event(kept, event);
    struct event *gap = event_at(kept, kept->len - 1);
    gap->kind = EVENT_OMITTED;
    g_free(gap->text);
    gap->text = g_strdup("(steps left out)");
}

GArray *story_shorten(GArray *events)
{
    if (events->len > MOST_EVENTS)
        events = drop_quiet_calls(events);
    events = fold_rounds(events);
    GArray *kept = results_new_events();
    for (guint index = 0; index < events->len; index++) {
        struct event *event = event_at(events, index);
        bool stays = events->len <= MOST_EVENTS || index < OPENING_EVENTS ||
                     index + CLOSING_EVENTS >= events->len || event->kind == EVENT_MEMORY;
        bool follows_gap = kept->len && event_at(kept, kept->len - 1)->kind == EVENT_OMITTED;
        if (!stays || !event->text || (event->kind == EVENT_OMITTED && follows_gap))
            leave_out(kept, event);
        else
            move_event(kept, event);
    }
    g_array_unref(events);
    return kept;
}
