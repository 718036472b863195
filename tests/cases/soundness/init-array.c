// options: property=assert
#include <assert.h>

static int is_ready;

static void prepare(void)
{
    is_ready = 1;
}

__attribute__((section(".init_array"), used)) static void (*hook)(void) = prepare;

int main(void)
{
    assert(!is_ready); // violated
    return 0;
}
