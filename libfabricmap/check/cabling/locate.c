/* Says of each place in a finding where the plan puts it, and which cable belongs there. */
#include "check/cabling/words.h"
#include "check/places.h"
#include "model/findings.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_CABLES = 4, LISTED_NODES = 4 };

/* A node of the plan that the fabric lacks, by its own name or by that of its host. */
struct absentee {
    const char *name, *location;
};

struct locator {
    const struct wiring *wiring;
    ARRAY(struct absentee) absent;
};

static int by_name(const void *left, const void *right)
{
    return strcasecmp(((const struct absentee *)left)->name,
                      ((const struct absentee *)right)->name);
}

static bool list_absent(struct locator *locator)
{
    for (const struct unit *unit = locator->wiring->units; unit; unit = unit->hh.next)
        if (!unit->node && unit->location &&
            !(ARRAY_PUSH(locator->absent, (struct absentee){unit->name, unit->location}) &&
              ARRAY_PUSH(locator->absent, (struct absentee){unit->box->name, unit->location})))
            return false;
    ARRAY_SORT(locator->absent, by_name);
    return true;
}

static const char *absent_location(const struct locator *locator, const char *name)
{
    const struct absentee *found =
        locator->absent.count ? bsearch(&(struct absentee){.name = name}, locator->absent.items,
                                        locator->absent.count, sizeof *found, by_name)
                              : NULL;
    return found ? found->location : NULL;
}

static const char *location_at(const struct locator *locator, const struct fm_place *place)
{
    const struct wiring *wiring = locator->wiring;
    const struct fm_node *node = place_node(place, wiring->fabric);
    const struct fm_port *port = place_port(place, wiring->fabric);
    if (port)
        return location_of(wiring, port);
    if (node)
        return state_of(wiring, node)->unit ? state_of(wiring, node)->unit->location : NULL;
    struct fm_node absent = absent_node(place);
    const char *location = absent_location(locator, place->node);
    return location ? location : absent_location(locator, fm_node_host(&absent).text);
}

/* A port that holds another cable than the planned one must not send anybody after that label. */
static const char *cable_at(const struct wiring *wiring, const struct fm_place *place)
{
    const struct fm_port *port = place_port(place, wiring->fabric);
    const struct end *end = port ? socket_of(wiring, port)->ends : NULL;
    return end && (!port->peer || port->peer == end->far->port) ? end->cable->id : NULL;
}

/* The first few things of a kind, each once. */
struct mentions {
    const char *texts[LISTED_CABLES + LISTED_NODES];
    size_t count, most;
    bool is_cut;
};

static bool is_new(struct mentions *mentions, const char *text)
{
    for (size_t i = 0; i < mentions->count; i++)
        if (strcmp(mentions->texts[i], text) == 0)
            return false;
    mentions->is_cut |= mentions->count == mentions->most;
    if (!mentions->is_cut)
        mentions->texts[mentions->count++] = text;
    return !mentions->is_cut;
}

/* " [cable C-17; leaf02: rack 7, U12; spine01: rack 1, U40]" */
static void tell_places(struct fm_findings *findings, const struct fm_place *first)
{
    struct mentions cables = {.most = LISTED_CABLES};
    struct mentions nodes = {.most = LISTED_NODES};
    const char *joint = " [";
    for (const struct fm_place *place = first; place; place = place->next) {
        if (place->cable && is_new(&cables, place->cable)) {
            fm_findings_append(findings, "%scable %s", joint, place->cable);
            joint = "; ";
        }
    }
    for (const struct fm_place *place = first; place; place = place->next) {
        if (place->location && is_new(&nodes, place->label)) {
            fm_findings_append(findings, "%s%s: %s", joint, place->label, place->location);
            joint = "; ";
        }
    }
    if (cables.count || nodes.count)
        fm_findings_append(findings, "%s]", cables.is_cut || nodes.is_cut ? "; and more" : "");
}

void wiring_locate(struct wiring *wiring, size_t first)
{
    struct locator locator = {.wiring = wiring};
    const struct fm_finding *finding;
    if (wiring_allocated(wiring, list_absent(&locator)))
        for (size_t i = first; (finding = fm_findings_get(wiring->findings, i)); i++)
            for (const struct fm_place *place = finding->places; place; place = place->next)
                findings_locate(wiring->findings, place, location_at(&locator, place),
                                cable_at(wiring, place));
    free(locator.absent.items);
}

static bool plan_repeats(const struct wiring *wiring, const struct fm_finding *finding)
{
    if (strcmp(finding->code, "link-degraded") != 0)
        return false;
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        const struct fm_port *port = place_port(place, wiring->fabric);
        const struct end *end = port ? socket_of(wiring, port)->ends : NULL;
        if (!end || !end->cable->is_too_slow)
            return false;
    }
    return finding->places != NULL;
}

struct revision {
    const struct wiring *wiring;
    size_t others; /* how many of the findings that are still to come are not the plan's */
};

static bool revise(const struct fm_finding *finding, void *user)
{
    struct revision *revision = user;
    if (!revision->others)
        return true;
    revision->others--;
    tell_places(revision->wiring->findings, finding->places);
    return !plan_repeats(revision->wiring, finding);
}

void wiring_join_findings(struct wiring *wiring, size_t others)
{
    wiring_locate(wiring, 0);
    findings_revise(wiring->findings, revise, &(struct revision){wiring, others});
}
