/* From what the two ends saw, and a few more trials, to the cause of a failure. */
#include "base/memory.h"
#include "rdma/bw/client/client.h"
#include "rdma/bw/clock.h"

#include <string.h>

enum { DIAGNOSIS_MS = 6000 };

#define LOSS_ADVICE_ROCE                                                                           \
    "Look for drops on each hop, and check that PFC or ECN covers this traffic class (--tclass)."
#define LOSS_ADVICE_INFINIBAND "Run 'fabricmap check' to find the link that has errors or discards."

/* The failure to explain, kept while further trials run. */
struct failure {
    uint32_t size;
    struct outcome outcomes[SIDES];
};

void explain_views(const struct client *client, const struct outcome outcomes[SIDES])
{
    for (enum side side = CLIENT; side < SIDES; side++)
        fm_findings_append(client->result->findings, "%s%s: %s", side == CLIENT ? " [" : "; ",
                           side_name(side),
                           outcomes[side].fault ? outcomes[side].detail : "saw no error");
    fm_findings_append(client->result->findings, "]");
    result_at_ends(client->result);
}

void explain_down_ports(struct client *client, enum side side)
{
    struct fm_findings *findings = client->result->findings;
    const struct offers *offers = &client->offers[side];
    fm_findings_add(findings, "port-down", FM_SEVERITY_ERROR, "the %s has no port that is up",
                    side_name(side));
    bool lacks_manager = false;
    for (const struct offer *offer = offers->items; offer < offers->items + offers->count;
         offer++) {
        lacks_manager |= offer_awaits_manager(offer);
        fm_findings_append(findings, "%s %s port %u %s", offer == offers->items ? ":" : ",",
                           offer->device, offer->port, offer_trouble(offer));
        result_at_offer(client->result, side, offer);
    }
    fm_findings_advise(findings, lacks_manager
                                     ? "Start a subnet manager, such as opensm."
                                     : "Check the cable, the switch port and, for RoCE, that the "
                                       "interface is up.");
}

static void append_loss_counters(const struct client *client)
{
    struct fm_findings *findings = client->result->findings;
    for (enum side side = CLIENT; side < SIDES; side++) {
        struct fm_label grown =
            counters_label(&client->result->summary.growth[side], COUNTS_LOSS | COUNTS_DUPLICATES);
        if (*grown.text)
            fm_findings_append(findings, "; the %s counted %s", side_name(side), grown.text);
    }
    fm_findings_advise(findings,
                       client->path.client.ethernet ? LOSS_ADVICE_ROCE : LOSS_ADVICE_INFINIBAND);
}

void explain_loss(const struct client *client)
{
    fm_findings_add(client->result->findings, "packet-loss", FM_SEVERITY_WARNING,
                    "all data arrived, but packet loss made the adapters resend");
    append_loss_counters(client);
    result_at_ends(client->result);
}

/* On fresh queue pairs, raises largest_passed as far as it goes. False if nothing passes at all. */
static bool climb_towards(struct client *client, uint32_t failed_size)
{
    const struct summary *summary = &client->result->summary;
    client->deadline = now_ms() + DIAGNOSIS_MS;
    if (!client_connect(client) || !client_probe(client, 1))
        return false;
    for (uint64_t size = summary->largest_passed; (size *= 2) < failed_size;)
        if (!client_burst(client, (uint32_t)size))
            break;
    return true;
}

static void append_largest(const struct client *client)
{
    uint32_t largest = client->result->summary.largest_passed;
    if (largest)
        fm_findings_append(client->result->findings, "; the largest size that passed is %s",
                           size_label(largest).text);
}

static void explain_protection(struct client *client, const struct failure *failure)
{
    struct fm_findings *findings = client->result->findings;
    climb_towards(client, failure->size);
    fm_findings_add(findings, "protection-error", FM_SEVERITY_ERROR,
                    "an adapter refused access to the test buffer at %s",
                    size_label(failure->size).text);
    append_largest(client);
    explain_views(client, failure->outcomes);
    fm_findings_advise(findings, "A host is at fault, not the fabric: a local error is the "
                                 "reporting end's, and a remote one the other's. Look in its dmesg "
                                 "for IOMMU faults, and check its driver and firmware.");
}

static void explain_overtime(const struct client *client, const struct failure *failure)
{
    bool servers = client->allowed_ms < client->plan->deadline_ms;
    fm_findings_add(client->result->findings, "deadline-exceeded", FM_SEVERITY_ERROR,
                    "the test did not finish within %s of %u s",
                    servers ? "the server's limit" : "its deadline", client->allowed_ms / MS_PER_S);
    explain_views(client, failure->outcomes);
    fm_findings_advise(client->result->findings, "Lower -n, give -D in its place, or raise %s.",
                       servers ? "the server's --max-time" : "--deadline");
}

static bool has_fault(const struct failure *failure, enum fault fault)
{
    return failure->outcomes[CLIENT].fault == fault || failure->outcomes[SERVER].fault == fault;
}

static void add_loss_error(const struct client *client, const struct failure *failure)
{
    struct fm_findings *findings = client->result->findings;
    struct fm_label size = size_label(failure->size);
    fm_findings_add(findings, "packet-loss", FM_SEVERITY_ERROR, "packet loss ");
    if (has_fault(failure, FAULT_OVERTIME))
        fm_findings_append(findings, "made the test so slow that it was stopped, at messages of %s",
                           size.text);
    else if (client->result->summary.largest_passed >= failure->size)
        fm_findings_append(
            findings, "grows with load: short bursts pass, but a stream of messages of %s does not",
            size.text);
    else
        fm_findings_append(findings, "grows with size: messages of %s do not get through",
                           size.text);
}

static void explain_transfer(struct client *client, const struct failure *failure)
{
    struct fm_findings *findings = client->result->findings;
    bool cut_short = client->deadline < client->agreed_deadline;
    if (has_fault(failure, FAULT_OVERTIME) && !cut_short &&
        !client_sees_loss(client, LOSSES_TO_SUSPECT)) {
        explain_overtime(client, failure);
        return;
    }
    bool alive = climb_towards(client, failure->size);
    if (client->channel.state == CHANNEL_CLOSED) {
        result_lost_peer(client->result, SERVER, &client->channel, &failure->outcomes[CLIENT]);
        return;
    }
    bool loss = cut_short || client_sees_loss(client, LOSSES_TO_SUSPECT);
    if (!alive && !loss) {
        fm_findings_add(findings, "path-dead", FM_SEVERITY_ERROR,
                        "the path died during the test, and not even one byte passes now");
        fm_findings_advise(findings, "Look for a link or a route that went down.");
    } else if (loss || has_fault(failure, FAULT_RETRIES) || has_fault(failure, FAULT_STALL)) {
        add_loss_error(client, failure);
        append_largest(client);
        append_loss_counters(client);
    } else {
        fm_findings_add(findings, "transfer-failed", FM_SEVERITY_ERROR, "messages of %s failed",
                        size_label(failure->size).text);
        append_largest(client);
        fm_findings_advise(findings, "Look in dmesg on both hosts for what the driver reports.");
    }
    explain_views(client, failure->outcomes);
}

/* Faults that one end can name by itself, the most telling first. */
static const struct {
    enum fault fault;
    const char *code, *summary, *advice;
} plain_faults[] = {
    {FAULT_PORT_DOWN, "port-down", "is down", "Check its cable and the switch port."},
    {FAULT_MEMLOCK, "memlock-limit", "may not lock enough memory",
     "Raise the locked-memory limit there: 'ulimit -l unlimited', memlock in limits.conf, or "
     "LimitMEMLOCK=infinity for a service."},
    {FAULT_SETUP, "setup-failed", "cannot be set up for this test",
     "Change the test to fit, or run 'fabricmap local' there."},
    {FAULT_CORRUPT, "data-corrupt", "received corrupt data, though every message succeeded",
     "Links have checksums, so suspect a host: its memory, PCIe or adapter. Run --loopback on "
     "each to see which."},
};

static bool explain_plain_fault(const struct client *client, const struct failure *failure)
{
    for (size_t i = 0; i < COUNT_OF(plain_faults); i++) {
        if (!has_fault(failure, plain_faults[i].fault))
            continue;
        enum side side = failure->outcomes[CLIENT].fault == plain_faults[i].fault ? CLIENT : SERVER;
        fm_findings_add(client->result->findings, plain_faults[i].code, FM_SEVERITY_ERROR, "%s %s",
                        result_port_label(client->result, side).text, plain_faults[i].summary);
        explain_views(client, failure->outcomes);
        fm_findings_advise(client->result->findings, "%s", plain_faults[i].advice);
        return true;
    }
    return false;
}

void explain_failure(struct client *client)
{
    struct failure failure = {.size = client->trial.size};
    memcpy(failure.outcomes, client->outcomes, sizeof failure.outcomes);
    if (client->channel.state != CHANNEL_OPEN)
        result_lost_peer(client->result, SERVER, &client->channel, &failure.outcomes[CLIENT]);
    else if (explain_plain_fault(client, &failure))
        return;
    else if (has_fault(&failure, FAULT_PROTECTION))
        explain_protection(client, &failure);
    else
        explain_transfer(client, &failure);
}
