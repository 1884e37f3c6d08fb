/* Finding the node that a user means. */
#include "model/build.h"

#include <stdio.h>

enum { LISTED_CANDIDATES = 8 };

struct search {
    const char *text;
    uint64_t number; /* 0 if text is no number */
    const struct fm_node *node;
    const struct fm_port *port;
    size_t matches;
    char candidates[800];
};

typedef bool matcher(struct search *search, const struct fm_node *node);

static bool port_has_number(const struct fm_port *port, uint64_t number)
{
    if (port->guid == number)
        return true;
    uint64_t lids = 1U << (port->lmc > 0 ? port->lmc : 0);
    return fm_port_has_lid(port) && number - (uint64_t)port->lid < lids;
}

static bool by_number(struct search *search, const struct fm_node *node)
{
    if (!search->number)
        return false;
    if (node->type == FM_NODE_SWITCH)
        return node->guid == search->number ||
               port_has_number(fm_node_port(node, 0), search->number);
    for (unsigned number = 1; number <= node->port_count; number++) {
        if (port_has_number(fm_node_port(node, number), search->number)) {
            search->port = fm_node_port(node, number);
            return true;
        }
    }
    return node->guid == search->number;
}

static bool by_name(struct search *search, const struct fm_node *node)
{
    return strcmp(node->name, search->text) == 0;
}

static bool by_other_name(struct search *search, const struct fm_node *node)
{
    return strcasecmp(node->name, search->text) == 0 ||
           (node->description && strcmp(node->description, search->text) == 0) ||
           (node->file_id && strcmp(node->file_id, search->text) == 0);
}

static bool by_host(struct search *search, const struct fm_node *node)
{
    return strcasecmp(fm_node_host(node).text, search->text) == 0;
}

static void note_match(struct search *search, const struct fm_node *node)
{
    size_t used = strlen(search->candidates);
    char *end = search->candidates + used;
    size_t room = sizeof search->candidates - used;
    if (search->matches < LISTED_CANDIDATES)
        snprintf(end, room, "%s'%s'%s%s", used ? ", " : "", node->name, node->guid ? " " : "",
                 node->guid ? fm_guid_label(node->guid).text : "");
    else if (search->matches == LISTED_CANDIDATES)
        snprintf(end, room, ", ...");
    search->node = node;
    search->matches++;
}

/* Files and logs often show a GUID as 16 digits with no "0x". */
static uint64_t number_in(const char *text)
{
    uint64_t number = 0;
    bool bare_guid = strlen(text) == 16;
    fm_number_parse(text, bare_guid ? 16 : 10, 1, UINT64_MAX, &number);
    return number;
}

const struct fm_node *fm_fabric_find(const struct fm_fabric *fabric, const char *text,
                                     const struct fm_port **port, struct fm_error *error)
{
    static matcher *const best_first[] = {by_number, by_name, by_other_name, by_host};
    struct search search = {.text = text, .number = number_in(text)};
    for (size_t rule = 0; rule < COUNT_OF(best_first) && !search.matches; rule++)
        for (size_t i = 0; i < fabric->nodes.count; i++)
            if (best_first[rule](&search, fm_fabric_node(fabric, i)))
                note_match(&search, fm_fabric_node(fabric, i));

    if (search.matches == 1) {
        if (port)
            *port = search.port;
        return search.node;
    }
    if (search.matches)
        fm_fail(error, FM_ERROR_INPUT, "'%s' fits %zu nodes; give one by full name or GUID: %s",
                text, search.matches, search.candidates);
    else
        fm_fail(error, FM_ERROR_INPUT,
                "no node%s has the name, LID or GUID '%s'; 'fabricmap links' lists them",
                fabric->gaps.count ? " that could be read" : "", text);
    return NULL;
}
