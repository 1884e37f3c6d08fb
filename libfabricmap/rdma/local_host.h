/* What the files behind fabricmap/local.h share. */
#ifndef RDMA_LOCAL_HOST_H
#define RDMA_LOCAL_HOST_H

#include "base/memory.h"

#include <fabricmap/local.h>
#include <limits.h>
#include <private/port_roles.h>

/* The host owns its devices and ports, and only the public view of them is const. */
#define EDIT(type, pointer) ((struct type *)(pointer))

struct fm_host {
    struct arena arena;
    struct fm_host_options options;
    const char *sysfs;
    bool is_copy;
    const struct fm_host_device *devices;
    struct port_roles roles;
    struct {
        bool any_active, any_infiniband;
        unsigned active; /* of the ports that expected_ports counts */
    } tally;
    ARRAY(const char *) unread;
    uint64_t locked_memory; /* bytes; UINT64_MAX for no limit */
    bool out_of_memory;
};

/* local_sysfs.c. A failure is kept in the host, so that one bad file hides nothing else. */
struct sysfs_folder {
    struct fm_host *host;
    char path[PATH_MAX];
};

enum sysfs_need { SYSFS_OPTIONAL, SYSFS_REQUIRED };

struct sysfs_folder sysfs_root(struct fm_host *host);
struct sysfs_folder sysfs_enter(const struct sysfs_folder *folder, const char *format, ...)
    FM_PRINTF(2);
/* Calls back with each entry, in the order of fm_name_compare. */
void sysfs_list(const struct sysfs_folder *folder, enum sysfs_need need,
                void (*each)(const struct sysfs_folder *entry, const char *name, void *user),
                void *user);
/* The first line, made printable. Empty if there is none. */
struct fm_label sysfs_line(const struct sysfs_folder *folder, const char *name,
                           enum sysfs_need need);
/* These give NULL or FM_UNKNOWN for what is absent. */
const char *sysfs_text(const struct sysfs_folder *folder, const char *name);
const char *sysfs_uevent(const struct sysfs_folder *folder, const char *key);
/* Also takes the "4" of "4: ACTIVE". */
int32_t sysfs_number(const struct sysfs_folder *folder, const char *name, enum sysfs_need need);
void sysfs_unreadable(const struct sysfs_folder *folder, const char *name, const char *reason);
/* The "2.5" at the start of a text; else 0. */
double host_decimal(const char *text);
void *host_alloc(struct fm_host *host, size_t size);
/* A printable copy; NULL for empty text. */
const char *host_keep(struct fm_host *host, const char *text);

/* local_port.c. NULL when memory runs out. */
struct fm_host_port *host_read_port(const struct fm_host_device *device,
                                    const struct sysfs_folder *device_folder, unsigned number);
bool host_port_is_up(const struct fm_host_port *port);

/* local_counters.c */
void host_read_counters(struct fm_host *host);

/* local_verbs.c */
void host_ask_verbs(struct fm_host *host);

/* local_labels.c */
struct fm_label host_port_label(const struct fm_host_port *port);
struct fm_label host_rate_label(const struct fm_host_port *port);
struct fm_label host_pcie_label(struct fm_pcie_link link);

/* local_tally.c */
/* Walk all ports, or those that are judged. Start with NULL. */
const struct fm_host_port *host_next_port(const struct fm_host *host,
                                          const struct fm_host_port *previous);
const struct fm_host_port *host_next_judged(const struct fm_host *host,
                                            const struct fm_host_port *previous);
/* Whether a device or port of this name is listed. */
bool host_has(const struct fm_host *host, const char *name);
bool host_names_ports(const struct fm_host *host);
/* Sets each port's `judged`, and the host's tally. */
void host_tally_ports(struct fm_host *host);
/* Whether it is of the kind that expected_ports counts. */
bool host_counts_port(const struct fm_host *host, const struct fm_host_port *port);

/* local_check_ports.c */
void host_check_ports(const struct fm_host *host, struct fm_findings *findings);
void host_place_port(const struct fm_host_port *port, struct fm_findings *findings);

/* local_check_rates.c */
void host_check_rates(const struct fm_host *host, struct fm_findings *findings);
bool host_same_model(const struct fm_host_device *a, const struct fm_host_device *b);

#endif
