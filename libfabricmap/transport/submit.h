/* Submitting with more control than fm_submit gives. */
#ifndef TRANSPORT_SUBMIT_H
#define TRANSPORT_SUBMIT_H

#include <fabricmap/context.h>

enum lane_kind { SMP_LANE, GMP_LANE, LANE_COUNT };

/* Whose cap a request counts against. */
enum capped_by {
    CAP_BY_ADDRESS,
    CAP_BY_GUID,  /* one node, by whatever route */
    CAP_BY_WINDOW /* a NodeInfo probe, whose target nobody knows yet */
};

struct submission {
    struct fm_request request;
    enum capped_by capped_by;
    uint64_t guid;
    uint64_t node_guid; /* optional, for a GMP: the `guid` of the SMPs for the same node */
    /*
     * Optional. Called just before the first try, to fill in the address and the tries from what
     * is known by then. If it returns false, nothing is sent and the handler is not called.
     */
    bool (*prepare)(struct fm_request *request, void *user);
    const bool *abandoned; /* optional: once this is set, it ends as stopped and is not retried */
    /* Optional. Called once, when the silence begins to look like more than a lost MAD. */
    void (*overdue)(void *user);
    /* Optional. Asked before each retry. If it returns false, the request ends as unanswered. */
    bool (*worth_retrying)(void *user);
    bool urgent;               /* goes before all that waits */
    bool in_default_partition; /* whatever the options say, since the SA is always there */
    fm_reply_handler *handler;
    void *user;
};

enum { DEFAULT_TRIES = 4 };

bool engine_submit(struct fm_context *context, const struct submission *submission,
                   struct fm_error *error);

static inline enum lane_kind lane_for(enum fm_attribute attribute)
{
    return FM_ATTRIBUTE_CLASS(attribute) == FM_CLASS_SMP ? SMP_LANE : GMP_LANE;
}

/* Microseconds on the engine's clock, which is never 0 and never steps. */
int64_t context_now_us(const struct fm_context *context);

/* Whether a device may be sent the vendor SMP that tells FDR10 from QDR. */
static inline bool may_ask_for_fdr10(const struct fm_context *context, int32_t vendor_id,
                                     int32_t device_id)
{
    return !fm_context_options(context)->skip_fdr10 &&
           fm_device_reports_fdr10(vendor_id, device_id);
}

/* Brings the context's idea of its port up to date. */
void context_update_port(struct fm_context *context, const uint8_t *port_info);

/* Reads the file of M_Keys again, if there is one. If that fails, the keys stay as they were. */
void context_reload_m_keys(struct fm_context *context);

/* Says why the local port cannot reach another node: it is down, or no SM gave it a LID. */
bool local_port_check(const struct fm_local_port *port, bool needs_lid, struct fm_error *error);

#endif
