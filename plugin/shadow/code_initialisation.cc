/* Reads of local variables that may be uninitialised. A forward analysis finds them, so that the
   many variables which are plainly written first cost nothing. */
#include "plugin/shadow/code.h"
#include "plugin/shadow/source.h"

#include "bitmap.h"

namespace vouch
{

static bool is_read(const operation &step)
{
    return step.opcode == OP_CHECK && !step.detail;
}

static bool is_declaration(const operation &step)
{
    return step.opcode == OP_HAVOC && step.detail == ORIGIN_UNINITIALISED &&
           !is_temporary(step.result);
}

/* One sweep. `at_label` holds the variables that may be unwritten there. True if a set that this
   sweep has already used grew. */
static bool find_doubtful_reads(std::vector<auto_bitmap> &at_label, std::vector<bool> &is_doubtful)
{
    std::vector<bool> is_passed(at_label.size());
    auto_bitmap unwritten;
    bool has_grown = false;
    for (size_t index = 0; index < code.steps.size(); index++) {
        const operation &step = code.steps[index];
        if (label_id label = label_defined_by(step)) {
            bitmap_ior_into(unwritten, at_label[label]);
            is_passed[label] = true;
        } else if (is_read(step)) {
            is_doubtful[index] = bitmap_bit_p(unwritten, step.operands[1]);
        } else if (is_declaration(step)) {
            bitmap_set_bit(unwritten, step.result);
        } else if (step.result && !is_temporary(step.result)) {
            bitmap_clear_bit(unwritten, step.result);
        }
        for (label_id target : {step.next, step.otherwise})
            if (target && bitmap_ior_into(at_label[target], unwritten) && is_passed[target])
                has_grown = true;
        bool falls_through = !step.next || (step.opcode == OP_BRANCH && !step.otherwise);
        if (!falls_through || step.opcode == OP_RETURN || step.opcode == OP_STOP)
            bitmap_clear(unwritten);
    }
    return has_grown;
}

static void check_read(const operation &read, variable_id flag)
{
    site place = {read.position, unit_variable(the_unit, read.operands[1])->name, ERROR_MARK,
                  false};
    code.statement = code.read_statements[read.text];
    emit_check(CHECK_UNINITIALISED, place, flag);
}

void check_initialisation()
{
    std::vector<auto_bitmap> at_label(code.labels + 1);
    std::vector<bool> is_doubtful(code.steps.size());
    while (find_doubtful_reads(at_label, is_doubtful))
        continue;
    std::vector<operation> steps;
    steps.swap(code.steps);
    std::map<variable_id, variable_id> flags;
    for (size_t index = 0; index < steps.size(); index++)
        if (is_doubtful[index] && !flags.count(steps[index].operands[1]))
            flags[steps[index].operands[1]] = temporary(bit_type());

    for (size_t index = 0; index < steps.size(); index++) {
        const operation &step = steps[index];
        bool writes_flagged = flags.count(step.result);
        code.here = step.position;
        if (is_doubtful[index])
            check_read(step, flags[step.operands[1]]);
        if (!is_read(step) &&
            (writes_flagged || !is_declaration(step) || code.annotated.count(step.result)))
            code.steps.push_back(step);
        if (writes_flagged)
            assign(flags[step.result], truth(!is_declaration(step)));
    }
}

} // namespace vouch
