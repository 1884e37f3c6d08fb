/* A fabric in the formats of other programs. ibsim.h has one more. */
#ifndef FABRICMAP_EXPORT_H
#define FABRICMAP_EXPORT_H

#include <fabricmap/fabric.h>
#include <stdio.h>

FM_BEGIN_DECLS

/* The caller checks each stream for failed writes, as fm_output_commit does. */

/* A cabling plan as CSV: one row for each link that fm_link_is_cable accepts. */
bool fm_export_plan(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error);

/*
 * Slurm's topology.conf. *left_out becomes the number of adapters whose names give no host; the
 * file lists them in comments. Fails with FM_ERROR_INPUT if no switch has a host.
 */
bool fm_export_slurm(const struct fm_fabric *fabric, FILE *stream, size_t *left_out,
                     struct fm_error *error);

/* A Graphviz graph, without aggregation nodes. */
bool fm_export_dot(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error);

/*
 * A node-name map. *left_out becomes the number of nodes whose GUID is unknown, or an earlier
 * node's. Fails with FM_ERROR_INPUT if that is all of them.
 */
bool fm_export_name_map(const struct fm_fabric *fabric, FILE *stream, size_t *left_out,
                        struct fm_error *error);

FM_END_DECLS
#endif
