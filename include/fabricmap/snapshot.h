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

/*
 * A copy for strangers, which the caller frees. Names, GUIDs, serial numbers, GID prefixes and
 * P_Keys are replaced, and attributes that this release does not know are left out. If mapping is
 * not NULL, each stand-in and its original are written to it as JSON. fabric may not be a view with
 * planes joined. Fails only for want of memory.
 */
struct fm_fabric *fm_fabric_anonymize(const struct fm_fabric *fabric, FILE *mapping,
                                      struct fm_error *error);

FM_END_DECLS
#endif
