#include "cli/filter.h"

static bool add_terms(struct cli *cli, struct fm_filter *filter, enum fm_filter_action action,
                      const char *option, const char *file_option)
{
    const char *text;
    for (int at = 0; (text = cli_next_value(cli, option, &at));)
        if (!fm_filter_add(filter, action, text, &cli->error))
            return fm_fail_while(&cli->error, "--%s", option);
    for (int at = 0; (text = cli_next_value(cli, file_option, &at));)
        if (!fm_filter_load(filter, action, text, &cli->error))
            return false;
    return true;
}

bool cli_read_filter(struct cli *cli, struct fm_filter *filter)
{
    return filter && cli_at_most_one(cli, (const char *[]){"hosts", "json", NULL}) &&
           cli_at_most_one(cli, (const char *[]){"hosts", "junit", NULL}) &&
           cli_at_most_one(cli, (const char *[]){"hosts", "html", NULL}) &&
           add_terms(cli, filter, FM_FILTER_ONLY, "only", "only-file") &&
           add_terms(cli, filter, FM_FILTER_IGNORE, "ignore", "ignore-file");
}
