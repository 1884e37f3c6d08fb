#include "rdma/bw/verbs/pattern.h"

#include <endian.h>
#include <string.h>

enum { WORD = sizeof(uint64_t) };

/* Little-endian, so that hosts of either byte order agree. */
static uint64_t word_at(size_t offset, uint64_t seed)
{
    uint64_t mixed = (seed + offset + 1) * 0x9e3779b97f4a7c15;
    return htole64(mixed ^ mixed >> 29);
}

static void fill(uint8_t *bytes, size_t length, uint64_t seed, uint64_t flipped_bits)
{
    size_t offset = 0;
    for (; offset + WORD <= length; offset += WORD) {
        uint64_t word = word_at(offset, seed) ^ flipped_bits;
        memcpy(bytes + offset, &word, WORD);
    }
    uint64_t last = word_at(offset, seed) ^ flipped_bits;
    memcpy(bytes + offset, &last, length - offset);
}

void pattern_fill(uint8_t *bytes, size_t length, uint64_t seed)
{
    fill(bytes, length, seed, 0);
}

void pattern_spoil(uint8_t *bytes, size_t length, uint64_t seed)
{
    fill(bytes, length, seed, UINT64_MAX);
}

bool pattern_check(const uint8_t *bytes, size_t length, uint64_t seed, struct mismatch *mismatch)
{
    *mismatch = (struct mismatch){0};
    for (size_t offset = 0; offset < length; offset += WORD) {
        uint64_t word = word_at(offset, seed);
        if (offset + WORD <= length && memcmp(bytes + offset, &word, WORD) == 0)
            continue;
        const uint8_t *expected = (const uint8_t *)&word;
        for (size_t i = 0; i < WORD && offset + i < length; i++)
            if (bytes[offset + i] != expected[i] && mismatch->count++ == 0)
                *mismatch = (struct mismatch){offset + i, 1, expected[i], bytes[offset + i]};
    }
    return mismatch->count == 0;
}
