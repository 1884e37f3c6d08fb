#include "cli/filter.h"
#include "cli/verdict.h"

#include <fabricmap/diff.h>

static const char *new_path(const struct cli *cli)
{
    return cli->operand_count > 1 ? cli->operands[1] : cli_value(cli, "from");
}

static bool check_usage(struct cli *cli)
{
    if (!cli->operand_count)
        return cli_misuse(cli, "give the saved fabric to compare with");
    if (cli->operand_count > 1 && cli_flag(cli, "from"))
        return cli_misuse(cli, "give the new fabric once: as NEW or with --from");
    if (is_dash(new_path(cli)) && is_dash(cli->operands[0]))
        return cli_misuse(cli, "only one fabric can come from standard input");
    return true;
}

static bool read_old(struct cli *cli, struct fm_fabric **old)
{
    bool ok = cli_read_fabric(cli, cli->operands[0]);
    *old = cli->fabric;
    cli->fabric = NULL;
    return ok;
}

/* The live fabric is asked only for what the old one has to compare. */
static bool read_new(struct cli *cli, const struct fm_fabric *old)
{
    if (new_path(cli))
        return cli_read_fabric(cli, new_path(cli));
    return cli_fabric(cli, fm_fabric_parts(old) & FM_DIFF_PARTS) != NULL;
}

static int run(struct cli *cli)
{
    struct fm_fabric *old = NULL;
    struct fm_findings *findings = fm_findings_new(&cli->error);
    struct fm_filter *filter = fm_diff_filter_new(&cli->error);
    bool ok = findings && check_usage(cli) && cli_read_filter(cli, filter) && read_old(cli, &old) &&
              read_new(cli, old) && fm_diff(old, cli->fabric, findings, &cli->error) &&
              fm_filter_apply(filter, findings, cli->fabric, &cli->error);
    struct cli_verdict verdict = {
        .findings = findings, .fabric = cli->fabric, .folds = !cli_flag(cli, "all")};
    int status = ok ? cli_print_verdict(cli, &verdict) : cli_fail(cli);
    fm_findings_free(findings);
    fm_filter_free(filter);
    fm_fabric_free(old);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "Say what changed since a snapshot or topology file",
    .operands = "OLD [NEW]",
    .max_operands = 2,
    .operand_use = FILE_READ,
    .notes = "OLD and NEW are saved fabrics. Without NEW, the live fabric is compared.\n" NODES_HELP
             "A TERM is CODES or CODES:NODES, such as node-renamed or 'cable-*:leaf01'.",
    .examples = "fabricmap diff good.json\n"
                "fabricmap diff monday.topo tuesday.topo --html changes.html",
    .options =
        (const struct cli_option[]){
            FILTER_OPTIONS,
            {"html", 0, "FILE", "also write a page with the findings and a map"},
            {"junit", 0, "FILE", "also write the findings as JUnit XML"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_JSON,
    .run = run,
};
