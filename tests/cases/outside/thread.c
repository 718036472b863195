// options: svcomp
#include <assert.h>
#include <pthread.h>

static int turn;

static void *work(void *cell)
{
    turn = 1;
    assert(turn == 1); // unknown
    *(int *)cell = 1;
    return NULL;
}

int main(void)
{
    pthread_t thread;
    int shared, private[1];
    pthread_create(&thread, NULL, work, &shared);
    turn = 0;
    shared = 0;
    private[0] = 0;
    assert(private[0] == 0); // proved
    assert(turn == 0);       // unknown
    assert(shared == 0);     // unknown
}
