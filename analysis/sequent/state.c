/* The state at the end of a path, and the statements that change it. */
#include <string.h>

#include "analysis/sequent/runner.h"

enum {
    LARGEST_DEFINITION = 80, /* a larger one stays an equation between versions */
    LARGEST_TEMPORARY = 600
};

struct path *path_fork(struct symbolic *symbolic, const struct path *path)
{
    struct path *copy = symbolic_keep(symbolic, path, sizeof *path);
    copy->values = symbolic_table(symbolic);
    GHashTableIter values;
    gpointer variable, value;
    for (g_hash_table_iter_init(&values, path->values);
         g_hash_table_iter_next(&values, &variable, &value);)
        g_hash_table_insert(copy->values, variable, value);
    budget_spend(&symbolic->budget, g_hash_table_size(copy->values) / 4);
    return copy;
}

form path_value(const struct path *path, variable_id variable)
{
    return g_hash_table_lookup(path->values, GUINT_TO_POINTER(variable));
}

void path_set(struct path *path, variable_id variable, form value)
{
    g_hash_table_insert(path->values, GUINT_TO_POINTER(variable), (gpointer)value);
}

struct statement *path_add(struct runner *runner, struct path *path, struct statement statement)
{
    statement.previous = path->last;
    statement.epoch = path->epoch;
    statement.line = statement.line ?: runner->line;
    statement.moment = ++runner->symbolic->moment;
    struct statement *kept = symbolic_keep(runner->symbolic, &statement, sizeof statement);
    path->last = kept;
    return kept;
}

void path_assume(struct runner *runner, struct path *path, form claim, enum given_kind kind,
                 const char *origin, uint32_t line)
{
    path_add(runner, path,
             (struct statement){.kind = STATEMENT_ASSUME,
                                .given = kind,
                                .formula = claim,
                                .origin = origin,
                                .line = line});
}

void path_confirm(struct runner *runner, struct path *path, form claim, check_id check,
                  enum given_kind kind, const char *why)
{
    const struct check *record = unit_check(runner->unit, check);
    struct statement *statement = path_add(
        runner, path,
        (struct statement){.kind = STATEMENT_CONFIRM,
                           .given = kind,
                           .formula = claim,
                           .check = check,
                           .origin = kind == GIVEN_ASSERTION ? "assertion" : "earlier check",
                           .why = why,
                           .line = record->position.line});
    if (check && (record->function == runner->execution->frame->function ||
                  !runner->execution->frame->function || runner->symbolic->keeps_inner_checks))
        g_ptr_array_add(runner->execution->goals, statement);
}

void path_begin_epoch(struct runner *runner, struct path *path, struct epoch epoch)
{
    epoch.previous = path->epoch;
    epoch.line = runner->line;
    path->epoch = symbolic_add_epoch(runner->symbolic, epoch);
    if (epoch.kind < EPOCH_CHANGE)
        path_add(runner, path, (struct statement){.kind = STATEMENT_WRITE});
}

GArray *epochs_between(struct symbolic *symbolic, state_label start, state_label end)
{
    GArray *found = symbolic_array(symbolic, sizeof(state_label));
    g_autofree bool *is_met = g_new0(bool, end + 1);
    is_met[end] = true;
    for (state_label label = end; label > start; label--) {
        if (!is_met[label])
            continue;
        g_array_append_val(found, label);
        is_met[symbolic_epoch(symbolic, label)->previous] = true;
        is_met[symbolic_epoch(symbolic, label)->other] = true;
    }
    return found;
}

static const char *float_text(struct symbolic *symbolic, wide_bits bits, uint32_t width)
{
    float narrow;
    double wide;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(&wide, &(uint64_t){(uint64_t)bits}, sizeof wide);
    return symbolic_text(symbolic, "%.15g", width == 32 ? narrow : wide);
}

form runner_constant(struct symbolic *symbolic, const struct variable *record)
{
    const struct type *type = unit_type(symbolic->unit, record->type);
    wide_bits bits = variable_value(record);
    form as_signed = form_number(symbolic, wide_sign_extend(bits, type->bits));
    if (type->kind == TYPE_POINTER)
        return form_of(symbolic, FORMULA_OFFSET,
                       record->value_object ? symbolic_address(symbolic, record->value_object)
                                            : form_null(symbolic),
                       as_signed);
    if (type->kind == TYPE_FLOAT)
        return symbolic_add_version(symbolic,
                                    (struct version){VERSION_RESULT, NOTATION_OPERATOR,
                                                     float_text(symbolic, bits, type->bits),
                                                     .type = record->type});
    return type->is_signed ? as_signed : form_wrap(symbolic, as_signed, record->type);
}

form runner_get(struct runner *runner, struct path *path, variable_id variable)
{
    const struct variable *record = unit_variable(runner->unit, variable);
    form value = path_value(path, variable);
    if (value)
        return value;
    if (record->storage != STORAGE_LOCAL)
        return runner_constant(runner->symbolic, record);
    value = runner_new_version(runner, variable, VERSION_UNINITIALISED);
    path_set(path, variable, value);
    return value;
}

const char *runner_name(const struct runner *runner, variable_id variable)
{
    string_id name = unit_variable(runner->unit, variable)->name;
    return name ? unit_string(runner->unit, name)
                : g_hash_table_lookup(runner->flags, GUINT_TO_POINTER(variable));
}

form runner_new_version(struct runner *runner, variable_id variable, enum version_kind kind)
{
    const struct variable *record = unit_variable(runner->unit, variable);
    struct version version = {kind, .name = runner_name(runner, variable), .type = record->type,
                              .variable = variable, .line = runner->line};
    if (record->holds_address_of) {
        const struct object *object = unit_object(runner->unit, record->holds_address_of);
        version.notation = NOTATION_ADDRESS;
        version.name = object->name ? unit_string(runner->unit, object->name) : NULL;
        version.target = object->type;
    }
    if (!version.name)
        version.name = record->storage == STORAGE_GLOBAL
                           ? "library_state"
                           : symbolic_text(runner->symbolic, "value_at_line_%u", runner->line);
    return symbolic_add_version(runner->symbolic, version);
}

/* A value that no variable holds yet reads best under the name of the first that does. */
static bool adopt(struct runner *runner, variable_id variable, form value)
{
    const struct variable *record = unit_variable(runner->unit, variable);
    struct version *version = form_version(runner->symbolic, value);
    if (!version || version->variable || !version->moment || version->kind == VERSION_QUERY ||
        (version->notation != NOTATION_CALL && !version->meaning) || !record->name)
        return false;
    version->variable = variable;
    version->name = runner_name(runner, variable);
    version->notation = NOTATION_NAME;
    version->target = unit_type(runner->unit, record->type)->target;
    memset(version->operands, 0, sizeof version->operands);
    return true;
}

void runner_assign(struct runner *runner, struct path *path, variable_id variable, form value)
{
    struct symbolic *symbolic = runner->symbolic;
    if (!variable)
        return;
    bool is_named = runner_name(runner, variable);
    uint32_t size = form_unfold(symbolic, value, 0)->size;
    if (is_named ? adopt(runner, variable, value) : size <= LARGEST_TEMPORARY) {
        path_set(path, variable, value);
        return;
    }
    form version = runner_new_version(runner, variable, VERSION_ASSIGNED);
    value = form_as_number(symbolic, value);
    path_set(path, variable, version);
    if (size > LARGEST_DEFINITION) {
        path_assume(runner, path, form_of(symbolic, FORMULA_EQUAL, version, value),
                    GIVEN_DEFINITION, "assignment", 0);
        return;
    }
    form_version(symbolic, version)->definition = value;
    path_add(runner, path, (struct statement){.kind = STATEMENT_ASSIGN, .formula = version});
}

void runner_forget(struct runner *runner, struct path *path, const struct change *change,
                   GArray *fences, enum version_kind kind, const char *cause)
{
    FOR_EACH(variable_id, variable, change->variables)
        if (path_value(path, *variable))
            path_set(path, *variable, runner_new_version(runner, *variable, kind));
    for (variable_id variable = 1; change->is_unbounded && variable < runner->unit->variables->len;
         variable++)
        if (unit_variable(runner->unit, variable)->storage == STORAGE_GLOBAL &&
            path_value(path, variable))
            path_set(path, variable, runner_new_version(runner, variable, kind));
    if (change->writes || change->allocates || change->frees)
        path_begin_epoch(
            runner, path,
            (struct epoch){EPOCH_CHANGE, .change = *change, .fences = fences, .cause = cause});
}

void runner_drop_dead(const struct runner *runner, struct path *path, function_id function,
                      const struct liveness *liveness, location_id location)
{
    GHashTableIter values;
    gpointer key;
    for (g_hash_table_iter_init(&values, path->values);
         g_hash_table_iter_next(&values, &key, NULL);) {
        const struct variable *record = unit_variable(runner->unit, GPOINTER_TO_UINT(key));
        if (record->storage == STORAGE_LOCAL && record->function == function &&
            (!location || (!record->name && !record->holds_address_of &&
                           !liveness_is_live(liveness, location, GPOINTER_TO_UINT(key)))))
            g_hash_table_iter_remove(&values);
    }
}
