/* Reads forwarding tables, and prints them as ibroute and dump_fts do. */
#ifndef FABRICMAP_FORWARDING_H
#define FABRICMAP_FORWARDING_H

#include <fabricmap/context.h>
#include <fabricmap/name_map.h>
#include <stdio.h>

FM_BEGIN_DECLS

enum { FM_MIN_MULTICAST_LID = 0xc000, FM_MAX_MULTICAST_LID = 0xfffe };

struct fm_forwarding {
    size_t size;
    bool multicast;
    uint16_t first, last; /* LIDs; a last of 0 is the end of the table */
    bool all;             /* also the entries that lead nowhere */
    bool brief;           /* no destinations; multicast ports as a mask */
    bool verbose;         /* add the size of a multicast table */
    bool json;
    const struct fm_name_map *names;
};

/*
 * One switch, which the heading calls by this label. Each destination is asked who it is. Nothing
 * is written unless the whole range was read. A failed write is left in the stream.
 */
bool fm_forwarding_dump_switch(struct fm_context *context, const struct fm_address *address,
                               const char *label, const struct fm_forwarding *options, FILE *stream,
                               struct fm_error *error);

/*
 * Every switch of a fabric that this context discovered from its local port. A table that cannot
 * be read is left out, and becomes a gap.
 */
bool fm_forwarding_dump_fabric(struct fm_context *context, struct fm_fabric *fabric,
                               const struct fm_forwarding *options, FILE *stream,
                               struct fm_error *error);

FM_END_DECLS
#endif
