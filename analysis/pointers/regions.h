/* Regions of memory, and what pointers and memory may point to. A region is a static object, or all
   the instances that one allocation makes in one context. */
#ifndef VOUCH_POINTERS_REGIONS_H
#define VOUCH_POINTERS_REGIONS_H

#include "analysis/pointers/expansion.h"
#include "analysis/pointers/low_bits.h"
#include "analysis/prepare/program.h"

typedef uint32_t region_id;

enum {
    /* Memory that outside code owns. As a target it also stands for each region that has escaped.
     */
    OUTSIDE_REGION = 1
};

struct target {
    region_id region;
    struct low_bits offset;
};

/* An integer has targets too, when it was computed from an address. */
struct abstract_value {
    bool is_defined; /* some run may compute it */
    struct low_bits number;
    GArray *targets; /* of struct target, by ascending region; may be NULL */
};

/* What was stored at some offsets of a region. */
struct deposit {
    struct low_bits offset;
    uint64_t size;
    struct abstract_value value;
};

struct region {
    object_id object;
    point_id site;    /* none for a static object */
    bool is_multiple; /* several instances may be live at once */
    bool is_escaped;  /* outside code may reach it, at some time */
    bool is_foreign;  /* its first contents are not known here */
    GArray *deposits; /* only those with targets */
};

struct regions {
    const struct program *program;
    const struct unit *unit;
    GArray *items;         /* of struct region */
    region_id *of_object;  /* for static objects and functions */
    bool outside_writes;   /* escaped memory may get pointers from outside */
    uint64_t change_count; /* grows with every change to a region or a value */
};

void regions_init(struct regions *regions, const struct program *program);
void regions_clear(struct regions *regions);

static inline struct region *regions_at(const struct regions *regions, region_id region)
{
    return &g_array_index(regions->items, struct region, region);
}

region_id regions_add(struct regions *regions, struct region region);
/* Adds the region on first use. */
region_id regions_static(struct regions *regions, object_id object);

void value_add_target(struct regions *regions, struct abstract_value *value, struct target target);
/* Adds the source's targets, moved by `shift` bytes. */
void value_add_targets(struct regions *regions, struct abstract_value *value,
                       const struct abstract_value *source, struct low_bits shift);
void value_add_number(struct regions *regions, struct abstract_value *value,
                      struct low_bits number);
/* Adds the value that a constant has, or that a global starts with. */
void value_add_initial(struct regions *regions, struct abstract_value *value, variable_id variable);

void regions_load(struct regions *regions, struct target place, uint64_t size,
                  struct abstract_value *value);
void regions_store(struct regions *regions, struct target place, uint64_t size,
                   const struct abstract_value *value);
/* `size` is UINT64_MAX when it is not known. */
void regions_copy(struct regions *regions, struct target to, struct target from, uint64_t size);

void regions_escape(struct regions *regions, const struct abstract_value *value);
void regions_set_flag(struct regions *regions, bool *flag);

static inline uint32_t value_target_count(const struct abstract_value *value)
{
    return value->targets ? value->targets->len : 0;
}

static inline struct target value_target(const struct abstract_value *value, uint32_t index)
{
    return g_array_index(value->targets, struct target, index);
}

static inline bool value_has_target(const struct abstract_value *value, region_id region)
{
    for (uint32_t index = 0; index < value_target_count(value); index++)
        if (value_target(value, index).region == region)
            return true;
    return false;
}

#endif
