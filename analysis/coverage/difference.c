/* A mutant that always does the same as the original shows nothing. Both are executed with their
   loops unrolled, and the solver is asked for inputs on which they end differently. Only paths that
   the inputs determine are used, so what it finds is a real pair of runs. */
#include "analysis/coverage/advice.h"

enum {
    UNROLLINGS = 2,
    MOST_RUNS = 16,
    SMALL_VALUE = 9
};

struct run {
    const struct path *end;
    form condition;
};

struct comparison {
    struct symbolic *symbolic;
    const struct execution *original;
    GArray *runs[2]; /* of struct run: the original's and the mutant's */
    GPtrArray *premises;
    struct decider *decider;
    GPtrArray *parts; /* of the question, which tell the printer what is an array */
};

const struct execution *short_runs(const struct study *study)
{
    study->symbolic->unrollings = UNROLLINGS;
    const struct execution *execution = execution_of_function(study->symbolic, study->function);
    study->symbolic->unrollings = 0;
    return execution;
}

static bool is_determined(const struct symbolic *symbolic, form any)
{
    const struct version *version = form_version(symbolic, any);
    for (uint32_t index = 0; index < any->count; index++)
        if (!is_determined(symbolic, any->operands[index]))
            return false;
    return !version || version->kind == VERSION_ENTRY || version->kind == VERSION_OBJECT;
}

/* All that the path assumes beyond the `requires`; NULL if it is not known exactly. */
static form condition_of(const struct execution *execution, const struct path *end)
{
    struct symbolic *symbolic = execution->symbolic;
    form all = form_truth(symbolic, true);
    const GArray *labels = epochs_between(symbolic, ENTRY_EPOCH, end->epoch);
    FOR_EACH(state_label, label, labels) {
        const struct epoch *epoch = symbolic_epoch(symbolic, *label);
        if (epoch->kind >= EPOCH_CHANGE || epoch->opcode == OP_SCRAMBLE ||
            (epoch->value && !is_determined(symbolic, form_unfold(symbolic, epoch->value, 0))))
            return NULL;
    }
    for (const struct statement *each = end->last; each != execution->required->last;
         each = each->previous) {
        if (each->kind == STATEMENT_JOIN)
            return NULL;
        if (each->given)
            all = form_of(symbolic, FORMULA_AND, form_unfold(symbolic, each->formula, 0), all);
    }
    return is_determined(symbolic, all) ? all : NULL;
}

static GArray *runs_of(const struct execution *execution)
{
    GArray *runs = symbolic_array(execution->symbolic, sizeof(struct run));
    FOR_EACH_ITEM(const struct path, end, execution->exits)
    {
        struct run run = {end, condition_of(execution, end)};
        if (run.condition && runs->len < MOST_RUNS && !execution->failure)
            g_array_append_val(runs, run);
    }
    return runs;
}

/* The output's value at the end of whichever run is taken. `taken` receives that one is. */
static form final_value(struct symbolic *symbolic, const GArray *runs, const struct output *output,
                        form *taken)
{
    form value = NULL;
    *taken = form_truth(symbolic, false);
    FOR_EACH(const struct run, run, runs) {
        form own = output_value(symbolic, output, run->end);
        if (!own || !is_determined(symbolic, own))
            continue;
        value = value ? form_if(symbolic, run->condition, own, value) : own;
        *taken = form_of(symbolic, FORMULA_OR, *taken, run->condition);
    }
    return value;
}

static bool is_input(const struct symbolic *symbolic, form part)
{
    return part->sort == SORT_INTEGER && form_is_closed(part) && form_is_older(symbolic, part, 0) &&
           (part->kind == FORMULA_VARIABLE || part->kind == FORMULA_LOAD);
}

static GPtrArray *inputs_in(struct symbolic *symbolic, form whole)
{
    GPtrArray *parts = symbolic_list(symbolic), *inputs = symbolic_list(symbolic);
    form_parts(symbolic, whole, parts);
    FOR_EACH_ITEM(const struct formula, part, parts)
    if (is_input(symbolic, part))
        g_ptr_array_add(inputs, (gpointer)part);
    return inputs;
}

static form are_small(struct symbolic *symbolic, const GPtrArray *inputs)
{
    form all = form_truth(symbolic, true);
    FOR_EACH_ITEM(const struct formula, input, inputs)
    for (int sign = -1; sign <= 1; sign += 2)
        all =
            form_of(symbolic, FORMULA_AND, all,
                    form_of(symbolic, FORMULA_LESS_EQUAL,
                            form_of(symbolic, FORMULA_MULTIPLY, form_number(symbolic, sign), input),
                            form_number(symbolic, SMALL_VALUE)));
    return all;
}

static const char *value_text(const struct comparison *comparison, form any)
{
    wide_signed value = 0;
    decider_value(comparison->decider, any, &value, NULL);
    return print_number(comparison->symbolic, value);
}

static form with_value(void *data, form part, G_GNUC_UNUSED struct formula *model)
{
    const struct comparison *comparison = data;
    wide_signed value;
    return is_input(comparison->symbolic, part) &&
                   decider_value(comparison->decider, part, &value, NULL)
               ? form_number(comparison->symbolic, value)
               : NULL;
}

/* With its indices as numbers. */
static const char *name_of(const struct comparison *comparison, form pointer, type_id type)
{
    struct symbolic *symbolic = comparison->symbolic;
    struct printer *printer = printer_new(symbolic);
    printer->parts = comparison->parts;
    return print_location(printer, form_rewrite(symbolic, pointer, with_value, (void *)comparison),
                          form_number(symbolic, unit_type(symbolic->unit, type)->size));
}

static void add_inputs(const struct comparison *comparison, form whole, GPtrArray *texts)
{
    struct symbolic *symbolic = comparison->symbolic;
    const GPtrArray *inputs = inputs_in(symbolic, whole);
    FOR_EACH_ITEM(const struct formula, input, inputs)
    {
        const char *text = symbolic_text(symbolic, "%s = %s",
                                         input->kind == FORMULA_LOAD
                                             ? name_of(comparison, input->operands[0], input->type)
                                             : form_version(symbolic, input)->name,
                                         value_text(comparison, input));
        if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            g_ptr_array_add(texts, (gpointer)text);
    }
}

static const char *tell(const struct comparison *comparison, const struct output *output,
                        const form values[2])
{
    struct symbolic *symbolic = comparison->symbolic;
    const struct call_frame *frame = comparison->original->frame;
    GPtrArray *texts = symbolic_list(symbolic);
    for (const form *argument = frame->arguments; *argument; argument++)
        add_inputs(comparison, *argument, texts);
    for (int side = 0; side < 2; side++)
        FOR_EACH(const struct run, run, comparison->runs[side])
            if (g_str_equal(value_text(comparison, run->condition), "1")) {
                add_inputs(comparison, run->condition, texts);
                add_inputs(comparison, output_value(symbolic, output, run->end), texts);
            }
    g_ptr_array_add(texts, NULL);
    g_autofree char *inputs = g_strjoinv(", ", (char **)texts->pdata);
    const char *verb =
        output->kind == OUTPUT_RESULT
            ? "returns"
            : symbolic_text(
                  symbolic, "leaves %s =",
                  output->pointer
                      ? name_of(comparison, output->pointer, output->type)
                      : unit_string(symbolic->unit,
                                    unit_variable(symbolic->unit, output->variable)->name));
    return symbolic_text(symbolic, "%s%s%sit %s %s, not %s", *inputs ? "with " : "", inputs,
                         *inputs ? " " : "", verb, value_text(comparison, values[1]),
                         value_text(comparison, values[0]));
}

static const char *compare_output(const struct comparison *comparison, const struct output *output)
{
    struct symbolic *symbolic = comparison->symbolic;
    form taken[2], values[2];
    for (int side = 0; side < 2; side++)
        values[side] = final_value(symbolic, comparison->runs[side], output, &taken[side]);
    if (!values[0] || !values[1] || values[0]->sort != SORT_INTEGER)
        return NULL;
    form both = form_of(symbolic, FORMULA_AND, taken[0], taken[1]);
    if (output->pointer)
        both = form_of(symbolic, FORMULA_AND, both, output->condition);
    form agree =
        form_implies(symbolic, both, form_of(symbolic, FORMULA_EQUAL, values[0], values[1]));
    form_parts(symbolic, agree, comparison->parts);
    form goals[] = {form_implies(symbolic, are_small(symbolic, inputs_in(symbolic, agree)), agree),
                    agree};
    for (size_t index = 0; index < G_N_ELEMENTS(goals); index++)
        if (decider_check(comparison->decider, comparison->premises, goals[index], RIGOUR_FULL) ==
            ANSWER_SATISFIABLE)
            return tell(comparison, output, values);
    return NULL;
}

/* Each execution has versions of its own for the inputs. Pointers are kept apart, as a reader takes
   them to be. */
static void share_inputs(struct comparison *comparison, const struct execution *changed)
{
    struct symbolic *symbolic = comparison->symbolic;
    const struct call_frame *frame = comparison->original->frame;
    FOR_EACH_ID(variable, symbolic->unit->variables) {
        form first = path_value(frame->start, variable),
             second = path_value(changed->frame->start, variable);
        if (first && second)
            g_ptr_array_add(comparison->premises,
                            (gpointer)form_unfold(
                                symbolic, form_of(symbolic, FORMULA_EQUAL, first, second), 0));
    }
    for (const form *first = frame->arguments; *first; first++)
        for (const form *second = first + 1; *second; second++)
            if ((*first)->sort == SORT_POINTER && (*second)->sort == SORT_POINTER)
                g_ptr_array_add(comparison->premises,
                                (gpointer)form_not(symbolic, form_of(symbolic, FORMULA_SAME_OBJECT,
                                                                     *first, *second)));
}

static void offer(GPtrArray *outputs, struct symbolic *symbolic, struct output output)
{
    FOR_EACH_ITEM(const struct output, known, outputs)
    if (output_is_same(known, &output))
        return;
    g_ptr_array_add(outputs, symbolic_keep(symbolic, &output, sizeof output));
}

/* The result, and the globals and the caller's cells that the original's runs write. */
static GPtrArray *outputs_of(const struct comparison *comparison)
{
    struct symbolic *symbolic = comparison->symbolic;
    const struct path *start = comparison->original->frame->start;
    GPtrArray *outputs = symbolic_list(symbolic);
    offer(outputs, symbolic, (struct output){.kind = OUTPUT_RESULT});
    FOR_EACH(const struct run, run, comparison->runs[0]) {
        FOR_EACH_ID(variable, symbolic->unit->variables) {
            const struct variable *record = unit_variable(symbolic->unit, variable);
            if (record->storage == STORAGE_GLOBAL && record->name &&
                path_value(start, variable) != path_value(run->end, variable))
                offer(outputs, symbolic, (struct output){OUTPUT_VARIABLE, .variable = variable});
        }
        const GArray *labels = epochs_between(symbolic, ENTRY_EPOCH, run->end->epoch);
        FOR_EACH(state_label, label, labels) {
            const struct epoch *write = symbolic_epoch(symbolic, *label);
            form pointer =
                write->opcode == OP_STORE ? form_unfold(symbolic, write->pointer, 0) : NULL;
            if (pointer && form_is_older(symbolic, pointer, 0) &&
                unit_type(symbolic->unit, write->type)->kind == TYPE_INTEGER)
                offer(
                    outputs, symbolic,
                    (struct output){OUTPUT_CELL, .pointer = pointer, .type = write->type,
                                    .condition = form_validity(symbolic, FORMULA_READABLE, pointer,
                                                               write->length, ENTRY_EPOCH)});
        }
    }
    return outputs;
}

const char *find_difference(const struct study *study, const struct execution *original,
                            const struct execution *changed)
{
    struct symbolic *symbolic = study->symbolic;
    struct comparison comparison = {
        symbolic,
        original,
        {runs_of(original), runs_of(changed)},
        premises_before(original, original->required->last, form_truth(symbolic, true)),
        decider_new(original),
        symbolic_list(symbolic)};
    share_inputs(&comparison, changed);
    const GPtrArray *outputs = outputs_of(&comparison);
    const char *difference = NULL;
    FOR_EACH_ITEM(const struct output, output, outputs)
    difference = difference ?: compare_output(&comparison, output);
    decider_free(comparison.decider);
    return difference;
}
