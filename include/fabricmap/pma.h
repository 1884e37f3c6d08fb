/* Reading and resetting one node's counters, through its performance management agent. */
#ifndef FABRICMAP_PMA_H
#define FABRICMAP_PMA_H

#include <fabricmap/batch.h>
#include <fabricmap/counters.h>
#include <fabricmap/dump.h>

FM_BEGIN_DECLS

enum { FM_PMA_ALL_PORTS = 255 };

/* One counter attribute of one node. The caller sets the first three fields. */
struct fm_pma {
    size_t size;
    struct fm_address to;
    enum fm_attribute attribute;
    uint16_t capabilities;
    uint32_t capabilities2;
    unsigned dump_flags;   /* for struct fm_dump */
    uint64_t all_counters; /* the selection that resets every counter that the node has */
};

/* Reads the agent's ClassPortInfo, and fills in the other fields. */
bool fm_pma_prepare(struct fm_context *context, struct fm_pma *pma, struct fm_error *error);

/* Asks for each port at once; reply i is for ports[i]. The caller frees the batch. */
struct fm_batch *fm_pma_read(struct fm_context *context, const struct fm_pma *pma,
                             const uint8_t *ports, size_t count, struct fm_error *error);

/*
 * Resets the selected counters of these ports. The low 16 bits of selection are CounterSelect and
 * the next CounterSelect2; PortExtendedSpeedsCounters takes all 64. Nothing is reset unless every
 * port can be read. A reset whose reply is lost is repeated only if no counter has gone down.
 */
bool fm_pma_reset(struct fm_context *context, const struct fm_pma *pma, const uint8_t *ports,
                  size_t count, uint64_t selection, struct fm_error *error);

/* Adds a port's attribute to sum, which starts as zeros. Like a counter, a sum stops at all ones.
 */
void fm_pma_add(const struct fm_pma *pma, uint8_t sum[FM_PMA_DATA_SIZE], const uint8_t *data);

enum fm_fec_layout {
    FM_FEC_LAYOUT_UNKNOWN, /* sources disagree on the port's FEC mode */
    FM_FEC_LAYOUT_PLAIN,
    FM_FEC_LAYOUT_RS, /* dump it with FM_DUMP_RS_FEC */
};

/* Which layout a port's PortExtendedSpeedsCounters has. */
bool fm_pma_fec_layout(struct fm_context *context, const struct fm_pma *pma, unsigned port,
                       enum fm_fec_layout *layout, struct fm_error *error);

FM_END_DECLS
#endif
