/* What names and model numbers say about the hardware. */
#include "model/hardware.h"

#include "base/memory.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE_AGGREGATION_NODE = 0xcf09, DEVICE_QUANTUM = 0xd2f0, DEVICE_QUANTUM_2 = 0xd2f2 };

/* Front ports without splitting. One more may lead to the aggregation node. */
enum { QUANTUM_PORTS = 40, QUANTUM_2_PORTS = 64 };

bool fm_node_is_aggregation(const struct fm_node *node)
{
    return node->type == FM_NODE_ADAPTER &&
           (node->device_id == DEVICE_AGGREGATION_NODE ||
            (node->description && strstr(node->description, "Technologies Aggregation Node")));
}

bool fm_node_has_factory_name(const struct fm_node *node)
{
    static const char *const patterns[] = {
        "*Mellanox Technologies*",
        "*NVIDIA Corporation*",
        "MT[0-9][0-9][0-9][0-9]* *",
        "localhost",
        "localhost[ .]*",
        "(none) *",
        "QLogic Infiniband HCA*",
        "HCA-[0-9]",
        "mlx[45]_[0-9]",
        "MF0;switch-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]:*",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], node->name, 0) == 0)
            return true;
    /* A description that is blank leaves the GUID as the name. */
    return node->description && strcmp(node->name, fm_guid_label(node->guid).text) == 0;
}

/* The length of "MF0;name:MODEL" in a chip's "MF0;name:MODEL/L16/U2"; 0 for any other node. */
static size_t director_name_length(const struct fm_node *node)
{
    if (node->type != FM_NODE_SWITCH || !node->description ||
        fnmatch("MF0;*/[LS][0-9][0-9]/U[0-9]*", node->description, 0) != 0)
        return 0;
    return strrchr(node->description, '/') - strlen("/L16") - node->description;
}

static bool inside_one_director(const struct fm_node *a, const struct fm_node *b)
{
    size_t length = director_name_length(a);
    /* Only leaf chips have front ports, so two of those can be joined by a cable. */
    return length && length == director_name_length(b) &&
           strncmp(a->description, b->description, length) == 0 &&
           (a->description[length + 1] == 'S' || b->description[length + 1] == 'S');
}

bool fm_link_is_cable(const struct fm_port *end)
{
    return end->peer && !fm_node_is_aggregation(end->node) &&
           !fm_node_is_aggregation(end->peer->node) &&
           !inside_one_director(end->node, end->peer->node);
}

bool director_leaf_position(const struct fm_node *node, unsigned *blade, unsigned *chip)
{
    size_t length = director_name_length(node);
    if (!length || node->description[length + 1] != 'L')
        return false;
    *blade = (unsigned)strtoul(node->description + length + strlen("/L"), NULL, 10);
    *chip = (unsigned)strtoul(node->description + length + strlen("/L16/U"), NULL, 10);
    return true;
}

struct fm_label panel_label_text(struct panel_label label)
{
    struct fm_label text = {""};
    for (unsigned i = 0; i < label.depth; i++)
        text = fm_label_format("%s%s%u", text.text, i ? "/" : "", label.parts[i]);
    return text;
}

/* 0 for a model whose panel is not known. */
static unsigned unsplit_port_count(const struct fm_node *node)
{
    if (node->type != FM_NODE_SWITCH)
        return 0;
    if (node->device_id == DEVICE_QUANTUM_2)
        return QUANTUM_2_PORTS;
    return node->device_id == DEVICE_QUANTUM ? QUANTUM_PORTS : 0;
}

/* No attribute tells the profile, but it doubles the port count. */
bool switch_is_split(const struct fm_node *node)
{
    unsigned ports = unsplit_port_count(node);
    return ports && node->port_count >= 2 * ports;
}

static unsigned half_of(unsigned whole, unsigned half)
{
    return whole && (half == 1 || half == 2) ? 2 * (whole - 1) + half : 0;
}

/*
 * Each level of a label halves the one before: a Quantum-2 cage holds two ports, and a port of
 * either model can be split in two. A model that is not known is taken to have one such level.
 */
unsigned panel_to_port(const struct fm_node *node, struct panel_label label)
{
    unsigned port = label.parts[0];
    unsigned next = 1;
    bool in_cages = node->device_id == DEVICE_QUANTUM_2 || !unsplit_port_count(node);
    if (in_cages && next < label.depth)
        port = half_of(port, label.parts[next++]);
    if (switch_is_split(node))
        port = half_of(port, next < label.depth ? label.parts[next++] : 1);
    return next == label.depth ? port : 0;
}

struct panel_label panel_of_port(const struct fm_port *port)
{
    const struct fm_node *node = port->node;
    bool split = switch_is_split(node);
    bool in_cages = node->device_id == DEVICE_QUANTUM_2;
    unsigned whole = split ? (port->number + 1U) / 2 : port->number;
    struct panel_label label = {0};
    if (!whole || whole > unsplit_port_count(node) || (!split && !in_cages))
        return label;
    label.parts[label.depth++] = (uint8_t)(in_cages ? (whole + 1) / 2 : whole);
    if (in_cages)
        label.parts[label.depth++] = (uint8_t)(2 - whole % 2);
    /* A link of four lanes takes both halves. */
    if (split && (port->number % 2 == 0 || fm_link_rate(port).lanes < 4))
        label.parts[label.depth++] = (uint8_t)(2 - port->number % 2);
    return label;
}

size_t adapter_device_length(const char *text)
{
    static const char *const stems[] = {"mlx", "hca", "ib",   "mthca", "qib",
                                        "hfi", "nic", "rail", "rdma",  "roce"};
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '-')
        length++;
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (strncasecmp(text, stems[i], strlen(stems[i])) == 0)
            return strcspn(text, "0123456789") < length ? length : 0;
    return 0;
}

unsigned adapter_device_number(const char *device)
{
    uint64_t number;
    if ((strncasecmp(device, "mlx5_", 5) == 0 || strncasecmp(device, "mlx4_", 5) == 0) &&
        fm_number_parse(device + 5, 10, 0, UINT8_MAX, &number))
        return (unsigned)number + 1;
    if (strncasecmp(device, "HCA-", 4) == 0 &&
        fm_number_parse(device + 4, 10, 1, UINT8_MAX, &number))
        return (unsigned)number;
    return 0;
}
