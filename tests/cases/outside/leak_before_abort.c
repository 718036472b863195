// options: svcomp property=valid-memsafety
// expect: false
#include <stdlib.h>

int main(void)
{
    char *block = malloc(1);
    block = NULL;
    abort();
}
