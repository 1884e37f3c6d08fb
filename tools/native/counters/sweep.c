#include "native/counters/watch.h"

#include "cli/site.h"

bool watch_sweep(struct watch *watch)
{
    struct cli *cli = watch->cli;
    if (!cli_context(cli))
        return false;
    fm_context_set_deadline(cli->context, (uint64_t)(watch->deadline * 1000));
    cli_progress_begin(&watch->progress, cli);
    cli_begin_scan(cli);
    bool ok = fm_monitor_sweep(watch->monitor, cli->context, &cli->error);
    const struct fm_sweep *sweep = fm_monitor_latest(watch->monitor);
    cli_end_scan(cli, sweep->fabric);
    cli_progress_end(&watch->progress);

    if (sweep->change && sweep->sweeps == 1) {
        watch->stale_topology = true;
        cli_warn(cli, "%s is out of date, so the fabric was discovered: %s",
                 cli_value(cli, "topology"), sweep->change);
    }
    if (ok && !cli->has_noted_subnets && !cli->operand_count)
        cli_note_subnets(cli, sweep->fabric, NULL);
    ok = ok && watch_read_physical(watch);
    if (!ok && cli->error.kind == FM_ERROR_LOCAL) {
        fm_context_close(cli->context);
        cli->context = NULL;
    }
    return ok;
}

bool watch_read_judge(struct watch *watch)
{
    struct cli *cli = watch->cli;
    if (cli_flag(cli, "listen"))
        site_note(cli);
    if (cli_flag(cli, "listen") || cli_flag(cli, "prometheus"))
        return judge_read(&watch->judge, cli, FM_RULES_USUAL);
    static const struct cli_option judging[] = {
        JUDGE_OPTIONS, IGNORE_OPTIONS, {.name = "phy"}, {0}};
    for (const struct cli_option *option = judging; option->name; option++)
        if (cli_flag(cli, option->name))
            return cli_misuse(cli, "--%s goes with --prometheus or --listen", option->name);
    return true;
}

bool watch_write_metrics(struct watch *watch, FILE *stream)
{
    struct fm_error *error = &watch->cli->error;
    const struct fm_fabric *fabric = fm_monitor_latest(watch->monitor)->fabric;
    struct fm_findings *findings = fabric ? judge_fabric(&watch->judge, fabric, error) : NULL;
    site_print(watch->cli, "# ", stream);
    bool ok = (findings || !fabric) && fm_report_metrics(watch->monitor, findings, stream, error);
    if (fabric && watch->phy.metrics)
        fputs(watch->phy.metrics, stream);
    fm_findings_free(findings);
    return ok;
}
