/* What a link is made of, and whether that is too hot or too slow. */
#include "check/rules/physical/physical.h"

#include <math.h>

/* A module warns some degrees before its alarm. One with no limits gets those of UFM. */
#define WARNING_MARGIN_C 5.0
#define HOT_WITHOUT_LIMITS_C 70.0

struct fm_label part_label(const struct link_end *end)
{
    const struct phy_module *module = &end->phy.module;
    struct fm_label what =
        phy_is_one_piece(module)
            ? fm_label_format("the cable")
            : fm_label_format("the %s in %s", module->medium ? "transceiver" : "module",
                              fm_port_label(end->port).text);
    if (!*module->serial)
        return what;
    return fm_label_format("%s (%s%s%s%sserial %s)", what.text, module->vendor,
                           *module->vendor ? " " : "", module->part, *module->part ? ", " : "",
                           module->serial);
}

const struct link_end *one_piece_end(const struct link_view *link)
{
    for (size_t i = 0; i < 2; i++)
        if (phy_is_one_piece(&link->ends[i].phy.module))
            return &link->ends[i];
    return NULL;
}

const char *parts_text(struct check *check, const struct link_view *link)
{
    if (one_piece_end(link))
        return keep_evidence(check, "%s", part_label(one_piece_end(link)).text);
    const char *text = "";
    for (size_t i = 0; i < 2; i++)
        if (link->ends[i].phy.cage == CAGE_PLUGGED)
            text = keep_evidence(check, "%s%s%s", text, *text ? " and " : "",
                                 part_label(&link->ends[i]).text);
    return text;
}

static void examine_module_heat(struct examination *exam, const struct link_end *end,
                                const struct fm_port *far)
{
    const struct phy_module *module = &end->phy.module;
    double limit = module->temperature_limits.high;
    if (!(module->temperature_c >=
          (isnan(limit) ? HOT_WITHOUT_LIMITS_C : limit - WARNING_MARGIN_C)))
        return;
    struct check *check = exam->check;
    add_fault(
        check,
        (struct fault){
            .kind = FAULT_HEAT,
            .severity = module->temperature_c >= limit ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
            .port = end->port,
            .far = far,
            .text = keep_evidence(check, "the module in %s%s%s%s is at %.0f C, and %s %.0f",
                                  fm_port_label(end->port).text, *module->serial ? " (serial " : "",
                                  module->serial, *module->serial ? ")" : "", module->temperature_c,
                                  isnan(limit) ? "most are built for" : "its own limit is",
                                  isnan(limit) ? HOT_WITHOUT_LIMITS_C : limit),
            .advice = keep_evidence(check,
                                    "See that air can pass the cage. If its neighbours are cool, "
                                    "replace %s.",
                                    part_label(end).text),
            .serial = module->serial});
}

void examine_heat(struct examination *exam, const struct link_view *link)
{
    examine_module_heat(exam, &link->ends[0], link->ends[1].port);
    examine_module_heat(exam, &link->ends[1], link->ends[0].port);
}

void examine_rating(struct examination *exam, const struct link_view *link)
{
    const struct link_end *end = &link->ends[0];
    enum fm_speed far_rating = phy_rating(&link->ends[1].phy.module);
    if (!phy_rating(&end->phy.module) || (far_rating && far_rating < phy_rating(&end->phy.module)))
        end = &link->ends[1];
    enum fm_speed rating = phy_rating(&end->phy.module);
    enum fm_speed running = fm_link_rate(link->ends[0].port).speed;
    if (!link->is_up || !link->ends[1].port || !rating || running < rating)
        return;
    enum fm_speed best = best_rate_between(link->ends[0].port, link->ends[1].port).speed;
    enum fm_speed possible = best > running ? best : running;
    if (rating >= possible)
        return;
    struct check *check = exam->check;
    const char *text = keep_evidence(check, "%s is rated only for %s", part_label(end).text,
                                     fm_speed_name(rating));
    if (running > rating)
        text = keep_evidence(check, "%s runs at %s, but %s", link_label(end->port).text,
                             fm_speed_name(running), text);
    add_fault(check,
              (struct fault){.kind = FAULT_RATING,
                             .severity = FM_SEVERITY_WARNING,
                             .port = end->port,
                             .far = end->port->peer,
                             .text = text,
                             .advice = keep_evidence(check, "Replace %s with one for %s.",
                                                     part_label(end).text, fm_speed_name(possible)),
                             .serial = end->phy.module.serial,
                             .only_explains = running == rating});
}
