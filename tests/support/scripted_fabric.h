/*
 * A fabric below the engine's seam, for what ibsim cannot do. Its clock is simulated, and it times
 * requests out as the kernel does. Nodes answer from their bytes, and a script can bend each
 * answer.
 */
#ifndef SUPPORT_SCRIPTED_FABRIC_H
#define SUPPORT_SCRIPTED_FABRIC_H

#include "base/memory.h"
#include "transport/wire.h"

#include <fabricmap/rate.h>

struct scripted_port {
    struct scripted_node *node;
    struct scripted_port *peer;
    uint8_t number;
    bool drops_all; /* the link is up, and carries nothing */
    uint8_t info[FM_SMP_DATA_SIZE];
    uint8_t mellanox[FM_SMP_DATA_SIZE];
    uint8_t counters[FM_PMA_DATA_SIZE];
    uint8_t extended_counters[FM_PMA_DATA_SIZE];
};

struct scripted_node {
    enum fm_node_type type;
    uint64_t guid;
    uint16_t device_id;
    uint8_t port_count;
    char description[FM_SMP_DATA_SIZE];
    uint8_t switch_info[FM_SMP_DATA_SIZE];
    uint8_t pma_class_info[FM_PMA_DATA_SIZE];
    bool silent;           /* neither answers nor forwards */
    unsigned loss_percent; /* of what it answers or forwards */
    int64_t delay_us;
    /* It serves one MAD at a time, even one whose sender has given up, and takes this long. */
    int64_t smp_service_us, gmp_service_us;
    int64_t busy_until_us;
    struct scripted_port ports[]; /* by number */
};

/* One request, and the answer that a script may change. */
struct exchange {
    struct envelope envelope;
    enum fm_attribute attribute;
    uint8_t request[FM_MAD_SIZE];
    unsigned timeout_ms;
    struct scripted_port *entry; /* where it arrived; NULL if it went nowhere */
    uint8_t reply[8 * FM_MAD_SIZE];
    uint8_t *data; /* the attribute inside reply */
    size_t length;
    int64_t delay_us;
    bool lost;       /* the kernel reports a timeout */
    bool vanishes;   /* nothing at all comes back */
    bool after_time; /* the reply is handed over even after its timeout */
    bool twice;
};

struct scripted_fabric {
    struct wire wire;
    ARRAY(struct scripted_node *) nodes;
    struct scripted_port *origin; /* by default, port 1 of the first node */
    void (*script)(struct scripted_fabric *fabric, struct exchange *exchange);
    void *user;
    int64_t now_us;
    unsigned short seed[3];
    bool unplugged; /* sending fails */
    /* What was seen. Probes do not count against a node. */
    unsigned sent, sets, peak_smps, peak_gmps, peak_smps_at_node;
    struct exchange last;
    ARRAY(struct delivery *) pending;
    struct delivery *delivered;
};

struct scripted_fabric *scripted_new(void);
void scripted_free(struct scripted_fabric *fabric);

/* Nodes get GUIDs 0x1000, 0x2000 and so on; port n of the first has LID 0x100 + n. */
struct scripted_node *scripted_add(struct scripted_fabric *fabric, enum fm_node_type type,
                                   const char *description, uint8_t port_count);

/* Links are Active at 4xHDR. */
void scripted_link(struct scripted_node *a, unsigned port_a, struct scripted_node *b,
                   unsigned port_b);
void scripted_unlink(struct scripted_port *end);
void scripted_set_speed(struct scripted_port *end, enum fm_speed speed);

/* Leaves with hosts on their first ports, then a link to each spine. The first host is the origin.
 */
struct scripted_fabric *scripted_leaf_spine(unsigned leaves, unsigned spines, unsigned hosts_each);
struct scripted_node *scripted_find(const struct scripted_fabric *fabric, const char *description);

/* options may be NULL. Close the context before freeing the fabric. */
struct fm_context *scripted_open(struct scripted_fabric *fabric, const struct fm_options *options);

void exchange_set_status(struct exchange *exchange, uint16_t status);

/* Fills exchange's entry and reply, as the nodes would. */
void scripted_answer(struct scripted_fabric *fabric, struct exchange *exchange);

#endif
