/* What the translations between C and ACSL share: a piece of an expression, with its type and the
   bounds on its value that tell where the two languages' arithmetic agrees. */
#ifndef VOUCH_CLAUSES_OPERAND_H
#define VOUCH_CLAUSES_OPERAND_H

#include "analysis/acsl/syntax.h"
#include "analysis/cfa/unit.h"

enum tightness {
    TIGHT_AS_CHOICE,
    TIGHT_AS_OR,
    TIGHT_AS_AND,
    TIGHT_AS_BITS,
    TIGHT_AS_RELATION,
    TIGHT_AS_SUM,
    TIGHT_AS_PRODUCT,
    TIGHT_AS_UNARY,
    TIGHT_AS_POSTFIX
};

enum operand_sort {
    OPERAND_NUMBER,
    OPERAND_TRUTH,
    OPERAND_POINTER,
    OPERAND_ARRAY,
    OPERAND_OTHER /* a struct, a union or a float */
};

struct integer_type {
    uint32_t bits;
    bool is_signed;
};

struct operand {
    const char *text;
    enum tightness tightness;
    enum operand_sort sort;
    type_id type;                 /* of a variable or another lvalue */
    type_id target;               /* of a pointer or an array */
    struct integer_type promoted; /* of a number */
    wide_signed low, high;
    bool must_wrap; /* the text equals the value only modulo the promoted type */
};

/* One translation. After a refusal every function still returns an operand. */
struct translation {
    const struct unit *unit;
    const struct annotation *scope; /* says what the names mean */
    GPtrArray *texts;
    size_t bytes;
    const char *refusal;
};

struct translation translation_start(const struct unit *unit, const struct annotation *scope);
/* The result's text, or NULL and the refusal. The caller frees either. */
char *translation_finish(struct translation *translation, struct operand result, char **refusal);
G_GNUC_PRINTF(2, 3)
const char *translation_text(struct translation *translation, const char *format, ...);
G_GNUC_PRINTF(2, 3)
struct operand translation_refuse(struct translation *translation, const char *format, ...);

/* What a name other than a macro means there, or NULL. */
const struct word_binding *translation_binding(const struct translation *translation,
                                               const char *name);
/* For the parser. It borrows the translation. */
struct acsl_context translation_context(struct translation *translation);
/* The integer type that the words or the typedef name; it has 0 bits if they name none. */
struct integer_type translation_integer_type(const struct translation *translation,
                                             const char *words);

const char *integer_type_name(struct integer_type type);
/* C's usual arithmetic conversions. */
struct integer_type integer_type_common(struct integer_type left, struct integer_type right);

static inline bool integer_type_equal(struct integer_type left, struct integer_type right)
{
    return left.bits == right.bits && left.is_signed == right.is_signed;
}

struct operand operand_any(const char *text, struct integer_type type);
struct operand operand_constant(const char *text, wide_signed value, struct integer_type type);
struct operand operand_truth(const char *text, enum tightness tightness);
struct operand operand_of_type(struct translation *translation, const char *text, type_id type);
struct operand operand_of_binding(struct translation *translation, const char *text,
                                  const struct word_binding *binding);
bool operand_fits(struct operand operand, struct integer_type type);

/* The text, in parentheses unless it binds at least that tightly. */
const char *operand_text(struct translation *translation, struct operand operand,
                         enum tightness tightness);

/* These spell an operation, and give it the bounds that it has over the mathematical integers. */
struct operand operand_join(struct translation *translation, struct operand left,
                            const char *symbol, struct operand right);
struct operand operand_prefix(struct translation *translation, char symbol, struct operand operand);
struct operand operand_choice(struct translation *translation, struct operand condition,
                              struct operand first, struct operand second);
struct operand operand_cast(struct translation *translation, struct operand operand,
                            struct integer_type type);
struct operand operand_element(struct translation *translation, struct operand array,
                               struct operand index);
struct operand operand_member(struct translation *translation, struct operand whole,
                              const char *name);

#endif
