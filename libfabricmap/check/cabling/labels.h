/*
 * Learns what labels such as "HCA1" mean. labels.c lays each host's labels beside its ports,
 * conventions.c finds what the hosts agree on, and label_notes.c reports it.
 */
#ifndef CHECK_CABLING_LABELS_H
#define CHECK_CABLING_LABELS_H

#include "check/cabling/wiring.h"

/* More nodes than this are no single machine. */
enum { MOST_MEMBERS = 64 };

/* A real port that a label may mean. */
struct outlet {
    const struct fm_port *port;
    const char *meaning; /* "mlx5_0", which reads the same on every host like this one */
    bool taken;
    bool expected; /* most hosts have one of this host's labels for it */
};

/* One label of one host. */
struct slot {
    const char *label;
    struct end **ends; /* more than one if the plan lists the cable twice */
    size_t end_count;
    struct outlet *seen; /* the one that is plugged in where this label should be; or NULL */
    bool in_order;       /* sorting the labels and the outlets would pair it with that one too */
    const char *meaning; /* NULL until it is settled; the host may lack such a port */
    struct outlet *outlet;
};

/* What one set of labels is printed on: a host, or else a switch or a director's blade. */
struct enclosure {
    const struct namesakes *members;
    struct slot *slots; /* both lists are sorted by name */
    struct outlet *outlets;
    size_t slot_count, outlet_count;
    uint64_t family; /* the same for all hosts, and for the switches of one model */
    uint64_t build;  /* the same for those of a family that have the same ports cabled */
};

/* Labels and meanings are kept once each, so that equal ones have one address. */
struct learning {
    struct wiring *wiring;
    struct arena arena;
    struct dictionary texts, tallies;
    ARRAY(struct end *) ends;
    ARRAY(struct enclosure) enclosures;
};

/* labels.c */
const char *learning_meaning_of(struct learning *learning, const struct fm_port *port);
/* The nodes among whose ports an end's label chooses; NULL if they are absent. */
const struct namesakes *label_choices(const struct end *end);

/* conventions.c. Gives each slot the meaning that the evidence allows, if any. */
void learning_settle(struct learning *learning);

/* label_notes.c */
void learning_record(struct learning *learning);

#endif
