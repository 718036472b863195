#include "analysis/explain/legend.h"

enum {
    MOST_EPOCHS = 4
};

static bool is_assigned_later(const struct symbolic *symbolic, const struct statement *confirm,
                              const struct version *version)
{
    for (const struct statement *each = confirm; each && each->moment > version->moment;
         each = each->previous)
        if (each->kind == STATEMENT_ASSIGN &&
            form_version(symbolic, each->formula)->variable == version->variable)
            return true;
    return false;
}

/* How a sentence about the version goes on; NULL if it needs none. */
static const char *time_of(struct symbolic *symbolic, const struct statement *confirm,
                           const struct version *version)
{
    static const char *const times[] = {[VERSION_LOOP] = "at the head of the loop at line",
                                        [VERSION_CHANGED] = "after the call at line",
                                        [VERSION_JOINED] = "on any of the paths to line",
                                        [VERSION_UNINITIALISED] =
                                            "before its first write, at line"};
    if (version->meaning)
        return symbolic_text(symbolic, "any value, because of %s", version->meaning);
    if (version->kind == VERSION_ENTRY)
        return is_assigned_later(symbolic, confirm, version) ? "on entry to the function" : NULL;
    if (version->kind < G_N_ELEMENTS(times) && times[version->kind])
        return symbolic_text(symbolic, "%s %u", times[version->kind], version->line);
    bool is_unexplained = version->notation == NOTATION_NAME && version->variable &&
                          (version->kind == VERSION_RESULT || version->kind == VERSION_INPUT);
    return is_unexplained ? symbolic_text(symbolic, "as obtained at line %u", version->line) : NULL;
}

/* Likewise for a read of memory that may have changed by the time of the confirm. */
static const char *time_of_read(struct printer *printer, const struct statement *confirm, form read)
{
    struct symbolic *symbolic = printer->symbolic;
    if (read->kind != FORMULA_LOAD || !form_is_closed(read) || printer->epoch != ENTRY_EPOCH)
        return NULL;
    form now = form_load(symbolic, read->operands[0], read->type, confirm->epoch);
    return form_unfold(symbolic, now, 0) == form_unfold(symbolic, read, 0)
               ? NULL
               : "on entry to the function";
}

static void explain_versions(struct printer *printer, const struct statement *confirm,
                             GPtrArray *notes)
{
    struct symbolic *symbolic = printer->symbolic;
    g_autoptr(GPtrArray) times = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint index = 0; index < printer->parts->len; index++) {
        form part = printer->parts->pdata[index];
        const struct version *version = form_version(symbolic, part);
        const char *time =
            version ? time_of(symbolic, confirm, version) : time_of_read(printer, confirm, part);
        guint place;
        if (!time ||
            (version && !g_str_equal(print_form(printer, part), print_name(printer, part))))
            continue;
        const char *name = symbolic_text(symbolic, "'%s'", print_form(printer, part));
        if (g_ptr_array_find_with_equal_func(times, time, g_str_equal, &place)) {
            names->pdata[place] =
                (gpointer)symbolic_text(symbolic, "%s, %s", (char *)names->pdata[place], name);
        } else {
            g_ptr_array_add(times, (gpointer)time);
            g_ptr_array_add(names, (gpointer)name);
        }
    }
    for (guint index = 0; index < times->len; index++)
        g_ptr_array_add(notes,
                        (gpointer)symbolic_text(symbolic, "%s: %s", (char *)names->pdata[index],
                                                (char *)times->pdata[index]));
}

static const char *location_text(struct symbolic *symbolic, form pointer, form length)
{
    struct printer *printer = printer_new(symbolic);
    pointer = form_unfold(symbolic, pointer, 0);
    length = form_unfold(symbolic, length, 0);
    printer_mention(printer, pointer);
    printer_mention(printer, length);
    return print_location(printer, pointer, length);
}

static const char *change_text(struct symbolic *symbolic, const struct epoch *epoch)
{
    const char *what = epoch->change.writes ? "any memory" : NULL;
    for (guint index = 0; what && epoch->fences && index < epoch->fences->len; index++) {
        const struct fence *fence = &g_array_index(epoch->fences, struct fence, index);
        const char *list = NULL;
        FOR_EACH(const struct region, region, fence->regions)
            list = symbolic_text(symbolic, "%s%s'%s'", list ?: "", list ? ", " : "",
                                 location_text(symbolic, region->pointer, region->length));
        if (form_is(fence->condition, true))
            what = list ?: "new objects";
    }
    const char *life = epoch->change.frees ? "free" : epoch->change.allocates ? "allocate" : NULL;
    if (what && epoch->change.frees)
        return symbolic_text(symbolic, "%s may change %s, and free blocks", epoch->cause, what);
    return what ? symbolic_text(symbolic, "%s may change %s", epoch->cause, what)
                : symbolic_text(symbolic, "%s may %s blocks", epoch->cause, life);
}

static const char *epoch_text(struct symbolic *symbolic, const struct epoch *epoch)
{
    if (epoch->kind == EPOCH_CHANGE)
        return change_text(symbolic, epoch);
    if (epoch->kind == EPOCH_JOIN)
        return symbolic_text(symbolic, "memory is as on any of the paths to line %u", epoch->line);
    if (epoch->kind == EPOCH_WRITE)
        return symbolic_text(symbolic, "line %u writes '%s'", epoch->line,
                             location_text(symbolic, epoch->pointer, epoch->length));
    return symbolic_text(symbolic, "the object at '%s' is %s at line %u",
                         print_form(printer_new(symbolic), epoch->pointer),
                         epoch->kind == EPOCH_ALLOCATE ? "made" : "freed", epoch->line);
}

/* A read stays at an epoch because that may have changed what it reads. */
static void explain_epochs(struct printer *printer, GPtrArray *notes)
{
    struct symbolic *symbolic = printer->symbolic;
    guint limit = notes->len + MOST_EPOCHS;
    for (guint index = 0; index < printer->parts->len && notes->len < limit; index++) {
        form part = printer->parts->pdata[index];
        if (part->label <= ENTRY_EPOCH || part->kind == FORMULA_INITIALISED)
            continue;
        const char *text = epoch_text(symbolic, symbolic_epoch(symbolic, part->label));
        if (!g_ptr_array_find_with_equal_func(notes, text, g_str_equal, NULL))
            g_ptr_array_add(notes, (gpointer)text);
    }
}

GPtrArray *legend_of(struct printer *printer, const struct statement *confirm)
{
    GPtrArray *notes = symbolic_list(printer->symbolic);
    explain_versions(printer, confirm, notes);
    explain_epochs(printer, notes);
    return notes;
}

const char *legend_of_gap(struct printer *printer, const struct statement *confirm)
{
    struct symbolic *symbolic = printer->symbolic;
    for (const struct statement *each = confirm; each; each = each->previous) {
        if (each->kind == STATEMENT_CALL)
            return each->origin;
        if (each->kind == STATEMENT_LOOP || each->kind == STATEMENT_JOIN)
            return symbolic_text(
                symbolic, each->visit ? "the loop at line %u" : "the paths to line %u", each->line);
    }
    for (guint index = 0; index < printer->parts->len; index++) {
        form part = printer->parts->pdata[index];
        const struct version *version = form_version(symbolic, part);
        bool is_global = version && version->kind == VERSION_ENTRY &&
                         unit_variable(symbolic->unit, version->variable)->storage != STORAGE_LOCAL;
        bool is_static = version && version->kind == VERSION_OBJECT && !version->epoch;
        bool is_literal =
            version && version->notation == NOTATION_OPERATOR && !version->operands[0];
        if (is_global || is_static || (version && version->kind == VERSION_RESULT && !is_literal))
            return symbolic_text(symbolic, "'%s'", print_name(printer, part));
        if (part->kind == FORMULA_LOAD && part->label != ENTRY_EPOCH)
            return symbolic_text(symbolic, "what line %u writes",
                                 symbolic_epoch(symbolic, part->label)->line);
    }
    return NULL;
}
