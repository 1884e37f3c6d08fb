/* The devices in sysfs. */
#include "rdma/local_host.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

double fm_pcie_gbps(struct fm_pcie_link link)
{
    /* The line code: 8b/10b up to generation 2, 128b/130b up to 5, then flits. */
    double share = link.gigatransfers < 8    ? 0.8
                   : link.gigatransfers < 64 ? 128.0 / 130
                                             : 242.0 / 256;
    return link.gigatransfers * link.lanes * share;
}

/* "0002:c903:0010:0010" */
static uint64_t read_guid(const struct sysfs_folder *folder, const char *name)
{
    struct fm_label text = sysfs_line(folder, name, SYSFS_OPTIONAL);
    for (char *colon; (colon = strchr(text.text, ':'));)
        memmove(colon, colon + 1, strlen(colon));
    uint64_t guid = 0;
    return fm_number_parse(text.text, 16, 0, UINT64_MAX, &guid) ? guid : 0;
}

/* A link that the kernel cannot see, as in a virtual machine, has an "Unknown" speed. */
static struct fm_pcie_link read_pcie(const struct sysfs_folder *pci, const char *which)
{
    enum { MAX_LANES = 32 };
    struct fm_label speed = fm_label_format("%s_link_speed", which);
    struct fm_label width = fm_label_format("%s_link_width", which);
    double gigatransfers = host_decimal(sysfs_line(pci, speed.text, SYSFS_OPTIONAL).text);
    int32_t lanes = sysfs_number(pci, width.text, SYSFS_OPTIONAL);
    if (gigatransfers <= 0 || lanes <= 0 || lanes > MAX_LANES)
        return (struct fm_pcie_link){0};
    return (struct fm_pcie_link){gigatransfers, (unsigned)lanes};
}

static void read_pci(struct fm_host_device *device, const struct sysfs_folder *folder)
{
    struct sysfs_folder pci = sysfs_enter(folder, "device");
    struct sysfs_folder physical = sysfs_enter(&pci, "physfn");
    device->pci_address = sysfs_uevent(&pci, "PCI_SLOT_NAME");
    device->physical_function = sysfs_uevent(&physical, "PCI_SLOT_NAME");
    device->driver = sysfs_uevent(&pci, "DRIVER");
    device->driver_version = sysfs_text(&pci, "driver/module/version");
    device->numa_node = sysfs_number(&pci, "numa_node", SYSFS_OPTIONAL);
    device->pcie = read_pcie(device->physical_function ? &physical : &pci, "current");
    device->pcie_max = read_pcie(device->physical_function ? &physical : &pci, "max");
}

/* port is NULL to ask about any port. */
static bool selects(const char *choice, const char *device, const char *port)
{
    size_t length = strlen(device);
    if (strncmp(choice, device, length) != 0)
        return false;
    return !choice[length] ||
           (choice[length] == ':' && (!port || strcmp(choice + length + 1, port) == 0));
}

static bool is_named(const struct fm_host *host, const char *device, const char *port)
{
    const char *const *choice = host->options.only;
    while (*choice && !selects(*choice, device, port))
        choice++;
    return *choice != NULL;
}

/* The planes of a port come with it. */
static bool is_wanted(const struct fm_host *host, const char *device, const char *port)
{
    if (!host_names_ports(host) || is_named(host, device, port))
        return true;
    for (size_t i = 0; i < host->roles.count; i++) {
        const struct port_role *each = &host->roles.items[i];
        if (each->whole && strcmp(each->device, device) == 0 &&
            is_named(host, each->whole->device, fm_label_format("%u", each->whole->number).text))
            return true;
    }
    return false;
}

struct port_list {
    const struct fm_host_device *device;
    const struct sysfs_folder *folder;
    const struct fm_host_port **end;
};

static void add_port(const struct sysfs_folder *entry, const char *name, void *user)
{
    struct port_list *list = user;
    uint64_t number = 0;
    if (!fm_number_parse(name, 10, 0, INT32_MAX, &number) ||
        !is_wanted(entry->host, list->device->name, name))
        return;
    struct fm_host_port *port = host_read_port(list->device, list->folder, (unsigned)number);
    if (port) {
        *list->end = port;
        list->end = &port->next;
    }
}

static void add_device(const struct sysfs_folder *folder, const char *name, void *user)
{
    const struct fm_host_device ***end = user;
    struct fm_host *host = folder->host;
    struct fm_host_device *device =
        is_wanted(host, name, NULL) ? host_alloc(host, sizeof *device) : NULL;
    if (device)
        device->name = host_keep(host, name);
    if (!device || !device->name)
        return;
    size_t failures = host->unread.count;
    struct sysfs_folder ports = sysfs_enter(folder, "ports");
    sysfs_list(&ports, SYSFS_REQUIRED, add_port,
               &(struct port_list){device, folder, &device->ports});
    if (!device->ports && failures == host->unread.count)
        sysfs_unreadable(&ports, "", "it lists no port");
    device->description = sysfs_text(folder, "node_desc");
    device->model = sysfs_text(folder, "hca_type");
    device->board_id = sysfs_text(folder, "board_id");
    device->firmware = sysfs_text(folder, "fw_ver");
    device->guid = read_guid(folder, "node_guid");
    device->system_guid = read_guid(folder, "sys_image_guid");
    read_pci(device, folder);
    **end = device;
    *end = &device->next;
}

static bool read_host(struct fm_host *host, struct fm_error *error)
{
    struct sysfs_folder root = sysfs_root(host);
    if (host->is_copy && access(sysfs_enter(&root, "class").path, X_OK) != 0)
        return fm_fail_errno(error, FM_ERROR_INPUT, errno,
                             "%s is no copy of /sys: cannot enter its folder 'class'", host->sysfs);
    if (!port_roles_read(host->sysfs, &host->roles))
        return fm_fail_memory(error);
    const struct fm_host_device **end = &host->devices;
    struct sysfs_folder devices = sysfs_enter(&root, "class/infiniband");
    sysfs_list(&devices, SYSFS_OPTIONAL, add_device, &end);
    if (!host->devices && host->unread.count)
        return fm_fail(error, FM_ERROR_LOCAL, "cannot read %s", host->unread.items[0]);
    for (const char *const *choice = host->options.only; choice && *choice; choice++)
        if (!host->options.report_missing && !host_has(host, *choice))
            return fm_fail(error, FM_ERROR_INPUT,
                           "this host has no device or port '%s'; 'fabricmap local' lists them",
                           *choice);
    host_tally_ports(host);
    if (host->options.read_counters)
        host_read_counters(host);
    if (host->devices && !host->is_copy && !host->options.skip_verbs)
        host_ask_verbs(host);
    struct rlimit limit;
    if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0)
        return fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot read the locked-memory limit");
    host->locked_memory = limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX : limit.rlim_cur;
    return !host->out_of_memory || fm_fail_memory(error);
}

struct fm_host *fm_host_read(const struct fm_host_options *options, struct fm_error *error)
{
    struct fm_host *host = calloc(1, sizeof *host);
    if (!host) {
        fm_fail_memory(error);
        return NULL;
    }
    sized_copy(&host->options, sizeof host->options, options);
    host->sysfs = host->options.sysfs ? host->options.sysfs : "/sys";
    host->is_copy = host->options.sysfs != NULL;
    if (read_host(host, error))
        return host;
    fm_host_free(host);
    return NULL;
}

void fm_host_free(struct fm_host *host)
{
    if (!host)
        return;
    arena_free(&host->arena);
    free(host->roles.items);
    free(host->unread.items);
    free(host);
}

const struct fm_host_device *fm_host_devices(const struct fm_host *host)
{
    return host->devices;
}
