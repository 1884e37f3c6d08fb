#include "scan/physical/physical.h"

#include "model/parts.h"

static bool is_selected(const struct fm_physical_options *options, const struct fm_port *port)
{
    /* Discovery knows only those ports of an adapter that it arrived by. */
    return (port->node->type == FM_NODE_SWITCH || port->peer) &&
           !fm_node_is_aggregation(port->node) &&
           (!options->select || options->select(port, options->select_user));
}

static void plan(struct physical_scan *physical, const struct fm_physical_options *options)
{
    const struct fm_fabric *fabric = physical->scan.fabric;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        struct node_plan *plan = &physical->plans[port->node->index];
        if (!is_selected(options, port))
            continue;
        if (options->parts & FM_PART_CHASSIS && !options->only_errors)
            plan->chassis |= port == fm_port_end_port(port);
        if (options->parts & FM_PART_PHY && port_is_physical(port)) {
            plan->ports[port->number] = true;
            plan->port_count++;
        }
    }
}

static bool has_plan(const struct scan *scan, const struct fm_node *node)
{
    const struct node_plan *plan = &((const struct physical_scan *)scan)->plans[node->index];
    return plan->chassis || plan->port_count;
}

/* Whether this scan reads the register anew. port is NULL for a register of the node. */
static bool will_read(const struct physical_scan *physical, const struct fm_node *node,
                      const struct fm_port *port, attribute_key key)
{
    const struct node_plan *plan = &physical->plans[node->index];
    if (KEY_ATTRIBUTE(key) != FM_ATTR_MELLANOX_REGISTER)
        return false;
    if (KEY_SELECTOR(key) == MGIR)
        return has_plan(&physical->scan, node);
    if (attribute_kind_of(key)->part == FM_PART_CHASSIS)
        return plan->chassis;
    return port && plan->ports[port->number] &&
           (!physical->only_errors || KEY_SELECTOR(key) == PPCNT_STATISTICS);
}

/* What an earlier scan left must not pass for new. Only the local port numbers still hold. */
static void forget_registers(const struct physical_scan *physical, const struct fm_node *node,
                             const struct fm_port *port, struct stored_attribute **list)
{
    while (*list) {
        if (KEY_SELECTOR((*list)->key) != PLIB && will_read(physical, node, port, (*list)->key))
            *list = (*list)->next;
        else
            list = &(*list)->next;
    }
}

static void forget_earlier(const struct physical_scan *physical, bool asks_general_info)
{
    struct fm_fabric *fabric = physical->scan.fabric;
    for (size_t i = 0; i < fabric->nodes.count; i++)
        forget_registers(physical, &fabric->nodes.items[i]->public, NULL,
                         &fabric->nodes.items[i]->attributes);
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)
        forget_registers(physical, port->node, port, &((struct port *)port_edit(port))->attributes);

    size_t kept = 0;
    for (size_t i = 0; i < fabric->gaps.count; i++) {
        const struct fm_gap *gap = &fabric->gaps.items[i];
        bool of_node = gap->selector == PLIB ||
                       (asks_general_info && gap->attribute == FM_ATTR_MELLANOX_GENERAL_INFO);
        if (of_node ? !has_plan(&physical->scan, gap->node)
                    : !will_read(physical, gap->node, gap->port, gap_key(gap)))
            fabric->gaps.items[kept++] = *gap;
    }
    fabric->gaps.count = kept;
}

static bool lacks_general_info(const struct scan *scan, const struct fm_node *node)
{
    return has_plan(scan, node) && !fm_node_attribute(node, FM_ATTR_MELLANOX_GENERAL_INFO, NULL);
}

bool physical_read(struct fm_context *context, struct fm_fabric *fabric,
                   const struct fm_physical_options *options, bool asks_general_info,
                   struct fm_error *error)
{
    struct physical_scan physical = {
        .scan = {.context = context,
                 .fabric = fabric,
                 .options = {.progress = options->progress,
                             .progress_user = options->progress_user},
                 .lids = lid_owners_of(fabric, NULL),
                 .unrouted = true},
        .only_errors = options->only_errors,
        .plans = calloc(fabric->nodes.count, sizeof *physical.plans),
    };
    struct scan *scan = &physical.scan;
    scan_begin(scan);
    if (scan_allocated(scan, physical.plans && scan->lids) && !scan->abandoned) {
        plan(&physical, options);
        forget_earlier(&physical, asks_general_info);
        if (asks_general_info) {
            firmware_ask(scan, lacks_general_info);
            firmware_finish(scan, lacks_general_info);
        }
        for (size_t i = 0; i < fabric->nodes.count; i++)
            if (has_plan(scan, fm_fabric_node(fabric, i)))
                registers_read(&physical, fm_fabric_node(fabric, i));
        scan_run(scan);
    }
    free(physical.plans);
    return scan_end(scan, error);
}

bool fm_read_physical(struct fm_context *context, struct fm_fabric *fabric,
                      const struct fm_physical_options *options, struct fm_error *error)
{
    struct fm_physical_options ours;
    sized_copy(&ours, sizeof ours, options);
    ours.parts = ours.parts ? ours.parts & PHYSICAL_PARTS : PHYSICAL_PARTS;
    if (!local_port_check(fm_context_port(context), true, error) ||
        !physical_read(context, fabric, &ours, true, error))
        return false;
    if ((!ours.select || ours.completes) && !ours.only_errors)
        fabric->parts |= ours.parts;
    return true;
}
