/* Hosts that have fewer adapters on the fabric than the hosts like them. */
#include "check/rules/vacancies.h"
#include "model/findings.h"

#include <stdlib.h>
#include <string.h>

static bool has_device(const struct check *check, const struct fm_node *host, uint32_t device)
{
    FOR_EACH_LINK_OF_HOST (link, check, host)
        if (facts_of(check, link->node)->device == device)
            return true;
    return false;
}

/* "mlx5_3", or "" if the host names its adapters otherwise than its example does. */
static struct fm_label lacking_devices(struct check *check, const struct short_host *host)
{
    struct fm_label names = {""};
    if (!host->example)
        return names;
    struct suspects lacking = {0};
    FOR_EACH_LINK_OF_HOST (link, check, host->example)
        if (!has_device(check, host->node, facts_of(check, link->node)->device))
            suspect(check, &lacking, (struct suspect){.port = link});
    suspects_sort(&lacking);
    bool adds_up = facts_of(check, host->node)->links + lacking.list.count == host->usual;
    for (size_t i = 0; adds_up && i < lacking.list.count; i++)
        label_append(&names, ", ", device_name(lacking.list.items[i].port->node));
    free(lacking.list.items);
    return names;
}

static void append_counts(struct check *check, const struct short_host *host)
{
    fm_findings_append(check->findings, "%s to the fabric",
                       count_label(facts_of(check, host->node)->links, "link").text);
    if (host->example)
        fm_findings_append(check->findings, ", where %s like %s %u",
                           count_label(host->like_hosts, "host").text,
                           host->like_hosts == 1 ? "it has" : "it have", host->usual);
}

static void report_host(struct check *check, const struct short_host *host, struct group ports)
{
    bool is_counted = ports.count && is_marked(check, ports.members->port, MARK_USED);
    fm_findings_add(check->findings, "adapter-missing",
                    is_counted ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING, "%s has ",
                    machine_label(host->node).text);
    append_counts(check, host);
    struct fm_label devices = lacking_devices(check, host);
    if (*devices.text)
        fm_findings_append(check->findings, "; it lacks %s", devices.text);
    if (ports.count) {
        fm_findings_append(check->findings, "; ");
        append_ports(check, ports);
        fm_findings_append(check->findings, " %s down", ports.count == 1 ? "is" : "are");
    } else {
        fm_findings_at_node(check->findings, host->node);
    }
    struct fm_label absent = machine_label(host->node);
    if (*devices.text && !strchr(devices.text, ','))
        absent = fm_label_format("%s %s", absent.text, devices.text);
    for (size_t i = 0; i < ports.count; i++) {
        fm_findings_at_port(check->findings, ports.members[i].port);
        fm_findings_at(check->findings, absent.text, 0, 0, 1);
        findings_join_ends(check->findings);
        mark_port(check, ports.members[i].port, MARK_EXPLAINED);
    }
    findings_affect(check->findings, host->node);
    fm_findings_advise(check->findings, "Run 'fabricmap local' on the host, to see whether the "
                                        "adapter is there, then reseat its cable.");
    struct suspect own = {.port = next_link_of_host(check, host->node, NULL)};
    offer_to_ignore_hosts(check, (struct group){&own, 1});
}

/* Where the host's link would be on another leaf, if that port has been in use and is down. */
static const struct fm_port *socket_on(const struct check *check, const struct fm_node *leaf,
                                       const struct suspect *host)
{
    const struct fm_port *port = fm_node_port(leaf, host->port->peer->number);
    return lead_of(check, port) == LEADS_TO_HOST && is_open_vacancy(check, port) &&
                   is_marked(check, port, MARK_USED)
               ? port
               : NULL;
}

/* The one leaf that is still there, and has lost all these hosts; else NULL. */
static const struct fm_node *bare_leaf(const struct check *check, struct group hosts)
{
    const struct fm_node *found = NULL;
    FOR_EACH_NODE (node, check->fabric) {
        size_t lost = 0;
        while (is_switch(node) && lost < hosts.count &&
               socket_on(check, node, &hosts.members[lost]))
            lost++;
        if (lost == hosts.count && found)
            return NULL;
        found = lost == hosts.count ? node : found;
    }
    return found;
}

static void place_on_leaf(struct check *check, struct group hosts, const struct fm_node *leaf)
{
    struct suspects ports = {0};
    for (size_t i = 0; i < hosts.count; i++) {
        const struct fm_port *port = socket_on(check, leaf, &hosts.members[i]);
        if (!port)
            continue;
        suspect(check, &ports, (struct suspect){.port = port});
        mark_port(check, port, MARK_EXPLAINED);
        fm_findings_at_port(check->findings, port);
        fm_findings_at(check->findings, host_label(hosts.members[i].port).text, 0, 0, 1);
        findings_join_ends(check->findings);
    }
    fm_findings_append(check->findings, "; ");
    append_ports(check, suspects_sort(&ports));
    fm_findings_append(check->findings, " are down");
    free(ports.list.items);
}

static void report_unlocated(struct check *check, struct group group)
{
    const struct short_host *first = group.members->detail;
    for (size_t i = 0; group.count < MANY && i < group.count; i++)
        report_host(check, group.members[i].detail, (struct group){0});
    if (group.count < MANY)
        return;
    const struct fm_node *leaf = bare_leaf(check, group);
    fm_findings_add(
        check->findings, "adapter-missing", leaf ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
        "%zu hosts have %s to the fabric, where %zu hosts like them have %u: ", group.count,
        count_label(facts_of(check, first->node)->links, "link").text, first->like_hosts,
        first->usual);
    append_list(check, group, host_label);
    if (leaf)
        place_on_leaf(check, group, leaf);
    for (size_t i = 0; i < group.count; i++)
        (leaf ? findings_affect : fm_findings_at_node)(check->findings,
                                                       group.members[i].port->node);
    fm_findings_advise(check->findings, "So many alike point to %s.",
                       leaf ? "that switch, or to work on its cables" : "a leaf that is off");
    offer_to_ignore_hosts(check, group);
}

/* Whether there is a part of the fabric, or an adapter, that cannot be told to be some host's. */
static bool may_hide_adapters(const struct check *check)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(check->fabric, i)); i++)
        if ((gap->attribute == FM_ATTR_NODE_INFO || gap->attribute == FM_ATTR_PORT_INFO ||
             gap->attribute == FM_ATTR_NODE_DESCRIPTION) &&
            !(gap->port && facts_at(check, gap->port)->host))
            return true;
    FOR_EACH_PORT (port, check->fabric)
        if (port->physical_state == FM_PHYSICAL_DISABLED && is_marked(check, port, MARK_USED) &&
            !facts_at(check, port)->far && !facts_at(check, port)->host)
            return true;
    return false;
}

void report_short_hosts(struct check *check, const struct short_hosts *hosts)
{
    bool may_hide = hosts->list.count && may_hide_adapters(check);
    struct suspects unlocated = {0};
    FOR_EACH_ITEM (host, hosts->list) {
        struct suspects ports = {0};
        for (unsigned k = 0; host->is_plain && k < host->located; k++)
            if (is_open_vacancy(check, host->ports[k]))
                suspect(check, &ports, (struct suspect){.port = host->ports[k]});
        if (ports.list.count)
            report_host(check, host, suspects_sort(&ports));
        else if (host->is_plain && !may_hide &&
                 host->unlocated > (host->is_cut_off ? host->beyond_leaves : 0))
            suspect(check, &unlocated,
                    (struct suspect){next_link_of_host(check, host->node, NULL),
                                     (uint64_t)facts_of(check, host->node)->stem << 8 |
                                         facts_of(check, host->node)->links,
                                     .detail = host});
        free(ports.list.items);
    }
    report_by_kind(check, &unlocated, report_unlocated);
}
