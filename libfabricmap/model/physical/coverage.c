#include <private/phy_coverage.h>

#include <private/phy.h>
#include <string.h>

bool phy_may_explain(const struct fm_finding *finding, bool even_a_note)
{
    static const char *const codes[] = {"link-degraded", "link-errors",    "link-flapping",
                                        "link-down",     "cable-lost",     "adapter-missing",
                                        "cable-missing", "uneven-uplinks", NULL};
    for (const char *const *code = codes; *code; code++)
        if (strcmp(finding->code, *code) == 0)
            return even_a_note || finding->severity > FM_SEVERITY_INFO;
    return false;
}

static bool was_asked(const struct fm_node *node, const struct fm_physical_options *options)
{
    for (unsigned number = 0; options && options->select && number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (port && options->select(port, options->select_user))
            return true;
    }
    return !options || !options->select;
}

struct fm_label phy_not_offered(const struct fm_fabric *fabric,
                                const struct fm_physical_options *options)
{
    const struct fm_node *first = NULL;
    size_t count = 0;
    size_t gaps = 0; /* they are in the order of the nodes */
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++) {
        bool has_gap = false;
        for (const struct fm_gap *gap; (gap = fm_fabric_gap(fabric, gaps)) && gap->node->index <= i;
             gaps++)
            has_gap |= FM_ATTRIBUTE_CLASS(gap->attribute) == FM_CLASS_MELLANOX;
        if (has_gap || phy_is_offered(node) || fm_node_is_aggregation(node) ||
            !was_asked(node, options))
            continue;
        first = count++ ? first : node;
    }
    if (count > 1)
        return fm_label_format("%zu nodes, such as %s, do not offer their physical layer", count,
                               fm_node_label(first).text);
    return count
               ? fm_label_format("%s does not offer its physical layer", fm_node_label(first).text)
               : (struct fm_label){""};
}

bool phy_may_want_key(const struct fm_fabric *fabric)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(fabric, i)); i++)
        if (gap->attribute == FM_ATTR_MELLANOX_GENERAL_INFO && gap->cause == FM_ERROR_NO_ANSWER)
            return true;
    return false;
}
