/* Nodes that a user named and the fabric lacks, and the faults that may have taken them away. */
#ifndef CHECK_ABSENCE_H
#define CHECK_ABSENCE_H

#include "check/check.h"
#include "model/node_search.h"

/* Adds a finding, unless there are no names. */
void report_absent(struct fm_findings *findings, const struct absent_names *absent,
                   const struct fm_fabric *fabric);

/* Which links that lead nowhere may have led to a host. Each value takes in those before it. */
enum cut_off {
    CUT_OFF_NOWHERE,
    CUT_OFF_WITH_LEAF,   /* those to a leaf, unless the finding knows whom it affects */
    CUT_OFF_ONE_ADAPTER, /* those to a leaf or an adapter, with the same exception */
    CUT_OFF_ANYWHERE,
};

bool finding_cuts_off(const struct fm_finding *finding, const struct fm_fabric *fabric,
                      enum cut_off cut_off);

/* How far the host of an adapter may have been cut off. Any other node has not. */
enum cut_off host_cut_off(const struct check *check, const struct fm_node *adapter);

#endif
