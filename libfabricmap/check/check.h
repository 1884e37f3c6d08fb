/* What the families of rules share. Running out of memory is noted in the check, and fails it
 * later.
 */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "base/memory.h"

#include <fabricmap/check.h>

/* What is known of a port before any rule runs, and last, what rules tell the later ones. */
enum mark {
    MARK_SILENT = 1 << 0,        /* its link is up, and the far end gave no usable answer */
    MARK_SILENT_SWITCH = 1 << 1, /* and it lies where switches are */
    MARK_SHARED_GUID = 1 << 2,   /* these two are on end ports */
    MARK_SHARED_LID = 1 << 3,
    MARK_EXPLAINED = 1 << 4, /* a finding says why its link is of no use */
};

/* Equal texts have equal numbers. */
struct node_facts {
    uint8_t *marks;   /* by port number */
    uint32_t machine; /* the index of the first adapter of its host; else its own */
    uint32_t name;
    uint32_t stem;   /* of its host's name without digits: "stor" for "stor07 mlx5_0" */
    uint32_t device; /* of "mlx5_0"; 0 if its name has none */
    uint32_t hosts;  /* links to adapters, other than aggregation nodes */
    uint32_t links;  /* of the whole machine, at its first node */
};

struct check {
    const struct fm_fabric *fabric;
    struct fm_check_options options;
    struct fm_findings *findings;
    struct arena arena;
    struct node_facts *nodes; /* by index */
    struct count *counts;
    const struct period *period;
    bool lacks_master;
    bool out_of_memory;
};

/* Notes a failed allocation, and returns its argument. */
static inline bool check_allocated(struct check *check, bool succeeded)
{
    check->out_of_memory |= !succeeded;
    return succeeded;
}

static inline struct node_facts *facts_of(const struct check *check, const struct fm_node *node)
{
    return &check->nodes[node->index];
}

static inline bool is_marked(const struct check *check, const struct fm_port *port, unsigned marks)
{
    return facts_of(check, port->node)->marks[port->number] & marks;
}

static inline void mark_port(struct check *check, const struct fm_port *port, enum mark mark)
{
    facts_of(check, port->node)->marks[port->number] |= (uint8_t)mark;
}

/* Whether the end port at either end of a link has one of the marks. */
static inline bool ends_are_marked(const struct check *check, const struct fm_port *port,
                                   unsigned marks)
{
    return is_marked(check, fm_port_end_port(port), marks) ||
           (port->peer && is_marked(check, fm_port_end_port(port->peer), marks));
}

#define FOR_EACH_PORT(port, fabric)                                                                \
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)

/* Each link once, with a switch's end first. Those to aggregation nodes are left out. */
#define FOR_EACH_LINK(port, fabric)                                                                \
    FOR_EACH_PORT (port, fabric)                                                                   \
        if (port->peer && leads_link(port))

/* facts.c */
bool facts_gather(struct check *check);
/* Frees all that a check holds but its findings. */
void facts_free(struct check *check);
bool is_switch(const struct fm_node *node);
bool is_host(const struct fm_node *node);
/* Whether it has a GUID and a LID of its own, and is on this subnet. */
bool is_addressed(const struct fm_port *port);
/* Whether this is the end by which a link is judged. A port with no peer is. */
bool leads_link(const struct fm_port *port);
/* The same for nodes of one model, and 0 if the model is unknown. */
uint64_t model_of(const struct fm_node *node);

/* counts.c: how often each thing was seen. A key's first word says what is counted. */
enum counted {
    COUNTED_CAUSES,
    COUNTED_RATES,
    COUNTED_BEST_RATES,
    COUNTED_NAMES,
    COUNTED_DEVICES_ON_LEAF,
    COUNTED_STEMS_ON_LEAF,
    COUNTED_RAILS,
};

struct key {
    uint64_t words[6];
};

#define KEY(...) ((struct key){{__VA_ARGS__}})

/* Returns the new count. */
size_t count_up(struct check *check, struct key key);
size_t count_of(const struct check *check, struct key key);
void counts_clear(struct check *check);

/* The families. */
void check_managers(struct check *check);
void check_silent_peers(struct check *check);
void check_link_states(struct check *check);
bool check_rates(struct check *check, struct fm_error *error);
void check_addresses(struct check *check);
void check_names(struct check *check);
void check_counters(struct check *check);
void check_uplinks(struct check *check);
void check_rails(struct check *check);
void check_firmware(struct check *check);
void check_partitions(struct check *check);
/* Comes last, since it gives the causes of other findings. of_all is for FM_RULES_PHY. */
void check_physical(struct check *check, bool of_all);
void check_chassis(struct check *check);

/* silent.c and addresses.c, for facts_gather. */
void mark_silent_peers(struct check *check);
void mark_shared_addresses(struct check *check);

#endif
