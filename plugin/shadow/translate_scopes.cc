/* Local variables, and the lifetimes that begin and end with their blocks. */
#include "plugin/shadow/translate.h"

namespace vouch
{

static bool is_named(tree declaration)
{
    return DECL_P(declaration) && DECL_NAME(declaration) && !DECL_ARTIFICIAL(declaration);
}

static variable_id add_local_variable(tree declaration, type_id type, object_id held)
{
    variable record = {};
    record.name = held ? 0 : add_text(name_of(declaration));
    record.type = type;
    record.storage = STORAGE_LOCAL;
    record.function = code.function;
    record.holds_address_of = held;
    record.position =
        DECL_P(declaration) ? position_at(DECL_SOURCE_LOCATION(declaration)) : code.here;
    return unit_add_variable(the_unit, record);
}

static local add_local_object(tree declaration)
{
    object record = {};
    record.kind = OBJECT_LOCAL;
    record.alignment = MAX(DECL_P(declaration) ? DECL_ALIGN_UNIT(declaration) : 1, 1);
    record.name = is_named(declaration) ? add_text(name_of(declaration)) : 0;
    record.type = type_for(TREE_TYPE(declaration));
    record.function = code.function;
    record.position =
        is_named(declaration) ? position_at(DECL_SOURCE_LOCATION(declaration)) : code.here;
    object_id object = unit_add_object(the_unit, record);
    type_id pointer = type_for(build_pointer_type(TREE_TYPE(declaration)));
    return {0, add_local_variable(declaration, pointer, object), object};
}

static bool lives_in_memory(tree declaration)
{
    return !is_scalar_type(TREE_TYPE(declaration)) ||
           (DECL_P(declaration) && needs_memory(declaration));
}

local local_for(tree declaration)
{
    local &entry = body.locals[declaration];
    if (entry.variable || entry.address)
        return entry;
    if (lives_in_memory(declaration)) {
        entry = add_local_object(declaration);
        if (!body.scoped.count(declaration))
            body.unscoped.push_back(declaration);
    } else if (is_named(declaration) || TREE_CODE(declaration) == PARM_DECL) {
        entry.variable = add_local_variable(declaration, type_for(TREE_TYPE(declaration)), 0);
    } else {
        entry.variable = temporary(type_for(TREE_TYPE(declaration)));
    }
    return entry;
}

/* A variable-length array stands for what a pointer of the gimplifier's points to. */
static bool has_own_storage(tree declaration)
{
    return VAR_P(declaration) && !is_global_var(declaration) && !DECL_HAS_VALUE_EXPR_P(declaration);
}

void declare_scope(scope &block, gbind *statement)
{
    for (tree declared = gimple_bind_vars(statement); declared; declared = DECL_CHAIN(declared)) {
        /* Temporaries of the outermost block are made when they are first used. */
        if (!is_named(declared) && !block.outer)
            continue;
        block.declarations.push_back(declared);
        body.scoped.insert(declared);
    }
}

void begin_lifetime(tree declaration)
{
    local entry = local_for(declaration);
    if (entry.object) {
        variable_id size = word(MAX(int_size_in_bytes(TREE_TYPE(declaration)), 0));
        emit(OP_ALLOCATE, entry.address, size).detail = entry.object;
        set_written_flags(declaration, false);
    } else if (is_named(declaration)) {
        bool is_register = DECL_HARD_REGISTER(declaration);
        operation &havoc = emit(OP_HAVOC, entry.variable);
        havoc.detail = is_register ? ORIGIN_OUTSIDE : ORIGIN_UNINITIALISED;
        havoc.text = add_text(name_of(declaration));
    }
}

/* An object keeps its address, so it gets the bytes of one that is never written. */
static void lose_value(tree declaration)
{
    if (!lives_in_memory(declaration))
        return begin_lifetime(declaration);
    emit(OP_COPY, 0, address_of(declaration),
         address_of(create_tmp_var_raw(TREE_TYPE(declaration))), size_of(declaration));
    set_written_flags(declaration, false);
}

void pass_declaration(unsigned identifier)
{
    for (scope *block = body.innermost; block; block = block->outer)
        for (size_t index = 0; block->has_label && index < block->declarations.size(); index++)
            if (DECL_UID(block->declarations[index]) == identifier &&
                has_own_storage(block->declarations[index]))
                return lose_value(block->declarations[index]);
}

void enter_scope(const scope &block)
{
    position outer = code.here;
    for (tree declaration : block.declarations)
        if (has_own_storage(declaration)) {
            if (is_named(declaration))
                code.here = position_at(DECL_SOURCE_LOCATION(declaration));
            begin_lifetime(declaration);
        }
    code.here = outer;
    for (variable_id array : block.arrays)
        assign(array, number(pointer_type(), 0));
}

/* A variable that is gone keeps no block reachable. */
static void forget_pointers(const scope &block)
{
    for (tree declaration : block.declarations)
        if (has_own_storage(declaration) && is_named(declaration) &&
            POINTER_TYPE_P(TREE_TYPE(declaration)) && !lives_in_memory(declaration))
            assign(local_for(declaration).variable, number(type_for(TREE_TYPE(declaration)), 0));
}

void leave_scope(const scope &block, bool is_returning)
{
    translate_sequence(block.cleanup);
    if (is_returning)
        return;
    for (tree declaration : block.declarations)
        if (has_own_storage(declaration) && lives_in_memory(declaration))
            emit(OP_RELEASE, 0, local_for(declaration).address);
    if (block.outer)
        forget_pointers(block);
    for (variable_id array : block.arrays)
        emit(OP_RELEASE, 0, array);
}

bool is_plain_jump(const scope *target)
{
    while (target && target != body.innermost && target->declarations.empty() &&
           target->arrays.empty())
        target = target->outer;
    return target == body.innermost;
}

void cross_scopes(scope *target)
{
    std::vector<scope *> entered;
    for (; target; target = target->outer)
        entered.push_back(target);
    scope *common = body.innermost;
    for (; common && std::find(entered.begin(), entered.end(), common) == entered.end();
         common = common->outer)
        leave_scope(*common, false);
    entered.erase(std::find(entered.begin(), entered.end(), common), entered.end());
    for (auto block = entered.rbegin(); block != entered.rend(); ++block)
        enter_scope(**block);
}

/* Innermost first, with the parameters last. */
std::vector<tree> visible_declarations()
{
    std::vector<tree> found;
    for (scope *block = body.innermost; block; block = block->outer)
        std::copy_if(block->declarations.begin(), block->declarations.end(),
                     std::back_inserter(found), is_named);
    for (tree parameter = DECL_ARGUMENTS(body.declaration); parameter;
         parameter = DECL_CHAIN(parameter))
        found.push_back(parameter);
    return found;
}

static bool precedes(position declared, position where)
{
    return declared.file != where.file || declared.line <= where.line;
}

static void add_latest_globals(std::vector<tree> &declarations, position where, size_t most)
{
    const std::vector<tree> &globals = file_scope_variables();
    static std::vector<position> places;
    while (places.size() < globals.size())
        places.push_back(position_at(DECL_SOURCE_LOCATION(globals[places.size()])));
    size_t first = globals.size();
    for (size_t count = 0; first > 0 && count < most; first--)
        count += precedes(places[first - 1], where);
    for (size_t index = first; index < globals.size(); index++)
        if (precedes(places[index], where))
            declarations.push_back(globals[index]);
}

std::vector<variable_id> names_in_scope(position where, size_t most_globals)
{
    std::vector<tree> declarations = visible_declarations();
    add_latest_globals(declarations, where, most_globals);
    std::set<tree> names;
    std::vector<variable_id> found;
    for (tree declaration : declarations) {
        if (!precedes(position_at(DECL_SOURCE_LOCATION(declaration)), where) ||
            !names.insert(DECL_NAME(declaration)).second)
            continue;
        bool is_data = VAR_P(declaration) || TREE_CODE(declaration) == PARM_DECL;
        if (!is_data || DECL_HAS_VALUE_EXPR_P(declaration))
            continue;
        variable_id variable = variable_for(declaration);
        found.push_back(variable ? variable : address_of(declaration));
    }
    return found;
}

} // namespace vouch
