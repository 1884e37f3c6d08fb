/* Reads a list of NODES, and finds what each of its items names. */
#ifndef MODEL_NODE_SEARCH_H
#define MODEL_NODE_SEARCH_H

#include "model/directory.h"

/* All zeros has no port. */
struct port_set {
    uint64_t bits[4];
    bool whole; /* the node was named with no port */
};

static inline bool port_set_has(const struct port_set *set, unsigned number)
{
    return set->whole || (number <= FM_MAX_PORT && set->bits[number / 64] >> number % 64 & 1);
}

void port_set_merge(struct port_set *into, const struct port_set *from);

/* Names that fit no node, each once. All zeros is an empty list. */
struct absent_names {
    struct arena arena;
    struct absent_name *table;
    ARRAY(const char *) list;
    size_t mentions; /* repeats too */
};

void absent_names_free(struct absent_names *absent);

bool absent_names_have(const struct absent_names *absent, const char *name);

/* "node05 is not in the fabric", "node05 and node06 are ...", and so on. */
struct fm_label absent_names_label(const struct absent_names *absent,
                                   const struct fm_fabric *fabric);

struct node_search {
    struct directory *directory;
    /* May be called more than once for a node. Returns whether that keeps its name from absence. */
    bool (*found)(const struct fm_node *node, const struct port_set *ports, void *user);
    void *user;
    const char *ports; /* for the items that name none; may be NULL */
    /* Gets the names that fit no node. If it is NULL, they are passed over, as are wrong ports. */
    struct absent_names *absent;
    /* Whether even an item that fits no node at all is only absent, and no mistake. */
    bool all_may_be_absent;
};

bool search_nodes(const struct node_search *search, const char *nodes, struct fm_error *error);

#endif
