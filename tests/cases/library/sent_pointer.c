// A block whose address went down a pipe is not lost.
#include <stdlib.h>
#include <unistd.h>

struct message {
    int kind;
    char *text;
};

static void send_address(int pipe)
{
    char *text = malloc(8);
    write(pipe, &text, sizeof text);
}

static void send_message(int pipe)
{
    struct message message = {1, malloc(8)};
    write(pipe, &message, sizeof message);
}

static void send_contents(int pipe)
{
    char *text = calloc(8, 1); // violated
    if (text)
        write(pipe, text, 8);
}

int main(int count, char **arguments)
{
    (count == 1 ? send_address : count == 2 ? send_message : send_contents)(3);
}
