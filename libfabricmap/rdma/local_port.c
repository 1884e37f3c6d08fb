/* One port in sysfs: its state, rate, GIDs and network interface. */
#include "rdma/local_host.h"

#include "rdma/bw/control/ip.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

enum { GID_PREFIX_BYTES = 8, ACTIVE_DEFER = 5 };

bool host_port_is_up(const struct fm_host_port *port)
{
    return port->state > FM_PORT_DOWN;
}

static enum fm_link_layer read_link_layer(const struct sysfs_folder *folder)
{
    size_t failures = folder->host->unread.count;
    struct fm_label text = sysfs_line(folder, "link_layer", SYSFS_OPTIONAL);
    if (strcmp(text.text, "Ethernet") == 0)
        return FM_LINK_LAYER_ETHERNET;
    /* Where there is no such file, as in ibsim, there is no other kind of link. */
    bool absent = !*text.text && failures == folder->host->unread.count;
    return absent || strcmp(text.text, "InfiniBand") == 0 ? FM_LINK_LAYER_INFINIBAND
                                                          : FM_LINK_LAYER_UNKNOWN;
}

static void read_states(struct fm_host_port *port, const struct sysfs_folder *folder)
{
    int32_t state = sysfs_number(folder, "state", SYSFS_REQUIRED);
    if (state >= FM_PORT_DOWN && state <= ACTIVE_DEFER)
        port->state = state == ACTIVE_DEFER ? FM_PORT_ACTIVE : (enum fm_port_state)state;
    else if (state != FM_UNKNOWN)
        sysfs_unreadable(folder, "state", "it holds no known state");
    int32_t physical = sysfs_number(folder, "phys_state", SYSFS_OPTIONAL);
    if (physical >= FM_PHYSICAL_SLEEP && physical <= FM_PHYSICAL_TEST)
        port->physical_state = (enum fm_physical_state)physical;
    /* ibsim leaves the logical state of a disabled port as it was. */
    if (port->state && port->physical_state == FM_PHYSICAL_DISABLED &&
        port->link_layer == FM_LINK_LAYER_INFINIBAND)
        port->state = FM_PORT_DOWN;
}

/* "200 Gb/sec (4X HDR)", "2.5 Gb/sec (1X SDR)" or, from older kernels, "10 Gb/sec (4X)". */
static void read_rate(struct fm_host_port *port, const struct sysfs_folder *folder)
{
    struct fm_label text = sysfs_line(folder, "rate", SYSFS_REQUIRED);
    char *name = strchr(text.text, '(');
    if (name && port->link_layer == FM_LINK_LAYER_INFINIBAND) {
        name[strcspn(name, ")")] = '\0';
        if (fm_rate_parse(name + 1, &port->rate) && !port->rate.speed)
            port->rate.speed = FM_SPEED_SDR;
        port->gbps = fm_rate_data_gbps(port->rate);
    }
    if (port->gbps <= 0 && strstr(text.text, " Gb/sec"))
        port->gbps = host_decimal(text.text);
    if (port->gbps <= 0 && *text.text)
        sysfs_unreadable(folder, "rate", "it holds no rate");
}

static uint64_t guid_in(const uint8_t *gid)
{
    return fm_field_get(gid, FM_FIELD(GID_PREFIX_BYTES, 0, 64));
}

struct gid_list {
    struct fm_host_port *port;
    const struct sysfs_folder *folder;
    const struct fm_host_gid **end;
};

static void describe_roce_gid(struct fm_host_gid *gid, const struct sysfs_folder *folder)
{
    const char *type = sysfs_text(folder, fm_label_format("gid_attrs/types/%u", gid->index).text);
    gid->type = type && strcmp(type, "IB/RoCE v1") == 0 ? "RoCE v1" : type;
    gid->interface = sysfs_text(folder, fm_label_format("gid_attrs/ndevs/%u", gid->index).text);
}

static void read_gid(const struct sysfs_folder *entry, const char *name, void *user)
{
    struct gid_list *list = user;
    struct fm_label file = fm_label_format("gids/%s", name);
    struct fm_label text = sysfs_line(list->folder, file.text, SYSFS_OPTIONAL);
    struct in6_addr address;
    uint64_t index = 0;
    if (!*text.text || !fm_number_parse(name, 10, 0, INT32_MAX, &index))
        return;
    if (inet_pton(AF_INET6, text.text, &address) != 1) {
        sysfs_unreadable(entry, "", "it holds no GID");
        return;
    }
    /* On InfiniBand, an empty slot still has the subnet's prefix. */
    struct fm_host_gid *gid =
        guid_in(address.s6_addr) ? host_alloc(entry->host, sizeof *gid) : NULL;
    if (!gid)
        return;
    gid->index = (unsigned)index;
    memcpy(gid->bytes, address.s6_addr, sizeof gid->bytes);
    if (list->port->link_layer == FM_LINK_LAYER_ETHERNET) {
        gid->address = host_keep(entry->host, ip_label_of_gid(&address).text);
        describe_roce_gid(gid, list->folder);
    } else if (list->port->link_layer == FM_LINK_LAYER_INFINIBAND) {
        gid->type = "IB";
    }
    *list->end = gid;
    list->end = &gid->next;
}

/* A partition's interface, such as ib0.8001, is in the same folder and sorts after its parent. */
static void consider_interface(const struct sysfs_folder *entry, const char *name, void *user)
{
    struct fm_host_port *port = user;
    int32_t index = sysfs_number(entry, "dev_port", SYSFS_OPTIONAL);
    if (index <= 0) /* before Linux 4.20, IPoIB used dev_id */
        index = sysfs_number(entry, "dev_id", SYSFS_OPTIONAL);
    if (!port->interface && (index > 0 ? (unsigned)index : 0) + 1 == port->number) {
        port->interface = host_keep(entry->host, name);
        port->interface_mtu = sysfs_number(entry, "mtu", SYSFS_OPTIONAL);
    }
}

static void find_interface(struct fm_host_port *port, const struct sysfs_folder *device_folder)
{
    port->interface = port->gids ? port->gids->interface : NULL;
    if (port->interface) {
        struct sysfs_folder root = sysfs_root(device_folder->host);
        struct sysfs_folder interface = sysfs_enter(&root, "class/net/%s", port->interface);
        port->interface_mtu = sysfs_number(&interface, "mtu", SYSFS_OPTIONAL);
    } else {
        struct sysfs_folder interfaces = sysfs_enter(device_folder, "device/net");
        sysfs_list(&interfaces, SYSFS_OPTIONAL, consider_interface, port);
    }
}

/* A link that came up has carried the SM's packets, or has gone down again. */
static int8_t read_had_link(const struct fm_host_port *port,
                            const struct sysfs_folder *device_folder,
                            const struct sysfs_folder *folder)
{
    if (host_port_is_up(port))
        return 1;
    if (port->link_layer == FM_LINK_LAYER_ETHERNET && !port->interface)
        return FM_UNKNOWN;
    if (port->link_layer == FM_LINK_LAYER_ETHERNET) {
        struct sysfs_folder interface =
            sysfs_enter(device_folder, "device/net/%s", port->interface);
        int32_t ups = sysfs_number(&interface, "carrier_up_count", SYSFS_OPTIONAL);
        return (int8_t)(ups == FM_UNKNOWN ? FM_UNKNOWN : ups > 0);
    }
    int32_t downs = sysfs_number(folder, "counters/link_downed", SYSFS_OPTIONAL);
    struct fm_label packets = sysfs_line(folder, "counters/port_rcv_packets", SYSFS_OPTIONAL);
    if (downs > 0 || strtoull(packets.text, NULL, 10) > 0)
        return 1;
    return downs == 0 && strcmp(packets.text, "0") == 0 ? 0 : FM_UNKNOWN;
}

static void take_role(struct fm_host_port *port, struct fm_host *host)
{
    const struct port_role *found = port_roles_find(&host->roles, port->device->name, port->number);
    port->role = found->role;
    if (found->role == FM_ROLE_OMNI_PATH)
        port->link_layer = FM_LINK_LAYER_OMNI_PATH;
    if (found->whole)
        port->plane_of = host_keep(
            host, fm_label_format("%s:%u", found->whole->device, found->whole->number).text);
}

struct fm_host_port *host_read_port(const struct fm_host_device *device,
                                    const struct sysfs_folder *device_folder, unsigned number)
{
    struct fm_host_port *port = host_alloc(device_folder->host, sizeof *port);
    if (!port)
        return NULL;
    struct sysfs_folder folder = sysfs_enter(device_folder, "ports/%u", number);
    *port = (struct fm_host_port){.device = device,
                                  .number = number,
                                  .link_layer = read_link_layer(&folder),
                                  .lid = FM_UNKNOWN,
                                  .lmc = FM_UNKNOWN,
                                  .sm_lid = FM_UNKNOWN,
                                  .mtu = FM_UNKNOWN,
                                  .interface_mtu = FM_UNKNOWN};
    take_role(port, folder.host);
    read_states(port, &folder);
    if (host_port_is_up(port))
        read_rate(port, &folder);
    struct sysfs_folder gids = sysfs_enter(&folder, "gids");
    sysfs_list(&gids, SYSFS_OPTIONAL, read_gid, &(struct gid_list){port, &folder, &port->gids});
    find_interface(port, device_folder);
    port->had_link = read_had_link(port, device_folder, &folder);
    if (port->link_layer == FM_LINK_LAYER_INFINIBAND ||
        port->link_layer == FM_LINK_LAYER_OMNI_PATH) {
        port->lid = sysfs_number(&folder, "lid", SYSFS_OPTIONAL);
        port->lmc = sysfs_number(&folder, "lid_mask_count", SYSFS_OPTIONAL);
        port->sm_lid = sysfs_number(&folder, "sm_lid", SYSFS_OPTIONAL);
        port->guid = port->gids && port->gids->index == 0 ? guid_in(port->gids->bytes) : 0;
    }
    return port;
}
