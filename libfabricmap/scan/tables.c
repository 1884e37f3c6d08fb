/* Forwarding and partition tables. One that lacks a block is dropped, so it never looks whole. */
#include "scan/sweeps.h"

#include <sys/param.h>

enum {
    BLOCK_SIZE = FM_SMP_DATA_SIZE,
    /* Each answer asks for a later block, so a table never has more jobs than this. */
    BLOCKS_AT_ONCE = 2,
};

static uint8_t *table_of(const struct job *job, size_t *length)
{
    enum fm_attribute attribute = job->reading->attribute;
    return (uint8_t *)(job->port ? fm_port_attribute(job->port, attribute, length)
                                 : fm_node_attribute(job->node, attribute, length));
}

static bool select_block(struct scan *scan, const struct job *job, struct fm_request *request)
{
    (void)scan;
    bool names_port = job->port && job->node->type == FM_NODE_SWITCH;
    request->modifier = (names_port ? (uint32_t)job->port->number << 16 : 0) | job->block;
    return table_of(job, NULL) != NULL;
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
    if (job->port)
        port_forget(job->port, job->reading->attribute);
    else
        node_forget(job->node, job->reading->attribute);
}

static void read_table(struct scan *scan, struct job job, size_t length)
{
    uint8_t *blank = calloc(1, length);
    enum fm_attribute attribute = job.reading->attribute;
    scan_allocated(
        scan, blank && (job.port ? port_store(scan->fabric, job.port, attribute, blank, length)
                                 : node_store(scan->fabric, job.node, attribute, blank, length)));
    free(blank);
    for (unsigned block = 0; block < BLOCKS_AT_ONCE; block++)
        read_block(scan, job, block);
}

void sweep_forwarding(struct scan *scan)
{
    static const struct reading block = {.attribute = FM_ATTR_LINEAR_FORWARDING,
                                         .prepare = select_block,
                                         .answered = block_answered,
                                         .failed = block_failed};
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(scan->fabric, i)); i++) {
        const uint8_t *info = fm_node_attribute(node, FM_ATTR_SWITCH_INFO, NULL);
        if (!info)
            continue;
        uint64_t top = fm_field_get(info, FM_SWITCH_INFO_LINEAR_TOP);
        read_table(scan, (struct job){.reading = &block, .node = node},
                   MIN(top, FM_MAX_UNICAST_LID) + 1);
    }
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
    static const struct reading block = {.attribute = FM_ATTR_PKEY_TABLE,
                                         .prepare = select_block,
                                         .answered = block_answered,
                                         .failed = block_failed};
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(scan->fabric, port));) {
        if (!port->peer ||
            (port->node->type == FM_NODE_SWITCH && port->peer->node->type == FM_NODE_SWITCH))
            continue;
        uint64_t capacity = pkey_capacity(port->node);
        if (capacity)
            read_table(scan, (struct job){.reading = &block, .node = port->node, .port = port},
                       capacity * sizeof(uint16_t));
    }
}
