#include "model/parts.h"

const struct part_kind part_kinds[] = {
    {FM_PART_PORT_INFO, "port-info", .noun = "port states or what ports can do"},
    {FM_PART_SMS, "sms", .noun = "subnet managers"},
    {FM_PART_COUNTERS, "counters", "error counters", .by_lid = FM_ATTR_PORT_COUNTERS},
    {FM_PART_TRAFFIC, "traffic", "traffic counters", FM_PART_COUNTERS, FM_ATTR_PORT_COUNTERS},
    {FM_PART_ROUTES, "routes", .noun = "forwarding tables"},
    {FM_PART_FIRMWARE, "firmware", "firmware versions", .by_lid = FM_ATTR_MELLANOX_GENERAL_INFO},
    {FM_PART_PARTITIONS, "partitions", .noun = "P_Key tables"},
    {FM_PART_PHY, "phy", "cables, optics and bit error rates", FM_PART_FIRMWARE,
     FM_ATTR_MELLANOX_GENERAL_INFO},
    {FM_PART_CHASSIS, "chassis", "temperatures, fans and power supplies", FM_PART_FIRMWARE,
     FM_ATTR_MELLANOX_GENERAL_INFO},
    {0},
};

const struct part_kind *part_kind_of(enum fm_part part)
{
    const struct part_kind *kind = part_kinds;
    while (kind->part && kind->part != part)
        kind++;
    return kind;
}

unsigned parts_with_needs(unsigned parts)
{
    unsigned all = FM_PART_PORT_INFO;
    for (const struct part_kind *kind = part_kinds; kind->part; kind++)
        if (parts & kind->part)
            all |= kind->part | kind->needs;
    return all;
}
