/* The modules of a unit: its static state, and each struct that it initialises, with the exported
   functions that a caller may use on them. A function's role is read off what it does, and where
   that cannot tell, off the words in its name. */
#ifndef VOUCH_MODULES_ROLES_H
#define VOUCH_MODULES_ROLES_H

#include "analysis/modules/habits.h"
#include "analysis/prepare/program.h"

enum {
    MOST_PARAMETERS = FOLLOWED_PARAMETERS,
    MOST_LIMITS = 24
};

enum passing {
    PASS_NUMBER,
    PASS_STATE,
    PASS_STATE_ADDRESS, /* where a constructor leaves the state */
    PASS_HANDLE,        /* the pointer that a call returned last, which this one takes back */
    PASS_CALLBACK,      /* a function outside */
    PASS_BUFFER,        /* fresh memory for numbers */
    PASS_RECORD         /* fresh memory, of which a caller would know more than the run does */
};

struct parameter_role {
    enum passing passing;
    type_id type;
    /* The constants with which the function compares a number. */
    uint32_t limit_count;
    int64_t limits[MOST_LIMITS];
};

struct method {
    function_id function;
    enum {
        METHOD_OPENS, /* is called first, once */
        METHOD_WORKS,
        METHOD_CLOSES /* no call may follow */
    } role;
    bool returns_state, returns_handle, changes_state;
    uint32_t parameter_count;
    struct parameter_role parameters[MOST_PARAMETERS];
};

struct module {
    type_id state;   /* the struct, or none for the statics */
    bool is_callers; /* the struct's memory comes from the caller */
    GArray *methods; /* of struct method; those that open come first, in their order */
    uint32_t opener_count;
    /* The fields that functions keep up as they work, and those that some function sets up. */
    uint64_t kept_fields, set_fields;
};

/* A new array of struct module, that owns them. */
GArray *find_modules(const struct program *program, struct habits *habits);

static inline const struct method *module_method(const struct module *module, uint32_t index)
{
    return &g_array_index(module->methods, struct method, index);
}

/* Whether the number lies between 0 and one of the parameter's limits. */
bool is_within_limits(const struct parameter_role *parameter, int64_t number);

#endif
