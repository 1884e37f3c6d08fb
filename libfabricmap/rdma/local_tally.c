/* Finding a host's ports, and deciding which of them are judged and counted. */
#include "rdma/local_host.h"

#include <string.h>

const struct fm_host_port *host_next_port(const struct fm_host *host,
                                          const struct fm_host_port *previous)
{
    if (previous && previous->next)
        return previous->next;
    const struct fm_host_device *device = previous ? previous->device->next : host->devices;
    while (device && !device->ports)
        device = device->next;
    return device ? device->ports : NULL;
}

const struct fm_host_port *host_next_judged(const struct fm_host *host,
                                            const struct fm_host_port *previous)
{
    const struct fm_host_port *port = host_next_port(host, previous);
    while (port && !port->judged)
        port = host_next_port(host, port);
    return port;
}

/* By its label, "DEVICE:PORT". NULL if it is not listed. */
static const struct fm_host_port *host_find_port(const struct fm_host *host, const char *label)
{
    const struct fm_host_port *port = host_next_port(host, NULL);
    while (port && strcmp(host_port_label(port).text, label) != 0)
        port = host_next_port(host, port);
    return port;
}

bool host_has(const struct fm_host *host, const char *name)
{
    for (const struct fm_host_device *device = host->devices; device; device = device->next)
        if (strcmp(name, device->name) == 0)
            return true;
    return host_find_port(host, name) != NULL;
}

bool host_names_ports(const struct fm_host *host)
{
    return host->options.only && *host->options.only;
}

/* A virtual function shares its link with the physical one, whose findings speak for both. */
static bool is_spoken_for(const struct fm_host *host, const struct fm_host_device *device)
{
    for (const struct fm_host_device *other = host->devices; device->physical_function && other;
         other = other->next)
        if (other->pci_address && strcmp(other->pci_address, device->physical_function) == 0)
            return true;
    return false;
}

static bool is_judged(const struct fm_host *host, const struct fm_host_port *port)
{
    if (port->plane_of)
        return !host_find_port(host, port->plane_of);
    return port->role != FM_ROLE_NVLINK && port->role != FM_ROLE_OMNI_PATH &&
           !is_spoken_for(host, port->device);
}

/* An Ethernet port for management must not make up for an InfiniBand port that is lost. */
bool host_counts_port(const struct fm_host *host, const struct fm_host_port *port)
{
    return host_names_ports(host) || !host->tally.any_infiniband ||
           port->link_layer == FM_LINK_LAYER_INFINIBAND;
}

void host_tally_ports(struct fm_host *host)
{
    for (const struct fm_host_port *port = NULL; (port = host_next_port(host, port));) {
        EDIT(fm_host_port, port)->judged = is_judged(host, port);
        host->tally.any_infiniband |= port->judged && port->link_layer == FM_LINK_LAYER_INFINIBAND;
    }
    for (const struct fm_host_port *port = NULL; (port = host_next_judged(host, port));) {
        host->tally.any_active |= port->state == FM_PORT_ACTIVE;
        host->tally.active += port->state == FM_PORT_ACTIVE && host_counts_port(host, port);
    }
}
