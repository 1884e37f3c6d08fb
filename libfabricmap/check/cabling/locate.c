/* Says of each place in a finding where the plan puts it, and which cable belongs there. */
#include "check/cabling/words.h"
#include "check/places.h"
#include "model/findings.h"

#include <stdlib.h>
#include <string.h>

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
    FOR_EACH_UNIT (unit, locator->wiring)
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
