#include "agents/agents.h"

#include <endian.h>
#include <string.h>

uint32_t get_word(const uint8_t *data, unsigned offset)
{
    uint32_t word;
    memcpy(&word, data + offset, sizeof word);
    return be32toh(word);
}

void put_word(uint8_t *data, unsigned offset, uint32_t value)
{
    uint32_t word = htobe32(value);
    memcpy(data + offset, &word, sizeof word);
}

static uint32_t mask_of(unsigned high, unsigned low)
{
    return UINT32_MAX >> (31 - high) & UINT32_MAX << low;
}

uint32_t get_bits(const uint8_t *data, unsigned offset, unsigned high, unsigned low)
{
    return (get_word(data, offset) & mask_of(high, low)) >> low;
}

void put_bits(uint8_t *data, unsigned offset, unsigned high, unsigned low, uint32_t value)
{
    uint32_t mask = mask_of(high, low);
    put_word(data, offset, (get_word(data, offset) & ~mask) | (value << low & mask));
}

uint64_t get_long(const uint8_t *data, unsigned offset)
{
    return (uint64_t)get_word(data, offset) << 32 | get_word(data, offset + 4);
}

void put_long(uint8_t *data, unsigned offset, uint64_t value)
{
    put_word(data, offset, (uint32_t)(value >> 32));
    put_word(data, offset + 4, (uint32_t)value);
}

void put_text(uint8_t *data, unsigned offset, size_t size, const char *text, char padding)
{
    memset(data + offset, padding, size);
    memcpy(data + offset, text, strnlen(text, size));
}
