/*
 * Rules about the physical layer of links. light.c, bit_errors.c, modules.c and dead_cables.c find
 * each link's faults, and physical.c joins them with what the other rules said about that link.
 */
#ifndef CHECK_RULES_PHYSICAL_PHYSICAL_H
#define CHECK_RULES_PHYSICAL_PHYSICAL_H

#include "check/groups.h"
#include "check/rules/link_states.h"
#include "model/findings.h"

#include <private/cable_ends.h>
#include <private/phy.h>

struct link_end {
    const struct fm_port *port; /* NULL for a far end that is unknown */
    struct phy phy;
};

/* A cable, with or without a link. */
struct link_view {
    struct link_end ends[2];
    bool is_up;
};

/* Causes come before their effects. */
enum fault_kind { FAULT_HEAT, FAULT_LIGHT, FAULT_RATING, FAULT_BIT_ERRORS, FAULT_NO_LINK };

struct fault {
    struct fault *next; /* of the same link */
    enum fault_kind kind;
    enum fm_severity severity;
    const struct fm_port *port, *far;
    const char *text, *advice;
    const char *serial; /* of the part at fault, which several links may share; "" if unknown */
    bool of_sender;     /* of FAULT_LIGHT: the port is blamed for what it sends */
    bool only_explains; /* it is no finding, unless another rule has one that it explains */
    bool is_doubtful;   /* it may be routine, so any other finding about the port is enough */
    struct effect *effects;
};

struct examination {
    struct check *check;  /* that of the planes, if there are any */
    struct check *joined; /* the one whose fabric the findings are about; may be the same */
    bool of_all;          /* every link was read, and not only the suspects */
    struct cable_ends *cables;
    struct usual_rates *usual;
};

/* physical.c. Adds to the faults of the link at fault.port. */
void add_fault(struct check *check, struct fault fault);
/* The middle one, or the lower of two. It sorts the values. */
double median_of(double *values, size_t count);

/* modules.c */
/* "the cable (Mellanox MFS1S00-H010V, serial MT2301)", "the transceiver in leaf1 port 3 (...)" */
struct fm_label part_label(const struct link_end *end);
/* The same for all that a link is made of; "" if no end was read. */
const char *parts_text(struct check *check, const struct link_view *link);
/* The end that knows the link's cable of one piece, or NULL. */
const struct link_end *one_piece_end(const struct link_view *link);
void examine_heat(struct examination *exam, const struct link_view *link);
void examine_rating(struct examination *exam, const struct link_view *link);

/* light.c */
void examine_light(struct examination *exam, const struct link_view *link);

/* bit_errors.c */
void learn_usual_rates(struct examination *exam);
void examine_bit_errors(struct examination *exam, const struct link_view *link);

/* dead_cables.c */
void examine_dead_cable(struct examination *exam, const struct link_view *link);
/* "it last went down because the cable was unplugged", or "". */
struct fm_label last_down_label(const struct link_view *link);

/* planes.c. Gives the cables of a joined view the faults that were found on their planes. */
void join_faults_of_planes(struct check *check);

/* report.c. Makes findings of the faults of these links. */
void report_faults(struct check *check);

#endif
