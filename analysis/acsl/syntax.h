/* The syntax tree of one ACSL comment, its parser and its printer. None of it needs GCC. */
#ifndef VOUCH_ACSL_SYNTAX_H
#define VOUCH_ACSL_SYNTAX_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

/* A comment beyond one of these limits is refused. */
enum {
    ACSL_MAX_BYTES = 1 << 16,
    ACSL_MAX_TOKENS = 1 << 15, /* after macro expansion; also the nodes of one term */
    ACSL_MAX_DEPTH = 200,      /* of terms and of macros */
};

/* Each comment gives the node's `text`, then its children. */
enum acsl_kind {
    ACSL_NUMBER,      /* a non-negative integer in decimal */
    ACSL_NAME,        /* an identifier, or a word such as \result */
    ACSL_UNARY,       /* the operator; the operand */
    ACSL_BINARY,      /* the operator; two operands. `a < b < c` is read as `a < b && b < c` */
    ACSL_CONDITIONAL, /* -; three operands */
    ACSL_LET,         /* the name; its value and the body */
    ACSL_QUANTIFIER,  /* \forall or \exists; one binder and the body */
    ACSL_RANGE,       /* -; both bounds, which are included */
    ACSL_CALL,        /* the name, also of \old, \at or \valid; the arguments. It has `labels` */
    ACSL_INDEX,       /* -; the array and the index */
    ACSL_MEMBER,      /* the member; the struct. `p->m` is read as `(*p).m` */
    ACSL_CAST,        /* -; a type and the operand */
    ACSL_SIZEOF,      /* -; a type or a term */
    ACSL_TYPE,        /* its words without qualifiers: "integer", "unsigned long", "struct s" */
    ACSL_POINTER,     /* -; the type pointed to */
    ACSL_BINDER,      /* the name; its type */

    /* The `text` of these is the optional name before a colon. */
    ACSL_ASSERT, /* one term, as for all up to ACSL_LOOP_VARIANT */
    ACSL_CHECK,
    ACSL_ADMIT,
    ACSL_REQUIRES,
    ACSL_ENSURES,
    ACSL_ASSUMES,
    ACSL_DECREASES,
    ACSL_LOOP_INVARIANT,
    ACSL_LOOP_VARIANT,
    ACSL_ASSIGNS,      /* the locations; none for \nothing */
    ACSL_LOOP_ASSIGNS, /* likewise */
    ACSL_FREES,        /* likewise */

    ACSL_BEHAVIOR,  /* the name; its clauses */
    ACSL_COMPLETE,  /* -; names of behaviours, or none for all */
    ACSL_DISJOINT,  /* likewise */
    ACSL_LOGIC,     /* the name; the result's type, binders, and perhaps a body. It has `labels` */
    ACSL_PREDICATE, /* likewise, with the type "boolean" */
    ACSL_LEMMA,     /* the name; the claim. It has `labels` */
    ACSL_AXIOM,     /* likewise */
    ACSL_AXIOMATIC, /* the name; its declarations */
    ACSL_KIND_COUNT
};

/* Nodes may be shared, and live as long as their annotation. */
struct acsl_node {
    enum acsl_kind kind;
    const char *text; /* never NULL */
    GPtrArray *children;
    GPtrArray *labels; /* of strings, as in `Same{Pre, Here}`; or NULL */
    uint32_t offset;   /* bytes from the start of the comment; for a macro, where it is used */
    uint32_t size, depth;
};

/* What the comment's place knows. Either function may be NULL. */
struct acsl_context {
    /* A macro as it would follow `#define`, such as "MAX(a,b) a > b ? a : b"; or NULL. */
    const char *(*macro)(void *data, const char *name);
    bool (*is_typedef)(void *data, const char *name);
    void *data;
};

struct acsl_annotation {
    GPtrArray *clauses; /* of nodes from ACSL_ASSERT on; empty after an error */
    const char *error;  /* NULL, or what is wrong at `error_offset` */
    uint32_t error_offset;
    bool unsupported; /* the error names a construct that is ACSL but not implemented */
    GPtrArray *nodes;
    GStringChunk *strings;
};

/* Whether a comment, given with its delimiters, is ACSL rather than Doxygen's, Splint's or prose.
 */
bool acsl_is_annotation(const char *comment);
/* `comment` has its delimiters. The context may be NULL. The result is never NULL. */
struct acsl_annotation *acsl_parse(const char *comment, const struct acsl_context *context);
struct acsl_annotation *acsl_annotation_new(void);
void acsl_annotation_free(struct acsl_annotation *annotation);

/* Makes a node, with the children that are not NULL. */
struct acsl_node *acsl_node_new(struct acsl_annotation *owner, enum acsl_kind kind,
                                const char *text, struct acsl_node *first,
                                struct acsl_node *second);
void acsl_node_add(struct acsl_node *node, struct acsl_node *child);

static inline struct acsl_node *acsl_child(const struct acsl_node *node, uint32_t index)
{
    return (struct acsl_node *)g_ptr_array_index(node->children, index);
}

/* Whether the node has that kind and text. */
bool acsl_is(const struct acsl_node *node, enum acsl_kind kind, const char *text);
/* The body of an ACSL_LOGIC or ACSL_PREDICATE, or NULL. */
const struct acsl_node *acsl_body(const struct acsl_node *definition);
/* How tightly a binary operator binds, from 1 up; 0 for any other text. */
int acsl_precedence(const char *symbol);
bool acsl_is_comparison(const char *symbol);
/* The words that begin a clause, such as "loop invariant"; NULL for a term. */
const char *acsl_keyword(enum acsl_kind kind);

/* A term, or a clause with its semicolon, on one line that parses back to the same tree. */
char *acsl_print(const struct acsl_node *node);

G_END_DECLS

#endif
