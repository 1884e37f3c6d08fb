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
static struct fm_label lacking_devices(const struct check *check, const struct short_host *host)
{
    struct fm_label names = {""};
    unsigned has = facts_of(check, host->node)->links;
    if (!host->example)
        return names;
    FOR_EACH_LINK_OF_HOST (link, check, host->example) {
        if (has_device(check, host->node, facts_of(check, link->node)->device))
            continue;
        has++;
        names =
            fm_label_format("%s%s%s", device_name(link->node), *names.text ? ", " : "", names.text);
    }
    return has == host->usual ? names : (struct fm_label){""};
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

static void report_unlocated(struct check *check, struct group group)
{
    const struct short_host *first = group.members->detail;
    for (size_t i = 0; group.count < MANY && i < group.count; i++)
        report_host(check, group.members[i].detail, (struct group){0});
    if (group.count < MANY)
        return;
    fm_findings_add(check->findings, "adapter-missing", FM_SEVERITY_WARNING,
                    "%zu hosts have %s to the fabric, where %zu hosts like them have %u: ",
                    group.count, count_label(facts_of(check, first->node)->links, "link").text,
                    first->like_hosts, first->usual);
    append_list(check, group, host_label);
    for (size_t i = 0; i < group.count; i++)
        fm_findings_at_node(check->findings, group.members[i].port->node);
    fm_findings_advise(check->findings, "So many alike point to a leaf that is off.");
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
    for (size_t i = 0; i < hosts->list.count; i++) {
        const struct short_host *host = &hosts->list.items[i];
        struct suspects ports = {0};
        for (unsigned k = 0; host->is_plain && k < host->located; k++)
            if (is_open_vacancy(check, host->ports[k]))
                suspect(check, &ports, (struct suspect){.port = host->ports[k]});
        suspects_sort(&ports);
        if (ports.list.count)
            report_host(check, host, (struct group){ports.list.items, ports.list.count});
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
