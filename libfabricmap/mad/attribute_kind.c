#include "mad/attribute_kind.h"

#include "base/memory.h"

#define WHOLE_SMP .unit = FM_SMP_DATA_SIZE

static const struct attribute_kind kinds[] = {
    {FM_ATTR_NODE_DESCRIPTION, "NodeDescription", FM_PART_PORT_INFO, WHOLE_SMP},
    {FM_ATTR_NODE_INFO, "NodeInfo", FM_PART_PORT_INFO, WHOLE_SMP},
    {FM_ATTR_SWITCH_INFO, "SwitchInfo", FM_PART_PORT_INFO, WHOLE_SMP},
    {FM_ATTR_PORT_INFO, "PortInfo", FM_PART_PORT_INFO, WHOLE_SMP},
    {FM_ATTR_MELLANOX_PORT_INFO, "MlnxExtPortInfo", FM_PART_PORT_INFO, WHOLE_SMP},

    {FM_ATTR_SM_INFO, "SMInfo", FM_PART_SMS, WHOLE_SMP},
    {FM_ATTR_PATH_RECORD, "PathRecord", FM_PART_SMS, .kept = 64, .least = 64},

    /* Keeping all 192 bytes of each reply would double a large fabric's size. */
    {FM_ATTR_PMA_CLASS_PORT_INFO, "PMAClassPortInfo", FM_PART_COUNTERS, .kept = 72},
    {FM_ATTR_PORT_COUNTERS, "PortCounters", FM_PART_COUNTERS, .kept = 44},
    {FM_ATTR_PORT_COUNTERS_EXTENDED, "PortCountersExtended", .part = FM_PART_COUNTERS},
    {FM_ATTR_EXTENDED_SPEEDS_COUNTERS, "PortExtendedSpeedsCounters", .part = FM_PART_COUNTERS},
    {FM_ATTR_PORT_INFO_EXTENDED, "PortInfoExtended", FM_PART_COUNTERS, WHOLE_SMP},

    {FM_ATTR_LINEAR_FORWARDING, "LinearForwardingTable", FM_PART_ROUTES,
     .most = FM_MAX_UNICAST_LID + 1},
    {FM_ATTR_PKEY_TABLE, "P_KeyTable", FM_PART_PARTITIONS, .unit = sizeof(uint16_t)},
    {FM_ATTR_MELLANOX_GENERAL_INFO, "MlnxGeneralInfo", FM_PART_FIRMWARE, .least = 88},

    {FM_ATTR_GUID_INFO, "GUIDInfo", WHOLE_SMP},
    {FM_ATTR_SL_TO_VL_TABLE, "SLtoVLMappingTable", WHOLE_SMP},
    {FM_ATTR_VL_ARBITRATION, "VLArbitrationTable", WHOLE_SMP},
    {FM_ATTR_MULTICAST_FORWARDING, "MulticastForwardingTable", WHOLE_SMP},
    {FM_ATTR_SA_CLASS_PORT_INFO, .name = "SAClassPortInfo"},
    {FM_ATTR_NODE_RECORD, .name = "NodeRecord"},
};

const struct attribute_kind *attribute_kind_of(attribute_key key)
{
    static const struct attribute_kind unknown = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].key == key)
            return &kinds[i];
    return &unknown;
}

struct fm_label attribute_key_label(attribute_key key)
{
    const char *name = attribute_kind_of(key)->name;
    return name ? fm_label_format("%s", name)
                : fm_label_format("attribute 0x%x of class 0x%02x", FM_ATTRIBUTE_ID(key),
                                  FM_ATTRIBUTE_CLASS(key));
}

bool attribute_length_is_valid(attribute_key key, size_t length)
{
    const struct attribute_kind *kind = attribute_kind_of(key);
    return length >= kind->least && (!kind->most || length <= kind->most) &&
           (!kind->unit || length % kind->unit == 0);
}
