/*
 * Which registers are read, and how. GeneralInfo says whether a node offers them, and
 * MGIR is then read alone, so that a node which refuses after all costs one MAD.
 *
 * Every request is a Get that is all zeros but for its index. Some other bits would act even in a
 * Get, as the one that clears PPCNT does, and reading PDDR's page 9 may clear a module's alarms.
 */
#include "scan/physical/physical.h"

#include <sys/param.h>

#define OFFERS_REGISTERS REGISTER_FIELD(OFFERS_END - 4, 20, 20)
#define LOCAL_PORT REGISTER_FIELD(0, 23, 16)
#define LOCAL_PORT_HIGH REGISTER_FIELD(0, 13, 12)
#define PLIB_IB_PORT REGISTER_FIELD(0, 9, 0)

enum {
    OFFERS_END = 140, /* of the first word of capabilities, in GeneralInfo */
    STATUS_BAD_PARAMETER = 0x1c,
    /* A switch has up to two local ports for each of its own, and the first Quantum has 82. */
    LEAST_LOCAL_PORTS = 82,
};

static const uint32_t port_registers[] = {PPCNT_STATISTICS, PDDR_MODULE,    PDDR_OPERATION,
                                          PDDR_STATUS,      PDDR_LAST_DOWN, PMLP};

static struct physical_scan *physical_of(const struct job *job)
{
    return (struct physical_scan *)job->scan;
}

static struct node_plan *plan_of(const struct job *job)
{
    return &physical_of(job)->plans[job->node->index];
}

static attribute_key key_of(uint32_t selector)
{
    return ATTRIBUTE_KEY(FM_ATTR_MELLANOX_REGISTER, selector);
}

static uint8_t refusal_bit(uint32_t selector)
{
    for (unsigned i = 0; i < COUNT_OF(port_registers); i++)
        if (port_registers[i] == selector)
            return (uint8_t)(1U << i);
    return 0;
}

/* The field that takes the index of a selector; 0 if the register has none. */
static enum fm_field index_field(uint32_t selector)
{
    switch (REGISTER_ID(selector)) {
    case REGISTER_ID(PDDR_MODULE):
        return REGISTER_FIELD(4, 7, 0);
    case REGISTER_ID(PPCNT_STATISTICS):
        return REGISTER_FIELD(0, 5, 0);
    case REGISTER_ID(MTMP(0)):
        return REGISTER_FIELD(0, 11, 0);
    case REGISTER_ID(MFSM(0)):
        return REGISTER_FIELD(0, 27, 24);
    default:
        return FM_FIELD_UNKNOWN;
    }
}

static unsigned local_port_in(const uint8_t *bytes)
{
    return (unsigned)(fm_field_get(bytes, LOCAL_PORT_HIGH) << 8 | fm_field_get(bytes, LOCAL_PORT));
}

/* A job's block is its local port, or 0 for a register of the whole node. */
static void fill(const struct job *job, uint8_t *data)
{
    uint8_t *bytes = data + REGISTER_START;
    fm_field_set(bytes, LOCAL_PORT, job->block);
    fm_field_set(bytes, LOCAL_PORT_HIGH, job->block >> 8);
    fm_field_set(bytes, index_field(job->selector), REGISTER_INDEX(job->selector));
    if (job->selector == PDDR_MODULE)
        fm_field_set(bytes, REGISTER_FIELD(4, 30, 29), 1); /* power in microwatts */
}

static bool prepare(struct scan *scan, const struct job *job, struct fm_request *request)
{
    (void)scan;
    request->modifier = REGISTER_ID(job->selector);
    return !(plan_of(job)->refused & refusal_bit(job->selector));
}

/* The reply's register, or NULL if it names another register, port or page than was asked for. */
static const uint8_t *register_in(const struct job *job, const struct fm_reply *reply)
{
    const uint8_t *bytes = reply->data + REGISTER_START;
    unsigned port = job->block ? local_port_in(bytes) : 0;
    uint64_t index = fm_field_get(bytes, index_field(job->selector));
    bool fits = reply->modifier == REGISTER_ID(job->selector) && (!port || port == job->block) &&
                (!index || index == REGISTER_INDEX(job->selector));
    return fits ? bytes : NULL;
}

/* At the port or, if that is NULL, at the job's node. The key before the register is not kept. */
static bool keep(const struct job *job, const struct fm_port *port, const uint8_t *bytes)
{
    struct fm_fabric *fabric = job->scan->fabric;
    attribute_key key = key_of(job->selector);
    size_t length = attribute_kind_of(key)->kept;
    return scan_allocated(job->scan, port ? port_store(fabric, port, key, bytes, length)
                                          : node_store(fabric, job->node, key, bytes, length));
}

static bool answered(struct scan *scan, const struct job *job, const struct fm_reply *reply);
static void failed(struct scan *scan, const struct job *job);

static void ask(struct scan *scan, const struct fm_port *port, uint32_t selector, unsigned local)
{
    static const struct reading reading = {.attribute = FM_ATTR_MELLANOX_REGISTER,
                                           .optional = true,
                                           .fill = fill,
                                           .prepare = prepare,
                                           .answered = answered,
                                           .failed = failed};
    scan_read(scan, (struct job){.reading = &reading,
                                 .node = port->node,
                                 .port = port,
                                 .selector = selector,
                                 .block = (uint16_t)local});
}

static void read_port(const struct job *job, unsigned number, unsigned local)
{
    struct scan *scan = job->scan;
    const struct fm_port *port = fm_node_port(job->node, number);
    plan_of(job)->ports[number] = false;
    plan_of(job)->port_count--;
    if (fm_port_is_up(port))
        ask(scan, port, PPCNT_STATISTICS, local);
    if (physical_of(job)->only_errors)
        return;
    ask(scan, port, PDDR_MODULE, local);
    ask(scan, port, PDDR_OPERATION, local);
    ask(scan, port, PDDR_LAST_DOWN, local);
    if (!fm_port_is_up(port))
        ask(scan, port, PDDR_STATUS, local);
}

/* Only an optical module has a measure for each lane. */
static void read_lane_map(const struct job *job)
{
    struct phy_module module;
    if (decode_module(job->port, &module) == CAGE_PLUGGED &&
        module.medium != MEDIUM_PASSIVE_COPPER && module.medium != MEDIUM_ACTIVE_COPPER)
        ask(job->scan, job->port, PMLP, job->block);
}

/* A switch's registers go by local ports, so PLIB is asked about each until all are found. */
static void map_next(const struct job *job, unsigned local)
{
    const struct node_plan *plan = plan_of(job);
    if (!plan->port_count)
        return;
    if (local <= MAX(2U * job->node->port_count + 2, LEAST_LOCAL_PORTS)) {
        ask(job->scan, job->port, PLIB, local);
        return;
    }
    /* A port that is down may not exist outside the chip. One with a link does. */
    for (unsigned number = 1; number <= job->node->port_count; number++) {
        struct fm_gap gap = {job->node, fm_node_port(job->node, number), FM_ATTR_MELLANOX_REGISTER,
                             FM_ERROR_BAD_REPLY, .selector = PLIB};
        if (plan->ports[number] && fm_port_is_up(gap.port))
            scan_allocated(job->scan, fabric_add_gap(job->scan->fabric, gap));
    }
}

static void map_port(const struct job *job, const uint8_t *reply)
{
    unsigned number = (unsigned)fm_field_get(reply, PLIB_IB_PORT);
    if (number <= job->node->port_count && plan_of(job)->ports[number] &&
        keep(job, fm_node_port(job->node, number), reply))
        read_port(job, number, job->block);
    map_next(job, job->block + 1U);
}

static void read_ports(const struct job *job)
{
    struct node_plan *plan = plan_of(job);
    for (unsigned number = 1; number <= job->node->port_count; number++) {
        const uint8_t *known = port_register(fm_node_port(job->node, number), PLIB);
        if (plan->ports[number] && job->node->type != FM_NODE_SWITCH)
            read_port(job, number, number);
        else if (plan->ports[number] && known && local_port_in(known))
            read_port(job, number, local_port_in(known));
    }
    map_next(job, 1);
}

static void read_chassis(const struct job *job)
{
    static const uint32_t of_switches[] = {MSGI, MTCAP, MFCR, FORE, MSPS};
    ask(job->scan, job->port, MTMP(0), 0);
    for (size_t i = 0; job->node->type == FM_NODE_SWITCH && i < COUNT_OF(of_switches); i++)
        ask(job->scan, job->port, of_switches[i], 0);
}

static void read_each(const struct job *job, uint32_t first_selector, uint64_t mask)
{
    for (unsigned bit = 0; bit < 64; bit++)
        if (mask >> bit & 1)
            ask(job->scan, job->port, first_selector + bit, 0);
}

static bool answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    (void)scan;
    const uint8_t *bytes = register_in(job, reply);
    if (!bytes)
        return false;
    if (job->selector == PLIB)
        map_port(job, bytes);
    else if (!keep(job, job->block ? job->port : NULL, bytes))
        return true;
    if (job->selector == MGIR && plan_of(job)->chassis)
        read_chassis(job);
    if (job->selector == MGIR)
        read_ports(job);
    if (job->selector == PDDR_MODULE)
        read_lane_map(job);
    if (job->selector == MTCAP)
        read_each(job, MTMP(1), fm_field_get(bytes, MTCAP_SENSORS) >> 1);
    if (job->selector == MFCR)
        read_each(job, MFSM(0), fm_field_get(bytes, MFCR_TACHOMETERS));
    return true;
}

static void failed(struct scan *scan, const struct job *job)
{
    (void)scan;
    if (!job_was_refused(job))
        return;
    /* A bad parameter is about this port alone. */
    if (job->status != STATUS_BAD_PARAMETER)
        plan_of(job)->refused |= refusal_bit(job->selector);
    else if (job->selector == PLIB)
        map_next(job, job->block + 1U);
}

void registers_read(struct physical_scan *physical, const struct fm_node *node)
{
    size_t length;
    const uint8_t *info = fm_node_attribute(node, FM_ATTR_MELLANOX_GENERAL_INFO, &length);
    if (length >= OFFERS_END && fm_field_get(info, OFFERS_REGISTERS))
        ask(&physical->scan, node_vendor_port(node), MGIR, 0);
}
