// options: engine=inference
#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf resume;

static void free_and_jump(int *const cell)
{
    if (setjmp(resume))
        return;
    free(cell);
    longjmp(resume, 1);
}

// That setjmp itself frees nothing would not make this safe.
void write_after_jump(void)
{
    int *cell = malloc(sizeof *cell);
    if (!cell)
        return;
    free_and_jump(cell);
    *cell = 1; // unknown
}

/*@ requires \valid_read(cell);
    requires \valid(cell) ==> mode == 0; */
void read_only(int *cell, int mode)
{
    assert(mode == 0); // unproved
}

// The only condition would be one that never holds.
void write_past_matrix(int rows, int columns)
{
    if (rows < 1 || rows > 4 || columns < 1 || columns > 4)
        return;
    int *cells = malloc(rows * (columns * sizeof *cells));
    if (!cells)
        return;
    cells[columns * rows - 1] = 0; // proved
    cells[columns * rows] = 0;     // unproved
    free(cells);
}
