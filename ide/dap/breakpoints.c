/* Breakpoints on lines, with optional conditions. */
#include "analysis/cfa/flow.h"
#include "ide/dap/expression.h"
#include "ide/dap/lines.h"
#include "ide/dap/session.h"

struct breakpoint {
    int id;
    char *path;
    uint32_t line; /* once bound, the first with code from the one that was asked for */
    struct acsl_annotation *condition;
    GError *fault;
    GArray *locations; /* of location_id; NULL until it is bound */
};

struct breakpoints {
    GPtrArray *all;
    int latest_id;
};

static void breakpoint_free(void *data)
{
    struct breakpoint *breakpoint = data;
    g_free(breakpoint->path);
    g_clear_pointer(&breakpoint->condition, acsl_annotation_free);
    g_clear_error(&breakpoint->fault);
    g_clear_pointer(&breakpoint->locations, g_array_unref);
    g_free(breakpoint);
}

struct breakpoints *breakpoints_new(void)
{
    struct breakpoints *breakpoints = g_new0(struct breakpoints, 1);
    breakpoints->all = g_ptr_array_new_with_free_func(breakpoint_free);
    return breakpoints;
}

bool breakpoints_exist(const struct breakpoints *breakpoints)
{
    return breakpoints->all->len;
}

static uint32_t line_in(const struct session *session, const char *path, struct position position)
{
    struct place place = place_at(session->playback->machine->unit, position);
    struct spot spot = places_locate(session->places, &place);
    return paths_agree(spot.path, path) ? spot.line : 0;
}

/* A breakpoint moves down to the next line with code, but not out of its function. */
static void bind_in(const struct session *session, struct breakpoint *breakpoint,
                    function_id function)
{
    const struct unit *unit = session->playback->machine->unit;
    const struct function *record = unit_function(unit, function);
    if (!record->entry || !function_is_users(unit, function) ||
        line_in(session, breakpoint->path, record->end) < breakpoint->line ||
        line_in(session, breakpoint->path, record->position) > breakpoint->line)
        return;
    uint32_t nearest = G_MAXUINT32;
    g_autoptr(GArray) locations = flow_locations(unit, function);
    guint earlier = breakpoint->locations->len;
    FOR_EACH(location_id, location, locations) {
        if (!session->playback->starts_line[*location])
            continue;
        uint32_t line =
            line_in(session, breakpoint->path, lines_position(unit, function, *location));
        if (line < breakpoint->line || line > nearest)
            continue;
        if (line < nearest)
            g_array_set_size(breakpoint->locations, earlier);
        nearest = line;
        g_array_append_val(breakpoint->locations, *location);
    }
    if (nearest != G_MAXUINT32)
        breakpoint->line = nearest;
}

static void attach(const struct session *session, struct breakpoint *breakpoint)
{
    if (!session->playback || breakpoint->fault)
        return;
    breakpoint->locations = g_array_new(FALSE, FALSE, sizeof(location_id));
    FOR_EACH_ID(function, session->playback->machine->unit->functions)
        bind_in(session, breakpoint, function);
    if (!breakpoint->locations->len)
        g_set_error(&breakpoint->fault, DAP_ERROR, 0, "the program has no code on this line");
}

static json_t *describe(const struct session *session, const struct breakpoint *breakpoint)
{
    return json_pack("{si sb si so*}", "id", breakpoint->id, "verified",
                     breakpoint->locations && !breakpoint->fault, "line",
                     (int)breakpoint->line - 1 + session->first_line, "message",
                     breakpoint->fault ? json_text(breakpoint->fault->message) : NULL);
}

void breakpoints_bind(struct session *session)
{
    for (guint index = 0; index < session->breakpoints->all->len; index++) {
        struct breakpoint *breakpoint = session->breakpoints->all->pdata[index];
        attach(session, breakpoint);
        session_announce(
            session, "breakpoint",
            json_pack("{ss so}", "reason", "changed", "breakpoint", describe(session, breakpoint)));
    }
}

static json_t *add(struct session *session, const char *path, const json_t *request)
{
    const char *condition = json_string_value(json_object_get(request, "condition"));
    json_int_t line = json_integer_value(json_object_get(request, "line"));
    struct breakpoint *breakpoint = g_new0(struct breakpoint, 1);
    breakpoint->id = ++session->breakpoints->latest_id;
    breakpoint->path = g_strdup(path);
    breakpoint->line =
        (uint32_t)CLAMP(line, session->first_line, G_MAXINT32 - 1) + 1 - session->first_line;
    if (condition && *condition)
        breakpoint->condition = expression_parse(condition, &breakpoint->fault);
    attach(session, breakpoint);
    g_ptr_array_add(session->breakpoints->all, breakpoint);
    return describe(session, breakpoint);
}

json_t *handle_set_breakpoints(struct session *session, json_t *arguments, GError **error)
{
    const char *given =
        json_string_value(json_object_get(json_object_get(arguments, "source"), "path"));
    if (!given) {
        g_set_error(error, DAP_ERROR, 0, "breakpoints need the path of a source file");
        return NULL;
    }
    g_autofree char *path = g_filename_from_uri(given, NULL, NULL) ?: g_strdup(given);
    GPtrArray *all = session->breakpoints->all;
    for (guint index = all->len; index-- > 0;)
        if (paths_agree(((struct breakpoint *)all->pdata[index])->path, path))
            g_ptr_array_remove_index(all, index);
    const json_t *requested = json_object_get(arguments, "breakpoints");
    json_t *described = json_array();
    for (size_t index = 0; index < json_array_size(requested); index++)
        json_array_append_new(described, add(session, path, json_array_get(requested, index)));
    return json_pack("{so}", "breakpoints", described);
}

static bool condition_holds(struct session *session, struct breakpoint *breakpoint)
{
    struct viewpoint viewpoint = session_innermost(session);
    g_autoptr(GError) error = NULL;
    bool holds = true;
    if (!breakpoint->condition ||
        expression_test(breakpoint->condition, &viewpoint, &holds, &error))
        return holds;
    if (breakpoint->fault)
        return true;
    g_prefix_error(&error, "The condition at line %u counts as true: ", breakpoint->line);
    session_print(session, NULL, error->message);
    breakpoint->fault = g_steal_pointer(&error);
    return true;
}

bool breakpoints_hit(void *data)
{
    struct session *session = data;
    for (guint index = 0; index < session->breakpoints->all->len; index++) {
        struct breakpoint *breakpoint = session->breakpoints->all->pdata[index];
        if (breakpoint->locations)
            FOR_EACH(location_id, location, breakpoint->locations)
                if (*location == session->playback->machine->location &&
                    condition_holds(session, breakpoint))
                    return true;
    }
    return false;
}
