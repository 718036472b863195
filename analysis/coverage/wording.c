/* Facts, paths and claims in the user's names. */
#include "analysis/coverage/study.h"
#include "analysis/sequent/phrase.h"

static const char *on_its_own(struct symbolic *symbolic, form any)
{
    struct printer *printer = printer_new(symbolic);
    printer_mention(printer, any);
    return print_form(printer, any);
}

GPtrArray *wording_of_path(struct symbolic *symbolic, const struct statement *last, uint32_t moment)
{
    GPtrArray *path = symbolic_list(symbolic);
    for (; last && last->moment > moment; last = last->previous)
        if (last->kind == STATEMENT_STIPULATE && last->formula->kind != FORMULA_CONSTANT)
            g_ptr_array_insert(path, 0, (gpointer)on_its_own(symbolic, last->formula));
    return path;
}

/* `k` and the counters of other iterations are written plainly. */
static const char *name_of(const struct effect *effect, const struct output *output,
                           struct printer *printer)
{
    struct symbolic *symbolic = effect->study->symbolic;
    if (!output->pointer)
        return form_version(symbolic, output->guess)->name;
    if (output->kind == OUTPUT_RANGE)
        printer = printer_new(symbolic);
    return print_location(printer, output->pointer,
                          form_number(symbolic, unit_type(symbolic->unit, output->type)->size));
}

/* What the loop or call that is not followed left there. */
static const char *source_of(const struct effect *effect, const struct output *output)
{
    struct symbolic *symbolic = effect->study->symbolic;
    const struct version *version = form_version(symbolic, output->after);
    if (output->kind == OUTPUT_RANGE && !output->cause && output->line)
        return symbolic_text(symbolic, "line %u", output->line);
    if (output->cause || !version || version->variable != output->variable || !output->variable ||
        (version->kind != VERSION_LOOP && version->kind != VERSION_CHANGED))
        return output->after->kind == FORMULA_LOAD && output->after->operands[0] == output->pointer
                   ? output->cause
                   : NULL;
    return symbolic_text(symbolic, "the %s at line %u",
                         version->kind == VERSION_LOOP ? "loop" : "call", version->line);
}

const char *wording_of_output(const struct effect *effect, const struct output *output)
{
    struct symbolic *symbolic = effect->study->symbolic;
    struct printer *printer = printer_new(symbolic);
    printer->is_postcondition = !effect->visit;
    printer_mention(printer, output->after);
    printer_stand_at(printer, effect->visit ? effect->start : effect->end);
    const char *name = name_of(effect, output, printer);
    if (output->before == output->after)
        return symbolic_text(symbolic, "%s stays as it is", name);
    if (source_of(effect, output))
        return symbolic_text(symbolic, "%s is what %s leaves there", name,
                             source_of(effect, output));
    const struct version *version = form_version(symbolic, output->after);
    return symbolic_text(symbolic, effect->visit ? "%s becomes %s" : "%s == %s", name,
                         version && version->kind != VERSION_ENTRY
                             ? print_name(printer, output->after)
                             : print_within(printer, output->after, BINDS_SHIFT));
}

const char *wording_of_clause(const struct study *study, const struct statement *confirm)
{
    struct symbolic *symbolic = study->symbolic;
    const struct formula *part =
        g_hash_table_lookup(study->parts, GUINT_TO_POINTER(confirm->check));
    const char *whole =
        unit_string(symbolic->unit, unit_check(symbolic->unit, confirm->check)->subject);
    if (!part)
        return whole;
    if (!draft_is_ensures(study, confirm->check))
        return symbolic_text(symbolic, "loop invariant %s", on_its_own(symbolic, confirm->formula));
    const struct path *exit = study->execution->exits->pdata[0];
    struct path *end = path_fork(symbolic, exit);
    end->epoch = symbolic_add_epoch(
        symbolic, (struct epoch){EPOCH_CHANGE, end->epoch, .change = {.writes = true}});
    end->result = symbolic_add_version(
        symbolic,
        (struct version){VERSION_RESULT, NOTATION_NAME, "\\result",
                         .type = unit_function(symbolic->unit, study->function)->result_type});
    form claim = path_read(symbolic, study->execution->frame, end, part);
    struct effect returning = {.study = (struct study *)study};
    return claim ? symbolic_text(symbolic, "ensures %s", wording_of_claim(&returning, end, claim))
                 : whole;
}

const char *wording_of_claim(const struct effect *effect, const struct path *state, form claim)
{
    struct printer *printer = printer_new(effect->study->symbolic);
    printer->avoids_macros = true;
    printer->is_postcondition = !effect->visit;
    printer_mention(printer, claim);
    printer_stand_at(printer, state);
    return print_form(printer, claim);
}
