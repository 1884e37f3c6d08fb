#include <private/place_search.h>

#include "model/node_search.h"

struct question {
    int32_t port;
    bool *named;
};

static bool answer(const struct fm_node *node, const struct port_set *ports, void *user)
{
    (void)node;
    const struct question *question = user;
    *question->named |=
        question->port < 0 ? ports->whole : port_set_has(ports, (unsigned)question->port);
    return true;
}

bool nodes_name_any(const char *nodes, const struct fm_place *places, bool *named,
                    struct fm_error *error)
{
    bool ok = true;
    *named = false;
    for (const struct fm_place *place = places; ok && place; place = place->next) {
        struct directory directory = {0};
        struct node_search search = {.directory = &directory,
                                     .found = answer,
                                     .user = &(struct question){place->port, named}};
        directory_add_stand_in(&directory, place);
        ok = search_nodes(&search, nodes, error);
        directory_close(&directory);
    }
    return ok;
}
