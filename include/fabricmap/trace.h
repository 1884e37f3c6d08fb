/* Follows the forwarding tables from one port to another, as ibtracert does. */
#ifndef FABRICMAP_TRACE_H
#define FABRICMAP_TRACE_H

#include <fabricmap/context.h>
#include <fabricmap/json.h>
#include <fabricmap/name_map.h>

FM_BEGIN_DECLS

struct fm_trace_options {
    size_t size;
    uint16_t from, to;      /* LIDs */
    uint16_t multicast_lid; /* follow this group's tree, not the unicast tables */
    bool counters;          /* read the counters at both ends of each link */
    bool brief;             /* for the text: GUIDs and port numbers only */
    const struct fm_name_map *names;
};

struct fm_trace {
    /* The nodes from the source on, each linked to the next. Unread counters are its gaps. */
    const struct fm_fabric *path;
    bool arrived;
    bool destination_answers; /* to the local port, whose route to it is another */
    struct fm_error fault;    /* if it did not arrive: at which node, and why */
};

/* Fails only if the source cannot be reached. The caller frees the trace. */
struct fm_trace *fm_trace_route(struct fm_context *context, const struct fm_trace_options *options,
                                struct fm_error *error);

/* Takes NULL. */
void fm_trace_free(struct fm_trace *trace);

/* Prints the trace as ibtracert does, as far as it got. A failed write is left in the stream. */
void fm_trace_write(const struct fm_trace *trace, FILE *stream);

/* Adds "arrived", "fault", "source", "hops", "complete" and "unread" to the open object. */
void fm_json_trace_keys(struct fm_json *json, const struct fm_trace *trace);

/* The directed route that does what the tables do with a packet from the local port to a LID. */
bool fm_trace_to_lid(struct fm_context *context, uint16_t lid, struct fm_route *route,
                     struct fm_error *error);

/* Returns false, having filled the error that fm_pairs_read was given, to stop. */
typedef bool fm_pair_handler(const char *from, const char *to, void *user);

/* Reads ibtracert's ports file: two words on each line, in double quotes if they have blanks. */
bool fm_pairs_read(const char *path, fm_pair_handler *handler, void *user, struct fm_error *error);

FM_END_DECLS
#endif
