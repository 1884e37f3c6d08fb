/* A cable that is plugged in, and has no link. */
#include "check/rules/physical/physical.h"

struct fm_label last_down_label(const struct link_view *link)
{
    for (size_t i = 0; i < 2; i++) {
        const struct phy_last_down *last = &link->ends[i].phy.last_down;
        if (*last->here.text)
            return fm_label_format("%s says that it last went down because %s",
                                   fm_port_label(link->ends[i].port).text, last->here.text);
    }
    const struct phy_cause *told = &link->ends[0].phy.last_down.there;
    return *told->text
               ? fm_label_format("its far end said that it last went down because %s", told->text)
               : (struct fm_label){""};
}

static bool receives_light(const struct phy_module *module)
{
    for (unsigned lane = 0; lane < module->rx_dbm.count; lane++)
        if (module->rx_dbm.values[lane] > PHY_DARK_DBM &&
            !(module->rx_dbm.values[lane] < module->rx_dbm.limits.low))
            return true;
    return false;
}

/* Also with one that has gone down, which has a finding of its own. */
static bool shares_cage_with_a_link(const struct fm_port *port)
{
    FOR_EACH_PORT_OF (other, port->node)
        if ((fm_port_is_up(other) || fm_port_counter(other, FM_COUNTER_LINK_DOWNED).value) &&
            ports_share_cage(port, other))
            return true;
    return false;
}

static bool is_turned_off(const struct link_end *end)
{
    return end->port && (end->port->physical_state == FM_PHYSICAL_DISABLED ||
                         phy_status_kind(end->phy.status) == STATUS_ON_PURPOSE);
}

static const char *describe(struct check *check, const struct link_view *link)
{
    const struct link_end *end = &link->ends[0];
    const struct fm_port *far = link->ends[1].port;
    const char *serial = end->phy.module.serial;
    const char *text =
        keep_evidence(check, "%s%s%s is plugged into %s%s%s, but has no link",
                      phy_is_one_piece(&end->phy.module) ? "the cable" : "the module",
                      *serial ? " with serial " : "", serial, fm_port_label(end->port).text,
                      far ? " and " : "", far ? fm_port_label(far).text : "");
    const struct phy_cause *status = &end->phy.status;
    if (phy_status_kind(link->ends[1].phy.status) > phy_status_kind(*status))
        status = &link->ends[1].phy.status;
    if (*status->text)
        text = keep_evidence(check, "%s: %s", text, status->text);
    if (receives_light(&end->phy.module))
        text = keep_evidence(check, "%s; light does arrive", text);
    struct fm_label last = last_down_label(link);
    return *last.text ? keep_evidence(check, "%s; %s", text, last.text) : text;
}

void examine_dead_cable(struct examination *exam, const struct link_view *link)
{
    const struct link_end *end = &link->ends[0];
    const struct phy *phy = &end->phy;
    if (link->is_up || phy->cage != CAGE_PLUGGED || is_turned_off(end) ||
        is_turned_off(&link->ends[1]))
        return;
    bool is_lit = receives_light(&phy->module);
    bool is_certain = link->ends[1].port || is_lit || phy_status_kind(phy->status) == STATUS_FAULT;
    bool had_link = phy->last_down.here.code > 0 || phy->last_down.there.code > 0;
    /* A module for two ports, or a cable with two legs, is often used for just one. */
    bool is_spare = !is_certain && !had_link && shares_cage_with_a_link(end->port);
    bool lacks_fibre = !is_certain && !had_link && phy->module.medium == MEDIUM_TRANSCEIVER;
    struct check *check = exam->check;
    add_fault(
        check,
        (struct fault){
            .kind = FAULT_NO_LINK,
            .severity = lacks_fibre ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING,
            .port = end->port,
            .far = link->ends[1].port,
            .text = describe(check, link),
            .advice = keep_evidence(
                check, "%s %s. If that does not help, replace %s.",
                is_certain ? "Reseat"
                           : "See that the far end has power and is plugged in, and reseat",
                phy_is_one_piece(&phy->module) ? "both ends" : "and clean both ends of the fibre",
                part_label(end).text),
            .serial = phy->module.serial,
            .only_explains = is_spare,
            .is_doubtful = !is_certain});
}
