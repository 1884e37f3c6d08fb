#include <private/panel.h>

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct panel {
    int32_t device_id;
    unsigned ports; /* without splitting; any further ones lead to the switch's own insides */
    bool in_cages;  /* two ports share each cage */
} panels[] = {
    {0xd2f0, 40, false}, /* Quantum */
    {0xd2f2, 64, true},  /* Quantum-2 */
    {0xd2f4, 144, true}, /* Quantum-3 */
};

/* NULL for a model whose panel is not known. */
static const struct panel *panel_of(const struct fm_node *node)
{
    for (size_t i = 0; node->type == FM_NODE_SWITCH && i < COUNT_OF(panels); i++)
        if (panels[i].device_id == node->device_id)
            return &panels[i];
    return NULL;
}

struct fm_label panel_label_text(struct panel_label label)
{
    struct fm_label text = {""};
    for (unsigned i = 0; i < label.depth; i++)
        text = fm_label_format("%s%s%u", text.text, i ? "/" : "", label.parts[i]);
    return text;
}

/* No attribute tells the profile, but it doubles the port count. */
bool switch_is_split(const struct fm_node *node)
{
    const struct panel *panel = panel_of(node);
    return panel && node->port_count >= 2 * panel->ports;
}

static unsigned half_of(unsigned whole, unsigned half)
{
    return whole && (half == 1 || half == 2) ? 2 * (whole - 1) + half : 0;
}

/*
 * Each level of a label halves the one before: a cage may hold two ports, and a port can be split
 * in two. A model that is not known is taken to have one such level.
 */
unsigned panel_to_port(const struct fm_node *node, struct panel_label label)
{
    const struct panel *panel = panel_of(node);
    unsigned port = label.parts[0];
    unsigned next = 1;
    if ((!panel || panel->in_cages) && next < label.depth)
        port = half_of(port, label.parts[next++]);
    if (switch_is_split(node))
        port = half_of(port, next < label.depth ? label.parts[next++] : 1);
    return next == label.depth ? port : 0;
}

struct panel_label panel_of_port(const struct fm_port *port)
{
    const struct panel *panel = panel_of(port->node);
    bool split = switch_is_split(port->node);
    unsigned whole = split ? (port->number + 1U) / 2 : port->number;
    struct panel_label label = {0};
    if (!panel || !whole || whole > panel->ports || (!split && !panel->in_cages))
        return label;
    label.parts[label.depth++] = (uint8_t)(panel->in_cages ? (whole + 1) / 2 : whole);
    if (panel->in_cages)
        label.parts[label.depth++] = (uint8_t)(2 - whole % 2);
    /* A link of four lanes takes both halves. */
    if (split && (port->number % 2 == 0 || fm_link_rate(port).lanes < 4))
        label.parts[label.depth++] = (uint8_t)(2 - port->number % 2);
    return label;
}

struct fm_label panel_text(const struct fm_port *port)
{
    struct panel_label label = panel_of_port(port);
    /* Typed into a command, a bare "19" would mean logical port 19. */
    if (label.depth == 1)
        label.parts[label.depth++] = 1;
    return panel_label_text(label);
}

struct fm_label port_number_label(const struct fm_port *port)
{
    struct fm_label panel = panel_text(port);
    return *panel.text ? fm_label_format("%u (panel %s)", port->number, panel.text)
                       : fm_label_format("%u", port->number);
}

struct panel_label panel_label_read(const char *text)
{
    static const char *const spellings[][PANEL_MAX_DEPTH] = {{"", "/", "/", "/"}, {"sw", "p", "s"}};
    const char *const *marks = spellings[!isdigit((unsigned char)*text)];
    struct panel_label label = {0};
    while (*text) {
        const char *mark = label.depth < COUNT_OF(spellings[0]) ? marks[label.depth] : NULL;
        if (!mark || strncasecmp(text, mark, strlen(mark)) != 0 ||
            !isdigit((unsigned char)text[strlen(mark)]))
            return (struct panel_label){0};
        char *end;
        unsigned long part = strtoul(text + strlen(mark), &end, 10);
        label.parts[label.depth++] = part <= UINT8_MAX ? (uint8_t)part : 0;
        text = end;
    }
    return label;
}

bool is_panel_text(const char *text)
{
    return panel_label_read(text).depth > 1;
}

bool port_number_parse(const struct fm_node *node, const char *text, unsigned least,
                       unsigned *number, struct fm_error *error)
{
    const struct panel *panel = panel_of(node);
    bool split = switch_is_split(node);
    /* A wrong guess at a model's labels could have the wrong port disabled. */
    bool has_labels = panel && (panel->in_cages || split);
    uint64_t parsed = 0;
    bool ok;
    if (has_labels && is_panel_text(text)) {
        parsed = panel_to_port(node, panel_label_read(text));
        ok = parsed && parsed <= node->port_count && parsed <= panel->ports << split;
    } else {
        ok = fm_number_parse(text, 10, least, node->port_count, &parsed);
    }
    if (ok)
        *number = (unsigned)parsed;
    return ok ||
           fm_fail(error, FM_ERROR_INPUT, "%s has no port '%s': give a number from %u to %u%s",
                   node->name, text, least, node->port_count,
                   has_labels ? ", or a label on its panel such as 3/1" : "");
}
