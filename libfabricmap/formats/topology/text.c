#include "formats/topology/text.h"

#include "formats/cursor.h"
#include "formats/topology/gap_comments.h"
#include "formats/topology/logged_failures.h"
#include "formats/topology/port_list.h"
#include "formats/topology/terminal_log.h"

#define NO_IDENTITY ((struct node_identity){.vendor_id = FM_UNKNOWN, .device_id = FM_UNKNOWN})

struct reader {
    struct input *input;
    struct fm_error *error;
    struct fm_fabric *fabric;
    struct link_ends ends;
    struct port_list port_list;
    struct logged_failures failures;
    struct gap_comments gaps;
    bool lacks_last_newline;

    struct node_identity identity; /* of the node to come */
    unsigned identity_line;        /* where that starts, or 0 */

    const struct fm_node *node; /* the one whose ports are being listed */
    unsigned port_lines[FM_MAX_PORT + 1];
    bool machine_written; /* the last port line was ibnetdiscover's */

    uint64_t origin_guid, origin_port_guid;
};

#define FAIL(reader, ...)                                                                          \
    fm_fail_at((reader)->error, (reader)->input->name, (reader)->input->line, __VA_ARGS__)

static bool in_unfinished_line(const struct reader *reader)
{
    return reader->lacks_last_newline && reader->input->position >= reader->input->length;
}

static bool fail_cut_off(const struct reader *reader)
{
    return FAIL(reader, "the file is cut off here; copy or save it again");
}

static bool fail_damaged(const struct reader *reader, const char *example)
{
    if (in_unfinished_line(reader))
        return fail_cut_off(reader);
    return FAIL(reader, "this line is damaged or cut short; it should look like: %s", example);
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
    return node_set_file_id(reader->fabric, node, line->id) &&
           (!line->description || node_set_description(reader->fabric, node, line->description,
                                                       strlen(line->description)));
}

static bool add_node(struct reader *reader, const struct node_line *line)
{
    /* ibnetdiscover makes its IDs from GUIDs, so those repeat when GUIDs do. */
    if (!line->guid_in_id && link_ends_node(&reader->ends, line->id))
        return FAIL(reader, "a second node is called \"%s\"; give each node its own ID", line->id);
    uint64_t guid = reader->identity.guid ? reader->identity.guid : line->guid_in_id;
    struct fm_error cause;
    struct fm_node *node =
        fabric_add_node(reader->fabric, line->type, guid, line->port_count, &cause);
    if (!node)
        return cause.kind == FM_ERROR_INPUT ? FAIL(reader, "%s", cause.message)
                                            : fm_fail_memory(reader->error);
    if (!describe_node(reader, node, line))
        return fm_fail_memory(reader->error);
    reader->node = node;
    reader->identity = NO_IDENTITY;
    reader->identity_line = 0;
    memset(reader->port_lines, 0, (line->port_count + 1) * sizeof *reader->port_lines);
    return link_ends_add_node(&reader->ends, node->file_id, node, reader->error);
}

/* Part of a last line can look whole: it may end before its rate, or in the "FDR" of "FDR10". */
static bool lost_its_end(const struct reader *reader, const struct port_line *line,
                         const struct fm_port *port)
{
    if (!in_unfinished_line(reader) || !reader->machine_written || !port->peer)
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
    reader->port_lines[line->number] = reader->input->line;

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
                           .line = reader->input->line};
    if (!link_ends_add(&reader->ends, &end, reader->error))
        return false;
    if (lost_its_end(reader, line, port))
        return fail_cut_off(reader);
    reader->machine_written = line->names_peer_lid;
    return true;
}

static bool read_comment(struct reader *reader, char *at)
{
    if (!reader->origin_guid &&
        take_between(&at, "Initiated from node", 16, UINT64_MAX, &reader->origin_guid, "port"))
        take_number(&at, 16, UINT64_MAX, &reader->origin_port_guid);
    return gap_comments_add(&reader->gaps, at) || fm_fail_memory(reader->error);
}

/* Lines of no known kind are prompts, banners, headings and progress. */
static bool read_line(struct reader *reader, char *line)
{
    if (take_text(&line, "#"))
        return read_comment(reader, line);
    struct port_line port;
    enum line_match match = port_line_parse(line, &port);
    if (match)
        return match == LINE_READ ? add_port(reader, &port)
                                  : fail_damaged(reader, "[1] \"leaf1\"[17], ports from 1 to 254");
    match = identity_line_parse(line, &reader->identity);
    if (match && !reader->identity_line)
        reader->identity_line = reader->input->line;
    if (match)
        return match == LINE_READ || fail_damaged(reader, "devid=0xd2f0 or caguid=0x2c90300001234");
    struct node_line node;
    match = node_line_parse(line, &node);
    if (match)
        return match == LINE_READ
                   ? add_node(reader, &node)
                   : fail_damaged(reader, "Switch 36 \"leaf1\", with 1 to 254 ports");
    struct port_row row;
    match = port_row_parse(line, &row);
    row.line = reader->input->line;
    if (match)
        return match == LINE_READ ? port_list_add(&reader->port_list, row, reader->error)
                                  : fail_damaged(reader, "CA 7 1 GUID 4x HDR - SW 3 17 GUID "
                                                         "( 'node1 mlx5_0' - 'leaf1' )");
    if (line_is_ibsim_command(line))
        return FAIL(reader, "ibsim's 'include' and 'do' lines are never obeyed; put the included "
                            "text here, or remove the line");
    return logged_failures_add(&reader->failures, line) || fm_fail_memory(reader->error);
}

static const struct fm_port *find_origin(const struct reader *reader)
{
    const struct fm_node *node = NULL;
    while (reader->origin_guid &&
           (node = fm_fabric_next_with_guid(reader->fabric, reader->origin_guid, node))) {
        if (node->type == FM_NODE_SWITCH)
            return fm_node_port(node, 0);
        for (unsigned number = 1; number <= node->port_count; number++)
            if (node->port_count == 1 ||
                fm_node_port(node, number)->guid == reader->origin_port_guid)
                return fm_node_port(node, number);
    }
    return NULL;
}

static bool finish(struct reader *reader)
{
    struct fm_fabric *fabric = reader->fabric;
    if (reader->identity_line)
        return fail_cut_off(reader);
    if (reader->node && reader->port_list.rows.count)
        return fm_fail_at(reader->error, reader->input->name, reader->port_list.rows.items[0].line,
                          "the file holds both a topology and the port list of 'ibnetdiscover "
                          "-p'; keep only one");
    if (!port_list_build(&reader->port_list, fabric, &reader->ends, reader->error) ||
        !link_ends_finish(&reader->ends, fabric, reader->error))
        return false;
    if (!fm_fabric_node_count(fabric))
        return fm_fail_at(reader->error, reader->input->name, 0,
                          "%s; give the output of 'ibnetdiscover' or 'fabricmap snapshot', or "
                          "an ibsim topology",
                          reader->input->length ? "no nodes in this file" : "the file is empty");
    fabric->origin = find_origin(reader);
    /* Cut before its first link, a dump lacks only the node that it started from. */
    if (reader->origin_guid && !fm_fabric_next_link(fabric, NULL) &&
        !fm_fabric_next_with_guid(fabric, reader->origin_guid, NULL))
        return fail_cut_off(reader);
    return (logged_failures_apply(&reader->failures, fabric) &&
            gap_comments_apply(&reader->gaps, fabric)) ||
           fm_fail_memory(reader->error);
}

struct fm_fabric *topology_text_read(struct input *input, struct fm_error *error)
{
    if (!input_check_lines(input, error))
        return NULL;
    terminal_log_clean(input);
    struct reader reader = {
        .input = input,
        .error = error,
        .fabric = fabric_new(error),
        .ends = {.file_name = input->name},
        .lacks_last_newline = input->length && !strchr("\r\n", input->bytes[input->length - 1]),
        .identity = NO_IDENTITY,
    };
    bool ok = reader.fabric != NULL;
    for (char *line; ok && (line = input_next_line(input));)
        ok = read_line(&reader, terminal_log_skip_prompt(line));
    ok = ok && finish(&reader);
    free(reader.failures.routes.items);
    free(reader.gaps.gaps.items);
    port_list_free(&reader.port_list);
    link_ends_free(&reader.ends);
    if (ok)
        return reader.fabric;
    fm_fabric_free(reader.fabric);
    return NULL;
}
