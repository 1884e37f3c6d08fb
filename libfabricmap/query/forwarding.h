/* A range of one switch's unicast or multicast table, and the ports that its LIDs belong to. */
#ifndef QUERY_FORWARDING_H
#define QUERY_FORWARDING_H

#include <fabricmap/forwarding.h>

#define SWITCH_INFO_MULTICAST_CAP ((enum fm_field)FM_FIELD(4, 0, 16))
#define SWITCH_INFO_MULTICAST_TOP ((enum fm_field)FM_FIELD(18, 0, 16))

enum { PORTS_PER_MASK = 16 };

struct forwarding_table {
    /* The caller sets these. */
    struct fm_address address;
    const struct fm_node *node; /* has its SwitchInfo */
    /* last is below first if the range is empty. */
    unsigned first, last;
    uint8_t *blocks;         /* NULL if any could not be read */
    struct fm_error failure; /* why */
};

/* Reads several tables at once. Fails only if this host does. The caller frees each one's blocks.
 */
bool forwarding_read(struct fm_context *context, const struct fm_forwarding *options,
                     struct forwarding_table *tables, size_t count, struct fm_error *error);

unsigned forwarding_exit_port(const struct forwarding_table *table, unsigned lid);

/* Mask n has the ports from 16n on. */
unsigned forwarding_mask_count(const struct forwarding_table *table);
unsigned forwarding_mask(const struct forwarding_table *table, unsigned mlid, unsigned index);
bool forwarding_has_port(const struct forwarding_table *table, unsigned mlid, unsigned port);

/* A fabric without links, of the nodes that answer at a unicast table's LIDs. The caller frees it.
 */
struct fm_fabric *forwarding_ask_destinations(struct fm_context *context,
                                              const struct forwarding_table *table,
                                              struct fm_error *error);

#endif
