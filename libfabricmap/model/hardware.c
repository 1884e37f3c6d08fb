/* What names and model numbers say about the hardware. */
#include "model/hardware.h"

#include "model/build.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE_AGGREGATION_NODE = 0xcf09 };

bool fm_node_is_aggregation(const struct fm_node *node)
{
    return node->type == FM_NODE_ADAPTER &&
           (node->device_id == DEVICE_AGGREGATION_NODE ||
            ((const struct node *)node)->is_described_as_aggregation);
}

bool is_modern_device(const struct fm_node *node)
{
    static const int32_t ranges[][2] = {
        {0x1011, 0x10ff}, /* Connect-IB, and ConnectX-4 on */
        {0xa2d2, 0xa2ff}, /* BlueField */
        {0xcb20, 0xd2ff}, /* Switch-IB to Quantum */
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (node->device_id >= ranges[i][0] && node->device_id <= ranges[i][1])
            return true;
    return false;
}

struct fm_label name_stem(struct fm_label name)
{
    char *end = name.text;
    for (const char *at = name.text; *at; at++)
        if (!isdigit((unsigned char)*at))
            *end++ = *at;
    *end = '\0';
    return name;
}

bool is_aggregation_port(const struct fm_port *port)
{
    enum { PORTS_OF_QUANTUM = 40 };
    return port->number == port->node->port_count && port->number % 2 &&
           port->number > PORTS_OF_QUANTUM;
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
