#include "formats/topology/port_list.h"

#include "formats/cursor.h"

struct listed_node {
    uint64_t key;
    enum fm_node_type type;
    const char *description;
    unsigned port_count;
    bool listed[FM_MAX_PORT + 1];
    const struct fm_node *node;
    UT_hash_handle hh;
};

static enum fm_node_type take_type(char **at)
{
    if (take_text(at, "SW"))
        return FM_NODE_SWITCH;
    if (take_text(at, "CA"))
        return FM_NODE_ADAPTER;
    return take_text(at, "RT") ? FM_NODE_ROUTER : FM_NODE_UNKNOWN;
}

/* "SW 19 8 0x0002c903007b78b0": type, LID, port and port GUID. */
static enum line_match take_listed_port(char **at, struct listed_port *port)
{
    uint64_t lid, number;
    port->type = take_type(at);
    if (!port->type || !take_number(at, 10, UINT64_MAX, &lid) ||
        !take_number(at, 10, UINT64_MAX, &number) || *skip_blanks(*at) != '0')
        return LINE_OTHER;
    port->lid = (int32_t)lid;
    port->number = (unsigned)number;
    port->guid_text = take_word(at);
    return lid <= UINT16_MAX && number && number <= FM_MAX_PORT &&
                   fm_number_parse(port->guid_text, 16, 0, UINT64_MAX, &port->guid)
               ? LINE_READ
               : LINE_DAMAGED;
}

static bool take_rate(char **at, struct fm_rate *rate)
{
    const char *width = take_word(at);
    const char *speed = take_word(at);
    if (!speed)
        return false;
    struct fm_rate part = {0};
    rate->lanes = fm_rate_parse(width, &part) ? part.lanes : 0;
    rate->speed = fm_rate_parse(speed, &part) ? part.speed : FM_SPEED_UNKNOWN;
    return true;
}

/* "( 'near' - 'far' )" with a link, else "'near'". */
static const char *own_description(char *at, bool linked)
{
    if ((linked && !take_text(&at, "(")) || !take_text(&at, "'"))
        return NULL;
    char *end = strrchr(at, '\'');
    if (end && linked)
        end = *skip_blanks(end + 1) == ')' ? strstr(at, "' - '") : NULL;
    if (!end)
        return NULL;
    *end = '\0';
    return at;
}

enum line_match port_row_parse(char *line, struct port_row *row)
{
    *row = (struct port_row){0};
    enum line_match match = take_listed_port(&line, &row->port);
    if (match != LINE_READ)
        return match;
    if (!take_rate(&line, &row->rate))
        return LINE_DAMAGED;
    bool linked = take_text(&line, "-");
    if (linked && take_listed_port(&line, &row->peer) != LINE_READ)
        return LINE_DAMAGED;
    row->description = own_description(line, linked);
    return row->description ? LINE_READ : LINE_DAMAGED;
}

/*
 * Rows give port GUIDs only. A switch has one for all its ports. An adapter's count up with the
 * port number, which with the description tells which rows are one adapter's.
 */
static struct listed_node *node_of(struct port_list *list, const struct port_row *row)
{
    const struct listed_port *port = &row->port;
    uint64_t key = port->type == FM_NODE_SWITCH ? port->guid : port->guid - port->number;
    struct listed_node *node;
    HASH_FIND(hh, list->nodes, &key, sizeof key, node);
    if (node && node->type == port->type && !node->listed[port->number] &&
        strcmp(node->description, row->description) == 0)
        return node;
    if (node)
        HASH_DEL(list->nodes, node);
    node = arena_alloc(&list->arena, sizeof *node);
    if (!node)
        return NULL;
    *node = (struct listed_node){.key = key, .type = port->type, .description = row->description};
    HASH_ADD(hh, list->nodes, key, sizeof key, node);
    return HASH_ADDED(node) ? node : NULL;
}

bool port_list_add(struct port_list *list, struct port_row row, struct fm_error *error)
{
    row.node = node_of(list, &row);
    if (!row.node || !ARRAY_PUSH(list->rows, row))
        return fm_fail_memory(error);
    row.node->listed[row.port.number] = true;
    if (row.port.number > row.node->port_count)
        row.node->port_count = row.port.number;
    return true;
}

static bool make_node(const struct port_row *row, struct fm_fabric *fabric, struct fm_error *error)
{
    struct listed_node *listed = row->node;
    /* A switch's port GUID is its node GUID. An adapter's often is not. */
    uint64_t guid = listed->type == FM_NODE_SWITCH ? row->port.guid : 0;
    listed->node = fabric_add_node(fabric, listed->type, guid, listed->port_count, error);
    if (!listed->node)
        return false;
    return (node_set_name(fabric, listed->node, fm_guid_label(row->port.guid).text) &&
            node_set_description(fabric, listed->node, row->description,
                                 strlen(row->description))) ||
           fm_fail_memory(error);
}

static bool build_row(const struct port_row *row, struct fm_fabric *fabric, struct link_ends *ends,
                      struct fm_error *error)
{
    if (!row->node->node && !make_node(row, fabric, error))
        return false;
    const struct fm_port *port = fm_node_port(row->node->node, row->port.number);
    if (!port->guid) {
        port_set_guid(port, row->port.guid);
        port_set_lid(port, row->port.lid, FM_UNKNOWN);
        if (!link_ends_add_node(ends, row->port.guid_text, port->node, error))
            return false;
    }
    if (!row->peer.type)
        return true;
    port_edit(port)->rate = row->rate;
    struct link_end end = {.port = port,
                           .id = row->port.guid_text,
                           .peer_id = row->peer.guid_text,
                           .peer_number = row->peer.number,
                           .line = row->line};
    return link_ends_add(ends, &end, error);
}

bool port_list_build(const struct port_list *list, struct fm_fabric *fabric, struct link_ends *ends,
                     struct fm_error *error)
{
    for (size_t i = 0; i < list->rows.count; i++)
        if (!build_row(&list->rows.items[i], fabric, ends, error))
            return false;
    return true;
}

bool port_list_add_blank_ports(const struct port_list *list, struct text_reader *reader)
{
    for (size_t i = 0; i < list->rows.count; i++) {
        const struct port_row *row = &list->rows.items[i];
        if (row->peer.type && !row->rate.lanes && !row->rate.speed &&
            !reader_add_blank_port(reader, fm_node_port(row->node->node, row->port.number)))
            return false;
    }
    return true;
}

void port_list_free(struct port_list *list)
{
    HASH_CLEAR(hh, list->nodes);
    free(list->rows.items);
    arena_free(&list->arena);
}
