/* A marker is a call of an internal function that GCC can neither fold, move nor drop. The parser
   gets markers as barriers around operands; instrumentation then exchanges those for markers that
   carry the source's operations and places through the gimplifier. */
#ifndef VOUCH_SHADOW_MARKERS_H
#define VOUCH_SHADOW_MARKERS_H

#include "plugin/shadow/gcc.h"

namespace vouch
{

/* Each comment gives the operands. A marker with a value yields its first, unless it says more. */
enum marker_kind {
    MARK_NONE,
    MARK_OPERAND,    /* barrier: an operand of an operator in the source */
    MARK_NEGATED,    /* barrier: the operand of a unary minus */
    MARK_CONVERTED,  /* barrier: the operand of a conversion */
    MARK_FOLDED,     /* the constant operands of an undefined operation that the parser evaluated */
    MARK_STATEMENT,  /* a full expression starts; or a declaration without a value, with its UID */
    MARK_LOOP,       /* - */
    MARK_OPERATION,  /* one or two, and a null pointer to the type: the site's checked operation */
    MARK_ACCESS,     /* a pointer or subscript within the site's memory access */
    MARK_INDEX,      /* a subscript and the number of elements */
    MARK_BLOCK,      /* a size, an offset into a member array, and that array's size */
    MARK_LENGTH,     /* the length of a variable-length array */
    MARK_CONDITION,  /* what a branch tests */
    MARK_KEEP,       /* a value that is computed and discarded */
    MARK_EITHER,     /* two values of one read; unmodelled when they differ */
    MARK_UNMODELLED, /* -: yields any value or, without a type, changes all state */
    MARK_UNDECIDED,  /* -: the checks of the site's operation cannot be decided */
    MARK_ORDER,      /* an enum origin: yields the bit that stands around unsequenced operands */
    MARK_OPAQUE,     /* -: stands for code that is not translated */
    MARK_ANNOTATION, /* its number, and whether a loop's iteration starts here */
};

enum {
    MARKER_FIRST_OPERAND = 2 /* after the kind and the site */
};

/* What a marker stands for in the source. */
struct site {
    position where;
    string_id subject;
    tree_code code;
    bool allows_end; /* a subscript may be one past the last element */
};

tree make_marker(marker_kind kind, tree type, const site &, std::vector<tree> operands = {});
tree make_barrier(marker_kind kind, tree operand);
/* The gimplifier gives each argument the location of its call. This lets a call keep its own. */
tree as_argument(tree operand);
/* The site that a marker's second argument names. */
site site_at(tree index);

marker_kind marker_kind_of(tree expression);
bool is_barrier(tree expression);
inline tree &marker_operand(tree marker, int index = 0)
{
    return CALL_EXPR_ARG(marker, MARKER_FIRST_OPERAND + index);
}

/* The slot that is left under any barriers and conversions. */
tree *under_wrappers(tree *slot);
inline tree unwrapped(tree expression)
{
    return *under_wrappers(&expression);
}

} // namespace vouch

#endif
