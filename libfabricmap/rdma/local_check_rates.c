/* Rules about the rates of ports. */
#include "rdma/local_host.h"

#include <private/labels.h>
#include <private/stated_rate.h>
#include <string.h>

#define ADVICE                                                                                     \
    "Unless its cable or switch is meant to be slower, reseat both ends, then swap the cable to "  \
    "see whether the fault follows it."

static bool same_or_both_unknown(const char *a, const char *b)
{
    return a == b || same_text(a, b);
}

bool host_same_model(const struct fm_host_device *a, const struct fm_host_device *b)
{
    return same_or_both_unknown(a->board_id, b->board_id) &&
           same_or_both_unknown(a->model, b->model);
}

/* Soft-RoCE has no model, and takes its rate from whatever interface it sits on. */
static bool are_siblings(const struct fm_host_port *a, const struct fm_host_port *b)
{
    return a->link_layer == b->link_layer && host_same_model(a->device, b->device) &&
           (a->link_layer != FM_LINK_LAYER_ETHERNET || a->device->model || a->device->board_id);
}

static void compare_with_siblings(const struct fm_host *host, const struct fm_host_port *port,
                                  struct fm_findings *findings)
{
    const struct fm_host_port *fastest = port;
    size_t alike = 0;
    for (const struct fm_host_port *other = NULL; (other = host_next_judged(host, other));) {
        if (!are_siblings(port, other))
            continue;
        fastest = other->gbps > fastest->gbps ? other : fastest;
        alike += strcmp(host_rate_label(other).text, host_rate_label(port).text) == 0;
    }
    bool one_lane = port->rate.lanes == 1;
    if (fastest == port && !one_lane)
        return;
    /* Several ports at one lower speed, with all their lanes, are likely on another network. */
    bool by_design = alike > 1 && !one_lane && port->rate.lanes == fastest->rate.lanes;
    fm_findings_add(findings, "link-degraded", by_design ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING,
                    "%s runs at %s", host_port_label(port).text, host_rate_label(port).text);
    if (fastest == port)
        fm_findings_append(findings, ", on a single lane");
    else
        fm_findings_append(findings, "; %s, of the same model, runs at %s",
                           host_port_label(fastest).text, host_rate_label(fastest).text);
    fm_findings_advise(findings, ADVICE);
    host_place_port(port, findings);
}

/* False if nothing is expected of the port. An Ethernet port has only Gb/s, and no lanes. */
static bool compare_with_expected(const struct fm_host *host, const struct fm_host_port *port,
                                  struct fm_findings *findings)
{
    const struct fm_host_options *options = &host->options;
    const char *text = options->expected_rate && host_counts_port(host, port)
                           ? options->expected_rate(port, options->expected_rate_user)
                           : NULL;
    struct stated_rate expected;
    if (!text)
        return false;
    if (!stated_rate_parse(text, &expected)) {
        fm_findings_add_unread(findings, "whether %s runs at '%s', which is not a rate",
                               host_port_label(port).text, text);
        return true;
    }
    double gbps = stated_rate_gbps(expected);
    if (!port->rate.lanes && gbps <= 0) {
        fm_findings_add_unread(findings, "whether %s runs at %s: it tells only that it has %s",
                               host_port_label(port).text, stated_rate_label(expected).text,
                               host_rate_label(port).text);
    } else if (port->rate.lanes ? !stated_rate_is_met(expected, port->rate) : port->gbps < gbps) {
        fm_findings_add(findings, "link-degraded", FM_SEVERITY_ERROR,
                        "%s runs at %s, and %s is expected", host_port_label(port).text,
                        host_rate_label(port).text, stated_rate_label(expected).text);
        fm_findings_advise(findings, ADVICE);
        host_place_port(port, findings);
    }
    return true;
}

/* A plane has one lane by design, so only its state tells anything. */
static void check_planes(const struct fm_host *host, const struct fm_host_port *whole,
                         struct fm_findings *findings)
{
    struct fm_label name = host_port_label(whole);
    size_t lost = 0;
    for (const struct fm_host_port *port = NULL; (port = host_next_port(host, port));) {
        if (!same_text(port->plane_of, name.text) || !port->state || port->state == FM_PORT_ACTIVE)
            continue;
        if (lost++ == 0)
            fm_findings_add(findings, "link-degraded", FM_SEVERITY_WARNING, "%s lacks", name.text);
        fm_findings_append(findings, "%s plane %u (%s is %s)", lost > 1 ? "," : "", port->number,
                           host_port_label(port).text, fm_port_state_name(port->state));
    }
    if (lost) {
        fm_findings_advise(findings,
                           "One cable carries all planes: reseat both ends, then swap it.");
        host_place_port(whole, findings);
    }
}

void host_check_rates(const struct fm_host *host, struct fm_findings *findings)
{
    for (const struct fm_host_port *port = NULL; (port = host_next_judged(host, port));) {
        if (port->state == FM_PORT_ACTIVE)
            check_planes(host, port, findings);
        if (port->gbps > 0 && !port->plane_of && !compare_with_expected(host, port, findings))
            compare_with_siblings(host, port, findings);
    }
}
