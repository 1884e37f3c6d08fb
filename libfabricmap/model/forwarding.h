/* A range of one switch's unicast or multicast table. */
#ifndef MODEL_FORWARDING_H
#define MODEL_FORWARDING_H

#include <fabricmap/forwarding.h>

#define SWITCH_INFO_MULTICAST_CAP ((enum fm_field)FM_FIELD(4, 0, 16))
#define SWITCH_INFO_MULTICAST_TOP ((enum fm_field)FM_FIELD(18, 0, 16))

enum { LIDS_PER_BLOCK = FM_SMP_DATA_SIZE, MLIDS_PER_BLOCK = 32, PORTS_PER_MASK = 16 };

struct forwarding_table {
    struct fm_address address;
    const struct fm_node *node; /* has its SwitchInfo */
    unsigned first, last;       /* last is below first if the range is empty */
    uint8_t *blocks;            /* NULL if any could not be read; the caller frees them */
    size_t length;
};

static inline unsigned forwarding_exit_port(const struct forwarding_table *table, unsigned lid)
{
    return table->blocks[lid - table->first / LIDS_PER_BLOCK * LIDS_PER_BLOCK];
}

/* Mask n has the ports from 16n on. */
static inline unsigned forwarding_mask_count(const struct forwarding_table *table)
{
    return table->node->port_count / PORTS_PER_MASK + 1U;
}

static inline unsigned forwarding_mask(const struct forwarding_table *table, unsigned mlid,
                                       unsigned index)
{
    size_t row = mlid / MLIDS_PER_BLOCK - table->first / MLIDS_PER_BLOCK;
    const uint8_t *block =
        table->blocks + (row * forwarding_mask_count(table) + index) * FM_SMP_DATA_SIZE;
    return (unsigned)fm_field_get(block, FM_FIELD(mlid % MLIDS_PER_BLOCK * 2, 0, 16));
}

static inline bool forwarding_has_port(const struct forwarding_table *table, unsigned mlid,
                                       unsigned port)
{
    return forwarding_mask(table, mlid, port / PORTS_PER_MASK) >> port % PORTS_PER_MASK & 1;
}

#endif
