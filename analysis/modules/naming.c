#include "analysis/modules/naming.h"

#include <glib.h>
#include <string.h>

static const struct {
    enum meaning meaning;
    const char *words; /* each between spaces */
} vocabulary[] = {
    {MEANS_CREATING, " init initialise initialize setup new create make construct "},
    {MEANS_SETTING_UP, " set open start begin load attach bind connect config configure register "
                       "prepare enable use select "},
    {MEANS_ENDING,
     " free destroy delete del close release deinit uninit fini finish final finalize "
     "finalise cleanup dispose term terminate end shutdown teardown exit unref "},
    {MEANS_EMPTYING, " clear reset pop remove dequeue drop shift flush "},
    {MEANS_TAKING_BACK, " free release return give dealloc deallocate delete remove unlink "},
};

static uint32_t word_meanings(const char *word, size_t length)
{
    g_autofree char *lower = g_ascii_strdown(word, (gssize)length);
    g_autofree char *spaced = g_strconcat(" ", lower, " ", NULL);
    uint32_t meanings = 0;
    for (size_t index = 0; index < G_N_ELEMENTS(vocabulary); index++)
        if (strstr(vocabulary[index].words, spaced))
            meanings |= vocabulary[index].meaning;
    return meanings;
}

uint32_t name_meanings(const char *name)
{
    uint32_t meanings = 0;
    while (*name) {
        size_t length = strspn(name, G_CSET_A_2_Z);
        length = length > 1 && g_ascii_islower(name[length])
                     ? length - 1
                     : length + strspn(name + length, G_CSET_a_2_z);
        meanings |= length ? word_meanings(name, length) : 0;
        name += MAX(length, 1);
    }
    return meanings;
}
