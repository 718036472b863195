// options: engine=symex property=assert,valid-memsafety,valid-memcleanup effort=build
// expect: true
// A list of doubly linked queues, each of which is emptied from its end.
#include "heap.h"

struct job { struct job *next, *previous; };
struct queue { struct queue *next; struct job *first, *last; };

int main(void)
{
    struct queue *queues = NULL, *queue;
    struct job *job;
    while (ANY) {
        NEW(queue);
        *queue = (struct queue){.next = queues};
        queues = queue;
        while (ANY) {
            NEW(job);
            *job = (struct job){NULL, queue->last};
            *(queue->last ? &queue->last->next : &queue->first) = job;
            queue->last = job;
        }
    }
    while ((queue = queues)) {
        while ((job = queue->last)) {
            assert(job->previous || job == queue->first);
            queue->last = job->previous;
            free(job);
        }
        queues = queue->next;
        free(queue);
    }
}
