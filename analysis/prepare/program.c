#include "analysis/prepare/program.h"

struct program *program_new(struct unit *unit)
{
    struct program *program = g_new0(struct program, 1);
    program->unit = unit;
    program->entries = g_array_new(FALSE, TRUE, sizeof(struct entry_point));
    program->selected = g_array_new(FALSE, FALSE, sizeof(check_id));
    program->assumptions = g_ptr_array_new_with_free_func(g_free);
    return program;
}

void program_free(struct program *program)
{
    if (!program)
        return;
    GArray *arrays[] = {program->entries, program->selected, program->named_outside,
                        program->written_by_callbacks, program->exposed_objects};
    for (size_t index = 0; index < G_N_ELEMENTS(arrays); index++)
        g_clear_pointer(&arrays[index], g_array_unref);
    g_ptr_array_unref(program->assumptions);
    if (program->contracts)
        program->free_contracts(program->contracts);
    unit_free(program->unit);
    g_free(program);
}
