#include "mad/attribute_kind.h"

#include "base/memory.h"
#include "mad/registers.h"

#define WHOLE_SMP .unit = FM_SMP_DATA_SIZE
#define REGISTER_KEY(selector) ATTRIBUTE_KEY(FM_ATTR_MELLANOX_REGISTER, selector)
#define BYTES(count) .kept = (count), .least = (count)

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

    {REGISTER_KEY(MGIR), "the device's identity (MGIR)", FM_PART_PHY | FM_PART_CHASSIS, BYTES(160)},
    {REGISTER_KEY(PLIB), "the port numbering (PLIB)", FM_PART_PHY, BYTES(8)},
    {REGISTER_KEY(PMLP), "the lane map (PMLP)", FM_PART_PHY, BYTES(36)},
    {REGISTER_KEY(PPCNT_STATISTICS), "the bit errors (PPCNT)", FM_PART_PHY, BYTES(140)},
    {REGISTER_KEY(PDDR_OPERATION), "the FEC mode (PDDR)", FM_PART_PHY, BYTES(40)},
    {REGISTER_KEY(PDDR_STATUS), "the link's status (PDDR)", FM_PART_PHY, BYTES(220)},
    {REGISTER_KEY(PDDR_MODULE), "the module (PDDR)", FM_PART_PHY, BYTES(216)},
    {REGISTER_KEY(PDDR_LAST_DOWN), "the last loss of link (PDDR)", FM_PART_PHY, BYTES(56)},
    {REGISTER_KEY(MSGI), "the serial number (MSGI)", FM_PART_CHASSIS, BYTES(128)},
    {REGISTER_KEY(MTCAP), "the list of sensors (MTCAP)", FM_PART_CHASSIS, BYTES(16)},
    {REGISTER_KEY(MTMP(0)), "a temperature (MTMP)", FM_PART_CHASSIS, BYTES(32), .numbered = true},
    {REGISTER_KEY(MFCR), "the list of fans (MFCR)", FM_PART_CHASSIS, BYTES(8)},
    {REGISTER_KEY(MFSM(0)), "a fan's speed (MFSM)", FM_PART_CHASSIS, BYTES(8), .numbered = true},
    {REGISTER_KEY(FORE), "the fan alarms (FORE)", FM_PART_CHASSIS, BYTES(12)},
    {REGISTER_KEY(MSPS), "the power supplies (MSPS)", FM_PART_CHASSIS, BYTES(160)},

    {FM_ATTR_MELLANOX_REGISTER, .name = "MlnxRegister"},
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
        if (kinds[i].key == (kinds[i].numbered ? key & ~ATTRIBUTE_KEY(0, UINT16_MAX) : key))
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
