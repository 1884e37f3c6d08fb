#include "check/expectations.h"

#include "check/absence.h"

#include <string.h>

bool expectations_validate(const char *const *texts, struct fm_error *error)
{
    struct stated_rate rate;
    for (; texts && *texts; texts++)
        if (!expected_rate_parse(*texts, &rate, error))
            return false;
    return true;
}

static bool outranks(struct expectation a, struct expectation b)
{
    return a.named != b.named ? a.named : a.rank > b.rank;
}

struct resolver {
    struct expectation *by_node;
    struct expectation expected;
    bool names_port;
};

static bool expect_of(const struct fm_node *node, const struct port_set *ports, void *user)
{
    struct resolver *resolver = user;
    resolver->names_port |= !ports->whole;
    if (outranks(resolver->expected, resolver->by_node[node->index]))
        resolver->by_node[node->index] = resolver->expected;
    return true;
}

static bool apply(struct check *check, const struct node_search *search, unsigned index,
                  struct fm_error *error)
{
    struct resolver *resolver = search->user;
    const char *text = check->options.expected_rates[index];
    const char *equals = strrchr(text, '=');
    const char *nodes = equals ? arena_copy_text(&check->arena, text, equals - text) : "*";
    if (!nodes)
        return fm_fail_memory(error);
    resolver->expected = (struct expectation){.rank = index + 1, .named = equals != NULL};
    return expected_rate_parse(text, &resolver->expected.rate, error) &&
           search_nodes(search, nodes, error) &&
           (!resolver->names_port ||
            fm_fail(error, FM_ERROR_INPUT, "cannot expect '%s': name nodes, not ports", text));
}

const struct expectation *expectations_resolve(struct check *check, struct fm_error *error)
{
    const char *const *texts = check->options.expected_rates;
    size_t size = (fm_fabric_node_count(check->fabric) + 1) * sizeof(struct expectation);
    struct resolver resolver = {.by_node = arena_alloc(&check->arena, size)};
    if (!resolver.by_node)
        fm_fail_memory(error);
    if (!resolver.by_node || !texts || !*texts)
        return resolver.by_node;

    struct directory directory;
    struct absent_names absent = {0};
    struct node_search search = {&directory, expect_of, &resolver, .absent = &absent,
                                 .all_may_be_absent = check->options.names_may_be_absent};
    bool ok = directory_open(&directory, check->fabric, error);
    for (unsigned i = 0; ok && texts[i]; i++)
        ok = apply(check, &search, i, error);
    if (ok)
        report_absent(check->findings, &absent, check->fabric);
    absent_names_free(&absent);
    directory_close(&directory);
    return ok ? resolver.by_node : NULL;
}

struct expectation expectation_of_link(const struct expectation *by_node,
                                       const struct fm_port *port)
{
    struct expectation near = by_node[port->node->index];
    struct expectation far = by_node[port->peer->node->index];
    return outranks(far, near) ? far : near;
}
