/* The last steps for one function: needless copies go, and the rest moves into the unit. */
#include "plugin/shadow/code.h"
#include "plugin/shadow/source.h"

namespace vouch
{

template <typename visitor> static void for_each_use(operation &step, visitor visit)
{
    for (variable_id &operand : step.operands)
        if (operand)
            visit(operand);
    for (variable_id &argument : code.argument_lists[step.arguments.first])
        visit(argument);
}

static bool is_copy(const operation &step)
{
    return step.opcode == OP_CONVERT && types_agree(unit_type(the_unit, type_of(step.result)),
                                                    unit_type(the_unit, type_of(step.operands[0])));
}

/* Within straight code, a temporary that copies a variable gives way to that variable. */
static void propagate_copies()
{
    struct copy {
        variable_id source;
        size_t made_at;
    };
    std::vector<copy> copies(code.temporaries.size());
    std::unordered_map<variable_id, size_t> written_at;
    size_t now = 0, last_label = 0, last_call = 0;
    for (operation &step : code.steps) {
        now++;
        for_each_use(step, [&](variable_id &use) {
            copy known = is_temporary(use) ? copies[use - FIRST_TEMPORARY] : copy{};
            if (known.made_at <= last_label || written_at[known.source] >= known.made_at)
                return;
            if (known.made_at > last_call || is_temporary(known.source) ||
                unit_variable(the_unit, known.source)->storage != STORAGE_GLOBAL)
                use = known.source;
        });
        if (label_defined_by(step))
            last_label = now;
        if (step.opcode == OP_CALL || step.opcode == OP_UNMODELLED)
            last_call = now;
        if (step.result)
            written_at[step.result] = now;
        if (is_temporary(step.result))
            copies[step.result - FIRST_TEMPORARY] =
                is_copy(step) ? copy{step.operands[0], now} : copy{};
    }
}

static std::vector<uint32_t> count_uses()
{
    std::vector<uint32_t> uses(code.temporaries.size());
    for (operation &step : code.steps)
        for_each_use(step, [&](variable_id use) {
            if (is_temporary(use))
                uses[use - FIRST_TEMPORARY]++;
        });
    return uses;
}

static void remove_unused_temporaries()
{
    std::vector<uint32_t> uses = count_uses();
    std::vector<operation> kept;
    for (auto step = code.steps.rbegin(); step != code.steps.rend(); ++step) {
        if (!is_temporary(step->result) || uses[step->result - FIRST_TEMPORARY] ||
            !opcode_form((opcode)step->opcode)->is_pure) {
            kept.push_back(*step);
            continue;
        }
        for_each_use(*step, [&](variable_id use) {
            if (is_temporary(use))
                uses[use - FIRST_TEMPORARY]--;
        });
    }
    code.steps.assign(kept.rbegin(), kept.rend());
}

/* `t = a + b; x = t` becomes `x = a + b`. */
static void merge_copies()
{
    std::vector<uint32_t> uses = count_uses();
    std::vector<operation> kept;
    for (const operation &step : code.steps) {
        variable_id source = step.operands[0];
        if (is_copy(step) && is_temporary(source) && uses[source - FIRST_TEMPORARY] == 1 &&
            !kept.empty() && kept.back().result == source)
            kept.back().result = step.result;
        else
            kept.push_back(step);
    }
    code.steps.swap(kept);
}

void tidy_code()
{
    propagate_copies();
    remove_unused_temporaries();
    merge_copies();
}

/* Follows labels and jumps to the steps that do something. */
class flow_graph
{
    std::vector<size_t> label_steps;

    size_t after(size_t index) const
    {
        return code.steps[index].next ? label_steps[code.steps[index].next] : index + 1;
    }

  public:
    flow_graph() : label_steps(code.labels + 1)
    {
        for (size_t index = 0; index < code.steps.size(); index++)
            label_steps[label_defined_by(code.steps[index])] = index;
    }

    /* A cycle of jumps alone keeps its first step. */
    size_t resolve(size_t index) const
    {
        for (size_t hops = 0; code.steps[index].opcode == OP_NOTHING; hops++) {
            if (hops > code.steps.size() && after(index) <= index)
                break;
            index = after(index);
        }
        return index;
    }

    std::vector<size_t> successors(size_t index) const
    {
        const operation &step = code.steps[index];
        if (step.opcode == OP_RETURN || step.opcode == OP_STOP)
            return {};
        if (step.opcode == OP_BRANCH)
            return {resolve(after(index)),
                    resolve(step.otherwise ? label_steps[step.otherwise] : index + 1)};
        return {resolve(after(index))};
    }
};

/* Numbers the reachable steps in the order in which they were written. */
static std::vector<location_id> assign_locations(const flow_graph &graph)
{
    std::vector<location_id> locations(code.steps.size());
    for (std::vector<size_t> pending = {graph.resolve(0)}; !pending.empty();) {
        size_t index = pending.back();
        pending.pop_back();
        if (!locations[index]++)
            for (size_t successor : graph.successors(index))
                pending.push_back(successor);
    }
    location_id next = the_unit->operations->len;
    for (location_id &location : locations)
        location = location ? next++ : 0;
    return locations;
}

location_id code_finish()
{
    flow_graph graph;
    std::vector<location_id> locations = assign_locations(graph);
    std::vector<variable_id> variables(code.temporaries.size());
    auto settle = [&](variable_id &variable) {
        if (!is_temporary(variable))
            return;
        variable_id &settled = variables[variable - FIRST_TEMPORARY];
        if (!settled)
            settled = unit_temporary(the_unit, code.function, type_of(variable));
        variable = settled;
    };
    for (size_t index = 0; index < code.steps.size(); index++) {
        if (!locations[index])
            continue;
        operation step = code.steps[index];
        for_each_use(step, settle);
        settle(step.result);
        const std::vector<variable_id> &arguments = code.argument_lists[step.arguments.first];
        step.arguments = unit_add_list(the_unit, arguments.data(), arguments.size());
        std::vector<size_t> successors = graph.successors(index);
        step.next = successors.empty() ? 0 : locations[successors[0]];
        step.otherwise = successors.size() < 2 ? 0 : locations[successors[1]];
        unit_add_operation(the_unit, step);
    }
    return locations[graph.resolve(0)];
}

} // namespace vouch
