/*
 * Each direction of a link has a sender, a fibre and a receiver, and light is measured at both
 * ends:
 *
 *   sender --[sent]==== fibre ====[received]-- receiver
 *
 * If too little is sent, the sender is at fault. If enough is sent and too little arrives, the
 * fibre or its connectors are.
 */
#include "check/rules/physical/physical.h"

#include <math.h>
#include <sys/param.h>

/* The lanes of one module are within 2 or 3 dB of each other. */
#define WEAK_LANE_DB 6.0
#define WEAK_SENDER_DB 3.0

enum level { LEVEL_FINE, LEVEL_STRONG, LEVEL_UNEVEN, LEVEL_WEAK, LEVEL_DARK };

struct worst_lane {
    enum level level;
    unsigned lane;
    unsigned count; /* of lanes that are not fine */
};

static bool is_dark(const struct phy_lanes *lanes, unsigned lane)
{
    return lane < lanes->count && lanes->values[lane] <= PHY_DARK_DBM;
}

static bool has_light_from(const struct phy_lanes *lanes, unsigned first)
{
    for (unsigned lane = first; lane < lanes->count; lane++)
        if (!is_dark(lanes, lane))
            return true;
    return false;
}

/* A lane is idle, and may be dark, if an end is too narrow for it, or if both have turned it off.
 */
static unsigned lanes_to_judge(const struct link_view *link)
{
    unsigned running = fm_link_rate(link->ends[0].port).lanes;
    unsigned best =
        link->ends[1].port ? best_rate_between(link->ends[0].port, link->ends[1].port).lanes : 0;
    unsigned widest = MAX(running, best);
    bool is_lit = false;
    for (size_t i = 0; i < 2; i++) {
        const struct phy_module *module = &link->ends[i].phy.module;
        is_lit |= has_light_from(&module->rx_dbm, running);
        if (module->rx_dbm.count)
            widest = MIN(widest, module->rx_dbm.count);
    }
    if (link->is_up)
        return is_lit ? widest : running;
    /* An unknown far end may use only the first two. */
    return link->ends[1].port                                    ? widest
           : has_light_from(&link->ends[0].phy.module.rx_dbm, 2) ? 4
                                                                 : 2;
}

/* NaN if it is the only lane. */
static double usual_of_others(const struct phy_lanes *lanes, unsigned count, unsigned lane)
{
    double others[PHY_MAX_LANES];
    size_t known = 0;
    for (unsigned other = 0; other < MIN(count, lanes->count); other++)
        if (other != lane)
            others[known++] = lanes->values[other];
    return known ? median_of(others, known) : NAN;
}

static enum level level_of(const struct phy_lanes *lanes, unsigned count, unsigned lane)
{
    double dbm = lanes->values[lane];
    if (is_dark(lanes, lane))
        return LEVEL_DARK;
    if (dbm < lanes->limits.low)
        return LEVEL_WEAK;
    double others = usual_of_others(lanes, count, lane);
    if (dbm < others - WEAK_LANE_DB && !(others > lanes->limits.high))
        return LEVEL_UNEVEN;
    return dbm > lanes->limits.high ? LEVEL_STRONG : LEVEL_FINE;
}

/* Without a link, lasers may be off. With one, darkness everywhere may be a missing monitor. */
static bool is_measured(const struct link_view *link, const struct phy_lanes *lanes)
{
    return has_light_from(lanes, 0) || (link->is_up && !isnan(lanes->limits.low));
}

static struct worst_lane worst_of(const struct link_view *link, const struct phy_lanes *lanes,
                                  unsigned count)
{
    struct worst_lane worst = {0};
    for (unsigned lane = 0; is_measured(link, lanes) && lane < MIN(count, lanes->count); lane++) {
        enum level level = level_of(lanes, count, lane);
        worst.count += level != LEVEL_FINE;
        if (level > worst.level ||
            (level == worst.level && lanes->values[lane] < lanes->values[worst.lane]))
            worst = (struct worst_lane){level, lane, worst.count};
    }
    return worst;
}

/* "too little light on lane 2 (-13.0 dBm; its limit is -10.4)" */
static struct fm_label level_label(const struct phy_lanes *lanes, unsigned count,
                                   struct worst_lane worst)
{
    struct fm_label where =
        worst.count > 1 ? fm_label_format("%u lanes, such as lane %u", worst.count, worst.lane)
                        : fm_label_format("lane %u", worst.lane);
    if (worst.level == LEVEL_DARK)
        return fm_label_format("no light on %s", where.text);
    double against = worst.level == LEVEL_UNEVEN ? usual_of_others(lanes, count, worst.lane)
                     : worst.level == LEVEL_WEAK ? lanes->limits.low
                                                 : lanes->limits.high;
    return fm_label_format("too %s light on %s (%s dBm, and %s %s)",
                           worst.level == LEVEL_STRONG ? "much" : "little", where.text,
                           phy_power_label(lanes->values[worst.lane]).text,
                           worst.level == LEVEL_UNEVEN ? "its other lanes have" : "its limit is",
                           phy_power_label(against).text);
}

static void blame_sender(struct check *check, const struct link_end *sender, struct fault *fault)
{
    fault->text = keep_evidence(check, "%s, so the sender is at fault: %s", fault->text,
                                part_label(sender).text);
    fault->advice = keep_evidence(check, "Replace %s.", part_label(sender).text);
    fault->serial = sender->phy.module.serial;
    fault->far = fault->port == sender->port ? fault->far : fault->port;
    fault->port = sender->port;
    fault->of_sender = true;
}

static void blame_path(struct check *check, const struct link_view *link,
                       const struct link_end *receiver, double sent_dbm, struct fault *fault)
{
    const struct link_end *cable = one_piece_end(link);
    if (!isnan(sent_dbm))
        fault->text = keep_evidence(check, "%s; %s sends %s dBm, so it is lost in %s", fault->text,
                                    fm_port_label(fault->far).text, phy_power_label(sent_dbm).text,
                                    cable ? part_label(cable).text : "the fibre or its connectors");
    else if (fault->far)
        fault->text = keep_evidence(check, "%s; what %s sends is not known", fault->text,
                                    fm_port_label(fault->far).text);
    if (cable) {
        fault->advice = keep_evidence(check, "Replace %s.", part_label(cable).text);
        fault->serial = cable->phy.module.serial;
    } else {
        fault->advice = keep_evidence(
            check,
            "Clean both connectors, then replace the fibre. If that does not help, replace %s%s.",
            isnan(sent_dbm) ? "the far end's transceiver, then " : "", part_label(receiver).text);
    }
}

static void examine_direction(struct examination *exam, const struct link_view *link,
                              const struct link_end *sender, const struct link_end *receiver)
{
    struct check *check = exam->check;
    unsigned count = lanes_to_judge(link);
    const struct phy_lanes *sent = &sender->phy.module.tx_dbm;
    const struct phy_lanes *received = &receiver->phy.module.rx_dbm;
    struct worst_lane leaving = worst_of(link, sent, count);
    struct worst_lane arriving = worst_of(link, received, count);
    if (!leaving.level && !arriving.level)
        return;
    bool is_lost = MAX(leaving.level, arriving.level) == LEVEL_DARK || !link->is_up;
    struct fault fault = {.kind = FAULT_LIGHT,
                          .severity = is_lost ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
                          .port = leaving.level ? sender->port : receiver->port,
                          .far = leaving.level ? receiver->port : sender->port,
                          .serial = ""};
    fault.text = keep_evidence(check, "%s %s %s", fm_port_label(fault.port).text,
                               leaving.level ? "sends" : "receives",
                               leaving.level ? level_label(sent, count, leaving).text
                                             : level_label(received, count, arriving).text);
    double sent_dbm =
        arriving.lane < sent->count && has_light_from(sent, 0) ? sent->values[arriving.lane] : NAN;
    if (leaving.level) {
        if (fault.far)
            fault.text =
                keep_evidence(check, "%s towards %s", fault.text, fm_port_label(fault.far).text);
        blame_sender(check, sender, &fault);
    } else if (arriving.level == LEVEL_STRONG) {
        fault.advice = keep_evidence(check,
                                     "See that the two ends are of one type, for this length "
                                     "of fibre: %s.",
                                     parts_text(check, link));
    } else if (arriving.level != LEVEL_DARK &&
               sent_dbm < usual_of_others(sent, count, arriving.lane) - WEAK_SENDER_DB &&
               sent_dbm - received->values[arriving.lane] < WEAK_LANE_DB) {
        fault.text = keep_evidence(check, "%s; %s sends only %s dBm", fault.text,
                                   fm_port_label(fault.far).text, phy_power_label(sent_dbm).text);
        blame_sender(check, sender, &fault);
    } else {
        blame_path(check, link, receiver, sent_dbm, &fault);
    }
    add_fault(check, fault);
}

void examine_light(struct examination *exam, const struct link_view *link)
{
    examine_direction(exam, link, &link->ends[1], &link->ends[0]);
    examine_direction(exam, link, &link->ends[0], &link->ends[1]);
}
