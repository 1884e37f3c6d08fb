/*
 * What the two ends tell each other. The client drives:
 *
 *   PLAN                  -> ACCEPT and an OFFER for each address, or REFUSAL
 *   PATH, then DETAILS    -> DETAILS, then OUTCOME     makes fresh queue pairs; may be repeated
 *   KNOCK, then PROOF     -> DETAILS, then OUTCOME     proves the client's RDMA address
 *   TRIAL                 -> READY, DONE both ways, OUTCOME
 *   SUMMARY, each MEASUREMENT and FINDING, BYE
 *
 * A server that fails at either step sends OUTCOME in place of DETAILS. Its first DETAILS has no
 * buffer, since it makes none before the proof.
 */
#ifndef RDMA_BW_PROTOCOL_H
#define RDMA_BW_PROTOCOL_H

#include "rdma/bw/verbs/counters.h"

#include <arpa/inet.h>
#include <fabricmap/bandwidth.h>
#include <net/if.h>

enum {
    PROTOCOL_VERSION = 2,
    MAX_OFFERS = 128,
    MAX_MEASUREMENTS = 32,
    MAX_SHARED_FINDINGS = 32,
    MAX_BODY = 16384,
    NAME_SIZE = 65,
    SECRET_SIZE = 65,
    MAX_MS = FM_BW_MAX_SECONDS * 1000,
};

enum { KIB = 1 << 10, MIB = 1 << 20, GIB = 1 << 30 };

enum side { CLIENT, SERVER, SIDES };

/* The numbers are on the wire. */
enum message_type {
    MESSAGE_REFUSAL = 1,
    MESSAGE_HEARTBEAT,
    MESSAGE_PLAN,
    MESSAGE_ACCEPT,
    MESSAGE_OFFER,
    MESSAGE_PATH,
    MESSAGE_DETAILS,
    MESSAGE_TRIAL,
    MESSAGE_READY,
    MESSAGE_DONE,
    MESSAGE_OUTCOME,
    MESSAGE_SUMMARY,
    MESSAGE_MEASUREMENT,
    MESSAGE_FINDING,
    MESSAGE_BYE,
    MESSAGE_KNOCK,
    MESSAGE_PROOF,
    MESSAGE_TYPES,
};

struct refusal {
    char reason[512];
};

struct plan {
    char host[NAME_SIZE];
    char secret[SECRET_SIZE];
    bool latency, bidirectional;
    uint32_t operation;         /* an enum fm_bw_operation */
    uint32_t smallest, largest; /* message sizes */
    uint32_t queue_pairs, depth;
    uint32_t duration_s; /* of all sizes together; 0 for a test by count */
    uint32_t deadline_ms;
};

struct acceptance {
    char host[NAME_SIZE];
    uint32_t offer_count;
    uint32_t deadline_ms; /* the plan's, or the server's shorter limit */
    uint64_t max_memory;
};

/* One address that an end could use: a RoCE GID, or an InfiniBand port. */
struct offer {
    char device[NAME_SIZE];
    uint32_t port, gid_index;
    uint64_t node_guid, port_guid;
    uint32_t state; /* an enum fm_port_state */
    bool ethernet, roce_v2;
    bool excluded; /* by a GID index that the user gave; only ever tried to explain a failure */
    bool on_route; /* the control connection runs through it */
    char gid[INET6_ADDRSTRLEN];
    char ip[INET6_ADDRSTRLEN]; /* empty on InfiniBand without IPoIB */
    char netdev[IF_NAMESIZE];
    uint32_t lid, sm_lid, mtu;
    uint32_t mbps, pcie_mbps; /* data rates; 0 if unknown */
    char pcie[64];
    int32_t numa_node;
    uint32_t pkey_index; /* with FM_BW_SET, if the user chose one */
};

/* Buffers for the checked pass at one size. All zeros for the timed part. */
struct checking {
    uint32_t size;
    uint32_t places; /* on each queue pair; a power of two */
};

struct path {
    struct offer client;
    uint32_t server_offer;
    bool rdma_cm;
    bool with_grh;                        /* on InfiniBand, where it is optional */
    uint32_t mtu;                         /* rdma_cm may lower it */
    int32_t service_level, traffic_class; /* FM_UNKNOWN to have them chosen */
    uint32_t ack_timeout;
    struct checking checking;
};

/* What the other end needs to connect. */
struct details {
    uint64_t address;
    uint32_t rkey, psn;
    uint32_t max_reads;
    bool needs_grh;
    uint32_t cm_port;
    uint64_t token; /* the server's tells this client's requests and packets from a stranger's */
    uint32_t pkey;  /* if this end's user chose one; else 0 */
    uint32_t qp_numbers[FM_BW_MAX_QUEUE_PAIRS];
};

struct knock {
    uint32_t wait_ms;
};

struct proof {
    bool failed;
    uint64_t answer; /* the sum of the numbers that came over RDMA */
};

/* One burst of verified traffic. Posting ends at the count or the duration, if there is one. */
struct trial {
    uint32_t size, depth;
    uint64_t count; /* for each queue pair */
    uint32_t duration_ms;
    uint32_t stall_ms; /* fails after this long without a completion */
    uint32_t limit_ms; /* or this long in all */
    uint32_t seed;
};

struct done {
    bool failed;
    uint64_t messages;
    uint32_t fewest; /* that any one queue pair completed, as far as it matters for verifying */
};

/* The numbers are on the wire. */
enum fault {
    FAULT_NONE,
    FAULT_STOPPED, /* because the other end failed */
    FAULT_SETUP,
    FAULT_MEMLOCK,
    FAULT_NO_ROUTE,
    FAULT_RETRIES,
    FAULT_STALL,
    FAULT_OVERTIME,
    FAULT_PROTECTION,
    FAULT_COMPLETION,
    FAULT_CORRUPT,
    FAULT_PORT_DOWN,
    FAULT_KINDS,
};

/* What a connection came to use. */
struct settings {
    uint32_t gid_index, mtu, hop_limit, service_level, traffic_class;
    uint32_t pkey; /* 0 unless one was chosen */
};

/* One end's view of a connection attempt or a trial. */
struct outcome {
    uint32_t fault; /* an enum fault */
    char detail[256];
    struct settings settings;
    uint64_t messages, nanoseconds; /* that this end started */
    uint64_t checked;               /* messages that this end compared */
    double peak_gbps;
    int32_t cpu_node;
    struct counters growth;
};

struct summary {
    bool passed, chosen, connected, rdma_cm;
    uint32_t largest_passed;
    struct offer ends[SIDES]; /* of the last path that was tried, if any was */
    struct settings settings; /* the client's */
    struct counters growth[SIDES];
};

struct shared_finding {
    char code[48];
    uint32_t severity;
    char message[2048], advice[1024];
};

struct message {
    enum message_type type;
    union {
        struct refusal refusal;
        struct plan plan;
        struct acceptance acceptance;
        struct offer offer;
        struct path path;
        struct details details;
        struct knock knock;
        struct proof proof;
        struct trial trial;
        struct done done;
        struct outcome outcome;
        struct summary summary;
        struct fm_bw_measurement measurement;
        struct shared_finding finding;
    };
};

/* Fills a text field of a message. What does not fit is cut off. */
#define COPY_TEXT(field, text) snprintf(field, sizeof(field), "%.*s", (int)sizeof(field) - 1, text)

#define MESSAGE(kind, ...) (&(struct message){.type = MESSAGE_##kind, __VA_ARGS__})

/* Writes the body as JSON, and returns its length; 0 if memory ran out. */
size_t message_encode(const struct message *message, char body[MAX_BODY]);

/* Every field must be there and in range. Text is made printable, and unknown keys are skipped. */
bool message_decode(unsigned type, const char *body, size_t length, struct message *message);

/* Records the first fault only, and returns false. */
bool outcome_fail(struct outcome *outcome, enum fault fault, const char *format, ...) FM_PRINTF(3);

#endif
