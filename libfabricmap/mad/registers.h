/* NVIDIA's registers, which all travel as FM_ATTR_MELLANOX_REGISTER. */
#ifndef MAD_REGISTERS_H
#define MAD_REGISTERS_H

#include <fabricmap/attribute.h>

/* A selector is a register's ID, and the page, group, sensor or fan within it. */
#define REGISTER(id, index) ((uint32_t)(id) << 16 | (index))
#define REGISTER_ID(selector) ((selector) >> 16)
#define REGISTER_INDEX(selector) ((selector)&0xffff)

#define PMLP REGISTER(0x5002, 0)
#define PPCNT_STATISTICS REGISTER(0x5008, 0x16)
#define PLIB REGISTER(0x500a, 0)
#define PDDR_OPERATION REGISTER(0x5031, 0)
#define PDDR_STATUS REGISTER(0x5031, 1)
#define PDDR_MODULE REGISTER(0x5031, 3)
#define PDDR_LAST_DOWN REGISTER(0x5031, 6)
#define MFCR REGISTER(0x9001, 0)
#define MFSM(tachometer) REGISTER(0x9003, tachometer)
#define FORE REGISTER(0x9007, 0)
#define MTCAP REGISTER(0x9009, 0)
#define MTMP(sensor) REGISTER(0x900a, sensor)
#define MSPS REGISTER(0x900d, 0)
#define MGIR REGISTER(0x9020, 0)
#define MSGI REGISTER(0x9021, 0)

/* As the vendor's tables give a field: bits high to low of the big-endian word at an offset. */
#define REGISTER_FIELD(offset, high, low)                                                          \
    ((enum fm_field)FM_FIELD(offset, 31 - (high), (high) - (low) + 1))

#define MFCR_TACHOMETERS REGISTER_FIELD(4, 31, 16)
#define MTCAP_SENSORS ((enum fm_field)FM_FIELD(8, 0, 64))

enum {
    /* In an attribute's data, the VS_Key and a block number come before the register. */
    VS_KEY_SIZE = 8,
    REGISTER_START = 12,
    /* In PDDR and PPCNT, two words that select a page come before the page. */
    PAGE_START = 8,
};

static inline uint32_t register_bits(const uint8_t *bytes, unsigned offset, unsigned high,
                                     unsigned low)
{
    return (uint32_t)fm_field_get(bytes, REGISTER_FIELD(offset, high, low));
}

/* Copies a padded ASCII field of size - 1 bytes, trimmed and made printable. */
void register_text(char *text, size_t size, const uint8_t *field);

#endif
