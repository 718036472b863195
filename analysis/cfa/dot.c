#include "analysis/cfa/dot.h"

#include <string.h>

#include "analysis/cfa/flow.h"
#include "analysis/cfa/opcodes.h"
#include "analysis/cfa/print.h"

enum {
    LONGEST_FOLDED_TEXT = 60
};

struct drawing {
    const struct unit *unit;
    GString *out;
    uint32_t *predecessors; /* by location; entries and the targets of branches count double */
    uint32_t *uses;         /* by variable */
    GHashTable *folded;
};

/* Graphviz reads backslash escapes and HTML entities in a label. */
static void append_escaped(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *letter = valid; *letter; letter++) {
        if (*letter == '"' || *letter == '\\')
            g_string_append_c(g_string_append_c(out, '\\'), *letter);
        else if (*letter == '&')
            g_string_append(out, "&amp;");
        else
            g_string_append_c(out, g_ascii_iscntrl(*letter) ? ' ' : *letter);
    }
}

static uint32_t count_uses(const struct unit *unit, const struct operation *operation,
                           variable_id variable)
{
    uint32_t count = 0;
    for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
        count += operation->operands[index] == variable;
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        count += unit_list_item(unit, operation->arguments, index) == variable;
    return count;
}

/* Whether all uses of the result come before anything that could change its operands. */
static bool can_fold(const struct drawing *drawing, const struct operation *definition)
{
    const struct unit *unit = drawing->unit;
    if (!unit_is_temporary(unit, definition->result) ||
        !(opcode_form(definition->opcode)->is_pure || definition->opcode == OP_LOAD))
        return false;
    uint32_t remaining = drawing->uses[definition->result];
    for (location_id next = definition->next; remaining && drawing->predecessors[next] == 1;) {
        const struct operation *operation = unit_operation(unit, next);
        remaining -= count_uses(unit, operation, definition->result);
        bool computes = opcode_form(operation->opcode)->is_pure || operation->opcode == OP_LOAD;
        if (!(computes && unit_is_temporary(unit, operation->result)) &&
            operation->opcode != OP_CHECK)
            return !remaining;
        next = operation->next;
    }
    return false;
}

static bool fold(struct drawing *drawing, const struct operation *operation)
{
    g_hash_table_remove(drawing->folded, GUINT_TO_POINTER(operation->result));
    if (!can_fold(drawing, operation))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    print_action(text, drawing->unit, operation, drawing->folded);
    if (text->len > LONGEST_FOLDED_TEXT)
        return false;
    if (opcode_form(operation->opcode)->symbol && operation->operands[1])
        g_string_append_c(g_string_prepend_c(text, '('), ')');
    g_hash_table_insert(drawing->folded, GUINT_TO_POINTER(operation->result), g_strdup(text->str));
    return true;
}

static void draw_edge(struct drawing *drawing, location_id from, location_id to, const char *label)
{
    g_string_append_printf(drawing->out, "    n%u -> n%u [label=\"%s\"];\n", from, to, label);
}

static void draw_branch(struct drawing *drawing, location_id location)
{
    const struct operation *branch = unit_operation(drawing->unit, location);
    g_autoptr(GString) condition = g_string_new(NULL);
    print_variable(condition, drawing->unit, branch->operands[0], drawing->folded);
    g_autoptr(GString) label = g_string_new("!");
    append_escaped(label, condition->str);
    draw_edge(drawing, location, branch->next, label->str + 1);
    draw_edge(drawing, location, branch->otherwise, label->str);
}

static void draw_run(struct drawing *drawing, location_id start)
{
    g_autoptr(GString) label = g_string_new(NULL);
    location_id location = start;
    g_hash_table_remove_all(drawing->folded);
    do {
        const struct operation *operation = unit_operation(drawing->unit, location);
        if (operation->opcode == OP_BRANCH) {
            if (location != start)
                draw_edge(drawing, start, location, label->str);
            draw_branch(drawing, location);
            return;
        }
        if (operation->opcode != OP_NOTHING && !fold(drawing, operation)) {
            g_autoptr(GString) line = g_string_new(NULL);
            print_operation(line, drawing->unit, operation, drawing->folded);
            append_escaped(label, line->str);
            g_string_append(label, "\\l");
        }
        location = operation->next;
    } while (location && drawing->predecessors[location] == 1);
    if (location)
        draw_edge(drawing, start, location, label->str);
    else
        g_string_append_printf(
            drawing->out, "    end%u [shape=doublecircle];\n    n%u -> end%u [label=\"%s\"];\n",
            start, start, start, label->str);
}

static void count_references(struct drawing *drawing, const GArray *locations)
{
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(drawing->unit, *location);
        drawing->predecessors[operation->next] += operation->otherwise ? 2 : 1;
        drawing->predecessors[operation->otherwise] += 2;
        for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
            drawing->uses[operation->operands[index]]++;
        for (uint32_t index = 0; index < operation->arguments.count; index++)
            drawing->uses[unit_list_item(drawing->unit, operation->arguments, index)]++;
    }
}

static void draw_function(struct drawing *drawing, function_id function)
{
    const struct function *record = unit_function(drawing->unit, function);
    g_autoptr(GArray) locations = flow_locations(drawing->unit, function);
    drawing->predecessors[record->entry] += 2;
    count_references(drawing, locations);
    g_string_append_printf(drawing->out, "  subgraph cluster_%u {\n    label=\"", function);
    append_escaped(drawing->out, unit_string(drawing->unit, record->name));
    g_string_append_printf(drawing->out, "\";\n    n%u [style=filled];\n", record->entry);
    FOR_EACH(location_id, location, locations)
        if (drawing->predecessors[*location] != 1)
            draw_run(drawing, *location);
    g_string_append(drawing->out, "  }\n");
}

char *unit_to_dot(const struct unit *unit)
{
    g_autofree uint32_t *predecessors = g_new0(uint32_t, unit->operations->len);
    g_autofree uint32_t *uses = g_new0(uint32_t, unit->variables->len);
    g_autoptr(GHashTable) folded = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct drawing drawing = {unit, g_string_new("digraph cfa {\n"), predecessors, uses, folded};
    g_string_append(drawing.out, "  node [shape=circle, label=\"\", width=0.15];\n"
                                 "  edge [fontname=monospace, fontsize=10];\n");
    FOR_EACH_ID(function, unit->functions)
        if (unit_function(unit, function)->entry)
            draw_function(&drawing, function);
    return g_string_free(g_string_append(drawing.out, "}\n"), FALSE);
}
