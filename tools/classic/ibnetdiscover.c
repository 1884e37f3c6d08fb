#include "classic/maps/source.h"
#include "cli/files.h"

/* --diffcheck takes node types and checks in one list. */
enum {
    ADAPTERS = 1 << FM_NODE_ADAPTER,
    SWITCHES = 1 << FM_NODE_SWITCH,
    ROUTERS = 1 << FM_NODE_ROUTER,
    ALL_TYPES = ADAPTERS | SWITCHES | ROUTERS,
    CHECK_SHIFT = 8,
};

static const struct choice lists[] = {
    {"list", ALL_TYPES},
    {"Hca_list", ADAPTERS},
    {"Switch_list", SWITCHES},
    {"Router_list", ROUTERS},
    {0},
};

static const struct choice diff_keys[] = {
    {"sw", SWITCHES},
    {"ca", ADAPTERS},
    {"router", ROUTERS},
    {"port", FM_LISTING_CHECK_PEER << CHECK_SHIFT},
    {"lid", FM_LISTING_CHECK_LID << CHECK_SHIFT},
    {"nodedesc", FM_LISTING_CHECK_DESCRIPTION << CHECK_SHIFT},
    {0},
};

/* -p wins over a list, and a list over --diff. */
static bool choose(struct cli *cli, struct fm_listing *listing, bool *compare)
{
    unsigned keys = ALL_TYPES | FM_LISTING_CHECK_PEER << CHECK_SHIFT;
    if (!source_diff_checks(cli, diff_keys, &keys))
        return false;
    if (cli_flag(cli, "ports")) {
        listing->format = FM_LISTING_PORTS;
    } else if (cli_last_choice(cli, lists)) {
        listing->format = FM_LISTING_MODELS;
        listing->node_types = cli_last_choice(cli, lists);
    } else if (cli_flag(cli, "diff")) {
        *compare = true;
        /* With no type named, nothing is compared. */
        listing->node_types = keys & ALL_TYPES ? keys & ALL_TYPES : 1 << FM_NODE_UNKNOWN;
        listing->checks = keys >> CHECK_SHIFT;
        if (!(keys & ALL_TYPES))
            cli_warn(cli, "nothing is compared: --diffcheck needs sw, ca or router among its keys");
    }
    return true;
}

static bool show_probes(struct cli *cli)
{
    return !cli_flag(cli, "show") || cli_flag(cli, "load-cache") ||
           fm_listing_write(cli->fabric, &FM_INIT(fm_listing, .format = FM_LISTING_PROBES), stdout,
                            &cli->error);
}

/* Without a listing, writes the cache. */
static bool save(struct cli *cli, const char *path, const struct fm_listing *listing)
{
    /* A cache has no way to say that the scan was stopped. */
    if (!listing && cli->stopped)
        return fm_fail(&cli->error, FM_ERROR_STOPPED, "the scan was stopped, so %s was not written",
                       path);
    struct fm_output *output = cli_output_open(cli, path);
    if (!output)
        return false;
    FILE *stream = fm_output_stream(output);
    bool ok = listing ? fm_listing_write(cli->fabric, listing, stream, &cli->error)
                      : fm_cache_write(cli->fabric, stream, &cli->error);
    if (ok && stream != stdout)
        return fm_output_commit(output, &cli->error);
    fm_output_discard(output);
    return ok;
}

static int run(struct cli *cli)
{
    struct fm_listing listing =
        FM_INIT(fm_listing, .format = FM_LISTING_TOPOLOGY, .json = cli_flag(cli, "json"),
                .details = cli_flag(cli, "full"), .by_chassis = cli_flag(cli, "grouping"),
                .statistics = cli_flag(cli, "max_hops"));
    bool compare = false;
    struct fm_fabric *earlier = NULL;
    bool ok = cli_at_most_one(cli, (const char *[]){"json", "show", NULL}) &&
              choose(cli, &listing, &compare) && source_read_other(cli, "diff", &earlier) &&
              source_load(cli, cli_value(cli, "load-cache"));
    listing.names = cli->name_map;
    listing.earlier = compare ? earlier : NULL;
    listing.mads = cli->context ? fm_context_statistics(cli->context)->smps : 0;
    /* The cache comes first, since a reader of the text may stop early. */
    ok = ok && (!cli_flag(cli, "cache") || save(cli, cli_value(cli, "cache"), NULL)) &&
         show_probes(cli) && save(cli, cli->operands[0], &listing);
    fm_fabric_free(earlier);
    if (!ok)
        return cli_fail(cli);
    cli_report_gaps(cli, cli->fabric);
    return cli->stopped && cli->operands[0] ? EXIT_CLASSIC_FAILURE : EXIT_OK;
}

const struct command ibnetdiscover_command = {
    .name = "ibnetdiscover",
    .summary = "Map the fabric, and print it as a topology file",
    .operands = "[FILE]",
    .max_operands = 1,
    .operand_use = FILE_WRITTEN,
    .notes = "With a FILE, the output replaces it once it is whole. What could not be read is\n"
             "listed on standard error; the exit status is still 0.",
    .examples = "fabricmap ibnetdiscover fabric.topo\n"
                "fabricmap ibnetdiscover --cache monday.cache >/dev/null\n"
                "fabricmap ibnetdiscover --diff monday.cache",
    .options =
        (const struct cli_option[]){
            {"full", 'f', NULL, "add each port's speed, width and VL codes"},
            {"grouping", 'g', NULL, "group nodes into chassis by system image GUID"},
            {"max_hops", 'm', NULL, "add the longest route and the number of MADs"},
            {"show", 's', NULL, "first list the route through each link"},
            {"ports", 'p', NULL, "print one line for each port"},
            {"list", 'l', NULL, "list all nodes"},
            {"Hca_list", 'H', NULL, "list adapters"},
            {"Switch_list", 'S', NULL, "list switches"},
            {"Router_list", 'R', NULL, "list routers"},
            {"cache", 0, "FILE", "also save the fabric as a cache"},
            {OPTION_LOAD_CACHE},
            {OPTION_DIFF},
            {"diffcheck", 0, "KEYS", "what to compare: sw,ca,router,port (default), lid, nodedesc"},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_WINDOW | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
