// options: engine=symex property=assert,valid-memsafety,valid-memcleanup,uninitialised effort=build
// expect: true
// Each member of each group points to that group, with its first field.
#include "heap.h"

struct member { struct group *group; struct member *next; };
struct group { struct group *next; struct member *members; };

int main(void)
{
    struct group *groups = NULL, *group;
    struct member *member;
    while (ANY) {
        NEW(group);
        *group = (struct group){groups, NULL};
        groups = group;
        while (ANY) {
            NEW(member);
            *member = (struct member){group, group->members};
            group->members = member;
        }
    }
    while ((group = groups)) {
        while ((member = group->members)) {
            assert(member->group == group);
            member->group->members = member->next;
            free(member);
        }
        groups = group->next;
        free(group);
    }
}
