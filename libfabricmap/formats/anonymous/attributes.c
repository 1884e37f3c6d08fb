/* An attribute that has no row here is dropped, so that one that is new cannot leak. */
#include "formats/anonymous/anonymous.h"

#include "mad/registers.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum content { END, ZEROED, GUID, GID_PREFIX, PKEYS, SERIAL };

struct span {
    enum content content;
    uint16_t start, length;
};

enum { ALL = UINT16_MAX, LONGEST_SERIAL = 24, MOST_SPANS = 8 };

#define REGISTER_KEY(selector) ATTRIBUTE_KEY(FM_ATTR_MELLANOX_REGISTER, selector)
#define GUID_AT(start)                                                                             \
    {                                                                                              \
        GUID, start, 8                                                                             \
    }
#define GID_AT(start) {GID_PREFIX, start, 8}, GUID_AT((start) + 8)
/* A device's GUIDs are made from this address. */
#define BASE_MAC_AT(start)                                                                         \
    {                                                                                              \
        ZEROED, (start) + 0x12, 6                                                                  \
    }
/* The maker does not document what lies round the serial and the part number. */
#define SUPPLY_AT(start)                                                                           \
    {SERIAL, (start) + 0x10, 24}, {ZEROED, (start) + 0x28, 8},                                     \
    {                                                                                              \
        ZEROED, (start) + 0x44, 12                                                                 \
    }

static const struct layout {
    attribute_key key;
    uint16_t known; /* any bytes after these are zeroed: devices leave old data in padding */
    struct span spans[MOST_SPANS];
} layouts[] = {
    {FM_ATTR_NODE_INFO, 40, {GUID_AT(4), GUID_AT(12), GUID_AT(20)}},
    {FM_ATTR_SWITCH_INFO, .known = 20},
    {FM_ATTR_PORT_INFO, 64, {{ZEROED, 0, 8}, {GID_PREFIX, 8, 8}}},
    {FM_ATTR_PORT_INFO_EXTENDED, .known = 64},
    {FM_ATTR_MELLANOX_PORT_INFO, .known = 64},
    {FM_ATTR_SM_INFO, 21, {GUID_AT(0), {ZEROED, 8, 8}}},
    {FM_ATTR_PATH_RECORD, 58, {{ZEROED, 0, 8}, GID_AT(8), GID_AT(24), {PKEYS, 50, 2}}},
    {FM_ATTR_PMA_CLASS_PORT_INFO, .known = 8}, /* GIDs and keys for redirects and traps follow */
    {FM_ATTR_PORT_COUNTERS, .known = 44},
    {FM_ATTR_PORT_COUNTERS_EXTENDED, .known = FM_PMA_DATA_SIZE},
    {FM_ATTR_EXTENDED_SPEEDS_COUNTERS, .known = FM_PMA_DATA_SIZE},
    {FM_ATTR_LINEAR_FORWARDING, .known = ALL},
    {FM_ATTR_PKEY_TABLE, ALL, {{PKEYS, 0, ALL}}},
    {FM_ATTR_MELLANOX_GENERAL_INFO,
     VS_KEY_SIZE + 0x90,
     {{ZEROED, 0, VS_KEY_SIZE}, BASE_MAC_AT(VS_KEY_SIZE)}},

    {REGISTER_KEY(MGIR), 0x80, {BASE_MAC_AT(0)}},
    {REGISTER_KEY(MSGI), 128, {{SERIAL, 0, 24}, {ZEROED, 0x18, 8}}},
    {REGISTER_KEY(MSPS), 160, {SUPPLY_AT(0), SUPPLY_AT(0x50)}},
    {REGISTER_KEY(PDDR_MODULE), 216, {{SERIAL, PAGE_START + 0x3c, 16}}},
    {REGISTER_KEY(PDDR_OPERATION), .known = 40},
    {REGISTER_KEY(PDDR_STATUS), .known = 220},
    {REGISTER_KEY(PDDR_LAST_DOWN), .known = 56},
    {REGISTER_KEY(PPCNT_STATISTICS), .known = 140},
    {REGISTER_KEY(PLIB), .known = 8},
    {REGISTER_KEY(PMLP), .known = 36},
    {REGISTER_KEY(MTCAP), .known = 16},
    {REGISTER_KEY(MTMP(0)), .known = 32},
    {REGISTER_KEY(MFCR), .known = 8},
    {REGISTER_KEY(MFSM(0)), .known = 8},
    {REGISTER_KEY(FORE), .known = 12},
};

static void replace_serial(struct stand_ins *table, uint8_t *bytes, size_t length)
{
    char serial[LONGEST_SERIAL + 1];
    register_text(serial, length + 1, bytes);
    memset(bytes, 0, length);
    if (*serial) {
        const char *text = stand_in_text(table, SECRET_SERIAL, serial, strlen(serial));
        memcpy(bytes, text, strnlen(text, length));
    }
}

static void replace(struct stand_ins *table, enum content content, uint8_t *bytes, size_t length)
{
    const enum fm_field whole = (enum fm_field)FM_FIELD(0, 0, 64);
    const enum fm_field pkey = (enum fm_field)FM_FIELD(0, 0, 16);
    if (content == ZEROED)
        memset(bytes, 0, length);
    else if (content == SERIAL)
        replace_serial(table, bytes, length);
    else if (content == GUID)
        fm_field_set(bytes, whole, stand_in_guid(table, fm_field_get(bytes, whole)));
    else if (content == GID_PREFIX)
        fm_field_set(bytes, whole, stand_in_gid_prefix(table, fm_field_get(bytes, whole)));
    else
        for (uint8_t *at = bytes; at + 2 <= bytes + length; at += 2)
            fm_field_set(at, pkey, stand_in_pkey(table, (uint16_t)fm_field_get(at, pkey)));
}

bool anonymize_attribute(struct stand_ins *table, attribute_key key, uint8_t *bytes, size_t length)
{
    attribute_key kind = attribute_kind_of(key)->key;
    const struct layout *layout = layouts;
    while (layout < layouts + COUNT_OF(layouts) && layout->key != kind)
        layout++;
    /* A length that is valid for its kind takes in each of the spans. */
    if (layout == layouts + COUNT_OF(layouts) || !attribute_length_is_valid(key, length))
        return false;
    if (length > layout->known)
        memset(bytes + layout->known, 0, length - layout->known);
    for (const struct span *span = layout->spans; span->content; span++)
        replace(table, span->content, bytes + span->start, MIN(span->length, length - span->start));
    return true;
}
