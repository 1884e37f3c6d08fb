#include "check/rules/signs.h"

#include "model/growth.h"

#include <sys/param.h>

enum {
    HOSTS_FOR_A_MEDIAN = 8,
    MOST_USUAL_DOWNS = 100,
    WEEK = 7 * 24 * 60 * 60,
};

/* What a host's adapter says of the times that its switch port went down. */
enum witness {
    WITNESS_FLAP,  /* it counted them too, or cannot be asked */
    WITNESS_DOUBT, /* it missed some, though its other counters ran on */
    WITNESS_RESTART,
};

static bool faces_host(const struct fm_port *port)
{
    return is_switch(port->node) && port->peer && is_host(port->peer->node);
}

uint64_t usual_downs(const struct period *period)
{
    size_t ports_with[MOST_USUAL_DOWNS + 1] = {0};
    size_t ports = 0;
    FOR_EACH_PORT (port, period->now->fabric) {
        if (!faces_host(port))
            continue;
        struct amount downs = amount_of(period, port, FM_COUNTER_LINK_DOWNED);
        ports_with[MIN(downs.value, MOST_USUAL_DOWNS)] += downs.known;
        ports += downs.known;
    }
    uint64_t median = 0;
    for (size_t seen = ports_with[0]; 2 * seen < ports; seen += ports_with[median])
        median++;
    return ports >= HOSTS_FOR_A_MEDIAN ? median : 0;
}

/* An adapter that restarted has received fewer packets than its switch port has sent it. */
static bool ran_on(const struct period *period, const struct fm_port *port)
{
    struct amount sent = amount_of(period, port, FM_COUNTER_TRANSMIT_PACKETS);
    struct amount received = amount_of(period, port->peer, FM_COUNTER_RECEIVE_PACKETS);
    uint64_t before =
        fm_port_counter(port->peer, FM_COUNTER_RECEIVE_PACKETS).value - received.value;
    return sent.is_growth && received.is_growth && !sent.saturated && !received.saturated &&
           before && received.value + before / 2 >= sent.value;
}

/* Both ends count a flap. A restart wipes the adapter's counters, and leaves the switch's. */
static enum witness ask_adapter(const struct period *period, const struct fm_port *port)
{
    if (!faces_host(port))
        return WITNESS_FLAP;
    struct amount near = amount_of(period, port, FM_COUNTER_LINK_DOWNED);
    struct amount far = amount_of(period, port->peer, FM_COUNTER_LINK_DOWNED);
    if (!near.is_growth || !near.value || !far.is_growth)
        return WITNESS_FLAP;
    if (was_reset(period, port->peer) && !was_reset(period, port))
        return WITNESS_RESTART;
    if (far.value >= near.value)
        return WITNESS_FLAP;
    return ran_on(period, port) ? WITNESS_DOUBT : WITNESS_RESTART;
}

static bool came_up(const struct period *period, const struct fm_port *port)
{
    const struct fm_port *earlier = earlier_port(period, port);
    return earlier &&
           (!fm_port_is_up(earlier) || amount_of(period, port, FM_COUNTER_LINK_DOWNED).value);
}

static void read_end(struct signs *signs, const struct period *period, const struct fm_port *port,
                     const struct circumstances *circumstances)
{
    struct fm_count counts[FM_COUNTER_LIMIT];
    fm_port_counters(port, counts, FM_COUNTER_LIMIT);
    /* Most are 0, which is over no limit. */
    FOR_EACH_COUNTER (counter)
        signs->of[counter] = counts[counter].value && !counts_traffic(counter)
                                 ? sign_of(counter, amount_of(period, port, counter), circumstances)
                                 : (struct sign){0};
}

void signs_read(struct link_signs *signs, const struct period *period, uint64_t usual_downs,
                const struct fm_port *port, const struct fm_port *far)
{
    signs->ends[0] = port;
    signs->ends[1] = far != port ? far : NULL;
    signs->ends[2] = NULL;
    enum witness witness = ask_adapter(period, port);
    uint64_t of_restarts =
        DOWNS_OF_A_RESTART * (1 + (uint64_t)(period->seconds / WEEK)) + 2 * usual_downs;
    struct circumstances circumstances = {
        .thresholds = period->now->options.thresholds,
        .seconds = period->seconds,
        .came_up = came_up(period, port) || (far && came_up(period, far)),
    };
    for (size_t i = 0; signs->ends[i]; i++) {
        const struct fm_port *end = signs->ends[i];
        if (witness == WITNESS_RESTART)
            circumstances.expected_downs = i ? DOWNS_OF_A_RESTART : of_restarts;
        else
            circumstances.expected_downs =
                lead_of(period->now, end) == LEADS_TO_HOST && !earlier_port(period, end)
                    ? 2 * usual_downs
                    : 0;
        read_end(&signs->at[i], period, end, &circumstances);
    }
    struct sign *downs = &signs->at[0].of[FM_COUNTER_LINK_DOWNED];
    if (witness == WITNESS_DOUBT && downs->amount.value <= of_restarts)
        downs->severity = MIN(downs->severity, FM_SEVERITY_WARNING);
    signs->restarted = witness == WITNESS_RESTART && !downs->symptom;
}
