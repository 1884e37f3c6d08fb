/*
 * This host's RDMA devices, and whether they are ready. Part of libfabricmap-rdma. It needs no
 * root. Text is printable, and NULL if it was not read; every pointer lives until fm_host_free.
 */
#ifndef FABRICMAP_LOCAL_H
#define FABRICMAP_LOCAL_H

#include <fabricmap/counters.h>
#include <fabricmap/findings.h>
#include <fabricmap/json.h>

FM_BEGIN_DECLS

enum fm_link_layer {
    FM_LINK_LAYER_UNKNOWN,
    FM_LINK_LAYER_INFINIBAND,
    FM_LINK_LAYER_ETHERNET,
    FM_LINK_LAYER_OMNI_PATH,
};

/* What a port is for. */
enum fm_port_role {
    FM_ROLE_UNKNOWN,
    FM_ROLE_FABRIC,    /* an ordinary InfiniBand or RoCE port */
    FM_ROLE_NO_SMPS,   /* it carries data but cannot map a fabric, as a virtual function does */
    FM_ROLE_PLANE,     /* one plane of an XDR port, on the device that carries that port's SMPs */
    FM_ROLE_NVLINK,    /* it manages the NVLink switches inside this host */
    FM_ROLE_OMNI_PATH, /* it leads to an Omni-Path fabric */
};

enum fm_verbs_access {
    FM_VERBS_UNKNOWN,   /* not tried */
    FM_VERBS_USABLE,    /* it was opened */
    FM_VERBS_ABSENT,    /* the kernel offers no verbs device for it */
    FM_VERBS_NOT_FOUND, /* the kernel does, but libibverbs does not list it */
    FM_VERBS_REFUSED,   /* it could not be opened */
};

/* A slot of a GID table that is in use. */
struct fm_host_gid {
    const struct fm_host_gid *next;
    unsigned index;
    uint8_t bytes[16];
    const char *type;    /* "IB", "RoCE v1" or "RoCE v2" */
    const char *address; /* on Ethernet, the IPv4 or IPv6 address that it stands for */
    const char *interface;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it can only grow at its end. */
struct fm_host_port {
    const struct fm_host_port *next;
    const struct fm_host_device *device;
    unsigned number;
    enum fm_link_layer link_layer;
    enum fm_port_state state;
    enum fm_physical_state physical_state;
    /* Both are unknown while the link is down, and the first also on Ethernet. */
    struct fm_rate rate;
    double gbps; /* of data; 0 if unknown */
    uint64_t guid;
    int32_t lid, lmc, sm_lid; /* InfiniBand only */
    int32_t mtu;              /* the active RDMA MTU in bytes, which only libibverbs tells */
    const char *interface;
    int32_t interface_mtu;
    const struct fm_host_gid *gids;
    enum fm_port_role role;
    const char *plane_of; /* with FM_ROLE_PLANE, the whole port as "DEVICE:PORT" */
    /* False if it leads to another kind of network, or shares its link with a listed port. */
    bool judged;
    int8_t had_link; /* since its counters began: 0, 1 or FM_UNKNOWN */
    /*
     * With read_counters, the error counters of an InfiniBand port that is judged; else NULL. There
     * are FM_COUNTER_LIMIT of them, by enum fm_counter.
     */
    const struct fm_count *counters;
};

struct fm_pcie_link {
    double gigatransfers; /* a second, on each lane; 0 if unknown */
    unsigned lanes;       /* 0 if unknown */
};

struct fm_host_device {
    const struct fm_host_device *next; /* by name */
    const char *name;
    const char *description;
    const char *model;
    const char *board_id; /* the PSID */
    const char *firmware;
    const char *driver;
    const char *driver_version;
    uint64_t guid;
    uint64_t system_guid;
    const char *pci_address;
    const char *physical_function; /* its PCI address, if this is a virtual function of it */
    int32_t numa_node;
    struct fm_pcie_link pcie, pcie_max;
    enum fm_verbs_access verbs;
    int verbs_error; /* an errno value, with FM_VERBS_REFUSED */
    const struct fm_host_port *ports;
};

struct fm_host_options {
    size_t size;
    /* A copy of /sys to read. Neither libibverbs nor this process's limits then play a part. */
    const char *sysfs;
    /* Only these, each "DEVICE" or "DEVICE:PORT". The list ends with NULL. */
    const char *const *only;
    bool skip_verbs;
    /* A name in `only` that the host lacks is then a finding of fm_host_check, and no failure. */
    bool report_missing;
    /*
     * How many ports must be Active, or 0. Those in `only` count; without it, the InfiniBand ports,
     * or on a host that has none, the Ethernet ports.
     */
    unsigned expected_ports;
    /* If not NULL, gives the least rate for such a port, such as "4xNDR" or "400G"; or NULL. */
    const char *(*expected_rate)(const struct fm_host_port *port, void *user);
    void *expected_rate_user;
    bool read_counters; /* on hardware, each takes a call into the adapter's firmware */
};

struct fm_host;

/*
 * options may be NULL. The caller frees the result. A host may have no device, and a file that
 * cannot be read is no failure here: fm_host_check reports it.
 */
struct fm_host *fm_host_read(const struct fm_host_options *options, struct fm_error *error);

/* Takes NULL. */
void fm_host_free(struct fm_host *host);

/* The first device, or NULL. */
const struct fm_host_device *fm_host_devices(const struct fm_host *host);

/* Gb/s of data in each direction, before the cost of packet headers. 0 if unknown. */
double fm_pcie_gbps(struct fm_pcie_link link);

/* Adds what keeps the host from being ready, and what could not be read. */
void fm_host_check(const struct fm_host *host, struct fm_findings *findings);

/* Tables of ports, devices and GIDs. */
bool fm_host_write_text(const struct fm_host *host, FILE *stream, struct fm_error *error);

/* Adds "devices" and "locked_memory" to the open object. */
void fm_host_write_json(const struct fm_host *host, struct fm_json *json);

/* Calls back with the name and version of the distribution, the kernel and each RDMA library. */
void fm_host_list_versions(const struct fm_host *host,
                           void (*each)(const char *name, const char *version, void *user),
                           void *user);

FM_END_DECLS
#endif
