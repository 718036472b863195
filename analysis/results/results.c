#include "analysis/results/results.h"

static GArray *new_array(size_t element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, TRUE, (guint)element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static void clear_event(void *element)
{
    struct event *event = element;
    g_free(event->place.file);
    g_free(event->function);
    g_free(event->text);
}

static void clear_input(void *element)
{
    struct input *input = element;
    g_free(input->place.file);
    g_free(input->function);
    g_free(input->source);
    g_free(input->type_name);
    g_free(input->value);
}

static void clear_clause(void *element)
{
    struct inferred_clause *clause = element;
    g_free(clause->function);
    g_free(clause->place.file);
    g_free(clause->keyword);
    g_free(clause->text);
}

static void clear_finding(void *element)
{
    struct finding *finding = element;
    g_free(finding->waiver.suppression);
    g_free(finding->place.file);
    g_free(finding->statement.file);
    g_free(finding->function);
    g_free(finding->message);
    g_free(finding->engine);
    g_free(finding->invariant);
    g_free(finding->notes);
    g_clear_pointer(&finding->conditions, g_array_unref);
    g_free(finding->entry);
    g_clear_pointer(&finding->events, g_array_unref);
    g_clear_pointer(&finding->inputs, g_array_unref);
}

static void clear_invariant(void *element)
{
    struct loop_invariant *invariant = element;
    g_free(invariant->place.file);
    g_free(invariant->function);
    g_free(invariant->expression);
}

static void clear_remark(void *element)
{
    struct remark *remark = element;
    g_free(remark->place.file);
    g_free(remark->tag);
    g_free(remark->text);
    g_free(remark->waiver.suppression);
}

static void clear_cost(void *element)
{
    g_free(((struct stage_cost *)element)->name);
}

GArray *results_new_events(void)
{
    return new_array(sizeof(struct event), clear_event);
}

GArray *results_new_inputs(void)
{
    return new_array(sizeof(struct input), clear_input);
}

GArray *results_new_clauses(void)
{
    return new_array(sizeof(struct inferred_clause), clear_clause);
}

struct results *results_new(void)
{
    struct results *results = g_new0(struct results, 1);
    results->entries = g_ptr_array_new_with_free_func(g_free);
    results->findings = new_array(sizeof(struct finding), clear_finding);
    results->invariants = new_array(sizeof(struct loop_invariant), clear_invariant);
    results->contracts = results_new_clauses();
    results->remarks = new_array(sizeof(struct remark), clear_remark);
    results->costs = new_array(sizeof(struct stage_cost), clear_cost);
    results->assumptions = g_ptr_array_new_with_free_func(g_free);
    return results;
}

void results_free(struct results *results)
{
    if (!results)
        return;
    g_free(results->source);
    g_free(results->source_hash);
    g_ptr_array_unref(results->entries);
    g_array_unref(results->findings);
    g_array_unref(results->invariants);
    g_array_unref(results->contracts);
    g_array_unref(results->remarks);
    g_array_unref(results->costs);
    g_ptr_array_unref(results->assumptions);
    g_free(results->incomplete);
    g_free(results);
}
