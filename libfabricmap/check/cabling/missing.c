/* Planned cables with no real one. Those of an absent switch or host are one finding. */
#include "check/cabling/words.h"
#include "model/findings.h"

/* Whether what was read at this end rules the planned cable out. */
static bool rules_out(const struct wiring *wiring, const struct end *end)
{
    if (label_is_unknown(end))
        return false;
    if (!end->port)
        return end->node || !wiring->has_blind_spots;
    if (end->port->peer)
        return true;
    return end->port->physical_state ? !fm_port_is_up(end->port) : !wiring->has_blind_spots;
}

static struct box *absent_box(struct end *end)
{
    struct unit *unit = end->unit;
    if (!unit->box->present)
        return unit->box;
    return end->node || unit->may_be_many ? NULL : &unit->alone;
}

/* A cable between two absent boxes goes with the switch, or else with the larger. */
static struct end *absent_end(struct cable *cable)
{
    struct end *end = leading_end(cable);
    const struct box *near = absent_box(end);
    const struct box *far = absent_box(end->far);
    if (!near || !far)
        return near ? end : (far ? end->far : NULL);
    if (near->is_switch != far->is_switch)
        return near->is_switch ? end : end->far;
    return near->end_count >= far->end_count ? end : end->far;
}

static void assign_to_box(struct end *end)
{
    struct box *box = absent_box(end);
    if (box->last_missing)
        box->last_missing->next_missing = end;
    else
        box->missing = end;
    box->last_missing = end;
    box->missing_count++;
}

static struct fm_label end_state_words(const struct wiring *wiring, const struct end *end)
{
    if (end->port)
        return port_state_words(wiring, end->port);
    if (label_is_unknown(end))
        return fm_label_format("could not be identified");
    return fm_label_format("%s", end->node ? "does not exist" : absence_words(wiring));
}

static bool is_disabled(const struct end *end)
{
    return end->port && end->port->physical_state == FM_PHYSICAL_DISABLED;
}

static void advise_cable(struct wiring *wiring, const struct end *end)
{
    const struct end *far = end->far;
    if (lacks_port(end) || lacks_port(far))
        wiring_advise_no_such_port(wiring, lacks_port(end) ? end : far);
    else if (is_disabled(end) || is_disabled(far))
        wiring_advise(wiring, "Enable %s; then, if the link stays down, connect it to %s.",
                      end_words(wiring, is_disabled(end) ? end : far).text,
                      end_words(wiring, is_disabled(end) ? far : end).text);
    else
        wiring_advise(wiring, "Connect %s to %s. If that cable is there, reseat both ends%s.",
                      end_words(wiring, end).text, end_words(wiring, far).text,
                      end->node && far->node ? "" : " and check that both nodes are on");
}

static void place_cable(struct wiring *wiring, const struct end *end)
{
    wiring_at_end(wiring, end);
    wiring_at_end(wiring, end->far);
    findings_join_ends(wiring->findings);
    wiring_list_cable(wiring, end, CABLE_MISSING);
}

static void report_cable(struct wiring *wiring, const struct end *end)
{
    fm_findings_add(wiring->findings, "cable-missing", FM_SEVERITY_ERROR,
                    "no %s%s, which %s, to %s, which %s",
                    end->cable->id ? cable_id_words(end->cable->id).text : "cable from ",
                    end_words(wiring, end).text, end_state_words(wiring, end).text,
                    end_words(wiring, end->far).text, end_state_words(wiring, end->far).text);
    advise_cable(wiring, end);
    place_cable(wiring, end);
}

static void report_box(struct wiring *wiring, const struct box *box)
{
    const char *location = box->missing->unit->location;
    struct fm_label name = location ? fm_label_format("%s (%s)", box->name, location)
                                    : fm_label_format("%s", box->name);
    fm_findings_add(wiring->findings, "cable-missing", FM_SEVERITY_ERROR,
                    "%s%s %s, and %zu of its cables are missing", box->is_switch ? "switch " : "",
                    name.text, absence_words(wiring), box->missing_count);
    wiring_advise(wiring, "Check that %s is on and has that name, then connect its cables.",
                  name.text);
    size_t listed = 0;
    for (const struct end *end = box->missing; end; end = end->next_missing) {
        if (listed++ < LISTED_IN_MESSAGE)
            fm_findings_append(wiring->findings, "%s%s to %s, which %s", listed == 1 ? ":" : ";",
                               cable_name(end->cable).text, end_words(wiring, end->far).text,
                               end_state_words(wiring, end->far).text);
        place_cable(wiring, end);
    }
    wiring_append_more(wiring, listed);
}

static void report_unread(struct wiring *wiring)
{
    bool started = false;
    FOR_EACH_POINTER (cable, wiring->wrong) {
        const struct end *end = leading_end(cable);
        if (cable->outcome != CABLE_MISSING || rules_out(wiring, end) ||
            rules_out(wiring, end->far))
            continue;
        if (!started)
            wiring_start_job(wiring, "Check again once every node answers; 'fabricmap check' shows "
                                     "which do not.");
        started = true;
        fm_findings_add_unread(wiring->findings, "whether %s is cabled to %s",
                               end_words(wiring, end).text, end_words(wiring, end->far).text);
        wiring_list_cable(wiring, end, CABLE_UNCHECKED);
    }
}

void wiring_report_missing(struct wiring *wiring)
{
    FOR_EACH_UNIT (unit, wiring)
        unit->box->present |= unit->basis != BASIS_NONE || unit->host;
    report_unread(wiring);
    FOR_EACH_POINTER (cable, wiring->wrong)
        if (cable->outcome == CABLE_MISSING && absent_end(cable))
            assign_to_box(absent_end(cable));
    FOR_EACH_POINTER (cable, wiring->wrong) {
        if (cable->outcome != CABLE_MISSING)
            continue;
        struct end *end = absent_end(cable);
        const struct box *box = end ? absent_box(end) : NULL;
        if (!box || box->missing_count == 1)
            report_cable(wiring, leading_end(cable));
        else if (box->missing == end)
            report_box(wiring, box);
    }
}
