/*
 * A multicast table does not say which branch has a member. So this finds the destination's switch,
 * searches the group's tree for it breadth first, and then walks the branch that led there.
 */
#include "query/trace.h"

#include "query/visit.h"
#include "scan/sweeps.h"

struct branch {
    struct fm_route route;
    const struct fm_port *entry;
};

struct search {
    struct fm_context *context;
    struct fm_forwarding group;
    struct fm_fabric *seen;
    ARRAY(struct branch) branches;
    const struct fm_port *goal; /* the switch port that the destination is on; else its port 0 */
    const struct fm_node *dead_end; /* the first switch that sends the group to no other switch */
    unsigned unread;                /* branches that could not be followed */
};

static bool read_group(struct search *search, const struct branch *branch,
                       struct forwarding_table *table, struct fm_error *error)
{
    *table = (struct forwarding_table){.address = {.directed = true, .route = branch->route},
                                       .node = branch->entry->node};
    return forwarding_read_one(search->context, search->seen, &search->group, table, error);
}

static bool forwards(const struct search *search, const struct forwarding_table *table,
                     unsigned port)
{
    return table->blocks && table->last >= table->first &&
           forwarding_has_port(table, search->group.first, port);
}

/* Adds the switch beyond a port, if it is one and is new. */
static bool explore(struct search *search, struct fm_route route, unsigned port,
                    struct fm_error *error)
{
    struct fm_address address = {.directed = true, .route = route};
    address.route.ports[address.route.hops++] = (uint8_t)port;
    const uint8_t *info = visit_get(search->context, &address, FM_ATTR_NODE_INFO, 0, NULL);
    if (info &&
        (fm_field_get(info, FM_NODE_INFO_TYPE) != FM_NODE_SWITCH ||
         fm_fabric_next_with_guid(search->seen, fm_field_get(info, FM_NODE_INFO_GUID), NULL)))
        return true;
    const struct fm_port *entry =
        info ? visit_node(search->context, search->seen, &address, NULL) : NULL;
    search->unread += !entry;
    return !entry || entry->node->type != FM_NODE_SWITCH ||
           ARRAY_PUSH(search->branches, (struct branch){address.route, entry}) ||
           fm_fail_memory(error);
}

static bool grow(struct search *search, struct branch branch, struct fm_error *error)
{
    struct forwarding_table table;
    size_t before = search->branches.count;
    struct fm_error why;
    bool was_read = read_group(search, &branch, &table, &why);
    bool ok = was_read || !visit_is_fatal(&why, error);
    search->unread += !was_read;
    for (unsigned port = 1; ok && branch.route.hops < FM_MAX_HOPS && port <= table.node->port_count;
         port++)
        if (forwards(search, &table, port))
            ok = explore(search, branch.route, port, error);
    free(table.blocks);
    if (!search->dead_end && search->branches.count == before)
        search->dead_end = table.node;
    return ok;
}

static bool finish(struct search *search, struct walk *walk, struct branch branch,
                   struct fm_error *error)
{
    for (unsigned hop = walk->address.route.hops; hop < branch.route.hops; hop++)
        if (!fm_node_port(walk->at->node, branch.route.ports[hop]) ||
            walk->at->node->type != FM_NODE_SWITCH)
            return fm_fail(error, FM_ERROR_BAD_REPLY, "the fabric changed during the trace");
        else if (!walk_step(walk, branch.route.ports[hop], error))
            return false;
    unsigned exit = search->goal->number;
    if (!exit)
        return true;
    struct forwarding_table table;
    bool was_read = read_group(search, &branch, &table, error);
    bool member = was_read && exit <= walk->at->node->port_count &&
                  exit <= table.node->port_count && forwards(search, &table, exit);
    free(table.blocks);
    if (member)
        return walk_step(walk, exit, error);
    return was_read && fm_fail(error, FM_ERROR_BAD_REPLY,
                               "%s does not send MLID 0x%x to port %u; has the destination joined "
                               "the group?",
                               walk->at->node->name, search->group.first, exit);
}

static bool search_tree(struct search *search, struct walk *walk, struct fm_error *error)
{
    const struct fm_port *root = visit_node(search->context, search->seen, &walk->address, error);
    if (!root || root->node->type != FM_NODE_SWITCH)
        return root && fm_fail(error, FM_ERROR_BAD_REPLY, "the fabric changed during the trace");
    if (!ARRAY_PUSH(search->branches, (struct branch){walk->address.route, root}))
        return fm_fail_memory(error);
    for (size_t i = 0; i < search->branches.count; i++) {
        struct branch branch = search->branches.items[i];
        if (branch.entry->node->guid == search->goal->node->guid)
            return finish(search, walk, branch, error);
        if (!grow(search, branch, error))
            return false;
    }
    return fm_name_map_apply(walk->names, search->seen, error) &&
           fm_fail(error, FM_ERROR_BAD_REPLY,
                   "MLID 0x%x does not reach %s: %s sends it to no further switch (%zu reached, %u "
                   "unreadable)",
                   search->group.first, search->goal->node->name,
                   search->dead_end ? search->dead_end->name : root->node->name,
                   search->branches.count, search->unread);
}

bool walk_multicast(struct walk *walk, uint16_t mlid, uint16_t lid, struct fm_error *error)
{
    if (walk->at->node->type != FM_NODE_SWITCH && !port_answers_at(walk->at, lid) &&
        !walk_step(walk, walk->at->number, error))
        return false;
    if (port_answers_at(walk->at, lid))
        return true;
    /* The unicast tables tell where the destination is plugged in. */
    struct walk scout = {.context = walk->context, .names = walk->names};
    struct search search = {.context = walk->context,
                            .group = {.multicast = true, .first = mlid, .last = mlid}};
    bool ok = (walk->at->node->type == FM_NODE_SWITCH ||
               fm_fail(error, FM_ERROR_BAD_REPLY, "the cable leads to %s", walk->at->node->name)) &&
              walk_start(&scout, &walk->address.route, error) && walk_to_lid(&scout, lid, error) &&
              (search.seen = fabric_new(error));
    if (ok) {
        bool is_switch = scout.at->node->type == FM_NODE_SWITCH;
        search.goal = is_switch ? fm_port_end_port(scout.at) : scout.at->peer;
        ok = search.goal
                 ? search_tree(&search, walk, error)
                 : fm_fail(error, FM_ERROR_BAD_REPLY, "the fabric changed during the trace");
    }
    free(search.branches.items);
    fm_fabric_free(search.seen);
    fm_fabric_free(scout.path);
    return ok;
}
