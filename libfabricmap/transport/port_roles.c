#include <private/port_roles.h>

#include "base/memory.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NVIDIA marks at least one PCI function of the adapter that manages NVLink so, in its VPD. */
#define NVLINK_MARK "SMDL=SW_MNG"

enum { NVLINK_FUNCTIONS = 4, NVLINK_GBPS = 100, LONGEST_FILE = 4096, GID_PREFIX_BYTES = 8 };

enum vpd { VPD_PLAIN, VPD_MARKED, VPD_WITHHELD };

struct entry {
    struct port_role port;
    struct fm_label adapter; /* the same for all functions of one; empty if unknown */
    enum vpd vpd;
};

struct listing {
    const char *sysfs;
    ARRAY(struct entry) entries;
};

struct contents {
    char bytes[LONGEST_FILE];
    ssize_t length; /* -1 if the file could not be read, with the cause in errno */
};

/* With open, which is what ibsim's preload redirects. A copied tree may even hold a pipe. */
static struct contents device_file(const struct listing *listing, const struct port_role *port,
                                   const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/class/infiniband/%s/%s", listing->sysfs, port->device, name);
    struct contents contents = {.length = -1};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        contents.length = read(file, contents.bytes, sizeof contents.bytes - 1);
        close(file);
    }
    return contents;
}

static struct fm_label port_file(const struct listing *listing, const struct port_role *port,
                                 const char *name)
{
    struct contents file =
        device_file(listing, port, fm_label_format("ports/%u/%s", port->number, name).text);
    return fm_label_format("%.*s", (int)strcspn(file.bytes, "\r\n"), file.bytes);
}

/* Its PCI address without the function; failing that, its system image GUID. */
static struct fm_label adapter_of(const struct listing *listing, const struct port_role *port)
{
    struct contents uevent = device_file(listing, port, "device/uevent");
    const char *slot = strstr(uevent.bytes, "PCI_SLOT_NAME=");
    if (slot)
        return fm_label_format("%.*s", (int)strcspn(slot, ".\n"), slot);
    return fm_label_format("%s", device_file(listing, port, "sys_image_guid").bytes);
}

static enum vpd read_vpd(const struct listing *listing, const struct port_role *port)
{
    /* The adapter hands VPD over four bytes at a time, so spare those that are too fast to fit. */
    if (strtoul(port_file(listing, port, "rate").text, NULL, 10) > NVLINK_GBPS)
        return VPD_PLAIN;
    struct contents vpd = device_file(listing, port, "device/vpd");
    if (vpd.length < 0)
        return errno == EACCES || errno == EPERM ? VPD_WITHHELD : VPD_PLAIN;
    return memmem(vpd.bytes, vpd.length, NVLINK_MARK, strlen(NVLINK_MARK)) ? VPD_MARKED : VPD_PLAIN;
}

static void describe(const struct listing *listing, struct entry *entry)
{
    struct port_role *port = &entry->port;
    struct fm_label layer = port_file(listing, port, "link_layer");
    port->role = FM_ROLE_FABRIC;
    port->ethernet = strcmp(layer.text, "Ethernet") == 0;
    if (port->ethernet)
        return;
    port->link_up = strtoul(port_file(listing, port, "state").text, NULL, 10) > FM_PORT_DOWN;
    /* A device may have been renamed, so its driver counts too. */
    if (strncmp(port->device, "hfi1_", strlen("hfi1_")) == 0 ||
        strstr(device_file(listing, port, "device/uevent").bytes, "DRIVER=hfi1\n")) {
        port->role = FM_ROLE_OMNI_PATH;
        return;
    }
    struct in6_addr gid;
    if (inet_pton(AF_INET6, port_file(listing, port, "gids/0").text, &gid) == 1)
        port->guid = fm_field_get(gid.s6_addr, FM_FIELD(GID_PREFIX_BYTES, 0, 64));
    if (strtoul(port_file(listing, port, "cap_mask").text, NULL, 16) & FM_PORT_CAP_SM_DISABLED)
        port->role = FM_ROLE_NO_SMPS;
    if (device_file(listing, port, "device/physfn/uevent").length < 0) {
        entry->adapter = adapter_of(listing, port);
        entry->vpd = read_vpd(listing, port);
    }
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return fm_name_compare((*a)->d_name, (*b)->d_name);
}

static bool list(struct listing *listing, const char *folder, const char *device,
                 bool (*add)(struct listing *listing, const char *device, const char *name))
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/class/infiniband%s", listing->sysfs, folder);
    struct dirent **names = NULL;
    int count = scandir(path, &names, NULL, by_name);
    bool ok = count >= 0 || errno != ENOMEM;
    for (int i = 0; i < count; i++) {
        ok = ok && (names[i]->d_name[0] == '.' || add(listing, device, names[i]->d_name));
        free(names[i]);
    }
    free(names);
    return ok;
}

static bool add_port(struct listing *listing, const char *device, const char *name)
{
    uint64_t number;
    if (!fm_number_parse(name, 10, 0, INT32_MAX, &number))
        return true;
    struct entry entry = {.port.number = (unsigned)number};
    snprintf(entry.port.device, sizeof entry.port.device, "%s", device);
    describe(listing, &entry);
    return ARRAY_PUSH(listing->entries, entry);
}

static bool add_device(struct listing *listing, const char *unused, const char *name)
{
    (void)unused;
    return list(listing, fm_label_format("/%s/ports", name).text, name, add_port);
}

/*
 * Only root may read VPD. For others, the shape tells: an adapter for cables has at most two
 * InfiniBand functions in one PCI slot, and this one has four.
 */
static bool manages_nvlink(const struct listing *listing, const struct entry *entry)
{
    bool marked = entry->vpd == VPD_MARKED;
    size_t withheld = 0;
    for (size_t i = 0; *entry->adapter.text && i < listing->entries.count; i++) {
        const struct entry *other = &listing->entries.items[i];
        if (strcmp(other->adapter.text, entry->adapter.text) != 0)
            continue;
        marked |= other->vpd == VPD_MARKED;
        withheld += other->vpd == VPD_WITHHELD && other->port.number == 1;
    }
    return marked || withheld == NVLINK_FUNCTIONS;
}

/* An XDR port has one device without SMPs, and a second with the same GUID for its planes. */
static void find_planes(const struct listing *listing, struct port_role *ports, size_t whole)
{
    const struct entry *entries = listing->entries.items;
    for (size_t i = 0; ports[whole].guid && i < listing->entries.count; i++) {
        if (entries[i].port.role != FM_ROLE_FABRIC || ports[i].guid != ports[whole].guid)
            continue;
        ports[i].role = FM_ROLE_PLANE;
        ports[i].whole = &ports[whole];
        ports[whole].role = FM_ROLE_FABRIC;
    }
}

bool port_roles_read(const char *sysfs, struct port_roles *roles)
{
    struct listing listing = {.sysfs = sysfs};
    *roles = (struct port_roles){0};
    if (list(&listing, "", NULL, add_device))
        roles->items = calloc(listing.entries.count + 1, sizeof *roles->items);
    roles->count = roles->items ? listing.entries.count : 0;
    for (size_t i = 0; i < roles->count; i++) {
        roles->items[i] = listing.entries.items[i].port;
        if (manages_nvlink(&listing, &listing.entries.items[i]))
            roles->items[i].role = FM_ROLE_NVLINK;
    }
    for (size_t i = 0; i < roles->count; i++)
        if (roles->items[i].role == FM_ROLE_NO_SMPS)
            find_planes(&listing, roles->items, i);
    free(listing.entries.items);
    return roles->items != NULL;
}

const struct port_role *port_roles_find(const struct port_roles *roles, const char *device,
                                        unsigned number)
{
    static const struct port_role ordinary = {.role = FM_ROLE_FABRIC};
    for (size_t i = 0; i < roles->count; i++)
        if (roles->items[i].number == number && strcmp(roles->items[i].device, device) == 0)
            return &roles->items[i];
    return &ordinary;
}
