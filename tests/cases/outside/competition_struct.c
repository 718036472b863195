// needs: __has_include(<gnu/stubs-32.h>)
// options: svcomp data-model=ILP32
// expect: false
#include <assert.h>

struct pair {
    int first, second;
};
extern struct pair any_pair(void);
extern int elsewhere;
extern unsigned strlen(const char *);

int main(void)
{
    struct pair pair = any_pair();
    assert(pair.second != strlen("seven") || elsewhere != 3);
}
