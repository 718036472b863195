#include "ide/lsp/loops.h"

#include "analysis/sequent/infer.h"
#include "analysis/sequent/print.h"
#include "analysis/sequent/sum.h"
#include "ide/framing.h"

enum {
    WORK_PER_FUNCTION = 10000000
};

/* Those that could be written before the loop. */
static GPtrArray *bounds_at(const struct execution *execution, const struct loop_visit *visit)
{
    GPtrArray *texts = g_ptr_array_new();
    for (guint index = 0; index < visit->inferred->len; index++) {
        struct printer *printer = printer_new(execution->symbolic);
        form claim = form_balanced(execution->symbolic, visit->inferred->pdata[index]);
        printer->avoids_macros = true;
        printer_mention(printer, claim);
        printer_stand_at(printer, visit->head);
        const char *text = print_form(printer, claim);
        if (clause_parse(execution, visit, text))
            g_ptr_array_add(texts, (char *)text);
    }
    return texts;
}

static void keep_common(GPtrArray *texts, GPtrArray *others)
{
    for (guint index = texts->len; index--;)
        if (!g_ptr_array_find_with_equal_func(others, texts->pdata[index], g_str_equal, NULL))
            g_ptr_array_remove_index(texts, index);
}

/* Several paths may come to the loop, and an invariant must hold on all. */
static GPtrArray *common_bounds(const struct execution *execution, uint32_t line)
{
    GPtrArray *common = NULL;
    for (guint index = 0; !execution->failure && index < execution->visits->len; index++) {
        struct loop_visit *visit = execution->visits->pdata[index];
        if (visit->frame != execution->frame || visit->line > line)
            continue;
        loop_infer(execution, visit, NULL);
        g_autoptr(GPtrArray) own = visit->line == line ? bounds_at(execution, visit) : NULL;
        if (own && common)
            keep_common(common, own);
        else if (own)
            common = g_steal_pointer(&own);
    }
    return common ?: g_ptr_array_new();
}

json_t *infer_loop_bounds(const struct program *program, const void *wanted)
{
    const struct wanted_loop *loop = wanted;
    struct symbolic *symbolic = symbolic_new(program);
    symbolic->budget.limit = WORK_PER_FUNCTION;
    function_id function = unit_find_function(symbolic->unit, loop->function);
    json_t *bounds = json_array();
    if (unit_function(symbolic->unit, function)->entry) {
        g_autoptr(GPtrArray) texts =
            common_bounds(execution_of_function(symbolic, function), loop->line);
        for (guint index = 0; index < texts->len; index++)
            json_array_append_new(bounds, json_text(texts->pdata[index]));
    }
    symbolic_free(symbolic);
    return bounds;
}
