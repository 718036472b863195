// options: engine=symex property=assert,valid-memsafety,valid-memcleanup,uninitialised effort=build
// expect: true
// Circular lists whose links lie inside their blocks, nested in one another.
#include "heap.h"

struct link { struct link *next, *previous; };
struct file { int size; struct link siblings; };
struct folder { struct link files; long mode; struct link siblings; };
#define OWNER(link, type) ((type *)((char *)(link) - offsetof(type, siblings)))

static void append(struct link *ring, struct link *link)
{
    *link = (struct link){ring, ring->previous};
    ring->previous->next = link;
    ring->previous = link;
}

static struct link *take_last(struct link *ring)
{
    struct link *link = ring->previous;
    link->previous->next = ring;
    ring->previous = link->previous;
    return link;
}

int main(void)
{
    struct link folders = {&folders, &folders};
    while (ANY) {
        struct folder *folder;
        NEW(folder);
        folder->files.next = folder->files.previous = &folder->files;
        append(&folders, &folder->siblings);
        for (struct file *file; ANY; append(&folder->files, &file->siblings))
            NEW(file);
    }
    while (folders.next != &folders) {
        struct folder *folder = OWNER(take_last(&folders), struct folder);
        while (folder->files.next != &folder->files)
            free(OWNER(take_last(&folder->files), struct file));
        free(folder);
    }
}
