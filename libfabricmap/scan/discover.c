#include "model/parts.h"
#include "scan/discovery.h"
#include "scan/sweeps.h"

#include <fabricmap/smp.h>

/* A fabric that changes more often than this is reported as it is, with gaps. */
enum { MAX_FRESH_STARTS = 2 };

static const struct reading description = {.attribute = FM_ATTR_NODE_DESCRIPTION};
static const struct reading switch_info = {.attribute = FM_ATTR_SWITCH_INFO};
static const struct reading mellanox_port_info = {
    .attribute = FM_ATTR_MELLANOX_PORT_INFO, .optional = true, .prepare = scan_select_port};

static bool prepare_port_info(struct scan *scan, const struct job *job, struct fm_request *request)
{
    (void)scan;
    request->modifier = fm_smp_port_modifier(job->port->number, fm_port_capabilities(job->port));
    return true;
}

/* A port that could not be read is probed too, since it may well be up. */
static void explore(struct discovery *discovery, const struct fm_port *port)
{
    const struct scan *scan = &discovery->scan;
    bool can_exit = port->node->type == FM_NODE_SWITCH ||
                    (port == scan->fabric->origin && !scan->options.start.hops);
    if (can_exit && state_of(scan, port->node)->hops < discovery->horizon &&
        (!port->physical_state || fm_port_is_up(port)))
        links_probe(discovery, port);
}

static void after_port_info(struct scan *scan, const struct job *job)
{
    if (job->port->number)
        explore(discovery_of(scan), job->port);
    /* A switch's other ports come after port 0, which has the capabilities of them all. */
    for (unsigned number = 1; !job->port->number && number <= job->node->port_count; number++)
        discovery_read_port(discovery_of(scan), fm_node_port(job->node, number));
}

static void check_local_port(struct scan *scan, const uint8_t *port_info)
{
    struct fm_error error;
    context_update_port(scan->context, port_info);
    /* A map of nothing but this host would look like a whole fabric. */
    if (!local_port_check(fm_context_port(scan->context), false, &error))
        scan_fail(scan, &error);
}

static bool port_info_answered(struct scan *scan, const struct job *job,
                               const struct fm_reply *reply)
{
    if (job->port->number &&
        !fm_physical_state_name((unsigned)fm_field_get(reply->data, FM_PORT_INFO_PHYSICAL_STATE)))
        return false;
    if (!scan_store(scan, job, reply))
        return true;
    if (job->port == scan->fabric->origin && !scan->options.start.hops)
        check_local_port(scan, reply->data);
    if (port_may_be_fdr10(scan->context, job->port))
        scan_read_port(scan, &mellanox_port_info, job->port);
    links_check_state(discovery_of(scan), job->port);
    sweep_counters(scan, job->port);
    after_port_info(scan, job);
    return true;
}

void discovery_read_port(struct discovery *discovery, const struct fm_port *port)
{
    static const struct reading port_info = {.attribute = FM_ATTR_PORT_INFO,
                                             .prepare = prepare_port_info,
                                             .answered = port_info_answered,
                                             .failed = after_port_info};
    scan_read_port(&discovery->scan, &port_info, port);
}

/* The port with the GUID and the LID: port 0 of a switch, else the one that was reached. */
static void read_end_port(struct discovery *discovery, const struct fm_port *port,
                          const uint8_t *node_info)
{
    port_set_guid(port, fm_field_get(node_info, FM_NODE_INFO_PORT_GUID));
    discovery_read_port(discovery, port);
}

void discovery_add_link(struct discovery *discovery, const struct fm_port *from,
                        const struct fm_port *to, const uint8_t *node_info)
{
    port_link(from, to);
    if (to->node->type != FM_NODE_SWITCH && to != discovery->scan.fabric->origin)
        read_end_port(discovery, to, node_info);
}

void discovery_add_node(struct discovery *discovery, const uint8_t *node_info,
                        const struct fm_port *from)
{
    struct scan *scan = &discovery->scan;
    struct fm_error error;
    const struct fm_node *node =
        fabric_add_node(scan->fabric, (unsigned)fm_field_get(node_info, FM_NODE_INFO_TYPE),
                        fm_field_get(node_info, FM_NODE_INFO_GUID),
                        (unsigned)fm_field_get(node_info, FM_NODE_INFO_PORT_COUNT), &error);
    if (!node) {
        scan_fail(scan, &error);
        return;
    }
    const struct fm_port *entry =
        fm_node_port(node, (unsigned)fm_field_get(node_info, FM_NODE_INFO_LOCAL_PORT));
    const struct fm_port *end_port = fm_port_end_port(entry);
    if (from)
        port_link(from, entry);
    else
        scan->fabric->origin = end_port;
    if (!route_add_node(scan, from ? entry : NULL) ||
        !scan_allocated(
            scan, node_store(scan->fabric, node, FM_ATTR_NODE_INFO, node_info, FM_SMP_DATA_SIZE)))
        return;
    if (node->type == FM_NODE_SWITCH)
        scan_read_node(scan, &switch_info, node);
    read_end_port(discovery, end_port, node_info);
    scan_read_node(scan, &description, node);
}

static bool read_origin(struct discovery *discovery, struct fm_error *error)
{
    struct scan *scan = &discovery->scan;
    struct fm_request request =
        FM_INIT(fm_request, .to = {.directed = true, .route = scan->options.start},
                .attribute = FM_ATTR_NODE_INFO, .tries = 2 * DEFAULT_TRIES);
    const struct fm_reply *reply = fm_query(scan->context, &request, error);
    if (!reply)
        return false;
    if (!node_info_is_sound(reply->data))
        return fm_fail(error, FM_ERROR_BAD_REPLY, "the NodeInfo from %s makes no sense",
                       fm_address_label(&request.to).text);
    discovery_add_node(discovery, reply->data, NULL);
    return true;
}

/* A limited scan goes out a hop at a time, so that each node is first found by a shortest route. */
static bool widen(struct discovery *discovery)
{
    struct scan *scan = &discovery->scan;
    if (discovery->horizon >= scan->options.max_hops || discovery->horizon >= FM_MAX_HOPS)
        return false;
    unsigned rim = discovery->horizon++;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(scan->fabric, port));)
        if (port->number && state_of(scan, port->node)->hops == rim)
            explore(discovery, port);
    return true;
}

/* Without LIDs, one gap stands for all the parts that are read by LID. */
static void drop_parts_by_lid(struct scan *scan)
{
    struct fm_fabric *fabric = scan->fabric;
    struct fm_gap gap = {fabric->origin->node, fabric->origin, .cause = FM_ERROR_LOCAL};
    for (const struct part_kind *kind = part_kinds; kind->part; kind++) {
        if (kind->by_lid && fabric->parts & kind->part) {
            fabric->parts &= ~kind->part;
            gap.attribute = gap.attribute ? gap.attribute : kind->by_lid;
        }
    }
    if (gap.attribute)
        scan_allocated(scan, fabric_add_gap(fabric, gap));
}

static void read_other_parts(struct scan *scan)
{
    static const struct {
        enum fm_part part;
        void (*sweep)(struct scan *scan);
    } sweeps[] = {{FM_PART_SMS, sweep_managers},
                  {FM_PART_FIRMWARE, sweep_firmware},
                  {FM_PART_ROUTES, sweep_forwarding},
                  {FM_PART_PARTITIONS, sweep_partitions}};
    struct fm_fabric *fabric = scan->fabric;
    fabric->parts = scan->options.parts;
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        if (fabric->parts & sweeps[i].part)
            sweeps[i].sweep(scan);
    if (scan_run(scan) && fabric->parts & FM_PART_SMS)
        recheck_managers(scan);
    if (scan_run(scan) && fabric->parts & FM_PART_COUNTERS)
        counters_drop_ambiguous(scan);
    if (fabric->parts & FM_PART_FIRMWARE)
        firmware_finish(scan, NULL);
    if (!scan_can_use_lids(scan))
        drop_parts_by_lid(scan);
}

static void run(struct discovery *discovery)
{
    struct scan *scan = &discovery->scan;
    scan->fabric = fabric_new(&scan->error);
    if (!scan->fabric || !read_origin(discovery, &scan->error)) {
        scan->abandoned = true;
        return;
    }
    fabric_set_time(scan->fabric);
    bool more = true;
    while (more)
        more = scan_run(scan) && (links_settle(discovery) || widen(discovery));
    if (!scan->abandoned)
        read_other_parts(scan);
    struct fm_physical_options physical = {.parts = scan->fabric->parts & PHYSICAL_PARTS,
                                           .progress = scan->options.progress,
                                           .progress_user = scan->options.progress_user};
    if (!scan->abandoned && physical.parts)
        scan->abandoned =
            !physical_read(scan->context, scan->fabric, &physical, false, &scan->error);
    if (!scan->abandoned && scan_allocated(scan, fabric_sort_from_origin(scan->fabric)))
        fabric_tidy_gaps(scan->fabric);
}

/* What the scans so far have shown. */
struct attempts {
    bool contradicted;
    unsigned changes;
};

/* NULL with no error in *failure if the scan must start over. */
static struct fm_fabric *discover(struct fm_context *context, const struct fm_scan_options *options,
                                  struct attempts *attempts, struct fm_error *failure)
{
    struct discovery discovery = {
        .scan = {.context = context, .may_start_over = attempts->changes < MAX_FRESH_STARTS},
        .careful = attempts->contradicted};
    struct scan *scan = &discovery.scan;
    sized_copy(&scan->options, sizeof scan->options, options);
    scan->down_ports = scan->options.parts & FM_PART_COUNTERS;
    scan->options.parts = parts_with_needs(scan->options.parts);
    discovery.horizon = scan->options.max_hops ? 1 : UINT32_MAX;
    run(&discovery);
    links_free(&discovery);
    scan_free(scan);
    *failure = scan->error;
    if (!scan->abandoned)
        return scan->fabric;
    if (scan->changed && scan->may_start_over)
        attempts->changes++;
    else
        attempts->contradicted = true;
    fm_fabric_free(scan->fabric);
    return NULL;
}

struct fm_fabric *fm_discover(struct fm_context *context, const struct fm_scan_options *options,
                              struct fm_error *error)
{
    struct fm_error failure = {0};
    struct attempts attempts = {0};
    struct fm_fabric *fabric = NULL;
    while (!fabric && !failure.kind)
        fabric = discover(context, options, &attempts, &failure);
    if (!fabric && error)
        *error = failure;
    return fabric;
}
