#include <assert.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    assert(argc >= 1);          // proved
    assert(argv[argc] == NULL); // proved
    if (argv[0][0] == '-')      // proved
        return 0;
    return argv[1][0]; // violated
}
