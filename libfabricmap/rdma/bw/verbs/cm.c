/* Connecting through rdma_cm. The queue pairs stay ours, so that their settings are too. */
#include "rdma/bw/clock.h"
#include "rdma/bw/control/ip.h"
#include "rdma/bw/verbs/link.h"

#include <errno.h>
#include <poll.h>
#include <rdma/rdma_cma.h>
#include <string.h>
#include <sys/param.h>

enum { STEP_MS = 3000 };

/* The private data of a request. */
struct greeting {
    uint64_t token; /* big-endian */
};

struct event {
    struct rdma_cm_id *id;
    enum rdma_cm_event_type type;
    struct greeting greeting;
};

static bool fail_call(struct outcome *outcome, const char *action)
{
    return outcome_fail(outcome, FAULT_NO_ROUTE, "rdma_cm cannot %s: %s", action, strerror(errno));
}

static bool next_event(const struct link *link, int64_t deadline, struct event *event,
                       struct outcome *outcome)
{
    struct pollfd waiting = {.fd = link->cm_events->fd, .events = POLLIN};
    struct rdma_cm_event *got;
    int wait_ms = (int)(deadline - now_ms());
    if (wait_ms <= 0 || poll(&waiting, 1, wait_ms) != 1 ||
        rdma_get_cm_event(link->cm_events, &got) != 0) {
        outcome_fail(outcome, FAULT_NO_ROUTE, "rdma_cm heard nothing in %d s", STEP_MS / MS_PER_S);
        return false;
    }
    *event = (struct event){.id = got->id, .type = got->event};
    if (got->param.conn.private_data_len >= sizeof event->greeting)
        memcpy(&event->greeting, got->param.conn.private_data, sizeof event->greeting);
    rdma_ack_cm_event(got);
    return true;
}

static bool fail_event(const struct event *event, struct outcome *outcome)
{
    return outcome_fail(outcome, FAULT_NO_ROUTE, "rdma_cm reported %s",
                        rdma_event_str(event->type));
}

static bool await(const struct link *link, enum rdma_cm_event_type type, struct outcome *outcome)
{
    struct event event;
    return next_event(link, now_ms() + STEP_MS, &event, outcome) &&
           (event.type == type || fail_event(&event, outcome));
}

/* With bonding or a shared subnet, the kernel may choose another port than ours. */
static bool check_port(const struct link *link, const struct rdma_cm_id *id,
                       struct outcome *outcome)
{
    const char *device = ibv_get_device_name(id->verbs->device);
    return (strcmp(device, link->local.device) == 0 && id->port_num == link->local.port) ||
           outcome_fail(outcome, FAULT_NO_ROUTE, "rdma_cm routes through %s port %u instead",
                        device, id->port_num);
}

bool cm_open(struct link *link, struct outcome *outcome)
{
    union ip_address address;
    if (!ip_parse(link->local.ip, link->local.netdev, 0, &address))
        return outcome_fail(outcome, FAULT_SETUP,
                            "rdma_cm needs an IP address, and the port has none; leave out -R");
    link->cm_events = rdma_create_event_channel();
    if (!link->cm_events)
        return outcome_fail(outcome, FAULT_SETUP,
                            "cannot use rdma_cm (%s); run 'modprobe rdma_ucm', or leave out -R",
                            strerror(errno));
    if (link->side == CLIENT)
        return true;
    if (rdma_create_id(link->cm_events, &link->cm_listener, NULL, RDMA_PS_TCP) != 0 ||
        rdma_bind_addr(link->cm_listener, &address.any) != 0 ||
        rdma_listen(link->cm_listener, 1) != 0)
        return fail_call(outcome, "listen");
    link->details.cm_port = ntohs(rdma_get_src_port(link->cm_listener));
    return true;
}

static bool resolve(const struct link *link, struct rdma_cm_id *id, struct outcome *outcome)
{
    union ip_address source, destination;
    ip_parse(link->local.ip, link->local.netdev, 0, &source);
    if (!ip_parse(link->remote.ip, link->local.netdev, link->peer.cm_port, &destination))
        return outcome_fail(outcome, FAULT_NO_ROUTE, "the server's port has no IP address");
    uint8_t tos = (uint8_t)link->path.traffic_class;
    if (link->path.traffic_class != FM_UNKNOWN &&
        rdma_set_option(id, RDMA_OPTION_ID, RDMA_OPTION_ID_TOS, &tos, sizeof tos) != 0)
        return fail_call(outcome, "set the traffic class");
    if (rdma_resolve_addr(id, &source.any, &destination.any, STEP_MS) != 0)
        return fail_call(outcome, "resolve the address");
    if (!await(link, RDMA_CM_EVENT_ADDR_RESOLVED, outcome) || !check_port(link, id, outcome))
        return false;
    if (rdma_resolve_route(id, STEP_MS) != 0)
        return fail_call(outcome, "resolve the route");
    return await(link, RDMA_CM_EVENT_ROUTE_RESOLVED, outcome);
}

static struct rdma_conn_param parameters_for(const struct link *link, size_t index)
{
    uint8_t reads = (uint8_t)MIN(link->details.max_reads, link->peer.max_reads);
    return (struct rdma_conn_param){.responder_resources = reads,
                                    .initiator_depth = reads,
                                    .qp_num = link->pairs[index].qp->qp_num};
}

bool cm_connect(struct link *link, size_t index, struct outcome *outcome)
{
    struct queue_pair *pair = &link->pairs[index];
    if (rdma_create_id(link->cm_events, &pair->cm_id, NULL, RDMA_PS_TCP) != 0)
        return fail_call(outcome, "make an identifier");
    if (!resolve(link, pair->cm_id, outcome))
        return false;
    struct greeting greeting = {htobe64(link->peer.token)};
    struct rdma_conn_param parameters = parameters_for(link, index);
    parameters.private_data = &greeting;
    parameters.private_data_len = sizeof greeting;
    if (rdma_connect(pair->cm_id, &parameters) != 0)
        return fail_call(outcome, "connect");
    return await(link, RDMA_CM_EVENT_CONNECT_RESPONSE, outcome) &&
           link_make_ready(link, index, outcome) &&
           (rdma_establish(pair->cm_id) == 0 || fail_call(outcome, "establish the connection"));
}

/* The client connects one queue pair at a time, so requests come in order. */
bool cm_accept(struct link *link, size_t index, struct outcome *outcome)
{
    struct queue_pair *pair = &link->pairs[index];
    int64_t deadline = now_ms() + STEP_MS;
    struct event event;
    while (!pair->cm_id && next_event(link, deadline, &event, outcome)) {
        if (event.type == RDMA_CM_EVENT_ESTABLISHED)
            continue;
        if (event.type != RDMA_CM_EVENT_CONNECT_REQUEST)
            return fail_event(&event, outcome);
        if (be64toh(event.greeting.token) == link->details.token)
            pair->cm_id = event.id;
        else
            rdma_destroy_id(event.id);
    }
    struct rdma_conn_param parameters = parameters_for(link, index);
    return pair->cm_id && check_port(link, pair->cm_id, outcome) &&
           link_make_ready(link, index, outcome) &&
           (rdma_accept(pair->cm_id, &parameters) == 0 || fail_call(outcome, "accept"));
}

void cm_stop_listening(struct link *link)
{
    if (link->cm_listener)
        rdma_destroy_id(link->cm_listener);
    link->cm_listener = NULL;
}

void cm_close(struct link *link)
{
    for (size_t i = 0; i < FM_BW_MAX_QUEUE_PAIRS && link->pairs[i].cm_id; i++)
        rdma_destroy_id(link->pairs[i].cm_id);
    cm_stop_listening(link);
    if (link->cm_events)
        rdma_destroy_event_channel(link->cm_events);
}
