#include "classic/maps/tables.h"

static int run(struct cli *cli)
{
    return tables_dump(cli, true, true);
}

const struct command dump_mfts_command = {
    .name = "dump_mfts",
    .summary = "The old name of dump_fts -M",
    .examples = "fabricmap dump_mfts -n",
    .run = run,
    TABLE_DUMP_COMMAND,
};
