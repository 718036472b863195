#include <assert.h>
#include <string.h>

void join(void)
{
    char path[8];
    strcpy(path, "/usr");          // proved
    assert(strlen(path) == 4);     // proved
    strcat(path, "/li");           // proved
    assert(strchr(path, 'l') == path + 5); // proved
    strcat(path, "b");             // violated
}

size_t unterminated(void)
{
    char name[4];
    strncpy(name, "four", sizeof name); // proved
    return strlen(name);                // violated
}

// Only the sign of a comparison is specified.
void order(void)
{
    char early[] = "a", late[] = "c";
    assert(strcmp(early, late) < 0);   // proved
    assert(strcmp(early, late) == -2); // violated
}
