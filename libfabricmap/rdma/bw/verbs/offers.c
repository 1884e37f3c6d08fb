#include "rdma/bw/verbs/offers.h"

#include "rdma/bw/control/ip.h"
#include "rdma/local_host.h"

#include <private/labels.h>

#include <math.h>
#include <net/if_arp.h>
#include <netpacket/packet.h>
#include <string.h>
#include <sys/param.h>

enum { IPOIB_ADDRESS_BYTES = 20 };

struct listing {
    const struct fm_bw_options *options;
    const char *control_ip;
    const struct ifaddrs *interfaces;
    struct offers *offers;
};

bool offer_is_usable(const struct offer *offer)
{
    return offer->state == FM_PORT_ACTIVE && *offer->gid && offer->mtu >= 256;
}

bool offer_has_routable_ip(const struct offer *offer)
{
    union ip_address address;
    return ip_parse(offer->ip, "", 0, &address) &&
           (address.any.sa_family == AF_INET || !IN6_IS_ADDR_LINKLOCAL(&address.v6.sin6_addr));
}

bool offers_usable(const struct offers *offers)
{
    for (size_t i = 0; i < offers->count; i++)
        if (offer_is_usable(&offers->items[i]) && !offers->items[i].excluded)
            return true;
    return false;
}

/* An IPoIB hardware address ends with the port's GUID. */
static bool is_ipoib_of(const struct ifaddrs *interface, uint64_t port_guid)
{
    const struct sockaddr_ll *link = (const void *)interface->ifa_addr;
    if (!link || link->sll_family != AF_PACKET || link->sll_hatype != ARPHRD_INFINIBAND ||
        link->sll_halen != IPOIB_ADDRESS_BYTES)
        return false;
    /* glibc allocates more than sll_addr declares. */
    const char *address = (const char *)link + offsetof(struct sockaddr_ll, sll_addr);
    uint64_t guid = htobe64(port_guid);
    return memcmp(address + IPOIB_ADDRESS_BYTES - sizeof guid, &guid, sizeof guid) == 0;
}

static void take_ip_of(const struct listing *listing, const char *netdev, struct offer *offer)
{
    for (const struct ifaddrs *each = listing->interfaces; each; each = each->ifa_next) {
        if (!each->ifa_addr || strcmp(each->ifa_name, netdev) != 0)
            continue;
        struct fm_label ip = ip_label((const void *)each->ifa_addr);
        if (*ip.text && (!*offer->ip || strcmp(ip.text, listing->control_ip) == 0)) {
            COPY_TEXT(offer->ip, ip.text);
            COPY_TEXT(offer->netdev, netdev);
        }
    }
}

static struct offer describe_port(const struct fm_host_port *port)
{
    const struct fm_host_device *device = port->device;
    struct offer offer = {
        .port = port->number,
        .node_guid = device->guid,
        .port_guid = port->guid,
        .state = port->state,
        .ethernet = port->link_layer == FM_LINK_LAYER_ETHERNET,
        .lid = MAX(port->lid, 0),
        .sm_lid = MAX(port->sm_lid, 0),
        .mtu = MAX(port->mtu, 0),
        .mbps = (uint32_t)lround(port->gbps * 1e3),
        .pcie_mbps = (uint32_t)lround(fm_pcie_gbps(device->pcie) * 1e3),
        .numa_node = MAX(device->numa_node, FM_UNKNOWN),
    };
    COPY_TEXT(offer.device, device->name);
    COPY_TEXT(offer.pcie, host_pcie_label(device->pcie).text);
    return offer;
}

/* On a host with more addresses than fit, the ones that matter most take the last places. */
static void add(struct offers *offers, const struct offer *offer, bool named)
{
    if (offers->count < MAX_OFFERS)
        offers->items[offers->count++] = *offer;
    else if (offer->on_route || named)
        offers->items[MAX_OFFERS - 1 - named] = *offer;
}

static void add_gid(const struct listing *listing, const struct fm_host_port *port,
                    const struct fm_host_gid *gid)
{
    struct offer offer = describe_port(port);
    unsigned wanted = listing->options->gid_index;
    offer.gid_index = gid->index;
    offer.pkey_index = listing->options->pkey_index;
    offer.excluded = wanted && wanted != FM_BW_SET(gid->index);
    offer.roce_v2 = gid->type && strcmp(gid->type, "RoCE v2") == 0;
    inet_ntop(AF_INET6, gid->bytes, offer.gid, sizeof offer.gid);
    if (offer.ethernet) {
        COPY_TEXT(offer.ip, ip_label_of_gid(gid->bytes).text);
        COPY_TEXT(offer.netdev, gid->interface ? gid->interface : "");
    }
    for (const struct ifaddrs *each = listing->interfaces; each; each = each->ifa_next)
        if (is_ipoib_of(each, port->guid))
            take_ip_of(listing, each->ifa_name, &offer);
    offer.on_route = *offer.ip && strcmp(offer.ip, listing->control_ip) == 0;
    add(listing->offers, &offer, wanted && !offer.excluded);
}

static void add_port(const struct listing *listing, const struct fm_host_port *port)
{
    if (port->state != FM_PORT_ACTIVE || !port->gids) {
        struct offer offer = describe_port(port);
        add(listing->offers, &offer, false);
        return;
    }
    for (const struct fm_host_gid *gid = port->gids; gid && gid->index <= UINT8_MAX;
         gid = gid->next)
        add_gid(listing, port, gid);
}

static bool explain_none(const struct inventory *inventory, const struct fm_bw_options *options,
                         struct fm_error *error)
{
    struct fm_label names = {""};
    const struct fm_host_device *match = NULL;
    for (const struct fm_host_device *each = inventory->devices; each; each = each->next) {
        label_append(&names, ", ", each->name);
        if (options->device ? strcmp(options->device, each->name) == 0
                            : !match || each->verbs == FM_VERBS_USABLE)
            match = each;
    }
    if (!*names.text)
        return fm_fail(error, FM_ERROR_LOCAL,
                       "this host has no RDMA device; load the adapter's driver, or make a "
                       "software one with 'rdma link add rxe0 type rxe netdev INTERFACE'");
    if (!match)
        return fm_fail(error, FM_ERROR_LOCAL, "no RDMA device is called '%s'; this host has %s",
                       options->device, names.text);
    if (match->verbs != FM_VERBS_USABLE)
        return fm_fail(error, FM_ERROR_LOCAL,
                       "libibverbs cannot open %s; 'fabricmap local' says why", match->name);
    if (!options->port)
        return fm_fail(error, FM_ERROR_LOCAL,
                       "no port of this host leads to a fabric; 'fabricmap local' lists them");
    return fm_fail(error, FM_ERROR_LOCAL, "%s has no port %u; name no port, and one is chosen",
                   options->device ? options->device : "this host", options->port);
}

static bool check_gid_index(const struct offers *offers, const struct fm_bw_options *options,
                            struct fm_error *error)
{
    for (size_t i = 0; i < offers->count && !offers_usable(offers); i++)
        if (offer_is_usable(&offers->items[i]))
            return fm_fail(error, FM_ERROR_LOCAL,
                           "%s port %u has no GID %u; name no GID, and one is chosen",
                           offers->items[i].device, offers->items[i].port, options->gid_index - 1);
    return true;
}

bool offers_list(const struct inventory *inventory, const struct fm_bw_options *options,
                 const char *control_ip, struct offers *offers, struct fm_error *error)
{
    struct listing listing = {options, control_ip, inventory->interfaces, offers};
    offers->count = 0;
    for (const struct fm_host_device *each = inventory->devices; each; each = each->next) {
        if (each->verbs != FM_VERBS_USABLE ||
            (options->device && strcmp(options->device, each->name) != 0))
            continue;
        for (const struct fm_host_port *port = each->ports; port; port = port->next)
            if ((!options->port || options->port == port->number) &&
                (options->device || port->role != FM_ROLE_NVLINK))
                add_port(&listing, port);
    }
    return offers->count ? check_gid_index(offers, options, error)
                         : explain_none(inventory, options, error);
}
