#include "analysis/smt/horn.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/smt/horn_lemma.h"

/* What Z3 does not count. */
enum {
    WORK_TO_START = 30000,
    WORK_PER_TERM = 60
};

struct relation {
    Z3_func_decl declaration;
    GArray *parameters;
};

struct horn {
    struct terms *terms;
    struct horn_settings settings;
    /* Its own: an interrupted Spacer leaves much behind, which goes with the context. */
    Z3_context context;
    Z3_fixedpoint engine;
    const struct encoding *encoding;
    void *encoder;
    GArray *relations;
    Z3_func_decl failure;
    struct term_map reads; /* each read of an array becomes a variable */
    struct term_map declared;
    uint64_t work;
};

static void configure(struct horn *horn)
{
    /* These would merge or narrow the relations, whose lemmas are wanted one by one. */
    static const char *const unwanted[] = {"xform.slice", "xform.inline_eager",
                                           "xform.inline_linear", "xform.subsumption_checker",
                                           "xform.compress_unbound"};
    Z3_context context = horn->context;
    Z3_params parameters = Z3_mk_params(context);
    Z3_params_inc_ref(context, parameters);
    Z3_params_set_symbol(context, parameters, Z3_mk_string_symbol(context, "engine"),
                         Z3_mk_string_symbol(context, "spacer"));
    for (size_t index = 0; index < G_N_ELEMENTS(unwanted); index++)
        Z3_params_set_bool(context, parameters, Z3_mk_string_symbol(context, unwanted[index]),
                           false);
    Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "spacer.random_seed"),
                       horn->settings.strategy);
    /* Two ways to combine the inequalities of a proof into a lemma. */
    Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "spacer.iuc.arith"),
                       horn->settings.strategy % 2);
    Z3_fixedpoint_set_params(context, horn->engine, parameters);
    Z3_params_dec_ref(context, parameters);
}

static Z3_func_decl declare_relation(struct horn *horn, guint count, const Z3_sort *sorts)
{
    Z3_func_decl declaration =
        Z3_mk_fresh_func_decl(horn->context, "r", count, sorts, Z3_mk_bool_sort(horn->context));
    Z3_fixedpoint_register_relation(horn->context, horn->engine, declaration);
    return declaration;
}

struct horn *horn_new(struct terms *terms, struct horn_settings settings)
{
    struct horn *horn = g_new0(struct horn, 1);
    horn->terms = terms;
    horn->settings = settings;
    Z3_config config = Z3_mk_config();
    horn->context = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(horn->context, NULL);
    horn->engine = Z3_mk_fixedpoint(horn->context);
    Z3_fixedpoint_inc_ref(horn->context, horn->engine);
    configure(horn);
    horn->encoding = settings.is_idealised ? &idealised_encoding : &integer_encoding;
    horn->encoder = horn->encoding->create(horn->context, terms);
    horn->relations = g_array_new(FALSE, FALSE, sizeof(struct relation));
    horn->failure = declare_relation(horn, 0, NULL);
    horn->work = WORK_TO_START;
    return horn;
}

void horn_free(struct horn *horn)
{
    if (!horn)
        return;
    FOR_EACH(struct relation, relation, horn->relations)
        g_array_unref(relation->parameters);
    g_array_unref(horn->relations);
    horn->encoding->destroy(horn->encoder);
    Z3_fixedpoint_dec_ref(horn->context, horn->engine);
    Z3_del_context(horn->context);
    term_map_release(&horn->reads);
    term_map_release(&horn->declared);
    g_free(horn);
}

uint32_t horn_add_relation(struct horn *horn, const GArray *parameters)
{
    g_autofree Z3_sort *sorts = g_new(Z3_sort, parameters->len);
    for (guint index = 0; index < parameters->len; index++)
        sorts[index] = term_width(horn->terms, term_array_at(parameters, index)) == 1
                           ? Z3_mk_bool_sort(horn->context)
                           : Z3_mk_int_sort(horn->context);
    struct relation relation = {declare_relation(horn, parameters->len, sorts), term_array_new()};
    g_array_append_vals(relation.parameters, parameters->data, parameters->len);
    g_array_append_val(horn->relations, relation);
    return horn->relations->len - 1;
}

static term_id without_reads(struct horn *horn, term_id term)
{
    struct terms *terms = horn->terms;
    if (!(term_get(terms, term).flags & TERM_HAS_SELECT))
        return term;
    struct term_map seen = {0};
    g_autoptr(GArray) parts = term_array_new();
    term_collect(terms, term, &seen, parts);
    term_map_release(&seen);
    FOR_EACH(term_id, part, parts)
        if (term_get(terms, *part).op == TERM_SELECT && !term_map_get(&horn->reads, *part))
            term_map_set(&horn->reads, *part, term_variable_like(terms, *part));
    return term_substitute(terms, term, &horn->reads);
}

/* The ends of a signed range only tempt Spacer into lemmas about them. */
static bool is_unbounded(const struct horn *horn, term_id term)
{
    return horn->settings.is_idealised && term_get(horn->terms, term).op == TERM_VARIABLE &&
           term_prefers_signed(horn->terms, term);
}

/* Adds to `body` the side constraints that the translation needs. */
static Z3_ast translate(struct horn *horn, term_id term, GPtrArray *body)
{
    g_autoptr(GArray) parts = term_array_new();
    term_collect(horn->terms, term, &horn->declared, parts);
    horn->work += (uint64_t)parts->len * WORK_PER_TERM;
    FOR_EACH(term_id, part, parts) {
        Z3_ast side = horn->encoding->define(horn->encoder, *part);
        if (side && !is_unbounded(horn, *part))
            g_ptr_array_add(body, side);
    }
    FOR_EACH(term_id, part, parts)
        if (horn->encoding->is_opaque(horn->terms, *part))
            g_ptr_array_add(body, translate(horn, opaque_facts(horn->terms, *part), body));
    return horn->encoding->translation(horn->encoder, term);
}

static Z3_ast translate_atom(struct horn *horn, const struct horn_atom *atom, GPtrArray *body)
{
    struct terms *terms = horn->terms;
    const struct relation *relation =
        &g_array_index(horn->relations, struct relation, atom->relation);
    g_autofree Z3_ast *arguments = g_new(Z3_ast, relation->parameters->len);
    for (guint index = 0; index < relation->parameters->len; index++) {
        term_id parameter = term_array_at(relation->parameters, index);
        term_id argument = without_reads(horn, atom->arguments[index]);
        arguments[index] = translate(horn, argument, body);
        if (term_width(terms, parameter) > 1)
            arguments[index] =
                integer_reading(horn->encoder, argument, term_prefers_signed(terms, parameter));
    }
    return Z3_mk_app(horn->context, relation->declaration, relation->parameters->len, arguments);
}

static bool is_relation(const struct horn *horn, Z3_func_decl declaration)
{
    FOR_EACH(struct relation, relation, horn->relations)
        if (relation->declaration == declaration)
            return true;
    return declaration == horn->failure;
}

static Z3_ast for_all(const struct horn *horn, Z3_ast formula)
{
    Z3_context context = horn->context;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    g_ptr_array_add(pending, formula);
    while (pending->len) {
        Z3_app part = Z3_to_app(context, g_ptr_array_steal_index(pending, pending->len - 1));
        if (!g_hash_table_add(seen, part))
            continue;
        unsigned count = Z3_get_app_num_args(context, part);
        for (unsigned index = 0; index < count; index++)
            g_ptr_array_add(pending, Z3_get_app_arg(context, part, index));
        Z3_func_decl declaration = Z3_get_app_decl(context, part);
        if (!count && Z3_get_decl_kind(context, declaration) == Z3_OP_UNINTERPRETED &&
            !is_relation(horn, declaration))
            g_ptr_array_add(constants, part);
    }
    if (!constants->len)
        return formula;
    return Z3_mk_forall_const(context, 0, constants->len, (Z3_app *)constants->pdata, 0, NULL,
                              formula);
}

void horn_add_clause(struct horn *horn, const struct horn_atom *premises, uint32_t premise_count,
                     term_id constraint, const struct horn_atom *head)
{
    Z3_context context = horn->context;
    g_autoptr(GPtrArray) body = g_ptr_array_new();
    term_map_clear(&horn->declared);
    for (uint32_t index = 0; index < premise_count; index++)
        g_ptr_array_add(body, translate_atom(horn, &premises[index], body));
    g_ptr_array_add(body, translate(horn, without_reads(horn, constraint), body));
    Z3_ast conclusion =
        head ? translate_atom(horn, head, body) : Z3_mk_app(context, horn->failure, 0, NULL);
    Z3_ast clause =
        Z3_mk_implies(context, Z3_mk_and(context, body->len, (Z3_ast *)body->pdata), conclusion);
    Z3_fixedpoint_add_rule(context, horn->engine, for_all(horn, clause), NULL);
}

/* Only a solver's statistics have the context's resource count. */
static uint64_t work_counted(Z3_context context)
{
    Z3_solver solver = Z3_mk_simple_solver(context);
    Z3_solver_inc_ref(context, solver);
    uint64_t count = z3_resource_count(context, solver);
    Z3_solver_dec_ref(context, solver);
    return count;
}

enum answer horn_solve(struct horn *horn, struct budget *budget)
{
    Z3_context context = horn->context;
    budget_spend(budget, horn->work);
    if (!budget_left(budget))
        return ANSWER_UNKNOWN;
    z3_set_limit(context, budget_left(budget));
    Z3_lbool fails =
        Z3_fixedpoint_query(context, horn->engine, Z3_mk_app(context, horn->failure, 0, NULL));
    budget_spend(budget, work_counted(context));
    if (fails == Z3_L_UNDEF)
        return ANSWER_UNKNOWN;
    return fails == Z3_L_TRUE ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE;
}

static void add_lemmas(struct horn *horn, const struct relation *relation, Z3_ast formula,
                       GArray *lemmas)
{
    Z3_context context = horn->context;
    Z3_app whole =
        Z3_get_ast_kind(context, formula) == Z3_APP_AST ? Z3_to_app(context, formula) : NULL;
    if (whole && Z3_get_decl_kind(context, Z3_get_app_decl(context, whole)) == Z3_OP_AND) {
        for (unsigned index = 0; index < Z3_get_app_num_args(context, whole); index++)
            add_lemmas(horn, relation, Z3_get_app_arg(context, whole, index), lemmas);
        return;
    }
    term_id lemma = lemma_to_term(context, horn->terms, relation->parameters, formula);
    if (lemma)
        term_conjuncts(horn->terms, lemma, lemmas);
}

void horn_lemmas(struct horn *horn, uint32_t index, GArray *lemmas)
{
    const struct relation *relation = &g_array_index(horn->relations, struct relation, index);
    Z3_ast formula =
        Z3_fixedpoint_get_cover_delta(horn->context, horn->engine, -1, relation->declaration);
    if (formula)
        add_lemmas(horn, relation, formula, lemmas);
}
