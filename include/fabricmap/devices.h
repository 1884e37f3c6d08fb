/* This host's devices as libibumad sees them, which includes those of a simulator. */
#ifndef FABRICMAP_DEVICES_H
#define FABRICMAP_DEVICES_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

struct fm_device_port {
    const struct fm_device_port *next;
    const struct fm_device *device;
    unsigned number;
    unsigned state;          /* an enum fm_port_state */
    unsigned physical_state; /* an enum fm_physical_state */
    unsigned gbps;           /* rounded down */
    unsigned lid, lmc, sm_lid;
    uint32_t capabilities;
    uint64_t guid;
    const char *link_layer;
};

/* Text is printable. If the device is not readable, only its name is known. */
struct fm_device {
    const struct fm_device *next; /* in the order of strcmp */
    const char *name;
    bool readable;
    unsigned type; /* an enum fm_node_type, or the kernel's number for another kind */
    unsigned port_count;
    const char *model, *firmware, *hardware;
    uint64_t guid, system_guid;
    const struct fm_device_port *ports;
};

struct fm_devices;

/* The caller frees the list, and every pointer into it lives until then. It may be empty. */
struct fm_devices *fm_devices_read(struct fm_error *error);

/* Takes NULL. */
void fm_devices_free(struct fm_devices *devices);

/* NULL if the host has none. Each device points to the next. */
const struct fm_device *fm_devices_first(const struct fm_devices *devices);

/*
 * Find a device by its name, or a port by its number as text. Each fails with a message that says
 * what there is.
 */
const struct fm_device *fm_devices_find(const struct fm_devices *devices, const char *name,
                                        struct fm_error *error);
const struct fm_device_port *fm_device_find_port(const struct fm_device *device, const char *number,
                                                 struct fm_error *error);

/* The first line of a file in the port's sysfs folder, such as "rate". Empty if unreadable. */
struct fm_label fm_device_port_file(const struct fm_device_port *port, const char *name);

FM_END_DECLS
#endif
