/* Rules about ports: their states, rates and addresses. */
#include "rdma/local_host.h"

#include <netinet/in.h>
#include <string.h>

enum { LISTED_PORTS = 8 };

/* A virtual function shares its link with the physical one, whose findings speak for both. */
static bool is_spoken_for(const struct fm_host *host, const struct fm_host_device *device)
{
    for (const struct fm_host_device *other = host->devices; device->physical_function && other;
         other = other->next)
        if (other->pci_address && strcmp(other->pci_address, device->physical_function) == 0)
            return true;
    return false;
}

const struct fm_host_port *host_next_port(const struct fm_host *host,
                                          const struct fm_host_port *previous)
{
    if (previous && previous->next)
        return previous->next;
    const struct fm_host_device *device = previous ? previous->device->next : host->devices;
    while (device && (!device->ports || is_spoken_for(host, device)))
        device = device->next;
    return device ? device->ports : NULL;
}

static bool is_ethernet(const struct fm_host_port *port)
{
    return port->link_layer == FM_LINK_LAYER_ETHERNET;
}

static bool awaits_sm(const struct fm_host_port *port)
{
    return !is_ethernet(port) && port->state == FM_PORT_INIT;
}

static bool is_half_configured(const struct fm_host_port *port)
{
    return port->state == FM_PORT_ARMED || (is_ethernet(port) && port->state == FM_PORT_INIT);
}

/* An Ethernet port says Disabled whenever it has no carrier. */
static bool is_disabled(const struct fm_host_port *port)
{
    return !is_ethernet(port) && port->state == FM_PORT_DOWN &&
           port->physical_state == FM_PHYSICAL_DISABLED;
}

static bool is_polling(const struct fm_host_port *port)
{
    return !is_ethernet(port) && port->state == FM_PORT_DOWN &&
           port->physical_state == FM_PHYSICAL_POLLING;
}

static bool is_otherwise_down(const struct fm_host_port *port)
{
    return !is_ethernet(port) && port->state == FM_PORT_DOWN && !is_disabled(port) &&
           !is_polling(port);
}

static bool has_no_carrier(const struct fm_host_port *port)
{
    return is_ethernet(port) && port->state == FM_PORT_DOWN;
}

static bool has_no_address(const struct fm_host_port *port)
{
    for (const struct fm_host_gid *gid = port->gids; gid; gid = gid->next) {
        struct in6_addr address;
        memcpy(&address, gid->bytes, sizeof address);
        if (!IN6_IS_ADDR_LINKLOCAL(&address))
            return false;
    }
    return is_ethernet(port) && port->state == FM_PORT_ACTIVE;
}

struct port_rule {
    bool (*fits)(const struct fm_host_port *port);
    const char *code;
    enum fm_severity severity;
    const char *evidence;
    const char *advice;
};

static const struct port_rule rules[] = {
    {awaits_sm, "sm-missing", FM_SEVERITY_ERROR,
     "the link is up but in Init, so no subnet manager has configured it",
     "Start a subnet manager, or find out why it does not reach this host: run 'fabricmap sm'."},
    {is_half_configured, "link-not-active", FM_SEVERITY_ERROR, "the link is up but not Active",
     "Look again in a minute. If it stays so, read the subnet manager's log and dmesg."},
    {is_disabled, "port-disabled", FM_SEVERITY_WARNING, "the port is disabled",
     "Unless that is meant, enable it with ibportstate or reload the driver; dmesg may say why."},
    {is_polling, "port-down", FM_SEVERITY_WARNING, "Polling, so nothing answers on the cable",
     "Check the cable, and that the far port is powered and enabled. If the port is unused, name "
     "the others: 'fabricmap local DEVICE[:PORT]...'."},
    {is_otherwise_down, "port-down", FM_SEVERITY_WARNING, "the link does not come up",
     "Reseat the cable, then try another; dmesg may name a cable or module that is refused."},
    {has_no_carrier, "port-down", FM_SEVERITY_WARNING, "the Ethernet link is down",
     "Bring the interface up with 'ip link', then check the cable and the switch port."},
    {has_no_address, "roce-no-address", FM_SEVERITY_INFO,
     "no GID but link-local ones, so RoCE cannot be routed or reached by an IP address",
     "If the port is meant for RoCE, give its network interface an address."},
};

static void place(const struct fm_host_port *port, struct fm_findings *findings)
{
    fm_findings_at(findings, port->device->name, port->device->guid, port->guid, (int)port->number);
}

/* One finding for all the ports that fit, since they often share a cause. */
static void apply(const struct fm_host *host, const struct port_rule *rule, bool any_active,
                  struct fm_findings *findings)
{
    enum fm_severity severity =
        rule->severity == FM_SEVERITY_WARNING && !any_active ? FM_SEVERITY_ERROR : rule->severity;
    size_t count = 0;
    for (const struct fm_host_port *port = NULL; (port = host_next_port(host, port));) {
        if (!rule->fits(port))
            continue;
        if (count++ == 0)
            fm_findings_add(findings, rule->code, severity, "%s", host_port_label(port).text);
        else if (count <= LISTED_PORTS)
            fm_findings_append(findings, ", %s", host_port_label(port).text);
        place(port, findings);
    }
    if (count > LISTED_PORTS)
        fm_findings_append(findings, " and %zu more", count - LISTED_PORTS);
    if (count) {
        fm_findings_append(findings, ": %s", rule->evidence);
        fm_findings_advise(findings, "%s", rule->advice);
    }
}

static bool same_or_both_unknown(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool host_same_model(const struct fm_host_device *a, const struct fm_host_device *b)
{
    return same_or_both_unknown(a->board_id, b->board_id) &&
           same_or_both_unknown(a->model, b->model);
}

/* Soft-RoCE has no model, and takes its rate from whatever interface it sits on. */
static bool are_siblings(const struct fm_host_port *a, const struct fm_host_port *b)
{
    return a->link_layer == b->link_layer && host_same_model(a->device, b->device) &&
           (!is_ethernet(a) || a->device->model || a->device->board_id);
}

static void check_rate(const struct fm_host *host, const struct fm_host_port *port,
                       struct fm_findings *findings)
{
    const struct fm_host_port *fastest = port;
    size_t alike = 0;
    for (const struct fm_host_port *other = NULL; (other = host_next_port(host, other));) {
        if (!are_siblings(port, other))
            continue;
        fastest = other->gbps > fastest->gbps ? other : fastest;
        alike += strcmp(host_rate_label(other).text, host_rate_label(port).text) == 0;
    }
    bool one_lane = port->rate.lanes == 1;
    if (fastest == port && !one_lane)
        return;
    /* Several ports at one lower speed, with all their lanes, are likely on another network. */
    bool by_design = alike > 1 && !one_lane && port->rate.lanes == fastest->rate.lanes;
    fm_findings_add(findings, "link-degraded", by_design ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING,
                    "%s runs at %s", host_port_label(port).text, host_rate_label(port).text);
    if (fastest == port)
        fm_findings_append(findings, ", on a single lane");
    else
        fm_findings_append(findings, "; %s, of the same model, runs at %s",
                           host_port_label(fastest).text, host_rate_label(fastest).text);
    fm_findings_advise(findings, "Unless its cable or switch is meant to be slower, reseat both "
                                 "ends, then swap the cable to see whether the fault follows it.");
    place(port, findings);
}

void host_check_ports(const struct fm_host *host, struct fm_findings *findings)
{
    bool any_active = false;
    for (const struct fm_host_port *port = NULL; (port = host_next_port(host, port));)
        any_active |= port->state == FM_PORT_ACTIVE;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        apply(host, &rules[i], any_active, findings);
    for (const struct fm_host_port *port = NULL; (port = host_next_port(host, port));)
        if (port->gbps > 0)
            check_rate(host, port, findings);
}
