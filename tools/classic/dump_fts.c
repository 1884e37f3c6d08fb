#include "classic/maps/tables.h"

static int run(struct cli *cli)
{
    return tables_dump(cli, false, false);
}

const struct command dump_fts_command = {
    .name = "dump_fts",
    .summary = "Print the forwarding table of every switch",
    .examples = "fabricmap dump_fts\n"
                "fabricmap dump_fts -n 0x10 0x20\n"
                "fabricmap dump_fts -M",
    .run = run,
    TABLE_DUMP_COMMAND,
};
