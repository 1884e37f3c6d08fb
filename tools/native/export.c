#include "cli/cli.h"

#include <fabricmap/export.h>
#include <fabricmap/ibsim.h>
#include <string.h>

#define FORMAT_NAMES "plan, slurm, dot, name-map or ibsim"

static bool write_plan(struct cli *cli, FILE *stream)
{
    const struct fm_fabric *cables = cli_join_planes(cli, cli->fabric);
    return cables && fm_export_plan(cables, stream, &cli->error);
}

static bool write_slurm(struct cli *cli, FILE *stream)
{
    size_t left_out;
    const struct fm_fabric *cables = cli_join_planes(cli, cli->fabric);
    bool ok = cables && fm_export_slurm(cables, stream, &left_out, &cli->error);
    if (ok && left_out)
        cli_warn(cli,
                 "adapters left out for want of a host name: %zu; the file lists them, and "
                 "--node-name-map can name them",
                 left_out);
    return ok;
}

static bool write_dot(struct cli *cli, FILE *stream)
{
    const struct fm_fabric *cables = cli_join_planes(cli, cli->fabric);
    return cables && fm_export_dot(cables, stream, &cli->error);
}

static bool write_name_map(struct cli *cli, FILE *stream)
{
    size_t left_out;
    bool ok = fm_export_name_map(cli->fabric, stream, &left_out, &cli->error);
    if (ok && left_out)
        cli_warn(cli, "nodes left out because their GUID is unknown or repeats: %zu", left_out);
    return ok;
}

static bool write_ibsim(struct cli *cli, FILE *stream)
{
    struct fm_ibsim *ibsim = fm_ibsim_new(cli->fabric, &cli->error);
    if (!ibsim)
        return false;
    fm_ibsim_write(ibsim, stream);
    for (size_t i = 0; fm_ibsim_note(ibsim, i); i++)
        cli_warn(cli, "%s", fm_ibsim_note(ibsim, i));
    fm_ibsim_free(ibsim);
    return true;
}

static cli_fabric_writer *find_writer(struct cli *cli, const char *name)
{
    static const struct {
        const char *name;
        cli_fabric_writer *write;
    } formats[] = {
        {"plan", write_plan},         {"slurm", write_slurm}, {"dot", write_dot},
        {"name-map", write_name_map}, {"ibsim", write_ibsim},
    };
    for (size_t i = 0; name && i < sizeof formats / sizeof *formats; i++)
        if (strcmp(name, formats[i].name) == 0)
            return formats[i].write;
    if (name)
        cli_misuse(cli, "'%s' is not a format: give " FORMAT_NAMES, name);
    else
        cli_misuse(cli, "give a format: " FORMAT_NAMES);
    return NULL;
}

static int run(struct cli *cli)
{
    cli_fabric_writer *write = find_writer(cli, cli->operands[0]);
    if (!write || !cli_fabric(cli, 0))
        return cli_fail(cli);
    return cli_save_fabric(cli, cli_value(cli, "output"), write);
}

const struct command export_command = {
    .name = "export",
    .summary = "Write the fabric as a cabling plan, or for Slurm, Graphviz or ibsim",
    .operands = "FORMAT",
    .max_operands = 1,
    .notes = "FORMAT is one of:\n"
             "  plan      a table of cables, as CSV, for 'fabricmap cabling'\n"
             "  slurm     Slurm's topology.conf\n"
             "  dot       a graph for Graphviz\n"
             "  name-map  a node-name map, to edit and give to --node-name-map\n"
             "  ibsim     a topology that plain ibsim loads",
    .examples = "fabricmap export plan -o plan.csv\n"
                "fabricmap export slurm -o topology.conf\n"
                "fabricmap export dot --from fabric.topo | dot -Tsvg > fabric.svg",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "FILE", "write FILE, whole or not at all, not standard output"},
            {0},
        },
    .shared = OPTIONS_FABRIC,
    .run = run,
};
