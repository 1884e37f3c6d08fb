#include "check/kin.h"

/* Adds a switch to those of its model and tier that have this place in the tree. */
static const struct kin *join(struct check *check, struct dictionary *kins,
                              const struct fm_node *node, uint64_t place)
{
    struct key key = KEY(model_and_tier(check, node), place);
    struct kin *kin = dictionary_enter(kins, &check->arena, KEY_OF_BYTES(key), sizeof *kin);
    if (!check_allocated(check, kin))
        return NULL;
    FOR_EACH_PORT_OF (port, node) {
        struct habit *habit = &kin->habits[port->number];
        habit->silent += is_marked(check, port, MARK_SILENT);
        if (!port->peer)
            continue;
        habit->leads[lead_of(check, port)]++;
        /* Boyer and Moore's majority vote. */
        if (!habit->majority)
            habit->peer = port->peer->node;
        habit->majority += habit->peer == port->peer->node ? 1 : -1;
    }
    return kin;
}

void kin_find(struct check *check)
{
    struct dictionary kins = {0};
    FOR_EACH_NODE (node, check->fabric) {
        struct node_facts *facts = facts_of(check, node);
        if (is_switch(node))
            facts->kin = join(check, &kins, node, 0);
        if (facts->up.family)
            facts->up.kin = join(check, &kins, node, UINT64_C(2) * facts->up.family);
        if (facts->down.family)
            facts->down.kin = join(check, &kins, node, UINT64_C(2) * facts->down.family + 1);
    }
    dictionary_clear(&kins);
}

enum lead usual_lead(const struct kin *kin, unsigned number)
{
    uint32_t all = 0;
    for (enum lead lead = LEADS_TO_HOST; kin && lead < LEAD_COUNT; lead++)
        all += kin->habits[number].leads[lead];
    for (enum lead lead = LEADS_TO_HOST; all && lead < LEAD_COUNT; lead++)
        if (3 * kin->habits[number].leads[lead] >= 2 * all)
            return lead;
    return LEADS_NOWHERE;
}
