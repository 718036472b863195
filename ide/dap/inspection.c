/* The requests that look at a run while it stands still. */
#include "ide/dap/display.h"
#include "ide/dap/expression.h"
#include "ide/dap/lines.h"
#include "ide/dap/session.h"

enum {
    MOST_LISTED = 10000 /* frames or elements in one response */
};

enum reference_kind {
    REFERENCE_LOCALS,
    REFERENCE_GLOBALS,
    REFERENCE_ITEM
};

struct reference {
    enum reference_kind kind;
    uint32_t frame;
    struct item item;
    char *expression; /* that yields the item, or the pointer to it */
    bool is_pointed_at;
};

static void clear_reference(void *data)
{
    g_free(((struct reference *)data)->expression);
}

GArray *references_new(void)
{
    GArray *references = g_array_new(FALSE, FALSE, sizeof(struct reference));
    g_array_set_clear_func(references, clear_reference);
    return references;
}

static int refer(struct session *session, struct reference reference)
{
    return (int)g_array_append_val(session->references, reference)->len;
}

static uint64_t natural(const json_t *arguments, const char *key)
{
    return (uint64_t)MAX(json_integer_value(json_object_get(arguments, key)), 0);
}

static uint64_t page_size(const json_t *arguments, const char *key)
{
    return MIN(natural(arguments, key) ?: MOST_LISTED, MOST_LISTED);
}

static json_t *describe_frame(const struct session *session, uint32_t frame, bool is_innermost)
{
    const struct playback *playback = session->playback;
    const struct unit *unit = playback->machine->unit;
    const struct check *check = unit_check(unit, playback->check);
    struct viewpoint viewpoint = {playback, session->places, frame};
    bool has_failed = is_innermost && playback_is_at_failure(playback);
    bool is_at_check = has_failed && machine_operation(playback->machine)->opcode == OP_CHECK &&
                       position_is_in_source(unit, check->position);
    struct place place =
        place_at(unit, is_at_check ? check->position : viewpoint_position(&viewpoint));
    struct spot spot = places_locate(session->places, &place);
    if (is_innermost && !has_failed && playback->starts_line[playback->machine->location])
        spot.column = 1; /* the whole line is next */
    function_id function = playback->machine->frames[frame].function;
    json_t *described =
        json_pack("{si so}", "id", (int)frame + 1, "name",
                  json_text(unit_string(unit, unit_function(unit, function)->name)));
    session_place(session, described, spot);
    return described;
}

json_t *handle_stack_trace(struct session *session, json_t *arguments, G_GNUC_UNUSED GError **error)
{
    const struct interpreter *machine = session->playback->machine;
    uint64_t start = natural(arguments, "startFrame"), count = page_size(arguments, "levels");
    uint32_t innermost = innermost_users_frame(machine);
    json_t *frames = json_array();
    uint64_t total = 0;
    for (uint32_t frame = innermost + 1; frame--;) {
        if (frame != innermost &&
            !function_is_users(machine->unit, machine->frames[frame].function))
            continue;
        if (total >= start && total - start < count)
            json_array_append_new(frames, describe_frame(session, frame, frame == innermost));
        total++;
    }
    return json_pack("{so sI}", "stackFrames", frames, "totalFrames", (json_int_t)total);
}

static bool read_viewpoint(const struct session *session, const json_t *arguments,
                           struct viewpoint *viewpoint, GError **error)
{
    uint64_t id = natural(arguments, "frameId");
    *viewpoint = session_innermost(session);
    if (id > session->playback->machine->depth) {
        g_set_error(error, DAP_ERROR, 0, "there is no such frame");
        return false;
    }
    if (id)
        viewpoint->frame = (uint32_t)id - 1;
    return true;
}

json_t *handle_scopes(struct session *session, json_t *arguments, GError **error)
{
    struct viewpoint viewpoint;
    if (!read_viewpoint(session, arguments, &viewpoint, error))
        return NULL;
    int locals = refer(session, (struct reference){REFERENCE_LOCALS, .frame = viewpoint.frame});
    int globals = refer(session, (struct reference){REFERENCE_GLOBALS, .frame = viewpoint.frame});
    return json_pack("{s[{ss ss si sb}{ss si sb}]}", "scopes", "name", "Locals", "presentationHint",
                     "locals", "variablesReference", locals, "expensive", false, "name", "Globals",
                     "variablesReference", globals, "expensive", false);
}

/* The members that `variables` and `evaluate` share. The value goes under `key`. */
static json_t *describe_item(struct session *session, const struct item *item, const char *key,
                             const char *expression)
{
    struct interpreter *machine = session->playback->machine;
    g_autofree char *value = display_value(machine, item);
    g_autofree char *type = display_type(machine->unit, item);
    struct reference inside = {REFERENCE_ITEM, .item = *item};
    inside.is_pointed_at = item_follow(machine, item, &inside.item);
    uint64_t length = item_length(machine->unit, &inside.item);
    bool opens = inside.is_pointed_at ||
                 ((length || item->type.members.count) && !item_fault(machine, item));
    inside.expression = opens ? g_strdup(expression) : NULL;
    json_t *described = json_pack("{ss ss* si}", key, value, "type", *type ? type : NULL,
                                  "variablesReference", opens ? refer(session, inside) : 0);
    if (opens && length)
        json_object_set_new(described, "indexedVariables",
                            json_integer((json_int_t)MIN(length, G_MAXINT32)));
    return described;
}

static void list_item(struct session *session, json_t *list, const char *name,
                      const struct item *item, const char *expression)
{
    json_t *described = describe_item(session, item, "value", expression);
    json_object_set_new(described, "name", json_text(name));
    json_object_set_new(described, "evaluateName", json_text(expression));
    json_array_append_new(list, described);
}

/* The members of an unnamed struct or union are listed as C names them: as those of the whole. */
static void list_members(struct session *session, json_t *list, const struct item *whole,
                         const char *prefix)
{
    const struct interpreter *machine = session->playback->machine;
    for (uint32_t index = 0; index < whole->type.members.count; index++) {
        const struct member *member = unit_member(machine->unit, whole->type.members.first + index);
        const char *name = unit_string(machine->unit, member->name);
        struct item part = item_member(machine, whole, member);
        g_autofree char *expression = g_strconcat(prefix, name, NULL);
        if (*name)
            list_item(session, list, name, &part, expression);
        else
            list_members(session, list, &part, prefix);
    }
}

static void list_parts(struct session *session, json_t *list, const struct reference *whole,
                       const json_t *arguments)
{
    const struct interpreter *machine = session->playback->machine;
    const struct item *item = &whole->item;
    const char *filter = json_string_value(json_object_get(arguments, "filter"));
    if (g_strcmp0(filter, item->type.kind == TYPE_ARRAY ? "named" : "indexed") == 0)
        return;
    if (item->type.kind == TYPE_ARRAY) {
        uint64_t start = natural(arguments, "start");
        uint64_t end = MIN(item_length(machine->unit, item), start + page_size(arguments, "count"));
        for (uint64_t index = start; index < end; index++) {
            struct item part =
                item_element(machine, item->type.target, item->value, (int64_t)index);
            g_autofree char *name = g_strdup_printf("[%" G_GUINT64_FORMAT "]", index);
            g_autofree char *expression = g_strconcat(whole->expression, name, NULL);
            list_item(session, list, name, &part, expression);
        }
    } else if (item->type.members.count) {
        g_autofree char *prefix =
            g_strconcat(whole->expression, whole->is_pointed_at ? "->" : ".", NULL);
        list_members(session, list, item, prefix);
    } else {
        g_autofree char *name = g_strconcat("*", whole->expression, NULL);
        g_autofree char *expression = g_strdup_printf("(%s)", name);
        list_item(session, list, name, item, expression);
    }
}

json_t *handle_variables(struct session *session, json_t *arguments, GError **error)
{
    uint64_t id = natural(arguments, "variablesReference");
    if (!id || id > session->references->len) {
        g_set_error(error, DAP_ERROR, 0, "there are no such variables at this step");
        return NULL;
    }
    struct reference reference = g_array_index(session->references, struct reference, id - 1);
    json_t *list = json_array();
    if (reference.kind == REFERENCE_ITEM) {
        list_parts(session, list, &reference, arguments);
    } else {
        struct viewpoint viewpoint = {session->playback, session->places, reference.frame};
        g_autoptr(GArray) items =
            (reference.kind == REFERENCE_LOCALS ? variables_local : variables_global)(&viewpoint);
        FOR_EACH(const struct named_item, named, items)
            list_item(session, list, named->name, &named->item, named->name);
    }
    return json_pack("{so}", "variables", list);
}

json_t *handle_evaluate(struct session *session, json_t *arguments, GError **error)
{
    const char *text = json_string_value(json_object_get(arguments, "expression")) ?: "";
    struct viewpoint viewpoint;
    struct acsl_annotation *expression = read_viewpoint(session, arguments, &viewpoint, error)
                                             ? expression_parse(text, error)
                                             : NULL;
    if (!expression)
        return NULL;
    struct item item;
    bool is_evaluated = expression_evaluate(expression, &viewpoint, &item, error);
    acsl_annotation_free(expression);
    g_autofree char *enclosed = g_strdup_printf("(%s)", text);
    return is_evaluated ? describe_item(session, &item, "result", enclosed) : NULL;
}
