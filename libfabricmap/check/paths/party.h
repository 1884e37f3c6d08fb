/* Hosts that talk to each other: those of a job, or all of them. */
#ifndef CHECK_PATHS_PARTY_H
#define CHECK_PATHS_PARTY_H

#include "check/walks.h"
#include "model/node_search.h"

#include <stdio.h>

/* An adapter's port that has a link. */
struct member {
    const struct fm_port *port;
    uint32_t host; /* its place among the party's hosts */
};

struct party {
    struct arena arena;
    ARRAY(struct member) members; /* those on one switch follow each other */
    ARRAY(const char *) hosts;    /* by name; an adapter with no name of its own is one host */
    ARRAY(const struct fm_node *) first_adapters; /* of each host */
    uint32_t *host_of; /* by node index: 1 more than its host's place, or 0 */
    struct absent_names absent;
};

/* hosts is a list of NODES, or NULL for all. Close the party even after a failure. */
bool party_open(struct party *party, const struct fm_fabric *fabric, const char *hosts,
                struct fm_error *error);
void party_close(struct party *party);

static inline bool party_has(const struct party *party, const struct fm_node *node)
{
    return party->host_of[node->index] != 0;
}

/* From 0, or FM_UNKNOWN. */
int64_t party_host_named(const struct party *party, const char *name);

/*
 * Writes "gpu[001-016,020]". roles has a byte for each host, and those with any of these bits are
 * meant. False when memory runs out.
 */
bool party_write_hosts(const struct party *party, const uint8_t *roles, unsigned bits,
                       FILE *stream);

/* The same as a label. A list that is too long for one becomes "37 hosts". */
struct fm_label party_hosts_label(const struct party *party, const uint8_t *roles, unsigned bits);

#endif
