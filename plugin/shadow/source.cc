#include "plugin/shadow/source.h"

namespace vouch
{

unit *the_unit;
static std::vector<string_id> notes;

enum {
    LONGEST_TEXT = 160,
    MOST_LINES = 4
};

string_id add_text(const std::string &text)
{
    g_autofree char *valid = g_utf8_make_valid(text.c_str(), -1);
    return unit_add_string(the_unit, valid);
}

void add_note(const char *text)
{
    string_id note = add_text(text);
    if (std::find(notes.begin(), notes.end(), note) == notes.end())
        notes.push_back(note);
}

const std::vector<string_id> &unit_notes()
{
    return notes;
}

static location_t macro_use(location_t location)
{
    return linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, NULL);
}

/* Where the token is spelt, if that is in the running text or in a macro's arguments. A macro's own
   tokens are spelt before its use. */
static location_t written_at(location_t location)
{
    location_t spelling =
        linemap_resolve_location(line_table, location, LRK_SPELLING_LOCATION, NULL);
    if (!linemap_location_from_macro_expansion_p(line_table, location))
        return spelling;
    expanded_location spelt = expand_location(spelling),
                      used = expand_location(macro_use(location));
    bool follows =
        spelt.line > used.line || (spelt.line == used.line && spelt.column > used.column);
    return follows && !g_strcmp0(spelt.file, used.file) ? spelling : UNKNOWN_LOCATION;
}

static location_t visible(location_t location)
{
    location_t written = written_at(location);
    return written ? written : macro_use(location);
}

position position_at(location_t location)
{
    expanded_location place = expand_location(visible(get_pure_location(location)));
    if (!place.file || place.line <= 0)
        return {};
    return {unit_add_string(the_unit, place.file), (uint32_t)place.line, (uint32_t)place.column};
}

position start_at(location_t location)
{
    return position_at(get_start(location));
}

static std::vector<std::string> read_lines(const char *file)
{
    g_autofree char *contents = NULL;
    std::vector<std::string> lines;
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(file, &contents, NULL, NULL))
        return lines;
    const char *line = g_str_has_prefix(contents, "\xEF\xBB\xBF") ? contents + 3 : contents;
    while (*line) {
        size_t length = strcspn(line, "\r\n");
        lines.emplace_back(line, length);
        line += length;
        line += *line == '\r';
        line += *line == '\n';
    }
    return lines;
}

const std::vector<std::string> &lines_of(const char *file)
{
    static std::map<std::string, std::vector<std::string>> files;
    if (!files.count(file))
        files[file] = read_lines(file);
    return files[file];
}

static int open_brackets(const std::string &text)
{
    int depth = 0;
    for (char letter : text) {
        depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
        if (depth < 0)
            break;
    }
    return depth;
}

/* The parenthesised arguments that start `rest`, if they close on this line. */
static std::string macro_arguments(const std::string &rest)
{
    for (size_t end = 1; end <= MIN(rest.size(), LONGEST_TEXT); end++)
        if (!open_brackets(rest.substr(0, end)))
            return end > 1 ? rest.substr(0, end) : "";
    return rest;
}

static std::string squeeze_spaces(const std::string &text)
{
    std::string squeezed;
    for (char letter : text)
        if (!ISSPACE(letter))
            squeezed += letter;
        else if (!squeezed.empty() && squeezed.back() != ' ')
            squeezed += ' ';
    if (!squeezed.empty() && squeezed.back() == ' ')
        squeezed.pop_back();
    return squeezed;
}

static std::string text_between(expanded_location first, expanded_location last, bool ends_in_macro)
{
    if (!first.file || g_strcmp0(first.file, last.file) || first.line < 1 || first.column < 1 ||
        last.line < first.line || last.line >= first.line + MOST_LINES)
        return "";
    const std::vector<std::string> &lines = lines_of(first.file);
    if ((size_t)last.line > lines.size())
        return "";
    std::string text;
    for (int number = first.line; number <= last.line; number++) {
        const std::string &line = lines[number - 1];
        size_t from = number == first.line ? first.column - 1 : 0;
        size_t to = number == last.line ? last.column : line.size();
        if (from > to || to > line.size() || to - from > LONGEST_TEXT)
            return "";
        text += (number == first.line ? "" : " ") + line.substr(from, to - from);
        if (number == last.line && ends_in_macro && line[to] == '(')
            text += macro_arguments(line.substr(to, LONGEST_TEXT));
    }
    return squeeze_spaces(text);
}

static std::string without_parentheses(std::string text)
{
    while (text.size() > 2 && text.front() == '(' && text.back() == ')' &&
           !open_brackets(text.substr(1, text.size() - 2)))
        text = squeeze_spaces(text.substr(1, text.size() - 2));
    return text;
}

static std::string text_of_range(location_t range)
{
    location_t caret = get_pure_location(range), start = get_start(range);
    location_t finish = get_finish(range);
    if (!written_at(caret))
        return "";
    bool ends_in_macro = linemap_location_from_macro_expansion_p(line_table, finish);
    if (linemap_location_from_macro_expansion_p(line_table, caret)) {
        start = written_at(start);
        finish = written_at(finish);
        ends_in_macro = false;
    } else {
        start = macro_use(start);
        finish = macro_use(finish);
    }
    std::string text = text_between(expand_location(get_start(start)),
                                    expand_location(get_finish(finish)), ends_in_macro);
    bool has_operand = std::any_of(text.begin(), text.end(), [](char c) { return ISIDNUM(c); });
    bool has_comment = text.find("//") != text.npos || text.find("/*") != text.npos;
    return has_operand && !has_comment && !open_brackets(text) ? without_parentheses(text) : "";
}

std::string source_text(tree expression)
{
    std::string text =
        EXPR_HAS_LOCATION(expression) ? text_of_range(EXPR_LOCATION(expression)) : "";
    return text.empty() ? spell(expression) : text;
}

} // namespace vouch
