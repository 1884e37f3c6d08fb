#include "cli/judge.h"

#include "cli/site.h"

#include <stdlib.h>

bool cli_read_thresholds(struct cli *cli, struct fm_thresholds *thresholds)
{
    const char *path;
    for (int at = 0; (path = cli_next_value(cli, "thresholds", &at));)
        if (!fm_thresholds_load(thresholds, path, &cli->error))
            return false;
    return true;
}

static bool read_expectations(struct judge *judge, struct cli *cli)
{
    int count = cli_flag(cli, "expect");
    judge->expected_rates = calloc(count + 1, sizeof *judge->expected_rates);
    if (!judge->expected_rates)
        return fm_fail_memory(&cli->error);
    for (int i = 0, at = 0; i < count; i++)
        judge->expected_rates[i] = cli_next_value(cli, "expect", &at);
    /* The node that should be master needs no other permission. */
    return cli_join(cli, "allow-sm", &judge->allowed_sms) &&
           (!judge->allowed_sms || cli_join(cli, "expect-master", &judge->allowed_sms));
}

static bool read_baseline(struct judge *judge, struct cli *cli)
{
    const char *path = cli_value(cli, "baseline");
    return !path || (judge->baseline = fm_fabric_read(path, &cli->error));
}

bool judge_read(struct judge *judge, struct cli *cli, unsigned rules)
{
    judge->filter = fm_filter_new(&cli->error);
    if (!cli_read_filter(cli, judge->filter) || !read_expectations(judge, cli) ||
        !cli_read_thresholds(cli, &judge->thresholds) || !read_baseline(judge, cli) ||
        !cli_read_plan(cli, &judge->plan))
        return false;
    /* A site file must not keep a command from running just when the nodes in it have gone. */
    judge->options =
        FM_INIT(fm_check_options, .rules = rules | fm_filter_rules(judge->filter),
                .expected_master = cli_value(cli, "expect-master"),
                .allowed_sms = judge->allowed_sms, .expected_rates = judge->expected_rates,
                .names_may_be_absent = site_gave(cli, "expect") || cli_flag(cli, "listen"),
                .thresholds = &judge->thresholds, .baseline = judge->baseline, .plan = judge->plan,
                .plan_is_partial = cli_flag(cli, "partial"));
    return fm_check_options_validate(&judge->options, &cli->error);
}

struct fm_findings *judge_fabric(const struct judge *judge, const struct fm_fabric *fabric,
                                 struct fm_error *error)
{
    struct fm_findings *findings = fm_check(fabric, &judge->options, error);
    if (findings && fm_filter_apply(judge->filter, findings, fabric, error))
        return findings;
    fm_findings_free(findings);
    return NULL;
}

void judge_free(struct judge *judge)
{
    fm_plan_free(judge->plan);
    fm_fabric_free(judge->baseline);
    fm_filter_free(judge->filter);
    free(judge->expected_rates);
    free(judge->allowed_sms);
}
