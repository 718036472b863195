/* Guesses at invariants that say what the iterations so far have done. They are numbered by the
   leading counter, and what holds of the one at hand is claimed of all before it. */
#include "analysis/coverage/guessing.h"
#include "analysis/sequent/infer.h"

static const char *unused_name(const struct guesser *guesser, const char *const *names)
{
    const struct unit *unit = guesser->symbolic->unit;
    for (; names[1]; names++)
        if (!g_hash_table_contains(unit->string_index, *names))
            break;
    return *names;
}

static form new_bound(const struct guesser *guesser, bool is_witness)
{
    static const char *const names[2][4] = {{"k", "q", "each_index", NULL},
                                            {"j", "m", "some_index", NULL}};
    return formula_new(guesser->symbolic->owner,
                       (struct formula){.kind = FORMULA_BOUND,
                                        .sort = SORT_INTEGER,
                                        .name = unused_name(guesser, names[is_witness])});
}

static form read_before_loop(void *data, G_GNUC_UNUSED form part, struct formula *model)
{
    const struct loop_visit *visit = data;
    model->label = MIN(model->label, visit->before->epoch);
    return NULL;
}

/* The form in the iteration with that number. */
static form in_iteration(const struct guesser *guesser, form any, form number)
{
    struct symbolic *symbolic = guesser->symbolic;
    any = form_rewrite(symbolic, any, read_before_loop, (void *)guesser->visit);
    return form_replace(symbolic, any, guesser->leader->before, number);
}

static form stepped(const struct guesser *guesser, form number, enum formula_kind kind)
{
    return form_of(guesser->symbolic, kind, number, guesser->leader->stride);
}

/* That the iteration `number` is `first` or later, and comes before `end`. */
static form is_between(const struct guesser *guesser, form first, form number, form end)
{
    struct symbolic *symbolic = guesser->symbolic;
    if (form_is(guesser->leader->stride, 1))
        return form_of(symbolic, FORMULA_AND, form_of(symbolic, FORMULA_LESS_EQUAL, first, number),
                       form_of(symbolic, FORMULA_LESS, number, end));
    return form_of(symbolic, FORMULA_AND, form_of(symbolic, FORMULA_LESS, end, number),
                   form_of(symbolic, FORMULA_LESS_EQUAL, number, first));
}

static form for_all(struct symbolic *symbolic, form bound, form domain, form claim)
{
    return form_of(symbolic, FORMULA_FOR_ALL, bound, form_implies(symbolic, domain, claim));
}

static form in_all(const struct guesser *guesser, form first, form end, form claim)
{
    form each = new_bound(guesser, false);
    return for_all(guesser->symbolic, each, is_between(guesser, first, each, end),
                   in_iteration(guesser, claim, each));
}

static form so_far(const struct guesser *guesser, form claim)
{
    return in_all(guesser, guesser_initial(guesser, guesser->leader), guesser->leader->before,
                  claim);
}

/* The conditions that all ways through the body share, or else those that set this one apart. */
static form conditions_of(const struct guesser *guesser, const struct effect *effect, bool shared)
{
    struct symbolic *symbolic = guesser->symbolic;
    const GPtrArray *conditions = path_conditions(symbolic, effect->end->last, effect->moment);
    form all = form_truth(symbolic, true);
    FOR_EACH_ITEM(const struct formula, condition, conditions)
    if (effects_share(guesser->effects, condition) == shared)
        all = form_of(symbolic, FORMULA_AND, all, condition);
    return all;
}

/* What had to hold for the loop to go on, as in a search. */
static void guess_survival(struct guesser *guesser)
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    form_conjuncts(guesser->symbolic, conditions_of(guesser, guesser->first, true), conditions);
    FOR_EACH_ITEM(const struct formula, condition, conditions)
    if (condition->flags & FORMULA_READS_MEMORY &&
        formula_contains(condition, guesser->leader->before))
        guesser_offer(guesser, so_far(guesser, condition));
}

static void guess_cells(struct guesser *guesser, const struct effect *effect,
                        const struct output *cell)
{
    struct symbolic *symbolic = guesser->symbolic;
    form counter = guesser->leader->before, each = new_bound(guesser, false);
    form own = conditions_of(guesser, effect, false);
    form now = form_replace(symbolic, cell->before, counter, each);
    form done =
        form_of(symbolic, FORMULA_AND,
                is_between(guesser, guesser_initial(guesser, guesser->leader), each, counter),
                in_iteration(guesser, own, each));
    guesser_offer(guesser, for_all(symbolic, each, done,
                                   form_of(symbolic, FORMULA_EQUAL, now,
                                           in_iteration(guesser, cell->after, each))));
    if (!formula_contains(cell->after, cell->before) && !formula_contains(own, cell->before))
        return;
    bool rises = form_is(guesser->leader->stride, 1);
    form ahead = form_of(
        symbolic, FORMULA_AND,
        form_of(symbolic, FORMULA_LESS_EQUAL, rises ? counter : each, rises ? each : counter),
        in_iteration(guesser, conditions_of(guesser, effect, true), each));
    guesser_offer(guesser, for_all(symbolic, each, ahead,
                                   form_of(symbolic, FORMULA_EQUAL, now,
                                           in_iteration(guesser, cell->before, each))));
}

/* A variable that one way sets, and the others leave: a flag, the place of a match, an extreme. */
static void guess_choice(struct guesser *guesser, const struct output *output,
                         const struct effect *setter, form skips)
{
    struct symbolic *symbolic = guesser->symbolic;
    form counter = guesser->leader->before, start = guesser_initial(guesser, guesser->leader);
    form is_set =
        form_of(symbolic, FORMULA_EQUAL, output->before, effect_counterpart(setter, output)->after);
    form is_initial =
        form_of(symbolic, FORMULA_EQUAL, output->before, guesser_initial(guesser, output));
    form some = new_bound(guesser, true), was_set;
    bool is_extreme = formula_contains(skips, output->before);
    if (is_extreme) {
        guesser_offer(guesser, so_far(guesser, skips));
        guesser_offer(guesser,
                      form_replace(symbolic, skips, effect_counterpart(setter, output)->after,
                                   guesser_initial(guesser, output)));
    } else {
        is_initial = form_of(symbolic, FORMULA_AND, is_initial, so_far(guesser, skips));
        is_set = form_of(symbolic, FORMULA_AND, is_set, conditions_of(guesser, setter, false));
    }
    if (!is_extreme && formula_contains(conditions_of(guesser, setter, true), output->before)) {
        form last = stepped(guesser, counter, FORMULA_SUBTRACT);
        was_set = form_of(symbolic, FORMULA_AND,
                          form_of(symbolic, FORMULA_AND, is_between(guesser, start, last, counter),
                                  in_iteration(guesser, is_set, last)),
                          in_all(guesser, start, last, skips));
    } else {
        is_set = in_iteration(guesser, is_set, some);
        if (!is_extreme && formula_contains(effect_counterpart(setter, output)->after, counter))
            is_set = form_of(symbolic, FORMULA_AND, is_set,
                             in_all(guesser, stepped(guesser, some, FORMULA_ADD), counter, skips));
        was_set =
            form_not(symbolic, for_all(symbolic, some, is_between(guesser, start, some, counter),
                                       form_not(symbolic, is_set)));
    }
    guesser_offer(guesser, form_of(symbolic, FORMULA_OR, is_initial, was_set));
}

/* The output after one iteration, whichever way that goes. */
static form next_value(const struct guesser *guesser, const struct output *output)
{
    form value = NULL;
    for (guint index = guesser->effects->len; index-- > 0;) {
        const struct effect *effect = guesser->effects->pdata[index];
        form after = effect_counterpart(effect, output)->after;
        value =
            value ? form_if(guesser->symbolic, conditions_of(guesser, effect, false), after, value)
                  : after;
    }
    return value;
}

/* Lists the parameters in the form as the call's operands, and gives their declarations. */
static const char *take_parameters(struct symbolic *symbolic, form whole, struct version *call,
                                   uint32_t *count)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    const char *binders = "";
    form_parts(symbolic, whole, parts);
    FOR_EACH_ITEM(const struct formula, part, parts)
    {
        const struct version *version = form_version(symbolic, part);
        if (!version || version->kind != VERSION_ENTRY || *count + 1 == MOST_SHOWN_OPERANDS)
            continue;
        call->operands[(*count)++] = part;
        binders = symbolic_text(symbolic, "%s%s%s, ", binders,
                                part->sort == SORT_POINTER ? type_spelling(symbolic, version->type)
                                                           : "integer ",
                                version->name);
    }
    return binders;
}

/* A sum or a tally takes a logic function that repeats the loop's step. */
static void guess_fold(struct guesser *guesser, const struct output *output)
{
    struct symbolic *symbolic = guesser->symbolic;
    const struct study *study = guesser->first->study;
    const struct function *function = unit_function(symbolic->unit, study->function);
    form number =
        symbolic_add_version(symbolic, (struct version){VERSION_CHOSEN, NOTATION_NAME,
                                                        .name = new_bound(guesser, false)->name});
    form last = stepped(guesser, number, FORMULA_SUBTRACT);
    form start = guesser_initial(guesser, guesser->leader);
    bool rises = form_is(guesser->leader->stride, 1);
    form body = form_if(
        symbolic,
        form_of(symbolic, FORMULA_LESS_EQUAL, rises ? number : start, rises ? start : number),
        guesser_initial(guesser, output), in_iteration(guesser, next_value(guesser, output), last));
    struct version call = {VERSION_RESULT, NOTATION_CALL,
                           .name = symbolic_text(symbolic, "%s_%s",
                                                 unit_string(symbolic->unit, function->name),
                                                 form_version(symbolic, output->guess)->name)};
    uint32_t count = 0;
    const char *binders = take_parameters(symbolic, body, &call, &count);
    call.operands[count] = last;
    body = form_replace(symbolic, body, output->before, symbolic_add_version(symbolic, call));
    struct printer *printer = printer_new(symbolic);
    printer->avoids_macros = true;
    struct addition definition = {symbolic_text(symbolic, "logic integer %s(%sinteger %s) = %s;",
                                                call.name, binders, print_form(printer, number),
                                                print_form(printer, body)),
                                  .line = function->position.line};
    definition.contract = contract_parse(study->execution, definition.text);
    call.operands[count] = guesser->leader->before;
    struct addition *invariant =
        definition.contract
            ? guesser_offer(guesser, form_of(symbolic, FORMULA_EQUAL, output->before,
                                             symbolic_add_version(symbolic, call)))
            : NULL;
    if (invariant)
        invariant->definition = symbolic_keep(symbolic, &definition, sizeof definition);
}

static void guess_variable(struct guesser *guesser, const struct output *output)
{
    struct symbolic *symbolic = guesser->symbolic;
    const struct effect *setter = NULL;
    form skips = form_truth(symbolic, false);
    uint32_t setters = 0;
    bool folds = false;
    FOR_EACH_ITEM(const struct effect, effect, guesser->effects)
    {
        const struct output *own = effect_counterpart(effect, output);
        if (!own)
            return;
        if (own->after == own->before) {
            skips = form_of(symbolic, FORMULA_OR, skips, conditions_of(guesser, effect, false));
            continue;
        }
        setter = effect;
        setters++;
        folds |= formula_contains(own->after, own->before);
    }
    if (setters == 1 && !folds)
        guess_choice(guesser, output, setter, skips);
    else if (setters && output->before->sort == SORT_INTEGER)
        guess_fold(guesser, output);
}

static void guess_history(struct guesser *guesser)
{
    if (!guesser->leader)
        return;
    guess_survival(guesser);
    FOR_EACH_ITEM(const struct output, output, guesser->first->outputs)
    if (output->kind == OUTPUT_VARIABLE && !output->stride)
        guess_variable(guesser, output);
    FOR_EACH_ITEM(const struct effect, effect, guesser->effects)
    FOR_EACH_ITEM(const struct output, output, effect->outputs)
    if (output->kind == OUTPUT_CELL && formula_contains(output->pointer, guesser->leader->before))
        guess_cells(guesser, effect, output);
}

void propose_histories(const struct study *study, GPtrArray *additions)
{
    guess_at_loops(study, additions, guess_history);
}
