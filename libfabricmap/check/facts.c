/* What several rules need to know of each node. */
#include "check/check.h"
#include "model/hardware.h"
#include "model/planes.h"

#include <sys/param.h>

struct numbering {
    struct dictionary names, hosts, stems, devices;
};

bool is_addressed(const struct fm_port *port)
{
    return is_switch(port->node) ? !port->number : port->peer || fm_port_is_up(port);
}

bool leads_link(const struct fm_port *port)
{
    const struct fm_port *peer = port->peer;
    if (!peer)
        return port->number != 0;
    if (!carries_data(port))
        return false;
    if (is_switch(port->node) != is_switch(peer->node))
        return is_switch(port->node);
    return ports_by_name(port, peer) <= 0;
}

const struct fm_port *next_link_of_host(const struct check *check, const struct fm_node *host,
                                        const struct fm_port *previous)
{
    const struct fm_node *node = previous ? previous->node : host;
    for (unsigned number = previous ? previous->number + 1U : 1;; number++) {
        if (number > node->port_count) {
            if (!facts_of(check, node)->next_adapter)
                return NULL;
            node = fm_fabric_node(check->fabric, facts_of(check, node)->next_adapter);
            number = 0;
        } else if (fm_node_port(node, number)->peer &&
                   !fm_node_is_aggregation(fm_node_port(node, number)->peer->node)) {
            return fm_node_port(node, number);
        }
    }
}

const struct fm_node *chip_of(const struct fm_node *node, unsigned plane)
{
    if (is_switch(node) && planes_of(node))
        return planes_of(node)->nodes[plane];
    return plane ? NULL : node_beneath(node);
}

uint64_t model_of(const struct fm_node *node)
{
    return node->device_id > 0 ? (uint64_t)(node->vendor_id + 1) << 16 | node->device_id : 0;
}

size_t count_up(struct check *check, struct key key)
{
    size_t *count =
        dictionary_enter(&check->counts, &check->arena, KEY_OF_BYTES(key), sizeof *count);
    return check_allocated(check, count) ? ++*count : 0;
}

size_t count_of(const struct check *check, struct key key)
{
    const size_t *count = dictionary_find(&check->counts, KEY_OF_BYTES(key));
    return count ? *count : 0;
}

/* A text's number is 1 more than the index of the first node that had it. */
static uint32_t number_of(struct check *check, struct dictionary *table, const char *text,
                          const struct fm_node *node)
{
    uint32_t *number = dictionary_enter(table, &check->arena, key_of_text(text), sizeof *number);
    if (check_allocated(check, number) && !*number)
        *number = node->index + 1;
    return number ? *number : node->index + 1;
}

static void number_names(struct check *check, struct numbering *tables, const struct fm_node *node)
{
    struct node_facts *facts = facts_of(check, node);
    facts->machine = node->index;
    facts->name = number_of(check, &tables->names, node->name, node);
    if (!is_host(node))
        return;
    struct fm_label host = fm_node_host(node);
    facts->stem = number_of(check, &tables->stems, name_stem(host).text, node);
    const char *device = strchr(node->name, ' ');
    if (!device || fm_node_has_factory_name(node))
        return;
    facts->machine = number_of(check, &tables->hosts, host.text, node) - 1;
    facts->device = number_of(check, &tables->devices, device + 1, node);
    if (facts->machine != node->index) {
        facts->next_adapter = check->nodes[facts->machine].next_adapter;
        check->nodes[facts->machine].next_adapter = node->index;
    }
}

static void count_links(struct check *check)
{
    FOR_EACH_PORT (port, check->fabric) {
        if (!port->peer || fm_node_is_aggregation(port->peer->node))
            continue;
        struct node_facts *facts = facts_of(check, port->node);
        facts->hosts += is_host(port->peer->node);
        check->nodes[facts->machine].links++;
    }
}

bool is_named_host(const struct check *check, const struct fm_node *node)
{
    const struct node_facts *facts = facts_of(check, node);
    return facts->device && facts->links && facts->links <= MOST_HOST_LINKS;
}

static void count_host(struct check *check, const struct fm_node *node)
{
    struct node_facts *facts = facts_of(check, node);
    struct census *census = check->nodes[facts->stem - 1].census;
    facts->census = census = census ? census : check_alloc(check, sizeof *census);
    if (!census || !facts->links)
        return;
    census->hosts++;
    census->most_links = MAX(census->most_links, facts->links);
    if (!is_named_host(check, node))
        return;
    census->named++;
    census->with_links[facts->links]++;
    census->examples[facts->links] = node;
}

static void mark_silent_peers(struct check *check)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(check->fabric, i)); i++)
        if (gap->attribute == FM_ATTR_NODE_INFO && gap->port && !gap->port->peer &&
            fm_port_is_up(gap->port) && gap->cause != FM_ERROR_STOPPED &&
            gap->cause != FM_ERROR_INPUT)
            mark_port(check, gap->port, MARK_SILENT);
}

bool facts_gather(struct check *check)
{
    check->nodes = check_alloc(check, fm_fabric_node_count(check->fabric) * sizeof *check->nodes);
    struct numbering tables = {0};
    FOR_EACH_NODE (node, check->fabric) {
        if (check->out_of_memory)
            break;
        facts_of(check, node)->ports =
            check_alloc(check, (node->port_count + 1U) * sizeof(struct port_facts));
        number_names(check, &tables, node);
    }
    dictionary_clear(&tables.names);
    dictionary_clear(&tables.hosts);
    dictionary_clear(&tables.stems);
    dictionary_clear(&tables.devices);
    if (check->out_of_memory)
        return false;
    count_links(check);
    FOR_EACH_NODE (node, check->fabric)
        if (is_host(node))
            count_host(check, node);
    mark_silent_peers(check);
    mark_shared_addresses(check);
    return check_allocated(check, tree_measure(check)) && !check->out_of_memory;
}

void facts_free(struct check *check)
{
    dictionary_clear(&check->counts);
    arena_free(&check->arena);
}
