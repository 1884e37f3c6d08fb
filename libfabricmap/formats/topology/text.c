#include "formats/topology/text.h"

#include "formats/cursor.h"
#include "formats/topology/gap_comments.h"
#include "formats/topology/logged_failures.h"
#include "formats/topology/port_list.h"

#define NO_IDENTITY ((struct node_identity){.vendor_id = FM_UNKNOWN, .device_id = FM_UNKNOWN})

struct reader {
    struct text_reader *text;
    struct link_ends ends;
    struct port_list port_list;
    struct logged_failures failures;
    struct gap_comments gaps;
    ARRAY(const struct fm_port *) blank_ports;

    struct node_identity identity; /* of the node to come */
    unsigned identity_line;        /* where that starts, or 0 */

    const struct fm_node *node; /* the one whose ports are being listed */
    unsigned port_lines[FM_MAX_PORT + 1];
    bool machine_written; /* the last port line was ibnetdiscover's */

    uint64_t origin_guid, origin_port_guid;
};

#define FAIL(reader, ...) READER_FAIL((reader)->text, __VA_ARGS__)

static bool fail_line(const struct reader *reader, enum line_match match, const char *example)
{
    if (match == LINE_BAD_GUID && !reader_in_unfinished_line(reader->text))
        return FAIL(reader, "this line is damaged: a GUID in it is not hexadecimal");
    return reader_fail_damaged(reader->text, example);
}

/* ibdiagnet writes switchguid=SYSTEM(NODE), where ibnetdiscover has switchguid=NODE(PORT). */
static uint64_t node_guid_of(const struct node_identity *identity, const struct node_line *line)
{
    bool is_system = line->guid_in_id && line->guid_in_id == identity->port0_guid &&
                     identity->guid == identity->system_guid;
    return identity->guid && !is_system ? identity->guid : line->guid_in_id;
}

static bool describe_node(struct reader *reader, struct fm_node *node, const struct node_line *line)
{
    node->vendor_id = reader->identity.vendor_id;
    node->device_id = reader->identity.device_id;
    node->system_guid = reader->identity.system_guid;
    if (node->type == FM_NODE_SWITCH) {
        node->enhanced_port0 = (int8_t)line->enhanced_port0;
        port_set_guid(fm_node_port(node, 0), reader->identity.port0_guid);
        port_set_lid(fm_node_port(node, 0), line->address.lid, line->address.lmc);
    }
    return node_set_file_id(reader->text->fabric, node, line->id);
}

static bool add_node(struct reader *reader, const struct node_line *line)
{
    /* ibnetdiscover makes its IDs from GUIDs, so those repeat when GUIDs do. */
    if (!line->guid_in_id && link_ends_node(&reader->ends, line->id))
        return FAIL(reader, "a second node is called \"%s\"; give each node its own ID", line->id);
    struct fm_node *node =
        reader_add_node(reader->text, line->type, node_guid_of(&reader->identity, line),
                        line->port_count, line->description);
    if (!node)
        return false;
    if (!describe_node(reader, node, line))
        return fm_fail_memory(reader->text->error);
    reader->node = node;
    reader->identity = NO_IDENTITY;
    reader->identity_line = 0;
    memset(reader->port_lines, 0, (line->port_count + 1) * sizeof *reader->port_lines);
    return link_ends_add_node(&reader->ends, node->file_id, node, reader->text->error);
}

/* Part of a last line can look whole: it may end before its rate, or in the "FDR" of "FDR10". */
static bool lost_its_end(const struct reader *reader, const struct port_line *line,
                         const struct fm_port *port)
{
    if (!reader_in_unfinished_line(reader->text) || !reader->machine_written || !port->peer)
        return false;
    enum fm_speed far_speed = port->peer->rate.speed;
    return (far_speed && !line->rate.speed) ||
           (far_speed == FM_SPEED_FDR10 && line->rate.speed == FM_SPEED_FDR);
}

static bool add_port(struct reader *reader, const struct port_line *line)
{
    const struct fm_node *node = reader->node;
    if (!node || reader->identity_line)
        return FAIL(reader, "this port belongs to no node: the file has lost its start, or the "
                            "Switch, Ca or Rt line above");
    const struct fm_port *port = fm_node_port(node, line->number);
    if (!port)
        return FAIL(reader, "the file contradicts itself: \"%s\" has no port %u; its last is %u",
                    node->file_id, line->number, node->port_count);
    if (reader->port_lines[line->number])
        return FAIL(reader, "the file contradicts itself: line %u already lists port %u of \"%s\"",
                    reader->port_lines[line->number], line->number, node->file_id);
    reader->port_lines[line->number] = reader->text->input->line;

    port_edit(port)->rate = line->rate;
    if (node->type != FM_NODE_SWITCH) {
        port_set_guid(port, line->guid);
        port_set_lid(port, line->address.lid, line->address.lmc);
    }
    struct link_end end = {.port = port,
                           .id = node->file_id,
                           .peer_id = line->peer_id,
                           .peer_guid = line->peer_guid,
                           .peer_number = line->peer_number,
                           .line = reader->text->input->line};
    if (!link_ends_add(&reader->ends, &end, reader->text->error))
        return false;
    if (lost_its_end(reader, line, port))
        return reader_fail_cut_off(reader->text);
    reader->machine_written = line->names_peer_lid;
    return !line->is_blank || ARRAY_PUSH(reader->blank_ports, port) ||
           fm_fail_memory(reader->text->error);
}

static bool read_comment(struct reader *reader, char *at)
{
    if (!reader->origin_guid &&
        take_between(&at, "Initiated from node", 16, UINT64_MAX, &reader->origin_guid, "port"))
        take_number(&at, 16, UINT64_MAX, &reader->origin_port_guid);
    return gap_comments_add(&reader->gaps, at) || fm_fail_memory(reader->text->error);
}

/* Lines of no known kind are prompts, banners, headings and progress. */
static bool read_line(struct reader *reader, char *line)
{
    if (take_text(&line, "#"))
        return read_comment(reader, line);
    struct port_line port;
    enum line_match match = port_line_parse(line, &port);
    if (match)
        return match == LINE_READ
                   ? add_port(reader, &port)
                   : fail_line(reader, match, "[1] \"leaf1\"[17], ports from 1 to 254");
    match = identity_line_parse(line, &reader->identity);
    if (match && !reader->identity_line)
        reader->identity_line = reader->text->input->line;
    if (match)
        return match == LINE_READ ||
               fail_line(reader, match, "devid=0xd2f0 or caguid=0x2c90300001234");
    struct node_line node;
    match = node_line_parse(line, &node);
    if (match)
        return match == LINE_READ
                   ? add_node(reader, &node)
                   : fail_line(reader, match, "Switch 36 \"leaf1\", with 1 to 254 ports");
    struct port_row row;
    match = port_row_parse(line, &row);
    row.line = reader->text->input->line;
    if (match)
        return match == LINE_READ ? port_list_add(&reader->port_list, row, reader->text->error)
                                  : fail_line(reader, match,
                                              "CA 7 1 GUID 4x HDR - SW 3 17 GUID "
                                              "( 'node1 mlx5_0' - 'leaf1' )");
    if (line_is_ibsim_command(line))
        return FAIL(reader, "ibsim's 'include' and 'do' lines are never obeyed; put the included "
                            "text here, or remove the line");
    return logged_failures_add(&reader->failures, line) || fm_fail_memory(reader->text->error);
}

static const struct fm_port *find_origin(const struct reader *reader)
{
    const struct fm_node *node = NULL;
    while (reader->origin_guid &&
           (node = fm_fabric_next_with_guid(reader->text->fabric, reader->origin_guid, node))) {
        if (node->type == FM_NODE_SWITCH)
            return fm_node_port(node, 0);
        for (unsigned number = 1; number <= node->port_count; number++)
            if (node->port_count == 1 ||
                fm_node_port(node, number)->guid == reader->origin_port_guid)
                return fm_node_port(node, number);
    }
    return NULL;
}

/* A PortInfo that was not read is printed as zeros. A gap shows it, and so does its rate. */
static bool forget_unread_lids(struct reader *reader)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(reader->text->fabric, i)); i++)
        if (gap->attribute == FM_ATTR_PORT_INFO && gap->port && gap->port->lid == 0 &&
            gap->port == fm_port_end_port(gap->port))
            port_set_lid(gap->port, FM_UNKNOWN, FM_UNKNOWN);
    bool ok = true;
    for (size_t i = 0; ok && i < reader->blank_ports.count; i++)
        ok = reader_add_blank_port(reader->text, reader->blank_ports.items[i]);
    return ok && port_list_add_blank_ports(&reader->port_list, reader->text);
}

static bool finish(struct reader *reader)
{
    struct fm_fabric *fabric = reader->text->fabric;
    if (reader->identity_line)
        return reader_fail_cut_off(reader->text);
    if (reader->node && reader->port_list.rows.count)
        return fm_fail_at(reader->text->error, reader->text->input->name,
                          reader->port_list.rows.items[0].line,
                          "the file holds both a topology and the port list of 'ibnetdiscover "
                          "-p'; keep only one");
    if (!port_list_build(&reader->port_list, fabric, &reader->ends, reader->text->error) ||
        !link_ends_finish(&reader->ends, fabric, reader->text->error))
        return false;
    fabric->origin = find_origin(reader);
    /* Cut before its first link, a dump lacks only the node that it started from. */
    if (reader->origin_guid && !fm_fabric_next_link(fabric, NULL) &&
        !fm_fabric_next_with_guid(fabric, reader->origin_guid, NULL))
        return reader_fail_cut_off(reader->text);
    if (!logged_failures_apply(&reader->failures, fabric) ||
        !gap_comments_apply(&reader->gaps, fabric))
        return fm_fail_memory(reader->text->error);
    return forget_unread_lids(reader);
}

bool topology_text_recognises(char *line)
{
    struct node_line node;
    struct port_row row;
    enum line_match match = node_line_parse(line, &node);
    return (match ? match : port_row_parse(line, &row)) == LINE_READ;
}

bool topology_text_read(struct text_reader *text)
{
    struct reader reader = {
        .text = text, .ends = {.file_name = text->input->name}, .identity = NO_IDENTITY};
    bool ok = true;
    for (char *line; ok && (line = reader_next_line(text));)
        ok = read_line(&reader, line);
    ok = ok && finish(&reader);
    free(reader.failures.routes.items);
    free(reader.gaps.gaps.items);
    free(reader.blank_ports.items);
    port_list_free(&reader.port_list);
    link_ends_free(&reader.ends);
    return ok;
}
