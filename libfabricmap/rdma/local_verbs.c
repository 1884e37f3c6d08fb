/* What only libibverbs can tell: whether a program can open each device, and the active MTU. */
#include "rdma/local_host.h"

#include <errno.h>
#include <infiniband/verbs.h>
#include <string.h>

static void mark_offered(const struct sysfs_folder *entry, const char *name, void *user)
{
    (void)name;
    struct fm_label offered = sysfs_line(entry, "ibdev", SYSFS_OPTIONAL);
    for (const struct fm_host_device *device = entry->host->devices; device;
         device = device->next) {
        if (strcmp(device->name, offered.text) == 0) {
            EDIT(fm_host_device, device)->verbs = FM_VERBS_NOT_FOUND;
            *(bool *)user = true;
        }
    }
}

static void query(struct fm_host_device *device, struct ibv_device *verbs_device)
{
    struct ibv_context *context = ibv_open_device(verbs_device);
    device->verbs = context ? FM_VERBS_USABLE : FM_VERBS_REFUSED;
    device->verbs_error = context ? 0 : errno;
    if (!context)
        return;
    for (const struct fm_host_port *port = device->ports; port; port = port->next) {
        struct ibv_port_attr attributes;
        if (port->number <= UINT8_MAX && host_port_is_up(port) &&
            ibv_query_port(context, (uint8_t)port->number, &attributes) == 0 &&
            attributes.active_mtu >= IBV_MTU_256 && attributes.active_mtu <= IBV_MTU_4096)
            EDIT(fm_host_port, port)->mtu = 256 << (attributes.active_mtu - IBV_MTU_256);
    }
    ibv_close_device(context);
}

void host_ask_verbs(struct fm_host *host)
{
    for (const struct fm_host_device *device = host->devices; device; device = device->next)
        EDIT(fm_host_device, device)->verbs = FM_VERBS_ABSENT;
    bool any_offered = false;
    struct sysfs_folder root = sysfs_root(host);
    struct sysfs_folder offers = sysfs_enter(&root, "class/infiniband_verbs");
    sysfs_list(&offers, SYSFS_OPTIONAL, mark_offered, &any_offered);
    struct ibv_device **list = any_offered ? ibv_get_device_list(NULL) : NULL;
    if (!list)
        return;
    for (struct ibv_device **listed = list; *listed; listed++)
        for (const struct fm_host_device *device = host->devices; device; device = device->next)
            if (strcmp(device->name, ibv_get_device_name(*listed)) == 0)
                query(EDIT(fm_host_device, device), *listed);
    ibv_free_device_list(list);
}
