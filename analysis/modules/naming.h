/* What the words in a function's name say of it, by C's usual conventions. */
#ifndef VOUCH_MODULES_NAMING_H
#define VOUCH_MODULES_NAMING_H

#include <stdint.h>

enum meaning {
    MEANS_CREATING = 1 << 0,
    MEANS_SETTING_UP = 1 << 1, /* a further step that some uses need first */
    MEANS_ENDING = 1 << 2,
    MEANS_EMPTYING = 1 << 3, /* the state stays in use */
    MEANS_TAKING_BACK = 1 << 4
};

/* Words end at underscores, digits and capitals. */
uint32_t name_meanings(const char *name);

#endif
