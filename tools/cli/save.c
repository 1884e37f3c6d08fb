#include "cli/cli.h"
#include "cli/files.h"

int cli_save_fabric(struct cli *cli, const char *path, cli_fabric_writer *write)
{
    struct fm_output *output = cli_output_open(cli, path);
    if (!output || !write(cli, fm_output_stream(output))) {
        fm_output_discard(output);
        return cli_fail(cli);
    }
    if (!fm_output_commit(output, &cli->error))
        return cli_fail(cli);
    return cli_report_gaps(cli, cli->joined ? cli->joined : cli->fabric) ? EXIT_OK : EXIT_FINDINGS;
}
