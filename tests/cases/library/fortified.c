// needs: __gnu_linux__
// flags: -D_FORTIFY_SOURCE=2
#include <stdio.h>
#include <string.h>

void wrapped(void)
{
    char name[4];
    strcpy(name, "abc");                    // proved
    snprintf(name, sizeof name, "%d", 1234); // proved
    strcpy(name, "abcd");                   // violated
}

void direct(void)
{
    char name[4];
    __builtin___memset_chk(name, 0, 4, __builtin_object_size(name, 0)); // proved
    __builtin___strcpy_chk(name, "abcd", __builtin_object_size(name, 0)); // violated
}
