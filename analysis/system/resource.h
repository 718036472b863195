/* A file of the source tree as a string in the program. The Makefile must list the dependency. */
#ifndef VOUCH_SYSTEM_RESOURCE_H
#define VOUCH_SYSTEM_RESOURCE_H

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char name[] __attribute__((visibility("hidden")))

#endif
