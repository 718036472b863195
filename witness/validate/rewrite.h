/* Puts code into a source at sites. Every token of the source keeps its line and its column. */
#ifndef VOUCH_VALIDATE_REWRITE_H
#define VOUCH_VALIDATE_REWRITE_H

#include "witness/sites.h"

/* Statements that run at a site. Where the site has a value, they find it in HOOK_VALUE. Those of
   one site run in the order of their hooks. */
struct hook {
    struct site site;
    char *code;
};

/* Text that goes before a token, as it is. */
struct insertion {
    uint32_t token;
    char *text;
};

int site_compare(const struct site *left, const struct site *right);

/* Sorts the hooks. */
GString *rewrite(const struct outline *outline, GArray *hooks, const GArray *insertions);

#endif
