/*
 * An RDMA bandwidth and latency test that verifies its data and explains its failures. It is in
 * libfabricmap-rdma. Whatever goes wrong with a device, the path or the peer is a finding in the
 * result: a call fails only on bad options, or for want of memory or a socket.
 *
 * A test blocks the calling thread until it ends, and keeps one processor busy. Tests may run in
 * several threads at once, each with a server and a result of its own; api.h has the other rules.
 * Options are copied, but not the text that they point to, and options may always be NULL.
 */
#ifndef FABRICMAP_BANDWIDTH_H
#define FABRICMAP_BANDWIDTH_H

#include <fabricmap/findings.h>
#include <fabricmap/json.h>

FM_BEGIN_DECLS

/* The default port, and the most that options may ask for. */
enum {
    FM_BW_TCP_PORT = 18515,
    FM_BW_MAX_MESSAGE_SIZE = 1 << 30,
    FM_BW_MAX_QUEUE_PAIRS = 256,
    FM_BW_MAX_DEPTH = 16384,
    FM_BW_MAX_LATENCY_SAMPLES = 10000000,
    FM_BW_MAX_SECONDS = 7 * 24 * 3600,
};

enum fm_bw_operation {
    FM_BW_UNKNOWN, /* in options: the default, a write */
    FM_BW_WRITE,
    FM_BW_READ,
    FM_BW_SEND,
};

/* "write", "read" or "send"; NULL for any other. */
const char *fm_bw_operation_name(enum fm_bw_operation operation);

/* For a field below where 0 is a value of its own: .gid_index = FM_BW_SET(0). */
#define FM_BW_SET(value) ((value) + 1)

/* Make it with FM_INIT. Zero selects the default, which a comment gives where there is one. */
struct fm_bw_options {
    size_t size;

    /* This end. What is left out is chosen by the route to the peer. */
    const char *device;
    unsigned port;      /* of the device */
    unsigned gid_index; /* with FM_BW_SET */
    unsigned tcp_port;  /* of the control connection, FM_BW_TCP_PORT */

    /* The test, which the client chooses. */
    enum fm_bw_operation operation;
    bool latency; /* in place of bandwidth */
    bool bidirectional;
    bool sweep;             /* every power of two from 2 bytes to 8 MiB */
    bool rdma_cm;           /* connect in no other way */
    uint32_t message_size;  /* 65536; for latency, 2 */
    uint64_t iterations;    /* for each queue pair and size; give this or duration_ms */
    uint32_t duration_ms;   /* for each size: 2000; in a sweep, 250 */
    unsigned queue_pairs;   /* 1 */
    unsigned depth;         /* the most messages in flight on a queue pair, 128 */
    unsigned mtu;           /* in bytes; the smaller of the two ports' */
    unsigned service_level; /* with FM_BW_SET */
    unsigned traffic_class; /* with FM_BW_SET */
    unsigned ack_timeout;   /* 4.096 microseconds times 2 to this power, 16 */
    unsigned deadline_s;    /* for all measuring: 120 more than the durations */
    double min_gbps;        /* the best rate must reach this */
    double min_percent;     /* or this share of the slower port's data rate */

    /* The serving end of fm_bw_loopback; by default the same as this end. */
    const char *peer_device;
    unsigned peer_port;

    /* A server. */
    const char *bind_address; /* all addresses */
    uint64_t max_memory;      /* of buffers and queues that a client may ask for, 1 GiB */
    unsigned max_seconds;     /* that a client may measure for, 600 */
    /* fm_bw_serve calls it for each connection that is turned away. line lives for the call. */
    void (*log)(const char *line, void *user);
    void *log_user;
    /*
     * A server serves clients on private addresses and on its own subnets. These are served too:
     * addresses and subnets such as "192.0.2.7,2001:db8::/32", or "any".
     */
    const char *allow;
    /*
     * Up to 64 printable characters. A server that has a secret serves only clients that give the
     * same, from any address. It crosses the network unencrypted, so use each for one test.
     */
    const char *secret;
    bool any_tcp_port; /* a server takes a free one, which fm_bw_server_port tells */

    /*
     * With FM_BW_SET, this end's place in its P_Key table; rdma_cm is then not used. An end that
     * has none joins the other's partition.
     */
    unsigned pkey_index;
};

/*
 * Sets min_gbps or min_percent from "90%", "180Gb/s", "20Mb/s", "22GB/s" or, in Gb/s, "180". With
 * any other text it returns false and changes nothing.
 */
bool fm_bw_parse_minimum(const char *text, struct fm_bw_options *options);

/* One size. Figures that the test does not measure are NaN. It may gain fields at its end. */
struct fm_bw_measurement {
    uint32_t message_size;
    uint32_t depth;    /* below the option's where the path is too slow to drain that many */
    uint64_t messages; /* over all queue pairs and both directions */
    uint64_t bytes;
    double seconds;
    double gbps;
    double peak_gbps; /* over a tenth of a second; both ways, the same as gbps */
    double percent;   /* of the slower port's data rate, or of twice that both ways */
    /* Half a round trip; for a read, a whole one. */
    double min_us, median_us, p99_us, p999_us, max_us, mean_us, deviation_us;
    /* Of the checked pass, in which each message has a place and a pattern of its own. */
    uint64_t checked;       /* messages of which every byte was compared */
    uint32_t checked_depth; /* below depth where memory or the count allowed no more */
};

struct fm_bw_result;

/* Tests against the server at host, a name or an IP address. The caller frees the result. */
struct fm_bw_result *fm_bw_run(const char *host, const struct fm_bw_options *options,
                               struct fm_error *error);

/* The same with both ends on this host. It opens no TCP port; its second thread ends with it. */
struct fm_bw_result *fm_bw_loopback(const struct fm_bw_options *options, struct fm_error *error);

struct fm_bw_server;

/*
 * Starts to listen. Fails with FM_ERROR_LOCAL if no device fits the options, or the TCP port is
 * taken. The options' text and log_user must outlive the server, which the caller closes.
 */
struct fm_bw_server *fm_bw_server_open(const struct fm_bw_options *options, struct fm_error *error);

/* The TCP port that it listens on. */
unsigned fm_bw_server_port(const struct fm_bw_server *server);

/* Takes NULL. Results outlive their server. */
void fm_bw_server_close(struct fm_bw_server *server);

/*
 * Waits for a client, however long, and serves one test; call it again for the next. The caller
 * frees the result. Its figures and findings are those that the client sent, as printable text.
 */
struct fm_bw_result *fm_bw_serve(struct fm_bw_server *server, struct fm_error *error);

/* Takes NULL. */
void fm_bw_result_free(struct fm_bw_result *result);

/* The verdict, worst first. The result owns it. */
struct fm_findings *fm_bw_result_findings(struct fm_bw_result *result);

/* Smallest size first, and NULL past the end. A test that failed has none. The result owns it. */
const struct fm_bw_measurement *fm_bw_result_measurement(const struct fm_bw_result *result,
                                                         size_t index);

/* False if this host had no usable port, so that nothing was tried. The first finding says why. */
bool fm_bw_result_started(const struct fm_bw_result *result);

/* What was chosen and measured, without the findings. */
bool fm_bw_report_text(const struct fm_bw_result *result, FILE *stream, struct fm_error *error);

/* The same, as keys added to the open object. */
void fm_bw_report_json(const struct fm_bw_result *result, struct fm_json *json);

/* perftest's result table, in MiB/s or Gb/s. Writes nothing for a test that failed. */
void fm_bw_report_perftest(const struct fm_bw_result *result, bool gigabits, FILE *stream);

FM_END_DECLS
#endif
