// options: engine=symex property=assert,valid-memsafety,valid-memcleanup,uninitialised effort=build
// expect: true
// A list of queues, each with pointers to both of its ends.
#include "heap.h"

struct job { struct job *next; };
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
            job->next = NULL;
            *(queue->last ? &queue->last->next : &queue->first) = job;
            queue->last = job;
        }
    }
    while ((queue = queues)) {
        while ((job = queue->first)) {
            assert(job->next || job == queue->last);
            queue->first = job->next;
            free(job);
        }
        queues = queue->next;
        free(queue);
    }
}
