/* A cable that is out leaves a port down at each end. This finds which two belong together. */
#include "check/kin.h"
#include "check/rules/link_states.h"
#include "check/rules/vacancies.h"

#include <stdlib.h>
#include <sys/param.h>

/* A family with more possible pairs is not yet cabled, and its ports are reported by switch. */
enum { MOST_PAIRS = 1 << 20 };

struct end {
    const struct fm_port *port;
    const struct fm_node *expected; /* where like switches lead from this port; may be NULL */
    uint32_t family;
    enum lead lead;
};

static int by_family(const void *left, const void *right)
{
    const struct end *a = left;
    const struct end *b = right;
    if (a->family != b->family)
        return COMPARE(a->family, b->family);
    if (a->lead != b->lead)
        return COMPARE(a->lead, b->lead);
    int order = COMPARE(a->port->node->index, b->port->node->index);
    return order ? order : COMPARE(a->port->number, b->port->number);
}

static bool lack_a_link(const struct check *check, const struct fm_node *lower,
                        const struct fm_node *upper)
{
    unsigned links = 0;
    FOR_EACH_PORT_OF (port, lower) {
        const struct fm_port *far = port->peer ? port->peer : facts_at(check, port)->far;
        links += far && far->node == upper;
    }
    return links < MAX(facts_of(check, lower)->up.widest, facts_of(check, upper)->down.widest);
}

/* habits is how many of the two ends must lead where those of like switches do. */
static bool fit(const struct check *check, const struct end *lower, const struct end *upper,
                int habits)
{
    return !facts_at(check, upper->port)->far &&
           (lower->expected == upper->port->node) + (upper->expected == lower->port->node) >=
               habits &&
           (habits == 2 || (is_marked(check, lower->port, MARK_USED) &&
                            is_marked(check, upper->port, MARK_USED))) &&
           lack_a_link(check, lower->port->node, upper->port->node);
}

static void pair_in_family(struct check *check, const struct end *ends, size_t lowers, size_t count)
{
    for (int habits = 2; habits >= 0 && lowers * (count - lowers) <= MOST_PAIRS; habits--) {
        for (size_t i = 0; i < lowers; i++) {
            struct port_facts *lower = facts_at(check, ends[i].port);
            for (size_t k = lowers; !lower->far && k < count; k++) {
                if (!fit(check, &ends[i], &ends[k], habits))
                    continue;
                lower->far = ends[k].port;
                facts_at(check, lower->far)->far = ends[i].port;
            }
        }
    }
}

void pair_cable_ends(struct check *check)
{
    ARRAY(struct end) ends = {0};
    FOR_EACH_PORT (port, check->fabric) {
        enum lead lead = lead_of(check, port);
        if ((lead != LEADS_UP && lead != LEADS_DOWN) || port->peer ||
            !(is_marked(check, port, MARK_VACANT) || link_is_disabled(port)))
            continue;
        const struct side *side = side_of(check, port->node, lead);
        struct end end = {port, NULL, side->family, lead};
        if (usual_lead(side->kin, port->number) == lead)
            end.expected = side->kin->habits[port->number].peer;
        if (end.family && (end.expected || is_marked(check, port, MARK_USED)))
            check_allocated(check, ARRAY_PUSH(ends, end));
    }
    ARRAY_SORT(ends, by_family);
    for (size_t first = 0, end = 0; first < ends.count; first = end) {
        size_t lowers = 0;
        for (; end < ends.count && ends.items[end].family == ends.items[first].family; end++)
            lowers += ends.items[end].lead == LEADS_UP;
        pair_in_family(check, &ends.items[first], lowers, end - first);
    }
    free(ends.items);
}
