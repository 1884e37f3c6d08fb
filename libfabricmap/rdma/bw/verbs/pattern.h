/* Test data that both ends can compute, and that differs at every offset and for every seed. */
#ifndef RDMA_BW_PATTERN_H
#define RDMA_BW_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mismatch {
    uint64_t offset; /* of the first wrong byte */
    uint64_t count;  /* of wrong bytes */
    uint8_t expected, found;
};

void pattern_fill(uint8_t *bytes, size_t length, uint64_t seed);

/* Fills with the complement of the pattern, so that no byte is right until it is transferred. */
void pattern_spoil(uint8_t *bytes, size_t length, uint64_t seed);

bool pattern_check(const uint8_t *bytes, size_t length, uint64_t seed, struct mismatch *mismatch);

#endif
