/* The states of a queue pair, from new to ready. */
#include "base/memory.h"
#include "rdma/bw/verbs/link.h"

#include <errno.h>
#include <rdma/rdma_cma.h>
#include <string.h>
#include <sys/param.h>

enum {
    HOP_LIMIT = 64,
    RETRIES = 6,             /* Soft-RoCE takes 7 to mean for ever */
    ENDLESS_RNR_RETRIES = 7, /* a busy receiver is no fault, and a trial has its own time limit */
    RNR_PAUSE_640_US = 12,
};

static enum ibv_mtu mtu_code(uint32_t bytes)
{
    enum ibv_mtu code = IBV_MTU_256;
    while (code < IBV_MTU_4096 && 256U << code <= bytes)
        code++;
    return code;
}

static struct ibv_ah_attr direct_address(const struct link *link)
{
    struct ibv_ah_attr address = {
        .grh = {.sgid_index = (uint8_t)link->local.gid_index, .hop_limit = HOP_LIMIT},
        .dlid = (uint16_t)link->remote.lid,
        .is_global = link->local.ethernet || link->path.with_grh || link->details.needs_grh ||
                     link->peer.needs_grh,
        .port_num = (uint8_t)link->local.port,
    };
    inet_pton(AF_INET6, link->remote.gid, address.grh.dgid.raw);
    return address;
}

/* What rdma_init_qp_attr would say, had rdma_cm been asked. */
static int direct_attributes(const struct link *link, size_t index, struct ibv_qp_attr *attributes)
{
    switch (attributes->qp_state) {
    case IBV_QPS_INIT:
        attributes->port_num = (uint8_t)link->local.port;
        attributes->pkey_index = link->pkey_index;
        return IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS;
    case IBV_QPS_RTR:
        attributes->ah_attr = direct_address(link);
        attributes->path_mtu = IBV_MTU_4096;
        attributes->dest_qp_num = link->peer.qp_numbers[index];
        attributes->rq_psn = link->peer.psn;
        return IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
               IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER;
    default:
        attributes->sq_psn = link->details.psn;
        return IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN |
               IBV_QP_MAX_QP_RD_ATOMIC;
    }
}

/* The mask says which of these a state takes. */
static void apply_choices(const struct link *link, struct ibv_qp_attr *attributes)
{
    static const unsigned access[FM_BW_SEND + 1] = {
        [FM_BW_WRITE] = IBV_ACCESS_REMOTE_WRITE, [FM_BW_READ] = IBV_ACCESS_REMOTE_READ};
    const struct path *path = &link->path;
    attributes->qp_access_flags = access[link->plan->operation];
    attributes->path_mtu = MIN(attributes->path_mtu, mtu_code(path->mtu));
    if (path->service_level != FM_UNKNOWN)
        attributes->ah_attr.sl = (uint8_t)path->service_level;
    if (path->traffic_class != FM_UNKNOWN)
        attributes->ah_attr.grh.traffic_class = (uint8_t)path->traffic_class;
    attributes->max_rd_atomic = (uint8_t)MIN(link->details.max_reads, link->peer.max_reads);
    attributes->max_dest_rd_atomic = attributes->max_rd_atomic;
    attributes->min_rnr_timer = RNR_PAUSE_640_US;
    attributes->timeout = (uint8_t)path->ack_timeout;
    attributes->retry_cnt = RETRIES;
    attributes->rnr_retry = ENDLESS_RNR_RETRIES;
}

static struct settings settings_of(const struct ibv_qp_attr *attributes)
{
    const struct ibv_ah_attr *address = &attributes->ah_attr;
    return (struct settings){
        .gid_index = address->grh.sgid_index,
        .mtu = 128U << attributes->path_mtu,
        .hop_limit = address->is_global ? address->grh.hop_limit : 0,
        .service_level = address->sl,
        .traffic_class = address->grh.traffic_class,
    };
}

static bool advance(struct link *link, size_t index, enum ibv_qp_state state,
                    struct outcome *outcome)
{
    const struct queue_pair *pair = &link->pairs[index];
    struct ibv_qp_attr attributes = {.qp_state = state};
    int mask;
    if (!pair->cm_id)
        mask = direct_attributes(link, index, &attributes);
    else if (rdma_init_qp_attr(pair->cm_id, &attributes, &mask) != 0)
        return outcome_fail(outcome, FAULT_NO_ROUTE, "rdma_cm gave no route: %s", strerror(errno));
    apply_choices(link, &attributes);
    int cause = ibv_modify_qp(pair->qp, &attributes, mask);
    if (cause && state == IBV_QPS_RTR)
        return outcome_fail(outcome, FAULT_NO_ROUTE, "cannot resolve the peer's address (%s)",
                            strerror(cause));
    if (state == IBV_QPS_RTR)
        link->settings = settings_of(&attributes);
    return !cause ||
           outcome_fail(outcome, FAULT_SETUP, "cannot start a queue pair: %s", strerror(cause));
}

bool link_make_ready(struct link *link, size_t index, struct outcome *outcome)
{
    return advance(link, index, IBV_QPS_INIT, outcome) &&
           advance(link, index, IBV_QPS_RTR, outcome) && advance(link, index, IBV_QPS_RTS, outcome);
}

static bool connect_pair(struct link *link, size_t index, struct outcome *outcome)
{
    if (!link->path.rdma_cm)
        return link_make_ready(link, index, outcome);
    return link->side == CLIENT ? cm_connect(link, index, outcome)
                                : cm_accept(link, index, outcome);
}

static bool join_partition(struct link *link, struct outcome *outcome)
{
    uint32_t partition = link->peer.pkey & PARTITION_BITS;
    if (link->path.rdma_cm && link->details.pkey)
        return outcome_fail(outcome, FAULT_SETUP, "it was given a P_Key index; leave out -R");
    if (!partition || link->path.rdma_cm)
        return true;
    uint32_t wanted[] = {partition | FULL_MEMBER, partition};
    for (size_t i = 0; !link->details.pkey && i < COUNT_OF(wanted); i++) {
        int index =
            ibv_get_pkey_index(link->device, (uint8_t)link->local.port, htons((uint16_t)wanted[i]));
        if (index >= 0) {
            link->pkey_index = (uint16_t)index;
            link->details.pkey = wanted[i];
        }
    }
    if (!link->details.pkey)
        return outcome_fail(outcome, FAULT_SETUP, "the port is not in partition 0x%04x", partition);
    if ((link->details.pkey & PARTITION_BITS) != partition)
        return outcome_fail(outcome, FAULT_SETUP, "its P_Key is 0x%04x, and the other end's 0x%04x",
                            link->details.pkey, link->peer.pkey);
    return (link->details.pkey | link->peer.pkey) & FULL_MEMBER ||
           outcome_fail(outcome, FAULT_SETUP, "both ports are limited members of partition 0x%04x",
                        partition);
}

bool link_connect(struct link *link, const struct details *peer, struct channel *channel,
                  struct outcome *outcome)
{
    link->peer = *peer;
    bool ok = join_partition(link, outcome);
    for (size_t i = 0; ok && i < link->plan->queue_pairs; i++)
        ok = channel_beat(channel) && connect_pair(link, i, outcome) &&
             proof_expect(link, i, outcome);
    cm_stop_listening(link);
    link->settings.pkey = link->details.pkey;
    outcome->settings = link->settings;
    return ok;
}
