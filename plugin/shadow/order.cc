#include "plugin/shadow/order.h"

#include "plugin/shadow/markers.h"
#include "plugin/shadow/symbols.h"

#include "calls.h"
#include "tree-iterator.h"

namespace vouch
{

struct by_declaration {
    bool operator()(tree left, tree right) const
    {
        return DECL_UID(left) < DECL_UID(right);
    }
};

/* Named variables, and whether anything behind a pointer is among them. */
struct footprint {
    std::set<tree, by_declaration> variables;
    bool has_memory = false;
};

struct effects {
    footprint reads, writes;
    bool calls = false;
    bool runs_outside = false; /* may read and write every global and all memory */
    std::set<tree, by_declaration> callees;
};

static std::map<tree, effects> summaries;

template <typename visitor> static void for_each_part(tree node, visitor visit)
{
    if (TREE_CODE(node) == STATEMENT_LIST) {
        for (tree_stmt_iterator item = tsi_start(node); !tsi_end_p(item); tsi_next(&item))
            visit(tsi_stmt(item));
    } else if (TREE_CODE(node) == CONSTRUCTOR) {
        for (unsigned index = 0; index < CONSTRUCTOR_NELTS(node); index++)
            visit(CONSTRUCTOR_ELT(node, index)->value);
    } else if (TREE_CODE(node) == DECL_EXPR) {
        tree declared = DECL_EXPR_DECL(node);
        if (VAR_P(declared) && !is_global_var(declared) && DECL_INITIAL(declared))
            visit(DECL_INITIAL(declared));
    } else if (TREE_CODE(node) == BIND_EXPR) {
        visit(BIND_EXPR_BODY(node));
    } else if (EXPR_P(node)) {
        for (int index = 0; index < TREE_OPERAND_LENGTH(node); index++)
            if (TREE_OPERAND(node, index))
                visit(TREE_OPERAND(node, index));
    }
}

static bool is_write(tree node)
{
    tree_code code = TREE_CODE(node);
    return code == MODIFY_EXPR || code == INIT_EXPR || code == PREINCREMENT_EXPR ||
           code == PREDECREMENT_EXPR || code == POSTINCREMENT_EXPR || code == POSTDECREMENT_EXPR;
}

static bool is_call(tree node)
{
    return TREE_CODE(node) == CALL_EXPR && !marker_kind_of(node);
}

bool acts(tree expression)
{
    static std::unordered_map<tree, bool> known;
    if (!EXPR_P(expression) && TREE_CODE(expression) != CONSTRUCTOR)
        return TREE_CODE(expression) == STATEMENT_LIST;
    if (is_write(expression) || is_call(expression) || TREE_CODE(expression) == ASM_EXPR ||
        TREE_CODE(expression) == VA_ARG_EXPR)
        return true;
    auto found = known.find(expression);
    if (found != known.end())
        return found->second;
    bool result = false;
    for_each_part(expression, [&](tree part) { result = result || acts(part); });
    return known[expression] = result;
}

bool has_conditional_part(tree expression)
{
    tree_code code = TREE_CODE(expression);
    bool result = code == COND_EXPR || code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR ||
                  code == BIND_EXPR;
    /* The parser leaves `a, 1` of `a || 1` and of `a ? 1 : 1`. */
    result |= code == COMPOUND_EXPR && TREE_CONSTANT(unwrapped(TREE_OPERAND(expression, 1)));
    for_each_part(expression, [&](tree part) { result = result || has_conditional_part(part); });
    return result;
}

static bool is_variable(tree node)
{
    return VAR_P(node) || TREE_CODE(node) == PARM_DECL;
}

/* The subscripts and the pointer that locate a reference; and what it is part of. */
static tree locating_parts(tree *reference, std::vector<tree *> &parts)
{
    for (; handled_component_p(*reference); reference = &TREE_OPERAND(*reference, 0))
        if (TREE_CODE(*reference) == ARRAY_REF)
            parts.insert(parts.begin(), &TREE_OPERAND(*reference, 1));
    if (REFERENCE_CLASS_P(*reference))
        parts.insert(parts.begin(), &TREE_OPERAND(*reference, 0));
    else if (TREE_CODE(*reference) == CALL_EXPR)
        parts.insert(parts.begin(), reference);
    return *reference;
}

/* Collects the effects of a tree, apart from those of the functions that it calls. */
struct collector {
    const std::set<tree> &evaluated;
    effects found = {};
    std::set<tree> seen = {};

    void reference(tree whole, footprint *into)
    {
        std::vector<tree *> parts;
        tree base = locating_parts(&whole, parts);
        for (tree *part : parts)
            visit(*part);
        if (is_variable(base) && into && !(TREE_READONLY(base) && into == &found.reads))
            into->variables.insert(base);
        else if (REFERENCE_CLASS_P(base) && into)
            into->has_memory = true;
        else if (!REFERENCE_CLASS_P(base) && !DECL_P(base))
            visit(base);
    }

    /* The library touches only what its arguments point to. */
    void library_call(tree call, tree callee)
    {
        bool only_reads = DECL_PURE_P(callee) || DECL_IS_MALLOC(callee);
        for (int index = 0; index < call_expr_nargs(call); index++) {
            tree argument = CALL_EXPR_ARG(call, index), type = TREE_TYPE(argument);
            if (!POINTER_TYPE_P(type))
                continue;
            found.reads.has_memory = true;
            found.runs_outside |= TREE_CODE(TREE_TYPE(type)) == FUNCTION_TYPE;
            found.writes.has_memory |= !only_reads && !TYPE_READONLY(TREE_TYPE(type));
        }
    }

    void call(tree node)
    {
        tree callee = get_callee_fndecl(node);
        const char *name = callee ? name_of(callee) : "";
        int flags = call_expr_flags(node);
        if (callee && has_body(callee) && !DECL_WEAK(callee))
            found.callees.insert(callee);
        else if (!CALL_EXPR_FN(node) || (flags & (ECF_CONST | ECF_NORETURN)) ||
                 g_str_has_prefix(name, "__VERIFIER_") || g_str_has_prefix(name, "nondet_") ||
                 g_str_has_prefix(name, "__vouch_"))
            return;
        else if (callee && (is_library_function(callee) || (flags & (ECF_PURE | ECF_MALLOC))))
            library_call(node, callee);
        else if (callee)
            found.runs_outside = true;
        else
            found.runs_outside = found.writes.has_memory = true;
    }

    void visit(tree node)
    {
        if (is_variable(node) || REFERENCE_CLASS_P(node))
            return reference(node, &found.reads);
        if (TREE_CODE(node) == SAVE_EXPR && (evaluated.count(node) || !seen.insert(node).second))
            return;
        if (TREE_CODE(node) == ADDR_EXPR)
            return reference(TREE_OPERAND(node, 0), NULL);
        if (is_write(node)) {
            reference(TREE_OPERAND(node, 0), &found.writes);
            return visit(TREE_OPERAND(node, 1));
        }
        if (is_call(node))
            call(node);
        found.calls |= is_call(node) || TREE_CODE(node) == BIND_EXPR;
        found.runs_outside |= TREE_CODE(node) == ASM_EXPR;
        found.writes.has_memory |= TREE_CODE(node) == VA_ARG_EXPR;
        for_each_part(node, [this](tree part) { visit(part); });
    }
};

static bool absorb(footprint &into, const footprint &from)
{
    size_t before = into.variables.size() + into.has_memory;
    into.variables.insert(from.variables.begin(), from.variables.end());
    into.has_memory |= from.has_memory;
    return into.variables.size() + into.has_memory != before;
}

static bool absorb_callees(effects &into)
{
    bool has_grown = false;
    for (tree callee : into.callees) {
        const effects &from = summaries[body_of(callee)];
        if (&from == &into)
            continue;
        has_grown |= absorb(into.reads, from.reads);
        has_grown |= absorb(into.writes, from.writes);
        has_grown |= from.runs_outside && !into.runs_outside;
        into.runs_outside |= from.runs_outside;
    }
    return has_grown;
}

static void forget_locals(footprint &accessed)
{
    for (auto item = accessed.variables.begin(); item != accessed.variables.end();)
        item = is_global_var(*item) ? std::next(item) : accessed.variables.erase(item);
}

void summarise_effects(const std::vector<tree> &functions)
{
    const std::set<tree> none;
    for (tree function : functions) {
        collector body = {none};
        body.visit(body_of(function));
        forget_locals(body.found.reads);
        forget_locals(body.found.writes);
        summaries[body_of(function)] = body.found;
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (tree function : functions)
            has_grown |= absorb_callees(summaries[body_of(function)]);
    }
}

static bool is_in_memory(tree variable)
{
    return TREE_ADDRESSABLE(variable) || (is_global_var(variable) && TREE_PUBLIC(variable) &&
                                          AGGREGATE_TYPE_P(TREE_TYPE(variable)));
}

static bool may_write(const effects &writer, tree variable)
{
    return writer.writes.variables.count(variable) ||
           (writer.runs_outside && is_global_var(variable)) ||
           ((writer.writes.has_memory || writer.runs_outside) && is_in_memory(variable));
}

static bool may_write_memory(const effects &writer)
{
    const auto &written = writer.writes.variables;
    return writer.writes.has_memory || writer.runs_outside ||
           std::any_of(written.begin(), written.end(), is_in_memory);
}

/* Adds to `clash` the part of `accessed` that the writer may change. Without a call, a clash is
   undefined behaviour and not a matter of order, so only a plain one counts. */
static void add_clash(const effects &writer, const footprint &accessed, footprint &clash)
{
    for (tree variable : accessed.variables)
        if (writer.calls
                ? may_write(writer, variable)
                : writer.writes.variables.count(variable) && is_scalar_type(TREE_TYPE(variable)))
            clash.variables.insert(variable);
    clash.has_memory |= writer.calls && accessed.has_memory && may_write_memory(writer);
}

static bool is_empty(const footprint &accessed)
{
    return accessed.variables.empty() && !accessed.has_memory;
}

/* Finds the reads that the writer may change. False if one of them cannot be repeated. */
static bool find_reads(tree node, const effects &writer, const std::set<tree> &evaluated,
                       std::vector<tree> &reads)
{
    bool is_repeatable = true;
    if (TREE_CODE(node) == SAVE_EXPR)
        return evaluated.count(node);
    bool is_address = TREE_CODE(node) == ADDR_EXPR;
    if (!is_address && !is_variable(node) && !REFERENCE_CLASS_P(node)) {
        for_each_part(
            node, [&](tree part) { is_repeatable &= find_reads(part, writer, evaluated, reads); });
        return is_repeatable && TREE_CODE(node) != COMPOUND_LITERAL_EXPR;
    }
    std::vector<tree *> parts;
    tree base = locating_parts(is_address ? &TREE_OPERAND(node, 0) : &node, parts);
    for (tree *part : parts)
        is_repeatable &= find_reads(*part, writer, evaluated, reads);
    if (is_address || !(is_variable(base) ? may_write(writer, base) : may_write_memory(writer)))
        return is_repeatable;
    if (!TREE_THIS_VOLATILE(node) && std::find(reads.begin(), reads.end(), node) == reads.end())
        reads.push_back(node);
    return is_repeatable && is_scalar_type(TREE_TYPE(node));
}

static std::vector<tree *> unsequenced_operands(tree &expression)
{
    std::vector<tree *> operands;
    if (BINARY_CLASS_P(expression) || COMPARISON_CLASS_P(expression)) {
        operands = {&TREE_OPERAND(expression, 0), &TREE_OPERAND(expression, 1)};
    } else if (is_call(expression) && CALL_EXPR_FN(expression)) {
        for (int index = 0; index < call_expr_nargs(expression); index++)
            operands.push_back(&CALL_EXPR_ARG(expression, index));
        if (arguments_are_evaluated_last_first())
            std::reverse(operands.begin(), operands.end());
        operands.insert(operands.begin(), &CALL_EXPR_FN(expression));
    } else if (is_write(expression) || TREE_CODE(expression) == ADDR_EXPR) {
        locating_parts(&TREE_OPERAND(expression, 0), operands);
        if (TREE_CODE(expression) == MODIFY_EXPR)
            operands.push_back(&TREE_OPERAND(expression, 1));
    } else if (handled_component_p(expression)) {
        locating_parts(&expression, operands);
    }
    for (tree *&operand : operands)
        operand = under_wrappers(operand);
    return operands;
}

static void blur(const footprint &clash, order_plan &plan)
{
    plan.blurs_state = clash.has_memory;
    for (tree variable : clash.variables)
        if (is_scalar_type(TREE_TYPE(variable)))
            plan.blurred_variables.push_back(variable);
        else
            plan.blurs_state = true;
}

order_plan plan_order(tree expression, const std::set<tree> &evaluated)
{
    order_plan plan = {};
    std::vector<tree *> operands = unsequenced_operands(expression);
    for (tree *operand : operands)
        if (operands.size() > 1 && acts(*operand) && !evaluated.count(*operand))
            plan.acting.push_back(operand);
    if (plan.acting.empty())
        return plan;
    std::map<tree *, effects> effects_of;
    for (tree *operand : operands) {
        collector walk = {evaluated};
        walk.visit(*operand);
        absorb_callees(walk.found);
        effects_of[operand] = walk.found;
    }
    footprint clash, all_shared;
    for (tree *writer : plan.acting)
        for (tree *other : operands) {
            footprint shared;
            if (other == writer)
                continue;
            add_clash(effects_of[writer], effects_of[other].reads, shared);
            add_clash(effects_of[writer], effects_of[other].writes, shared);
            absorb(all_shared, shared);
            std::vector<tree> reads = plan.repeated_reads;
            if (!is_empty(shared) && plan.acting.size() == 1 && !has_conditional_part(*other) &&
                find_reads(*other, effects_of[writer], evaluated, reads))
                plan.repeated_reads = reads;
            else
                absorb(clash, shared);
        }
    if (is_empty(clash) && plan.repeated_reads.empty())
        plan.acting.clear();
    if (is_empty(clash))
        return plan;
    blur(all_shared, plan);
    plan.repeated_reads.clear();
    for (tree *operand : operands)
        if (!acts(*operand) && !is_empty(effects_of[operand].reads))
            plan.acting.push_back(operand);
    return plan;
}

} // namespace vouch
