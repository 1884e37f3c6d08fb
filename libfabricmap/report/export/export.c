/* Plans, Graphviz graphs and node-name maps. */
#include <fabricmap/export.h>

#include "model/tiers.h"
#include "report/order.h"

#include <private/cells.h>
#include <private/each.h>

#include <stdlib.h>

static const struct fm_port *select_cable(const struct fm_port *end, void *user)
{
    (void)user;
    return fm_link_is_cable(end) ? end : NULL;
}

/* As much of "4xHDR" as is known. */
static struct fm_label known_rate(const struct fm_port *end)
{
    struct fm_rate rate = fm_link_rate(end);
    /* No cable is meant to have 3 lanes: it is one of XDR that lacks a plane. */
    if (rate.lanes == 3)
        rate.lanes = 4;
    return fm_label_format("%s%s", rate.lanes ? fm_width_label(rate).text : "",
                           rate.speed ? fm_speed_label(rate).text : "");
}

static void add_plan_row(struct fm_table *table, const struct fm_port *end)
{
    const struct fm_port *ends[] = {end, end->peer};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        add_cell(table, ends[i]->node->name);
        fm_table_add(table, "%u", ends[i]->number);
    }
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        add_guid(table, ends[i]->node->guid ? ends[i]->node->guid : ends[i]->guid);
    add_cell(table, known_rate(end).text);
}

bool fm_export_plan(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error)
{
    static const char *const headings[] = {"A-Node", "A-Port", "Z-Node", "Z-Port",
                                           "A-GUID", "Z-GUID", "Rate",   NULL};
    struct link_list list = {0};
    struct fm_table *table = fm_table_new(headings, error);
    bool ok = table && list_links(&list, fabric, select_cable, NULL, error);
    for (size_t i = 0; ok && i < list.ends.count; i++)
        add_plan_row(table, list.ends.items[i]);
    ok = ok && fm_table_write_csv(table, stream, error);
    fm_table_free(table);
    free(list.ends.items);
    return ok;
}

/* In a label, Graphviz gives meaning to backslashes and to HTML's entities. */
static void write_dot_text(const char *text, FILE *stream)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', stream);
        fputc(*text, stream);
        if (*text == '&')
            fputs("amp;", stream);
    }
}

static void write_dot_node(const struct fm_node *node, FILE *stream)
{
    fprintf(stream, "  n%u [label=\"", node->index);
    write_dot_text(fm_node_label(node).text, stream);
    fprintf(stream, "\", shape=%s", node->type == FM_NODE_SWITCH ? "box" : "ellipse");
    if (node->guid)
        fprintf(stream, ", tooltip=\"%s\"", fm_guid_label(node->guid).text);
    fputs("];\n", stream);
}

/* dot draws the first end of a link above the second. */
static const struct fm_port *select_upper_end(const struct fm_port *end, void *user)
{
    const uint8_t *tiers = user;
    if (fm_node_is_aggregation(end->node) || fm_node_is_aggregation(end->peer->node))
        return NULL;
    return tiers[end->peer->node->index] > tiers[end->node->index] ? end->peer : end;
}

static void write_dot(const struct node_list *nodes, const struct link_list *links, FILE *stream)
{
    fputs("graph fabric {\n  graph [overlap=false, ranksep=1.5];\n  edge [fontsize=9];\n", stream);
    FOR_EACH_POINTER (node, nodes->nodes)
        if (!fm_node_is_aggregation(node))
            write_dot_node(node, stream);
    FOR_EACH_POINTER (end, links->ends)
        fprintf(stream, "  n%u -- n%u [taillabel=\"%u\", headlabel=\"%u\", tooltip=\"%s\"];\n",
                end->node->index, end->peer->node->index, end->number, end->peer->number,
                known_rate(end).text);
    fputs("}\n", stream);
}

bool fm_export_dot(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error)
{
    struct node_list nodes = {0};
    struct link_list links = {0};
    uint8_t *tiers = fabric_tiers(fabric);
    bool ok = (tiers || fm_fail_memory(error)) && list_nodes(&nodes, fabric, error) &&
              list_links(&links, fabric, select_upper_end, tiers, error);
    if (ok)
        write_dot(&nodes, &links, stream);
    free(tiers);
    free(nodes.nodes.items);
    free(links.ends.items);
    return ok;
}

/* The format cannot escape a double quote. */
static void write_mapping(const struct fm_node *node, FILE *stream)
{
    fprintf(stream, "%s \"", fm_guid_label(node->guid).text);
    for (const char *at = node->name; *at; at++)
        fputc(*at == '"' ? '\'' : *at, stream);
    fputs("\"\n", stream);
}

bool fm_export_name_map(const struct fm_fabric *fabric, FILE *stream, size_t *left_out,
                        struct fm_error *error)
{
    struct node_list list = {0};
    bool ok = list_nodes(&list, fabric, error);
    *left_out = 0;
    for (size_t i = 0; ok && i < list.nodes.count; i++) {
        const struct fm_node *node = list.nodes.items[i];
        if (node->guid && fm_fabric_next_with_guid(fabric, node->guid, NULL) == node)
            write_mapping(node, stream);
        else
            ++*left_out;
    }
    free(list.nodes.items);
    return ok && (*left_out < list.nodes.count ||
                  fm_fail(error, FM_ERROR_INPUT,
                          "this fabric has no GUIDs to map; export from the live one"));
}
