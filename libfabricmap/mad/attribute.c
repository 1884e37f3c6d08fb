#include <fabricmap/attribute.h>

#include "mad/attribute_kind.h"

#include <sys/param.h>

struct fm_label fm_attribute_label(enum fm_attribute attribute)
{
    return attribute_key_label(attribute);
}

uint64_t fm_field_get(const uint8_t *data, enum fm_field field)
{
    unsigned at = field >> 8;
    unsigned end = at + FM_FIELD_BITS(field);
    uint64_t value = 0;
    for (; at % 8 == 0 && end - at >= 8; at += 8)
        value = value << 8 | data[at / 8];
    while (at < end) {
        unsigned bits = MIN(8 - at % 8, end - at);
        unsigned shift = 8 - at % 8 - bits;
        value = value << bits | (data[at / 8] >> shift & ((1U << bits) - 1));
        at += bits;
    }
    return value;
}

void fm_field_set(uint8_t *data, enum fm_field field, uint64_t value)
{
    unsigned at = field >> 8;
    unsigned end = at + FM_FIELD_BITS(field);
    while (at < end) {
        unsigned bits = MIN(8 - at % 8, end - at);
        unsigned shift = 8 - at % 8 - bits;
        unsigned mask = ((1U << bits) - 1) << shift;
        uint64_t part = value >> (end - at - bits) << shift;
        data[at / 8] = (uint8_t)((data[at / 8] & ~mask) | (part & mask));
        at += bits;
    }
}
