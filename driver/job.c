#include "driver/job.h"

#include "analysis/cache/key.h"
#include "driver/installation.h"

GChecksum *job_key(const struct job *job, const char *kind)
{
    g_autofree char *installation = installed_path(NULL);
    GChecksum *key = key_new(kind, installation, job->options);
    key_add_stamp(key, "/proc/self/exe"); /* which a rebuild may have replaced since it started */
    key_add_number(key, job->options->witness_folder != NULL); /* proofs then seek invariants */
    return key;
}
