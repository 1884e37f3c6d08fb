/* Fills the work list. */
#include "check/cabling/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *wiring_keep(struct wiring *wiring, const char *text)
{
    if (!text)
        return NULL;
    char *copy = arena_copy_text(&wiring->result->arena, text, strlen(text));
    return wiring_allocated(wiring, copy) ? fm_text_clean(copy) : "";
}

void wiring_start_job(struct wiring *wiring, const char *action)
{
    wiring->job++;
    wiring->action = wiring_keep(wiring, action);
}

void wiring_advise(struct wiring *wiring, const char *format, ...)
{
    char action[4 * sizeof(struct fm_label)];
    va_list args;
    va_start(args, format);
    vsnprintf(action, sizeof action, format, args);
    va_end(args);
    wiring_start_job(wiring, action);
    fm_findings_advise(wiring->findings, "%s", action);
}

void wiring_advise_no_such_port(struct wiring *wiring, const struct end *end)
{
    bool unsplit =
        end->planned->port.depth > 1 && is_switch(end->node) && !switch_is_split(end->node);
    wiring_advise(wiring, "Correct %s%s: %s has ports 1 to %u.",
                  plan_row_label(end->cable->planned).text,
                  unsplit ? ", or put the switch in its split-ready profile" : "",
                  node_words(wiring, end->node).text, end->node->port_count);
}

static struct work_port work_port_at(struct wiring *wiring, const struct fm_port *port)
{
    if (!port)
        return (struct work_port){0};
    const struct unit *inferred = inferred_unit(wiring, port->node);
    struct fm_label panel = panel_words(port);
    return (struct work_port){
        .node = wiring_keep(wiring, inferred ? inferred->name : port->node->name),
        .guid = port->node->guid,
        .port = port->number,
        .panel = *panel.text ? wiring_keep(wiring, panel.text) : NULL,
        .location = wiring_keep(wiring, location_of(wiring, port)),
        .words = wiring_keep(wiring, port_words(wiring, port).text),
    };
}

static struct work_port work_port_of(struct wiring *wiring, const struct end *end)
{
    if (end->port)
        return work_port_at(wiring, end->port);
    struct fm_label panel = planned_panel_words(end);
    return (struct work_port){
        .node = wiring_keep(wiring, end->unit->name),
        .guid = end->node ? end->node->guid : 0,
        .port = planned_number(end),
        .panel = *panel.text ? wiring_keep(wiring, panel.text) : NULL,
        .location = wiring_keep(wiring, planned_location(end)),
        .words = wiring_keep(wiring, end_words(wiring, end).text),
    };
}

static void list(struct wiring *wiring, struct work_item item)
{
    item.job = wiring->job;
    item.action = wiring->action;
    wiring->result->counts[item.outcome]++;
    wiring_allocated(wiring, ARRAY_PUSH(wiring->result->work, item));
}

void wiring_list_cable(struct wiring *wiring, const struct end *from, enum cable_outcome outcome)
{
    struct cable *cable = from->cable;
    cable->outcome = outcome;
    bool misplaced = outcome == CABLE_MISWIRED || outcome == CABLE_SWAPPED;
    list(wiring,
         (struct work_item){
             .outcome = outcome,
             .key = wiring_keep(wiring, fm_label_format("%td", cable - wiring->cables).text),
             .row = wiring_keep(wiring, plan_row_label(cable->planned).text),
             .id = wiring_keep(wiring, cable->id),
             .from = work_port_of(wiring, from),
             .planned = work_port_of(wiring, from->far),
             .found = work_port_at(wiring, misplaced ? from->port->peer : NULL),
         });
}

/* Nodes get their names while cables are plugged, so a GUID is the better key. */
static struct fm_label port_key(const struct fm_port *port)
{
    const struct fm_node *node = port->node;
    return node->guid ? fm_label_format("%" PRIx64 "/%u", node->guid, port->number)
                      : fm_label_format("%.100s/%u", node->name, port->number);
}

void wiring_list_unplanned(struct wiring *wiring, const struct fm_port *from)
{
    struct fm_label near = port_key(from);
    struct fm_label far = port_key(from->peer);
    struct fm_label key = strcmp(near.text, far.text) < 0
                              ? fm_label_format("%s %s", near.text, far.text)
                              : fm_label_format("%s %s", far.text, near.text);
    list(wiring, (struct work_item){
                     .outcome = CABLE_UNPLANNED,
                     .key = wiring_keep(wiring, key.text),
                     .from = work_port_at(wiring, from),
                     .found = work_port_at(wiring, from->peer),
                 });
}
