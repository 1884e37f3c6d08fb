#include "rdma/bw/server/admission.h"

#include <private/labels.h>

#include <net/if.h>
#include <string.h>

#define PRIVATE_SUBNETS                                                                            \
    "10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,169.254.0.0/16,127.0.0.0/8,fc00::/7,fe80::/10,::1"

enum { IPV4_BITS = 32, IPV6_BITS = 128 };

/* IPv4 addresses are mapped into IPv6, as a socket that serves both gives them. */
struct subnet {
    struct in6_addr address;
    unsigned bits;
    bool is_any;
};

static struct in6_addr widen(const union ip_address *address)
{
    if (address->any.sa_family == AF_INET6)
        return address->v6.sin6_addr;
    return (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xffff), address->v4.sin_addr.s_addr}};
}

static bool subnet_has(const struct subnet *subnet, const struct in6_addr *address)
{
    if (IN6_IS_ADDR_V4MAPPED(&subnet->address) != IN6_IS_ADDR_V4MAPPED(address))
        return subnet->is_any;
    for (unsigned bit = 0; bit < subnet->bits; bit++)
        if ((subnet->address.s6_addr[bit / 8] ^ address->s6_addr[bit / 8]) & 0x80 >> bit % 8)
            return false;
    return true;
}

static struct fm_label next_item(const char **list)
{
    *list += strspn(*list, " ");
    return take_item(list);
}

static bool subnet_parse(struct fm_label item, struct subnet *subnet)
{
    *subnet = (struct subnet){.is_any = strcmp(item.text, "any") == 0};
    if (subnet->is_any)
        return true;
    char *length = item.text;
    union ip_address address;
    if (!ip_parse(strsep(&length, "/"), "", 0, &address))
        return false;
    uint64_t all = address.any.sa_family == AF_INET ? IPV4_BITS : IPV6_BITS, bits = all;
    if (length && !fm_number_parse(length, 10, 0, all, &bits))
        return false;
    subnet->address = widen(&address);
    subnet->bits = (unsigned)(IPV6_BITS - all + bits);
    return true;
}

bool admission_check_list(const char *allow, struct fm_error *error)
{
    while (allow) {
        struct fm_label item = next_item(&allow);
        if (!subnet_parse(item, &(struct subnet){0}))
            return fm_fail(error, FM_ERROR_INPUT,
                           "cannot allow '%s': give an address, a subnet such as 192.0.2.0/24, "
                           "or 'any'",
                           item.text);
    }
    return true;
}

static bool list_has(const char *list, const struct in6_addr *address)
{
    for (struct subnet subnet; list;)
        if (subnet_parse(next_item(&list), &subnet) && subnet_has(&subnet, address))
            return true;
    return false;
}

static bool interface_has(const struct ifaddrs *interface, const struct in6_addr *address)
{
    const union ip_address *own = (const void *)interface->ifa_addr;
    const union ip_address *mask = (const void *)interface->ifa_netmask;
    if (!own || !mask || !(interface->ifa_flags & IFF_UP) || !*ip_label(own).text)
        return false;
    struct subnet subnet = {widen(own), IPV6_BITS, false};
    struct in6_addr ones = widen(mask);
    for (size_t word = own->any.sa_family == AF_INET ? 3 : 0; word < 4; word++)
        subnet.bits -= __builtin_popcount(~ones.s6_addr32[word]);
    return subnet_has(&subnet, address);
}

bool admission_allows(const union ip_address *client, const struct ifaddrs *interfaces,
                      const char *allow)
{
    if (client->any.sa_family == AF_UNIX)
        return true;
    struct in6_addr address = widen(client);
    for (; interfaces; interfaces = interfaces->ifa_next)
        if (interface_has(interfaces, &address))
            return true;
    return list_has(PRIVATE_SUBNETS, &address) || list_has(allow, &address);
}
