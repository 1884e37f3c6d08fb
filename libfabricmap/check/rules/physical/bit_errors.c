/* Bit errors that FEC could not mend, and those that it still mends but should not have to. */
#include "check/ber_limits.h"
#include "check/rules/period.h"
#include "check/rules/physical/physical.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { FAR_ABOVE = 100, VERY_FAR_ABOVE = 1000 };

enum { SPEEDS = FM_SPEED_XDR + 1, MEDIA = MEDIUM_TRANSCEIVER + 1 };

/* Links are alike if they have one speed and one type of cable. */
struct usual_rates {
    struct {
        double median;
        size_t count;
    } of[SPEEDS][MEDIA];
};

struct verdict {
    enum fm_severity severity;
    struct fm_label text;
};

/* With a baseline, only what came since; but all, if its counters were cleared in between. */
static struct phy_errors errors_at(const struct check *check, const struct fm_port *port,
                                   const struct phy *phy)
{
    const struct fm_port *earlier = earlier_port(check->period, port);
    struct phy before;
    if (!earlier || !phy_of(earlier, &before))
        return phy->errors;
    struct phy_errors since = phy_errors_between(&before.errors, &phy->errors);
    return isnan(since.seconds) || !since.bits ? phy->errors : since;
}

void learn_usual_rates(struct examination *exam)
{
    struct check *check = exam->check;
    struct {
        ARRAY(double) rates;
    } alike[SPEEDS][MEDIA] = {0};
    exam->usual = check_alloc(check, sizeof *exam->usual);
    if (!exam->usual || !exam->of_all)
        return;
    FOR_EACH_PORT (port, check->fabric) {
        struct phy phy;
        unsigned speed = fm_link_rate(port).speed;
        double rate = phy_of(port, &phy) ? errors_at(check, port, &phy).raw_ber : NAN;
        if (!isnan(rate) && speed < SPEEDS)
            check_allocated(check, ARRAY_PUSH(alike[speed][phy.module.medium].rates, rate));
    }
    for (size_t speed = 0; speed < SPEEDS; speed++) {
        for (size_t medium = 0; medium < MEDIA; medium++) {
            double *rates = alike[speed][medium].rates.items;
            size_t count = alike[speed][medium].rates.count;
            exam->usual->of[speed][medium].count = count;
            exam->usual->of[speed][medium].median = count ? median_of(rates, count) : NAN;
            free(rates);
        }
    }
}

static struct verdict after_fec(const struct phy *phy, const struct phy_errors *errors)
{
    bool of_symbols = ber_is_above(errors->symbol_ber, errors->symbol, ISOLATED_BER) &&
                      (retransmits(phy) || !(errors->effective_ber > errors->symbol_ber));
    double ber = of_symbols ? errors->symbol_ber : errors->effective_ber;
    int64_t count = of_symbols ? errors->symbol : errors->effective;
    bool is_mended = retransmits(phy) && !of_symbols;
    if (!ber_is_above(ber, count, of_symbols ? ISOLATED_BER : effective_ber_limit(phy)))
        return (struct verdict){0};
    struct fm_label amount = {""};
    if (count > 0)
        amount =
            fm_label_format(", %" PRId64 " errors %s", count, period_label(errors->seconds).text);
    return (struct verdict){
        ber > SPECIFIED_BER && !is_mended ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
        fm_label_format("errors that FEC cannot mend%s (%s BER %s%s)",
                        is_mended ? ", and has them sent again" : "",
                        of_symbols ? "symbol" : "effective", phy_ber_label(ber).text, amount.text)};
}

/* Healthy links differ by powers of ten, so only a rate that nears the limit of FEC is a warning.
 */
static enum fm_severity standing(double ber, double usual)
{
    if (ber >= HIGH_RAW_BER && ber >= FAR_ABOVE * usual)
        return FM_SEVERITY_WARNING;
    return ber >= NOTABLE_RAW_BER && usual > 0 && ber >= VERY_FAR_ABOVE * usual
               ? FM_SEVERITY_INFO
               : FM_SEVERITY_UNKNOWN;
}

static struct verdict of_one_lane(const struct phy_errors *errors)
{
    double rates[PHY_MAX_LANES];
    unsigned worst = 0;
    for (unsigned lane = 0; lane < errors->lanes; lane++) {
        if (isnan(errors->lane_ber[lane]))
            return (struct verdict){0};
        rates[lane] = errors->lane_ber[lane];
        worst = rates[lane] > rates[worst] ? lane : worst;
    }
    if (errors->lanes < 2)
        return (struct verdict){0};
    rates[worst] = rates[errors->lanes - 1];
    double others = median_of(rates, errors->lanes - 1);
    return (struct verdict){standing(errors->lane_ber[worst], others),
                            fm_label_format("a raw BER of %s on lane %u, and %s on its other lanes",
                                            phy_ber_label(errors->lane_ber[worst]).text, worst,
                                            phy_ber_label(others).text)};
}

static struct verdict before_fec(const struct examination *exam, const struct link_end *end,
                                 const struct phy_errors *errors)
{
    unsigned speed = fm_link_rate(end->port).speed;
    struct verdict lane = of_one_lane(errors);
    struct verdict whole = {
        .text = fm_label_format("a raw BER of %s", phy_ber_label(errors->raw_ber).text)};
    if (speed < SPEEDS && exam->usual->of[speed][end->phy.module.medium].count >= MANY) {
        double usual = exam->usual->of[speed][end->phy.module.medium].median;
        whole.severity = standing(errors->raw_ber, usual);
        whole.text = fm_label_format("%s, where ports like it have %s", whole.text.text,
                                     phy_ber_label(usual).text);
    }
    if (errors->raw_ber > WORST_RAW_BER)
        whole.severity = FM_SEVERITY_WARNING;
    return lane.severity >= whole.severity ? lane : whole;
}

static const char *advice_for(struct check *check, const struct link_view *link,
                              const struct link_end *receiver, const struct link_end *sender)
{
    const struct link_end *cable = one_piece_end(link);
    const char *watch = "see with --phy --interval 60 whether the errors go on";
    if (cable || receiver->phy.cage != CAGE_PLUGGED)
        return keep_evidence(check, "Reseat both ends, and %s. If so, replace %s.", watch,
                             cable ? part_label(cable).text : "the cable");
    return keep_evidence(check, "Clean both connectors, and %s. If so, replace %s, then %s.", watch,
                         sender->phy.cage == CAGE_PLUGGED ? part_label(sender).text
                                                          : "the far end's transceiver",
                         part_label(receiver).text);
}

static void examine_receiver(struct examination *exam, const struct link_view *link,
                             const struct link_end *receiver, const struct link_end *sender)
{
    struct check *check = exam->check;
    if (!receiver->port || isnan(receiver->phy.errors.seconds))
        return;
    struct phy_errors errors = errors_at(check, receiver->port, &receiver->phy);
    struct verdict after = after_fec(&receiver->phy, &errors);
    struct verdict before = before_fec(exam, receiver, &errors);
    if (!after.severity && !before.severity)
        return;
    const struct link_end *cable = one_piece_end(link);
    const char *serial = cable ? cable->phy.module.serial : "";
    const char *text = keep_evidence(check, "%s has %s%s%s", fm_port_label(receiver->port).text,
                                     after.severity ? after.text.text : "",
                                     after.severity && before.severity ? " and " : "",
                                     before.severity ? before.text.text : "");
    if (sender->port)
        text =
            keep_evidence(check, "%s; it receives from %s%s%s", text,
                          fm_port_label(sender->port).text, *serial ? " over cable " : "", serial);
    add_fault(check, (struct fault){.kind = FAULT_BIT_ERRORS,
                                    .severity = after.severity ? after.severity : before.severity,
                                    .port = receiver->port,
                                    .far = sender->port,
                                    .text = text,
                                    .advice = advice_for(check, link, receiver, sender),
                                    .serial = serial});
}

void examine_bit_errors(struct examination *exam, const struct link_view *link)
{
    examine_receiver(exam, link, &link->ends[0], &link->ends[1]);
    examine_receiver(exam, link, &link->ends[1], &link->ends[0]);
}
