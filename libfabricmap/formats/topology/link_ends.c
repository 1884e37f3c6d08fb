#include "formats/topology/link_ends.h"

struct node_id {
    const char *text;
    const struct fm_node *node; /* NULL while only links have named it */
    UT_hash_handle hh;
};

/* Hashed as bytes, so it has no padding. */
struct link_key {
    const struct node_id *near, *far;
    uint32_t near_number, far_number;
};

struct listed_link {
    struct link_key key; /* as the first of its two lines has it */
    const struct fm_port *port;
    uint64_t peer_guid;
    unsigned line, second_line;
    UT_hash_handle hh;
};

void link_ends_free(struct link_ends *ends)
{
    HASH_CLEAR(hh, ends->ids);
    HASH_CLEAR(hh, ends->links);
    arena_free(&ends->arena);
}

static struct node_id *find_id(const struct link_ends *ends, const char *text)
{
    struct node_id *id;
    HASH_FIND_STR(ends->ids, text, id);
    return id;
}

static struct node_id *intern_id(struct link_ends *ends, const char *text)
{
    struct node_id *id = find_id(ends, text);
    if (id)
        return id;
    id = arena_alloc(&ends->arena, sizeof *id);
    if (!id)
        return NULL;
    id->text = text;
    HASH_ADD_KEYPTR(hh, ends->ids, text, strlen(text), id);
    return HASH_ADDED(id) ? id : NULL;
}

bool link_ends_add_node(struct link_ends *ends, const char *id, const struct fm_node *node,
                        struct fm_error *error)
{
    struct node_id *interned = intern_id(ends, id);
    if (!interned)
        return fm_fail_memory(error);
    interned->node = node;
    return true;
}

const struct fm_node *link_ends_node(const struct link_ends *ends, const char *id)
{
    const struct node_id *interned = find_id(ends, id);
    return interned ? interned->node : NULL;
}

static struct listed_link *find_link(const struct link_ends *ends, const struct link_key *key)
{
    struct listed_link *link;
    HASH_FIND(hh, ends->links, key, sizeof *key, link);
    return link;
}

static void learn_guid(const struct fm_port *port, uint64_t guid)
{
    if (guid && !port->guid)
        port_set_guid(port, guid);
}

/* A link runs at the lower of what its ends allow. FDR10 reads as QDR where it was not asked. */
static void lower_rate(struct fm_rate *rate, struct fm_rate other)
{
    if (other.lanes && other.lanes < rate->lanes)
        rate->lanes = other.lanes;
    if (other.speed && other.speed < rate->speed &&
        !(other.speed == FM_SPEED_QDR && rate->speed == FM_SPEED_FDR10))
        rate->speed = other.speed;
}

static void join(struct listed_link *link, const struct link_end *second)
{
    link->second_line = second->line;
    port_link(link->port, second->port);
    learn_guid(link->port, second->peer_guid);
    learn_guid(second->port, link->peer_guid);
    lower_rate(&port_edit(link->port)->rate, second->port->rate);
    lower_rate(&port_edit(second->port)->rate, link->port->rate);
}

static bool fail_repeated(const struct link_ends *ends, const struct link_end *end,
                          unsigned earlier_line, struct fm_error *error)
{
    return fm_fail_at(error, ends->file_name, end->line,
                      "port %u of \"%s\" is already listed on line %u; if the file holds two "
                      "dumps of one fabric, keep only one",
                      end->port->number, end->id, earlier_line);
}

bool link_ends_add(struct link_ends *ends, const struct link_end *end, struct fm_error *error)
{
    struct link_key key = {intern_id(ends, end->id), intern_id(ends, end->peer_id),
                           end->port->number, end->peer_number};
    if (!key.near || !key.far)
        return fm_fail_memory(error);
    struct link_key reverse = {key.far, key.near, key.far_number, key.near_number};
    struct listed_link *link = find_link(ends, &reverse);
    if (link && link->second_line)
        return fail_repeated(ends, end, link->second_line, error);
    if (link) {
        join(link, end);
        return true;
    }
    link = find_link(ends, &key);
    if (link)
        return fail_repeated(ends, end, link->line, error);
    link = arena_alloc(&ends->arena, sizeof *link);
    if (!link)
        return fm_fail_memory(error);
    *link = (struct listed_link){
        .key = key, .port = end->port, .peer_guid = end->peer_guid, .line = end->line};
    HASH_ADD(hh, ends->links, key, sizeof key, link);
    return HASH_ADDED(link) || fm_fail_memory(error);
}

/* The line on which a port lists its own link, or 0. */
static unsigned line_of(const struct link_ends *ends, const struct fm_port *port)
{
    for (const struct listed_link *link = ends->links; link; link = link->hh.next) {
        if (link->port == port)
            return link->line;
        if (link->port->peer == port)
            return link->second_line;
    }
    return 0;
}

static bool fail_unpaired(const struct link_ends *ends, const struct listed_link *link,
                          const struct fm_fabric *fabric, struct fm_error *error)
{
    const struct link_key *key = &link->key;
    const struct fm_node *far = key->far->node;
    const struct fm_port *far_port = far ? fm_node_port(far, key->far_number) : NULL;
    unsigned far_line = far_port ? line_of(ends, far_port) : 0;
    bool far_is_last = far && far->index + 1 == fm_fabric_node_count(fabric);

    const char *fault = "contradicts itself";
    struct fm_label reason = fm_label_format("which lists no such link");
    if (!far) {
        fault = "is cut off or lacks a node";
        reason = fm_label_format("which it never describes");
    } else if (!far_port) {
        reason = fm_label_format("whose last port is %u", far->port_count);
    } else if (far_port == link->port) {
        reason = fm_label_format("which is the same port");
    } else if (far_line) {
        reason = fm_label_format("which line %u links to another port", far_line);
    } else if (far_is_last) {
        fault = "is cut off or contradicts itself";
    }
    return fm_fail_at(error, ends->file_name, link->line,
                      "the file %s: port %u of \"%s\" leads to port %u of \"%s\", %s; save the "
                      "fabric again, or list the link from both ends",
                      fault, key->near_number, key->near->text, key->far_number, key->far->text,
                      reason.text);
}

bool link_ends_finish(const struct link_ends *ends, const struct fm_fabric *fabric,
                      struct fm_error *error)
{
    for (const struct listed_link *link = ends->links; link; link = link->hh.next)
        if (!link->second_line)
            return fail_unpaired(ends, link, fabric, error);
    return true;
}
