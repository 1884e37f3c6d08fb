/*
 * A context is an open local port and the engine that sends every MAD through it. The engine keeps
 * few MADs in flight, retries, follows busy and redirect replies, and checks each reply.
 */
#ifndef FABRICMAP_CONTEXT_H
#define FABRICMAP_CONTEXT_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

#define FM_DEFAULT_CONFIG "/etc/infiniband-diags/ibdiag.conf"

enum {
    FM_DEVICE_NAME_SIZE = 64,
    FM_MAX_WINDOW = 256,
};

struct fm_options {
    size_t size;
    /* By default the first InfiniBand port, by device name, that is Active; else that is LinkUp. */
    char device[FM_DEVICE_NAME_SIZE];
    unsigned port;
    unsigned timeout_ms; /* the longest wait for one try, 1000; early tries wait less */
    unsigned smp_window; /* SMPs in flight, 8; one node never gets more than 2 */
    unsigned gmp_window; /* other MADs in flight, 64; one node never gets more than 4 */
    uint64_t m_key;
    uint64_t sa_key;
    bool skip_fdr10; /* MLX_EPI=false: never send the vendor SMP that tells FDR10 from QDR */

    /* Called with a line for each try; trouble is set for a lost, busy or unusable reply. */
    void (*trace)(const char *line, bool trouble, void *user);
    void *trace_user;

    /*
     * A subnet manager's guid2vskey file, which is read when the context is opened. A scan sends
     * each port its key with NVIDIA's own MADs.
     */
    const char *vs_key_file;
    /*
     * OpenSM's guid2mkey file, with its files "neighbors" and "guid2lid" beside it. Each SMP then
     * carries the key of the port that it goes to, or m_key if they name none.
     */
    const char *m_key_file;

    /* The local P_Key that GMPs are sent with. By default it is that of the default partition. */
    bool has_pkey_index;
    uint16_t pkey_index;
};

/*
 * Sets the options that an ibdiag.conf file names, and leaves the rest. After a failure, all are as
 * they were.
 */
bool fm_options_load(struct fm_options *options, const char *path, struct fm_error *error);

/* A local port, as it was when the context was opened, or at the last discovery. */
struct fm_local_port {
    char device[FM_DEVICE_NAME_SIZE];
    unsigned number;
    uint64_t guid;
    uint64_t gid_prefix;
    uint16_t lid;
    uint16_t sm_lid;
    uint8_t sm_sl;
    uint8_t state;          /* an enum fm_port_state */
    uint8_t physical_state; /* an enum fm_physical_state */
    /* An XDR adapter has a second device for SMPs, and only directed ones are dependable there. */
    bool split;
};

struct fm_statistics {
    uint64_t smps, gmps, sets; /* tries sent */
    uint64_t timeouts, busy, redirects;
    uint64_t discarded; /* replies that were late, repeated, short or about something else */
};

struct fm_context;

/*
 * Opens a local port, and fails with FM_ERROR_LOCAL if none is usable. options may be NULL. The
 * caller closes the context.
 */
struct fm_context *fm_context_open(const struct fm_options *options, struct fm_error *error);

/* Takes NULL. Requests that are still pending end with FM_ERROR_STOPPED. */
void fm_context_close(struct fm_context *context);

/* These live as long as the context. The options have their defaults filled in. */
const struct fm_options *fm_context_options(const struct fm_context *context);
const struct fm_local_port *fm_context_port(const struct fm_context *context);
const struct fm_statistics *fm_context_statistics(const struct fm_context *context);

/* Ends pending and later requests with FM_ERROR_STOPPED. Safe in a signal handler or any thread. */
void fm_context_stop(struct fm_context *context);

/* Undoes a stop, and stops again after this long; with 0, never. */
void fm_context_set_deadline(struct fm_context *context, uint64_t milliseconds);

/*
 * Gets either a reply with status 0 or an error; the other is NULL, and both live only for the
 * call. It may submit more requests, but not wait or query.
 */
typedef void fm_reply_handler(const struct fm_reply *reply, const struct fm_error *error,
                              void *user);

/* Copies and queues a request. If that succeeds, fm_wait calls the handler exactly once. */
bool fm_submit(struct fm_context *context, const struct fm_request *request,
               fm_reply_handler *handler, void *user, struct fm_error *error);

/* Runs until no request is pending. Fails only if the local port failed, or on a stop. */
bool fm_wait(struct fm_context *context, struct fm_error *error);

/*
 * Submits one request and waits. The reply has status 0, and lives until the next fm_query on this
 * context. Any other status is FM_ERROR_REFUSED, and silence is FM_ERROR_NO_ANSWER.
 */
const struct fm_reply *fm_query(struct fm_context *context, const struct fm_request *request,
                                struct fm_error *error);

FM_END_DECLS
#endif
