#include "formats/cursor.h"
#include "formats/lane_rate.h"
#include "formats/text_reader.h"

/* Old files say CA of a switch's chip too. */
enum { MOST_ADAPTER_PORTS = 7 };

#define EXAMPLE "{ CA Ports:01 SystemGUID:... {node1} LID:0002 PN:01 } { SW ... } PHY=4x LOG=ACT"

/* All of its numbers are hexadecimal in the file. */
struct end {
    enum fm_node_type type;
    uint64_t port_count, system_guid, node_guid, port_guid, vendor_id, device_id, lid, number;
    const char *description;
    bool has_short_vendor;
};

struct listed_link {
    struct end near, far;
    struct fm_rate rate;
    enum fm_port_state state;
};

struct lst {
    struct text_reader *reader;
    unsigned speeds_seen; /* a bit for each enum fm_speed */
    bool by_opensm;
};

static enum fm_node_type take_start(char **at)
{
    if (!take_text(at, "{"))
        return FM_NODE_UNKNOWN;
    enum fm_node_type type = FM_NODE_UNKNOWN;
    if (take_text(at, "SW"))
        type = FM_NODE_SWITCH;
    else if (take_text(at, "CA"))
        type = FM_NODE_ADAPTER;
    else if (take_text(at, "Rt"))
        type = FM_NODE_ROUTER;
    take_text(at, "-SM");
    return type;
}

bool lst_recognises(char *line)
{
    return take_start(&line) && take_text(&line, "Ports:");
}

static bool take_field(char **at, const char *name, uint64_t max, uint64_t *value)
{
    return take_between(at, name, 16, max, value, "");
}

/* Braces inside a description are not escaped, so it ends where the LID and the port follow. */
static bool take_description_and_port(char **at, struct end *end)
{
    if (!take_text(at, "{"))
        return false;
    end->description = *at;
    for (char *brace = *at; (brace = strchr(brace, '}')); brace++) {
        *at = brace + 1;
        if (take_field(at, "LID:", UINT16_MAX, &end->lid) &&
            take_between(at, "PN:", 16, FM_MAX_PORT, &end->number, "}")) {
            *brace = '\0';
            return true;
        }
    }
    return false;
}

static bool take_end(char **at, struct end *end)
{
    end->type = take_start(at);
    if (!end->type || !take_field(at, "Ports:", FM_MAX_PORT, &end->port_count) ||
        !take_field(at, "SystemGUID:", UINT64_MAX, &end->system_guid) ||
        !take_field(at, "NodeGUID:", UINT64_MAX, &end->node_guid) ||
        !take_field(at, "PortGUID:", UINT64_MAX, &end->port_guid))
        return false;
    const char *vendor = skip_blanks(*at);
    if (!take_field(at, "VenID:", UINT32_MAX, &end->vendor_id))
        return false;
    end->has_short_vendor = strcspn(vendor, " \t") == strlen("VenID:0002C9");
    uint64_t revision;
    return take_field(at, "DevID:", UINT32_MAX, &end->device_id) &&
           take_field(at, "Rev:", UINT32_MAX, &revision) && take_description_and_port(at, end) &&
           end->number && end->port_count;
}

static enum fm_port_state state_named(char *word)
{
    static const char *const names[] = {[FM_PORT_DOWN] = "DWN",
                                        [FM_PORT_INIT] = "INI",
                                        [FM_PORT_ARMED] = "ARM",
                                        [FM_PORT_ACTIVE] = "ACT"};
    for (enum fm_port_state state = FM_PORT_DOWN; state <= FM_PORT_ACTIVE; state++)
        if (take_text(&word, names[state]))
            return state;
    return take_text(&word, "DOWN") ? FM_PORT_DOWN : FM_PORT_UNKNOWN;
}

/* The first versions gave no speed. */
static bool parse_link(char *at, struct listed_link *link)
{
    *link = (struct listed_link){0};
    if (!take_end(&at, &link->near) || !take_end(&at, &link->far) || !take_text(&at, "PHY="))
        return false;
    char *word = take_word(&at);
    if (!word)
        return false;
    link->rate.lanes = take_width(&word);
    if (!take_text(&at, "LOG=") || !(word = take_word(&at)))
        return false;
    link->state = state_named(word);
    if (take_text(&at, "SPD="))
        link->rate.speed = (uint8_t)take_lane_speed(&at);
    /* A brace here is the next line, which has lost its newline. */
    return !strchr(at, '{');
}

/* OpenSM writes the far end's device ID 16 bits too high, and its old versions write 0 there. */
static void learn_model(struct fm_node *node, const struct end *end)
{
    uint64_t device_id = end->device_id > UINT16_MAX ? end->device_id >> 16 : end->device_id;
    if (device_id)
        node->device_id = (int32_t)device_id;
    if (end->vendor_id && end->vendor_id <= MAX_VENDOR_ID)
        node->vendor_id = (int32_t)end->vendor_id;
    node->system_guid = end->system_guid;
}

static const struct fm_port *port_of(struct text_reader *reader, const struct end *end)
{
    enum fm_node_type type = end->port_count > MOST_ADAPTER_PORTS && end->type == FM_NODE_ADAPTER
                                 ? FM_NODE_SWITCH
                                 : end->type;
    const struct fm_node *node = fm_fabric_next_with_guid(reader->fabric, end->node_guid, NULL);
    if (!node)
        node = reader_add_node(reader, type, end->node_guid, (unsigned)end->port_count,
                               end->description);
    if (!node)
        return NULL;
    if (node->type != type || node->port_count != end->port_count) {
        READER_FAIL(reader,
                    "the file contradicts itself: an earlier line gives the GUID %s to a "
                    "node of another type or size",
                    fm_guid_label(node->guid).text);
        return NULL;
    }
    const struct fm_port *port = reader_port(reader, node, (unsigned)end->number);
    if (!port)
        return NULL;
    learn_model(node_edit(node), end);
    if (port->lid == FM_UNKNOWN) {
        port_set_guid(port, end->port_guid);
        port_set_lid(port, (int32_t)end->lid, FM_UNKNOWN);
    }
    return port;
}

/* Part of a last line can look whole: "SPD=100" may end as "SPD=10", or before its speed. */
static bool lost_its_end(struct lst *lst, const struct listed_link *link)
{
    unsigned seen = lst->speeds_seen;
    lst->speeds_seen |= 1U << link->rate.speed;
    return reader_in_unfinished_line(lst->reader) && seen && seen != lst->speeds_seen;
}

/* Until the file's end, only a port that a line has begun with has a physical state. */
static bool read_link(struct lst *lst, char *line)
{
    struct text_reader *reader = lst->reader;
    struct listed_link link;
    if (!parse_link(line, &link))
        return reader_fail_damaged(reader, EXAMPLE);
    if (lost_its_end(lst, &link))
        return reader_fail_cut_off(reader);
    lst->by_opensm |= link.near.has_short_vendor && !link.far.has_short_vendor;
    const struct fm_port *near = port_of(reader, &link.near);
    const struct fm_port *far = near ? port_of(reader, &link.far) : NULL;
    if (!far)
        return false;
    port_edit(near)->state = (uint8_t)link.state;
    if (link.state == FM_PORT_DOWN)
        return true;
    port_edit(near)->physical_state = FM_PHYSICAL_LINK_UP;
    port_edit(near)->rate = link.rate;
    return reader_link(reader, near, far);
}

static bool is_only_far_end(const struct fm_port *port)
{
    return port->peer && !port->physical_state && !port->state;
}

/* ibdiagnet lists each link once. OpenSM lists it from both ends, which shows a cut. */
static bool complete_far_ends(const struct lst *lst)
{
    const struct fm_fabric *fabric = lst->reader->fabric;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (!is_only_far_end(port))
            continue;
        if (lst->by_opensm)
            return READER_FAIL(lst->reader,
                               "the file is cut off or lacks a line: OpenSM lists each link from "
                               "both ends, and no line starts at %s",
                               fm_port_label(port).text);
        port_edit(port)->state = port->peer->state;
        port_edit(port)->physical_state = port->peer->physical_state;
        port_edit(port)->rate = port->peer->rate;
    }
    return true;
}

bool lst_read(struct text_reader *reader)
{
    struct lst lst = {reader, 0, false};
    for (char *line; (line = reader_next_line(reader));) {
        bool is_link = *line == '{' || (*line != '#' && strstr(line, "NodeGUID:"));
        if (is_link && !read_link(&lst, line))
            return false;
    }
    return complete_far_ends(&lst);
}
