/* Grammars that describe lists and trees of heap blocks, nested to any depth.

   A rule says that a structure of some sort can be one block whose fields hold constants, arbitrary
   data, or pointers to structures of other sorts, which that block alone owns. A summary stands for
   every finite structure that its grammar derives from its root sort.

   Three kinds of pointer leave a structure. Its first block may point back at its parent. Any of
   its blocks may point to its one shared region. And an open structure has exactly one exit, at the
   end of its spine: the chain of open structures within it. A ring is an open structure whose exit
   is its owner, or something else that its owner points to. Where something points to the last
   block of a spine, each block of that spine but the first points back at the one before it.

   Sorts are named after the field that holds them, so the sorts of a program are few, and joining
   two grammars is uniting their rules. Giving two sorts one name only adds structures, so any
   naming is sound as long as it keeps the flags. */
#ifndef VOUCH_EXPLORER_GRAMMAR_H
#define VOUCH_EXPLORER_GRAMMAR_H

#include "analysis/explorer/search.h"

enum sort_flag {
    SORT_OPEN = 1 << 0,
    SORT_IN_RING = 1 << 1, /* open, with the exit of the innermost ring */
    SORT_HAS_PARENT = 1 << 2,
};

struct sort {
    uint32_t label; /* a hash of the field that holds it; 0 for the root */
    uint16_t tag;   /* a hash of its first block's constants */
    uint8_t length; /* up to the precision's limit */
    uint8_t flags;
};

enum field_kind {
    FIELD_VALUE, /* `value`, in a region that always exists; any term, if it has none */
    /* The others are pointers, and `value.term` is their constant offset. */
    FIELD_SELF,
    FIELD_PARENT,
    FIELD_SHARED,
    FIELD_ALIAS, /* into the same region as its anchor */
    FIELD_CHILD, /* whose parent is this block, or the last block of the ring that is its anchor */

    FIELD_RING,     /* whose exit goes where its anchor points, or without one to this block */
    FIELD_RING_END, /* to the last block of the ring that is its anchor */
    FIELD_EXIT      /* the offset is kept by whoever binds the exit */
};

struct field {
    struct sort sort;
    struct scalar value;
    uint32_t offset;
    term_id exit_offset; /* of a ring */
    term_id written;     /* none when it could be either */
    uint8_t size, kind;
    uint8_t anchor;    /* 1 plus the index of another field, or 0 */
    bool shares_owner; /* the shared region of the child or ring is this block */
};

/* One block. Equal bodies are one record. */
struct body {
    uint32_t number; /* by age, so that no order depends on an address */
    object_id site;
    type_id type;
    term_id size;    /* none for any size */
    term_id written; /* none when that differs from byte to byte */
    uint32_t backdrop;
    uint32_t shares; /* whether it has a FIELD_SHARED */
    uint32_t count;
    struct field fields[];
};

struct rule {
    struct sort sort;
    const struct body *body;
};

struct grammars *grammars_new(struct search *search);
void grammars_free(struct grammars *grammars);

/* A zeroed body to fill in. */
struct body *grammar_draft(uint32_t field_count);
/* Takes over the draft. */
const struct body *grammar_body(struct grammars *grammars, struct body *draft);

GArray *grammar_rules_new(void);
/* Takes over the rules. Equal sets of rules are one grammar. */
grammar_id grammar_make(struct grammars *grammars, GArray *rules);
/* The root's rules come first. */
const GArray *grammar_rules(const struct grammars *grammars, grammar_id grammar);
struct sort grammar_root(const struct grammars *grammars, grammar_id grammar);

/* For grammars with one root sort. */
grammar_id grammar_unite(struct grammars *grammars, grammar_id first, grammar_id second);

/* Adds the rules of `grammar`, for a structure that the field of `owner` holds as a child or as a
   ring, and gives its sort there. */
struct sort grammar_adopt(struct grammars *grammars, grammar_id grammar, const struct body *owner,
                          const struct field *field, GArray *rules);
/* The structure that a FIELD_CHILD or FIELD_RING of one of its rules holds. */
grammar_id grammar_part(struct grammars *grammars, grammar_id grammar, const struct field *field);
/* `second` hangs from the exit of `first`, which points `offset` bytes into it. */
grammar_id grammar_append(struct grammars *grammars, grammar_id first, grammar_id second,
                          term_id offset);
/* The structures whose last block was held by a field like `link`, without that block. None when
   there are no such structures. */
grammar_id grammar_shorten(struct grammars *grammars, grammar_id grammar, const struct field *link);

/* Whether some rule has a FIELD_SHARED. */
bool grammar_shares(const struct grammars *grammars, grammar_id grammar);

/* The field that is the exit or that continues the spine, in a body of an open sort. */
const struct field *grammar_spine(const struct body *body);

static inline uint64_t sort_key(struct sort sort)
{
    return (uint64_t)sort.label << 32 | (uint64_t)sort.tag << 16 | (uint64_t)sort.length << 8 |
           sort.flags;
}

#endif
