// needs: __linux__
// flags: -fopenmp
// The shadow compile defines the macro itself, and must agree with the real one.
#include <assert.h>

_Static_assert(_OPENMP == (__GNUC__ >= 16 ? 202111 : 201511), "plugin/compiler/versions.h needs this date");

int main(int argc, char **argv)
{
    assert(argc > 0); // proved
}
