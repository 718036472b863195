#include <assert.h>
#include <stdlib.h>
#include <string.h>

void unchecked(void)
{
    int *cell = malloc(sizeof *cell);
    *cell = 1; // conditional
    free(cell);
}

void grown(void)
{
    int *cells = calloc(2, sizeof *cells);
    if (!cells)
        return;
    int *more = realloc(cells, 4 * sizeof *cells);
    if (!more) {
        free(cells); // proved
        return;
    }
    assert(more[1] == 0); // proved
    more[3] = 1;          // proved
    cells[0] = 1;         // violated
    free(more);
}

void lost(void)
{
    char *name = strdup("name"); // violated
    name = NULL;
}

void not_a_block(void)
{
    int local;
    int *cell = &local;
    free(cell); // violated
}
