/*
 * The metrics of --phy. Modules can be slow to read, and a scrape must not time out, so a round
 * through the fabric is spread over as many sweeps as it needs. The last whole round is served.
 */
#include "cli/physical.h"
#include "native/counters/watch.h"

#include <private/phy_report.h>
#include <stdlib.h>

#define SECONDS_IN_A_SWEEP 2.0

/* As many as 16 switches have, which is how many the engine asks at one time. */
enum { PORTS_IN_A_BATCH = 1024 };

struct batch {
    size_t first, end; /* of nodes */
};

static bool is_in_batch(const struct fm_port *port, void *user)
{
    const struct batch *batch = user;
    return port->node->index >= batch->first && port->node->index < batch->end;
}

static bool read_batch(struct cli *cli, size_t *next_node)
{
    struct batch batch = {*next_node, *next_node};
    const struct fm_node *node;
    for (size_t ports = 0;
         ports < PORTS_IN_A_BATCH && (node = fm_fabric_node(cli->fabric, batch.end)); batch.end++)
        ports += node->port_count;
    *next_node = fm_fabric_node(cli->fabric, batch.end) ? batch.end : 0;
    return cli_read_physical(cli, FM_INIT(fm_physical_options, .select = is_in_batch,
                                          .select_user = &batch, .completes = !*next_node));
}

static bool keep_metrics(struct watch *watch, const struct fm_fabric *fabric)
{
    struct cli *cli = watch->cli;
    struct judge judge = {.options = FM_INIT(fm_check_options, .rules = FM_RULES_PHY),
                          .filter = watch->judge.filter};
    struct fm_findings *findings = judge_fabric(&judge, fabric, &cli->error);
    char *text = NULL;
    size_t length;
    FILE *stream = findings ? open_memstream(&text, &length) : NULL;
    bool ok = stream && write_phy_metrics(fabric, findings, stream, &cli->error) && !ferror(stream);
    if (stream && (fclose(stream) != 0 || !text))
        ok = false;
    if (findings && !ok)
        fm_fail_memory(&cli->error);
    fm_findings_free(findings);
    free(ok ? watch->phy.metrics : text);
    if (ok)
        watch->phy.metrics = text;
    return ok;
}

static bool go_on(struct watch *watch)
{
    struct cli *cli = watch->cli;
    struct phy_round *round = &watch->phy;
    double until = cli_now() + SECONDS_IN_A_SWEEP;
    if (!round->next_node) {
        round->due = cli_now() + round->interval;
        if (!cli_discover(cli, NULL))
            return false;
    }
    do {
        if (!read_batch(cli, &round->next_node))
            return false;
    } while (round->next_node && (!cli_flag(cli, "listen") || cli_now() < until));
    return round->next_node || keep_metrics(watch, cli->fabric);
}

bool watch_read_physical(struct watch *watch)
{
    struct cli *cli = watch->cli;
    struct phy_round *round = &watch->phy;
    if (!cli_flag(cli, "phy") || (!round->next_node && cli_now() < round->due))
        return true;
    const struct fm_fabric *saved = fm_monitor_latest(watch->monitor)->fabric;
    if (cli_flag(cli, "from"))
        return cli_file_holds(cli, saved, FM_PART_PHY) && keep_metrics(watch, saved);
    fm_context_set_deadline(cli->context, (uint64_t)(watch->deadline * 1000));
    if (go_on(watch))
        return true;
    round->next_node = 0;
    round->due = 0;
    return false;
}
