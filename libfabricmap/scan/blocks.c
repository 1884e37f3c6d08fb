/* Tables that come in blocks. One that lacks a block is dropped, so it never looks whole. */
#include "scan/sweeps.h"

#include <sys/param.h>

enum {
    BLOCK_SIZE = FM_SMP_DATA_SIZE,
    /* Each answer asks for a later block, so a table never has more jobs than this. */
    BLOCKS_AT_ONCE = 2,
    BLOCK_TRIES = 8,
    MASK_SHIFT = 28,
};

/* NULL if the job's table is kept in the fabric. */
static struct forwarding_table *range_of(const struct job *job)
{
    struct forwarding_table *range = job->scan->ranges;
    while (range && range->node != job->node)
        range++;
    return range;
}

static uint8_t *table_of(const struct job *job, size_t *length)
{
    enum fm_attribute attribute = job->reading->attribute;
    const struct forwarding_table *range = range_of(job);
    if (range) {
        *length = range->length;
        return range->blocks;
    }
    return (uint8_t *)(job->port ? fm_port_attribute(job->port, attribute, length)
                                 : fm_node_attribute(job->node, attribute, length));
}

static uint32_t modifier_of(const struct job *job, const struct forwarding_table *range)
{
    if (job->port && job->node->type == FM_NODE_SWITCH)
        return (uint32_t)job->port->number << 16 | job->block;
    if (job->reading->attribute != FM_ATTR_MULTICAST_FORWARDING)
        return (range ? range->first / LIDS_PER_BLOCK : 0) + job->block;
    unsigned masks = forwarding_mask_count(range);
    return job->block % masks << MASK_SHIFT |
           ((range->first - FM_MIN_MULTICAST_LID) / MLIDS_PER_BLOCK + job->block / masks);
}

static bool select_block(struct scan *scan, const struct job *job, struct fm_request *request)
{
    size_t length;
    request->modifier = modifier_of(job, range_of(job));
    if (scan->unrouted)
        request->to = range_of(job)->address;
    return table_of(job, &length) != NULL;
}

static void read_block(struct scan *scan, struct job job, unsigned block)
{
    size_t length;
    job.block = (uint16_t)block;
    if (table_of(&job, &length) && (size_t)block * BLOCK_SIZE < length)
        scan_read(scan, job);
}

static bool block_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    size_t length;
    uint8_t *table = table_of(job, &length);
    size_t offset = (size_t)job->block * BLOCK_SIZE;
    if (table)
        memcpy(table + offset, reply->data, MIN(BLOCK_SIZE, length - offset));
    read_block(scan, *job, job->block + BLOCKS_AT_ONCE);
    return true;
}

static void block_failed(struct scan *scan, const struct job *job)
{
    (void)scan;
    struct forwarding_table *range = range_of(job);
    if (range) {
        free(range->blocks);
        range->blocks = NULL;
    } else if (job->port) {
        port_forget(job->port, job->reading->attribute);
    } else {
        node_forget(job->node, job->reading->attribute);
    }
}

#define BY_BLOCKS                                                                                  \
    .tries = BLOCK_TRIES, .prepare = select_block, .answered = block_answered,                     \
    .failed = block_failed

static const struct reading unicast = {.attribute = FM_ATTR_LINEAR_FORWARDING, BY_BLOCKS};
static const struct reading multicast = {.attribute = FM_ATTR_MULTICAST_FORWARDING, BY_BLOCKS};
static const struct reading pkeys = {.attribute = FM_ATTR_PKEY_TABLE, BY_BLOCKS};

static void read_table(struct scan *scan, struct job job, size_t length)
{
    job.scan = scan;
    uint8_t *blank = calloc(1, length + 1);
    enum fm_attribute attribute = job.reading->attribute;
    if (!scan_allocated(scan, blank))
        return;
    if (scan->ranges) {
        range_of(&job)->blocks = blank;
        range_of(&job)->length = length;
    } else {
        scan_allocated(scan, job.port
                                 ? port_store(scan->fabric, job.port, attribute, blank, length)
                                 : node_store(scan->fabric, job.node, attribute, blank, length));
        free(blank);
    }
    for (unsigned block = 0; block < BLOCKS_AT_ONCE; block++)
        read_block(scan, job, block);
}

static unsigned last_unicast_lid(const uint8_t *switch_info)
{
    return (unsigned)MIN(fm_field_get(switch_info, FM_SWITCH_INFO_LINEAR_TOP), FM_MAX_UNICAST_LID);
}

static void read_unicast_table(struct scan *scan, const struct fm_node *node)
{
    const uint8_t *info = fm_node_attribute(node, FM_ATTR_SWITCH_INFO, NULL);
    if (info)
        read_table(scan, (struct job){.reading = &unicast, .node = node},
                   last_unicast_lid(info) + 1);
}

void sweep_forwarding(struct scan *scan)
{
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(scan->fabric, i)); i++)
        read_unicast_table(scan, node);
}

bool fm_read_routes(struct fm_context *context, struct fm_fabric *fabric,
                    bool (*select)(const struct fm_node *node, void *user), void *user,
                    struct fm_error *error)
{
    if (!fabric->origin)
        return fm_fail(error, FM_ERROR_INPUT, "the fabric was not discovered from a local port");
    struct scan scan = {.context = context, .fabric = fabric};
    scan_begin(&scan);
    const struct fm_node *node;
    for (size_t i = 0; !scan.abandoned && (node = fm_fabric_node(fabric, i)); i++)
        if (node->type == FM_NODE_SWITCH && select(node, user))
            read_unicast_table(&scan, node);
    scan_run(&scan);
    return scan_end(&scan, error);
}

static unsigned last_multicast_lid(const uint8_t *switch_info, bool all)
{
    uint64_t last = FM_MIN_MULTICAST_LID + fm_field_get(switch_info, SWITCH_INFO_MULTICAST_CAP) - 1;
    uint64_t top = fm_field_get(switch_info, SWITCH_INFO_MULTICAST_TOP);
    /* A switch that keeps no top says 0, and one with no group the LID before the first. */
    return (unsigned)(!all && top >= FM_MAX_UNICAST_LID ? MIN(last, top) : last);
}

/* Returns the number of blocks. */
static size_t choose_range(struct forwarding_table *table, const struct fm_forwarding *options)
{
    const uint8_t *info = fm_node_attribute(table->node, FM_ATTR_SWITCH_INFO, NULL);
    unsigned top =
        options->multicast ? last_multicast_lid(info, options->all) : last_unicast_lid(info);
    table->first = MAX(options->first, options->multicast ? FM_MIN_MULTICAST_LID : 0);
    table->last = MIN(MIN(top, FM_MAX_MULTICAST_LID), options->last ? options->last : top);
    if (table->last < table->first)
        return 0;
    size_t lids = options->multicast ? MLIDS_PER_BLOCK : LIDS_PER_BLOCK;
    return (table->last / lids - table->first / lids + 1) *
           (options->multicast ? forwarding_mask_count(table) : 1);
}

bool forwarding_read(struct scan *scan, const struct fm_forwarding *options,
                     struct forwarding_table *tables, size_t count)
{
    struct job job = {.reading = options->multicast ? &multicast : &unicast};
    scan->ranges = tables;
    for (size_t i = 0; i < count; i++) {
        job.node = tables[i].node;
        read_table(scan, job, choose_range(&tables[i], options) * BLOCK_SIZE);
    }
    return scan_run_to_end(scan);
}

bool forwarding_read_one(struct fm_context *context, struct fm_fabric *fabric,
                         const struct fm_forwarding *options, struct forwarding_table *table,
                         struct fm_error *error)
{
    struct scan scan = {.context = context, .fabric = fabric, .unrouted = true};
    scan_begin(&scan);
    if (forwarding_read(&scan, options, table, 1) && !table->blocks) {
        const struct fm_gap *gap = fm_fabric_gap(fabric, fm_fabric_gap_count(fabric) - 1);
        fm_fail(&scan.error, gap->cause, "cannot read the %s", fm_gap_label(gap).text);
        scan.error.mad_status = gap->mad_status;
    }
    return scan_end(&scan, error);
}

/* A switch that enforces no partitions has room for none. */
static uint64_t pkey_capacity(const struct fm_node *node)
{
    bool is_switch = node->type == FM_NODE_SWITCH;
    const uint8_t *info =
        fm_node_attribute(node, is_switch ? FM_ATTR_SWITCH_INFO : FM_ATTR_NODE_INFO, NULL);
    if (!info)
        return 0;
    return fm_field_get(info,
                        is_switch ? FM_SWITCH_INFO_PARTITION_CAP : FM_NODE_INFO_PARTITION_CAP);
}

void sweep_partitions(struct scan *scan)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(scan->fabric, port));) {
        if (!port->peer ||
            (port->node->type == FM_NODE_SWITCH && port->peer->node->type == FM_NODE_SWITCH))
            continue;
        uint64_t capacity = pkey_capacity(port->node);
        if (capacity)
            read_table(scan, (struct job){.reading = &pkeys, .node = port->node, .port = port},
                       capacity * sizeof(uint16_t));
    }
}
