/*
 * A plan laid over a fabric. Its steps are, in order: units.c groups the ends of the cables
 * by node; names.c and position.c find those nodes; ports.c and labels.c find the ports;
 * plan.c checks the plan against itself; and the rest judge the cables.
 */
#ifndef CHECK_CABLING_WIRING_H
#define CHECK_CABLING_WIRING_H

#include "check/cabling/node_index.h"
#include "model/plan.h"
#include "model/work_list.h"

/* What is reported as one when it is absent: a switch, a director, a host, or one chip of those. */
struct box {
    const char *name;
    bool present, is_switch;
    size_t end_count;
    struct end *missing, *last_missing; /* its ends of the cables that are reported with it */
    size_t missing_count;
};

enum basis {
    BASIS_NONE,
    BASIS_GUID,
    BASIS_NAME,
    BASIS_NAME_DESPITE_GUID,
    BASIS_POSITION,
};

/* What the plan takes for one node. Several can turn out to be the same node. */
struct unit {
    const char *name; /* with its device or chip */
    const struct plan_end *planned;
    const char *location;
    struct box *box, alone;
    struct end *ends;
    const struct fm_node *node;
    enum basis basis;
    const struct namesakes *namesakes; /* the nodes that answer to it, if there are several */
    const struct namesakes *host;      /* the adapters among which it is counted */
    const struct namesakes *chips;     /* its node, and any others that its labels may be on */
    const struct fm_node *rivals[2];   /* those that its position leaves in doubt */
    unsigned ordinal;                  /* it is this adapter of a host, from 1; or 0 */
    unsigned only_port;                /* the port that its ends mean, whatever they say; or 0 */
    unsigned retractions;
    bool may_be_many; /* each of its ends may be another adapter */
    bool numbers_are_labels;
    bool is_presumed; /* it was placed on the presumption that hosts' labels are in order */
    bool is_absent;   /* as opposed to merely not found */
};

struct end {
    const struct plan_end *planned;
    struct cable *cable;
    struct end *far;
    struct unit *unit;
    struct socket *socket;
    const char *label;   /* "HCA1", where only the fabric can show what that means; else NULL */
    const char *meaning; /* "mlx5_0", once that is learnt */
    struct panel_label numbers; /* the planned port, or the numbers in the label */
    struct end *next_in_unit, *next_in_socket, *next_missing;
    const struct fm_node *node; /* NULL if it is absent or in doubt */
    const struct fm_port *port; /* also NULL if the node has no such port */
};

struct cable {
    const struct plan_cable *planned;
    struct stated_rate rate;
    const char *id;
    enum cable_outcome outcome;
    bool is_too_slow;
    struct end ends[2];
    struct end *anchor; /* of a miswired or swapped cable: the end that stays where it is */
};

/* A port, present or not, and the ends that the plan puts there. */
struct socket {
    struct end *ends;
    uint32_t count;
    uint32_t ballot; /* the last one that it voted in */
    bool accounted;  /* the link there needs no finding of its own */
    bool reported;
    bool named_in_plan;     /* without a label; only while labels are learnt */
    bool lacks_cable;       /* it is down, and an error of the plan's says so */
    struct effect *effects; /* the findings of check that this error takes in */
};

struct node_state {
    struct unit *unit;
    struct socket *sockets; /* by port number */
    struct namesakes chips;
    bool named_in_plan; /* a name of the plan fits it, and others too */
    /* The best claim on it in a round of placing. */
    struct unit *claimant;
    size_t votes;
    bool tied;
};

struct wiring {
    const struct fm_plan *plan;
    const struct fm_fabric *fabric; /* NULL to check the plan alone */
    struct fm_findings *findings;
    struct fm_cabling *result;
    bool out_of_memory;
    bool joins_check; /* the findings are those of fm_check, and already tell of the gaps */
    bool has_labels;
    bool has_blind_spots; /* some link may lead where the scan did not see */

    struct arena arena;
    struct node_index index;
    struct node_state *nodes;
    struct cable *cables;
    size_t cable_count;
    struct dictionary units, boxes;
    ARRAY(struct cable *) wrong; /* those that are not simply in place, by name */
    size_t repetitions;
    uint32_t ballots;
    unsigned job;
    const char *action;
};

/* In the order of the plan. */
#define FOR_EACH_UNIT(each, wiring)                                                                \
    for (struct unit *each = NULL; (each = dictionary_next(&(wiring)->units, each));)

#define FOR_EACH_CABLE(each, wiring)                                                               \
    for (struct cable *each = (wiring)->cables; each < (wiring)->cables + (wiring)->cable_count;   \
         each++)

#define FOR_EACH_END(end, wiring)                                                                  \
    FOR_EACH_CABLE (its_cable, wiring)                                                             \
        for (struct end *end = its_cable->ends; end < its_cable->ends + 2; end++)

static inline struct node_state *state_of(const struct wiring *wiring, const struct fm_node *node)
{
    return &wiring->nodes[node->index];
}

static inline struct socket *socket_of(const struct wiring *wiring, const struct fm_port *port)
{
    return &state_of(wiring, port->node)->sockets[port->number];
}

/* The link at this port may be a planned one, so it gets no finding of its own. */
static inline void wiring_excuse_link(const struct wiring *wiring, const struct fm_port *port)
{
    socket_of(wiring, port)->accounted = socket_of(wiring, port->peer)->accounted = true;
}

/* Records a failure for the end of the check. */
static inline bool wiring_allocated(struct wiring *wiring, bool allocated)
{
    wiring->out_of_memory |= !allocated;
    return allocated;
}

/* units.c. Each returns false when memory runs out. */
bool wiring_make_units(struct wiring *wiring);
/* Gives each adapter of a host, which the plan counts by its port numbers, a unit of its own. */
bool wiring_split_host(struct wiring *wiring, struct unit *host);
void wiring_guess_switches(struct wiring *wiring);
/* A copy that lives as long as the wiring; "" if memory ran out. */
const char *wiring_copy(struct wiring *wiring, const char *text);
/* Marks an end whose device is no name that the fabric uses, and so only a label. */
void wiring_take_device_for_label(struct wiring *wiring, struct end *end, const char *device);
/* The device that ends a name, as in "node7 mlx5_0"; or NULL. */
const char *device_in_name(const char *name);

/* names.c */
bool wiring_place_by_name(struct wiring *wiring);
/* Whether a unit was planned as a director's blade, and its node may be one. */
bool is_blade_chip(const struct unit *unit);

/* position.c */
bool wiring_is_nameless(const struct wiring *wiring, const struct fm_node *node);
void wiring_place_switches(struct wiring *wiring);
/* These come last, since an adapter that was placed by a switch says nothing about that switch. */
void wiring_place_adapters(struct wiring *wiring);

/*
 * labels.c. Finds the ports of labelled ends afresh. If asked, it presumes that hosts of which
 * nothing is known have their labels in the order of their adapters, and returns whether it did.
 */
bool wiring_learn_labels(struct wiring *wiring, bool presume_order);

/* label_numbers.c */
struct panel_label numbers_in_label(const char *label);
/* In lower case, with '#' for each number. */
struct fm_label label_shape(const char *label);
void wiring_try_label_numbers(struct wiring *wiring);

/* label_notes.c */
/* Its node is there, but the port is not known. */
bool label_is_unknown(const struct end *end);
void wiring_report_unknown_labels(struct wiring *wiring);
void wiring_report_label_meanings(struct wiring *wiring);

/* Its node is there, but has no such port. */
static inline bool lacks_port(const struct end *end)
{
    return end->node && !end->port && !label_is_unknown(end);
}

/* unplaced.c */
void wiring_report_unplaced(struct wiring *wiring);

/* ports.c. node may be NULL. */
void wiring_place(struct wiring *wiring, struct unit *unit, const struct fm_node *node,
                  enum basis basis);
/* Settles how each switch's labels are meant, by what is known of its neighbours. */
void wiring_read_labels(struct wiring *wiring);

/* plan.c: merges cables that are listed twice, and reports rows that conflict. */
bool wiring_check_plan(struct wiring *wiring);

/* locate.c. Gives the places of findings, from this index on, their locations and cable IDs. */
void wiring_locate(struct wiring *wiring, size_t first);
/* join.c. The same for all, of which so many at the start come from other rules and say none of it
 * yet. */
void wiring_join_findings(struct wiring *wiring, size_t others);

/* notes.c */
void wiring_report_doubts(struct wiring *wiring);
void wiring_report_inferences(struct wiring *wiring);

/* crossed.c, missing.c and rates.c */
void wiring_report_crossed(struct wiring *wiring);
void wiring_report_missing(struct wiring *wiring);
void wiring_report_rates(struct wiring *wiring);

#endif
