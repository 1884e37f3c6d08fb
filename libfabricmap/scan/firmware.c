/* GeneralInfo, a vendor's own MAD, which gives the firmware version and what else a node offers. */
#include "scan/sweeps.h"

#include <private/phy.h>

const struct fm_port *node_vendor_port(const struct fm_node *node)
{
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (port && port_answers_by_lid(port))
            return port;
    }
    return fm_node_port(node, 1);
}

/* `fabricmap sim` sets a bit in CapabilityMask, for its nodes that take vendor MADs. */
static bool is_plain_ibsim(const struct scan *scan)
{
    enum { TAKES_VENDOR_MADS = 1 << 19 };
    const struct fm_port *origin = scan->fabric->origin;
    const uint8_t *info = origin ? fm_port_capabilities(origin) : NULL;
    return strcmp(fm_context_port(scan->context)->device, "ibsim0") == 0 &&
           !(info && fm_field_get(info, FM_PORT_INFO_CAPABILITIES) & TAKES_VENDOR_MADS);
}

/* Plain ibsim hands a MAD of a class that it lacks to the SM at that port, and OpenSM crashes. */
static bool could_crash_sm(const struct scan *scan, const struct fm_node *node)
{
    return is_plain_ibsim(scan) && fm_port_has_sm(fm_port_end_port(node_vendor_port(node)));
}

static void ask(struct scan *scan, const struct fm_node *node)
{
    static const struct reading general_info = {
        .attribute = FM_ATTR_MELLANOX_GENERAL_INFO, .of_node = true, .optional = true};
    scan_read_port(scan, &general_info, node_vendor_port(node));
}

void firmware_ask(struct scan *scan, node_test *is_wanted)
{
    const struct fm_node *node;
    const struct fm_node *witness = NULL;
    bool asked = false;
    bool waiting = false;
    for (size_t i = 0; scan_can_use_lids(scan) && (node = fm_fabric_node(scan->fabric, i)); i++) {
        bool wanted = !is_wanted || is_wanted(scan, node);
        if (!phy_may_be_offered(node))
            continue;
        if (could_crash_sm(scan, node)) {
            waiting |= wanted;
        } else if (wanted) {
            ask(scan, node);
            asked = true;
        } else if (!witness) {
            witness = node;
        }
    }
    /* An SM's node is asked only once another has shown that this simulator answers. */
    if (waiting && !asked && witness)
        ask(scan, witness);
}

void sweep_firmware(struct scan *scan)
{
    firmware_ask(scan, NULL);
}

static bool is_not_about_firmware(const struct fm_gap *gap)
{
    return gap_part(gap) != FM_PART_FIRMWARE;
}

void firmware_finish(struct scan *scan, node_test *is_wanted)
{
    if (!scan_run(scan) || !is_plain_ibsim(scan) || !scan_can_use_lids(scan))
        return;
    const struct fm_node *node;
    bool any_answered = false;
    for (size_t i = 0; (node = fm_fabric_node(scan->fabric, i)); i++)
        any_answered |= fm_node_attribute(node, FM_ATTR_MELLANOX_GENERAL_INFO, NULL) != NULL;
    /* Plain ibsim has no firmware, and drops the question. Its fabrics are still whole. */
    if (!any_answered && !scan->stopped) {
        scan->fabric->parts &= ~FM_PART_FIRMWARE;
        fabric_keep_gaps(scan->fabric, is_not_about_firmware);
        return;
    }
    for (size_t i = 0; (node = fm_fabric_node(scan->fabric, i)); i++)
        if (phy_may_be_offered(node) && could_crash_sm(scan, node) &&
            (!is_wanted || is_wanted(scan, node)))
            ask(scan, node);
    scan_run(scan);
}
