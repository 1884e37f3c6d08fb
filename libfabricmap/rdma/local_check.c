/* Rules about devices and the host: PCIe, firmware, verbs and locked memory. */
#include "rdma/local_host.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define ENOUGH_LOCKED_MEMORY (UINT64_C(1) << 30)

static void place(const struct fm_host_device *device, struct fm_findings *findings)
{
    fm_findings_at(findings, device->name, device->guid, 0, FM_UNKNOWN);
}

/* The device for an XDR port's planes has no PCIe link, firmware or verbs of its own. */
static bool carries_data(const struct fm_host_device *device)
{
    return !device->ports ||
           (device->ports->role != FM_ROLE_PLANE && device->ports->role != FM_ROLE_NVLINK);
}

/* The "0000:3b" of "0000:3b:00.1". */
static struct fm_label bus_of(const struct fm_host_device *device)
{
    const char *last_colon = strrchr(device->pci_address, ':');
    int length = last_colon ? (int)(last_colon - device->pci_address) : 0;
    return fm_label_format("%.*s", length, device->pci_address);
}

/* A Socket Direct adapter reaches one port through two PCIe links, as devices on two buses. */
static double second_link_gbps(const struct fm_host *host, const struct fm_host_device *device)
{
    for (const struct fm_host_device *other = host->devices; other; other = other->next)
        if (device->system_guid && other->system_guid == device->system_guid &&
            !other->physical_function && device->pci_address && other->pci_address &&
            strcmp(bus_of(device).text, bus_of(other).text) != 0)
            return fm_pcie_gbps(other->pcie);
    return 0;
}

static const struct fm_host_port *fastest_port(const struct fm_host_device *device)
{
    const struct fm_host_port *fastest = device->ports;
    for (const struct fm_host_port *port = fastest; port; port = port->next)
        fastest = port->gbps > fastest->gbps ? port : fastest;
    return fastest;
}

static void check_pcie(const struct fm_host *host, const struct fm_host_device *device,
                       struct fm_findings *findings)
{
    const struct fm_host_port *port = fastest_port(device);
    double gbps = fm_pcie_gbps(device->pcie);
    bool below_best = gbps < fm_pcie_gbps(device->pcie_max);
    bool too_slow = port && gbps + (below_best ? 0 : second_link_gbps(host, device)) < port->gbps;
    if (!too_slow && !below_best)
        return;
    fm_findings_add(findings, too_slow ? "pcie-slow" : "pcie-degraded",
                    too_slow ? FM_SEVERITY_WARNING : FM_SEVERITY_INFO,
                    "the PCIe link of %s, %s, carries %.0f Gb/s", device->name,
                    host_pcie_label(device->pcie).text, gbps);
    if (too_slow)
        fm_findings_append(findings, ", but its port runs at %.0f Gb/s", port->gbps);
    if (below_best)
        fm_findings_append(findings, "; the adapter can do %s",
                           host_pcie_label(device->pcie_max).text);
    fm_findings_advise(findings, "%s",
                       below_best ? "Check what the slot can do and how the BIOS sets it, then "
                                    "reseat the adapter or move it to another slot."
                                  : "This is the adapter's own limit. If it has a second PCIe "
                                    "card (Socket Direct), check that that one is fitted.");
    place(device, findings);
}

static void check_pcie_links(const struct fm_host *host, struct fm_findings *findings)
{
    const struct fm_host_device *unknown = NULL;
    size_t unknown_count = 0;
    for (const struct fm_host_device *device = host->devices; device; device = device->next) {
        if (device->physical_function || !carries_data(device))
            continue;
        if (device->pcie.lanes)
            check_pcie(host, device, findings);
        else if (unknown_count++ == 0)
            unknown = device;
    }
    if (unknown)
        fm_findings_skip(findings, "pcie", "sysfs shows no PCIe link for %s%s", unknown->name,
                         unknown_count > 1 ? " and others" : "");
}

/* Versions compare only within one board ID. */
static bool shares_firmware(const struct fm_host_device *a, const struct fm_host_device *b)
{
    return a->firmware && b->firmware && !a->physical_function && !b->physical_function &&
           carries_data(a) && carries_data(b) && host_same_model(a, b);
}

static void check_firmware(const struct fm_host *host, const struct fm_host_device *first,
                           struct fm_findings *findings)
{
    for (const struct fm_host_device *earlier = host->devices; earlier != first;
         earlier = earlier->next)
        if (shares_firmware(first, earlier))
            return;
    const char *newest = first->firmware;
    for (const struct fm_host_device *device = first; device; device = device->next)
        if (shares_firmware(first, device) && fm_name_compare(device->firmware, newest) > 0)
            newest = device->firmware;
    size_t older = 0;
    for (const struct fm_host_device *device = first; device; device = device->next) {
        if (!shares_firmware(first, device) || fm_name_compare(device->firmware, newest) == 0)
            continue;
        if (older++ == 0)
            fm_findings_add(findings, "mixed-firmware", FM_SEVERITY_WARNING,
                            "adapters of one model have firmware up to %s, but", newest);
        fm_findings_append(findings, "%s %s has %s", older > 1 ? "," : "", device->name,
                           device->firmware);
        place(device, findings);
    }
    if (older)
        fm_findings_advise(findings, "Flash one version on all of them, and reset or reboot.");
}

static bool has_access(const struct fm_host_device *device, enum fm_verbs_access access)
{
    return device->verbs == access && carries_data(device);
}

static void check_verbs(const struct fm_host *host, enum fm_verbs_access access,
                        struct fm_findings *findings)
{
    const struct fm_host_device *first = host->devices;
    while (first && !has_access(first, access))
        first = first->next;
    if (!first)
        return;
    /* A host may use its adapters from the kernel only, as a file server does. */
    fm_findings_add(findings, "verbs-unusable",
                    access == FM_VERBS_ABSENT ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING,
                    "programs cannot open %s", first->name);
    size_t count = 0;
    for (const struct fm_host_device *device = first; device; device = device->next) {
        count += has_access(device, access);
        if (has_access(device, access))
            place(device, findings);
    }
    if (count > 1)
        fm_findings_append(findings, " and %zu more", count - 1);
    if (access == FM_VERBS_ABSENT) {
        fm_findings_append(findings, ": the kernel offers no verbs device, so the MTU is unknown");
        fm_findings_advise(findings, "On real hardware, load the module ib_uverbs.");
    } else if (access == FM_VERBS_NOT_FOUND) {
        fm_findings_append(findings, ": libibverbs does not list it");
        fm_findings_advise(findings, "Install its provider (ibverbs-providers on Debian), and "
                                     "check that /dev/infiniband is there, also in a container.");
    } else {
        /* libibverbs says ENOENT for a file that it may not open, too. */
        fm_findings_append(findings, ": %s",
                           first->verbs_error == ENOENT
                               ? "its device file is missing or not permitted"
                               : strerror(first->verbs_error));
        fm_findings_advise(findings, "Check the permissions of /dev/infiniband/uverbs*.");
    }
}

static void check_locked_memory(const struct fm_host *host, struct fm_findings *findings)
{
    if (host->locked_memory >= ENOUGH_LOCKED_MEMORY)
        return;
    bool exempt = geteuid() == 0;
    fm_findings_add(findings, "memlock-low", exempt ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING,
                    "the locked-memory limit is %" PRIu64
                    " KiB, so %s cannot register large buffers",
                    host->locked_memory / 1024, exempt ? "users other than root" : "programs");
    fm_findings_advise(findings, "Set memlock to unlimited in /etc/security/limits.conf, and "
                                 "LimitMEMLOCK=infinity for services such as slurmd.");
}

void fm_host_check(const struct fm_host *host, struct fm_findings *findings)
{
    for (size_t i = 0; i < host->unread.count; i++)
        fm_findings_add_unread(findings, "%s", host->unread.items[i]);
    host_check_ports(host, findings);
    host_check_rates(host, findings);
    check_pcie_links(host, findings);
    for (const struct fm_host_device *device = host->devices; device; device = device->next)
        check_firmware(host, device, findings);
    if (host->is_copy) {
        fm_findings_skip(findings, "verbs", "a copy of sysfs cannot be opened");
        fm_findings_skip(findings, "memlock", "a copy of sysfs has no limits");
        return;
    }
    check_verbs(host, FM_VERBS_REFUSED, findings);
    check_verbs(host, FM_VERBS_NOT_FOUND, findings);
    check_verbs(host, FM_VERBS_ABSENT, findings);
    check_locked_memory(host, findings);
}
