/* The instances of objects during a run, and their bytes.

   Bytes live in pages that are made when first touched, so a huge object costs only what is used.
   Beside each byte stand its marks and, where needed, the instance and taint of the value that it
   is part of. A dead instance keeps its record until nothing refers to it, so a dangling pointer
   never comes back to life. */
#ifndef VOUCH_INTERPRETER_MEMORY_H
#define VOUCH_INTERPRETER_MEMORY_H

#include "analysis/interpreter/value.h"

enum {
    PAGE_BITS = 13,
    PAGE_BYTES = 1 << PAGE_BITS,
    DIRECT_PAGES = 1 << 13 /* the pages past these are found by hashing */
};

enum byte_mark {
    BYTE_WRITTEN = 1 << 0,
    BYTE_FIXED = 1 << 1,   /* not written, but its arbitrary value has been chosen */
    BYTE_OWNED = 1 << 2,   /* `owners` has its instance */
    BYTE_TAINTED = 1 << 3, /* `taints` has its taint */
    BYTE_RENEWED = 1 << 4, /* written since the instance's blanket was laid */
};

struct page {
    struct page *next; /* of the same instance */
    instance_id *owners;
    taint *taints;
    uint64_t size;
    uint8_t bytes[]; /* `size` of data, then `size` of marks */
};

struct instance {
    uint64_t address;
    uint64_t quick_size; /* below this offset, direct pages tell the whole truth about a byte */
    struct page *first_page;
    struct page **direct_pages;
    uint64_t size;
    GHashTable *far_pages;
    struct page *pages;
    uint64_t renewed_from, renewed_to;        /* bounds the bytes marked BYTE_RENEWED */
    const struct caller_block *callers_block; /* what it stands for, if outside code owns it */
    object_id object;                         /* none for that, and for a spare record */
    uint32_t serial; /* 1 + how many allocations came before; 0 when static */
    uint32_t visit;  /* the latest traversal that met it */
    taint blanket;   /* on every byte that is not BYTE_RENEWED */
    taint size_taint;
    bool is_live;
    bool is_escaped;   /* outside code has its address */
    bool is_disguised; /* its address went into arithmetic that may hide it */
    bool is_changed;   /* static, and to be restored before the next run */
};

/* Gives the arbitrary value of a byte that was never written. */
typedef uint8_t memory_oracle(void *data, uint32_t allocation, uint64_t offset);

struct memory {
    const struct unit *unit;
    struct instance *instances;
    uint32_t count, capacity;
    /* Stands for all memory of outside code. The instances before it are static. */
    instance_id foreign;
    GArray *spare, *changed; /* of instance_id */
    uint64_t address_mask, first_dynamic_address, next_address;
    uint32_t allocations, deaths;
    uint64_t used;         /* bytes of the host's memory */
    memory_oracle *oracle; /* NULL makes every such byte 0 */
    void *oracle_data;
    bool has_read_uninitialised;
};

static inline uint8_t *page_marks(struct page *page)
{
    return page->bytes + page->size;
}

static inline uint64_t memory_offset(const struct memory *memory, struct value pointer)
{
    return (pointer.low - memory->instances[pointer.instance].address) & memory->address_mask;
}

/* Instances, in memory.c. Allocation moves the table. */
void memory_init(struct memory *memory, const struct unit *unit);
void memory_reset(struct memory *memory);
void memory_clear(struct memory *memory);
struct value memory_constant(const struct memory *memory, const struct variable *constant);
instance_id memory_allocate(struct memory *memory, object_id object, uint64_t size);
void memory_release(struct memory *memory, instance_id instance);
/* Gives up the record of a dead instance to which nothing refers. */
void memory_recycle(struct memory *memory, instance_id instance);
/* To be called before any field of an instance changes. */
struct instance *memory_change(struct memory *memory, instance_id instance);
bool memory_is_valid(const struct memory *memory, struct value pointer, uint64_t size);
/* The live instance that has this address or ends at it, or none. */
instance_id memory_find(const struct memory *memory, uint64_t address);
/* Taints all the bytes, until each is written again. */
void memory_lay_blanket(struct memory *memory, instance_id instance, taint mark);
/* The page that holds `offset`. Only the first gives NULL for one that was never touched. */
struct page *memory_existing_page(const struct instance *instance, uint64_t offset);
struct page *memory_page(struct memory *memory, instance_id instance, uint64_t offset);
instance_id *memory_owners(struct memory *memory, struct page *page);
taint *memory_taints(struct memory *memory, struct page *page);

/* Contents, in bytes.c. The ranges must be valid. */
/* A value that is only part of an address, or a mixture, gets TAINT_LAYOUT at `location`. */
struct value memory_load(struct memory *memory, struct value pointer, uint64_t size,
                         location_id location);
void memory_store(struct memory *memory, struct value pointer, uint64_t size, struct value value);
void memory_fill(struct memory *memory, struct value pointer, uint64_t size, struct value byte);
void memory_copy(struct memory *memory, struct value to, struct value from, uint64_t size);
/* One bit, with its taint. */
struct value memory_is_initialised(struct memory *memory, struct value pointer, uint64_t size);

#endif
