/* What the inputs of a link hold, and which of them the linker takes. */
#ifndef VOUCH_DRIVER_BINARIES_H
#define VOUCH_DRIVER_BINARIES_H

#include <glib.h>
#include <stdbool.h>

/* An object, a member of an archive, a linked program or a shared library. */
struct binary {
    char *name;         /* such as "libring.a(ring.o)" */
    unsigned machine;   /* ELF's number for its processor, or 0 */
    bool is_member;     /* taken only when it defines a symbol that is needed */
    guint first_member; /* for a member: where its archive starts among the binaries */
    bool is_linked;
    bool is_merged; /* from several objects, of which some may have had no unit */
    bool is_stripped;
    unsigned source_count; /* as its symbols tell */
    bool is_for_lto;       /* it holds no machine code, so its ELF symbols say nothing */
    GPtrArray *units;      /* of struct unit */
    GHashTable *needs;     /* a set of names */
    GHashTable *defines;   /* from names to their enum outside_definition */
};

struct binary *binary_new(const char *name);
/* An array that owns its struct binary. */
GPtrArray *binaries_new(void);

/* Appends the file, or each member if it is an archive. Fails with a message for the user. */
bool binaries_read(GPtrArray *binaries, const char *path, GError **error);

/* The binaries that make the program, in the linker's order. An archive gives the members that
   define `main` or what is missing at its place; what is missing at the end may come from any.
   Archives alone, without `main`, are taken whole. */
GPtrArray *binaries_select(const GPtrArray *binaries);

#endif
