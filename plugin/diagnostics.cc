#include "plugin/diagnostics.h"

#include "plugin/compiler/versions.h"

#include "gcc-rich-location.h"

/* The compiler's own maps cannot be searched by place, so each place gets a new one. That also
   keeps a warning inside a system header's macro, such as assert, from being dropped. */
static location_t locate(const struct place &place)
{
    if (!place.file || !place.line)
        return UNKNOWN_LOCATION;
    linemap_add(line_table, LC_ENTER, false, g_intern_string(place.file), place.line);
    linemap_line_start(line_table, place.line, place.column + 1);
    location_t location = linemap_position_for_column(line_table, place.column);
    linemap_add(line_table, LC_LEAVE, false, NULL, 0);
    return location;
}

/* GCC prints a function's name only from a declaration, and the real ones may be gone by now. */
static tree declaration_named(const char *name, GHashTable *declarations)
{
    if (!name || !*name)
        return NULL_TREE;
    tree declaration = (tree)g_hash_table_lookup(declarations, name);
    if (!declaration) {
        declaration = build_fn_decl(name, build_function_type_list(void_type_node, NULL_TREE));
        g_hash_table_insert(declarations, (void *)name, declaration);
    }
    return declaration;
}

static void add_events(simple_diagnostic_path *path, const struct message *message,
                       GHashTable *declarations)
{
    const struct place *place = &message->place;
    FOR_EACH(struct event, event, message->events) {
        g_autofree char *text = printable_line(event->text);
        if (event->place.line)
            place = &event->place;
        path->add_event(locate(*place), declaration_named(event->function, declarations),
                        (int)event->depth + 1, "%s", text);
    }
}

static void show(const struct message *message, void *context)
{
    GHashTable *declarations = (GHashTable *)context;
    struct place start_of_file = {(char *)main_input_filename, 1, 1};
    gcc_rich_location location(locate(message->place.line ? message->place : start_of_file));
    event_path path;
    if (message->events && message->events->len > 1) {
        add_events(&path.events, message, declarations);
        location.set_path(&path.events);
    }
    current_function_decl = declaration_named(message->function, declarations);

    bool showed_lines = shows_source_lines();
    shows_source_lines() &= message->place.line != 0;
    auto_diagnostic_group group;
    if (message->severity == SEVERITY_ERROR)
        error_at(&location, "%s", message->text);
    else if (message->severity == SEVERITY_WARNING)
        warning_at(&location, 0, "%s", message->text);
    else
        inform(&location, "%s", message->text);
    shows_source_lines() = showed_lines;
    current_function_decl = NULL_TREE;
}

void diagnostics_show(const struct results *results, const struct options *options)
{
    g_autoptr(GHashTable) declarations = g_hash_table_new(g_str_hash, g_str_equal);
    bool as_errors = make_warnings_errors(false);
    make_warnings_errors(as_errors && !options->no_error);
    results_tell(results, options, show, declarations);
    make_warnings_errors(as_errors);
}
