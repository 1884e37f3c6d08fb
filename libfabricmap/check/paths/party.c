#include "check/paths/party.h"

#include "base/hostlist.h"

#include <stdlib.h>
#include <string.h>

struct adapter {
    const struct fm_node *node;
    const char *host;
};

struct choice {
    struct party *party;
    const struct fm_node *a_switch;
};

static bool choose(const struct fm_node *node, const struct port_set *ports, void *user)
{
    (void)ports;
    struct choice *choice = user;
    if (is_host(node))
        choice->party->host_of[node->index] = 1;
    else if (is_switch(node))
        choice->a_switch = node;
    return true;
}

static bool choose_named(struct party *party, const struct fm_fabric *fabric, const char *hosts,
                         struct fm_error *error)
{
    struct choice choice = {.party = party};
    struct directory directory;
    struct node_search search = {&directory, choose, &choice, .absent = &party->absent,
                                 .all_may_be_absent = true};
    bool ok = directory_open(&directory, fabric, error) && search_nodes(&search, hosts, error);
    directory_close(&directory);
    /* A wildcard may fit switches besides the hosts that it is meant for. */
    if (ok && choice.a_switch && !strpbrk(hosts, "*?"))
        return fm_fail(error, FM_ERROR_INPUT, "%s is a switch, and a job has only hosts",
                       fm_node_label(choice.a_switch).text);
    return ok;
}

static int by_host(const void *left, const void *right)
{
    const struct adapter *a = left;
    const struct adapter *b = right;
    int order = fm_name_compare(a->host, b->host);
    return order ? order : nodes_by_name(a->node, b->node);
}

static bool add_adapter(struct party *party, const struct adapter *adapter)
{
    size_t count = party->hosts.count;
    if ((!count || fm_name_compare(party->hosts.items[count - 1], adapter->host) != 0) &&
        !(ARRAY_PUSH(party->hosts, adapter->host) &&
          ARRAY_PUSH(party->first_adapters, adapter->node)))
        return false;
    party->host_of[adapter->node->index] = (uint32_t)party->hosts.count;
    for (unsigned number = 1; number <= adapter->node->port_count; number++) {
        struct member member = {fm_node_port(adapter->node, number),
                                (uint32_t)party->hosts.count - 1};
        if (member.port->peer && !ARRAY_PUSH(party->members, member))
            return false;
    }
    return true;
}

static int by_socket(const void *left, const void *right)
{
    const struct fm_port *a = ((const struct member *)left)->port->peer;
    const struct fm_port *b = ((const struct member *)right)->port->peer;
    return a->node == b->node ? COMPARE(a->number, b->number)
                              : COMPARE(a->node->index, b->node->index);
}

static bool gather(struct party *party, const struct fm_fabric *fabric, bool everyone)
{
    ARRAY(struct adapter) adapters = {0};
    const struct fm_node *node;
    bool ok = true;
    for (size_t i = 0; ok && (node = fm_fabric_node(fabric, i)); i++) {
        if (everyone ? !is_host(node) : !party_has(party, node))
            continue;
        struct fm_label name = fm_node_has_factory_name(node) && node->guid
                                   ? fm_guid_label(node->guid)
                                   : fm_node_host(node);
        struct adapter adapter = {node,
                                  arena_copy_text(&party->arena, name.text, strlen(name.text))};
        ok = adapter.host && ARRAY_PUSH(adapters, adapter);
    }
    ARRAY_SORT(adapters, by_host);
    for (size_t i = 0; ok && i < adapters.count; i++)
        ok = add_adapter(party, &adapters.items[i]);
    free(adapters.items);
    ARRAY_SORT(party->members, by_socket);
    return ok;
}

bool party_open(struct party *party, const struct fm_fabric *fabric, const char *hosts,
                struct fm_error *error)
{
    *party = (struct party){.host_of = calloc(fm_fabric_node_count(fabric) + 1, sizeof(uint32_t))};
    if (!party->host_of)
        return fm_fail_memory(error);
    if (hosts && !choose_named(party, fabric, hosts, error))
        return false;
    if (!gather(party, fabric, !hosts))
        return fm_fail_memory(error);
    return !hosts || party->hosts.count || party->absent.list.count ||
           fm_fail(error, FM_ERROR_INPUT, "'%s' names no host", hosts);
}

void party_close(struct party *party)
{
    free(party->members.items);
    free(party->hosts.items);
    free(party->first_adapters.items);
    free(party->host_of);
    absent_names_free(&party->absent);
    arena_free(&party->arena);
}

static int by_name(const void *name, const void *host)
{
    return fm_name_compare(name, *(const char *const *)host);
}

int64_t party_host_named(const struct party *party, const char *name)
{
    const char **found = party->hosts.count ? bsearch(name, party->hosts.items, party->hosts.count,
                                                      sizeof *party->hosts.items, by_name)
                                            : NULL;
    return found ? found - party->hosts.items : FM_UNKNOWN;
}

bool party_write_hosts(const struct party *party, const uint8_t *roles, unsigned bits, FILE *stream)
{
    const char **names = calloc(party->hosts.count + 1, sizeof *names);
    size_t count = 0;
    for (size_t i = 0; names && i < party->hosts.count; i++)
        if (roles[i] & bits)
            names[count++] = party->hosts.items[i];
    if (names)
        hostlist_write(names, count, stream);
    free(names);
    return names != NULL;
}

struct fm_label party_hosts_label(const struct party *party, const uint8_t *roles, unsigned bits)
{
    struct fm_label label = {""};
    FILE *stream = fmemopen(label.text, sizeof label.text, "w");
    bool written = stream && party_write_hosts(party, roles, bits, stream);
    if (stream)
        fclose(stream);
    if (written && strnlen(label.text, sizeof label.text) < sizeof label.text - 1)
        return label;
    size_t count = 0;
    for (size_t i = 0; i < party->hosts.count; i++)
        count += (roles[i] & bits) != 0;
    return fm_label_format("%zu %s", count, count == 1 ? "host" : "hosts");
}
