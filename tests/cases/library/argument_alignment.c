#include <assert.h>
#include <stdint.h>

int main(int argc, char **argv)
{
    assert((uintptr_t)argv % sizeof *argv == 0); // proved
    assert((uintptr_t)argv[0] % 2 == 0);         // unproved
}
