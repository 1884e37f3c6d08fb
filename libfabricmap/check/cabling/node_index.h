/* Finds a fabric's nodes by the names that plans give them, letter case and spacing aside. */
#ifndef CHECK_CABLING_NODE_INDEX_H
#define CHECK_CABLING_NODE_INDEX_H

#include "check/dictionary.h"
#include "check/walks.h"

struct namesake {
    const struct fm_node *node;
    struct namesakes *group;
    struct namesake *next, *next_of_node;
};

/* The nodes that answer to one name. */
struct namesakes {
    struct namesake *first;
    size_t count;
};

struct node_index {
    struct arena arena;
    struct dictionary groups;
    struct namesake **by_node;
};

/* False when memory runs out. Free the index either way. */
bool node_index_build(struct node_index *index, const struct fm_fabric *fabric);
void node_index_free(struct node_index *index);

/* Each is NULL if no node answers. */
/* By node or port GUID. */
const struct namesakes *nodes_with_guid(const struct node_index *index, uint64_t guid);
/* By name, description or managed-switch name, with or without a domain. */
const struct namesakes *nodes_named(const struct node_index *index, const char *name);
const struct namesakes *nodes_with_file_id(const struct node_index *index, const char *id);
const struct namesakes *adapters_of_host(const struct node_index *index, const char *host);

/* group may be NULL. */
bool namesakes_include(const struct node_index *index, const struct namesakes *group,
                       const struct fm_node *node);

/* In lower case, with one blank between words. */
struct fm_label name_fold(const char *name);

#endif
