#include "classic/maps/source.h"
#include "cli/address.h"

static const struct choice types[] = {
    {"switches-only", 1 << FM_NODE_SWITCH},
    {"cas-only", 1 << FM_NODE_ADAPTER},
    {0},
};

static const struct choice diff_keys[] = {
    {"port", FM_LISTING_CHECK_PEER},
    {"state", FM_LISTING_CHECK_STATE},
    {"lid", FM_LISTING_CHECK_LID},
    {"nodedesc", FM_LISTING_CHECK_DESCRIPTION},
    {0},
};

static int list(struct cli *cli, struct fm_listing *listing, unsigned hops)
{
    const struct fm_node *node;
    if (!source_load_around(cli, hops, &node))
        return source_fail(cli);
    listing->names = cli->name_map;
    if (source_names_node(cli) && !cli_flag(cli, "all")) {
        listing->node = node;
        if (!node)
            listing->node_types = 1 << FM_NODE_UNKNOWN;
    }
    if (!fm_listing_write(cli->fabric, listing, stdout, &cli->error))
        return source_fail(cli);
    cli_report_gaps(cli, cli->fabric);
    return EXIT_OK;
}

static int run(struct cli *cli)
{
    struct fm_listing listing = FM_INIT(
        fm_listing, .format = cli_flag(cli, "line") ? FM_LISTING_LINK_LINES : FM_LISTING_LINKS,
        .json = cli_flag(cli, "json"), .node_types = cli_last_choice(cli, types),
        .details = cli_flag(cli, "additional"), .down_only = cli_flag(cli, "down"),
        .checks = FM_LISTING_CHECK_PEER | FM_LISTING_CHECK_STATE);
    uint64_t hops = 0;
    struct fm_fabric *earlier = NULL;
    struct fm_fabric *known_down = NULL;
    bool ok = cli_number(cli, "hops", 0, FM_MAX_HOPS, &hops) &&
              source_diff_checks(cli, diff_keys, &listing.checks) &&
              source_read_other(cli, "diff", &earlier) &&
              source_read_other(cli, "filterdownports", &known_down);
    listing.earlier = earlier;
    listing.known_down = known_down;
    int status = ok ? list(cli, &listing, (unsigned)hops) : cli_fail(cli);
    fm_fabric_free(earlier);
    fm_fabric_free(known_down);
    return status;
}

const struct command iblinkinfo_command = {
    .name = "iblinkinfo",
    .summary = "List each node's ports, with their rates, states and peers",
    .notes = "What could not be read is listed on standard error; the exit status is still 0.",
    .examples = "fabricmap iblinkinfo -l\n"
                "fabricmap iblinkinfo -G leaf01\n"
                "fabricmap iblinkinfo -d --filterdownports monday.cache",
    .options =
        (const struct cli_option[]){
            {"down", 'd', NULL, "only ports that are down"},
            {"line", 'l', NULL, "name the node on each line, not in a heading"},
            {"additional", 'p', NULL, "add each port's HOQ life and VL stall count"},
            {"switches-only", 0, NULL, "only switches"},
            {"cas-only", 0, NULL, "only adapters"},
            {OPTION_PORT_GUID},
            {"switch", 'S', "GUID", "the same as -G"},
            {OPTION_ROUTE},
            {"all", 'a', NULL, "with -G or -D, also the nodes around that one"},
            {"hops", 'n', "N", "scan this many links from that node, or from here"},
            {OPTION_LOAD_CACHE},
            {OPTION_DIFF},
            {"diffcheck", 0, "KEYS", "what to compare: port,state (default), lid, nodedesc"},
            {"filterdownports", 0, "FILE", "leave out ports that were down in this cache too"},
            {OPTION_SM_PORT},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_WINDOW | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
