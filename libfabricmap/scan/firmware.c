/* Firmware versions, which only a vendor's own MAD gives. */
#include "scan/sweeps.h"

enum { VENDOR_MELLANOX = 0x2c9 };

static const struct fm_port *port_with_lid(const struct fm_node *node)
{
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (port && fm_port_has_lid(port))
            return port;
    }
    return fm_node_port(node, 1);
}

/* ibsim hands a MAD of a class that it lacks to the SM at that port, and OpenSM then crashes. */
static bool would_crash_simulated_sm(const struct scan *scan, const struct fm_port *port)
{
    return fm_port_has_sm(port) && strcmp(fm_context_port(scan->context)->device, "ibsim0") == 0;
}

void sweep_firmware(struct scan *scan)
{
    static const struct reading general_info = {
        .attribute = FM_ATTR_MELLANOX_GENERAL_INFO, .of_node = true, .optional = true};
    const struct fm_node *node;
    for (size_t i = 0; scan_can_use_lids(scan) && (node = fm_fabric_node(scan->fabric, i)); i++)
        if (node->vendor_id == VENDOR_MELLANOX && !fm_node_is_aggregation(node) &&
            !would_crash_simulated_sm(scan, port_with_lid(node)))
            scan_read_port(scan, &general_info, port_with_lid(node));
}
