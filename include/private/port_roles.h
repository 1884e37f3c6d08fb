/*
 * What each of this host's RDMA ports is for. Many ports that say InfiniBand in sysfs do not lead
 * to an InfiniBand fabric. Both libraries have a copy of this code.
 */
#ifndef PRIVATE_PORT_ROLES_H
#define PRIVATE_PORT_ROLES_H

#include <fabricmap/context.h>
#include <fabricmap/local.h>

struct port_role {
    char device[FM_DEVICE_NAME_SIZE];
    unsigned number;
    enum fm_port_role role;
    bool ethernet;
    bool link_up;
    uint64_t guid;
    const struct port_role *whole; /* of a plane: the port that it is part of */
};

struct port_roles {
    struct port_role *items; /* by device name, then by number */
    size_t count;
};

/*
 * Reads the folder class/infiniband of sysfs. The caller frees roles->items. It fails only when
 * memory runs out: a port that cannot be read is left out, or passes for an ordinary one.
 */
bool port_roles_read(const char *sysfs, struct port_roles *roles);

/* For a port that is not listed, an ordinary one. */
const struct port_role *port_roles_find(const struct port_roles *roles, const char *device,
                                        unsigned number);

#endif
