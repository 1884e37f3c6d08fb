/* The seam below the engine: libibumad in the product, a scripted fabric in tests. */
#ifndef TRANSPORT_WIRE_H
#define TRANSPORT_WIRE_H

#include <fabricmap/context.h>

struct envelope {
    uint16_t lid;
    uint16_t pkey;
    uint8_t sl;
    uint32_t qp;
    uint32_t qkey;
    uint16_t pkey_index; /* in the local port's table; the engine finds it for each try */
};

/* Lives until the next receive. mad is NULL if nothing arrived. */
struct packet {
    const uint8_t *mad;
    size_t length;
    bool timed_out; /* mad is then only the header of the request */
};

struct wire {
    bool (*send)(struct wire *wire, const struct envelope *envelope, const uint8_t *mad,
                 unsigned timeout_ms, struct fm_error *error);
    bool (*receive)(struct wire *wire, unsigned wait_ms, struct packet *packet,
                    struct fm_error *error);
    int64_t (*now_us)(struct wire *wire);
    void (*close)(struct wire *wire);
    struct fm_local_port port;
    /* The local port's P_Key table, which is empty if unknown. The optional call reads it anew. */
    const uint16_t *pkeys;
    unsigned pkey_count;
    void (*read_pkeys)(struct wire *wire);
};

struct wire *umad_wire_open(const struct fm_options *options, struct fm_error *error);

/* Sends every MAD to one GID, as an Ethernet port must. Tests reach the kernel's umad this way. */
struct wire *umad_wire_open_to_gid(const struct fm_local_port *port, uint8_t gid_index,
                                   const uint8_t gid[16], struct fm_error *error);

/* Takes over the wire, also on failure. */
struct fm_context *context_on_wire(struct wire *wire, const struct fm_options *options,
                                   struct fm_error *error);

#endif
