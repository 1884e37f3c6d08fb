#include "cli/plan.h"

#include <stdlib.h>

static bool has_no_plan_options(struct cli *cli)
{
    static const struct cli_option options[] = {PLAN_OPTIONS, {0}};
    for (const struct cli_option *option = options; option->name; option++)
        if (cli_flag(cli, option->name))
            return cli_misuse(cli, "--%s goes with --plan", option->name);
    return true;
}

bool cli_read_plan(struct cli *cli, struct fm_plan **plan)
{
    if (!cli_flag(cli, "plan"))
        return has_no_plan_options(cli);
    char *labels = NULL;
    *plan = fm_plan_new(&cli->error);
    bool ok = *plan && cli_join(cli, "labels", &labels);
    struct fm_plan_options options = FM_INIT(fm_plan_options, .columns = cli_value(cli, "columns"),
                                             .sheet = cli_value(cli, "sheet"), .labels = labels,
                                             .encoding = cli_value(cli, "encoding"));
    for (int i = 0; ok && i < cli_flag(cli, "plan"); i++)
        ok = fm_plan_read(*plan, cli_value_at(cli, "plan", i), &options, &cli->error);
    free(labels);
    return ok;
}
