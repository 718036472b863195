#include "witness/replay/plan.h"

#include <string.h>

#include "witness/replay/sequence.h"

/* Numbers, operators and casts. A witness's text goes into a program that is then run, so nothing
   that could name a function or end a statement passes. */
#define CONSTANT                                                                                   \
    "(?:\\s|[-+~|()]|<<|/(?![/*])|\\.?[0-9][0-9a-fA-FxXpPuUlL.]*+|"                                \
    "(?:void\\s*\\*|unsigned|signed|char|short|int|long|float|double|__int128)(?!\\w))++"

struct planner {
    struct plan *plan;
    const struct source *source;
    GRegex *equation;
    GHashTable *feeds; /* by name and line */
};

static void free_feed(void *element)
{
    struct feed *feed = element;
    g_free(feed->name);
    g_ptr_array_unref(feed->values);
    g_free(feed);
}

static bool is_named(const struct unit *unit, string_id string, const char *name)
{
    return g_str_equal(unit_string(unit, string), name);
}

static bool is_parameter(const struct plan *plan, const char *name)
{
    const struct unit *unit = plan->unit;
    struct span parameters = unit_function(unit, plan->entry)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        if (is_named(unit, unit_variable(unit, unit_list_item(unit, parameters, index))->name,
                     name))
            return true;
    return false;
}

static bool is_local_declared_at(const struct unit *unit, const char *name, uint32_t line)
{
    FOR_EACH(struct variable, variable, unit->variables)
        if (variable->storage == STORAGE_LOCAL && variable->position.line == line &&
            is_named(unit, variable->name, name))
            return true;
    FOR_EACH(struct object, object, unit->objects)
        if (object->kind == OBJECT_LOCAL && object->position.line == line &&
            is_named(unit, object->name, name))
            return true;
    return false;
}

/* For a line such as "x = input();", the function without a body; otherwise NULL. */
static char *function_assigned_to(const struct unit *unit, const char *variable, const char *line)
{
    g_autofree char *pattern =
        g_strdup_printf("(?<![\\w.>])\\Q%s\\E\\s*=\\s*(\\w+)\\s*\\(\\s*\\)\\s*[,;]", variable);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, line, 0, &match))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1);
    return lacks_body(unit_function(unit, unit_find_function(unit, name))) ? g_steal_pointer(&name)
                                                                           : NULL;
}

/* Decides what a variable's value stands for, when it first turns up on a line. */
static void classify(const struct planner *planner, const struct witness_edge *edge,
                     struct feed *feed)
{
    const struct plan *plan = planner->plan;
    const char *line = source_line(planner->source, edge->start_line).text;
    char *function = function_assigned_to(plan->unit, feed->name, line);
    const struct function *entry = unit_function(plan->unit, plan->entry);
    bool is_in_entry =
        !edge->assumption_scope || is_named(plan->unit, entry->name, edge->assumption_scope);
    if (function) {
        g_free(feed->name);
        feed->name = function;
    } else if (is_in_entry && is_parameter(plan, feed->name)) {
        feed->kind = FEED_PARAMETER;
    } else if (is_local_declared_at(plan->unit, feed->name, feed->place.line)) {
        feed->kind = FEED_LOCAL;
    } else {
        feed->kind = FEED_GLOBAL;
    }
}

static struct feed *feed_for(const struct planner *planner, const struct witness_edge *edge,
                             const char *subject)
{
    bool is_result = g_str_equal(subject, "\\result");
    const char *name = is_result ? edge->result_function ?: "" : subject;
    g_autofree char *key = g_strdup_printf("%u %s", edge->start_line, name);
    struct feed *feed = g_hash_table_lookup(planner->feeds, key);
    if (feed)
        return feed;
    feed = g_new(struct feed, 1);
    *feed = (struct feed){.kind = FEED_CALL,
                          .name = g_strdup(name),
                          .place = source_line(planner->source, edge->start_line).place,
                          .values = g_ptr_array_new_with_free_func(g_free)};
    feed->last_line =
        MAX(feed->place.line, source_line(planner->source, edge->end_line).place.line);
    if (!is_result)
        classify(planner, edge, feed);
    g_ptr_array_add(planner->plan->feeds, feed);
    g_hash_table_insert(planner->feeds, g_steal_pointer(&key), feed);
    return feed;
}

static bool describes_caller(const char *subject)
{
    return g_regex_match_simple(
        "^__(blocks$|contents$|answers$|allocations$|argument_|in_|earlier_)", subject, G_REGEX_RAW,
        0);
}

/* What is not an equation with a constant cannot be forced on a run, and is passed over. */
static void follow_claim(const struct planner *planner, const struct witness_edge *edge,
                         char *claim)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(planner->equation, g_strstrip(claim), 0, &match))
        return;
    g_autofree char *subject = g_match_info_fetch_named(match, "subject");
    g_autofree char *value = g_match_info_fetch_named(match, "value");
    g_autofree char *bytes = g_match_info_fetch_named(match, "bytes");
    struct feed *feed = feed_for(planner, edge, subject);
    if (bytes && *bytes) {
        feed->kind = describes_caller(subject)        ? FEED_CALLER
                     : g_str_equal(subject, "stdin")  ? FEED_STREAM
                     : g_str_equal(subject, "malloc") ? FEED_BLOCK
                                                      : FEED_MEMORY;
        g_ptr_array_add(feed->values, g_steal_pointer(&bytes));
    } else {
        g_ptr_array_add(feed->values, g_strdup(value && *value ? value : "(0.0 / 0.0)"));
    }
}

static void follow_edge(const struct planner *planner, const struct witness_edge *edge)
{
    g_auto(GStrv) claims = g_strsplit(edge->assumption ?: "", ";", -1);
    for (char **claim = claims; *claim; claim++)
        follow_claim(planner, edge, *claim);
}

/* Each claim has its line before it. */
static void follow_initial_values(const struct planner *planner, const char *values)
{
    g_auto(GStrv) claims = g_strsplit(values, ";", -1);
    for (char **claim = claims; *claim; claim++) {
        char *colon = NULL;
        struct witness_edge edge = {.start_line = (uint32_t)g_ascii_strtoull(*claim, &colon, 10)};
        if (*colon == ':')
            follow_claim(planner, &edge, colon + 1);
    }
}

static void follow_path(struct plan *plan, const struct witness *witness, const GPtrArray *path,
                        const struct source *source)
{
    g_autoptr(GRegex) equation =
        g_regex_new("^(?<subject>\\\\result|[A-Za-z_$][\\w$]*)\\s*"
                    "(?:==?\\s*(?<value>" CONSTANT ")|!=\\s*\\1|=\\s*\\{(?<bytes>[-0-9, ]++)\\})$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) feeds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct planner planner = {plan, source, equation, feeds};
    FOR_EACH(struct witness_node, node, witness->nodes)
        if (node->initial_values)
            follow_initial_values(&planner, node->initial_values);
    for (unsigned index = 0; index < path->len; index++)
        follow_edge(&planner, path->pdata[index]);
}

static bool follow_calls(struct plan *plan, const struct witness *witness, GError **error)
{
    static const char opening[] = ": __calls = {";
    FOR_EACH(struct witness_node, node, witness->nodes) {
        const char *start = strstr(node->initial_values ?: "", opening);
        if (!start)
            continue;
        start += strlen(opening);
        g_autofree char *list = g_strndup(start, strcspn(start, "}"));
        plan->calls = sequence_statements(plan->unit, list, error);
        return plan->calls;
    }
    return true;
}

struct plan *plan_new(const struct witness *witness, const struct source *source,
                      const struct unit *unit, const struct options *options, GError **error)
{
    const char *entry_name = options->entries ? options->entries[0] : "main";
    function_id entry = unit_find_function(unit, entry_name);
    if (!unit_function(unit, entry)->entry) {
        g_set_error(error, WITNESS_ERROR, 0,
                    "the witness starts in '%s', which '%s' does not define", entry_name,
                    source->path);
        return NULL;
    }
    g_autoptr(GPtrArray) path = witness_violation_path(witness);
    if (!path) {
        g_set_error(error, WITNESS_ERROR, 0, "the witness has no path to a violation node");
        return NULL;
    }
    struct plan *plan = g_new(struct plan, 1);
    *plan = (struct plan){.unit = unit,
                          .options = options,
                          .entry = entry,
                          .feeds = g_ptr_array_new_with_free_func(free_feed)};
    if (!follow_calls(plan, witness, error)) {
        plan_free(plan);
        return NULL;
    }
    follow_path(plan, witness, path, source);
    /* The format lets a path stop short of the failure, and other tools' paths often do. */
    if (path->len && witness_is_exact(witness)) {
        const struct witness_edge *last = path->pdata[path->len - 1];
        plan->failure = source_line(source, last->start_line).place;
    }
    return plan;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    g_ptr_array_unref(plan->feeds);
    g_free(plan->calls);
    g_free(plan);
}

const struct feed *plan_find_feed(const struct plan *plan, enum feed_kind kind, const char *name)
{
    for (unsigned index = 0; index < plan->feeds->len; index++) {
        const struct feed *feed = plan->feeds->pdata[index];
        if (feed->kind == kind && (!name || g_str_equal(feed->name, name)))
            return feed;
    }
    return NULL;
}

char *feed_list(const struct feed *feed)
{
    GString *list = g_string_new(NULL);
    for (unsigned index = 0; index < feed->values->len; index++)
        g_string_append_printf(list, "%s%s", index ? ", " : "",
                               (const char *)feed->values->pdata[index]);
    return g_string_free(list, FALSE);
}

bool plan_is_error_function(const struct plan *plan, const char *name)
{
    const char *named = plan->options->error_function;
    return named ? g_str_equal(name, named)
                 : g_str_equal(name, "reach_error") || g_str_equal(name, "__VERIFIER_error");
}
