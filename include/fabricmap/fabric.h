/*
 * A fabric: nodes, ports and links, and what could not be read. It is the same whether it was
 * discovered or read from a file. Every pointer into a fabric lives until fm_fabric_free.
 */
#ifndef FABRICMAP_FABRIC_H
#define FABRICMAP_FABRIC_H

#include <fabricmap/mad.h>
#include <fabricmap/rate.h>

FM_BEGIN_DECLS

enum {
    FM_MAX_NODES = 1 << 18,
    FM_MAX_PORT = 254,
    FM_MAX_FABRIC_PORTS = 1 << 22, /* of all nodes together */
};

enum fm_node_type {
    FM_NODE_UNKNOWN,
    FM_NODE_ADAPTER,
    FM_NODE_SWITCH,
    FM_NODE_ROUTER,
};

enum fm_port_state {
    FM_PORT_UNKNOWN,
    FM_PORT_DOWN,
    FM_PORT_INIT,
    FM_PORT_ARMED,
    FM_PORT_ACTIVE,
};

enum fm_physical_state {
    FM_PHYSICAL_UNKNOWN,
    FM_PHYSICAL_SLEEP,
    FM_PHYSICAL_POLLING,
    FM_PHYSICAL_DISABLED,
    FM_PHYSICAL_TRAINING,
    FM_PHYSICAL_LINK_UP,
    FM_PHYSICAL_ERROR_RECOVERY,
    FM_PHYSICAL_TEST,
};

/* "switch", "Active", "LinkUp"; NULL for an unknown value. */
const char *fm_node_type_name(enum fm_node_type type);
const char *fm_port_state_name(enum fm_port_state state);
const char *fm_physical_state_name(enum fm_physical_state state);

struct fm_node {
    uint32_t index; /* its place in the fabric, and its identity: GUIDs and names can repeat */
    enum fm_node_type type;
    uint64_t guid;
    uint64_t system_guid;
    /* Printable UTF-8, never empty: from the name map, the description, file_id or the GUID. */
    const char *name;
    const char *description; /* as the node gave it, in no known encoding; NULL if not read */
    const char *file_id;     /* what a topology file calls the node; else NULL */
    int32_t vendor_id;
    int32_t device_id;
    uint8_t port_count;
    int8_t enhanced_port0; /* 0, 1 or FM_UNKNOWN */
};

struct fm_port {
    const struct fm_node *node;
    const struct fm_port *peer; /* NULL if there is no link, or its far end is unknown */
    /* On a switch, every port has the GUID, LID and LMC of port 0. */
    uint64_t guid;
    int32_t lid; /* as read, so possibly 0 or 0xffff: see fm_port_has_lid */
    int8_t lmc;
    uint8_t number;
    uint8_t state;          /* an enum fm_port_state */
    uint8_t physical_state; /* an enum fm_physical_state */
    struct fm_rate rate;    /* unknown while the link is down */
};

/* Something that should have been read and was not. */
struct fm_gap {
    const struct fm_node *node;
    const struct fm_port *port;  /* NULL for an attribute of the whole node */
    enum fm_attribute attribute; /* FM_ATTR_NODE_INFO with a port: the node beyond that port */
    /*
     * FM_ERROR_INPUT: it has no usable address. FM_ERROR_LOCAL: the origin has none, so no node was
     * asked. FM_ERROR_PARTITION: it stands for every node that the P_Key in mad_status cannot
     * reach.
     */
    enum fm_error_kind cause;
    uint16_t mad_status;
    uint32_t selector; /* which of the things that travel as this attribute; 0 if it has one */
};

/* What a fabric holds besides nodes and links. A part can be present and still have gaps. */
enum fm_part {
    FM_PART_UNKNOWN = 0,
    FM_PART_PORT_INFO = 1 << 0, /* states, and what each port can do */
    /* SMInfo at each port with an SM, and at the origin the SA's answer to a path query. */
    FM_PART_SMS = 1 << 1,
    /*
     * The counters of errors, waits and FEC at each port that is up. If discovery is asked for this
     * part by name, and not only for traffic, also the error counters of switch ports that are
     * down.
     */
    FM_PART_COUNTERS = 1 << 2,
    FM_PART_TRAFFIC = 1 << 3,    /* with the counters, those of data in 64 bits */
    FM_PART_ROUTES = 1 << 4,     /* each switch's unicast forwarding table */
    FM_PART_FIRMWARE = 1 << 5,   /* MlnxGeneralInfo, of each node that offers it */
    FM_PART_PARTITIONS = 1 << 6, /* the P_Key tables at both ends of each adapter's link */
    FM_PART_PHY = 1 << 7,     /* each port's module, FEC and bit errors, from NVIDIA's registers */
    FM_PART_CHASSIS = 1 << 8, /* likewise each node's model, temperatures, fans and supplies */
};

struct fm_fabric;

/* Takes NULL. */
void fm_fabric_free(struct fm_fabric *fabric);

/* A set of enum fm_part. */
unsigned fm_fabric_parts(const struct fm_fabric *fabric);

/* Drops the other parts' gaps and their bits, as if discovery had been asked for only these. */
void fm_fabric_narrow(struct fm_fabric *fabric, unsigned parts);

/* When discovery began, in microseconds since 1970; FM_UNKNOWN if a file does not say. */
int64_t fm_fabric_time(const struct fm_fabric *fabric);

/* The port that discovery started from; NULL if a file does not say. */
const struct fm_port *fm_fabric_origin(const struct fm_fabric *fabric);

/* Nodes come in file order, or breadth first from the origin. NULL past the end. */
size_t fm_fabric_node_count(const struct fm_fabric *fabric);
const struct fm_node *fm_fabric_node(const struct fm_fabric *fabric, size_t index);

/* Ports 1 to port_count, and port 0 of a switch. NULL for any other number. */
const struct fm_port *fm_node_port(const struct fm_node *node, unsigned number);

/* Walk all ports, or one end of each link. Start with NULL; NULL ends the walk. */
const struct fm_port *fm_fabric_next_port(const struct fm_fabric *fabric,
                                          const struct fm_port *previous);
const struct fm_port *fm_fabric_next_link(const struct fm_fabric *fabric,
                                          const struct fm_port *previous);

/* Walk the nodes that have this node GUID, in constant time each. */
const struct fm_node *fm_fabric_next_with_guid(const struct fm_fabric *fabric, uint64_t guid,
                                               const struct fm_node *previous);

/*
 * The one node that text means: a LID, a node or port GUID, a name, or the host or managed-switch
 * name inside a name. Fails with FM_ERROR_INPUT, listing the candidates if there are several.
 * If port is not NULL, *port becomes the adapter port that a LID or port GUID named, else NULL.
 */
const struct fm_node *fm_fabric_find(const struct fm_fabric *fabric, const char *text,
                                     const struct fm_port **port, struct fm_error *error);

/* "node7" for "node7 mlx5_0", "leaf1" for "MF0;leaf1:MQM8700/U1"; for other switches, the name. */
struct fm_label fm_node_host(const struct fm_node *node);

/*
 * A node for people to read: its name and, if other nodes have that name too, what tells it apart,
 * as in "Quantum Mellanox Technologies [0x0200000000a00020]".
 */
struct fm_label fm_node_label(const struct fm_node *node);

/*
 * The node's label and the port: "leaf1 port 4", or "leaf1 port 37 (panel 19/1)" where the front
 * panel has another label than the number. An adapter with one port is just the node's label.
 */
struct fm_label fm_port_label(const struct fm_port *port);

/* The engine for collectives inside a Quantum switch, which looks like an adapter. */
bool fm_node_is_aggregation(const struct fm_node *node);

/* Whether the node still has the name that its maker or an unconfigured host gave it. */
bool fm_node_has_factory_name(const struct fm_node *node);

/* False inside a director, and to an aggregation node. */
bool fm_link_is_cable(const struct fm_port *end);

/* The port that has the GUID, the LID and the agents: port 0 on a switch, else the port itself. */
const struct fm_port *fm_port_end_port(const struct fm_port *port);

/* Whether this is an end port that advertises a subnet manager. */
bool fm_port_has_sm(const struct fm_port *port);

enum { FM_NO_ROUTE = 255 };

/* The port by which a switch forwards to a LID, FM_NO_ROUTE, or FM_UNKNOWN if it was not read. */
int fm_switch_route(const struct fm_node *node, uint16_t lid);

/* Whether the port has a unicast LID. */
bool fm_port_has_lid(const struct fm_port *port);

/* Whether the physical link is up, even if its far end is unknown. */
bool fm_port_is_up(const struct fm_port *port);

/* A link's rate and state, from whichever end tells more; of two states, the lower. */
struct fm_rate fm_link_rate(const struct fm_port *end);
enum fm_port_state fm_link_state(const struct fm_port *end);

/* The attribute's bytes as they were read, or NULL. length may be NULL. */
const uint8_t *fm_node_attribute(const struct fm_node *node, enum fm_attribute attribute,
                                 size_t *length);
const uint8_t *fm_port_attribute(const struct fm_port *port, enum fm_attribute attribute,
                                 size_t *length);

/*
 * The same for one of several things that travel as one attribute. The selector of an
 * FM_ATTR_MELLANOX_REGISTER is the register's ID times 0x10000, plus its page, group or sensor.
 */
const uint8_t *fm_node_selected_attribute(const struct fm_node *node, enum fm_attribute attribute,
                                          uint32_t selector, size_t *length);
const uint8_t *fm_port_selected_attribute(const struct fm_port *port, enum fm_attribute attribute,
                                          uint32_t selector, size_t *length);

/* The PortInfo that has this port's capability masks: port 0's on a switch. NULL if not read. */
const uint8_t *fm_port_capabilities(const struct fm_port *port);

/* The widths and speeds that a port can run, and those that it may. Empty without its PortInfo. */
struct fm_rate_set fm_port_rates_supported(const struct fm_port *port);
struct fm_rate_set fm_port_rates_enabled(const struct fm_port *port);

/* A fabric without gaps is complete. NULL past the end. */
size_t fm_fabric_gap_count(const struct fm_fabric *fabric);
const struct fm_gap *fm_fabric_gap(const struct fm_fabric *fabric, size_t index);

/* "the node beyond leaf1 port 4: no answer" */
struct fm_label fm_gap_label(const struct fm_gap *gap);

FM_END_DECLS
#endif
