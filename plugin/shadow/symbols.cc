#include "plugin/shadow/symbols.h"

#include "plugin/shadow/source.h"

#include "calls.h"
#include "cgraph.h"

namespace vouch
{

static std::vector<tree> definitions, pending, file_variables;
static std::map<tree, tree> bodies;
/* File-scope definitions by name. Other declarations, builtins and aliases lead here. */
static std::map<std::string, tree> named_definitions;
static std::set<tree> former_builtins, alias_targets;

/* The C library's headers wrap its functions in inline ones, which its models already describe. */
static bool is_stand_in(tree function)
{
    return DECL_EXTERNAL(function) && has_attribute(function, "gnu_inline") &&
           (DECL_IN_SYSTEM_HEADER(function) || has_attribute(function, "artificial"));
}

void define_function(tree function, tree body)
{
    if (is_stand_in(function))
        return;
    if (!bodies.count(function))
        definitions.push_back(function);
    bodies[function] = body;
    if (!decl_function_context(function))
        named_definitions[name_of(function)] = function;
}

const std::vector<tree> &defined_functions()
{
    return definitions;
}

static bool is_local_symbol(tree symbol)
{
    return decl_function_context(symbol) && !TREE_PUBLIC(symbol) && !DECL_EXTERNAL(symbol);
}

static const char *alias_target(tree symbol)
{
    tree alias = lookup_attribute("alias", DECL_ATTRIBUTES(symbol));
    return alias && TREE_VALUE(alias) ? TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(alias))) : NULL;
}

/* The definition that `extern int other __asm__("name")` stands for, or NULL. */
static tree relabelled_definition(tree symbol)
{
    if (!DECL_EXTERNAL(symbol) || !DECL_ASSEMBLER_NAME_SET_P(symbol))
        return NULL_TREE;
    const char *label = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME_RAW(symbol));
    auto found = *label == '*' ? named_definitions.find(label + 1) : named_definitions.end();
    bool matches = found != named_definitions.end() && found->second != symbol &&
                   TREE_CODE(found->second) == TREE_CODE(symbol);
    return matches ? found->second : NULL_TREE;
}

/* A weak alias stays a symbol of its own, since another definition may replace it. */
static tree definition_of(tree symbol)
{
    if (is_local_symbol(symbol) || !DECL_NAME(symbol))
        return symbol;
    if (tree definition = relabelled_definition(symbol))
        return definition;
    const char *target = DECL_WEAK(symbol) && !VAR_P(symbol) ? NULL : alias_target(symbol);
    auto found = named_definitions.find(target          ? target
                                        : VAR_P(symbol) ? name_of(symbol)
                                                        : library_name(symbol));
    bool matches =
        found != named_definitions.end() && TREE_CODE(found->second) == TREE_CODE(symbol);
    return matches ? found->second : symbol;
}

tree body_of(tree function)
{
    auto found = bodies.find(definition_of(function));
    return found == bodies.end() ? NULL_TREE : found->second;
}

std::string library_name(tree function)
{
    std::string name = name_of(function);
    const char *prefix = "__builtin_";
    bool has_library_name = g_str_has_prefix(name.c_str(), prefix) &&
                            DECL_ASSEMBLER_NAME_SET_P(function) &&
                            !strstr(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME_RAW(function)), prefix);
    return has_library_name ? name.substr(strlen(prefix)) : name;
}

void keep_from_folding(tree builtin)
{
    former_builtins.insert(builtin);
    forget_builtin(builtin);
}

bool is_library_function(tree function)
{
    return DECL_IN_SYSTEM_HEADER(function) || fndecl_built_in_p(function) ||
           former_builtins.count(function);
}

bool is_optional(tree symbol)
{
    return DECL_WEAK(symbol) && DECL_EXTERNAL(definition_of(symbol)) && !alias_target(symbol);
}

static uint32_t linkage_of(tree symbol, bool is_defined)
{
    bool is_kept = DECL_PRESERVE_P(symbol) || has_attribute(symbol, "section");
    bool is_exported = TREE_PUBLIC(symbol) && !(is_defined && DECL_EXTERNAL(symbol));
    uint32_t symbol_flag = is_defined ? LINKAGE_DEFINES : LINKAGE_DECLARES;
    return (is_exported ? symbol_flag : 0) |
           (is_exported || is_kept || alias_targets.count(symbol) ? LINKAGE_EXPORTED : 0) |
           (is_defined ? 0 : LINKAGE_UNDEFINED) | (DECL_WEAK(symbol) ? LINKAGE_WEAK : 0);
}

static uint32_t function_flags(tree function)
{
    tree type = TREE_TYPE(function), result = TREE_TYPE(type);
    int call = flags_from_decl_or_type(function);
    const std::pair<bool, function_flag> facts[] = {
        {stdarg_p(type), FUNCTION_VARIADIC},
        {!VOID_TYPE_P(result) && !is_scalar_type(result), FUNCTION_RETURNS_OBJECT},
        {call & ECF_NORETURN, FUNCTION_NORETURN},
        {call & ECF_PURE, FUNCTION_PURE},
        {call & ECF_CONST, FUNCTION_CONST},
        {call & ECF_MALLOC, FUNCTION_MALLOC},
        {lookup_attribute("returns_nonnull", TYPE_ATTRIBUTES(type)), FUNCTION_RETURNS_NONNULL},
        {call & ECF_RETURNS_TWICE, FUNCTION_RETURNS_TWICE},
        {call & ECF_LEAF, FUNCTION_LEAF},
        {DECL_STATIC_CONSTRUCTOR(function) != 0, FUNCTION_CONSTRUCTOR},
        {DECL_STATIC_DESTRUCTOR(function) != 0, FUNCTION_DESTRUCTOR},
        {DECL_LANG_FLAG_2(function) != 0, FUNCTION_UNDECLARED}, /* C_DECL_IMPLICIT */
        {is_library_function(function), FUNCTION_SYSTEM}};
    uint32_t flags = 0;
    for (const auto &fact : facts)
        flags |= fact.first ? fact.second : 0;
    return flags;
}

function_id function_for(tree declaration)
{
    static std::map<std::pair<std::string, tree>, function_id> known;
    declaration = definition_of(declaration);
    bool is_defined = bodies.count(declaration);
    std::string name = library_name(declaration);
    function_id &id = known[{name, is_defined ? declaration : NULL_TREE}];
    if (id)
        return id;
    tree result = TREE_TYPE(TREE_TYPE(declaration));
    function record = {};
    record.name = add_text(name);
    record.flags = function_flags(declaration);
    record.linkage = linkage_of(declaration, is_defined);
    record.result_type = is_scalar_type(result) ? type_for(result) : 0;
    record.position = position_at(DECL_SOURCE_LOCATION(declaration));
    if (is_defined) {
        record.end = position_at(DECL_STRUCT_FUNCTION(declaration)->function_end_locus);
        pending.push_back(declaration);
        if (DECL_EXTERNAL(declaration))
            add_note("an inline function does what its external definition does");
    }
    return id = unit_add_function(the_unit, record);
}

bool is_inline_definition(tree declaration)
{
    declaration = definition_of(declaration);
    return bodies.count(declaration) && TREE_PUBLIC(declaration) && DECL_EXTERNAL(declaration);
}

object_id function_address(tree declaration)
{
    function_id id = function_for(declaration);
    function *record = unit_function(the_unit, id);
    if (is_inline_definition(declaration))
        unit_object(the_unit, record->address)->linkage = record->linkage |= LINKAGE_INLINE;
    return record->address;
}

tree next_untranslated_function()
{
    static size_t next;
    return next < pending.size() ? pending[next++] : NULL_TREE;
}

static tree initialiser_of(tree variable)
{
    return DECL_INITIAL(variable) == error_mark_node ? NULL_TREE : DECL_INITIAL(variable);
}

static tree find_optional_symbol(tree *node, int *, void *)
{
    return VAR_OR_FUNCTION_DECL_P(*node) && is_optional(*node) ? *node : NULL_TREE;
}

/* The address of a weak symbol from elsewhere may be null. */
static bool is_left_to_linker(tree initial)
{
    return walk_tree_without_duplicates(&initial, find_optional_symbol, NULL);
}

/* Another unit's definition may give a flexible array member elements. */
static bool may_be_larger(tree variable)
{
    tree last = NULL_TREE;
    if (DECL_EXTERNAL(variable) && TREE_CODE(TREE_TYPE(variable)) == RECORD_TYPE)
        for (tree field = TYPE_FIELDS(TREE_TYPE(variable)); field; field = DECL_CHAIN(field))
            last = field;
    return last && !DECL_SIZE(last);
}

/* An integer that holds an address needs a relocation, and so an object. */
static bool fits_variable(tree variable)
{
    tree type = TREE_TYPE(variable), initial = initialiser_of(variable);
    if (!is_scalar_type(type) || needs_memory(variable) || alias_targets.count(variable))
        return false;
    return !initial || POINTER_TYPE_P(type) || CONSTANT_CLASS_P(initial);
}

static uint32_t variable_linkage(tree variable)
{
    /* What another section holds at the start is up to the linker script. */
    bool is_defined = !DECL_EXTERNAL(variable) && !DECL_HARD_REGISTER(variable) &&
                      !has_attribute(variable, "noinit") && !alias_target(variable);
    /* Under -fcommon, another unit may give a tentative definition its value. */
    bool is_common = TREE_PUBLIC(variable) && DECL_COMMON(variable) && !initialiser_of(variable);
    return linkage_of(variable, is_defined) | (is_common ? LINKAGE_WEAK | LINKAGE_COMMON : 0);
}

static void add_global_variable(tree declaration, global &entry)
{
    variable record = {};
    record.name = add_text(name_of(declaration));
    record.type = type_for(TREE_TYPE(declaration));
    record.storage = STORAGE_GLOBAL;
    record.linkage = variable_linkage(declaration);
    record.position = position_at(DECL_SOURCE_LOCATION(declaration));
    if (tree owner = is_local_symbol(declaration) ? decl_function_context(declaration) : NULL_TREE)
        record.function = function_for(owner);
    entry.variable = unit_add_variable(the_unit, record);
    tree initial = initialiser_of(declaration);
    if (variable_id constant = initial && !is_left_to_linker(initial) ? constant_for(initial) : 0) {
        record.value_low = unit_variable(the_unit, constant)->value_low;
        record.value_high = unit_variable(the_unit, constant)->value_high;
        record.value_object = unit_variable(the_unit, constant)->value_object;
    } else if (initial) {
        record.linkage |= LINKAGE_UNDEFINED;
    }
    *unit_variable(the_unit, entry.variable) = record;
}

static void add_static_object(tree declaration, global &entry)
{
    tree size = DECL_SIZE_UNIT(declaration), element = strip_array_types(TREE_TYPE(declaration));
    bool is_sized = size && tree_fits_uhwi_p(size);
    object record = {};
    record.kind = OBJECT_STATIC;
    record.size = is_sized ? tree_to_uhwi(size) : 0;
    bool is_constant = TREE_READONLY(declaration) && !TYPE_VOLATILE(element);
    record.flags = (is_sized && !may_be_larger(declaration) ? 0 : OBJECT_UNSIZED) |
                   (is_constant ? OBJECT_READ_ONLY : 0);
    record.linkage = variable_linkage(declaration);
    record.alignment = MAX(DECL_ALIGN_UNIT(declaration), 1);
    record.name = add_text(DECL_ARTIFICIAL(declaration) && strchr(name_of(declaration), '.')
                               ? "compound literal"
                               : name_of(declaration));
    record.type = type_for(TREE_TYPE(declaration));
    record.position = position_at(DECL_SOURCE_LOCATION(declaration));
    if (tree owner = is_local_symbol(declaration) ? decl_function_context(declaration) : NULL_TREE)
        record.function = function_for(owner);
    entry.object = unit_add_object(the_unit, record);
    tree initial = initialiser_of(declaration);
    if (initial && (!set_contents(entry.object, initial) || is_left_to_linker(initial)))
        unit_object(the_unit, entry.object)->linkage |= LINKAGE_UNDEFINED | LINKAGE_EXPORTED;
}

global global_for(tree declaration)
{
    static std::map<tree, global> known;
    declaration = definition_of(declaration);
    global &entry = known[declaration];
    if (entry.variable || entry.object)
        return entry;
    if (fits_variable(declaration))
        add_global_variable(declaration, entry);
    else
        add_static_object(declaration, entry);
    return entry;
}

const std::vector<tree> &file_scope_variables()
{
    return file_variables;
}

object_id literal_for(tree string)
{
    static std::map<std::pair<std::string, type_id>, object_id> known;
    type_id type = type_for(TREE_TYPE(string));
    object_id &id =
        known[{std::string(TREE_STRING_POINTER(string), TREE_STRING_LENGTH(string)), type}];
    if (id)
        return id;
    object record = {};
    record.kind = OBJECT_STATIC;
    record.size = int_size_in_bytes(TREE_TYPE(string));
    record.flags = OBJECT_READ_ONLY | OBJECT_LITERAL;
    record.alignment = TYPE_ALIGN_UNIT(TREE_TYPE(string));
    record.name = add_text(spell(string));
    record.type = type;
    id = unit_add_object(the_unit, record);
    set_contents(id, string);
    return id;
}

uint64_t label_address(tree label)
{
    static std::map<tree, uint64_t> known;
    return known.emplace(label, 0x1000 + 16 * known.size()).first->second;
}

static void note_alias_target(const char *target)
{
    auto found = target ? named_definitions.find(target) : named_definitions.end();
    if (found != named_definitions.end())
        alias_targets.insert(found->second);
}

static void note_alias(tree symbol)
{
    note_alias_target(alias_target(symbol));
    if (tree definition = relabelled_definition(symbol))
        alias_targets.insert(definition);
}

static tree mark_as_hook(tree *node, int *, void *runs_first)
{
    if (TREE_CODE(*node) == FUNCTION_DECL && runs_first)
        DECL_STATIC_CONSTRUCTOR(*node) = 1;
    else if (TREE_CODE(*node) == FUNCTION_DECL)
        DECL_STATIC_DESTRUCTOR(*node) = 1;
    return NULL_TREE;
}

/* The start-up code calls the functions whose addresses lie in these sections. */
static void note_hooks(tree variable)
{
    const char *section = DECL_SECTION_NAME(variable);
    tree initial = initialiser_of(variable);
    if (!section || !initial)
        return;
    bool runs_first = g_str_has_prefix(section, ".init_array") ||
                      g_str_has_prefix(section, ".preinit_array") ||
                      g_str_has_prefix(section, ".ctors");
    if (runs_first || g_str_has_prefix(section, ".fini_array") ||
        g_str_has_prefix(section, ".dtors"))
        walk_tree_without_duplicates(&initial, mark_as_hook, runs_first ? variable : NULL);
}

/* What a system header defines is left out, unless it can be used without a mention in this file.
 */
static bool is_own_symbol(tree symbol)
{
    return !DECL_IN_SYSTEM_HEADER(symbol) || (TREE_PUBLIC(symbol) && !DECL_EXTERNAL(symbol)) ||
           (!VAR_P(symbol) && (DECL_STATIC_CONSTRUCTOR(symbol) || DECL_STATIC_DESTRUCTOR(symbol)));
}

void add_own_symbols()
{
    std::vector<tree> variables;
    varpool_node *variable;
    FOR_EACH_VARIABLE(variable)
    variables.push_back(variable->decl);
    std::sort(variables.begin(), variables.end(),
              [](tree left, tree right) { return DECL_UID(left) < DECL_UID(right); });
    std::for_each(variables.begin(), variables.end(), note_hooks);
    for (tree declaration : variables)
        if (DECL_NAME(declaration) && !is_local_symbol(declaration) && !alias_target(declaration))
            named_definitions.emplace(name_of(declaration), declaration);
    symtab_node *symbol;
    FOR_EACH_SYMBOL(symbol)
    note_alias(symbol->decl);
    /* `#pragma weak name = target` leaves no attribute if the name is never declared. */
    for (unsigned index = 0; index < vec_safe_length(alias_pairs); index++)
        note_alias_target(IDENTIFIER_POINTER((*alias_pairs)[index].target));

    for (tree function : definitions)
        if (is_own_symbol(function) && definition_of(function) == function)
            function_for(function);
    for (tree declaration : variables) {
        if (!is_own_symbol(declaration) || DECL_ARTIFICIAL(declaration) ||
            (DECL_EXTERNAL(declaration) && !TREE_USED(declaration)))
            continue;
        global_for(declaration);
        if (!is_local_symbol(declaration))
            file_variables.push_back(declaration);
    }
}

} // namespace vouch
