/* One cause, one finding: a rule collects its suspects, and reports them in groups. */
#ifndef CHECK_GROUPS_H
#define CHECK_GROUPS_H

#include "check/check.h"

#include <private/labels.h>

/* This many alike are a pattern, and fewer are separate faults. */
enum { MANY = 4 };

struct suspect {
    const struct fm_port *port;
    uint64_t kind;   /* only suspects of one kind are grouped */
    uint64_t weight; /* the heaviest come first, and otherwise they go by name */
    const char *evidence;
    const struct fm_node *cause;
    const void *detail; /* for the rule's own use */
};

struct suspects {
    ARRAY(struct suspect) list;
};

struct group {
    const struct suspect *members;
    size_t count;
};

typedef void group_reporter(struct check *check, struct group group);

void suspect(struct check *check, struct suspects *suspects, struct suspect one);

/* A copy that lives as long as the check. */
const char *keep_evidence(struct check *check, const char *format, ...) FM_PRINTF(2);

/* By cause, kind, weight and name. Returns them all. */
struct group suspects_sort(struct suspects *suspects);

/* Each of these reports all suspects, and empties the list. */
void report_by_kind(struct check *check, struct suspects *suspects, group_reporter *report);
void report_singly(struct check *check, struct suspects *suspects, group_reporter *report);
/* Links that are most of a switch's or host's are a group with that cause; the rest go singly. */
void report_by_cause(struct check *check, struct suspects *suspects, group_reporter *report);
/* The same if that makes only a few findings, and else by kind. */
void report_by_few_causes(struct check *check, struct suspects *suspects, group_reporter *report);

/* Takes some ports off the front of a sorted group, which must not be empty. */
enum reach { OF_ONE_NODE, IN_A_ROW };
struct group take_ports(struct group *ports, enum reach reach);

typedef struct fm_label port_labeller(const struct fm_port *port);

/* "leaf1 port 4 to node7 mlx5_0" */
struct fm_label link_label(const struct fm_port *port);
/* The name of a switch, or of an adapter and which of its ports this is. */
struct fm_label end_port_label(const struct fm_port *port);
/* "at leaf1 port 4": where to find the node. */
struct fm_label position_label(const struct fm_port *port);
struct fm_label name_and_position(const struct fm_port *port);
/* With the position only if the name is of no use. */
struct fm_label findable_label(const struct fm_port *port);
/* A switch's name, or an adapter's host. */
struct fm_label machine_label(const struct fm_node *node);
struct fm_label host_label(const struct fm_port *port);
/* "mlx5_0", of an adapter whose facts have a device. */
const char *device_name(const struct fm_node *adapter);

/* These add to the newest finding. The list names the first few members, each with its evidence. */
void append_list(struct check *check, struct group group, port_labeller *label);
/* "leaf1 ports 21 to 24, leaf2 port 21", for the first few switches of a sorted group. */
void append_ports(struct check *check, struct group group);
void place_links(struct check *check, struct group group);
void place_end_ports(struct check *check, struct group group);

/* "12 links", or with a cause, "12 links of leaf1" */
struct fm_label links_label(struct group group);

#endif
