/* The operations on integers and floats, as functions of their operands' bits. */
#ifndef VOUCH_INTERPRETER_ARITHMETIC_H
#define VOUCH_INTERPRETER_ARITHMETIC_H

#include "analysis/cfa/unit.h"

/* `type` is that of the first operand. The result is not yet cut to its width. */
wide_bits arithmetic_apply(const struct operation *operation, const struct type *type,
                           wide_bits first, wide_bits second);
wide_bits arithmetic_convert(const struct type *from, const struct type *to, wide_bits bits);

double arithmetic_to_double(const struct type *type, wide_bits bits);
wide_bits arithmetic_from_double(const struct type *type, double number);

#endif
