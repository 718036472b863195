// Blocks held by volatile pointers are not lost, and devices are not wild addresses.
#include <stdlib.h>

struct port {
    volatile unsigned control, data;
};

void freed_through_volatile(void)
{
    char *volatile block = malloc(4);
    free(block);
}

void freed_through_atomic(void)
{
    _Atomic(char *) block = malloc(4);
    free(block);
}

static void enable(struct port *port)
{
    port->control = 1; // conditional
}

void start_device(void)
{
    enable((struct port *)0x40001000);
}

void null_port(void)
{
    struct port *port = NULL;
    port->data = 1; // violated
}

void dead_port(void)
{
    struct port *port = malloc(sizeof *port);
    if (!port)
        return;
    free(port);
    port->data = 1; // violated
}
