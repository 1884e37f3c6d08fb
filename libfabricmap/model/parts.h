/* The table of a fabric's parts. The table of attributes says which part holds each of those. */
#ifndef MODEL_PARTS_H
#define MODEL_PARTS_H

#include <fabricmap/fabric.h>

struct part_kind {
    enum fm_part part;
    const char *key;  /* in a snapshot */
    const char *noun; /* in a message */
    unsigned needs;   /* the parts that come with it */
    /* If it is read by LID: the attribute that a gap names when the local port has no LID. */
    enum fm_attribute by_lid;
};

/* Ends with a row whose part is 0. */
extern const struct part_kind part_kinds[];

const struct part_kind *part_kind_of(enum fm_part part);

/* Adds to a set of parts those that they need, and FM_PART_PORT_INFO. Drops unknown bits. */
unsigned parts_with_needs(unsigned parts);

#endif
