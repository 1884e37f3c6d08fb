/* ibnetdiscover -g: nodes that share a system image GUID are a chassis. */
#include "report/classic/listing.h"

#include "base/memory.h"
#include "model/boards.h"

#include <inttypes.h>
#include <stdlib.h>

struct member {
    const struct fm_node *node;
    uint32_t chassis; /* 1 more than the highest index of its nodes; 0 for none */
};

struct members {
    ARRAY(struct member) all;
};

static int by_system(const void *left, const void *right)
{
    const struct fm_node *a = ((const struct member *)left)->node;
    const struct fm_node *b = ((const struct member *)right)->node;
    return a->system_guid != b->system_guid ? COMPARE(a->system_guid, b->system_guid)
                                            : COMPARE(b->index, a->index);
}

static int rank(const struct fm_node *node)
{
    return node->type == FM_NODE_SWITCH ? 0 : (int)node->type;
}

static int by_place(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    if (a->chassis != b->chassis)
        return COMPARE(b->chassis, a->chassis);
    if (rank(a->node) != rank(b->node))
        return COMPARE(rank(a->node), rank(b->node));
    if (!a->chassis)
        return COMPARE(b->node->index, a->node->index);
    struct board first = board_of(a->node);
    struct board second = board_of(b->node);
    if (first.kind != second.kind)
        return COMPARE(first.kind, second.kind);
    return first.slot != second.slot ? COMPARE(first.slot, second.slot)
                                     : COMPARE(a->node->index, b->node->index);
}

static void group(struct members *members)
{
    ARRAY_SORT(members->all, by_system);
    for (size_t i = 1; i < members->all.count; i++) {
        struct member *previous = &members->all.items[i - 1];
        struct member *member = previous + 1;
        if (!member->node->system_guid || member->node->system_guid != previous->node->system_guid)
            continue;
        if (!previous->chassis)
            previous->chassis = previous->node->index + 1;
        member->chassis = previous->chassis;
    }
    ARRAY_SORT(members->all, by_place);
}

/* Returns where the next chassis starts. */
static size_t write_one(const struct lister *lister, const struct members *members, size_t at,
                        size_t number)
{
    static const char *const headings[] = {[BOARD_SPINE] = "Spine Nodes",
                                           [BOARD_LINE] = "Line Nodes",
                                           [BOARD_NONE] = "Chassis Switches"};
    const struct member *items = members->all.items;
    size_t end = at;
    while (end < members->all.count && items[end].chassis == items[at].chassis)
        end++;
    fprintf(lister->stream, "\nChassis %zu (guid 0x%" PRIx64 ")\n", number,
            items[at].node->system_guid);
    for (enum board_kind kind = BOARD_SPINE; kind <= BOARD_NONE; kind++) {
        fprintf(lister->stream, "\n# %s", headings[kind]);
        for (; at < end && items[at].node->type == FM_NODE_SWITCH &&
               board_of(items[at].node).kind == kind;
             at++)
            listing_write_record(lister, items[at].node, number);
    }
    fputs("\n# Chassis CAs", lister->stream);
    for (; at < end; at++)
        listing_write_record(lister, items[at].node, number);
    return end;
}

bool listing_write_chassis(const struct lister *lister, struct fm_error *error)
{
    struct members members = {0};
    for (const struct fm_node *node = NULL;
         (node = listing_next(lister, lister->fabric, FM_NODE_UNKNOWN, node));) {
        if (!ARRAY_PUSH(members.all, (struct member){.node = node})) {
            free(members.all.items);
            return fm_fail_memory(error);
        }
    }
    group(&members);
    size_t at = 0;
    for (size_t number = 1; at < members.all.count && members.all.items[at].chassis; number++)
        at = write_one(lister, &members, at, number);
    fputs("\nNon-Chassis Nodes\n", lister->stream);
    for (; at < members.all.count; at++)
        listing_write_record(lister, members.all.items[at].node, 0);
    free(members.all.items);
    return true;
}
