/* What the families of rules share. Running out of memory is noted in the check, and fails it
 * later.
 */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "check/dictionary.h"
#include "check/walks.h"

#include <fabricmap/check.h>

/* What is known of a port before any rule runs, and last, what rules tell the later ones. */
enum mark {
    MARK_SILENT = 1 << 0,        /* its link is up, and the far end gave no usable answer */
    MARK_SILENT_SWITCH = 1 << 1, /* and it lies where switches are */
    MARK_SHARED_GUID = 1 << 2,   /* these two are on end ports */
    MARK_SHARED_LID = 1 << 3,
    MARK_EXPLAINED = 1 << 4, /* a finding says why its link is of no use */
    MARK_VACANT = 1 << 5,    /* a switch's port that is down, though nobody has disabled it */
    MARK_USED = 1 << 6,      /* one that is down, and has counted something or had a link before */
};

/* Where a switch's port leads in the tree. */
enum lead {
    LEADS_NOWHERE,
    LEADS_TO_HOST,
    LEADS_UP,
    LEADS_DOWN,
    LEADS_ACROSS, /* to a switch that is neither above nor below */
    LEAD_COUNT,
};

struct port_facts {
    uint8_t marks;
    uint8_t lead; /* an enum lead; a guess if the port has no peer */
    /* Of a port that is down, where that can be told: the other end of its cable, or else its host.
     */
    const struct fm_port *far;
    const struct fm_node *host;
    struct fault *faults; /* of the physical layer; both ends of a link have the same list */
};

/* A switch's links up, or its links down. */
struct side {
    /* The switches of two tiers that such links join, such as a pod, have one number; else 0. */
    uint32_t family;
    uint32_t members; /* of the family, at this tier */
    uint8_t links;
    uint8_t peers;
    uint8_t widest;        /* the most links to one peer */
    const struct kin *kin; /* the members that are of its model */
};

enum { MOST_HOST_LINKS = 64 };

/* The hosts with one stem. */
struct census {
    uint32_t hosts, most_links;
    /* Those that name their adapters: how many there are, and by their number of links. */
    uint32_t named, with_links[MOST_HOST_LINKS + 1];
    const struct fm_node *examples[MOST_HOST_LINKS + 1];
};

/* Equal texts have equal numbers. */
struct node_facts {
    struct port_facts *ports; /* by number */
    uint32_t machine;         /* the index of the first adapter of its host; else its own */
    uint32_t next_adapter;    /* the index of the next of its host; 0 after the last */
    uint32_t name;
    uint32_t stem;   /* of its host's name without digits: "stor" for "stor07 mlx5_0" */
    uint32_t device; /* of "mlx5_0"; 0 if its name has none */
    uint32_t hosts;  /* links to adapters, other than aggregation nodes */
    uint32_t links;  /* of the whole machine, at its first node */
    uint8_t tier;    /* an enum tier */
    struct side up, down;
    const struct kin *kin; /* all switches of its model and tier */
    struct census *census; /* of the hosts like its own */
};

struct check {
    const struct fm_fabric *fabric; /* with XDR planes joined, as is the baseline in the options */
    struct check *of_planes;        /* the same check on the planes themselves; NULL with none */
    struct fm_check_options options;
    struct fm_findings *findings;
    struct arena arena;
    struct node_facts *nodes; /* by index */
    struct dictionary counts;
    const struct period *period;
    struct job_paths *job; /* NULL if the whole fabric is judged */
    bool lacks_master;
    bool out_of_memory;
};

/* Notes a failed allocation, and returns its argument. */
static inline bool check_allocated(struct check *check, bool succeeded)
{
    check->out_of_memory |= !succeeded;
    return succeeded;
}

/* Zeroed memory that lives as long as the check, or NULL. */
static inline void *check_alloc(struct check *check, size_t size)
{
    void *memory = arena_alloc(&check->arena, size);
    check_allocated(check, memory);
    return memory;
}

/* The check in which each XDR chip and plane stands by itself. With no planes, that is this one. */
static inline struct check *unjoined(struct check *check)
{
    return check->of_planes ? check->of_planes : check;
}

static inline struct node_facts *facts_of(const struct check *check, const struct fm_node *node)
{
    return &check->nodes[node->index];
}

static inline const struct fm_node *machine_of(const struct check *check,
                                               const struct fm_node *node)
{
    return fm_fabric_node(check->fabric, facts_of(check, node)->machine);
}

static inline uint32_t links_of_machine(const struct check *check, const struct fm_node *node)
{
    return check->nodes[facts_of(check, node)->machine].links;
}

static inline struct port_facts *facts_at(const struct check *check, const struct fm_port *port)
{
    return &facts_of(check, port->node)->ports[port->number];
}

static inline bool is_marked(const struct check *check, const struct fm_port *port, unsigned marks)
{
    return facts_at(check, port)->marks & marks;
}

static inline void mark_port(struct check *check, const struct fm_port *port, enum mark mark)
{
    facts_at(check, port)->marks |= (uint8_t)mark;
}

/* port may be NULL. */
static inline enum lead lead_of(const struct check *check, const struct fm_port *port)
{
    return port ? facts_at(check, port)->lead : LEADS_NOWHERE;
}

/* lead is LEADS_UP or LEADS_DOWN. */
static inline struct side *side_of(const struct check *check, const struct fm_node *node,
                                   enum lead lead)
{
    return lead == LEADS_UP ? &facts_of(check, node)->up : &facts_of(check, node)->down;
}

/* Whether the end port at either end of a link has one of the marks. */
static inline bool ends_are_marked(const struct check *check, const struct fm_port *port,
                                   unsigned marks)
{
    return is_marked(check, fm_port_end_port(port), marks) ||
           (port->peer && is_marked(check, fm_port_end_port(port->peer), marks));
}

/* The adapter's end of each link of a host, which is given by its first adapter. */
#define FOR_EACH_LINK_OF_HOST(port, check, host)                                                   \
    for (const struct fm_port *port = NULL; (port = next_link_of_host(check, host, port));)

/* Each link once, with a switch's end first. Those to aggregation nodes are left out. */
#define FOR_EACH_LINK(port, fabric)                                                                \
    FOR_EACH_PORT (port, fabric)                                                                   \
        if (port->peer && leads_link(port))

/* facts.c */
bool facts_gather(struct check *check);
/* Frees all that a check holds but its findings. */
void facts_free(struct check *check);
/* Whether it is the first adapter of a host that its census counts as named. */
bool is_named_host(const struct check *check, const struct fm_node *node);
/* Whether it has a GUID and a LID of its own, and is on this subnet. */
bool is_addressed(const struct fm_port *port);
/* Whether this is the end by which a link is judged. A port with no peer is. */
bool leads_link(const struct fm_port *port);
const struct fm_port *next_link_of_host(const struct check *check, const struct fm_node *host,
                                        const struct fm_port *previous);
/* A chip of an XDR switch, or NULL. Any other node is its own chip of plane 0. */
const struct fm_node *chip_of(const struct fm_node *node, unsigned plane);
/* The same for nodes of one model, and 0 if the model is unknown. */
uint64_t model_of(const struct fm_node *node);

/* paths/job.c. False for a port off the paths of a job. What is unknown of it does not matter. */
bool is_judged(const struct check *check, const struct fm_port *port);

/* tree.c: tiers, families, and where each link leads. */
bool tree_measure(struct check *check);
/* The same for switches of one model, size and tier. */
uint64_t model_and_tier(const struct check *check, const struct fm_node *node);
/* "leaf", "spine" or "core switch" */
const char *tier_noun(int tier, bool plural);
/* The number of links between two nodes. */
unsigned links_between(const struct fm_node *a, const struct fm_node *b);
/* Whether no port with a lower number leads to the same node. */
bool is_first_link_to_peer(const struct fm_port *port);

/* facts.c: how often each thing was seen. A key's first word says what is counted. */
enum counted {
    COUNTED_CAUSES,
    COUNTED_RATES,
    COUNTED_BEST_RATES,
    COUNTED_NAMES,
    COUNTED_DEVICES_ON_LEAF,
    COUNTED_STEMS_ON_LEAF,
    COUNTED_RAILS,
    COUNTED_VACANCIES,
};

struct key {
    uint64_t words[6];
};

#define KEY(...) ((struct key){{__VA_ARGS__}})

/* Returns the new count. */
size_t count_up(struct check *check, struct key key);
size_t count_of(const struct check *check, struct key key);

/* The families. */
void check_managers(struct check *check);
void check_losses(struct check *check);
void check_silent_peers(struct check *check);
void check_link_states(struct check *check);
void check_planes(struct check *check);
bool check_rates(struct check *check, struct fm_error *error);
void check_addresses(struct check *check);
void check_names(struct check *check);
void check_counters(struct check *check);
void check_uplinks(struct check *check);
void check_rails(struct check *check);
void check_plan(struct check *check); /* the last, since it adds to the findings of the others */
void check_firmware(struct check *check);
void check_partitions(struct check *check);
/* With a party, only the routes between its members, by whichever tables the fabric has. */
struct party;
void check_routes(const struct fm_fabric *fabric, const struct party *party,
                  struct fm_findings *findings);
/* Comes last, since it gives the causes of other findings. of_all is for FM_RULES_PHY. */
void check_physical(struct check *check, bool of_all);
void check_chassis(struct check *check);

/* addresses.c, for facts_gather. */
void mark_shared_addresses(struct check *check);

#endif
