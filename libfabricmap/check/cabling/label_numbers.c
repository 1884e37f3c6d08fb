/*
 * On a switch, a label such as "OSFP19-P1" is first read by its numbers, as 19/1. That reading
 * stands for all labels of one shape if the cables bear it out. Otherwise they have to be learnt.
 */
#include "check/cabling/labels.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The labels that differ only in their numbers: "osfp#-p#". */
struct shape {
    size_t agreeing, disagreeing;
    bool impossible;
};

struct panel_label numbers_in_label(const char *label)
{
    struct panel_label numbers = {0};
    for (char *end; *(label += strcspn(label, "0123456789")); label = end) {
        unsigned long number = strtoul(label, &end, 10);
        if (numbers.depth == PANEL_MAX_DEPTH || number > FM_MAX_PORT)
            return (struct panel_label){0};
        numbers.parts[numbers.depth++] = (uint8_t)number;
    }
    return numbers;
}

struct fm_label label_shape(const char *label)
{
    struct fm_label shape = name_fold(label);
    char *out = shape.text;
    for (const char *at = shape.text; *at; at++)
        if (!isdigit((unsigned char)*at) || !isdigit((unsigned char)at[1]))
            *out++ = isdigit((unsigned char)*at) ? '#' : *at;
    *out = '\0';
    return shape;
}

static struct shape *shape_of(struct wiring *wiring, struct dictionary *shapes,
                              const struct end *end)
{
    if (!end->label || !end->node || !is_switch(end->node))
        return NULL;
    struct shape *shape = dictionary_enter(
        shapes, &wiring->arena, key_of_text(label_shape(end->label).text), sizeof *shape);
    wiring_allocated(wiring, shape);
    return shape;
}

static void weigh(const struct wiring *wiring, const struct end *end, struct shape *shape)
{
    const struct fm_port *peer = end->port ? end->port->peer : NULL;
    const struct end *far = end->far;
    /* A blade's front ports need not have its chip's numbers. */
    if (end->planned->blade)
        shape->impossible |= !is_blade_chip(end->unit) || (peer && !fm_link_is_cable(end->port));
    if (peer && !far->node && !far->unit->host)
        shape->agreeing += !state_of(wiring, peer->node)->unit;
    else if (peer && (far->node ? peer->node == far->node
                                : namesakes_include(&wiring->index, far->unit->host, peer->node)))
        shape->agreeing++;
    else if (!end->port || peer || far->unit->host || (far->port && far->port->peer))
        shape->disagreeing++;
}

void wiring_try_label_numbers(struct wiring *wiring)
{
    struct dictionary shapes = {0};
    struct shape *shape;
    FOR_EACH_END (end, wiring)
        if ((shape = shape_of(wiring, &shapes, end)))
            weigh(wiring, end, shape);
    FOR_EACH_END (end, wiring) {
        shape = shape_of(wiring, &shapes, end);
        if (shape && (shape->impossible || shape->agreeing < shape->disagreeing))
            end->port = NULL;
    }
    dictionary_clear(&shapes);
}
