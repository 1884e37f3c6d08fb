#include "cli/cli.h"

#include <private/job_tables.h>

#include <stdlib.h>

/* Each is by node index. */
struct tables {
    bool *wanted, *asked;
    size_t newly_asked;
};

static bool ask_once(const struct fm_node *node, void *user)
{
    struct tables *tables = user;
    if (!tables->wanted[node->index] || tables->asked[node->index])
        return false;
    tables->asked[node->index] = true;
    tables->newly_asked++;
    return true;
}

/* The shortest paths come first. Another round is needed only where a table leads off them. */
static bool read_tables(struct cli *cli, const char *hosts, struct tables *tables)
{
    bool ok = true;
    do {
        tables->newly_asked = 0;
        if (!job_find_unread_tables(cli->fabric, hosts, tables->wanted, &cli->error))
            return false;
        cli_begin_scan(cli);
        ok = fm_read_routes(cli->context, cli->fabric, ask_once, tables, &cli->error);
        cli_end_scan(cli, ok ? cli->fabric : NULL);
    } while (ok && tables->newly_asked);
    return ok;
}

struct fm_fabric *cli_fabric_for_job(struct cli *cli, struct fm_scan_options options,
                                     const char *hosts)
{
    if (cli_flag(cli, "from"))
        options.parts |= FM_PART_ROUTES;
    if (!cli_fabric_with(cli, &options))
        return NULL;
    if (options.parts & FM_PART_ROUTES)
        return cli->fabric;
    size_t count = fm_fabric_node_count(cli->fabric);
    struct tables tables = {calloc(count, sizeof(bool)), calloc(count, sizeof(bool)), 0};
    bool ok = tables.wanted && tables.asked ? read_tables(cli, hosts, &tables)
                                            : fm_fail_memory(&cli->error);
    free(tables.wanted);
    free(tables.asked);
    return ok ? cli->fabric : NULL;
}
