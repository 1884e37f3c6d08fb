#include "classic/maps/source.h"

#include "cli/address.h"

#include <fabricmap/smp.h>
#include <string.h>

static bool add_key(struct cli *cli, const struct choice *keys, const char *word, unsigned *bits)
{
    struct fm_label known = {""};
    for (const struct choice *key = keys; key->name; key++) {
        if (strcasecmp(key->name, word) == 0) {
            *bits |= key->bits;
            return true;
        }
        label_append(&known, ", ", key->name);
    }
    return cli_misuse(cli, "'%s' is not a key for --diffcheck: give %s", word, known.text);
}

bool source_diff_checks(struct cli *cli, const struct choice *keys, unsigned *bits)
{
    const char *at = cli_value(cli, "diffcheck");
    if (!at)
        return true;
    *bits = 0;
    do {
        int length = (int)strcspn(at, ",");
        if (!add_key(cli, keys, fm_label_format("%.*s", length, at).text, bits))
            return false;
        at += length + strspn(at + length, ",");
    } while (*at);
    return true;
}

bool source_read_other(struct cli *cli, const char *option, struct fm_fabric **fabric)
{
    const char *path = cli_value(cli, option);
    if (!path)
        return true;
    *fabric = fm_fabric_read(path, &cli->error);
    if (*fabric && fm_fabric_gap_count(*fabric))
        cli_warn(cli, "%s is from an incomplete scan; 'fabricmap links --from' says what it lacks",
                 path);
    return *fabric != NULL;
}

bool source_load(struct cli *cli, const char *path)
{
    return path ? cli_read_fabric(cli, path) : cli_discover(cli, NULL);
}

/* -S has a different long name in each tool. */
static const char *named_guid(const struct cli *cli)
{
    for (int i = cli->given_count; i-- > 0;)
        if (cli->given[i].option->letter == 'G' || cli->given[i].option->letter == 'S')
            return cli->given[i].value;
    return NULL;
}

bool source_names_node(const struct cli *cli)
{
    return named_guid(cli) || cli_flag(cli, "Direct");
}

static bool is_guid(const char *text, uint64_t *guid)
{
    return fm_number_parse(text, 0, 1, UINT64_MAX, guid);
}

static bool find_named(struct cli *cli, const struct fm_node **node)
{
    const char *text = named_guid(cli);
    uint64_t guid;
    *node = fm_fabric_find(cli->fabric, text, NULL, &cli->error);
    if (*node || !is_guid(text, &guid))
        return *node != NULL;
    cli_warn(cli, "%s", cli_error_text(cli));
    return true;
}

/* No MAD passes through an adapter, so its link is found from the node before it. */
static bool scan_around(struct cli *cli, struct fm_route route, unsigned hops,
                        const struct fm_node **node)
{
    uint8_t info[FM_SMP_DATA_SIZE];
    if (!cli_context(cli) ||
        !fm_smp_get_node(cli->context, &(struct fm_address){.directed = true, .route = route}, 0,
                         info, &cli->error))
        return false;
    bool from_before = route.hops && fm_field_get(info, FM_NODE_INFO_TYPE) != FM_NODE_SWITCH;
    route.hops -= from_before;
    if (!cli_discover(cli, &FM_INIT(fm_scan_options, .start = route, .max_hops = hops)))
        return false;
    *node = fm_fabric_origin(cli->fabric)->node;
    if (!from_before)
        return true;
    const struct fm_port *exit = fm_node_port(*node, route.ports[route.hops]);
    *node = exit && exit->peer ? exit->peer->node : NULL;
    return *node ||
           fm_fail(&cli->error, FM_ERROR_NO_ANSWER, "the node answered once, then no more");
}

/* The SA and a few switches know the way, which saves a scan of the whole fabric. */
static bool route_to_guid(struct cli *cli, struct fm_route *route)
{
    uint64_t guid;
    uint8_t info[FM_SMP_DATA_SIZE];
    struct fm_address sa;
    struct fm_address port;
    if (!is_guid(named_guid(cli), &guid) || !cli_context(cli) || !cli_sa_address(cli, &sa) ||
        !fm_resolve_guid(cli->context, &sa, guid, FM_REACH_LID, &port, NULL) ||
        !fm_trace_to_lid(cli->context, port.lid, route, NULL))
        return false;
    /* The SA's LID may be out of date. */
    return fm_smp_get_node(cli->context, &(struct fm_address){.directed = true, .route = *route}, 0,
                           info, NULL) &&
           fm_field_get(info, FM_NODE_INFO_PORT_GUID) == guid;
}

/* The node with all its links is in the whole map, so only a wider view needs a second scan. */
static bool discover_named(struct cli *cli, unsigned hops, const struct fm_node **node)
{
    if (!cli_discover(cli, NULL) || !find_named(cli, node))
        return false;
    struct fm_route route;
    for (unsigned number = 1; *node && cli_flag(cli, "all") && number <= (*node)->port_count;
         number++)
        if (fm_fabric_route(cli->fabric, fm_node_port(*node, number), &route))
            return scan_around(cli, route, hops, node);
    return true;
}

bool source_load_around(struct cli *cli, unsigned hops, const struct fm_node **node)
{
    const char *path = cli_value(cli, "load-cache");
    const char *route_text = cli_value(cli, "Direct");
    *node = NULL;
    if (route_text && named_guid(cli))
        return cli_misuse(cli, "give a GUID or a directed route, not both");
    if (path && route_text)
        return fm_fail(&cli->error, FM_ERROR_INPUT,
                       "a cache has no directed routes; name the node with -G");
    if (path)
        return source_load(cli, path) && (!named_guid(cli) || find_named(cli, node));
    if (!source_names_node(cli))
        return cli_discover(cli, &FM_INIT(fm_scan_options, .max_hops = hops));
    hops = hops ? hops : 1;
    struct fm_route route;
    if (route_text)
        return fm_route_parse(route_text, &route, &cli->error) &&
               scan_around(cli, route, hops, node);
    return route_to_guid(cli, &route) ? scan_around(cli, route, hops, node)
                                      : discover_named(cli, hops, node);
}

int source_fail(struct cli *cli)
{
    int status = cli_fail(cli);
    return status == EXIT_CLASSIC_FAILURE ? 1 : status;
}
