/*
 * How scans and file readers make a fabric. They may also write the public fields of the nodes and
 * ports that they made. A function that returns false or NULL ran out of memory, unless it says
 * otherwise.
 */
#ifndef MODEL_BUILD_H
#define MODEL_BUILD_H

#include "base/hash.h"
#include "base/memory.h"
#include "mad/attribute_kind.h"
#include "model/planes.h"

struct stored_attribute {
    struct stored_attribute *next;
    attribute_key key;
    uint32_t length;
    uint8_t *bytes;
};

struct port {
    struct fm_port public;
    struct stored_attribute *attributes;
    int64_t counted_at;
};

/* How many nodes have one name. */
struct name_use {
    size_t nodes;
    UT_hash_handle hh;
};

struct node {
    struct fm_node public;
    struct stored_attribute *attributes;
    struct node *next_twin;    /* the next node with the same GUID */
    struct node *last_twin;    /* set on the first one */
    struct name_use *name_use; /* NULL while its GUID is its name */
    bool is_described_as_aggregation;
    struct node_planes *planes; /* only in a view with XDR planes joined */
    UT_hash_handle hh;
    struct port ports[]; /* from port 0 on a switch, else from port 1 */
};

struct fm_fabric {
    /* Apart, so that a walk over ports or keys stays in the processor's cache. */
    struct arena arena, key_arena, byte_arena;
    ARRAY(struct node *) nodes;
    ARRAY(struct fm_gap) gaps;
    struct node *by_guid;
    struct name_use *names;
    size_t port_count;
    const struct fm_port *origin;
    unsigned parts;
    int64_t time;
    bool is_anonymous;
    /* Only in a view with XDR planes joined: its node for each of the fabric beneath, by index. */
    const struct fm_node **joined_nodes;
    size_t nodes_beneath;
};

struct fm_fabric *fabric_new(struct fm_error *error);

/* Everything else about the node starts unknown. Also fails past the limits in fabric.h. */
struct fm_node *fabric_add_node(struct fm_fabric *fabric, enum fm_node_type type, uint64_t guid,
                                unsigned port_count, struct fm_error *error);

/* For whoever may change the fabric that these belong to. Each takes NULL. */
struct fm_node *node_edit(const struct fm_node *node);
struct fm_port *port_edit(const struct fm_port *port);

/* Set the description, the file's ID or a name from a map, and keep the node's name in step. */
bool node_set_description(struct fm_fabric *fabric, const struct fm_node *node, const char *bytes,
                          size_t length);
bool node_set_file_id(struct fm_fabric *fabric, const struct fm_node *node, const char *id);
bool node_set_name(struct fm_fabric *fabric, const struct fm_node *node, const char *name);

/* On a switch, these set every port. */
void port_set_guid(const struct fm_port *port, uint64_t guid);
void port_set_lid(const struct fm_port *port, int32_t lid, int lmc);

void port_link(const struct fm_port *a, const struct fm_port *b);

/*
 * Keep an attribute's bytes, in place of any earlier ones, and decode them into the public fields.
 * The caller has checked the length, as attribute_length_is_valid does. A table is stored as one
 * attribute, its blocks joined.
 */
bool node_store(struct fm_fabric *fabric, const struct fm_node *node, attribute_key key,
                const uint8_t *bytes, size_t length);
bool port_store(struct fm_fabric *fabric, const struct fm_port *port, attribute_key key,
                const uint8_t *bytes, size_t length);

/* When the port's counters arrived, in microseconds of the engine's clock; 0 if they did not. */
static inline int64_t port_counted_at(const struct fm_port *port)
{
    return ((const struct port *)port)->counted_at;
}

static inline void port_set_counted_at(const struct fm_port *port, int64_t time)
{
    ((struct port *)port_edit(port))->counted_at = time;
}

void node_forget(const struct fm_node *node, attribute_key key);
void port_forget(const struct fm_port *port, attribute_key key);

static inline attribute_key gap_key(const struct fm_gap *gap)
{
    return ATTRIBUTE_KEY(gap->attribute, gap->selector);
}

/* The part that a gap is in; FM_PART_PORT_INFO for the map itself. */
static inline enum fm_part gap_part(const struct fm_gap *gap)
{
    return is_gap_of_planes(gap) ? FM_PART_PORT_INFO : attribute_kind_of(gap_key(gap))->part;
}

bool fabric_add_gap(struct fm_fabric *fabric, struct fm_gap gap);
void fabric_keep_gaps(struct fm_fabric *fabric, bool (*keep)(const struct fm_gap *gap));

/* Sorts the gaps by node and port. Drops repeats, and links that were found from their far end. */
void fabric_tidy_gaps(struct fm_fabric *fabric);

/* Renumbers nodes breadth first from the origin, so that timing leaves no trace in the order. */
bool fabric_sort_from_origin(struct fm_fabric *fabric);

#endif
