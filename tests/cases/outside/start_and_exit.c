// options: entry=main
#include <assert.h>
#include <stdlib.h>

static int stage;
static char *block;

__attribute__((constructor)) static void start(void)
{
    stage = 1;
}

static void clean_up(void)
{
    assert(stage == 2); // proved
    stage = 3;
    free(block);
}

__attribute__((destructor)) static void finish(void)
{
    assert(stage == 2); // violated
}

int main(void)
{
    assert(stage == 1); // proved
    block = malloc(1);
    atexit(clean_up);
    stage = 2;
    exit(0);
}
