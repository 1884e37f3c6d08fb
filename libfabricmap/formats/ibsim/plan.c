/* Gives each node an ID, a GUID, rates and a description that ibsim accepts. */
#include "formats/ibsim/plan.h"

#include "base/hash.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    LONGEST_ID = 31, /* what fits in a client's request to attach */
    /* Where ibsim itself starts to number nodes that have no GUID. */
    FIRST_ADAPTER_GUID = 0x100000,
    FIRST_SWITCH_GUID = 0x200000,
};

struct claim {
    UT_hash_handle hh;
    char key[];
};

struct planner {
    struct fm_ibsim *ibsim;
    struct arena arena;
    struct claim *ids, *node_guids, *port_guids;
    uint64_t next_adapter_guid, next_switch_guid;
};

static bool is_claimed(const struct claim *claims, const void *key, size_t length)
{
    const struct claim *found = NULL;
    HASH_FIND(hh, claims, key, (unsigned)length, found);
    return found != NULL;
}

static bool claim(struct planner *planner, struct claim **claims, const void *key, size_t length)
{
    struct claim *added = arena_alloc(&planner->arena, sizeof *added + length);
    if (!added)
        return false;
    memcpy(added->key, key, length);
    HASH_ADD(hh, *claims, key[0], (unsigned)length, added);
    return HASH_ADDED(added);
}

/* ibsim gives port N of an adapter the node GUID plus N, and has no way to change that. */
static bool shows_port_guid(const struct fm_node *node, unsigned number)
{
    if (node->type == FM_NODE_SWITCH)
        return number == 0;
    return number && fm_node_port(node, number)->peer;
}

uint64_t ibsim_wanted_guid(const struct fm_node *node)
{
    /* "ibnetdiscover -p" names only port GUIDs, so those are the ones to keep. */
    for (unsigned number = 0; !node->guid && number <= node->port_count; number++)
        if (shows_port_guid(node, number) && fm_node_port(node, number)->guid > number)
            return fm_node_port(node, number)->guid - number;
    return node->guid;
}

static bool guid_is_free(const struct planner *planner, const struct fm_node *node, uint64_t guid)
{
    for (unsigned number = 0; number <= node->port_count; number++)
        if (shows_port_guid(node, number) &&
            is_claimed(planner->port_guids, &(uint64_t){guid + number}, sizeof guid))
            return false;
    return guid && !is_claimed(planner->node_guids, &guid, sizeof guid);
}

static bool give_guid(struct planner *planner, const struct fm_node *node, uint64_t guid)
{
    planner->ibsim->nodes[node->index].unique_guid = guid;
    for (unsigned number = 0; number <= node->port_count; number++)
        if (shows_port_guid(node, number) &&
            !claim(planner, &planner->port_guids, &(uint64_t){guid + number}, sizeof guid))
            return false;
    return claim(planner, &planner->node_guids, &guid, sizeof guid);
}

static bool id_is_free(const struct planner *planner, const char *id)
{
    size_t length = id ? strlen(id) : 0;
    if (!length || length > LONGEST_ID || strpbrk(id, "\"#@=[]"))
        return false;
    return strcmp(fm_text_clean(fm_label_format("%s", id).text), id) == 0 &&
           !is_claimed(planner->ids, id, length);
}

static bool give_id(struct planner *planner, const struct fm_node *node, const char *id)
{
    const char *copy = arena_copy_text(&planner->ibsim->arena, id, strlen(id));
    planner->ibsim->nodes[node->index].id = copy;
    return copy && claim(planner, &planner->ids, id, strlen(id));
}

static bool keep_own(struct planner *planner, const struct fm_node *node)
{
    uint64_t guid = ibsim_wanted_guid(node);
    return (!guid_is_free(planner, node, guid) || give_guid(planner, node, guid)) &&
           (!id_is_free(planner, node->file_id) || give_id(planner, node, node->file_id));
}

static bool make_up_missing(struct planner *planner, const struct fm_node *node)
{
    const struct ibsim_node *planned = &planner->ibsim->nodes[node->index];
    bool is_switch = node->type == FM_NODE_SWITCH;
    uint64_t *next = is_switch ? &planner->next_switch_guid : &planner->next_adapter_guid;
    for (; !planned->unique_guid; *next += is_switch ? 1 : node->port_count + 1U)
        if (guid_is_free(planner, node, *next) && !give_guid(planner, node, *next))
            return false;
    for (uint64_t number = planned->unique_guid; !planned->id; number++) {
        struct fm_label id = fm_label_format("%c-%016" PRIx64, is_switch ? 'S' : 'H', number);
        if (id_is_free(planner, id.text) && !give_id(planner, node, id.text))
            return false;
    }
    return true;
}

static bool name_nodes(struct fm_ibsim *ibsim)
{
    struct planner planner = {.ibsim = ibsim,
                              .next_adapter_guid = FIRST_ADAPTER_GUID,
                              .next_switch_guid = FIRST_SWITCH_GUID};
    size_t count = fm_fabric_node_count(ibsim->fabric);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = keep_own(&planner, fm_fabric_node(ibsim->fabric, i));
    for (size_t i = 0; ok && i < count; i++)
        ok = make_up_missing(&planner, fm_fabric_node(ibsim->fabric, i));
    HASH_CLEAR(hh, planner.ids);
    HASH_CLEAR(hh, planner.node_guids);
    HASH_CLEAR(hh, planner.port_guids);
    arena_free(&planner.arena);
    return ok;
}

/* A program attaches at port 1 of an adapter, so one that is cabled elsewhere will not do. */
static bool reaches_fabric(const struct fm_node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++)
        if (fm_node_port(node, number)->peer)
            return node->type == FM_NODE_SWITCH || number == 1;
    return false;
}

static const struct fm_node *choose_first(const struct fm_fabric *fabric)
{
    const struct fm_port *origin = fm_fabric_origin(fabric);
    if (origin && origin->number <= 1 && reaches_fabric(origin->node))
        return origin->node;
    if (origin && origin->peer && reaches_fabric(origin->peer->node))
        return origin->peer->node;
    for (size_t i = 0; i < fm_fabric_node_count(fabric); i++)
        if (reaches_fabric(fm_fabric_node(fabric, i)))
            return fm_fabric_node(fabric, i);
    return fm_fabric_node(fabric, 0);
}

struct fm_rate ibsim_rate(const struct fm_port *port)
{
    struct fm_rate rate = fm_link_rate(port);
    if (rate.speed > FM_SPEED_HDR)
        rate.speed = FM_SPEED_HDR;
    bool at_router = port->node->type == FM_NODE_ROUTER || port->peer->node->type == FM_NODE_ROUTER;
    if (at_router && rate.speed == FM_SPEED_FDR10)
        rate.speed = FM_SPEED_QDR;
    return (struct fm_rate){.lanes = rate.lanes ? rate.lanes : 4,
                            .speed = rate.speed ? rate.speed : FM_SPEED_SDR};
}

/* ibsim ends a quoted description at the first '"', and a bare one at any of these. */
static bool can_go_bare(const char *text)
{
    static const char *const endings[] = {" enhanced port ", " base port ", " lid ", " lmc "};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (strstr(fm_label_format("%s ", text).text, endings[i]))
            return false;
    return *text != '"' && !isspace((unsigned char)*text);
}

struct fm_label ibsim_description(const struct fm_node *node)
{
    const char *text = node->description ? node->description : node->file_id;
    struct fm_label description = fm_label_format("%.*s", FM_SMP_DATA_SIZE, text ? text : "");
    for (char *at = description.text; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    if (!can_go_bare(description.text))
        for (char *at = description.text; (at = strchr(at, '"'));)
            *at = '\'';
    return description;
}

struct fm_ibsim *fm_ibsim_new(const struct fm_fabric *fabric, struct fm_error *error)
{
    size_t count = fm_fabric_node_count(fabric);
    if (!count) {
        fm_fail(error, FM_ERROR_INPUT, "the fabric has no node, and ibsim needs one");
        return NULL;
    }
    struct fm_ibsim *ibsim = calloc(1, sizeof *ibsim);
    if (ibsim)
        *ibsim = (struct fm_ibsim){.fabric = fabric,
                                   .first = choose_first(fabric),
                                   .nodes = calloc(count, sizeof *ibsim->nodes)};
    if (ibsim && ibsim->nodes && name_nodes(ibsim) && ibsim_add_notes(ibsim))
        return ibsim;
    fm_ibsim_free(ibsim);
    fm_fail_memory(error);
    return NULL;
}

void fm_ibsim_free(struct fm_ibsim *ibsim)
{
    if (!ibsim)
        return;
    arena_free(&ibsim->arena);
    free(ibsim->notes.items);
    free(ibsim->nodes);
    free(ibsim);
}

const char *fm_ibsim_note(const struct fm_ibsim *ibsim, size_t index)
{
    return index < ibsim->notes.count ? ibsim->notes.items[index] : NULL;
}

const struct fm_node *fm_ibsim_first_node(const struct fm_ibsim *ibsim)
{
    return ibsim->first;
}

const char *fm_ibsim_id(const struct fm_ibsim *ibsim, const struct fm_node *node)
{
    return ibsim->nodes[node->index].id;
}

uint64_t fm_ibsim_unique_guid(const struct fm_ibsim *ibsim, const struct fm_node *node)
{
    return ibsim->nodes[node->index].unique_guid;
}
