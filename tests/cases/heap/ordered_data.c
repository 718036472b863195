// options: engine=symex property=assert,valid-deref effort=build
// expect: true
// Requests and replies alternate, however many there are.
#include "heap.h"

enum kind { REQUEST = 1, REPLY };
struct message { enum kind kind; struct message *next; };

static struct message *push(enum kind kind, struct message *next)
{
    struct message *message;
    NEW(message);
    message->kind = kind;
    message->next = next;
    return message;
}

int main(void)
{
    struct message *log = NULL;
    while (ANY)
        log = push(REQUEST, push(REPLY, log));
    for (; log; log = log->next->next)
        assert(log->kind == REQUEST && log->next->kind == REPLY);
}
