/* What reports, findings and bw call a host's ports and their links. */
#include "rdma/local_host.h"

struct fm_label host_port_label(const struct fm_host_port *port)
{
    return fm_label_format("%s:%u", port->device->name, port->number);
}

struct fm_label host_rate_label(const struct fm_host_port *port)
{
    if (port->rate.lanes && port->rate.speed)
        return fm_label_format("%s (%.4g Gb/s)", fm_rate_label(port->rate).text, port->gbps);
    return port->gbps > 0 ? fm_label_format("%.4g Gb/s", port->gbps) : (struct fm_label){""};
}

struct fm_label host_pcie_label(struct fm_pcie_link link)
{
    return link.lanes ? fm_label_format("%g GT/s x%u", link.gigatransfers, link.lanes)
                      : (struct fm_label){""};
}
