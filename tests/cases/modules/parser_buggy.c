// A tokeniser forgets the terminator's room, and a pool counts a block twice.
#include <assert.h>
#include <stdbool.h>

struct lexer {
    char word[8];
    unsigned length;
    int depth;
    char closers[4];
};

void lexer_reset(struct lexer *lexer)
{
    *lexer = (struct lexer){0};
}

bool lexer_feed(struct lexer *lexer, char letter)
{
    if (letter == ' ') {
        lexer->word[lexer->length] = '\0'; // violated
        lexer->length = 0;
    } else if (letter == '(') {
        if (lexer->depth == 4)
            return false;
        lexer->closers[lexer->depth++] = ')';
    } else if (letter == ')') {
        return lexer->closers[--lexer->depth] == letter; // violated
    } else if (lexer->length < sizeof lexer->word) {
        lexer->word[lexer->length++] = letter;
    }
    return true;
}

struct pool {
    int blocks[4];
    int next, in_use;
};

void pool_setup(struct pool *pool)
{
    pool->next = pool->in_use = 0;
}

int *pool_get(struct pool *pool)
{
    assert(pool->in_use >= 0); // violated
    if (pool->next == 4)
        return 0;
    pool->in_use++;
    return &pool->blocks[pool->next++];
}

void pool_free(struct pool *pool, int *block)
{
    *block = 0;
    pool->in_use -= 2;
}
