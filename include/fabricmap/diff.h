/* What changed in a fabric between two times. */
#ifndef FABRICMAP_DIFF_H
#define FABRICMAP_DIFF_H

#include <fabricmap/check.h>

FM_BEGIN_DECLS

/* The set of enum fm_part that fm_diff compares, where both fabrics have them. */
enum { FM_DIFF_PARTS = FM_PART_SMS | FM_PART_COUNTERS };

/*
 * Adds a finding for each change; fabricmap-diff(8) lists the codes. The node_index of a place is
 * that in `after`. The caller then calls fm_findings_finish. Fails with FM_ERROR_INPUT if the two
 * have no node GUID in common.
 */
bool fm_diff(const struct fm_fabric *before, const struct fm_fabric *after,
             struct fm_findings *findings, struct fm_error *error);

/* As fm_filter_new, for the findings of fm_diff. Apply it with the fabric `after`. */
struct fm_filter *fm_diff_filter_new(struct fm_error *error);

FM_END_DECLS
#endif
