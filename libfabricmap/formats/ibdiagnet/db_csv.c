#include "formats/ibdiagnet/section.h"
#include "formats/text_reader.h"

#include <fabricmap/smp.h>

enum { DESCRIPTION, PORT_COUNT, TYPE, NODE_GUID, SYSTEM_GUID, NODE_PORT_GUID, DEVICE, VENDOR };
static const struct section_column node_columns[] = {
    [DESCRIPTION] = {"NodeDesc", 0, false},
    [PORT_COUNT] = {"NumPorts", FM_MAX_PORT, true},
    [TYPE] = {"NodeType", FM_NODE_ROUTER, true},
    [NODE_GUID] = {"NodeGUID", UINT64_MAX, true},
    [SYSTEM_GUID] = {"SystemImageGUID", UINT64_MAX, false},
    [NODE_PORT_GUID] = {"PortGUID", UINT64_MAX, false},
    [DEVICE] = {"DeviceID", UINT16_MAX, false},
    [VENDOR] = {"VendorID", MAX_VENDOR_ID, false},
    {0},
};

/* Wherever a row names a port, its number follows its node's GUID. */
enum { NEAR_END, FAR_END = 2 };
static const struct section_column link_columns[] = {
    [NEAR_END] = {"NodeGuid1", UINT64_MAX, true},
    {"PortNum1", FM_MAX_PORT, true},
    [FAR_END] = {"NodeGuid2", UINT64_MAX, true},
    {"PortNum2", FM_MAX_PORT, true},
    {0},
};

enum { OWN_END, PORT_GUID = 2, LID, LMC, STATE, PHYSICAL_STATE, WIDTH, SPEED };
static const struct section_column port_columns[] = {
    [OWN_END] = {"NodeGuid", UINT64_MAX, true},
    {"PortNum", FM_MAX_PORT, true},
    [PORT_GUID] = {"PortGuid", UINT64_MAX, false},
    [LID] = {"LID", UINT16_MAX, false},
    [LMC] = {"LMC", MAX_LMC, false},
    [STATE] = {"PortState", 0xf, false},
    [PHYSICAL_STATE] = {"PortPhyState", 0xf, false},
    [WIDTH] = {"LinkWidthActv", UINT8_MAX, false},
    [SPEED] = {"LinkSpeedActv", UINT32_MAX, false},
    {0},
};

static int32_t number_or_unknown(const struct section_row *row, size_t column)
{
    return row->known[column] ? (int32_t)row->numbers[column] : FM_UNKNOWN;
}

static bool add_node(struct text_reader *reader, const struct section_row *row)
{
    const uint64_t *numbers = row->numbers;
    if (!numbers[TYPE] || !numbers[PORT_COUNT])
        return READER_FAIL(reader, "this node has no type or no ports");
    if (fm_fabric_next_with_guid(reader->fabric, numbers[NODE_GUID], NULL))
        return READER_FAIL(reader,
                           "a second node has the GUID %s, so their links cannot be told "
                           "apart",
                           fm_guid_label(numbers[NODE_GUID]).text);
    struct fm_node *node = reader_add_node(reader, (enum fm_node_type)numbers[TYPE],
                                           numbers[NODE_GUID], (unsigned)numbers[PORT_COUNT],
                                           row->known[DESCRIPTION] ? row->text.text : NULL);
    if (!node)
        return false;
    node->system_guid = numbers[SYSTEM_GUID];
    node->device_id = number_or_unknown(row, DEVICE);
    node->vendor_id = number_or_unknown(row, VENDOR);
    if (node->type == FM_NODE_SWITCH || node->port_count == 1)
        port_set_guid(fm_node_port(node, 1), numbers[NODE_PORT_GUID]);
    return true;
}

static const struct fm_port *port_at(struct text_reader *reader, const struct section_row *row,
                                     size_t column)
{
    uint64_t guid = row->numbers[column];
    const struct fm_node *node = fm_fabric_next_with_guid(reader->fabric, guid, NULL);
    if (!node)
        READER_FAIL(reader, "the NODES section has no node %s", fm_guid_label(guid).text);
    return node ? reader_port(reader, node, (unsigned)row->numbers[column + 1]) : NULL;
}

static bool add_link(struct text_reader *reader, const struct section_row *row)
{
    const struct fm_port *near = port_at(reader, row, NEAR_END);
    const struct fm_port *far = near ? port_at(reader, row, FAR_END) : NULL;
    if (far && (!near->number || !far->number))
        return READER_FAIL(reader, "a switch's port 0 cannot have a link");
    return far && reader_link(reader, near, far);
}

/* A speed has a byte for each field that can hold one, and the third is the vendor's FDR10. */
static struct fm_rate rate_of(const struct section_row *row)
{
    uint64_t speed = row->numbers[SPEED];
    uint8_t info[FM_SMP_DATA_SIZE] = {0};
    fm_field_set(info, FM_PORT_INFO_CAPABILITIES,
                 FM_PORT_CAP_EXTENDED_SPEEDS | FM_PORT_CAP_HAS_MASK2);
    fm_field_set(info, FM_PORT_INFO_CAPABILITIES2, FM_PORT_CAP2_EXTENDED_SPEEDS2);
    fm_field_set(info, FM_PORT_INFO_WIDTH_ACTIVE, row->numbers[WIDTH]);
    fm_field_set(info, FM_PORT_INFO_SPEED_ACTIVE, speed & 0xf);
    fm_field_set(info, FM_PORT_INFO_EXT_SPEED_ACTIVE, speed >> 8 & 0xf);
    fm_field_set(info, FM_PORT_INFO_EXT2_SPEED_ACTIVE, speed >> 24 & 0x3);
    bool is_fdr10 = speed >> 8 == 0x100;
    bool has_other_bits = speed & ~UINT64_C(0x03000f0f);
    struct fm_rate rate = fm_rate_active(info, has_other_bits ? NULL : info, NULL);
    if (is_fdr10)
        rate.speed = FM_SPEED_FDR10;
    return rate;
}

static bool add_port(struct text_reader *reader, const struct section_row *row)
{
    const struct fm_port *port = port_at(reader, row, OWN_END);
    if (!port)
        return false;
    /* The other ports of a switch have no address of their own, and often say 0. */
    if (port == fm_port_end_port(port) || (port->lid == FM_UNKNOWN && row->numbers[LID])) {
        if (row->known[PORT_GUID])
            port_set_guid(port, row->numbers[PORT_GUID]);
        port_set_lid(port, number_or_unknown(row, LID), number_or_unknown(row, LMC));
    }
    struct fm_port *edited = port_edit(port);
    if (fm_port_state_name((enum fm_port_state)row->numbers[STATE]))
        edited->state = (uint8_t)row->numbers[STATE];
    if (fm_physical_state_name((enum fm_physical_state)row->numbers[PHYSICAL_STATE]))
        edited->physical_state = (uint8_t)row->numbers[PHYSICAL_STATE];
    if (port->state != FM_PORT_DOWN)
        edited->rate = rate_of(row);
    return true;
}

enum { NODES, LINKS, PORTS };
static const struct section_kind sections[] = {
    [NODES] = {"NODES", node_columns, add_node},
    [LINKS] = {"LINKS", link_columns, add_link},
    [PORTS] = {"PORTS", port_columns, add_port},
};

bool db_csv_recognises(char *line)
{
    return section_mark_is(line, "START_", sections[NODES].name);
}

/* As in a scan, an adapter's port without a link is no part of this fabric, unless it is alone. */
static bool finish_unlinked_ports(struct text_reader *reader)
{
    const struct fm_fabric *fabric = reader->fabric;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (port->peer || !port->number)
            continue;
        if (port->node->type != FM_NODE_SWITCH && fm_fabric_node_count(fabric) > 1)
            *port_edit(port) = (struct fm_port){
                .node = port->node, .lid = FM_UNKNOWN, .lmc = FM_UNKNOWN, .number = port->number};
        else if (fm_port_is_up(port) && !reader_add_gap(reader, port, FM_ATTR_NODE_INFO))
            return false;
    }
    return true;
}

bool db_csv_read(struct text_reader *reader)
{
    bool seen[COUNT_OF(sections)] = {0};
    for (char *line; (line = reader_next_line(reader));) {
        size_t index = 0;
        while (index < COUNT_OF(sections) && !section_mark_is(line, "START_", sections[index].name))
            index++;
        if (index == COUNT_OF(sections))
            continue;
        if (seen[index])
            return READER_FAIL(reader,
                               "a second %s section starts here; if the file holds two "
                               "dumps, keep only one",
                               sections[index].name);
        if (index != NODES && !seen[NODES])
            return READER_FAIL(reader, "the NODES section must come before this one");
        seen[index] = true;
        if (!section_read(reader, &sections[index]))
            return false;
    }
    if (!seen[LINKS])
        return READER_FAIL(reader, "the file is cut off, or has no LINKS section");
    return finish_unlinked_ports(reader);
}
