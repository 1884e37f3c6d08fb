/* The options that give a cabling plan. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/cli.h"

#include <fabricmap/plan.h>

/* clang-format off */
#define PLAN_OPTIONS                                                                               \
    {"plan", 0, "FILE", "the cabling plan; repeat it for a plan in several files"},                \
    {"columns", 0, "LIST", "a plan's NODE,PORT,NODE,PORT[,RATE], by heading or number"},           \
    {"labels", 0, "LIST", "what port labels mean, as in HCA1=mlx5_0,HCA2=mlx5_3"},                 \
    {"encoding", 0, "NAME", "the encoding of a plan that is not UTF-8, such as windows-1252"},     \
    {"sheet", 0, "NAME", "read only this sheet of a workbook"},                                    \
    {"partial", 0, NULL, "the plan covers part of the fabric: judge only its ports"}
/* clang-format on */

/* *plan stays NULL without --plan. The caller frees it, even after a failure. */
bool cli_read_plan(struct cli *cli, struct fm_plan **plan);

#endif
