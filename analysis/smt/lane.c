#include "analysis/smt/lane.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "analysis/smt/gates.h"

/* Z3 does not count the work of building terms, or of starting a check. */
enum {
    WORK_PER_TERM = 12,
    WORK_PER_CHECK = 150,
    /* All that taking in a term or a gate costs, counted or not. */
    INTAKE_PER_TERM = 40,
    INTAKE_PER_GATE = 12,
    WORK_PER_WHOLE_CHECK = 3000
};

struct smt {
    Z3_context context;
    Z3_tactic whole;
    uint64_t counted; /* Z3's resource count, as last read */
};

struct scope {
    term_id conjunct;
    uint32_t first_term;
};

struct lane {
    struct smt *smt;
    struct terms *terms;
    enum lane_kind kind;
    const struct encoding *encoding;
    void *encoder;
    Z3_solver solver;
    Z3_model model;
    GArray *scopes;   /* one for each asserted conjunct */
    GArray *declared; /* the terms whose side constraints are asserted */
    struct term_map is_declared, is_weighed;
    GArray *proxies; /* of Z3_ast: one for each assumption */
};

struct smt *smt_new(void)
{
    return g_new0(struct smt, 1);
}

void smt_free(struct smt *smt)
{
    if (smt && smt->whole)
        Z3_tactic_dec_ref(smt->context, smt->whole);
    if (smt && smt->context)
        Z3_del_context(smt->context);
    g_free(smt);
}

static void start_z3(struct smt *smt)
{
    Z3_config config = Z3_mk_config();
    smt->context = Z3_mk_context(config);
    Z3_del_config(config);
    /* Without a handler a failed call returns instead of exiting, and the answer is unknown. */
    Z3_set_error_handler(smt->context, NULL);
}

static Z3_tactic named_tactic(Z3_context context, const char *name)
{
    Z3_tactic tactic = Z3_mk_tactic(context, name);
    Z3_tactic_inc_ref(context, tactic);
    return tactic;
}

/* Takes over both tactics. */
static Z3_tactic in_sequence(Z3_context context, Z3_tactic first, Z3_tactic second)
{
    Z3_tactic both = Z3_tactic_and_then(context, first, second);
    Z3_tactic_inc_ref(context, both);
    Z3_tactic_dec_ref(context, first);
    Z3_tactic_dec_ref(context, second);
    return both;
}

/* Multiplies products out, which settles polynomial identities without blasting them. */
static Z3_tactic expanding_tactic(Z3_context context)
{
    Z3_params parameters = Z3_mk_params(context);
    Z3_params_inc_ref(context, parameters);
    Z3_params_set_bool(context, parameters, Z3_mk_string_symbol(context, "som"), true);
    Z3_tactic plain = named_tactic(context, "simplify");
    Z3_tactic tactic = Z3_tactic_using_params(context, plain, parameters);
    Z3_tactic_inc_ref(context, tactic);
    Z3_tactic_dec_ref(context, plain);
    Z3_params_dec_ref(context, parameters);
    return tactic;
}

static Z3_tactic whole_tactic(struct smt *smt)
{
    static const char *const steps[] = {
        "fpa2bv", "simplify",       "propagate-values", "solve-eqs", "elim-uncnstr",
        NULL,     "max-bv-sharing", "ackermannize_bv",  "bit-blast", "sat"};
    Z3_context context = smt->context;
    if (smt->whole)
        return smt->whole;
    smt->whole = named_tactic(context, "simplify");
    for (size_t index = 0; index < G_N_ELEMENTS(steps); index++)
        smt->whole = in_sequence(context, smt->whole,
                                 steps[index] ? named_tactic(context, steps[index])
                                              : expanding_tactic(context));
    return smt->whole;
}

static Z3_solver make_solver(struct smt *smt, enum lane_kind kind)
{
    Z3_context context = smt->context;
    if (kind == LANE_INTEGERS)
        return Z3_mk_simple_solver(context);
    if (kind == LANE_BIT_VECTORS)
        return Z3_mk_solver_for_logic(context, Z3_mk_string_symbol(context, "QF_FD"));
    return Z3_mk_solver_from_tactic(context, whole_tactic(smt));
}

struct lane *lane_new(struct smt *smt, struct terms *terms, enum lane_kind kind)
{
    if (!smt->context)
        start_z3(smt);
    struct lane *lane = g_new0(struct lane, 1);
    lane->smt = smt;
    lane->terms = terms;
    lane->kind = kind;
    lane->encoding = kind == LANE_INTEGERS ? &integer_encoding : &bit_vector_encoding;
    lane->encoder = lane->encoding->create(smt->context, terms);
    lane->solver = make_solver(smt, kind);
    Z3_solver_inc_ref(smt->context, lane->solver);
    lane->scopes = g_array_new(FALSE, FALSE, sizeof(struct scope));
    lane->declared = term_array_new();
    lane->proxies = g_array_new(FALSE, FALSE, sizeof(Z3_ast));
    return lane;
}

static void drop_model(struct lane *lane)
{
    if (lane->model)
        Z3_model_dec_ref(lane->smt->context, lane->model);
    lane->model = NULL;
}

void lane_free(struct lane *lane)
{
    if (!lane)
        return;
    drop_model(lane);
    Z3_solver_dec_ref(lane->smt->context, lane->solver);
    lane->encoding->destroy(lane->encoder);
    g_array_unref(lane->scopes);
    g_array_unref(lane->declared);
    g_array_unref(lane->proxies);
    term_map_release(&lane->is_declared);
    term_map_release(&lane->is_weighed);
    g_free(lane);
}

static void assert_formula(struct lane *lane, Z3_ast formula)
{
    if (formula)
        Z3_solver_assert(lane->smt->context, lane->solver, formula);
}

static Z3_ast declare(struct lane *lane, term_id term)
{
    guint first = lane->declared->len;
    term_collect(lane->terms, term, &lane->is_declared, lane->declared);
    guint end = lane->declared->len;
    for (guint index = first; index < end; index++)
        assert_formula(lane,
                       lane->encoding->define(lane->encoder, term_array_at(lane->declared, index)));
    for (guint index = first; index < end; index++) {
        term_id part = term_array_at(lane->declared, index);
        if (lane->encoding->is_opaque(lane->terms, part))
            assert_formula(lane, declare(lane, opaque_facts(lane->terms, part)));
    }
    return lane->encoding->translation(lane->encoder, term);
}

static void open_scope(struct lane *lane, term_id conjunct)
{
    struct scope scope = {.conjunct = conjunct, .first_term = lane->declared->len};
    g_array_append_val(lane->scopes, scope);
    Z3_solver_push(lane->smt->context, lane->solver);
}

static void keep_scopes(struct lane *lane, guint count)
{
    if (count == lane->scopes->len)
        return;
    guint first = g_array_index(lane->scopes, struct scope, count).first_term;
    for (guint index = first; index < lane->declared->len; index++)
        term_map_set(&lane->is_declared, term_array_at(lane->declared, index), 0);
    g_array_set_size(lane->declared, first);
    Z3_solver_pop(lane->smt->context, lane->solver, lane->scopes->len - count);
    g_array_set_size(lane->scopes, count);
}

static uint64_t weigh(struct lane *lane, term_id term)
{
    if (!term || term_map_get(&lane->is_weighed, term) ||
        (lane->kind != LANE_WHOLE && term_map_get(&lane->is_declared, term)))
        return 0;
    term_map_set(&lane->is_weighed, term, 1);
    uint64_t work = lane->kind == LANE_INTEGERS
                        ? INTAKE_PER_TERM
                        : WORK_PER_TERM + INTAKE_PER_GATE * gate_count(lane->terms, term);
    for (int index = 0; index < 3; index++)
        work += weigh(lane, term_get(lane->terms, term).operands[index]);
    return work;
}

uint64_t lane_intake(struct lane *lane, const struct query *query)
{
    uint64_t work = 0;
    term_map_clear(&lane->is_weighed);
    for (uint32_t index = 0; index < query->count; index++)
        work += weigh(lane, query->conjuncts[index]);
    for (uint32_t index = 0; index < query->assumption_count; index++)
        work += weigh(lane, query->assumptions[index]);
    return work;
}

/* Returns how many terms were new. */
static uint32_t assert_query(struct lane *lane, const struct query *query)
{
    Z3_context context = lane->smt->context;
    guint shared = 0;
    while (shared < MIN(lane->scopes->len, query->count) &&
           g_array_index(lane->scopes, struct scope, shared).conjunct == query->conjuncts[shared])
        shared++;
    keep_scopes(lane, shared);
    guint known = lane->declared->len;
    for (guint index = shared; index < query->count; index++) {
        open_scope(lane, query->conjuncts[index]);
        assert_formula(lane, declare(lane, query->conjuncts[index]));
    }
    g_array_set_size(lane->proxies, 0);
    if (query->assumption_count)
        open_scope(lane, NO_TERM);
    for (guint index = 0; index < query->assumption_count; index++) {
        Z3_ast assumption = declare(lane, query->assumptions[index]);
        if (lane->kind != LANE_WHOLE) {
            Z3_ast proxy = Z3_mk_fresh_const(context, "p", Z3_mk_bool_sort(context));
            g_array_append_val(lane->proxies, proxy);
            assumption = Z3_mk_implies(context, proxy, assumption);
        }
        assert_formula(lane, assumption);
    }
    return lane->declared->len - known;
}

uint64_t z3_resource_count(Z3_context context, Z3_solver solver)
{
    Z3_stats statistics = Z3_solver_get_statistics(context, solver);
    Z3_stats_inc_ref(context, statistics);
    uint64_t count = 0;
    for (unsigned index = Z3_stats_size(context, statistics); index-- > 0;) {
        if (strcmp(Z3_stats_get_key(context, statistics, index), "rlimit count") != 0)
            continue;
        count = Z3_stats_is_uint(context, statistics, index)
                    ? Z3_stats_get_uint_value(context, statistics, index)
                    : (uint64_t)Z3_stats_get_double_value(context, statistics, index);
        break;
    }
    Z3_stats_dec_ref(context, statistics);
    return count;
}

static uint64_t work_since_last_reading(struct lane *lane)
{
    uint64_t before = lane->smt->counted;
    uint64_t count = z3_resource_count(lane->smt->context, lane->solver);
    lane->smt->counted = count ? count : before;
    return (uint32_t)(lane->smt->counted - before);
}

/* Setting the limit on the context is far cheaper than setting it on the solver. */
void z3_set_limit(Z3_context context, uint64_t limit)
{
    char digits[24];
    g_snprintf(digits, sizeof digits, "%" PRIu64, CLAMP(limit, 1, (uint64_t)G_MAXINT32));
    Z3_update_param_value(context, "rlimit", digits);
}

enum answer lane_check(struct lane *lane, const struct query *query, uint64_t limit,
                       uint64_t *spent)
{
    Z3_context context = lane->smt->context;
    drop_model(lane);
    *spent += (uint64_t)assert_query(lane, query) * WORK_PER_TERM;
    *spent += lane->kind == LANE_WHOLE ? WORK_PER_WHOLE_CHECK : WORK_PER_CHECK;
    z3_set_limit(context, limit);
    Z3_lbool result = Z3_solver_check_assumptions(context, lane->solver, lane->proxies->len,
                                                  (Z3_ast *)(void *)lane->proxies->data);
    *spent += work_since_last_reading(lane);
    if (result == Z3_L_FALSE)
        return ANSWER_UNSATISFIABLE;
    lane->model = result == Z3_L_TRUE ? Z3_solver_get_model(context, lane->solver) : NULL;
    if (!lane->model)
        return ANSWER_UNKNOWN;
    Z3_model_inc_ref(context, lane->model);
    return ANSWER_SATISFIABLE;
}

void lane_core(struct lane *lane, const struct query *query, GArray *core)
{
    Z3_context context = lane->smt->context;
    if (!lane->proxies->len) {
        g_array_append_vals(core, query->assumptions, query->assumption_count);
        return;
    }
    Z3_ast_vector members = Z3_solver_get_unsat_core(context, lane->solver);
    Z3_ast_vector_inc_ref(context, members);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    for (unsigned index = 0; index < Z3_ast_vector_size(context, members); index++)
        g_hash_table_add(needed, Z3_ast_vector_get(context, members, index));
    for (guint index = 0; index < lane->proxies->len; index++)
        if (g_hash_table_contains(needed, g_array_index(lane->proxies, Z3_ast, index)))
            term_array_add(core, query->assumptions[index]);
    Z3_ast_vector_dec_ref(context, members);
}

const GArray *lane_terms(const struct lane *lane)
{
    return lane->declared;
}

static wide_bits numeral_value(Z3_context context, Z3_ast numeral)
{
    int64_t small;
    if (Z3_get_numeral_int64(context, numeral, &small))
        return (wide_bits)(wide_signed)small;
    const char *digits = Z3_get_numeral_string(context, numeral);
    wide_bits value = 0;
    for (const char *digit = digits + (*digits == '-'); g_ascii_isdigit(*digit); digit++)
        value = value * 10 + (wide_bits)(*digit - '0');
    return *digits == '-' ? -value : value;
}

wide_bits lane_value(struct lane *lane, term_id leaf)
{
    Z3_context context = lane->smt->context;
    if (!term_map_get(&lane->is_declared, leaf))
        return 0;
    Z3_ast formula = lane->encoding->translation(lane->encoder, leaf);
    Z3_app application = Z3_to_app(context, formula);
    Z3_ast value = NULL;
    if (Z3_get_app_num_args(context, application) == 0)
        value =
            Z3_model_get_const_interp(context, lane->model, Z3_get_app_decl(context, application));
    else
        Z3_model_eval(context, lane->model, formula, true, &value);
    if (!value)
        return 0;
    uint32_t width = term_width(lane->terms, leaf);
    if (width == 1)
        return Z3_get_bool_value(context, value) == Z3_L_TRUE;
    return Z3_is_numeral_ast(context, value) ? numeral_value(context, value) & wide_mask(width) : 0;
}
