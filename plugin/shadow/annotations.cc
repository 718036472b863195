#include "plugin/shadow/annotations.h"

#include "plugin/compiler/reader.h"
#include "plugin/shadow/source.h"

#include "analysis/acsl/syntax.h"

#include "opts.h"

namespace vouch
{

std::vector<comment> comments;
static size_t first_waiting; /* the comments from here on may belong to the next declaration */
static std::vector<tree> recent_parameters;
static std::pair<size_t, size_t> defining; /* the comments before the definition being read */

bool precedes(location_t first, location_t second)
{
    auto use = [](location_t location) {
        return LOCATION_LOCUS(
            linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, NULL));
    };
    return use(first) < use(second);
}

tree annotation_marker(size_t index, bool starts_iteration)
{
    site place = {};
    place.where = comments[index].record.position;
    return make_marker(MARK_ANNOTATION, void_type_node, place,
                       {build_int_cst(integer_type_node, index + 1),
                        build_int_cst(integer_type_node, starts_iteration)});
}

/* The preprocessor has rewritten its copy where lines are spliced or end in a carriage return. */
static std::string as_written(position start, const std::string &copy)
{
    const std::vector<std::string> &lines = lines_of(unit_string(the_unit, start.file));
    if (!start.line || !start.column || start.line > lines.size() ||
        start.column > lines[start.line - 1].size())
        return copy;
    std::string text = lines[start.line - 1].substr(start.column - 1);
    if (text.compare(0, 3, copy, 0, 3) != 0)
        return copy;
    bool is_block = copy[1] == '*';
    size_t searched = 2;
    for (size_t next = start.line; next < lines.size(); next++) {
        if (is_block ? text.find("*/", searched) != std::string::npos : text.back() != '\\')
            break;
        searched = text.size();
        text += "\n" + lines[next];
    }
    size_t end = is_block ? text.find("*/", searched) : text.size();
    return end == std::string::npos ? copy : text.substr(0, end + 2);
}

static void on_comment(cpp_reader *reader, location_t location, const unsigned char *text,
                       size_t length)
{
    if (length < 4 || text[2] != '@' || state_of(reader).skipping)
        return;
    comment found = {};
    found.location = location;
    found.record.position = position_at(location);
    found.text = as_written(found.record.position, std::string((const char *)text, length));
    if (!acsl_is_annotation(found.text.c_str()))
        return;
    found.record.text = unit_add_string(the_unit, found.text.c_str());
    bool in_directive = state_of(reader).in_directive;
    bool in_body = current_function_decl && building_stmt_list_p();
    found.record.place = in_directive || in_body ? ANNOTATION_MISPLACED : ANNOTATION_GLOBAL;
    gather_words(found);
    comments.push_back(found);
    if (in_body && !in_directive)
        add_stmt(annotation_marker(comments.size() - 1, false));
}

void annotations_start()
{
    cpp_get_callbacks(parse_in)->comment = on_comment;
}

/* A function that is declared again keeps its first parameters, whose names may differ. */
static std::vector<tree> latest_parameters(tree function)
{
    size_t count = 0;
    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type; type = TREE_CHAIN(type))
        count += !VOID_TYPE_P(TREE_VALUE(type));
    std::vector<tree> best;
    std::set<tree> followers;
    for (tree first : recent_parameters) {
        std::vector<tree> chain;
        for (tree next = first; next && TREE_CODE(next) == PARM_DECL; next = DECL_CHAIN(next))
            chain.push_back(next);
        if (chain.size() == count && !followers.count(first) &&
            (best.empty() ||
             precedes(DECL_SOURCE_LOCATION(best.back()), DECL_SOURCE_LOCATION(chain.back()))))
            best = chain;
        followers.insert(chain.begin(), chain.end());
    }
    return best;
}

static void attach_waiting_comments(tree declaration)
{
    for (; first_waiting < comments.size(); first_waiting++) {
        comment &waiting = comments[first_waiting];
        if (waiting.record.place != ANNOTATION_GLOBAL || TREE_CODE(declaration) != FUNCTION_DECL)
            continue;
        waiting.record.place = ANNOTATION_CONTRACT;
        waiting.function = declaration;
        waiting.parameters = latest_parameters(declaration);
    }
    recent_parameters.clear();
}

void annotations_note_declaration(tree declaration)
{
    if (first_waiting == comments.size() || current_function_decl)
        return;
    if (TREE_CODE(declaration) == PARM_DECL)
        recent_parameters.push_back(declaration);
    else if (TREE_CODE(declaration) != FIELD_DECL)
        attach_waiting_comments(declaration);
}

void annotations_note_definition(tree function)
{
    size_t first = first_waiting;
    attach_waiting_comments(function);
    if (!current_function_decl)
        defining = {first, first_waiting};
}

/* If the function was declared before, GCC has merged the two and freed the newer. */
void annotations_follow_definition(tree function)
{
    if (decl_function_context(function))
        return;
    for (size_t index = defining.first; index < defining.second; index++)
        if (comments[index].function)
            comments[index].function = function;
    defining = {};
}

/* With -save-temps the compiler reads text without comments. An annotation without text says so. */
static void admit_lost_comments()
{
    uint32_t number = 0;
    for (const std::string &line : lines_of(main_input_filename)) {
        size_t start = MIN(line.find("/*@"), line.find("//@"));
        number++;
        if (start == std::string::npos || !acsl_is_annotation(line.c_str() + start))
            continue;
        comment lost = {};
        lost.record.place = ANNOTATION_MISPLACED;
        lost.record.position = {unit_add_string(the_unit, main_input_filename), number,
                                (uint32_t)start + 1};
        return comments.push_back(lost);
    }
}

void annotations_finish()
{
    if (comments.empty() && cpp_get_options(parse_in)->preprocessed &&
        strcmp(main_input_filename, in_fnames[0]) != 0)
        admit_lost_comments();
    for (const comment &each : comments)
        g_array_append_val(the_unit->annotations, each.record);
}

} // namespace vouch
