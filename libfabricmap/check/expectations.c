#include "check/expectations.h"

#include "model/patterns.h"

#include <string.h>

/* Names may have '=' in them, and rates have none. */
static bool parse_rate(const char *text, struct fm_rate *rate, struct fm_error *error)
{
    const char *equals = strrchr(text, '=');
    return (equals != text && fm_rate_parse(equals ? equals + 1 : text, rate)) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "cannot expect '%s': give a rate like 4xHDR, 4x or HDR, or NODES=RATE", text);
}

bool expectations_validate(const char *const *texts, struct fm_error *error)
{
    struct fm_rate rate;
    for (; texts && *texts; texts++)
        if (!parse_rate(*texts, &rate, error))
            return false;
    return true;
}

static bool outranks(struct expectation a, struct expectation b)
{
    return a.named != b.named ? a.named : a.rank > b.rank;
}

static bool apply(struct check *check, struct expectation *by_node, unsigned index,
                  struct fm_error *error)
{
    const char *text = check->options.expected_rates[index];
    const char *equals = strrchr(text, '=');
    const char *nodes = equals ? arena_copy_text(&check->arena, text, equals - text) : "*";
    if (!nodes)
        return fm_fail_memory(error);
    struct expectation expected = {.rank = index + 1, .named = equals != NULL};
    if (!parse_rate(text, &expected.rate, error) || !nodes_exist(nodes, check->fabric, error))
        return false;
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(check->fabric, i)); i++)
        if (outranks(expected, by_node[i]) && nodes_include(nodes, node))
            by_node[i] = expected;
    return true;
}

const struct expectation *expectations_resolve(struct check *check, struct fm_error *error)
{
    struct expectation *by_node =
        arena_alloc(&check->arena, (fm_fabric_node_count(check->fabric) + 1) * sizeof *by_node);
    if (!by_node) {
        fm_fail_memory(error);
        return NULL;
    }
    for (unsigned i = 0; check->options.expected_rates && check->options.expected_rates[i]; i++)
        if (!apply(check, by_node, i, error))
            return NULL;
    return by_node;
}

struct expectation expectation_of_link(const struct expectation *by_node,
                                       const struct fm_port *port)
{
    struct expectation near = by_node[port->node->index];
    struct expectation far = by_node[port->peer->node->index];
    return outranks(far, near) ? far : near;
}
