/* Joins the findings of a plan with those of check, so that one cause is told of once. */
#include "check/cabling/words.h"
#include "check/places.h"
#include "model/findings.h"

#include <string.h>

enum { LISTED_CABLES = 4, LISTED_NODES = 4 };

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

static struct socket *empty_socket(const struct wiring *wiring, const struct fm_place *place)
{
    const struct fm_port *port = place_port(place, wiring->fabric);
    return port && !port->peer && !fm_port_is_up(port) ? socket_of(wiring, port) : NULL;
}

/* The first of its sockets, if the plan has a finding at every one. */
static struct socket *socket_told_of(const struct wiring *wiring, const struct fm_finding *finding)
{
    struct socket *first = NULL;
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        struct socket *socket = empty_socket(wiring, place);
        if (place_node(place, wiring->fabric) && !(socket && socket->lacks_cable))
            return NULL;
        first = first ? first : socket;
    }
    return first;
}

/* Such a port does not want its cable connected or its link enabled, but the cause mended. */
static bool knows_cause(const struct fm_finding *finding)
{
    return strcmp(finding->code, "port-disabled") == 0 ||
           strcmp(finding->code, "link-flapping") == 0 || strcmp(finding->code, "link-errors") == 0;
}

static bool hand_over(struct wiring *wiring, const struct fm_finding *finding)
{
    struct socket *socket = socket_told_of(wiring, finding);
    if (socket && finding->severity > FM_SEVERITY_INFO)
        findings_set_aside(wiring->findings, &socket->effects, knows_cause(finding));
    return socket != NULL;
}

struct revision {
    struct wiring *wiring;
    size_t others; /* how many of the findings that are still to come are not the plan's */
};

static bool revise(const struct fm_finding *finding, void *user)
{
    struct revision *revision = user;
    struct wiring *wiring = revision->wiring;
    if (!revision->others) {
        for (const struct fm_place *place = finding->places; place; place = place->next) {
            struct socket *socket = empty_socket(wiring, place);
            if (socket && finding->severity == FM_SEVERITY_ERROR) {
                findings_take_in(wiring->findings, socket->effects, ". Also: ");
                socket->effects = NULL;
            }
        }
        return true;
    }
    revision->others--;
    if (plan_repeats(wiring, finding) || hand_over(wiring, finding))
        return false;
    tell_places(wiring->findings, finding->places);
    return true;
}

void wiring_join_findings(struct wiring *wiring, size_t others)
{
    wiring_locate(wiring, 0);
    const struct fm_finding *finding;
    for (size_t i = others; (finding = fm_findings_get(wiring->findings, i)); i++)
        for (const struct fm_place *place = finding->places; place; place = place->next)
            if (finding->severity == FM_SEVERITY_ERROR && empty_socket(wiring, place))
                empty_socket(wiring, place)->lacks_cable = true;
    findings_revise(wiring->findings, revise, &(struct revision){wiring, others});
}
