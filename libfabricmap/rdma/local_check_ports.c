/* Rules about ports: which are there, their states and their addresses. */
#include "rdma/local_host.h"

#include <private/labels.h>

#include <netinet/in.h>
#include <string.h>

enum { LISTED_PORTS = 8 };

enum condition {
    FINE,
    AWAITS_SM,
    HALF_CONFIGURED,
    NO_GUID,
    HELD_DOWN,
    DISABLED,
    POLLING,
    NOT_TRAINING,
    NO_CARRIER,
    NO_ADDRESS,
    NOT_EXPECTED,
    NEVER_USED,
};

static const struct port_rule {
    const char *code;
    enum fm_severity severity;
    const char *evidence;
    const char *advice;
} rules[] = {
    [AWAITS_SM] = {"sm-missing", FM_SEVERITY_ERROR,
                   "the link is up but in Init, so no subnet manager has configured it",
                   "Start a subnet manager, or find out why it does not reach this host: run "
                   "'fabricmap sm'."},
    [HALF_CONFIGURED] =
        {"link-not-active", FM_SEVERITY_ERROR, "the link is up but not Active",
         "Look again in a minute. If it stays so, read the subnet manager's log and dmesg."},
    [NO_GUID] = {"guid-missing", FM_SEVERITY_WARNING,
                 "the virtual function has no GUID, so no subnet manager can bring it up",
                 "On the host that owns the adapter, run 'ip link set INTERFACE vf N node_guid "
                 "GUID port_guid "
                 "GUID', then bind the function's driver again."},
    [HELD_DOWN] = {"port-down", FM_SEVERITY_WARNING,
                   "the physical link is up but the port is Down, as on a virtual function that is "
                   "not enabled",
                   "On the host that owns the adapter, run 'ip link set INTERFACE vf N state "
                   "auto', and check "
                   "that the subnet manager has virtualization enabled."},
    [DISABLED] = {"port-disabled", FM_SEVERITY_WARNING,
                  "Disabled, so it has no cable or was switched off", NULL},
    [POLLING] = {"port-down", FM_SEVERITY_WARNING, "Polling, so nothing answers on the cable",
                 "Check the cable, and that the far port is powered and enabled. If the port is "
                 "unused, name "
                 "the others: 'fabricmap local DEVICE[:PORT]...'."},
    [NOT_TRAINING] =
        {"port-down", FM_SEVERITY_WARNING, "the link does not come up",
         "Reseat the cable, then try another; dmesg may name a cable or module that is refused."},
    [NO_CARRIER] =
        {"port-down", FM_SEVERITY_WARNING, "the Ethernet link is down",
         "Bring the interface up with 'ip link', then check the cable and the switch port."},
    [NO_ADDRESS] =
        {"roce-no-address", FM_SEVERITY_INFO,
         "no GID but link-local ones, so RoCE cannot be routed or reached by an IP address",
         "If the port is meant for RoCE, give its network interface an address."},
    [NOT_EXPECTED] = {"port-unused", FM_SEVERITY_INFO,
                      "down, but as many ports as are expected are Active", "Nothing needs doing."},
    [NEVER_USED] = {"port-unused", FM_SEVERITY_INFO, "down, with no sign of ever being in use",
                    "If the port should be up, check its cable, and name it to have it judged: "
                    "'fabricmap local "
                    "DEVICE[:PORT]...'."},
};

static bool has_address(const struct fm_host_port *port)
{
    for (const struct fm_host_gid *gid = port->gids; gid; gid = gid->next) {
        struct in6_addr address;
        memcpy(&address, gid->bytes, sizeof address);
        if (!IN6_IS_ADDR_LINKLOCAL(&address))
            return true;
    }
    return false;
}

/*
 * Some InfiniBand adapters say Disabled of an empty cage. Polling is no such evidence, since it is
 * also what a cable to a dead switch gives.
 */
static bool looks_spare(const struct fm_host_port *port)
{
    if (port->link_layer == FM_LINK_LAYER_ETHERNET)
        return port->had_link != 1 && !has_address(port);
    return port->had_link == 0 && port->physical_state == FM_PHYSICAL_DISABLED;
}

static enum condition why_down(const struct fm_host *host, const struct fm_host_port *port)
{
    bool is_counted = host->options.expected_ports && host_counts_port(host, port);
    if (is_counted && host->tally.active >= host->options.expected_ports)
        return NOT_EXPECTED;
    if (!is_counted && !host_names_ports(host) && host->tally.any_active && looks_spare(port))
        return NEVER_USED;
    /* An Ethernet port says Disabled whenever it has no carrier. */
    if (port->link_layer == FM_LINK_LAYER_ETHERNET)
        return NO_CARRIER;
    if (port->physical_state == FM_PHYSICAL_LINK_UP)
        return port->guid ? HELD_DOWN : NO_GUID;
    if (port->physical_state == FM_PHYSICAL_DISABLED)
        return DISABLED;
    return port->physical_state == FM_PHYSICAL_POLLING ? POLLING : NOT_TRAINING;
}

static enum condition condition_of(const struct fm_host *host, const struct fm_host_port *port)
{
    bool ethernet = port->link_layer == FM_LINK_LAYER_ETHERNET;
    switch (port->state) {
    case FM_PORT_DOWN:
        return why_down(host, port);
    case FM_PORT_INIT:
        if (ethernet)
            return HALF_CONFIGURED;
        return port->role == FM_ROLE_NO_SMPS && !port->guid ? NO_GUID : AWAITS_SM;
    case FM_PORT_ARMED:
        return HALF_CONFIGURED;
    case FM_PORT_ACTIVE:
        return ethernet && !has_address(port) ? NO_ADDRESS : FINE;
    default:
        return FINE;
    }
}

void host_place_port(const struct fm_host_port *port, struct fm_findings *findings)
{
    fm_findings_at(findings, port->device->name, port->device->guid, port->guid, (int)port->number);
}

static void advise_enabling(const struct fm_host_port *port, struct fm_findings *findings)
{
    fm_findings_advise(
        findings,
        "If it has a cable, run 'fabricmap ibportstate -C %s -P %u -D 0 %u enable' as "
        "root; dmesg may say what switched it off. If the port is unused, name the "
        "others: 'fabricmap local DEVICE[:PORT]...'.",
        port->device->name, port->number, port->number);
}

/* One finding for all the ports that fit, since they often share a cause. */
static void report(const struct fm_host *host, enum condition condition,
                   struct fm_findings *findings)
{
    const struct port_rule *rule = &rules[condition];
    enum fm_severity severity = rule->severity == FM_SEVERITY_WARNING && !host->tally.any_active
                                    ? FM_SEVERITY_ERROR
                                    : rule->severity;
    size_t count = 0;
    for (const struct fm_host_port *port = NULL; (port = host_next_judged(host, port));) {
        if (condition_of(host, port) != condition)
            continue;
        if (count++ == 0) {
            fm_findings_add(findings, rule->code, severity, "%s", host_port_label(port).text);
            if (condition == DISABLED)
                advise_enabling(port, findings);
            else
                fm_findings_advise(findings, "%s", rule->advice);
        } else if (count <= LISTED_PORTS) {
            fm_findings_append(findings, ", %s", host_port_label(port).text);
        }
        host_place_port(port, findings);
    }
    if (count > LISTED_PORTS)
        fm_findings_append(findings, " and %zu more", count - LISTED_PORTS);
    if (count)
        fm_findings_append(findings, ": %s", rule->evidence);
}

#define LOST_ADAPTER_ADVICE                                                                        \
    "See whether lspci shows the adapter, and what dmesg says about its driver."

/* True if all are there. */
static bool check_named(const struct fm_host *host, struct fm_findings *findings)
{
    bool all = true;
    for (const char *const *name = host->options.only; name && *name; name++) {
        if (host_has(host, *name))
            continue;
        all = false;
        fm_findings_add(findings, "adapter-missing", FM_SEVERITY_ERROR, "this host has no %s '%s'",
                        strchr(*name, ':') ? "port" : "device", *name);
        fm_findings_advise(findings, LOST_ADAPTER_ADVICE " 'fabricmap local' lists what there is.");
        fm_findings_at(findings, *name, 0, 0, FM_UNKNOWN);
    }
    return all;
}

static void check_count(const struct fm_host *host, struct fm_findings *findings)
{
    unsigned active = host->tally.active;
    unsigned expected = host->options.expected_ports;
    if (active >= expected)
        return;
    bool only_infiniband = host->tally.any_infiniband && !host_names_ports(host);
    fm_findings_add(findings, "port-missing", FM_SEVERITY_ERROR,
                    "%u of %u expected %sport%s %s Active", active, expected,
                    only_infiniband ? "InfiniBand " : "", expected == 1 ? "" : "s",
                    active == 1 ? "is" : "are");
    fm_findings_advise(
        findings,
        "Bring up the ports that are down. If none is, an adapter is gone. " LOST_ADAPTER_ADVICE);
}

/* Says that these ports were left out, and returns whether there are any. */
static bool skip_role(const struct fm_host *host, enum fm_port_role role, const char *rule,
                      const char *reason, struct fm_findings *findings)
{
    struct fm_label names = {""};
    for (const struct fm_host_port *port = NULL; (port = host_next_port(host, port));)
        if (port->role == role)
            label_append(&names, ", ", host_port_label(port).text);
    if (*names.text)
        fm_findings_skip(findings, rule, "%s: %s", names.text, reason);
    return *names.text;
}

void host_check_ports(const struct fm_host *host, struct fm_findings *findings)
{
    bool has_all_named = check_named(host, findings);
    bool others =
        skip_role(host, FM_ROLE_NVLINK, "nvlink",
                  "for managing NVLink inside this host, with no cable to a fabric", findings);
    others |= skip_role(host, FM_ROLE_OMNI_PATH, "omni-path", "Omni-Path is another kind of fabric",
                        findings);
    if (others && has_all_named && !host_next_judged(host, NULL)) {
        fm_findings_add(findings, "adapter-missing", FM_SEVERITY_ERROR,
                        "none of these ports leads to an InfiniBand or RoCE fabric");
        fm_findings_advise(findings, LOST_ADAPTER_ADVICE);
    }
    check_count(host, findings);
    for (enum condition condition = FINE + 1; condition < COUNT_OF(rules); condition++)
        report(host, condition, findings);
}
