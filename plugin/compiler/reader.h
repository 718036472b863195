/* What the preprocessor is doing when it calls back. */
#ifndef VOUCH_PLUGIN_COMPILER_READER_H
#define VOUCH_PLUGIN_COMPILER_READER_H

#include <string.h>

struct cpp_reader;

/* The start of libcpp's reader, which no installed header describes. It has been so since GCC 3. */
struct reader_start {
    void *buffer, *overlaid_buffer;
    unsigned char in_directive, directive_wants_padding, skipping;
};

inline reader_start state_of(const cpp_reader *reader)
{
    reader_start start;
    memcpy(&start, (const void *)reader, sizeof start);
    return start;
}

#endif
