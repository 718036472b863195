#include "analysis/smt/logic.h"

#include "analysis/smt/encoding.h"

enum {
    WORK_PER_FACT = 30,
    WORK_PER_CHECK = 300,
    MOST_ARGUMENTS = 16,
    /* Nonlinear arithmetic can ignore the resource limit. This is far beyond what that allows. */
    BACKSTOP_MILLISECONDS = 8000
};

struct logic {
    Z3_context context;
    Z3_sort integer, truth;
    expression truths[2];
    uint64_t counted;
    bool met_clock;
};

struct prover {
    struct logic *logic;
    Z3_solver solver;
    uint64_t uncharged;
    GPtrArray *core; /* NULL unless evidence is kept */
    Z3_model model;
};

#define AST(value) ((Z3_ast)(value))
#define PAIR(left, right)                                                                          \
    2, (Z3_ast[])                                                                                  \
    {                                                                                              \
        AST(left), AST(right)                                                                      \
    }

struct logic *logic_new(void)
{
    Z3_config config = Z3_mk_config();
    Z3_context context = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(context, NULL);
    struct logic *logic = g_new(struct logic, 1);
    *logic = (struct logic){
        context, Z3_mk_int_sort(context), Z3_mk_bool_sort(context),
        .truths = {(expression)Z3_mk_false(context), (expression)Z3_mk_true(context)}};
    return logic;
}

bool logic_met_clock(const struct logic *logic)
{
    return logic->met_clock;
}

void logic_free(struct logic *logic)
{
    Z3_del_context(logic->context);
    g_free(logic);
}

static expression simplified(struct logic *logic, Z3_ast term)
{
    return (expression)Z3_simplify(logic->context, term);
}

expression logic_number(struct logic *logic, wide_signed value)
{
    if (value == (int64_t)value)
        return (expression)Z3_mk_int64(logic->context, (int64_t)value, logic->integer);
    char digits[48] = "";
    char *first = digits + sizeof digits - 1;
    for (wide_bits rest = value < 0 ? -(wide_bits)value : (wide_bits)value; rest; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (value < 0)
        *--first = '-';
    return (expression)Z3_mk_numeral(logic->context, first, logic->integer);
}

expression logic_power(struct logic *logic, uint32_t exponent)
{
    if (exponent < 127)
        return logic_number(logic, (wide_signed)1 << exponent);
    return simplified(logic, Z3_mk_mul(logic->context, PAIR(logic_power(logic, exponent - 2),
                                                            logic_number(logic, 4))));
}

expression logic_truth(struct logic *logic, bool value)
{
    return logic->truths[value];
}

expression logic_fresh(struct logic *logic, bool is_truth)
{
    return (expression)Z3_mk_fresh_const(logic->context, "v",
                                         is_truth ? logic->truth : logic->integer);
}

expression logic_apply(struct logic *logic, const char *name, uint32_t number, bool is_truth,
                       uint32_t count, const expression *arguments)
{
    Z3_sort domain[MOST_ARGUMENTS];
    Z3_ast operands[MOST_ARGUMENTS];
    for (uint32_t index = 0; index < count; index++) {
        domain[index] = logic->integer;
        operands[index] = AST(arguments[index]);
    }
    g_autofree char *whole = g_strdup_printf("%s.%u", name, number);
    Z3_func_decl function =
        Z3_mk_func_decl(logic->context, Z3_mk_string_symbol(logic->context, whole), count, domain,
                        is_truth ? logic->truth : logic->integer);
    return (expression)Z3_mk_app(logic->context, function, count, operands);
}

bool logic_is_number(struct logic *logic, expression number, int64_t *value)
{
    return Z3_get_ast_kind(logic->context, AST(number)) == Z3_NUMERAL_AST &&
           Z3_get_numeral_int64(logic->context, AST(number), value);
}

bool logic_is_wide_number(struct logic *logic, expression number, wide_signed *value)
{
    if (!number || Z3_get_ast_kind(logic->context, AST(number)) != Z3_NUMERAL_AST)
        return false;
    const char *digit = Z3_get_numeral_string(logic->context, AST(number));
    int sign = *digit == '-' ? -1 : 1;
    for (*value = 0, digit += sign < 0; *digit; digit++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, sign * (*digit - '0'), value))
            return false;
    return true;
}

bool logic_is_truth(struct logic *logic, expression any)
{
    return Z3_get_sort(logic->context, AST(any)) == logic->truth;
}

static uint32_t operand_count(struct logic *logic, expression any)
{
    bool is_application = Z3_get_ast_kind(logic->context, AST(any)) == Z3_APP_AST;
    return is_application ? Z3_get_app_num_args(logic->context, Z3_to_app(logic->context, AST(any)))
                          : 0;
}

bool logic_is_atom(struct logic *logic, expression any)
{
    return Z3_get_ast_kind(logic->context, AST(any)) != Z3_QUANTIFIER_AST &&
           !operand_count(logic, any);
}

bool logic_mentions(struct logic *logic, expression whole, expression part)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_hash_table_add(seen, whole);
    g_ptr_array_add(pending, whole);
    for (guint next = 0; next < pending->len; next++)
        for (uint32_t index = operand_count(logic, pending->pdata[next]); index-- > 0;) {
            Z3_ast operand = Z3_get_app_arg(logic->context,
                                            Z3_to_app(logic->context, pending->pdata[next]), index);
            if (g_hash_table_add(seen, operand))
                g_ptr_array_add(pending, operand);
        }
    return g_hash_table_contains(seen, part);
}

static bool are_numbers(struct logic *logic, expression left, expression right, int64_t values[2])
{
    return logic_is_number(logic, left, &values[0]) && logic_is_number(logic, right, &values[1]);
}

static bool is_number(struct logic *logic, expression number, int64_t wanted)
{
    int64_t value;
    return logic_is_number(logic, number, &value) && value == wanted;
}

expression logic_add(struct logic *logic, expression left, expression right)
{
    int64_t values[2];
    if (are_numbers(logic, left, right, values))
        return logic_number(logic, (wide_signed)values[0] + values[1]);
    return is_number(logic, right, 0)  ? left
           : is_number(logic, left, 0) ? right
                                       : (expression)Z3_mk_add(logic->context, PAIR(left, right));
}

expression logic_subtract(struct logic *logic, expression left, expression right)
{
    int64_t values[2];
    if (are_numbers(logic, left, right, values))
        return logic_number(logic, (wide_signed)values[0] - values[1]);
    return is_number(logic, right, 0) ? left
                                      : (expression)Z3_mk_sub(logic->context, PAIR(left, right));
}

expression logic_multiply(struct logic *logic, expression left, expression right)
{
    int64_t values[2];
    if (are_numbers(logic, left, right, values))
        return logic_number(logic, (wide_signed)values[0] * values[1]);
    return is_number(logic, right, 1) ? left
                                      : (expression)Z3_mk_mul(logic->context, PAIR(left, right));
}

expression logic_divide(struct logic *logic, expression left, expression right)
{
    return is_number(logic, right, 1)
               ? left
               : (expression)Z3_mk_div(logic->context, AST(left), AST(right));
}

expression logic_modulo(struct logic *logic, expression left, expression right)
{
    return (expression)Z3_mk_mod(logic->context, AST(left), AST(right));
}

expression logic_equal(struct logic *logic, expression left, expression right)
{
    int64_t values[2];
    if (left == right || are_numbers(logic, left, right, values))
        return logic->truths[left == right];
    return (expression)Z3_mk_eq(logic->context, AST(left), AST(right));
}

expression logic_at_most(struct logic *logic, expression left, expression right)
{
    int64_t values[2] = {0};
    if (left == right || are_numbers(logic, left, right, values))
        return logic->truths[values[0] <= values[1]];
    return (expression)Z3_mk_le(logic->context, AST(left), AST(right));
}

expression logic_less(struct logic *logic, expression left, expression right)
{
    return logic_not(logic, logic_at_most(logic, right, left));
}

expression logic_not(struct logic *logic, expression truth)
{
    if (truth == logic->truths[0] || truth == logic->truths[1])
        return logic->truths[truth == logic->truths[0]];
    return (expression)Z3_mk_not(logic->context, AST(truth));
}

static expression connect(struct logic *logic, bool is_or, expression left, expression right)
{
    if (left == logic->truths[is_or] || right == logic->truths[!is_or] || left == right)
        return left;
    if (right == logic->truths[is_or] || left == logic->truths[!is_or])
        return right;
    return (expression)(is_or ? Z3_mk_or : Z3_mk_and)(logic->context, PAIR(left, right));
}

expression logic_and(struct logic *logic, expression left, expression right)
{
    return connect(logic, false, left, right);
}

expression logic_or(struct logic *logic, expression left, expression right)
{
    return connect(logic, true, left, right);
}

expression logic_implies(struct logic *logic, expression premise, expression conclusion)
{
    return logic_or(logic, logic_not(logic, premise), conclusion);
}

expression logic_if(struct logic *logic, expression condition, expression then,
                    expression otherwise)
{
    if (condition == logic->truths[1] || then == otherwise)
        return then;
    if (condition == logic->truths[0])
        return otherwise;
    return (expression)Z3_mk_ite(logic->context, AST(condition), AST(then), AST(otherwise));
}

expression logic_for_all(struct logic *logic, uint32_t count, const expression *bound,
                         expression trigger, expression body)
{
    if (!count || body == logic->truths[0] || body == logic->truths[1])
        return body;
    Z3_app names[MOST_ARGUMENTS];
    for (uint32_t index = 0; index < count; index++)
        names[index] = Z3_to_app(logic->context, AST(bound[index]));
    Z3_pattern pattern =
        trigger ? Z3_mk_pattern(logic->context, 1, (Z3_ast[]){AST(trigger)}) : NULL;
    return (expression)Z3_mk_forall_const(logic->context, 1, count, names, trigger != NULL,
                                          &pattern, AST(body));
}

struct prover *prover_new(struct logic *logic, enum instantiation instantiation)
{
    Z3_context context = logic->context;
    struct prover *prover = g_new(struct prover, 1);
    *prover = (struct prover){logic, Z3_mk_simple_solver(context), .uncharged = WORK_PER_CHECK};
    Z3_solver_inc_ref(context, prover->solver);
    Z3_params parameters = Z3_mk_params(context);
    Z3_params_inc_ref(context, parameters);
    Z3_params_set_bool(context, parameters, Z3_mk_string_symbol(context, "auto_config"), false);
    Z3_params_set_bool(context, parameters, Z3_mk_string_symbol(context, "mbqi"),
                       instantiation == INSTANTIATE_BY_MODELS);
    Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "arith.solver"),
                       instantiation == INSTANTIATE_BY_MODELS ? 6 : 2);
    Z3_params_set_double(context, parameters, Z3_mk_string_symbol(context, "qi.eager_threshold"),
                         4);
    Z3_params_set_double(context, parameters, Z3_mk_string_symbol(context, "qi.lazy_threshold"),
                         12);
    Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "timeout"),
                       BACKSTOP_MILLISECONDS);
    Z3_solver_set_params(context, prover->solver, parameters);
    Z3_params_dec_ref(context, parameters);
    return prover;
}

void prover_free(struct prover *prover)
{
    if (prover->model)
        Z3_model_dec_ref(prover->logic->context, prover->model);
    g_clear_pointer(&prover->core, g_ptr_array_unref);
    Z3_solver_dec_ref(prover->logic->context, prover->solver);
    g_free(prover);
}

void prover_add(struct prover *prover, expression fact)
{
    Z3_solver_assert(prover->logic->context, prover->solver, AST(fact));
    prover->uncharged += WORK_PER_FACT;
}

void prover_keep_evidence(struct prover *prover)
{
    prover->core = g_ptr_array_new();
}

static void keep_evidence(struct prover *prover, Z3_lbool answer)
{
    Z3_context context = prover->logic->context;
    if (prover->model)
        Z3_model_dec_ref(context, prover->model);
    prover->model = answer == Z3_L_FALSE ? NULL : Z3_solver_get_model(context, prover->solver);
    if (prover->model)
        Z3_model_inc_ref(context, prover->model);
    g_ptr_array_set_size(prover->core, 0);
    if (answer != Z3_L_FALSE)
        return;
    Z3_ast_vector core = Z3_solver_get_unsat_core(context, prover->solver);
    for (unsigned index = 0; index < Z3_ast_vector_size(context, core); index++)
        g_ptr_array_add(prover->core, Z3_ast_vector_get(context, core, index));
}

const GPtrArray *prover_core(const struct prover *prover)
{
    return prover->core;
}

expression prover_value(const struct prover *prover, expression any)
{
    Z3_ast value = NULL;
    if (prover->model)
        Z3_model_eval(prover->logic->context, prover->model, AST(any), true, &value);
    return (expression)value;
}

char *prover_script(const struct prover *prover)
{
    return g_strdup(Z3_solver_to_string(prover->logic->context, prover->solver));
}

enum answer prover_check(struct prover *prover, expression extra, const GPtrArray *assumed,
                         uint64_t limit, struct budget *budget, expression *needed)
{
    struct logic *logic = prover->logic;
    Z3_context context = logic->context;
    if (!budget_left(budget))
        return ANSWER_UNKNOWN;
    Z3_solver_push(context, prover->solver);
    Z3_solver_assert(context, prover->solver, AST(extra));
    z3_set_limit(context, MIN(limit, budget_left(budget)));
    gint64 start = g_get_monotonic_time();
    Z3_lbool answer =
        Z3_solver_check_assumptions(context, prover->solver, assumed ? assumed->len : 0,
                                    assumed ? (const Z3_ast *)assumed->pdata : NULL);
    logic->met_clock |= (g_get_monotonic_time() - start) / 1000 + 1 >= BACKSTOP_MILLISECONDS;
    z3_set_limit(context, G_MAXINT32);
    if (needed && answer == Z3_L_FALSE) {
        Z3_ast_vector core = Z3_solver_get_unsat_core(context, prover->solver);
        *needed = Z3_ast_vector_size(context, core)
                      ? (expression)Z3_ast_vector_get(context, core, 0)
                      : NULL;
    }
    if (prover->core)
        keep_evidence(prover, answer);
    uint64_t count = MAX(z3_resource_count(context, prover->solver), logic->counted);
    budget_spend(budget, count - logic->counted + prover->uncharged + WORK_PER_CHECK);
    logic->counted = count;
    prover->uncharged = 0;
    Z3_solver_pop(context, prover->solver, 1);
    return answer == Z3_L_FALSE  ? ANSWER_UNSATISFIABLE
           : answer == Z3_L_TRUE ? ANSWER_SATISFIABLE
                                 : ANSWER_UNKNOWN;
}
