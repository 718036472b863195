// A device may lie at a fixed address, whether or not the access is volatile.
#include <string.h>

struct port {
    int control, data;
};

void send(int value)
{
    struct port *port = (struct port *)0x40001000;
    port->data = value; // conditional
}

void clear_screen(void)
{
    memset((void *)0xb8000, 0, 4000); // conditional
}

void send_nowhere(int value)
{
    struct port *port = 0;
    port->data = value; // violated
}
