/* The typing of labels, built-in predicates, and the user's definitions. */
#include "analysis/cfa/flow.h"
#include "analysis/specification/typing.h"

enum {
    MOST_LABELS = 4
};

bool typing_can_avoid(const struct unit *unit, function_id function, location_id label,
                      location_id site)
{
    g_autofree bool *is_seen = g_new0(bool, unit->operations->len);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(location_id));
    g_array_append_val(pending, unit_function(unit, function)->entry);
    is_seen[0] = is_seen[label] = true;
    for (guint index = 0; index < pending->len; index++) {
        location_id location = g_array_index(pending, location_id, index);
        if (is_seen[location])
            continue;
        is_seen[location] = true;
        g_array_append_val(pending, unit_operation(unit, location)->next);
        g_array_append_val(pending, unit_operation(unit, location)->otherwise);
    }
    return is_seen[site];
}

static state_label source_label(struct typing *typing, const struct acsl_node *node,
                                const char *name)
{
    const struct unit *unit = typing->unit;
    function_id function = typing->site && !typing->is_logic ? typing->annotation->function : 0;
    g_autoptr(GArray) locations = flow_locations(unit, function);
    FOR_EACH(location_id, location, locations) {
        const struct operation *label = unit_operation(unit, *location);
        if (label->opcode != OP_LABEL || !g_str_equal(unit_string(unit, label->text), name))
            continue;
        if (typing_can_avoid(unit, function, *location, typing->site))
            typing_fail(typing, node, "not every path to this annotation passes '%s'", name);
        return *location;
    }
    typing_fail(typing, node, "there is no label '%s' here", name);
    return LABEL_HERE;
}

static state_label label_named(struct typing *typing, const struct acsl_node *node,
                               const char *name)
{
    for (const struct local_name *local = typing->names; local; local = local->outer)
        if (!local->value.formula && g_str_equal(local->name, name))
            return local->label;
    bool in_function = !typing->is_logic, after_call = in_function && typing->is_postcondition;
    if (g_str_equal(name, "Here") || (after_call && g_str_equal(name, "Post")))
        return typing->here;
    if ((in_function && g_str_equal(name, "Pre")) || (after_call && g_str_equal(name, "Old")))
        return LABEL_PRE;
    if (g_str_equal(name, "LoopEntry") || g_str_equal(name, "LoopCurrent")) {
        if (!in_function || !typing->loop_entry)
            typing_refuse(typing, node, "a loop's label outside a loop annotation");
        return g_str_equal(name, "LoopEntry") ? typing->loop_entry : typing->here;
    }
    if (g_str_equal(name, "Init"))
        typing_refuse(typing, node, "the label 'Init'");
    return source_label(typing, node, name);
}

static struct typed type_at(struct typing *typing, const struct acsl_node *node, state_label label)
{
    state_label outer = typing->label;
    typing->label = label;
    struct typed value = typing_values(typing, acsl_child(node, 0));
    typing->label = outer;
    return value;
}

static state_label label_of_use(struct typing *typing, const struct acsl_node *node, uint32_t index)
{
    return node->labels ? label_named(typing, node, node->labels->pdata[index]) : typing->label;
}

static struct region region_argument(struct typing *typing, const struct acsl_node *node,
                                     uint32_t index)
{
    const struct acsl_node *argument = acsl_child(node, index);
    return typing_region(typing, argument, typing_values(typing, argument));
}

/* A leaf is left alone, as a bound variable is known by its address. */
static const struct formula *abbreviated(GPtrArray *owner, const struct formula *expansion,
                                         struct formula use)
{
    if (!expansion->count)
        return expansion;
    struct formula copy = *expansion;
    use.kind = FORMULA_USE;
    copy.shorthand = formula_new(owner, use);
    return formula_new(owner, copy);
}

static const struct formula *apart(GPtrArray *owner, struct region first, struct region second)
{
    const struct formula *zero = formula_number(owner, 0);
    const struct formula *same =
        formula_of(owner, FORMULA_SAME_OBJECT, first.pointer, second.pointer);
    const struct formula *claim = formula_of(owner, FORMULA_NOT, same, NULL);
    const struct region both[] = {first, second};
    for (size_t index = 0; index < 2; index++) {
        const struct formula *gap =
            formula_of(owner, FORMULA_DISTANCE, both[!index].pointer, both[index].pointer);
        const struct formula *length = both[index].length;
        claim = formula_of(owner, FORMULA_OR, claim,
                           formula_of(owner, FORMULA_LESS_EQUAL, length, zero));
        claim = formula_of(owner, FORMULA_OR, claim,
                           formula_of(owner, FORMULA_LESS_EQUAL, length, gap));
    }
    return abbreviated(
        owner, claim,
        (struct formula){.name = "\\separated",
                         .operands = {first.pointer, first.length, second.pointer, second.length}});
}

static struct typed type_separated(struct typing *typing, const struct acsl_node *node)
{
    const struct formula *claim = formula_truth(typing->owner, true);
    for (uint32_t second = 1; second < node->children->len; second++)
        for (uint32_t first = 0; first < second && !typing->syntax->error; first++)
            claim = formula_of(typing->owner, FORMULA_AND, claim,
                               apart(typing->owner, region_argument(typing, node, first),
                                     region_argument(typing, node, second)));
    return (struct typed){.formula = claim};
}

static struct typed type_access(struct typing *typing, const struct acsl_node *node,
                                enum formula_kind kind)
{
    struct region region = region_argument(typing, node, 0);
    struct formula model = {.kind = kind,
                            .sort = SORT_TRUTH,
                            .label = label_of_use(typing, node, 0),
                            .operands = {region.pointer, region.length}};
    return (struct typed){.formula = formula_new(typing->owner, model)};
}

/* \abs, \min and \max. */
static struct typed type_extreme(struct typing *typing, const struct acsl_node *node)
{
    GPtrArray *owner = typing->owner;
    const struct formula *first = typing_number(typing, acsl_child(node, 0));
    const struct formula *second =
        node->children->len > 1
            ? typing_number(typing, acsl_child(node, 1))
            : formula_of(owner, FORMULA_SUBTRACT, formula_number(owner, 0), first);
    const struct formula *is_less = formula_of(owner, FORMULA_LESS, first, second);
    const struct formula *value = g_str_equal(node->text, "\\min")
                                      ? formula_if(owner, is_less, first, second)
                                      : formula_if(owner, is_less, second, first);
    struct formula use = {.name = node->text,
                          .operands = {first, node->children->len > 1 ? second : NULL}};
    return (struct typed){.formula = abbreviated(owner, value, use)};
}

static struct typed type_builtin(struct typing *typing, const struct acsl_node *node)
{
    static const char *const unary[] = {"old", "valid", "valid_read", "initialized", "abs", NULL};
    static const char *const binary[] = {"at", "min", "max", "separated", NULL};
    const char *name = node->text + 1;
    uint32_t wanted = g_strv_contains(unary, name) ? 1 : g_strv_contains(binary, name) ? 2 : 0;
    g_autofree char *quoted = g_strdup_printf("'%s'", node->text);
    if (!wanted)
        return typing_refuse(typing, node, quoted);
    if (g_str_equal(name, "separated") && node->children->len >= wanted)
        return type_separated(typing, node);
    if (node->children->len != wanted)
        return typing_fail(typing, node, "%s takes %s", quoted,
                           wanted == 1 ? "one argument" : "two arguments");
    if (g_str_equal(name, "old") && (!typing->is_postcondition || typing->is_logic))
        return typing_fail(typing, node,
                           "'\\old' can stand only in 'ensures'; try '\\at' with 'Pre'");
    if (g_str_equal(name, "old"))
        return type_at(typing, node, LABEL_PRE);
    if (g_str_equal(name, "at"))
        return type_at(typing, node, label_named(typing, node, acsl_child(node, 1)->text));
    if (g_str_equal(name, "initialized"))
        return type_access(typing, node, FORMULA_INITIALISED);
    if (g_str_has_prefix(name, "valid"))
        return type_access(typing, node,
                           g_str_equal(name, "valid") ? FORMULA_WRITABLE : FORMULA_READABLE);
    return type_extreme(typing, node);
}

static uint32_t parameter_count(const struct acsl_node *definition)
{
    return definition->children->len - 1 - (acsl_body(definition) != NULL);
}

static uint32_t label_count(const struct acsl_node *node)
{
    return node->labels ? node->labels->len : 0;
}

/* The context of a declaration's own text, with its labels bound to those of the use, if any. */
static struct typing enter(struct typing *typing, const struct definition *definition,
                           const struct acsl_node *use, struct local_name labels[MOST_LABELS])
{
    struct typing inner = *typing;
    inner.annotation = definition->annotation;
    inner.names = NULL;
    inner.is_logic = true;
    inner.use = typing->use ?: use;
    inner.here = inner.label = use ? label_of_use(typing, use, 0) : LABEL_HERE;
    for (uint32_t index = 0; index < MIN(label_count(definition->node), MOST_LABELS); index++) {
        labels[index] =
            (struct local_name){inner.names, definition->node->labels->pdata[index],
                                .label = use ? label_of_use(typing, use, index) : LABEL_HERE};
        inner.names = &labels[index];
    }
    return inner;
}

static bool holds_all_of(const struct unit *unit, type_id wide, type_id narrow)
{
    const struct type *to = unit_type(unit, wide), *from = unit_type(unit, narrow);
    return narrow && to->is_signed >= from->is_signed &&
           to->bits - to->is_signed >= from->bits - from->is_signed;
}

/* `value` as the declared type; ACSL never narrows an integer silently. */
static struct typed declared_as(struct typing *inner, const struct acsl_node *declared,
                                const struct acsl_node *node, struct typed value)
{
    type_id type = typing_type(inner, declared);
    enum sort sort = typing_sort(inner, declared, type);
    const struct formula *formula = typing_as(inner, node, value, sort);
    bool fits = formula->kind == FORMULA_CONSTANT && sort == SORT_INTEGER && type
                    ? typing_wrap(inner, formula, type)->value == formula->value
                    : holds_all_of(inner->unit, type, value.type);
    if (sort == SORT_INTEGER && type && !fits)
        typing_fail(inner, node, "a value may not fit '%s' without a cast", declared->text);
    return (struct typed){formula, .type = type};
}

static bool names_global(const struct unit *unit, const struct annotation *annotation)
{
    for (uint32_t index = 0; index < annotation->bindings.count; index++) {
        const struct word_binding *word =
            unit_word_binding(unit, annotation->bindings.first + index);
        if (word->kind == BINDING_VARIABLE &&
            unit_variable(unit, word->value)->storage == STORAGE_GLOBAL)
            return true;
    }
    return false;
}

static struct typed type_use(struct typing *typing, const struct acsl_node *node,
                             const struct definition *definition)
{
    const struct acsl_node *declared = definition->node, *result = acsl_child(declared, 0);
    uint32_t given = label_count(node), wanted = label_count(declared);
    if (given != wanted && MAX(given, wanted) > 1)
        return typing_fail(typing, node, "'%s' takes %u labels", node->text, wanted);
    struct local_name labels[MOST_LABELS], parameters[MOST_OPERANDS];
    struct typing inner = enter(typing, definition, node, labels);
    struct formula application = {
        .kind = FORMULA_APPLY, .label = inner.label, .function = definition->function};
    for (uint32_t index = 0; index < node->children->len; index++) {
        const struct acsl_node *binder = acsl_child(declared, index + 1);
        struct typed argument = typing_value(typing, acsl_child(node, index));
        parameters[index] = (struct local_name){
            inner.names, binder->text,
            .value = declared_as(&inner, acsl_child(binder, 0), node, argument)};
        application.operands[index] = parameters[index].value.formula;
        inner.names = &parameters[index];
    }
    if (definition->function) {
        application.sort = definition->function->sort;
        return (struct typed){formula_new(typing->owner, application),
                              .type = typing_type(&inner, result)};
    }
    inner.work = typing->work;
    struct typed value =
        declared_as(&inner, result, node, typing_value(&inner, acsl_body(declared)));
    typing->work = inner.work;
    application.function = NULL;
    application.name = declared->text;
    if (wanted <= 1 && !names_global(typing->unit, definition->annotation))
        value.formula = abbreviated(typing->owner, value.formula, application);
    return value;
}

static bool is_use_of(const struct acsl_node *node, const struct acsl_node *definition)
{
    return (node->kind == ACSL_CALL || node->kind == ACSL_NAME) &&
           g_str_equal(node->text, definition->text) &&
           node->children->len == parameter_count(definition);
}

struct typed typing_call(struct typing *typing, const struct acsl_node *node)
{
    if (node->text[0] == '\\')
        return type_builtin(typing, node);
    FOR_EACH(const struct definition, definition, typing->definitions)
        if (is_use_of(node, definition->node))
            return type_use(typing, node, definition);
    if (node->kind == ACSL_NAME)
        return typing_fail(typing, node, "'%s' is not declared here", node->text);
    return typing_fail(typing, node, "no logic function or predicate '%s' takes %u argument%s",
                       node->text, node->children->len, node->children->len == 1 ? "" : "s");
}

static bool mentions(const struct acsl_node *node, const struct acsl_node *definition)
{
    for (uint32_t index = 0; index < node->children->len; index++)
        if (mentions(acsl_child(node, index), definition))
            return true;
    return is_use_of(node, definition);
}

/* The solver knows a function by its name, which another file of the program may use too. */
static const char *unique_name(const struct typing *typing, const char *name)
{
    unsigned file = 0;
    for (const struct annotation *earlier = unit_annotation(typing->unit, 0);
         earlier < typing->annotation; earlier++)
        file += earlier->place == ANNOTATION_BOUNDARY;
    char *unique = file ? g_strdup_printf("%s/%u", name, file) : g_strdup(name);
    g_ptr_array_add(typing->owner, unique);
    return unique;
}

static struct logic_function *new_function(struct typing *inner, const struct acsl_node *node)
{
    struct logic_function *function = g_new0(struct logic_function, 1);
    g_ptr_array_add(inner->owner, function);
    function->name = unique_name(inner, node->text);
    function->count = parameter_count(node);
    function->sort =
        typing_sort(inner, acsl_child(node, 0), typing_type(inner, acsl_child(node, 0)));
    if (label_count(node) > 1)
        typing_refuse(inner, node, "a recursive or axiomatic function with several labels");
    return function;
}

void typing_define(struct typing *typing, const struct acsl_node *node, bool reads_memory)
{
    const struct acsl_node *body = acsl_body(node);
    if (parameter_count(node) > MOST_OPERANDS || label_count(node) > MOST_LABELS) {
        typing_refuse(typing, node, "a definition with more than 8 parameters or 4 labels");
        return;
    }
    FOR_EACH(const struct definition, earlier, typing->definitions)
        if (g_str_equal(earlier->node->text, node->text) &&
            parameter_count(earlier->node) == parameter_count(node))
            typing_refuse(typing, node, "a second definition with as many parameters");
    struct definition definition = {node, typing->annotation, NULL};
    struct local_name labels[MOST_LABELS], parameters[MOST_OPERANDS];
    struct typing inner = enter(typing, &definition, NULL, labels);
    struct logic_function *function =
        !body || mentions(body, node) ? new_function(&inner, node) : NULL;
    for (uint32_t index = 0; index < parameter_count(node); index++) {
        const struct acsl_node *binder = acsl_child(node, index + 1);
        const struct formula *domain;
        parameters[index] = (struct local_name){inner.names, binder->text,
                                                .value = typing_bound(&inner, binder, &domain)};
        inner.names = &parameters[index];
        reads_memory |= parameters[index].value.formula->sort == SORT_POINTER;
        if (function)
            function->parameters[index] = parameters[index].value.formula;
    }
    definition.function = function;
    g_array_append_val(typing->definitions, definition);
    const struct formula *value =
        body ? declared_as(&inner, acsl_child(node, 0), body, typing_value(&inner, body)).formula
             : NULL;
    if (!function)
        return;
    function->body = value;
    function->reads_memory =
        value ? value->flags & FORMULA_READS_MEMORY : reads_memory || node->labels;
    if (value && value->flags & FORMULA_READS_VARIABLE)
        typing_refuse(typing, node, "a recursive definition that reads a scalar global variable");
}

const struct formula *typing_claim(struct typing *typing, const struct acsl_node *node)
{
    if (label_count(node) > 1)
        typing_refuse(typing, node, "a lemma or an axiom with several labels");
    struct local_name labels[MOST_LABELS];
    struct typing inner =
        enter(typing, &(struct definition){node, typing->annotation, NULL}, NULL, labels);
    const struct formula *claim = typing_truth(&inner, acsl_child(node, 0));
    if (claim->flags & FORMULA_READS_VARIABLE)
        typing_refuse(typing, node, "a lemma or an axiom that reads a scalar global variable");
    return claim;
}
