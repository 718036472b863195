/* The small programs that a build system compiles to learn about the compiler. A warning or a
   failure there would change how the project is configured, and tells its author nothing. */
#ifndef VOUCH_PLUGIN_PROBES_H
#define VOUCH_PLUGIN_PROBES_H

/* A file's name never decides alone: there must also be a trace that only the build system leaves.
   `output_stem` is GCC's base for auxiliary files, or NULL. */
bool is_configure_probe(const char *source, const char *output_stem);

#endif
