/* A registered pragma would become a token that the parser refuses inside an expression or an
   initialiser. This one stays unknown to it, and so changes nothing in the compile. */
#include "plugin/pragma.h"

#include "gcc-plugin.h"
#include "cpplib.h"

extern cpp_reader *parse_in __attribute__((weak)); /* only the C compiler has it */

static void (*warn_of_unknown_pragma)(cpp_reader *, location_t);

static bool is_word(const cpp_token *token, const char *word)
{
    return token->type == CPP_NAME &&
           strcmp((const char *)NODE_NAME(token->val.node.node), word) == 0;
}

static void meet_unknown_pragma(cpp_reader *reader, location_t location)
{
    if (!is_word(cpp_peek_token(reader, 0), "vouch") ||
        !is_word(cpp_peek_token(reader, 1), "suppress"))
        warn_of_unknown_pragma(reader, location);
}

static void intercept(void *, void *)
{
    cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
    warn_of_unknown_pragma = callbacks->def_pragma;
    if (warn_of_unknown_pragma)
        callbacks->def_pragma = meet_unknown_pragma;
}

void pragma_accept(const char *plugin_name)
{
    register_callback(plugin_name, PLUGIN_START_UNIT, intercept, NULL);
}
