/* Which adapters of different hosts belong together. */
#include "rdma/bw/hosts/cluster.h"
#include "rdma/bw/verbs/offers.h"

#include <private/patterns.h>
#include <stdlib.h>
#include <string.h>

/* With fewer, no third host can tell which of two is at fault. */
enum { SMALLEST_OWN_RAIL = 3 };

bool adapter_is_up(const struct adapter *adapter)
{
    const struct offer *offer = &adapter->facts.offer;
    return offer_is_usable(offer) && (!offer->ethernet || offer_has_routable_ip(offer));
}

struct fm_label adapter_device_label(const struct adapter *adapter)
{
    const struct offer *offer = &adapter->facts.offer;
    return offer->port == 1 ? fm_label_format("%s", offer->device)
                            : fm_label_format("%s port %u", offer->device, offer->port);
}

struct fm_label adapter_label(const struct adapter *adapter)
{
    return fm_label_format("%s %s", adapter->host->name, adapter_device_label(adapter).text);
}

void adapter_mark(const struct cluster *cluster, const struct adapter *adapter)
{
    const struct offer *offer = &adapter->facts.offer;
    fm_findings_at(cluster->findings,
                   fm_label_format("%s %s", adapter->host->name, offer->device).text,
                   offer->node_guid, offer->port_guid, (int)offer->port);
}

struct adapter *host_adapter_on(const struct host *host, const struct rail *rail)
{
    FOR_EACH_ITEM (adapter, host->adapters)
        if (adapter->rail == rail)
            return adapter;
    return NULL;
}

enum likeness { UNLIKE, SAME_LINK_LAYER, SAME_NAME, SAME_MODEL };

static enum likeness likeness_of(const struct adapter *adapter, const struct rail *rail)
{
    if (!rail->adapters.count || host_adapter_on(adapter->host, rail))
        return UNLIKE;
    const struct port_facts *a = &adapter->facts, *b = &rail->adapters.items[0]->facts;
    if (a->offer.ethernet != b->offer.ethernet)
        return UNLIKE;
    if (a->offer.port != b->offer.port || strcmp(a->offer.device, b->offer.device) != 0)
        return SAME_LINK_LAYER;
    return strcmp(a->model, b->model) == 0 ? SAME_MODEL : SAME_NAME;
}

/* The largest that its host is not on yet; of equals, the first. */
static struct rail *rail_for(const struct cluster *cluster, const struct adapter *adapter,
                             enum likeness least)
{
    struct rail *best = NULL;
    FOR_EACH_POINTER (rail, cluster->rails)
        if (likeness_of(adapter, rail) >= least &&
            (!best || rail->adapters.count > best->adapters.count))
            best = rail;
    return best;
}

static void join(struct cluster *cluster, struct adapter *adapter, struct rail *rail)
{
    if (cluster_allocated(cluster, ARRAY_PUSH(rail->adapters, adapter)))
        adapter->rail = rail;
}

static void place(struct cluster *cluster, struct adapter *adapter)
{
    struct rail *rail = rail_for(cluster, adapter, SAME_MODEL);
    if (!rail) {
        rail = arena_alloc(&cluster->arena, sizeof *rail);
        if (!cluster_allocated(cluster, rail && ARRAY_PUSH(cluster->rails, rail)))
            return;
    }
    join(cluster, adapter, rail);
}

static void dissolve_small_rails(struct cluster *cluster, size_t smallest, enum likeness least)
{
    FOR_EACH_POINTER (rail, cluster->rails) {
        struct rail *other;
        while (rail->adapters.count && rail->adapters.count < smallest &&
               (other = rail_for(cluster, rail->adapters.items[rail->adapters.count - 1], least)))
            join(cluster, rail->adapters.items[--rail->adapters.count], other);
    }
}

static bool is_chosen(const struct cluster *cluster, const struct offer *offer)
{
    const struct fm_bw_options *test = &cluster->options.test;
    bool named = !test->device;
    for (const char *list = test->device; list && !named;)
        named = pattern_matches(pattern_next(&list).text, offer->device);
    return named && (!test->port || test->port == offer->port);
}

static bool has_infiniband(const struct host *host)
{
    FOR_EACH_ITEM (adapter, host->adapters)
        if (!adapter->facts.offer.ethernet)
            return true;
    return false;
}

/* Beside InfiniBand, an Ethernet port leads to a network that nobody asked us to fill. */
static void keep_chosen(struct cluster *cluster, struct host *host)
{
    bool spares_ethernet = !cluster->options.test.device && has_infiniband(host);
    size_t kept = 0;
    for (size_t i = 0; host->state == HOST_READY && i < host->adapters.count; i++) {
        const struct adapter *adapter = &host->adapters.items[i];
        if (!is_chosen(cluster, &adapter->facts.offer))
            continue;
        if (spares_ethernet && adapter->facts.offer.ethernet)
            cluster->ethernet_spared += adapter_is_up(adapter);
        else
            host->adapters.items[kept++] = *adapter;
    }
    host->adapters.count = kept;
}

static int by_host(const void *a, const void *b)
{
    return COMPARE((*(struct adapter *const *)a)->host, (*(struct adapter *const *)b)->host);
}

static struct fm_label name_of(const struct cluster *cluster, const struct rail *rail)
{
    const struct adapter *first = rail->adapters.items[0];
    struct fm_label name = adapter_device_label(first);
    FOR_EACH_POINTER (other, cluster->rails)
        if (other != rail &&
            strcmp(adapter_device_label(other->adapters.items[0]).text, name.text) == 0)
            return fm_label_format("%s (as on %s)", name.text, first->host->name);
    return name;
}

static void settle(struct cluster *cluster, struct rail *rail)
{
    rail->name = name_of(cluster, rail);
    ARRAY_SORT(rail->adapters, by_host);
    FOR_EACH_POINTER (adapter, rail->adapters) {
        adapter->place = rail->members.count;
        if (adapter_is_up(adapter))
            cluster_allocated(cluster, ARRAY_PUSH(rail->members, adapter));
    }
}

static void drop_empty_rails(struct cluster *cluster)
{
    size_t kept = 0;
    FOR_EACH_POINTER (rail, cluster->rails) {
        if (rail->adapters.count)
            cluster->rails.items[kept++] = rail;
        else
            free(rail->adapters.items);
    }
    cluster->rails.count = kept;
}

/*
 * A rail is one name and model. An odd model joins its namesakes, and an adapter whose name no
 * other host has joins the first rail that its host lacks.
 */
void rails_form(struct cluster *cluster)
{
    FOR_EACH_ITEM (host, cluster->hosts) {
        keep_chosen(cluster, host);
        FOR_EACH_ITEM (adapter, host->adapters)
            place(cluster, adapter);
    }
    dissolve_small_rails(cluster, SMALLEST_OWN_RAIL, SAME_NAME);
    dissolve_small_rails(cluster, 2, SAME_LINK_LAYER);
    drop_empty_rails(cluster);
    FOR_EACH_POINTER (rail, cluster->rails)
        settle(cluster, rail);
}
