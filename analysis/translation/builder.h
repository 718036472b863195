/* What the parts of the translation from operations to transitions share. Operations run one after
   another on a symbolic state, which then becomes a transition. Not for use outside this folder.

   An object's number is its region's. In a region of several instances it is that, shifted left,
   plus a serial number. */
#ifndef VOUCH_TRANSLATION_BUILDER_H
#define VOUCH_TRANSLATION_BUILDER_H

#include "analysis/model/construction.h"
#include "analysis/pointers/layout.h"

enum {
    OBJECT_BITS = 64,
    SERIAL_BITS = 44,
    /* Added to a region's number for an instance that a later one replaced. */
    REPLACED_OBJECTS = 1 << 20,
    /* Added to a global's index for the object that other units see it as. */
    GLOBAL_OBJECTS = 1 << 21
};

/* Any scalar, or what a cell holds. */
struct datum {
    term_id bits;        /* a pointer's offset */
    term_id object;      /* NO_TERM unless it is a pointer */
    term_id initialised; /* NO_TERM where that is not tracked */
};

/* The state variables of one region. In a region of several instances each but the counters is an
   array, indexed by object, or by object and offset. What never changes is a constant instead. */
struct region_state {
    struct datum *cells;
    term_id live, size;
    term_id serial;  /* of the next instance */
    term_id current; /* the instance of a local in a shared context */
    term_id owed;    /* how many instances are live and this code's to free */
    GArray *holders; /* of term_id: the variables and cells that may hold the region's number */
};

struct builder {
    const struct program *program;
    const struct unit *unit;
    struct terms *terms;
    struct model *model;
    const struct expansion *expansion;
    struct pointers *pointers;
    const struct layout *layouts;
    uint32_t word; /* a pointer's width in bits */
    bool checks_accesses;

    struct datum *slots;
    struct region_state *regions;
    GArray **context_regions; /* by context: the region_id that end with it; may be NULL */
    GArray *watched;          /* of region_id: those with a leak or clean-up check */
    term_id bases, owners;    /* from an object to its address, and from an address to its object */
    GArray *initial;          /* of struct assignment */
    struct term_map in_frame; /* the variables that a call leaves as its caller had them */

    /* The transition under construction, and the operation that is running. */
    struct transition transition;
    struct term_map values;
    GArray *assigned;
    uint32_t context;
    point_id point;
    const struct operation *operation;
};

/* builder.c */
term_id builder_variable(struct builder *builder, term_id term, struct state_variable description,
                         term_id initial);
struct datum builder_slot(struct builder *builder, uint32_t context, variable_id variable);
term_id builder_get(struct builder *builder, term_id variable);
void builder_set(struct builder *builder, term_id variable, term_id value);
/* Where `guard` holds, the variable becomes arbitrary. */
void builder_scramble(struct builder *builder, term_id variable, term_id guard);
struct datum builder_read(struct builder *builder, variable_id variable);
void builder_write(struct builder *builder, uint32_t context, variable_id variable,
                   struct datum value);
struct datum builder_constant(struct builder *builder, variable_id variable);
void builder_require(struct builder *builder, struct condition condition);
void builder_assume(struct builder *builder, term_id fact);
void builder_take_liberty(struct builder *builder, term_id when);
void builder_event(struct builder *builder, struct input_event event);
void builder_begin(struct builder *builder, node_id source);
/* Adds the transition so far to the model, and returns its index. The state stays as it is. */
uint32_t builder_emit(struct builder *builder, node_id target);

static inline struct datum builder_operand(struct builder *builder, int index)
{
    return builder_read(builder, builder->operation->operands[index]);
}

static inline const struct abstract_value *builder_targets(struct builder *builder, int index)
{
    return pointers_value(builder->pointers, builder->context, builder->operation->operands[index]);
}

static inline void builder_result(struct builder *builder, struct datum value)
{
    builder_write(builder, builder->context, builder->operation->result, value);
}

static inline const struct region *builder_region(const struct builder *builder, region_id region)
{
    return regions_at(&builder->pointers->regions, region);
}

static inline const struct object *builder_object(const struct builder *builder, region_id region)
{
    return unit_object(builder->unit, builder_region(builder, region)->object);
}

static inline term_id builder_word(struct builder *builder, uint64_t value)
{
    return term_constant(builder->terms, builder->word, value);
}

static inline term_id builder_number(struct builder *builder, uint64_t number)
{
    return term_constant(builder->terms, OBJECT_BITS, number);
}

/* storage.c: makes the regions' variables. */
void storage_declare(struct builder *builder);
bool storage_is_read_only(const struct builder *builder, region_id region);

/* objects.c: identity and lifetime. */
term_id object_is_in(struct builder *builder, term_id object, region_id region);
term_id object_is_live(struct builder *builder, term_id object, region_id region);
term_id object_size(struct builder *builder, term_id object, region_id region);
/* The condition under which an access goes to that one of the pointer's targets. */
term_id object_guard(struct builder *builder, term_id object, const struct abstract_value *targets,
                     uint32_t index);
term_id objects_valid(struct builder *builder, struct datum pointer,
                      const struct abstract_value *targets, term_id size);
term_id objects_answer(struct builder *builder);
void objects_allocate(struct builder *builder);
void objects_release(struct builder *builder);
void objects_enter(struct builder *builder, uint32_t context);
void objects_leave(struct builder *builder);

/* addresses.c: pointers as integers, and operations on pointers. */
term_id address_of(struct builder *builder, struct datum pointer);
/* The same, such that it converts back. */
term_id address_publish(struct builder *builder, struct datum pointer,
                        const struct abstract_value *targets);
struct datum address_resolve(struct builder *builder, term_id address);
struct datum addresses_compute(struct builder *builder);

/* cells.c: the contents of one region. */
struct spot {
    region_id region;
    term_id object, offset;
    uint64_t known_offset; /* exact for pieces; for an array, exact modulo the size of an element */
};

struct cell_use {
    uint32_t cell;
    uint64_t shift; /* from the start of a range */
};

/* The result is a pointer if one cell that holds a pointer matches. Other pointers are read as
   their addresses, which convert back if `publishes`. */
struct datum cells_read(struct builder *builder, struct spot spot, uint32_t size, bool publishes);
/* The cells that a range covers: a new array of struct cell_use. */
GArray *cells_covered(struct builder *builder, struct spot spot, uint64_t size);
/* `value` has the cell's kind. */
void cells_write(struct builder *builder, struct spot spot, struct cell_use use, struct datum value,
                 term_id guard);
/* In an array, each element in the range becomes `value`, which may mention cells_bound_offset. */
void cells_write_range(struct builder *builder, struct spot spot, term_id size, struct datum value,
                       term_id guard);
term_id cells_bound_offset(struct builder *builder, region_id region);
/* Gives a new instance its first contents. */
void cells_renew(struct builder *builder, region_id region, term_id object);
/* Fills `scratch` with everything that the region's contents may point to. */
const struct abstract_value *cells_targets(struct builder *builder, region_id region,
                                           struct abstract_value *scratch);

static inline const struct cell *cells_at(const struct builder *builder, region_id region,
                                          uint32_t cell)
{
    return &g_array_index(builder->layouts[region].cells, struct cell, cell);
}

/* memory.c: loads, stores and block operations. */
void memory_translate(struct builder *builder);

/* outside.c: code and memory that the unit cannot see. */
void outside_translate(struct builder *builder);
/* A region or a global can be seen both directly and through a pointer from outside. A write
   through either view makes the other arbitrary. */
void outside_note_write(struct builder *builder, region_id region, term_id object, term_id guard);
void outside_forget(struct builder *builder, term_id object);

/* leaks.c */
void leaks_require_held(struct builder *builder, uint32_t context);
void leaks_require_at_stop(struct builder *builder);

/* calls.c */
struct calls;
struct calls *calls_new(struct builder *builder);
void calls_pass_arguments(struct builder *builder);
void calls_give_back(struct builder *builder, struct calls *calls);
/* Emits both sides of a call that is not inlined. */
void calls_fork(struct builder *builder, struct calls *calls, node_id after);
/* Tells where a shared context's body starts and ends. */
void calls_connect(struct calls *calls, uint32_t context, node_id body, node_id exit);
/* Once all transitions exist: completes the skipped calls, and frees `calls`. */
void calls_finish(struct builder *builder, struct calls *calls);

#endif
