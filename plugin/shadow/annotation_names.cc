/* What the words of a comment mean. Macros and names at file scope are looked up when it is read.
   Local names wait for the translation, because the parser may still have an earlier block open. */
#include "plugin/shadow/annotations.h"
#include "plugin/shadow/translate.h"

#include "analysis/acsl/lexer.h"

namespace vouch
{

static const char *macro_definition(void *data, const char *name)
{
    cpp_hashnode *node = CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(get_identifier(name)));
    if (!cpp_user_macro_p(node))
        return NULL;
    std::string &definition = ((comment *)data)->macros[name];
    if (definition.empty())
        definition = (const char *)cpp_macro_definition(parse_in, node);
    return definition.c_str();
}

static bool is_tag_keyword(const std::string &word)
{
    return word == "struct" || word == "union" || word == "enum";
}

void gather_words(comment &written)
{
    acsl_annotation *owner = acsl_annotation_new();
    acsl_context context = {macro_definition, NULL, &written};
    g_autoptr(GArray) tokens = acsl_tokens(owner, written.text.c_str(), &context);
    const acsl_token *all = &g_array_index(tokens, acsl_token, 0);
    written.speaks_of_loop = !strcmp(all[0].text, "loop");
    for (guint index = 0; index < tokens->len; index++) {
        if (all[index].kind != ACSL_TOKEN_WORD)
            continue;
        std::string before = index ? all[index - 1].text : "", word = all[index].text;
        tree identifier = get_identifier(word.c_str());
        if (is_tag_keyword(before)) {
            written.words[before + " " + word] = identifier_global_tag(identifier);
            continue;
        }
        tree meaning = written.words[word] = identifier_global_value(identifier);
        if (before != "&" || index < 2 || (all[index - 2].kind != ACSL_TOKEN_SYMBOL && index > 2) ||
            strchr(")]", all[index - 2].text[0]))
            continue;
        written.addressed.insert(word);
        if (meaning && VAR_P(meaning))
            TREE_ADDRESSABLE(meaning) = 1;
    }
    acsl_annotation_free(owner);
}

static void bind(binding_kind kind, const std::string &name, uint32_t value, tree type)
{
    word_binding record = {kind, add_text(name), value, type ? type_for(type) : 0};
    g_array_append_val(the_unit->bindings, record);
}

static void bind_global(const std::string &word, tree variable)
{
    global found = global_for(variable);
    if (found.variable)
        return bind(BINDING_VARIABLE, word, found.variable, TREE_TYPE(variable));
    type_id pointer = type_for(build_pointer_type(TREE_TYPE(variable)));
    bind(BINDING_OBJECT, word, unit_address_constant(the_unit, pointer, found.object, 0),
         TREE_TYPE(variable));
}

static void bind_local(const std::string &word, tree variable)
{
    tree type = TREE_TYPE(variable);
    if (DECL_HAS_VALUE_EXPR_P(variable))
        return bind(BINDING_OBJECT, word, 0, type);
    local found = local_for(variable);
    code.annotated.insert(found.variable);
    bind(found.variable ? BINDING_VARIABLE : BINDING_OBJECT, word,
         found.variable ? found.variable : found.address, type);
}

static bool leads_to_volatile(tree type, hash_set<tree> &seen)
{
    if (seen.add(type))
        return false;
    if (RECORD_OR_UNION_TYPE_P(type))
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (!is_volatile_member(field) && leads_to_volatile(TREE_TYPE(field), seen))
                return true;
    bool has_target = POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE;
    return TYPE_VOLATILE(type) || (has_target && leads_to_volatile(TREE_TYPE(type), seen));
}

/* What leads to volatile memory can be named as a location, but has no value that a clause could
   rely on. A volatile member is refused by itself. */
static void hide_volatile_value(tree declared)
{
    hash_set<tree> seen;
    if (!leads_to_volatile(declared, seen))
        return;
    type hidden = {};
    hidden.kind = TYPE_OPAQUE;
    hidden.size = MAX(int_size_in_bytes(declared), 0);
    hidden.name = add_text("volatile");
    g_array_index(the_unit->bindings, word_binding, the_unit->bindings->len - 1).type =
        unit_add_type(the_unit, hidden);
}

static void bind_word(const std::string &word, tree meaning)
{
    if (TYPE_P(meaning) || TREE_CODE(meaning) == TYPE_DECL)
        bind(BINDING_TYPE, word, 0, TYPE_P(meaning) ? meaning : TREE_TYPE(meaning));
    else if (TREE_CODE(meaning) == CONST_DECL)
        bind(BINDING_VARIABLE, word, constant_for(DECL_INITIAL(meaning)), TREE_TYPE(meaning));
    else if (VAR_P(meaning) && is_global_var(meaning))
        bind_global(word, meaning);
    else if (VAR_P(meaning) || TREE_CODE(meaning) == PARM_DECL)
        bind_local(word, meaning);
    if (VAR_P(meaning) || TREE_CODE(meaning) == PARM_DECL)
        hide_volatile_value(TREE_TYPE(meaning));
}

static void bind_signature(comment &written)
{
    tree result = TREE_TYPE(TREE_TYPE(written.function));
    uint32_t index = !VOID_TYPE_P(result) && !is_scalar_type(result);
    bind(BINDING_RESULT, "\\result", 0, result);
    hide_volatile_value(result);
    for (tree parameter : written.parameters) {
        bind(BINDING_PARAMETER, name_of(parameter), index++, TREE_TYPE(parameter));
        hide_volatile_value(TREE_TYPE(parameter));
        written.words.erase(name_of(parameter));
    }
}

static void bind_all(comment &written)
{
    written.record.bindings.first = the_unit->bindings->len;
    if (written.function)
        bind_signature(written);
    for (const auto &macro : written.macros)
        bind(BINDING_MACRO, macro.first, add_text(macro.second), NULL_TREE);
    for (const auto &word : written.words)
        if (word.second)
            bind_word(word.first, word.second);
    written.record.bindings.count = the_unit->bindings->len - written.record.bindings.first;
}

void annotations_add_symbols()
{
    for (comment &written : comments) {
        if (written.function)
            written.record.function = function_for(written.function);
        if (written.record.place != ANNOTATION_MISPLACED)
            bind_all(written);
    }
}

static void resolve_local_words(comment &written)
{
    std::vector<tree> visible = visible_declarations();
    for (auto declared = visible.rbegin(); declared != visible.rend(); ++declared)
        if (written.words.count(name_of(*declared)) &&
            (precedes(DECL_SOURCE_LOCATION(*declared), written.location) ||
             written.loop_variables.count(*declared)))
            written.words[name_of(*declared)] = *declared;
}

void translate_annotation(size_t number, bool starts_iteration)
{
    comment &written = comments[number - 1];
    if (written.record.place == ANNOTATION_MISPLACED) {
        written.record.place = written.speaks_of_loop ? ANNOTATION_LOOP : ANNOTATION_STATEMENT;
        written.record.function = code.function;
        resolve_local_words(written);
        bind_all(written);
    }
    if (!starts_iteration) {
        emit(OP_LABEL).detail = number;
        return;
    }
    std::vector<variable_id> names = names_in_scope({written.record.position.file, UINT32_MAX, 0});
    operation &marker = emit(OP_LABEL, 0, truth(true));
    marker.detail = number;
    set_arguments(marker, names);
}

} // namespace vouch
