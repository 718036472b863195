// needs: __gnu_linux__
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

void classify(void)
{
    assert(isdigit('7') && !isalpha('7'));       // proved
    assert((isspace)('\n') && !(ispunct)('a'));  // proved
    assert(toupper('a') == 'A');                 // proved
}

void parse(void)
{
    char *end;
    assert(strtol(" -0x1fz", &end, 0) == -31); // proved
    assert(*end == 'z');                       // proved
    errno = 0;
    strtoull("99999999999999999999", NULL, 10);
    assert(errno == ERANGE); // proved
    assert(div(7, 2).rem == 1); // proved
}
