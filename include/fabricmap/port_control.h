/* Reading and changing the settings of one port. */
#ifndef FABRICMAP_PORT_CONTROL_H
#define FABRICMAP_PORT_CONTROL_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

/* A port as it was last read. The caller sets the first three fields. */
struct fm_port_status {
    size_t size;
    struct fm_address to;
    unsigned port;
    bool has_mellanox;
    uint8_t node_info[FM_SMP_DATA_SIZE];
    uint8_t info[FM_SMP_DATA_SIZE];
    uint8_t capabilities[FM_SMP_DATA_SIZE]; /* the PortInfo with the masks: port 0's on a switch */
    uint8_t mellanox[FM_SMP_DATA_SIZE];
};

/*
 * Fills the other fields. Fails as fm_query does, or with FM_ERROR_INPUT if there is no such port.
 */
bool fm_port_status_read(struct fm_context *context, struct fm_port_status *status,
                         struct fm_error *error);

/* Reads the far end of a switch port's link into a status made with FM_INIT. */
bool fm_port_status_read_peer(struct fm_context *context, const struct fm_port_status *status,
                              struct fm_port_status *peer, struct fm_error *error);

/*
 * Sets *carries to whether MADs to status->to, or their replies, cross this port's link. A local
 * port counts. Fails if their path cannot be read.
 */
bool fm_port_carries_queries(struct fm_context *context, const struct fm_port_status *status,
                             bool *carries, struct fm_error *error);

/* A field of PortInfo, and its new value. */
struct fm_port_setting {
    enum fm_field field;
    uint64_t value;
};

enum { FM_STAND_IN_LID = 0x1234 };

/*
 * Sets these fields and no others, reads the port back into status, and fails unless they hold.
 * *read_back becomes false if the change put the port out of reach; its reply to the Set then
 * counts. A Set repeats the port's LID and its SM's. Where one of them is unassigned, and the port
 * is disabled or refuses the Set, FM_STAND_IN_LID is sent for it.
 */
bool fm_port_change(struct fm_context *context, struct fm_port_status *status,
                    const struct fm_port_setting *settings, size_t count, bool *read_back,
                    struct fm_error *error);

/* The same for the vendor's switch that enables FDR10. */
bool fm_port_enable_fdr10(struct fm_context *context, struct fm_port_status *status, bool enabled,
                          struct fm_error *error);

FM_END_DECLS
#endif
