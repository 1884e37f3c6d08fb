#include <fabricmap/mad.h>

#include <stdio.h>
#include <string.h>

bool fm_route_parse(const char *text, struct fm_route *route, struct fm_error *error)
{
    struct fm_route parsed = {0};
    const char *at = text;
    for (bool first = true;; first = false) {
        int length = (int)strcspn(at, ",");
        uint64_t port;
        if (!fm_number_parse(fm_label_format("%.*s", length, at).text, 0, 0, first ? 0 : 254,
                             &port))
            return fm_fail(error, FM_ERROR_INPUT,
                           "'%s' is not a directed route: give 0, then each exit port, as in 0,1,4",
                           text);
        if (parsed.hops == FM_MAX_HOPS)
            return fm_fail(error, FM_ERROR_INPUT, "a directed route has at most %d hops",
                           FM_MAX_HOPS);
        if (!first)
            parsed.ports[parsed.hops++] = (uint8_t)port;
        if (!at[length])
            break;
        at += length + 1;
    }
    *route = parsed;
    return true;
}

struct fm_label fm_route_label(const struct fm_route *route)
{
    struct fm_label label = {"0"};
    size_t used = 1;
    for (unsigned hop = 0; hop < route->hops && hop < FM_MAX_HOPS; hop++)
        used += snprintf(label.text + used, sizeof label.text - used, ",%u", route->ports[hop]);
    return label;
}

struct fm_label fm_address_label(const struct fm_address *address)
{
    if (!address->directed)
        return fm_label_format("LID %u", address->lid);
    struct fm_label route = fm_route_label(&address->route);
    return address->lid ? fm_label_format("route %s from LID %u", route.text, address->lid)
                        : fm_label_format("route %s", route.text);
}
