#include "cli/physical.h"
#include "native/snapshot/anonymous.h"

#include <fabricmap/check.h>

#include <limits.h>

enum {
    USUAL_PARTS =
        FM_PART_SMS | FM_PART_COUNTERS | FM_PART_TRAFFIC | FM_PART_FIRMWARE | FM_PART_PARTITIONS,
};

static unsigned parts_wanted(const struct cli *cli)
{
    if (cli_flag(cli, "from"))
        return UINT_MAX;
    if (cli_flag(cli, "links-only"))
        return 0;
    return USUAL_PARTS | (cli_flag(cli, "routes") ? FM_PART_ROUTES : 0) |
           (cli_flag(cli, "phy") ? FM_PART_PHY | FM_PART_CHASSIS : 0);
}

/* So that checking the snapshot gives the causes that checking the fabric would. */
static bool read_suspects(struct cli *cli)
{
    if (!cli->context ||
        (fm_fabric_parts(cli->fabric) & (FM_PART_COUNTERS | FM_PART_PHY)) != FM_PART_COUNTERS)
        return true;
    bool has_more;
    struct fm_findings *findings = fm_check(cli->fabric, NULL, &cli->error);
    bool ok = findings && cli_read_suspects(cli, findings, &has_more);
    fm_findings_free(findings);
    return ok;
}

static bool write_snapshot(struct cli *cli, FILE *stream)
{
    return fm_snapshot_write(cli->fabric, stream, &cli->error);
}

static bool check_usage(struct cli *cli)
{
    if (cli_flag(cli, "output") && cli->operand_count)
        return cli_misuse(cli, "give the file once: as FILE or with --output");
    if (cli_flag(cli, "mapping") && !cli_flag(cli, "anonymize"))
        return cli_misuse(cli, "--mapping needs --anonymize");
    return cli_at_most_one(cli, (const char *[]){"routes", "links-only", "from", NULL}) &&
           cli_at_most_one(cli, (const char *[]){"phy", "links-only", "from", NULL});
}

static int run(struct cli *cli)
{
    if (!check_usage(cli) || !cli_fabric(cli, parts_wanted(cli)) || !read_suspects(cli))
        return cli_fail(cli);
    return cli_save_fabric(cli, cli->operand_count ? cli->operands[0] : cli_value(cli, "output"),
                           cli_flag(cli, "anonymize") ? write_anonymous_snapshot : write_snapshot);
}

const struct command snapshot_command = {
    .name = "snapshot",
    .summary = "Save the fabric, for diff, check --baseline and every --from",
    .operands = "[FILE]",
    .max_operands = 1,
    .operand_use = FILE_WRITTEN,
    .notes = "Writes JSON to FILE, whole or not at all, or else to standard output.",
    .examples = "fabricmap snapshot good.json\n"
                "fabricmap diff good.json\n"
                "fabricmap snapshot --anonymize --mapping private.json for-support.json\n"
                "fabricmap snapshot --routes | gzip > fabric.json.gz",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "FILE", "the same as giving FILE as an argument"},
            {"routes", 0, NULL, "also save each switch's forwarding table"},
            {"phy", 0, NULL, "also save modules, bit error rates, temperatures and fans"},
            {"links-only", 0, NULL, "save only nodes, ports and links; this needs no SM"},
            {"anonymize", 0, NULL, "replace names, GUIDs, serial numbers and P_Keys"},
            {"mapping", 0, "FILE", "with --anonymize, save what each stand-in stands for"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_VS_KEYS,
    .run = run,
};
