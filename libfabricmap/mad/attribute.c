#include <fabricmap/attribute.h>

#include "base/memory.h"

#include <sys/param.h>

static const struct {
    enum fm_attribute attribute;
    const char *name;
} attribute_names[] = {
    {FM_ATTR_NODE_DESCRIPTION, "NodeDescription"},
    {FM_ATTR_NODE_INFO, "NodeInfo"},
    {FM_ATTR_SWITCH_INFO, "SwitchInfo"},
    {FM_ATTR_GUID_INFO, "GUIDInfo"},
    {FM_ATTR_PORT_INFO, "PortInfo"},
    {FM_ATTR_PKEY_TABLE, "P_KeyTable"},
    {FM_ATTR_SL_TO_VL_TABLE, "SLtoVLMappingTable"},
    {FM_ATTR_VL_ARBITRATION, "VLArbitrationTable"},
    {FM_ATTR_LINEAR_FORWARDING, "LinearForwardingTable"},
    {FM_ATTR_MULTICAST_FORWARDING, "MulticastForwardingTable"},
    {FM_ATTR_SM_INFO, "SMInfo"},
    {FM_ATTR_PORT_INFO_EXTENDED, "PortInfoExtended"},
    {FM_ATTR_MELLANOX_PORT_INFO, "MlnxExtPortInfo"},
    {FM_ATTR_SA_CLASS_PORT_INFO, "SAClassPortInfo"},
    {FM_ATTR_NODE_RECORD, "NodeRecord"},
    {FM_ATTR_PATH_RECORD, "PathRecord"},
    {FM_ATTR_PMA_CLASS_PORT_INFO, "PMAClassPortInfo"},
    {FM_ATTR_PORT_COUNTERS, "PortCounters"},
    {FM_ATTR_PORT_COUNTERS_EXTENDED, "PortCountersExtended"},
    {FM_ATTR_EXTENDED_SPEEDS_COUNTERS, "PortExtendedSpeedsCounters"},
    {FM_ATTR_MELLANOX_GENERAL_INFO, "MlnxGeneralInfo"},
};

struct fm_label fm_attribute_label(enum fm_attribute attribute)
{
    for (size_t i = 0; i < COUNT_OF(attribute_names); i++)
        if (attribute_names[i].attribute == attribute)
            return fm_label_format("%s", attribute_names[i].name);
    return fm_label_format("attribute 0x%x of class 0x%02x", FM_ATTRIBUTE_ID(attribute),
                           FM_ATTRIBUTE_CLASS(attribute));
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
