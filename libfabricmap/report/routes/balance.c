#include <private/routes_report.h>

#include "check/paths/balance.h"

#include <private/cells.h>
#include <private/panel.h>

#include <math.h>
#include <string.h>

enum { LISTED_UNEVEN = 5 };

static struct fm_label tier_label(unsigned tier)
{
    static const char *const names[] = {[TIER_LEAF] = "leaf", "spine", "core"};
    return tier <= TIER_CORE ? fm_label_format("%s", names[tier])
                             : fm_label_format("tier %u", tier);
}

static struct fm_label ratio_label(struct capacity capacity)
{
    return capacity.up > 0 ? fm_label_format("%g:1", round(100 * oversubscription(capacity)) / 100)
                           : (struct fm_label){""};
}

static struct fm_label amount_label(const struct balance *balance, double amount)
{
    const char *unit = !balance->in_links ? "Gb/s" : amount == 1 ? "link" : "links";
    return amount > 0 ? fm_label_format("%.0f %s", amount, unit) : (struct fm_label){""};
}

static bool write_tiers(const struct balance *balance, FILE *stream, struct fm_error *error)
{
    struct fm_table *table = fm_table_new(
        (const char *[]){"TIER", "SWITCHES", "DOWN", "UP", "OVERSUBSCRIPTION", "WORST", NULL},
        error);
    for (unsigned number = TIER_LEAF; table && number <= TIER_TOP; number++) {
        const struct tier_balance *tier = &balance->tiers[number];
        if (!tier->switches)
            continue;
        struct fm_label worst =
            tier->worst ? ratio_label(tier->worst->capacity) : (struct fm_label){""};
        struct fm_label whole = ratio_label(tier->capacity);
        add_cell(table, tier_label(number).text);
        fm_table_add(table, "%zu", tier->switches);
        add_cell(table, amount_label(balance, tier->capacity.down).text);
        add_cell(table, amount_label(balance, tier->capacity.up).text);
        add_cell(table, whole.text);
        if (tier->worst && strcmp(worst.text, whole.text) != 0)
            fm_table_add(table, "%s at %s", worst.text, fm_node_label(tier->worst->node).text);
        else
            add_cell(table, tier->worst ? "all alike" : "");
    }
    return finish_table(table, false, stream, error);
}

static bool write_switches(const struct balance *balance, size_t count, FILE *stream,
                           struct fm_error *error)
{
    struct fm_table *table =
        fm_table_new((const char *[]){"SWITCH", "OVERSUBSCRIPTION", "UPLINKS", "DESTINATIONS",
                                      "EVEN SHARE", "FEWEST", "MOST", "BUSIEST", NULL},
                     error);
    for (const struct switch_balance *at = balance->switches;
         table && at < balance->switches + count; at++) {
        if (!at->uplinks)
            continue;
        add_cell(table, fm_node_label(at->node).text);
        add_cell(table, ratio_label(at->capacity).text);
        fm_table_add(table, "%u", at->uplinks);
        const uint32_t counts[] = {at->total, at->share, at->fewest, at->most};
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            add_number(table, at->busiest ? (int64_t)counts[i] : FM_UNKNOWN);
        if (at->busiest)
            fm_table_add(table, "port %s to %s", port_number_label(at->busiest).text,
                         fm_node_label(at->busiest->peer->node).text);
        else
            add_cell(table, "");
    }
    return finish_table(table, false, stream, error);
}

static bool write_spread(const struct balance *balance, bool has_tables, bool all, FILE *stream,
                         struct fm_error *error)
{
    size_t routed = 0;
    size_t uneven = 0;
    for (size_t i = 0; i < balance->count; i++) {
        routed += balance->switches[i].busiest != NULL;
        uneven += balance->switches[i].most > balance->switches[i].share;
    }
    if (!balance->tiers[TIER_LEAF].worst)
        fputs("\nThe fabric is no tree, so its switches have no uplinks.\n", stream);
    else if (!has_tables)
        fputs("\nThe saved fabric has no forwarding tables, so the routes are not shown.\n",
              stream);
    else if (!routed)
        fputs("\nNo route between hosts takes an uplink.\n", stream);
    else if (!uneven)
        fprintf(stream, "\nRoutes spread evenly over the uplinks of %s%zu %s.\n",
                routed > 1 ? "all " : "", routed, routed == 1 ? "switch" : "switches");
    else
        fprintf(stream, "\nRoutes spread unevenly over the uplinks of %zu of %zu switches%s\n",
                uneven, routed, !all && uneven > LISTED_UNEVEN ? ". The worst are:" : ":");
    size_t listed = all ? balance->count : uneven < LISTED_UNEVEN ? uneven : LISTED_UNEVEN;
    return !listed || !balance->tiers[TIER_LEAF].worst ||
           write_switches(balance, listed, stream, error);
}

static bool has_uplinks(const struct balance *balance, const struct selection *switches)
{
    for (size_t i = 0; i < balance->count; i++)
        if (balance->switches[i].uplinks && selection_has_node(switches, balance->switches[i].node))
            return true;
    return false;
}

static bool write_uplinks(const struct balance *balance, const struct selection *switches,
                          FILE *stream, struct fm_error *error)
{
    struct fm_table *table = fm_table_new(
        (const char *[]){"SWITCH", "UPLINK", "PEER", "RATE", "DESTINATIONS", NULL}, error);
    for (const struct switch_balance *at = balance->switches;
         table && at < balance->switches + balance->count; at++) {
        for (unsigned number = 1;
             selection_has_node(switches, at->node) && number <= at->node->port_count; number++) {
            const struct fm_port *port = fm_node_port(at->node, number);
            if (!balance_is_uplink(balance, port))
                continue;
            add_cell(table, fm_node_label(at->node).text);
            add_cell(table, port_number_label(port).text);
            add_cell(table, fm_port_label(port->peer).text);
            add_cell(table, fm_rate_label(fm_link_rate(port)).text);
            bool is_known = fm_switch_route(at->node, 1) != FM_UNKNOWN;
            add_number(table, is_known ? (int64_t)at->destinations[number] : FM_UNKNOWN);
        }
    }
    return finish_table(table, false, stream, error);
}

bool write_balance_text(const struct fm_fabric *fabric, const struct selection *switches, bool all,
                        FILE *stream, struct fm_error *error)
{
    struct balance balance;
    bool has_tables = fm_fabric_parts(fabric) & FM_PART_ROUTES;
    bool ok = balance_measure(&balance, fabric) || fm_fail_memory(error);
    if (ok && !balance.count)
        fputs("The fabric has no switches.\n", stream);
    else if (ok && switches && !has_uplinks(&balance, switches))
        fputs("No uplinks: that is the top tier, or the fabric is no tree.\n", stream);
    else if (ok && switches)
        ok = write_uplinks(&balance, switches, stream, error);
    else if (ok)
        ok = write_tiers(&balance, stream, error) &&
             write_spread(&balance, has_tables, all, stream, error);
    balance_free(&balance);
    return ok;
}

static void add_capacity(const struct balance *balance, struct capacity capacity,
                         struct fm_json *json)
{
    fm_json_real(json, "down_gbps", balance->in_links ? NAN : capacity.down);
    fm_json_real(json, "up_gbps", balance->in_links ? NAN : capacity.up);
    fm_json_real(json, "oversubscription", capacity.up > 0 ? oversubscription(capacity) : NAN);
}

static void add_switch(const struct balance *balance, const struct switch_balance *at,
                       struct fm_json *json)
{
    bool is_known = fm_switch_route(at->node, 1) != FM_UNKNOWN;
    fm_json_object(json, NULL);
    fm_json_text(json, "node", at->node->name);
    fm_json_guid(json, "guid", at->node->guid);
    fm_json_integer(json, "tier", at->tier);
    add_capacity(balance, at->capacity, json);
    fm_json_integer(json, "even_share", is_known ? (int64_t)at->share : FM_UNKNOWN);
    fm_json_array(json, "uplinks");
    for (unsigned number = 1; number <= at->node->port_count; number++) {
        const struct fm_port *port = fm_node_port(at->node, number);
        if (!balance_is_uplink(balance, port))
            continue;
        fm_json_object(json, NULL);
        fm_json_integer(json, "port", number);
        json_port(json, "peer", port->peer);
        fm_json_integer(json, "destinations",
                        is_known ? (int64_t)at->destinations[number] : FM_UNKNOWN);
        fm_json_end(json);
    }
    fm_json_end(json);
    fm_json_end(json);
}

static void add_tiers(const struct balance *balance, struct fm_json *json)
{
    fm_json_array(json, "tiers");
    for (unsigned number = TIER_LEAF; number <= TIER_TOP; number++) {
        const struct tier_balance *tier = &balance->tiers[number];
        if (!tier->switches)
            continue;
        fm_json_object(json, NULL);
        fm_json_integer(json, "tier", number);
        fm_json_integer(json, "switches", (int64_t)tier->switches);
        add_capacity(balance, tier->capacity, json);
        fm_json_end(json);
    }
    fm_json_end(json);
}

bool write_balance_json(const struct fm_fabric *fabric, const struct selection *switches,
                        struct fm_json *json, struct fm_error *error)
{
    struct balance balance;
    bool ok = balance_measure(&balance, fabric) || fm_fail_memory(error);
    if (ok) {
        add_tiers(&balance, json);
        fm_json_array(json, "switches");
        for (size_t i = 0; i < balance.count; i++)
            if (selection_has_node(switches, balance.switches[i].node))
                add_switch(&balance, &balance.switches[i], json);
        fm_json_end(json);
    }
    balance_free(&balance);
    return ok;
}
