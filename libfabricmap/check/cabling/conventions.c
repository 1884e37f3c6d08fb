/*
 * What a label means. Each host votes for the adapter that is plugged in where the plan puts that
 * label. A host is then held to the majority, so that its own crossed cables still show.
 */
#include "check/cabling/labels.h"

/* The votes for one meaning of a label or, with a NULL meaning, for all its meanings. */
struct tally {
    struct tally_key {
        uint64_t voters; /* a family or a build */
        const char *label, *meaning;
    } key;
    size_t votes;
    bool in_order;
    const struct tally *leader;
    bool tied;
};

static struct tally *find(const struct learning *learning, uint64_t voters, const char *label,
                          const char *meaning)
{
    struct tally_key key = {voters, label, meaning};
    return dictionary_find(&learning->tallies, KEY_OF_BYTES(key));
}

static void vote(struct learning *learning, uint64_t voters, const struct slot *slot,
                 const char *meaning)
{
    struct tally_key key = {voters, slot->label, meaning};
    struct tally *tally =
        dictionary_enter(&learning->tallies, &learning->arena, KEY_OF_BYTES(key), sizeof *tally);
    if (!wiring_allocated(learning->wiring, tally))
        return;
    tally->key = key;
    tally->votes++;
    tally->in_order |= slot->in_order;
}

/* In half votes. Keeping the order of the numbers is worth one, which breaks a tie. */
static size_t weight_of(const struct tally *tally)
{
    return 2 * tally->votes + tally->in_order;
}

static void count_votes(struct learning *learning)
{
    FOR_EACH_ITEM (box, learning->enclosures) {
        for (const struct slot *slot = box->slots; slot < box->slots + box->slot_count; slot++) {
            if (!slot->seen)
                continue;
            vote(learning, box->family, slot, NULL);
            vote(learning, box->family, slot, slot->seen->meaning);
            vote(learning, box->build, slot, NULL);
            vote(learning, box->build, slot, slot->seen->meaning);
        }
    }
    for (const struct tally *tally = NULL; (tally = dictionary_next(&learning->tallies, tally));) {
        struct tally *all = find(learning, tally->key.voters, tally->key.label, NULL);
        if (!all || all == tally || (all->leader && weight_of(tally) < weight_of(all->leader)))
            continue;
        all->tied = all->leader && weight_of(tally) == weight_of(all->leader);
        all->leader = tally;
    }
}

/* What most voters take a label for, or NULL. A single vote counts only if it keeps the order. */
static const char *agreed(const struct learning *learning, uint64_t voters, const struct slot *slot,
                          size_t least_votes)
{
    const struct tally *all = find(learning, voters, slot->label, NULL);
    const struct tally *leader = all && !all->tied ? all->leader : NULL;
    if (!leader || weight_of(leader) <= all->votes || leader->votes < least_votes)
        return NULL;
    return leader->votes > 1 || leader->in_order ? leader->key.meaning : NULL;
}

static struct outlet *outlet_meant(const struct enclosure *box, const struct slot *slot,
                                   const char *meaning)
{
    /* Where a host gives all its adapters one name, several have one meaning. */
    if (slot->seen && slot->seen->meaning == meaning && !slot->seen->taken)
        return slot->seen;
    struct outlet *found = NULL;
    for (size_t i = 0; i < box->outlet_count; i++)
        if (box->outlets[i].meaning == meaning && (!found || found->taken))
            found = &box->outlets[i];
    return found;
}

static void settle(const struct enclosure *box, struct slot *slot, const char *meaning)
{
    if (slot->meaning || !meaning)
        return;
    struct outlet *outlet = outlet_meant(box, slot, meaning);
    if (outlet && outlet->taken)
        return;
    slot->meaning = meaning;
    slot->outlet = outlet;
    if (outlet)
        outlet->taken = true;
}

/*
 * Whether what the family agrees on explains this host. It does not if the host has its cables in
 * adapters that no label stands for, since it may then be another kind of machine.
 */
static bool follows_family(const struct learning *learning, struct enclosure *box)
{
    size_t agreeing = 0;
    size_t present = 0;
    for (const struct slot *slot = box->slots; slot < box->slots + box->slot_count; slot++) {
        const char *meaning = agreed(learning, box->family, slot, 1);
        struct outlet *outlet = meaning ? outlet_meant(box, slot, meaning) : NULL;
        if (outlet)
            outlet->expected = true;
        present += outlet != NULL;
        agreeing += outlet && outlet == slot->seen;
    }
    size_t strays = 0;
    for (size_t i = 0; i < box->slot_count; i++)
        strays += box->slots[i].seen && !box->slots[i].seen->expected;
    bool has_others = false;
    for (const struct outlet *outlet = box->outlets; outlet < box->outlets + box->outlet_count;
         outlet++)
        has_others |= outlet->port->peer && !outlet->expected && !outlet->taken;
    if (box->family || (strays <= 1 && agreeing >= 2))
        return true;
    return !strays && (present == box->slot_count || !has_others);
}

/* One label and one cabled port that are left over belong together. */
static void settle_last(const struct enclosure *box)
{
    struct slot *slot = NULL;
    const struct outlet *outlet = NULL;
    size_t slots = 0;
    size_t outlets = 0;
    for (size_t i = 0; i < box->slot_count; i++)
        if (!box->slots[i].meaning && !slots++)
            slot = &box->slots[i];
    for (size_t i = 0; i < box->outlet_count; i++)
        if (!box->outlets[i].taken && box->outlets[i].port->peer && !outlets++)
            outlet = &box->outlets[i];
    if (slots == 1 && outlets == 1)
        settle(box, slot, outlet->meaning);
}

/* Where two hosts have changed places, the other one's adapter shows which is meant. */
static void settle_by_stranger(struct learning *learning, const struct enclosure *box,
                               struct slot *slot)
{
    const struct fm_port *far = slot->ends[0]->far->port;
    if (slot->meaning || slot->seen || box->family || !far || !far->peer)
        return;
    const char *meaning = learning_meaning_of(learning, far->peer);
    if (outlet_meant(box, slot, meaning))
        settle(box, slot, meaning);
}

static void settle_enclosure(struct learning *learning, struct enclosure *box)
{
    struct slot *last = box->slots + box->slot_count;
    bool follows = follows_family(learning, box);
    for (struct slot *slot = box->slots; slot < last; slot++)
        settle(box, slot, agreed(learning, box->build, slot, 2));
    for (struct slot *slot = box->slots; slot < last; slot++) {
        const char *meaning = agreed(learning, box->family, slot, 1);
        if (follows || (slot->seen && slot->seen->meaning == meaning))
            settle(box, slot, meaning);
    }
    for (struct slot *slot = box->slots; slot < last; slot++)
        settle(box, slot, agreed(learning, box->build, slot, 1));
    for (struct slot *slot = box->slots; slot < last; slot++)
        settle_by_stranger(learning, box, slot);
    settle_last(box);
}

void learning_settle(struct learning *learning)
{
    count_votes(learning);
    for (size_t i = 0; i < learning->enclosures.count; i++)
        settle_enclosure(learning, &learning->enclosures.items[i]);
}
