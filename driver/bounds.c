#include "driver/bounds.h"

#include "analysis/results/stored.h"
#include "analysis/sequent/infer.h"
#include "analysis/sequent/print.h"
#include "analysis/sequent/sum.h"

/* Those that could be written before the loop. */
static json_t *bounds_at(const struct execution *execution, const struct loop_visit *visit)
{
    json_t *texts = json_array();
    for (guint index = 0; index < visit->inferred->len; index++) {
        struct printer *printer = printer_new(execution->symbolic);
        form claim = form_balanced(execution->symbolic, visit->inferred->pdata[index]);
        printer->avoids_macros = true;
        printer_mention(printer, claim);
        printer_stand_at(printer, visit->head);
        const char *text = print_form(printer, claim);
        if (clause_parse(execution, visit, text))
            json_array_append_new(texts, readable_json(text));
    }
    return texts;
}

static bool is_among(const json_t *text, const json_t *texts)
{
    for (size_t index = 0; index < json_array_size(texts); index++)
        if (json_equal(text, json_array_get(texts, index)))
            return true;
    return false;
}

/* Several paths may come to a loop, and an invariant must hold on all. */
static void add_visit(json_t *loops, const struct execution *execution, struct loop_visit *visit)
{
    loop_infer(execution, visit, NULL);
    g_autofree char *line = g_strdup_printf("%u", visit->line);
    json_auto_t *own = bounds_at(execution, visit);
    json_t *common = json_object_get(loops, line);
    if (!common)
        json_object_set(loops, line, own);
    for (size_t index = json_array_size(common); index--;)
        if (!is_among(json_array_get(common, index), own))
            json_array_remove(common, index);
}

json_t *loop_bounds(const struct program *program, const char *function, uint32_t last_line,
                    uint64_t work)
{
    struct symbolic *symbolic = symbolic_new(program);
    symbolic->budget.limit = work;
    function_id id = unit_find_function(symbolic->unit, function);
    const struct execution *execution =
        unit_function(symbolic->unit, id)->entry ? execution_of_function(symbolic, id) : NULL;
    json_t *loops = json_object();
    for (guint index = 0; execution && !execution->failure && index < execution->visits->len;
         index++) {
        struct loop_visit *visit = execution->visits->pdata[index];
        if (visit->frame == execution->frame && visit->line <= last_line)
            add_visit(loops, execution, visit);
    }
    symbolic_free(symbolic);
    return loops;
}
