/* A unit: one file's control-flow automata (CFAs), types, objects, checks and positions. It is the
   only thing that crosses from GCC to the analyses.

   A unit is a set of tables of plain records. Records name each other by index, and index 0 of
   every table is a blank record that means "none". A pointer into a table is valid only until the
   next addition to that table. The operations and their meaning are in operation.h. */
#ifndef VOUCH_CFA_UNIT_H
#define VOUCH_CFA_UNIT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "analysis/cfa/check.h"
#include "analysis/cfa/identifiers.h"
#include "analysis/cfa/operation.h"

G_BEGIN_DECLS

enum type_kind {
    TYPE_VOID,
    TYPE_INTEGER, /* 1 to 128 bits; _Bool and every condition have 1 unsigned bit */
    TYPE_FLOAT,   /* IEEE binary32 or binary64 */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_FUNCTION,
    TYPE_OPAQUE, /* bytes whose value is not modelled: long double, vectors */
    TYPE_KIND_COUNT
};

/* Only integers, floats and pointers (the scalars) are values. The other kinds describe memory.
   Two scalar types are interchangeable when kind, bits and is_signed agree. */
struct type {
    uint64_t size; /* bytes; 0 when incomplete or variable */
    uint32_t kind;
    string_id name; /* as C spells it */
    uint32_t bits;
    uint32_t is_signed;
    type_id target;       /* what a pointer points to, or an array's element */
    struct span members;  /* in the member table */
    uint32_t unused_word; /* keeps the record free of padding */
};

struct member {
    uint64_t bit_offset;
    string_id name;
    type_id type;
    uint32_t bit_field_width; /* 0 for an ordinary member */
    uint32_t is_volatile;
};

enum storage {
    STORAGE_LOCAL,    /* one per activation of `function`; written before it is read */
    STORAGE_GLOBAL,   /* one per program; starts as `value` */
    STORAGE_CONSTANT, /* always `value` */
    STORAGE_COUNT
};

/* How a global variable, an object or a function looks from outside the unit. */
enum linkage_flag {
    LINKAGE_EXPORTED = 1 << 0,  /* other units can name it */
    LINKAGE_UNDEFINED = 1 << 1, /* defined elsewhere: its value or body is not known here */
    LINKAGE_WEAK = 1 << 2,      /* another definition may replace this one */
    /* What the linker sees, which only the joining of units reads. A static that an attribute keeps
       is exported and has none of these. */
    LINKAGE_DECLARES = 1 << 3,
    LINKAGE_DEFINES = 1 << 4, /* even if its initial value is not known */
    LINKAGE_COMMON = 1 << 5,  /* a tentative definition under -fcommon */
    LINKAGE_INLINE = 1 << 6,  /* an inline definition whose address, the external one's, is used */
};

/* A scalar whose address is never taken. Everything else lives in an object. Constants are
   variables too, so that every operand is a variable. */
struct variable {
    uint64_t value_low, value_high; /* bits, zero-extended; for a pointer, its offset */
    object_id value_object;         /* for a pointer: the static object or function, or none */
    string_id name;                 /* none for temporaries and constants */
    type_id type;
    uint32_t storage;
    uint32_t linkage;
    function_id function;
    object_id
        holds_address_of; /* set on the unnamed pointer through which a local object is used */
    struct position position;
};

enum object_kind {
    OBJECT_STATIC,   /* globals, static locals, string literals: live for the whole run */
    OBJECT_FUNCTION, /* has an address and no bytes */
    OBJECT_LOCAL,  /* a variable or temporary in memory; a site has one live instance per activation
                    */
    OBJECT_ALLOCA, /* lives until its function returns; any number of instances */
    OBJECT_HEAP,
    OBJECT_KIND_COUNT
};

enum object_flag {
    OBJECT_READ_ONLY = 1 << 0, /* const or a literal: nothing writes it */
    OBJECT_LITERAL = 1 << 1,   /* may share its address with an equal literal */
    OBJECT_UNSIZED = 1 << 2,   /* declared here without a size */
    OBJECT_ZEROED = 1 << 3,    /* a fresh instance holds initialised zeros */
};

/* A static object, a function's address, or the site at which OP_ALLOCATE makes instances. */
struct object {
    uint64_t size; /* bytes, for static objects */
    uint32_t kind;
    uint32_t flags;
    uint32_t linkage;
    uint32_t alignment;     /* bytes, a power of two */
    string_id name;         /* a literal's name is its quoted text */
    type_id type;           /* none when not known, as on the heap */
    function_id function;   /* the function itself, or the one that declares the object */
    struct span bytes;      /* the initial contents' prefix, in the byte table; the rest is zero */
    struct span pointers;   /* the addresses among the initial contents, in the relocation table */
    check_id leak_check;    /* fails when a live instance becomes unreachable */
    check_id cleanup_check; /* fails when an instance is live as the program ends */
    struct position position;
};

struct relocation {
    uint64_t offset;
    variable_id address; /* a pointer constant */
    uint32_t unused_word;
};

enum function_flag {
    FUNCTION_VARIADIC = 1 << 0,       /* the last parameter is hidden: see OP_CALL */
    FUNCTION_RETURNS_OBJECT = 1 << 1, /* the first parameter is hidden: see OP_CALL */
    FUNCTION_NORETURN = 1 << 2,
    FUNCTION_PURE = 1 << 3,
    FUNCTION_CONST = 1 << 4,
    FUNCTION_MALLOC = 1 << 5,
    FUNCTION_RETURNS_NONNULL = 1 << 6,
    FUNCTION_RETURNS_TWICE = 1 << 7,
    FUNCTION_LEAF = 1 << 8, /* never calls back into the unit */
    FUNCTION_CONSTRUCTOR = 1 << 9,
    FUNCTION_DESTRUCTOR = 1 << 10,
    FUNCTION_SYSTEM = 1 << 11,     /* comes from a system header, or GCC knows it */
    FUNCTION_SYNTHETIC = 1 << 12,  /* a library model or a harness: not the user's code */
    FUNCTION_UNDECLARED = 1 << 13, /* called without a declaration */
};

struct function {
    string_id name;
    uint32_t flags;
    uint32_t linkage;
    object_id address;
    type_id result_type;    /* a scalar, or none */
    struct span parameters; /* variables, in the list table; empty without a body */
    location_id entry;      /* none without a body */
    struct position position, end;
};

enum annotation_place {
    ANNOTATION_GLOBAL,    /* at file scope, and before no function */
    ANNOTATION_CONTRACT,  /* at file scope, before a declaration of `function` */
    ANNOTATION_STATEMENT, /* in `function`; an OP_LABEL marks the place */
    ANNOTATION_LOOP,      /* likewise, before a loop */
    ANNOTATION_MISPLACED, /* in a directive, or in code that is not translated */
    ANNOTATION_BOUNDARY,  /* no comment: those of another file follow, with their own logic names */
    ANNOTATION_PLACE_COUNT
};

/* An ACSL comment, unparsed, with what its words mean at its place. */
struct annotation {
    uint32_t place;
    string_id text; /* with its delimiters */
    function_id function;
    struct span bindings; /* in the binding table */
    struct position position;
};

/* Each comment says what `value` is. */
enum binding_kind {
    BINDING_MACRO,     /* a string: the definition */
    BINDING_TYPE,      /* -; the name is a typedef, or is as in "struct point" */
    BINDING_VARIABLE,  /* the variable, or an enumerator's constant */
    BINDING_OBJECT,    /* a variable or a constant that holds its address */
    BINDING_PARAMETER, /* its index in a call's arguments; a contract lists all, named or not */
    BINDING_RESULT,    /* - */
    BINDING_KIND_COUNT
};

struct word_binding {
    uint32_t kind;
    string_id name;
    uint32_t value;
    type_id type;
};

enum unit_flag {
    UNIT_CHAR_IS_SIGNED = 1 << 0,
    UNIT_HOSTED = 1 << 1, /* the C library's names have their standard meaning */
};

struct unit_header {
    string_id source;      /* the main file, as the compiler was given it */
    string_id source_hash; /* SHA-256 of its bytes, in hexadecimal */
    uint32_t pointer_bits, long_bits, int_bits;
    uint32_t flags;
    struct span notes; /* strings, in the list table: what the translation takes for granted */
};

struct unit {
    struct unit_header header;
    GPtrArray *strings;
    GArray *types, *members, *variables, *objects, *relocations, *functions, *operations, *checks;
    GArray *annotations, *bindings;
    GArray *lists;     /* of uint32_t: parameters, arguments, notes */
    GByteArray *bytes; /* initial contents */
    GHashTable *string_index, *constant_index;
};

struct unit *unit_new(void);
void unit_free(struct unit *unit);

/* Equal strings share one index. NULL and "" are index 0, which reads back as "". */
string_id unit_add_string(struct unit *unit, const char *text);
type_id unit_add_type(struct unit *unit, struct type type);
uint32_t unit_add_member(struct unit *unit, struct member member);
variable_id unit_add_variable(struct unit *unit, struct variable variable);
object_id unit_add_object(struct unit *unit, struct object object);
uint32_t unit_add_relocation(struct unit *unit, struct relocation relocation);
/* Also makes the object that is the function's address. */
function_id unit_add_function(struct unit *unit, struct function function);
location_id unit_add_operation(struct unit *unit, struct operation operation);
check_id unit_add_check(struct unit *unit, struct check check);
struct span unit_add_list(struct unit *unit, const uint32_t *items, uint32_t count);
struct span unit_add_bytes(struct unit *unit, const uint8_t *bytes, uint32_t count);

/* A scalar type of that shape: the first one in the unit, or a new one. */
type_id unit_scalar_type(struct unit *unit, enum type_kind kind, uint32_t bits, bool is_signed);
/* Equal constants share one index. `value` is cut to the type's width. */
variable_id unit_constant(struct unit *unit, type_id type, wide_bits value);
variable_id unit_address_constant(struct unit *unit, type_id type, object_id object,
                                  uint64_t offset);
/* Lets those two find the constants of a variable table that was filled directly. */
void unit_index_constants(struct unit *unit);
variable_id unit_temporary(struct unit *unit, function_id function, type_id type);

/* The function with that name, or none. */
function_id unit_find_function(const struct unit *unit, const char *name);
/* The function that an OP_CALL names directly, or none for a call through a pointer. */
function_id unit_callee(const struct unit *unit, const struct operation *call);

#define UNIT_ACCESSOR(record, table)                                                               \
    static inline struct record *unit_##record(const struct unit *unit, uint32_t index)            \
    {                                                                                              \
        return &g_array_index(unit->table, struct record, index);                                  \
    }
UNIT_ACCESSOR(type, types)
UNIT_ACCESSOR(member, members)
UNIT_ACCESSOR(variable, variables)
UNIT_ACCESSOR(object, objects)
UNIT_ACCESSOR(relocation, relocations)
UNIT_ACCESSOR(function, functions)
UNIT_ACCESSOR(operation, operations)
UNIT_ACCESSOR(check, checks)
UNIT_ACCESSOR(annotation, annotations)
UNIT_ACCESSOR(word_binding, bindings)
#undef UNIT_ACCESSOR

static inline const char *unit_string(const struct unit *unit, string_id string)
{
    return (const char *)g_ptr_array_index(unit->strings, string);
}

static inline uint32_t unit_list_item(const struct unit *unit, struct span list, uint32_t index)
{
    return g_array_index(unit->lists, uint32_t, list.first + index);
}

static inline const struct type *unit_type_of(const struct unit *unit, variable_id variable)
{
    return unit_type(unit, unit_variable(unit, variable)->type);
}

static inline wide_bits variable_value(const struct variable *variable)
{
    return (wide_bits)variable->value_high << 64 | variable->value_low;
}

static inline bool unit_is_temporary(const struct unit *unit, variable_id variable)
{
    const struct variable *record = unit_variable(unit, variable);
    return variable && record->storage == STORAGE_LOCAL && !record->name &&
           !record->holds_address_of;
}

/* What a name in the annotation stands for, or NULL. */
const struct word_binding *unit_find_binding(const struct unit *unit,
                                             const struct annotation *annotation, const char *name,
                                             bool is_macro);

G_END_DECLS

#endif
