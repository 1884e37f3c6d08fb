#include "rdma/bw/labels.h"

#include <private/labels.h>

#include <inttypes.h>

struct fm_label size_label(uint64_t bytes)
{
    if (bytes && bytes % MIB == 0)
        return fm_label_format("%" PRIu64 " MiB", bytes / MIB);
    if (bytes && bytes % KIB == 0)
        return fm_label_format("%" PRIu64 " KiB", bytes / KIB);
    return count_label(bytes, "byte");
}

struct fm_label gbps_label(double gbps)
{
    return gbps < 1 ? fm_label_format("%.2f Mb/s", gbps * 1e3) : fm_label_format("%.2f Gb/s", gbps);
}

struct fm_label offer_label(const struct offer *offer)
{
    if (!offer->ethernet)
        return fm_label_format("%s port %u, LID %u", offer->device, offer->port, offer->lid);
    return fm_label_format("%s port %u, GID %u (%s, RoCE v%d)", offer->device, offer->port,
                           offer->gid_index, offer->ip, offer->roce_v2 ? 2 : 1);
}

const char *offer_trouble(const struct offer *offer)
{
    if (offer_awaits_manager(offer))
        return "waits for a subnet manager";
    return offer->state == FM_PORT_ACTIVE ? "has no address" : "is down";
}

const char *side_name(enum side side)
{
    return side == CLIENT ? "client" : "server";
}
