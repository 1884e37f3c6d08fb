#include "query/forwarding.h"

#include "model/build.h"
#include "query/visit.h"

#include <sys/param.h>

enum { BLOCK_SIZE = FM_SMP_DATA_SIZE, MLIDS_PER_BLOCK = 32, MASK_SHIFT = 28, LIDS_AT_ONCE = 1024 };

static void choose_range(struct forwarding_table *table, const struct fm_forwarding *options)
{
    const uint8_t *info = fm_node_attribute(table->node, FM_ATTR_SWITCH_INFO, NULL);
    uint64_t last = options->last ? options->last : FM_MAX_MULTICAST_LID;
    if (options->multicast) {
        uint64_t top = fm_field_get(info, SWITCH_INFO_MULTICAST_TOP);
        last = MIN(last, FM_MIN_MULTICAST_LID + fm_field_get(info, SWITCH_INFO_MULTICAST_CAP) - 1);
        /* A switch that keeps no top says 0, and one with no group the LID before the first. */
        if (!options->all && top >= FM_MAX_UNICAST_LID)
            last = MIN(last, top);
    } else {
        last = MIN(last, fm_field_get(info, FM_SWITCH_INFO_LINEAR_TOP));
    }
    table->first = MAX(options->first, options->multicast ? FM_MIN_MULTICAST_LID : 0);
    table->last =
        (unsigned)MIN(last, options->multicast ? FM_MAX_MULTICAST_LID : FM_MAX_UNICAST_LID);
}

static bool is_multicast(const struct forwarding_table *table)
{
    return table->first >= FM_MIN_MULTICAST_LID;
}

unsigned forwarding_mask_count(const struct forwarding_table *table)
{
    return table->node->port_count / PORTS_PER_MASK + 1U;
}

static unsigned block_count(const struct forwarding_table *table)
{
    if (table->last < table->first)
        return 0;
    if (!is_multicast(table))
        return table->last / BLOCK_SIZE - table->first / BLOCK_SIZE + 1;
    return (table->last / MLIDS_PER_BLOCK - table->first / MLIDS_PER_BLOCK + 1) *
           forwarding_mask_count(table);
}

static bool ask_block(struct fm_batch *batch, const struct forwarding_table *table, unsigned block,
                      struct fm_error *error)
{
    struct fm_request request =
        FM_INIT(fm_request, .to = table->address, .attribute = FM_ATTR_LINEAR_FORWARDING,
                .modifier = table->first / BLOCK_SIZE + block, .tries = 2 * VISIT_TRIES);
    if (is_multicast(table)) {
        unsigned masks = forwarding_mask_count(table);
        request.attribute = FM_ATTR_MULTICAST_FORWARDING;
        request.modifier =
            block % masks << MASK_SHIFT |
            ((table->first - FM_MIN_MULTICAST_LID) / MLIDS_PER_BLOCK + block / masks);
    }
    return fm_batch_add(batch, &request, error);
}

static bool is_fatal(const struct fm_error *why, struct fm_error *error)
{
    if (why->kind != FM_ERROR_LOCAL && why->kind != FM_ERROR_STOPPED)
        return false;
    if (error)
        *error = *why;
    return true;
}

static bool collect(struct fm_batch *batch, size_t first, struct forwarding_table *table,
                    struct fm_error *error)
{
    table->blocks = calloc(block_count(table) + 1, BLOCK_SIZE);
    if (!table->blocks)
        return fm_fail_memory(error);
    for (size_t block = 0; block < block_count(table); block++) {
        const struct fm_reply *reply = fm_batch_reply(batch, first + block, &table->failure);
        if (!reply) {
            free(table->blocks);
            table->blocks = NULL;
            return !is_fatal(&table->failure, error);
        }
        memcpy(table->blocks + block * BLOCK_SIZE, reply->data, BLOCK_SIZE);
    }
    return true;
}

bool forwarding_read(struct fm_context *context, const struct fm_forwarding *options,
                     struct forwarding_table *tables, size_t count, struct fm_error *error)
{
    struct fm_batch *batch = fm_batch_new(context, error);
    bool ok = batch != NULL;
    for (size_t i = 0; i < count; i++) {
        choose_range(&tables[i], options);
        for (unsigned block = 0; ok && block < block_count(&tables[i]); block++)
            ok = ask_block(batch, &tables[i], block, error);
    }
    for (size_t i = 0, first = 0; ok && i < count; first += block_count(&tables[i++]))
        ok = collect(batch, first, &tables[i], error);
    fm_batch_free(batch);
    return ok;
}

unsigned forwarding_exit_port(const struct forwarding_table *table, unsigned lid)
{
    return table->blocks[lid - table->first / BLOCK_SIZE * BLOCK_SIZE];
}

unsigned forwarding_mask(const struct forwarding_table *table, unsigned mlid, unsigned index)
{
    size_t row = mlid / MLIDS_PER_BLOCK - table->first / MLIDS_PER_BLOCK;
    const uint8_t *block =
        table->blocks + (row * forwarding_mask_count(table) + index) * BLOCK_SIZE;
    return (unsigned)fm_field_get(block, FM_FIELD(mlid % MLIDS_PER_BLOCK * 2, 0, 16));
}

bool forwarding_has_port(const struct forwarding_table *table, unsigned mlid, unsigned port)
{
    return forwarding_mask(table, mlid, port / PORTS_PER_MASK) >> port % PORTS_PER_MASK & 1;
}

/* With an LMC, one port answers at several LIDs. */
static bool is_known(const struct fm_port *last_found, unsigned lid)
{
    return last_found && fm_port_has_lid(last_found) &&
           lid - (unsigned)last_found->lid < 1U << last_found->lmc;
}

static bool ask_some(struct fm_context *context, const struct forwarding_table *table,
                     unsigned first, struct fm_fabric *fabric, struct fm_error *error)
{
    struct fm_batch *batch = fm_batch_new(context, error);
    uint16_t asked[LIDS_AT_ONCE];
    size_t count = 0;
    bool ok = batch != NULL;
    for (unsigned lid = first; ok && lid <= table->last && lid < first + LIDS_AT_ONCE; lid++) {
        if (!lid || forwarding_exit_port(table, lid) > table->node->port_count)
            continue;
        asked[count++] = (uint16_t)lid;
        ok = visit_ask(batch, &(struct fm_address){.lid = (uint16_t)lid}, error);
    }
    const struct fm_port *found = NULL;
    for (size_t i = 0; ok && i < count; i++) {
        struct fm_error why;
        if (!is_known(found, asked[i]))
            ok = (found = visit_add(fabric, batch, i * VISIT_REQUESTS, &why)) ||
                 !is_fatal(&why, error);
    }
    fm_batch_free(batch);
    return ok;
}

struct fm_fabric *forwarding_ask_destinations(struct fm_context *context,
                                              const struct forwarding_table *table,
                                              struct fm_error *error)
{
    struct fm_fabric *fabric = fabric_new(error);
    /* Without a LID of its own, this port gets no answer from any. */
    for (unsigned lid = table->first; fabric && fm_context_port(context)->lid && lid <= table->last;
         lid += LIDS_AT_ONCE) {
        if (!ask_some(context, table, lid, fabric, error)) {
            fm_fabric_free(fabric);
            return NULL;
        }
    }
    return fabric;
}
