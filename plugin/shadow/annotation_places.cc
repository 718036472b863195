/* A comment's marker joins the statements when the comment is read. The parser looks ahead, so that
   can be before a label that precedes the comment, or inside an `if` or a loop that has ended. */
#include "plugin/shadow/annotations.h"
#include "plugin/shadow/source.h"

#include "tree-iterator.h"

namespace vouch
{

static std::map<tree, std::vector<size_t>> loop_comments;

static comment *comment_of(tree statement)
{
    if (!statement || marker_kind_of(statement) != MARK_ANNOTATION)
        return NULL;
    return &comments[tree_to_uhwi(marker_operand(statement)) - 1];
}

/* The text between two places, without comments, literals, directives and spaces. */
static std::string outline(position from, position to)
{
    static GRegex *const noise =
        g_regex_new("/\\*.*?\\*/|//[^\\n]*|\"(\\\\.|[^\"\\\\\\n])*+\"|'(\\\\.|[^'\\\\\\n])*+'|"
                    "^[ \\t]*#[^\\n]*|\\s",
                    (GRegexCompileFlags)(G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_MULTILINE),
                    (GRegexMatchFlags)0, NULL);
    const std::vector<std::string> &lines = lines_of(unit_string(the_unit, from.file));
    if (from.file != to.file || !from.line || to.line > lines.size())
        return "";
    std::string text;
    for (uint32_t line = from.line; line <= to.line; line++) {
        std::string part = lines[line - 1].substr(0, line == to.line ? to.column - 1 : UINT_MAX);
        text += part.substr(line == from.line ? MIN(from.column - 1, part.size()) : 0) + "\n";
    }
    g_autofree char *bare =
        g_regex_replace_literal(noise, text.c_str(), -1, 0, "", (GRegexMatchFlags)0, NULL);
    return bare ? bare : "";
}

static position use_of(tree statement)
{
    return position_at(linemap_resolve_location(line_table, EXPR_LOCATION(statement),
                                                LRK_MACRO_EXPANSION_POINT, NULL));
}

static bool has_ended_before(tree statement, const comment &later)
{
    std::string between = outline(use_of(statement), later.record.position);
    auto count = [&](char letter) { return std::count(between.begin(), between.end(), letter); };
    return !between.empty() && count('{') == count('}') && count('(') == count(')') &&
           (between.back() == ';' || between.back() == '}');
}

static std::vector<tree *> parts_of(tree statement)
{
    switch (TREE_CODE(statement)) {
    case BIND_EXPR:
        return {&BIND_EXPR_BODY(statement)};
    case COND_EXPR:
        if (!VOID_TYPE_P(TREE_TYPE(statement)))
            return {};
        return {&COND_EXPR_THEN(statement), &COND_EXPR_ELSE(statement)};
    case FOR_STMT:
        return {&FOR_BODY(statement)};
    case WHILE_STMT: // NOLINT(bugprone-branch-clone): the accessors only happen to agree
        return {&WHILE_BODY(statement)};
    case DO_STMT:
        return {&DO_BODY(statement)};
    case SWITCH_STMT:
        return {&SWITCH_STMT_BODY(statement)};
    case TRY_FINALLY_EXPR:
        return {&TREE_OPERAND(statement, 0)};
    default:
        return {};
    }
}

static void flatten(tree statement, std::vector<tree> &into)
{
    if (TREE_CODE(statement) != STATEMENT_LIST)
        return into.push_back(statement);
    for (tree_stmt_iterator item = tsi_start(statement); !tsi_end_p(item); tsi_next(&item))
        flatten(tsi_stmt(item), into);
}

static tree as_list(const std::vector<tree> &statements)
{
    tree list = alloc_stmt_list();
    for (tree statement : statements)
        append_to_statement_list_force(statement, &list);
    return statements.empty() ? build_empty_stmt(UNKNOWN_LOCATION) : list;
}

/* A loop or an `if` that is complete before the comment is read may still be waiting to be added.
 */
static bool belongs_before(tree statement, const comment &marked)
{
    if (!EXPR_HAS_LOCATION(statement) || !precedes(EXPR_LOCATION(statement), marked.location))
        return false;
    return TREE_CODE(statement) == LABEL_EXPR || TREE_CODE(statement) == CASE_LABEL_EXPR ||
           has_ended_before(statement, marked);
}

/* Whether the comment stands after the statement's start. A `do` has the location of its body. */
static bool has_begun_before(tree statement, const comment &later)
{
    position place = later.record.position;
    if (TREE_CODE(statement) == DO_STMT)
        return g_str_has_suffix(outline({place.file, 1, 1}, place).c_str(), "do");
    return EXPR_HAS_LOCATION(statement) && precedes(EXPR_LOCATION(statement), later.location);
}

/* The part that starts at a comment within the statement; NULL for a comment in its heading. */
static tree *part_after(tree statement, const comment &marked)
{
    std::string before = outline(use_of(statement), marked.record.position);
    if (std::count(before.begin(), before.end(), '(') !=
        std::count(before.begin(), before.end(), ')'))
        return NULL;
    std::vector<tree *> parts = parts_of(statement);
    return g_str_has_suffix(before.c_str(), "else") ? parts.back() : parts.front();
}

/* The parser reads the token after a heading or an `else` before it opens the body, so a comment
   there comes ahead of the whole statement. One inside a heading stays misplaced. */
static void move_into_body(tree statement, std::vector<tree> &earlier)
{
    if (parts_of(statement).empty() || TREE_CODE(statement) == BIND_EXPR ||
        TREE_CODE(statement) == TRY_FINALLY_EXPR)
        return;
    for (; !earlier.empty() && comment_of(earlier.back()) &&
           has_begun_before(statement, *comment_of(earlier.back()));
         earlier.pop_back()) {
        tree *part = part_after(statement, *comment_of(earlier.back()));
        if (!part)
            continue;
        std::vector<tree> statements = {earlier.back()};
        if (*part)
            flatten(*part, statements);
        *part = as_list(statements);
    }
}

/* The slot's statements in their true order. */
static std::vector<tree> settle(tree slot)
{
    std::vector<tree> given, settled;
    flatten(slot, given);
    for (tree statement : given) {
        std::vector<tree> after;
        for (; !settled.empty() && comment_of(settled.back()) &&
               belongs_before(statement, *comment_of(settled.back()));
             settled.pop_back())
            after.insert(after.begin(), settled.back());
        for (tree *part : parts_of(statement)) {
            if (!*part)
                continue;
            std::vector<tree> inner = settle(*part);
            auto stray = inner.end();
            while (stray != inner.begin() && comment_of(stray[-1]) &&
                   has_ended_before(statement, *comment_of(stray[-1])))
                --stray;
            after.insert(after.end(), stray, inner.end());
            inner.erase(stray, inner.end());
            *part = as_list(inner);
        }
        move_into_body(statement, settled);
        settled.push_back(statement);
        settled.insert(settled.end(), after.begin(), after.end());
    }
    return settled;
}

static bool is_loop(tree statement)
{
    return TREE_CODE(statement) == FOR_STMT || TREE_CODE(statement) == WHILE_STMT ||
           TREE_CODE(statement) == DO_STMT;
}

struct loop_search {
    std::vector<size_t> waiting;
    std::vector<tree> blocks;
};

static bool adopt(tree loop, size_t index, const std::vector<tree> &blocks)
{
    comment &written = comments[index];
    if (!precedes(written.location, EXPR_LOCATION(loop)) ||
        outline(written.record.position, use_of(loop)).find_first_of(";{}") != std::string::npos)
        return false;
    loop_comments[loop].insert(loop_comments[loop].begin(), index);
    for (tree block : blocks)
        if (precedes(written.location, EXPR_LOCATION(block)))
            for (tree declared = BIND_EXPR_VARS(block); declared; declared = DECL_CHAIN(declared))
                written.loop_variables.insert(declared);
    return true;
}

/* Moves the marker of each loop annotation past the initialisation of its `for`. One that precedes
   no loop loses its marker, and so stays misplaced. */
static void attach_to_loops(tree &slot, loop_search &search)
{
    std::vector<tree> given, kept;
    flatten(slot, given);
    for (tree statement : given) {
        if (comment_of(statement) && comment_of(statement)->speaks_of_loop) {
            search.waiting.push_back(comment_of(statement) - comments.data());
            continue;
        }
        if (is_loop(statement)) {
            for (size_t index : search.waiting)
                if (adopt(statement, index, search.blocks))
                    kept.push_back(annotation_marker(index, false));
            search.waiting.clear();
        }
        kept.push_back(statement);
        if (TREE_CODE(statement) == BIND_EXPR)
            search.blocks.push_back(statement);
        for (tree *part : parts_of(statement))
            if (*part)
                attach_to_loops(*part, search);
        if (TREE_CODE(statement) == BIND_EXPR)
            search.blocks.pop_back();
    }
    slot = as_list(kept);
}

static void make_addressable(tree declarations, const std::set<std::string> &names)
{
    for (tree declared = declarations; declared; declared = DECL_CHAIN(declared))
        if ((VAR_P(declared) || TREE_CODE(declared) == PARM_DECL) && names.count(name_of(declared)))
            TREE_ADDRESSABLE(declared) = 1;
}

static void make_addressable_in(tree block, const std::set<std::string> &names)
{
    for (; block; block = BLOCK_CHAIN(block)) {
        make_addressable(BLOCK_VARS(block), names);
        make_addressable_in(BLOCK_SUBBLOCKS(block), names);
    }
}

tree annotations_settle(tree function, tree parsed)
{
    annotations_follow_definition(function);
    std::set<std::string> addressed;
    bool has_markers = false;
    for (auto each = comments.rbegin(); each != comments.rend(); ++each) {
        if (each->function == function && each->parameters.empty())
            for (tree parameter = DECL_ARGUMENTS(function); parameter;
                 parameter = DECL_CHAIN(parameter))
                each->parameters.push_back(parameter);
        else if (precedes(each->location, DECL_SOURCE_LOCATION(function)))
            break;
        has_markers |= !each->function;
        addressed.insert(each->addressed.begin(), each->addressed.end());
    }
    if (!has_markers)
        return parsed;
    make_addressable(DECL_ARGUMENTS(function), addressed);
    make_addressable_in(DECL_INITIAL(function), addressed);
    std::vector<tree> statements = settle(parsed);
    loop_search search;
    bool is_block = statements.size() == 1 && TREE_CODE(statements[0]) == BIND_EXPR;
    parsed = is_block ? statements[0] : as_list(statements);
    attach_to_loops(is_block ? BIND_EXPR_BODY(parsed) : parsed, search);
    return parsed;
}

std::vector<tree> iteration_markers(tree loop)
{
    std::vector<tree> markers;
    auto found = loop_comments.find(loop);
    if (found != loop_comments.end())
        for (size_t index : found->second)
            markers.push_back(annotation_marker(index, true));
    return markers;
}

} // namespace vouch
