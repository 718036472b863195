/* Samples of the states at cut points, from running the blocks on seeded inputs. */
#ifndef VOUCH_GUESS_SAMPLER_H
#define VOUCH_GUESS_SAMPLER_H

#include "analysis/guess/vocabulary.h"

struct sample {
    uint32_t run;
    wide_bits values[]; /* of the block's leaves */
};

struct sampler *sampler_new(const struct blocks *blocks, const struct vocabulary *vocabulary,
                            struct budget *budget);
void sampler_free(struct sampler *sampler);

/* Makes that many more runs from the start, or as many as `work` allows. */
void sampler_explore(struct sampler *sampler, uint32_t runs, uint64_t work);

/* Of struct sample pointers: the states that those runs reached. */
const GPtrArray *sampler_samples(const struct sampler *sampler, uint32_t block);

/* Receives a state, and says whether it was of interest. */
typedef bool sampler_listener(void *data, uint32_t block, const wide_bits *values);

/* Runs on from a state that need not be reachable, for as long as the listener is interested. */
void sampler_follow(struct sampler *sampler, uint32_t block, const wide_bits *values,
                    sampler_listener *listener, void *data);

#endif
