#include "check/kin.h"

#include <stdlib.h>

struct member {
    const struct fm_node *node;
    const struct kin **kin;
    uint64_t model, place;
};

static int by_kin(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    return a->model != b->model ? COMPARE(a->model, b->model) : COMPARE(a->place, b->place);
}

static void learn(const struct check *check, struct kin *kin, const struct fm_node *node)
{
    kin->members++;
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
}

void kin_find(struct check *check)
{
    ARRAY(struct member) members = {0};
    FOR_EACH_NODE (node, check->fabric) {
        struct node_facts *facts = facts_of(check, node);
        uint64_t model = model_and_tier(check, node);
        const struct member of_node[] = {
            {node, &facts->kin, model, 0},
            {node, &facts->up.kin, model, UINT64_C(2) * facts->up.family},
            {node, &facts->down.kin, model, UINT64_C(2) * facts->down.family + 1},
        };
        for (size_t k = 0; is_switch(node) && k < COUNT_OF(of_node); k++)
            if (!k || of_node[k].place > 1)
                check_allocated(check, ARRAY_PUSH(members, of_node[k]));
    }
    ARRAY_SORT(members, by_kin);
    struct kin *kin = NULL;
    for (size_t i = 0; i < members.count; i++) {
        const struct member *member = &members.items[i];
        if (!i || by_kin(member - 1, member))
            kin = arena_alloc(&check->arena,
                              sizeof *kin + (member->node->port_count + 1U) * sizeof *kin->habits);
        if (!check_allocated(check, kin))
            break;
        learn(check, kin, member->node);
        *member->kin = kin;
    }
    free(members.items);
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
