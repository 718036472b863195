/* ACSL comments. They go into the unit unparsed, each with what its words mean at its place:
   annotations.cc collects them, annotation_places.cc moves those in a body to their statement, and
   annotation_names.cc resolves their words. */
#ifndef VOUCH_SHADOW_ANNOTATIONS_H
#define VOUCH_SHADOW_ANNOTATIONS_H

#include "plugin/shadow/markers.h"

namespace vouch
{

void annotations_start();
void annotations_note_declaration(tree declaration);
void annotations_note_definition(tree function);
void annotations_follow_definition(tree function);
/* Gives the parsed body with each marker in its place. */
tree annotations_settle(tree function, tree parsed);
/* The markers with which each of the loop's iterations starts, last first. */
std::vector<tree> iteration_markers(tree loop);
/* Resolves the comments at file scope, once all symbols are known. */
void annotations_add_symbols();
void translate_annotation(size_t number, bool starts_iteration);
void annotations_finish();

/* The rest is shared by those three files. */
struct comment {
    annotation record;
    location_t location;
    std::string text;
    bool speaks_of_loop;
    std::map<std::string, std::string> macros;
    std::map<std::string, tree> words; /* with their meanings at file scope, or NULL */
    std::set<std::string> addressed;   /* the words that follow a unary & */
    tree function;
    std::vector<tree> parameters;  /* of the declaration that a contract precedes */
    std::set<tree> loop_variables; /* what the `for` after it declares */
};

/* A comment's number in the unit is its index plus 1. */
extern std::vector<comment> comments;

tree annotation_marker(size_t index, bool starts_iteration);
/* Records the comment's words and macros, as they are now. */
void gather_words(comment &);
/* Whether `first` was read before `second`. */
bool precedes(location_t first, location_t second);

} // namespace vouch

#endif
