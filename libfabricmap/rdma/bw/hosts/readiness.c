/* Adapters that cannot be tested. The other hosts show whether that is a fault. */
#include "rdma/bw/hosts/cluster.h"

#include "rdma/bw/labels.h"

#include <private/patterns.h>
#include <string.h>

/* A port that is spare has never had a link, or is an Ethernet port that nobody has set up. */
static bool should_be_up(const struct cluster *cluster, const struct adapter *adapter)
{
    const struct offer *offer = &adapter->facts.offer;
    const struct rail *rail = adapter->rail;
    return cluster->options.test.device || 2 * rail->members.count >= rail->adapters.count ||
           (!offer->ethernet && (adapter->facts.had_link || offer->state > FM_PORT_DOWN));
}

static void judge_rail(struct cluster *cluster, const struct rail *rail)
{
    struct fm_findings *findings = cluster->findings;
    size_t spare = 0;
    FOR_EACH_POINTER (adapter, rail->adapters) {
        if (adapter_is_up(adapter))
            continue;
        if (!should_be_up(cluster, adapter)) {
            spare++;
            continue;
        }
        fm_findings_add(findings, "port-down", FM_SEVERITY_ERROR, "%s %s",
                        adapter_label(adapter).text, offer_trouble(&adapter->facts.offer));
        fm_findings_advise(findings, "Run 'fabricmap local' there, and check its cable.");
        adapter_mark(cluster, adapter);
    }
    if (!spare)
        return;
    fm_findings_add(findings, "rail-unused", FM_SEVERITY_INFO,
                    "%s is down or has no address on %zu of %zu hosts, and was not tested there",
                    rail->name.text, spare, rail->adapters.count);
    fm_findings_advise(findings, "If it should be up, name it with -d.");
}

static bool has_device_like(const struct host *host, const struct rail *rail)
{
    struct fm_label name = adapter_device_label(rail->adapters.items[0]);
    FOR_EACH_ITEM (adapter, host->adapters)
        if (adapter->rail == rail || strcmp(adapter_device_label(adapter).text, name.text) == 0)
            return true;
    return false;
}

static bool is_common(const struct cluster *cluster, const struct rail *rail)
{
    return 2 * rail->members.count >= cluster->progress.hosts_started;
}

/* A host that has under half of the common rails is of another kind, and lacks nothing. */
static void judge_missing(struct cluster *cluster, const struct host *host)
{
    size_t has = 0, lacks = 0;
    struct fm_label names = {""};
    FOR_EACH_POINTER (rail, cluster->rails) {
        if (!is_common(cluster, rail))
            continue;
        if (has_device_like(host, rail))
            has++;
        else
            names = fm_label_format("%s%s%s", names.text, lacks++ ? ", " : "", rail->name.text);
    }
    if (!lacks || has < lacks)
        return;
    fm_findings_add(cluster->findings, "adapter-missing", FM_SEVERITY_ERROR,
                    "%s lacks %s, which the hosts like it have", host->name, names.text);
    fm_findings_advise(cluster->findings, "Run 'fabricmap local' and lspci there. The names of the "
                                          "adapters after a lost one may have moved up.");
    fm_findings_at(cluster->findings, host->name, 0, 0, FM_UNKNOWN);
}

static bool has_any_up(const struct host *host)
{
    FOR_EACH_ITEM (adapter, host->adapters)
        if (adapter_is_up(adapter))
            return true;
    return false;
}

static bool has_fault_already(const struct cluster *cluster, const struct host *host)
{
    FOR_EACH_ITEM (adapter, host->adapters)
        if (should_be_up(cluster, adapter))
            return true;
    return false;
}

static void judge_host(struct cluster *cluster, const struct host *host)
{
    if (has_any_up(host) || has_fault_already(cluster, host)) {
        judge_missing(cluster, host);
        return;
    }
    const char *why = *host->hello.problem   ? host->hello.problem
                      : host->adapters.count ? "none of its ports is up"
                                             : "none fits the options";
    fm_findings_add(cluster->findings, "no-device", FM_SEVERITY_ERROR,
                    "%s has no adapter to test: %s", host->name, why);
    fm_findings_advise(cluster->findings, "'fabricmap local' there shows what it has.");
    fm_findings_at(cluster->findings, host->name, 0, 0, FM_UNKNOWN);
}

static bool any_host_has(const struct cluster *cluster, const char *pattern)
{
    FOR_EACH_ITEM (host, cluster->hosts)
        FOR_EACH_ITEM (adapter, host->adapters)
            if (pattern_matches(pattern, adapter->facts.offer.device))
                return true;
    return false;
}

static void note_spared_ethernet(const struct cluster *cluster)
{
    size_t count = cluster->ethernet_spared;
    if (!count)
        return;
    fm_findings_add(cluster->findings, "rail-unused", FM_SEVERITY_INFO,
                    "%zu Ethernet port%s not tested, on hosts that also have InfiniBand", count,
                    count == 1 ? " was" : "s were");
    fm_findings_advise(cluster->findings, "To test an Ethernet port, name its adapter with -d.");
}

void readiness_judge(struct cluster *cluster)
{
    note_spared_ethernet(cluster);
    FOR_EACH_ITEM (host, cluster->hosts)
        if (host->state == HOST_READY)
            judge_host(cluster, host);
    FOR_EACH_POINTER (rail, cluster->rails)
        judge_rail(cluster, rail);
    for (const char *list = cluster->options.test.device; list && cluster->rails.count;) {
        struct fm_label pattern = pattern_next(&list);
        if (any_host_has(cluster, pattern.text))
            continue;
        fm_findings_add(cluster->findings, "no-device", FM_SEVERITY_ERROR,
                        "no host has an adapter called %s", pattern.text);
        fm_findings_advise(cluster->findings, "Check the names that -d was given.");
    }
}
