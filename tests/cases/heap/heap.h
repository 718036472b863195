/* What the programs in this folder share. */
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

#define NEW(pointer) do { if (!((pointer) = malloc(sizeof *(pointer)))) abort(); } while (0)

/* No run that is followed step by step gets past this, so what comes next is decided by the
   abstraction alone: a check that can fail must stay unproved. */
#define ONLY_IN_ABSTRACTION() do { \
        unsigned rounds = 0; \
        while (ANY) \
            rounds++; \
        if (rounds < 1000000000) \
            exit(0); \
    } while (0)
