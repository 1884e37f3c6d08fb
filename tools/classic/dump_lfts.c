#include "classic/maps/tables.h"

static int run(struct cli *cli)
{
    return tables_dump(cli, false, true);
}

const struct command dump_lfts_command = {
    .name = "dump_lfts",
    .summary = "The old name of dump_fts",
    .examples = "fabricmap dump_lfts -n",
    .run = run,
    TABLE_DUMP_COMMAND,
};
