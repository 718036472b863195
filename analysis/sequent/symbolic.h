/* Symbolic values in the user's terms, on which explanations and specification coverage stand.

   A form is a formula of the specification language with other leaves. A FORMULA_VARIABLE is a
   version: one value that a variable takes on some path. A label is an epoch: one state of memory.
   Equal forms share an address, and all live as long as their `struct symbolic`.

   Pointer arithmetic is mathematical, so a proof takes for granted that no offset wraps around. */
#ifndef VOUCH_SEQUENT_SYMBOLIC_H
#define VOUCH_SEQUENT_SYMBOLIC_H

#include "analysis/deduction/survey.h"
#include "analysis/prepare/program.h"
#include "analysis/smt/budget.h"

typedef const struct formula *form;

enum version_kind {
    VERSION_ENTRY,         /* a parameter or a global, as the function is entered */
    VERSION_ASSIGNED,      /* by a statement */
    VERSION_LOOP,          /* at the head of a loop, in any iteration */
    VERSION_CHANGED,       /* after code that is not followed */
    VERSION_JOINED,        /* on any of several paths */
    VERSION_RESULT,        /* of a call, or of an operation that is not modelled */
    VERSION_INPUT,         /* a declared input */
    VERSION_UNINITIALISED, /* before the first write */
    VERSION_OBJECT,        /* the address of `object` */
    VERSION_QUERY,         /* what `opcode` says of the operands at `epoch` */
    VERSION_CHOSEN,        /* stands for a quantified variable */
};

/* How a version is written. */
enum notation {
    NOTATION_NAME,
    NOTATION_ADDRESS, /* it points to what has the name */
    NOTATION_CALL,    /* name(operands) */
    NOTATION_OPERATOR /* the name before one operand, or between two */
};

enum {
    MOST_SHOWN_OPERANDS = 4
};

struct version {
    enum version_kind kind;
    enum notation notation;
    const char *name;
    type_id type;   /* none for a mathematical integer */
    type_id target; /* what it points to, if that is known */
    variable_id variable;
    object_id object;
    form definition; /* what it is replaced by, or NULL */
    form operands[MOST_SHOWN_OPERANDS];
    const char *meaning; /* what it stands for, where the source has no name for it */
    enum opcode opcode;
    state_label epoch;
    uint32_t line;
    uint32_t moment; /* along a path, each version, epoch and statement has a later one */
};

enum epoch_kind {
    EPOCH_ENTRY,
    EPOCH_WRITE,    /* `opcode` on the `length` bytes at `pointer`; `value` is its second operand */
    EPOCH_ALLOCATE, /* the object of `length` bytes at `pointer` */
    EPOCH_RELEASE,  /* the object at `pointer` */
    EPOCH_CHANGE,   /* by a loop or a call, within `change` and each of the `fences` */
    EPOCH_JOIN,     /* it is as at `previous`, or as at `other` */
};

/* Where `condition` holds, what lived at `before` and lies in no region is as it was there. */
struct fence {
    form condition;
    state_label before;
    GArray *regions; /* of struct region, without variables */
};

struct epoch {
    enum epoch_kind kind;
    state_label previous, other;
    enum opcode opcode;
    form pointer, length, value;
    type_id type; /* of the value */
    struct change change;
    GArray *fences;    /* of struct fence, or NULL */
    const char *cause; /* such as "the loop at line 9" */
    uint32_t line, moment;
};

#define ENTRY_EPOCH 1U

struct symbolic {
    const struct program *program;
    const struct contracts *contracts;
    const struct unit *unit; /* the outline */
    struct survey survey;
    struct budget budget;     /* for execution and solving; the owner sets the limit */
    struct logic *logic;      /* made when first needed */
    GHashTable *false_lemmas; /* their check_id; the owner may add some, and those are not used */
    /* The owner may set these three. */
    uint32_t path_factor;    /* so many times more paths are kept apart */
    uint32_t unrollings;     /* if not 0, loops are not cut, and longer runs are left out */
    bool keeps_inner_checks; /* those of followed callees are goals too */
    GHashTable *open_lemmas; /* likewise; those are used, and called unproved */
    GPtrArray *versions, *epochs;
    uint32_t moment;
    GPtrArray *owner, *arrays, *lists, *tables;
    GHashTable *interned, *unfolded, *shapes, *addresses;
};

/* symbolic.c. The program needs `contracts`: prepare it with the option `keeps_outline`. */
struct symbolic *symbolic_new(const struct program *program);
void symbolic_free(struct symbolic *symbolic);
/* What these five give is freed with the rest. */
gpointer symbolic_keep(struct symbolic *symbolic, gconstpointer record, size_t size);
GArray *symbolic_array(struct symbolic *symbolic, size_t element_size);
GPtrArray *symbolic_list(struct symbolic *symbolic);
GHashTable *symbolic_table(struct symbolic *symbolic);
G_GNUC_PRINTF(2, 3) const char *symbolic_text(struct symbolic *symbolic, const char *format, ...);
/* These two set the moment. */
form symbolic_add_version(struct symbolic *symbolic, struct version version);
state_label symbolic_add_epoch(struct symbolic *symbolic, struct epoch epoch);
/* The address of a static object or a function. */
form symbolic_address(struct symbolic *symbolic, object_id object);

/* As a cast would name it. */
const char *type_spelling(struct symbolic *symbolic, type_id type);

/* NULL unless the form is a version. */
static inline struct version *form_version(const struct symbolic *symbolic, form any)
{
    return any->kind == FORMULA_VARIABLE ? symbolic->versions->pdata[any->index] : NULL;
}

static inline struct epoch *symbolic_epoch(const struct symbolic *symbolic, state_label label)
{
    return symbolic->epochs->pdata[label];
}

static inline bool form_is(form any, wide_signed value)
{
    return any->kind == FORMULA_CONSTANT && any->value == value;
}

static inline bool form_is_comparison(form any)
{
    return any->kind >= FORMULA_EQUAL && any->kind <= FORMULA_LESS_EQUAL;
}

static inline bool form_is_validity(form any)
{
    return any->kind >= FORMULA_READABLE && any->kind <= FORMULA_INITIALISED;
}

/* Exactly that form, not simplified. */
form form_intern(struct symbolic *symbolic, struct formula model);
form form_number(struct symbolic *symbolic, wide_signed value);
form form_truth(struct symbolic *symbolic, bool value);
form form_null(struct symbolic *symbolic);
/* Rebuilds a form from its leaves up, shorthands included. The rule sees each part and the model of
   its copy. It gives the copy, or else NULL, and may then have changed the model. */
typedef form (*form_rule)(void *data, form part, struct formula *model);
form form_rewrite(struct symbolic *symbolic, form whole, form_rule rule, void *data);
/* Likewise, where `done` remembers the parts that this rule has rewritten. */
form form_rewrite_with(struct symbolic *symbolic, form whole, form_rule rule, void *data,
                       GHashTable *done);
form form_replace(struct symbolic *symbolic, form whole, form old, form replacement);
/* Adds the parts that `parts` lacks, operands first. A version's operands count as its parts. */
void form_parts(const struct symbolic *symbolic, form whole, GPtrArray *parts);
/* Whether no bound variable occurs outside its quantifier. */
bool form_is_closed(form any);

/* simplify.c. Each result equals the form that was asked for, whatever the versions are. */
form form_make(struct symbolic *symbolic, struct formula model);
/* For the kinds that their operands describe fully. */
form form_of(struct symbolic *symbolic, enum formula_kind kind, form left, form right);
form form_not(struct symbolic *symbolic, form truth);
form form_implies(struct symbolic *symbolic, form premise, form conclusion);
form form_if(struct symbolic *symbolic, form condition, form then, form otherwise);
form form_wrap(struct symbolic *symbolic, form number, type_id type);
form form_fits(struct symbolic *symbolic, form number, type_id type);
form form_as_truth(struct symbolic *symbolic, form any);
form form_as_number(struct symbolic *symbolic, form any);
/* A FORMULA_LOAD, or with `length` one of the three kinds of validity. */
form form_load(struct symbolic *symbolic, form pointer, type_id type, state_label epoch);
form form_validity(struct symbolic *symbolic, enum formula_kind kind, form pointer, form length,
                   state_label epoch);
/* Whether the two pointers plainly point into different objects. */
bool form_are_apart(const struct symbolic *symbolic, form first, form second);
/* The bytes from formula_base(pointer) to the pointer. */
form form_offset(struct symbolic *symbolic, form pointer);
/* With each comparison rearranged so that no side subtracts. */
form form_balanced(struct symbolic *symbolic, form truth);
/* Adds the conjuncts. What has a shorthand stays whole. */
void form_conjuncts(struct symbolic *symbolic, form truth, GPtrArray *conjuncts);

/* unfold.c */
/* Undoes the assignments and writes from that moment on: the backward substitution of a weakest
   precondition. With 0, the result speaks of inputs, loop heads and calls alone. */
form form_unfold(struct symbolic *symbolic, form whole, uint32_t since);
/* Whether something is known to hold. */
typedef bool (*form_oracle)(void *data, form claim);
/* An equal form, given what the oracle knows: without needless wrapping, choices and epochs. */
form form_settle(struct symbolic *symbolic, form whole, form_oracle oracle, void *data);

#endif
