// needs: __GNUC__ >= 15
// flags: -std=gnu2y
#include <assert.h>

int __VERIFIER_nondet_int(void);

static const unsigned char own_text[] = {
#embed __FILE__ limit(200)
};

struct counted {
    int count;
    int items[] __attribute__((counted_by(count)));
};

static int successor(int x)
{
    return x + 1; // violated
}

static int forward(int x)
{
    [[gnu::musttail]] return successor(x);
}

int main(void)
{
    int x = __VERIFIER_nondet_int(), steps = 0;
    assert(own_text[3] == 'n' && own_text[4] == 'e'); // proved
outer:
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            steps++;
            if (j == 1)
                continue outer;
            if (i == 2)
                break outer;
        }
    assert(steps == 5); // proved

    struct counted *list = __builtin_alloca(sizeof *list + 2 * sizeof(int));
    list->count = 2;
    list->items[1] = 5;
    switch (int choice = __VERIFIER_nondet_int()) {
    case 0:
        if (int twice = x * 2; twice > 0) // violated
            return 1;
        break;
    case 1:
        return forward(x);
    case 2:
        list->items[2] = 0; // violated
        break;
    case 3:
        list->items[1] = 6;
        assert(list->items[1] == 5); // violated
    }
}
