/* GeneralInfo, a vendor's own MAD, which gives the firmware version and what else a node offers. */
#include "scan/sweeps.h"

enum { VENDOR_MELLANOX = 0x2c9 };

const struct fm_port *node_vendor_port(const struct fm_node *node)
{
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (port && port_answers_by_lid(port))
            return port;
    }
    return fm_node_port(node, 1);
}

static bool is_simulated(const struct scan *scan)
{
    return strcmp(fm_context_port(scan->context)->device, "ibsim0") == 0;
}

/* Plain ibsim hands a MAD of a class that it lacks to the SM at that port, and OpenSM crashes. */
static bool could_crash_sm(const struct scan *scan, const struct fm_node *node)
{
    return is_simulated(scan) && fm_port_has_sm(fm_port_end_port(node_vendor_port(node)));
}

static bool may_answer(const struct fm_node *node)
{
    return node->vendor_id == VENDOR_MELLANOX && !fm_node_is_aggregation(node);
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
        if (!may_answer(node))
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
    if (!scan_run(scan) || !is_simulated(scan) || !scan_can_use_lids(scan))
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
        if (may_answer(node) && could_crash_sm(scan, node) && (!is_wanted || is_wanted(scan, node)))
            ask(scan, node);
    scan_run(scan);
}
