/* From saquery's arguments to a query. */
#ifndef CLASSIC_QUERIES_SA_QUERY_H
#define CLASSIC_QUERIES_SA_QUERY_H

#include "classic/queries/sa_print.h"

#include <fabricmap/sa.h>

enum { SA_OPERAND_PARTS = 3, SA_OPERANDS = 2 };

/* A field that a query can match, and its bits of the component mask. */
struct sa_part {
    enum fm_field field;
    uint64_t components;
};

struct sa_kind {
    const char *name, *alias;
    uint16_t attribute_id;
    const struct sa_format *format;
    /* What each argument, such as "lid/port/block", selects. */
    struct sa_part operands[SA_OPERANDS][SA_OPERAND_PARTS];
};

/* One run of saquery. */
struct sa_session {
    struct cli *cli;
    struct fm_address sa;
    char **operands; /* those after the query's name */
    struct fm_sa_table *nodes;
    int failure; /* the exit status for cli->error, where it is not the usual one */
};

/* By name or alias, in any case; NULL if there is none. */
const struct sa_kind *sa_kind_named(const char *name);

/* A query for all records of this kind that the filter options let through. */
bool sa_query_start(struct sa_session *session, const struct sa_kind *kind,
                    struct fm_sa_query *query);

/* Each narrows a query: by the arguments, or by --src-to-dst or --sgid-to-dgid. */
bool sa_query_add_operands(struct sa_session *session, const struct sa_kind *kind,
                           struct fm_sa_query *query);
bool sa_query_add_ends(struct sa_session *session, struct fm_sa_query *query);

/* Fetches all NodeRecords into session->nodes, once. */
bool sa_load_nodes(struct sa_session *session);

/* Whether this is the node's description, or its name in the name map. */
bool sa_node_is_called(const struct cli *cli, const uint8_t *node_record, const char *name);

/* sa_modes.c. The last of its mode options decides, or else its first argument. */
bool sa_run_mode(struct sa_session *session);

#endif
