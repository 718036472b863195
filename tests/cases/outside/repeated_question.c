// Two answers of one outside function may have to agree, and close has only two answers.
#include <unistd.h>

int is_enabled(void);

int asked_twice(void)
{
    int level;
    if (is_enabled())
        level = 1;
    if (is_enabled())
        return level; // conditional
    return 0;
}

int closed(int file)
{
    int level, status = close(file);
    if (status == 0)
        level = 1;
    else if (status == -1)
        level = 2;
    return level; // proved
}
