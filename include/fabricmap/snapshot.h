/* All that is known of a fabric, as JSON. fm_fabric_read reads it; docs/snapshot.md describes it.
 */
#ifndef FABRICMAP_SNAPSHOT_H
#define FABRICMAP_SNAPSHOT_H

#include <fabricmap/fabric.h>
#include <stdio.h>

FM_BEGIN_DECLS

/*
 * Fails only for want of memory. The caller checks the stream for failed writes, as
 * fm_output_commit does.
 */
bool fm_snapshot_write(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error);

FM_END_DECLS
#endif
