#include "driver/job.h"

#include "analysis/cache/key.h"
#include "analysis/system/process.h"
#include "driver/installation.h"

GChecksum *job_key(const struct job *job, const char *kind)
{
    g_autofree char *installation = installed_path(NULL);
    GChecksum *key = key_new(kind, installation, job->options);
    key_add_stamp(key, "/proc/self/exe"); /* which a rebuild may have replaced since it started */
    key_add_number(key, job->options->witness_folder != NULL); /* proofs then seek invariants */
    key_add_number(key, address_space_limit()); /* a solver that lacks memory just gives up */
    return key;
}

char *job_memory_reason(const struct job *job)
{
    uint64_t allowed = address_space_limit() >> 20;
    if (allowed < job->options->memory_mebibytes)
        return g_strdup_printf("the %u MiB that 'ulimit -v' allows ran out", (unsigned)allowed);
    return g_strdup_printf("the memory limit of %u MiB was reached",
                           job->options->memory_mebibytes);
}
