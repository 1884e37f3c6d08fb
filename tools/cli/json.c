#include "cli/cli.h"

bool cli_open_json(struct cli *cli)
{
    return !cli_flag(cli, "json") || (cli->json = fm_json_open(stdout, &cli->error));
}

bool cli_close_json(struct cli *cli, bool ok)
{
    /* An earlier error says more. */
    bool closed = !cli->json || fm_json_close(cli->json, ok ? &cli->error : NULL);
    cli->json = NULL;
    return ok && closed;
}

bool cli_complete_json(struct cli *cli, bool ok)
{
    if (cli->json)
        fm_json_bool(cli->json, "complete", ok);
    return cli_close_json(cli, ok);
}
