/* Finds the nodes that a name, pattern or address means, without looking at all the others. */
#ifndef MODEL_DIRECTORY_H
#define MODEL_DIRECTORY_H

#include "base/memory.h"

#include <fabricmap/findings.h>

struct directory_key {
    const char *text;
    const char *tail; /* the part of text by which it is sorted */
    const struct fm_node *node;
    bool literal; /* patterns do not match it */
};

struct directory_address {
    uint64_t first, count; /* a GUID, or a port's LIDs */
    const struct fm_node *node;
};

struct directory_keys {
    ARRAY(struct directory_key) list;
};

struct directory {
    const struct fm_fabric *fabric; /* NULL in one that is not opened, and has only stand-ins */
    struct arena arena;
    struct directory_keys names;
    struct directory_keys tails; /* every ending of every name, if many patterns need them */
    ARRAY(struct directory_address) addresses;
    size_t node_count; /* with the stand-ins */
    size_t keys_scanned;
    bool sorted, out_of_memory;
};

/* Close it even after a failure. */
bool directory_open(struct directory *directory, const struct fm_fabric *fabric,
                    struct fm_error *error);
void directory_close(struct directory *directory);

/*
 * Lets a place that is not in the fabric be found, before any search. A stand-in has an index past
 * those of the fabric, and only a name, a type and a GUID. NULL when memory runs out.
 */
const struct fm_node *directory_add_stand_in(struct directory *directory,
                                             const struct fm_place *place);

/* A node may be visited more than once. */
typedef void node_visitor(const struct fm_node *node, void *user);

/* Each returns whether it found any node. The first takes no character for a wildcard. */
bool directory_find_literal(struct directory *directory, const char *text, node_visitor *visit,
                            void *user);
bool directory_find_pattern(struct directory *directory, const char *pattern, node_visitor *visit,
                            void *user);

/* The LID or GUID that text gives; 0 if it is no number. */
uint64_t address_in(const char *text);

/* Whether a port has this GUID, or this among its LIDs. */
bool port_has_address(const struct fm_port *port, uint64_t address);

#endif
