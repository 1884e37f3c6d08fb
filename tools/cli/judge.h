/* What a fabric is judged by: the options that `check`, `sm` and the exporter share. */
#ifndef CLI_JUDGE_H
#define CLI_JUDGE_H

#include "cli/filter.h"
#include "cli/plan.h"

/* clang-format off */
#define SM_OPTIONS                                                                                 \
    {"expect-master", 0, "NODE", "it is an error if another node is master"},                      \
    {"allow-sm", 0, "NODES", "it is an error if another node runs a subnet manager"}

#define THRESHOLDS_OPTION                                                                          \
    {"thresholds", 0, "FILE", "limits for counters, in the format of ibqueryerrors"}

#define JUDGE_OPTIONS                                                                              \
    {"expect", 0, "[NODES=]RATE", "links must run at this rate or faster: 4xNDR, NDR or 400G"},      \
    SM_OPTIONS,                                                                                    \
    {"baseline", 0, "SNAPSHOT", "judge only the growth of counters since this snapshot"},          \
    THRESHOLDS_OPTION,                                                                             \
    PLAN_OPTIONS
/* clang-format on */

struct judge {
    struct fm_check_options options;
    struct fm_thresholds thresholds;
    const char **expected_rates;
    char *allowed_sms;
    struct fm_filter *filter;
    struct fm_fabric *baseline;
    struct fm_plan *plan;
};

/* rules is a set of enum fm_rules, to which --only may add. Free the judge even after a failure. */
bool judge_read(struct judge *judge, struct cli *cli, unsigned rules);

/* The findings that the filter keeps, which the caller frees. */
struct fm_findings *judge_fabric(const struct judge *judge, const struct fm_fabric *fabric,
                                 struct fm_error *error);

void judge_free(struct judge *judge);

bool cli_read_thresholds(struct cli *cli, struct fm_thresholds *thresholds);

#endif
