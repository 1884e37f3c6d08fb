/*
 * Topology text has no way to say that something is missing, so ours lists its gaps in comments:
 *     #unread: 0x0002c90300a00040[3] NodeInfo no-answer
 */
#ifndef FORMATS_TOPOLOGY_GAP_COMMENTS_H
#define FORMATS_TOPOLOGY_GAP_COMMENTS_H

#include "model/build.h"

#include <stdio.h>

/* Writes the gaps in the map itself. A port list knows an adapter only by its ports' GUIDs. */
void gap_comments_write(const struct fm_fabric *fabric, bool by_port_guid, FILE *stream);

struct commented_gap {
    uint64_t guid;
    int port; /* FM_UNKNOWN for the whole node */
    enum fm_attribute attribute;
    enum fm_error_kind cause;
};

/* All zeros is an empty list; free the items of gaps. Each returns false if memory runs out. */
struct gap_comments {
    ARRAY(struct commented_gap) gaps;
};

/* Takes what follows the "#" of any comment. */
bool gap_comments_add(struct gap_comments *comments, char *text);

/* A gap at a node that is no longer in the file is dropped. */
bool gap_comments_apply(struct gap_comments *comments, struct fm_fabric *fabric);

#endif
